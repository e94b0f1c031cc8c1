//! Convergence diagnostics for draws that the caller holds.

use crate::boundary::{self, Call, bytes, count, extent, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::{ffi::c_char, mem::MaybeUninit};
use emuq::diagnostics::{self, Convergence, Report, Shape, Summary};
use emuq::{Result, ensure};

/// R-hat is at most 1.01, and both effective sample sizes are at least 400.
pub const EMUQ_CHAINS_CONVERGED: i32 = 1;
/// The chains agree, but an effective sample size is below 400.
pub const EMUQ_CHAINS_SHORT: i32 = 2;
/// R-hat is above 1.01.
pub const EMUQ_CHAINS_UNMIXED: i32 = 3;
/// A chain never moved, though the draws are not all the same.
pub const EMUQ_CHAINS_STUCK: i32 = 4;
/// The draws are all the same, or one is not finite, or each chain has fewer than four.
pub const EMUQ_CHAINS_UNDEFINED: i32 = 5;

boundary::same_codes!(Convergence:
    Converged = EMUQ_CHAINS_CONVERGED,
    Short = EMUQ_CHAINS_SHORT,
    Unmixed = EMUQ_CHAINS_UNMIXED,
    Stuck = EMUQ_CHAINS_STUCK,
    Undefined = EMUQ_CHAINS_UNDEFINED,
);

/// One parameter's posterior, and how far to trust it. A figure that is undefined is NaN.
#[repr(C)]
pub struct emuq_chains_summary {
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The 5% quantile.
    pub lower: f64,
    /// The median.
    pub median: f64,
    /// The 95% quantile.
    pub upper: f64,
    /// The Monte Carlo standard error of the mean.
    pub mean_error: f64,
    /// That of the standard deviation.
    pub sd_error: f64,
    /// That of the median.
    pub median_error: f64,
    /// Rank-normalised split R-hat: the larger of those for location and for scale.
    pub rhat: f64,
    /// The effective sample size of the ranks.
    pub bulk_ess: f64,
    /// The smaller of the effective sample sizes of the 5% and 95% quantiles.
    pub tail_ess: f64,
    /// An `EMUQ_CHAINS_` code.
    pub convergence: i32,
}

/// The verdict on all the parameters.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_chains_report {
    /// The largest R-hat; NaN if any is undefined.
    pub rhat: f64,
    /// The smallest effective sample size, bulk or tail; NaN if any is undefined.
    pub ess: f64,
    /// The position of the worst parameter.
    pub worst: i64,
    /// Its `EMUQ_CHAINS_` code.
    pub convergence: i32,
}

unsafe fn draws<'a>(
    call: &mut Call,
    [dim, n, chains]: [i64; 3],
    interleaved: i32,
    x: *const f64,
) -> Result<(Shape, &'a [f64])> {
    let valid = interleaved == 0 || interleaved == 1;
    ensure!(valid, Value, "interleaved is {}, but must be 0 or 1", interleaved);
    let shape = Shape { interleaved: interleaved == 1, ..shape(dim, n, chains)? };
    Ok((shape, call.input("x", x, extent(dim, n)?)?))
}

fn shape(dim: i64, n: i64, chains: i64) -> Result<Shape> {
    let (n, chains) = (count("n", n)?, count("chains", chains)?);
    let whole = n > 0 && n.is_multiple_of(chains);
    ensure!(whole, Shape, "n is {}, but must be a positive multiple of the {} chains", n, chains);
    Shape::new(count("dim", dim)?, n / chains, chains).check()
}

/// The scratch that `emuq_chains_diagnose` and `emuq_chains_quantiles` need for `n` draws in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_chains_size(
    h: *mut emuq_handle,
    n: i64,
    chains: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        *call.place("scratch_size", scratch_size)? = bytes(shape(1, n, chains)?.scratch_words())?;
        Ok(())
    })
}

/// Summarises each parameter of `n` draws in all, from chains of equal length, and says whether
/// they have converged. If `interleaved` is 0 one chain follows another, and if it is 1 they take
/// turns, a draw at a time. It uses no block.
///
/// Arrays: x[dim * n], summaries[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_chains_diagnose(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    chains: i64,
    interleaved: i32,
    x: *const f64,
    summaries: *mut emuq_chains_summary,
    report: *mut emuq_chains_report,
) -> i32 {
    guard(h, |call| {
        let (shape, x) = draws(call, [dim, n, chains], interleaved, x)?;
        // The core's type has the same fields, but its code must be valid before it is borrowed.
        const { assert!(size_of::<emuq_chains_summary>() == size_of::<Summary>()) };
        let room = call.output("summaries", summaries.cast::<MaybeUninit<Summary>>(), shape.dim)?;
        let (place, mut work) = (call.place("report", report)?, call.work()?);
        work.require(shape.scratch_words())?;
        room.fill(MaybeUninit::new(Summary::UNDEFINED));
        let summaries = core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), room.len());
        let Report { convergence, parameter, rhat, ess } =
            diagnostics::summarise(&mut work, shape, x, summaries)?;
        let (worst, convergence) = (call.position(parameter).into(), convergence as i32);
        *place = emuq_chains_report { rhat, ess, worst, convergence };
        Ok(())
    })
}

/// Each parameter's quantiles and their Monte Carlo standard errors, from draws laid out as for
/// `emuq_chains_diagnose`.
///
/// Arrays: x[dim * n], probabilities[levels], values[levels * dim], errors[levels * dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_chains_quantiles(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    chains: i64,
    interleaved: i32,
    x: *const f64,
    levels: i64,
    probabilities: *const f64,
    values: *mut f64,
    errors: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (shape, x) = draws(call, [dim, n, chains], interleaved, x)?;
        let probabilities = call.input("probabilities", probabilities, count("levels", levels)?)?;
        let values = call.output("values", values, extent(dim, levels)?)?;
        let errors = call.output("errors", errors, values.len())?;
        diagnostics::quantiles(&mut call.work()?, shape, x, probabilities, values, errors)
    })
}

/// A report as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_chains_sentence(
    h: *mut emuq_handle,
    report: *const emuq_chains_report,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let emuq_chains_report { rhat, ess, worst, convergence } = call.value("report", report)?;
        let convergence = Convergence::from_code(convergence.into())?;
        let report = Report { convergence, parameter: call.index("worst", worst)?, rhat, ess };
        text::write(call, size, text, report.sentence(call.origin))
    })
}
