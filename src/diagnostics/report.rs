//! The figures for each parameter, and the verdict that they lead to.

use crate::error::coded;
use core::fmt;

/// The largest R-hat, and the smallest effective sample size, that pass.
const LIMITS: (f64, f64) = (1.01, 400.0);

coded! {
    /// What the draws say of their chains. A higher code is worse.
    Convergence, "convergence" {
        /// R-hat is at most 1.01, and both effective sample sizes are at least 400.
        Converged = 1,
        /// The chains agree, but an effective sample size is below 400.
        Short = 2,
        /// R-hat is above 1.01.
        Unmixed = 3,
        /// A chain never moved, though the draws are not all the same.
        Stuck = 4,
        /// The draws are all the same, or one is not finite, or each chain has fewer than four.
        Undefined = 5,
    }
}

/// One parameter's posterior, and how far to trust it. A figure that is undefined is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The 5% quantile.
    pub lower: f64,
    /// The median.
    pub median: f64,
    /// The 95% quantile.
    pub upper: f64,
    /// The Monte Carlo standard error of the mean.
    pub mean_error: f64,
    /// That of the standard deviation.
    pub sd_error: f64,
    /// That of the median.
    pub median_error: f64,
    /// Rank-normalised split R-hat: the larger of those for location and for scale.
    pub rhat: f64,
    /// The effective sample size of the ranks.
    pub bulk_ess: f64,
    /// The smaller of the effective sample sizes of the 5% and 95% quantiles.
    pub tail_ess: f64,
    /// The verdict.
    pub convergence: Convergence,
}

impl Summary {
    /// A summary of nothing, to fill an array with.
    pub const UNDEFINED: Self = Self {
        mean: f64::NAN,
        sd: f64::NAN,
        lower: f64::NAN,
        median: f64::NAN,
        upper: f64::NAN,
        mean_error: f64::NAN,
        sd_error: f64::NAN,
        median_error: f64::NAN,
        rhat: f64::NAN,
        bulk_ess: f64::NAN,
        tail_ess: f64::NAN,
        convergence: Convergence::Undefined,
    };

    fn least_ess(&self) -> f64 {
        self.bulk_ess.min(self.tail_ess)
    }

    pub(crate) fn judged(self, has_a_still_chain: bool) -> Self {
        let convergence = match self.rhat {
            rhat if rhat.is_nan() => Convergence::Undefined,
            _ if has_a_still_chain => Convergence::Stuck,
            rhat if rhat > LIMITS.0 => Convergence::Unmixed,
            _ if self.least_ess() < LIMITS.1 => Convergence::Short,
            _ => Convergence::Converged,
        };
        Self { convergence, ..self }
    }
}

/// The verdict on all the parameters. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The worst verdict.
    pub convergence: Convergence,
    /// The parameter that earns it most.
    pub parameter: usize,
    /// The largest R-hat; NaN if any is undefined.
    pub rhat: f64,
    /// The smallest effective sample size, bulk or tail; NaN if any is undefined.
    pub ess: f64,
}

impl Report {
    pub(crate) fn of(summaries: impl Iterator<Item = Summary>) -> Self {
        let (convergence, rhat, ess) = (Convergence::Converged, f64::NAN, f64::NAN);
        let (mut report, mut worst) = (Self { convergence, parameter: 0, rhat, ess }, (0, 0.0));
        for (parameter, of) in summaries.enumerate() {
            let badness = match of.convergence {
                Convergence::Converged | Convergence::Short => {
                    (of.convergence as u32, -of.least_ess())
                }
                _ => (of.convergence as u32, of.rhat),
            };
            if badness > worst {
                (worst, report.convergence, report.parameter) =
                    (badness, of.convergence, parameter);
            }
            (report.rhat, report.ess) = (report.rhat.max(of.rhat), report.ess.min(of.least_ess()));
        }
        if report.convergence == Convergence::Undefined {
            Self { rhat, ess, ..report }
        } else {
            report
        }
    }

    /// The sentence, with parameters counted from `origin`.
    pub fn sentence(self, origin: usize) -> impl fmt::Display {
        Self { parameter: self.parameter.saturating_add(origin), ..self }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { parameter, rhat, .. }, ess) = (self, self.ess as u64);
        // Whole thousandths, rounded up, keep a failing R-hat from printing as the limit.
        let thousandths = libm::ceil(1000.0 * rhat) as u64;
        let (whole, part) = (thousandths / 1000, thousandths % 1000);
        match self.convergence {
            Convergence::Converged => write!(
                f,
                "The chains show no sign of trouble: R-hat is at most {whole}.{part:03}, and the \
                 effective sample size is at least {ess}."
            ),
            Convergence::Short => write!(
                f,
                "Not converged: parameter {parameter} has an effective sample size of {ess}, and \
                 needs 400. Run the chains for longer."
            ),
            Convergence::Unmixed => write!(
                f,
                "Not converged: the chains disagree on parameter {parameter}, whose R-hat is \
                 {whole}.{part:03} and should be at most 1.01. Run them for longer, or temper them \
                 if there are several modes."
            ),
            Convergence::Stuck => write!(
                f,
                "Not converged: a chain never moved in parameter {parameter}. Check its start, \
                 and the model near it."
            ),
            Convergence::Undefined => write!(
                f,
                "Convergence is undefined: the draws of parameter {parameter} are all the same, or \
                 one is not finite, or each chain has fewer than four."
            ),
        }
    }
}
