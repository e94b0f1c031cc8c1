//! Smoothing, beside any particle filter.

use crate::boundary::{self, Call, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_SMOOTHER, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::error::check_length;
use emuq::state_space::smooth::{Method, Shape, Smoother};
use emuq::{Result, filter::Filter};

/// A path is a particle of the latest time, and its ancestors.
pub const EMUQ_PATHS_ANCESTRY: i32 = 1;
/// Backward sampling, which asks for `EMUQ_TASK_TRANSITION`.
pub const EMUQ_PATHS_BACKWARD: i32 = 2;

boundary::same_codes!(Method: Ancestry = EMUQ_PATHS_ANCESTRY, Backward = EMUQ_PATHS_BACKWARD);

/// How to smooth. Start from `emuq_smoother_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_smoother_options {
    /// The filter's particles; 1,000 by default.
    pub particles: i64,
    /// The latest times that are kept: all of them, or one more than a fixed lag. 21 by default.
    pub window: i64,
    /// The paths that are drawn at once; 1,000 by default. 0 saves their memory.
    pub paths: i64,
    /// The Metropolis moves of each path at each time, in backward sampling; 4 by default.
    pub moves: i64,
    /// Keys the paths.
    pub seed: i64,
}

/// What a smoother holds, and how far to trust it.
#[repr(C)]
pub struct emuq_smoother_info {
    /// Values recorded for each particle.
    pub dim: i64,
    /// Particles.
    pub particles: i64,
    /// The position of the earliest time that is held.
    pub first: i64,
    /// The times that are held.
    pub times: i64,
    /// The paths that are ready to read.
    pub paths: i64,
    /// Transition densities that failed, and counted as zero.
    pub failed: i64,
    /// Moves that the filter made, to which the transition density gave none.
    pub impossible: i64,
    /// The least, over the times held, of the effective number of particles behind a smoothed state.
    pub effective_size: f64,
    /// 1 if that is at least 25, and no move was impossible.
    pub sound: i32,
}

impl emuq_smoother_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let (dim, particles) = (count("dim", dim)?, count("particles", self.particles)?);
        let (window, paths) = (count("window", self.window)?, count("paths", self.paths)?);
        Shape { dim, particles, window, paths, moves: count("moves", self.moves)? }.check()
    }
}

impl Kind for Smoother<'_> {
    const CODE: i32 = EMUQ_KIND_SMOOTHER;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// The smoother, which the caller takes to have states of `dim` values.
unsafe fn smoother<'a>(call: &mut Call, dim: i64) -> Result<Smoother<'a>> {
    let smoother = Smoother::view(call.block_mut()?)?;
    check_length("each state", count("dim", dim)?, smoother.shape().dim).map(|()| smoother)
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_defaults(options: *mut emuq_smoother_options) -> i32 {
    let Shape { particles, window, paths, moves, .. } = Shape::new(1, 1000, 21);
    let [particles, window, paths, moves] = [particles, window, paths, moves].map(|n| n as i64);
    defaults(options, emuq_smoother_options { particles, window, paths, moves, seed: 0 })
}

/// The block and scratch of a smoother that records `dim` values for each particle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_size(
    h: *mut emuq_handle,
    options: *const emuq_smoother_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Smoother::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts a smoother, which has its own handle and block beside the filter's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_init(
    h: *mut emuq_handle,
    options: *const emuq_smoother_options,
    dim: i64,
) -> i32 {
    guard(h, |call| {
        let options = call.value("options", options)?;
        Smoother::init(call.block_mut()?, options.shape(dim)?, options.seed.cast_unsigned())?;
        Smoother::attach(call);
        Ok(())
    })
}

/// Each of a filter's particles' ancestors: its position among those of the observation before.
/// Read it just after an observation. Unlike `emuq_filter_resample`, it changes nothing.
///
/// Arrays: ancestors[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_filter_ancestors(
    h: *mut emuq_handle,
    n: i64,
    ancestors: *mut i32,
) -> i32 {
    guard(h, |call| {
        let (filter, n) = (Filter::<f64>::view(call.block_mut()?)?, count("n", n)?);
        check_length("ancestors", n, filter.shape().particles)?;
        let drawn = filter.ancestors();
        for (index, ancestor) in call.output("ancestors", ancestors, n)?.iter_mut().enumerate() {
            *ancestor = call.position(drawn.map_or(index, |drawn| drawn[index] as usize));
        }
        Ok(())
    })
}

/// Records the next time, just after the filter has taken its observation, missing or not: the
/// particles, their weights, and the position in the last record of each one's ancestor, as
/// `emuq_filter_ancestors` gives it. Null means that each is its own. It forgets any paths.
///
/// Arrays: x[dim * n], weights[n], ancestors[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_record(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    weights: *const f64,
    ancestors: *const i32,
) -> i32 {
    guard(h, |call| {
        let (mut smoother, x) = (smoother(call, dim)?, call.input("x", x, extent(dim, n)?)?);
        let weights = call.input("weights", weights, n as usize)?;
        let Some(given) = call.optional_input("ancestors", ancestors, n as usize)? else {
            return smoother.record(x, weights, None);
        };
        let lowest = given.iter().fold(i32::MAX, |lowest, &position| lowest.min(position));
        call.index("an ancestor", lowest.into())?;
        let origin = call.position(0).cast_unsigned();
        smoother.record_from(origin, x, weights, Some(bytemuck::cast_slice(given)))
    })
}

/// Draws a new set of paths by an `EMUQ_PATHS_` method. For backward sampling, then ask and tell
/// to the end; moments and quantiles come from its paths from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_draw(h: *mut emuq_handle, method: i32) -> i32 {
    guard(h, |call| {
        Smoother::view(call.block_mut()?)?
            .draw(&mut call.work()?, Method::from_code(method.into())?)
    })
}

/// The smoothed mean and variance of each component, at `times` times from position `first`.
///
/// Arrays: mean[dim * times], variance[dim * times].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_moments(
    h: *mut emuq_handle,
    dim: i64,
    first: i64,
    times: i64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (smoother, length) = (smoother(call, dim)?, extent(dim, times)?);
        let (mean, variance) =
            (call.output("mean", mean, length)?, call.output("variance", variance, length)?);
        smoother.moments(&mut call.work()?, call.index("first", first)? as u64, mean, variance)
    })
}

/// Smoothed quantiles, with a column for each probability, at each of those times in turn.
///
/// Arrays: probabilities[levels], quantiles[dim * levels * times].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_quantiles(
    h: *mut emuq_handle,
    dim: i64,
    first: i64,
    times: i64,
    levels: i64,
    probabilities: *const f64,
    quantiles: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (smoother, length) =
            (smoother(call, dim)?, extent(extent(dim, levels)? as i64, times)?);
        let probabilities = call.input("probabilities", probabilities, levels as usize)?;
        let (out, first) =
            (call.output("quantiles", quantiles, length)?, call.index("first", first)?);
        smoother.quantiles(&mut call.work()?, first as u64, probabilities, out)
    })
}

/// The first `n` paths, one after another. Each has a column for all of the `times` that are held.
///
/// Arrays: x[dim * times * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_paths(
    h: *mut emuq_handle,
    dim: i64,
    times: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (smoother, length) = (smoother(call, dim)?, extent(extent(dim, times)? as i64, n)?);
        let held = smoother.held();
        check_length("each path", times as usize, (held.end - held.start) as usize)?;
        smoother.paths(call.output("x", x, length)?)
    })
}

/// Describes the smoother. This visits every particle that it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_describe(
    h: *mut emuq_handle,
    info: *mut emuq_smoother_info,
) -> i32 {
    guard(h, |call| {
        let smoother = Smoother::view(call.block_mut()?)?;
        let (shape, report) = (smoother.shape(), smoother.report(&mut call.work()?)?);
        let first = report.oldest as i64 + i64::from(call.position(0));
        *call.place("info", info)? = emuq_smoother_info {
            dim: shape.dim as i64,
            particles: shape.particles as i64,
            first,
            times: (report.recorded - report.oldest) as i64,
            paths: report.drawn.map_or(0, |_| shape.paths as i64),
            failed: report.failed as i64,
            impossible: report.impossible as i64,
            effective_size: report.effective_size,
            sound: report.sound.into(),
        };
        Ok(())
    })
}

/// The smoother's verdict as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smoother_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Smoother::view(call.block_mut()?)?.report(&mut call.work()?)?;
        text::write(call, size, text, report)
    })
}
