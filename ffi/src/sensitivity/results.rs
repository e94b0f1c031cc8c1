//! Reading a study.

use crate::boundary::{self, count, extent, guard};
use crate::estimate::{emuq_interval, estimates};
use crate::handle::emuq_handle;
use emuq::error::check_length;
use emuq::sensitivity::{Statistic, Study, Summary};

/// Sobol': the share of the variance that learning the factor is expected to remove.
pub const EMUQ_STATISTIC_FIRST_ORDER: i32 = 1;
/// Sobol': the share that is expected to remain after learning everything else.
pub const EMUQ_STATISTIC_TOTAL: i32 = 2;
/// The output's mean given an input, less its overall mean, at each value of the grid.
pub const EMUQ_STATISTIC_MAIN_EFFECT: i32 = 3;
/// Morris's mu: the mean change in the output for each unit of prior probability.
pub const EMUQ_STATISTIC_MORRIS_MEAN: i32 = 4;
/// Morris's mu*: the mean size of that change.
pub const EMUQ_STATISTIC_MORRIS_SIZE: i32 = 5;
/// Morris's sigma: its standard deviation, which shows curvature or interaction.
pub const EMUQ_STATISTIC_MORRIS_SD: i32 = 6;

boundary::same_codes!(Statistic:
    FirstOrder = EMUQ_STATISTIC_FIRST_ORDER,
    Total = EMUQ_STATISTIC_TOTAL,
    MainEffect = EMUQ_STATISTIC_MAIN_EFFECT,
    MorrisMean = EMUQ_STATISTIC_MORRIS_MEAN,
    MorrisSize = EMUQ_STATISTIC_MORRIS_SIZE,
    MorrisSd = EMUQ_STATISTIC_MORRIS_SD,
);

/// A study's sizes, and where it has got to.
#[repr(C)]
pub struct emuq_sensitivity_info {
    /// The simulator's inputs.
    pub dim: i64,
    /// Its outputs.
    pub outputs: i64,
    /// The inputs or groups that have results.
    pub factors: i64,
    /// Points on each main-effect curve.
    pub points: i64,
    /// The results of a statistic for one output: `factors`, or `points * dim` for main effects.
    pub results: i64,
    /// Simulations in whole batches so far.
    pub simulations: i64,
    /// Simulations that the study takes in all.
    pub planned: i64,
    /// An `EMUQ_METHOD_` code.
    pub method: i32,
}

/// What a study says of one output.
#[repr(C)]
pub struct emuq_sensitivity_output {
    /// Its mean under the priors.
    pub mean: f64,
    /// Its variance. If it varies by no more than rounding this is 0, and so is every index.
    pub variance: f64,
    /// The position of the factor most worth learning: that with the largest first-order index, or
    /// mu*. It is -1 for a constant output, and in a study of main effects.
    pub best: i64,
    /// 1 if that factor's interval lies above 0 and above every other's.
    pub clear: i32,
}

/// Describes the study.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_describe(
    h: *mut emuq_handle,
    info: *mut emuq_sensitivity_info,
) -> i32 {
    guard(h, |call| {
        let study = Study::view(call.block_mut()?)?;
        let (shape, (simulations, planned)) = (study.shape(), study.progress());
        *call.place("info", info)? = emuq_sensitivity_info {
            dim: shape.dim as i64,
            outputs: shape.outputs as i64,
            factors: shape.factors() as i64,
            points: shape.points as i64,
            results: shape.results() as i64,
            simulations: simulations as i64,
            planned: planned as i64,
            method: shape.method as i32,
        };
        Ok(())
    })
}

/// One `EMUQ_STATISTIC_` of the study's method, from the whole batches so far. `n` is the `results`
/// that `emuq_sensitivity_describe` gives.
///
/// Arrays: results[n * outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_results(
    h: *mut emuq_handle,
    statistic: i32,
    n: i64,
    outputs: i64,
    results: *mut emuq_interval,
) -> i32 {
    guard(h, |call| {
        let study = Study::view(call.block_mut()?)?;
        check_length("each column of results", count("n", n)?, study.shape().results())?;
        let results = estimates(call, "results", results, extent(outputs, n)?)?;
        study.results(Statistic::from_code(statistic.into())?, results)
    })
}

/// Each output's moments, and the factor most worth learning for it.
///
/// Arrays: summaries[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_summary(
    h: *mut emuq_handle,
    outputs: i64,
    summaries: *mut emuq_sensitivity_output,
) -> i32 {
    guard(h, |call| {
        let study = Study::view(call.block_mut()?)?;
        check_length("summaries", count("outputs", outputs)?, study.shape().outputs)?;
        let summaries = call.output("summaries", summaries, study.shape().outputs)?;
        for (output, place) in summaries.iter_mut().enumerate() {
            let Summary { mean, variance, best, clear } = study.summary(output)?;
            let best = best.map_or(-1, |factor| call.position(factor).into());
            *place = emuq_sensitivity_output { mean, variance, best, clear: clear.into() };
        }
        Ok(())
    })
}

/// The values of each input at which its main effect is evaluated.
///
/// Arrays: grid[points * dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_grid(
    h: *mut emuq_handle,
    points: i64,
    dim: i64,
    grid: *mut f64,
) -> i32 {
    guard(h, |call| {
        let study = Study::view(call.block_mut()?)?;
        check_length("each column of grid", count("points", points)?, study.shape().points)?;
        check_length("grid", extent(dim, points)?, study.grid().len())?;
        call.output("grid", grid, study.grid().len())?.copy_from_slice(study.grid());
        Ok(())
    })
}
