//! How a study is going, and why it stops.

use super::Results;
use super::block::WaveRecord;
use crate::error::coded;
use crate::{Result, ensure};
use core::fmt;
use core::ops::Range;
use libm::{exp, log, sqrt};

/// The emulators have settled once doubling the runs has changed what is left by less than this.
const STALL: f64 = 0.1;
/// A simulator is given this many runs to produce an output.
const PATIENCE: usize = 10;

coded! {
    /// Why a study ended. It displays as a clause.
    Stop, "stop" {
        /// It has not.
        Running = 0,
        /// It has the matches that were asked for.
        Matches = 1,
        /// Every wave has been run.
        Budget = 2,
        /// More runs no longer improve the emulators, or every point that is left has been run.
        Settled = 3,
        /// Every point has been ruled out.
        Empty = 4,
        /// No run gave any output that has a target.
        Failed = 5,
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Running => "the study is still running",
            Self::Matches => "enough matches were found",
            Self::Budget => "every wave has been run",
            Self::Settled => "more runs no longer improve the emulators",
            Self::Empty => "every point has been ruled out",
            Self::Failed => "every run has failed",
        })
    }
}

/// One wave. Its counts are of its own runs, and its volume is what it and the earlier waves leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// Its runs.
    pub runs: usize,
    /// Those that lack an output that has a target.
    pub failed: usize,
    /// Its points that match.
    pub matches: usize,
    /// The prior probability of what is left.
    pub volume: f64,
    /// The standard error of that.
    pub volume_error: f64,
    /// The estimated share of the true matches that this wave rules out.
    pub lost: f64,
    /// The share of what is left that is expected to match the targets that have emulators.
    pub match_share: f64,
    /// The emulators that it uses.
    pub emulators: usize,
    /// A further factor on their standard deviations. It is above 1 if they would have left
    /// nothing, or ruled out matches that later emulators predict.
    pub caution: f64,
}

/// A whole study. It displays as a few sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// Why it ended.
    pub stop: Stop,
    /// The last wave that has been analysed; 0 before any.
    pub waves: usize,
    /// The finished runs, with those that were imported.
    pub runs: usize,
    /// Those that lack an output that has a target.
    pub failed: usize,
    /// The points that match.
    pub matches: usize,
    /// The prior probability of what is left.
    pub volume: f64,
    /// The standard error of that.
    pub volume_error: f64,
    /// The estimated share of the true matches that have been ruled out.
    pub lost: f64,
    /// If nothing is left, the least that was found; otherwise NaN.
    pub least_implausibility: f64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stop, waves, runs, failed, matches, volume, volume_error, .. } = *self;
        let plural = if matches == 1 { "" } else { "es" };
        write!(f, "After wave {waves}, {stop}. ")?;
        write!(f, "{runs} runs, of which {failed} failed, gave {matches} match{plural}. ")?;
        if stop == Stop::Empty {
            return write!(f, "The least implausibility is {:.3}.", self.least_implausibility);
        }
        write!(f, "{volume:.2e} of the prior is left, with an error of {volume_error:.1e}, ")?;
        write!(
            f,
            "and about {:.1}% of the true matches may have been ruled out.",
            100.0 * self.lost
        )
    }
}

impl Results<'_> {
    /// The waves that have been analysed. They start at 0 if runs were imported, and otherwise at 1.
    pub fn waves(&self) -> Range<usize> {
        let first = usize::from(self.parts.state[0].imported == 0);
        first..self.next.max(first)
    }

    /// The same study, as if this wave had been analysed.
    pub(super) fn through(self, wave: usize) -> Self {
        Self { next: wave + 1, ..self }
    }

    pub(super) fn require_wave(&self, wave: usize) -> Result<()> {
        ensure!(self.waves().contains(&wave), Value, "wave {} has not been analysed", wave);
        Ok(())
    }

    pub(super) fn stop(&self) -> Stop {
        Stop::from_code(self.parts.state[0].stop as i64).unwrap_or(Stop::Running)
    }

    /// The runs, failed runs and matching points from run `first` to the end of a wave.
    fn tally(&self, first: usize, wave: usize) -> [usize; 3] {
        let (runs, points) = (first..self.runs_up_to(wave), self.points(wave));
        let matches = points.filter(|runs| runs.start >= first && self.outcome(runs.clone()).1);
        [runs.len(), runs.filter(|&run| self.has_failed(run)).count(), matches.count()]
    }

    /// One of [`Self::waves`].
    pub fn wave(&self, wave: usize) -> Result<Wave> {
        self.require_wave(wave)?;
        let record @ WaveRecord { lost, match_share, caution, .. } = self.parts.waves[wave];
        let first = wave.checked_sub(1).map_or(0, |before| self.runs_up_to(before));
        let ([runs, failed, matches], [volume, volume_error]) =
            (self.tally(first, wave), record.volume());
        let used =
            (0..self.shape.outputs).filter(|&output| self.record(wave, output).verdict().is_used());
        let emulators = used.count();
        Ok(Wave {
            runs,
            failed,
            matches,
            volume,
            volume_error,
            lost,
            match_share,
            emulators,
            caution,
        })
    }

    /// The study so far.
    pub fn summary(&self) -> Summary {
        let (stop, records) = (self.stop(), &self.parts.waves[..self.waves().end]);
        let records = &records[self.waves().start..];
        let [volume, volume_error] = records.last().copied().unwrap_or_default().volume();
        let [runs, failed, matches] = self.tally(0, usize::MAX);
        let least = if stop == Stop::Empty { self.parts.state[0].least } else { f64::NAN };
        Summary {
            stop,
            waves: self.waves().last().unwrap_or(0),
            runs,
            failed,
            matches,
            volume,
            volume_error,
            lost: 1.0 - records.iter().map(|record| 1.0 - record.lost).product::<f64>(),
            least_implausibility: least,
        }
    }

    /// Why not to design another wave, once all that have runs are analysed.
    pub(super) fn reason_to_stop(&self) -> Stop {
        let Summary { waves, runs, matches, .. } = self.summary();
        let targets = || (0..self.shape.outputs).filter(|&output| self.goals()[output].is_set());
        let silent =
            waves > 0 && targets().all(|output| self.replicates(0..runs, output).is_none());
        if (1..=matches as u64).contains(&self.options.matches) {
            Stop::Matches
        } else if silent && (runs >= PATIENCE || waves == self.shape.waves) {
            Stop::Failed
        } else if waves >= self.shape.waves {
            Stop::Budget
        } else if self.options.stop_early
            && (self.options.matches == 0 || matches == 0)
            && self.has_settled(waves)
        {
            Stop::Settled
        } else {
            Stop::Running
        }
    }

    /// Whether the volume, and the share of it that is expected to match, are much as they were
    /// with half the runs and at least two waves fewer.
    fn has_settled(&self, last: usize) -> bool {
        let halved =
            |&wave: &usize| wave + 2 <= last && 2 * self.runs_up_to(wave) <= self.runs_up_to(last);
        let emulated = |wave| self.wave(wave).is_ok_and(|wave| wave.emulators > 0);
        self.waves().rfind(halved).filter(|&then| emulated(then)).is_some_and(|then| {
            let [then, now] = [then, last].map(|wave| self.parts.waves[wave]);
            now.log_volume > then.log_volume + log(1.0 - STALL)
                && now.match_share <= (1.0 + STALL) * then.match_share
        })
    }
}

impl WaveRecord {
    /// The volume and its standard error.
    fn volume(self) -> [f64; 2] {
        [exp(self.log_volume), exp(self.log_volume) * sqrt(self.variance)]
    }
}
