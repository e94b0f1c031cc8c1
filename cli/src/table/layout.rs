//! Finding a table's separator, header and first row, from its opening lines.

use super::number::Cell;
use super::rows::{Row, Rows, Separator, fields};
use crate::names;
use std::cmp::Reverse;
use std::collections::HashSet;

/// The rows that are looked at, not counting comments.
const SAMPLE: usize = 200;
/// A wide table stops sooner: at this many bytes, once it has given this many rows.
const WIDE_SAMPLE: (usize, usize) = (1 << 18, 12);
/// In order of preference.
const SEPARATORS: [Separator; 5] = [
    Separator::Byte(b'\t'),
    Separator::Byte(b';'),
    Separator::Byte(b','),
    Separator::Byte(b'|'),
    Separator::Blanks,
];

#[derive(Clone)]
pub struct Layout {
    pub separator: Separator,
    pub header: Option<Row>,
    /// The cells in a row.
    pub width: usize,
    /// Whether rows start with a cell that the header has no place for, as R's `write.table` has it.
    pub row_names: bool,
    /// Where the rows start in the text.
    pub start: usize,
    /// Where each field ends, if they line up on the right.
    pub edges: Vec<usize>,
    /// The digits that this reading finds to be in numbers.
    digits: usize,
    /// The wanted names in its header.
    hits: usize,
    header_fits: bool,
    regular: bool,
}

fn numbers(row: &Row) -> impl Iterator<Item = &str> {
    row.cells().filter(|cell| !row.is_comment() && Cell::read(cell).is_number())
}

/// How many of a row's cells are wanted names.
fn hits(row: &Row, wanted: &HashSet<String>) -> usize {
    row.cells().filter(|cell| wanted.contains(&names::folded(cell))).count()
}

impl Layout {
    /// `wanted` are names that the header is likely to have.
    pub fn find(text: &str, wanted: &[String]) -> Self {
        let wanted = wanted.iter().map(|name| names::folded(name)).collect();
        let readings = SEPARATORS.map(|separator| Self::with(text, separator, &wanted));
        let most = readings.iter().map(|reading| reading.digits).max().unwrap_or_default();
        let merit = |reading: &Self| {
            let plausible = 5 * reading.digits >= 4 * most;
            let hits = if reading.digits > 0 { reading.hits } else { 0 };
            Reverse((hits, plausible, reading.header_fits, reading.width > 1, reading.regular))
        };
        readings.into_iter().min_by_key(merit).expect("there is a reading for each separator")
    }

    fn with(text: &str, separator: Separator, wanted: &HashSet<String>) -> Self {
        let (mut rows, mut row) = (Rows::new(text, separator, 0), Row::default());
        let (mut sample, mut counted) = (Vec::new(), 0);
        while counted < SAMPLE
            && (row.span.end < WIDE_SAMPLE.0 || counted < WIDE_SAMPLE.1)
            && rows.read(&mut row)
        {
            counted += usize::from(!row.is_comment());
            sample.push((numbers(&row).count(), row.clone()));
        }
        // Numbers in a title say nothing of the table, so its shape comes from below the likeliest header.
        let named = sample.iter().map(|(_, row)| hits(row, wanted)).zip(1..).filter(|it| it.0 > 0);
        let body = &sample[named.min_by_key(|it| Reverse(it.0)).map_or(0, |it| it.1)..];
        let body = if body.is_empty() { &sample } else { body };
        let most = body.iter().map(|(count, _)| *count).max().unwrap_or_default();
        let full = || body.iter().filter(|(count, _)| 2 * count > most).map(|(_, row)| row);
        let usual = full().max_by_key(|row| full().filter(|it| it.len() == row.len()).count());
        let width = usual.or(sample.last().map(|(_, row)| row)).map_or(0, Row::len);
        let filled =
            full().filter(|row| row.len() == width).map(Row::filled).max().unwrap_or(width);

        let opening = sample.iter().position(|(count, row)| {
            *count == most && most > 0 && row.filled() <= width && !is_numbering(row, filled)
        });
        let opening = sample[..opening.unwrap_or(sample.len())].iter();
        let candidates = opening.map(|(_, row)| as_header(row, text, separator, width));
        let header = choose_header(candidates, (filled, width), wanted);
        let is_title = |row: &Row| {
            let fits = row.len() >= filled && row.filled() <= width;
            !fits && row.cells().any(|cell| matches!(Cell::read(cell), Cell::Text | Cell::Damaged))
        };
        let first = sample.iter().find(|(count, row)| *count > 0 && !is_title(row));
        let row_names = header.as_ref().is_some_and(|header| header.len() + 1 == filled);
        let ends = |row: &Row| fields(&text[row.span.clone()]).map(|field| field.end).collect();
        let columns = header.as_ref().map_or(width, |header| header.len() + usize::from(row_names));
        let whole = || full().filter(|row| row.len() == columns);
        // If fields touch in every row, only the header shows where they end.
        let mut edges = whole().chain(header.iter().filter(|_| whole().count() == 0)).map(ends);
        let aligned = (separator == Separator::Blanks).then(|| edges.next()).flatten();
        Self {
            separator,
            width: columns,
            row_names,
            start: match &header {
                Some(header) => header.span.end,
                None => first.map_or(text.len(), |(_, row)| row.span.start),
            },
            edges: aligned.filter(|first| edges.all(|ends| ends == *first)).unwrap_or_default(),
            hits: header.as_ref().map_or(0, |header| hits(header, wanted)),
            digits: (body.iter().flat_map(|(_, row)| numbers(row)))
                .map(|cell| cell.bytes().filter(u8::is_ascii_digit).count())
                .sum(),
            header_fits: header
                .as_ref()
                .is_some_and(|row| row.len() >= filled && row.filled() <= width),
            regular: full().all(|row| row.len() == width),
            header,
        }
    }

    /// Cuts a line that seems short of cells at the edges of the other lines' fields. That parts
    /// numbers that touch, and finds cells that are blank.
    pub fn realign(&self, text: &str, row: &mut Row) {
        let line = text[row.span.clone()].trim_end();
        let starts = std::iter::once(&0).chain(&self.edges);
        let cut = starts.zip(&self.edges).map(|(&start, &end)| {
            let cell = line.get(start.min(line.len())..end.min(line.len()))?;
            let flush = cell.len() == end - start && !cell.ends_with(' ');
            let single = !cell.trim().contains(' ');
            (cell.trim().is_empty() || (flush && single)).then_some(cell)
        });
        if self.edges.len() == self.width
            && self.edges.last().is_some_and(|&end| line.len() <= end)
            && let Some(cells) = cut.collect::<Option<Vec<_>>>()
            && cells.iter().all(|cell| !matches!(Cell::read(cell.trim()), Cell::Damaged))
        {
            row.replace(cells.into_iter());
        }
    }
}

/// Whether a row is `0,1,2,…`, which is how pandas heads columns that have no names.
fn is_numbering(row: &Row, width: usize) -> bool {
    let cells = row.cells().skip(usize::from(row.cell(0).is_empty()));
    width > 2 && row.span.start == 0 && cells.zip(0..).all(|(cell, at)| cell == at.to_string())
}

/// A row as it would be read if it were the header, and whether it is a comment.
fn as_header(row: &Row, text: &str, separator: Separator, width: usize) -> (Row, bool) {
    let mut header = row.clone();
    let first = row.cell(0).trim_start_matches(['#', '%', '!']);
    if row.is_comment() {
        let kept = !first.is_empty() || separator != Separator::Blanks || row.len() == width;
        header.replace(kept.then_some(first).into_iter().chain(row.cells().skip(1)));
    }
    // Aligned names may hold single spaces, as in `depth (m)`.
    if separator == Separator::Blanks && header.len() > width {
        let line = text[row.span.clone()].trim_start().trim_start_matches(['#', '%', '!']);
        let spaced = line.split("  ").filter(|name| !name.trim().is_empty());
        if spaced.clone().count() == width {
            header.replace(spaced);
        }
    }
    (header, row.is_comment())
}

/// Tells the header from titles and group names above it, and from units below it.
fn choose_header(
    candidates: impl Iterator<Item = (Row, bool)>,
    (filled, width): (usize, usize),
    wanted: &HashSet<String>,
) -> Option<Row> {
    let judged = candidates.zip(0_isize..).filter_map(|((row, comment), place)| {
        let hits = hits(&row, wanted);
        let is_name = |cell: &&str| {
            matches!(Cell::read(cell), Cell::Text | Cell::Damaged)
                && !cell.starts_with(['[', '(', '-'])
        };
        let named = row.cells().filter(is_name).collect::<HashSet<_>>().len();
        let fits = row.len() + usize::from(!comment) >= filled && row.filled() <= width;
        let wordy = named > numbers(&row).count() && 2 * row.filled() >= filled;
        let order = if hits > 0 || comment { place } else { -place };
        let possible = (fits && (wordy || is_numbering(&row, filled))) || (hits > 0 && !comment);
        let rank = (hits, fits, row.len() >= filled, !comment, named, order);
        (possible || (fits && hits > 0)).then_some((rank, row))
    });
    judged.max_by_key(|(rank, _)| *rank).map(|(_, row)| row)
}
