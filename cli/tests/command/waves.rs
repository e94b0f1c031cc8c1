//! What `match`, `status` and `screen` find.

use crate::studies::MATCH;
use crate::support::{Folder, assert_close, points};

fn y([a, b]: [f64; 2]) -> f64 {
    a * a + b
}

#[test]
fn a_study_finds_matches_and_keeps_the_true_ones() {
    let folder = Folder::with_study("");
    folder.ok(MATCH);
    let (runs, matches) = (folder.table("study/runs.csv"), folder.table("study/matches.csv"));
    assert_eq!(runs.header(), "run,wave,a,b,y,status");
    assert_eq!(runs.column("run"), Vec::from_iter((1..=24).map(f64::from)));
    assert_eq!(runs.column("wave"), [[1.0; 12], [2.0; 12]].concat());
    let exact: Vec<_> =
        runs.column("a").into_iter().zip(runs.column("b")).map(|x| y(x.into())).collect();
    assert_close(&runs.column("y"), &exact, 1e-15);
    let close: Vec<_> = runs.column("y").into_iter().filter(|y| (y - 0.6).abs() <= 0.06).collect();
    assert!(matches.column("y") == close && close.len() >= 8, "{close:?}");

    let rows: String = points(0..500).map(|[a, b]| format!("{b},{a}\n")).collect();
    let screened = folder.write("points.csv", format!("b,a\n{rows}")).ok("screen study points.csv");
    assert_eq!(screened.header(), "implausibility,nroy");
    for (x, kept) in points(0..500).zip(screened.column("nroy")) {
        let gap = (y(x) - 0.6).abs();
        assert!(if kept == 1.0 { gap < 0.12 } else { gap > 0.055 }, "{x:?}");
    }
    let detailed = folder.ok("screen study points.csv --by-target --with-inputs");
    assert_close(&detailed.column("y_implausibility"), &screened.column("implausibility"), 1e-6);
    assert!(
        folder.ok("status study").out.contains("24 of 24 finished, up to wave 2\nstate: finished")
    );
    folder.refuses("status .", "not a study");
}

#[test]
fn each_way_of_failing_is_recorded_once_and_the_study_goes_on() {
    let folder = Folder::with_study(
        "case $EMUQ_RUN in
            1) echo y = 1 >out.txt; exit 3 ;;
            2) kill -s SEGV $$ ;;
            3) exit 0 ;;
            4) printf 'z = 1\\ny = 0.6' >out.txt; exit ;;
            5) (trap '' TERM; exec sleep 600) & echo $! >child; wait ;;
        esac",
    );
    folder.edit("study.toml", "[inputs]", "timeout = 3\nkeep = \"failed\"\n[inputs]");
    folder.edit("study.toml", "[targets]", "[targets]\nz = {}").ok(MATCH);
    let runs = folder.table("study/runs.csv");
    let causes = [
        "exit code 3",
        "killed by signal 11",
        "out.txt was not written",
        "y: cut short",
        "timeout",
    ];
    for (status, cause) in runs.texts("status").iter().zip(causes) {
        assert!(status.starts_with(&format!("failed: {cause}")), "{status}");
        assert!(folder.ok("status study").out.contains(&format!("1 failed: {cause}")));
    }
    assert_eq!(runs.texts("status")[5..], ["ok"; 19]);
    assert_eq!((&runs.texts("y")[..5].concat()[..], &runs.texts("z")[..5].concat()[..]), ("", "1"));
    assert_eq!(std::fs::read_dir(folder.path("study/runs")).unwrap().count(), 5);
    folder.wait_for_end_of("study/runs/0005/child");
    folder.ok(MATCH);
    assert_eq!(folder.started(), 24);
}

#[test]
fn a_simulator_that_never_works_stops_the_study_until_it_is_mended() {
    let folder = Folder::with_study("test -e ../../../licence || { echo no licence >&2; exit 1; }");
    folder.refuses(MATCH, "all 12 runs failed");
    folder.refuses(MATCH, "it said \"no licence\"");
    folder.write("licence", "").ok(MATCH);
    assert_eq!(folder.table("study/runs.csv").texts("status"), ["ok"; 24]);
}

#[test]
fn a_target_that_cannot_be_met_is_named() {
    let folder = Folder::with_study("");
    folder.edit("study.toml", "0.6", "-1").edit("study.toml", "waves = 2", "waves = 9");
    let ending = folder.ok(MATCH).out;
    assert!(ending.contains("y is in conflict") && folder.started() < 9 * 12, "{ending}");
    // The least output is 0, so the gap of 1 is three times the discrepancy that closes it.
    assert_close(
        &[ending.rsplit("= ").next().unwrap().trim().parse().unwrap()],
        &[1.0 / 3.0],
        0.01,
    );
}

#[test]
fn imported_runs_are_wave_0_and_are_not_made_again() {
    let folder = Folder::with_study("");
    let rows: String = points(0..20).map(|x @ [a, b]| format!("{};{b};{a};ok\n", y(x))).collect();
    folder.write("old.csv", format!("Y;b;a;status\n{rows}0.6;0.1;0.1;crashed\n").replace('.', ","));
    folder.edit("study.toml", "waves = 2", "waves = 1\nimport = \"old.csv\"").ok(MATCH);
    let runs = folder.table("study/runs.csv");
    assert_eq!(runs.column("wave"), [&[0.0; 21][..], &[1.0; 12]].concat());
    assert!(runs.texts("status")[20].starts_with("failed") && folder.started() == 12);
    // With so many runs to learn from, the first wave is already near the target.
    assert!(runs.texts("y")[21..].iter().all(|y| (y.parse::<f64>().unwrap() - 0.6).abs() < 0.15));
    folder.ok(MATCH);
    assert_eq!(folder.text("study/runs.csv"), runs.out);
    folder.edit("study.toml", "old.csv", "study/runs.csv").refuses(MATCH, "its own runs.csv");
}

#[test]
fn replicates_share_their_inputs() {
    let folder = Folder::with_study("");
    folder.edit("study.toml", "waves = 2", "waves = 1\nreplicates = 3").ok(MATCH);
    let a = folder.table("study/runs.csv").column("a");
    assert!(a.chunks(3).all(|same| same == [same[0]; 3]) && a[0] != a[3]);
}
