//! Validating the emulator in the handle's block.

use crate::boundary::{self, Call, bytes, count, defaults, extent, guard};
use crate::emulator::emulator;
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::error::check_length;
use emuq::validation::{self, Options, Pivoted, Predictions, Report, Verdict};
use emuq::{Result, emulator::Emulator};

/// The errors are as the emulator expects.
pub const EMUQ_VERDICT_VALID: i32 = 1;
/// They are larger.
pub const EMUQ_VERDICT_OVERCONFIDENT: i32 = 2;
/// They are smaller.
pub const EMUQ_VERDICT_UNDERCONFIDENT: i32 = 3;
/// They lean to one side.
pub const EMUQ_VERDICT_BIASED: i32 = 4;
/// Each alone is as expected, but together they are not.
pub const EMUQ_VERDICT_MISCORRELATED: i32 = 5;
/// There are too few runs to say.
pub const EMUQ_VERDICT_INCONCLUSIVE: i32 = 6;

/// A good number of pivoted-Cholesky errors to ask for.
pub const EMUQ_USUAL_PIVOTS: i32 = 100;
/// Room for any text from `emuq_validation_sentence`.
#[allow(dead_code, reason = "it is for the header")]
pub const EMUQ_SENTENCE_SIZE: i32 = 256;

const _: () = assert!(EMUQ_USUAL_PIVOTS as usize == validation::USUAL_PIVOTS);
boundary::same_codes!(Verdict:
    Valid = EMUQ_VERDICT_VALID,
    Overconfident = EMUQ_VERDICT_OVERCONFIDENT,
    Underconfident = EMUQ_VERDICT_UNDERCONFIDENT,
    Biased = EMUQ_VERDICT_BIASED,
    Miscorrelated = EMUQ_VERDICT_MISCORRELATED,
    Inconclusive = EMUQ_VERDICT_INCONCLUSIVE,
);

/// How to judge an emulator. Start from `emuq_validation_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_validation_options {
    /// The probability of each interval; 0.95 by default.
    pub level: f64,
    /// The chance that a sound emulator's output is failed; 0.05 by default.
    pub significance: f64,
    /// 1, the default, if the emulator's variance was estimated, which makes the reference
    /// distributions F; 0 if it was stated, which makes them chi-squared.
    pub estimated: i32,
}

impl From<emuq_validation_options> for Options {
    fn from(given: emuq_validation_options) -> Self {
        Self {
            level: given.level,
            significance: given.significance,
            estimated: given.estimated != 0,
        }
    }
}

/// How well one output is emulated.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_validation_report {
    /// The runs that have this output.
    pub runs: i64,
    /// The root mean square error.
    pub rmse: f64,
    /// Q^2: 1 less the mean square error over the variance of the runs.
    pub explained: f64,
    /// The probability of each interval.
    pub level: f64,
    /// The share of runs inside their intervals.
    pub coverage: f64,
    /// The mean normal score, which should be near 0.
    pub score_mean: f64,
    /// The root mean square normal score, which should be near 1.
    pub score_rms: f64,
    /// The runs in the Mahalanobis distance. With none, the four figures below are 0.
    pub pivots: i64,
    /// The sum of the squared pivoted-Cholesky errors.
    pub mahalanobis: f64,
    /// The start of its reference distribution's central interval, at `level`.
    pub mahalanobis_lower: f64,
    /// The end of that interval.
    pub mahalanobis_upper: f64,
    /// The chance that a sound emulator gives a smaller distance.
    pub mahalanobis_cdf: f64,
    /// An `EMUQ_VERDICT_` code.
    pub verdict: i32,
}

/// A report of the other type, with the given fields and the same real ones.
macro_rules! converted {
    ($from:ident as $to:ident { $($given:tt)* }) => {
        converted!($from, $to, [$($given)*], rmse explained level coverage score_mean score_rms
            mahalanobis mahalanobis_lower mahalanobis_upper mahalanobis_cdf)
    };
    ($from:ident, $to:ident, [$($given:tt)*], $($real:ident)*) => {
        $to { $($real: $from.$real,)* $($given)* }
    };
}

/// Stores each report that it is shown in the next place.
unsafe fn recorder<'a>(
    call: &mut Call,
    reports: *mut emuq_validation_report,
    outputs: usize,
) -> Result<impl FnMut(Report) + use<'a>> {
    let places: &'a mut [_] = call.output("reports", reports, outputs)?;
    let mut places = places.iter_mut();
    Ok(move |report: Report| {
        if let Some(place) = places.next() {
            *place = converted!(report as emuq_validation_report {
                runs: report.runs as i64, pivots: report.pivots as i64, verdict: report.verdict as i32
            });
        }
    })
}

unsafe fn predictions<'a>(
    call: &mut Call,
    [mean, lower, upper, scores]: [*mut f64; 4],
    length: usize,
    intervals: usize,
) -> Result<Predictions<'a>> {
    Ok(Predictions {
        mean: call.output("mean", mean, length)?,
        lower: call.output("lower", lower, intervals)?,
        upper: call.output("upper", upper, intervals)?,
        scores: call.output("scores", scores, length)?,
    })
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_validation_defaults(options: *mut emuq_validation_options) -> i32 {
    let Options { level, significance, estimated } = Options::default();
    defaults(options, emuq_validation_options { level, significance, estimated: estimated.into() })
}

/// The scratch that `emuq_validation_hold_out` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_validation_hold_out_size(
    h: *mut emuq_handle,
    n: i64,
    pivots: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let emulator = Emulator::view(call.block()?)?;
        let words =
            validation::hold_out_words(&*emulator, count("n", n)?, count("pivots", pivots)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// Judges the emulator on `n` runs that it has not seen, and gives each run's mean, interval and
/// normal score. A NaN in `y` is a missing output, and has a NaN score. `errors` gets up to `pivots`
/// pivoted-Cholesky errors for each output, and `order` the positions of their runs; the output's
/// report says how many. Without `lower` and `upper` it takes a third of the time.
///
/// Arrays: x[dim * n], y[outputs * n], mean[outputs * n], lower[outputs * n] or null,
/// upper[outputs * n] or null, scores[outputs * n], errors[pivots * outputs],
/// order[pivots * outputs], reports[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_validation_hold_out(
    h: *mut emuq_handle,
    options: *const emuq_validation_options,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    mean: *mut f64,
    lower: *mut f64,
    upper: *mut f64,
    scores: *mut f64,
    pivots: i64,
    errors: *mut f64,
    order: *mut i64,
    reports: *mut emuq_validation_report,
) -> i32 {
    guard(h, |call| {
        let (emulator, length) = (emulator(call, dim, outputs)?, extent(outputs, n)?);
        let runs = (call.input("x", x, extent(dim, n)?)?, call.input("y", y, length)?);
        let intervals = if lower.is_null() && upper.is_null() { 0 } else { length };
        let out = predictions(call, [mean, lower, upper, scores], length, intervals)?;
        let room = count("pivots", pivots)?.saturating_mul(emulator.outputs());
        let errors = call.output("errors", errors, room)?;
        let order = call.output("order", order.cast::<u64>(), room)?;
        let report = recorder(call, reports, emulator.outputs())?;
        let (mut work, options) = (call.work()?, call.value("options", options)?.into());
        let pivoted = Pivoted { errors, order };
        validation::hold_out(&*emulator, &mut work, &options, runs, out, pivoted, report)?;
        order.iter_mut().for_each(|run| *run += call.origin as u64);
        Ok(())
    })
}

/// Judges the emulator by predicting each of its `n` training runs from the others. The intervals
/// are normal ones; the scores, coverage and verdict allow for skew. `emuq_describe` gives the scratch.
///
/// Arrays: observed[outputs * n], mean[outputs * n], lower[outputs * n], upper[outputs * n],
/// scores[outputs * n], reports[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_validation_leave_one_out(
    h: *mut emuq_handle,
    options: *const emuq_validation_options,
    outputs: i64,
    n: i64,
    observed: *mut f64,
    mean: *mut f64,
    lower: *mut f64,
    upper: *mut f64,
    scores: *mut f64,
    reports: *mut emuq_validation_report,
) -> i32 {
    guard(h, |call| {
        let (emulator, length) = (Emulator::view(call.block()?)?, extent(outputs, n)?);
        check_length("reports", count("outputs", outputs)?, emulator.outputs())?;
        let observed = call.output("observed", observed, length)?;
        let out = predictions(call, [mean, lower, upper, scores], length, length)?;
        let report = recorder(call, reports, emulator.outputs())?;
        let (mut work, options) = (call.work()?, call.value("options", options)?.into());
        validation::leave_one_out(&*emulator, &mut work, &options, observed, out, report)
    })
}

/// Puts a report's verdict in a plain sentence. It uses no block or scratch.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_validation_sentence(
    h: *mut emuq_handle,
    report: *const emuq_validation_report,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let given = call.value("report", report)?;
        let report = converted!(given as Report {
            runs: count("runs", given.runs)?,
            pivots: count("pivots", given.pivots)?,
            verdict: Verdict::from_code(given.verdict.into())?,
        });
        text::write(call, size, text, report)
    })
}
