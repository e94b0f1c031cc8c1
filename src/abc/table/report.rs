//! What a table found, and whether to trust it.

use super::Table;
use crate::abc::checks::Ordinal;
use crate::abc::summaries::ROUNDING;
use crate::error::coded;
use core::fmt;

coded! {
    /// The first fault that a table shows.
    Verdict, "verdict" {
        /// None.
        Sound = 1,
        /// It has a pass still to end.
        Reading = 2,
        /// No run is within the tolerance.
        Empty = 3,
        /// An observed summary is outside the range of every run.
        Outside = 4,
        /// No summary varies.
        Constant = 5,
        /// The adjustment reached beyond the accepted runs, or had too few of them.
        Extrapolated = 6,
        /// The closest runs are over a tenth of the table, and are not exact matches.
        Wide = 7,
        /// Fewer than 100 runs were accepted.
        FewDraws = 8,
        /// Over a tenth of the runs failed.
        ManyFailed = 9,
    }
}

/// Where a table has got to. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Whether to trust the draws.
    pub verdict: Verdict,
    /// The passes that have still to end.
    pub passes_left: usize,
    /// Runs in the table, failures included.
    pub runs: u64,
    /// Runs that failed.
    pub failed: u64,
    /// The number of draws.
    pub kept: usize,
    /// The share of all the runs that were acceptable, counting any beyond those kept.
    pub acceptance: f64,
    /// The stated tolerance, or the largest distance among the draws.
    pub tolerance: f64,
    /// Summaries that a fitted scaling left out, as constant or as combinations of the others.
    pub ignored: usize,
    /// The first summary whose observed value is outside the range of every run.
    pub outside: Option<usize>,
}

impl Table<'_> {
    /// Where it has got to.
    pub fn report(&self) -> Report {
        let (state, sound) = (self.state(), self.sound());
        let (runs, stated) = (state.seen[0].runs, state.tolerance.is_finite());
        let farthest = self.accepted().map(|run| run.distance).fold(0.0, f64::max);
        let outside = (0..self.shape.summaries).find(|&index| sound > 0 && self.is_outside(index));
        let faults = [
            (state.pass < state.passes, Verdict::Reading),
            (state.kept == 0, Verdict::Empty),
            (outside.is_some(), Verdict::Outside),
            ((0..self.shape.summaries).all(|index| self.range(index).is_none()), Verdict::Constant),
            (state.extrapolated == 1, Verdict::Extrapolated),
            (!stated && farthest > 0.0 && 10 * state.kept > sound, Verdict::Wide),
            (state.kept < 100, Verdict::FewDraws),
            (10 * (runs - sound) > runs, Verdict::ManyFailed),
        ];
        Report {
            verdict: faults.iter().find(|fault| fault.0).map_or(Verdict::Sound, |fault| fault.1),
            passes_left: (state.passes - state.pass) as usize,
            runs,
            failed: runs - sound,
            kept: state.kept as usize,
            acceptance: self.acceptable() as f64 / runs.max(1) as f64,
            tolerance: if stated { state.tolerance } else { farthest },
            ignored: self.shape.summaries - state.rank as usize,
            outside,
        }
    }

    /// Runs that did not fail.
    pub(in crate::abc) fn sound(&self) -> u64 {
        self.parts.tallies.iter().map(|[runs, failed]| runs - failed).sum()
    }

    pub(in crate::abc) fn acceptable(&self) -> u64 {
        if self.state().tolerance.is_finite() { self.state().within } else { self.state().kept }
    }

    pub(in crate::abc) fn is_outside(&self, summary: usize) -> bool {
        let observed = self.parts.observed[summary];
        let gap =
            (self.parts.lowest[summary] - observed).max(observed - self.parts.highest[summary]);
        // A summary that is a distance is never negative, and its observed value is 0.
        let is_distance = self.shape.summaries == 1 && observed == 0.0 && self.state().passes == 1;
        gap > ROUNDING * observed.abs() && !(is_distance && self.parts.lowest[0] > 0.0)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, failed, kept, tolerance, .. } = *self;
        if self.verdict == Verdict::Reading {
            return f.write_str("The table has not been read to the end of its last pass.");
        }
        write!(f, "Accepted {kept} of {runs} runs, within a distance of {tolerance:.3e}")?;
        if failed > 0 {
            write!(f, "; {failed} failed")?;
        }
        f.write_str(match self.verdict {
            Verdict::Sound | Verdict::Reading => ".",
            Verdict::Empty => ". Raise the tolerance, or make more runs.",
            Verdict::Outside => {
                let summary = Ordinal(self.outside.unwrap_or_default());
                return write!(
                    f,
                    ". The {summary} observed summary is outside the range of every run, so the \
                     model or the prior may be wrong."
                );
            }
            Verdict::Constant => ". No summary varies, so the draws are from the prior.",
            Verdict::Extrapolated => {
                ". The adjustment reaches beyond what the accepted runs support, so it is \
                     unreliable."
            }
            Verdict::Wide => {
                ". That is over a tenth of the table, so the draws may lean to the prior. \
                     Make more runs."
            }
            Verdict::FewDraws => ". That is too few for reliable estimates.",
            Verdict::ManyFailed => {
                ". That is over a tenth, and the posterior is that of the model given \
                     that it does not fail."
            }
        })
    }
}
