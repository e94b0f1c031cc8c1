//! Validation and sensitivity. `head` is 2a + b, whose answers are known.

use crate::support::{Folder, assert_close, points, simulate};

const HEAD: &str = "sensitivity model.emuq --outputs head -p a=0:1 -p b=0:1";

#[test]
fn held_out_errors_are_those_of_the_predictions() {
    let folder = Folder::fitted();
    let means = folder.ok("predict model.emuq held.csv").column("flow_mean");
    let squares = means.iter().zip(points(24..64)).map(|(mean, x)| (mean - simulate(x)[0]).powi(2));
    let rmse = (squares.sum::<f64>() / 40.0).sqrt();
    let report =
        folder.ok("validate model.emuq held.csv --outputs head,flow --csv --details each.csv");
    assert_eq!(report.texts("output"), ["head", "flow"]);
    assert_close(&report.column("rmse")[1..], &[rmse], 1e-3 * rmse);
    assert_eq!(folder.read("each.csv").iter().filter(|&&byte| byte == b'\n').count(), 81);
    assert_eq!(folder.ok("validate model.emuq --csv").column("runs"), [24.0; 2]);
}

#[test]
fn a_wrong_emulator_is_failed_and_a_sound_one_is_not() {
    let folder = Folder::new();
    let stated = "--kernel se --trend zero --variance 1e-9 --lengthscale 1 --nugget 1";
    let noise = |scale: f64| {
        let score = |at: i32| emuq::math::normal::quantile((f64::from(at * 7 % 40) + 0.5) / 40.0);
        format!(
            "x,y\n{}",
            String::from_iter((0..40).map(|at| format!("{at},{}\n", scale * score(at))))
        )
    };
    folder.write("sound.csv", noise(1.0)).write("wild.csv", noise(5.0));
    folder.ok(&format!("fit sound.csv --outputs y {stated} -o model.emuq"));
    assert!(folder.ok("validate model.emuq --check").out.starts_with("y: Valid"));
    assert!(folder.ok("validate model.emuq wild.csv").out.starts_with("y: Overconfident"));
    assert_eq!(folder.run("validate model.emuq wild.csv --check").code, 3);
}

#[test]
fn each_method_finds_the_known_sensitivities() {
    let folder = Folder::fitted();
    let sobol = folder.ok(HEAD);
    assert_close(
        &sobol.says("head: a is the most worth learning").column("first"),
        &[0.8, 0.2],
        0.01,
    );
    assert_close(&sobol.column("total"), &[0.8, 0.2], 0.01);
    let narrow = folder.ok("sensitivity model.emuq --outputs head -p b=0:1 -p a=0.25:0.5");
    assert_close(&narrow.column("first"), &[0.2, 0.8], 0.01);
    let grouped = folder.ok(&format!("{HEAD} --group second=b"));
    assert_eq!(grouped.texts("input"), ["second", "a"]);
    assert_close(&grouped.column("total"), &[0.2, 0.8], 0.01);
    assert_close(
        &folder.ok(&format!("{HEAD} --method morris")).column("mu_star"),
        &[2.0, 1.0],
        0.01,
    );
    let curves = folder.ok(&format!("{HEAD} --method effects"));
    let slopes =
        curves.texts("input").into_iter().map(|input| if input == "a" { 2.0 } else { 1.0 });
    let lines: Vec<_> =
        slopes.zip(curves.column("at")).map(|(slope, x)| slope * (x - 0.5)).collect();
    assert_close(&curves.column("effect"), &lines, 0.01);
    let spread = folder.ok(&format!("{HEAD} --method uncertainty --quantiles 0.25 --thresholds 2"));
    assert_eq!(spread.texts("statistic"), ["mean", "variance", "quantile", "cdf"]);
    assert_close(&spread.column("value"), &[1.5, 5.0 / 12.0, 1.0, 0.75], 0.01);
}

#[test]
fn doubtful_priors_are_reported() {
    let folder = Folder::fitted();
    folder
        .ok("sensitivity model.emuq -p a=0:4")
        .says("of the prior of a is outside")
        .says("uniform over the runs: b");
    folder.refuses("sensitivity model.emuq -p c=0:1", "no input of the model is called \"c\"");
    folder.refuses("sensitivity model.emuq --thresholds 1", "need --method uncertainty");
}

#[test]
fn constant_columns_are_analysed_and_plotted() {
    let folder = Folder::new();
    let rows: String = points(0..12).map(|[a, _]| format!("{a},5,47.11\n")).collect();
    folder
        .write("flat.csv", format!("a,fixed,y\n{rows}"))
        .ok("fit flat.csv --outputs y -o model.emuq");
    let sobol = folder.ok("sensitivity model.emuq --plot plot.svg");
    assert_eq!(sobol.says("does not vary").column("total"), [0.0; 2]);
    for task in
        ["validate", "sensitivity --method effects", "sensitivity --method uncertainty -n 64"]
    {
        folder.ok(&format!("{task} model.emuq --plot plot.svg"));
        let svg = String::from_utf8(folder.read("plot.svg")).unwrap();
        assert!(svg.trim_end().ends_with("</svg>") && !svg.contains("NaN"));
    }
}
