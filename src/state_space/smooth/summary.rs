//! Reading the smoothed states. They come from the paths once backward sampling has ended, and
//! otherwise from all of the latest particles' ancestors.

use super::block::Scratch;
use super::{Method, Smoother, largest};
use crate::error::{Fact, check_columns, check_length};
use crate::real::check_each;
use crate::{Result, Workspace, ensure, weights};
use core::{fmt, ops::Range};

/// Below this effective size, a smoothed mean's error is over a fifth of the state's sd.
const FEW: f64 = 25.0;

/// What a smoother holds, and how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The times recorded so far.
    pub recorded: u64,
    /// The earliest time that is still held.
    pub oldest: u64,
    /// How the paths were drawn, if any are ready.
    pub drawn: Option<Method>,
    /// Whether backward sampling awaits answers.
    pub sampling: bool,
    /// The least, over the times held, of the effective number of distinct particles behind the
    /// smoothed state; 0 if there is none to read.
    pub effective_size: f64,
    /// Transition densities that failed, and counted as zero.
    pub failed: u64,
    /// Moves that the filter made, to which the transition density gave none.
    pub impossible: u64,
    /// Whether the effective size is at least 25, and no move was impossible.
    pub sound: bool,
}

/// A plain sentence or two.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (times, size) = (self.recorded - self.oldest, self.effective_size);
        if times == 0 {
            return f.write_str("Nothing is recorded yet.");
        } else if self.sampling {
            return f.write_str("Backward sampling has not ended.");
        }
        write!(f, "Each of {times} smoothed states rests on at least {size:.0} particles.")?;
        if size < FEW {
            f.write_str(match self.drawn {
                Some(Method::Backward) => " That is too few: use more particles, paths or moves.",
                _ => " That is too few: sample backward, shorten the lag or use more particles.",
            })?;
        }
        if self.impossible > 0 {
            write!(
                f,
                " The transition density rules out {} of the filter's moves.",
                self.impossible
            )?;
        }
        if self.failed > 0 {
            write!(f, " {} densities failed.", self.failed)?;
        }
        Ok(())
    }
}

/// Shown a time's place among those asked for, its states, weights of which the largest is 1, and
/// room for a pair of values for each particle.
type Visitor<'v> = &'v mut dyn FnMut(usize, &[f64], &[f64], &mut [[f64; 2]]);

impl Smoother<'_> {
    /// What it holds, and how far to trust it.
    pub fn report(&self, work: &mut Workspace<'_>) -> Result<Report> {
        let (state, held, sampling) = (self.parts.state[0], self.held(), self.is_sampling());
        let mut least = 0.0;
        if !sampling && !held.is_empty() {
            least = f64::INFINITY;
            self.visit(work, held.clone(), &mut |_, _, weights, _| {
                let (sum, squares) =
                    weights.iter().fold((0.0, 0.0), |(a, b), w| (a + w, b + w * w));
                least = least.min(sum * sum / squares);
            })?;
        }
        let [failed, impossible] =
            [state.failed, state.impossible].map(|n| n * state.method.min(1));
        Ok(Report {
            recorded: held.end,
            oldest: held.start,
            drawn: Method::from_code(state.method as i64).ok().filter(|_| !sampling),
            sampling,
            effective_size: least,
            failed,
            impossible,
            sound: least >= FEW && impossible == 0,
        })
    }

    /// The smoothed mean and variance of each component, with a column for each time from `first`.
    pub fn moments(
        &self,
        work: &mut Workspace<'_>,
        first: u64,
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        let (dim, level) = (self.shape.dim, work.level);
        let times = self.times(first, check_columns("mean", mean.len(), dim)?)?;
        check_length("variance", variance.len(), mean.len())?;
        self.visit(work, times, &mut |place, x, weights, _| {
            let (mean, variance) =
                (&mut mean[place * dim..][..dim], &mut variance[place * dim..][..dim]);
            weights::moments(level, (weights, weights.iter().sum()), x, mean, variance);
        })
    }

    /// Smoothed quantiles, with a column for each probability, at each time from `first` in turn.
    pub fn quantiles(
        &self,
        work: &mut Workspace<'_>,
        first: u64,
        probabilities: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let template = "{}[{}] is {}, but must be between 0 and 1";
        check_each("probabilities", probabilities, template, |p| (0.0..=1.0).contains(&p))?;
        let each = self.shape.dim.saturating_mul(probabilities.len());
        let times = self.times(first, check_columns("quantiles", out.len(), each)?)?;
        self.visit(work, times, &mut |place, x, weights, pairs| {
            weights::quantiles(
                weights,
                (x, self.shape.dim),
                probabilities,
                pairs,
                &mut out[place * each..][..each],
            );
        })
    }

    /// The first of the paths that were drawn, one after another. Each has a column for each time
    /// that is held, oldest first.
    pub fn paths(&self, out: &mut [f64]) -> Result<()> {
        let (dim, held) = (self.shape.dim, self.held());
        let ready = self.parts.state[0].method != 0 && !self.is_sampling();
        ensure!(ready, State, "no paths are ready; draw them, and answer any requests");
        let length = dim * (held.end - held.start) as usize;
        let (wanted, paths) = (check_columns("paths", out.len(), length)?, self.shape.paths);
        ensure!(wanted <= paths, Shape, "{} paths are wanted, but there are {}", wanted, paths);
        for (place, time) in held.enumerate() {
            let states = &self.parts.states[self.slot(time) * dim..];
            for (path, out) in out.chunks_exact_mut(length).enumerate() {
                out[place * dim..][..dim]
                    .copy_from_slice(&states[self.pick(time, path) * dim..][..dim]);
            }
        }
        Ok(())
    }

    fn times(&self, first: u64, count: usize) -> Result<Range<u64>> {
        let (held, end) = (self.held(), first.saturating_add(count as u64));
        ensure!(!self.is_sampling(), State, "backward sampling has not ended");
        ensure!(!held.is_empty(), State, "the smoother has recorded nothing yet");
        let [wanted, oldest, last] =
            [first, held.start, held.end - 1].map(|t| Fact::Index(t as usize));
        ensure!(
            first >= held.start,
            Shape,
            "first is {}, but the oldest time held is {}",
            wanted,
            oldest
        );
        ensure!(
            end <= held.end,
            Shape,
            "{} times from {} pass the last, which is {}",
            count,
            wanted,
            last
        );
        Ok(first..end)
    }

    /// Visits some times, latest first.
    fn visit(
        &self,
        work: &mut Workspace<'_>,
        times: Range<u64>,
        visitor: Visitor<'_>,
    ) -> Result<()> {
        let Scratch { mut weights, mut spare, pairs, .. } = self.scratch(work)?;
        let (parts, dim, n, end) =
            (&self.parts, self.shape.dim, self.shape.particles, self.held().end);
        let sampled = parts.state[0].method == Method::Backward as u64;
        weights.copy_from_slice(&parts.weights[self.slot(end - 1)..][..n]);
        for time in (times.start..if sampled { times.end } else { end }).rev() {
            if sampled {
                weights.fill(0.0);
                let picks = &parts.picks[self.turn(time) * self.shape.paths..][..self.shape.paths];
                picks.iter().for_each(|&pick| weights[pick as usize] += 1.0);
            } else if time + 1 < end && parts.resampled[self.turn(time + 1)] == 1 {
                spare.fill(0.0);
                for (weight, &parent) in weights.iter().zip(&parts.ancestors[self.slot(time + 1)..])
                {
                    spare[parent as usize] += weight;
                }
                core::mem::swap(&mut weights, &mut spare);
            }
            if time < times.end {
                let top = largest(weights);
                weights.iter_mut().for_each(|weight| *weight /= top);
                let x = &parts.states[self.slot(time) * dim..][..dim * n];
                visitor((time - times.start) as usize, x, weights, pairs);
            }
        }
        Ok(())
    }
}
