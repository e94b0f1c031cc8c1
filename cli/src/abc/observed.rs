//! The observed summaries, from options or a table.

use crate::console::{list, quoted};
use crate::names;
use crate::table::{self, Table};
use anyhow::{Context, Result, ensure};
use std::path::Path;

/// Reads `NAME=VALUE`.
pub fn parse(option: &str) -> Result<(String, f64)> {
    let (name, text) = option.rsplit_once('=').context("write NAME=NUMBER, as in mean=1.8")?;
    let value = text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    Ok((
        names::parse(name)?,
        value.with_context(|| format!("{} is not a finite number", quoted(text)))?,
    ))
}

/// One row with a column for each summary, or else the columns `output` and `value`.
fn read(path: &Path, options: &table::Options) -> Result<Vec<(String, f64)>> {
    let long = ["output", "value"].map(String::from);
    let table = Table::read(path, options, &long)?;
    if let Ok([name, value]) = names::find(&table.names(), &long, "column").as_deref() {
        let values = table.points(&[*value], 0..table.rows())?;
        return Ok(table.texts(*name).into_iter().zip(values).collect());
    }
    ensure!(
        table.rows() == 1 && table.has_header(),
        "{} needs a header and one row, or the columns output and value",
        table.source
    );
    let named = |&at: &usize| !table.columns[at].name.is_empty();
    let columns = Vec::from_iter((0..table.columns.len()).filter(named));
    let names = columns.iter().map(|&at| table.columns[at].name.clone());
    Ok(names.zip(table.points(&columns, 0..1)?).collect())
}

/// The names and values. An option replaces the file's entry for its summary.
pub fn gather(
    file: Option<&Path>,
    given: &[(String, f64)],
    options: &table::Options,
) -> Result<(Vec<String>, Vec<f64>)> {
    let mut all = file.map(|path| read(path, options)).transpose()?.unwrap_or_default();
    all.retain(|(name, _)| given.iter().all(|other| other.0 != *name));
    all.extend_from_slice(given);
    let (names, values): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    ensure!(
        !names.is_empty(),
        "give the observed summaries, with --observe NAME=VALUE or --observations FILE"
    );
    let repeats = Vec::from_iter((1..names.len()).filter(|&at| names[..at].contains(&names[at])));
    ensure!(repeats.is_empty(), "{} is observed twice", list(repeats.iter().map(|&at| &names[at])));
    Ok((names, values))
}
