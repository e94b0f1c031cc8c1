//! A Gaussian-process discrepancy in a state-space model.

use crate::boundary::{self, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_GPSS, Kind};
use crate::protocol::Driven;
use crate::text;
use core::ffi::c_char;
use emuq::Result;
use emuq::error::check_length;
use emuq::state_space::discrepancy::{Discrepancy, Method, Options, Shape, Site};

/// The discrepancy and Gaussian noise are added to the step. It asks to initialise, to step
/// WITHOUT NOISE, and to weigh.
pub const EMUQ_SITE_DYNAMICS: i32 = 1;
/// They are added to the predicted observation. It asks to initialise and step, for
/// `EMUQ_TASK_TRANSITION`, and for `EMUQ_TASK_PREDICT`.
pub const EMUQ_SITE_OBSERVATION: i32 = 2;

/// Particle Gibbs with ancestor sampling.
pub const EMUQ_GPSS_GIBBS: i32 = 1;
/// Stochastic variational inference, which is far quicker. Its band is approximate.
pub const EMUQ_GPSS_VARIATIONAL: i32 = 2;

boundary::same_codes!(Site: Dynamics = EMUQ_SITE_DYNAMICS, Observation = EMUQ_SITE_OBSERVATION);
boundary::same_codes!(Method: Gibbs = EMUQ_GPSS_GIBBS, Variational = EMUQ_GPSS_VARIATIONAL);

impl Kind for Discrepancy<'_> {
    const CODE: i32 = EMUQ_KIND_GPSS;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to learn a state-space model's discrepancy. Start from `emuq_gpss_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_gpss_options {
    /// Values in a state; 1 by default.
    pub states: i64,
    /// The discrepancy depends on this many of the first values of a state, up to 3. The default, 0,
    /// is all of them.
    pub inputs: i64,
    /// The sines along each input. The default, 0, is 64, 14 or 7 for 1, 2 or 3 inputs.
    pub basis: i64,
    /// The particles in a sweep; 30 by default.
    pub particles: i64,
    /// The sweeps, warm-up included. The default, 0, is 2,000, or for the variational method 60 in
    /// the dynamics and 300 in the observations.
    pub sweeps: i64,
    /// Those that are dropped. The default, 0, is a quarter, or two thirds for that method.
    pub warmup: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The prior median of the discrepancy's standard deviation. The default, 0, finds one.
    pub scale: f64,
    /// That of each lengthscale, likewise.
    pub lengthscale: f64,
    /// The prior mean of the noise's variance, likewise.
    pub noise: f64,
    /// An `EMUQ_SITE_` code; the dynamics by default.
    pub site: i32,
    /// An `EMUQ_GPSS_` code; Gibbs by default.
    pub method: i32,
}

/// A count, unless it is 0 and so left to the library.
fn stated(name: &'static str, value: i64) -> Result<Option<usize>> {
    Ok(Some(count(name, value)?).filter(|&value| value > 0))
}

impl emuq_gpss_options {
    fn shape(&self, observed: i64, times: i64) -> Result<Shape> {
        let (states, times) = (count("states", self.states)?, count("times", times)?);
        let shape = match Site::from_code(self.site.into())? {
            Site::Dynamics => Shape::dynamics(states, times),
            Site::Observation => Shape::observation(states, count("observed", observed)?, times),
        }
        .with_inputs(stated("inputs", self.inputs)?.unwrap_or(states));
        let basis = stated("basis", self.basis)?.unwrap_or(shape.basis);
        Shape { basis, particles: count("particles", self.particles)?, ..shape }.check()
    }
}

/// Where the learning of a discrepancy has got to.
#[repr(C)]
pub struct emuq_gpss_info {
    /// For Gibbs, the largest split R-hat of the noise and of the discrepancy at three points.
    pub rhat: f64,
    /// Their smallest effective sample size.
    pub ess: f64,
    /// The mean effective number of particles.
    pub effective: f64,
    /// Values in a state.
    pub states: i64,
    /// The discrepancy's inputs.
    pub inputs: i64,
    /// Its outputs: the values in a state, or in an observation.
    pub outputs: i64,
    /// The observations.
    pub times: i64,
    /// Sweeps finished.
    pub sweeps: i64,
    /// The same when the run is complete.
    pub planned: i64,
    /// Runs of the model that failed.
    pub failures: i64,
    /// An `EMUQ_SITE_` code.
    pub site: i32,
    /// An `EMUQ_GPSS_` code.
    pub method: i32,
    /// An `EMUQ_ENDING_` code. There are results only once it is complete.
    pub ending: i32,
    /// 1 if it is complete and passed its checks. Otherwise show `emuq_gpss_sentence`.
    pub converged: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_defaults(options: *mut emuq_gpss_options) -> i32 {
    let usual = emuq_gpss_options {
        states: 1,
        inputs: 0,
        basis: 0,
        particles: Shape::PARTICLES as i64,
        sweeps: 0,
        warmup: 0,
        seed: 0,
        scale: 0.0,
        lengthscale: 0.0,
        noise: 0.0,
        site: EMUQ_SITE_DYNAMICS,
        method: Options::default().method as i32,
    };
    defaults(options, usual)
}

/// The block and scratch of a discrepancy. The counts are those of `emuq_gpss_init`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_size(
    h: *mut emuq_handle,
    options: *const emuq_gpss_options,
    observed: i64,
    times: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(observed, times)?;
        let (block, scratch) = Discrepancy::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts learning a discrepancy. In the dynamics `observed` is 0, since the model weighs the data.
/// Otherwise `y` has a column for each time, with NaN for a missing value. `domain` is each input's
/// lower limit and then its upper one; with `limits` 0 it is found from the states.
///
/// Arrays: y[observed * times], domain[limits].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_init(
    h: *mut emuq_handle,
    options: *const emuq_gpss_options,
    observed: i64,
    times: i64,
    y: *const f64,
    limits: i64,
    domain: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let [scale, lengthscale, noise] = [given.scale, given.lengthscale, given.noise]
            .map(|value| (value != 0.0).then_some(value));
        let options = Options {
            method: Method::from_code(given.method.into())?,
            sweeps: stated("sweeps", given.sweeps)?,
            warmup: stated("warmup", given.warmup)?,
            domain: call.input("domain", domain, count("limits", limits)?)?,
            scale,
            lengthscale,
            noise,
            seed: given.seed.cast_unsigned(),
        };
        let (shape, y) =
            (given.shape(observed, times)?, call.input("y", y, extent(observed, times)?)?);
        Discrepancy::init(call.block_mut()?, shape, &options, y)?;
        Discrepancy::attach(call);
        Ok(())
    })
}

/// Describes the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_describe(h: *mut emuq_handle, info: *mut emuq_gpss_info) -> i32 {
    guard(h, |call| {
        let run = Discrepancy::view(call.block_mut()?)?;
        let (shape, report) = (run.shape(), run.report()?);
        *call.place("info", info)? = emuq_gpss_info {
            rhat: report.rhat,
            ess: report.ess,
            effective: report.effective_particles,
            states: shape.states as i64,
            inputs: shape.inputs as i64,
            outputs: shape.outputs as i64,
            times: shape.times as i64,
            sweeps: report.sweeps as i64,
            planned: report.planned as i64,
            failures: report.failed as i64,
            site: shape.site as i32,
            method: report.method as i32,
            ending: report.ending as i32,
            converged: report.converged().into(),
        };
        Ok(())
    })
}

/// The verdict as plain sentences. `EMUQ_MCMC_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Discrepancy::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report)
    })
}

/// The discrepancy's posterior mean and standard deviation at `n` points.
///
/// Arrays: x[inputs * n], mean[outputs * n], sd[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_predict(
    h: *mut emuq_handle,
    inputs: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    mean: *mut f64,
    sd: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (run, length) = (Discrepancy::view(call.block_mut()?)?, extent(outputs, n)?);
        check_length("each point", count("inputs", inputs)?, run.shape().inputs)?;
        let (mean, sd) = (call.output("mean", mean, length)?, call.output("sd", sd, length)?);
        run.predict(&mut call.work()?, call.input("x", x, extent(inputs, n)?)?, mean, sd)
    })
}

/// The posterior mean and standard deviation of the state at each time.
///
/// Arrays: mean[states * times], sd[states * times].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_states(
    h: *mut emuq_handle,
    states: i64,
    times: i64,
    mean: *mut f64,
    sd: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (run, length) = (Discrepancy::view(call.block_mut()?)?, extent(states, times)?);
        check_length("each state", count("states", states)?, run.shape().states)?;
        run.states(call.output("mean", mean, length)?, call.output("sd", sd, length)?)
    })
}

/// For each output, the posterior mean of the noise's variance, and the geometric means of the
/// discrepancy's scale and of its lengthscales. Then each input's limits.
///
/// Arrays: noise[outputs], scale[outputs], lengthscale[inputs * outputs], lower[inputs],
/// upper[inputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gpss_scales(
    h: *mut emuq_handle,
    inputs: i64,
    outputs: i64,
    noise: *mut f64,
    scale: *mut f64,
    lengthscale: *mut f64,
    lower: *mut f64,
    upper: *mut f64,
) -> i32 {
    guard(h, |call| {
        let run = Discrepancy::view(call.block_mut()?)?;
        let (dim, width) = (count("inputs", inputs)?, count("outputs", outputs)?);
        check_length("lower", dim, run.shape().inputs)?;
        check_length("noise", width, run.shape().outputs)?;
        let (noise, scale) =
            (call.output("noise", noise, width)?, call.output("scale", scale, width)?);
        let lengths = call.output("lengthscale", lengthscale, dim * width)?;
        let (lower, upper) = (call.output("lower", lower, dim)?, call.output("upper", upper, dim)?);
        for (output, lengths) in lengths.chunks_exact_mut(dim).enumerate() {
            let found = run.scales(output)?;
            (noise[output], scale[output]) = (found.noise, found.scale);
            lengths.copy_from_slice(&found.lengthscales[..dim]);
        }
        for (input, &limits) in run.domain().iter().enumerate() {
            [lower[input], upper[input]] = limits;
        }
        Ok(())
    })
}
