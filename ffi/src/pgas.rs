//! Particle Gibbs with ancestor sampling.

use crate::boundary::{self, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_PGAS, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::Result;
use emuq::error::check_length;
use emuq::state_space::gibbs::{Options, ParticleGibbs, Shape, Update};

/// The parameters are moved by self-tuned steps on the density of the path and the data.
pub const EMUQ_PGAS_MOVES: i32 = 1;
/// The caller draws them. `EMUQ_TASK_CONDITIONAL` then has a column for each chain, of its
/// parameters and then its path.
pub const EMUQ_PGAS_CONDITIONAL: i32 = 2;

boundary::same_codes!(Update: Moves = EMUQ_PGAS_MOVES, Conditional = EMUQ_PGAS_CONDITIONAL);

impl Kind for ParticleGibbs<'_> {
    const CODE: i32 = EMUQ_KIND_PGAS;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), 0)
    }
}

/// How to run particle Gibbs. Start from `emuq_pgas_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_pgas_options {
    /// The observations, missing ones included. It has no default.
    pub times: i64,
    /// Values in a state; 1 by default.
    pub states: i64,
    /// The particles of each chain, from 2 up; 30 by default.
    pub particles: i64,
    /// The chains, which share each request; 4 by default.
    pub chains: i64,
    /// The draws of each chain; 1,000 by default.
    pub draws: i64,
    /// The paths that each chain stores, up to its draws; 50 by default.
    pub paths: i64,
    /// The sweeps that are dropped. The default, 0, is 500, or 100 with no parameters.
    pub warmup: i64,
    /// The proposals in a move of the parameters, from 1 to the default, 15.
    pub proposals: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// Set it to 1 to say that the model answers `EMUQ_TASK_TRANSITION`. Ancestor sampling and
    /// `EMUQ_PGAS_MOVES` are refused without it.
    pub transition_density: i32,
    /// 1 if the first state's law depends on the parameters. It asks for `EMUQ_TASK_FIRST_STATE`.
    pub first_density: i32,
    /// 1, the default, for ancestor sampling.
    pub ancestor_sampling: i32,
    /// An `EMUQ_PGAS_` code; moves by default.
    pub update: i32,
}

impl emuq_pgas_options {
    fn shape(&self, dim: i64) -> Result<Shape> {
        let length = count("draws", self.draws)?;
        Shape {
            parameters: count("dim", dim)?,
            states: count("states", self.states)?,
            times: count("times", self.times)?,
            particles: count("particles", self.particles)?,
            chains: count("chains", self.chains)?,
            length,
            paths: count("paths", self.paths)?.min(length),
        }
        .check()
    }
}

/// Where particle Gibbs has got to.
#[repr(C)]
pub struct emuq_pgas_info {
    /// The largest split R-hat of any parameter or state.
    pub rhat: f64,
    /// The smallest effective sample size.
    pub ess: f64,
    /// The mean chance that a move changes the parameters; NaN if none are made.
    pub acceptance: f64,
    /// The least, over the times, of the share of sweeps that renewed the state.
    pub renewal: f64,
    /// The parameters.
    pub dim: i64,
    /// Values in a state.
    pub states: i64,
    /// The observations.
    pub times: i64,
    /// The chains.
    pub chains: i64,
    /// The draws that `emuq_draws` can give, one chain after another.
    pub draws: i64,
    /// The paths that `emuq_pgas_paths` can give, likewise.
    pub paths: i64,
    /// Iterations finished, warm-up included.
    pub iterations: i64,
    /// The same when the run is complete.
    pub planned: i64,
    /// Runs of the model that failed.
    pub failures: i64,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
    /// 1 if it is complete and passed its checks.
    pub converged: i32,
    /// 1 if `emuq_pgas_sentence` should be shown unasked: it has not converged, or runs failed.
    pub warning: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_defaults(options: *mut emuq_pgas_options) -> i32 {
    let (shape, usual) = (Shape::new(0, 1, 0), Options::default());
    let usual = emuq_pgas_options {
        times: 0,
        states: 1,
        particles: shape.particles as i64,
        chains: shape.chains as i64,
        draws: shape.length as i64,
        paths: shape.paths as i64,
        warmup: 0,
        proposals: usual.proposals as i64,
        seed: 0,
        transition_density: usual.transition_density.into(),
        first_density: usual.first_density.into(),
        ancestor_sampling: usual.ancestor_sampling.into(),
        update: usual.update as i32,
    };
    defaults(options, usual)
}

/// The block and scratch of particle Gibbs with `dim` parameters, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_size(
    h: *mut emuq_handle,
    options: *const emuq_pgas_options,
    dim: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = ParticleGibbs::sizes(call.value("options", options)?.shape(dim)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts particle Gibbs. Each chain starts from `start`, or if its `length` is 0 from the `priors`.
///
/// It asks to initialise, step and weigh, and for `EMUQ_TASK_TRANSITION`. Each input is a state (none
/// when initialising, and two for a transition) followed by that run's parameters.
///
/// Arrays: priors[dim], start[length].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_init(
    h: *mut emuq_handle,
    options: *const emuq_pgas_options,
    dim: i64,
    priors: *const emuq_dist,
    length: i64,
    start: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(dim)?;
        let options = Options {
            transition_density: given.transition_density != 0,
            first_density: given.first_density != 0,
            ancestor_sampling: given.ancestor_sampling != 0,
            update: Update::from_code(given.update.into())?,
            proposals: count("proposals", given.proposals)?,
            warmup: Some(count("warmup", given.warmup)?).filter(|&warmup| warmup > 0),
            start: call.input("start", start, count("length", length)?)?,
            seed: given.seed.cast_unsigned(),
        };
        let priors = call.priors(priors, shape.parameters)?;
        ParticleGibbs::init(call.block_mut()?, &mut call.work()?, shape, &options, priors)?;
        ParticleGibbs::attach(call);
        Ok(())
    })
}

/// Describes the run. `emuq_draws` reads its draws of the parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_describe(h: *mut emuq_handle, info: *mut emuq_pgas_info) -> i32 {
    guard(h, |call| {
        let run = ParticleGibbs::view(call.block_mut()?)?;
        let (shape, report) = (run.shape(), run.report()?);
        *call.place("info", info)? = emuq_pgas_info {
            rhat: report.rhat(),
            ess: report.ess(),
            acceptance: report.acceptance,
            renewal: report.renewal,
            dim: shape.parameters as i64,
            states: shape.states as i64,
            times: shape.times as i64,
            chains: shape.chains as i64,
            draws: report.draws as i64,
            paths: report.paths as i64,
            iterations: report.iterations as i64,
            planned: report.planned as i64,
            failures: report.failed as i64,
            ending: report.ending as i32,
            converged: report.converged().into(),
            warning: report.warns().into(),
        };
        Ok(())
    })
}

/// The verdict as plain sentences. `EMUQ_MCMC_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = ParticleGibbs::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report.sentence(call.origin))
    })
}

/// The posterior mean and standard deviation of the state at each time, over every draw, and the
/// Monte Carlo error of that mean.
///
/// Arrays: mean[states * times], sd[states * times], error[states * times].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_states(
    h: *mut emuq_handle,
    states: i64,
    times: i64,
    mean: *mut f64,
    sd: *mut f64,
    error: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (run, n) = (ParticleGibbs::view(call.block_mut()?)?, extent(states, times)?);
        check_length("each state", count("states", states)?, run.shape().states)?;
        let (mean, sd) = (call.output("mean", mean, n)?, call.output("sd", sd, n)?);
        run.states(mean, sd, call.output("error", error, n)?)
    })
}

/// Copies the first `n` stored paths. Each has `length` values: a column of states for each time.
///
/// Arrays: x[length * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_pgas_paths(
    h: *mut emuq_handle,
    length: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let run = ParticleGibbs::view(call.block_mut()?)?;
        let Shape { states, times, .. } = run.shape();
        check_length("each path", count("length", length)?, states * times)?;
        run.paths(call.output("x", x, extent(length, n)?)?)
    })
}
