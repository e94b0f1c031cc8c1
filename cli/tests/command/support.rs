//! A folder to run the command in, and a simulator with known answers.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub struct Folder(tempfile::TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// Inputs on the unit square, from an additive recurrence.
pub fn points(runs: std::ops::Range<u32>) -> impl Iterator<Item = [f64; 2]> {
    runs.map(|run| [0.754_877_666, 0.569_840_291].map(|step| (0.5 + step * f64::from(run)).fract()))
}

/// `flow` and `head`.
pub fn simulate([a, b]: [f64; 2]) -> [f64; 2] {
    [(3.0 * a).sin() + b * b, 2.0 * a + b]
}

/// A table of `a`, `b`, `flow` and `head`, without its header.
pub fn rows(runs: std::ops::Range<u32>) -> Vec<String> {
    let row = |x @ [a, b]: [f64; 2]| format!("{a},{b},{},{}\n", simulate(x)[0], simulate(x)[1]);
    points(runs).map(row).collect()
}

pub fn table(runs: std::ops::Range<u32>) -> String {
    format!("a,b,flow,head\n{}", rows(runs).concat())
}

impl Folder {
    /// It has `runs.csv` with 24 runs, and `held.csv` with 40 others.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("runs.csv", table(0..24)).write("held.csv", table(24..64));
        folder
    }

    /// It also has `model.emuq`.
    pub fn fitted() -> Self {
        let folder = Self::new();
        folder.ok("fit runs.csv --outputs flow,head -o model.emuq");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emuq"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_clear().stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.code, 0, "{line}: {}", outcome.err);
        outcome
    }

    /// Checks that a command fails with this in its message, and gives no result.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let outcome = self.run(line);
        assert!(matches!(outcome.code, 1 | 2), "{line} gave {}: {}", outcome.code, outcome.out);
        assert_eq!(outcome.says(cause).out, "");
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into());
        Self { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn says(&self, message: &str) -> &Self {
        assert!(self.err.contains(message), "{message:?} is not in {:?}", self.err);
        self
    }

    pub fn header(&self) -> &str {
        self.out.lines().next().unwrap()
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let at = reader.headers().unwrap().iter().position(|it| it == name).expect(name);
        reader.records().map(|record| record.unwrap()[at].to_owned()).collect()
    }

    pub fn column(&self, name: &str) -> Vec<f64> {
        self.texts(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }

    /// The largest error in predicting `flow` and `head` at the runs of `held.csv`.
    pub fn worst_error(&self) -> f64 {
        let means = self.column("flow_mean").into_iter().zip(self.column("head_mean"));
        let pairs = means.zip(points(24..64).map(simulate));
        let errors = pairs.map(|((flow, head), y)| (flow - y[0]).abs().max((head - y[1]).abs()));
        errors.reduce(f64::max).unwrap()
    }
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
