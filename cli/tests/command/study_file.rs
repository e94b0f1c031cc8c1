//! Study files, and the input files that they describe.

use crate::studies::{DRY_RUN, MATCH, STUDY};
use crate::support::Folder;

#[test]
fn a_mistake_is_reported_with_its_line_before_anything_runs() {
    let folder = Folder::with_study("");
    for (old, new, cause) in [
        ("waves = 2", "wavse = 2", "line 1: the file has no key called \"wavse\""),
        ("waves = 2", "waves = \"2\"", "line 1: waves takes a whole number"),
        ("waves = 2", "waves = 0", "line 1: waves is 0"),
        ("waves = 2", "waves = 2\nwaves = 3", "line 2: duplicate key"),
        ("waves = 2", "cutoff = -1", "line 1: cutoff is -1"),
        ("waves = 2", "nth = 2", "line 1: nth is 2"),
        ("waves = 2", "design = \"best\"", "line 1: design takes one of"),
        ("waves = 2", "replicates = 5", "line 2: runs_per_wave is 12"),
        ("waves = 2", "import = \"none.csv\"", "line 1: cannot read"),
        ("./model.sh", "./absent", "line 5: there is no program at"),
        ("./model.sh", "model.sh", "write \"./model.sh\""),
        ("./model.sh", "./in.nml", "is not executable"),
        ("./model.sh", "./model.sh -v", "no shell is used"),
        (".sh\"", ".sh\", \">\", \"out.txt\"", "no shell is used"),
        ("in.nml", "absent.nml", "line 6: cannot read"),
        ("input = \"in.nml\"", "", "line 9: the simulator is never given a"),
        ("out.txt", "../out.txt", "line 7: output must be inside"),
        ("out.txt", "in.nml", "line 6: in.nml is also the output"),
        ("output", "timeout = \"1:30\"\noutput", "line 7: timeout takes a time"),
        ("output", "outptu", "line 7: simulator has no key called \"outptu\""),
        ("b = {", "beta = {", "line 10: in.nml: beta is given no value; there are &in a"),
        ("b = {", "b = { variable = \"A\",", "line 10: \"b\" sets A, and so does another"),
        ("b = {", "b = { lgo = true,", "line 10: b has no key called \"lgo\""),
        ("b = {", "b = { log = true,", "line 10, input \"b\": lower is 0"),
        ("b = {", "run = {", "line 10: the name \"run\" is taken"),
        ("y = {", "a = {", "line 12: the name \"a\" is taken"),
        (", sd = 0.02", "", "line 12: y needs an sd"),
        ("0.02", "-1", "line 12: a target's sd is -1"),
        ("0.6", "0,6", "line 12: "),
        ("0.6", "nan", "line 12: value takes a number"),
        ("0.6", "0.6, max = 1", "line 12: give only one of"),
        ("value = 0.6, sd = 0.02", "", "no output has a target"),
        ("[inputs]", "[slurm]\noptions = [\"-a0-3\"]\n[inputs]", "line 9: -a0-3 cannot be given"),
    ] {
        folder.write("study.toml", STUDY).edit("study.toml", old, new).refuses(MATCH, cause);
        assert!(!folder.path("study").exists(), "{new}");
    }
}

#[test]
fn a_namelist_that_leaves_doubt_is_refused() {
    let folder = Folder::with_study("");
    for (namelist, cause) in [
        ("&in a = 1, b = 2, 3 /", "b has 2 values"),
        ("&in a = 1, b = 2*3 /", "b has 2 values"),
        ("&in a = 1, b = 'two' /", "not a number"),
        ("&in a = 1, b = 2 /\n&more b = 3 /", "in &in on line 1 and in &more on line 2"),
        ("&in a = 1, b = 2 /\n&in b = 3 /", "write {{name}}"),
        ("&in a = 1, text = 'b = 2' ! b = 2\n/ b = 2", "b is given no value"),
        ("&in a = 1,\n text = 'open, b = 2 /", "line 2: a string is opened"),
        ("&in a = 1, b = 2\n&more /", "line 1: the group is not closed"),
        ("&in = = 1 /", "= must follow a name"),
        ("a = 1\nb = 2\n", "write {{a}} where its value goes"),
        ("a = {{a}}\nb = {{beta}}\n", "line 2: no input is called \"beta\""),
    ] {
        folder.write("in.nml", namelist).refuses(DRY_RUN, cause);
    }
    folder.edit("study.toml", "b = {", "\"b(3)\" = {");
    folder.write("in.nml", "&in a = 1, b = 1, 2 /").refuses(DRY_RUN, "b has only 2 values");
    folder
        .write("in.nml", "&in a = 1, b(2:6:2) = 3*1 /")
        .refuses(DRY_RUN, "b(3) is given no value");
}

#[test]
fn an_edit_changes_no_other_byte() {
    let folder = Folder::with_study("");
    folder.script("#!/bin/sh\necho y = 1 >out.txt");
    let namelist = |a: &str, b: &str| {
        let line = format!(" A ={a} ,B=\t{b}");
        [b"! 20 \xb0C\r\n&IN\r\n", line.as_bytes(), b"\r\n s='b=1/!' /"].concat()
    };
    folder.write("in.nml", namelist("1.D0", "-2")).ok(DRY_RUN);
    assert_eq!(folder.read("study/dry-run/in.nml"), namelist("0.5", "0.5"));
}

#[test]
fn a_run_is_given_its_values_files_and_seed_exactly() {
    let folder = Folder::with_study("");
    std::fs::create_dir(folder.path("data")).unwrap();
    folder.write("data/c", "7\n").write("large", "8\n").write("argument", "9\n");
    folder.script(concat!(
        "#!/bin/sh\ncat\necho \"c = $(cat data/c)$(cat large)$(cat \"$1\")\"\n",
        "echo \"again = $2\"\necho \"from_environment = $EMUQ_SEED\"\ntest -f input -a -L large",
    ));
    folder.write("in.txt", "k_out = {{ k }}\nn_out = {{n}}\nseed = {{seed}} {{1, 2}}\n").write(
        "study.toml",
        r#"waves = 1
        runs_per_wave = 9
        [simulator]
        command = ["./model.sh", "argument", "{{k}}"]
        input = "in.txt"
        input_as = "input"
        stdin = true
        files = ["data"]
        links = ["large"]
        [inputs]
        k = { range = [1e-30, 1], log = true }
        n = { range = [-4, 4], integer = true }
        [targets]
        n_out = { min = 0 }
        k_out = {}
        again = {}
        c = {}
        seed = {}
        from_environment = {}"#,
    );
    folder.ok(MATCH);
    let runs = folder.table("study/runs.csv");
    for (given, read) in
        [("k", "k_out"), ("k", "again"), ("n", "n_out"), ("seed", "from_environment")]
    {
        assert_eq!(runs.column(given), runs.column(read));
    }
    assert_eq!(runs.column("c"), [789.0; 9]);
    assert_eq!(std::collections::HashSet::<_>::from_iter(runs.texts("seed")).len(), 9);
    assert!(runs.column("k").iter().filter(|&&k| k < 1e-10).count() >= 5);
    assert!(
        folder.text("study/runs/0001/input").contains(&format!("n_out = {}\n", runs.texts("n")[0]))
    );
}

#[test]
fn odd_names_stay_text() {
    let folder = Folder::with_study("");
    folder.script("#!/bin/sh\necho '=SUM(1,2) = 0.6' >out.txt");
    folder.edit("study.toml", "y = {", "\"=SUM(1,2)\" = {").edit(
        "study.toml",
        "waves = 2",
        "waves = 1",
    );
    folder.edit("study.toml", "b = {", "'<b> \"x\"' = { variable = \"b\",").ok(MATCH);
    let runs = folder.table("study/runs.csv");
    assert_eq!(runs.header(), r#"run,wave,a,"<b> ""x""","'=SUM(1,2)",status"#);
    assert_eq!(folder.ok("screen study study/runs.csv").column("nroy"), [1.0; 12]);
}
