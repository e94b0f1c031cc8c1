//! Going on past the data, and scoring a forecast.

use super::Filter;
use super::block::{Pairs, Phase};
use crate::error::{check_count, check_length};
use crate::protocol::Ending;
use crate::rng::{Purpose, Stream};
use crate::scores::{check_observed, of_sample};
use crate::weights::gather;
use crate::{Result, Workspace, ensure};

impl Filter<'_, f64> {
    /// Makes the filter end `more` observations from now, even if it is complete. Telling them as
    /// `Missing` gives forecasts.
    pub fn extend(&mut self, more: u64) -> Result<()> {
        check_count("more", more, 1, u32::MAX as usize)?;
        let state = &mut self.parts.state[0];
        ensure!(
            state.ending <= Ending::Complete as u64,
            State,
            "the filter has lost every particle"
        );
        (state.times, state.ending) = (state.time + more, Ending::Running as u64);
        Ok(())
    }

    /// The [rank and CRPS](crate::scores) of each of `y` against a row of `values`, which holds an
    /// observation simulated from each particle, noise included. `None` means the states themselves.
    /// Call it before `y` is weighed. A missing `y`, NaN, gets NaN.
    pub fn score(
        &mut self,
        work: &mut Workspace<'_>,
        values: Option<&[f64]>,
        y: &[f64],
        ranks: &mut [f64],
        crps: &mut [f64],
    ) -> Result<()> {
        let pairs = Pairs::carve(work.take(Pairs::<f64>::words(self.shape))?, self.shape).pairs;
        let dim = self.check_values(values)?;
        let lengths = [("y", y.len()), ("ranks", ranks.len()), ("crps", crps.len())];
        lengths.into_iter().try_for_each(|(name, length)| check_length(name, length, dim))?;
        check_observed(y)?;
        let early = values.is_none() || self.phase()? == Phase::Weigh;
        ensure!(early, State, "a forecast is scored after its step, and before it is weighed");
        self.refresh_weights();
        let values = values.unwrap_or(self.held());
        let mut ties =
            Stream::keyed(self.parts.batch[0].seed, Purpose::Rank, self.parts.state[0].time);
        for (row, &y) in y.iter().enumerate() {
            let ((live, _), uniform) =
                (gather(self.parts.weights, values, (row, dim), pairs), ties.uniform());
            [ranks[row], crps[row]] =
                if y.is_nan() { [y; 2] } else { of_sample(&mut pairs[..live], y, uniform) };
        }
        Ok(())
    }
}
