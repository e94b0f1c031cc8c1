//! Judging forecasts by what then happened.
//!
//! An observation's **rank** is the share of its forecast that lies below it, and is uniform if the
//! forecast is right. The **CRPS** is the mean distance from a draw of the forecast to the observation,
//! less half that between two draws (Gneiting and Raftery, 2007). Lower is better.

use crate::Result;
use crate::error::{check_length, coded};
use crate::math::normal;
use crate::real::{check_each, check_finite, check_not_negative};
use core::f64::consts::FRAC_2_SQRT_PI;
use core::fmt;

/// Bins in a histogram of ranks.
pub const BINS: usize = 10;
/// The fewest ranks that get a verdict.
const FEWEST: usize = 20;
/// Right forecasts pass all five checks at this many standard errors 99 times in 100.
const LIMIT: f64 = 3.09;

coded! {
    /// The plainest fault in some forecasts.
    Verdict, "verdict" {
        /// No check found one.
        Calibrated = 1,
        /// There are fewer than 20 observations.
        TooFew = 2,
        /// The forecasts run low.
        Low = 3,
        /// The forecasts run high.
        High = 4,
        /// Too many observations fall in the tails.
        Narrow = 5,
        /// Too few do.
        Wide = 6,
        /// The forecasts have the wrong skew, or the wrong weight of tails.
        Misshapen = 7,
        /// One rank foretells the next.
        Dependent = 8,
    }
}

/// How a series of forecasts did. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Observations that are not missing.
    pub count: usize,
    /// Their mean CRPS.
    pub crps: f64,
    /// The share of them within the central 90% of their forecast.
    pub coverage: f64,
    /// In standard errors: above 0 if the observations run higher than forecast.
    pub bias: f64,
    /// In standard errors: above 0 if they are more spread out than forecast.
    pub spread: f64,
    /// In standard errors: above 0 if a high rank tends to follow a high one.
    pub dependence: f64,
    /// The ranks in each tenth.
    pub histogram: [usize; BINS],
    /// The verdict.
    pub verdict: Verdict,
}

pub(crate) fn check_observed(y: &[f64]) -> Result<()> {
    check_each("y", y, "{}[{}] is {}, but must be finite, or NaN if missing", |y| !y.is_infinite())
}

/// The rank and CRPS of `y` among `(value, weight)` pairs, which are reordered. `uniform` places it
/// among its ties, and within a share of its own, so that a small sample's ranks are uniform too.
pub(crate) fn of_sample(pairs: &mut [[f64; 2]], y: f64, uniform: f64) -> [f64; 2] {
    pairs.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let total: f64 = pairs.iter().map(|pair| pair[1]).sum();
    let (mut below, mut tied, mut own, mut passed, mut crps) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for &[value, weight] in &*pairs {
        let share = weight / total;
        let middle = passed + 0.5 * share;
        crps += 2.0 * share * (value - y) * (f64::from(value > y) - middle);
        below += if value < y { share } else { 0.0 };
        tied += if value == y { share } else { 0.0 };
        (own, passed) = (own + share * share, passed + share);
    }
    [((below + uniform * (tied + own)) / (1.0 + own)).min(1.0), crps.max(0.0)]
}

/// Scores each `y` against a normal forecast. A missing one, NaN, gets NaN.
pub fn of_normals(
    mean: &[f64],
    sd: &[f64],
    y: &[f64],
    ranks: &mut [f64],
    crps: &mut [f64],
) -> Result<()> {
    let lengths =
        [("mean", mean.len()), ("sd", sd.len()), ("ranks", ranks.len()), ("crps", crps.len())];
    lengths.into_iter().try_for_each(|(name, length)| check_length(name, length, y.len()))?;
    check_finite("mean", mean)?;
    check_not_negative("sd", sd)?;
    check_observed(y)?;
    for (index, y) in y.iter().enumerate() {
        let (gap, sd) = (y - mean[index], sd[index]);
        let z = if gap == 0.0 { 0.0 } else { gap / sd };
        ranks[index] = normal::cdf(z);
        let density = libm::exp(normal::log_density(z));
        crps[index] =
            gap * (2.0 * ranks[index] - 1.0) + sd * (2.0 * density - 0.5 * FRAC_2_SQRT_PI);
    }
    Ok(())
}

/// Judges one quantity's forecasts of one step ahead, in order of time; a NaN rank is missing. The
/// checks are the first four Legendre components of the ranks (Neyman, 1937) and their lag-1 product.
pub fn judge(ranks: &[f64], crps: &[f64]) -> Result<Report> {
    check_length("crps", crps.len(), ranks.len())?;
    let template = "{}[{}] is {}, but must be between 0 and 1, or NaN if missing";
    check_each("ranks", ranks, template, |rank| rank.is_nan() || (0.0..=1.0).contains(&rank))?;
    let template = "{}[{}] is {}, but cannot be negative";
    check_each("crps", crps, template, |crps| crps.is_nan() || crps >= 0.0)?;
    let (mut sums, mut histogram, mut last) = ([0.0; 5], [0; BINS], 0.0);
    let (mut count, mut covered, mut total) = (0_usize, 0.0, 0.0);
    for (&rank, &crps) in ranks.iter().zip(crps).filter(|(rank, _)| !rank.is_nan()) {
        let x = 2.0 * rank - 1.0;
        let even = [1.5 * x * x - 0.5, (4.375 * x * x - 3.75) * x * x + 0.375];
        let terms = [x, even[0], (2.5 * x * x - 1.5) * x, even[1], x * last];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        histogram[((rank * BINS as f64) as usize).min(BINS - 1)] += 1;
        (count, covered, total, last) =
            (count + 1, covered + f64::from(x.abs() <= 0.9), total + crps, x);
    }
    let n = count as f64;
    let z: [f64; 5] =
        core::array::from_fn(|k| sums[k] * libm::sqrt([3.0, 5.0, 7.0, 9.0, 9.0][k] / n));
    // A bias shows in every check, and a wrong width in the shape too, so those come first.
    let verdict = match z.map(|z| if z.abs() > LIMIT { z.signum() } else { 0.0 }) {
        _ if count < FEWEST => Verdict::TooFew,
        [0.0, 0.0, 0.0, 0.0, 0.0] => Verdict::Calibrated,
        [1.0, ..] if z[0] >= 0.5 * z[1].abs() => Verdict::Low,
        [-1.0, ..] if -z[0] >= 0.5 * z[1].abs() => Verdict::High,
        [_, 1.0, ..] if z[1] >= z[4].abs() => Verdict::Narrow,
        [_, -1.0, ..] if -z[1] >= z[4].abs() => Verdict::Wide,
        [.., 0.0] => Verdict::Misshapen,
        _ => Verdict::Dependent,
    };
    let (crps, coverage) = (total / n, covered / n);
    Ok(Report {
        count,
        crps,
        coverage,
        bias: z[0],
        spread: z[1],
        dependence: z[4],
        histogram,
        verdict,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let finding = match self.verdict {
            Verdict::TooFew => {
                return write!(
                    f,
                    "{} forecasts are too few to judge; it takes {FEWEST}.",
                    self.count
                );
            }
            Verdict::Calibrated => "are calibrated, as far as their ranks show",
            Verdict::Low => "run low",
            Verdict::High => "run high",
            Verdict::Narrow => {
                "are too narrow: the model has too little noise, or the filter has collapsed"
            }
            Verdict::Wide => "are too wide: the model has too much noise",
            Verdict::Misshapen => "have the wrong skew or tails",
            Verdict::Dependent => {
                "have errors that foretell the next, so the model misses some dynamics"
            }
        };
        let (count, percent, crps) = (self.count, 100.0 * self.coverage, self.crps);
        write!(f, "The forecasts {finding}. Their 90% intervals hold {percent:.0}% of {count} ")?;
        write!(f, "observations, and their mean CRPS is {crps:.3e}.")
    }
}
