//! Learning what a state-space model's equations get wrong.
//!
//! A Gaussian process of the state is added to the dynamics or to the observation operator, with
//! Gaussian noise of unknown variance. Each output has its own process, noise and scales. In a basis
//! of sines the process is a regression given a path, so particle Gibbs alternates the two
//! (Svensson, Solin, Särkkä and Schön, 2016).
//!
//! The variational method factorises the posterior into the path, the weights and the noise. The
//! path's factor is the smoothing law under the others' means, which the same sweeps sample.

mod advance;
mod basis;
mod block;
mod learn;
mod options;
mod regression;
mod results;

pub use options::{Method, Options, Shape, Site};
pub use results::{Report, Scales};

use crate::Result;
use crate::mcmc::monitor::merges;
use crate::memory::Object;
use crate::moves::StepSize;
use basis::Basis;
use block::{Parts, State};

/// The most values of the state that a discrepancy can depend on.
pub const MAX_INPUTS: usize = 3;
/// The most outputs.
pub const MAX_OUTPUTS: usize = 64;
/// The most basis functions.
pub const MAX_FUNCTIONS: usize = 2048;

/// A state-space model with a discrepancy, in the caller's block.
pub struct Discrepancy<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Discrepancy<'m> {
    /// Starts a run. For [`Site::Observation`], `y` has a column for each time, with NaN for a
    /// missing value. For [`Site::Dynamics`] it is empty.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        y: &[f64],
    ) -> Result<Self> {
        let (sweeps, warmup) = options.check(shape.check()?, y)?;
        Self::create(block, shape.extents())?;
        let mut run = Self::view(block)?;
        let mut state = State {
            method: options.method as u64,
            sweeps,
            warmup,
            each: 3,
            merges: merges(sweeps - warmup),
            own_domain: (!options.domain.is_empty()).into(),
            domain: [[-1.0, 1.0]; MAX_INPUTS],
            given: [options.scale, options.lengthscale, options.noise].map(|x| x.unwrap_or(0.0)),
            ..State::default()
        };
        state.domain.as_flattened_mut()[..options.domain.len()].copy_from_slice(options.domain);
        for output in &mut *run.parts.outputs {
            (output.noise, output.step) = (state.given[2], StepSize::new(0.3));
        }
        (run.parts.state[0], run.parts.batch[0].seed) = (state, options.seed);
        run.parts.observed.copy_from_slice(y);
        run.begin_sweep();
        Ok(run)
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

    fn basis(&self) -> Basis {
        let state = &self.parts.state[0];
        Basis { each: state.each as usize, inputs: self.shape.inputs, domain: state.domain }
    }
}
