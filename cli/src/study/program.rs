//! The `[simulator]` and `[slurm]` tables: how a run is made.

use super::Entry;
use crate::console::quoted;
use crate::table::Mark;
use anyhow::Result;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

/// Where a run's standard output and standard error go, in its directory.
pub const STDOUT: &str = "stdout.txt";
pub const STDERR: &str = "stderr.txt";

const KEYS: [&str; 14] = [
    "command",
    "input",
    "input_as",
    "stdin",
    "seed",
    "files",
    "links",
    "timeout",
    "keep",
    "output",
    "repeated",
    "final_newline",
    "decimal",
    "missing",
];

/// The options of `sbatch` that would take the jobs out of the command's hands.
const RESERVED: [(&str, Option<&str>); 10] = [
    ("--array", Some("-a")),
    ("--chdir", Some("-D")),
    ("--clusters", Some("-M")),
    ("--error", Some("-e")),
    ("--help", Some("-h")),
    ("--job-name", Some("-J")),
    ("--output", Some("-o")),
    ("--test-only", None),
    ("--wait", Some("-W")),
    ("--wrap", None),
];

/// A file or folder of the user's that each run is given.
#[derive(Clone)]
pub struct Given {
    pub path: PathBuf,
    /// Relative to the run's directory.
    pub name: String,
    /// The file and line that name it.
    pub place: String,
}

/// How the output files are read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Whether the last of several values for one name counts.
    pub last: bool,
    /// Whether a file may end without a newline and still be whole.
    pub open_ended: bool,
    pub decimal: Option<Mark>,
    /// Values that stand for a missing one.
    pub missing: Vec<f64>,
}

#[derive(Clone)]
pub struct Program {
    pub command: Vec<String>,
    /// The file and line of the command.
    pub place: String,
    pub input: Option<Given>,
    pub stdin: bool,
    /// The namelist variable that takes the run's seed, and the file and line that name it.
    pub seed: Option<(String, String)>,
    pub files: Vec<Given>,
    pub links: Vec<Given>,
    pub timeout: Option<Duration>,
    /// Whether a run that succeeded keeps its directory.
    pub keep_all: bool,
    pub output: String,
    pub reading: Reading,
}

#[derive(Clone)]
pub struct Slurm {
    pub options: Vec<String>,
    /// Lines of shell that come before the simulator.
    pub setup: Vec<String>,
    pub retries: usize,
    pub at_once: Option<u64>,
}

/// The path without any `./`, if it stays inside the folder that it is relative to.
pub fn within(path: &str) -> Option<String> {
    let parts = Path::new(path).components().filter(|&part| part != Component::CurDir);
    let names = parts.map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    names.collect::<Option<Vec<_>>>().filter(|names| !names.is_empty()).map(|names| names.join("/"))
}

/// Reads the name of a file in the run's directory.
pub fn inside(entry: &Entry<'_>) -> Result<String> {
    let complaint = format_args!("{} must be inside the run's own directory", entry.key);
    within(&entry.text()?).ok_or_else(|| entry.fault(complaint))
}

impl Given {
    fn read(entry: &Entry<'_>, folder: &Path) -> Result<Self> {
        let written = entry.text()?;
        let last = || Some(Path::new(&written).file_name()?.to_str()?.to_owned());
        let name = within(&written).or_else(last);
        let name =
            name.ok_or_else(|| entry.fault(format!("{} names no file", quoted(&written))))?;
        Ok(Self { path: folder.join(written), name, place: entry.place() })
    }
}

impl Reading {
    fn read(table: &Entry<'_>) -> Result<Self> {
        let last = |it: &Entry<'_>| it.choice(&[("fail", false), ("last", true)]);
        let marks = [("point", Mark::Point), ("comma", Mark::Comma)];
        let numbers = |it: &Entry<'_>| it.items().iter().map(Entry::number).collect();
        Ok(Self {
            last: table.optional("repeated", last)?.unwrap_or(false),
            open_ended: table.optional("final_newline", Entry::flag)? == Some(false),
            decimal: table.optional("decimal", |it| it.choice(&marks))?,
            missing: table.optional("missing", numbers)?.unwrap_or_default(),
        })
    }
}

impl Program {
    pub fn read(table: &Entry<'_>, folder: &Path) -> Result<Self> {
        table.only(&KEYS)?;
        let advice = "[simulator] needs a command, such as command = [\"./model\"]";
        let command = table.get("command").filter(|command| !command.items().is_empty());
        let command = command.ok_or_else(|| table.fault(advice))?;
        let given = |key| -> Result<Vec<_>> {
            table
                .get(key)
                .iter()
                .flat_map(Entry::items)
                .map(|it| Given::read(&it, folder))
                .collect()
        };
        let mut input = table.optional("input", |it| Given::read(it, folder))?;
        for entry in ["input_as", "stdin", "seed"].into_iter().filter_map(|key| table.get(key)) {
            entry.require(input.is_some(), format_args!("{} needs an input file", entry.key))?;
        }
        if let (Some(input), Some(name)) = (&mut input, table.optional("input_as", inside)?) {
            input.name = name;
        }
        let keep = |it: &Entry<'_>| it.choice(&[("all", true), ("failed", false)]);
        Ok(Self {
            command: command.texts()?,
            place: command.place(),
            input,
            stdin: table.is_on("stdin")?,
            seed: table.optional("seed", |it| Ok((it.text()?, it.place())))?,
            files: given("files")?,
            links: given("links")?,
            timeout: table.optional("timeout", Entry::seconds)?.map(Duration::from_secs_f64),
            keep_all: table.optional("keep", keep)?.unwrap_or(true),
            output: table.optional("output", inside)?.unwrap_or(STDOUT.into()),
            reading: Reading::read(table)?,
        })
    }

    /// Everything that is put in a run's directory.
    pub fn given(&self) -> impl Iterator<Item = &Given> {
        self.input.iter().chain(&self.files).chain(&self.links)
    }
}

impl Default for Slurm {
    fn default() -> Self {
        Self { options: Vec::new(), setup: Vec::new(), retries: 2, at_once: None }
    }
}

impl Slurm {
    pub fn read(table: &Entry<'_>) -> Result<Self> {
        table.only(&["options", "setup", "retries", "at_once"])?;
        let option = |entry: Entry<'_>| {
            let option = entry.text()?;
            let name = option.split('=').next().unwrap_or_default();
            let is_whole = name.starts_with('-') && !name.contains(char::is_whitespace);
            entry.require(is_whole, "write each option as one word, such as \"--time=2:00:00\"")?;
            let is_reserved = RESERVED.iter().any(|&(long, short)| {
                name == long || short.is_some_and(|short| name.starts_with(short))
            });
            let complaint = format_args!("{name} cannot be given, because emuq tracks the jobs");
            entry.require(!is_reserved, complaint).map(|()| option)
        };
        let options = table.get("options").map(|it| it.items()).unwrap_or_default();
        let retries = table.optional("retries", |it| it.count(0..=100))?;
        Ok(Self {
            options: options.into_iter().map(option).collect::<Result<_>>()?,
            setup: table.optional("setup", Entry::texts)?.unwrap_or_default(),
            retries: retries.map_or(Self::default().retries, |count| count as usize),
            at_once: table.optional("at_once", |it| it.count(1..=1_000_000))?,
        })
    }
}
