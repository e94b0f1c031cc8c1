//! How the chains are going, and whether to trust them.

use super::{AbcChains, Shape};
use crate::diagnostics::{self, Convergence, Summary};
use crate::protocol::Ending;
use crate::{Result, Workspace};
use core::fmt;

/// Where the chains have got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has. The budget may cut short the draws, or the fall of a tolerance.
    pub ending: Ending,
    /// The verdict of split R-hat and the effective sample size.
    pub mixing: diagnostics::Report,
    /// The draws of all the chains together.
    pub draws: usize,
    /// Simulations in whole batches, failures included.
    pub simulations: u64,
    /// Simulations that failed.
    pub failed: u64,
    /// Simulations that gave up early.
    pub gave_up: u64,
    /// The user's draws that failed, or were outside the prior.
    pub failed_draws: u64,
    /// The share of simulations that were accepted at the present tolerances.
    pub acceptance: f64,
    /// Whether every block has the tolerance that was asked for.
    pub reached: bool,
    /// The tolerance in force for the first block that fell short, or else the largest.
    pub tolerance: f64,
}

impl Report {
    /// Whether the chains agree, are long enough, and have the tolerance that was asked for.
    pub fn converged(&self) -> bool {
        self.mixing.convergence == Convergence::Converged && self.reached
    }

    /// Whether the sentences hold anything that a user should be shown unasked.
    pub fn warns(&self) -> bool {
        !self.converged() || self.ending != Ending::Complete || self.failed + self.failed_draws > 0
    }

    /// The sentences, with parameters counted from `origin`.
    pub fn sentence(mut self, origin: usize) -> impl fmt::Display {
        self.mixing.parameter = self.mixing.parameter.saturating_add(origin);
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { draws, simulations, failed, failed_draws, tolerance, .. } = *self;
        let parameter = self.mixing.parameter;
        match self.mixing.convergence {
            _ if draws == 0 => write!(f, "Not converged: {simulations} simulations gave no draws."),
            _ if !self.reached => write!(
                f,
                "Not converged: the budget stopped the tolerance at {tolerance:.3e}, and the draws \
                 are for that. Raise the budget or the tolerance."
            ),
            Convergence::Unmixed => write!(
                f,
                "Not converged: the chains disagree on parameter {parameter}, whose R-hat is above \
                 1.01. Ask for more draws or moves, or raise the tolerance."
            ),
            _ => self.mixing.fmt(f),
        }?;
        if self.ending == Ending::Budget && self.reached && draws > 0 {
            write!(f, " The budget ended them at {draws} draws.")?;
        }
        if self.reached && draws > 0 && tolerance > 0.0 {
            write!(f, " The tolerance is {tolerance:.3e}.")?;
        }
        if failed > 0 {
            write!(f, " {failed} of {simulations} simulations failed, and were rejected.")?;
        }
        if failed_draws > 0 {
            write!(
                f,
                " {failed_draws} conditional draws failed or left the prior, and were repeated."
            )?;
        }
        Ok(())
    }
}

impl Shape {
    pub(super) const fn report_words(self) -> usize {
        let series = diagnostics::Shape::new(1, self.draws, self.chains);
        Workspace::padded(self.draws.saturating_mul(self.chains))
            .saturating_add(series.scratch_words())
    }
}

impl AbcChains<'_> {
    /// One parameter's posterior and diagnostics. Panics if there is no such parameter.
    pub fn summary(&self, work: &mut Workspace<'_>, parameter: usize) -> Result<Summary> {
        let (shape, kept, mut summary) = (self.shape, self.kept(), [Summary::UNDEFINED]);
        assert!(parameter < shape.parameters);
        if kept > 0 {
            let (memory, mut work) = work.split(kept * shape.chains)?;
            let series = &mut bytemuck::cast_slice_mut(memory)[..kept * shape.chains];
            let own = |chain| self.draws(chain)[parameter..].iter().step_by(shape.parameters);
            series.iter_mut().zip((0..shape.chains).flat_map(own)).for_each(|(to, x)| *to = *x);
            let laid = diagnostics::Shape::new(1, kept, shape.chains);
            diagnostics::summarise(&mut work, laid, series, &mut summary)?;
        }
        Ok(summary[0])
    }

    /// Each block's tolerance in force, and the share of its simulations that were accepted at it.
    /// An exact block has 0 and 1.
    pub fn tolerances(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.parts.stages.iter().map(|stage| {
            let rate = stage.accepted as f64 / stage.tried.max(1) as f64;
            (stage.tolerance(), if stage.simulates() { rate } else { 1.0 })
        })
    }

    /// Where it has got to, in O(n log n) for each parameter with n draws.
    pub fn report(&self, work: &mut Workspace<'_>) -> Result<Report> {
        work.require(self.shape.report_words())?;
        let (state, stages, mut stopped) = (self.parts.state[0], &*self.parts.stages, Ok(()));
        let mixing = diagnostics::Report::of((0..self.shape.parameters).map_while(|parameter| {
            self.summary(work, parameter).map_err(|error| stopped = Err(error)).ok()
        }));
        stopped?;
        let total = |each: fn(&super::Stage) -> u64| {
            stages.iter().map(|stage| each(stage) as f64).sum::<f64>()
        };
        let short = stages.iter().find(|stage| !stage.is_reached());
        let largest = stages.iter().map(|stage| stage.tolerance()).fold(0.0, f64::max);
        Ok(Report {
            ending: Ending::from_code(state.ending as i64)?,
            mixing,
            draws: self.kept() * self.shape.chains,
            simulations: state.simulations,
            failed: state.failed,
            gave_up: state.gave_up,
            failed_draws: state.failed_draws,
            acceptance: total(|stage| stage.accepted) / total(|stage| stage.tried).max(1.0),
            reached: short.is_none(),
            tolerance: short.map_or(largest, |stage| stage.tolerance()),
        })
    }
}
