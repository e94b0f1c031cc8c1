//! Model choice and checks, on a table that has been read.

use super::verdict::{checking, emuq_abc_check};
use crate::boundary::{count, extent};
use crate::handle::emuq_handle;
use emuq::abc::checks::{Chance, FIT_SETS, LEVELS};
use emuq::abc::table::Table;

/// The tolerances that `emuq_abc_table_tolerance` tries.
pub const EMUQ_ABC_LEVELS: i32 = 4;
/// The most pseudo-observed data sets in `emuq_abc_table_goodness`.
pub const EMUQ_ABC_FIT_SETS: i32 = 399;

const _: () = assert!(EMUQ_ABC_LEVELS as usize == LEVELS && EMUQ_ABC_FIT_SETS as usize == FIT_SETS);

/// How one model fared.
#[repr(C)]
pub struct emuq_abc_chance {
    /// Its runs, failures included.
    pub runs: i64,
    /// Its runs that failed.
    pub failed: i64,
    /// Its runs among the draws.
    pub accepted: i64,
    /// Its posterior probability, when each model is taken given that it does not fail.
    pub probability: f64,
    /// The start of that probability's 95% Monte Carlo interval.
    pub lower: f64,
    /// Its end.
    pub upper: f64,
    /// Its Bayes factor over the likeliest model, on the same reading.
    pub bayes_factor: f64,
    /// Its posterior probability if a failed run is an outcome that does not match the data.
    pub if_mismatch: f64,
}

/// Each model's chance. `weights` are their prior probabilities up to a constant, or null for equal
/// ones, however many runs each has.
///
/// Arrays: weights[models] or null, chances[models].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_choose(
    h: *mut emuq_handle,
    models: i64,
    weights: *const f64,
    chances: *mut emuq_abc_chance,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let (table, models) = (Table::view(call.block_mut()?)?, count("models", models)?);
        let weights = call.optional_input("weights", weights, models)?;
        // The core's type has the same fields in the same order.
        const { assert!(size_of::<emuq_abc_chance>() == size_of::<Chance>()) };
        table.choose(weights, call.output("chances", chances.cast(), models)?)
    })
}

/// The confusion matrix. Each true model's column gets the shares of its runs that were given to
/// each model.
///
/// Arrays: weights[models] or null, matrix[models * models].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_confusion(
    h: *mut emuq_handle,
    models: i64,
    weights: *const f64,
    matrix: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let table = Table::view(call.block_mut()?)?;
        let weights = call.optional_input("weights", weights, count("models", models)?)?;
        let matrix = call.output("matrix", matrix, extent(models, models)?)?;
        table.confusion(&mut call.work()?, weights, matrix)
    })
}

/// Sensitivity to the tolerance: the posterior from all the draws, then from the closest half,
/// quarter and eighth. `levels` is `EMUQ_ABC_LEVELS`. `dim` is the number of parameters, or with
/// several models the number of those, whose means are their probabilities under equal weights.
///
/// Arrays: tolerances[levels], means[dim * levels], sds[dim * levels].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_tolerance(
    h: *mut emuq_handle,
    dim: i64,
    levels: i64,
    tolerances: *mut f64,
    means: *mut f64,
    sds: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let (table, values) = (Table::view(call.block_mut()?)?, extent(dim, levels)?);
        let tolerances = call.output("tolerances", tolerances, levels as usize)?;
        let (means, sds) = (call.output("means", means, values)?, call.output("sds", sds, values)?);
        table.tolerance_curve(&mut call.work()?, tolerances, means, sds)
    })
}

/// Coverage: repeats the analysis for each of the `sets` runs nearest the data, and writes the share
/// of its draws below each of its true parameters. Those ranks should be uniform.
/// `emuq_abc_table_describe` gives `sets`.
///
/// Arrays: ranks[parameters * sets].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_coverage(
    h: *mut emuq_handle,
    parameters: i64,
    sets: i64,
    ranks: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let table = Table::view(call.block_mut()?)?;
        let ranks = call.output("ranks", ranks, extent(parameters, sets)?)?;
        table.coverage(&mut call.work()?, ranks)
    })
}

/// The goodness of fit of the model at position `model`. `sets` is `EMUQ_ABC_FIT_SETS`, and
/// `statistics` gets the statistic of each pseudo-observed data set, with NaN past the check's count.
///
/// Arrays: statistics[sets].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_goodness(
    h: *mut emuq_handle,
    model: i64,
    sets: i64,
    statistics: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let (table, model) = (Table::view(call.block_mut()?)?, call.index("model", model)?);
        let statistics = call.output("statistics", statistics, count("sets", sets)?)?;
        table.goodness_of_fit(&mut call.work()?, model, statistics)
    })
}
