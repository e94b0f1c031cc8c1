//! Tuning an ensemble Kalman filter.

use crate::boundary::{count, extent, guard};
use crate::handle::emuq_handle;
use emuq::filter::Filter;

/// From now on, multiplies each member's distance from the ensemble's mean by `inflation` before
/// taking up an observation. It starts at 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_inflate(h: *mut emuq_handle, inflation: f64) -> i32 {
    guard(h, |call| Filter::view(call.block_mut()?)?.inflate(inflation))
}

/// From now on, an observed value moves only the parts of an ensemble's state within `radius` of it.
/// Each value's place is a column of 1 to 3 `axes`.
///
/// Arrays: state_places[axes * dim], observed_places[axes * observed].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_localise(
    h: *mut emuq_handle,
    radius: f64,
    axes: i64,
    dim: i64,
    state_places: *const f64,
    observed: i64,
    observed_places: *const f64,
) -> i32 {
    guard(h, |call| {
        let state = call.input("state_places", state_places, extent(axes, dim)?)?;
        let sensors = call.input("observed_places", observed_places, extent(axes, observed)?)?;
        Filter::view(call.block_mut()?)?.localise(radius, count("axes", axes)?, state, sensors)
    })
}
