//! Streams, overwriting, and text that must stay text.

use crate::support::{Folder, Outcome, rows};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Stdio;

#[test]
fn a_dash_is_the_standard_stream() {
    let folder = Folder::fitted();
    let input = |name| File::open(folder.path(name)).unwrap();
    let fit = folder.command("fit - --outputs flow,head -o -").stdin(input("runs.csv")).output();
    assert_eq!(fit.unwrap().stdout, folder.read("model.emuq"));
    let piped = Outcome::of(folder.command("predict - held.csv").stdin(input("model.emuq")));
    assert_eq!(piped.out, folder.ok("predict model.emuq held.csv").out);
    folder.refuses("predict - -", "only one file can come from standard input");
    folder.refuses("validate model.emuq --plot -", "only one result can go to standard output");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::fitted();
    for line in ["predict model.emuq runs.csv", "design -n 9 -p a=0:1", "validate model.emuq"] {
        let (_, writer) = std::io::pipe().unwrap();
        let outcome = Outcome::of(folder.command(line).stdout(Stdio::from(writer)));
        assert_eq!((outcome.code, outcome.err.as_str()), (0, ""));
    }
}

#[test]
fn no_input_is_overwritten() {
    let folder = Folder::fitted();
    let before = ["runs.csv", "held.csv", "model.emuq"].map(|name| (name, folder.read(name)));
    symlink("runs.csv", folder.path("link")).unwrap();
    for (line, cause) in [
        ("fit runs.csv --outputs flow -o ./runs.csv", "will not overwrite"),
        ("fit runs.csv --outputs flow -o link", "will not overwrite"),
        ("fit runs.csv --outputs flow -o held.csv", "holds text"),
        ("fit runs.csv --outputs flow -o no/folder.emuq", "cannot write no/folder.emuq"),
        ("predict model.emuq held.csv -o held.csv", "will not overwrite"),
        ("predict held.csv model.emuq", "does not start like an emuq file"),
        ("validate model.emuq -o same --plot same", "will not overwrite"),
        ("design -n 2 -p a=0:1 --extend runs.csv -o runs.csv", "will not overwrite"),
        ("design -n 2 -p a=0:1 -o model.emuq", "is a model"),
    ] {
        folder.refuses(line, cause);
    }
    let mut redirected = folder.command("predict model.emuq - -o held.csv");
    Outcome::of(redirected.stdin(File::open(folder.path("held.csv")).unwrap()))
        .says("will not overwrite");
    assert!(before.iter().all(|(name, bytes)| folder.read(name) == *bytes));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions() {
    let folder = Folder::fitted();
    let (path, mode) =
        (folder.path("out.csv"), |name| fs::metadata(folder.path(name)).unwrap().mode());
    assert_eq!(mode("model.emuq"), mode("runs.csv"));
    folder.write("out.csv", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(&path, folder.path("reader.csv")).unwrap();
    assert_eq!(folder.ok("predict model.emuq held.csv -o out.csv").out, "");
    assert_eq!(folder.read("out.csv"), folder.ok("predict model.emuq held.csv").out.as_bytes());
    assert_eq!((folder.read("reader.csv"), mode("out.csv") & 0o777), (b"old".into(), 0o640));
}

#[test]
fn a_damaged_model_is_refused() {
    let folder = Folder::fitted();
    let mut bytes = folder.read("model.emuq");
    folder.write("cut.emuq", &bytes[..bytes.len() - 9]).refuses("validate cut.emuq", "cut short");
    bytes[100] ^= 1;
    folder
        .write("flipped.emuq", bytes)
        .refuses("validate flipped.emuq", "flipped.emuq: the file is corrupt");
}

#[test]
fn names_stay_text_in_every_format() {
    let folder = Folder::new();
    let header = "=1+1,\"<b>\x1b*/ \"\"x\"\",\n\\\",@flow,<y>&\n";
    folder.write("odd.csv", format!("{header}{}", rows(0..24).concat()));
    folder.ok("fit odd.csv --outputs @flow,<y>& -o model.emuq");
    let echo = folder.ok("predict model.emuq odd.csv --with-inputs --mean-only");
    assert_eq!(echo.header(), "'=1+1,\"<b> */ \"\"x\"\", \\\",'@flow_mean,<y>&_mean");
    let again = folder
        .write("echo.csv", &echo.out)
        .ok("predict model.emuq echo.csv --with-inputs --mean-only");
    assert_eq!(again.out, echo.out);
    assert_eq!(folder.ok("sensitivity model.emuq --plot plot.svg").texts("input")[0], "'=1+1");
    let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
    assert!(svg.contains("&lt;y&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\x1b'));
    assert!(folder.ok("export model.emuq").out.contains("//   _1_1\n//   _b______x____\n"));
}

#[test]
fn every_subcommand_has_help_with_examples() {
    let folder = Folder::new();
    for name in ["design", "fit", "validate", "predict", "sensitivity", "export"] {
        assert!(
            folder
                .ok(&format!("{name} --help"))
                .out
                .contains(&format!("Examples:\n  emuq {name} "))
        );
        assert_eq!(folder.run(name).code, 2);
    }
}
