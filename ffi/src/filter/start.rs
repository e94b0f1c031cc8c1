//! Starting a filter.

use crate::boundary::{count, defaults, guard};
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use crate::resample::EMUQ_RESAMPLING_SYSTEMATIC;
use emuq::filter::{Filter, Options, Shape};
use emuq::{Real, Result, weights::Resampling};

/// How to filter. Start from `emuq_filter_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_filter_options {
    /// 1,000 by default.
    pub particles: i64,
    /// The observations to filter, missing ones included. 0, the default, sets no end.
    pub times: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// Resample when the effective sample size is below this share of the particles; 0.5 by
    /// default. 1 resamples after every observation, and 0 never.
    pub resample_below: f64,
    /// An `EMUQ_RESAMPLING_` code; systematic by default.
    pub resampling: i32,
}

impl emuq_filter_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let (dim, particles) = (count("dim", dim)?, count("particles", self.particles)?);
        Shape { dim, particles, resampling: Resampling::from_code(self.resampling.into())? }.check()
    }
}

unsafe fn size<T: Real>(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Filter::<T>::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

unsafe fn init<T: Real>(h: *mut emuq_handle, options: *const emuq_filter_options, dim: i64) -> i32
where
    for<'m> Filter<'m, T>: Driven<T>,
{
    guard(h, |call| {
        let given = call.value("options", options)?;
        let options = Options {
            resample_below: given.resample_below,
            times: count("times", given.times)? as u64,
            seed: given.seed.cast_unsigned(),
        };
        Filter::<T>::init(call.block_mut()?, given.shape(dim)?, &options)?;
        Filter::<T>::attach(call);
        Ok(())
    })
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_defaults(options: *mut emuq_filter_options) -> i32 {
    let Options { resample_below, times, seed } = Options::default();
    let (times, seed, resampling) = (times as i64, seed as i64, EMUQ_RESAMPLING_SYSTEMATIC);
    defaults(
        options,
        emuq_filter_options { particles: 1000, times, seed, resample_below, resampling },
    )
}

/// The block and scratch of a filter whose state has `dim` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_size(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    size::<f64>(h, options, dim, block_size, scratch_size)
}

/// `emuq_filter_size` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_size_f32(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    size::<f32>(h, options, dim, block_size, scratch_size)
}

/// Starts a filter. It asks to initialise, and then to weigh and to step in turn.
/// With `dim` 0 the state stays with the caller, who uses `emuq_filter_update` and `emuq_filter_plan`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_init(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
) -> i32 {
    init::<f64>(h, options, dim)
}

/// `emuq_filter_init` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_init_f32(
    h: *mut emuq_handle,
    options: *const emuq_filter_options,
    dim: i64,
) -> i32 {
    init::<f32>(h, options, dim)
}
