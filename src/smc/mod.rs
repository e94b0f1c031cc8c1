//! Waste-free sequential Monte Carlo over parameters (Dau and Chopin, 2022).
//!
//! A population passes through a sequence of targets, from the prior to the prior times a
//! [`Potential`]. Each stage weighs the population for the next target, resamples a few particles,
//! and runs a Markov chain from each. Every state of every chain joins the new population.
//!
//! A tempered potential gives a posterior and its evidence. A cut gives the prior restricted to
//! `loss ≤ level`, and the share of the prior that is there.

mod advance;
mod block;
mod chains;
mod evidence;
mod options;
mod pool;
mod proposal;
mod results;
mod schedule;
mod steer;
mod warp;

pub use block::{MAX_CHAINS, MAX_LENGTH, MAX_PARAMETERS, Shape};
pub use options::Options;
pub use pool::Pool;
pub use results::Report;
pub(crate) use schedule::next_cut;
pub(crate) use steer::{Tags, Weighed};
pub(crate) use warp::Warp;

use crate::error::{Fact, check_columns};
use crate::memory::Object;
use crate::protocol::{AskTell, Ending, Outcome};
use crate::real::{check_finite, check_option};
use crate::rng::Purpose;
use crate::target::{Potential, Prior, Term};
use crate::{Result, Workspace, ensure};
use block::Parts;

/// Writes the loss, or the log-likelihood, of each column of points. Its first argument is the
/// present [`Report::level`].
pub type Model<'f> = &'f mut dyn FnMut(f64, &[f64], &mut [f64]) -> Result<()>;

/// A sampler in the caller's block.
pub struct Smc<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Smc<'m> {
    /// Starts from draws of the `priors`, which must be proper.
    pub fn init(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        options: &Options,
        priors: &[impl Term],
    ) -> Result<Self> {
        let settings = options.check(shape.check()?)?;
        Prior::check_proper(priors, shape.parameters)?;
        Self::create(block, shape.extents())?;
        let mut smc = Self::view(block)?;
        Prior::store(smc.parts.prior, priors)?;
        (smc.parts.settings[0], smc.parts.batch[0].seed) = (settings, options.seed);
        smc.parts.state[0] = block::State::initial(options.target);
        smc.draw_from_prior(work.level);
        Ok(smc)
    }

    /// The sampler in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Starts from the columns of `x` in place of the prior's draws, before any answer is told.
    /// They follow the prior restricted to a set, outside which the model must reject every point.
    /// `log_volume` is the log of that set's share of the prior, and `log_error` its standard error.
    pub fn start_from(&mut self, x: &[f64], log_volume: f64, log_error: f64) -> Result<()> {
        let (dim, batch) = (self.shape.parameters, self.parts.batch[0]);
        ensure!(batch.serial + batch.answered == 0, State, "the sampler has already had answers");
        let given = check_columns("x", x.len(), dim)?;
        ensure!(given > 0, Shape, "x holds no points");
        check_finite("x", x)?;
        check_option("log_volume", log_volume, log_volume.is_finite(), "finite")?;
        let usable = (0.0..1e100).contains(&log_error);
        check_option("log_error", log_error, usable, "finite and at least 0")?;
        for (index, point) in x.chunks_exact(dim).enumerate() {
            let inside = self.prior().is_interior(point);
            ensure!(inside, Value, "point {} of x is not inside the prior", Fact::Index(index));
        }
        let particles = self.shape.particles();
        for (index, input) in self.parts.inputs.chunks_exact_mut(dim).enumerate() {
            // Repeats lie side by side, so they share a chain and the error allows for them.
            let source = index as u64 * given as u64 / particles as u64;
            input.copy_from_slice(&x[source as usize * dim..][..dim]);
        }
        let state = &mut self.parts.state[0];
        (state.log_product, state.given_variance) = (log_volume, log_error * log_error);
        state.seeded = 1;
        let (mut stream, prior) =
            (self.stream(Purpose::Integers, 0), Prior::view(self.parts.prior));
        prior.user_to_working(self.parts.inputs, self.parts.points);
        prior.scatter_integers(&mut stream, self.parts.points);
        self.adopt_points();
        Ok(())
    }

    /// Runs to the end with a model of whole batches. Under a cut, a point whose loss is above the
    /// level is rejected whatever its value, so the model may stop as soon as it knows that.
    pub fn solve(&mut self, work: &mut Workspace<'_>, model: Model<'_>) -> Result<()> {
        loop {
            let level = self.parts.state[0].level;
            let Some(request) = self.ask(work)? else { return Ok(()) };
            let (ticket, n) = (request.ticket, request.n);
            model(level, request.input, request.output)?;
            self.tell(work, ticket, 0, n, Outcome::Ok)?;
        }
    }

    /// Reopens a complete run for one more stage at its target, which renews the draws.
    pub fn refresh(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let complete = self.parts.state[0].ending == Ending::Complete as u64;
        ensure!(complete, State, "only a complete run can be refreshed");
        ensure!(self.can_afford_stage(), State, "the budget does not cover another stage");
        let mut scratch = self.scratch(work)?;
        self.parts.state[0].ending = Ending::Running as u64;
        self.begin_stage(&mut scratch);
        self.run_to_next_batch(&mut scratch);
        Ok(())
    }

    fn prior(&self) -> Prior<'_> {
        Prior::view(self.parts.prior)
    }

    /// The potential of the present stage.
    fn potential(&self) -> Potential {
        self.parts.settings[0].potential(self.parts.state[0].level)
    }
}
