//! The emulators that are not the default.

use crate::support::{Folder, assert_close, points, table};
use emuq::emulator::{Names, Saved};
use emuq::rng::Stream;

#[test]
fn outputs_fitted_together_keep_their_names_and_their_accuracy() {
    let folder = Folder::new();
    folder.write("gap.csv", table(0..24) + "0.5,0.5,99,NA\n");
    for way in ["shared", "components --keep 2"] {
        let fit = folder.ok(&format!("fit gap.csv --outputs flow,head --many {way} -o model.emuq"));
        assert!(fit.says("flow, head: left out 1 of 25").out.starts_with("flow to head: "));
        let all = folder.ok("predict model.emuq held.csv");
        assert!(all.worst_error() < 0.1, "{way}: {}", all.worst_error());
        let head = folder.ok("predict model.emuq held.csv --outputs head");
        assert_eq!(
            (head.header(), head.column("head_sd")),
            ("head_mean,head_sd", all.column("head_sd"))
        );
        let checked = folder.ok("validate model.emuq held.csv --outputs head --csv");
        assert_close(&checked.column("explained"), &[1.0], 1e-3);
        let indices = folder.ok("sensitivity model.emuq --outputs head -p a=0:1 -p b=0:1");
        assert_close(&indices.column("first"), &[0.8, 0.2], 0.01);
        let file = folder.read("model.emuq");
        let saved = Saved::open(&file).unwrap();
        let names = Names { inputs: "a\nb", outputs: "flow\nhead" };
        assert_eq!(saved.load(&mut vec![0; saved.block_words()]).unwrap().names(), names);
        let left_out = folder.ok("validate model.emuq --csv").column("explained");
        assert_close(&left_out, &[1.0; 2], 1e-2);
        folder.write("cut.emuq", &file[..file.len() - 1]).refuses("validate cut.emuq", "cut short");
        folder.refuses("export model.emuq", "only an exact Gaussian process");
    }
}

#[test]
fn a_stochastic_fit_finds_where_the_noise_is() {
    let (folder, mut noise) = (Folder::new(), [0.0; 400]);
    Stream::new(5, 0).normals(emuq::Level::best(), &mut noise);
    let runs = (0..20).map(|place| f64::from(place) / 19.0).cycle().zip(noise);
    let rows: String =
        runs.map(|(x, z)| format!("{x},{}\n", x + 0.1 * (3.0 * x).exp() * z)).collect();
    folder.write("noisy.csv", format!("x,y\n{rows}")).write("at.csv", "x\n0.1\n0.9\n");
    folder.ok("fit noisy.csv --outputs y --kind stochastic -o model.emuq");
    let spread = folder.ok("predict model.emuq at.csv --with-noise").column("y_sd");
    // Even the 40 nearest runs give a log sd to within a standard error of 0.11.
    assert_close(&Vec::from_iter(spread.iter().map(|sd| (10.0 * sd).ln())), &[0.3, 2.7], 0.4);
}

#[test]
fn regimes_keep_a_step_sharp_with_or_without_labels() {
    let folder = Folder::new();
    let row = |[a, b]: [f64; 2]| {
        if a < 0.5 { format!("{a},{b},dry,1,0\n") } else { format!("{a},{b},wet,7,{}\n", 2.0 + b) }
    };
    folder.write(
        "step.csv",
        format!("a,b,state,code,y\n{}", String::from_iter(points(0..60).map(row))),
    );
    folder.write("at.csv", "a,b\n0.35,0.5\n0.65,0.5\n");
    for how in ["--kind regimes --ignore code", "--labels state --ignore code", "--labels code"] {
        folder.ok(&format!("fit step.csv --outputs y {how} -o model.emuq")).says("inputs: a, b\n");
        let medians = folder.ok("predict model.emuq at.csv --quantiles 0.5").column("y_q0.5");
        assert_eq!(medians[0], 0.0);
        assert_close(&medians[1..], &[2.5], 1e-2);
    }
    folder.refuses("fit step.csv --outputs y --labels b -o model.emuq", "is not a whole number");
}

#[test]
fn thousands_of_runs_get_the_sparse_fit_unasked() {
    let folder = Folder::new();
    let fit = folder
        .write("many.csv", table(100..6100))
        .ok("fit many.csv --outputs flow,head --inducing 100 -o model.emuq");
    assert!(fit.out.lines().all(|line| line.contains("inducing")), "{}", fit.out);
    assert!(folder.ok("predict model.emuq held.csv").worst_error() < 1e-3);
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--keep 2", "--keep needs --many components"),
        ("--many shared --nugget 0.1", "--many shared takes only"),
        ("--kind stochastic --trend linear", "--kind stochastic takes only"),
        ("--kind smooth --labels a", "--labels needs --kind regimes"),
        ("--kind regimes --method sparse", "need --kind smooth"),
    ] {
        folder.refuses(&format!("fit runs.csv --outputs flow,head {options} -o model.emuq"), cause);
    }
}
