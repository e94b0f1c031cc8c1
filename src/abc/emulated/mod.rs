//! GP-accelerated ABC (Wilkinson, 2014): emulate the log-likelihood in waves, then sample the
//! emulator.
//!
//! The waves are those of a [history-matching study](crate::history), whose one output is the
//! [estimate](super::likelihood) at each point. A point is ruled out if its emulated
//! log-likelihood, plus three standard deviations, is more than `drop` below the best so far. Of
//! several modes, each is climbed before it is held to that.

mod advance;
mod assess;
mod block;
mod modes;
mod report;

pub use block::{Point, Shape};
pub use report::{Report, Verdict, Wave};

use super::likelihood::{Comparison, relay::Relay};
use crate::design::{Prior, check_priors};
use crate::error::check_length;
use crate::history::Study;
use crate::memory::Object;
use crate::target::Draws;
use crate::{Result, protocol::Ending};
use block::{Parts, Plan};

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How far below the best log-likelihood a point is hopeless. `None` is 10, or 5 more than the
    /// number of parameters if that is larger.
    pub drop: Option<f64>,
    /// The waves stop once the emulator's error in the log-likelihood, over the posterior, is
    /// at most this. 0 runs them all.
    pub accuracy: f64,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { drop: None, accuracy: 0.2, seed: 0 }
    }
}

/// GP-ABC in the caller's block. It asks for simulations, and a request's `time` is its wave.
pub struct GpAbc<'m> {
    shape: Shape,
    relay: Relay<'m>,
    parts: Parts<'m>,
    study: Study<'m>,
}

impl<'m> GpAbc<'m> {
    /// Starts a run with proper `priors`, one for each parameter.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options,
        priors: &[impl Prior],
        comparison: &Comparison<'_>,
    ) -> Result<Self> {
        comparison.check(shape.check()?.replication)?;
        let drop = options.drop.unwrap_or((shape.parameters + 5).max(10) as f64);
        let plan = Plan { drop, accuracy: options.accuracy, ..Plan::default() }.check()?;
        check_length("priors", crate::design::parameters(priors), shape.parameters)?;
        check_priors(priors)?;
        Self::create(block, shape.extents())?;
        Study::climb(&mut block[shape.own_words()..], shape.study(), options.seed, priors)?;
        let mut abc = Self::view(block)?;
        abc.parts.plan[0] = plan;
        abc.relay.set_up(comparison, options.seed);
        Ok(abc)
    }

    /// The run in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        let (own, inner) = block.split_at_mut(shape.own_words());
        let (relay, own) = own.split_at_mut(Relay::words(shape.size()));
        let (relay, parts) = (Relay::carve(relay, shape.size()), Parts::carve(own, shape));
        Ok(Self { shape, relay, parts, study: Study::view(inner)? })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The posterior's draws, a column each; none until the end, or if there is no posterior.
    pub fn draws(&self) -> &[f64] {
        let sampled = [Ending::Complete, Ending::Budget].contains(&self.ending());
        &self.parts.posterior[..usize::from(sampled) * self.shape.draws * self.shape.parameters]
    }

    fn ending(&self) -> Ending {
        Ending::from_code(self.parts.plan[0].ending as i64).unwrap_or(Ending::Running)
    }
}

impl Draws for GpAbc<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.parameters, self.draws().len() / self.shape.parameters)
    }

    fn write_draws(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.draws()[..out.len()]);
    }
}
