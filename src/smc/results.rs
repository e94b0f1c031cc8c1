//! What can be read from a sampler.

use super::Smc;
use crate::Result;
use crate::protocol::Ending;
use crate::target::Draws;
use core::fmt;

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// How it ended, if it has.
    pub ending: Ending,
    /// Whether the target is a cut.
    pub cut: bool,
    /// Stages begun.
    pub stages: u64,
    /// The power or the cut that it has reached. A cut starts at +∞.
    pub level: f64,
    /// The log evidence at that level. For a cut, it is the log of the set's share of the prior.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error, which is also the relative error of a volume.
    pub log_error: f64,
    /// The smallest loss, or minus the largest log-likelihood, that has been seen.
    pub smallest_loss: f64,
    /// Evaluations in whole batches, failures included.
    pub evaluations: u64,
    /// Evaluations that failed.
    pub failed: u64,
    /// The draws held: the population once it is complete or out of budget, and otherwise none.
    pub draws: usize,
    /// How many independent draws they are worth, for the mean of the worst parameter.
    pub effective_draws: f64,
    /// Whether it is complete, every stage mixed, and the two estimates of the evidence agree.
    pub converged: bool,
}

/// A plain sentence or two.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { level, log_evidence, log_error, smallest_loss, .. } = *self;
        let (kind, volume) = (if self.cut { "cut" } else { "power" }, libm::exp(log_evidence));
        match self.ending {
            Ending::Running => write!(f, "Still running, at a {kind} of {level:.3e}."),
            Ending::Budget => {
                write!(f, "The budget ran out at a {kind} of {level:.3e}, short of the target.")
            }
            Ending::Died | Ending::Failed => write!(f, "No start has a finite density."),
            Ending::Complete if self.cut => write!(
                f,
                "The set is {volume:.3e} of the prior, with a relative error of {log_error:.1e}."
            ),
            Ending::Complete if log_evidence.abs() < 1e15 => write!(
                f,
                "The log evidence is {log_evidence:.3}, with an error of {log_error:.1e}."
            ),
            Ending::Complete => write!(f, "The log evidence is {log_evidence:e}."),
            _ => write!(f, "No point reaches the cut. The smallest loss was {smallest_loss:.4e}."),
        }?;
        if self.ending == Ending::Complete && !self.converged {
            f.write_str(" It has not converged: use more particles or more mixing.")?;
        }
        match self.failed {
            0 => Ok(()),
            failed => write!(f, " {failed} of {} evaluations failed.", self.evaluations),
        }
    }
}

impl Smc<'_> {
    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let (state, (evidence, agree)) = (self.parts.state[0], self.evidence());
        let (ending, draws) = (Ending::from_code(state.ending as i64)?, self.draws_shape().1);
        let nothing = state.smallest_loss == f64::INFINITY && ending != Ending::Running;
        Ok(Report {
            ending,
            cut: self.parts.settings[0].cut != 0,
            stages: state.stage,
            level: state.level,
            log_evidence: if nothing { f64::NEG_INFINITY } else { evidence.value },
            log_error: evidence.error,
            smallest_loss: state.smallest_loss,
            evaluations: self.parts.batch[0].runs,
            failed: state.failed,
            draws,
            effective_draws: if draws == 0 { 0.0 } else { self.effective_draws() },
            converged: ending == Ending::Complete && state.unmixed == 0 && agree,
        })
    }

    /// The point with the smallest loss so far, if any had a finite one.
    pub fn best(&self) -> Option<&[f64]> {
        (self.parts.state[0].smallest_loss < f64::INFINITY).then_some(self.parts.best)
    }

    /// Compares the variance of the chains' means with that of the draws.
    fn effective_draws(&self) -> f64 {
        let (dim, length, all) =
            (self.shape.parameters, self.shape.length, self.shape.particles() as f64);
        let each = (0..dim).map(|axis| {
            let points = &*self.parts.points;
            let mean =
                points[axis..].iter().step_by(dim).map(|x| x - points[axis]).sum::<f64>() / all;
            let (mut within, mut between) = (0.0, 0.0);
            for chain in points.chunks_exact(length * dim) {
                let gaps = chain[axis..].iter().step_by(dim).map(|x| x - points[axis] - mean);
                let (sum, squares) = gaps.fold((0.0, 0.0), |(a, b), gap| (a + gap, b + gap * gap));
                (within, between) = (within + squares, between + sum * sum);
            }
            if within > 0.0 { all * within / between } else { 1.0 }
        });
        each.fold(all, f64::min)
    }
}

fn coprime(mut a: usize, mut b: usize) -> bool {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a == 1
}

impl Draws for Smc<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        let ending = self.parts.state[0].ending;
        let whole = ending == Ending::Complete as u64 || ending == Ending::Budget as u64;
        (self.shape.parameters, if whole { self.shape.particles() } else { 0 })
    }

    /// Strides through the population by about the golden ratio, so any leading part is spread
    /// evenly over the chains.
    fn write_draws(&self, out: &mut [f64]) {
        let (dim, all) = (self.shape.parameters, self.shape.particles());
        let stride = ((0.618_034 * all as f64) as usize..all).find(|&stride| coprime(stride, all));
        let mut index = all - 1;
        for draw in out.chunks_exact_mut(dim) {
            self.prior().working_to_user(&self.parts.points[index * dim..][..dim], draw);
            index = (index + stride.unwrap_or(1)) % all;
        }
    }
}
