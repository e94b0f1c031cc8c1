//! PMMH and SMC² for the parameters of a state-space model.

use crate::boundary::{self, count, defaults, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_SSM, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::error::check_count;
use emuq::state_space::sampler::{Job, Method, Options, Sampler, Shape};
use emuq::{Result, protocol::MAX_BATCH};

/// SMC^2: a population that takes the observations in turn, and gives the evidence.
pub const EMUQ_SSM_SMC2: i32 = 1;
/// Particle marginal Metropolis-Hastings.
pub const EMUQ_SSM_PMMH: i32 = 2;

boundary::same_codes!(Method: Smc2 = EMUQ_SSM_SMC2, Pmmh = EMUQ_SSM_PMMH);

/// A job is a column of `EMUQ_TASK_FILTER`: the parameters, then whole numbers at these offsets.
/// First is the slot in which to keep the filter, which counts from 0 whatever the origin.
pub const EMUQ_JOB_SLOT: i32 = 0;
/// The observations that the slot's filter has taken; 0 starts a new one.
pub const EMUQ_JOB_DONE: i32 = 1;
/// The observations that it must have taken. The answer is the log-likelihood of them all.
pub const EMUQ_JOB_TIMES: i32 = 2;
/// Its particles.
pub const EMUQ_JOB_PARTICLES: i32 = 3;
/// The key to all of its random numbers, which is below 2^53.
pub const EMUQ_JOB_SEED: i32 = 4;
/// The values after the parameters.
pub const EMUQ_JOB_TAIL: i32 = 5;

const _: () = {
    let offsets = [EMUQ_JOB_SLOT, EMUQ_JOB_DONE, EMUQ_JOB_TIMES, EMUQ_JOB_PARTICLES, EMUQ_JOB_SEED];
    assert!(offsets.len() == Job::TAIL && EMUQ_JOB_TAIL as usize == Job::TAIL);
};

impl Kind for Sampler<'_> {
    const CODE: i32 = EMUQ_KIND_SSM;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to sample a state-space model's parameters. Start from `emuq_ssm_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_ssm_options {
    /// The observations, missing ones included. It has no default.
    pub times: i64,
    /// Values in a particle's state, for the block to hold the filters. With 0, the default, the
    /// caller runs them.
    pub states: i64,
    /// The population of SMC^2, or the draws of each chain of PMMH; 1,000 by default.
    pub draws: i64,
    /// The jobs in a round of proposals. The default, 0, is a tenth of the population but at least
    /// 50, or 4 for PMMH.
    pub chains: i64,
    /// The particles that filters start with, and the fewest that they get; 64 by default.
    pub particles: i64,
    /// The most that they get. The default, 0, is the larger of 1,024 and `particles`.
    pub most_particles: i64,
    /// For PMMH, the iterations in which chains adapt and particles are chosen; 200 by default.
    pub warmup: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// For SMC^2, how many times over a stage's chains should forget their starts; 4 by default.
    pub mixing: f64,
    /// An `EMUQ_SSM_` code; SMC^2 by default.
    pub method: i32,
    /// 1 if the filters in the block are guided, so that each state is followed by a log weight.
    pub guided: i32,
    /// 1 if they use quasi-Monte Carlo. A request then spans only one filter.
    pub quasi: i32,
}

impl emuq_ssm_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let draws = check_count("draws", count("draws", self.draws)? as u64, 1, MAX_BATCH)?;
        let mut shape = match Method::from_code(self.method.into())? {
            Method::Smc2 => Shape::smc2(count("dim", dim)?, draws),
            Method::Pmmh => Shape::pmmh(count("dim", dim)?, draws),
        };
        if let chains @ 1.. = count("chains", self.chains)? {
            let shared = shape.method == Method::Smc2;
            shape.length = if shared { draws.div_ceil(chains).max(2) } else { draws };
            shape.chains = chains;
        }
        shape.most_particles = match count("most_particles", self.most_particles)? {
            0 => shape.most_particles.max(count("particles", self.particles)?),
            most => most,
        };
        let (guided, quasi) = (self.guided != 0, self.quasi != 0);
        Shape { states: count("states", self.states)?, guided, quasi, ..shape }.check()
    }
}

/// Where PMMH or SMC^2 has got to.
#[repr(C)]
pub struct emuq_ssm_info {
    /// The log evidence of the observations taken; NaN for PMMH.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error.
    pub error: f64,
    /// How many independent draws the draws are worth, for the mean of the worst parameter.
    pub effective: f64,
    /// The standard deviation of a filter's log-likelihood, as last measured; NaN if it never was.
    pub noise: f64,
    /// The largest split R-hat of PMMH; NaN for SMC^2.
    pub rhat: f64,
    /// Its mean chance of acceptance since warm-up; NaN for SMC^2.
    pub acceptance: f64,
    /// The work asked for so far, in particles times observations.
    pub steps: f64,
    /// The parameters.
    pub dim: i64,
    /// Values in a particle's state; 0 if the caller runs the filters.
    pub states: i64,
    /// The draws that `emuq_draws` can give. Those of PMMH come one chain after another.
    pub draws: i64,
    /// The chains.
    pub chains: i64,
    /// The most filters in use at once, and so the most jobs in a request.
    pub slots: i64,
    /// The particles in each filter now.
    pub particles: i64,
    /// The most that they can be given.
    pub most_particles: i64,
    /// The observations taken. If every filter died, the next one killed them.
    pub taken: i64,
    /// The times that the population has moved, since it last started.
    pub stages: i64,
    /// The times that it has started again with larger filters.
    pub restarts: i64,
    /// Jobs done.
    pub calls: i64,
    /// Those that failed.
    pub failures: i64,
    /// An `EMUQ_SSM_` code.
    pub method: i32,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
    /// 1 if some observation left few points with any weight.
    pub collapsed: i32,
    /// 1 if it is complete and passed its checks. Otherwise show `emuq_ssm_sentence`.
    pub converged: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ssm_defaults(options: *mut emuq_ssm_options) -> i32 {
    let Options { particles, mixing, warmup, .. } = Options::default();
    let usual = emuq_ssm_options {
        times: 0,
        states: 0,
        draws: Shape::DRAWS as i64,
        chains: 0,
        particles: particles as i64,
        most_particles: 0,
        warmup: warmup as i64,
        seed: 0,
        mixing,
        method: EMUQ_SSM_SMC2,
        guided: 0,
        quasi: 0,
    };
    defaults(options, usual)
}

/// The block and scratch of PMMH or SMC^2 in `dim` parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ssm_size(
    h: *mut emuq_handle,
    options: *const emuq_ssm_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Sampler::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts PMMH or SMC^2 from the `priors`, which must be proper for SMC^2.
///
/// With `states` 0 it asks for `EMUQ_TASK_FILTER`; see `emuq_filter_resume`. Otherwise it asks to
/// initialise, step and weigh, for whole filters one after another. Each input is then a particle's
/// state, which is left out when initialising, followed by its parameters.
///
/// Arrays: priors[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ssm_init(
    h: *mut emuq_handle,
    options: *const emuq_ssm_options,
    dim: i64,
    priors: *const emuq_dist,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, particles) = (given.shape(dim)?, count("particles", given.particles)?);
        let options = Options {
            times: count("times", given.times)? as u64,
            particles,
            mixing: given.mixing,
            warmup: count("warmup", given.warmup)? as u64,
            seed: given.seed.cast_unsigned(),
        };
        let priors = call.priors(priors, shape.parameters)?;
        Sampler::init(call.block_mut()?, &mut call.work()?, shape, &options, priors)?;
        Sampler::attach(call);
        Ok(())
    })
}

/// Describes the run. `emuq_draws` reads its draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ssm_describe(h: *mut emuq_handle, info: *mut emuq_ssm_info) -> i32 {
    guard(h, |call| {
        let mut sampler = Sampler::view(call.block_mut()?)?;
        let (shape, report) = (sampler.shape(), sampler.report()?);
        *call.place("info", info)? = emuq_ssm_info {
            log_evidence: report.log_evidence,
            error: report.log_error,
            effective: report.effective_draws,
            noise: report.noise,
            rhat: report.chains.map_or(f64::NAN, |chains| chains.mixing.rhat),
            acceptance: report.chains.map_or(f64::NAN, |chains| chains.acceptance),
            steps: report.steps,
            dim: shape.parameters as i64,
            states: shape.states as i64,
            draws: report.draws as i64,
            chains: shape.chains as i64,
            slots: shape.slots() as i64,
            particles: report.particles as i64,
            most_particles: shape.most_particles as i64,
            taken: report.time as i64,
            stages: report.stages as i64,
            restarts: report.restarts as i64,
            calls: report.runs as i64,
            failures: report.failed as i64,
            method: shape.method as i32,
            ending: report.ending as i32,
            collapsed: report.collapse.is_some().into(),
            converged: report.converged.into(),
        };
        Ok(())
    })
}

/// The run's state as plain sentences. `EMUQ_MCMC_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ssm_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Sampler::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report.sentence(call.origin))
    })
}
