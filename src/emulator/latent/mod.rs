//! A Gaussian process that is seen through any likelihood, by expectation propagation.
//!
//! Each run's likelihood is stood in for by a **site**: a normal observation with a variance of its
//! own. The result is an ordinary [`Gp`] block that has been conditioned on the sites, so it
//! predicts, draws and is saved as any other does. A run's **cavity** is the process there, given
//! all the other sites.

mod search;

pub(super) use search::Belief;

use crate::gp::block::{Parts, Variances};
use crate::gp::{
    self, Gp, Kernel, Tile, Trend,
    kernel::{Correlation, runs_to_lanes},
};
use crate::linalg::{self, tile::lanes_at};
use crate::math::normal;
use crate::memory::{layout, plain_record};
use crate::optim::Search;
use crate::{Result, Workspace, ensure};
use libm::{log, sqrt};

/// White noise in the process, over its variance, which keeps the factor clear of rounding.
const JITTER: f64 = 1e-10;
const MAX_SWEEPS: usize = 200;

plain_record! {
    /// A normal distribution.
    pub(super) struct Normal {
        pub mean: f64,
        pub variance: f64,
    }
}

impl Normal {
    /// The normalised product of two densities, each raised to a power.
    fn weighted(self, power: f64, other: Self, other_power: f64) -> Self {
        let (own, others) = (power / self.variance, other_power / other.variance);
        let variance = 1.0 / (own + others);
        Self { mean: self.mean + (other.mean - self.mean) * (others * variance), variance }
    }

    /// The posterior after an observation.
    pub fn given(self, observation: Self) -> Self {
        self.weighted(1.0, observation, 1.0)
    }

    /// The log density of an observation, with this as the prior.
    pub fn log_evidence(self, observation: Self) -> f64 {
        let sd = sqrt(self.variance + observation.variance);
        normal::log_density((observation.mean - self.mean) / sd) - log(sd)
    }
}

/// What the runs say about the process.
pub(super) trait Likelihood {
    /// The site that has the same effect on the cavity's mean and variance as this run does, and
    /// the logarithm of the run's likelihood averaged over the cavity.
    fn site(&self, run: usize, cavity: Normal) -> (Normal, f64);
}

layout! {
    struct Scratch(shape: gp::Shape) {
        sites: Normal = [shape.capacity],
        proposed: Normal = [shape.capacity],
        mean: f64 = [shape.capacity],
        variance: f64 = [shape.capacity],
        slopes: f64 = [shape.dim.saturating_add(2)],
        best: f64 = [shape.dim.saturating_add(1)],
        search: u64 = [Search::words(shape.dim.saturating_add(1))],
    }
}

/// A process that is being fitted.
pub(super) struct Latent<'a> {
    block: &'a mut [u64],
    shape: gp::Shape,
    kernel: Kernel,
    /// The prior variance.
    pub variance: f64,
    sites: &'a mut [Normal],
    proposed: &'a mut [Normal],
    /// The cavities' means and variances.
    cavities: [&'a mut [f64]; 2],
    slopes: &'a mut [f64],
    /// Where the last search ended, and its memory.
    search: (&'a mut [f64], &'a mut [u64]),
}

impl<'a> Latent<'a> {
    /// Its constant mean is integrated out under a flat prior.
    pub const fn shape(dim: usize, runs: usize) -> gp::Shape {
        gp::Shape::new(dim, runs, Trend::Constant)
    }

    /// The `memory` that it keeps while it is fitted. Its calls also need the shape's `fit_words`.
    pub const fn words(shape: gp::Shape) -> usize {
        Scratch::words(shape)
    }

    /// Takes over the inputs, kernel and hyperparameters of a plain fit that fills its block.
    pub fn adopt(block: &'a mut [u64], memory: &'a mut [u64]) -> Result<Self> {
        let gp = Gp::<f64>::view(block)?;
        let (shape, kernel, prior) = (gp.shape(), gp.kernel(), gp.variance());
        let Scratch { sites, proposed, mean, variance, slopes, best, search } =
            Scratch::carve(memory, shape);
        let (cavities, search) = ([mean, variance], (best, search));
        Ok(Self {
            block,
            shape,
            kernel,
            variance: prior,
            sites,
            proposed,
            cavities,
            slopes,
            search,
        })
    }

    /// A Matérn 5/2 process on the columns of `x`.
    pub fn new(
        block: &'a mut [u64],
        memory: &'a mut [u64],
        work: &mut Workspace<'_>,
        dim: usize,
        x: &[f64],
    ) -> Result<Self> {
        let shape = Self::shape(dim, x.len() / dim);
        let Scratch { mean, slopes, .. } = Scratch::carve(memory, shape);
        mean.fill(0.0);
        suit_lengths(x, search::USUAL_LENGTH, &mut slopes[..dim]);
        Gp::fit(block, work, shape, &stated(&slopes[..dim], 1.0, 1.0), x, mean)?;
        Self::adopt(block, memory)
    }

    /// The process as it was last conditioned.
    pub fn gp(&self) -> Result<Gp<'_>> {
        Gp::view(self.block)
    }

    /// A run's cavity.
    pub fn cavity(&self, run: usize) -> Normal {
        Normal { mean: self.cavities[0][run], variance: self.cavities[1][run] }
    }

    /// The posterior at a run.
    pub fn marginal(&self, run: usize) -> Normal {
        self.cavity(run).given(self.sites[run])
    }

    /// Multiplies the process's mean by `factor`, everywhere, and leaves its variance as it is.
    pub fn scale_mean(&mut self, work: &mut Workspace<'_>, factor: f64) -> Result<()> {
        self.sites.iter_mut().for_each(|site| site.mean *= factor);
        self.condition(work)
    }

    /// Sets every site as if its cavity were `guess`.
    fn reset(&mut self, likelihood: &dyn Likelihood, guess: Normal) {
        for (run, site) in self.sites.iter_mut().enumerate() {
            *site = likelihood.site(run, guess).0;
        }
    }

    /// Conditions the block on the sites, and finds the cavities.
    fn condition(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (level, runs, process) = (work.level, self.sites.len(), self.variance);
        let mut parts = Parts::<f64>::carve(self.block, self.shape);
        parts.y.iter_mut().zip(&*self.sites).for_each(|(y, site)| *y = site.mean);
        Variances { process, nugget: 0.0, jitter: 0.0, unexplained: 0.0 }.write(parts.variances);
        parts.rescale(level, self.kernel);
        let profile = Correlation::new(self.kernel, &[]).value();
        let tile = Tile::<f64>::carve(work.take(Tile::<f64>::words(self.shape))?, self.shape);
        let (z, order, least) = (&*parts.z, &*parts.order, 0.25 * JITTER);
        let sound =
            linalg::factorise(level, runs, least, parts.factor, tile.rows, |first, rows| {
                runs_to_lanes(z, first, tile.points);
                profile.tile(level, z, tile.points, lanes_at(first, runs), rows);
                for (lane, (row, &run)) in rows[first..].iter_mut().zip(&order[first..]).enumerate()
                {
                    row[lane] += self.sites[run as usize].variance / process + JITTER;
                }
            });
        ensure!(sound, Numerical, "the runs' correlation matrix cannot be factorised");
        parts.solve(level);
        parts.invert_squares();
        let [mean, variance] = &mut self.cavities;
        Gp::view(self.block)?.leave_one_out(work, mean, variance)?;
        for (variance, site) in variance.iter_mut().zip(&*self.sites) {
            *variance = (*variance - site.variance).max(JITTER * process);
        }
        Ok(())
    }

    /// Updates all the sites at once, until none would move its run's marginal by `tolerance`
    /// standard deviations. Returns the log marginal likelihood.
    fn propagate(
        &mut self,
        work: &mut Workspace<'_>,
        likelihood: &dyn Likelihood,
        tolerance: f64,
    ) -> Result<f64> {
        let (mut step, mut last_move, mut log_marginal) = (0.8_f64, f64::INFINITY, 0.0);
        for sweep in 0..MAX_SWEEPS {
            if sweep > 0 {
                for (site, &proposed) in self.sites.iter_mut().zip(&*self.proposed) {
                    *site = site.weighted(1.0 - step, proposed, step);
                }
            }
            self.condition(work)?;
            log_marginal = self.gp()?.log_marginal();
            let mut largest_move = 0.0_f64;
            for run in 0..self.sites.len() {
                let (cavity, old) = (self.cavity(run), self.marginal(run));
                let (site, log_average) = likelihood.site(run, cavity);
                log_marginal += log_average - cavity.log_evidence(self.sites[run]);
                let new = cavity.given(site);
                let shift = (new.mean - old.mean).abs() / sqrt(old.variance);
                largest_move =
                    largest_move.max(shift).max((new.variance / old.variance - 1.0).abs());
                self.proposed[run] = site;
            }
            // Sites that share information overshoot when they all move at once.
            step = if largest_move > last_move {
                (0.6 * step).max(0.1)
            } else {
                (1.1 * step).min(0.8)
            };
            last_move = largest_move;
            if largest_move < tolerance {
                break;
            }
        }
        let settled = last_move < 0.1 && log_marginal.is_finite();
        ensure!(settled, Numerical, "expectation propagation does not settle on these runs");
        Ok(log_marginal)
    }
}

/// Sets each input's length to its span among the points `x`, times `multiple` and √dim.
pub(super) fn suit_lengths(x: &[f64], multiple: f64, lengths: &mut [f64]) {
    let dim = lengths.len();
    for (input, length) in lengths.iter_mut().enumerate() {
        let (low, high) = gp::condition::extremes(x[input..].iter().step_by(dim));
        let span = if high > low { (high - low).clamp(1e-120, 1e120) } else { 1.0 };
        *length = span * multiple * sqrt(dim as f64);
    }
}

/// A Matérn 5/2 model with nothing to estimate.
pub(super) fn stated(lengthscale: &[f64], variance: f64, nugget: f64) -> gp::Options<'_> {
    gp::Options { kernel: Kernel::Matern52, lengthscale, variance, nugget, ..Default::default() }
}
