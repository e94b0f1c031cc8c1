//! Classifiers, and emulators with switches and steps.

use super::emulator;
use crate::boundary::{Call, count, defaults, extent, guard};
use crate::gp::fit::emuq_gp_options;
use crate::handle::emuq_handle;
use emuq::emulator::{ClassifierOptions, RegimeOptions, Regimes, Surrogate};
use emuq::gp::{ESTIMATE, Shape, Trend};
use emuq::{Result, ensure};

/// How to fit a classifier. Start from `emuq_classifier_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_classifier_options {
    /// The latent process's prior variance, which sharpens the boundary; `EMUQ_ESTIMATE` by default.
    pub variance: f64,
}

/// How to fit regimes. Start from `emuq_regimes_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_regimes_options {
    /// The most regimes to find when there are no labels; 6 by default, and at most 32.
    pub most: i64,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_classifier_defaults(options: *mut emuq_classifier_options) -> i32 {
    defaults(options, emuq_classifier_options { variance: ClassifierOptions::default().variance })
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_defaults(options: *mut emuq_regimes_options) -> i32 {
    defaults(options, emuq_regimes_options { most: RegimeOptions::default().most as i64 })
}

/// The block and scratch that `emuq_classifier_fit` needs. `emuq_describe` then says how much of
/// the block was used.
///
/// Arrays: labels[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_classifier_size(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    labels: *const i32,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let part = Shape::new(count("dim", dim)?, count("n", n)?, Trend::Constant).check()?;
        let labels = call.input("labels", labels, part.capacity)?;
        let most = RegimeOptions::default().regimes(Some(labels))?;
        sizes(call, (part, most), block_size, scratch_size)
    })
}

unsafe fn sizes(
    call: &mut Call,
    (part, most): (Shape, usize),
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> Result<()> {
    let (block, scratch) = (Regimes::block_words(part, most), Regimes::fit_words(part, most));
    call.sizes((block_size, block), (scratch_size, scratch))
}

/// Fits a Gaussian-process classifier to `labels`, which may be any 2 to 32 different integers.
/// Each length scale is a value or `EMUQ_ESTIMATE`, and null estimates them all. The result takes
/// the `emuq_regimes_` calls, and is also an emulator whose one output is the label.
///
/// Arrays: x[dim * n], labels[n], lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_classifier_fit(
    h: *mut emuq_handle,
    options: *const emuq_classifier_options,
    dim: i64,
    n: i64,
    x: *const f64,
    labels: *const i32,
    lengthscale: *const f64,
) -> i32 {
    guard(h, |call| {
        let (variance, x) =
            (call.value("options", options)?.variance, call.input("x", x, extent(dim, n)?)?);
        let (dim, labels) = (count("dim", dim)?, call.input("labels", labels, count("n", n)?)?);
        let lengthscale =
            call.optional_input("lengthscale", lengthscale, dim)?.unwrap_or(&[ESTIMATE]);
        let options = ClassifierOptions { lengthscale, variance };
        Regimes::classify(call.block_mut()?, &mut call.work()?, dim, &options, x, labels).map(drop)
    })
}

unsafe fn plan(
    call: &mut Call,
    (options, part): (*const emuq_regimes_options, *const emuq_gp_options),
    dim: i64,
    n: i64,
) -> Result<(Shape, RegimeOptions<'static>)> {
    let (most, part) =
        (count("most", call.value("options", options)?.most)?, call.value("part", part)?);
    Ok((part.shape(dim, n)?, RegimeOptions { most, part: part.model()?, ..Default::default() }))
}

/// The most block and scratch that `emuq_regimes_fit` needs. `emuq_describe` then says how much of
/// the block was used.
///
/// Arrays: labels[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_size(
    h: *mut emuq_handle,
    options: *const emuq_regimes_options,
    part: *const emuq_gp_options,
    dim: i64,
    n: i64,
    labels: *const i32,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (part, options) = plan(call, (options, part), dim, n)?;
        let most = options.regimes(call.optional_input("labels", labels, count("n", n)?)?)?;
        sizes(call, (part, most), block_size, scratch_size)
    })
}

/// Fits a classifier to the regimes, and an emulator with the options `part` to each that is not
/// constant. With null `labels`, regimes are found from atoms, gaps and jumps in `y`, and labelled
/// from 1; `emuq_emulator_summary` says what was found. The result takes the `emuq_emulator_` calls.
///
/// Arrays: x[dim * n], y[n], labels[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_fit(
    h: *mut emuq_handle,
    options: *const emuq_regimes_options,
    part: *const emuq_gp_options,
    dim: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    labels: *const i32,
) -> i32 {
    guard(h, |call| {
        let (part, options) = plan(call, (options, part), dim, n)?;
        let (x, y) = (call.input("x", x, extent(dim, n)?)?, call.input("y", y, count("n", n)?)?);
        let labels = call.optional_input("labels", labels, y.len())?;
        Regimes::fit(call.block_mut()?, &mut call.work()?, part, &options, x, y, labels).map(drop)
    })
}

/// The regimes in the handle's block, of which there must be `regimes`.
fn view(block: &[u64], regimes: i64) -> Result<Regimes<'_>> {
    let found = Regimes::view(block)?;
    let own = found.regimes().len();
    ensure!(regimes == own as i64, Shape, "regimes is {}, but the emulator has {}", regimes, own);
    Ok(found)
}

/// The number of regimes, or of a classifier's classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_count(h: *mut emuq_handle, regimes: *mut i64) -> i32 {
    guard(h, |call| {
        let found = Regimes::view(call.block()?)?.regimes().len();
        *call.place("regimes", regimes)? = found as i64;
        Ok(())
    })
}

/// Each regime's label, in increasing order; its number of training runs; and its value if it is
/// constant, or else NaN.
///
/// Arrays: labels[regimes], runs[regimes], constant[regimes].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_describe(
    h: *mut emuq_handle,
    regimes: i64,
    labels: *mut i32,
    runs: *mut i32,
    constant: *mut f64,
) -> i32 {
    guard(h, |call| {
        let found = view(call.block()?, regimes)?.regimes();
        let labels = call.output("labels", labels, found.len())?;
        let runs = call.output("runs", runs, found.len())?;
        let constant = call.output("constant", constant, found.len())?;
        for (index, regime) in found.enumerate() {
            (labels[index], runs[index]) = (regime.label, regime.runs as i32);
            constant[index] = regime.constant.unwrap_or(f64::NAN);
        }
        Ok(())
    })
}

/// The label of each training run, whether it was given or found.
///
/// Arrays: labels[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_labels(h: *mut emuq_handle, n: i64, labels: *mut i32) -> i32 {
    guard(h, |call| {
        let found = Regimes::view(call.block()?)?;
        let runs = found.runs();
        ensure!(n == runs as i64, Shape, "n is {}, but the emulator has {} runs", n, runs);
        let labels = call.output("labels", labels, runs)?;
        labels.iter_mut().zip(found.labels()).for_each(|(slot, label)| *slot = label);
        Ok(())
    })
}

/// The probability of each regime or class at each point, in order of label.
///
/// Arrays: x[dim * n], probabilities[regimes * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_regimes_probabilities(
    h: *mut emuq_handle,
    dim: i64,
    regimes: i64,
    n: i64,
    x: *const f64,
    probabilities: *mut f64,
) -> i32 {
    guard(h, |call| {
        let block = call.block()?;
        let (found, x) = (view(block, regimes)?, call.input("x", x, extent(dim, n)?)?);
        emulator(call, dim, 1)?;
        let out = call.output("probabilities", probabilities, extent(regimes, n)?)?;
        found.probabilities(&mut call.work()?, x, out)
    })
}
