//! Outputs as programs print them.

use crate::studies::DRY_RUN;
use crate::support::{Folder, Outcome};

/// A study whose simulator writes a given text, with the targets `y` and `z`.
fn copier(simulator: &str, z: &str) -> Folder {
    let folder = Folder::with_study("");
    folder.script("#!/bin/sh\ncp ../../given out.txt");
    folder.edit("study.toml", "[inputs]", &format!("{simulator}\n[inputs]"));
    folder.edit("study.toml", "0.02 }", &format!("0.02 }}\nz = {{ {z} }}"));
    folder
}

fn read(folder: &Folder, text: &str) -> ([Option<f64>; 2], Outcome) {
    let outcome = folder.write("given", text).run(DRY_RUN);
    let outputs = outcome.out.split_once("--- outputs").expect(&outcome.err).1;
    let value = |name| outputs.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
    let values = ["y = ", "z = "].map(value);
    assert_eq!(outcome.code, i32::from(values.contains(&None)), "{}", outcome.err);
    (values, outcome)
}

const FORMS: [&str; 22] = [
    "y = 12.75\nz = -0.0025\n",
    " Y=  1.275D+01\r\n Z= -2.5000000000000001E-003\r\n",
    "y: 12.75 m3/s\nz: -2.5e-3 +/- 0.1\n",
    "y = 12.75, z = -0.0025\n",
    "y=12.75,z=-0.0025\n",
    "y = 12.75 m   z = -0.0025 kg\n",
    "y (m3/s) ....  12.75\nz [kg] -0.0025\n",
    "Run at 12:30:01\n# y = 1\nmax y = 99\ny = 12.75\nz = -0.0025 ! in 1990\ndone\n",
    " y =\n   12.750000\n z =\n  -0.0025\n",
    "&OUT\n Y=  12.75     ,\n Z= -2.5E-003,\n /\n",
    "{\"y\": 12.75, \"z\": -0.0025}",
    "{\n  \"y\": 12.75,\n  \"z\": -0.0025\n}\n",
    "y = 12,75\nz = -0,0025\n",
    "y,z\n12.75,-0.0025\n",
    "\"\",\"y\",\"z\"\n\"1\",12.75,-0.0025\n",
    "y;z\n12,75;-0,0025\n",
    "Model 2\n#   y        z\n  12.75  -0.0025\n",
    "name,value\ny,12.75\nz,-0.0025\n",
    "y\t12.75\nz\t-0.0025\n",
    "y = 12.75\nz = -0.0025\ny = 12.75\n",
    "y,inf,z\n12.75,3,-0.0025\n",
    "y 12,75\nz -0,0025\n",
];

#[test]
fn every_usual_form_gives_the_same_values() {
    let folder = copier("", "");
    for form in FORMS {
        let (values, outcome) = read(&folder, form);
        assert_eq!(values, [Some(12.75), Some(-0.0025)], "{form}: {}", outcome.out);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gives_no_wrong_value() {
    let folder = copier("", "");
    for form in [4, 10, 12, 13, 15, 21].map(|at| FORMS[at]) {
        for end in 0..form.trim_end().len() {
            let ([y, z], _) = read(&folder, &form[..end]);
            assert!(y.is_none_or(|y| y == 12.75) && z.is_none(), "{:?}: {y:?} {z:?}", &form[..end]);
        }
    }
}

#[test]
fn a_doubtful_output_is_dropped_and_the_whole_ones_are_kept() {
    let folder = copier("", "");
    for (text, cause) in [
        ("y = 1\nz = 2.5", "cut short"),
        ("y = 1\nz = 2.5\0\0\0", "cut short"),
        ("y,z\n1,2.5", "cut short"),
        ("y = 1\nz = 2.5E+\n", "not a number"),
        ("y = 1\nz = NaN\n", "not a finite number"),
        ("y = 1\nz = -Infinity\n", "not a finite number"),
        ("y = 1\nz = ********\n", "not a finite number"),
        ("y,z\n1,\n", "not a finite number"),
        ("y = 1\nmax z = 2\n", "not in out.txt; if it is \"max z\""),
        ("y = 1\nz = 2\nz = 3\n", "2 values"),
        ("y = 1\nz = 2 3\n", "name one, as in z(1)"),
        ("y = 1\nz = 1,234\n", "comma in 1,234 is in doubt"),
        ("y = 1\nz = 45%\n", "not a number"),
    ] {
        let (values, outcome) = read(&folder, text);
        assert_eq!(values, [Some(1.0), None], "{text}: {}", outcome.out);
        outcome.says(cause);
    }
}

#[test]
fn the_study_file_can_settle_each_doubt() {
    for (simulator, z, text, expected) in [
        ("final_newline = false", "", "y = 1\nz = 2.5", Some(2.5)),
        ("repeated = \"last\"", "", "z = 2\ny = 1\nz = 3\n", Some(3.0)),
        ("repeated = \"last\"", "", "y,z\n0,2\n1,3\n", Some(3.0)),
        ("decimal = \"point\"", "", "y = 1\nz = 1,234\n", Some(1234.0)),
        ("missing = [-9999]", "", "y = 1\nz = -9999.0\n", None),
        ("", "output = \"v(4)\"", "&OUT Y=1, V= 2*7.0 , 8.0,\n 9.0, 10.0 /\n", Some(9.0)),
        ("", "output = \"v(2)\"", "{\"y\": 1, \"v\": [4, 5, 6]}", Some(5.0)),
        (
            "",
            "output = \"v\", at = { t = 0.3 }",
            "t,y,v\n0.2,1,5\n0.30000001,1,6\n0.4,1,7\n",
            Some(6.0),
        ),
        ("", "output = \"v\", at = { t = 20240102 }", "t,y,v\n20240101,1,5\n20240103,1,7\n", None),
    ] {
        let (values, outcome) = read(&copier(simulator, z), text);
        assert_eq!(values, [Some(1.0), expected], "{text}: {}", outcome.out);
    }
    let folder = copier("", "file = \"more/other.txt\"");
    folder.script("#!/bin/sh\necho y = 1 >out.txt; echo z = 2 >more/other.txt");
    assert_eq!(read(&folder, "").0, [Some(1.0), Some(2.0)]);
}
