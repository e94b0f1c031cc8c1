//! Rejection ABC: simulate from the prior, and keep the parameters whose output is near the data.
//!
//! The draws depend on the seed but not on the batch size. A run that fails, or gives a summary
//! that is not finite, is counted and rejected, so the posterior is that of the model given that
//! it does not fail.

#[cfg(feature = "all-methods")]
mod adjust;
mod advance;
mod block;
#[cfg(feature = "all-methods")]
pub mod chain;
#[cfg(feature = "all-methods")]
pub mod checks;
mod distance;
#[cfg(feature = "all-methods")]
pub mod emulated;
mod giving_up;
mod kept;
#[cfg(feature = "all-methods")]
pub mod likelihood;
mod options;
#[cfg(feature = "all-methods")]
mod regression;
#[cfg(feature = "all-methods")]
pub mod samples;
#[cfg(feature = "all-methods")]
pub mod sequential;
#[cfg(feature = "all-methods")]
pub mod summaries;
#[cfg(feature = "all-methods")]
pub mod table;

#[cfg(feature = "all-methods")]
pub use adjust::{Accepted, Adjustment, adjust, adjust_words};
pub use block::{MAX_DRAWS, MAX_PARAMETERS, MAX_SUMMARIES, Shape};
pub use distance::Distance;
pub use giving_up::{GAVE_UP, Threshold};
pub use options::{Acceptance, Options};

use crate::dist::{Dist, Stored};
use crate::memory::Object;
use crate::protocol::Ending;
use crate::target::{Draws, Prior, Term};
use crate::{Real, Result};
use block::Parts;

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// Draws kept so far.
    pub kept: usize,
    /// Simulations in whole batches, failures included.
    pub simulations: u64,
    /// Simulations that failed.
    pub failed: u64,
    /// The share of simulations that were acceptable, counting any beyond those kept.
    pub acceptance: f64,
    /// The stated tolerance, or the largest distance among the closest. It is 0 for probabilistic
    /// acceptance, which is exact.
    pub tolerance: f64,
}

/// Rejection ABC in the caller's block. It needs no scratch.
pub struct Rejection<'m, T = f64> {
    shape: Shape,
    parts: Parts<'m, T>,
}

impl<'m, T: Real> Rejection<'m, T> {
    /// Starts a run with independent `priors`, one for each parameter. With [`Distance::User`],
    /// `observed` is empty, and the simulator's one output is its distance.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_, T>,
        priors: &[Dist],
        observed: &[T],
    ) -> Result<Self> {
        let errors = match options.acceptance {
            Acceptance::Probabilistic(errors) => errors,
            _ => &[],
        };
        let (priors, errors) = (priors.iter().copied().map(Ok), errors.iter().copied().map(Ok));
        Self::init_from(block, shape, options, priors, errors, observed)
    }

    /// As [`Self::init`], for callers whose distributions are not in slices. `errors` replaces the
    /// slice in [`Acceptance::Probabilistic`].
    pub fn init_from(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_, T>,
        priors: impl ExactSizeIterator<Item = Result<Dist>> + Clone,
        errors: impl ExactSizeIterator<Item = Result<Dist>> + Clone,
        observed: &[T],
    ) -> Result<Self> {
        let state = options.check(shape.check()?, priors.clone(), errors.clone(), observed)?;
        Self::create(block, shape.extents())?;
        let abc = Self::view(block)?;
        (abc.parts.state[0], abc.parts.batch[0].seed) = (state, options.seed);
        if abc.shape.has_room() {
            abc.parts.priors.fill(Stored::BLANK);
        }
        store(abc.parts.priors, priors)?;
        store(abc.parts.errors, errors)?;
        abc.parts.observed[..observed.len()].copy_from_slice(observed);
        abc.parts.scale.fill(T::ONE);
        abc.parts.scale[..options.scale.len()].copy_from_slice(options.scale);
        Ok(abc)
    }

    /// The run in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let (state, simulations) = (self.parts.state[0], self.parts.batch[0].runs);
        let closest = state.rule == block::Rule::Closest as u64;
        let farthest =
            || self.distances().iter().fold(0.0, |top, distance| distance.wide().max(top));
        Ok(Report {
            ending: Ending::from_code(state.ending as i64)?,
            kept: state.kept as usize,
            simulations,
            failed: state.failed,
            acceptance: if closest { state.kept } else { state.accepted } as f64
                / simulations.max(1) as f64,
            tolerance: if closest { farthest() } else { state.tolerance },
        })
    }

    /// The parameters kept so far, equally weighted, with a column for each draw. Once the run has
    /// ended they are in the order that they were simulated.
    pub fn draws(&self) -> &[T] {
        &self.parts.draws[..self.distances().len() * self.shape.parameters]
    }

    /// The simulator's output for each draw.
    pub fn summaries(&self) -> &[T] {
        &self.parts.summaries[..self.distances().len() * self.shape.summaries]
    }

    /// Each draw's distance; under probabilistic acceptance, minus its log chance of acceptance.
    pub fn distances(&self) -> &[T] {
        &self.parts.distances[..self.parts.state[0].kept as usize]
    }
}

impl<'m> Rejection<'m> {
    /// As [`Self::init_from`], for priors that may hold a fitted density. Set [`Shape::fitted`].
    pub fn init_fitted(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Term],
        errors: impl ExactSizeIterator<Item = Result<Dist>> + Clone,
        observed: &[f64],
    ) -> Result<Self> {
        crate::ensure!(shape.has_room(), Shape, "the shape has no room for a fitted prior");
        Prior::check_proper(priors, shape.parameters)?;
        let outlines = priors[..shape.parameters].iter().map(|prior| prior.marginal()?.outline());
        let abc = Self::init_from(block, shape, options, outlines, errors, observed)?;
        Prior::store(abc.parts.priors, priors)?;
        Ok(abc)
    }
}

impl<T: Real> Draws<T> for Rejection<'_, T> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.parameters, self.distances().len())
    }

    fn write_draws(&self, out: &mut [T]) {
        out.copy_from_slice(&self.parts.draws[..out.len()]);
    }
}

fn store(slots: &mut [Stored], dists: impl Iterator<Item = Result<Dist>>) -> Result<()> {
    for (index, dist) in dists.enumerate() {
        slots[index] = dist?.stored();
    }
    Ok(())
}
