//! A table that a simulator wrote.

use super::layout::Layout;
use super::number::{Cell, Mark};
use super::{Options, Table};
use crate::console::list;
use crate::names;
use anyhow::{Result, ensure};
use std::collections::HashSet;

/// A row is picked if its value agrees with the one asked for to single precision.
const AGREEMENT: f64 = 1e-6;

impl Table {
    /// The table in some text, if it has a header with any of the `wanted` names.
    pub fn of_output(
        source: &str,
        text: &str,
        decimal: Option<Mark>,
        wanted: &[String],
    ) -> Result<Option<Self>> {
        let is_name = |cell: &str| !Cell::read(cell).is_number() && cell != "=";
        let folded: HashSet<_> = wanted.iter().map(|name| names::folded(name)).collect();
        let is_wanted = |cell: &str| folded.contains(&names::folded(cell));
        let header = Layout::find(text, wanted).header;
        let is_table = header.is_some_and(|row| {
            row.cells().any(is_wanted) && row.cells().all(|cell| is_name(cell) || is_wanted(cell))
        });
        let options = Options { decimal, missing: Vec::new(), silent: true };
        is_table.then(|| Self::scan(source.into(), text.into(), &options, wanted)).transpose()
    }

    /// A column's values in the rows that have the values `at`, with NaN for a missing one. If the
    /// text `is_cut`, the cells that its last row lacks are known to be the last ones.
    pub fn cells(&self, name: &str, at: &[(String, f64)], is_cut: bool) -> Result<Vec<f64>> {
        let column = |name: &str| -> Result<usize> {
            // A field has thousands of columns, and only these few need to be compared in full.
            let alike = self
                .columns
                .iter()
                .enumerate()
                .filter(|(_, it)| it.name.eq_ignore_ascii_case(name));
            let column = match alike.collect::<Vec<_>>()[..] {
                [(column, _)] => column,
                _ => names::find(&self.names(), &[name.into()], "column")?[0],
            };
            self.check_marks(column).map(|()| column)
        };
        let mut rows: Vec<_> = (0..self.rows()).collect();
        for (name, wanted) in at {
            let values = &self.columns[column(name)?].values;
            rows.retain(|&row| (values[row] - wanted).abs() <= AGREEMENT * wanted.abs());
            // Long counts, such as dates, differ by less than that.
            if rows.iter().any(|&row| values[row] == *wanted)
                || wanted.fract() == 0.0 && wanted.abs() >= 1e5
            {
                rows.retain(|&row| values[row] == *wanted);
            }
        }
        let described = at.iter().map(|(name, value)| format!("{name} = {value}"));
        ensure!(!rows.is_empty(), "{} has no row with {}", self.source, list(described));
        let values = &self.columns[column(name)?].values;
        let value = |row: usize| match is_cut && row + 1 == self.rows() {
            true => Ok(values[row]),
            false => self.check_length(row).map(|()| values[row]),
        };
        rows.into_iter().map(value).collect()
    }
}
