//! The particle filter. It is the bootstrap (Gordon, Salmond and Smith, 1993) unless its [`Shape`]
//! makes it guided, auxiliary, quasi-Monte Carlo or an ensemble Kalman filter.
//!
//! With the state in the block, the requests are `Initialise`, then `Weigh` and `Step` in turn.
//! With the state left to the caller, every request is `Weigh`, and between two of them the
//! caller takes [`Filter::resample`]'s ancestors, copies, and moves the particles on.
//!
//! A particle whose run fails, or gives NaN or a density of +∞, is counted and gets zero weight.
//! The particles are then those of the model given that it has not failed, and the likelihood is
//! that of seeing the data and no failure.

mod advance;
mod analysis;
mod block;
mod ensemble;
mod forecast;
mod guide;
mod method;
mod resample;
mod resume;
mod select;
mod summary;

pub(crate) use advance::check_outcome;
pub use block::{MAX_STATE_DIM, Shape};
pub use method::Method;

use crate::memory::Object;
use crate::protocol::Ending;
use crate::real::check_option;
use crate::{MICROCONTROLLER, Real, Result};
use block::{Parts, Phase, State};
use method::Extra;

/// What a user can choose about a filter, besides its [`Shape`].
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Resample when the effective sample size is below this share of the particles. 1 resamples
    /// after every observation, and 0 never.
    pub resample_below: f64,
    /// The observations to filter, missing ones included. 0 goes on for as long as it is asked.
    pub times: u64,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { resample_below: 0.5, times: 0, seed: 0 }
    }
}

/// Where a filter has got to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// Observations filtered so far. If the filter died, this is the time at which it did.
    pub time: u64,
    /// The log of an unbiased estimate of the likelihood; −∞ if the filter died or failed.
    pub log_likelihood: f64,
    /// The effective sample size of the present weights.
    pub effective_size: f64,
    /// How often it has resampled.
    pub resamplings: u64,
    /// Runs that failed, among particles that had weight.
    pub failed: u64,
}

/// A particle filter in the caller's block.
pub struct Filter<'m, T = f64> {
    shape: Shape,
    parts: Parts<'m, T>,
    /// The rest of the block, which a microcontroller does without.
    extra: [&'m mut [u64]; !MICROCONTROLLER as usize],
}

impl<'m, T: Real> Filter<'m, T> {
    /// Starts a filter in `block`.
    pub fn init(block: &'m mut [u64], shape: Shape, options: &Options) -> Result<Self> {
        let share = options.resample_below;
        check_option("resample_below", share, (0.0..=1.0).contains(&share), "between 0 and 1")?;
        Self::create(block, shape.extents())?;
        let mut filter = Self::view(block)?;
        filter.parts.batch[0].seed = options.seed;
        filter.parts.state[0] =
            State { times: options.times, resample_below: share, ..State::default() };
        filter.set_phase(if shape.dim == 0 { Phase::Weigh } else { Phase::Initialise });
        filter.equalise();
        if method::has_methods::<T>() && shape.method == Method::Ensemble {
            Extra::<T>::of(&mut filter.extra, shape).tuning[0].inflation = 1.0;
        }
        Ok(filter)
    }

    /// The filter in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        let (block, mut rest) = match method::has_methods::<T>() {
            true => block.split_at_mut(Parts::<T>::words(shape)),
            false => (block, Default::default()),
        };
        let extra = core::array::from_fn(|_| core::mem::take(&mut rest));
        Ok(Self { shape, parts: Parts::carve(block, shape), extra })
    }

    /// What fixes the sizes of its block and scratch.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether it has taken up an observation, and has not yet been asked to go on from it.
    pub fn just_weighed(&self) -> bool {
        self.parts.state[0].phase == self.phase_after_weighing() as u64
            && !self.parts.batch[0].is_open()
    }

    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let state = self.parts.state[0];
        Ok(Report {
            ending: Ending::from_code(state.ending as i64)?,
            time: state.time,
            log_likelihood: state.log_likelihood,
            effective_size: state.effective_size,
            resamplings: state.resamplings,
            failed: state.failed,
        })
    }
}
