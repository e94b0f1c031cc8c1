//! Testing the earlier waves against the latest emulators, which have seen more runs.
//!
//! Runs are made only in what is left, so none can show that an early emulator was confidently
//! wrong, as it often is beside a cliff. A later emulator can: it predicts matches there.

use super::block::NO_WAVE;
use super::jobs::Workers;
use super::judge::{self, Implausibility, Measure};
use super::shape::{larger, smaller};
use super::{Results, Scoring, Shape, Study, region};
use crate::memory::layout;
use crate::{Result, Workspace};

/// The most predicted matches that are sampled.
const WITNESSES: usize = 1200;
/// A wave is widened if it rules out the first share of them, until it rules out only the second.
const SHARES: (f64, f64) = (0.01, 0.002);
/// Each step of widening, and the most in all.
const STEP: f64 = 1.3;
const MOST_CAUTION: f64 = 1e12;
/// A prediction counts if it has this chance of matching, or a tenth of the usual chance.
const CREDIBLE: f64 = 0.01;

layout! {
    struct Scratch(shape: Shape) {
        x: f64 = [smaller(shape.samples(), WITNESSES), shape.dim],
        chances: f64 = [smaller(shape.samples(), WITNESSES)],
        scores: f64 = [smaller(shape.samples(), WITNESSES)],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape))
        .saturating_add(larger(region::words(shape), judge::words(shape)))
}

impl Study<'_> {
    /// Records the share of this wave's predicted matches that each earlier wave rules out, and
    /// widens those that rule out too many. The study then finds what every wave leaves again.
    pub(super) fn revise(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
    ) -> Result<()> {
        let (study, shape, options) = (self.results().through(wave), self.shape, self.options);
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let (mut scratch, earlier) = (Scratch::carve(memory, shape), study.waves().start..wave);
        if earlier.is_empty() || !study.approach(&mut work, workers, scratch.x)? {
            return Ok(());
        }
        let count = study.keep_credible(&mut work, &mut scratch)?;
        let (x, scores) = (&scratch.x[..count * shape.dim], &mut scratch.scores[..count]);
        let (may_widen, mut widened) = (options.revise && options.scoring == Scoring::Band, false);
        for wave in earlier {
            let mut allowed = SHARES.0;
            loop {
                let study = self.results();
                let rule = Implausibility {
                    waves: wave..wave + 1,
                    ..study.rule(options.cutoff, options.cutoff)
                };
                study.measure(&mut work, &Measure::Implausibility(rule), x, scores)?;
                let record = &mut self.parts().waves[wave];
                record.disputed = scores.iter().filter(|&&score| score > options.cutoff).count()
                    as f64
                    / count.max(1) as f64;
                if !may_widen
                    || record.disputed <= allowed
                    || !(1.0..MOST_CAUTION).contains(&record.caution)
                {
                    break;
                }
                (record.caution, allowed, widened) = (STEP * record.caution, SHARES.1, true);
            }
        }
        if widened {
            let parts = self.parts();
            parts.state[0].next = 0;
            parts.marks.iter_mut().for_each(|mark| mark.ruled_out_by = NO_WAVE);
            self.sample_priors()?;
        }
        Ok(())
    }
}

impl Results<'_> {
    /// Drops the predicted matches that are only guesses, far from any run. Returns how many remain.
    fn keep_credible(&self, work: &mut Workspace<'_>, scratch: &mut Scratch<'_>) -> Result<usize> {
        let (dim, cutoff, Scratch { x, chances, scores }) =
            (self.shape.dim, self.options.cutoff, scratch);
        self.measure(work, &Measure::Chance, x, chances)?;
        self.measure(work, &Measure::Implausibility(self.rule(cutoff, cutoff)), x, scores)?;
        let undisputed = chances.iter().zip(&**scores).filter(|(_, score)| **score <= cutoff);
        let usual =
            undisputed.clone().map(|(chance, _)| chance).sum::<f64>() / undisputed.count() as f64;
        // With none undisputed, the usual chance is NaN and so is passed over.
        let (least, mut count) = (CREDIBLE.min(0.1 * usual), 0);
        for point in (0..chances.len()).filter(|&point| chances[point] >= least) {
            x.copy_within(point * dim..(point + 1) * dim, count * dim);
            count += 1;
        }
        Ok(count)
    }
}
