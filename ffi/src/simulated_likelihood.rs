//! Likelihoods that are estimated from replicate simulations, and Markov chains on them.

use crate::boundary::{self, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use crate::rejection::{EMUQ_DISTANCE_EUCLIDEAN, outputs_of};
use crate::text;
use core::ffi::c_char;
use emuq::abc::Distance;
use emuq::abc::likelihood::{Chains, Comparison, Estimator, Replication, Shape};
use emuq::{Result, mcmc};

/// Markov chains on a synthetic likelihood or a kernel's mean.
pub const EMUQ_KIND_SYNTHETIC: i32 = 14;

/// A normal density with the summaries' mean and shrunken covariance.
pub const EMUQ_ESTIMATOR_SYNTHETIC: i32 = 1;
/// The share of runs whose distance is at most the tolerance.
pub const EMUQ_ESTIMATOR_UNIFORM: i32 = 2;
/// The mean of exp(-0.5 (distance / tolerance)^2).
pub const EMUQ_ESTIMATOR_GAUSSIAN: i32 = 3;
/// The mean of exp(-distance / tolerance). A user's distance may then be negative.
pub const EMUQ_ESTIMATOR_EXPONENTIAL: i32 = 4;
/// In place of a tolerance, a shrinkage or a drop that is not stated.
pub const EMUQ_UNSTATED: f64 = -1e300;

boundary::same_codes!(Estimator: Synthetic = EMUQ_ESTIMATOR_SYNTHETIC,
    Uniform = EMUQ_ESTIMATOR_UNIFORM, Gaussian = EMUQ_ESTIMATOR_GAUSSIAN,
    Exponential = EMUQ_ESTIMATOR_EXPONENTIAL);

/// How to run chains on a simulated likelihood. Start from `emuq_synthetic_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_synthetic_options {
    /// Draws from each chain, of which up to 10,000 are stored; 1,000 by default.
    pub draws: i64,
    /// Iterations before those, in which each chain adapts; 300 by default.
    pub warmup: i64,
    /// Chains; 4 by default.
    pub chains: i64,
    /// Copies of each chain, from the posterior down to the prior; 1 by default, for no tempering.
    pub temperatures: i64,
    /// Runs at each point. The default, 0, is 20 a summary and at least 100, or 1,000 for a kernel.
    pub replicates: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The width that a kernel needs; `EMUQ_UNSTATED` by default.
    pub tolerance: f64,
    /// How far correlations shrink, from 0 to 1. The default, `EMUQ_UNSTATED`, cross-validates.
    pub shrinkage: f64,
    /// An `EMUQ_ESTIMATOR_` code; synthetic by default.
    pub estimator: i32,
    /// A kernel's `EMUQ_DISTANCE_` code; Euclidean by default.
    pub distance: i32,
}

pub fn stated(value: f64) -> Option<f64> {
    (value != EMUQ_UNSTATED).then_some(value)
}

pub fn replication(
    [estimator, distance]: [i32; 2],
    summaries: i64,
    runs: i64,
) -> Result<Replication> {
    let outputs = outputs_of(distance, summaries)?;
    let usual = Replication::new(Estimator::from_code(estimator.into())?, outputs);
    let replicates = if runs == 0 { usual.replicates } else { count("replicates", runs)? };
    Replication { replicates, ..usual }.check()
}

pub unsafe fn comparison<'a>(
    call: &mut boundary::Call,
    (distance, tolerance, shrinkage): (i32, f64, f64),
    (summaries, observed, scale): (i64, *const f64, *const f64),
) -> Result<Comparison<'a>> {
    Ok(Comparison {
        observed: call.input("observed", observed, summaries as usize)?,
        distance: Distance::from_code(distance.into())?,
        scale: call.optional_input("scale", scale, summaries as usize)?.unwrap_or_default(),
        tolerance: stated(tolerance),
        shrinkage: stated(shrinkage),
    })
}

impl emuq_synthetic_options {
    fn shape(&self, parameters: i64, summaries: i64) -> Result<Shape> {
        Shape {
            parameters: count("parameters", parameters)?,
            replication: replication([self.estimator, self.distance], summaries, self.replicates)?,
            chains: count("chains", self.chains)?,
            temperatures: count("temperatures", self.temperatures)?,
            keep: count("draws", self.draws.min(10_000))?,
        }
        .check()
    }
}

impl Kind for Chains<'_> {
    const CODE: i32 = EMUQ_KIND_SYNTHETIC;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// Where chains on a simulated likelihood have got to. `emuq_mcmc_describe` says more.
#[repr(C)]
pub struct emuq_synthetic_info {
    /// The simulator's inputs.
    pub parameters: i64,
    /// The simulator's outputs.
    pub outputs: i64,
    /// Runs at each point.
    pub replicates: i64,
    /// Draws that `emuq_draws` can read, one chain after another.
    pub kept: i64,
    /// Simulations in whole batches, failures included.
    pub simulations: i64,
    /// Simulations that failed.
    pub failed: i64,
    /// 1 if the chains agree and are long enough.
    pub converged: i32,
    /// 1 if `emuq_synthetic_sentence` should be shown unasked.
    pub warning: i32,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_synthetic_defaults(options: *mut emuq_synthetic_options) -> i32 {
    let (shape, rest) =
        (Shape::new(1, Replication::new(Estimator::Synthetic, 1)), Chains::options());
    let usual = emuq_synthetic_options {
        draws: rest.draws as i64,
        warmup: rest.warmup as i64,
        chains: shape.chains as i64,
        temperatures: shape.temperatures as i64,
        replicates: 0,
        seed: 0,
        tolerance: EMUQ_UNSTATED,
        shrinkage: EMUQ_UNSTATED,
        estimator: EMUQ_ESTIMATOR_SYNTHETIC,
        distance: EMUQ_DISTANCE_EUCLIDEAN,
    };
    defaults(options, usual)
}

/// The block and scratch of chains on a simulated likelihood.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_synthetic_size(
    h: *mut emuq_handle,
    options: *const emuq_synthetic_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(parameters, summaries)?;
        let (block, scratch) = Chains::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts random-walk chains on a synthetic likelihood or a kernel's mean. They ask for
/// `EMUQ_TASK_SIMULATE`, with a point's replicates side by side. `summaries` is 0 for a user's
/// distance. `scale` is for a kernel, and may be null. `n` is 0 to start from the prior, 1 for a
/// start that all chains share, or the number of chains. The `emuq_mcmc_` calls that read chains
/// read these too.
///
/// Arrays: priors[parameters], observed[summaries], scale[summaries] or null, starts[parameters * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_synthetic_init(
    h: *mut emuq_handle,
    options: *const emuq_synthetic_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
    n: i64,
    starts: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(parameters, summaries)?;
        let priors = call.priors(priors, shape.parameters)?;
        let terms = (given.distance, given.tolerance, given.shrinkage);
        let comparison = comparison(call, terms, (summaries, observed, scale))?;
        let options = mcmc::Options {
            warmup: count("warmup", given.warmup)? as u64,
            draws: given.draws as u64,
            starts: call.input("starts", starts, extent(parameters, n)?)?,
            seed: given.seed.cast_unsigned(),
            ..Chains::options()
        };
        Chains::init(call.block_mut()?, shape, &options, priors, &comparison)?;
        Chains::attach(call);
        Ok(())
    })
}

/// Describes the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_synthetic_describe(
    h: *mut emuq_handle,
    info: *mut emuq_synthetic_info,
) -> i32 {
    guard(h, |call| {
        let chains = Chains::view(call.block_mut()?)?;
        let (shape, report) = (chains.shape(), chains.report()?);
        *call.place("info", info)? = emuq_synthetic_info {
            parameters: shape.parameters as i64,
            outputs: shape.replication.summaries as i64,
            replicates: shape.replication.replicates as i64,
            kept: (shape.chains * chains.sampler().kept()) as i64,
            simulations: report.simulations as i64,
            failed: report.failed as i64,
            converged: report.chains.converged().into(),
            warning: report.warns().into(),
            ending: report.chains.ending as i32,
        };
        Ok(())
    })
}

/// Puts the verdict in plain sentences, of at most `EMUQ_MCMC_SENTENCE_SIZE` bytes.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_synthetic_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Chains::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report.sentence(call.origin))
    })
}
