//! A linear Gaussian model, and the checks on it.

use super::{Given, Pass};
use crate::error::{Fact, check_columns, check_count, check_length};
use crate::real::check_finite;
use crate::scores::check_observed;
use crate::{Result, Workspace, ensure};

/// The most values in a state, or in an observation.
pub const MAX_DIM: usize = 4096;

/// `x[t] = transition x[t−1] + offset + N(0, noise)`, and `y[t] = observation x[t] + N(0, error)`.
///
/// Matrices are stored by columns. Each of those five holds one copy, or one for each time; the first
/// time's `transition`, `offset` and `noise` are then not used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Model<'a> {
    /// Values in an observation.
    pub observed: usize,
    /// The state's mean at the first time. Its length is `dim`.
    pub start_mean: &'a [f64],
    /// Its covariance.
    pub start_covariance: &'a [f64],
    /// `dim` by `dim`.
    pub transition: &'a [f64],
    /// `dim` values, or none for zero.
    pub offset: &'a [f64],
    /// The covariance of a step.
    pub noise: &'a [f64],
    /// `observed` by `dim`.
    pub observation: &'a [f64],
    /// The covariance of an observation's error.
    pub error: &'a [f64],
    /// Each observation's time, in order, or none. With times the state follows
    /// `dx = (transition x + offset) dt + N(0, noise dt)`, which is solved exactly.
    pub at: &'a [f64],
}

/// What the size of a pass's scratch depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Values in the state.
    pub dim: usize,
    /// Values in an observation.
    pub observed: usize,
    /// Observations, missing ones included.
    pub times: usize,
    /// Only the smoother's scratch grows with `times`.
    pub given: Given,
}

impl Shape {
    /// Scratch for [`super::run`].
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Pass::words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        check_count("dim", self.dim as u64, 1, MAX_DIM)?;
        check_count("observed", self.observed as u64, 1, MAX_DIM)?;
        check_count("times", self.times as u64, 1, usize::MAX).map(|_| self)
    }
}

impl Model<'_> {
    /// The shape of a pass over `y`, once every length and value has been checked.
    pub fn shape(&self, y: &[f64], given: Given) -> Result<Shape> {
        let (dim, observed) = (self.start_mean.len(), self.observed);
        let times = check_columns("y", y.len(), observed.max(1))?;
        let shape = Shape { dim, observed, times, given }.check()?;
        check_observed(y)?;
        check_length("start_covariance", self.start_covariance.len(), dim * dim)?;
        for (name, values, each) in [
            ("start_mean", self.start_mean, dim),
            ("start_covariance", self.start_covariance, dim * dim),
            ("transition", self.transition, dim * dim),
            ("offset", self.offset, if self.offset.is_empty() { 0 } else { dim }),
            ("noise", self.noise, dim * dim),
            ("observation", self.observation, observed * dim),
            ("error", self.error, observed * observed),
        ] {
            let fits = values.len() == each || values.len() == each.saturating_mul(times);
            let template = "{} holds {} values, but needs {}, or as many for each time";
            ensure!(fits, Shape, template, name, values.len(), each);
            check_finite(name, values)?;
        }
        if !self.at.is_empty() {
            check_length("at", self.at.len(), times)?;
            check_finite("at", self.at)?;
        }
        for (index, pair) in self.at.windows(2).enumerate() {
            let template = "at[{}] is {}, which is earlier than the time before it";
            ensure!(pair[1] >= pair[0], Value, template, Fact::Index(index + 1), pair[1]);
        }
        Ok(shape)
    }
}

/// The copy, of `each` values, that holds at `time`.
pub(super) fn at_time(values: &[f64], time: usize, each: usize) -> &[f64] {
    if values.len() > each { &values[time * each..][..each] } else { values }
}
