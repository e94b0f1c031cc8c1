//! A run's figures, and the verdict that they lead to.

use super::Nested;
use crate::error::coded;
use crate::protocol::Ending;
use crate::target::Draws;
use core::fmt;

/// The chance, at most, that a sound run fails the check of insertion ranks.
const SIGNIFICANCE: f64 = 0.01;

coded! {
    /// How far to trust a run. It gets the highest code that applies.
    Verdict, "verdict" {
        /// No check found a fault.
        Sound = 1,
        /// The model failed at some points, which were taken to have zero likelihood.
        Failures = 2,
        /// New points did not rank uniformly among the live ones.
        Uneven = 3,
        /// The posterior is too narrow, or too far into a tail of the prior, for double precision.
        Unresolved = 4,
        /// The run has not ended, or its budget ran out, or it found no likelihood above zero.
        Unfinished = 5,
    }
}

/// What a run has found. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The log evidence. Before the end it leaves out what lies above the floor.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub error: f64,
    /// The Kullback-Leibler divergence of the posterior from the prior.
    pub information: f64,
    /// The log of the prior volume that the run has closed in to.
    pub log_volume: f64,
    /// The p-value of the check of insertion ranks.
    pub insertion_p: f64,
    /// The draws that can be read.
    pub draws: usize,
    /// Their effective number, given that some are copies.
    pub effective: f64,
    /// The likelihood calls in whole batches.
    pub calls: u64,
    /// Those that slice moves made.
    pub slice_calls: u64,
    /// Those that failed.
    pub failures: u64,
    /// The ellipsoids in the latest bound.
    pub ellipsoids: usize,
    /// How the run ended.
    pub ending: Ending,
    /// The verdict.
    pub verdict: Verdict,
}

impl Nested<'_> {
    /// What the run has found so far.
    pub fn report(&self) -> Report {
        let (state, tally, ending) = (&self.parts.state[0], &self.parts.tally[0], self.ending());
        let insertion_p = self.parts.ranks[0].p_value();
        Report {
            log_evidence: tally.floor + tally.log_total,
            error: tally.error(),
            information: tally.information(),
            log_volume: state.anchored,
            insertion_p,
            draws: self.draws_shape().1,
            effective: state.effective,
            calls: self.parts.batch[0].runs,
            slice_calls: state.slice_calls,
            failures: state.failures,
            ellipsoids: state.ellipsoids as usize,
            ending,
            verdict: match ending {
                Ending::Complete if self.is_unresolved() => Verdict::Unresolved,
                Ending::Complete if insertion_p < SIGNIFICANCE => Verdict::Uneven,
                Ending::Complete if state.failures > 0 => Verdict::Failures,
                Ending::Complete => Verdict::Sound,
                _ => Verdict::Unfinished,
            },
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { calls, failures, .. } = self;
        match (self.verdict, self.ending) {
            (Verdict::Sound, _) => {
                write!(f, "The run ended after {calls} likelihood calls, and passed its checks.")
            }
            (Verdict::Failures, _) => write!(
                f,
                "The model failed in {failures} of {calls} calls. The evidence and the draws take \
                 the likelihood as zero there."
            ),
            (Verdict::Uneven, _) => f.write_str(
                "New points did not rank uniformly among the live ones, so the evidence may be \
                 biased. One sound run in 100 fails this check; if another seed does too, raise \
                 live and steps.",
            ),
            (Verdict::Unresolved, _) => f.write_str(
                "The posterior is too narrow, or too far into a tail of the prior, to resolve. \
                 Move the prior, or change the parameters.",
            ),
            (_, Ending::Running) => f.write_str("The run has not ended."),
            (_, Ending::Budget) => write!(
                f,
                "The budget of {calls} calls ran out, so the evidence may be too low and the draws \
                 too few. Raise the budget, or lower live."
            ),
            _ => write!(f, "None of {calls} draws from the prior had a likelihood above zero."),
        }
    }
}
