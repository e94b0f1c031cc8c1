//! Calibration through a source, which is any emulator or a study in waves.

use crate::boundary::{self, Call, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use crate::history::emuq_goal;
use crate::text;
use core::ffi::{c_char, c_void};
use emuq::calibration::{Likelihood, Prediction, Source, Verdict};
use emuq::error::check_length;
use emuq::history::Goal;
use emuq::mcmc::Mcmc;
use emuq::memory::{Object, Tag};
use emuq::nested::Nested;
use emuq::smc::Smc;
use emuq::{Result, ensure, error};

/// The observation is reproduced, and its own errors outweigh the emulator's.
pub const EMUQ_PREDICTION_FITS: i32 = 1;
/// The output has no observation.
pub const EMUQ_PREDICTION_UNOBSERVED: i32 = 2;
/// The emulator's error outweighs the observation's, so more runs would sharpen the posterior.
pub const EMUQ_PREDICTION_COARSE: i32 = 3;
/// Many draws are well outside the range of the runs.
pub const EMUQ_PREDICTION_EXTRAPOLATED: i32 = 4;
/// No input reproduces the observation together with the others.
pub const EMUQ_PREDICTION_CONFLICTS: i32 = 5;
/// A study has no valid emulator of the output, so its observation was left out.
pub const EMUQ_PREDICTION_LEFT_OUT: i32 = 6;

boundary::same_codes!(Verdict:
    Fits = EMUQ_PREDICTION_FITS,
    Unobserved = EMUQ_PREDICTION_UNOBSERVED,
    Coarse = EMUQ_PREDICTION_COARSE,
    Extrapolated = EMUQ_PREDICTION_EXTRAPOLATED,
    Conflicts = EMUQ_PREDICTION_CONFLICTS,
    LeftOut = EMUQ_PREDICTION_LEFT_OUT,
);

/// A new run's output at an input drawn from the posterior. The numbers are NaN for an output that
/// a study does not emulate.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_prediction {
    /// The mean.
    pub mean: f64,
    /// The standard deviation, from the inputs, the emulator and any noise together.
    pub sd: f64,
    /// The start of the central interval.
    pub lower: f64,
    /// The median.
    pub median: f64,
    /// The end of the interval.
    pub upper: f64,
    /// The emulator's part of `sd`.
    pub emulator_sd: f64,
    /// The emulator's share of the variance in the likelihood; NaN with no observation.
    pub emulator_share: f64,
    /// The two-sided probability of a new observation at least as far out; NaN with none.
    pub tail: f64,
    /// The share of the draws that are well outside the range of the runs.
    pub remote: f64,
    /// An `EMUQ_PREDICTION_` code.
    pub verdict: i32,
    /// 1 if the posterior may be wrong, as opposed to wide.
    pub warning: i32,
}

/// Evaluates `body` with `$kind` as the type of the sampler in a block.
macro_rules! for_sampler {
    ($block:expr, |$kind:ident| $body:expr) => {
        for_sampler!(Tag::of($block), $kind, $body, Smc, Mcmc, Nested)
    };
    ($tag:expr, $kind:ident, $body:expr, $($sampler:ident),*) => {
        $(if $tag == $sampler::TAG {
            type $kind<'m> = $sampler<'m>;
            $body
        } else)* {
            Err(error!(State, "the block holds no sampler of a likelihood; initialise one first"))
        }
    };
}

unsafe fn goals_of<'a>(
    call: &mut Call,
    outputs: i64,
    goals: *const emuq_goal,
) -> Result<&'a [Goal]> {
    call.input("goals", goals.cast(), count("outputs", outputs)?)
}

/// The likelihood through the handle's source.
unsafe fn likelihood<'a>(
    call: &mut Call,
    dim: i64,
    outputs: i64,
    goals: *const emuq_goal,
) -> Result<Likelihood<'a>> {
    let source = Source::view(call.block()?)?;
    check_length("each input", count("dim", dim)?, source.dim())?;
    Likelihood::new(source, goals_of(call, outputs, goals)?)
}

/// The scratch that `emuq_calibrate` needs, which serves the handle's sampler too.
///
/// Arrays: source[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibrate_size(
    h: *mut emuq_handle,
    size: i64,
    source: *const c_void,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, place) = (call.block()?, call.place("scratch_size", scratch_size)?);
        let own = for_sampler!(block, |Sampler| Sampler::open(block).map(|s| s.scratch_words()))?;
        let source = Source::view(call.other_block("source", source.cast(), size)?)?;
        *place = bytes(source.scratch_words(0).max(own))?;
        Ok(())
    })
}

/// Runs the handle's sampler (SMC, MCMC or nested) on the likelihood of the observations in `goals`.
/// `source` is the block of any emulator, or of a study in waves. A goal whose limits are both NaN
/// or both infinite is missing. It answers up to `requests` requests, or all if that is 0. A second
/// call goes on, also after an interruption.
///
/// Arrays: source[size], goals[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibrate(
    h: *mut emuq_handle,
    size: i64,
    source: *const c_void,
    outputs: i64,
    goals: *const emuq_goal,
    requests: i64,
) -> i32 {
    guard(h, |call| {
        let (block, work) = (call.block_mut()?, &mut call.work()?);
        let source = Source::view(call.other_block("source", source.cast(), size)?)?;
        let likelihood = Likelihood::new(source, goals_of(call, outputs, goals)?)?;
        let requests = if requests == 0 { usize::MAX } else { count("requests", requests)? };
        work.require(source.scratch_words(0))?;
        for_sampler!(block, |Sampler| likelihood.drive(work, &mut Sampler::view(block)?, requests))
            .map(drop)
    })
}

/// The scratch for the two calls below, with the handle's emulator or study, at up to `n` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibration_size(
    h: *mut emuq_handle,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = Source::view(call.block()?)?.scratch_words(count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The log-likelihood that `emuq_calibrate` uses, through the handle's emulator or study. `width` is
/// 1, or `dim` + 1 for the gradient after it, so `x` and `y` may be a request's `in` and `out`.
///
/// Arrays: goals[outputs], x[dim * n], y[width * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibration_log_likelihood(
    h: *mut emuq_handle,
    outputs: i64,
    goals: *const emuq_goal,
    dim: i64,
    n: i64,
    x: *const f64,
    width: i64,
    y: *mut f64,
) -> i32 {
    guard(h, |call| {
        let likelihood = likelihood(call, dim, outputs, goals)?;
        let fits = width == 1 || width == dim + 1;
        ensure!(fits, Shape, "width is {}, but must be 1 or {}", width, dim + 1);
        let (x, y) =
            (call.input("x", x, extent(dim, n)?)?, call.output("y", y, extent(width, n)?)?);
        let work = &mut call.work()?;
        if width == 1 {
            likelihood.evaluate(work, x, y)
        } else {
            likelihood.with_gradient(work, x, y)
        }
    })
}

/// Each output's prediction over a posterior's draws, through the handle's emulator or study, with
/// the emulator's variance in it. Intervals have probability `level`.
///
/// Arrays: goals[outputs], draws[dim * n], predictions[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibration_predict(
    h: *mut emuq_handle,
    outputs: i64,
    goals: *const emuq_goal,
    level: f64,
    dim: i64,
    n: i64,
    draws: *const f64,
    predictions: *mut emuq_prediction,
) -> i32 {
    guard(h, |call| {
        let likelihood = likelihood(call, dim, outputs, goals)?;
        let draws = call.input("draws", draws, extent(dim, n)?)?;
        let out = call.output("predictions", predictions, count("outputs", outputs)?)?;
        likelihood.predict(&mut call.work()?, level, draws, &mut |output, found| {
            let Prediction { mean, sd, lower, median, upper, tail, remote, verdict, .. } = found;
            out[output] = emuq_prediction {
                mean,
                sd,
                lower,
                median,
                upper,
                emulator_sd: found.emulator_sd,
                emulator_share: found.emulator_share,
                tail,
                remote,
                verdict: verdict as i32,
                warning: verdict.is_warning().into(),
            };
        })
    })
}

/// Says in a sentence what a prediction means for its output. 256 bytes are enough.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_calibration_sentence(
    h: *mut emuq_handle,
    prediction: *const emuq_prediction,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let emuq_prediction { emulator_share, tail, remote, verdict, .. } =
            call.value("prediction", prediction)?;
        let verdict = Verdict::from_code(verdict.into())?;
        let said = Prediction { emulator_share, tail, remote, verdict, ..Prediction::default() };
        text::write(call, size, text, said)
    })
}
