//! What a user can choose about a table, besides its shape.

use super::Shape;
use super::block::State;
use crate::abc::{Distance, summaries::Scaling};
use crate::error::{check_count, check_length};
use crate::real::{check_finite, check_option, check_positive};
use crate::{Result, ensure};

/// Which runs are accepted. Ties are broken at random.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// The closest 1% of the runs that did not fail, but at least 100 and at most `Shape::draws`.
    Usual,
    /// The closest `Shape::draws`.
    Closest,
    /// Those within this distance, or a random `Shape::draws` of them if there are more.
    Tolerance(f64),
}

/// How to read a table.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Which runs are accepted.
    pub keep: Keep,
    /// How scaled summaries are compared: Euclidean or maximum.
    pub distance: Distance,
    /// What each summary's difference is divided by; empty to leave that to `Shape::scaling`.
    pub scale: &'a [f64],
    /// Keys the pilot and the breaking of ties.
    pub seed: u64,
    /// The number of the first model: 0 or 1.
    pub first_model: usize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            keep: Keep::Usual,
            distance: Distance::Euclidean,
            scale: &[],
            seed: 0,
            first_model: 0,
        }
    }
}

impl Options<'_> {
    /// Returns the state that a table starts in.
    pub(super) fn check(&self, shape: Shape, observed: &[f64]) -> Result<State> {
        check_length("observed", observed.len(), shape.summaries)?;
        check_finite("observed", observed)?;
        check_count("first_model", self.first_model as u64, 0, 1)?;
        let template = "a table takes a user's distance as its one summary, observed to be 0";
        ensure!(self.distance != Distance::User, Value, template);
        let mut tolerance = f64::INFINITY;
        if let Keep::Tolerance(stated) = self.keep {
            let sound = stated >= 0.0 && stated.is_finite();
            check_option("tolerance", stated, sound, "finite and at least 0")?;
            tolerance = stated.abs();
        }
        let fitted = match shape.scaling {
            Scaling::Automatic => self.scale.is_empty() && tolerance.is_infinite(),
            scaling => scaling != Scaling::None,
        };
        if !self.scale.is_empty() {
            ensure!(!fitted, Value, "scale has no use with a scaling that is fitted to the table");
            check_length("scale", self.scale.len(), shape.summaries)?;
            check_positive("scale", self.scale)?;
        }
        Ok(State {
            passes: 1 + u64::from(fitted),
            seed: self.seed,
            distance: self.distance as u64,
            first_model: self.first_model as u64,
            by_share: (self.keep == Keep::Usual).into(),
            tolerance,
            rank: shape.summaries as u64,
            ..State::default()
        })
    }
}
