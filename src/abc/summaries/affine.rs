//! Fitting and applying an affine map of the summaries.

use super::{Scaling, robust_scale};
use crate::abc::regression::Regression;
use crate::memory::layout;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Result, Workspace, ensure};

/// A run this many robust scales from a median is wild.
const WILD: f64 = 30.0;
/// Wild runs are left out of a regression unless more than one in this many is wild.
const RARE: usize = 20;
/// Runs that are mapped together, so that their sums overlap in time.
const TOGETHER: usize = 4;

/// Runs to fit a map to. They may have failed.
pub(in crate::abc) struct Pilot<'a> {
    pub count: usize,
    /// A run's summaries.
    pub summaries: &'a dyn Fn(usize) -> &'a [f64],
    /// For a run and an output, the value that a learned summary predicts.
    pub target: &'a dyn Fn(usize, usize) -> f64,
}

layout! {
    struct Room(size: (usize, usize)) {
        spare: f64 = [size.0],
        used: u64 = [size.0],
        centre: f64 = [size.1],
        scale: f64 = [size.1],
    }
}

/// The parts of a map, to be fitted.
pub(in crate::abc) struct Blank<'a> {
    pub centre: &'a mut [f64],
    /// +∞ for a constant summary.
    pub scale: &'a mut [f64],
    /// A column for each summary, or nothing for a map that only divides by `scale`.
    pub matrix: &'a mut [f64],
    /// For each output of a learned map, the share of its target's variance that it explains.
    pub explained: &'a mut [f64],
}

impl Scaling {
    /// Whether each output mixes all the summaries.
    pub(in crate::abc) const fn mixes(self) -> bool {
        matches!(self, Self::Mahalanobis | Self::Learned)
    }

    pub(in crate::abc) const fn outputs(self, summaries: usize, targets: usize) -> usize {
        if matches!(self, Self::Learned) { targets } else { summaries }
    }

    /// The length of the matrix.
    pub(in crate::abc) const fn entries(self, summaries: usize, targets: usize) -> usize {
        if self.mixes() { summaries.saturating_mul(self.outputs(summaries, targets)) } else { 0 }
    }

    pub(in crate::abc) const fn fit_words(
        self,
        runs: usize,
        summaries: usize,
        targets: usize,
    ) -> usize {
        let regression =
            if self.mixes() { Regression::words((runs, summaries, targets)) } else { 0 };
        Workspace::padded(Room::words((runs, summaries))).saturating_add(regression)
    }

    /// The fewest sound runs that a fit needs.
    pub(in crate::abc) fn check_runs(self, runs: usize, summaries: usize) -> Result<()> {
        let least = if self.mixes() { 2 * (summaries + 1) } else { 1 };
        let template = "{} runs did not fail, but this scaling of {} summaries needs at least {}";
        ensure!(runs >= least, Numerical, template, runs, summaries, least);
        Ok(())
    }

    /// Returns the number of independent summaries, or with no matrix, of those that vary.
    pub(in crate::abc) fn fit(
        self,
        work: &mut Workspace<'_>,
        pilot: &Pilot<'_>,
        map: Blank<'_>,
    ) -> Result<usize> {
        let (size @ (_, summaries), at) = ((pilot.count, map.centre.len()), pilot.summaries);
        let (room, mut work) = work.split(Room::words(size))?;
        let Room { spare, used, centre, scale } = Room::carve(room, size);
        let sound = (0..pilot.count).filter(|&run| is_sound(at(run)));
        let mut count = used.iter_mut().zip(sound).map(|(slot, run)| *slot = run as u64).count();
        self.check_runs(count, summaries)?;
        for summary in 0..summaries {
            let values = used[..count].iter().map(|&run| at(run as usize)[summary]);
            let (middle, spread) = robust_scale(values, spare);
            centre[summary] = middle;
            scale[summary] = if spread > 0.0 { spread } else { f64::INFINITY };
        }
        let mut rank = scale.iter().filter(|scale| scale.is_finite()).count();
        if self.mixes() {
            let tame = |run: u64| {
                let mut gaps = at(run as usize).iter().zip(centre.iter().zip(&*scale));
                gaps.all(|(value, (centre, scale))| (value - centre).abs() <= WILD * scale)
            };
            // Choosing runs by their summaries does not bias a regression on those summaries.
            if RARE * used[..count].iter().filter(|&&run| !tame(run)).count() <= count {
                let all = core::mem::take(&mut count);
                for index in 0..all {
                    used[count] = used[index];
                    count += usize::from(tame(used[count]));
                }
            }
            rank = self.regress(&mut work, pilot, &used[..count], map.matrix, map.explained)?;
        }
        map.centre.copy_from_slice(centre);
        map.scale.copy_from_slice(scale);
        Ok(rank)
    }

    fn regress(
        self,
        work: &mut Workspace<'_>,
        pilot: &Pilot<'_>,
        used: &[u64],
        matrix: &mut [f64],
        explained: &mut [f64],
    ) -> Result<usize> {
        let inputs = (pilot.summaries)(0).len();
        let outputs = matrix.len() / inputs;
        let mut fill = |variable: usize, column: &mut [f64]| {
            for (value, &run) in column.iter_mut().zip(used) {
                *value = match variable.checked_sub(inputs) {
                    Some(output) => (pilot.target)(run as usize, output),
                    None => (pilot.summaries)(run as usize)[variable],
                };
            }
        };
        let targets = if self == Self::Learned { outputs } else { 0 };
        let mut fit = Regression::fit(work, (used.len(), inputs, targets), None, &mut fill)?;
        matrix.fill(0.0);
        for output in 0..outputs {
            let row = matrix[output..].iter_mut().step_by(outputs);
            if self == Self::Learned {
                let line = fit.line(output, false);
                let unit = if line.spread > 0.0 { 1.0 / line.spread } else { 0.0 };
                row.zip(line.slopes).for_each(|(entry, slope)| *entry = slope * unit);
                explained[output] = (1.0 - line.left * line.inflation).max(0.0);
            } else if output < fit.rank() {
                row.zip(fit.axis(output)).for_each(|(entry, weight)| *entry = weight);
            }
        }
        Ok(fit.rank())
    }
}

/// Whether a run did not fail.
#[inline(always)]
pub(in crate::abc) fn is_sound(summaries: &[f64]) -> bool {
    summaries.iter().fold(true, |all, value| all & value.is_finite())
}

/// A fitted map.
#[derive(Clone, Copy)]
pub(in crate::abc) struct Affine<'a> {
    pub centre: &'a [f64],
    pub scale: &'a [f64],
    pub matrix: &'a [f64],
}

impl Affine<'_> {
    /// Maps runs that start `stride` apart. No run's result depends on the others.
    pub fn apply(self, level: Level, (runs, stride): (&[f64], usize), out: &mut [f64]) {
        let Self { centre, scale, matrix } = self;
        if matrix.is_empty() {
            for (run, out) in runs.chunks(stride).zip(out.chunks_exact_mut(centre.len())) {
                let terms = run.iter().zip(centre.iter().zip(scale));
                for (out, (value, (centre, scale))) in out.iter_mut().zip(terms) {
                    *out = (value - centre) / scale;
                }
            }
            return;
        }
        let outputs = matrix.len() / centre.len();
        let groups = runs.chunks(TOGETHER * stride).zip(out.chunks_mut(TOGETHER * outputs));
        dispatch!(level, f64, |zero| for (runs, out) in groups {
            self.mix(zero, (runs, stride), (out, outputs));
        });
    }

    #[inline(always)]
    fn mix<V: Lanes<f64>>(
        self,
        zero: V,
        (runs, stride): (&[f64], usize),
        (out, outputs): (&mut [f64], usize),
    ) {
        let inputs = self.centre.len();
        // A short group repeats its first run.
        let mut group = [&runs[..inputs]; TOGETHER];
        for (index, run) in group.iter_mut().enumerate() {
            *run = runs.get(index * stride..index * stride + inputs).unwrap_or(run);
        }
        for first in (0..outputs).step_by(V::LEN) {
            let mut sums = [zero; TOGETHER];
            for (input, centre) in self.centre.iter().enumerate() {
                // Lanes past the last output read the next column, and are never stored.
                let weights = zero.load_some(&self.matrix[input * outputs + first..], 0.0);
                for (sum, run) in sums.iter_mut().zip(group) {
                    *sum = weights.mul_add(zero.splat(run[input] - centre), *sum);
                }
            }
            for (index, sum) in sums.into_iter().enumerate() {
                if let Some(out) = out.get_mut(index * outputs + first..(index + 1) * outputs) {
                    sum.store_some(out);
                }
            }
        }
    }
}
