//! Splitting text into rows of trimmed cells.

use super::number::is_spreadsheet_error;
use csv::StringRecord;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

/// A row that has something in it.
#[derive(Clone, Default)]
pub struct Row {
    record: StringRecord,
    /// Where it lies in the text.
    pub span: Range<usize>,
}

fn trim(cell: &str) -> &str {
    if let [b'#'..=b'~', .., b'#'..=b'~'] = cell.as_bytes() {
        return cell;
    }
    let cell =
        cell.trim_matches(|edge: char| edge.is_whitespace() || "\0\x1a\u{feff}".contains(edge));
    // After a separator and a space, the csv crate takes quotes as text.
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

impl Row {
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(trim)
    }

    pub fn cell(&self, index: usize) -> &str {
        self.record.get(index).map_or("", trim)
    }

    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// Its length without the empty cells at its end.
    pub fn filled(&self) -> usize {
        self.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn is_comment(&self) -> bool {
        let first = self.cell(0);
        first.starts_with(['#', '%', '!']) && !is_spreadsheet_error(first)
    }

    pub fn replace<'c>(&mut self, cells: impl Iterator<Item = &'c str>) {
        self.record.clear();
        self.record.extend(cells);
    }
}

/// The rows of a text, from some place in it.
pub struct Rows<'t> {
    text: &'t str,
    start: usize,
    at: usize,
    delimited: Option<csv::Reader<&'t [u8]>>,
}

impl<'t> Rows<'t> {
    pub fn new(text: &'t str, separator: Separator, start: usize) -> Self {
        let delimited = match separator {
            Separator::Blanks => None,
            Separator::Byte(byte) => {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(byte).has_headers(false).flexible(true);
                Some(builder.from_reader(&text.as_bytes()[start..]))
            }
        };
        Self { text, start, at: start, delimited }
    }

    /// Fills `row` with the next one that is not empty, if there is one.
    pub fn read(&mut self, row: &mut Row) -> bool {
        loop {
            let rest = self.text[self.at..].trim_start_matches(['\r', '\n']);
            if rest.is_empty() {
                return false;
            }
            let from = self.text.len() - rest.len();
            if let Some(reader) = &mut self.delimited {
                // Valid text in memory, with rows of any length, leaves the reader no way to fail.
                if !reader.read_record(&mut row.record).unwrap_or_default() {
                    return false;
                }
                self.at = self.start + reader.position().byte() as usize;
            } else {
                let length = rest.bytes().position(|byte| byte == b'\r' || byte == b'\n');
                let line = &rest[..length.unwrap_or(rest.len())];
                row.replace(fields(line).map(|field| &line[field]));
                self.at = from + line.len();
            }
            row.span = from..self.at;
            if row.filled() > 0 {
                return true;
            }
        }
    }
}

/// Where the blank-separated fields of a line are. Fortran lets a full field touch the one before,
/// as in `1.5-2.5` and `1.5****`.
pub fn fields(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[start..];
        // R writes a quotation mark inside text as \".
        let closes = |pair: &[u8]| pair[0] != b'\\' && pair[1] == b'"';
        let quoted = (rest[0] == b'"').then(|| rest.windows(2).position(closes));
        let length = quoted.flatten().map(|inside| inside + 2).unwrap_or_else(|| {
            let word = &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())];
            let numeric = matches!(word[0], b'0'..=b'9' | b'-' | b'+' | b'.' | b'*');
            let touches = |&at: &usize| match (word[at - 1], word[at]) {
                (b'*', next) => next != b'*',
                (_, b'*') => word.get(at + 1) == Some(&b'*'),
                (b'0'..=b'9', b'-') => word[..at].contains(&b'.') && word[at..].contains(&b'.'),
                _ => false,
            };
            (1..if numeric { word.len() } else { 0 }).find(touches).unwrap_or(word.len())
        });
        end = start + length;
        Some(start..end)
    })
}

/// The line, from 1, that a place in the text is on.
pub fn line_of(text: &str, place: usize) -> usize {
    let before = &text[..place];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}
