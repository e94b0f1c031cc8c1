//! What independent runs at one target say together.

use super::Report;
use crate::diagnostics::Summary;
use crate::error::check_count;
use crate::math::log_add;
use crate::protocol::Ending;
use crate::{Result, ensure};
use core::fmt;
use libm::{exp, hypot, log, sqrt};

const MOST_RHAT: f64 = 1.01;
const FEWEST_DRAWS: f64 = 400.0;
/// Two runs' log evidences disagree if they differ by this many standard errors,
const MOST_ERRORS: f64 = 4.5;
/// and by at least this much.
const LEAST_GAP: f64 = 0.1;

/// Runs that differ only in their seeds. A mode that only some of them found shows here, though no
/// run can see it alone. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    /// The log of the mean evidence.
    pub log_evidence: f64,
    /// Its standard error: from the runs' own errors, or from their spread if that is larger.
    pub log_error: f64,
    /// The largest R-hat between the runs' draws, among the parameters that vary.
    pub rhat: f64,
    /// The sum of their effective draws; NaN if a parameter is the same in every draw.
    pub effective_draws: f64,
    /// How many runs did not converge by their own account.
    pub unconverged: usize,
    /// Whether every two evidences agree.
    pub evidences_agree: bool,
}

impl Pool {
    /// `summaries` are of the draws, with each run's as one chain.
    pub fn of(reports: &[Report], summaries: &[Summary]) -> Result<Self> {
        let runs = check_count("the number of runs", reports.len() as u64, 2, 1 << 12)? as f64;
        let complete = reports.iter().all(|run| run.ending == Ending::Complete);
        ensure!(complete, State, "only complete runs can be pooled");
        let logs = reports.iter().map(|run| run.log_evidence);
        let log_evidence = logs.clone().fold(f64::NEG_INFINITY, log_add) - log(runs);
        let centre = logs.clone().sum::<f64>() / runs;
        let spread = logs.map(|own| (own - centre) * (own - centre)).sum::<f64>() / (runs - 1.0);
        let stated = reports.iter().map(|run| exp(run.log_evidence - log_evidence) * run.log_error);
        let agree = |a: &Report, b: &Report| {
            let allowed = (MOST_ERRORS * hypot(a.log_error, b.log_error)).max(LEAST_GAP);
            (a.log_evidence - b.log_evidence).abs() <= allowed
        };
        let effective = reports.iter().map(|run| run.effective_draws).sum();
        let is_pinned = summaries.iter().any(|summary| summary.rhat.is_nan());
        Ok(Self {
            log_evidence,
            log_error: (stated.fold(0.0, hypot) / runs).max(sqrt(spread / runs)),
            rhat: summaries.iter().map(|summary| summary.rhat).fold(1.0, f64::max),
            effective_draws: if is_pinned { f64::NAN } else { effective },
            unconverged: reports.iter().filter(|run| !run.converged).count(),
            evidences_agree: reports.iter().all(|a| reports.iter().all(|b| agree(a, b))),
        })
    }

    /// Whether nothing is seen to be wrong.
    pub fn converged(&self) -> bool {
        self.trouble().is_none()
    }

    fn trouble(&self) -> Option<&'static str> {
        let troubles = [
            (self.rhat > MOST_RHAT, "independent runs disagree on the posterior"),
            (!self.evidences_agree, "independent runs disagree on the evidence"),
            (
                self.unconverged > 0,
                "a run did not mix, or its two estimates of the evidence differ",
            ),
            (
                self.effective_draws < FEWEST_DRAWS,
                "the draws are worth fewer than 400 independent ones",
            ),
        ];
        troubles.into_iter().find_map(|(holds, trouble)| holds.then_some(trouble))
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.trouble() {
            Some(trouble) => write!(f, "Not converged: {trouble}."),
            None => write!(f, "Independent runs agree on the posterior and on the evidence."),
        }
    }
}
