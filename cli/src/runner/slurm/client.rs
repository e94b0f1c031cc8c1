//! Slurm's commands.

use crate::names;
use crate::study::Slurm;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::Command;

/// Slurm's own default, for a site that does not show its settings.
const USUAL_ARRAY_SIZE: usize = 1001;

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run Slurm's {name}"))?;
    let said = names::cleaned(&String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{name} failed: {said}");
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The most tasks in an array, which is 0 if the site has turned arrays off.
pub fn largest_array() -> usize {
    let settings = output(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let setting = |name: &str| {
        let value = settings.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split([',', '\n']).next()?.trim().parse().ok()
    };
    let size = setting("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE);
    setting("max_array_tasks").map_or(size, |tasks: usize| tasks.min(size))
}

/// The name and index of each task of these jobs that is queued, running or ending.
pub fn live_tasks(names: &[&str]) -> Result<HashSet<(String, usize)>> {
    if names.is_empty() {
        return Ok(HashSet::new());
    }
    let mut squeue = Command::new("squeue");
    // A user's own filters would hide jobs, which would then seem lost.
    let filters =
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"));
    for (name, _) in filters {
        squeue.env_remove(name);
    }
    squeue.args(["--noheader", "--all", "--array", "--format=%j %K"]);
    let listing = output(squeue.arg(format!("--name={}", names.join(","))))?;
    let tasks = listing.lines().filter_map(|line| line.trim().split_once(' '));
    Ok(tasks.map(|(name, index)| (name.into(), index.parse().unwrap_or(0))).collect())
}

pub struct Array<'a> {
    pub name: &'a str,
    /// `None` for a plain job.
    pub tasks: Option<usize>,
    /// Where it starts, and writes its logs.
    pub directory: &'a Path,
    /// The script and its arguments.
    pub call: &'a [&'a OsStr],
}

/// Returns the job's number. `sbatch` shares the study's `lock`, so that if this command is killed,
/// the next cannot look for the job before it is there.
pub fn submit(array: &Array<'_>, settings: &Slurm, lock: Option<&File>) -> Result<String> {
    let (mut sbatch, name) = (Command::new("sbatch"), array.name);
    sbatch.env_remove("SBATCH_ARRAY_INX").env_remove("SBATCH_WAIT").env_remove("SBATCH_ERROR");
    sbatch.args(&settings.options).arg("--parsable").arg(format!("--job-name={name}"));
    if let Some(tasks) = array.tasks {
        let at_once = settings.at_once.map(|most| format!("%{most}")).unwrap_or_default();
        sbatch.arg(format!("--array=0-{}{at_once}", tasks - 1));
    }
    // Slurm expands patterns in the whole path, even in the part that is the job's directory.
    let logs = array.directory.to_str().filter(|path| !path.contains('\\'));
    let logs =
        logs.context("Slurm cannot write logs to a path that has a backslash or is not UTF-8")?;
    let index = if array.tasks.is_some() { "%a" } else { "0" };
    sbatch.arg(format!("--output={}/{name}-{index}.log", logs.replace('%', "%%")));
    if let Some(lock) = lock {
        sbatch.stdin(lock.try_clone()?);
    }
    Ok(output(sbatch.current_dir(array.directory).args(array.call))?.trim().into())
}
