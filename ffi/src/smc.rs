//! Sequential Monte Carlo: a posterior with its evidence, or a set with its volume.

use crate::boundary::{count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::draws::copy_columns;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_SMC, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::smc::{Options, Shape, Smc};
use emuq::target::Potential;
use emuq::{Result, error};

/// Ask for log-likelihoods, and sample the prior times the likelihood to the power `level`.
pub const EMUQ_SCHEDULE_TEMPERED: i32 = 1;
/// Ask for losses, and sample the prior where the loss is at most `level`.
pub const EMUQ_SCHEDULE_CUT: i32 = 2;

impl Kind for Smc<'_> {
    const CODE: i32 = EMUQ_KIND_SMC;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to run sequential Monte Carlo. Start from `emuq_smc_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_smc_options {
    /// The population, and so the draws; 4,000 by default. It is rounded up to whole chains.
    pub particles: i64,
    /// The most runs in any request but the first. The default, 0, is a tenth of the particles.
    pub chains: i64,
    /// The most evaluations. The default, 0, sets no limit.
    pub budget: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The final power or cut; 1 by default.
    pub level: f64,
    /// The share of the population that each stage keeps, in effect; 0.5 by default.
    pub keep: f64,
    /// How many times over a stage's chains should forget where they started; 4 by default.
    pub mixing: f64,
    /// A cut gives up once it has found nothing in this share of the prior; 1e-18 by default.
    pub least_volume: f64,
    /// An `EMUQ_SCHEDULE_` code; tempered by default.
    pub schedule: i32,
}

impl emuq_smc_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let (dim, particles) = (count("dim", dim)?, count("particles", self.particles)?);
        emuq::error::check_count("particles", particles as u64, 1, emuq::protocol::MAX_BATCH)?;
        match count("chains", self.chains)? {
            0 => Shape::new(dim, particles),
            chains => Shape::with_chains(dim, particles, chains),
        }
        .check()
    }

    fn checked(&self) -> Result<Options> {
        let target = match self.schedule {
            EMUQ_SCHEDULE_TEMPERED => Potential::Tempered(self.level),
            EMUQ_SCHEDULE_CUT => Potential::Cut(self.level),
            code => return Err(error!(Value, "schedule is {}, which is not a known code", code)),
        };
        let Self { keep, mixing, least_volume, .. } = *self;
        let budget = Some(count("budget", self.budget)? as u64).filter(|&budget| budget > 0);
        Ok(Options { target, keep, mixing, least_volume, budget, seed: self.seed.cast_unsigned() })
    }
}

/// Where sequential Monte Carlo has got to.
#[repr(C)]
pub struct emuq_smc_info {
    /// The log evidence at `level`. For a cut, it is the log of the set's share of the prior.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error, which is also the relative error of a volume.
    pub error: f64,
    /// The power or the cut that has been reached. A loss above the cut need not be exact.
    pub level: f64,
    /// The smallest loss, or minus the largest log-likelihood, that has been seen.
    pub smallest_loss: f64,
    /// How many independent draws the draws are worth, for the mean of the worst parameter.
    pub effective: f64,
    /// The parameters.
    pub dim: i64,
    /// The draws that `emuq_draws` can give; 0 unless the run is complete or out of budget.
    pub draws: i64,
    /// The stages begun.
    pub stages: i64,
    /// The evaluations in whole batches.
    pub calls: i64,
    /// Those that failed.
    pub failures: i64,
    /// An `EMUQ_SCHEDULE_` code.
    pub schedule: i32,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
    /// 1 if it is complete and passed its checks. Otherwise show `emuq_smc_sentence`.
    pub converged: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_defaults(options: *mut emuq_smc_options) -> i32 {
    let Options { keep, mixing, least_volume, .. } = Options::default();
    let usual = emuq_smc_options {
        particles: Shape::PARTICLES as i64,
        chains: 0,
        budget: 0,
        seed: 0,
        level: 1.0,
        keep,
        mixing,
        least_volume,
        schedule: EMUQ_SCHEDULE_TEMPERED,
    };
    defaults(options, usual)
}

/// The block and scratch of sequential Monte Carlo in `dim` parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_size(
    h: *mut emuq_handle,
    options: *const emuq_smc_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Smc::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts sequential Monte Carlo from the `priors`, which must be proper. It asks for
/// `EMUQ_TASK_LOG_LIKELIHOOD`, or for `EMUQ_TASK_LOSS` under a cut.
///
/// Arrays: priors[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_init(
    h: *mut emuq_handle,
    options: *const emuq_smc_options,
    dim: i64,
    priors: *const emuq_dist,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, options) = (given.shape(dim)?, given.checked()?);
        let priors = call.priors(priors, shape.parameters)?;
        Smc::init(call.block_mut()?, &mut call.work()?, shape, &options, priors)?;
        Smc::attach(call);
        Ok(())
    })
}

/// Describes the run. `emuq_draws` reads its draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_describe(h: *mut emuq_handle, info: *mut emuq_smc_info) -> i32 {
    guard(h, |call| {
        let smc = Smc::view(call.block_mut()?)?;
        let report = smc.report()?;
        *call.place("info", info)? = emuq_smc_info {
            log_evidence: report.log_evidence,
            error: report.log_error,
            level: report.level,
            smallest_loss: report.smallest_loss,
            effective: report.effective_draws,
            dim: smc.shape().parameters as i64,
            draws: report.draws as i64,
            stages: report.stages as i64,
            calls: report.evaluations as i64,
            failures: report.failed as i64,
            schedule: if report.cut { EMUQ_SCHEDULE_CUT } else { EMUQ_SCHEDULE_TEMPERED },
            ending: report.ending as i32,
            converged: report.converged.into(),
        };
        Ok(())
    })
}

/// The point with the smallest loss, or the largest likelihood, so far.
///
/// Arrays: x[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_best(h: *mut emuq_handle, dim: i64, x: *mut f64) -> i32 {
    guard(h, |call| {
        let smc = Smc::view(call.block_mut()?)?;
        let best = smc.best().ok_or_else(|| error!(State, "no point has had a finite loss"))?;
        copy_columns(best, best.len(), dim, call.output("x", x, extent(dim, 1)?)?)
    })
}

/// The run's state as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_smc_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Smc::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report)
    })
}
