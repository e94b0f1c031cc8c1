//! Gradients of the mean and variance in the inputs.

use super::predict::Column;
use super::{Gp, Shape};
use crate::error::check_length;
use crate::linalg::vector::add_scaled;
use crate::linalg::{Eight, PANEL, column, panels};
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Real, Result, Workspace};

layout! {
    /// Smaller than a tile, so `scratch_words` covers it.
    struct Scratch<T>(shape: Shape) {
        column: u64 = [Column::<T>::words(shape)],
        slopes: Eight<T> = [panels(shape.capacity)],
        gaps: T = [shape.terms()],
    }
}

impl<T: Real> Gp<'_, T> {
    /// The gradient of the mean, and if asked that of the variance, at each column of `x`. Both
    /// have the shape of `x`.
    pub fn gradient(
        &self,
        work: &mut Workspace<'_>,
        x: &[T],
        of_mean: &mut [T],
        mut of_variance: Option<&mut [T]>,
    ) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        self.check_points(x)?;
        self.check_reach(x)?;
        check_length("mean_gradient", of_mean.len(), x.len())?;
        if let Some(of_variance) = &of_variance {
            self.require_factor()?;
            check_length("variance_gradient", of_variance.len(), x.len())?;
        }
        let scratch = Scratch::carve(work.take(Scratch::<T>::words(shape))?, shape);
        let mut column = Column::carve(scratch.column, shape);
        let slopes = &mut scratch.slopes[..panels(self.runs)];
        for (index, x) in x.chunks_exact(shape.dim).enumerate() {
            let place = index * shape.dim..(index + 1) * shape.dim;
            column.point.iter_mut().zip(self.scaled(x)).for_each(|(slot, z)| *slot = z);
            self.kernel.slope().column(level, self.parts.z, column.point, slopes);

            let out = &mut of_mean[place.clone()];
            self.weighted_slope(level, self.weights(0), slopes, column.point, out);
            add_scaled(level, T::ONE, self.parts.beta.get(1..).unwrap_or_default(), out);
            out.iter_mut().zip(self.parts.scale).for_each(|(slope, &scale)| *slope *= scale);

            if let Some(of_variance) = &mut of_variance {
                self.column_mean(level, &mut column, x);
                self.variance_gradient(
                    level,
                    &mut column,
                    slopes,
                    scratch.gaps,
                    &mut of_variance[place],
                );
            }
        }
        Ok(())
    }

    /// With `tᶜ = Gᶜ·k − Mᶜ·h`, the variance's slope is `−2 [(C⁻¹k − Σ tᶜGᶜ)·∂k + Σ tᶜMᶜ·∂h]`.
    fn variance_gradient(
        &self,
        level: Level,
        column: &mut Column<'_, T>,
        slopes: &[Eight<T>],
        gaps: &mut [T],
        out: &mut [T],
    ) {
        for (term, gap) in gaps.iter_mut().enumerate() {
            *gap = self.column_trend_gap(level, column, term);
        }
        let weights = &mut column.values[..panels(self.runs)];
        column::forward(level, self.parts.factor, &[], weights);
        column::backward(level, self.parts.factor, weights);
        for (term, &gap) in gaps.iter().enumerate() {
            add_scaled(level, -gap, self.weights(term + 1), weights.as_flattened_mut());
        }
        self.weighted_slope(level, weights.as_flattened(), slopes, column.point, out);
        for (term, &gap) in gaps.iter().enumerate() {
            add_scaled(level, gap, &self.whitener(term)[1..], out);
        }
        let factor = T::of(-2.0) * self.variance();
        out.iter_mut().zip(self.parts.scale).for_each(|(slope, &scale)| *slope *= factor * scale);
    }

    /// The gradient in `z` of `weights·k`.
    fn weighted_slope(
        &self,
        level: Level,
        weights: &[T],
        slopes: &[Eight<T>],
        point: &[T],
        out: &mut [T],
    ) {
        let (z, dim) = (self.parts.z, self.shape.dim);
        dispatch!(level, T, |zero| for (input, out) in out.iter_mut().enumerate() {
            // A remote point's slopes are all zero, and its gaps must not overflow.
            let cap = T::of(if T::DOUBLE { 1e300 } else { 1e37 });
            let at = zero.splat(point[input].smaller(cap).larger(-cap));
            let mut sum = zero;
            for (panel, (weights, slopes)) in weights.chunks_exact(PANEL).zip(slopes).enumerate() {
                for part in (0..PANEL).step_by(zero.len()) {
                    let pull = zero.load(&weights[part..]) * zero.load(&slopes[part..]);
                    sum = pull.mul_add(zero.load(&z[panel * dim + input][part..]) - at, sum);
                }
            }
            *out = sum.sum();
        });
    }
}
