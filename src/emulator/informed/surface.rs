//! The negative log marginal likelihood of all the rows, as the search sees it.
//!
//! The variables are `ln (span / length scale)²` for each input, the log of the variance over the
//! values' squared spread, and the log of the nugget over the variance.

use super::block::Parts;
use super::condition::{Measures, Misfit};
use super::joint::Joint;
use super::likelihood::Slopes;
use super::predict::Tile;
use super::propagation::Propagation;
use super::{Informed, Shape};
use crate::Level;
use crate::gp::{ESTIMATE, Kernel, Options};
use crate::memory::layout;
use crate::optim::Objective;
use libm::{exp, sqrt};

/// The share of the values' spread by which jitter may move the emulator off a row.
const LARGEST_MISS: f64 = 1e-3;
/// Added to the value of a fit that would be refused for such a miss, so that any other beats it.
pub(super) const MISS_PENALTY: f64 = 1e7;

layout! {
    pub(super) struct Scratch(shape: Shape) {
        block: u64 = [shape.block_words()],
        span: f64 = [shape.dim],
        /// How large each row is for a function of size 1 that varies over the spans.
        size: f64 = [shape.rows],
        /// How far each row is from what is known of it, in those units.
        strain: f64 = [shape.rows],
        measures: u64 = [Measures::words(shape)],
        tile: u64 = [Tile::words(shape)],
        slopes: u64 = [Slopes::words(shape)],
        joint: u64 = [Joint::words((shape, shape.bounds))],
        propagation: u64 = [Propagation::words(shape.bounds)],
    }
}

/// Why there is no emulator at some hyperparameters.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    Singular,
    /// The inequalities' sites never settle. `strain` says which are to blame.
    Unsettled,
}

pub(super) struct Surface<'a> {
    pub level: Level,
    pub watch: crate::simd::Watch<'a>,
    pub shape: Shape,
    pub options: Options<'a>,
    pub kernel: Kernel,
    pub scratch: Scratch<'a>,
    /// Of the known values, once a constant trend has taken its share.
    pub spread: f64,
    /// The size of that share.
    pub offset: f64,
    /// The inequalities that count for now: all or none.
    pub bounds: usize,
    /// That of the point last evaluated.
    pub misfit: Misfit,
}

impl Surface<'_> {
    pub fn parts(&mut self) -> Parts<'_, f64> {
        Parts::carve(self.scratch.block, self.shape)
    }

    pub fn stated_length(&self, input: usize) -> f64 {
        self.options.lengthscale[input % self.options.lengthscale.len()]
    }

    /// Whether the variance's optimum has a closed form: so unless something else sets a scale.
    pub fn profiles_variance(&mut self) -> bool {
        let relative = self.options.variance == ESTIMATE && self.options.nugget <= 0.0;
        relative && self.bounds == 0 && self.parts().knowledge.iter().all(|row| row.noise == 0.0)
    }

    /// Sets the hyperparameters, and the gains of the equalities.
    pub fn place(&mut self, point: &[f64]) {
        let (shape, options) = (self.shape, self.options);
        for (input, variable) in point[..shape.dim].iter().enumerate() {
            self.parts().lengthscale[input] = match self.stated_length(input) {
                ESTIMATE => self.scratch.span[input] * exp(-0.5 * variable),
                stated => stated,
            };
        }
        let mut parts = Parts::carve(self.scratch.block, shape);
        let or = |stated: f64, estimate: f64| if stated == ESTIMATE { estimate } else { stated };
        let summary = &mut parts.summary[0];
        summary.variance = or(options.variance, self.spread * self.spread * exp(point[shape.dim]));
        summary.nugget = or(options.nugget, summary.variance * exp(point[shape.dim + 1]));
        let mut measures = Measures::carve(self.scratch.measures, shape);
        parts.rescale(self.kernel, &mut measures);
        parts.weigh(shape, false, &mut measures);
    }

    /// Builds the emulator at `point`, and returns its log marginal likelihood.
    pub fn build(&mut self, point: &[f64]) -> Result<f64, Failure> {
        self.place(point);
        self.condition(false)?;
        if self.profiles_variance() {
            // Values that the basis fits exactly leave only rounding error.
            let least = 1e-24 * self.spread * self.spread;
            let variance = (self.misfit.quadratic / self.misfit.freedom).max(least);
            let summary = &mut self.parts().summary[0];
            summary.nugget = summary.nugget / summary.variance * variance;
            summary.variance = variance;
        }
        let mut gain = 0.0;
        if self.bounds > 0 {
            gain = self.propagate()?;
            self.condition(true)?;
        }
        let misfit = self.misfit;
        let summary = &mut self.parts().summary[0];
        summary.log_marginal = misfit.log_marginal(summary.variance) + gain;
        summary.log_marginal.is_finite().then_some(summary.log_marginal).ok_or(Failure::Singular)
    }

    fn condition(&mut self, sites: bool) -> Result<(), Failure> {
        let (shape, scratch) = (self.shape, &mut self.scratch);
        let mut parts = Parts::carve(scratch.block, shape);
        let (measures, tile) =
            (&mut Measures::carve(scratch.measures, shape), &mut Tile::carve(scratch.tile, shape));
        parts.weigh(shape, sites, measures);
        let misfit = parts.condition(self.level, (shape, self.kernel), measures, tile);
        misfit.map(|misfit| self.misfit = misfit).ok_or(Failure::Singular)
    }

    /// Finds the inequalities' sites, given the equalities, starting from the last that it found.
    fn propagate(&mut self) -> Result<f64, Failure> {
        let (level, shape, count, scratch) =
            (self.level, self.shape, self.bounds, &mut self.scratch);
        let emulator = Informed::view(scratch.block).map_err(|_| Failure::Singular)?;
        let mut sites = Propagation::carve(scratch.propagation, count);
        let targets = emulator.bounds().map(|(row, _)| row);
        let mut joint = Joint::new(level, &emulator, (targets.clone(), count), scratch.joint);
        joint.covariance(
            level,
            (&emulator, targets),
            Tile::carve(scratch.tile, shape).rows,
            sites.covariance,
        );
        sites.mean.copy_from_slice(joint.mean);
        for (index, (row, known)) in emulator.bounds().enumerate() {
            let jitter = emulator.parts.summary[0].jitter_of(shape, known) * emulator.variance();
            sites.covariance[index * (count + 1)] +=
                jitter * emulator.prior().magnitude(row, &mut []);
        }
        let knowledge = Parts::<f64>::carve(scratch.block, shape).knowledge;
        sites.run(level, count, knowledge).ok_or_else(|| {
            scratch.strain.fill(0.0);
            let rows =
                knowledge.iter_mut().zip(&mut *scratch.strain).filter(|row| row.0.is_bound());
            for (index, (known, strain)) in rows.enumerate() {
                let force = known.precision * (known.site - sites.mean[index]).abs();
                *strain = force * sqrt(sites.widest[index]);
                (known.site, known.precision) = (0.0, 0.0);
            }
            Failure::Unsettled
        })
    }

    /// Whether jitter does the work of noise, which would hide a contradiction. Sets `strain`.
    pub fn misses(&mut self) -> bool {
        let (shape, scratch) = (self.shape, &mut self.scratch);
        let parts = Parts::<f64>::carve(scratch.block, shape);
        let magnitude = Measures::carve(scratch.measures, shape).magnitude;
        let noisy = if self.options.nugget == ESTIMATE { shape.runs } else { 0 };
        scratch.strain.fill(0.0);
        for row in (noisy..shape.rows).filter(|&row| scratch.size[row] > 0.0) {
            let jitter = parts.summary[0].jitter_of(shape, &parts.knowledge[row]) * magnitude[row];
            let weight = parts.gain[row] * parts.weights.as_flattened()[row];
            scratch.strain[row] = jitter * weight.abs() / scratch.size[row];
        }
        let largest = LARGEST_MISS * self.spread + 8.0 * f64::EPSILON * self.offset;
        scratch.strain.iter().any(|&strain| strain > largest)
    }
}

impl Objective for Surface<'_> {
    type Detail = ();

    fn value(&mut self, point: &[f64]) -> (f64, ()) {
        if self.watch.stops_after(0.02) {
            return (f64::INFINITY, ());
        }
        let found = self.build(point);
        (
            found
                .map_or(f64::INFINITY, |log| if self.misses() { MISS_PENALTY - log } else { -log }),
            (),
        )
    }

    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
        let (shape, profiled, scratch) = (self.shape, self.profiles_variance(), &mut self.scratch);
        let Ok(emulator) = Informed::view(scratch.block) else { return gradient.fill(0.0) };
        let free = self.options.nugget == ESTIMATE;
        let nugget = if free { emulator.nugget() / emulator.variance() } else { 0.0 };
        let (tile, slopes) =
            (&mut Tile::carve(scratch.tile, shape), &mut Slopes::carve(scratch.slopes, shape));
        let memory = (tile, slopes, &Measures::carve(scratch.measures, shape));
        emulator.slopes(self.level, memory, (self.misfit.freedom, nugget), (gradient, curvature));

        // A profiled variance follows the other variables, which lose what they share with it.
        let (dim, size) = (shape.dim, shape.dim + 2);
        let own = curvature[dim * size + dim];
        for row in (0..size).filter(|&row| profiled && own > 0.0 && row != dim) {
            let share = curvature[row * size + dim] / own;
            (0..size).for_each(|j| curvature[row * size + j] -= share * curvature[dim * size + j]);
        }
    }
}
