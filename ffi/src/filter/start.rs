//! Starting a filter.

use crate::boundary::{self, count, defaults, guard};
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use crate::resample::EMUQ_RESAMPLING_SYSTEMATIC;
use emuq::filter::{Filter, Method, Options, Shape};
use emuq::{Real, Result, memory::Object};

/// Weighted particles, resampled when the weights grow uneven.
pub const EMUQ_FILTER_PARTICLE: i32 = 0;
/// Sequential quasi-Monte Carlo. The model takes its noise from `emuq_runs_normals` and
/// `emuq_runs_uniforms`, which then have low discrepancy.
pub const EMUQ_FILTER_QUASI: i32 = 1;
/// The ensemble Kalman filter, which asks `EMUQ_TASK_OBSERVE` in place of `EMUQ_TASK_WEIGH`.
pub const EMUQ_FILTER_ENSEMBLE: i32 = 2;

boundary::same_codes!(Method: Particle = EMUQ_FILTER_PARTICLE, Quasi = EMUQ_FILTER_QUASI,
    Ensemble = EMUQ_FILTER_ENSEMBLE);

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
    /// An `EMUQ_FILTER_` code; particles by default. This and the rest need double precision, and a
    /// `dim` above 0.
    pub method: i32,
    /// 1 if the model draws states from a proposal. After each it then writes the log of the model's
    /// density over the proposal's.
    pub guided: i32,
    /// 1 to be asked `EMUQ_TASK_LOOK_AHEAD` before resampling, which makes an auxiliary filter.
    pub look_ahead: i32,
    /// Values in an ensemble's observation; 0 for the other methods.
    pub observed: i64,
}

impl emuq_filter_options {
    pub(super) fn shape<T: Real>(&self, dim: i64) -> Result<Shape> {
        let (dim, particles) = (count("dim", dim)?, count("particles", self.particles)?);
        let [resampling, method, guided, look_ahead] =
            [self.resampling, self.method, self.guided, self.look_ahead].map(|code| code as u64);
        let (dim, particles, observed) = (dim as u64, particles as u64, self.observed as u64);
        Filter::<T>::read_shape(&[dim, particles, resampling, method, guided, look_ahead, observed])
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
        let (block, scratch) = Filter::<T>::sizes(call.value("options", options)?.shape::<T>(dim)?);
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
        Filter::<T>::init(call.block_mut()?, given.shape::<T>(dim)?, &options)?;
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
        emuq_filter_options {
            particles: 1000,
            times,
            seed,
            resample_below,
            resampling,
            method: EMUQ_FILTER_PARTICLE,
            guided: 0,
            look_ahead: 0,
            observed: 0,
        },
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
