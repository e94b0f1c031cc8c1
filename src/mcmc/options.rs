//! What a user can choose about a Markov chain.

use super::block::Settings;
use super::walker::{Ground, fit_words};
use super::{Mcmc, block::Parts};
use crate::error::{Fact, check_count, coded};
use crate::memory::Object;
use crate::real::check_option;
use crate::target::{Prior, Term};
use crate::{Result, Workspace, ensure};

/// The most parameters.
pub const MAX_PARAMETERS: usize = 1 << 20;
/// The most parameters with a dense metric, finite differences or a gradient-free move.
pub const MAX_DENSE: usize = 1 << 11;
/// The most chains in one sampler.
pub const MAX_CHAINS: usize = 1 << 10;
/// The most temperatures.
pub const MAX_TEMPERATURES: usize = 1 << 7;
/// The greatest depth of a tree.
pub const MAX_DEPTH: usize = 30;
/// The most iterations of warm-up, and of draws, in a chain.
pub const MAX_ITERATIONS: u64 = 1 << 48;

coded! {
    /// How a chain moves.
    Move, "method" {
        /// The No-U-Turn sampler, for a smooth likelihood of real parameters.
        Nuts = 1,
        /// An adaptive Gaussian random walk. The likelihood may be an unbiased estimate.
        Walk = 2,
        /// Differential evolution, by differences of every chain's draws from warm-up.
        Differential = 3,
        /// Slice sampling along each axis of the covariance.
        Slice = 4,
    }
}

coded! {
    /// What warm-up learns of the posterior's shape.
    Metric, "metric" {
        /// Nothing: every scale is 1.
        Unit = 1,
        /// Each parameter's scale.
        Diagonal = 2,
        /// The scales, and the directions in which they mislead. Without gradients it is dense.
        LowRank = 3,
        /// The scales, and every correlation.
        Dense = 4,
    }
}

/// What the size of the block depends on. The length of the chains is not among it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The likelihood's inputs.
    pub parameters: usize,
    /// Chains, whose points are asked for as one batch.
    pub chains: usize,
    /// Copies of each chain, from the posterior down to the prior; 1 for no tempering.
    pub temperatures: usize,
    /// The most draws to store from each chain. A longer one is thinned to fit.
    pub keep: usize,
    /// How the chains move.
    pub method: Move,
    /// Whether the model gives NUTS its gradient. Otherwise it is found by finite differences.
    pub gradient: bool,
    /// What warm-up learns.
    pub metric: Metric,
    /// The most times that NUTS doubles a trajectory.
    pub max_depth: usize,
}

impl Shape {
    /// Four chains of NUTS by finite differences, which each store 1,000 draws.
    pub const fn new(parameters: usize) -> Self {
        Self {
            parameters,
            chains: 4,
            temperatures: 1,
            keep: 1000,
            method: Move::Nuts,
            gradient: false,
            metric: Metric::LowRank,
            max_depth: 10,
        }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// The length of the scratch.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(fit_words(self))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Mcmc::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        let Self { parameters, chains, temperatures, keep, max_depth, .. } = self;
        let method = self.method as u64 | (self.gradient as u64) << 8;
        let [a, b, c, d] = [parameters as u64, chains as u64, temperatures as u64, keep as u64];
        [a, b, c, d, method, self.metric as u64, max_depth as u64]
    }

    #[inline(always)]
    pub(super) fn from_extents(extents: &[u64; 7]) -> Result<Self> {
        let &[parameters, chains, temperatures, keep, method, metric, max_depth] = extents;
        let (gradient, method) =
            (method & 1 << 8 != 0, Move::from_code(method as i64 & !(1 << 8))?);
        let metric = Metric::from_code(metric as i64)?;
        ensure!(!gradient || method == Move::Nuts, Value, "only NUTS has a use for a gradient");
        let most = if gradient && metric != Metric::Dense { MAX_PARAMETERS } else { MAX_DENSE };
        Ok(Self {
            parameters: check_count("parameters", parameters, 1, most)?,
            chains: check_count("chains", chains, 1, MAX_CHAINS)?,
            temperatures: check_count("temperatures", temperatures, 1, MAX_TEMPERATURES)?,
            keep: check_count("keep", keep, 0, 1 << 30)?,
            max_depth: check_count("max_depth", max_depth, 1, MAX_DEPTH)?,
            method,
            gradient,
            metric,
        })
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// Iterations in which each chain adapts. They give no draws.
    pub warmup: u64,
    /// Iterations of each chain after those.
    pub draws: u64,
    /// The mean acceptance that NUTS or a Metropolis move aims at. For NUTS `None` is 0.8, or 0.9 if
    /// tempered, and rises if warm-up nearly diverges. Otherwise it is from 0.44 down to 0.234.
    pub acceptance: Option<f64>,
    /// A fixed step, in units of the metric. `None` adapts it.
    pub step: Option<f64>,
    /// What the log-likelihood is multiplied by, for a power or Gibbs posterior.
    pub power: f64,
    /// One point for every chain to start at, or one for each. With none they start from the prior.
    pub starts: &'a [f64],
    /// The chains before this sampler's, when threads or machines share one run.
    pub skip_chains: u64,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            warmup: 1000,
            draws: 1000,
            acceptance: None,
            step: None,
            power: 1.0,
            starts: &[],
            skip_chains: 0,
            seed: 0,
        }
    }
}

impl Options<'_> {
    /// Checks the whole problem.
    pub(crate) fn check(&self, shape: Shape, priors: &[impl Term]) -> Result<Settings> {
        let dim = shape.parameters;
        Prior::check(priors, dim)?;
        let length = self.starts.len();
        let fits = length == 0 || length == dim || Some(length) == dim.checked_mul(shape.chains);
        let template = "starts holds {} values, but needs {} for all the chains, or for each";
        ensure!(fits, Shape, template, length, dim);
        for (index, prior) in priors[..dim].iter().enumerate() {
            let (prior, place) = (prior.marginal()?, Fact::Index(index));
            let template = "priors[{}] is flat, but tempering needs draws from the prior";
            ensure!(shape.temperatures == 1 || !prior.is_flat(), Value, template, place);
            let template =
                "priors[{}] is of integers, which NUTS cannot move; choose another method";
            ensure!(shape.method != Move::Nuts || !prior.is_discrete(), Value, template, place);
            for (at, &x) in self.starts.iter().enumerate().skip(index).step_by(dim) {
                let inside = prior.log_kernel(x).is_finite()
                    && Ground::coordinate(shape.method, &prior, x).is_finite();
                let template = "starts[{}] is {}, but must be inside the support of its prior";
                ensure!(inside, Value, template, Fact::Index(at), x);
            }
        }
        if let Some(step) = self.step {
            check_option("step", step, step > 0.0 && step.is_finite(), "finite and above 0")?;
        }
        let usual = match shape.method {
            Move::Nuts if shape.temperatures > 1 => 0.9,
            Move::Nuts => 0.8,
            _ => crate::moves::StepSize::best_rate(dim),
        };
        let settings = Settings {
            warmup: self.warmup,
            draws: self.draws,
            skip_chains: self.skip_chains,
            given_starts: (length > 0).into(),
            wary: self.acceptance.is_none().into(),
            acceptance: self.acceptance.unwrap_or(usual),
            step: self.step.unwrap_or(0.0),
            power: self.power,
            ..Settings::default()
        };
        settings.check().map(|()| settings)
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let Self { acceptance, power, step, .. } = *self;
        for (name, count, least) in [
            ("warmup", self.warmup, 0),
            ("draws", self.draws, 1),
            ("skip_chains", self.skip_chains, 0),
        ] {
            let template = "{} is {}, but must be from {} to 2^48";
            ensure!((least..=MAX_ITERATIONS).contains(&count), Value, template, name, count, least);
        }
        check_option(
            "acceptance",
            acceptance,
            acceptance > 0.0 && acceptance < 1.0,
            "inside (0, 1)",
        )?;
        check_option("step", step, step >= 0.0 && step.is_finite(), "finite and above 0")?;
        check_option("power", power, power > 0.0 && power.is_normal(), "finite and above 0")
    }
}
