//! Smoothing: the states at earlier times, given later observations too.
//!
//! A [`Smoother`] is shown a filter's particles after each observation, and keeps the latest
//! `window` of them. By default it follows ancestors back from the latest time, which needs nothing
//! of the model; reading only the oldest time of a short window is fixed-lag smoothing. Ancestors
//! dwindle as they recede, and [`Method::Backward`] cures that with the transition density.

mod backward;
mod block;
mod summary;

pub use block::Shape;
pub use summary::Report;

use crate::error::{Fact, check_length, coded};
use crate::filter::Filter;
use crate::memory::Object;
use crate::real::{check_not_negative, check_option};
use crate::{Result, Workspace, ensure};
use block::{Parts, Scratch};

coded! {
    /// How paths are drawn.
    Method, "method" {
        /// A particle of the latest time, and its ancestors.
        Ancestry = 1,
        /// Backward sampling, in which each state is redrawn given the one after it.
        Backward = 2,
    }
}

/// A filter's recent history, in the caller's block.
pub struct Smoother<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Smoother<'m> {
    /// Starts a smoother in `block`. The seed keys its paths.
    pub fn init(block: &'m mut [u64], shape: Shape, seed: u64) -> Result<Self> {
        Self::create(block, shape.extents())?;
        let smoother = Self::view(block)?;
        smoother.parts.batch[0].seed = seed;
        Ok(smoother)
    }

    /// The smoother in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the sizes of its block and scratch.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Records a filter that has just taken its next observation, missing or not. `x` has a column
    /// for each particle, and `None` means the states that the filter holds.
    pub fn follow(
        &mut self,
        work: &mut Workspace<'_>,
        filter: &Filter<'_>,
        x: Option<&[f64]>,
    ) -> Result<()> {
        let (seen, recorded) = (filter.report()?.time, self.parts.state[0].recorded);
        let weights = self.scratch(work)?.weights;
        filter.weights(weights)?;
        let template = "the filter has taken {} observations and the smoother {}; record each once";
        ensure!(seen == recorded + 1, State, template, seen, recorded);
        ensure!(filter.just_weighed(), State, "the filter has moved on since its observation");
        self.record(x.unwrap_or(filter.particles()?), weights, filter.ancestors())
    }

    /// Records the next time of any particle filter: its particles, their weights given its
    /// observation, and which particle of the last record each came from (`None` for itself).
    /// The weights need not sum to 1. Any paths that were drawn are forgotten.
    pub fn record(&mut self, x: &[f64], weights: &[f64], ancestors: Option<&[u32]>) -> Result<()> {
        self.record_from(0, x, weights, ancestors)
    }

    /// [`Self::record`], for ancestors that are counted from `origin`.
    pub fn record_from(
        &mut self,
        origin: u32,
        x: &[f64],
        weights: &[f64],
        ancestors: Option<&[u32]>,
    ) -> Result<()> {
        let Shape { dim, particles: n, .. } = self.shape;
        ensure!(!self.parts.batch[0].is_open(), State, "a request is open; answer it first");
        check_length("x", x.len(), dim * n)?;
        check_length("weights", weights.len(), n)?;
        check_not_negative("weights", weights)?;
        let top = largest(weights);
        check_option("the largest weight", top, top > 0.0, "above 0")?;
        let clean = x.iter().fold(true, |all, value| all & value.is_finite());
        let sound = |particle: usize| x[particle * dim..][..dim].iter().all(|x| x.is_finite());
        if !clean && let Some(index) = (0..n).find(|&index| weights[index] > 0.0 && !sound(index)) {
            let template = "x is not finite for particle {}, which has weight";
            return Err(crate::error!(Value, template, Fact::Index(index)));
        }
        if let Some(ancestors) = ancestors {
            check_length("ancestors", ancestors.len(), n)?;
            let last =
                ancestors.iter().fold(0, |last, &ancestor| last.max(ancestor.wrapping_sub(origin)))
                    as usize;
            ensure!(
                last < n,
                Value,
                "ancestors holds {}, but there are {} particles",
                Fact::Index(last),
                n
            );
        }

        let (slot, parts) = (self.slot(self.parts.state[0].recorded), &mut self.parts);
        let states = &mut parts.states[slot * dim..][..dim * n];
        states.copy_from_slice(x);
        if !clean {
            states.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        }
        parts.weights[slot..].iter_mut().zip(weights).for_each(|(to, from)| *to = from / top);
        let parents = &mut parts.ancestors[slot..][..n];
        match ancestors {
            Some(ancestors) => {
                parents.iter_mut().zip(ancestors).for_each(|(to, from)| *to = from - origin)
            }
            None => parents.iter_mut().zip(0..).for_each(|(parent, own)| *parent = own),
        }
        parts.resampled[slot / n] = ancestors.is_some().into();
        let state = &mut parts.state[0];
        (state.recorded, state.method) = (state.recorded + 1, 0);
        Ok(())
    }

    /// The times that are held.
    pub fn held(&self) -> core::ops::Range<u64> {
        let recorded = self.parts.state[0].recorded;
        recorded.saturating_sub(self.shape.window as u64)..recorded
    }

    /// A time's place in the ring.
    fn turn(&self, time: u64) -> usize {
        (time % self.shape.window as u64) as usize
    }

    /// Where a time's particles start.
    fn slot(&self, time: u64) -> usize {
        self.turn(time) * self.shape.particles
    }

    fn scratch<'w>(&self, work: &'w mut Workspace<'_>) -> Result<Scratch<'w>> {
        Ok(Scratch::carve(work.take(Scratch::words(self.shape))?, self.shape))
    }
}

/// Of weights, whose bits are in the same order and compare in vectors.
fn largest(weights: &[f64]) -> f64 {
    f64::from_bits(weights.iter().fold(0, |top, weight| top.max(weight.abs().to_bits())))
}
