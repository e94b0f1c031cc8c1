//! The result of any check, and its words.

use crate::error::coded;
use core::fmt;

coded! {
    /// What was checked. Each says what a [`Check`]'s `worst`, `statistic` and `count` are.
    Test, "test" {
        /// A map: the parameter least well explained, that share of its variance, and the
        /// independent summaries.
        Summaries = 1,
        /// An adjustment: nothing, the Mahalanobis distance of the data from the accepted
        /// summaries, and the independent summaries.
        Adjustment = 2,
        /// Model choice: the likeliest model, its probability, and the accepted runs.
        Choice = 3,
        /// The confusion matrix: the model least often recognised, how often it is, and its trials.
        Confusion = 4,
        /// Sensitivity to the tolerance: the parameter that changes most surely, the change in
        /// standard deviations, and the draws.
        Tolerance = 5,
        /// Coverage: the least uniform parameter, the share of its 90% intervals that cover, and
        /// the pseudo-observed data sets.
        Coverage = 6,
        /// Goodness of fit: the summary farthest from its median, the data's mean distance from
        /// their neighbours, and the pseudo-observed data sets.
        Fit = 7,
        /// The posterior predictive check: the most surprising summary, the share of runs below
        /// it, and the runs that did not fail.
        Predictive = 8,
    }
}

coded! {
    /// What a check found.
    Finding, "finding" {
        /// No fault.
        Passed = 1,
        /// There are too few runs to tell.
        TooFew = 2,
        /// No summary varies.
        Constant = 3,
        /// A learned summary explains under 5% of its parameter's variance.
        Uninformative = 4,
        /// The data lie beyond the accepted runs' summaries.
        Extrapolated = 5,
        /// The two readings of failed runs disagree.
        FailuresMatter = 6,
        /// The two likeliest models are within Monte Carlo error of each other.
        Undecided = 7,
        /// A model is recognised from its own data less than 70% of the time.
        Confused = 8,
        /// The posterior is in the wrong place.
        Biased = 9,
        /// The posterior is too wide.
        TooWide = 10,
        /// The posterior is too narrow.
        TooNarrow = 11,
        /// The model does not reproduce the data.
        Misfit = 12,
    }
}

/// The result of a check. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// What was checked.
    pub test: Test,
    /// What it found.
    pub finding: Finding,
    /// A position from 0; see [`Test`].
    pub worst: usize,
    /// See [`Test`].
    pub statistic: f64,
    /// Allows for every parameter or summary that was looked at. It is 1 if nothing was tested.
    pub p_value: f64,
    /// See [`Test`].
    pub count: usize,
    /// Of the data sets that coverage used, those whose neighbours may reach beyond the pool.
    pub clipped: usize,
}

impl Check {
    pub(in crate::abc) const fn new(test: Test, count: usize) -> Self {
        Self {
            test,
            finding: Finding::Passed,
            worst: 0,
            statistic: 0.0,
            p_value: 1.0,
            count,
            clipped: 0,
        }
    }
}

/// Shows a position from 0 as "1st", which reads the same in every language's counting.
pub(in crate::abc) struct Ordinal(pub usize);

impl fmt::Display for Ordinal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.0.saturating_add(1);
        let last = if number / 10 % 10 == 1 { 0 } else { number % 10 };
        write!(f, "{number}{}", ["th", "st", "nd", "rd"].get(last).unwrap_or(&"th"))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Finding::*;
        let Self { finding, statistic, p_value: p, count, .. } = *self;
        let (worst, percent) = (Ordinal(self.worst), 100.0 * statistic);
        let fault = match finding {
            TooWide => "too wide",
            TooNarrow => "too narrow",
            _ => "off centre",
        };
        match (self.test, finding) {
            (Test::Adjustment, TooFew) => write!(
                f,
                "There are too few draws to adjust reliably for {count} summaries. Keep more, \
                 or learn fewer summaries."
            ),
            (_, TooFew) => f.write_str("There are too few runs for this check to tell."),
            (_, Constant) => {
                f.write_str("No summary varies, so they say nothing of the parameters.")
            }
            (_, Uninformative) => write!(
                f,
                "The summaries explain only {percent:.1}% of the {worst} parameter's \
                 variance. Add others, such as powers of these."
            ),
            (Test::Summaries, _) => write!(f, "The map uses {count} independent summaries."),
            (_, Extrapolated) => write!(
                f,
                "The data are {statistic:.2e} standard deviations from the accepted \
                 summaries, so the adjustment extrapolates and is unreliable. Check the \
                 model's fit."
            ),
            (Test::Adjustment, _) => write!(
                f,
                "The draws were adjusted for {count} independent summaries, with no fault \
                 found."
            ),
            (Test::Choice, _) => {
                write!(f, "The {worst} model is the likeliest, with probability {statistic:.3}")?;
                f.write_str(match finding {
                    FailuresMatter => {
                        ", given that runs do not fail. The answer changes if a failed run \
                         counts as a mismatch, so find out why they fail."
                    }
                    Undecided => ", but it is within Monte Carlo error of the next.",
                    _ => ".",
                })
            }
            (_, Confused) => write!(
                f,
                "The {worst} model is recognised from its own data only {percent:.0}% of the \
                 time, so these summaries often choose wrongly."
            ),
            (Test::Confusion, _) => write!(
                f,
                "Every model is recognised from its own data at least {percent:.0}% of the \
                 time."
            ),
            (Test::Tolerance, Passed) => f.write_str(
                "The closest quarter of the draws agrees with them all, so the tolerance \
                 shows no effect.",
            ),
            (Test::Tolerance, _) => write!(
                f,
                "The tolerance matters: the {worst} unknown's posterior is {fault} beside \
                 that of the closest quarter, by {:.2} standard deviations. Lower the \
                 tolerance, or adjust.",
                statistic.abs()
            ),
            (Test::Coverage, _) => {
                match finding {
                    Passed => write!(
                        f,
                        "Over {count} data sets like the observed, the true parameters rank \
                         uniformly among the draws (p = {p:.2})."
                    )?,
                    _ => write!(
                        f,
                        "The {worst} parameter's posterior is {fault}: over {count} data sets \
                         like the observed, 90% intervals cover {percent:.0}% (p = {p:.1e})."
                    )?,
                }
                if 2 * self.clipped > count {
                    f.write_str(" The check is approximate; a larger pool makes it exact.")?;
                }
                Ok(())
            }
            (Test::Fit, Passed) => write!(
                f,
                "The data are no farther from the model's runs than those are from each other \
                 (p = {p:.2})."
            ),
            (Test::Fit, _) => write!(
                f,
                "The model does not reproduce the data (p = {p:.3}). The {worst} summary is \
                 the farthest from its median."
            ),
            (Test::Predictive, Passed) => write!(
                f,
                "Every observed summary is plausible beside {count} runs at the posterior's \
                 draws (p = {p:.2})."
            ),
            (Test::Predictive, _) => write!(
                f,
                "The fitted model does not reproduce the {worst} summary: {percent:.1}% of \
                 its runs fall below the observed value (p = {p:.3})."
            ),
        }
    }
}
