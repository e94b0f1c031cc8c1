//! Distances between whole samples.

use crate::boundary::{self, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use emuq::Result;
use emuq::abc::samples::{Metric, Options, Shape};

/// The exact Wasserstein distance. Beyond one dimension, a sample has at most 2,048 points.
pub const EMUQ_SAMPLES_WASSERSTEIN: i32 = 1;
/// The power mean of the Wasserstein distances along random directions.
pub const EMUQ_SAMPLES_SLICED: i32 = 2;
/// The maximum mean discrepancy under a Gaussian kernel.
pub const EMUQ_SAMPLES_MMD: i32 = 3;

boundary::same_codes!(Metric: Wasserstein = EMUQ_SAMPLES_WASSERSTEIN, Sliced = EMUQ_SAMPLES_SLICED,
    Mmd = EMUQ_SAMPLES_MMD);

/// How samples are compared. Start from `emuq_sample_distance_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_sample_distance_options {
    /// The kernel's standard deviation, or by default 0 for the median distance between observed
    /// points.
    pub bandwidth: f64,
    /// The directions of the sliced distance; 50 by default.
    pub slices: i64,
    /// Keys the directions.
    pub seed: i64,
    /// An `EMUQ_SAMPLES_` code; Wasserstein by default.
    pub metric: i32,
    /// The order of a Wasserstein distance: 1, the default, or 2.
    pub order: i32,
}

impl emuq_sample_distance_options {
    fn checked(&self, dim: i64, m: i64, n: i64) -> Result<(Options, Shape)> {
        let options = Options {
            metric: Metric::from_code(self.metric.into())?,
            order: count("order", self.order.into())?,
            slices: count("slices", self.slices)?,
            bandwidth: Some(self.bandwidth).filter(|&stated| stated != 0.0),
            seed: self.seed.cast_unsigned(),
        };
        let shape =
            Shape { dim: count("dim", dim)?, observed: count("m", m)?, simulated: count("n", n)? };
        options.check(shape).map(|()| (options, shape))
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sample_distance_defaults(
    options: *mut emuq_sample_distance_options,
) -> i32 {
    let Options { metric, order, slices, seed, .. } = Options::default();
    let (slices, seed, metric, order) = (slices as i64, seed as i64, metric as i32, order as i32);
    boundary::defaults(
        options,
        emuq_sample_distance_options { bandwidth: 0.0, slices, seed, metric, order },
    )
}

/// The scratch that `emuq_sample_distance` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sample_distance_size(
    h: *mut emuq_handle,
    options: *const emuq_sample_distance_options,
    dim: i64,
    m: i64,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (options, shape) = call.value("options", options)?.checked(dim, m, n)?;
        *call.place("scratch_size", scratch_size)? = bytes(options.scratch_words(shape))?;
        Ok(())
    })
}

/// The distance from `m` observed points to each of `runs` samples of `n` points. A sample with a
/// value that is not finite gets NaN, which ABC counts as a failed run. It uses no block.
///
/// Arrays: observed[dim * m], simulated[dim * n * runs], distances[runs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sample_distance(
    h: *mut emuq_handle,
    options: *const emuq_sample_distance_options,
    dim: i64,
    m: i64,
    observed: *const f64,
    n: i64,
    runs: i64,
    simulated: *const f64,
    distances: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (options, shape) = call.value("options", options)?.checked(dim, m, n)?;
        let (observed, runs) =
            (call.input("observed", observed, extent(dim, m)?)?, count("runs", runs)?);
        let simulated = call.input("simulated", simulated, extent(dim, n)?.saturating_mul(runs))?;
        let distances = call.output("distances", distances, runs)?;
        options.measure(&mut call.work()?, shape, (observed, simulated), distances)
    })
}
