//! A table of any length, read a piece at a time and as often as need be.

use super::layout::Layout;
use super::{NOT_A_NUMBER, Options, Table, line_of};
use crate::files;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

/// The bytes in a piece. The last has up to twice as many, so that it is never only a footer.
const PIECE: usize = 1 << 20;

pub struct Pieces<'o> {
    source: String,
    file: File,
    options: &'o Options,
    wanted: Vec<String>,
    is_repeat: bool,
}

/// The end of a line near `PIECE`, outside quotation marks if there is such a one.
fn cut(text: &str) -> Option<usize> {
    let (bytes, mut quoted, mut ends) = (text.as_bytes(), false, [None; 2]);
    for (at, pair) in bytes.windows(2).enumerate() {
        quoted ^= pair[0] == b'"';
        if at >= PIECE && (pair[0] == b'\n' || (pair[0] == b'\r' && pair[1] != b'\n')) {
            ends[usize::from(quoted)].get_or_insert(at + 1);
            if !quoted {
                break;
            }
        }
    }
    ends[0].or(ends[1])
}

impl<'o> Pieces<'o> {
    /// The `wanted` names help to find the header.
    pub fn open(path: &Path, options: &'o Options, wanted: Vec<String>) -> Result<Self> {
        let (source, file) = (files::describe(path), files::open_seekable(path)?);
        Ok(Self { source, file, options, wanted, is_repeat: false })
    }

    /// Shows `visit` each piece in turn, for as long as it returns true. All have the same columns.
    pub fn read(&mut self, mut visit: impl FnMut(&Table) -> Result<bool>) -> Result<()> {
        let unreadable = || format!("cannot read {}", self.source);
        let (mut decoder, mut bytes) = (encoding_rs::UTF_8.new_decoder(), Vec::new());
        let (mut text, mut layout, mut lines) = (String::new(), None::<Layout>, 0);
        let options = Options { silent: self.is_repeat, ..self.options.clone() };
        self.file.rewind().with_context(unreadable)?;
        loop {
            bytes.clear();
            let more = (&self.file).take(PIECE as u64).read_to_end(&mut bytes);
            let is_last = more.with_context(unreadable)? == 0;
            if layout.is_none() && text.is_empty() {
                files::check_text(&self.source, &bytes)?;
            }
            text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            // There is room for all of it, and a byte that is not text becomes U+FFFD.
            let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
            let end = if is_last { Some(text.len()) } else { cut(&text) };
            let Some(end) = end.filter(|end| is_last || text.len() - end >= PIECE / 2) else {
                continue;
            };
            let piece: String = text.drain(..end).collect();
            let own = layout.clone().unwrap_or_else(|| Layout::find(&piece, &self.wanted));
            layout.insert(own.clone()).start = 0;
            let table = Table::scan_piece(self.source.clone(), (piece, lines), own, &options)?;
            lines += line_of(&table.text, table.text.len()) - 1;
            if !visit(&table)? {
                return Ok(());
            }
            if is_last {
                self.is_repeat = true;
                return Ok(());
            }
        }
    }
}

impl Table {
    /// The inputs and the outputs of every row. A run that failed or lacks an output has NaN for
    /// them all, and need not have its inputs.
    pub fn simulations(&self, inputs: &[usize], outputs: &[usize]) -> Result<[Vec<f64>; 2]> {
        let mut failed = self.failed_rows();
        for &column in outputs {
            self.check_marks(column)?;
            if let Some(row) = self.columns[column].garbled {
                return Err(self.fault(row, column, NOT_A_NUMBER));
            }
            let values = &self.columns[column].values;
            failed.iter_mut().zip(values).for_each(|(failed, value)| *failed |= value.is_nan());
        }
        let sound = Vec::from_iter((0..self.rows()).filter(|&row| !failed[row]));
        self.points(inputs, sound.into_iter())?;
        let value = |row: usize, column: usize| match failed[row] {
            true => f64::NAN,
            false => self.columns[column].values[row],
        };
        Ok([inputs, outputs].map(|columns| {
            let cells = |row| columns.iter().map(move |&column| value(row, column));
            (0..self.rows()).flat_map(cells).collect()
        }))
    }
}
