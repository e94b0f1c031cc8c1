//! Uncertainty analysis with the emulator in the handle's block.

use crate::boundary::{bytes, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::emulator::emulator;
use crate::estimate::{emuq_interval, estimates};
use crate::handle::emuq_handle;
use emuq::Result;
use emuq::emulator::{Emulator, Of};
use emuq::uncertainty::{self, Answers, Options, Questions};

/// How to run an uncertainty analysis. Start from `emuq_uncertainty_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_uncertainty_options {
    /// Points in each of eight samples of the priors; 1,024 by default. The cost is cubic in them.
    pub points: i64,
    /// Posterior realisations in all; 400 by default.
    pub realisations: i64,
    /// The probability of each band; 0.95 by default.
    pub level: f64,
    /// Keys every random draw.
    pub seed: i64,
    /// An `EMUQ_OF_` code; the function by default. A run's noise is added as normal.
    pub of: i32,
}

impl emuq_uncertainty_options {
    fn checked(&self) -> Result<Options> {
        Ok(Options {
            points: count("points", self.points)?,
            realisations: count("realisations", self.realisations)?,
            level: self.level,
            of: Of::from_code(self.of.into())?,
            seed: self.seed.cast_unsigned(),
        })
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_uncertainty_defaults(options: *mut emuq_uncertainty_options) -> i32 {
    let Options { points, realisations, level, of, .. } = Options::default();
    let (points, realisations, of) = (points as i64, realisations as i64, of as i32);
    defaults(options, emuq_uncertainty_options { points, realisations, level, seed: 0, of })
}

/// The scratch that `emuq_uncertainty` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_uncertainty_size(
    h: *mut emuq_handle,
    options: *const emuq_uncertainty_options,
    levels: i64,
    cuts: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (emulator, options) = (Emulator::view(call.block()?)?, call.value("options", options)?);
        let (levels, cuts) = (count("levels", levels)?, count("cuts", cuts)?);
        let words = uncertainty::propagate_words(&*emulator, &options.checked()?, levels, cuts)?;
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The scratch that `emuq_uncertainty_thresholds` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_uncertainty_thresholds_size(
    h: *mut emuq_handle,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = uncertainty::thresholds_words(&*Emulator::view(call.block()?)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// Evenly spaced thresholds that span each output's distribution, for plotting it.
///
/// Arrays: priors[dim], thresholds[cuts * outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_uncertainty_thresholds(
    h: *mut emuq_handle,
    dim: i64,
    priors: *const emuq_dist,
    outputs: i64,
    cuts: i64,
    thresholds: *mut f64,
) -> i32 {
    guard(h, |call| {
        let emulator = emulator(call, dim, outputs)?;
        let priors = call.priors(priors, emulator.dim())?;
        let thresholds = call.output("thresholds", thresholds, extent(outputs, cuts)?)?;
        uncertainty::thresholds(&*emulator, &mut call.work()?, priors, thresholds)
    })
}

/// Each output's mean, variance, quantiles and distribution function when the inputs follow the
/// `priors`, with bands for the emulator's own uncertainty. `levels` and `cuts` may be 0.
///
/// Arrays: priors[dim], probabilities[levels], thresholds[cuts * outputs], mean[outputs],
/// variance[outputs], quantiles[levels * outputs], cdf[cuts * outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_uncertainty(
    h: *mut emuq_handle,
    options: *const emuq_uncertainty_options,
    dim: i64,
    priors: *const emuq_dist,
    outputs: i64,
    levels: i64,
    probabilities: *const f64,
    cuts: i64,
    thresholds: *const f64,
    mean: *mut emuq_interval,
    variance: *mut emuq_interval,
    quantiles: *mut emuq_interval,
    cdf: *mut emuq_interval,
) -> i32 {
    guard(h, |call| {
        let emulator = emulator(call, dim, outputs)?;
        let options = call.value("options", options)?.checked()?;
        let priors = call.priors(priors, emulator.dim())?;
        let cuts = count("cuts", cuts)?.saturating_mul(emulator.outputs());
        let questions = Questions {
            probabilities: call.input("probabilities", probabilities, count("levels", levels)?)?,
            thresholds: call.input("thresholds", thresholds, cuts)?,
        };
        let out = Answers {
            mean: estimates(call, "mean", mean, emulator.outputs())?,
            variance: estimates(call, "variance", variance, emulator.outputs())?,
            quantiles: estimates(call, "quantiles", quantiles, extent(outputs, levels)?)?,
            cdf: estimates(call, "cdf", cdf, cuts)?,
        };
        uncertainty::propagate(&*emulator, &mut call.work()?, &options, priors, questions, out)
    })
}
