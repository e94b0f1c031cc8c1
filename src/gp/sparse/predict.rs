//! Predictions: the inducing runs' latent moments, corrected by the neighbours and calibrated, and
//! then turned back into the user's units.

use super::Sparse;
use super::block::{Extents, Settings};
use super::grain::Grain;
use super::local::{Field, Latent, Neighbourhood};
use super::tree::Tree;
use crate::error::check_length;
use crate::gp::{ESTIMATE, Gp, Outlook, standardise};
use crate::math::normal;
use crate::real::{check_finite, check_option};
use crate::rng::Stream;
use crate::{Level, Result, Workspace};
use libm::sqrt;

/// The share of a lack of fit that is [`Grain`].
const FINE: f64 = 0.75;

impl Extents {
    /// Scratch on top of what the part needs.
    pub(crate) const fn scratch_words(self) -> usize {
        Workspace::padded(Neighbourhood::words(self.width))
    }
}

impl Settings {
    /// From the inducing runs' mean and variance, and the residual that neighbours predict.
    pub(super) fn combine(
        &self,
        basis: &Gp<'_>,
        (mean, variance): (f64, f64),
        residual: Option<Latent>,
    ) -> Latent {
        let scale = self.scale(variance);
        // Away from the runs, nothing is known that would narrow the inducing runs' variance.
        let missing = if residual.is_some() { 1.0 } else { (1.0 - scale).max(0.0) };
        let remote = missing * (variance - self.usual).max(0.0);
        let rest = residual.unwrap_or(Latent { mean: 0.0, variance, noise: basis.noise() });
        let (mean, nugget) = (mean + rest.mean, scale * rest.noise);
        let noise = if self.noise == ESTIMATE { nugget } else { self.noise };
        let rounding = 4.0 * f64::EPSILON * (mean.abs() + sqrt(basis.variance()));
        let variance = scale * rest.variance + (nugget - noise).max(0.0) + remote;
        Latent { mean, variance: variance + rounding * rounding, noise }
    }

    /// The share of a point's variance that is [`Grain`], given that of the inducing runs. What
    /// is left after all the runs varies over far shorter distances than the inducing runs' errors,
    /// unless it comes from noise, or the point is away from the runs.
    fn fine_share(&self, variance: f64) -> f64 {
        let lack_of_fit = (self.noise == 0.0 || self.rate > 0.0) && self.usual > 0.0;
        if lack_of_fit { FINE * (self.usual / variance).min(1.0) } else { 0.0 }
    }
}

impl Latent {
    fn spread(self, noisy: bool) -> f64 {
        self.variance + if noisy { self.noise } else { 0.0 }
    }

    /// The mean and variance in the user's units, of a run if `noisy`.
    pub(super) fn moments(self, level: Level, basis: &Gp<'_>, noisy: bool) -> (f64, f64) {
        let (mut mean, mut variance) = ([self.mean], [self.spread(noisy)]);
        basis.restore_moments(level, 0.0, &mut mean, &mut variance);
        (mean[0], variance[0])
    }

    /// Where a run falls, as a quantile of the standard normal.
    pub(super) fn score(self, basis: &Gp<'_>, y: f64) -> f64 {
        standardise(basis.output().departure(self.mean, y), 0.0, sqrt(self.spread(true)))
    }
}

impl Sparse<'_> {
    pub(crate) fn words(&self) -> usize {
        self.extents.scratch_words() + self.basis.shape.likelihood_words()
    }

    pub(crate) fn words_for(&self, points: usize) -> usize {
        self.words().max(self.basis.shape.joint_words(points))
    }

    /// Hands `take` each point's position, its latent moments from the inducing runs alone, and its
    /// prediction. Without `spread`, only the means count. `result` names an array and its length.
    fn each(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        result: (&'static str, usize),
        spread: bool,
        mut take: impl FnMut(usize, (f64, f64), Latent),
    ) -> Result<()> {
        work.require(self.words())?;
        let (level, settings, Extents { dim, width, sites, .. }) =
            (work.level, self.settings(), self.extents);
        let (memory, mut work) = work.split(Neighbourhood::words(width))?;
        let mut near = Neighbourhood::carve(memory, width);
        let tree = Tree { sites, boxes: self.own.boxes, z: self.own.z };
        let field = Field { tree, residuals: self.own.residuals };
        self.basis.latent_moments(&mut work, x, result, spread, |first, means, variances| {
            for (index, (&mean, &variance)) in (first..).zip(means.iter().zip(&*variances)) {
                let residual = self.uses_neighbours().then(|| {
                    self.basis.place_point(&x[index * dim..][..dim], near.point);
                    let sites = tree.nearest(level, near.point, None);
                    field.krige(level, &mut near, &sites, (settings.rate, settings.roughness))
                });
                take(
                    index,
                    (mean, variance),
                    settings.combine(&self.basis, (mean, variance), residual),
                );
            }
        })
    }

    fn moments_of(&self, level: Level, latent: Latent, noisy: bool) -> (f64, f64) {
        if !noisy && self.settings().centred == 1 {
            return (
                self.basis.output().restore(latent.mean),
                latent.moments(level, &self.basis, false).1,
            );
        }
        latent.moments(level, &self.basis, noisy)
    }

    pub(crate) fn means(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
    ) -> Result<()> {
        let (level, output, centred) =
            (work.level, self.basis.output(), self.settings().centred == 1);
        self.each(work, x, ("mean", mean.len()), !centred, |index, _, latent| {
            mean[index] = match centred {
                true => output.restore(latent.mean),
                false => self.moments_of(level, latent, false).0,
            };
        })
    }

    /// Those of a new run if `noisy`, and otherwise of the function.
    pub(crate) fn moments(
        &self,
        work: &mut Workspace<'_>,
        noisy: bool,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        check_length("variance", variance.len(), mean.len())?;
        let level = work.level;
        self.each(work, x, ("mean", mean.len()), true, |index, _, latent| {
            (mean[index], variance[index]) = self.moments_of(level, latent, noisy);
        })
    }

    pub(crate) fn quantiles(
        &self,
        work: &mut Workspace<'_>,
        noisy: bool,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        check_option("p", p, p > 0.0 && p < 1.0, "inside (0, 1)")?;
        let (z, output) = (normal::quantile(p), self.basis.output());
        self.each(work, x, ("quantile", out.len()), p != 0.5, |index, _, latent| {
            out[index] = output.outcome(latent.mean, z * sqrt(latent.spread(noisy)));
        })
    }

    pub(crate) fn outlooks(
        &self,
        work: &mut Workspace<'_>,
        noisy: bool,
        x: &[f64],
        visit: &mut dyn FnMut(usize, Outlook),
    ) -> Result<()> {
        self.each(work, x, ("x", x.len() / self.extents.dim), true, |index, _, latent| {
            visit(index, self.basis.outlook(latent.mean, latent.spread(noisy)));
        })
    }

    pub(crate) fn scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        check_length("y", y.len(), scores.len())?;
        check_finite("y", y)?;
        self.each(work, x, ("scores", y.len()), true, |index, _, latent| {
            scores[index] = latent.score(&self.basis, y[index]);
        })
    }

    /// The inducing runs' draws and the grain's, moved to each point's own mean and variance.
    pub(crate) fn draws(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let (dim, output) = (self.extents.dim, self.basis.output());
        let points = x.len() / dim;
        work.require(self.words_for(points))?;
        let jitter = self.basis.draw(work, x, stream, draws)?;
        let (grain, key) = (Grain::new(self), stream.word());
        self.each(work, x, ("x", points), true, |index, (mean, variance), latent| {
            let fine = latent.variance * self.settings().fine_share(variance);
            let (sd, ratio) = (sqrt(fine), sqrt((latent.variance - fine) / (variance + jitter)));
            let values = draws.iter_mut().skip(index).step_by(points);
            for (value, z) in values.zip(grain.draws(key, &x[index * dim..][..dim])) {
                let broad = ratio * output.departure(mean, *value);
                *value = output.outcome(latent.mean, broad + sd * z);
            }
        })
    }

    /// The inducing runs' correlations and the grain's, with each point's own variance.
    pub(crate) fn joint(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let (level, points, dim) = (work.level, mean.len(), self.extents.dim);
        work.require(self.words_for(points))?;
        self.basis.covariance(work, x, mean, covariance)?;
        // Until the end, `mean` holds the standard deviation of each point's fine part.
        self.each(work, x, ("mean", points), true, |index, (_, variance), latent| {
            let before = covariance[index * (points + 1)];
            let after = self.moments_of(level, latent, false).1;
            let fine = after * self.settings().fine_share(variance);
            let ratio = if before > 0.0 { sqrt((after - fine) / before) } else { 0.0 };
            for other in 0..points {
                covariance[index * points + other] *= ratio;
                covariance[other * points + index] *= ratio;
            }
            (covariance[index * (points + 1)], mean[index]) = (after, sqrt(fine));
        })?;
        let grain = Grain::new(self);
        for (i, a) in x.chunks_exact(dim).enumerate() {
            for (j, b) in x.chunks_exact(dim).take(i).enumerate() {
                covariance[i * points + j] += mean[i] * mean[j] * grain.correlation(a, b);
                covariance[j * points + i] = covariance[i * points + j];
            }
        }
        self.means(work, x, mean)
    }
}
