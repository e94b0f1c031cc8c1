//! Estimating the likelihood of a point from replicate simulations there.
//!
//! A failed run counts as a rejected one, so each estimate is of the model given that it does not
//! fail, as in rejection ABC. [`Chains`] samples with these estimates, and
//! [`emulated`](super::emulated) learns them.

mod chains;
mod kernel;
pub(super) mod relay;
mod synthetic;

pub use chains::{Chains, Report, Shape};

use super::Distance;
use crate::error::{check_count, check_length, coded};
use crate::real::{check_finite, check_option, check_positive};
use crate::{Result, Workspace, ensure};

/// The most runs at one point.
pub const MAX_REPLICATES: usize = 1 << 22;
/// The most summaries in a synthetic likelihood.
pub const MAX_SYNTHETIC: usize = 1 << 11;

coded! {
    /// How the runs at a point become a likelihood.
    Estimator, "estimator" {
        /// A normal density with the summaries' mean and shrunken covariance (Wood, 2010).
        Synthetic = 1,
        /// The share of runs whose distance is at most the tolerance.
        Uniform = 2,
        /// The mean of `exp(−½ (distance / tolerance)²)`.
        Gaussian = 3,
        /// The mean of `exp(−distance / tolerance)`. A user's distance may then be negative, so it
        /// can be minus the logarithm of any unbiased estimate of the likelihood.
        Exponential = 4,
    }
}

/// What is simulated at each point, and how it is reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replication {
    /// How the runs become a likelihood.
    pub estimator: Estimator,
    /// The simulator's outputs; 1 if it writes its own distance.
    pub summaries: usize,
    /// The runs at each point.
    pub replicates: usize,
}

/// What the runs are compared with.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The observed summaries; none with [`Distance::User`].
    pub observed: &'a [f64],
    /// A kernel's distance.
    pub distance: Distance,
    /// What a kernel divides each summary's difference by; empty for none.
    pub scale: &'a [f64],
    /// A kernel's width, which it must be given.
    pub tolerance: Option<f64>,
    /// How far a synthetic likelihood shrinks the correlations towards 0, from 0 to 1. `None`
    /// chooses at each point, by how well each run is predicted from the others.
    pub shrinkage: Option<f64>,
}

/// What the runs at one point say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The logarithm of the estimated likelihood, which may be −∞.
    pub log_likelihood: f64,
    /// The same, unless a uniform kernel accepted only a few runs or none. It is then extrapolated
    /// from the least distances, which is steadier, but biased.
    pub smoothed: f64,
    /// The estimated variance of `smoothed`; 0 if that is −∞, or there is only one run.
    pub variance: f64,
    /// The shrinkage that a synthetic likelihood used.
    pub shrinkage: f64,
    /// The runs that failed.
    pub failed: usize,
    /// How many summaries a synthetic likelihood's density is over, which leaves out the constant
    /// ones. `None` if the runs are far from the data.
    varying: Option<usize>,
}

impl Estimate {
    fn new(log_likelihood: f64, variance: f64, failed: usize) -> Self {
        let possible = log_likelihood.is_finite() && variance.is_finite();
        let (log_likelihood, variance) =
            if possible { (log_likelihood, variance.max(0.0)) } else { (f64::NEG_INFINITY, 0.0) };
        let smoothed = log_likelihood;
        Self { log_likelihood, smoothed, variance, shrinkage: 0.0, failed, varying: None }
    }
}

/// Densities over different numbers of summaries have different units, so cannot be compared.
pub(super) const UNIT_DEPENDENT: &str = " A summary is constant at some points that fit the data, and \
    varies at others, so the posterior depends on its units. Use a kernel, with a tolerance.";

impl<'a> Comparison<'a> {
    /// For a synthetic likelihood.
    pub const fn new(observed: &'a [f64]) -> Self {
        let distance = Distance::Euclidean;
        Self { observed, distance, scale: &[], tolerance: None, shrinkage: None }
    }

    /// For a kernel of the Euclidean distance, or with nothing `observed`, of the user's own.
    pub const fn within(tolerance: f64, observed: &'a [f64]) -> Self {
        let distance = if observed.is_empty() { Distance::User } else { Distance::Euclidean };
        Self { distance, tolerance: Some(tolerance), ..Self::new(observed) }
    }

    pub(super) fn check(
        &self,
        Replication { estimator, summaries, .. }: Replication,
    ) -> Result<()> {
        let own = self.distance == Distance::User;
        if estimator == Estimator::Synthetic {
            let plain = self.distance == Distance::Euclidean && self.scale.is_empty();
            let template = "a synthetic likelihood has no use for a tolerance, distance or scale";
            ensure!(plain && self.tolerance.is_none(), Value, template);
            let shrinkage = self.shrinkage.unwrap_or(0.0);
            check_option("shrinkage", shrinkage, (0.0..=1.0).contains(&shrinkage), "from 0 to 1")?;
        } else {
            ensure!(self.shrinkage.is_none(), Value, "a kernel has no use for shrinkage");
            ensure!(self.tolerance.is_some(), Value, "a kernel needs a tolerance");
            let (width, exact) = (self.tolerance.unwrap_or(0.0), estimator == Estimator::Uniform);
            let usable = width.is_finite() && (width > 0.0 || exact && width == 0.0);
            let rule = if exact { "finite and at least 0" } else { "finite and above 0" };
            check_option("tolerance", width, usable, rule)?;
        }
        let template = "a user's distance is one output, not {}";
        ensure!(!own || summaries == 1, Shape, template, summaries);
        check_length("observed", self.observed.len(), if own { 0 } else { summaries })?;
        check_finite("observed", self.observed)?;
        if !self.scale.is_empty() {
            ensure!(!own, Value, "scale has no use with a user's distance");
            check_length("scale", self.scale.len(), summaries)?;
        }
        check_positive("scale", self.scale)
    }
}

impl Replication {
    /// With the usual runs: 20 for each summary and at least 100 for a synthetic likelihood, and
    /// 1,000 for a kernel.
    pub const fn new(estimator: Estimator, summaries: usize) -> Self {
        let replicates = match estimator {
            Estimator::Synthetic if summaries <= 5 => 100,
            Estimator::Synthetic => summaries.saturating_mul(20),
            _ => 1000,
        };
        Self { estimator, summaries, replicates }
    }

    /// Refuses sizes that are past the limits.
    pub fn check(self) -> Result<Self> {
        let (most, fewest) = match self.estimator {
            Estimator::Synthetic => (MAX_SYNTHETIC, synthetic::FEWEST),
            _ => (super::MAX_SUMMARIES, 1),
        };
        check_count("summaries", self.summaries as u64, 1, most)?;
        check_count("replicates", self.replicates as u64, fewest, MAX_REPLICATES).map(|_| self)
    }

    /// The scratch for [`Self::estimate`].
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(match self.estimator {
            Estimator::Synthetic => synthetic::Scratch::words(self),
            _ => kernel::Scratch::words(self),
        })
    }

    /// The likelihood of a point whose runs gave the columns of `outputs`. A run with an output
    /// that is not finite has failed, but a user's distance of +∞ is only a rejection.
    pub fn estimate(
        self,
        work: &mut Workspace<'_>,
        comparison: &Comparison<'_>,
        outputs: &[f64],
    ) -> Result<Estimate> {
        comparison.check(self.check()?)?;
        check_length("outputs", outputs.len(), self.summaries.saturating_mul(self.replicates))?;
        self.check_outputs(comparison.distance, outputs)?;
        self.reduce(work, comparison, outputs)
    }

    fn check_outputs(self, distance: Distance, outputs: &[f64]) -> Result<()> {
        let (least, template) = match self.estimator {
            _ if distance != Distance::User => return Ok(()),
            Estimator::Exponential => (f64::MIN, "{}[{}] is {}, but must be above minus infinity"),
            _ => (0.0, "{}[{}] is {}, but a distance cannot be negative"),
        };
        crate::real::check_each("out", outputs, template, |found| found.is_nan() || found >= least)
    }

    fn reduce(
        self,
        work: &mut Workspace<'_>,
        comparison: &Comparison<'_>,
        outputs: &[f64],
    ) -> Result<Estimate> {
        let level = work.level;
        Ok(if self.estimator == Estimator::Synthetic {
            let memory = work.take(synthetic::Scratch::words(self))?;
            synthetic::Scratch::carve(memory, self).estimate(level, comparison, outputs)
        } else {
            let scratch = kernel::Scratch::carve(work.take(kernel::Scratch::words(self))?, self);
            scratch.estimate(level, self.estimator, comparison, outputs)
        })
    }

    /// As one number of a header.
    pub(super) const fn packed(self) -> u64 {
        (self.estimator as u64) << 56 | (self.summaries as u64) << 28 | self.replicates as u64
    }

    pub(super) fn unpacked(word: u64) -> Result<Self> {
        let [summaries, replicates] = [word >> 28, word].map(|n| (n & ((1 << 28) - 1)) as usize);
        Self { estimator: Estimator::from_code((word >> 56) as i64)?, summaries, replicates }
            .check()
    }
}
