//! One piece of filtering, which depends on no other.

use crate::filter::{self, Filter};
use crate::protocol::Ending;
use crate::{Result, ensure};

/// Take the filter with these parameters, particles and seed through the first `times`
/// observations, and answer with the log-likelihood of them all: −∞ if it died, NaN if it failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Job<'j> {
    /// The parameters.
    pub theta: &'j [f64],
    /// Where to keep the filter for its next job, from 0. A request's slots rise.
    pub slot: usize,
    /// The observations that the filter in that slot has taken. 0 starts a new one.
    pub done: u64,
    /// The observations that it must have taken.
    pub times: u64,
    /// Its particles.
    pub particles: usize,
    /// The key to all of its random numbers. It is below 2⁵³.
    pub seed: u64,
}

impl<'j> Job<'j> {
    /// The values after the parameters in a request's column: the other fields, in order.
    pub const TAIL: usize = 5;

    /// The job in one column of a request's input.
    pub fn read(column: &'j [f64]) -> Result<Self> {
        let (theta, tail) = column.split_last_chunk().unwrap_or((&[], &[-1.0; Job::TAIL]));
        let whole = tail.iter().all(|&value| value == value as u64 as f64);
        ensure!(whole, Value, "a job must end in 5 whole numbers, as it came from the sampler");
        let [slot, done, times, particles, seed] = tail.map(|value| value as u64);
        Ok(Self { theta, slot: slot as usize, done, times, particles: particles as usize, seed })
    }

    pub(super) fn write(self, column: &mut [f64]) {
        let (theta, tail) = column.split_at_mut(self.theta.len());
        theta.copy_from_slice(self.theta);
        let counts = [self.slot as u64, self.done, self.times, self.particles as u64, self.seed];
        tail.copy_from_slice(&counts.map(|count| count as f64));
    }

    /// The job's filter in its slot's `memory`, ready to run to its end. It is `shape`, but with the
    /// job's particles. If the memory has lost it, it starts again and gives the same answer.
    pub fn filter<'m>(&self, memory: &'m mut [u64], shape: filter::Shape) -> Result<Filter<'m>> {
        let options = filter::Options { times: self.times, seed: self.seed, ..Default::default() };
        let shape = filter::Shape { particles: self.particles, ..shape };
        Filter::resume(memory, shape, &options, self.done)
    }

    /// The answer that a filter gives, once it has run to its end.
    pub fn answer(filter: &Filter<'_>) -> Result<f64> {
        let report = filter.report()?;
        Ok(if report.ending == Ending::Failed { f64::NAN } else { report.log_likelihood })
    }
}
