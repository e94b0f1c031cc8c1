//! `emuq calibrate`, against posteriors that are known.

use crate::studies::MATCH;
use crate::support::{Folder, assert_close};

const QUICK: &str = "calibrate model.emuq -n 400 --mixing 1";

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_linear_output_gives_the_conjugate_posterior_and_evidence() {
    let folder = Folder::fitted();
    let priors = "-p a=normal:0.5:0.08 -p b=normal:0.5:0.08";
    let line = format!("calibrate model.emuq --observe head=1.7:0.06:0.08 {priors} --check");
    let outcome = folder.ok(&line);
    let (gains, variance) = ([0.0128, 0.0064], 0.042_f64);
    let runs = folder.table("calibration/sampler.csv");
    let error = 4.5 * 0.08 / runs.column("effective_draws").iter().sum::<f64>().sqrt();
    assert_close(&outcome.column("mean"), &gains.map(|it| 0.5 + 0.2 * it / variance), error);
    assert_close(
        &outcome.column("sd"),
        &gains.map(|it| (0.0064 - it * it / variance).sqrt()),
        error,
    );
    let evidence = -0.5 * ((std::f64::consts::TAU * variance).ln() + 0.04 / variance);
    let error = 4.5 * mean(runs.column("log_error"));
    assert_close(&runs.column("log_evidence"), &[evidence; 4], error);

    let (draws, page) = (folder.table("calibration/draws.csv"), folder.text("calibration.html"));
    assert!(draws.header() == "a,b" && draws.column("a").len() == 8000);
    assert!(page.contains("Converged, and the observations are reproduced"));
    let links = Vec::from_iter(page.split("href=\"calibration/").skip(1));
    assert_eq!(links.len(), 6);
    for link in links {
        assert!(
            folder.text(&format!("calibration/{}", link.split('"').next().unwrap())).contains(',')
        );
    }
    let verdicts = folder.table("calibration/predictions.csv").texts("verdict");
    assert_eq!(verdicts, ["not observed", "reproduced"]);
}

#[test]
fn two_modes_get_their_weights() {
    let folder = Folder::fitted();
    let priors = "-p a=0.05:0.99 -p b=0.499:0.501";
    folder.ok(&format!("calibrate model.emuq --observe flow=0.85:0.02 {priors} --check"));
    let a = folder.table("calibration/draws.csv").column("a");
    assert!(a.iter().all(|a| ((3.0 * a).sin() - 0.6).abs() < 0.12));
    let effective: f64 =
        folder.table("calibration/sampler.csv").column("effective_draws").iter().sum();
    assert_close(&[mean(a.iter().map(|&a| f64::from(a < 0.5)))], &[0.5], 2.25 / effective.sqrt());
}

#[test]
fn options_tables_and_toml_give_the_same_draws_on_any_threads() {
    let folder = Folder::fitted();
    folder.write("seen.csv", "Output;Value;SD;discrepancy\nflow;NA;0,1;\nhead;1,7;0,06;0,08\n");
    folder.write("seen.toml", "[targets]\nhead = { value = 1.7, sd = 0.06, discrepancy = 0.08 }");
    folder.write("bounds.csv", "output,min,max\nflow,1.2,\nhead,1.5,1.7\n");
    let expected = folder.ok(&format!("{QUICK} --observe head=1.7:0.06:0.08 -j 1")).out;
    let table = folder.ok(&format!("{QUICK} --observations seen.csv -j 3"));
    assert_eq!(table.says("missing, and so left out: flow").out, expected);
    assert_eq!(folder.ok(&format!("{QUICK} --observations seen.toml")).out, expected);
    assert_ne!(folder.ok(&format!("{QUICK} --observations seen.toml --seed 2")).out, expected);

    folder.ok(&format!("{QUICK} --observations bounds.csv -o bounded"));
    let draws = folder.table("bounded/calibration/draws.csv");
    for x in draws.column("a").into_iter().zip(draws.column("b")) {
        let [flow, head] = crate::support::simulate(x.into());
        assert!(flow > 1.19 && (1.49..1.71).contains(&head), "{x:?}");
    }
}

#[test]
fn a_doubtful_result_says_so() {
    let folder = Folder::fitted();
    let short = folder.run("calibrate model.emuq --observe head=1.7:0.1 -n 128 --check -q");
    assert_eq!(short.says("warning: Not converged").code, 3);
    assert!(folder.text("calibration.html").contains("The sampler has not converged"));
    let line = "calibrate model.emuq --observe head=1.7:0.1 --observe flow=4:0.1 -n 4000 -q";
    folder.ok(line).says("warning: flow: It is not reproduced");
    assert!(folder.text("calibration.html").contains("does not reproduce the observations"));
}

#[test]
fn a_study_brings_its_own_priors_and_targets() {
    let folder = Folder::with_study("");
    folder.ok(MATCH);
    for (options, value, sd) in [("", 0.6, 0.02), ("--observe y=0.62:0.01 -p a=0:0.5", 0.62, 0.01)]
    {
        folder.ok(&format!("calibrate study -n 4000 --check {options}"));
        let draws = folder.table("study/calibration/draws.csv");
        let (a, b) = (draws.column("a"), draws.column("b"));
        let z = Vec::from_iter(a.iter().zip(b).map(|(a, b)| (a * a + b - value) / sd));
        let moments = [mean(z.clone()), mean(z.iter().map(|z| z * z)).sqrt()];
        // Converged draws are worth at least 400.
        assert_close(&moments, &[0.0, 1.0], 4.5 / 20.0);
        assert_eq!(a.iter().any(|&a| a > 0.5), options.is_empty());
    }
    folder.refuses("calibrate study -p a=0:2", "explored a only from 0 to 1");
    folder.refuses("calibrate study --outputs y", "this is a study");
}

#[test]
fn bad_observations_are_refused_before_anything_is_written() {
    let folder = Folder::fitted();
    for (options, cause) in [
        ("", "needs observations"),
        ("--observe head=1.7", "NAME=VALUE:SD"),
        ("--observe head=nan:1", "must be finite"),
        ("--observe head=1:-1", "sd is -1"),
        ("--observe haed=1:1", "no output is called \"haed\""),
        ("--observe head=1:1 --observe head=2:1", "twice"),
        ("--observe head=1:1 -o runs.csv", "it is a file"),
        ("--observe head=1:1 --mixing 0", "mixing"),
        ("--observations runs.csv", "needs a header with output, value and sd"),
    ] {
        folder.refuses(&format!("calibrate model.emuq {options}"), cause);
    }
    for (rows, cause) in [
        ("head,1.7,,0\n", "line 3: head needs an sd"),
        ("head,1.7,small,0\n", "line 3, column 3 (sd)"),
        ("head,1.7,10%,0\n", "is not a number"),
        ("flow,1.7,0.1,0\n", "twice"),
    ] {
        folder.write("seen.csv", format!("output,value,sd,discrepancy\nflow,1.1,0.1,0\n{rows}"));
        folder.refuses("calibrate model.emuq --observations seen.csv", cause);
    }
    assert!(!folder.path("calibration").exists() && !folder.path("calibration.html").exists());
}
