//! Reading every row into columns.

use super::layout::Layout;
use super::number::Cell;
use super::rows::{Row, Rows, Separator, line_of};
use super::{Column, Options, Table};
use crate::console::{list, note};
use crate::names;
use anyhow::{Result, bail, ensure};

/// Labels of the rows that a spreadsheet puts under a table.
const SUMMARIES: [&str; 11] =
    ["total", "totals", "sum", "mean", "average", "median", "min", "max", "sd", "std", "stdev"];

impl Table {
    pub(super) fn scan(
        source: String,
        text: String,
        options: &Options,
        wanted: &[String],
    ) -> Result<Self> {
        let layout = Layout::find(&text, wanted);
        Self::scan_piece(source, (text, 0), layout, options)
    }

    /// Reads some text that comes after this many lines of its file.
    pub(super) fn scan_piece(
        source: String,
        (text, lines_before): (String, usize),
        layout: Layout,
        options: &Options,
    ) -> Result<Self> {
        let name = |index: usize| match &layout.header {
            Some(_) if layout.row_names && index == 0 => String::new(),
            Some(header) => names::cleaned(header.cell(index - usize::from(layout.row_names))),
            None => format!("V{}", index + 1),
        };
        let columns = (0..layout.width).map(|index| Column::named(name(index))).collect();
        let (starts, short, doubtful) = Default::default();
        let mut table =
            Self { source, text, lines_before, layout, columns, starts, short, doubtful };
        table.read_rows(options)?;
        ensure!(table.rows() > 0, "{} has no rows of numbers", table.source);
        table.check_row_names()?;

        let numeric = || table.columns.iter().filter(|column| column.is_numeric());
        let marks = [0, 1].map(|mark| numeric().any(|column| column.decimal[mark]));
        // A short row may lack remarks at its end, but nothing that could have been a number.
        let matters = |it: &Column| it.is_numeric() || (it.is_empty() && !it.name.is_empty());
        let needed = table.columns.iter().rposition(matters).map_or(0, |last| last + 1);
        table.short.retain(|&(_, cells)| cells < needed);
        for column in &mut table.columns {
            table.doubtful.push(column.settle(options.decimal, marks, table.layout.separator));
        }
        Ok(table)
    }

    fn read_rows(&mut self, options: &Options) -> Result<()> {
        let Self { source, text, lines_before, layout, columns, starts, short, .. } = self;
        let (mut rows, mut row) = (Rows::new(text, layout.separator, layout.start), Row::default());
        let (mut cells, mut skipped) = (Vec::new(), Vec::new());
        let codes: Vec<_> = options.missing.iter().filter_map(|code| code.parse().ok()).collect();
        while rows.read(&mut row) {
            if row.is_comment() {
                continue;
            }
            if row.len() < layout.width {
                layout.realign(text, &mut row);
            }
            cells.clear();
            cells.extend(row.cells().map(|cell| match Cell::read(cell) {
                Cell::Number(value, _) if codes.contains(&value) => Cell::Missing,
                Cell::Text | Cell::Damaged if options.missing.iter().any(|code| code == cell) => {
                    Cell::Missing
                }
                read => read,
            }));
            let line = || *lines_before + line_of(text, row.span.start);
            if cells.iter().any(|cell| !cell.is_number()) {
                ensure!(
                    !swallows_rows(&row, layout),
                    "{source}, line {}: a quotation mark is opened and not closed",
                    line()
                );
                if is_aside(&row, &cells, layout, columns) || is_closing_total(&row, text) {
                    skipped.push(row.span.start);
                    continue;
                }
            }
            if row.len() > layout.width && row.filled() > layout.width {
                let commas = layout.separator == Separator::Byte(b',');
                let hint = "; numbers with commas need quotes, or semicolons between them";
                bail!(
                    "{source}, line {}, column {}: the row has {} cells, but the table has {} columns{}",
                    line(),
                    layout.width + 1,
                    row.filled(),
                    layout.width,
                    if commas { hint } else { "" }
                );
            }
            if row.len() < layout.width {
                short.push((starts.len(), row.len()));
                cells.resize(layout.width, Cell::Missing);
            }
            starts.push(row.span.start);
            for (index, (column, &cell)) in columns.iter_mut().zip(&cells).enumerate() {
                column.push(if cell.is_number() { "" } else { row.cell(index) }, cell);
            }
        }
        if !skipped.is_empty() && !options.silent {
            let lines = list(skipped.iter().map(|&start| *lines_before + line_of(text, start)));
            note!("{source}: skipped what is not data, on line {lines}");
        }
        Ok(())
    }

    /// A header that merely lacks a name would otherwise shift every column.
    fn check_row_names(&self) -> Result<()> {
        if self.layout.row_names {
            let mut labels = self.columns[0].values.clone();
            labels.retain(|label| !label.is_nan());
            labels.sort_by(f64::total_cmp);
            ensure!(
                self.columns[0].is_whole() && labels.windows(2).all(|pair| pair[0] < pair[1]),
                "{}, line {}: the rows have {} cells, but the header names only {}",
                self.source,
                self.line(0),
                self.layout.width,
                self.layout.width - 1
            );
        }
        Ok(())
    }
}

/// Whether a row is units, a rule, a remark, a repeat of the header or a line of totals.
fn is_aside(row: &Row, cells: &[Cell], layout: &Layout, columns: &[Column]) -> bool {
    let rows = columns[0].values.len();
    if cells[0] == Cell::Text && layout.header.as_ref().is_some_and(|it| it.cells().eq(row.cells()))
    {
        return true;
    }
    if cells.iter().any(|cell| matches!(cell, Cell::Number(..) | Cell::Damaged)) {
        let label = row.cell(0).trim_end_matches(':');
        let after_numbers = cells[0] == Cell::Text && rows > 1 && columns[0].numbers == rows;
        return after_numbers && SUMMARIES.iter().any(|word| label.eq_ignore_ascii_case(word));
    }
    let is_rule =
        |cell: &str| cell.starts_with("```") || cell.contains("--") || cell.contains("==");
    let remark = cells.contains(&Cell::Text) && row.filled() != layout.width;
    let units = rows == 0 && (cells.contains(&Cell::Text) || row.cells().any(|cell| cell == "-"));
    units || remark || row.cells().any(is_rule)
}

/// Under a first column of words, only its place tells a line of totals from a run.
fn is_closing_total(row: &Row, text: &str) -> bool {
    let label = row.cell(0).trim_end_matches(':');
    SUMMARIES[..2].iter().any(|word| label.eq_ignore_ascii_case(word))
        && text[row.span.end..].trim().is_empty()
}

/// Whether a quoted cell holds what look like further rows.
fn swallows_rows(row: &Row, layout: &Layout) -> bool {
    let Separator::Byte(separator) = layout.separator else { return false };
    row.cells().flat_map(|cell| cell.split(['\r', '\n']).skip(1)).any(|line| {
        let cells = line.split(char::from(separator));
        cells.clone().count() >= layout.width && cells.map(Cell::read).any(Cell::is_number)
    })
}
