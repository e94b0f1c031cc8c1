//! GP-ABC: emulating a simulated log-likelihood in waves. `emuq_draws` reads its posterior.

use crate::boundary::{count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use crate::rejection::EMUQ_DISTANCE_EUCLIDEAN;
use crate::simulated_likelihood::{
    EMUQ_ESTIMATOR_SYNTHETIC, EMUQ_UNSTATED, comparison, replication, stated,
};
use crate::text;
use core::ffi::c_char;
use emuq::abc::emulated::{GpAbc, Options, Shape, Verdict};
use emuq::abc::likelihood::{Estimator, Replication};
use emuq::error::check_length;
use emuq::{Result, ensure};

/// A GP-ABC run.
pub const EMUQ_KIND_GPABC: i32 = 15;
/// Enough bytes for any text from `emuq_gpabc_sentence`.
#[allow(dead_code, reason = "it is for the header")]
pub const EMUQ_GPABC_SENTENCE_SIZE: i32 = 1024;

/// How to run GP-ABC. Start from `emuq_gpabc_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_gpabc_options {
    /// Draws from the posterior; 4,000 by default.
    pub draws: i64,
    /// The most waves; 8 by default.
    pub waves: i64,
    /// New points in each. The default, 0, is 40 a parameter and at least 60.
    pub points: i64,
    /// Runs at each point. The default, 0, is 20 a summary and at least 100, or 1,000 for a kernel.
    pub replicates: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The width that a kernel needs; `EMUQ_UNSTATED` by default.
    pub tolerance: f64,
    /// How far correlations shrink, from 0 to 1. The default, `EMUQ_UNSTATED`, cross-validates.
    pub shrinkage: f64,
    /// How far below the best log-likelihood a point is hopeless. The default, `EMUQ_UNSTATED`, is
    /// 10, or 5 more than the number of parameters if that is larger.
    pub drop: f64,
    /// The waves stop at this error in the emulated log-likelihood; 0.2 by default. 0 runs all.
    pub accuracy: f64,
    /// An `EMUQ_ESTIMATOR_` code; synthetic by default.
    pub estimator: i32,
    /// A kernel's `EMUQ_DISTANCE_` code; Euclidean by default.
    pub distance: i32,
}

impl emuq_gpabc_options {
    fn shape(&self, parameters: i64, summaries: i64) -> Result<Shape> {
        let replication = replication([self.estimator, self.distance], summaries, self.replicates)?;
        let usual = Shape::new(count("parameters", parameters)?, replication);
        let points = if self.points == 0 { usual.points } else { count("points", self.points)? };
        let (waves, draws) = (count("waves", self.waves)?, count("draws", self.draws)?);
        Shape { waves, points, draws, ..usual }.check()
    }
}

impl Kind for GpAbc<'_> {
    const CODE: i32 = EMUQ_KIND_GPABC;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// Where a GP-ABC run has got to.
#[repr(C)]
pub struct emuq_gpabc_info {
    /// The simulator's inputs.
    pub parameters: i64,
    /// The simulator's outputs.
    pub outputs: i64,
    /// Runs at each point.
    pub replicates: i64,
    /// Draws that `emuq_draws` can read; 0 until the end, or if there is no posterior.
    pub kept: i64,
    /// Waves that have been emulated.
    pub waves: i64,
    /// Their points.
    pub points: i64,
    /// Simulations in whole batches, failures included.
    pub simulations: i64,
    /// Simulations that failed.
    pub failed: i64,
    /// The prior probability of what is left.
    pub volume: f64,
    /// The standard deviation of one point's estimated log-likelihood, over the posterior.
    pub noise: f64,
    /// That of the emulator's error; infinite if there is no emulator.
    pub error: f64,
    /// 1 if it has ended with draws, and an error of at most 0.4.
    pub sound: i32,
    /// 1 if `emuq_gpabc_sentence` should be shown unasked, as when it is not sound or runs failed.
    pub warning: i32,
    /// An `EMUQ_ENDING_` code. `BUDGET` means that the waves ran out short of the accuracy.
    pub ending: i32,
}

/// One wave of a GP-ABC run.
#[repr(C)]
pub struct emuq_gpabc_wave_info {
    /// Its new points.
    pub points: i64,
    /// Those whose estimated likelihood is zero.
    pub zeros: i64,
    /// The points that trained its emulator.
    pub trained: i64,
    /// The log-likelihood below which it finds a point hopeless.
    pub threshold: f64,
    /// The prior probability of what it and the earlier waves leave.
    pub volume: f64,
    /// The root mean square of its emulator's leave-one-out errors.
    pub left_out_error: f64,
    /// As in `emuq_gpabc_info`.
    pub noise: f64,
    /// As in `emuq_gpabc_info`.
    pub error: f64,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_defaults(options: *mut emuq_gpabc_options) -> i32 {
    let shape = Shape::new(1, Replication::new(Estimator::Synthetic, 1));
    let usual = emuq_gpabc_options {
        draws: shape.draws as i64,
        waves: shape.waves as i64,
        points: 0,
        replicates: 0,
        seed: 0,
        tolerance: EMUQ_UNSTATED,
        shrinkage: EMUQ_UNSTATED,
        drop: EMUQ_UNSTATED,
        accuracy: Options::default().accuracy,
        estimator: EMUQ_ESTIMATOR_SYNTHETIC,
        distance: EMUQ_DISTANCE_EUCLIDEAN,
    };
    defaults(options, usual)
}

/// The block and scratch of a GP-ABC run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_size(
    h: *mut emuq_handle,
    options: *const emuq_gpabc_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(parameters, summaries)?;
        let (block, scratch) = GpAbc::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts GP-ABC, which asks for `EMUQ_TASK_SIMULATE` with a point's replicates side by side, and
/// with the wave as the request's time. The `emuq_ask` after a wave fits its emulator, and can take
/// seconds. `summaries` is 0 for a user's distance. `scale` is for a kernel, and may be null.
///
/// Arrays: priors[parameters], observed[summaries], scale[summaries] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_init(
    h: *mut emuq_handle,
    options: *const emuq_gpabc_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(parameters, summaries)?;
        let priors = call.priors(priors, shape.parameters)?;
        let terms = (given.distance, given.tolerance, given.shrinkage);
        let comparison = comparison(call, terms, (summaries, observed, scale))?;
        let (drop, seed) = (stated(given.drop), given.seed.cast_unsigned());
        let options = Options { drop, accuracy: given.accuracy, seed };
        GpAbc::init(call.block_mut()?, shape, &options, priors, &comparison)?;
        GpAbc::attach(call);
        Ok(())
    })
}

/// Describes the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_describe(
    h: *mut emuq_handle,
    info: *mut emuq_gpabc_info,
) -> i32 {
    guard(h, |call| {
        let abc = GpAbc::view(call.block_mut()?)?;
        let (shape, report) = (abc.shape(), abc.report()?);
        *call.place("info", info)? = emuq_gpabc_info {
            parameters: shape.parameters as i64,
            outputs: shape.replication.summaries as i64,
            replicates: shape.replication.replicates as i64,
            kept: report.draws as i64,
            waves: report.waves as i64,
            points: report.points as i64,
            simulations: report.simulations as i64,
            failed: report.failed as i64,
            volume: report.volume,
            noise: report.noise,
            error: report.error,
            sound: (report.verdict == Verdict::Sound).into(),
            warning: report.warns().into(),
            ending: report.ending as i32,
        };
        Ok(())
    })
}

/// Puts the verdict in plain sentences, with what to do about any fault.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = GpAbc::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report)
    })
}

/// Describes a wave that has been emulated. Waves count from 1 in every language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_wave(
    h: *mut emuq_handle,
    wave: i64,
    info: *mut emuq_gpabc_wave_info,
) -> i32 {
    guard(h, |call| {
        let wave = GpAbc::view(call.block_mut()?)?.wave(count("wave", wave)?)?;
        *call.place("info", info)? = emuq_gpabc_wave_info {
            points: wave.points as i64,
            zeros: wave.zeros as i64,
            trained: wave.trained as i64,
            threshold: wave.threshold,
            volume: wave.volume,
            left_out_error: wave.left_out_error,
            noise: wave.noise,
            error: wave.error,
        };
        Ok(())
    })
}

/// The first `n` points, wave after wave, with the log-likelihood that the emulators were given at
/// each, which may be minus infinity, and its estimated variance.
///
/// Arrays: x[dim * n], log_likelihood[n], variance[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_points(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *mut f64,
    log_likelihood: *mut f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (abc, x) = (GpAbc::view(call.block_mut()?)?, call.output("x", x, extent(dim, n)?)?);
        let (dim, n, held) = (dim as usize, n as usize, abc.points().count());
        check_length("each point", dim, abc.shape().parameters)?;
        ensure!(n <= held, Shape, "n is {}, but there are {} points", n, held);
        let values = call.output("log_likelihood", log_likelihood, n)?;
        let variance = call.output("variance", variance, n)?;
        for (index, (_, at, point)) in abc.points().take(n).enumerate() {
            x[index * dim..][..dim].copy_from_slice(at);
            (values[index], variance[index]) = (point.smoothed, point.variance);
        }
        Ok(())
    })
}

/// The emulated log-likelihood at `n` points, or minus infinity where they are ruled out.
///
/// Arrays: x[dim * n], log_likelihood[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpabc_predict(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    log_likelihood: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (abc, x) = (GpAbc::view(call.block_mut()?)?, call.input("x", x, extent(dim, n)?)?);
        check_length("each point", dim as usize, abc.shape().parameters)?;
        let out = call.output("log_likelihood", log_likelihood, n as usize)?;
        abc.log_likelihood(&mut call.work()?, x, out)
    })
}
