//! Starting Markov chains.

use crate::boundary::{self, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use emuq::mcmc::{MAX_CHAINS, Mcmc, Metric, Move, Options, Shape};
use emuq::{Result, ensure};

/// The No-U-Turn sampler, for a smooth likelihood of real parameters.
pub const EMUQ_MOVE_NUTS: i32 = 1;
/// An adaptive random walk. The likelihood may be an unbiased estimate.
pub const EMUQ_MOVE_WALK: i32 = 2;
/// Differential evolution, by differences of every chain's draws from warm-up.
pub const EMUQ_MOVE_DIFFERENTIAL: i32 = 3;
/// Slice sampling along each axis of the covariance.
pub const EMUQ_MOVE_SLICE: i32 = 4;

/// Warm-up learns no scales.
pub const EMUQ_METRIC_UNIT: i32 = 1;
/// Warm-up learns each parameter's scale.
pub const EMUQ_METRIC_DIAGONAL: i32 = 2;
/// Warm-up learns the scales, and the directions in which they mislead.
pub const EMUQ_METRIC_LOW_RANK: i32 = 3;
/// Warm-up learns the scales, and every correlation.
pub const EMUQ_METRIC_DENSE: i32 = 4;

/// In place of a number of draws to store: all of them, up to 10,000 for each chain.
pub const EMUQ_USUAL_KEEP: i32 = -1;
/// The most chains in one sampler.
pub const EMUQ_MCMC_MAX_CHAINS: i32 = 1024;

const _: () = assert!(EMUQ_MCMC_MAX_CHAINS as usize == MAX_CHAINS);
boundary::same_codes!(Move: Nuts = EMUQ_MOVE_NUTS, Walk = EMUQ_MOVE_WALK,
    Differential = EMUQ_MOVE_DIFFERENTIAL, Slice = EMUQ_MOVE_SLICE);
boundary::same_codes!(Metric: Unit = EMUQ_METRIC_UNIT, Diagonal = EMUQ_METRIC_DIAGONAL,
    LowRank = EMUQ_METRIC_LOW_RANK, Dense = EMUQ_METRIC_DENSE);

/// How to run Markov chains. Start from `emuq_mcmc_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_mcmc_options {
    /// Draws from each chain; 1,000 by default.
    pub draws: i64,
    /// Iterations before those, in which each chain adapts; 1,000 by default.
    pub warmup: i64,
    /// Chains, which are asked for as one batch; 4 by default.
    pub chains: i64,
    /// Copies of each chain, from the posterior down to the prior; 1 by default, for no tempering.
    pub temperatures: i64,
    /// The most draws to store from each chain, which is thinned to fit; `EMUQ_USUAL_KEEP` by default.
    pub keep: i64,
    /// The most times that NUTS doubles a trajectory; 10 by default.
    pub max_depth: i64,
    /// The chains before this sampler's, when threads or machines share one run; 0 by default.
    pub skip_chains: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The mean acceptance to aim at. The default, 0, is 0.8 for NUTS or 0.9 if it is tempered,
    /// and rises if warm-up nearly diverges.
    pub acceptance: f64,
    /// A fixed step, in units of the metric. The default, 0, adapts it.
    pub step: f64,
    /// What the log-likelihood is multiplied by; 1 by default.
    pub power: f64,
    /// An `EMUQ_MOVE_` code; NUTS by default.
    pub method: i32,
    /// 1 if the model gives NUTS its gradient. The default, 0, uses finite differences.
    pub gradient: i32,
    /// An `EMUQ_METRIC_` code; low rank by default.
    pub metric: i32,
}

impl emuq_mcmc_options {
    fn shape(&self, parameters: i64) -> Result<Shape> {
        let usual = self.keep == EMUQ_USUAL_KEEP.into();
        ensure!(
            self.gradient & !1 == 0,
            Value,
            "gradient is {}, but must be 0 or 1",
            i64::from(self.gradient)
        );
        Shape {
            parameters: count("parameters", parameters)?,
            chains: count("chains", self.chains)?,
            temperatures: count("temperatures", self.temperatures)?,
            keep: if usual {
                count("draws", self.draws.min(10_000))?
            } else {
                count("keep", self.keep)?
            },
            method: Move::from_code(self.method.into())?,
            gradient: self.gradient == 1,
            metric: Metric::from_code(self.metric.into())?,
            max_depth: count("max_depth", self.max_depth)?,
        }
        .check()
    }

    fn checked<'a>(&self, starts: &'a [f64]) -> Result<Options<'a>> {
        let stated = |value: f64| (value != 0.0).then_some(value);
        Ok(Options {
            warmup: count("warmup", self.warmup)? as u64,
            draws: count("draws", self.draws)? as u64,
            acceptance: stated(self.acceptance),
            step: stated(self.step),
            power: self.power,
            starts,
            skip_chains: count("skip_chains", self.skip_chains)? as u64,
            seed: self.seed.cast_unsigned(),
        })
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_defaults(options: *mut emuq_mcmc_options) -> i32 {
    let (shape, rest) = (Shape::new(1), Options::default());
    let usual = emuq_mcmc_options {
        draws: rest.draws as i64,
        warmup: rest.warmup as i64,
        chains: shape.chains as i64,
        temperatures: shape.temperatures as i64,
        keep: EMUQ_USUAL_KEEP.into(),
        max_depth: shape.max_depth as i64,
        skip_chains: 0,
        seed: 0,
        acceptance: 0.0,
        step: 0.0,
        power: rest.power,
        method: shape.method as i32,
        gradient: shape.gradient.into(),
        metric: shape.metric as i32,
    };
    defaults(options, usual)
}

/// The block and scratch of Markov chains.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_size(
    h: *mut emuq_handle,
    options: *const emuq_mcmc_options,
    parameters: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Mcmc::sizes(call.value("options", options)?.shape(parameters)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts Markov chains, which ask for `EMUQ_TASK_GRADIENT` if the model gives one, and otherwise
/// for `EMUQ_TASK_LOG_LIKELIHOOD`. Without tempering, any of the `priors` may be flat.
/// `n` is 0 to start from the prior, 1 for a start that all chains share, or the number of chains.
/// If a chain has no finite density at its start, `emuq_ask` gives an error that says so.
///
/// Arrays: priors[parameters], starts[parameters * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_init(
    h: *mut emuq_handle,
    options: *const emuq_mcmc_options,
    parameters: i64,
    priors: *const emuq_dist,
    n: i64,
    starts: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(parameters)?;
        let priors = call.priors(priors, shape.parameters)?;
        let options = given.checked(call.input("starts", starts, extent(parameters, n)?)?)?;
        Mcmc::init(call.block_mut()?, shape, &options, priors)?;
        Mcmc::attach(call);
        Ok(())
    })
}
