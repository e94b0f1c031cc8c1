//! Choosing the next runs: those that most lower the emulator's variance, averaged over the priors.
//!
//! A run's effect on the variance does not depend on its result, so each pick is conditioned on
//! those before it, and a batch spreads out. The hyperparameters are taken as fixed.

mod layers;

use crate::design::{Prior, check_priors, parameters, sobol_through};
use crate::emulator::Surrogate;
use crate::error::{check_columns, check_count, check_length};
use crate::linalg::vector::dot;
use crate::posterior::{MAX_JOINT, condition, words_around};
use crate::real::check_finite;
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, Workspace};
use layers::{Plan, Scratch};

/// A candidate with less than this share of its variance left has only rounding to offer.
const SPENT: f64 = 1e-9;

/// How to choose.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The points to choose from, in the user's units. If empty, they are drawn from the priors.
    pub candidates: &'a [f64],
    /// How many are then drawn, if that is at least twice the batch.
    pub drawn: usize,
    /// Sobol' points, through the priors, that the variance is averaged over.
    pub reference: usize,
    /// Keys both sets of points.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { candidates: &[], drawn: 512, reference: 1024, seed: 0 }
    }
}

impl Options<'_> {
    fn plan(&self, emulator: &dyn Surrogate, n: usize) -> Result<Plan> {
        let (dim, most) = (emulator.dim(), MAX_JOINT / 2);
        check_count("n", n as u64, 1, most / 2)?;
        let candidates = match check_columns("candidates", self.candidates.len(), dim)? {
            0 => check_count("drawn", self.drawn as u64, 1, most)?.max(2 * n),
            given => check_count("the number of candidates", given as u64, n, most)?,
        };
        let reference = check_count("reference", self.reference as u64, 1, most)?;
        Ok(Plan { dim, outputs: emulator.outputs(), reference, points: reference + candidates })
    }
}

/// Scratch for [`next_runs`] to choose `n`.
pub fn next_runs_words(emulator: &dyn Surrogate, options: &Options<'_>, n: usize) -> Result<usize> {
    let plan = options.plan(emulator, n)?;
    Ok(words_around(emulator, Scratch::words(plan), plan.points))
}

/// Fills the columns of `x` with the next runs, best first. `left` gets the share of the integrated
/// variance that is expected to remain after each.
///
/// Each output counts by the share of its variance under the priors that the emulator is unsure of.
pub fn next_runs(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    options: &Options<'_>,
    priors: &[impl Prior],
    x: &mut [f64],
    left: &mut [f64],
) -> Result<()> {
    let (dim, n) = (emulator.dim(), left.len());
    check_length("priors", parameters(priors), dim)?;
    check_priors(priors)?;
    check_length("x", x.len(), n.saturating_mul(dim))?;
    check_finite("candidates", options.candidates)?;
    work.require(next_runs_words(emulator, options, n)?)?;
    let plan = options.plan(emulator, n)?;
    let (own, mut work) = work.split(Scratch::words(plan))?;
    let mut scratch = Scratch::carve(own, plan);
    let (reference, candidates) = scratch.x.split_at_mut(plan.reference * dim);
    sobol_through(priors, options.seed, 0, reference)?;
    // Each wave has new candidates, even with the same seed.
    let mut stream = Stream::keyed(options.seed, Purpose::Candidates, emulator.runs() as u64);
    if options.candidates.is_empty() {
        sobol_through(priors, stream.word(), 0, candidates)?;
    } else {
        candidates.copy_from_slice(options.candidates);
    }
    let layers = scratch.fill(emulator, &mut work, plan, &mut stream)?;
    let start = scratch.integrated(plan, layers);
    scratch.picked.fill(0);
    for (run, left) in x.chunks_exact_mut(dim).zip(left) {
        let point = scratch.pick(work.level, plan, layers);
        run.copy_from_slice(&scratch.x[point * dim..][..dim]);
        *left = if start > 0.0 { scratch.integrated(plan, layers) / start } else { 0.0 };
    }
    Ok(())
}

impl Scratch<'_> {
    fn variance(&self, plan: Plan, layer: usize, point: usize) -> f64 {
        self.matrices[(layer * plan.points + point) * plan.points + point]
    }

    /// The variance of a run at a point, if it could teach a layer anything.
    fn run_variance(&self, plan: Plan, layer: usize, point: usize) -> Option<f64> {
        let (variance, at) = (self.variance(plan, layer, point), layer * plan.points + point);
        (variance > SPENT * self.initial[at].abs()).then_some(variance + self.noise[at])
    }

    fn integrated(&self, plan: Plan, layers: usize) -> f64 {
        let places = (0..layers).flat_map(|layer| (0..plan.reference).map(move |at| (layer, at)));
        places.map(|(layer, point)| self.variance(plan, layer, point).max(0.0)).sum()
    }

    /// Takes the best candidate, and conditions every layer on it. Once none has anything to
    /// offer they come in order, which still fills the space if they were drawn.
    fn pick(&mut self, level: Level, plan: Plan, layers: usize) -> usize {
        let gain = |point: usize, layer: usize| {
            let row = &self.matrices[(layer * plan.points + point) * plan.points..];
            let row = &row[..plan.reference];
            self.run_variance(plan, layer, point).map_or(0.0, |run| dot(level, row, row) / run)
        };
        let open = (plan.reference..plan.points).rev().filter(|&point| self.picked[point] == 0);
        let gains = open.map(|point| (point, (0..layers).map(|at| gain(point, at)).sum::<f64>()));
        let best = gains.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(plan.reference, |best| best.0);
        self.picked[best] = 1;
        for layer in 0..layers {
            if let Some(run) = self.run_variance(plan, layer, best) {
                let size = plan.points * plan.points;
                condition(
                    level,
                    &mut self.matrices[layer * size..][..size],
                    (best, run),
                    self.column,
                );
            }
        }
        best
    }
}
