//! Scoring and screening candidates through emulators.

use super::{MAX_OUTPUTS, Observation};
use crate::error::{Fact, check_count, check_length};
use crate::gp::{Contents, Gp, Tile, Trend};
use crate::linalg::{PANEL, Row, TILE};
use crate::real::check_option;
use crate::simd::dispatch;
use crate::{Level, MICROCONTROLLER, Real, Result, Workspace, ensure};

/// An emulator of one output, with the observation of that output.
#[derive(Clone, Copy)]
pub struct Target<'m, T = f64> {
    /// Its [`Gp::unexplained`] variance counts as part of its uncertainty.
    pub emulator: Gp<'m, T>,
    /// What it should match.
    pub observation: Observation<T>,
}

impl<T: Real> Target<'_, T> {
    /// The scores of up to 24 points, from their latent moments.
    #[inline(always)]
    fn scores(&self, level: Level, mut mean: Row<T>, mut variance: Row<T>) -> Row<T> {
        let gp = &self.emulator;
        gp.restore_moments(level, gp.unexplained(), &mut mean, &mut variance);
        dispatch!(level, T, |_zero| for lane in 0..TILE {
            mean[lane] = self.observation.implausibility(mean[lane], variance[lane]);
        });
        mean
    }

    /// The least and the most that those scores can be, for any latent variances up to `bound`.
    fn score_limits(&self, level: Level, mut mean: Row<T>, bound: Row<T>) -> [Row<T>; 2] {
        let (gp, observation) = (&self.emulator, self.observation);
        if !gp.is_skewed() {
            return [bound, [T::ZERO; TILE]].map(|variance| self.scores(level, mean, variance));
        }
        // As the latent variance grows, the mean moves steadily away from the median, and the
        // mean square about the median rises. That is never less than the variance.
        let (mut median, mut variance) = (mean, bound.map(|bound| bound + gp.unexplained()));
        gp.summarise_all(level, &mut median, &mut mean, &mut variance);
        let (mut limits, errors) = ([mean; 2], observation.variance + observation.discrepancy);
        dispatch!(level, T, |_zero| for lane in 0..TILE {
            let [near, far] = [median[lane], mean[lane]].map(|end| end - observation.value);
            let spread = (variance[lane] + (far - near) * (far - near)).root();
            let furthest = near.magnitude().larger(far.magnitude());
            let nearest = near.smaller(far).larger(-near.larger(far));
            let slack = gp.rounding(observation.value.magnitude() + furthest + spread);
            limits[0][lane] =
                (nearest - slack) / ((spread + slack) * (spread + slack) + errors).root();
            limits[1][lane] = (furthest + slack) / errors.root();
        });
        limits
    }
}

/// A point is kept if its `nth` largest implausibility is at most `cutoff`.
#[derive(Clone, Copy, Debug)]
pub struct Rule<T = f64> {
    /// 3 by default.
    pub cutoff: T,
    /// 1, the largest, by default.
    pub nth: usize,
}

impl<T: Real> Default for Rule<T> {
    fn default() -> Self {
        Self { cutoff: T::of(3.0), nth: 1 }
    }
}

/// Checks everything that could refuse a call midway, and returns the number of points.
#[inline(never)]
fn check<'m, T: Real>(
    work: &mut Workspace<'_>,
    targets: impl ExactSizeIterator<Item = Target<'m, T>>,
    x: &[T],
) -> Result<usize> {
    check_count("outputs", targets.len() as u64, 1, MAX_OUTPUTS)?;
    let (mut dim, mut points) = (0, 0);
    let mut index = 0;
    #[allow(clippy::explicit_counter_loop, reason = "`enumerate` copies each target on the stack")]
    for target in targets {
        let Target { emulator, observation } = &target;
        let shape = emulator.shape();
        if index == 0 {
            (dim, points) = (shape.dim, emulator.check_points(x)?);
        }
        let position = Fact::Index(index);
        ensure!(
            shape.dim == dim,
            Shape,
            "emulator {} has {} inputs, but the first has {}",
            position,
            shape.dim,
            dim
        );
        ensure!(
            shape.contents == Contents::Full,
            State,
            "emulator {} was exported for its mean only",
            position
        );
        if shape.trend == Trend::Linear {
            emulator.check_reach(x)?;
        }
        observation.check()?;
        work.take(shape.batch_words::<T>())?;
        index += 1;
    }
    Ok(points)
}

/// The implausibility of each target (a row each) at each column of `x`. Scratch is the largest
/// of the emulators' `scratch_words`.
pub fn scores<'m, T: Real>(
    work: &mut Workspace<'_>,
    targets: impl ExactSizeIterator<Item = Target<'m, T>> + Clone,
    x: &[T],
    scores: &mut [T],
) -> Result<()> {
    let (level, outputs) = (work.level, targets.len());
    check_length("scores", scores.len(), check(work, targets.clone(), x)?.saturating_mul(outputs))?;
    for (output, target) in targets.enumerate() {
        let (gp, shape) = (&target.emulator, target.emulator.shape());
        if MICROCONTROLLER || scores.len() == outputs {
            for point in 0..x.len() / shape.dim {
                scores[point * outputs + output] = score_alone(work, &target, x, point)?;
            }
            continue;
        }
        let mut tile = Tile::carve(work.take(Tile::<T>::words(shape))?, shape);
        for (x, columns) in x.chunks(TILE * shape.dim).zip(scores.chunks_mut(TILE * outputs)) {
            let mean = gp.tile_mean(level, &mut tile, x.chunks_exact(shape.dim));
            let variance = gp.tile_variance(level, &mut tile, x.len() / shape.dim, gp.runs());
            let found = target.scores(level, mean, variance);
            for (column, score) in columns.chunks_exact_mut(outputs).zip(found) {
                column[output] = score;
            }
        }
    }
    Ok(())
}

fn score_alone<T: Real>(
    work: &mut Workspace<'_>,
    target: &Target<'_, T>,
    x: &[T],
    point: usize,
) -> Result<T> {
    let (gp, mut mean, mut variance) = (&target.emulator, [T::ZERO], [T::ZERO]);
    let x = &x[point * gp.shape().dim..][..gp.shape().dim];
    gp.moments(work, gp.unexplained(), x, &mut mean, Some(&mut variance))?;
    Ok(target.observation.implausibility(mean[0], variance[0]))
}

/// Sets `keep` to 1 for each column of `x` that the rule keeps and to 0 for the rest, and returns
/// the number kept. The decisions are exactly those that [`scores`] would give.
///
/// Most points need little more than the mean. One that passes with no emulator variance passes
/// with any; one that fails with the variance given a few runs fails with the smaller variance
/// given them all. A point that is ruled out is not shown to later targets.
pub fn screen<'m, T: Real>(
    work: &mut Workspace<'_>,
    targets: impl ExactSizeIterator<Item = Target<'m, T>> + Clone,
    rule: Rule<T>,
    x: &[T],
    keep: &mut [i32],
) -> Result<usize> {
    check_length("keep", keep.len(), check(work, targets.clone(), x)?)?;
    check_count("nth", rule.nth as u64, 1, targets.len())?;
    check_option("cutoff", rule.cutoff, rule.cutoff >= T::ZERO, "at least 0")?;
    screen_checked(work, targets, rule, x, keep)
}

/// Kept apart so that its copies of a target do not share the stack with `check`'s.
#[inline(never)]
fn screen_checked<'m, T: Real>(
    work: &mut Workspace<'_>,
    targets: impl Iterator<Item = Target<'m, T>>,
    rule: Rule<T>,
    x: &[T],
    keep: &mut [i32],
) -> Result<usize> {
    // Until the end, `keep` counts the failures that each point can still afford, plus one.
    keep.fill(rule.nth as i32);
    for target in targets {
        let (level, shape) = (work.level, target.emulator.shape());
        if MICROCONTROLLER || keep.len() == 1 {
            for (point, lives) in keep.iter_mut().enumerate().filter(|(_, lives)| **lives > 0) {
                *lives -= i32::from(score_alone(work, &target, x, point)? > rule.cutoff);
            }
            continue;
        }
        let tile = Tile::carve(work.take(Tile::<T>::words(shape))?, shape);
        let queues = [const { heapless::Vec::new() }; STAGES];
        Sieve { level, target: &target, cutoff: rule.cutoff, x, lives: keep, tile, queues }.run();
    }
    keep.iter_mut().for_each(|lives| *lives = i32::from(*lives > 0));
    Ok(keep.iter().filter(|&&kept| kept == 1).count())
}

const STAGES: usize = 3;

/// Passes points through ever tighter bounds on the variance. The undecided wait in the next
/// stage's queue until they fill a tile.
struct Sieve<'a, T> {
    level: Level,
    target: &'a Target<'a, T>,
    cutoff: T,
    x: &'a [T],
    lives: &'a mut [i32],
    tile: Tile<'a, T>,
    queues: [heapless::Vec<usize, { 2 * TILE }>; STAGES],
}

impl<T: Real> Sieve<'_, T> {
    fn run(&mut self) {
        for point in 0..self.lives.len() {
            if self.lives[point] > 0 {
                self.enqueue(0, point);
                if self.queues[0].len() == TILE {
                    self.drain(TILE);
                }
            }
        }
        self.drain(1);
    }

    fn enqueue(&mut self, stage: usize, point: usize) {
        let pushed = self.queues[stage].push(point);
        debug_assert!(pushed.is_ok(), "a queue is drained before it can gain a second tile");
    }

    /// Works until no queue has `least` points, deepest stage first so that none overflows.
    fn drain(&mut self, least: usize) {
        let full =
            |sieve: &Self| (0..STAGES).rev().find(|&stage| sieve.queues[stage].len() >= TILE);
        let ready = |sieve: &Self| (0..STAGES).find(|&stage| sieve.queues[stage].len() >= least);
        while let Some(stage) = full(self).or_else(|| ready(self)) {
            self.decide(stage);
        }
    }

    fn decide(&mut self, stage: usize) {
        let (target, gp) = (self.target, &self.target.emulator);
        // With few runs, the whole variance costs less than finding some correlations twice.
        let first = if gp.runs() > 5 * PANEL { 2 * PANEL } else { gp.runs() };
        let (dim, runs) = (gp.shape().dim, [first, gp.runs() / 3, gp.runs()][stage]);
        let rest = self.queues[stage].len().saturating_sub(TILE);
        let points = self.queues[stage][rest..].iter().map(|&point| &self.x[point * dim..][..dim]);
        let count = points.len();
        let mean = gp.tile_mean(self.level, &mut self.tile, points);
        let bound = gp.tile_variance(self.level, &mut self.tile, count, runs);
        let [at_least, at_most] = match runs < gp.runs() {
            true => target.score_limits(self.level, mean, bound),
            false => [target.scores(self.level, mean, bound); 2],
        };
        // A middle stage pays only if it goes well past the first.
        let next = if gp.runs() > 12 * PANEL { stage + 1 } else { STAGES - 1 };
        for lane in 0..count {
            let point = self.queues[stage][rest + lane];
            let fails = at_least[lane] > self.cutoff;
            self.lives[point] -= i32::from(fails);
            if !fails & (at_most[lane] > self.cutoff) {
                self.enqueue(next, point);
            }
        }
        self.queues[stage].truncate(rest);
    }
}
