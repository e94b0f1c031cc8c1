//! From a batch of simulated summaries to their losses. A failed run's loss is NaN.

use crate::dist::{Family, Stored};
use crate::error::coded;
use crate::simd::{Lanes, dispatch};
use crate::{Level, MICROCONTROLLER, Real, Result};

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
        dispatch!(level, T, |zero| match (self, observed, scale) {
            (Self::User, ..) => losses.copy_from_slice(outputs),
            _ if MICROCONTROLLER => {
                for (loss, output) in losses.iter_mut().zip(outputs.chunks_exact(observed.len())) {
                    *loss = self.with_care(observed, scale, output);
                }
            }
            (_, &[observed], &[scale]) => {
                for (loss, &output) in losses.iter_mut().zip(outputs) {
                    let gap = (output - observed).magnitude();
                    *loss =
                        if scale == T::ONE { gap } else { gap / scale } + nan_unless_finite(output);
                }
            }
            _ => {
                let gauge = Gauge::new(zero, observed, scale);
                let (dim, safe) = (observed.len(), T::of(if T::DOUBLE { 1e280 } else { 1e28 }));
                for (run, loss) in losses.iter_mut().enumerate() {
                    let rest = &outputs[run * dim..];
                    let (squares, largest) = gauge.gaps(zero, rest);
                    let squares = squares.sum();
                    *loss = match self {
                        _ if !(squares < safe && squares * safe > T::ONE) => {
                            self.with_care(observed, scale, &rest[..dim])
                        }
                        Self::Maximum => largest.largest(),
                        _ => squares.root(),
                    };
                }
            }
        });
    }

    /// For a run that may have failed, or whose squares may overflow or underflow.
    fn with_care<T: Real>(self, observed: &[T], scale: &[T], output: &[T]) -> T {
        if !output.iter().all(|value| value.finite()) {
            return T::NAN;
        }
        let gaps =
            (0..output.len()).map(|row| ((output[row] - observed[row]) / scale[row]).magnitude());
        let largest = gaps.clone().fold(T::ZERO, T::larger);
        if self == Self::Maximum || largest == T::ZERO || !largest.finite() {
            return largest;
        }
        largest * gaps.map(|gap| (gap / largest) * (gap / largest)).sum::<T>().root()
    }
}

/// The observed summaries and their scales, as whole vectors and then one that may be short.
struct Gauge<'a, T, V> {
    observed: &'a [T],
    scale: &'a [T],
    scaled: bool,
    last_observed: V,
    last_scale: V,
    /// 0 in the lanes of the last vector that are in use, and 1 in the others.
    unused: V,
}

impl<'a, T: Real, V: Lanes<T>> Gauge<'a, T, V> {
    #[inline(always)]
    fn new(zero: V, observed: &'a [T], scale: &'a [T]) -> Self {
        let whole = (observed.len() - 1) / V::LEN * V::LEN;
        Self {
            observed: &observed[..whole],
            scale: &scale[..whole],
            scaled: scale.iter().any(|&scale| scale != T::ONE),
            last_observed: zero.load_some(&observed[whole..], T::ZERO),
            last_scale: zero.load_some(&scale[whole..], T::ONE),
            unused: zero.load_some(&[T::ZERO; 8][..observed.len() - whole], T::ONE),
        }
    }

    /// For the run at the start of `outputs`, each lane's sum of squared gaps and its largest gap.
    #[inline(always)]
    fn gaps(&self, zero: V, outputs: &[T]) -> (V, V) {
        let (outputs, last) = outputs.split_at(self.observed.len());
        // Reading on into the next run is quicker than a short load.
        let gap = self.scaled(zero.load_some(last, T::ZERO) - self.last_observed, self.last_scale);
        let gap = self.unused.if_at_most(zero, gap, zero);
        let (mut squares, mut largest) = (gap * gap, gap.max(-gap));
        let [outputs, observed, scale] =
            [outputs, self.observed, self.scale].map(|all| all.chunks_exact(V::LEN));
        for ((output, observed), scale) in outputs.zip(observed).zip(scale) {
            let gap = self.scaled(zero.load(output) - zero.load(observed), zero.load(scale));
            (squares, largest) = (gap.mul_add(gap, squares), largest.max(gap.max(-gap)));
        }
        (squares, largest)
    }

    #[inline(always)]
    fn scaled(&self, gap: V, scale: V) -> V {
        if self.scaled { gap / scale } else { gap }
    }
}

#[inline(always)]
fn nan_unless_finite<T: Real>(value: T) -> T {
    value * T::ZERO
}

/// Each run's loss is minus the log of its errors' density over the highest that it could be.
pub(super) fn surprise<T: Real>(
    level: Level,
    errors: &[Stored],
    observed: &[T],
    outputs: &[T],
    losses: &mut [T],
) -> Result<()> {
    losses.fill(T::ZERO);
    for (index, (error, &observed)) in errors.iter().zip(observed).enumerate() {
        let error = error.get()?;
        let outputs = (&outputs[index..], errors.len());
        if let (Family::Normal, &[mean, sd]) = (error.family(), error.parameters())
            && !MICROCONTROLLER
        {
            let precision = 1.0 / sd;
            dispatch!(level, T, |_zero| add_losses(losses, observed, outputs, |gap| {
                let z = (gap - mean) * precision;
                0.5 * z * z
            }));
        } else {
            let peak = error.log_kernel(error.mode());
            add_losses(losses, observed, outputs, |gap| peak - error.log_kernel(gap));
        }
    }
    Ok(())
}

#[inline(always)]
fn add_losses<T: Real>(
    losses: &mut [T],
    observed: T,
    (outputs, stride): (&[T], usize),
    loss_of: impl Fn(f64) -> f64,
) {
    for (run, loss) in losses.iter_mut().enumerate() {
        let output = outputs[run * stride];
        *loss += T::of(loss_of((observed - output).wide())) + nan_unless_finite(output);
    }
}
