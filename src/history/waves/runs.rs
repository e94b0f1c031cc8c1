//! The table of runs. A **point** is a run with the replicates that follow it.

use super::block::{Mark, NO_WAVE};
use super::goal::in_sds;
use super::{Results, Stop, Study};
use crate::error::{Fact, check_columns, check_length};
use crate::real::check_finite;
use crate::{Result, ensure};
use core::ops::Range;

/// One finished run.
#[derive(Clone, Copy, Debug)]
pub struct Run<'m> {
    /// Its wave; 0 if it was imported.
    pub wave: usize,
    /// Its inputs.
    pub x: &'m [f64],
    /// Its outputs, with NaN for those that are missing.
    pub y: &'m [f64],
    /// Whether an output that has a target is missing.
    pub failed: bool,
    /// Whether its point is within the priors, and has every output within its band.
    pub matches: bool,
    /// The largest score of its point's own outputs, with no emulator; NaN if it has none.
    pub implausibility: f64,
    /// The first wave whose emulators rule its inputs out.
    pub ruled_out_by: Option<usize>,
}

/// The runs of one output at one point that did not fail.
#[derive(Clone, Copy)]
pub(super) struct Replicates {
    pub count: usize,
    pub mean: f64,
    /// 0 for a lone run.
    pub variance: f64,
}

impl Replicates {
    /// From the outputs of all the runs, `width` each.
    pub fn of(outputs: &[f64], width: usize, runs: Range<usize>, output: usize) -> Option<Self> {
        let values = runs.map(|run| outputs[run * width + output]).filter(|y| y.is_finite());
        let (count, origin) = (values.clone().count(), values.clone().next()?);
        let mean = origin + values.clone().map(|y| y - origin).sum::<f64>() / count as f64;
        let squares: f64 = values.map(|y| (y - mean) * (y - mean)).sum();
        Some(Self { count, mean, variance: squares / (count - 1).max(1) as f64 })
    }
}

impl<'m> Results<'m> {
    /// Every finished run, in order.
    pub fn runs(&self) -> impl Iterator<Item = Run<'m>> + use<'m> {
        let study = *self;
        self.points(usize::MAX).flat_map(move |runs| {
            let (implausibility, matches) = study.outcome(runs.clone());
            runs.map(move |run| {
                let Mark { wave, ruled_out_by } = study.parts.marks[run];
                Run {
                    wave: wave as usize,
                    x: study.input(run),
                    y: study.output(run),
                    failed: study.has_failed(run),
                    matches: matches && !study.has_failed(run),
                    implausibility,
                    ruled_out_by: (ruled_out_by != NO_WAVE).then_some(ruled_out_by as usize),
                }
            })
        })
    }

    pub(super) fn input(&self, run: usize) -> &'m [f64] {
        &self.parts.inputs[run * self.shape.dim..][..self.shape.dim]
    }

    fn output(&self, run: usize) -> &'m [f64] {
        &self.parts.outputs[run * self.shape.outputs..][..self.shape.outputs]
    }

    pub(super) fn has_failed(&self, run: usize) -> bool {
        self.output(run).iter().zip(self.goals()).any(|(y, goal)| goal.is_set() && !y.is_finite())
    }

    /// The finished runs in the waves up to this one.
    pub(super) fn runs_up_to(&self, wave: usize) -> usize {
        let marks = &self.parts.marks[..self.parts.batch[0].runs as usize];
        marks.partition_point(|mark| mark.wave <= wave as u64)
    }

    /// The runs of each point in the waves up to this one.
    pub(super) fn points(
        &self,
        wave: usize,
    ) -> impl Iterator<Item = Range<usize>> + Clone + use<'m> {
        let (study, end, mut next) = (*self, self.runs_up_to(wave), 0);
        let place = move |run: usize| (study.parts.marks[run].wave, study.input(run));
        core::iter::from_fn(move || {
            let first = next;
            next = (first + 1..end).find(|&run| place(run) != place(first)).unwrap_or(end);
            (first < end).then_some(first..next)
        })
    }

    pub(super) fn replicates(&self, runs: Range<usize>, output: usize) -> Option<Replicates> {
        Replicates::of(self.parts.outputs, self.shape.outputs, runs, output)
    }

    /// Whether the priors allow a point.
    pub(crate) fn allows(&self, x: &[f64]) -> bool {
        let within = |(x, (lower, upper)): (&f64, (f64, f64))| (lower..=upper).contains(x);
        x.iter().zip(self.priors().map(|prior| prior.support())).all(within)
    }

    /// A point's own implausibility, and whether it matches.
    pub(super) fn outcome(&self, runs: Range<usize>) -> (f64, bool) {
        let mut largest = f64::NAN;
        for (output, goal) in self.goals().iter().enumerate().filter(|(_, goal)| goal.is_set()) {
            if let Some(Replicates { mean, variance, .. }) = self.replicates(runs.clone(), output) {
                let noise = if self.shape.is_stochastic() { libm::sqrt(variance) } else { 0.0 };
                let score = in_sds(goal.shortfall(mean), goal.tolerance(noise));
                largest = largest.max(if score.is_nan() { f64::INFINITY } else { score });
            }
        }
        let matches = largest <= self.options.cutoff
            && self.allows(self.input(runs.start))
            && !runs.into_iter().all(|run| self.has_failed(run));
        (largest, matches)
    }
}

impl Study<'_> {
    /// Adds finished runs to wave 0, before any other wave. NaN marks a missing output. Replicates
    /// must be next to each other. Runs outside the priors train the emulators, but never match.
    pub fn import(&mut self, x: &[f64], y: &[f64]) -> Result<()> {
        let (count, state) = (self.check_import(x, y)?, self.parts().state[0]);
        ensure!(state.last == 0, State, "wave 0 must be imported before the other waves");
        let room = self.shape.imported - state.imported as usize;
        ensure!(count <= room, Memory, "there are {} runs to import, but room for {}", count, room);
        self.parts().state[0].imported += count as u64;
        self.append(0, x, y);
        Ok(())
    }

    /// Adds finished runs as the whole of the next wave, which is then analysed without being
    /// asked for. A study that is given its own waves again comes to the same results.
    pub fn import_wave(&mut self, x: &[f64], y: &[f64]) -> Result<()> {
        let (count, wave) = (self.check_import(x, y)?, self.parts().state[0].last + 1);
        let Self { shape, .. } = *self;
        ensure!(wave <= shape.waves as u64, Memory, "the study has only {} waves", shape.waves);
        ensure!(
            (1..=shape.runs_per_wave).contains(&count),
            Shape,
            "the wave has {} runs, but must have from 1 to {}",
            count,
            shape.runs_per_wave
        );
        self.parts().state[0].last = wave;
        self.append(wave, x, y);
        Ok(())
    }

    /// Gives a new study all the runs of an old one, whose targets, priors and options may differ.
    /// They keep their waves if those fit, and otherwise all become wave 0.
    pub fn adopt(&mut self, old: &Results<'_>) -> Result<()> {
        let (shape, last) = (self.shape, old.parts.state[0].last as usize);
        check_length("each old input", old.shape.dim, shape.dim)?;
        check_length("each old output", old.shape.outputs, shape.outputs)?;
        let columns = |runs: Range<usize>| {
            let x = &old.parts.inputs[runs.start * shape.dim..runs.end * shape.dim];
            (x, &old.parts.outputs[runs.start * shape.outputs..runs.end * shape.outputs])
        };
        let mut waves = (1..=last).map(|wave| old.runs_up_to(wave - 1)..old.runs_up_to(wave));
        let fit = last <= shape.waves
            && old.runs_up_to(0) <= shape.imported
            && waves.clone().all(|runs| (1..=shape.runs_per_wave).contains(&runs.len()));
        let (x, y) = columns(0..old.runs_up_to(last));
        self.check_import(x, y)?;
        ensure!(self.parts().batch[0].runs == 0, State, "the new study already has runs");
        if !fit {
            self.import(x, y)?;
            self.uphold(old, 0);
            return Ok(());
        }
        let (x, y) = columns(0..old.runs_up_to(0));
        self.import(x, y)?;
        waves.try_for_each(|runs| {
            let (x, y) = columns(runs);
            self.import_wave(x, y)
        })?;
        if let Some(wave) = old.waves().next_back().filter(|&wave| old.is_final(wave)) {
            self.uphold(old, wave);
        }
        Ok(())
    }

    /// If `old` found nothing for the same question, this wave is as strict as its last one was.
    fn uphold(&mut self, old: &Results<'_>, wave: usize) {
        let new = self.results();
        let same = new.goals() == old.goals()
            && new.parts.priors == old.parts.priors
            && (new.options.cutoff, new.options.nth) == (old.options.cutoff, old.options.nth);
        if same && old.stop() == Stop::Empty {
            self.parts().waves[wave].reprieved = 1;
        }
    }

    fn check_import(&self, x: &[f64], y: &[f64]) -> Result<usize> {
        let (study, count) = (self.results(), check_columns("x", x.len(), self.shape.dim)?);
        let fresh = study.parts.state[0].fitted == 0 && !study.parts.batch[0].is_open();
        ensure!(fresh, State, "runs can be imported only before the first ask");
        check_length("y", y.len(), count.saturating_mul(self.shape.outputs))?;
        check_finite("x", x)?;
        for (index, (&x, prior)) in x.iter().zip(study.priors().cycle()).enumerate() {
            ensure!(
                super::lens::coordinate(&prior, x).is_finite(),
                Value,
                "input {} of run {} is {}, but is on a log scale",
                Fact::Index(index % self.shape.dim),
                Fact::Index(index / self.shape.dim),
                x
            );
        }
        Ok(count)
    }

    fn append(&mut self, wave: u64, x: &[f64], y: &[f64]) {
        let (shape, parts) = (self.shape, self.parts());
        let (first, count) = (parts.batch[0].runs as usize, x.len() / shape.dim);
        parts.inputs[first * shape.dim..][..x.len()].copy_from_slice(x);
        parts.outputs[first * shape.outputs..][..y.len()].copy_from_slice(y);
        parts.batch[0].runs += count as u64;
        self.record(wave, first..first + count);
    }

    /// Marks finished runs, and gives every missing output the same bits.
    pub(super) fn record(&mut self, wave: u64, runs: Range<usize>) {
        let (width, parts) = (self.shape.outputs, self.parts());
        let outputs = &mut parts.outputs[runs.start * width..runs.end * width];
        outputs.iter_mut().filter(|y| !y.is_finite()).for_each(|y| *y = f64::NAN);
        parts.marks[runs].fill(Mark { wave, ruled_out_by: NO_WAVE });
    }
}
