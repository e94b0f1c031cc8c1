//! Filters: of particles, of an ensemble, and Kalman's.

mod start;

mod advance;

mod summary;

#[cfg(feature = "all-methods")]
mod resume;

mod ensemble;

mod forecast;

mod kalman;

use crate::boundary::Call;
use emuq::{Real, Result, ensure, filter::Filter};

/// The filter in the handle's block, which must have `n` particles.
unsafe fn filter<'a, T: Real>(call: &mut Call, n: i64) -> Result<Filter<'a, T>> {
    let filter = Filter::view(call.block_mut()?)?;
    let particles = filter.shape().particles;
    ensure!(n == particles as i64, Shape, "n is {}, but there are {} particles", n, particles);
    Ok(filter)
}
