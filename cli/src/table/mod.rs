//! Tables as people and programs save them. A fault in a column matters only once it is used.

mod column;
mod layout;
mod number;
mod output;
mod pieces;
mod roles;
mod rows;
mod scan;
mod write;

pub use column::Column;
pub use number::{Cell, Mark, Spelling};
pub use pieces::Pieces;
pub use roles::Runs;
pub use rows::line_of;
pub use write::Csv;

use crate::console::{list, note, quoted};
use crate::{files, names};
use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use layout::Layout;
use rows::{Row, Rows};
use std::path::Path;

const NOT_A_NUMBER: &str = "is not a number; correct it, or name it with --missing";

#[derive(Clone, clap::Args)]
#[group(id = "tables")]
#[command(next_help_heading = "Reading tables")]
pub struct Options {
    /// The decimal mark, for a table that leaves it in doubt
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// A value that stands for a missing one, such as -9999; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Whether to say nothing of the lines that are skipped.
    #[arg(skip)]
    silent: bool,
}

pub struct Table {
    /// What messages call it.
    pub source: String,
    pub columns: Vec<Column>,
    text: String,
    /// The lines of the file before this text.
    lines_before: usize,
    layout: Layout,
    /// Where each row starts in the text.
    starts: Vec<usize>,
    /// The rows that lack cells, in order, with the number that they have.
    short: Vec<(usize, usize)>,
    /// For each column, the first row whose decimal mark is in doubt.
    doubtful: Vec<Option<usize>>,
}

impl Table {
    /// Reads a file, or standard input for `-`. The `wanted` names help to find its header.
    pub fn read(path: &Path, options: &Options, wanted: &[String]) -> Result<Self> {
        Self::scan(files::describe(path), files::read_text(path)?, options, wanted)
    }

    pub fn rows(&self) -> usize {
        self.starts.len()
    }

    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    /// The line of the file that a row is on.
    pub fn line(&self, row: usize) -> usize {
        self.lines_before + line_of(&self.text, self.starts[row])
    }

    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The column with each name.
    pub fn find(&self, wanted: &[String]) -> Result<Vec<usize>> {
        let own = self.names();
        let found = names::find(&own, wanted, "column").with_context(|| self.source.clone())?;
        let respelt = found.iter().zip(wanted).filter(|&(&column, name)| own[column] != name);
        let respelt: Vec<_> =
            respelt.map(|(&at, name)| format!("{} for {name}", own[at])).collect();
        if !respelt.is_empty() {
            note!("{}: using {}", self.source, list(respelt.iter()));
        }
        Ok(found)
    }

    /// The values of these columns in each of these rows in turn, all of which must be numbers.
    pub fn points(
        &self,
        columns: &[usize],
        rows: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<f64>> {
        columns.iter().try_for_each(|&column| self.check_marks(column))?;
        let mut points = Vec::with_capacity(rows.len() * columns.len());
        for row in rows {
            self.check_length(row)?;
            for &column in columns {
                let value = self.columns[column].values[row];
                if value.is_nan() {
                    return Err(self.fault(row, column, "is not a finite number"));
                }
                points.push(value);
            }
        }
        Ok(points)
    }

    /// A column's cells, as names.
    pub fn texts(&self, column: usize) -> Vec<String> {
        let mut texts = Vec::new();
        self.reread(0, |_, row| {
            texts.push(names::cleaned(row.cell(column)));
            true
        });
        texts
    }

    /// A column in which each cell is a number or is missing.
    pub fn optional_numbers(&self, column: usize, options: &Options) -> Result<Vec<Option<f64>>> {
        self.check_marks(column)?;
        let cells = self.columns[column].values.iter().zip(self.texts(column));
        let numbers = cells.enumerate().map(|(row, (&value, text))| {
            self.check_length(row)?;
            let is_gap = Cell::read(&text) == Cell::Missing || options.missing.contains(&text);
            match value.is_nan() {
                true if !is_gap => Err(self.fault(row, column, NOT_A_NUMBER)),
                is_nan => Ok((!is_nan).then_some(value)),
            }
        });
        numbers.collect()
    }

    /// A column of results, with NaN for each run that has none.
    fn results(&self, column: usize) -> Result<&[f64]> {
        self.check_marks(column)?;
        if let Some(row) = self.columns[column].garbled {
            return Err(self.fault(row, column, NOT_A_NUMBER));
        }
        let Column { name, numbers, values, .. } = &self.columns[column];
        ensure!(*numbers > 0, "{}: column {name} has no numbers", self.source);
        Ok(values)
    }

    fn check_marks(&self, column: usize) -> Result<()> {
        let advice =
            "may have a decimal mark or a thousands mark; give --decimal point or --decimal comma";
        self.doubtful[column].map_or(Ok(()), |row| Err(self.fault(row, column, advice)))
    }

    fn check_length(&self, row: usize) -> Result<()> {
        if let Ok(at) = self.short.binary_search_by_key(&row, |short| short.0) {
            let (cells, width) = (self.short[at].1, self.columns.len());
            bail!(
                "{}, line {}, column {}: the row has only {cells} of {width} cells, and nothing \
                 shows which are missing; write NA in their places",
                self.source,
                self.line(row),
                cells + 1
            );
        }
        Ok(())
    }

    /// Shows `visit` each row from `first` on as text, for as long as it returns true.
    fn reread(&self, first: usize, mut visit: impl FnMut(usize, &Row) -> bool) {
        let mut rows = Rows::new(&self.text, self.layout.separator, self.starts[first]);
        let (mut row, mut index) = (Row::default(), first);
        while index < self.rows() && rows.read(&mut row) {
            if row.span.start == self.starts[index] {
                if row.len() < self.layout.width {
                    self.layout.realign(&self.text, &mut row);
                }
                if !visit(index, &row) {
                    break;
                }
                index += 1;
            }
        }
    }

    fn fault(&self, row: usize, column: usize, complaint: &str) -> Error {
        let mut cell = String::new();
        self.reread(row, |_, row| {
            cell = quoted(row.cell(column));
            false
        });
        let (line, name) = (self.line(row), &self.columns[column].name);
        anyhow!("{}, line {line}, column {} ({name}): {cell} {complaint}", self.source, column + 1)
    }
}
