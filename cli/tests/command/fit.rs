use crate::support::{Folder, assert_close, rows, table};

const PREDICT: &str = "predict model.emuq held.csv";

#[test]
fn the_default_fit_is_accurate_and_says_what_it_chose() {
    let folder = Folder::new();
    let fit = folder.ok("fit runs.csv --outputs flow,head -o model.emuq");
    let lines: Vec<_> = fit.says("inputs: a, b\n").out.lines().collect();
    assert!(matches!(lines[..], [a, b] if a.starts_with("flow: ") && b.starts_with("head: ")));
    let found = folder.ok(PREDICT);
    assert_eq!(found.header(), "flow_mean,flow_sd,head_mean,head_sd");
    assert!(found.worst_error() < 0.01, "{}", found.worst_error());
}

#[test]
fn a_stated_model_gives_the_closed_form() {
    let folder = Folder::new();
    folder.write("one.csv", "x,y\n0,1\n").write("at.csv", "x\n0\n");
    let stated = "--kernel se --trend zero --variance 1 --lengthscale 1 --nugget 0.25";
    folder.ok(&format!("fit one.csv --outputs y {stated} -o model.emuq"));
    let function = folder.ok("predict model.emuq at.csv --quantiles 0.975");
    assert_close(&function.column("y_mean"), &[0.8], 1e-12);
    assert_close(&function.column("y_sd"), &[0.2_f64.sqrt()], 1e-12);
    assert_close(&function.column("y_q0.975"), &[0.8 + 1.959_964 * 0.2_f64.sqrt()], 1e-6);
    let run = folder.ok("predict model.emuq at.csv --with-noise");
    assert_close(&run.column("y_sd"), &[0.45_f64.sqrt()], 1e-12);
}

#[test]
fn threads_and_bookkeeping_columns_do_not_change_the_model() {
    let folder = Folder::fitted();
    let noted = rows(0..24).into_iter().zip(1..).map(|(row, run)| {
        format!("{run},{run},{run},{},0,site {run},2024-01-{run:02},,{row}", run / 10)
    });
    let header = ",X,Run,wave,status,note,date,spare,a,b,flow,head\n";
    folder.write("noted.csv", format!("{header}{}", String::from_iter(noted)));
    for jobs in [1, 3] {
        let fit = folder.ok(&format!("fit noted.csv --outputs flow..head -j {jobs} -o noted.emuq"));
        fit.says("not used: column 1 (no name), X, Run, wave, status, note (text), date (text)");
        assert_eq!(folder.read("noted.emuq"), folder.read("model.emuq"));
    }
}

#[test]
fn a_run_without_an_output_is_left_out_of_that_output_alone() {
    let folder = Folder::fitted();
    folder.write("fewer.csv", table(0..23)).ok("fit fewer.csv --outputs flow,head -o fewer.emuq");
    let (all, fewer) = (folder.ok(PREDICT), folder.ok("predict fewer.emuq held.csv"));
    assert_ne!(all.column("flow_mean"), fewer.column("flow_mean"));
    let last = rows(23..24).concat();
    for gap in ["", "NaN", "-nan", "NA", "*****", "Infinity", "#DIV/0!", "crashed", "-9999.0"] {
        let mut cells: Vec<_> = last.split(',').collect();
        cells[2] = gap;
        folder.write("gap.csv", table(0..23) + &cells.join(","));
        let fit = folder.ok("fit gap.csv --outputs flow,head --missing -9999 -q -o gap.emuq");
        fit.says("flow: left out 1 of 24 runs").says("line 25");
        let found = folder.ok("predict gap.emuq held.csv");
        assert_eq!(found.column("flow_mean"), fewer.column("flow_mean"), "{gap}");
        assert_eq!(found.column("head_mean"), all.column("head_mean"), "{gap}");
    }
}

#[test]
fn a_failed_run_is_left_out_whatever_its_row_holds() {
    let folder = Folder::fitted();
    let good: String = rows(0..24).iter().map(|row| format!("ok,{row}")).collect();
    let bad = "FAILED,0.3,0.3,0,0\nok,0.4,0.4\nok,,,NA,NA\n";
    folder.write("mixed.csv", format!("status,a,b,flow,head\n{bad}{good}"));
    let fit = folder.ok("fit mixed.csv --outputs flow,head -o mixed.emuq");
    fit.says("flow, head: left out 3 of 27 runs").says("line 2, 3, 4");
    assert_eq!(folder.read("mixed.emuq"), folder.read("model.emuq"));
}

#[test]
fn an_output_that_is_not_asked_for_is_not_an_input_in_silence() {
    let folder = Folder::new();
    folder.ok("fit runs.csv --outputs flow -q -o m.emuq").says("warning: head: used as input");
    folder.ok("fit runs.csv --outputs head -o m.emuq").says("inputs: a, b, flow\n");
    for choice in ["--inputs a,b", "--ignore head"] {
        let fit = folder.ok(&format!("fit runs.csv --outputs flow {choice} -o m.emuq"));
        assert_eq!(fit.err, "not used: head\ninputs: a, b\n");
    }
}

#[test]
fn a_fit_that_cannot_be_made_names_the_cause_and_keeps_the_old_model() {
    let folder = Folder::fitted();
    let before = folder.read("model.emuq");
    folder.write("units.csv", "a,depth,y\n1,2 m,3\n2,3 m,4\n3,5 m,6\n");
    folder
        .write("typo.csv", "a,y\n1,2\n2,3.o1\n3,4\n")
        .write("twins.csv", "a,y\n0,0\n1,1\n1,2\n2,0\n");
    for (line, cause) in [
        ("runs.csv --outputs flux", "no column is called \"flux\"; there are a, b, flow, head"),
        ("runs.csv --outputs flow --inputs a,flow", "\"flow\" is asked for twice"),
        ("runs.csv --outputs a..head", "no column of numbers left"),
        ("runs.csv --outputs flow --nugget=-1", "nugget is -1"),
        ("units.csv --outputs y", "line 2, column 2 (depth): \"2 m\""),
        ("typo.csv --outputs y", "line 3, column 2 (y): \"3.o1\""),
        ("twins.csv --outputs y --nugget 0", "cannot fit y"),
        ("absent.csv --outputs y", "cannot read absent.csv"),
    ] {
        folder.refuses(&format!("fit {line} -o model.emuq"), cause);
    }
    assert_eq!(folder.read("model.emuq"), before);
}
