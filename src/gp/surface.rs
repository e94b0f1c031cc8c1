//! The negative log marginal likelihood, as the search sees it.
//!
//! The variables are `ln (span / length scale)²` for each input, `ln variance` and the log of the
//! nugget over the variance. One that is stated, or has a closed form, is pinned by equal bounds.
//! Everything is relative to the outputs' spread and the inputs' spans, so units change nothing.

use super::block::Parts;
use super::condition::least_nugget;
use super::{ESTIMATE, Gp, Options, Shape, Tile, information, likelihood, sweep};
use crate::Level;
use crate::optim::Objective;
use crate::simd::Watch;
use libm::{exp, log};

/// Limits on `(span / length scale)²`.
const ROUGHNESS: (f64, f64) = (1e-6, 1e6);
/// Limits on the variance, over the outputs' squared spread.
const VARIANCES: (f64, f64) = (1e-12, 1e14);
const LARGEST_RELATIVE_NUGGET: f64 = 1e4;
/// Added where jitter does a nugget's work. A huge variance can turn jitter into noise, and such a
/// fit would be refused, so any other must beat it.
const JITTER_PENALTY: f64 = 1e7;

#[derive(Clone, Copy)]
pub(super) struct Estimates {
    pub variance: f64,
    pub nugget: f64,
}

type Scratch<'a, 's> = (&'a mut likelihood::Scratch<'s>, information::Scratch<'a>);

/// The likelihood of the runs in use.
pub(super) struct Surface<'a, 's> {
    pub level: Level,
    pub shape: Shape,
    pub block: &'a mut [u64],
    pub scratch: Scratch<'a, 's>,
    pub options: Options<'a>,
    /// The least relative nugget.
    pub floor: f64,
    /// The most that jitter may move the emulator off a run.
    largest_miss: f64,
    /// The outputs' squared spread, or a stand-in if they do not vary.
    pub square: f64,
    /// Those of the point last evaluated.
    estimates: Estimates,
    /// With the runs on which forms are compared, and all of the runs.
    pub watch: (Watch<'a>, (usize, usize)),
}

impl<'a, 's> Surface<'a, 's> {
    pub fn new(
        level: Level,
        shape: Shape,
        block: &'a mut [u64],
        scratch: Scratch<'a, 's>,
        options: Options<'a>,
        floor: f64,
    ) -> Self {
        let parts = Parts::<f64>::carve(block, shape);
        let (offset, spread) = parts.offset_and_spread();
        let unit = if spread > 0.0 { spread } else { offset.abs().clamp(1e-100, 1e100) };
        // Half the limit leaves room for rounding. An export's floor is meant to act as a nugget.
        let exporting = floor > least_nugget(parts.runs());
        let largest_miss = if exporting { f64::INFINITY } else { 0.5 * parts.largest_miss() };
        let estimates = Estimates { variance: options.variance, nugget: options.nugget };
        let square = unit * unit;
        Self {
            level,
            shape,
            block,
            scratch,
            options,
            floor,
            largest_miss,
            square,
            estimates,
            watch: (Watch::NONE, (0, 1)),
        }
    }

    pub fn parts(&mut self) -> Parts<'_, f64> {
        Parts::carve(self.block, self.shape)
    }

    /// Reports one evaluation as its share of a usual search, and says whether to give up.
    fn is_stopped(&mut self) -> bool {
        let (watch, (compared, all)) = self.watch;
        let cost = |runs: usize| (runs as f64 + 500.0) * runs as f64 * runs as f64;
        watch.stops_after(cost(self.parts().runs()) / (80.0 * cost(compared) + 6.0 * cost(all)))
    }

    /// Whether the variance's optimum has a closed form: so unless a nugget above 0 is stated.
    fn profiles_variance(&self) -> bool {
        self.options.variance == ESTIMATE && self.options.nugget <= 0.0
    }

    pub fn set_bounds(&mut self, lower: &mut [f64], upper: &mut [f64]) {
        let (dim, options) = (self.shape.dim, self.options);
        let mut bound = |index: usize, free: bool, (low, high): (f64, f64)| {
            (lower[index], upper[index]) = if free { (log(low), log(high)) } else { (0.0, 0.0) };
        };
        bound(dim, options.variance == ESTIMATE && !self.profiles_variance(), VARIANCES);
        bound(dim + 1, options.nugget == ESTIMATE, (self.floor, LARGEST_RELATIVE_NUGGET));
        let parts = self.parts();
        for input in 0..dim {
            let varies = parts.upper[input] > parts.lower[input];
            bound(input, parts.stated[input] == ESTIMATE && varies, ROUGHNESS);
        }
    }

    pub fn set_lengthscales(&mut self, point: &[f64]) {
        let parts = self.parts();
        for (input, &variable) in point[..parts.scale.len()].iter().enumerate() {
            if parts.stated[input] == ESTIMATE {
                parts.lengthscale[input] = parts.span(input) * exp(-0.5 * variable);
            }
        }
    }

    /// Whether a fit explains the outputs well and calls next to none of them noise. Poor local
    /// optima do one or the other: they take the function for noise, or for unrelated spikes.
    pub fn is_convincing(&mut self, value: f64, estimates: Estimates) -> bool {
        // A normal error of sd σ costs ln σ + 1.42 a run.
        let typical_log_error = value / self.parts().runs() as f64 - 1.42;
        let noisy = self.options.nugget == ESTIMATE && estimates.nugget > 1e-4 * self.square;
        typical_log_error < log(0.15) && !noisy
    }

    /// Recasts information on scaling the variance and nugget together, in row and column `dim`.
    fn recast_variance(&self, size: usize, information: &mut [f64]) {
        let dim = self.shape.dim;
        let (before, rest) = information.split_at_mut(dim * size);
        let (scaling, after) = rest.split_at_mut(size);
        if !self.profiles_variance() {
            // The variance moves while the nugget stays.
            scaling.iter_mut().zip(&*after).for_each(|(entry, nugget)| *entry -= nugget);
            information.chunks_exact_mut(size).for_each(|row| row[dim] -= row[dim + 1]);
        } else if scaling[dim] > 0.0 {
            // The variance follows the other variables, which lose what they share with it.
            for row in before.chunks_exact_mut(size).chain(after.chunks_exact_mut(size)) {
                let share = row[dim] / scaling[dim];
                row.iter_mut()
                    .zip(&*scaling)
                    .for_each(|(entry, scaling)| *entry -= share * scaling);
            }
        }
    }
}

impl Objective for Surface<'_, '_> {
    type Detail = Estimates;

    fn value(&mut self, point: &[f64]) -> (f64, Estimates) {
        if self.is_stopped() {
            return (f64::INFINITY, self.estimates);
        }
        let (level, shape, options) = (self.level, self.shape, self.options);
        let mut variance = match options.variance {
            ESTIMATE => self.square.max(options.nugget) * exp(point[shape.dim]),
            stated => stated,
        };
        let relative = match options.nugget {
            ESTIMATE => exp(point[shape.dim + 1]),
            stated => stated / variance,
        };
        self.set_lengthscales(point);
        let mut parts = Parts::carve(self.block, shape);
        parts.summary[0].evaluations += 1;
        parts.rescale(level, options.kernel);
        let mut tile = Tile::carve(self.scratch.0.tile, shape);
        if !parts.factorise(level, options.kernel, relative.max(self.floor), &mut tile) {
            return (f64::INFINITY, self.estimates);
        }
        parts.solve(level);
        let misses = (self.floor - relative) * parts.heaviest_run().1 > self.largest_miss;
        let log_spans: f64 = (1..shape.terms()).map(|term| log(parts.span(term - 1))).sum();
        let Ok(gp) = Gp::<f64>::view(self.block) else { return (f64::INFINITY, self.estimates) };
        if self.profiles_variance() {
            // Outputs that the trend fits exactly leave only rounding error.
            variance = (gp.parts.summary[0].quadratic / gp.freedom()).max(1e-24 * self.square);
        }
        let nugget = if options.nugget == ESTIMATE { relative * variance } else { options.nugget };
        self.estimates = Estimates { variance, nugget };
        let units = log_spans + 0.5 * gp.freedom() * log(self.square);
        let value =
            if misses { JITTER_PENALTY } else { 0.0 } - gp.log_marginal_at(variance) - units;
        (if value.is_finite() { value } else { f64::INFINITY }, self.estimates)
    }

    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
        let (Estimates { variance, nugget }, dim) = (self.estimates, self.shape.dim);
        let Ok(gp) = Gp::<f64>::view(self.block) else { return gradient.fill(0.0) };
        let counts = self.options.nugget == ESTIMATE || nugget / variance > self.floor;
        let relative = if counts { nugget / variance } else { 0.0 };
        let (tiles, changes) = &mut self.scratch;
        let size = gradient.len();
        if size == dim + 2 {
            gp.slopes_at(self.level, tiles, variance, relative, gradient);
            gp.information(self.level, (tiles, changes), variance, relative, curvature);
        } else {
            let mut sweep = sweep::Scratch::carve(tiles.sweep, self.shape);
            gp.sweep(self.level, (tiles.tile, &mut sweep), variance, relative);
            gradient.copy_from_slice(sweep.slopes);
            gp.inform(self.level, sweep.changes, sweep.slopes, variance, curvature);
        }
        self.recast_variance(size, curvature);
        // The change in the logarithm of a hyperparameter, for each unit of its variable.
        let rate = |index: usize| if index < dim { -0.5 } else { 1.0 };
        for (i, row) in curvature.chunks_exact_mut(size).enumerate() {
            gradient[i] *= -rate(i);
            row.iter_mut().enumerate().for_each(|(j, entry)| *entry *= rate(i) * rate(j));
        }
    }
}
