//! Plots, with their caption and keys.

use crate::plot::{self, Key, Mark, Panel, Variable};
use anyhow::Result;
use minijinja::{Value, context};

/// The points of one kind that a figure's panels share, and the fewest for each panel.
const POINTS: (usize, usize) = (6000, 100);

pub struct Figure {
    caption: String,
    /// Their text has been escaped as they were drawn.
    pictures: Vec<String>,
    keys: Vec<Key>,
    class: &'static str,
}

impl Figure {
    /// Small panels, in as many rows as the window needs.
    pub fn panels(caption: impl Into<String>, panels: &[Panel]) -> Result<Self> {
        let most = (POINTS.0 / panels.len().max(1)).clamp(POINTS.1, plot::POINTS);
        let mut caption = caption.into();
        if panels.iter().any(|panel| panel.is_crowded(most)) {
            caption += " Crowded points are thinned evenly.";
        }
        let pictures =
            panels.iter().map(|panel| plot::small(panel, most)).collect::<Result<_>>()?;
        Ok(Self { caption, pictures, keys: Vec::new(), class: "panels" })
    }

    /// A square of panels, as [`plot::pairs`] draws it.
    pub fn pairs(
        caption: impl Into<String>,
        variables: &[Variable],
        marks: &dyn Fn(usize, usize) -> Vec<Mark>,
    ) -> Result<Self> {
        let pictures = vec![plot::pairs(variables, marks)?];
        Ok(Self { caption: caption.into(), pictures, keys: Vec::new(), class: "pairs" })
    }

    pub fn key(mut self, key: Key) -> Self {
        self.keys.push(key);
        self
    }

    pub(super) fn into_value(self) -> Value {
        let entry =
            |(colour, label): (u32, String)| context! { colour => format!("{colour:06x}"), label };
        let keys = self.keys.into_iter().map(|Key { title, entries }| {
            context! { title, entries => Value::from_iter(entries.into_iter().map(entry)) }
        });
        context! {
            caption => self.caption,
            class => self.class,
            keys => Value::from_iter(keys),
            pictures => Value::from_iter(self.pictures.into_iter().map(Value::from_safe_string)),
        }
    }
}
