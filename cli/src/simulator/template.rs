//! Text with places for a run's values.

use crate::console::{list, quoted};
use crate::study::Input;
use crate::table::line_of;
use anyhow::{Result, anyhow};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Input(usize),
    Seed,
    Run,
}

/// What is replaced, and the text that goes on each side of the value.
pub struct Place {
    pub span: Range<usize>,
    pub before: String,
    pub after: &'static str,
}

pub struct Template {
    text: Vec<u8>,
    /// In order, and without overlaps.
    places: Vec<(Place, Slot)>,
}

impl Place {
    pub fn over(span: Range<usize>) -> Self {
        Self { span, before: String::new(), after: "" }
    }
}

fn find(text: &[u8], from: usize, pair: &[u8; 2]) -> Option<usize> {
    text[from..].windows(2).position(|window| window == pair).map(|at| from + at)
}

impl Template {
    /// Finds each `{{name}}`. Braces round anything but a word, as in C's `{{1, 2}}`, are text.
    pub fn new(text: Vec<u8>, inputs: &[Input]) -> Result<Self> {
        let inputs = inputs.iter().enumerate().map(|(at, it)| (&it.name[..], Slot::Input(at)));
        let known: Vec<_> = inputs.chain([("seed", Slot::Seed), ("run", Slot::Run)]).collect();
        let (mut places, mut from) = (Vec::new(), 0);
        while let Some(start) = find(&text, from, b"{{")
            && let Some(end) = find(&text, start + 2, b"}}")
        {
            let inside = String::from_utf8_lossy(&text[start + 2..end]);
            let name = inside.trim();
            if let Some(&(_, slot)) = known.iter().find(|it| it.0 == name) {
                places.push((Place::over(start..end + 2), slot));
                from = end + 2;
            } else if name.starts_with(char::is_alphabetic) && !name.contains([',', '{', '\n']) {
                let before = String::from_utf8_lossy(&text[..start]);
                let (line, known) =
                    (line_of(&before, before.len()), list(known.iter().map(|it| it.0)));
                return Err(anyhow!(
                    "line {line}: no input is called {}; there are {known}",
                    quoted(name)
                ));
            } else {
                from = start + 1;
            }
        }
        Ok(Self { text, places })
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.places.iter().any(|place| place.1 == slot)
    }

    /// The text with zeros in its places, so that it parses as it will when it is filled.
    pub fn masked(&self) -> Vec<u8> {
        let mut text = self.text.clone();
        self.places.iter().for_each(|(place, _)| text[place.span.clone()].fill(b'0'));
        text
    }

    /// Adds a place, unless another value goes there.
    pub fn add(&mut self, new: Place, slot: Slot) -> bool {
        let clashes = |(old, _): &(Place, Slot)| {
            (old.span.start < new.span.end && new.span.start < old.span.end)
                || (old.span == new.span && old.before == new.before)
        };
        let is_free = !self.places.iter().any(clashes);
        if is_free {
            self.places.push((new, slot));
            self.places.sort_by_key(|(place, _)| (place.span.start, place.before.clone()));
        }
        is_free
    }

    pub fn fill(&self, value: &dyn Fn(Slot) -> String) -> Vec<u8> {
        let (mut filled, mut from) = (Vec::new(), 0);
        for (place, slot) in &self.places {
            filled.extend(&self.text[from..place.span.start]);
            filled.extend([&place.before, &value(*slot), place.after].concat().bytes());
            from = place.span.end;
        }
        filled.extend(&self.text[from..]);
        filled
    }
}

/// The fewest digits that read back exactly. There is always a point, because YAML takes `1e-5` for
/// text and Fortran's `F` format would supply a point of its own.
pub fn real(value: f64) -> String {
    let text = zmij::Buffer::new().format(value).to_owned();
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}
