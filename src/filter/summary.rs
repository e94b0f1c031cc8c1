//! Reading the particles. After an observation they give the filtering distribution, and after a
//! step the forecast.

use super::Filter;
use super::block::Pairs;
use crate::error::{check_columns, check_length};
use crate::protocol::Ending;
use crate::real::check_each;
use crate::{Real, Result, Workspace, ensure, weights};

impl<T: Real> Filter<'_, T> {
    /// The states that the block holds, a column for each particle; empty if the caller has them.
    pub fn particles(&self) -> Result<&[T]> {
        self.check_readable()?;
        Ok(self.held())
    }

    /// The weights, which sum to 1.
    pub fn weights(&self, out: &mut [T]) -> Result<()> {
        self.check_readable()?;
        check_length("weights", out.len(), self.shape.particles)?;
        let state = self.parts.state[0];
        for (out, &weight) in out.iter_mut().zip(&*self.parts.weights) {
            *out = if state.equal == 1 { T::ONE } else { weight } / T::of(state.total);
        }
        Ok(())
    }

    /// Each particle's ancestor, if the last chance to resample was taken. Where the caller holds
    /// the state, every survivor is its own ancestor; see [`weights::copy_plan`].
    pub fn ancestors(&self) -> Option<&[u32]> {
        (self.parts.state[0].resampled == 1).then_some(self.parts.ancestors)
    }

    /// The weighted mean and variance of each row of `values`, which has a column for each
    /// particle. `None` means the states in the block.
    pub fn moments(
        &mut self,
        work: &mut Workspace<'_>,
        values: Option<&[T]>,
        mean: &mut [T],
        variance: &mut [T],
    ) -> Result<()> {
        let dim = self.check_values(values)?;
        check_length("mean", mean.len(), dim)?;
        check_length("variance", variance.len(), dim)?;
        self.refresh_weights();
        let weighted = (&*self.parts.weights, T::of(self.parts.state[0].total));
        weights::moments(work.level, weighted, values.unwrap_or(self.held()), mean, variance);
        Ok(())
    }

    /// Weighted quantiles of each row of `values`, with a column of `out` for each probability:
    /// the smallest value whose cumulative weight reaches it.
    pub fn quantiles(
        &mut self,
        work: &mut Workspace<'_>,
        values: Option<&[T]>,
        probabilities: &[T],
        out: &mut [T],
    ) -> Result<()> {
        let template = "{}[{}] is {}, but must be between 0 and 1";
        check_each("probabilities", probabilities, template, |p| p >= T::ZERO && p <= T::ONE)?;
        let pairs = Pairs::carve(work.take(Pairs::<T>::words(self.shape))?, self.shape).pairs;
        let dim = self.check_values(values)?;
        check_length("quantiles", out.len(), dim.saturating_mul(probabilities.len()))?;
        self.refresh_weights();
        let values = values.unwrap_or(self.held());
        weights::quantiles(self.parts.weights, (values, dim), probabilities, pairs, out);
        Ok(())
    }

    pub(super) fn held(&self) -> &[T] {
        let length = self.parts.states.len() / 2;
        &self.parts.states[self.parts.state[0].current as usize * length..][..length]
    }

    fn check_readable(&self) -> Result<()> {
        let (state, batch) = (self.parts.state[0], self.parts.batch[0]);
        ensure!(!batch.is_open(), State, "a request is open; read the filter after its last tell");
        ensure!(self.shape.dim == 0 || batch.serial > 0, State, "the filter has no particles yet");
        let alive = state.ending <= Ending::Complete as u64;
        ensure!(
            alive,
            State,
            "no particle has any weight after time {}",
            crate::error::Fact::Index(state.time as usize)
        );
        Ok(())
    }

    /// Checks `values`, and returns the number of rows.
    pub(super) fn check_values(&self, values: Option<&[T]>) -> Result<usize> {
        self.check_readable()?;
        let (n, equal) = (self.shape.particles, self.parts.state[0].equal == 1);
        let dim =
            values.map_or(Ok(self.shape.dim), |values| check_columns("x", values.len(), n))?;
        ensure!(dim > 0, Shape, "the state is with the caller, who must pass it as x");
        let values = values.unwrap_or_default();
        if !values.iter().fold(true, |all, value| all & value.finite()) {
            let faulty = |&(index, value): &(usize, &T)| {
                !value.finite() && (equal || self.parts.weights[index / dim] > T::ZERO)
            };
            if let Some((index, _)) = values.iter().enumerate().find(faulty) {
                let particle = crate::error::Fact::Index(index / dim);
                return Err(crate::error!(
                    Value,
                    "x is not finite for particle {}, which has weight",
                    particle
                ));
            }
        }
        Ok(dim)
    }

    pub(super) fn refresh_weights(&mut self) {
        if self.parts.state[0].equal == 1 {
            self.parts.weights.fill(T::ONE);
        }
    }
}
