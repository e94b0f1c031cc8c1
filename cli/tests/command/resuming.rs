//! Nothing is lost, whatever stops a study or changes under it.

use crate::studies::MATCH;
use crate::support::{Folder, points};
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

fn wait_until(is_so: impl Fn() -> bool) {
    let waited = (0..60_000).find(|_| {
        std::thread::sleep(Duration::from_millis(1));
        is_so()
    });
    assert!(waited.is_some(), "it never happened");
}

impl Folder {
    fn start(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Waits for a file to be given a line, and returns that.
    fn wait_for(&self, name: &str) -> String {
        wait_until(|| fs::read(self.path(name)).is_ok_and(|bytes| bytes.ends_with(b"\n")));
        self.text(name).trim().into()
    }

    /// Waits for the end of the process whose number is in a file.
    pub fn wait_for_end_of(&self, name: &str) {
        let process = format!("/proc/{}/cwd", self.wait_for(name));
        wait_until(|| fs::read_link(&process).is_err());
    }

    fn results(&self) -> [String; 3] {
        let screened = self.ok("screen study held.csv").out;
        [self.text("study/runs.csv"), self.text("study/matches.csv"), screened]
    }
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// What a study gives when it is left alone.
fn undisturbed() -> [String; 3] {
    let folder = Folder::with_study("");
    folder.ok("match study.toml -j 1");
    folder.results()
}

#[test]
fn kills_at_any_moment_change_nothing_and_repeat_no_finished_run() {
    let folder = Folder::with_study("");
    let finished = || {
        let status = folder.run("status study").out;
        let count = status.lines().find_map(|line| line.strip_prefix("runs: ")?.split(' ').next());
        count.map_or(0, |count| count.parse().unwrap())
    };
    for (round, [moment, _]) in points(0..40).enumerate() {
        let (jobs, before) = (1 + round % 3, (finished(), folder.started()));
        let child = folder.start(&format!("{MATCH} -j {jobs}"));
        std::thread::sleep(Duration::from_secs_f64(moment * 0.002 * round as f64));
        kill(child);
        // Only the runs that were under way can have started without finishing.
        assert!(
            finished() >= before.0 && folder.started() - before.1 <= finished() - before.0 + jobs
        );
    }
    let left = (24 - finished(), folder.started());
    folder.ok("match study.toml -j 4");
    assert!(folder.started() - left.1 == left.0 && folder.results() == undisturbed());
}

#[test]
fn a_killed_command_takes_its_simulators_with_it_and_frees_its_lock() {
    let folder = Folder::with_study(
        "if [ $EMUQ_RUN = 15 ] && [ ! -e ../../child ]; then
            setsid sh -c 'echo $$ >../../stray
                while [ -e $0 ]; do echo y = 9 >out.txt; sleep 0.01; done' $0 &
            sleep 600 & echo $! >../../child; wait
        fi",
    );
    let child = folder.start("match study.toml -j 1");
    for name in ["study/child", "study/stray"] {
        folder.wait_for(name);
    }
    folder.refuses(MATCH, "another emuq command");
    assert!(
        folder.ok("status study").out.contains("14 of 24 finished, up to wave 2\nstate: running")
    );
    folder.ok("screen study held.csv").says("wave 2 has not finished");
    kill(child);
    folder.wait_for_end_of("study/child");
    // The one that left its process group is still writing.
    folder.ok(MATCH);
    std::thread::sleep(Duration::from_millis(50));
    assert_ne!(folder.text("study/runs/0015/out.txt"), "y = 9\n");
    assert!(folder.started() == 25 && folder.results() == undisturbed());
}

#[test]
fn changed_targets_reuse_the_runs_and_more_waves_add_to_them() {
    let folder = Folder::with_study("");
    folder.ok(MATCH);
    folder.edit("study.toml", "y = {", "gap = { output = \"z\", min = 0 }\ny = {");
    folder.edit("study.toml", "a = { range = [0, 1] }\n", "").edit(
        "study.toml",
        "[targets]",
        "a = { range = [0, 0.9] }\n[targets]",
    );
    folder.ok(MATCH);
    let (runs, matches) = (folder.table("study/runs.csv"), folder.table("study/matches.csv"));
    let exact: Vec<_> = runs.column("a").iter().zip(runs.column("b")).map(|(a, b)| a - b).collect();
    assert!(folder.started() == 24 && runs.column("gap") == exact);
    assert!(matches.column("gap").into_iter().reduce(f64::min).unwrap() >= 0.0);
    assert_eq!(
        folder.write("x.csv", "a,b\n0.2,0.56\n0.7,0.11\n").ok("screen study x.csv").column("nroy"),
        [0.0, 1.0]
    );

    fs::remove_dir_all(folder.path("study/runs")).unwrap();
    folder.edit("study.toml", "waves = 2", "waves = 3").edit("study.toml", "= 12", "= 5").ok(MATCH);
    assert!(folder.started() == 29 && folder.text("study/runs.csv").starts_with(&runs.out));
}

#[test]
fn a_change_in_the_simulator_or_its_files_is_noticed() {
    let folder = Folder::with_study("");
    folder
        .write("data", "1")
        .edit("study.toml", "[inputs]", "files = [\"data\"]\n[inputs]")
        .ok(MATCH);
    let before = folder.results();
    for (name, old, new, cause) in [
        ("in.nml", "c = 1", "c = 2", "in.nml changed"),
        ("model.sh", ".17g", ".16g", "./model.sh changed"),
        ("data", "1", "2", "data changed"),
        ("study.toml", ".sh\"]", ".sh\", \"-v\"]", "the command or its list of files changed"),
        ("study.toml", "b = {", "c = {", "has other inputs (b, c)"),
    ] {
        folder.edit(name, old, new).refuses(MATCH, cause);
        folder.edit(name, new, old);
    }
    // Each run replaces this value.
    folder.edit("in.nml", "a = 0.5", "a = 0.25").ok(MATCH);
    folder.edit("in.nml", "c = 1", "c = 2").ok("match study.toml --keep-runs");
    folder.ok(MATCH);
    assert!(folder.started() == 24 && folder.results() == before);

    let folder = Folder::with_study("if [ $EMUQ_RUN = 3 ]; then echo '#' >>../../../model.sh; fi");
    folder.refuses("match study.toml -j 1", "has changed while the study was running");
    assert_eq!(folder.started(), 3);
}

#[test]
fn failed_runs_are_made_again_only_on_request() {
    let folder =
        Folder::with_study("if [ $EMUQ_RUN = 20 ]; then test -e ../../../licence || exit; fi");
    folder.ok(MATCH);
    folder.write("licence", "").ok("match study.toml --retry-failed");
    assert!(folder.started() == 25 && folder.results() == undisturbed());
}

#[test]
fn a_full_disk_is_an_error_and_not_a_failure_of_the_model() {
    let folder = Folder::with_study(
        "if [ $EMUQ_RUN = 5 -a -e ../../../full ]; then cat in.nml >/dev/full; exit; fi",
    );
    folder.write("full", "").refuses(MATCH, "the disk is full");
    fs::remove_file(folder.path("full")).unwrap();
    folder.ok(MATCH);
    assert!(folder.results() == undisturbed());
}

#[test]
fn a_damaged_analysis_is_made_again_and_damaged_runs_are_refused() {
    let folder = Folder::with_study("");
    folder.ok(MATCH);
    let before = folder.results();
    let files = fs::read_dir(folder.path("study/state")).unwrap().map(|file| file.unwrap().path());
    let saved: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "emuq")).collect();
    let [saved] = &saved[..] else { panic!("{saved:?}") };
    fs::write(saved, &fs::read(saved).unwrap()[..999]).unwrap();
    folder.ok(MATCH);
    assert!(folder.started() == 24 && folder.results() == before);
    folder.edit("study/state/waves/1.csv", "0.", "1.").refuses(MATCH, "1.csv is damaged");
    fs::remove_file(folder.path("study/state/waves/1.csv")).unwrap();
    folder.refuses(MATCH, "1.csv is missing");
    folder.refuses("match study.toml --out .", "its runs.csv would be replaced");
}

#[test]
fn a_half_finished_study_of_format_1_goes_on() {
    let folder = Folder::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1/study/.");
    assert!(
        Command::new("cp").arg("-R").args([fixture, folder.path("")]).status().unwrap().success()
    );
    assert!(folder.ok("status study").out.contains("17 of 24 finished"));
    folder.ok(MATCH);
    assert_eq!(folder.started(), 7 + 12);
    assert!(folder.text("study/runs.csv").starts_with(&folder.text("two-waves.csv")));
}
