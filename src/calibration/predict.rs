//! Posterior predictions, and what they say of each observation.

use super::source::Role;
use super::{Likelihood, term};
use crate::emulator::Of;
use crate::error::{check_columns, check_count, coded};
use crate::gp::Outlook;
use crate::history::Goal;
use crate::math::normal;
use crate::memory::plain_record;
use crate::posterior::check_level;
use crate::real::check_finite;
use crate::{Result, Workspace, ensure};
use core::fmt;
use libm::{exp, sqrt};

/// Few draws are each used several times, so that quantiles rest on at least this many values.
const FEWEST_VALUES: usize = 4000;
/// The values that are held at once, unless one output has more.
const MOST_VALUES: usize = 1 << 20;
/// About the number of draws that a tail probability is averaged over.
const TAIL_DRAWS: usize = 1000;
/// An observation conflicts if it is further out than this: three standard deviations.
const LEAST_TAIL: f64 = 0.0027;
/// The share of remote draws that earns a warning.
const MOST_REMOTE: f64 = 0.1;
/// Steps whose multiples fill the unit cube evenly: the inverse powers of the root of x⁴ = x + 1.
const STRIDES: [f64; 3] =
    [0.819_172_513_396_164_4, 0.671_043_606_703_789_2, 0.549_700_477_901_970_2];

coded! {
    /// What the posterior says of one output.
    Verdict, "verdict" {
        /// The observation is reproduced, and its own errors outweigh the emulator's.
        Fits = 1,
        /// The output has no observation.
        Unobserved = 2,
        /// The emulator's error outweighs the observation's, so more runs would sharpen the result.
        Coarse = 3,
        /// Many draws are well outside the range of the runs.
        Extrapolated = 4,
        /// No input reproduces the observation together with the others.
        Conflicts = 5,
        /// A study has no valid emulator of the output, so its observation was left out.
        LeftOut = 6,
    }
}

/// A new run's output at an input drawn from the posterior. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The mean. All the numbers are NaN for an output with no emulator.
    pub mean: f64,
    /// The standard deviation, from the inputs, the emulator and any noise together.
    pub sd: f64,
    /// The start of the central interval.
    pub lower: f64,
    /// The median.
    pub median: f64,
    /// The end of the interval.
    pub upper: f64,
    /// The emulator's part of `sd`: the root of its mean variance over the draws.
    pub emulator_sd: f64,
    /// The emulator's share of the variance in the likelihood; NaN with no observation.
    pub emulator_share: f64,
    /// The two-sided probability of a new observation at least as far out; NaN with none.
    pub tail: f64,
    /// The share of the draws that are well outside the range of the runs.
    pub remote: f64,
    /// The worst that is to be said.
    pub verdict: Verdict,
}

impl Default for Prediction {
    fn default() -> Self {
        let [mean, sd, lower, median, upper, emulator_sd, emulator_share, tail, remote] =
            [f64::NAN; 9];
        let verdict = Verdict::Unobserved;
        Self { mean, sd, lower, median, upper, emulator_sd, emulator_share, tail, remote, verdict }
    }
}

impl Verdict {
    /// Whether the posterior may be wrong, as opposed to wide.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::Extrapolated | Self::Conflicts | Self::LeftOut)
    }
}

impl fmt::Display for Prediction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (share, remote) = (100.0 * self.emulator_share, 100.0 * self.remote);
        match self.verdict {
            Verdict::Fits => write!(
                f,
                "It is reproduced, and {share:.0}% of the error variance is the emulator's."
            ),
            Verdict::Unobserved => write!(f, "It has no observation."),
            Verdict::Coarse => write!(
                f,
                "It is reproduced, but {share:.0}% of the error variance is the emulator's: \
                 more runs among the draws would sharpen the posterior."
            ),
            Verdict::Extrapolated => write!(
                f,
                "The emulator is untested at {remote:.0}% of the draws, which are outside the \
                 range of its runs: add runs there, or narrow the priors."
            ),
            Verdict::Conflicts => write!(
                f,
                "It is not reproduced (tail probability {:.1e}), so the posterior is a compromise: \
                 check the observation, its errors, the discrepancy and the priors.",
                self.tail
            ),
            Verdict::LeftOut => {
                write!(f, "It has no valid emulator, so its observation was left out.")
            }
        }
    }
}

plain_record! {
    /// One output's sums over the draws.
    struct Tally {
        weight: f64,
        mean: f64,
        /// Of the means' departures from `mean`.
        squares: f64,
        /// Of a run's variances.
        variance: f64,
        /// Of the function's.
        emulator: f64,
        tail_weight: f64,
        /// Of the probabilities that an observation is below the upper limit, and above the lower.
        tails: [f64; 2],
    }
}

impl Tally {
    fn add(&mut self, weight: f64, [mean, variance]: [f64; 2]) {
        let gap = mean - self.mean;
        self.weight += weight;
        self.mean += gap * (weight / self.weight);
        self.squares += weight * gap * (mean - self.mean);
        self.variance += weight * variance;
    }

    fn add_tails(&mut self, weight: f64, outlook: &Outlook, goal: Goal) {
        let sides =
            [Goal { lower: f64::NEG_INFINITY, ..goal }, Goal { upper: f64::INFINITY, ..goal }];
        self.tail_weight += weight;
        for (tail, side) in self.tails.iter_mut().zip(sides) {
            *tail +=
                weight * if side.is_set() { exp(term::weigh(outlook, &side).log) } else { 1.0 };
        }
    }
}

/// The most values for one output, and the outputs that are done together.
fn extents(outputs: usize, draws: usize) -> (usize, usize) {
    let values = draws.max(2 * FEWEST_VALUES);
    (values, (MOST_VALUES / values).clamp(1, outputs))
}

pub(super) fn words(outputs: usize, draws: usize) -> usize {
    let each = extents(outputs, draws).0.saturating_add(size_of::<Tally>() / 8);
    // Fewer draws may put more outputs in a group.
    let most = each.max(MOST_VALUES + MOST_VALUES / 512).min(each.saturating_mul(outputs));
    if draws == 0 { 0 } else { Workspace::padded(most) }
}

/// The number in (0, 1) that this value has on one axis of an even sequence.
fn spaced(index: usize, axis: usize) -> f64 {
    let place = 0.5 + index as f64 * STRIDES[axis];
    (place - libm::floor(place)).max(f64::EPSILON)
}

impl Likelihood<'_> {
    /// Hands `take` each output's position and its prediction over equally weighted `draws`, with
    /// an interval of probability `level`.
    ///
    /// The emulator's error is not conditioned on the observations.
    pub fn predict(
        &self,
        work: &mut Workspace<'_>,
        level: f64,
        draws: &[f64],
        take: &mut dyn FnMut(usize, Prediction),
    ) -> Result<()> {
        let (source, dim, outputs) = (&self.source, self.source.dim(), self.goals.len());
        let count = check_columns("draws", draws.len(), dim)?;
        check_count("the number of draws", count as u64, 1, i32::MAX as usize)?;
        check_level(level)?;
        check_finite("draws", draws)?;
        let remote = draws.chunks_exact(dim).filter(|x| source.is_remote(x)).count();
        let is_study = matches!(source, super::Source::Study(_));
        ensure!(!is_study || remote == 0, Value, "{} draws are outside the study's priors", remote);
        work.require(source.scratch_words(count))?;
        let (length, group) = (count * FEWEST_VALUES.div_ceil(count), extents(outputs, count).1);
        let (own, mut work) = work.split(group * (length + size_of::<Tally>() / 8))?;
        let (values, tallies) = own.split_at_mut(group * length);
        let (values, tallies): (&mut [f64], &mut [Tally]) =
            (bytemuck::cast_slice_mut(values), bytemuck::cast_slice_mut(tallies));
        for first in (0..outputs).step_by(group) {
            let some = first..outputs.min(first + group);
            self.gather(&mut work, some.clone(), draws, (tallies, values))?;
            for (output, (tally, values)) in
                some.zip(tallies.iter().zip(values.chunks_exact_mut(length)))
            {
                take(
                    output,
                    self.conclude(output, tally, values, level, remote as f64 / count as f64),
                );
            }
        }
        Ok(())
    }

    /// Fills the tallies of some outputs, and a column of sampled values for each.
    fn gather(
        &self,
        work: &mut Workspace<'_>,
        outputs: core::ops::Range<usize>,
        draws: &[f64],
        (tallies, values): (&mut [Tally], &mut [f64]),
    ) -> Result<()> {
        let (source, chunk) = (&self.source, self.source.chunk());
        let (count, length) = (draws.len() / source.dim(), values.len() / tallies.len());
        let wanted = |output| outputs.contains(&output);
        // An odd stride takes from all of an even number of interleaved chains.
        let stride = (count / TAIL_DRAWS) | 1;
        tallies.fill(Tally::default());
        for (first, x) in (0..).step_by(chunk).zip(draws.chunks(chunk * source.dim())) {
            for of in [Of::Run, Of::Function] {
                work.watch.check()?;
                source.each(work, of, &wanted, x, &mut |point, output, role, outlook| {
                    let (before, weight) = match role {
                        Role::Whole => (0.0, 1.0),
                        Role::Share { before, weight } => (before, weight),
                        Role::Cap => return,
                    };
                    let (draw, row) = (first + point, output - outputs.start);
                    let tally = &mut tallies[row];
                    if of == Of::Function {
                        tally.emulator += outlook.moments()[1];
                        return;
                    }
                    tally.add(weight, outlook.moments());
                    if self.counts(output) && draw.is_multiple_of(stride) {
                        tally.add_tails(weight, outlook, self.goals[output]);
                    }
                    for index in (draw..length).step_by(count).filter(|&i| spaced(i, 1) >= before) {
                        let [score, noise] =
                            [0, 2].map(|axis| normal::quantile(spaced(index, axis)));
                        values[row * length + index] = outlook.at(score) + outlook.noise * noise;
                    }
                })?;
            }
        }
        Ok(())
    }

    fn conclude(
        &self,
        output: usize,
        tally: &Tally,
        values: &mut [f64],
        level: f64,
        remote: f64,
    ) -> Prediction {
        let goal = self.goal(output);
        if !self.source.emulates(output) {
            let verdict = if goal.is_set() { Verdict::LeftOut } else { Verdict::Unobserved };
            return Prediction { verdict, ..Prediction::default() };
        }
        let [lower, median, upper] = [0.5 - 0.5 * level, 0.5, 0.5 + 0.5 * level].map(|p| {
            *values.select_nth_unstable_by((p * values.len() as f64) as usize, f64::total_cmp).1
        });
        let [run, emulator] = [tally.variance, tally.emulator].map(|sum| sum / tally.weight);
        let (mean, sd) = (tally.mean, sqrt(tally.squares / tally.weight + run));
        let emulator_sd = sqrt(emulator);
        let found = Prediction {
            mean,
            sd,
            lower,
            median,
            upper,
            emulator_sd,
            remote,
            ..Default::default()
        };
        if !goal.is_set() {
            return found;
        }
        // An interval's width is a tolerance too. A bound blurs only as much of the posterior as
        // is near it, so the prediction's distance from it stands in for a width.
        let room = match goal.upper - goal.lower {
            width if width.is_finite() => width * width / 12.0,
            _ => libm::pow((mean - goal.lower).min(goal.upper - mean).max(0.0), 2.0) / 3.0,
        };
        let error = goal.tolerance(0.0);
        let emulator_share = emulator / (run.max(emulator) + error * error + room);
        let tail = (2.0 * tally.tails[0].min(tally.tails[1]) / tally.tail_weight).min(1.0);
        let verdict = match () {
            () if tail < LEAST_TAIL => Verdict::Conflicts,
            () if remote > MOST_REMOTE => Verdict::Extrapolated,
            () if emulator_share > 0.5 => Verdict::Coarse,
            () => Verdict::Fits,
        };
        Prediction { emulator_share, tail, verdict, ..found }
    }
}
