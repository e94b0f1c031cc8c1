//! What a user can choose about a discrepancy.

use super::block::{Parts, Scratch};
use super::{Discrepancy, MAX_INPUTS};
use crate::error::{Fact, check_length, coded};
use crate::memory::Object;
use crate::real::{check_each, check_finite, check_option};
use crate::state_space::gibbs::Size;
use crate::{Result, Workspace, ensure};

coded! {
    /// Which equation is wrong.
    Site, "site" {
        /// The next state is the simulator's step, plus the discrepancy, plus Gaussian noise. The
        /// tasks are `Initialise`, `Step` **without noise**, and `Weigh`.
        Dynamics = 1,
        /// An observation is the simulator's prediction, plus the discrepancy, plus Gaussian
        /// noise. The tasks are `Initialise`, `Step`, `Transition`, and `Predict` without noise.
        Observation = 2,
    }
}

coded! {
    /// How to infer it.
    Method, "method" {
        /// Particle Gibbs with ancestor sampling, which is exact in the long run.
        Gibbs = 1,
        /// Stochastic variational inference, in a few dozen sweeps. Its band is approximate.
        Variational = 2,
    }
}

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Which equation is wrong.
    pub site: Site,
    /// The values in a state.
    pub states: usize,
    /// The discrepancy is a function of this many of the first values of a state.
    pub inputs: usize,
    /// In the dynamics, `states`. Otherwise the values in an observation.
    pub outputs: usize,
    /// The observations.
    pub times: usize,
    /// The sines along each input. There are `basis` to the power `inputs` functions in all.
    pub basis: usize,
    /// The particles in a sweep.
    pub particles: usize,
}

impl Shape {
    /// The usual number of particles.
    pub const PARTICLES: usize = 30;

    /// The usual shape for a discrepancy in the dynamics, which depends on the whole state.
    pub const fn dynamics(states: usize, times: usize) -> Self {
        Self { site: Site::Dynamics, ..Self::observation(states, states, times) }
    }

    /// The same for one in the observations, each of which has `outputs` values.
    pub const fn observation(states: usize, outputs: usize, times: usize) -> Self {
        let (site, particles) = (Site::Observation, Self::PARTICLES);
        Self { site, states, inputs: 0, outputs, times, basis: 0, particles }.with_inputs(states)
    }

    /// The shape with this many inputs, and the usual basis for them.
    #[must_use]
    pub const fn with_inputs(self, inputs: usize) -> Self {
        let basis = match inputs {
            1 => 64,
            2 => 14,
            _ => 7,
        };
        Self { inputs, basis, ..self }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Scratch for any call.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Discrepancy::read_shape(&self.extents())
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { site, states, inputs, outputs, times, basis, particles } = self;
        [site as usize, states, inputs, outputs, times, basis, particles].map(|count| count as u64)
    }

    pub(super) const fn size(self) -> Size {
        Size { states: self.states, times: self.times, particles: self.particles }
    }

    pub(super) const fn functions(self) -> usize {
        self.basis.saturating_pow(if self.inputs < MAX_INPUTS { self.inputs as u32 } else { 3 })
    }

    /// The times that have a misfit. The last state has no step.
    pub(super) const fn misfits(self) -> usize {
        self.times.saturating_sub(matches!(self.site, Site::Dynamics) as usize)
    }
}

/// How to run. What is left open is set from the paths, early in warm-up.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// How to infer it.
    pub method: Method,
    /// The sweeps, warm-up included. `None` is 2,000 for Gibbs. For the variational method it is 60
    /// in the dynamics, and 300 in the observations.
    pub sweeps: Option<usize>,
    /// Those that are dropped. `None` is two thirds for the variational method, and a quarter for
    /// Gibbs.
    pub warmup: Option<usize>,
    /// Each input's lower limit and then its upper one. The discrepancy is 0 outside them. If it is
    /// empty, they are half as wide again as the path.
    pub domain: &'a [f64],
    /// The prior median of the discrepancy's standard deviation. `None` is the root mean square
    /// misfit of the simulator alone.
    pub scale: Option<f64>,
    /// The prior median of each lengthscale. `None` is a twelfth of the domain.
    pub lengthscale: Option<f64>,
    /// The prior mean of the noise's variance, which is then inverse gamma with shape 2. `None` is
    /// a prior of shape 1, whose scale is a fiftieth of the mean square misfit.
    pub noise: Option<f64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            method: Method::Gibbs,
            sweeps: None,
            warmup: None,
            domain: &[],
            scale: None,
            lengthscale: None,
            noise: None,
            seed: 0,
        }
    }
}

impl Options<'_> {
    /// Checks the whole problem, and returns the sweeps and the warm-up.
    pub(super) fn check(&self, shape: Shape, observed: &[f64]) -> Result<(u64, u64)> {
        let gibbs = self.method == Method::Gibbs;
        let variational = if shape.site == Site::Dynamics { 60 } else { 300 };
        let sweeps = self.sweeps.unwrap_or(if gibbs { 2000 } else { variational }) as u64;
        let warmup = if gibbs { sweeps / 4 } else { sweeps / 3 * 2 };
        let warmup = self.warmup.map_or(warmup.max(8), |warmup| warmup as u64);
        let template = "sweeps is {} and warmup is {}, but 8 must be dropped, and 4 to 2^30 kept";
        let kept = sweeps.saturating_sub(warmup);
        let fits = (8..1 << 30).contains(&warmup) && (4..1 << 30).contains(&kept);
        ensure!(fits, Value, template, sweeps, warmup);
        for (name, value) in
            [("scale", self.scale), ("lengthscale", self.lengthscale), ("noise", self.noise)]
        {
            let value = value.unwrap_or(1.0);
            check_option(name, value, (1e-140..=1e140).contains(&value), "from 1e-140 to 1e140")?;
        }
        if !self.domain.is_empty() {
            check_length("domain", self.domain.len(), 2 * shape.inputs)?;
            check_finite("domain", self.domain)?;
        }
        for (input, limits) in self.domain.chunks_exact(2).enumerate() {
            let (width, template) = (limits[1] - limits[0], "the domain of input {} is {} to {}");
            let holds = width > 0.0 && width.is_normal();
            ensure!(holds, Value, template, Fact::Index(input), limits[0], limits[1]);
        }
        if shape.site == Site::Dynamics {
            let template = "a discrepancy in the dynamics takes no y: the model weighs the data";
            ensure!(observed.is_empty(), Shape, template);
            return Ok((sweeps, warmup));
        }
        check_length("y", observed.len(), shape.times.saturating_mul(shape.outputs))?;
        let template = "{}[{}] is {}, but must be below 1e140 in size, or NaN if it is missing";
        check_each("y", observed, template, |y: f64| y.is_nan() || y.abs() < 1e140)?;
        for output in 0..shape.outputs {
            let seen = observed[output..].iter().step_by(shape.outputs).any(|y| !y.is_nan());
            ensure!(seen, Value, "output {} is missing at every time", Fact::Index(output));
        }
        Ok((sweeps, warmup))
    }
}
