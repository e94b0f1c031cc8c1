//! Which columns are inputs, and which rows are runs.

use super::number::Cell;
use super::{Column, Table};
use crate::console::{list, note, warning};
use crate::names;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

/// Columns that describe a run, and the names that pandas and readr give to row numbers.
const BOOKKEEPING: [&str; 5] = ["run", "wave", "status", "unnamed: 0", "...1"];
/// Names that are bookkeeping if the column counts the rows.
const COUNTERS: [&str; 9] = ["id", "index", "row", "no", "case", "sample", "run_id", "runid", "#"];
/// How a `status` starts if the run's outputs cannot be trusted.
const FAILURES: [&str; 7] = ["fail", "error", "crash", "timeout", "timed", "abort", "kill"];

/// The runs that have at least one output.
pub struct Runs {
    /// The inputs of each run in turn.
    pub x: Vec<f64>,
    /// The outputs of each run in turn, with NaN for any that it lacks.
    pub y: Vec<f64>,
    pub dim: usize,
    pub outputs: usize,
    /// The row that each came from.
    pub rows: Vec<usize>,
    /// The regime of each, if a column gives it.
    pub labels: Option<Vec<i32>>,
}

impl Column {
    /// Why it is not an input unless it is named as one.
    pub fn objection(&self) -> Option<&'static str> {
        let name = names::folded(&self.name);
        // R calls its row names X when it reads them back.
        let counter = COUNTERS.contains(&name.as_str()) || self.name == "X";
        if self.is_empty() {
            Some("empty")
        } else if name.is_empty() {
            Some("no name")
        } else if BOOKKEEPING.contains(&name.as_str()) || (counter && self.counts_rows()) {
            Some("bookkeeping")
        } else {
            (!self.is_numeric()).then_some("text")
        }
    }
}

impl Table {
    /// The columns that could be inputs, other than those `taken`.
    pub fn possible_inputs(&self, taken: &[usize]) -> Vec<usize> {
        let mut free: Vec<_> = self.columns.iter().map(|it| it.objection().is_none()).collect();
        taken.iter().for_each(|&column| free[column] = false);
        (0..free.len()).filter(|&column| free[column]).collect()
    }

    /// Takes the runs, and reports those that an output has to do without. Unless `gaps` are
    /// allowed, a run that lacks one output is left out of all.
    pub fn runs(&self, inputs: &[usize], outputs: &[usize], gaps: bool) -> Result<Runs> {
        let results = outputs.iter().map(|&column| self.results(column));
        let (results, mut failed) = (results.collect::<Result<Vec<_>>>()?, self.failed_rows());
        for y in results.iter().filter(|_| !gaps) {
            failed.iter_mut().zip(*y).for_each(|(failed, y)| *failed |= y.is_nan());
        }
        let is_run = |&row: &usize| !failed[row] && results.iter().any(|y| !y[row].is_nan());
        let rows: Vec<_> = (0..self.rows()).filter(is_run).collect();
        let x = self.points(inputs, rows.iter().copied())?;
        let y = rows.iter().flat_map(|&row| results.iter().map(move |y| y[row])).collect();

        // Outputs that lack the same runs share a message.
        let mut groups = Vec::<(Vec<usize>, Vec<&str>)>::new();
        for (&column, y) in outputs.iter().zip(results) {
            let lacking = (0..self.rows()).filter(|&row| failed[row] || y[row].is_nan()).collect();
            match groups.iter_mut().find(|gap| gap.0 == lacking) {
                Some(gap) => gap.1.push(&self.columns[column].name),
                None => groups.push((lacking, vec![&self.columns[column].name])),
            }
        }
        for (lacking, names) in groups.iter().filter(|gap| !gap.0.is_empty()) {
            warning!(
                "{}: left out {} of {} runs, which failed or have a missing value (line {})",
                list(names.iter()),
                lacking.len(),
                self.rows(),
                list(lacking.iter().map(|&row| self.line(row)))
            );
        }
        ensure!(!rows.is_empty(), "{} has no run that can be used", self.source);
        Ok(Runs { x, y, dim: inputs.len(), outputs: outputs.len(), rows, labels: None })
    }

    /// The inputs and outputs of every row, with NaN for each output of a run that failed.
    pub fn every_run(
        &self,
        inputs: &[usize],
        outputs: &[usize],
    ) -> Result<Vec<(Vec<f64>, Vec<f64>)>> {
        let results = outputs.iter().map(|&column| self.results(column));
        let (results, x) =
            (results.collect::<Result<Vec<_>>>()?, self.points(inputs, 0..self.rows())?);
        let run = |(row, (x, failed)): (usize, (&[f64], bool))| {
            (x.to_vec(), results.iter().map(|y| if failed { f64::NAN } else { y[row] }).collect())
        };
        Ok(x.chunks_exact(inputs.len()).zip(self.failed_rows()).enumerate().map(run).collect())
    }

    /// A label for each of these rows: a column's whole numbers, or its words counted from 1 in alphabetical order.
    pub fn labels(&self, column: usize, rows: &[usize]) -> Result<Vec<i32>> {
        if self.columns[column].is_numeric() {
            let values = self.points(&[column], rows.iter().copied())?;
            let whole = |(&row, value): (&usize, f64)| match value as i32 {
                label if f64::from(label) == value => Ok(label),
                _ => Err(self.fault(row, column, "is not a whole number")),
            };
            return rows.iter().zip(values).map(whole).collect();
        }
        let mut words = Vec::new();
        self.reread(0, |index, row| {
            words.extend(rows.binary_search(&index).map(|_| names::folded(row.cell(column))));
            true
        });
        if let Some(at) = words.iter().position(|word| Cell::read(word) == Cell::Missing) {
            return Err(self.fault(rows[at], column, "is not a label"));
        }
        let distinct = Vec::from_iter(BTreeSet::from_iter(&words));
        Ok(words
            .iter()
            .map(|word| distinct.partition_point(|&other| other <= word) as i32)
            .collect())
    }

    /// Says which columns have no part to play, and why.
    pub fn report_unused(&self, used: impl Iterator<Item = usize>) {
        let mut unused = vec![true; self.columns.len()];
        used.for_each(|column| unused[column] = false);
        let columns = self.columns.iter().enumerate().filter(|&(at, _)| unused[at]);
        let described = columns.filter_map(|(at, column)| match column.objection() {
            Some("empty") if column.name.is_empty() => None,
            Some("no name") => Some(format!("column {} (no name)", at + 1)),
            Some("bookkeeping") | None => Some(column.name.clone()),
            Some(reason) => Some(format!("{} ({reason})", column.name)),
        });
        let described: Vec<_> = described.collect();
        if !described.is_empty() {
            note!("not used: {}", list(described.iter()));
        }
    }

    pub(super) fn failed_rows(&self) -> Vec<bool> {
        let mut failed = vec![false; self.rows()];
        let is_status = |column: &Column| names::folded(&column.name) == "status";
        if let Some(status) = self.columns.iter().position(is_status) {
            self.reread(0, |index, row| {
                let status = row.cell(status).to_ascii_lowercase();
                failed[index] = FAILURES.iter().any(|word| status.starts_with(word));
                true
            });
        }
        failed
    }
}

impl Runs {
    /// The runs that have this output, with no others.
    pub fn of_output(&self, output: usize) -> Self {
        let y = |run: usize| self.y[run * self.outputs + output];
        let kept = || (0..self.rows.len()).filter(|&run| !y(run).is_nan());
        Self {
            x: kept().flat_map(|run| &self.x[run * self.dim..][..self.dim]).copied().collect(),
            y: kept().map(y).collect(),
            dim: self.dim,
            outputs: 1,
            rows: kept().map(|run| self.rows[run]).collect(),
            labels: self.labels.as_ref().map(|labels| kept().map(|run| labels[run]).collect()),
        }
    }
}
