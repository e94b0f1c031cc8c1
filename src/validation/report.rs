//! One output's figures, and the verdict that they lead to.

use super::reference::MeanSquare;
use super::{Options, Predictions};
use crate::error::coded;
use crate::math::normal;
use core::fmt;
use core::ops::RangeInclusive;

/// Fewer runs than this can fail an emulator, but not pass it.
const FEWEST: usize = 5;
/// A bias of this many sd, or errors this share too large or small, leave 95% intervals holding
/// from 90% to 98% of runs. A large test set can detect less, but that is no reason to fail it.
const HARMLESS: f64 = 0.2;
/// Estimated hyperparameters leave the size of the errors in doubt by about this factor, so
/// intervals that are too wide by no more are cautious, and not faulty.
const CAUTION: f64 = 2.0;
/// They leave correlations in doubt too. The pivoted errors' root mean square, over that of the same
/// runs' scores, is then harmless in this range.
const RELATED: RangeInclusive<f64> = 1.0 / CAUTION..=1.5;
/// Nobody needs narrower intervals than this share of the runs' spread.
const NEGLIGIBLE: f64 = 0.01;

coded! {
    /// What the runs say of an emulator's intervals.
    Verdict, "verdict" {
        /// The errors are as the emulator expects, or harmlessly smaller.
        Valid = 1,
        /// They are larger.
        Overconfident = 2,
        /// They are smaller.
        Underconfident = 3,
        /// They lean to one side.
        Biased = 4,
        /// Each alone is as expected, but together they are not.
        Miscorrelated = 5,
        /// There are too few runs to say.
        Inconclusive = 6,
    }
}

/// How well one output is emulated. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// The runs that have this output.
    pub runs: usize,
    /// The root mean square error.
    pub rmse: f64,
    /// Q²: 1 less the mean square error over the variance of the runs.
    pub explained: f64,
    /// The probability of each interval.
    pub level: f64,
    /// The share of runs inside their intervals.
    pub coverage: f64,
    /// The mean normal score, which should be near 0.
    pub score_mean: f64,
    /// The root mean square normal score, which should be near 1.
    pub score_rms: f64,
    /// The runs in the Mahalanobis distance. With none, the four figures below are 0.
    pub pivots: usize,
    /// The sum of the squared pivoted-Cholesky errors.
    pub mahalanobis: f64,
    /// The start of its reference distribution's central interval, at `level`.
    pub mahalanobis_lower: f64,
    /// The end of that interval.
    pub mahalanobis_upper: f64,
    /// The chance that a sound emulator gives a smaller distance.
    pub mahalanobis_cdf: f64,
}

/// How an output's scores depend on each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Dependence {
    /// The mean, over pairs of runs, of their correlation, and of its square.
    pub correlation: f64,
    pub square: f64,
    pub pivots: usize,
    pub mahalanobis: f64,
    /// What that distance would be if the pivots' errors were taken to be unrelated.
    pub unrelated: f64,
    /// The degrees of freedom in the emulator's variance, if it was estimated.
    pub freedom: Option<f64>,
}

/// A run that had no chance still leaves the sums finite.
pub(super) fn bounded(score: f64) -> f64 {
    score.clamp(-1e9, 1e9)
}

impl Report {
    pub(super) fn new(
        options: &Options,
        (y, predictions): (&[f64], &Predictions<'_>),
        (output, outputs): (usize, usize),
        dependence: Dependence,
    ) -> Self {
        let present = (output..y.len()).step_by(outputs).filter(|&at| !y[at].is_nan());
        let runs = present.clone().count();
        let mean = |term: &dyn Fn(usize) -> f64| {
            present.clone().map(term).sum::<f64>() / runs.max(1) as f64
        };
        let (square, score) = (|value: f64| value * value, |at| bounded(predictions.scores[at]));
        let origin = present.clone().next().map_or(0.0, |at| y[at]);
        let centre = mean(&|at| y[at] - origin);
        let variance = mean(&|at| square(y[at] - origin - centre));
        let error = mean(&|at| square(y[at] - predictions.mean[at]));
        let exact = error <= square(16.0 * f64::EPSILON * (origin + centre));
        let reach = normal::quantile(0.5 + 0.5 * options.level);
        let mut report = Self {
            verdict: Verdict::Valid,
            runs,
            rmse: libm::sqrt(error),
            explained: if variance > 0.0 { 1.0 - error / variance } else { f64::from(exact) },
            level: options.level,
            coverage: mean(&|at| f64::from(exact || score(at).abs() <= reach)),
            score_mean: mean(&score),
            score_rms: libm::sqrt(mean(&|at| square(score(at)))),
            pivots: dependence.pivots,
            mahalanobis: dependence.mahalanobis,
            mahalanobis_lower: 0.0,
            mahalanobis_upper: 0.0,
            mahalanobis_cdf: 0.0,
        };
        if report.pivots > 0 {
            let pivots = report.pivots as f64;
            let reference = MeanSquare::new(pivots, dependence.freedom);
            report.mahalanobis_lower = pivots * reference.quantile(0.5 - 0.5 * options.level);
            report.mahalanobis_upper = pivots * reference.quantile(0.5 + 0.5 * options.level);
            report.mahalanobis_cdf = reference.cdf(report.mahalanobis / pivots);
        }
        if !exact {
            report.verdict = report.judge(options, dependence);
        }
        if report.verdict == Verdict::Valid && runs < FEWEST {
            report.verdict = Verdict::Inconclusive;
        }
        report
    }

    /// Tests the scores' mean, their mean square and the Mahalanobis distance, which share the
    /// significance equally. Correlated scores count as fewer, by Satterthwaite's approximation.
    fn judge(&self, options: &Options, dependence: Dependence) -> Verdict {
        let Options { significance, estimated, .. } = *options;
        let (n, joint) = (self.runs as f64, self.pivots > 0);
        let each = significance / if joint { 3.0 } else { 2.0 };
        let worth = |correlation: f64| n / (1.0 + (n - 1.0) * correlation.clamp(0.0, 1.0));
        let (for_mean, for_square) = (worth(dependence.correlation), worth(dependence.square));
        let (lean, size) = (self.score_mean * self.score_mean, self.score_rms * self.score_rms);
        // Errors that are merely too large must not pass for a bias.
        let spread = (size - lean) * for_mean / (for_mean - 1.0).max(1e-3);
        let bias = MeanSquare::new(1.0, Some(for_square)).cdf(for_mean * lean / spread.max(1.0));
        let reference = MeanSquare::new(for_square, dependence.freedom);
        let cautious = if estimated { CAUTION * CAUTION * size } else { size };
        let negligible = estimated && 1.0 - self.explained < NEGLIGIBLE * NEGLIGIBLE * size;
        let too_wide = self.score_rms < 1.0 / (1.0 + HARMLESS) && !negligible;
        // A distance that only follows a few runs' large scores says nothing of correlation.
        let ratio = libm::sqrt(self.mahalanobis / dependence.unrelated);
        let related = estimated && (RELATED.contains(&ratio) || (negligible && ratio < 1.0));
        let too_far = joint && self.mahalanobis_cdf > 1.0 - 0.5 * each;
        let too_near = joint && self.mahalanobis_cdf < 0.5 * each;
        // A failed distance needs less support from the scores to be put down to their size.
        let limit = |supported: bool| if supported { significance } else { 0.5 * each };
        if bias > 1.0 - each && self.score_mean.abs() > HARMLESS {
            Verdict::Biased
        } else if reference.cdf(size) > 1.0 - limit(too_far) && self.score_rms > 1.0 + HARMLESS {
            Verdict::Overconfident
        } else if reference.cdf(cautious) < limit(too_near) && too_wide {
            Verdict::Underconfident
        } else if (too_far || too_near) && !related {
            Verdict::Miscorrelated
        } else {
            Verdict::Valid
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (side, size) = (if self.score_mean > 0.0 { "low" } else { "high" }, self.score_rms);
        match self.verdict {
            Verdict::Valid if size < 1.0 / (1.0 + HARMLESS) && self.explained < 1.0 => {
                write!(f, "Valid: on the safe side, with errors {size:.2} of the size expected")
            }
            Verdict::Valid => write!(f, "Valid: the errors are the size that the emulator expects"),
            Verdict::Overconfident if self.coverage >= self.level => {
                write!(
                    f,
                    "Overconfident: a few large errors make the whole {size:.1} times the size expected"
                )
            }
            Verdict::Overconfident => {
                write!(f, "Overconfident: the errors are {size:.1} times the size expected")
            }
            Verdict::Underconfident => {
                write!(f, "Underconfident: the errors are only {size:.2} of the size expected")
            }
            Verdict::Biased => {
                write!(f, "Biased: predictions are too {side} by {:.1} sd", self.score_mean.abs())
            }
            Verdict::Miscorrelated => f.write_str(
                "Miscorrelated: single predictions pass, but their errors are not related as \
                 expected, so treat joint draws with care",
            ),
            Verdict::Inconclusive if self.runs == 0 => {
                return f.write_str("Inconclusive: no run has this output.");
            }
            Verdict::Inconclusive => f.write_str("Inconclusive: there are too few runs to judge"),
        }?;
        let percent = |share: f64| libm::round(1e4 * share) / 100.0;
        let (level, runs) = (percent(self.level), self.runs);
        let covered = libm::round(self.coverage * runs as f64);
        write!(f, "; {level}% intervals hold {covered} of {runs} runs, and it explains ")?;
        match self.explained {
            1.0 => f.write_str("all"),
            0.9999.. => f.write_str("over 99.99%"),
            share if share > 0.0 => write!(f, "{}%", percent(share)),
            _ => f.write_str("none"),
        }?;
        f.write_str(" of their variance.")
    }
}
