//! Moving on a filter whose state stays with the caller.

use super::filter;
use crate::boundary::guard;
use crate::handle::emuq_handle;
use emuq::{Real, ensure, filter::Filter, weights::copy_plan};

unsafe fn update<T: Real>(h: *mut emuq_handle, n: i64, log_density: *const T) -> i32 {
    guard(h, |call| {
        let mut filter = filter(call, n)?;
        let log_density = call.input("log_density", log_density, n as usize)?;
        filter.update(&mut call.work()?, Some(log_density))
    })
}

unsafe fn skip<T: Real>(h: *mut emuq_handle) -> i32 {
    guard(h, |call| Filter::<T>::view(call.block_mut()?)?.update(&mut call.work()?, None))
}

unsafe fn resample<T: Real>(h: *mut emuq_handle, n: i64, ancestors: *mut i32) -> i32 {
    guard(h, |call| {
        let mut filter = filter::<T>(call, n)?;
        let ancestors = call.output("ancestors", ancestors, n as usize)?;
        filter.resample(&mut call.work()?)?;
        let drawn = filter.ancestors();
        for (index, ancestor) in ancestors.iter_mut().enumerate() {
            *ancestor = call.position(drawn.map_or(index, |drawn| drawn[index] as usize));
        }
        Ok(())
    })
}

unsafe fn plan<T: Real>(
    h: *mut emuq_handle,
    n: i64,
    from: *mut i32,
    to: *mut i32,
    copies: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (mut filter, n) = (filter::<T>(call, n)?, n as usize);
        ensure!(filter.shape().dim == 0, State, "the state is in the block, so it needs no plan");
        let (from, to) = (call.output("from", from, n)?, call.output("to", to, n)?);
        let copies = call.place("copies", copies)?;
        filter.resample(&mut call.work()?)?;
        let mut made = 0;
        for (source, slot) in copy_plan(filter.ancestors().unwrap_or_default()) {
            (from[made], to[made]) = (call.position(source), call.position(slot));
            made += 1;
        }
        *copies = made as i64;
        Ok(())
    })
}

/// Filters one observation, given its log density for each of the caller's particles. NaN marks a
/// particle whose run failed. Resample or plan before the next observation.
///
/// Arrays: log_density[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_update(
    h: *mut emuq_handle,
    n: i64,
    log_density: *const f64,
) -> i32 {
    update(h, n, log_density)
}

/// `emuq_filter_update` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_update_f32(
    h: *mut emuq_handle,
    n: i64,
    log_density: *const f32,
) -> i32 {
    update(h, n, log_density)
}

/// As `emuq_filter_update`, for a time whose observation is missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_skip(h: *mut emuq_handle) -> i32 {
    skip::<f64>(h)
}

/// `emuq_filter_skip` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_skip_f32(h: *mut emuq_handle) -> i32 {
    skip::<f32>(h)
}

/// Resamples if the last observation left the weights too uneven, and gives each particle's ancestor.
/// Calling it again changes nothing. Where the caller holds the state, every survivor is its own
/// ancestor, so the copies can be made in place and in any order.
///
/// Arrays: ancestors[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_resample(
    h: *mut emuq_handle,
    n: i64,
    ancestors: *mut i32,
) -> i32 {
    resample::<f64>(h, n, ancestors)
}

/// `emuq_filter_resample` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_resample_f32(
    h: *mut emuq_handle,
    n: i64,
    ancestors: *mut i32,
) -> i32 {
    resample::<f32>(h, n, ancestors)
}

/// As `emuq_filter_resample`, but lists only the copies to make: particle `from[k]` over particle
/// `to[k]`, for the first `copies` entries.
///
/// Arrays: from[n], to[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_plan(
    h: *mut emuq_handle,
    n: i64,
    from: *mut i32,
    to: *mut i32,
    copies: *mut i64,
) -> i32 {
    plan::<f64>(h, n, from, to, copies)
}

/// `emuq_filter_plan` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_plan_f32(
    h: *mut emuq_handle,
    n: i64,
    from: *mut i32,
    to: *mut i32,
    copies: *mut i64,
) -> i32 {
    plan::<f32>(h, n, from, to, copies)
}
