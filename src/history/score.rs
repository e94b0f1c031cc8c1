//! Implausibility from predictions that the caller already has.

use super::MAX_OUTPUTS;
use crate::error::{check_columns, check_count, check_length};
use crate::real::{check_each, check_finite, check_not_negative, check_option};
use crate::{Real, Result};

/// An observed output, and how far the simulator may be from it at the best input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation<T = f64> {
    /// What was measured.
    pub value: T,
    /// The variance of the measurement's error.
    pub variance: T,
    /// The variance of the simulator's discrepancy from reality.
    pub discrepancy: T,
}

impl<T: Real> Observation<T> {
    /// Refuses a value that is not finite, or a variance that is negative.
    pub fn check(&self) -> Result<()> {
        check_option("observed", self.value, self.value.finite(), "finite")?;
        [("observation_variance", self.variance), ("discrepancy_variance", self.discrepancy)]
            .into_iter()
            .try_for_each(|(name, variance)| {
                check_option(
                    name,
                    variance,
                    variance >= T::ZERO && variance.finite(),
                    "finite and at least 0",
                )
            })
    }

    /// `|value − mean|` in standard deviations of the three errors together. If all are zero, an
    /// exact match scores 0 and anything else +∞. It never rises with `emulator_variance`.
    #[inline(always)]
    pub fn implausibility(&self, mean: T, emulator_variance: T) -> T {
        let gap = (self.value - mean).magnitude();
        let sd = (emulator_variance + (self.variance + self.discrepancy)).root();
        if gap == T::ZERO { gap } else { gap / sd }
    }
}

/// Scores predictions, which have a column for each point and a row for each observation.
pub fn implausibility<T: Real>(
    observations: impl ExactSizeIterator<Item = Observation<T>> + Clone,
    mean: &[T],
    variance: &[T],
    scores: &mut [T],
) -> Result<()> {
    let outputs = check_count("outputs", observations.len() as u64, 1, MAX_OUTPUTS)?;
    check_columns("mean", mean.len(), outputs)?;
    check_length("variance", variance.len(), mean.len())?;
    check_length("scores", scores.len(), mean.len())?;
    observations.clone().try_for_each(|observation| observation.check())?;
    check_finite("mean", mean)?;
    check_not_negative("variance", variance)?;
    let predictions = mean.iter().zip(variance).zip(observations.cycle());
    for (score, ((&mean, &variance), observation)) in scores.iter_mut().zip(predictions) {
        *score = observation.implausibility(mean, variance);
    }
    Ok(())
}

/// The `nth` largest score in each column; 1 gives the largest. O(`nth` × outputs) a column.
pub fn nth_largest<T: Real>(scores: &[T], outputs: usize, nth: usize, out: &mut [T]) -> Result<()> {
    check_count("outputs", outputs as u64, 1, MAX_OUTPUTS)?;
    check_count("nth", nth as u64, 1, outputs)?;
    check_length("out", out.len(), check_columns("scores", scores.len(), outputs)?)?;
    check_each("scores", scores, "{}[{}] is {}, but must be at least 0", |score| score >= T::ZERO)?;
    for (out, column) in out.iter_mut().zip(scores.chunks_exact(outputs)) {
        let mut level = column.iter().fold(T::ZERO, |top, &score| top.larger(score));
        while nth > 1 && column.iter().filter(|&&score| score >= level).count() < nth {
            let below = column.iter().filter(|&&score| score < level);
            level = below.fold(T::ZERO, |top, &score| top.larger(score));
        }
        *out = level;
    }
    Ok(())
}
