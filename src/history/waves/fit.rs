//! Fitting a wave's emulators.

use super::block::{CheckRecord, LeftOut};
use super::crash::Classify;
use super::jobs::{Job, Task, Workers};
use super::runs::Replicates;
use super::squeeze::Squeeze;
use super::validate::{Verdict, validate};
use super::{Draw, Goal, Shape, Study};
use crate::gp::{self, Gp, Tile, condition::extremes};
use crate::memory::layout;
use crate::{ErrorKind, Result, Workspace};
use core::cmp::Reverse;
use core::ops::Range;
use libm::{exp, log};

/// A variance below this share of a typical one counts as this, so that its logarithm is finite.
const LEAST_NOISE: f64 = 1e-3;
/// Two waves get nearer to a band if they add this share to the output's range on that side.
const LEAST_GAIN: f64 = 0.05;

layout! {
    struct Ranking(shape: Shape) {
        /// Each point's first run, and the end of its runs.
        spans: [u32; 2] = [shape.capacity()],
        places: f64 = [shape.capacity(), shape.dim],
    }
}

layout! {
    struct Scratch(shape: Shape) {
        x: f64 = [shape.most_points(), shape.dim],
        y: f64 = [shape.most_points()],
        spare: f64 = [shape.most_points()],
        runs: u32 = [shape.most_points()],
        tile: u64 = [super::lens::tile_words(shape)],
    }
}

/// Scratch for a [`Fit`].
pub(super) const fn words(shape: Shape) -> usize {
    let fit = shape.emulator(shape.stages() - 1).fit_words();
    Workspace::padded(Scratch::words(shape)).saturating_add(fit)
}

/// Scratch for [`Study::emulate`].
pub(super) const fn ranking_words(shape: Shape) -> usize {
    Workspace::padded(Ranking::words(shape))
}

/// Every point so far, starting with those that have survived the most waves.
#[derive(Clone, Copy)]
pub(super) struct Training<'a> {
    pub shape: Shape,
    wave: usize,
    spans: &'a [[u32; 2]],
    places: &'a [f64],
    /// How many no earlier wave rules out.
    inside: usize,
    /// The runs before the last two waves.
    earlier: usize,
    /// The runs of the earliest wave.
    first: usize,
    /// Whether the goals apply as they are, however far they lie from the runs.
    is_final: bool,
    /// Whether the study seeks a peak.
    climbs: bool,
    cutoff: f64,
    pub goals: &'a [Goal],
    outputs: &'a [f64],
}

impl<'a> Training<'a> {
    /// Each point's runs and coordinates.
    pub fn points(&self) -> impl Iterator<Item = (Range<usize>, &'a [f64])> + use<'a> {
        let spans = self.spans.iter().map(|&[first, end]| first as usize..end as usize);
        spans.zip(self.places.chunks_exact(self.shape.dim))
    }

    pub fn replicates(&self, runs: Range<usize>, output: usize) -> Option<Replicates> {
        Replicates::of(self.outputs, self.shape.outputs, runs, output)
    }
}

impl Study<'_> {
    /// Fits and validates this wave's emulators, and learns where the simulator crashes.
    pub(super) fn emulate(
        &mut self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        wave: usize,
    ) -> Result<()> {
        let (level, shape, study) = (work.level, self.shape, self.results());
        let Ranking { spans, places } = Ranking::carve(work.take(Ranking::words(shape))?, shape);
        let listed = spans.iter_mut().zip(study.points(wave));
        let count = listed.map(|(span, runs)| *span = [runs.start as u32, runs.end as u32]).count();
        let (spans, stream) = (&mut spans[..count], study.stream(wave, Draw::Training));
        let survived = |span: &[u32; 2]| study.parts.marks[span[0] as usize].ruled_out_by;
        // Ties are in random order, so that a leading part is a fair sample of a sorted table.
        let lot = |span: &[u32; 2]| stream.skip(span[0].into()).word();
        spans.sort_unstable_by_key(|span| (Reverse(survived(span)), lot(span)));
        let inside = spans.partition_point(|span| survived(span) >= wave as u64);
        for (span, place) in spans.iter().zip(places.chunks_exact_mut(shape.dim)) {
            study.place(study.input(span[0] as usize), place);
        }

        let earlier = wave.checked_sub(2).map_or(0, |before| study.runs_up_to(before));
        let (is_final, climbs) = (study.is_final(wave), study.climbs());
        let (first, cutoff, parts) = (study.first_runs(), self.options.cutoff, self.parts());
        let (goals, outputs) = (&*parts.goals, &*parts.outputs);
        let training = &Training {
            shape,
            wave,
            spans,
            places,
            inside,
            earlier,
            first,
            is_final,
            climbs,
            cutoff,
            goals,
            outputs,
        };
        let slots = parts.emulators[shape.words_before(wave)..].chunks_mut(shape.slot_words(wave));
        let checks = &mut parts.checks[wave * shape.outputs..][..shape.outputs];
        let left_out = parts.left_out.chunks_mut(shape.most_points()).skip(wave * shape.outputs);
        let fits = checks.iter_mut().zip(slots).zip(left_out).enumerate();
        let fits = fits.map(|(output, ((check, slot), left_out))| {
            Task::Fit(Fit { training, output, check, slot, left_out })
        });
        let classify = Classify { training, state: &mut parts.state[0], slot: parts.classifier };
        let tasks = [Task::Classify(classify)].into_iter().chain(fits);
        workers.run(&mut tasks.map(|task| Job::new(level, task)))
    }
}

/// The job of emulating one output.
pub(super) struct Fit<'j> {
    training: &'j Training<'j>,
    output: usize,
    check: &'j mut CheckRecord,
    slot: &'j mut [u64],
    left_out: &'j mut [LeftOut],
}

/// Turns the refusal of awkward data into `None`, so that it does not end a study.
pub(super) fn tolerate<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if !matches!(error.kind(), ErrorKind::Memory | ErrorKind::Interrupted) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

impl Fit<'_> {
    pub fn run(mut self, work: &mut Workspace<'_>) -> Result<()> {
        let Training { shape, wave, .. } = *self.training;
        work.require(words(shape))?;
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let mut scratch = Scratch::carve(memory, shape);
        *self.check = CheckRecord::default();
        let mut verdict = self.fit_signal(&mut work, &mut scratch)?;
        if verdict.is_used() && shape.is_stochastic() {
            let start = shape.emulator(wave).block_words::<f64>();
            verdict = self.fit_noise(&mut work, &mut scratch, start)?.unwrap_or(verdict);
        }
        self.check.verdict = verdict as u64;
        Goal { lower: self.check.lower, upper: self.check.upper, .. } = self.aim();
        if !verdict.is_used() {
            self.slot.fill(0);
        }
        Ok(())
    }

    fn squeeze(&self) -> Squeeze {
        let Training { shape, first, cutoff, goals, outputs, .. } = *self.training;
        let first = &outputs[..first * shape.outputs];
        Squeeze::of(shape, first, self.output, &goals[self.output], cutoff)
    }

    /// The goal that this wave applies. An emulator is validated only over the outputs that it has
    /// seen, so a band beyond them all is moved to the nearest. That goes on while the waves are
    /// still getting nearer, and there is another to come.
    fn aim(&self) -> Goal {
        let Training { is_final, climbs, earlier, cutoff, goals, .. } = *self.training;
        if climbs {
            return Goal::at_least(0.0);
        }
        let squeeze = self.squeeze();
        let range = |before: usize| {
            let points = self.training.points().filter(|(runs, _)| runs.start < before);
            let means = points.filter_map(|(runs, _)| self.training.replicates(runs, self.output));
            means.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], y| {
                let y = squeeze.apply(y.mean);
                [low.min(y), high.max(y)]
            })
        };
        let ([lowest, highest], [low, high]) = (range(usize::MAX), range(earlier));
        let is_gaining = |gain: f64| !is_final && gain > LEAST_GAIN * (high - low);
        let (goal, [lower, upper]) = (goals[self.output], goals[self.output].band(cutoff));
        match goal {
            _ if lowest > highest => goal,
            _ if highest < lower && is_gaining(highest - high) => Goal { lower: highest, ..goal },
            _ if lowest > upper && is_gaining(low - lowest) => Goal { upper: lowest, ..goal },
            _ => goal,
        }
    }

    /// Copies the leading points that have a `value`. Returns their number, and how many of them
    /// no earlier wave rules out.
    fn gather(
        &self,
        scratch: &mut Scratch<'_>,
        value: fn(Replicates) -> Option<f64>,
    ) -> [usize; 2] {
        let (Training { shape, wave, inside, .. }, mut counts) = (*self.training, [0; 2]);
        let usable = self.training.points().enumerate().filter_map(|(rank, (runs, place))| {
            let y = self.training.replicates(runs.clone(), self.output).and_then(value)?;
            Some((rank, runs.start, place, y))
        });
        for (point, (rank, run, place, y)) in usable.take(shape.points(wave)).enumerate() {
            scratch.x[point * shape.dim..][..shape.dim].copy_from_slice(place);
            (scratch.y[point], scratch.runs[point]) = (y, run as u32);
            counts = [point + 1, counts[1] + usize::from(rank < inside)];
        }
        counts
    }

    fn fit_signal(
        &mut self,
        work: &mut Workspace<'_>,
        scratch: &mut Scratch<'_>,
    ) -> Result<Verdict> {
        let Training { shape, wave, goals, climbs, .. } = *self.training;
        if !goals[self.output].is_set() {
            return Ok(Verdict::Untargeted);
        }
        let [mut points, inside] = self.gather(scratch, |replicates| Some(replicates.mean));
        let squeeze = if climbs {
            points = inside;
            let heights = &mut scratch.y[..points];
            heights.iter_mut().for_each(|y| *y = (*y - goals[self.output].lower).max(f64::MIN));
            scratch.spare[..points].copy_from_slice(heights);
            Squeeze::of_heights(&mut scratch.spare[..points])
        } else {
            self.squeeze()
        };
        scratch.y[..points].iter_mut().for_each(|y| *y = squeeze.apply(*y));
        let (x, y) = (&scratch.x[..points * shape.dim], &scratch.y[..points]);
        self.check.points = points as u64;
        if points < shape.fewest_points() {
            return Ok(Verdict::TooFewRuns);
        }
        let (lowest, highest) = extremes(y);
        if highest - lowest <= 16.0 * f64::EPSILON * highest.abs() {
            return Ok(Verdict::Constant);
        }
        let fitted = Gp::fit(self.slot, work, shape.emulator(wave), &gp::Options::default(), x, y);
        if tolerate(fitted)?.is_none() {
            return Ok(Verdict::Unfitted);
        }
        Gp::forget_pole(self.slot)?;
        let left_out = &mut self.left_out[..points];
        left_out.iter_mut().zip(&*scratch.runs).for_each(|(point, &run)| point.run = run.into());
        let memory = (&mut *scratch.tile, &mut *scratch.spare);
        let check = validate(work.level, &Gp::view(self.slot)?, squeeze, inside, memory, left_out);
        *self.check = tolerate(check)?
            .unwrap_or(CheckRecord { verdict: Verdict::Unfitted as u64, ..*self.check });
        // A likelihood that is flat but for its noise leaves an emulator nothing to explain.
        if climbs && self.check.verdict() == Verdict::Unskilled {
            self.check.verdict = Verdict::Widened as u64;
        }
        Ok(self.check.verdict())
    }

    /// Emulates the variance between replicates, in the slot from `start`. Returns a verdict if
    /// that is not possible.
    fn fit_noise(
        &mut self,
        work: &mut Workspace<'_>,
        scratch: &mut Scratch<'_>,
        start: usize,
    ) -> Result<Option<Verdict>> {
        let Training { shape, wave, .. } = *self.training;
        let [points, _] = self.gather(scratch, |runs| (runs.count > 1).then_some(runs.variance));
        let (variances, logs) = (&scratch.y[..points], &mut scratch.spare[..points]);
        if points < shape.fewest_points() {
            return Ok(Some(Verdict::TooFewRuns));
        }
        logs.copy_from_slice(variances);
        logs.sort_unstable_by(f64::total_cmp);
        let positive = &logs[logs.partition_point(|&variance| variance <= 0.0)..];
        let Some(&typical) = positive.get(positive.len() / 4) else { return Ok(None) };
        for (slot, variance) in logs.iter_mut().zip(variances) {
            *slot = log(variance + LEAST_NOISE * typical);
        }
        let (slot, x) = (&mut self.slot[start..], &scratch.x[..points * shape.dim]);
        let options = gp::Options { kernel: gp::Kernel::Matern52, ..Default::default() };
        let Some(noise) = tolerate(Gp::fit(slot, work, shape.noise(wave), &options, x, logs))?
        else {
            return Ok(Some(Verdict::Unfitted));
        };
        // The mean of a logarithm is too low, by an amount that depends on the noise's shape.
        let (mut ratio, tile) = (0.0, &mut scratch.tile[..Tile::<f64>::words(noise.shape())]);
        let found = noise.left_out(work.level, tile, |point, mean, _| {
            ratio += variances[point] / exp(mean) / points as f64;
        });
        if found.is_err() || !ratio.is_finite() {
            return Ok(Some(Verdict::Unfitted));
        }
        (self.check.noise, self.check.has_noise_emulator) = (ratio, 1);
        Ok(None)
    }
}
