//! What each wave cut, and an estimate of the true matches that it cut with the rest.

use super::block::NO_WAVE;
use super::jobs::Workers;
use super::judge::{self, Implausibility, Measure};
use super::lens::{Lens, tile_words};
use super::options::MAX_NTH;
use super::shape::{larger, smaller};
use super::{Results, Shape, Study};
use crate::gp::{condition::extremes, standardise};
use crate::math::normal;
use crate::memory::layout;
use crate::{Level, Result, Workspace};

/// The samples that stand in for the true matches.
const STAND_INS: usize = 96;
/// The most later points on which a wave is tested.
const MOST_TESTS: usize = 480;

layout! {
    struct Scratch(shape: Shape) {
        scores: f64 = [shape.samples()],
        /// For each sample, how many targets rule it out and the last that does.
        cutters: [u32; 2] = [shape.samples()],
        stand_ins: f64 = [STAND_INS, shape.dim],
        places: f64 = [MOST_TESTS, shape.dim],
        errors: f64 = [larger(MOST_TESTS, shape.most_points())],
        tile: u64 = [tile_words(shape)],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape)).saturating_add(judge::words(shape))
}

impl Study<'_> {
    /// Finds the share of the last wave's samples that each target rules out in this one.
    pub(super) fn share_cuts(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
    ) -> Result<()> {
        let (level, shape, cutoff) = (work.level, self.shape, self.options.cutoff);
        let Scratch { scores, cutters, .. } =
            Scratch::carve(work.take(Scratch::words(shape))?, shape);
        let (first, each) = (wave * shape.outputs, 1.0 / scores.len() as f64);
        cutters.fill([0; 2]);
        for output in 0..shape.outputs {
            let (study, waves, outputs) = (self.results(), wave..wave + 1, output..output + 1);
            let rule = Implausibility { waves, outputs, nth: 1, ..study.rule(cutoff, cutoff) };
            study.share_out(
                (level, workers),
                &Measure::Implausibility(rule),
                study.parts.samples,
                scores,
            )?;
            let cut = cutters.iter_mut().zip(&*scores).filter(|(_, score)| **score > cutoff);
            let count = cut.map(|(cutter, _)| *cutter = [cutter[0] + 1, output as u32]).count();
            self.parts().checks[first + output].cuts = count as f64 * each;
        }
        for (output, check) in self.parts().checks[first..][..shape.outputs].iter_mut().enumerate()
        {
            let alone = cutters.iter().filter(|&&cutter| cutter == [1, output as u32]);
            check.cuts_alone = alone.count() as f64 * each;
        }
        Ok(())
    }

    /// Estimates again what every wave has lost, now that there are more runs to test it on.
    pub(super) fn audit(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (shape, study) = (self.shape, self.results());
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let (mut scratch, waves) = (Scratch::carve(memory, shape), study.waves());
        study.measure(&mut work, &Measure::Chance, study.parts.samples, scratch.scores)?;
        let total: f64 = scratch.scores.iter().sum();
        // The stand-ins are drawn in proportion to their chances of matching.
        let (mut sample, mut passed) = (0, scratch.scores[0]);
        for (index, place) in scratch.stand_ins.chunks_exact_mut(shape.dim).enumerate() {
            let share = (index as f64 + 0.5) / STAND_INS as f64;
            while passed < share * total && sample + 1 < shape.samples() {
                sample += 1;
                passed += scratch.scores[sample];
            }
            study.place(&study.parts.samples[sample * shape.dim..][..shape.dim], place);
        }
        self.parts().waves[waves.end - 1].match_share = (total / shape.samples() as f64).min(1.0);
        for wave in waves {
            let lost = self.results().lost(work.level, &mut scratch, wave)?;
            let record = &mut self.parts().waves[wave];
            record.lost = lost.max(record.disputed);
        }
        Ok(())
    }
}

impl Results<'_> {
    /// The chance that at least `nth` outputs fail a true match, if they do so independently.
    fn lost(&self, level: Level, scratch: &mut Scratch<'_>, wave: usize) -> Result<f64> {
        // The chances that exactly 0, 1, … of the outputs so far fail it.
        let mut exactly = [0.0; MAX_NTH];
        exactly[0] = 1.0;
        for output in 0..self.shape.outputs {
            let Some(lens) = self.lens(wave, output)? else { continue };
            let count = self.errors(level, scratch, &lens, (wave, output))?;
            let risk = self.risk(level, scratch, &lens, count)?;
            for failures in (0..MAX_NTH).rev() {
                let fewer = failures.checked_sub(1).map_or(0.0, |fewer| exactly[fewer]);
                exactly[failures] += risk * (fewer - exactly[failures]);
            }
        }
        Ok((1.0 - exactly[..self.options.nth].iter().sum::<f64>()).clamp(0.0, 1.0))
    }

    /// Lists an emulator's standardised errors, and returns their number: at the later points that
    /// are still left, or until there are enough of those, at its own points left out in turn.
    fn errors(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        lens: &Lens<'_>,
        (wave, output): (usize, usize),
    ) -> Result<usize> {
        let (dim, seen, mut count) = (self.shape.dim, self.runs_up_to(wave), 0);
        let (last, squeeze) = (self.waves().end - 1, self.squeeze(output));
        let later = self.points(last).filter(|runs| {
            let ruled_out_by = self.parts.marks[runs.start].ruled_out_by;
            runs.start >= seen && (ruled_out_by == NO_WAVE || ruled_out_by > last as u64)
        });
        let tests =
            later.filter_map(|runs| Some((runs.start, self.replicates(runs, output)?.mean)));
        for (run, y) in tests.take(MOST_TESTS) {
            self.place(self.input(run), &mut scratch.places[count * dim..][..dim]);
            scratch.errors[count] = lens.gp.latent_of(squeeze.apply(y));
            count += 1;
        }
        if count >= smaller(20, lens.check.validated as usize) {
            lens.each(level, scratch.tile, &scratch.places[..count * dim], &mut |point, belief| {
                scratch.errors[point] = standardise(scratch.errors[point], belief.mean, belief.sd);
            });
            return Ok(count);
        }
        let own = self.left_out(wave, output)?.iter().take(lens.check.validated as usize);
        let caution = self.parts.waves[wave].caution;
        Ok(scratch
            .errors
            .iter_mut()
            .zip(own)
            .map(|(error, point)| *error = point.score / caution)
            .count())
    }

    /// The chance that this output rules out a true match whose value is anywhere in the band: the
    /// share of the band that an error carries past the rule's margin. It is never taken to be
    /// less than for normal errors.
    fn risk(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        lens: &Lens<'_>,
        count: usize,
    ) -> Result<f64> {
        let (mut sd, mut tolerance, cutoff) = (0.0, 0.0, self.options.cutoff);
        lens.each(level, scratch.tile, scratch.stand_ins, &mut |_, belief| {
            let both = lens.sd_towards(belief, 1.0) + lens.sd_towards(belief, -1.0);
            sd += 0.5 * both / STAND_INS as f64;
            tolerance += belief.tolerance / STAND_INS as f64;
        });
        let ([lower, upper], (lowest, highest)) =
            (lens.goal.widened(cutoff * tolerance), extremes(lens.gp.training()?.1));
        let reached = upper.min(highest) - lower.max(lowest);
        let width = if reached > 0.0 { reached } else { (upper - lower).min(highest - lowest) };
        let margin = cutoff * self.options.scoring.margin(tolerance, sd);
        let share = |error: f64| {
            let excess = error.abs() * sd - margin;
            if excess > 0.0 { (excess / width).min(1.0) } else { 0.0 }
        };
        let seen: f64 = scratch.errors[..count].iter().map(|&error| share(error)).sum();
        let sizes = (0..140).map(|step| 0.05 * (f64::from(step) + 0.5));
        let normal: f64 = sizes.map(|z| 0.1 * libm::exp(normal::log_density(z)) * share(z)).sum();
        Ok((seen / count as f64).max(normal).min(1.0))
    }
}
