//! Gradients of the mean and variance in the inputs.

use super::features::Feature;
use super::predict::Column;
use super::{Gp, Outlook, Shape};
use crate::error::check_length;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Eight, PANEL, column, panels};
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Real, Result, Workspace};

/// The most runs at which slopes are sampled.
const SAMPLE: usize = 256;

layout! {
    /// Smaller than a tile, so `scratch_words` covers it.
    pub(super) struct Scratch<T>(shape: Shape) {
        column: u64 = [Column::<T>::words(shape)],
        slopes: Eight<T> = [panels(shape.capacity)],
        gaps: T = [shape.terms()],
        /// The latent mean's gradient in the features, and the latent variance's.
        pulls: T = [2, shape.features()],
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
        let (mean_pull, variance_pull) = scratch.pulls.split_at_mut(shape.features());
        let spread = of_variance.is_some() || self.mean_needs_variance();
        for (index, x) in x.chunks_exact(shape.dim).enumerate() {
            let place = index * shape.dim..(index + 1) * shape.dim;
            self.place_point(x, column.point);
            self.mean_gradient(level, column.point, slopes, mean_pull);
            let mut mix = [[T::ONE, T::ZERO], [T::ZERO, T::ONE]];
            variance_pull.fill(T::ZERO);
            if spread || self.is_skewed() {
                let (mean, mut variance) = (self.column_mean(level, &mut column, x), T::ZERO);
                if spread {
                    variance = self.variance_gradient(
                        level,
                        &mut column,
                        slopes,
                        scratch.gaps,
                        variance_pull,
                    );
                }
                if self.is_skewed() {
                    mix = self.output().sensitivities(mean, variance);
                }
            }
            let outs = [Some(&mut *of_mean), of_variance.as_deref_mut()].into_iter().flatten();
            for (out, by) in outs.zip(mix) {
                let slopes = self.input_slopes(x, [mean_pull, variance_pull], by);
                out[place.clone()].iter_mut().zip(slopes).for_each(|(out, slope)| *out = slope);
            }
        }
        Ok(())
    }

    /// The slopes in the inputs of something with these derivatives in the latent mean and
    /// variance, whose gradients in the features are `pulls`.
    fn input_slopes(&self, x: &[T], pulls: [&[T]; 2], by: [T; 2]) -> impl Iterator<Item = T> {
        self.scaled(x).enumerate().map(move |(input, z)| {
            let feature = self.parts.features.get(input);
            let stretch = feature.map_or(T::ONE, |f| Feature::read(f).warp.slope(z));
            let pull = by[0] * self.through_ridge(pulls[0], input)
                + by[1] * self.through_ridge(pulls[1], input);
            pull * stretch * self.parts.scale[input]
        })
    }

    /// The slope in a warped input, given those in the features.
    fn through_ridge(&self, pulls: &[T], input: usize) -> T {
        let feature = self.parts.features.get(input).map(Feature::read);
        pulls[input] + feature.map_or(T::ZERO, |feature| feature.ridge * pulls[self.shape.dim])
    }

    /// The latent mean's gradient in the features. Leaves the kernel's slopes in `slopes`.
    fn mean_gradient(&self, level: Level, point: &[T], slopes: &mut [Eight<T>], out: &mut [T]) {
        self.correlation().slope().column(level, self.parts.z, point, slopes);
        self.weighted_slope(level, self.weights(0), slopes, point, out);
        add_scaled(level, T::ONE, self.parts.beta.get(1..).unwrap_or_default(), out);
    }

    /// With `tᶜ = Gᶜ·k − Mᶜ·h`, the variance's slope is `−2 [(C⁻¹k − Σ tᶜGᶜ)·∂k + Σ tᶜMᶜ·∂h]`.
    /// Returns the latent variance.
    fn variance_gradient(
        &self,
        level: Level,
        column: &mut Column<'_, T>,
        slopes: &[Eight<T>],
        gaps: &mut [T],
        out: &mut [T],
    ) -> T {
        for (term, gap) in gaps.iter_mut().enumerate() {
            *gap = self.column_trend_gap(level, column, term);
        }
        let weights = &mut column.values[..panels(self.runs)];
        column::forward(level, self.parts.factor, &[], weights);
        let known = dot(level, weights.as_flattened(), weights.as_flattened());
        let variance = self.latent_variance()(T::ONE + dot(level, gaps, gaps) - known);
        column::backward(level, self.parts.factor, weights);
        for (term, &gap) in gaps.iter().enumerate() {
            add_scaled(level, -gap, self.weights(term + 1), weights.as_flattened_mut());
        }
        self.weighted_slope(level, weights.as_flattened(), slopes, column.point, out);
        for (term, &gap) in gaps.iter().enumerate() {
            add_scaled(level, gap, &self.whitener(term)[1..], out);
        }
        let factor = T::of(-2.0) * self.widened_variance();
        out.iter_mut().for_each(|slope| *slope *= factor);
        variance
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
        let (z, dim, correlation) = (self.parts.z, self.shape.features(), self.correlation());
        let lift = correlation.lift();
        dispatch!(level, T, |zero| for (input, out) in out.iter_mut().enumerate() {
            // A remote point's slopes are all zero, and its gaps must not overflow.
            let cap = T::of(if T::DOUBLE { 1e300 } else { 1e37 });
            let at = zero.splat(point[input].smaller(cap).larger(-cap));
            let mut sum = zero;
            for (panel, (weights, slopes)) in weights.chunks_exact(PANEL).zip(slopes).enumerate() {
                for part in (0..PANEL).step_by(zero.len()) {
                    let gap = zero.load(&z[panel * dim + input][part..]) - at;
                    let mut slope = zero.load(&slopes[part..]);
                    if correlation.is_product() {
                        let half = Feature::read(&self.parts.features[input])
                            .half_slope(slope + zero.splat(lift), gap);
                        slope = half + half;
                    }
                    sum = (zero.load(&weights[part..]) * slope).mul_add(gap, sum);
                }
            }
            *out = sum.sum();
        });
    }
}

impl Gp<'_, f64> {
    /// Adds to each column of `out` a function of the prediction of a run, and then its gradient.
    /// `function` also gives its derivatives in the latent mean and standard deviation.
    pub(crate) fn add_with_gradient(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        out: &mut [f64],
        function: &dyn Fn(&Outlook) -> (f64, [f64; 2]),
    ) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        self.require_factor()?;
        self.check_reach(x)?;
        let scratch = Scratch::carve(work.take(Scratch::<f64>::words(shape))?, shape);
        let mut column = Column::carve(scratch.column, shape);
        let slopes = &mut scratch.slopes[..panels(self.runs)];
        let (mean_pull, variance_pull) = scratch.pulls.split_at_mut(shape.features());
        for (x, out) in x.chunks_exact(shape.dim).zip(out.chunks_exact_mut(shape.dim + 1)) {
            let mean = self.column_mean(level, &mut column, x);
            self.mean_gradient(level, column.point, slopes, mean_pull);
            let variance =
                self.variance_gradient(level, &mut column, slopes, scratch.gaps, variance_pull);
            let outlook = self.outlook(mean, variance + self.noise());
            let (value, [by_mean, by_sd]) = function(&outlook);
            let by = [by_mean, 0.5 * by_sd / outlook.sd];
            let found =
                [value].into_iter().chain(self.input_slopes(x, [mean_pull, variance_pull], by));
            out.iter_mut().zip(found).for_each(|(sum, term)| *sum += term);
        }
        Ok(())
    }

    /// Shows `visit` the latent mean's slopes at a sample of the runs, per span of each warped input.
    pub(super) fn slopes_at_runs(
        &self,
        level: Level,
        memory: &mut [u64],
        mut visit: impl FnMut(&[f64]),
    ) {
        let (scratch, dim) = (Scratch::carve(memory, self.shape), self.shape.dim);
        let point = Column::carve(scratch.column, self.shape).point;
        let (pulls, slopes) = scratch.pulls.split_at_mut(point.len());
        for row in (0..self.runs).step_by(self.runs.div_ceil(SAMPLE)) {
            let features = &self.parts.z[row / PANEL * point.len()..];
            point.iter_mut().zip(features).for_each(|(z, runs)| *z = runs[row % PANEL]);
            self.mean_gradient(level, point, &mut scratch.slopes[..panels(self.runs)], pulls);
            for (input, slope) in slopes[..dim].iter_mut().enumerate() {
                *slope = self.through_ridge(pulls, input) * self.scaled_span(input);
            }
            visit(&slopes[..dim]);
        }
    }
}
