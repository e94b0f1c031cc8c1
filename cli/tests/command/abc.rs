//! `emuq abc`, against posteriors that are known.

use crate::support::{Folder, Outcome, assert_close};
use emuq::{Level, rng::Stream};
use std::fs::File;

/// The standard errors that are allowed.
const LIMIT: f64 = 4.5;

fn normals(stream: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(1, stream).normals(Level::best(), &mut values);
    values
}

/// `x` is standard normal and `y` is `x` plus the same, so `y = 1` gives a mean and a variance of ½.
fn linear(runs: usize) -> String {
    let pairs = normals(0, runs).into_iter().zip(normals(1, runs));
    format!("x,y\n{}", String::from_iter(pairs.map(|(x, noise)| format!("{x},{}\n", x + noise))))
}

#[test]
fn a_table_of_several_pieces_gives_the_posterior_from_a_file_or_a_stream() {
    let (folder, table) = (Folder::new(), linear(80_000));
    assert!(table.len() > 3_000_000);
    let found = folder.write("prior.csv", &table).ok("abc prior.csv --observe y=1 --check");
    assert_close(&found.column("mean"), &[0.5], LIMIT * (0.5 / 800_f64).sqrt());
    assert_close(&found.column("sd"), &[0.5_f64.sqrt()], LIMIT * (0.25 / 800_f64).sqrt());
    assert_eq!(folder.table("abc/draws.csv").column("x").len(), 800);

    folder
        .write("data.csv", "y\n1\n")
        .write("other.csv", table.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    let mut piped = folder.command("abc - --observations data.csv -o piped");
    assert_eq!(
        Outcome::of(piped.stdin(File::open(folder.path("other.csv")).unwrap())).out,
        found.out
    );

    folder.write("prior.csv", table + "0.5,1..2\n");
    folder.refuses("abc prior.csv --observe y=1", "line 80002, column 2 (y)");
}

#[test]
fn a_wide_tolerance_is_found_out_and_adjustment_repairs_it() {
    let (folder, wide) = (Folder::new(), "abc prior.csv --observe y=1 --tolerance 2.5 --check");
    let plain = folder.write("prior.csv", linear(4000)).run(wide);
    assert!(plain.code == 3 && plain.says("warning: x: ").column("mean")[0] < 0.35);
    let adjusted = folder.ok(&format!("{wide} --adjust linear"));
    assert_close(&adjusted.column("mean"), &[0.5], LIMIT * 0.022);
    assert_close(&adjusted.column("sd"), &[0.5_f64.sqrt()], LIMIT * 0.012);
}

#[test]
fn data_that_the_model_cannot_make_and_runs_that_miss_them_get_warnings() {
    let folder = Folder::new();
    folder.write("prior.csv", linear(2000));
    folder.ok("abc prior.csv --observe y=9").says("warning: y: ");
    let far = String::from_iter(normals(2, 200).iter().map(|y| format!("{}\n", y - 5.0)));
    folder.write("fresh.csv", format!("y\n{far}"));
    folder.ok("abc prior.csv --observe y=1 --predictive fresh.csv").says("warning: y: ");
    assert_eq!(folder.table("abc/predictive.csv").column("below"), [1.0]);
}

#[test]
fn models_get_their_probabilities_and_their_own_failures() {
    // At 2, N(3, 1) is e^1.5 times as likely as N(0, 1). Half of its runs fail.
    let row = |(run, y): (usize, f64)| match run % 3 {
        0 => format!("low,{y}\n"),
        1 => format!("high,{}\n", y + 3.0),
        _ => "high,NA\n".into(),
    };
    let (folder, rows) = (Folder::new(), normals(0, 30_000).into_iter().enumerate().map(row));
    folder.write("both.csv", format!("kind,y\n{}Total,30000\n", String::from_iter(rows)));
    for (weight, odds) in [(1, 1.5_f64.exp()), (4, 1.5_f64.exp() / 4.0)] {
        let found = folder
            .ok(&format!("abc both.csv --observe y=2 --model kind -n 800 --weight low={weight}"));
        assert_eq!(found.texts("model"), ["high", "low"]);
        assert_eq!(found.column("failed"), [10_000.0, 0.0]);
        assert_close(&found.column("probability")[..1], &[odds / (1.0 + odds)], LIMIT * 0.023);
        assert_close(&found.column("if_mismatch")[..1], &[odds / (2.0 + odds)], LIMIT * 0.023);
    }
    assert!(folder.table("abc/confusion.csv").column("high")[0] > 0.7);
}

#[test]
fn mistakes_about_a_table_are_named() {
    let folder = Folder::new();
    for (options, cause) in [
        ("", "--observe NAME=VALUE"),
        ("--observe flux=1", "flux"),
        ("--observe flow=1 --observe flow=2", "observed twice"),
        ("--observe flow=1 --inputs flow", "both observed and inferred"),
        ("--observe flow=1 -p a=0:0.6", "line 5: a is 0.76"),
        ("--observe flow=1 --tolerance 0", "within"),
        ("--observations held.csv", "one row"),
        ("--observe flow=1 --slurm", "--slurm is for a study"),
    ] {
        folder.refuses(&format!("abc runs.csv {options}"), cause);
    }
}

/// `y` is the square root of `a`, which fails below zero. It gives up on what it can.
const MODEL: &str = r#"#!/bin/sh
echo "$EMUQ_RUN" >>../../started
if [ "$EMUQ_RUN" = 250 ] && [ -e ../../../kill ]; then rm ../../../kill; kill -9 $PPID; fi
exec awk -v a="$1" '{ y = a < 0 ? "NaN" : sqrt(a)
    print "y =", (a >= 0 && (y - 0.5) / $2 > $1) ? "1.7976931348623157e308" : y }' ../../state/threshold.txt
"#;

const STUDY: &str = r#"draws = 100
tolerance = 0.1
budget = 500
predictive = 40
[simulator]
command = ["./model.sh", "{{a}}"]
[inputs]
a = { range = [-0.1, 1] }
[targets]
y = { value = 0.5 }
"#;

fn study(budget: &str) -> Folder {
    let folder = Folder::new();
    folder.script(MODEL).write("study.toml", STUDY.replace("500", budget));
    folder
}

#[test]
fn a_study_survives_a_kill_goes_on_past_its_budget_and_repeats_no_finished_run() {
    let (folder, line) = (study("300"), "abc study.toml -j 2");
    assert!(folder.write("kill", "").command(line).output().unwrap().status.code().is_none());
    assert!(folder.ok("status study").out.contains("paused; `emuq abc` goes on"));
    folder
        .edit("study.toml", "300", "2000")
        .refuses(line, "on its way to tolerance 0.1 and budget 300");
    folder.edit("study.toml", "2000", "300").ok(line).says("warning: The budget ran out");

    let found = folder.edit("study.toml", "300", "2000").ok(line);
    let (draws, sd) = (folder.table("study/abc/draws.csv").column("a"), 0.2 / 12_f64.sqrt());
    assert!(draws.len() == 100 && draws.iter().all(|a| (0.1599..0.3601).contains(a)));
    assert_close(&found.says("simulations failed").column("mean"), &[0.26], LIMIT * sd / 10.0);
    let evidence = folder.table("study/abc/generations.csv").column("log_evidence");
    assert_close(&evidence[evidence.len() - 1..], &[(0.2 / 1.1_f64).ln()], LIMIT * 0.07);
    assert_eq!(folder.table("study/abc/predicted.csv").column("y").len(), 40);

    let (runs, started) = (folder.table("study/runs.csv").texts("y"), folder.started());
    assert!(started <= runs.len() + 2 && runs.iter().any(|y| y.ends_with("308")));
    assert_eq!((folder.ok(line).out, folder.started()), (found.out, started));
    assert!(folder.ok("status study").out.contains("state: finished"));
    folder.refuses("report study", "`emuq abc`");
    folder.refuses("abc study.toml --retry-failed", "already steered");
    folder.edit("study.toml", "value = 0.5", "value = 0.6").refuses(line, "[targets] changed");
}

#[test]
fn mistakes_in_a_study_are_named_before_any_run() {
    for (old, new, cause) in [
        ("budget = 500", "", "as in budget ="),
        ("budget = 500", "budget = 50", "line 3: budget is 50"),
        ("tolerance = 0.1", "tolerance = -1", "line 2: tolerance"),
        ("value = 0.5", "value = 0.5, sd = 1", "no key called \"sd\""),
        ("value = 0.5", "scale = 2", "y needs a value"),
    ] {
        let folder = study("500");
        folder.edit("study.toml", old, new).refuses("abc study.toml", cause);
        assert!(!folder.path("study").exists());
    }
    study("500").refuses("abc study.toml --tolerance 1", "--tolerance is for a table");
}
