//! Asking for every walker's next points as one batch, and absorbing the answers.
//!
//! Chains do not wait for each other: one may be many draws ahead. The temperatures of one chain
//! meet after each iteration, to swap.

use super::schedule::Stage;
use super::walker::{self, Ground, Walker, fit_words, phase};
use super::{Mcmc, Move, monitor};
use crate::error::Fact;
use crate::linalg::panels;
use crate::protocol::{AskTell, Ending, Ledger, Outcome, Request, Task, Ticket};
use crate::target::{Prior, check_answers};
use crate::{Error, Level, Result, Workspace, error};

impl AskTell<f64> for Mcmc<'_> {
    #[inline]
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, f64>>> {
        if !self.parts.batch[0].is_open() && self.parts.state[0].ending == Ending::Running as u64 {
            self.advance(work.level, work.take(fit_words(self.shape))?, false);
        }
        if !self.parts.batch[0].is_open() {
            let complete = self.parts.state[0].ending == Ending::Complete as u64;
            return if complete { Ok(None) } else { Err(self.no_start()) };
        }
        let (shape, task, parts) = (self.shape, self.task(), &mut self.parts);
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let (input, output) =
            ((&*parts.inputs, shape.parameters), (&mut *parts.outputs, shape.answer()));
        Ok(Some(ledger.request(task, 0, input, output)))
    }

    #[inline]
    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (level, task, width, parts) =
            (work.level, self.task(), self.shape.answer(), &mut self.parts);
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let (runs, scratch) =
            (ledger.locate(ticket, first, count)?, work.take(fit_words(self.shape))?);
        check_answers(
            task,
            outcome,
            width,
            &mut parts.outputs[runs.start * width..runs.end * width],
        )?;
        if ledger.mark(runs).is_some() {
            self.advance(level, scratch, true);
        }
        Ok(())
    }
}

impl Mcmc<'_> {
    fn task(&self) -> Task {
        if self.shape.gradient { Task::Gradient } else { Task::LogLikelihood }
    }

    #[cold]
    fn no_start(&self) -> Error {
        let (state, chain) =
            (self.parts.state[0], Fact::Index(self.parts.state[0].culprit as usize));
        match (self.parts.settings[0].given_starts != 0, state.failed) {
            (true, 0) => error!(
                Value,
                "chain {} has no finite density at its start: the log-likelihood is minus infinity",
                chain
            ),
            (true, _) => error!(
                Value,
                "chain {} has no finite density at its start: the model failed there, or gave a NaN or a gradient that is not finite",
                chain
            ),
            (false, failed) => error!(
                Value,
                "chain {} found no start with a finite density in {} tries from the prior, and {} runs failed; check the model, or give starts",
                chain,
                walker::TRIES,
                failed
            ),
        }
    }

    /// A walker, and the batch's inputs and outputs.
    #[inline(always)]
    pub(super) fn walker(
        &mut self,
        level: Level,
        chain: usize,
        rung: usize,
    ) -> (Walker<'_>, &mut [f64], &[f64]) {
        let (shape, parts) = (&self.shape, &mut self.parts);
        let (index, settings) = (chain * shape.temperatures + rung, &parts.settings[0]);
        let (vectors, correlations) =
            (walker::vectors(*shape) * panels(shape.parameters), shape.correlations());
        let mut archived = 0;
        if shape.method == Move::Differential {
            let peers = parts.walkers[rung..].iter().step_by(shape.temperatures);
            archived = peers.map(|peer| peer.archived as usize).min().unwrap_or(0);
        }
        let (prior, curved) = (Prior::view(parts.prior), settings.curved != 0);
        let walker = Walker {
            level,
            shape,
            settings,
            ground: Ground { prior, method: shape.method, curved, vectors: parts.ground },
            chain: &mut parts.chains[chain],
            index,
            state: &mut parts.walkers[index],
            vectors: &mut parts.vectors[index * vectors..][..vectors],
            correlations: &mut parts.correlations[index * correlations..][..correlations],
            windows: parts.windows,
            archived,
            failed: &mut parts.state[0].failed,
        };
        (walker, parts.inputs, parts.outputs)
    }

    /// Absorbs the batch, if it is `answered`, and opens the next.
    fn advance(&mut self, level: Level, scratch: &mut [u64], answered: bool) {
        let (dim, width, rungs) =
            (self.shape.parameters, self.shape.answer(), self.shape.temperatures);
        let (mut read, mut size) = (0, 0);
        for chain in 0..self.shape.chains {
            self.parts.chains[chain].fresh = 0;
            // The second pass is for the walkers that the end of an iteration has set going.
            for pass in 0..2 {
                let before = size;
                for rung in 0..rungs {
                    let (mut walker, inputs, outputs) = self.walker(level, chain, rung);
                    let asked = core::mem::take(&mut walker.state.asked) as usize;
                    if answered && asked > 0 {
                        walker.absorb(&outputs[read * width..][..asked * width]);
                        read += asked;
                    } else if walker.state.phase == phase::NEW {
                        walker.seek();
                    }
                    if !walker.state.is_waiting() {
                        let asked = walker.ask(&mut inputs[size * dim..]);
                        (walker.state.asked, size) = (asked as u64, size + asked);
                    }
                }
                if pass == 1 || size > before || !self.turn_over(level, chain, scratch) {
                    break;
                }
            }
        }
        let parts = &mut self.parts;
        if size == 0 && parts.state[0].ending == Ending::Running as u64 {
            parts.state[0].ending = Ending::Complete as u64;
        }
        if parts.state[0].ending == Ending::Running as u64 {
            // A run that is told without being written then fails, and repeats no stale answer.
            parts.outputs[..size * width].fill(f64::NAN);
            Ledger { batch: &mut parts.batch[0], answered: parts.answered }.open(size);
        }
    }

    /// Ends the iteration of a chain whose walkers all wait, and says whether it began another.
    fn turn_over(&mut self, level: Level, chain: usize, scratch: &mut [u64]) -> bool {
        let (rungs, settings) = (self.shape.temperatures, self.parts.settings[0]);
        let walkers = &self.parts.walkers[chain * rungs..][..rungs];
        let length = settings.warmup + settings.draws;
        if walkers.iter().any(|walker| walker.phase == phase::LOST) {
            let state = &mut self.parts.state[0];
            if state.ending == Ending::Running as u64 {
                (state.ending, state.culprit) = (Ending::Failed as u64, chain as u64);
            }
            return false;
        }
        if walkers[0].phase == phase::DONE && self.parts.chains[chain].iterations < length {
            let warming = settings.stage(&self.parts.chains[chain]) < Stage::Sample;
            for rung in 0..if warming { rungs } else { 0 } {
                self.walker(level, chain, rung).0.adapt(scratch);
            }
            if rungs > 1 {
                self.swap(chain);
            }
            if !warming {
                self.record(level, chain);
            }
            let progress = &mut self.parts.chains[chain];
            progress.iterations += 1;
            if progress.iterations == progress.window[1] {
                progress.window = [progress.iterations, settings.window_end(progress.iterations)];
            }
        }
        let going = self.parts.chains[chain].iterations < length;
        for rung in 0..if going { rungs } else { 0 } {
            self.walker(level, chain, rung).0.begin();
        }
        going
    }

    /// Makes the coldest walker's point a draw.
    fn record(&mut self, level: Level, chain: usize) {
        let (dim, keep, thin) = (self.shape.parameters, self.shape.keep, self.thin());
        let most_steps = self.shape.is_nuts().then(|| (1 << self.shape.max_depth) - 1);
        let latest = core::mem::take(&mut self.parts.latest);
        let draw = &mut latest[chain * (dim + 1)..][..=dim];
        let (mut walker, ..) = self.walker(level, chain, 0);
        walker.locate(&mut draw[..dim]);
        let (state, progress, settings) = (walker.state, walker.chain, *walker.settings);
        state.info.log_likelihood = -state.score.loss;
        draw[dim] = state.score.log_prior - state.power * state.score.loss;
        let (info, index) = (state.info, progress.iterations - settings.warmup);
        (progress.fresh, progress.latest) = (1, info);
        progress.acceptance += info.acceptance;
        progress.divergences += u64::from(info.divergent != 0);
        progress.deep += u64::from(Some(info.steps) == most_steps);

        let parts = &mut self.parts;
        let each = parts.monitor.len() / self.shape.chains;
        let (row, merges) =
            (&mut parts.monitor[chain * each..][..each], &mut parts.chains[chain].merges);
        monitor::record(level, row, merges, (index, settings.draws), draw);
        if keep > 0 && (index + 1) % thin == 0 {
            let slot = chain * keep + (index / thin) as usize;
            parts.draws[slot * dim..][..dim].copy_from_slice(&draw[..dim]);
            parts.infos[slot] = info;
        }
        parts.latest = latest;
    }
}
