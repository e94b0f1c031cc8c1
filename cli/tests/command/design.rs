use crate::support::{Folder, assert_close};

/// The cell, of `count` on the unit interval, that each value is in, in order.
fn cells(values: impl IntoIterator<Item = f64>, count: f64) -> Vec<u32> {
    let mut cells: Vec<_> = values.into_iter().map(|value| (value * count) as u32).collect();
    cells.sort_unstable();
    cells
}

#[test]
fn a_design_has_one_run_in_each_stratum_of_each_prior() {
    let folder = Folder::new();
    for method in ["latin", "sobol"] {
        let line = format!("design -n 16 -p t=-4:4 -p k=log_uniform:1e-3:1 --method {method}");
        let design = folder.ok(&line);
        let uniform = design.column("t").into_iter().map(|t| (t + 4.0) / 8.0);
        let logarithm = design.column("k").into_iter().map(|k| 1.0 + k.log10() / 3.0);
        assert_eq!(
            [cells(uniform, 16.0), cells(logarithm, 16.0)],
            [(); 2].map(|()| Vec::from_iter(0..16))
        );
        assert_eq!(folder.ok(&line).out, design.out);
        assert_ne!(folder.ok(&format!("{line} --seed 2")).out, design.out);
    }
}

#[test]
fn a_study_file_gives_the_same_design_as_options() {
    let folder = Folder::new();
    let inputs = "[inputs]\r\nz = { range = [0, 0.5] }\r\nn = { discrete_uniform = [1, 9] }\r\n";
    folder
        .write("study.toml", format!("\u{feff}waves = 4\r\n{inputs}[targets]\r\nI = {{ sd = 1 }}"));
    let design = folder.ok("design -n 9 --priors study.toml");
    assert_eq!(design.out, folder.ok("design -n 9 -p z=0:0.5 -p n=discrete_uniform:1:9").out);
    assert!(design.texts("n").iter().all(|cell| cell.parse::<u8>().is_ok()));
}

#[test]
fn new_runs_go_where_there_are_none() {
    let folder = Folder::new();
    let half: String = (0..10)
        .map(|at| 0.05 * f64::from(at))
        .map(|x| format!("{x},{}\n", (9.0 * x).sin()))
        .collect();
    folder
        .write("half.csv", format!("x,y\n{half}"))
        .ok("fit half.csv --outputs y --kernel matern52 -o half.emuq");
    for source in ["--extend half.csv", "--model half.emuq"] {
        let added = folder.ok(&format!("design -n 3 -p x=0:1 {source}")).column("x");
        assert_close(&added, &[0.75; 3], 0.25);
    }
}

#[test]
fn a_wrong_prior_is_refused_by_name() {
    let folder = Folder::new();
    for (entry, cause) in [
        ("k = { range = [2, 1] }", "input \"k\": upper is 1"),
        ("k = { range = [0,5, 1,5] }", "range takes 2 numbers"),
        ("k = { range = [\"0\", 1] }", "has a string"),
        ("k = { rnage = [0, 1] }", "no kind of prior is called \"rnage\""),
        ("k = { range = [1, 9], normal = [1, 9] }", "write one range or prior"),
        ("k = { range = [0, 1 }", "line 2"),
        ("", "nothing under [inputs]"),
    ] {
        folder
            .write("bad.toml", format!("[inputs]\n{entry}"))
            .refuses("design -n 4 --priors bad.toml", cause);
    }
    folder.refuses("design -n 4 -p k=0,5:1", "\"0,5\" is not a number");
    folder.refuses("design -n 4 -p k=0:1 -p k=0:2", "twice");
    folder.refuses("design -n 4", "no inputs");
}
