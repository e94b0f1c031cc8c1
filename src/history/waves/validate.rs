//! Leave-one-out validation, which passes, widens or skips an emulator.

use super::Results;
use super::block::{CheckRecord, LeftOut};
use super::squeeze::Squeeze;
use crate::error::coded;
use crate::gp::{Gp, standardise};
use crate::{Level, Result, ensure};
use core::fmt;
use libm::sqrt;

/// The half-widths of a standard normal's 95% and 99% intervals.
const Z_95: f64 = 1.959_963_984_540_054;
const Z_99: f64 = 2.575_829_303_548_901;
/// An emulator that needs more widening than this is not of the right form.
const MOST_WIDENING: f64 = 6.0;
/// It must explain this share of the latent outputs' variance.
const LEAST_SKILL: f64 = 0.1;
/// It is validated on the points that are left, made up to this many from the latest ruled out.
const FEWEST_VALIDATED: usize = 50;

coded! {
    /// What became of an output's emulator in a wave.
    Verdict, "verdict" {
        /// It is used as it was fitted.
        Passed = 1,
        /// It is used with wider intervals.
        Widened = 2,
        /// Skipped: it predicts no better than a constant, or its errors are far beyond its intervals.
        Unskilled = 3,
        /// Skipped: too few runs have this output.
        TooFewRuns = 4,
        /// Skipped: every run gave the same value, which says nothing of the rest of the space.
        Constant = 5,
        /// Skipped: the fit refused the runs.
        Unfitted = 6,
        /// The output has no target.
        Untargeted = 7,
    }
}

impl Verdict {
    /// Whether the emulator rules points out.
    pub fn is_used(self) -> bool {
        matches!(self, Self::Passed | Self::Widened)
    }
}

/// One output's emulator in one wave. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// Whether it is used.
    pub verdict: Verdict,
    /// The points that it was trained on.
    pub points: usize,
    /// The factor on its standard deviations.
    pub widening: f64,
    /// The root mean square of its leave-one-out errors, in the user's units.
    pub error: f64,
    /// The share of those that were within its 95% intervals, before widening.
    pub coverage: f64,
    /// The share of what the earlier waves left that is implausible for this target.
    pub cuts: f64,
    /// The share that is implausible for this target and for no other.
    pub cuts_alone: f64,
    /// Whether the target was beyond every run, so that the wave aimed at the nearest run instead.
    pub relaxed: bool,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { points, widening, error, .. } = *self;
        match self.verdict {
            Verdict::Passed => write!(f, "passed"),
            Verdict::Widened => write!(f, "widened {widening:.2}-fold"),
            Verdict::Unskilled => write!(f, "skipped, as it failed validation"),
            Verdict::TooFewRuns => return write!(f, "skipped, as {points} points are too few"),
            Verdict::Constant => return write!(f, "skipped, as the output has not varied"),
            Verdict::Unfitted => return write!(f, "skipped, as no emulator could be fitted"),
            Verdict::Untargeted => return write!(f, "not emulated, as the output has no target"),
        }?;
        let covered = 100.0 * self.coverage;
        write!(f, ": from {points} points, its leave-one-out error was {error:.2e}, ")?;
        write!(f, "and its 95% intervals held {covered:.0}%")?;
        let relaxed = "; no run has reached the target, so the nearest stands in for it";
        f.write_str(if self.relaxed { relaxed } else { "" })
    }
}

/// Validates on the first `inside` points, and fills in `left_out` but for its runs.
pub(super) fn validate(
    level: Level,
    gp: &Gp<'_>,
    squeeze: Squeeze,
    inside: usize,
    (tile, sizes): (&mut [u64], &mut [f64]),
    left_out: &mut [LeftOut],
) -> Result<CheckRecord> {
    let (y, noise) = (gp.training()?.1, gp.nugget() + gp.jitter());
    let (inflation, restore) = (gp.choices().inflation, gp.restorer());
    // For now, `predicted` and `upper` hold the latent mean and standard deviation.
    gp.left_out(level, tile, |point, mean, variance| {
        let sd = sqrt(inflation * (variance - noise).max(0.0) + noise);
        let (observed, run) = (y[point], left_out[point].run);
        let score = standardise(gp.latent_of(observed), mean, sd);
        left_out[point] = LeftOut { run, observed, predicted: mean, lower: 0.0, upper: sd, score };
    })?;
    let (points, validated) = (y.len() as f64, inside.max(FEWEST_VALIDATED).min(y.len()));
    let centre = y.iter().map(|&y| gp.latent_of(y) / points).sum::<f64>();
    let spread: f64 = y.iter().map(|&y| libm::pow(gp.latent_of(y) - centre, 2.0)).sum();
    let missed: f64 = left_out.iter().map(|point| libm::pow(point.score * point.upper, 2.0)).sum();

    let sizes = &mut sizes[..validated];
    sizes.iter_mut().zip(&*left_out).for_each(|(size, point)| *size = point.score.abs());
    sizes.sort_unstable_by(f64::total_cmp);
    let widening = (sizes[validated - 1 - validated / 100] / Z_99).max(1.0);
    ensure!(widening.is_finite() && missed.is_finite(), Numerical, "the errors are not finite");
    let mut squares = 0.0;
    for (index, point) in left_out.iter_mut().enumerate() {
        let reach = Z_95 * widening * point.upper;
        [point.lower, point.predicted, point.upper] = [-reach, 0.0, reach]
            .map(|departure| squeeze.undo(restore(point.predicted + departure)));
        point.observed = squeeze.undo(point.observed);
        point.score /= widening;
        if index < validated {
            squares += libm::pow(point.observed - point.predicted, 2.0);
        }
    }
    let verdict = match widening {
        _ if widening > MOST_WIDENING || missed > (1.0 - LEAST_SKILL) * spread => {
            Verdict::Unskilled
        }
        1.0 => Verdict::Passed,
        _ => Verdict::Widened,
    };
    Ok(CheckRecord {
        verdict: verdict as u64,
        points: y.len() as u64,
        validated: validated as u64,
        widening,
        error: sqrt(squares / validated as f64),
        coverage: sizes.partition_point(|&size| size <= Z_95) as f64 / validated as f64,
        ..CheckRecord::default()
    })
}

impl<'m> Results<'m> {
    /// How an output's emulator did in a wave.
    pub fn check(&self, wave: usize, output: usize) -> Result<Check> {
        self.require_wave(wave)?;
        Self::check_index("output", output, self.shape.outputs)?;
        let record @ CheckRecord { widening, error, coverage, cuts, cuts_alone, .. } =
            self.record(wave, output);
        let (verdict, points) = (record.verdict(), record.points as usize);
        let goal = self.goals()[output];
        let relaxed = verdict.is_used() && (record.lower, record.upper) != (goal.lower, goal.upper);
        Ok(Check { verdict, points, widening, error, coverage, cuts, cuts_alone, relaxed })
    }

    /// Each training point of that emulator, as the others predict it; none if none was fitted.
    pub fn left_out(&self, wave: usize, output: usize) -> Result<&'m [LeftOut]> {
        let points = self.check(wave, output)?.points;
        let first = (wave * self.shape.outputs + output) * self.shape.most_points();
        let fitted = self.record(wave, output).validated > 0;
        Ok(&self.parts.left_out[first..][..if fitted { points } else { 0 }])
    }
}
