//! The `[inputs]` and `[targets]` tables: what goes into a run, and what is read from it.

use super::Entry;
use crate::console::quoted;
use crate::{names, priors};
use anyhow::{Context, Result};
use emuq::dist::Dist;

const INPUT_KEYS: [&str; 4] = ["log", "integer", "variable", "group"];
/// The keys of a target that say where its output is. An algorithm adds its own.
pub const OUTPUT_KEYS: [&str; 3] = ["output", "at", "file"];

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub prior: Dist,
    /// What the namelist calls it, and the group that it is in, if that was said.
    pub variable: String,
    pub group: Option<String>,
    /// Its file and line.
    pub place: String,
}

#[derive(Clone)]
pub struct Output {
    pub name: String,
    /// What the simulator calls it.
    pub label: String,
    /// The columns and values that pick its row of a table.
    pub at: Vec<(String, f64)>,
    /// Relative to the run's directory.
    pub file: String,
}

fn prior(entry: &Entry<'_>) -> Result<Dist> {
    let advice = "write one range or prior, as in { range = [0, 2] } or { normal = [20, 3] }";
    let keys = entry.entries().map_err(|_| entry.fault(advice))?;
    if keys.len() > 1 {
        entry.only(&[&INPUT_KEYS[..], &priors::families()].concat())?;
    }
    let given: Vec<_> = keys.iter().filter(|it| !INPUT_KEYS.contains(&it.key)).collect();
    let [given] = given[..] else { return Err(entry.fault(advice)) };
    let is_range = matches!(given.key, "range" | "uniform");
    let family = match (entry.is_on("log")?, entry.is_on("integer")?) {
        (false, false) => given.key,
        (true, false) if is_range => "log_uniform",
        (false, true) if is_range => "discrete_uniform",
        _ => return Err(entry.fault("log or integer goes with a range, and not both at once")),
    };
    let values = given.items().iter().map(Entry::extended_number).collect::<Result<Vec<_>>>()?;
    let context = || format!("{}, input {}", given.place(), quoted(entry.key));
    priors::build(family, &values).with_context(context)
}

fn name(entry: &Entry<'_>) -> Result<String> {
    names::parse(entry.key).with_context(|| entry.place())
}

impl Input {
    pub fn read(entry: &Entry<'_>) -> Result<Self> {
        let (name, prior) = (name(entry)?, prior(entry)?);
        let variable = entry.optional("variable", Entry::text)?.unwrap_or(name.clone());
        let group = entry.optional("group", Entry::text)?;
        Ok(Self { name, prior, variable, group, place: entry.place() })
    }
}

impl Output {
    /// `file` is where outputs are unless a target says otherwise.
    pub fn read(entry: &Entry<'_>, file: &str) -> Result<Self> {
        let at = entry.optional("at", Entry::entries)?.unwrap_or_default();
        Ok(Self {
            name: name(entry)?,
            label: names::cleaned(&entry.optional("output", Entry::text)?.unwrap_or(name(entry)?)),
            at: at.iter().map(|it| Ok((name(it)?, it.number()?))).collect::<Result<_>>()?,
            file: entry.optional("file", super::program::inside)?.unwrap_or(file.into()),
        })
    }
}
