//! `emuq smc2`.

use crate::support::Folder;
use std::process::Command;

const MODEL: &str = include_str!("../../../examples/c/level_model.c");
const NILE: &str = include_str!("../../../tests/reference/nile.csv");
const RUN: &str = "smc2 nile.csv --observed flow --states 1 -n 300 \
    -p r=inverse_gamma:3:30000 -p q=inverse_gamma:3:3000";
/// The log evidence of the first 25 years, by quadrature.
const EXACT: f64 = -161.913_372;

fn compile(folder: &Folder, name: &str, source: &str) {
    folder.write("model.c", source);
    let mut command = Command::new("cc");
    command.args(["-O1", "-shared", "-fPIC", "model.c", "-lm", "-o", name]);
    assert!(command.current_dir(folder.path("")).status().unwrap().success());
}

/// A folder with `level.so`, and 25 years of flows followed by `more`.
fn nile(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("nile.csv", NILE.split_inclusive('\n').take(26).collect::<String>() + more);
    compile(&folder, "level.so", MODEL);
    folder
}

#[test]
fn it_gives_the_evidence_with_the_same_bits_on_any_number_of_threads() {
    // Missing years at the end change no evidence.
    let folder = nile("1896,\n1897,NA\n");
    let run = |options| folder.ok(&format!("{RUN} --model level.so --check {options}"));
    let alone = run("--threads 1 -o one.csv");
    for outcome in [&alone, &run("--quasi")] {
        let [evidence, error] = ["log_evidence", "error"].map(|name| outcome.column(name)[0]);
        assert!((evidence - EXACT).abs() < 4.5 * error && error < 0.06, "{}", outcome.out);
    }
    for options in ["--threads 2 -o many.csv", "-j 3 -o many.csv"] {
        assert_eq!(run(options).out, alone.out);
        assert!(folder.read("many.csv") == folder.read("one.csv"));
    }
    let draws = String::from_utf8(folder.read("one.csv")).unwrap();
    assert!(draws.starts_with("r,q\n") && draws.lines().count() == 301);
}

#[test]
fn a_run_that_crashes_goes_on_from_its_checkpoint_to_the_same_bits() {
    let folder = nile("");
    let crash = "if (time == 15 && access(\"crash\", F_OK) == 0) _exit(9);";
    compile(
        &folder,
        "frail.so",
        &format!("#include <unistd.h>\n{}", MODEL.replace("(void)time;", crash)),
    );
    let line = format!("{RUN} --model frail.so --checkpoint run.emuq --save-every 0");
    let whole = folder.ok(&format!("{RUN} --model frail.so"));
    assert_eq!(folder.write("crash", "").run(&format!("{line} -j 2")).code, 9);
    std::fs::remove_file(folder.path("crash")).unwrap();

    folder.refuses(&format!("{line} --seed 2"), "is not from this model");
    folder.refuses(&line.replace("frail", "level"), "is not from this model");
    assert_eq!(folder.ok(&format!("{line} -j 3")).says("going on after 15").out, whole.out);
}

#[test]
fn a_bad_model_or_table_is_named() {
    let folder = nile("");
    compile(&folder, "partial.so", &MODEL.replace("model_step", "other"));
    compile(&folder, "idle.so", &MODEL.replace("i < n; i++) log", "i < 0; i++) log"));
    folder.refuses(&format!("{RUN} --model absent.so"), "cannot load the model absent.so");
    folder.refuses(&format!("{RUN} --model runs.csv"), "cannot load the model runs.csv");
    folder.refuses(&format!("{RUN} --model partial.so"), "has no function model_step");
    folder.refuses(&format!("{RUN} --model idle.so"), "failed in every filter at observation 1");
    folder.refuses(&format!("{RUN} --model level.so --observed depth"), "depth");
    folder.refuses(&format!("{RUN} --model level.so -o nile.csv"), "will not overwrite");
    folder.refuses("smc2 nile.csv --observed flow --states 1 --model level.so", "a prior");
    let noisy = folder.run(&format!("{RUN} --model level.so --most-particles 1 --check"));
    assert_eq!(noisy.says("too much").code, 3);
}
