//! When nothing is left: the targets that cannot be met together, and what would reconcile them.

use super::jobs::Workers;

use super::lens::{Belief, Lens, tile_words};
use super::{Results, Stop, Study};
use crate::linalg::TILE;
use crate::{Level, Result, Workspace};
use libm::sqrt;

/// The search aims this far inside each band, so that a target which can be met ends up met.
const INSET: f64 = 0.02;

/// A target that is missed at the point which comes nearest to meeting them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conflict {
    /// Its position among the outputs.
    pub output: usize,
    /// The median prediction there.
    pub predicted: f64,
    /// The standard deviation of discrepancy, in place of its own, that brings that within its band.
    pub discrepancy: f64,
}

impl<'m> Results<'m> {
    /// The targets in conflict, if the study ended with nothing left. Given all of their
    /// discrepancies, the emulators predict a match at [`Self::closest`].
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict> + use<'m> {
        let all = self.parts.conflicts.iter().enumerate();
        let empty = self.stop() == Stop::Empty;
        all.map(|(output, &[predicted, discrepancy])| Conflict { output, predicted, discrepancy })
            .filter(move |conflict| empty && conflict.discrepancy > 0.0)
    }

    /// If nothing is left, the point that comes nearest to matching; otherwise nothing.
    pub fn closest(&self) -> &'m [f64] {
        &self.parts.samples[..if self.stop() == Stop::Empty { self.shape.dim } else { 0 }]
    }

    /// Adds the square of one output's miss at each column of `places`. It is in the target's
    /// standard deviations, or in tenths of the output's range if it has none.
    pub(super) fn add_excess(
        &self,
        level: Level,
        tile: &mut [u64],
        lens: &Lens<'_>,
        places: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let (lowest, highest) = crate::gp::condition::extremes(lens.gp.training()?.1);
        for (places, out) in places.chunks(TILE * self.shape.dim).zip(out.chunks_mut(TILE)) {
            let beliefs = lens.glance(level, tile, places.chunks_exact(self.shape.dim));
            for (out, Belief { median, tolerance, .. }) in out.iter_mut().zip(beliefs) {
                let unit = if tolerance > 0.0 { tolerance } else { 0.1 * (highest - lowest) };
                let [lower, upper] = lens.goal.widened(self.options.cutoff * tolerance);
                let inset = INSET * unit.min(upper - lower);
                let miss = (lower + inset - median).max(median - upper + inset).max(0.0) / unit;
                *out += miss * miss;
            }
        }
        Ok(())
    }
}

impl Study<'_> {
    /// Starts `samples` with the point of least squared misses, and records the misses there.
    /// Unlike the point of least implausibility, it misses no target without need.
    pub(super) fn reconcile(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
        samples: &mut [f64],
    ) -> Result<()> {
        let (level, study, shape, options) =
            (work.level, self.results().through(wave), self.shape, self.options);
        study.approach(work, workers, &mut samples[..shape.dim])?;
        let (place, tile) = work
            .take(shape.dim + tile_words(shape) + 8)?
            .split_at_mut(shape.dim.next_multiple_of(8));
        let place = &mut bytemuck::cast_slice_mut(place)[..shape.dim];
        study.place(&samples[..shape.dim], place);
        for output in 0..shape.outputs {
            let found = self.results().through(wave).latest_lens(output)?.map(|lens| {
                let Belief { median, tolerance, .. } =
                    lens.glance(level, tile, [&*place].into_iter())[0];
                let median = self.results().squeeze(output).undo(median);
                let (needed, own) =
                    (lens.goal.shortfall(median).abs() / options.cutoff, lens.goal.discrepancy);
                let extra = (needed - tolerance) * (needed + tolerance);
                [median, if extra > 0.0 { sqrt(extra + own * own) } else { 0.0 }]
            });
            self.parts().conflicts[output] = found.unwrap_or_default();
        }
        Ok(())
    }
}
