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
    pub fn stretch<V: Lanes<f64>>(&self, zero: V, from: &Vector, to: &mut Vector) {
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

    /// Adds `step` times the image of `whitened` to `position`.
    #[inline(always)]
    pub fn displace<V: Lanes<f64>>(
        &self,
        zero: V,
        (step, whitened): (f64, &Vector),
        spare: &mut Vector,
        position: &mut Vector,
    ) {
        let (width, step) = (position.len(), zero.splat(step));
        let whitened = if self.stretch.is_empty() {
            whitened
        } else {
            self.stretch(zero, whitened, spare);
            spare
        };
        let (whitened, scale) = (&whitened[..width], &self.scale[..width]);
        each_part!(V, width, |i, at| {
            let velocity = zero.load(&whitened[i][at..]) * zero.load(&scale[i][at..]);
            velocity.mul_add(step, zero.load(&position[i][at..])).store(&mut position[i][at..]);
        });
    }

    /// Writes a gradient in the whitened coordinates.
    #[inline(always)]
    pub fn pull_back<V: Lanes<f64>>(
        &self,
        zero: V,
        gradient: &Vector,
        spare: &mut Vector,
        force: &mut Vector,
    ) {
        let width = gradient.len();
        let scaled = if self.stretch.is_empty() { &mut *force } else { &mut *spare };
        let (scaled, scale) = (&mut scaled[..width], &self.scale[..width]);
        each_part!(V, width, |i, at| {
            (zero.load(&gradient[i][at..]) * zero.load(&scale[i][at..]))
                .store(&mut scaled[i][at..]);
        });
        if !self.stretch.is_empty() {
            self.stretch(zero, spare, force);
        }
    }
}
