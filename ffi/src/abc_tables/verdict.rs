//! The result of any check of ABC.

use crate::boundary::{self, Call, count, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::Result;
use emuq::abc::checks::{Check, Finding, Test};

/// A map. `worst` is the parameter least well explained, `statistic` that share of its variance, and
/// `count` the independent summaries.
pub const EMUQ_ABC_TEST_SUMMARIES: i32 = 1;
/// An adjustment. `statistic` is the data's Mahalanobis distance from the accepted summaries, and
/// `count` the independent summaries.
pub const EMUQ_ABC_TEST_ADJUSTMENT: i32 = 2;
/// Model choice. `worst` is the likeliest model, `statistic` its probability, and `count` the draws.
pub const EMUQ_ABC_TEST_CHOICE: i32 = 3;
/// The confusion matrix. `worst` is the model least often recognised, `statistic` how often it is,
/// and `count` its trials.
pub const EMUQ_ABC_TEST_CONFUSION: i32 = 4;
/// Sensitivity to the tolerance. `worst` is the parameter that changes most surely, `statistic` the
/// change in standard deviations, and `count` the draws.
pub const EMUQ_ABC_TEST_TOLERANCE: i32 = 5;
/// Coverage. `worst` is the least uniform parameter, `statistic` the share of its 90% intervals that
/// cover, and `count` the pseudo-observed data sets.
pub const EMUQ_ABC_TEST_COVERAGE: i32 = 6;
/// Goodness of fit. `worst` is the summary farthest from its median, `statistic` the data's mean
/// distance from their neighbours, and `count` the pseudo-observed data sets.
pub const EMUQ_ABC_TEST_FIT: i32 = 7;
/// The posterior predictive check. `worst` is the most surprising summary, `statistic` the share of
/// runs below it, and `count` the runs that did not fail.
pub const EMUQ_ABC_TEST_PREDICTIVE: i32 = 8;

/// No fault was found.
pub const EMUQ_ABC_PASSED: i32 = 1;
/// There are too few runs to tell.
pub const EMUQ_ABC_TOO_FEW: i32 = 2;
/// No summary varies.
pub const EMUQ_ABC_CONSTANT: i32 = 3;
/// A learned summary explains under 5% of its parameter's variance.
pub const EMUQ_ABC_UNINFORMATIVE: i32 = 4;
/// The data lie beyond the accepted runs' summaries.
pub const EMUQ_ABC_EXTRAPOLATED: i32 = 5;
/// The two readings of failed runs disagree.
pub const EMUQ_ABC_FAILURES_MATTER: i32 = 6;
/// The two likeliest models are within Monte Carlo error of each other.
pub const EMUQ_ABC_UNDECIDED: i32 = 7;
/// A model is recognised from its own data less than 70% of the time.
pub const EMUQ_ABC_CONFUSED: i32 = 8;
/// The posterior is in the wrong place.
pub const EMUQ_ABC_BIASED: i32 = 9;
/// The posterior is too wide.
pub const EMUQ_ABC_TOO_WIDE: i32 = 10;
/// The posterior is too narrow.
pub const EMUQ_ABC_TOO_NARROW: i32 = 11;
/// The model does not reproduce the data.
pub const EMUQ_ABC_MISFIT: i32 = 12;

boundary::same_codes!(Test: Summaries = EMUQ_ABC_TEST_SUMMARIES, Adjustment = EMUQ_ABC_TEST_ADJUSTMENT,
    Choice = EMUQ_ABC_TEST_CHOICE, Confusion = EMUQ_ABC_TEST_CONFUSION,
    Tolerance = EMUQ_ABC_TEST_TOLERANCE, Coverage = EMUQ_ABC_TEST_COVERAGE, Fit = EMUQ_ABC_TEST_FIT,
    Predictive = EMUQ_ABC_TEST_PREDICTIVE);
boundary::same_codes!(Finding: Passed = EMUQ_ABC_PASSED, TooFew = EMUQ_ABC_TOO_FEW,
    Constant = EMUQ_ABC_CONSTANT, Uninformative = EMUQ_ABC_UNINFORMATIVE,
    Extrapolated = EMUQ_ABC_EXTRAPOLATED, FailuresMatter = EMUQ_ABC_FAILURES_MATTER,
    Undecided = EMUQ_ABC_UNDECIDED, Confused = EMUQ_ABC_CONFUSED, Biased = EMUQ_ABC_BIASED,
    TooWide = EMUQ_ABC_TOO_WIDE, TooNarrow = EMUQ_ABC_TOO_NARROW, Misfit = EMUQ_ABC_MISFIT);

/// The result of a check. `emuq_abc_check_sentence` puts it in words.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_abc_check {
    /// An `EMUQ_ABC_TEST_` code, which says what the next fields are.
    pub test: i32,
    /// `EMUQ_ABC_PASSED`, or the code of a fault.
    pub finding: i32,
    /// The position of a parameter, summary or model.
    pub worst: i64,
    /// What was measured.
    pub statistic: f64,
    /// Allows for every parameter or summary that was looked at. It is 1 if nothing was tested.
    pub p_value: f64,
    /// How much it rests on.
    pub count: i64,
    /// Of the data sets that coverage used, those whose neighbours may reach beyond the pool.
    pub clipped: i64,
}

/// Guards a call that ends by writing a check.
pub unsafe fn checking(
    h: *mut emuq_handle,
    result: *mut emuq_abc_check,
    body: &mut dyn FnMut(&mut Call) -> Result<Check>,
) -> i32 {
    guard(h, |call| {
        let place = call.place("check", result)?;
        let check = body(call)?;
        *place = emuq_abc_check {
            test: check.test as i32,
            finding: check.finding as i32,
            worst: call.position(check.worst).into(),
            statistic: check.statistic,
            p_value: check.p_value,
            count: check.count as i64,
            clipped: check.clipped as i64,
        };
        Ok(())
    })
}

/// A check's verdict as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_check_sentence(
    h: *mut emuq_handle,
    check: *const emuq_abc_check,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let given = call.value("check", check)?;
        let check = Check {
            test: Test::from_code(given.test.into())?,
            finding: Finding::from_code(given.finding.into())?,
            worst: call.index("worst", given.worst)?,
            statistic: given.statistic,
            p_value: given.p_value,
            count: count("count", given.count)?,
            clipped: count("clipped", given.clipped)?,
        };
        text::write(call, size, text, check)
    })
}
