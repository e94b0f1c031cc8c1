//! Copies of an emulator for small devices: trimmed, perhaps mean-only, perhaps in `f32`.
//!
//! Rounding a fitted emulator to `f32` usually ruins it, because its weights are large and cancel.
//! So an `f32` export refits with larger and larger nuggets, and keeps whichever rounded copy
//! comes closest to the original.

use super::block::{Parts, Variances};
use super::{Contents, Gp, Kernel, Options, Shape, Tile, fit};
use crate::design::sobol;
use crate::linalg::{Row, TILE, panels};
use crate::memory::{Object, layout};
use crate::real::check_option;
use crate::{Level, Real, Result, Workspace, ensure};

/// The least relative nuggets that are tried. The first keeps the emulator as it is.
const FLOORS: [f64; 7] = [0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
/// Sobol' points in the training range at which a copy is checked, besides the runs.
const CHECKS: usize = 43 * TILE;
/// The largest relative error of a usable standard deviation.
const SD_TOLERANCE: f64 = 0.25;

/// What to export.
#[derive(Clone, Copy, Debug)]
pub struct ExportOptions {
    /// Whether to keep the factor, which variances need.
    pub contents: Contents,
    /// The largest acceptable error of the mean, as a share of the outputs' standard deviation.
    pub tolerance: f64,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { contents: Contents::Full, tolerance: 0.05 }
    }
}

/// How well an export holds up, at the runs and at 1,032 Sobol' points between them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExportReport {
    /// The worst gap between its mean and the original's, in the output's units.
    pub mean_error: f64,
    /// That gap as a share of the outputs' standard deviation.
    pub relative_error: f64,
    /// The worst relative gap between its standard deviation for a new observation and that of
    /// the same refit in `f64`. It is 0 for a mean-only export.
    pub sd_error: f64,
    /// Its nugget and jitter together.
    pub nugget: f64,
}

layout! {
    struct Scratch<T>(shapes: (Shape, Shape)) {
        fit: u64 = [fit::Scratch::words(shapes.0)],
        copy: u64 = [shapes.1.block_words::<T>()],
        best: u64 = [shapes.1.block_words::<T>()],
        tile: u64 = [Tile::<f64>::words(shapes.0)],
        points: f64 = [TILE, shapes.0.dim],
        rounded: T = [TILE, shapes.0.dim],
    }
}

impl Gp<'_, f64> {
    /// The shape of an export, which has no spare capacity.
    pub fn export_shape(&self, contents: Contents) -> Shape {
        Shape { capacity: self.runs, contents, ..self.shape }
    }

    /// Scratch for [`Self::export`].
    pub fn export_words<T: Real>(&self, contents: Contents) -> usize {
        Workspace::padded(Scratch::<T>::words((self.shape, self.export_shape(contents))))
    }

    /// Writes a copy in precision `T` to `block`, or refuses if no copy is accurate enough.
    pub fn export<T: Real>(
        &self,
        work: &mut Workspace<'_>,
        options: &ExportOptions,
        block: &mut [u64],
    ) -> Result<ExportReport> {
        let (level, (x, y), dim) = (work.level, self.training()?, self.shape.dim);
        check_option("tolerance", options.tolerance, options.tolerance >= 0.0, "at least 0")?;
        let shapes = (self.shape, self.export_shape(options.contents));
        let words = Gp::<T>::fit_in(block, shapes.1)?;
        self.check_magnitudes::<T>()?;
        let mut scratch = Scratch::<T>::carve(work.take(Scratch::<T>::words(shapes))?, shapes);
        let (lengthscale, stated) = self.parts.stated.split_at(dim);
        let (variance, nugget) = (stated[0], stated[1]);
        let kernel = if self.output().chose_kernel { Kernel::Automatic } else { self.kernel };
        let refit = Options { kernel, lengthscale, variance, nugget, restarts: 0 };

        let mut best = None::<ExportReport>;
        for &floor in &FLOORS[..if T::DOUBLE { 1 } else { FLOORS.len() }] {
            let memory = core::mem::take(&mut scratch.fit);
            let source = match floor {
                0.0 => Ok(*self),
                _ => fit::Scratch::carve(memory, self.shape)
                    .fit((level, crate::simd::Watch::NONE), self.shape, &refit, floor, (x, y))
                    .and_then(Gp::view),
            }?;
            source.round_into::<T>(shapes.1, scratch.copy)?;
            let report = self.compare(level, &source, &mut scratch)?;
            let usable = report.sd_error <= SD_TOLERANCE
                && report.mean_error.is_finite()
                && source.check_magnitudes::<T>().is_ok();
            if usable && best.is_none_or(|best| report.mean_error < best.mean_error) {
                scratch.best.copy_from_slice(scratch.copy);
                best = Some(report);
            }
            scratch.fit = memory;
        }
        let error = best.map_or(f64::INFINITY, |best| best.relative_error);
        ensure!(
            best.is_some() && error <= options.tolerance,
            Numerical,
            "f32 cannot carry this emulator: its best copy is out by {} of the outputs' sd, and tolerance is {}",
            error,
            options.tolerance
        );
        block[..words].copy_from_slice(scratch.best);
        Ok(best.unwrap_or_default())
    }

    /// Refuses scales that would overflow or vanish in `T`, which no refit can mend.
    fn check_magnitudes<T: Real>(&self) -> Result<()> {
        let (parts, total) = (self.parts, self.variance() + self.nugget() + self.jitter());
        for (name, values) in [
            ("variance", &[self.variance(), total][..]),
            ("length scale", parts.lengthscale),
            ("inverse length scale", parts.scale),
        ] {
            for &value in values {
                ensure!(
                    T::DOUBLE || (value as f32).is_normal(),
                    Numerical,
                    "f32 cannot hold this emulator's {} of {}; rescale the data",
                    name,
                    value
                );
            }
        }
        Ok(())
    }

    /// Copies every section into a block of any capacity that holds the runs.
    pub(super) fn round_into<T: Real>(&self, shape: Shape, block: &mut [u64]) -> Result<()> {
        fn round<T: Real>(to: &mut [T], from: &[f64]) {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = T::of(from));
        }
        Gp::<T>::create(block, shape.extents())?;
        let (to, from) = (Parts::<T>::carve(block, shape), self.parts);
        to.summary.copy_from_slice(from.summary);
        to.stated.copy_from_slice(&from.stated[..to.stated.len()]);
        to.order.iter_mut().zip(from.order).for_each(|(to, &from)| *to = from);
        for (index, weights) in to.weights.chunks_exact_mut(panels(shape.capacity)).enumerate() {
            round(weights.as_flattened_mut(), self.weights(index));
        }
        for (to, from) in [
            (to.variances.as_flattened_mut(), from.variances.as_flattened()),
            (to.z.as_flattened_mut(), from.z.as_flattened()),
            (to.factor.as_flattened_mut(), from.factor.as_flattened()),
            (
                to.inverses.as_flattened_mut().as_flattened_mut(),
                from.inverses.as_flattened().as_flattened(),
            ),
            (to.output.as_flattened_mut(), from.output.as_flattened()),
            (to.features.as_flattened_mut(), from.features.as_flattened()),
            (to.lower, from.lower),
            (to.upper, from.upper),
            (to.lengthscale, from.lengthscale),
            (to.centre, from.centre),
            (to.scale, from.scale),
            (to.beta, from.beta),
            (to.whitener, from.whitener),
            (to.x, from.x),
            (to.y, from.y),
        ] {
            round(to, from);
        }
        Ok(())
    }

    /// Measures `scratch.copy`: its mean against this emulator's, and its spread against `source`'s.
    fn compare<T: Real>(
        &self,
        level: Level,
        source: &Gp<'_>,
        scratch: &mut Scratch<'_, T>,
    ) -> Result<ExportReport> {
        let (copy, (x, y), dim) = (Gp::<T>::view(scratch.copy)?, self.training()?, self.shape.dim);
        let Variances { nugget, jitter, .. } = source.variances();
        let mut report = ExportReport { nugget: nugget + jitter, ..ExportReport::default() };
        // Unlike `max`, this keeps a NaN.
        let worsen = |worst: &mut f64, error: f64| {
            *worst = if error > *worst || error.is_nan() { error } else { *worst }
        };
        for first in (0..CHECKS + self.runs).step_by(TILE) {
            let points = match first.checked_sub(CHECKS) {
                Some(run) => &x[run * dim..x.len().min((run + TILE) * dim)],
                None => self.check_points_from(first, scratch.points)?,
            };
            scratch.rounded.iter_mut().zip(points).for_each(|(to, &from)| *to = T::of(from));
            let (mut tile, count) = (Tile::carve(scratch.tile, self.shape), points.len() / dim);
            let mean = self.tile_expectation(level, &mut tile, points);
            source.tile_mean(level, &mut tile, points.chunks_exact(dim));
            let variance = source.tile_variance(level, &mut tile, count, self.runs);

            let mut tile = Tile::carve(scratch.tile, copy.shape);
            let rounded = &scratch.rounded[..points.len()];
            let copy_mean = copy.tile_expectation(level, &mut tile, rounded);
            (0..count).for_each(|lane| {
                worsen(&mut report.mean_error, (copy_mean[lane].wide() - mean[lane]).abs())
            });
            if copy.shape.contents == Contents::Full && !T::DOUBLE {
                copy.tile_mean(level, &mut tile, rounded.chunks_exact(dim));
                let copy_variance = copy.tile_variance(level, &mut tile, count, self.runs);
                for lane in 0..count {
                    let ratio = (copy_variance[lane].wide() + report.nugget)
                        / (variance[lane] + report.nugget);
                    worsen(&mut report.sd_error, (libm::sqrt(ratio) - 1.0).abs());
                }
            }
        }
        let mean = y.iter().sum::<f64>() / y.len() as f64;
        let sd =
            libm::sqrt(y.iter().map(|y| (y - mean) * (y - mean)).sum::<f64>() / y.len() as f64);
        let unit = if sd > 1e-14 * mean.abs() { sd } else { mean.abs().max(f64::MIN_POSITIVE) };
        Ok(ExportReport { relative_error: report.mean_error / unit, ..report })
    }

    fn check_points_from<'p>(&self, first: usize, points: &'p mut [f64]) -> Result<&'p [f64]> {
        sobol(self.shape.dim, 0, first as u64, points)?;
        for (x, (lower, upper)) in
            points.iter_mut().zip(self.parts.lower.iter().zip(self.parts.upper).cycle())
        {
            *x = lower + *x * (upper - lower);
        }
        Ok(points)
    }
}

impl<T: Real> Gp<'_, T> {
    /// What [`Self::mean`] gives at up to 24 points.
    fn tile_expectation(&self, level: Level, tile: &mut Tile<'_, T>, x: &[T]) -> Row<T> {
        let (dim, count) = (self.shape.dim, x.len() / self.shape.dim);
        let (mut mean, mut variance) =
            (self.tile_mean(level, tile, x.chunks_exact(dim)), [T::ZERO; TILE]);
        if self.mean_needs_variance() {
            variance = self.tile_variance(level, tile, count, self.runs);
        }
        self.restore_moments(level, T::ZERO, &mut mean[..count], &mut variance[..count]);
        mean
    }
}
