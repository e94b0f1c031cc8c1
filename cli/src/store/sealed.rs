//! The store's files: rows of CSV under a line that has the format and their checksum.

use crate::files::{self, Destination};
use crate::simulator::fingerprint::checksum;
use anyhow::{Context, Result, ensure};
use std::path::Path;

const START: &str = "emuq study, format ";
const FORMAT: &str = "1";

/// Its first cell says what a row holds.
pub type Row = Vec<String>;

pub fn row(kind: &str, cells: impl IntoIterator<Item = impl ToString>) -> Row {
    std::iter::once(kind.into()).chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

pub fn encode(rows: &[Row]) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    rows.iter().try_for_each(|row| csv.write_record(row))?;
    let body = csv.into_inner()?;
    Ok([format!("{START}{FORMAT}, {}\n", checksum(&body)).into_bytes(), body].concat())
}

/// Replaces a file whole, or not at all.
pub fn write(path: &Path, rows: &[Row]) -> Result<()> {
    Destination::File(path.into()).write(&encode(rows)?)
}

pub fn read(path: &Path) -> Result<Vec<Row>> {
    let (bytes, damaged) = (files::read(path)?, || damaged(path));
    let parts =
        str::from_utf8(&bytes).ok().and_then(|text| text.strip_prefix(START)?.split_once(", "));
    let (format, rest) = parts.with_context(damaged)?;
    ensure!(format == FORMAT, "{} has format {format}, and needs a newer emuq", path.display());
    let body = rest.split_once('\n').filter(|(sum, body)| *sum == checksum(body.as_bytes()));
    let body = body.with_context(damaged)?.1.as_bytes();
    let csv = csv::ReaderBuilder::new().flexible(true).has_headers(false).from_reader(body);
    csv.into_records().map(|row| Ok(row?.iter().map(str::to_owned).collect())).collect()
}

pub fn damaged(path: &Path) -> String {
    format!("{} is damaged", path.display())
}
