//! Draws, paths, and how far to trust them.

use super::first::PROOF;
use super::{ParticleGibbs, Shape, Update};
use crate::diagnostics::{self, Convergence, Summary};
use crate::error::{check_columns, check_length};
use crate::mcmc::monitor;
use crate::protocol::Ending;
use crate::target::Draws;
use crate::{Result, ensure};
use core::fmt;

/// A state that is renewed less often than this is what holds a chain back.
const SELDOM: f64 = 0.1;
/// The states are many, so the largest of their R-hats passes the usual limit by chance.
const STATES_RHAT: f64 = 1.05;

/// Where a run has got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// Iterations finished, warm-up included.
    pub iterations: u64,
    /// The same when it is complete.
    pub planned: u64,
    /// Draws so far, over all the chains.
    pub draws: usize,
    /// Paths stored so far, likewise.
    pub paths: usize,
    /// Runs of the model that failed.
    pub failed: u64,
    /// The times that the model gave no density to a path of its own making.
    pub contradictions: u64,
    /// Whether the first state was seen to depend on the parameters, though its density is not given.
    pub lacks_first_density: bool,
    /// The verdict on the parameters, if there are any.
    pub parameters: Option<diagnostics::Report>,
    /// That on the states, which are numbered through a path. One that never varies is left out.
    pub states: diagnostics::Report,
    /// The mean chance that a move changes the parameters; NaN if none are made.
    pub acceptance: f64,
    /// The least, over the times, of the share of sweeps that renewed the state.
    pub renewal: f64,
    /// The time that has it.
    pub slowest: usize,
}

impl Report {
    fn verdicts(&self) -> impl Iterator<Item = diagnostics::Report> {
        self.parameters.into_iter().chain([self.states])
    }

    /// The largest split R-hat of any parameter or state.
    pub fn rhat(&self) -> f64 {
        self.verdicts().fold(f64::NAN, |most, verdict| most.max(verdict.rhat))
    }

    /// The smallest effective sample size.
    pub fn ess(&self) -> f64 {
        self.verdicts().fold(f64::NAN, |least, verdict| least.min(verdict.ess))
    }

    /// Whether it is complete, the chains agree and are long enough, and the model is consistent.
    pub fn converged(&self) -> bool {
        self.ending == Ending::Complete
            && self.contradictions == 0
            && !self.lacks_first_density
            && self.renewal > 0.0
            && self.verdicts().all(|verdict| verdict.convergence == Convergence::Converged)
    }

    /// Whether the sentences should be shown unasked.
    pub fn warns(&self) -> bool {
        !self.converged() || self.failed > 0
    }

    /// The sentences, with parameters and times counted from `origin`.
    pub fn sentence(mut self, origin: usize) -> impl fmt::Display {
        self.slowest += origin;
        self.parameters.iter_mut().for_each(|verdict| verdict.parameter += origin);
        self
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rhat, ess) = (self.states.rhat, self.states.ess as u64);
        match self.parameters {
            Some(verdict) if verdict.convergence != Convergence::Converged => {
                write!(f, "{verdict}")
            }
            _ if self.converged() => {
                let all = diagnostics::Report { rhat: self.rhat(), ess: self.ess(), ..self.states };
                write!(f, "{all}")
            }
            _ if self.contradictions > 0 || self.lacks_first_density => {
                f.write_str("Not converged.")
            }
            _ => write!(
                f,
                "Not converged: the states have an R-hat of up to {rhat:.3}, which should be at most \
                 {STATES_RHAT}, and an effective sample size of {ess}, which should be 400. Use more draws."
            ),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { iterations, planned, failed, contradictions, slowest, .. } = self;
        match self.ending {
            Ending::Running => write!(f, "It has made {iterations} of {planned} iterations.")?,
            Ending::Complete => self.write_verdict(f)?,
            Ending::Died => f.write_str(
                "No path was found that could have produced the observations. Use more particles, \
                 or give a start.",
            )?,
            _ => f.write_str("The model failed for every particle that had any weight.")?,
        }
        if self.ending == Ending::Complete && !self.converged() && self.renewal < SELDOM {
            let percent = 100.0 * self.renewal;
            write!(
                f,
                " The state at time {slowest} was renewed in only {percent:.1}% of the sweeps: use \
                 more particles, and ancestor sampling."
            )?;
        }
        if *contradictions > 0 {
            write!(
                f,
                " The model gave no density to its own path {contradictions} times: check that the \
                 densities match the draws."
            )?;
        }
        if self.lacks_first_density {
            f.write_str(
                " The first state depends on the parameters, so the draws are wrong: give its density.",
            )?;
        }
        if *failed > 0 {
            write!(f, " {failed} runs of the model failed, and were given no weight.")?;
        }
        Ok(())
    }
}

impl Shape {
    /// The paths that are stored among a chain's first draws.
    pub(super) fn paths_among(self, draws: u64) -> usize {
        (draws * self.paths as u64 / self.length as u64) as usize
    }
}

/// Fills `out` with the first `held` values of each chain's part of `all`, in turn.
fn copy_chains(all: &[f64], chains: usize, held: usize, out: &mut [f64]) {
    for (chain, out) in out.chunks_mut(held.max(1)).enumerate() {
        out.copy_from_slice(&all[chain * (all.len() / chains)..][..out.len()]);
    }
}

impl ParticleGibbs<'_> {
    /// The draws of each chain so far.
    fn kept(&self) -> u64 {
        self.parts.state[0].done.saturating_sub(self.parts.state[0].warmup)
    }

    /// Each parameter's moments, Monte Carlo error, R-hat and effective sample size, and then those
    /// of each value of the path. They use every draw, and have no quantiles.
    pub fn summaries(&self) -> impl Iterator<Item = Summary> + '_ {
        (0..self.shape.point()).map(|index| self.summary(index))
    }

    fn summary(&self, index: usize) -> Summary {
        monitor::summarise(self.parts.monitor, self.shape.point(), index)
    }

    /// Writes the posterior mean and standard deviation of the state, and the Monte Carlo error of
    /// that mean, as a column for each time.
    pub fn states(&self, mean: &mut [f64], sd: &mut [f64], error: &mut [f64]) -> Result<()> {
        ensure!(self.kept() > 0, State, "there are no draws yet");
        for (name, length) in [("mean", mean.len()), ("sd", sd.len()), ("error", error.len())] {
            check_length(name, length, self.shape.times * self.shape.states)?;
        }
        for index in 0..mean.len() {
            let found = self.summary(self.shape.parameters + index);
            (mean[index], sd[index]) = (found.mean, found.sd);
            error[index] = if found.sd == 0.0 { 0.0 } else { found.mean_error };
        }
        Ok(())
    }

    /// Copies the first stored paths, one chain after another. Path `k` of a chain, from 0, belongs
    /// with its draw `⌈(k + 1) length / paths⌉ − 1`.
    pub fn paths(&self, out: &mut [f64]) -> Result<()> {
        let (Shape { chains, times, states, .. }, each) =
            (self.shape, self.shape.paths_among(self.kept()));
        let (wanted, held) = (check_columns("paths", out.len(), times * states)?, chains * each);
        ensure!(wanted <= held, Shape, "n is {}, but only {} paths were kept", wanted, held);
        copy_chains(self.parts.paths, chains, each * times * states, out);
        Ok(())
    }

    /// Where it has got to. It costs as much as reading all the summaries.
    pub fn report(&self) -> Result<Report> {
        let (shape, state, parts) = (self.shape, self.parts.state[0], &self.parts);
        let draws = shape.chains * self.kept() as usize;
        let slowest = (0..shape.times).min_by_key(|&time| parts.renewed[time]).unwrap_or_default();
        let moves = shape.parameters > 0 && state.update == Update::Moves as u64;
        let settled = |found: Summary| {
            let convergence = match found.convergence {
                _ if found.sd == 0.0 => Convergence::Converged,
                Convergence::Unmixed if found.rhat <= STATES_RHAT => {
                    Summary { rhat: 1.0, ..found }.judged(false).convergence
                }
                verdict => verdict,
            };
            Summary { convergence, ..found }
        };
        let states = (shape.parameters..shape.point()).map(|index| settled(self.summary(index)));
        Ok(Report {
            ending: Ending::from_code(state.ending as i64)?,
            iterations: state.done,
            planned: state.warmup + shape.length as u64,
            draws,
            paths: shape.chains * shape.paths_among(self.kept()),
            failed: parts.failures[0].all,
            lacks_first_density: state.dependence >= PROOF,
            contradictions: parts
                .place
                .iter()
                .fold(0, |sum, own| own.contradictions.saturating_add(sum)),
            parameters: (shape.parameters > 0)
                .then(|| diagnostics::Report::of(self.summaries().take(shape.parameters))),
            states: diagnostics::Report::of(states),
            acceptance: if moves {
                state.moved / (draws as f64 * self.moves() as f64)
            } else {
                f64::NAN
            },
            renewal: parts.renewed[slowest] as f64 / draws as f64,
            slowest,
        })
    }
}

impl Draws for ParticleGibbs<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.parameters, self.shape.chains * self.kept() as usize)
    }

    fn write_draws(&self, out: &mut [f64]) {
        let held = self.kept() as usize * self.shape.parameters;
        copy_chains(self.parts.draws, self.shape.chains, held, out);
    }
}
