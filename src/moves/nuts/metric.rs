//! The linear map from coordinates in which the target is nearly a standard normal.

use super::vectors::{Vector, copy, each_part};
use crate::simd::Lanes;

/// Directions are applied this many at a time, which hides the latency of their sums.
pub(crate) const GROUP: usize = 4;

/// The map `D (I + U S U')`, with `D` and `S` diagonal and the columns of `U` orthonormal.
#[derive(Clone, Copy)]
pub(crate) struct Whitening<'m> {
    /// `D`, with zeros as padding.
    pub scale: &'m Vector,
    /// The columns of `U`, each as long as `scale`.
    pub directions: &'m Vector,
    /// `S`, which is 0 for a direction that only fills a group.
    pub stretch: &'m [[f64; GROUP]],
}

impl Whitening<'_> {
    /// Writes `(I + U S U') from`.
    #[inline(always)]
    fn stretch<V: Lanes<f64>>(&self, zero: V, from: &Vector, to: &mut Vector) {
        let width = from.len();
        let to = &mut to[..width];
        copy(zero, from, to);
        for (group, stretch) in self.stretch.iter().enumerate() {
            let group = &self.directions[group * GROUP * width..];
            let (a, b) = (&group[..width], &group[width..][..width]);
            let (c, d) = (&group[2 * width..][..width], &group[3 * width..][..width]);
            let mut sums = [zero; GROUP];
            each_part!(V, width, |i, at| {
                let value = zero.load(&from[i][at..]);
                for (sum, direction) in sums.iter_mut().zip([a, b, c, d]) {
                    *sum = zero.load(&direction[i][at..]).mul_add(value, *sum);
                }
            });
            for (sum, stretch) in sums.iter_mut().zip(stretch) {
                *sum = zero.splat(sum.sum() * stretch);
            }
            each_part!(V, width, |i, at| {
                let mut value = zero.load(&to[i][at..]);
                for (&weight, direction) in sums.iter().zip([a, b, c, d]) {
                    value = zero.load(&direction[i][at..]).mul_add(weight, value);
                }
                value.store(&mut to[i][at..]);
            });
        }
    }

    /// Takes half a step in the momentum, and then a whole one in the position.
    #[inline(always)]
    pub fn kick_and_drift<V: Lanes<f64>>(
        &self,
        zero: V,
        (step, force): (f64, &Vector),
        [momentum, spare]: [&mut Vector; 2],
        position: &mut Vector,
    ) {
        let (width, half, whole) = (position.len(), zero.splat(0.5 * step), zero.splat(step));
        let (force, momentum, scale) =
            (&force[..width], &mut momentum[..width], &self.scale[..width]);
        let diagonal = self.stretch.is_empty();
        each_part!(V, width, |i, at| {
            let moved = zero.load(&force[i][at..]).mul_add(half, zero.load(&momentum[i][at..]));
            moved.store(&mut momentum[i][at..]);
            if diagonal {
                drift(moved * whole, &scale[i][at..], &mut position[i][at..]);
            }
        });
        if !diagonal {
            self.stretch(zero, momentum, spare);
            each_part!(V, width, |i, at| {
                drift(zero.load(&spare[i][at..]) * whole, &scale[i][at..], &mut position[i][at..]);
            });
        }
    }

    /// Whitens a gradient into `force`, adds `step` times that to the momentum, and returns the
    /// kinetic energy.
    #[inline(always)]
    pub fn kick<V: Lanes<f64>>(
        &self,
        zero: V,
        (step, gradient): (f64, &Vector),
        [momentum, force, spare]: [&mut Vector; 3],
    ) -> f64 {
        let (width, step, mut squares) = (gradient.len(), zero.splat(step), zero);
        let (force, momentum, scale) =
            (&mut force[..width], &mut momentum[..width], &self.scale[..width]);
        let diagonal = self.stretch.is_empty();
        if !diagonal {
            each_part!(V, width, |i, at| {
                let scaled = zero.load(&gradient[i][at..]) * zero.load(&scale[i][at..]);
                scaled.store(&mut spare[i][at..]);
            });
            self.stretch(zero, &spare[..width], force);
        }
        each_part!(V, width, |i, at| {
            let pull = match diagonal {
                true => zero.load(&gradient[i][at..]) * zero.load(&scale[i][at..]),
                false => zero.load(&force[i][at..]),
            };
            let moved = pull.mul_add(step, zero.load(&momentum[i][at..]));
            pull.store(&mut force[i][at..]);
            moved.store(&mut momentum[i][at..]);
            squares = moved.mul_add(moved, squares);
        });
        0.5 * squares.sum()
    }
}

#[inline(always)]
fn drift<V: Lanes<f64>>(change: V, scale: &[f64], position: &mut [f64]) {
    change.mul_add(change.load(scale), change.load(position)).store(position);
}
