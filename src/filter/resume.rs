//! Going on with a filter that has stopped.

use super::{Filter, Options, Shape};
use crate::protocol::Ending;
use crate::{Real, Result};

impl<'m, T: Real> Filter<'m, T> {
    /// Reopens the filter in `block` if it has this shape and these options, and stopped after
    /// `done` observations. Otherwise starts it afresh. Running either to `options.times` gives
    /// the same bits, so the block's contents only save time.
    pub fn resume(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options,
        done: u64,
    ) -> Result<Self> {
        let is_held = |held: Filter<'_, T>| {
            let state = held.parts.state[0];
            (held.shape, held.parts.batch[0].seed) == (shape, options.seed)
                && (state.time, held.parts.batch[0].size) == (done, 0)
                && state.ending <= Ending::Complete as u64
                && state.resample_below == options.resample_below
        };
        if !(1..options.times).contains(&done) || !Filter::view(block).is_ok_and(is_held) {
            return Self::init(block, shape, options);
        }
        let filter = Self::view(block)?;
        let state = &mut filter.parts.state[0];
        (state.times, state.ending) = (options.times, Ending::Running as u64);
        Ok(filter)
    }
}
