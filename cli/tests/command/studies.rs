//! A small study, whose simulator is a shell script.

use crate::support::{Folder, Outcome};
use std::os::unix::fs::PermissionsExt;

/// `y` is `a² + b`, and `z` is `a - b`. The lines of a test go in place of `#`.
const MODEL: &str = r#"#!/bin/sh
echo "$EMUQ_RUN" >>../../started
#
awk -F'[=,]' '/a =/ { printf "y = %.17g\nz = %.17g\n", $2 * $2 + $4, $2 - $4 }' in.nml >out.txt
"#;

pub const STUDY: &str = r#"waves = 2
runs_per_wave = 12
stop_early = false
[simulator]
command = ["./model.sh"]
input = "in.nml"
output = "out.txt"
[inputs]
a = { range = [0, 1] }
b = { range = [0, 1] }
[targets]
y = { value = 0.6, sd = 0.02 }
"#;

pub const MATCH: &str = "match study.toml";
pub const DRY_RUN: &str = "match study.toml --dry-run";

impl Folder {
    /// It has `study.toml`, `in.nml`, and `model.sh` with these lines before its work.
    pub fn with_study(lines: &str) -> Self {
        let folder = Self::new();
        folder.write("study.toml", STUDY).write("in.nml", "&in\n a = 0.5, b = 0.5\n c = 1\n/\n");
        folder.script(&MODEL.replace("\n#\n", &format!("\n{lines}\n")));
        folder
    }

    /// Another process writes it, because no file can be run while a thread that forks has it open.
    pub fn script(&self, text: &str) -> &Self {
        self.write("model.txt", text);
        let paths = ["model.txt", "model.sh"].map(|name| self.path(name));
        assert!(std::process::Command::new("cp").args(&paths).status().unwrap().success());
        std::fs::set_permissions(&paths[1], std::fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.text(name).contains(old), "{old} is not in {name}");
        self.write(name, self.text(name).replacen(old, new, 1))
    }

    /// A table that the command wrote, to be read as its output is.
    pub fn table(&self, name: &str) -> Outcome {
        Outcome { code: 0, out: self.text(name), err: String::new() }
    }

    /// How many times the simulator has been started.
    pub fn started(&self) -> usize {
        let log = std::fs::read_to_string(self.path("study/started"));
        log.map_or(0, |log| log.lines().count())
    }
}
