//! The most probable hyperparameters of a latent process.
//!
//! The variables are `−2 ln(length scale / span)` for each input, and then `ln variance`. Labels
//! and noise levels say little about them, so each has a normal prior.

use super::{Latent, Likelihood, Normal};
use crate::gp::{ESTIMATE, block::Parts};
use crate::optim::{Objective, Search};
use crate::{Result, Workspace, error};
use libm::{exp, log};

/// The prior median of a length scale, in spans times √dim.
pub(super) const USUAL_LENGTH: f64 = 0.7;
/// The prior variance of the part of the length variables that is each input's own.
const OWN: f64 = 6.0;
/// That of the part that all inputs share.
const SHARED: f64 = 4.0;
/// A search stops when it gains less than this in the log posterior.
const TOLERANCE: f64 = 0.01;
/// How closely the sites settle during a search, and after it.
const SETTLED: [f64; 2] = [5e-3, 1e-4];

/// What is known of a process before its runs are seen.
#[derive(Clone, Copy)]
pub(in crate::emulator) struct Belief<'a> {
    /// One for each input or one for all, each a value or [`ESTIMATE`].
    pub lengthscale: &'a [f64],
    /// A value or [`ESTIMATE`].
    pub variance: f64,
    /// The prior of the variance's logarithm.
    pub log_variance: Normal,
    /// Roughly where the process lies.
    pub level: f64,
}

impl Belief<'_> {
    /// With every hyperparameter estimated.
    pub const fn open(level: f64, log_variance: Normal) -> Self {
        Self { lengthscale: &[ESTIMATE], variance: ESTIMATE, log_variance, level }
    }
}

/// The negated log posterior.
struct Surface<'a, 'l, 'w> {
    latent: &'a mut Latent<'l>,
    work: &'a mut Workspace<'w>,
    likelihood: &'a dyn Likelihood,
    belief: Belief<'a>,
    /// Whether the sites are of no use as a start.
    cold: bool,
    /// Whether the search has yet to be given a curvature, which it then refines by itself.
    first: bool,
}

impl Surface<'_, '_, '_> {
    fn settle(&mut self, x: &[f64], tolerance: f64) -> Result<f64> {
        let dim = x.len() - 1;
        let parts = Parts::<f64>::carve(self.latent.block, self.latent.shape);
        for (input, x) in x[..dim].iter().enumerate() {
            parts.lengthscale[input] = parts.span(input) * exp(-0.5 * x);
        }
        self.latent.variance = exp(x[dim]);
        if self.cold {
            let guess = Normal { mean: self.belief.level, variance: self.latent.variance };
            self.latent.reset(self.likelihood, guess);
        }
        let log_marginal = self.latent.propagate(self.work, self.likelihood, tolerance);
        self.cold = log_marginal.is_err();
        log_marginal
    }

    /// The log prior at the process's hyperparameters. Its slopes are subtracted from `gradient`.
    fn log_prior(&mut self, gradient: &mut [f64]) -> f64 {
        let (dim, Normal { mean, variance }) = (self.latent.shape.dim, self.belief.log_variance);
        let parts = Parts::<f64>::carve(self.latent.block, self.latent.shape);
        let usual = -log(USUAL_LENGTH * USUAL_LENGTH * dim as f64);
        let gaps = (0..dim).map(|input| length_variable(&parts, input) - usual);
        let shared = gaps.clone().sum::<f64>() * SHARED / (OWN + SHARED * dim as f64);
        let last = log(self.latent.variance) - mean;
        let pulls = gaps.map(|gap| (gap, (gap - shared) / OWN)).chain([(last, last / variance)]);
        gradient.iter_mut().zip(pulls.clone()).for_each(|(slope, (_, pull))| *slope += pull);
        pulls.map(|(gap, pull)| -0.5 * gap * pull).sum()
    }
}

fn length_variable(parts: &Parts<'_, f64>, input: usize) -> f64 {
    -2.0 * log(parts.lengthscale[input] / parts.span(input))
}

impl Objective for Surface<'_, '_, '_> {
    type Detail = ();

    fn value(&mut self, x: &[f64]) -> (f64, ()) {
        if self.work.watch.stops_after(0.02) {
            return (f64::INFINITY, ());
        }
        let found = self.settle(x, SETTLED[0]);
        (found.map_or(f64::INFINITY, |log_marginal| -log_marginal - self.log_prior(&mut [])), ())
    }

    /// Once the sites have settled, the slopes are those with the sites held fixed.
    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
        let (latent, dim) = (&mut *self.latent, gradient.len() - 1);
        let found = crate::gp::Gp::view(latent.block)
            .and_then(|gp| gp.log_marginal_gradient(self.work, latent.slopes));
        for (slope, found_slope) in gradient.iter_mut().zip(&*latent.slopes) {
            *slope = if found.is_ok() { 0.5 * found_slope } else { f64::NAN };
        }
        // The process's own slope scales the sites' variances too, so their share is taken out.
        let shares = latent.sites.iter().enumerate().map(|(run, site)| {
            let cavity = latent.cavity(run);
            let (gap, total) = (site.mean - cavity.mean, cavity.variance + site.variance);
            0.5 * site.variance / total * (gap * gap / total - 1.0)
        });
        gradient[dim] = shares.sum::<f64>() - latent.slopes[dim];
        self.log_prior(gradient);
        if core::mem::take(&mut self.first) {
            curvature.fill(0.0);
            for (bend, slope) in curvature.iter_mut().step_by(dim + 2).zip(&*gradient) {
                *bend = 0.4 + slope.abs();
            }
        }
    }
}

impl Latent<'_> {
    /// Searches from the present length scales, with each of the `variances` in turn, and leaves
    /// the block conditioned at the best that was found.
    pub fn fit(
        &mut self,
        work: &mut Workspace<'_>,
        likelihood: &dyn Likelihood,
        belief: Belief<'_>,
        variances: &[f64],
    ) -> Result<()> {
        let (dim, (best, memory)) = (self.shape.dim, core::mem::take(&mut self.search));
        let mut search = Search::carve(memory, dim + 1);
        let parts = Parts::<f64>::carve(self.block, self.shape);
        for (input, &stated) in belief.lengthscale.iter().cycle().take(dim).enumerate() {
            let fixed = -2.0 * log(stated / parts.span(input));
            (search.lower[input], search.upper[input]) =
                if stated == ESTIMATE { (-16.0, 12.0) } else { (fixed, fixed) };
            best[input] = length_variable(&parts, input);
        }
        let (centre, fixed) = (belief.log_variance.mean, log(belief.variance));
        (search.lower[dim], search.upper[dim]) = if belief.variance == ESTIMATE {
            (centre - 16.0, centre + 16.0)
        } else {
            (fixed, fixed)
        };

        let mut surface =
            Surface { latent: self, work, likelihood, belief, cold: true, first: true };
        let mut lowest = f64::INFINITY;
        for &variance in variances {
            search.x[..dim].copy_from_slice(&best[..dim]);
            search.x[dim] = log(variance);
            (surface.cold, surface.first) = (true, true);
            let value = search.minimise(&mut surface, TOLERANCE).0.value;
            if value < lowest {
                lowest = value;
                best.copy_from_slice(search.x);
            }
        }
        surface.work.watch.check()?;
        if lowest.is_infinite() {
            return Err(error!(Numerical, "the marginal likelihood is not finite at any start"));
        }
        surface.settle(best, SETTLED[1])?;
        self.search = (best, memory);
        Ok(())
    }
}
