//! The loop: hand out a wave, take its answers, analyse it, and decide whether to go on.

use super::block::WaveRecord;
use super::jobs::{Workers, with_alone};
use super::judge::{Implausibility, Measure};
use super::region::Found;
use super::shape::larger;
use super::{Results, Shape, Stop, Study, audit, choose, fit, grid, revise};
use crate::memory::layout;
use crate::protocol::{AskTell, Ledger, Outcome, Request, Task, Ticket};
use crate::{Result, Workspace, ensure};

/// The factors on a wave's standard deviations that are tried if it would rule out everything.
const CAUTIONS: [f64; 5] = [1.5, 2.0, 3.0, 5.0, 8.0];
/// The most waves that are given that benefit of the doubt.
const MOST_REPRIEVES: usize = 2;

layout! {
    struct Scratch(shape: Shape) {
        samples: f64 = [shape.samples(), shape.dim],
        scores: f64 = [shape.capacity()],
    }
}

impl Shape {
    /// Scratch for [`Study::advance`], whose workers have their own.
    pub(super) const fn own_words(self) -> usize {
        let steps = larger(fit::ranking_words(self), revise::words(self));
        let steps = larger(larger(steps, audit::words(self)), choose::words(self));
        Workspace::padded(Scratch::words(self)).saturating_add(larger(steps, grid::words(self)))
    }

    /// Scratch for any call.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(self.own_words()).saturating_add(self.job_words())
    }
}

impl Results<'_> {
    /// Whether this wave gets no further benefit of the doubt.
    pub(super) fn is_final(&self, wave: usize) -> bool {
        wave == self.shape.waves || self.parts.waves[wave].reprieved != 0
    }
}

impl AskTell<f64> for Study<'_> {
    /// Each request is of one wave, whose number is its `time`. The first `ask` after a wave does
    /// the work of [`Study::advance`].
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if self.has_work() {
            with_alone(work, self.shape, |work, alone| self.advance(work, alone))?;
        }
        let (shape, parts) = (self.shape, self.parts());
        let (first, wave) = (parts.batch[0].runs as usize, parts.state[0].last + 1);
        let input = (&parts.inputs[first * shape.dim..], shape.dim);
        let output = (&mut parts.outputs[first * shape.outputs..], shape.outputs);
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        Ok(ledger.batch.is_open().then(|| ledger.request(Task::Simulate, wave, input, output)))
    }

    /// An output that is not finite is missing, and the run's others are kept.
    fn tell(
        &mut self,
        _: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (width, parts) = (self.shape.outputs, self.parts());
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let (runs, before) = (ledger.locate(ticket, first, count)?, ledger.batch.runs as usize);
        ensure!(outcome != Outcome::Missing, Value, "only a filter's observation can be missing");
        if outcome == Outcome::Failed {
            parts.outputs[(before + runs.start) * width..(before + runs.end) * width]
                .fill(f64::NAN);
        }
        if let Some(batch) = ledger.mark(runs) {
            parts.state[0].last += 1;
            let wave = parts.state[0].last;
            self.record(wave, before..before + batch.size as usize);
        }
        Ok(())
    }
}

impl Study<'_> {
    /// Analyses the waves that have their runs, then either designs the next or ends the study.
    /// After an interruption, calling it again gives the same results.
    pub fn advance(&mut self, work: &mut Workspace<'_>, workers: &mut dyn Workers) -> Result<()> {
        work.require(self.shape.own_words())?;
        while self.has_work() {
            let (study, state) = (self.results(), self.results().parts.state[0]);
            let wave = study.waves().end;
            if (wave as u64) < state.fitted {
                self.analyse(work, workers, wave)?;
                continue;
            }
            if wave as u64 <= state.last {
                let reprieved = study.parts.waves[wave].reprieved;
                self.parts().waves[wave] =
                    WaveRecord { caution: 1.0, reprieved, ..WaveRecord::default() };
                self.emulate(work, workers, wave)?;
                // An emulator of only what is left cannot speak for the rest.
                if !self.results().climbs() {
                    self.revise(work, workers, wave)?;
                }
                self.parts().state[0].fitted = wave as u64 + 1;
                continue;
            }
            let stop = study.reason_to_stop();
            if stop != Stop::Running {
                self.parts().state[0].stop = stop as u64;
            } else if !self.open_wave(work, wave)? {
                self.parts().state[0].stop = Stop::Settled as u64;
            }
        }
        Ok(())
    }

    fn has_work(&self) -> bool {
        let study = self.results();
        study.stop() == Stop::Running && !study.parts.batch[0].is_open()
    }

    /// Returns false if every point that is left has been run.
    fn open_wave(&mut self, work: &mut Workspace<'_>, wave: usize) -> Result<bool> {
        let shape = self.shape;
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let x = &mut Scratch::carve(memory, shape).samples[..shape.wave_points() * shape.dim];
        let count = self.results().choose(&mut work, wave, x)? * shape.replicates;
        let parts = self.parts();
        let first = parts.batch[0].runs as usize;
        let runs = parts.inputs[first * shape.dim..].chunks_exact_mut(shape.dim).take(count);
        for (run, input) in runs.enumerate() {
            input.copy_from_slice(&x[run / shape.replicates * shape.dim..][..shape.dim]);
        }
        // A run that is told without being written has then failed.
        parts.outputs[first * shape.outputs..][..count * shape.outputs].fill(f64::NAN);
        Ledger { batch: &mut parts.batch[0], answered: parts.answered }.open(count);
        Ok(count > 0)
    }

    /// Finds what a wave's emulators leave. Nothing reads its own records  until `next` has
    /// passed it, which is the last step.
    fn analyse(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
    ) -> Result<()> {
        let (shape, cutoff) = (self.shape, self.options.cutoff);
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let (work, Scratch { samples, scores }) = (&mut work, Scratch::carve(memory, shape));
        let Found { log_volume, variance, least } =
            self.sample_wave(work, workers, wave, samples)?;
        let empty = log_volume == f64::NEG_INFINITY;
        self.share_cuts(work, workers, wave)?;
        if empty {
            self.reconcile(work, workers, wave, samples)?;
        }
        let study = self.results().through(wave);
        let scores = &mut scores[..study.runs_up_to(usize::MAX)];
        let rule = Implausibility { waves: wave..wave + 1, ..study.rule(cutoff, cutoff) };
        let x = &study.parts.inputs[..scores.len() * shape.dim];
        study.share_out((work.level, workers), &Measure::Implausibility(rule), x, scores)?;

        let parts = self.parts();
        for (mark, _) in parts.marks.iter_mut().zip(scores).filter(|(_, score)| **score > cutoff) {
            mark.ruled_out_by = mark.ruled_out_by.min(wave as u64);
        }
        parts.samples.copy_from_slice(samples);
        parts.waves[wave] = WaveRecord { log_volume, variance, ..parts.waves[wave] };
        parts.state[0].next = wave as u64 + 1;
        if empty {
            (parts.state[0].stop, parts.state[0].least) = (Stop::Empty as u64, least);
            return Ok(());
        }
        let latest = parts.state[0].next == parts.state[0].fitted;
        if latest && !self.results().climbs() { self.audit(work) } else { Ok(()) }
    }

    /// Samples what this wave leaves. Emulators that rule out everything are often extrapolating,
    /// so they are widened if that leaves something for a later wave to test.
    fn sample_wave(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
        samples: &mut [f64],
    ) -> Result<Found> {
        let (study, shape, options) = (self.results().through(wave), self.shape, self.options);

        let found = study.narrow(work, workers, samples)?;
        let reprieves = study.parts.waves[..wave].iter().filter(|wave| wave.reprieved != 0).count();
        if found.log_volume.is_finite() || study.is_final(wave) || reprieves >= MOST_REPRIEVES {
            return Ok(found);
        }
        let (before, mut enough) = (study.parts.waves[wave], None);
        for caution in CAUTIONS.map(|factor| factor * before.caution) {
            self.parts().waves[wave].caution = caution;
            let (study, mut score) = (self.results().through(wave), [0.0]);
            let rule = Measure::Implausibility(study.rule(options.cutoff, options.cutoff));
            study.measure(work, &rule, &samples[..shape.dim], &mut score)?;
            enough = enough.or((score[0] <= options.cutoff).then_some(caution));
        }
        // Only just enough would leave only that point.
        let widened = |caution| WaveRecord { caution: 1.5 * caution, reprieved: 1, ..before };
        self.parts().waves[wave] = enough.map_or(before, widened);
        if enough.is_some() {
            self.results().through(wave).narrow(work, workers, samples)
        } else {
            Ok(found)
        }
    }
}
