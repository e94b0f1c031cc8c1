//! Observations, from options, a table, or the `[targets]` of a TOML file.

use crate::console::{list, warning};
use crate::matching::{Stated, goal};
use crate::study::Document;
use crate::table::{self, Table};
use crate::{names, priors};
use anyhow::{Context, Result, bail, ensure};
use emuq::history::Goal;
use std::path::{Path, PathBuf};

const COLUMNS: [&str; 6] = ["output", "value", "min", "max", "sd", "discrepancy"];

#[derive(clap::Args)]
#[group(id = "all_observations")]
#[command(next_help_heading = "Observations")]
pub struct Options {
    /// A measured output and the sd of its error, then any of the discrepancy: flow=1.8:0.05:0.1
    #[arg(long, value_name = "NAME=VALUE:SD", value_parser = parse)]
    observe: Vec<(String, Goal)>,
    /// A table of output, value, sd and perhaps discrepancy, min and max; or a .toml with [targets]
    #[arg(long = "observations", value_name = "FILE")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    tables: table::Options,
}

#[derive(Default)]
pub struct Given {
    /// Each with its place among the known outputs. A later one replaces an earlier.
    pub goals: Vec<(usize, Goal)>,
    /// Whether the file has `[inputs]` too.
    pub has_priors: bool,
}

fn parse(option: &str) -> Result<(String, Goal)> {
    let advice = "write NAME=VALUE:SD or NAME=VALUE:SD:DISCREPANCY, as in flow=1.8:0.05";
    let (name, numbers) = option.rsplit_once('=').context(advice)?;
    let goal = match priors::numbers(numbers)?[..] {
        [value, ..] if !value.is_finite() => bail!("the value must be finite"),
        [value, sd] => Goal::value(value, sd),
        [value, sd, discrepancy] => Goal { discrepancy, ..Goal::value(value, sd) },
        _ => bail!(advice),
    };
    goal.check()?;
    Ok((names::parse(name)?, goal))
}

fn place(known: &[&str], named: Vec<(String, Goal)>) -> Result<Vec<(usize, Goal)>> {
    let (names, goals): (Vec<_>, Vec<_>) = named.into_iter().unzip();
    Ok(names::find(known, &names, "output")?.into_iter().zip(goals).collect())
}

impl Options {
    pub fn is_empty(&self) -> bool {
        self.observe.is_empty() && self.file.is_none()
    }

    /// An option replaces the file's entry for its output.
    pub fn given(&self, known: &[&str]) -> Result<Given> {
        let mut given = Given::default();
        if let Some(path) = &self.file {
            let named = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
                let document = Document::read(path)?;
                given.has_priors = document.root().get("inputs").is_some();
                let targets = document.root().section("targets")?.into_iter();
                targets.map(|it| Ok((names::cleaned(it.key), goal(&it)?))).collect()
            } else {
                self.read_table(path)
            };
            given.goals = place(known, named?).with_context(|| crate::files::describe(path))?;
        }
        given.goals.extend(place(known, self.observe.clone())?);
        Ok(given)
    }

    fn read_table(&self, path: &Path) -> Result<Vec<(String, Goal)>> {
        let table = Table::read(path, &self.tables, &COLUMNS.map(String::from))?;
        let has = |wanted: &str| table.names().iter().any(|name| names::folded(name) == wanted);
        ensure!(
            has("output") && COLUMNS[1..4].iter().any(|name| has(name)),
            "{} needs a header with output, value and sd, and may have discrepancy, min and max",
            table.source
        );
        let column = |name: &str| Ok::<_, anyhow::Error>(table.find(&[name.into()])?[0]);
        let numbers = COLUMNS[1..].iter().map(|name| match has(name) {
            true => table.optional_numbers(column(name)?, &self.tables),
            false => Ok(vec![None; table.rows()]),
        });
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        let unused =
            table.columns.iter().filter(|column| column.is_numeric() && !column.counts_rows());
        let unused = Vec::from_iter(
            unused.map(|it| &it.name).filter(|name| !COLUMNS.contains(&&*names::folded(name))),
        );
        if !unused.is_empty() {
            warning!(
                "{}: not using {}; the columns are {}",
                table.source,
                list(unused.iter()),
                list(COLUMNS.iter())
            );
        }
        let (mut named, mut missing) = (Vec::new(), Vec::new());
        for (row, name) in table.texts(column("output")?).into_iter().enumerate() {
            let [value, min, max, sd, discrepancy] = [0, 1, 2, 3, 4].map(|at| numbers[at][row]);
            let goal = if value.or(min).or(max).is_some() {
                let place = || format!("{}, line {}", table.source, table.line(row));
                // A blank cell is more likely to be unknown than zero.
                ensure!(value.is_none() || sd.is_some(), "{}: {name} needs an sd", place());
                let stated = Stated { value, range: None, min, max, sd, discrepancy };
                stated.goal(&name).with_context(place)?
            } else {
                missing.push(name.clone());
                Goal::NONE
            };
            named.push((name, goal));
        }
        if !missing.is_empty() {
            warning!("{}: missing, and so left out: {}", table.source, list(missing.iter()));
        }
        Ok(named)
    }
}
