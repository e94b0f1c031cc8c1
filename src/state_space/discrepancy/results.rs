//! What has been learned, and how far to trust it.

use super::block::{CHUNK, Scratch, WATCHED};
use super::{Discrepancy, MAX_INPUTS, Method};
use crate::error::{Fact, check_columns, check_length};
use crate::linalg::add_combinations;
use crate::mcmc::monitor;
use crate::protocol::Ending;
use crate::real::check_finite;
use crate::{Result, Workspace, ensure};
use core::fmt;
use libm::{exp, sqrt};

/// The posterior of one output's noise and scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    /// The mean of the noise's variance.
    pub noise: f64,
    /// The geometric mean of the discrepancy's prior standard deviation.
    pub scale: f64,
    /// That of each input's lengthscale; NaN past the inputs.
    pub lengthscales: [f64; MAX_INPUTS],
}

/// Where a run has got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// The method.
    pub method: Method,
    /// Sweeps finished.
    pub sweeps: u64,
    /// The same when it is complete.
    pub planned: u64,
    /// Runs of the model that failed.
    pub failed: u64,
    /// Whether the simulator added noise of its own, or a transition density ruled out its own step.
    pub inconsistent: bool,
    /// The share of the kept paths that lay outside the domain.
    pub outside: f64,
    /// The mean effective number of particles.
    pub effective_particles: f64,
    /// The least share of a discrepancy's prior variance at frequencies that the basis has.
    pub resolved: f64,
    /// For Gibbs, the largest split R-hat of the noise and of the discrepancy at three points.
    pub rhat: f64,
    /// Their smallest effective sample size.
    pub ess: f64,
    /// For the variational method, how far it moved after warm-up: the discrepancy in standard
    /// deviations of the noise, or the logarithm of the noise's variance.
    pub drift: f64,
}

impl Report {
    /// Each fault, with what to do about it.
    fn faults(&self) -> impl Iterator<Item = &'static str> {
        let gibbs = self.method == Method::Gibbs;
        let faults = [
            (
                self.inconsistent,
                "The model contradicts itself: the answer that the discrepancy corrects must have \
                 no noise of its own, and a transition density must match its step.",
            ),
            (self.failed > 0, "Some runs of the model failed, and their states had no weight."),
            (self.outside > 0.01, "The states leave the domain: widen it."),
            (self.resolved < 0.8, "The basis is too coarse for the lengthscale: enlarge it."),
            (self.effective_particles < 3.0, "Few particles carry the weight: use more."),
            (
                gibbs && !(self.rhat <= 1.1 && self.ess >= 20.0),
                "The chain mixes too slowly for its length: use more sweeps.",
            ),
            (self.drift > 1.0, "The fit was still moving: use more sweeps."),
        ];
        faults.into_iter().filter_map(|(holds, words)| holds.then_some(words))
    }

    /// Whether it is complete and passed its checks. If not, show the report.
    pub fn converged(&self) -> bool {
        self.ending == Ending::Complete && self.faults().next().is_none()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sweeps, planned, .. } = self;
        match self.ending {
            Ending::Running => return write!(f, "It has made {sweeps} of {planned} sweeps."),
            Ending::Complete if self.converged() => {
                write!(f, "After {sweeps} sweeps there is no sign of trouble.")?;
            }
            Ending::Complete => write!(f, "Not converged after {sweeps} sweeps.")?,
            Ending::Died => return f.write_str("No path could have produced the observations."),
            _ => {
                return write!(
                    f,
                    "It stopped after {sweeps} sweeps: the model failed for every particle, or its \
                     misfits are too large for the noise to be resolved."
                );
            }
        }
        self.faults().try_for_each(|words| write!(f, " {words}"))?;
        if self.method == Method::Variational {
            f.write_str(" The band is variational, and can be too narrow.")?;
        }
        Ok(())
    }
}

/// A posterior variance, with what the basis lacks of the prior's: it holds only `held`. The `rough`
/// part is at frequencies that no data have informed. The rest is lost to the domain's edge and is
/// smooth, so it shrinks as the basis's own part has, until the edge is near.
fn completed(own: f64, held: f64, prior: f64, rough: f64) -> f64 {
    let lacking = (prior - held).max(0.0);
    let (shrunk, edge) = ((own / held).min(1.0), lacking / prior);
    let share = shrunk + (1.0 - shrunk) * edge * edge;
    own + lacking.min(rough) + share * (lacking - rough).max(0.0)
}

impl Discrepancy<'_> {
    fn check_complete(&self) -> Result<()> {
        let complete = self.parts.state[0].ending == Ending::Complete as u64;
        ensure!(complete, State, "there are no results unless the run is complete");
        Ok(())
    }

    /// Where it has got to. Figures that need a complete run are NaN until then.
    pub fn report(&self) -> Result<Report> {
        let (shape, state, parts) = (self.shape, self.parts.state[0], &self.parts);
        let kept = state.done.saturating_sub(state.warmup) as f64;
        let mut report = Report {
            ending: Ending::from_code(state.ending as i64)?,
            method: Method::from_code(state.method as i64)?,
            sweeps: state.done,
            planned: state.sweeps,
            failed: parts.failures[0].all,
            inconsistent: state.random != 0 || parts.place[0].contradictions > 0,
            outside: state.outside as f64 / (kept * shape.times as f64),
            effective_particles: state.effective / kept,
            resolved: f64::NAN,
            rhat: f64::NAN,
            ess: f64::NAN,
            drift: f64::NAN,
        };
        if report.ending != Ending::Complete {
            return Ok(report);
        }
        for (index, output) in parts.outputs.iter().enumerate() {
            report.resolved = report.resolved.min(self.basis().resolved(&output.scales));
            if report.method == Method::Variational {
                report.drift = report.drift.max(output.drift);
                continue;
            }
            for watched in WATCHED * index..WATCHED * (index + 1) {
                let found = monitor::summarise(parts.monitor, WATCHED * shape.outputs, watched);
                (report.rhat, report.ess) =
                    (report.rhat.max(found.rhat), report.ess.min(found.bulk_ess));
            }
        }
        Ok(report)
    }

    /// Each input's lower and upper limit.
    pub fn domain(&self) -> &[[f64; 2]] {
        &self.parts.state[0].domain[..self.shape.inputs]
    }

    /// One output's noise and scales.
    pub fn scales(&self, output: usize) -> Result<Scales> {
        self.check_complete()?;
        let (count, template) = (self.shape.outputs, "there is no output {} among {}");
        ensure!(output < count, Shape, template, Fact::Index(output), count);
        let own = self.parts.outputs[output];
        let mut lengthscales = [f64::NAN; MAX_INPUTS];
        (0..self.shape.inputs).for_each(|axis| lengthscales[axis] = exp(own.scales[1 + axis]));
        Ok(Scales { noise: own.noise, scale: exp(own.scales[0]), lengthscales })
    }

    /// Writes the posterior mean and standard deviation of the state, as a column for each time.
    pub fn states(&self, mean: &mut [f64], sd: &mut [f64]) -> Result<()> {
        self.check_complete()?;
        let (means, squares) = self.parts.moments.split_at(self.parts.path.len());
        check_length("mean", mean.len(), means.len())?;
        check_length("sd", sd.len(), means.len())?;
        let kept = (self.parts.state[0].sweeps - self.parts.state[0].warmup) as f64;
        mean.copy_from_slice(means);
        sd.iter_mut().zip(squares).for_each(|(sd, squares)| *sd = sqrt(squares / (kept - 1.0)));
        Ok(())
    }

    /// Writes the discrepancy's posterior mean and standard deviation at columns of `inputs` values,
    /// as columns of `outputs` values. The prior variance that the basis lacks is added, so outside
    /// the domain the band is the prior's.
    pub fn predict(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        sd: &mut [f64],
    ) -> Result<()> {
        self.check_complete()?;
        let (level, shape, basis) = (work.level, self.shape, self.basis());
        let (dim, width, len) = (shape.inputs, shape.outputs, shape.functions());
        let count = check_columns("x", x.len(), dim)?.saturating_mul(width);
        check_length("mean", mean.len(), count)?;
        check_length("sd", sd.len(), count)?;
        check_finite("x", x)?;
        let scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        mean.fill(0.0);
        for (index, output) in self.parts.outputs.iter().enumerate() {
            basis.add(level, &self.parts.weights[index * len..], (x, dim), (mean, width, index));
            let (variances, prior) = (&mut scratch.gram[..len], exp(2.0 * output.scales[0]));
            basis.spectrum(&output.scales, &mut |at, variance, _| variances[at] = variance);
            let rough = prior * (1.0 - basis.resolved(&output.scales));
            let covariance = &self.parts.covariances[index * len * len..][..len * len];
            for (x, sd) in x.chunks(CHUNK * dim).zip(sd.chunks_mut(CHUNK * width)) {
                let rows = x.len() / dim;
                let (design, rest) = scratch.design.split_at_mut(rows * len);
                let (product, rest) = rest.split_at_mut(rows * len);
                let (held, own) = rest[..2 * rows].split_at_mut(rows);
                basis.tabulate(level, (x, dim), design);
                [&mut *product, &mut *held, &mut *own].into_iter().for_each(|sums| sums.fill(0.0));
                add_combinations::<false>(level, (design, rows), covariance, product);
                add_combinations::<true>(level, (design, rows), variances, held);
                for (a, b) in design.chunks_exact(rows).zip(product.chunks_exact(rows)) {
                    own.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a * b);
                }
                for ((sd, own), held) in sd.chunks_exact_mut(width).zip(own).zip(held) {
                    sd[index] = sqrt(completed(own.max(0.0), *held, prior, rough));
                }
            }
        }
        Ok(())
    }
}
