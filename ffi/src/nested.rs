//! Nested sampling.

use crate::boundary::{self, count, defaults, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_NESTED, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::Result;
use emuq::nested::{Nested, Options, Search, Shape, Verdict};

/// Ellipsoids for up to 12 parameters, and slice moves for more.
pub const EMUQ_SEARCH_AUTOMATIC: i32 = 1;
/// Ellipsoids round the live points, giving way to slice moves while those cost less.
pub const EMUQ_SEARCH_ELLIPSOIDS: i32 = 2;
/// Slice moves from the live points.
pub const EMUQ_SEARCH_SLICES: i32 = 3;

/// No check found a fault.
pub const EMUQ_NESTED_SOUND: i32 = 1;
/// The model failed at some points, which were taken to have zero likelihood.
pub const EMUQ_NESTED_FAILURES: i32 = 2;
/// New points did not rank uniformly among the live ones.
pub const EMUQ_NESTED_UNEVEN: i32 = 3;
/// The posterior is too narrow, or too far into a tail of the prior, for double precision.
pub const EMUQ_NESTED_UNRESOLVED: i32 = 4;
/// The run has not ended, or its budget ran out, or it found no likelihood above zero.
pub const EMUQ_NESTED_UNFINISHED: i32 = 5;

boundary::same_codes!(Search:
    Automatic = EMUQ_SEARCH_AUTOMATIC,
    Ellipsoids = EMUQ_SEARCH_ELLIPSOIDS,
    Slices = EMUQ_SEARCH_SLICES,
);
boundary::same_codes!(Verdict:
    Sound = EMUQ_NESTED_SOUND,
    Failures = EMUQ_NESTED_FAILURES,
    Uneven = EMUQ_NESTED_UNEVEN,
    Unresolved = EMUQ_NESTED_UNRESOLVED,
    Unfinished = EMUQ_NESTED_UNFINISHED,
);

impl Kind for Nested<'_> {
    const CODE: i32 = EMUQ_KIND_NESTED;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to run nested sampling. Start from `emuq_nested_defaults`, where each count is 0, which
/// takes its usual value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_nested_options {
    /// The live points; usually 450, or 25 for each parameter if that is more.
    pub live: i64,
    /// The posterior draws that the run ends with; usually four for each live point, up to 10,000.
    pub draws: i64,
    /// The most likelihoods in a request; usually a tenth of the live points.
    pub batch: i64,
    /// The slice moves that make one new point; usually 5 dim + 10.
    pub steps: i64,
    /// The most likelihood calls; usually there is no limit.
    pub budget: i64,
    /// The run ends when the live points could hold no more than this share of the evidence; 0.1
    /// by default.
    pub tolerance: f64,
    /// Keys every random draw.
    pub seed: i64,
    /// An `EMUQ_SEARCH_` code; automatic by default.
    pub search: i32,
}

/// A count, unless it is 0.
fn given(name: &'static str, value: i64) -> Result<Option<usize>> {
    Ok(Some(count(name, value)?).filter(|&count| count > 0))
}

impl emuq_nested_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let dim = count("dim", dim)?;
        let usual =
            given("live", self.live)?.map_or(Shape::new(dim), |live| Shape::with_live(dim, live));
        let draws = given("draws", self.draws)?.unwrap_or(usual.draws);
        Shape { draws, batch: given("batch", self.batch)?.unwrap_or(usual.batch), ..usual }.check()
    }

    fn checked(&self) -> Result<Options> {
        Ok(Options {
            search: Search::from_code(self.search.into())?,
            steps: given("steps", self.steps)?.map(|steps| steps as u64),
            tolerance: self.tolerance,
            budget: given("budget", self.budget)?.map(|budget| budget as u64),
            seed: self.seed.cast_unsigned(),
        })
    }
}

/// What a run of nested sampling has found.
#[repr(C)]
pub struct emuq_nested_info {
    /// The log evidence. Before the end it leaves out what lies above the lowest live point.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub error: f64,
    /// The Kullback-Leibler divergence of the posterior from the prior.
    pub information: f64,
    /// The log of the prior volume that the run has closed in to.
    pub log_volume: f64,
    /// The p-value of the check of insertion ranks.
    pub insertion_p: f64,
    /// The effective number of draws, given that some are copies.
    pub effective: f64,
    /// The parameters.
    pub dim: i64,
    /// The live points.
    pub live: i64,
    /// The draws that `emuq_draws` can give; 0 until the run ends.
    pub draws: i64,
    /// The likelihood calls in whole batches.
    pub calls: i64,
    /// Those that slice moves made.
    pub slice_calls: i64,
    /// Those that failed.
    pub failures: i64,
    /// The ellipsoids in the latest bound.
    pub ellipsoids: i64,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
    /// An `EMUQ_NESTED_` code. Show `emuq_nested_sentence` unless it is sound.
    pub verdict: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nested_defaults(options: *mut emuq_nested_options) -> i32 {
    let Options { search, tolerance, .. } = Options::default();
    let ([live, draws, batch, steps, budget, seed], search) = ([0; 6], search as i32);
    defaults(
        options,
        emuq_nested_options { live, draws, batch, steps, budget, tolerance, seed, search },
    )
}

/// The block and scratch of a run of nested sampling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nested_size(
    h: *mut emuq_handle,
    options: *const emuq_nested_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Nested::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts nested sampling, which asks for log-likelihoods under the `priors`. A flat
/// prior is refused. A failed run or a NaN is counted, and taken as zero likelihood. If no point
/// has more than that, `emuq_ask` ends with an error.
///
/// Arrays: priors[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nested_init(
    h: *mut emuq_handle,
    options: *const emuq_nested_options,
    dim: i64,
    priors: *const emuq_dist,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, options) = (given.shape(dim)?, given.checked()?);
        let priors = call.priors(priors, shape.dim)?;
        Nested::init(call.block_mut()?, shape, &options, priors)?;
        Nested::attach(call);
        Ok(())
    })
}

/// What the run has found so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nested_describe(
    h: *mut emuq_handle,
    info: *mut emuq_nested_info,
) -> i32 {
    guard(h, |call| {
        let run = Nested::view(call.block_mut()?)?;
        let (shape, report) = (run.shape(), run.report());
        *call.place("info", info)? = emuq_nested_info {
            log_evidence: report.log_evidence,
            error: report.error,
            information: report.information,
            log_volume: report.log_volume,
            insertion_p: report.insertion_p,
            effective: report.effective,
            dim: shape.dim as i64,
            live: shape.live as i64,
            draws: report.draws as i64,
            calls: report.calls as i64,
            slice_calls: report.slice_calls as i64,
            failures: report.failures as i64,
            ellipsoids: report.ellipsoids as i64,
            ending: report.ending as i32,
            verdict: report.verdict as i32,
        };
        Ok(())
    })
}

/// The verdict on the run as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_nested_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Nested::view(call.block_mut()?)?.report();
        text::write(call, size, text, report)
    })
}
