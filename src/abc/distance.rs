//! From a batch of simulated summaries to their losses. A failed run's loss is NaN.

use crate::dist::Stored;
use crate::error::coded;
use crate::simd::dispatch;
use crate::{Level, Real, Result};

coded! {
    /// How simulated summaries are compared with the observed ones, after any scaling.
    Distance, "distance" {
        /// The root of the sum of squared differences.
        Euclidean = 1,
        /// The largest absolute difference.
        Maximum = 2,
        /// The simulator writes its own distance, from 0 to +∞.
        User = 3,
    }
}

impl Distance {
    pub(super) fn measure<T: Real>(
        self,
        level: Level,
        observed: &[T],
        scale: &[T],
        outputs: &[T],
        losses: &mut [T],
    ) {
        dispatch!(level, T, |_zero| match (self, observed, scale) {
            (Self::User, ..) => losses.copy_from_slice(outputs),
            (_, &[observed], &[scale]) if scale == T::ONE => {
                for (loss, &output) in losses.iter_mut().zip(outputs) {
                    *loss = (output - observed).magnitude() + nan_unless_finite(output);
                }
            }
            _ => {
                for (loss, output) in losses.iter_mut().zip(outputs.chunks_exact(observed.len())) {
                    *loss = self.between(observed, scale, output);
                }
            }
        });
    }

    #[inline(always)]
    fn between<T: Real>(self, observed: &[T], scale: &[T], output: &[T]) -> T {
        let gap = |index: usize| ((output[index] - observed[index]) / scale[index]).magnitude();
        let (mut largest, mut squares, mut fault) = (T::ZERO, T::ZERO, T::ZERO);
        for (index, &value) in output.iter().enumerate() {
            largest = largest.larger(gap(index));
            squares += gap(index) * gap(index);
            fault += nan_unless_finite(value);
        }
        let safe = T::of(if T::DOUBLE { 1e140 } else { 1e14 });
        fault
            + if self == Self::Maximum || largest == T::ZERO || !largest.finite() {
                largest
            } else if largest < safe && largest * safe > T::ONE {
                squares.root()
            } else {
                // The squares have overflowed or underflowed.
                let relative = (0..output.len()).map(|index| gap(index) / largest);
                largest * relative.map(|gap| gap * gap).sum::<T>().root()
            }
    }
}

#[inline(always)]
fn nan_unless_finite<T: Real>(value: T) -> T {
    value * T::ZERO
}

/// Each run's loss is minus the log of its errors' density over the highest that it could be.
pub(super) fn surprise<T: Real>(
    errors: &[Stored],
    observed: &[T],
    outputs: &[T],
    losses: &mut [T],
) -> Result<()> {
    losses.fill(T::ZERO);
    for (index, (error, &observed)) in errors.iter().zip(observed).enumerate() {
        let error = error.get()?;
        let peak = error.log_kernel(error.mode());
        for (loss, &output) in losses.iter_mut().zip(outputs[index..].iter().step_by(errors.len()))
        {
            *loss += T::of(peak - error.log_kernel((observed - output).wide()))
                + nan_unless_finite(output);
        }
    }
    Ok(())
}
