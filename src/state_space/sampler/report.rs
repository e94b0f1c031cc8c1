//! What can be read from a sampler.

use super::{Method, Sampler};
use crate::Result;
use crate::mcmc::{self, Mcmc};
use crate::protocol::Ending;
use crate::smc::Smc;
use crate::target::Draws;
use core::fmt;

/// Beyond this standard deviation a lucky filter can hold a point for longer than a run would show.
const MOST_NOISE: f64 = 2.0;
/// Beyond this error in the product of the stages' weights, a region may have been lost by chance.
/// The bridge measures only the regions that remain, so its own small error is not believed.
const MOST_DRIFT: f64 = 0.5;
/// The effective draws that a population needs: in all, and for each parameter.
const FEWEST_DRAWS: [f64; 2] = [100.0, 10.0];

/// Where a run has got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// The observations taken. If every filter died, this is the position of the fatal one.
    pub time: u64,
    /// The log evidence of those observations; NaN for PMMH.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub log_error: f64,
    /// The draws held. SMC² has none until it is complete.
    pub draws: usize,
    /// How many independent draws they are worth, for the mean of the worst parameter.
    pub effective_draws: f64,
    /// The particles in each filter now.
    pub particles: usize,
    /// The standard deviation of a filter's log-likelihood, as last measured; NaN if it never was.
    pub noise: f64,
    /// The times that the population has moved, since it last started.
    pub stages: u64,
    /// The times that it has started again with larger filters.
    pub restarts: u64,
    /// The position of the first observation that left few points with any weight.
    pub collapse: Option<u64>,
    /// Jobs done.
    pub runs: u64,
    /// Those that failed.
    pub failed: u64,
    /// The work that they asked for, in particles times observations.
    pub steps: f64,
    /// The report of PMMH's chains.
    pub chains: Option<mcmc::Report>,
    /// Whether it is complete and passed every check.
    pub converged: bool,
}

impl Report {
    /// The sentences, with parameters and observations counted from `origin`.
    pub fn sentence(mut self, origin: usize) -> impl fmt::Display {
        self.collapse = self.collapse.map(|time| time + origin as u64);
        self.time += if self.ending == Ending::Running { 0 } else { origin as u64 };
        if let Some(chains) = &mut self.chains {
            chains.mixing.parameter = chains.mixing.parameter.saturating_add(origin);
        }
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time, log_evidence, log_error, particles, noise, failed, runs, .. } = *self;
        match (self.ending, self.chains) {
            (Ending::Failed, Some(_)) => {
                f.write_str("The model failed at every start that was tried.")
            }
            (Ending::Died, Some(_)) => write!(
                f,
                "A chain found no start at which a filter of {particles} particles survives. Check \
                 the model, or start with more particles."
            ),
            (_, Some(chains)) => mcmc::Report { failed: 0, ..chains }.fmt(f),
            (Ending::Running, None) => write!(f, "Still running, after {time} observations."),
            (Ending::Failed, None) => {
                write!(f, "The model failed in every filter at observation {time}.")
            }
            (Ending::Died, None) => write!(
                f,
                "Every filter of {particles} particles died at observation {time}, so the evidence is zero."
            ),
            _ if log_evidence.abs() < 1e15 => {
                write!(
                    f,
                    "The log evidence is {log_evidence:.3}, with an error of {log_error:.1e}."
                )
            }
            _ => write!(f, "The log evidence is {log_evidence:e}."),
        }?;
        if let Some(time) = self.collapse {
            write!(
                f,
                " The population collapsed at observation {time}, so the result cannot be trusted: \
                 use a larger one, or more particles."
            )?;
        } else if self.ending == Ending::Complete && self.chains.is_none() && !self.converged {
            f.write_str(
                " It has not converged, and that error may be far too small: use a larger \
                 population or more mixing, and compare seeds.",
            )?;
        }
        if noise > MOST_NOISE {
            write!(
                f,
                " With {particles} particles the log-likelihood has a standard deviation of \
                 {noise:.1}, which is too much: allow more, or guide the filter."
            )?;
        }
        match failed {
            0 => Ok(()),
            _ => {
                write!(f, " {failed} of {runs} filter runs failed, and those points were rejected.")
            }
        }
    }
}

impl Sampler<'_> {
    /// Where it has got to.
    pub fn report(&mut self) -> Result<Report> {
        let state = self.parts.state[0];
        let ending = Ending::from_code(state.ending as i64)?;
        let complete = ending == Ending::Complete;
        let mut report = Report {
            ending,
            time: state.time,
            log_evidence: f64::NAN,
            log_error: f64::NAN,
            draws: self.draws()?.draws_shape().1,
            effective_draws: 0.0,
            particles: state.particles as usize,
            noise: if state.noise < 0.0 { f64::NAN } else { state.noise },
            stages: 0,
            restarts: state.restarts,
            collapse: state.collapse.checked_sub(1),
            runs: state.jobs,
            failed: state.failed,
            steps: state.steps,
            chains: None,
            converged: complete && state.collapse == 0 && state.noise <= MOST_NOISE,
        };
        if self.shape.method == Method::Pmmh {
            let chains = Mcmc::view(self.parts.inner)?.report()?;
            (report.chains, report.effective_draws) = (Some(chains), chains.mixing.ess);
            report.converged &= chains.converged();
            return Ok(report);
        }
        let inner = Smc::view(self.parts.inner)?;
        let (population, drift) = (inner.report()?, inner.drift());
        report.time -= u64::from(state.power < 1.0);
        report.log_evidence = population.log_evidence + state.pending;
        (report.log_error, report.stages) = (population.log_error, population.stages);
        report.effective_draws = if complete { population.effective_draws } else { 0.0 };
        if drift > MOST_DRIFT {
            report.log_error = report.log_error.max(drift);
        }
        let fewest = FEWEST_DRAWS[0].max(FEWEST_DRAWS[1] * self.shape.parameters as f64);
        report.converged &=
            population.converged && drift <= MOST_DRIFT && report.effective_draws >= fewest;
        Ok(report)
    }

    /// The draws of the parameters. Those of PMMH come one chain after another.
    pub fn draws(&mut self) -> Result<impl Draws + '_> {
        Ok(match self.shape.method {
            Method::Pmmh => Held::Chains(Mcmc::view(self.parts.inner)?),
            _ if self.parts.state[0].ending == Ending::Complete as u64 => {
                Held::Population(Smc::view(self.parts.inner)?)
            }
            Method::Smc2 => Held::Nothing(self.shape.parameters),
        })
    }
}

enum Held<'m> {
    Chains(Mcmc<'m>),
    Population(Smc<'m>),
    Nothing(usize),
}

impl Draws for Held<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        match self {
            Self::Chains(chains) => chains.draws_shape(),
            Self::Population(population) => population.draws_shape(),
            Self::Nothing(dim) => (*dim, 0),
        }
    }

    fn write_draws(&self, out: &mut [f64]) {
        match self {
            Self::Chains(chains) => chains.write_draws(out),
            Self::Population(population) => population.write_draws(out),
            Self::Nothing(_) => {}
        }
    }
}
