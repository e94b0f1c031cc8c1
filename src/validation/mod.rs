//! Whether an emulator's errors are the size that it says, after Bastos and O'Hagan (2009).
//!
//! Every test is on normal scores, so it holds for skewed predictions too. Arrays of runs have a
//! column of outputs for each run, and a NaN marks an output that a run lacks.

mod joint;
mod reference;
mod report;

pub use report::{Report, Verdict};

use crate::emulator::{LeftOut, Of, Surrogate};
use crate::error::{check_columns, check_count, check_length};
use crate::math::normal;
use crate::posterior::{MAX_JOINT, check_level, words_around};
use crate::real::{check_each, check_finite, check_option};
use crate::{Result, Workspace};
use joint::{Joint, Plan};
use report::Dependence;

/// A good number of pivoted-Cholesky errors to ask for.
pub const USUAL_PIVOTS: usize = 100;

/// How to judge.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The probability of each interval.
    pub level: f64,
    /// The chance that a sound emulator's output is failed.
    pub significance: f64,
    /// Whether the emulator's variance was estimated from its runs, and not stated. The reference
    /// distributions for held-out runs are then F, and not χ², and cautious intervals pass.
    pub estimated: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { level: 0.95, significance: 0.05, estimated: true }
    }
}

impl Options {
    fn check(&self) -> Result<()> {
        let valid = (1e-6..=0.5).contains(&self.significance);
        check_option("significance", self.significance, valid, "between 1e-6 and 0.5")?;
        check_level(self.level)
    }
}

/// The prediction of each run, noise included.
pub struct Predictions<'a> {
    /// The mean.
    pub mean: &'a mut [f64],
    /// The start of the interval. [`hold_out`] takes a third of the time if both ends are empty.
    pub lower: &'a mut [f64],
    /// Its end.
    pub upper: &'a mut [f64],
    /// Where the run fell, as a quantile of the standard normal.
    pub scores: &'a mut [f64],
}

impl Predictions<'_> {
    fn check(&self, length: usize, intervals: usize) -> Result<()> {
        check_length("mean", self.mean.len(), length)?;
        check_length("lower", self.lower.len(), intervals)?;
        check_length("upper", self.upper.len(), intervals)?;
        check_length("scores", self.scores.len(), length)
    }
}

/// Pivoted-Cholesky errors, with a column for each output. [`Report::pivots`] says how many of a
/// column are used; the rest are 0. Both slices may be empty.
#[derive(Default)]
pub struct Pivoted<'a> {
    /// Each run's error given those before it, which are independent standard normals if all is
    /// well. Trouble in the first points to the variance, and in the last to the length scales.
    pub errors: &'a mut [f64],
    /// The run that each error belongs to.
    pub order: &'a mut [u64],
}

/// Scratch for [`hold_out`] on `n` runs, with room for this many `pivots` for each output.
pub fn hold_out_words(emulator: &dyn Surrogate, n: usize, pivots: usize) -> usize {
    let plan = Plan::new(emulator, n, pivots);
    words_around(emulator, Joint::words(plan), plan.points)
}

/// Predicts the runs `(x, y)`, which the emulator has not seen, and shows `report` each output's
/// report in turn. The cost is linear in the runs, because the joint checks use a subset.
pub fn hold_out(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    options: &Options,
    (x, y): (&[f64], &[f64]),
    out: Predictions<'_>,
    pivoted: Pivoted<'_>,
    mut report: impl FnMut(Report),
) -> Result<()> {
    let (n, outputs) = (check_columns("x", x.len(), emulator.dim())?, emulator.outputs());
    check_count("n", n as u64, 1, usize::MAX)?;
    options.check()?;
    check_finite("x", x)?;
    check_length("y", y.len(), n.saturating_mul(outputs))?;
    check_each("y", y, "{}[{}] is {}, but must be finite, or NaN if missing", |y| {
        !y.is_infinite()
    })?;
    out.check(y.len(), if out.lower.is_empty() { 0 } else { y.len() })?;
    let pivots = check_columns("errors", pivoted.errors.len(), outputs)?;
    check_count("pivots", pivots as u64, 0, MAX_JOINT)?;
    check_length("order", pivoted.order.len(), pivoted.errors.len())?;
    work.require(hold_out_words(emulator, n, pivots))?;

    if y.iter().any(|y| y.is_nan()) {
        // The mean stands in for a missing output, because every emulator can score it.
        emulator.mean(work, x, out.mean)?;
        out.mean.iter_mut().zip(y).filter(|(_, y)| !y.is_nan()).for_each(|(own, &y)| *own = y);
        emulator.normal_scores(work, x, out.mean, out.scores)?;
        out.scores.iter_mut().zip(y).filter(|(_, y)| y.is_nan()).for_each(|(own, &y)| *own = y);
    } else {
        emulator.normal_scores(work, x, y, out.scores)?;
    }
    emulator.mean(work, x, out.mean)?;
    if !out.lower.is_empty() {
        emulator.quantile(work, Of::Run, 0.5 - 0.5 * options.level, x, out.lower)?;
        emulator.quantile(work, Of::Run, 0.5 + 0.5 * options.level, x, out.upper)?;
    }

    let plan = Plan::new(emulator, n, pivots);
    let (own, mut work) = work.split(Joint::words(plan))?;
    let freedom = options.estimated.then(|| emulator.runs().saturating_sub(1).max(1) as f64);
    Joint::each_output(
        emulator,
        &mut work,
        (own, plan),
        (x, out.scores),
        pivoted,
        |output, found| {
            report(Report::new(
                options,
                (y, &out),
                (output, outputs),
                Dependence { freedom, ..found },
            ));
        },
    )
}

/// Predicts each training run from the others, and shows `report` each output's report in turn.
/// It needs [`Surrogate::scratch_words`].
///
/// The intervals are those of a normal distribution with each run's mean and variance. The
/// coverage and the verdict come from the scores, and so allow for skew.
pub fn leave_one_out(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    options: &Options,
    observed: &mut [f64],
    out: Predictions<'_>,
    mut report: impl FnMut(Report),
) -> Result<()> {
    options.check()?;
    out.check(observed.len(), observed.len())?;
    let left_out = LeftOut { observed, mean: out.mean, variance: out.upper, scores: out.scores };
    emulator.leave_one_out(work, left_out)?;
    let (z, outputs) = (normal::quantile(0.5 + 0.5 * options.level), emulator.outputs());
    for ((lower, upper), &mean) in out.lower.iter_mut().zip(&mut *out.upper).zip(&*out.mean) {
        let reach = z * libm::sqrt(*upper);
        (*lower, *upper) = (mean - reach, mean + reach);
    }
    for output in 0..outputs {
        // Neighbours predict each other, so four squared errors say about as much as one
        // independent one.
        let square = (3.0 / emulator.runs().saturating_sub(1).max(1) as f64).min(1.0);
        let dependence = Dependence { square, ..Dependence::default() };
        report(Report::new(options, (observed, &out), (output, outputs), dependence));
    }
    Ok(())
}
