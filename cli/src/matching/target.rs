//! A target, as a file states it.

use crate::study::{Entry, OUTPUT_KEYS};
use anyhow::{Context, Result, bail, ensure};
use emuq::history::Goal;

const KEYS: [&str; 6] = ["value", "sd", "discrepancy", "range", "min", "max"];

pub struct Stated {
    pub value: Option<f64>,
    pub range: Option<Goal>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub sd: Option<f64>,
    pub discrepancy: Option<f64>,
}

impl Stated {
    pub fn goal(self, name: &str) -> Result<Goal> {
        let Self { value, range, min, max, sd, discrepancy } = self;
        let has_error = sd.or(discrepancy).is_some();
        let limits = match (value, range, min, max) {
            (Some(value), None, None, None) => {
                ensure!(
                    has_error,
                    "{name} needs an sd, which is 0 if only the exact value matches"
                );
                Goal::interval(value, value)
            }
            (None, Some(range), None, None) => range,
            (None, None, None, None) if has_error => {
                bail!("{name} needs a value, range, min or max")
            }
            (None, None, min, max) => {
                Goal::interval(min.unwrap_or(Goal::NONE.lower), max.unwrap_or(Goal::NONE.upper))
            }
            _ => bail!("give only one of value, range, or min and max"),
        };
        let goal =
            Goal { sd: sd.unwrap_or(0.0), discrepancy: discrepancy.unwrap_or(0.0), ..limits };
        Ok(goal.check().map(|()| goal)?)
    }
}

/// Reads an entry of `[targets]`.
pub fn goal(target: &Entry<'_>) -> Result<Goal> {
    target.only(&[&KEYS[..], &OUTPUT_KEYS].concat())?;
    let number = |key| target.optional(key, Entry::number);
    let range = target.optional("range", |range| match range.items()[..] {
        [lower, upper] => Ok(Goal::interval(lower.extended_number()?, upper.extended_number()?)),
        _ => Err(range.fault("range takes 2 numbers, as in [0.5, 2]")),
    })?;
    let (sd, discrepancy) = (number("sd")?, number("discrepancy")?);
    let (value, min, max) = (number("value")?, number("min")?, number("max")?);
    Stated { value, range, min, max, sd, discrepancy }
        .goal(target.key)
        .with_context(|| target.place())
}
