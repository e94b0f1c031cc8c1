//! A table for people to read.

use super::Tone;
use crate::console::rounded;
use minijinja::{Value, context};

pub struct Cell(pub String, pub Tone);

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self(text, Tone::Plain)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        count.to_string().into()
    }
}

/// Four digits, or nothing for NaN.
impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        if value.is_nan() { "".into() } else { rounded(value).into() }
    }
}

/// The first cell of a row names it. A long or wide table scrolls.
pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub(super) fn into_value(self) -> Value {
        let is_number = |Cell(text, _): &Cell| {
            text.is_empty() || text.trim_end_matches('%').parse::<f64>().is_ok()
        };
        let classes = Vec::from_iter((0..self.header.len()).map(|column| {
            let mut cells = self.rows.iter().filter_map(|row| row.get(column));
            if column > 0 && cells.all(is_number) { "number" } else { "" }
        }));
        let cell = |(Cell(text, tone), class): (&Cell, &&str)| {
            context! { text, class => format!("{class} {}", tone.class()).trim() }
        };
        let row = |cells: &[Cell]| Value::from_iter(cells.iter().zip(&classes).map(cell));
        context! {
            count => self.rows.len(),
            header => row(&Vec::from_iter(self.header.iter().map(|name| name.as_str().into()))),
            rows => Value::from_iter(self.rows.iter().map(|cells| row(cells))),
        }
    }
}
