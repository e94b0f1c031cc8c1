//! A column's values, and what its cells showed of its nature.

use super::number::{Cell, Mark, Spelling};
use super::rows::Separator;

#[derive(Clone, Default)]
pub struct Column {
    /// Empty if the header gives it none.
    pub name: String,
    /// NaN where a cell is not a finite number.
    pub values: Vec<f64>,
    pub(super) numbers: usize,
    damaged: usize,
    texts: usize,
    bare: bool,
    /// By mark: whether it was seen as a decimal mark, and between thousands.
    pub(super) decimal: [bool; 2],
    grouping: [bool; 2],
    /// By mark: the rows where it could be either.
    either: [Vec<usize>; 2],
    /// The first row with text that has digits in it, and so cannot stand for a failed run.
    pub(super) garbled: Option<usize>,
}

impl Column {
    pub(super) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, text: &str, cell: Cell) {
        let row = self.values.len();
        self.values.push(if let Cell::Number(value, _) = cell { value } else { f64::NAN });
        match cell {
            Cell::Number(_, spelling) => {
                self.numbers += 1;
                match spelling {
                    Spelling::Bare => self.bare = true,
                    Spelling::Decimal(mark) => self.decimal[mark as usize] = true,
                    Spelling::Either(mark) => self.either[mark as usize].push(row),
                    Spelling::Grouping(mark) => {
                        self.grouping[mark as usize] = true;
                        self.decimal[mark.other() as usize] = true;
                    }
                }
            }
            Cell::Missing => {}
            Cell::Damaged | Cell::Text => {
                *if cell == Cell::Text { &mut self.texts } else { &mut self.damaged } += 1;
                if self.garbled.is_none() && text.contains(char::is_numeric) {
                    self.garbled = Some(row);
                }
            }
        }
    }

    /// Whether no cell has a value of any sort.
    pub fn is_empty(&self) -> bool {
        self.numbers + self.damaged + self.texts == 0
    }

    /// Whether most of its cells are meant as numbers.
    pub fn is_numeric(&self) -> bool {
        !self.is_empty() && self.numbers + self.damaged >= self.texts
    }

    /// Whether none of its numbers has a decimal mark.
    pub(super) fn is_whole(&self) -> bool {
        self.decimal == [false; 2] && self.either.iter().all(Vec::is_empty)
    }

    /// Whether it goes up in ones from 0 or 1.
    pub fn counts_rows(&self) -> bool {
        matches!(self.values[..], [0.0 | 1.0, _, _, ..])
            && self.values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    /// Decides what cells such as `1,234` mean, or returns the first row where nothing shows it.
    /// `in_table` says which decimal marks the whole table has.
    pub(super) fn settle(
        &mut self,
        stated: Option<Mark>,
        in_table: [bool; 2],
        separator: Separator,
    ) -> Option<usize> {
        let seen = if self.decimal == [false; 2] { in_table } else { self.decimal };
        // Programs write points; only a spreadsheet puts them between thousands.
        let from_program = match separator {
            Separator::Byte(b';') => false,
            Separator::Byte(b'\t') => !self.bare,
            _ => true,
        } && self.either[Mark::Comma as usize].is_empty();
        let mut doubtful = None;
        for mark in [Mark::Comma, Mark::Point] {
            let (own, other) = (mark as usize, mark.other() as usize);
            let rows = &self.either[own];
            if stated.map_or(self.grouping[own] && !seen[own], |stated| stated != mark) {
                rows.iter().for_each(|&row| self.values[row] = (1e3 * self.values[row]).round());
            } else if stated.is_none()
                && (seen[other] || !(seen[own] || (mark == Mark::Point && from_program)))
            {
                doubtful = doubtful.or(rows.first().copied());
            }
        }
        doubtful
    }
}
