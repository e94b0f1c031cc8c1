//! ABC-SMC, and what a simulator needs in order to give up early.

use crate::boundary::{self, count, defaults, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_ABC_SMC, Kind};
use crate::protocol::Driven;
use crate::rejection::{
    EMUQ_CLOSEST, EMUQ_DISTANCE_EUCLIDEAN, EMUQ_USUAL_BUDGET, budget_of, outputs_of,
};
use crate::text;
use core::ffi::c_char;
use emuq::abc::Distance;
use emuq::abc::chain::AbcChains;
use emuq::abc::sequential::{AbcSmc, Generation, Options, Scaling, Shape};
use emuq::error::check_length;
use emuq::memory::{Object, Tag};
use emuq::{Result, ensure};

/// A simulator writes this as a run's first output to give up on it. The run is rejected, and is
/// not a failure. It is the largest finite double.
pub const EMUQ_GAVE_UP: f64 = 1.7976931348623157e308;
const _: () = assert!(EMUQ_GAVE_UP == emuq::abc::GAVE_UP);

/// Adaptive for several summaries with no stated tolerance or scale, and otherwise fixed.
pub const EMUQ_SCALING_AUTOMATIC: i32 = 0;
/// Divide each summary's difference by the stated scale, or by 1.
pub const EMUQ_SCALING_FIXED: i32 = 1;
/// Divide it by the summary's robust spread under the prior.
pub const EMUQ_SCALING_PRIOR: i32 = 2;
/// Estimate that spread again in each generation. No tolerance can then be stated.
pub const EMUQ_SCALING_ADAPTIVE: i32 = 3;

boundary::same_codes!(Scaling:
    Automatic = EMUQ_SCALING_AUTOMATIC,
    Fixed = EMUQ_SCALING_FIXED,
    Prior = EMUQ_SCALING_PRIOR,
    Adaptive = EMUQ_SCALING_ADAPTIVE,
);

impl Kind for AbcSmc<'_> {
    const CODE: i32 = EMUQ_KIND_ABC_SMC;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to run ABC-SMC. Start from `emuq_abc_smc_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_abc_smc_options {
    /// Equally weighted draws to give; 1,000 by default.
    pub draws: i64,
    /// The final tolerance, which may be 0. The default, `EMUQ_CLOSEST`, is as low as the budget allows.
    pub tolerance: f64,
    /// The most simulations; `EMUQ_USUAL_BUDGET` by default.
    pub budget: i64,
    /// The most runs in one request; 1,024 by default.
    pub batch: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The share of a population that the next tolerance keeps; 0.25 by default.
    pub keep: f64,
    /// An `EMUQ_DISTANCE_` code; Euclidean by default.
    pub distance: i32,
    /// An `EMUQ_SCALING_` code; automatic by default.
    pub scaling: i32,
}

fn stated(tolerance: f64) -> Option<f64> {
    (tolerance != EMUQ_CLOSEST).then_some(tolerance)
}

impl emuq_abc_smc_options {
    fn shape(&self, parameters: i64, summaries: i64) -> Result<Shape> {
        let (parameters, draws) = (count("parameters", parameters)?, count("draws", self.draws)?);
        let summaries = outputs_of(self.distance, summaries)?;
        Shape { batch: count("batch", self.batch)?, ..Shape::new(parameters, summaries, draws) }
            .check()
    }
}

/// Where ABC-SMC has got to. The first four describe the last whole population.
#[repr(C)]
pub struct emuq_abc_smc_info {
    /// Its tolerance: the stated one once that is reached. Infinite before there is a population.
    pub tolerance: f64,
    /// How many independent draws its weights are worth.
    pub effective: f64,
    /// The log of the chance that a simulation from the prior is within that tolerance.
    pub log_evidence: f64,
    /// The Monte Carlo standard error of that.
    pub error: f64,
    /// The simulator's inputs.
    pub parameters: i64,
    /// The simulator's outputs.
    pub outputs: i64,
    /// The draws that `emuq_draws` can give; 0 until the run ends with a whole population.
    pub draws: i64,
    /// The weighted particles that `emuq_abc_smc_population` can give.
    pub particles: i64,
    /// The generations that `emuq_abc_smc_history` can give.
    pub generations: i64,
    /// Simulations in whole batches, of every outcome.
    pub simulations: i64,
    /// Those that failed.
    pub failed: i64,
    /// Those that gave up.
    pub gave_up: i64,
    /// An `EMUQ_ENDING_` code. Unless it is complete, show `emuq_abc_smc_sentence`.
    pub ending: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_defaults(options: *mut emuq_abc_smc_options) -> i32 {
    let usual = emuq_abc_smc_options {
        draws: 1000,
        tolerance: EMUQ_CLOSEST,
        budget: EMUQ_USUAL_BUDGET.into(),
        batch: emuq::abc::Shape::BATCH as i64,
        seed: 0,
        keep: Options::default().keep,
        distance: EMUQ_DISTANCE_EUCLIDEAN,
        scaling: EMUQ_SCALING_AUTOMATIC,
    };
    defaults(options, usual)
}

/// The block and scratch of ABC-SMC.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_size(
    h: *mut emuq_handle,
    options: *const emuq_abc_smc_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) =
            AbcSmc::sizes(call.value("options", options)?.shape(parameters, summaries)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts ABC-SMC from the `priors`, which must be proper. It asks for `EMUQ_TASK_SIMULATE`. Each
/// summary's difference is divided by its `scale`. With a user's distance, `summaries` is 0.
///
/// Arrays: priors[parameters], observed[summaries], scale[summaries] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_init(
    h: *mut emuq_handle,
    options: *const emuq_abc_smc_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, summaries) = (given.shape(parameters, summaries)?, summaries as usize);
        let priors = call.priors(priors, shape.parameters)?;
        let observed = call.input("observed", observed, summaries)?;
        let options = Options {
            tolerance: stated(given.tolerance),
            distance: Distance::from_code(given.distance.into())?,
            scaling: Scaling::from_code(given.scaling.into())?,
            scale: call.optional_input("scale", scale, summaries)?.unwrap_or_default(),
            keep: given.keep,
            budget: budget_of(given.budget)?,
            seed: given.seed.cast_unsigned(),
        };
        AbcSmc::init(call.block_mut()?, &mut call.work()?, shape, &options, priors, observed)?;
        AbcSmc::attach(call);
        Ok(())
    })
}

/// Reopens a run that has ended. `tolerance` is in the population's scales, which then stay fixed;
/// `EMUQ_CLOSEST` leaves the aim as it was. `budget` counts the simulations so far, and
/// `EMUQ_USUAL_BUDGET` allows the usual number more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_resume(
    h: *mut emuq_handle,
    tolerance: f64,
    budget: i64,
) -> i32 {
    guard(h, |call| {
        AbcSmc::view(call.block_mut()?)?.resume(
            &mut call.work()?,
            stated(tolerance),
            budget_of(budget)?,
        )
    })
}

/// Describes the run. `emuq_draws` reads its equally weighted draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_describe(
    h: *mut emuq_handle,
    info: *mut emuq_abc_smc_info,
) -> i32 {
    guard(h, |call| {
        let abc = AbcSmc::view(call.block_mut()?)?;
        let (shape, report) = (abc.shape(), abc.report()?);
        *call.place("info", info)? = emuq_abc_smc_info {
            tolerance: report.last.tolerance,
            effective: report.last.effective,
            log_evidence: report.last.log_evidence,
            error: report.last.log_error,
            parameters: shape.parameters as i64,
            outputs: shape.summaries as i64,
            draws: report.draws as i64,
            particles: abc.population().weights.len() as i64,
            generations: abc.history().len() as i64,
            simulations: report.simulations as i64,
            failed: report.failed as i64,
            gave_up: report.gave_up as i64,
            ending: report.ending as i32,
        };
        Ok(())
    })
}

/// All `n` particles of the last whole population: their parameters, outputs and distances, their
/// weights, which sum to 1, and the scales of the distance.
///
/// Arrays: x[parameters * n], y[outputs * n], distances[n], weights[n], scale[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_population(
    h: *mut emuq_handle,
    parameters: i64,
    outputs: i64,
    n: i64,
    x: *mut f64,
    y: *mut f64,
    distances: *mut f64,
    weights: *mut f64,
    scale: *mut f64,
) -> i32 {
    guard(h, |call| {
        let abc = AbcSmc::view(call.block_mut()?)?;
        let (shape, held) = (abc.shape(), abc.population());
        for (name, given, found) in [
            ("parameters", parameters, shape.parameters),
            ("outputs", outputs, shape.summaries),
            ("n", n, held.weights.len()),
        ] {
            ensure!(
                given == found as i64,
                Shape,
                "{} is {}, but the population has {}",
                name,
                given,
                found
            );
        }
        for (to, from) in [
            (call.output("x", x, held.points.len())?, held.points),
            (call.output("y", y, held.summaries.len())?, held.summaries),
            (call.output("distances", distances, held.distances.len())?, held.distances),
            (call.output("weights", weights, held.weights.len())?, held.weights),
            (call.output("scale", scale, held.scale.len())?, held.scale),
        ] {
            to.copy_from_slice(from);
        }
        Ok(())
    })
}

/// All `n` generations: each one's tolerance, the simulations up to its end, the share of them that
/// its last proposal had accepted, its effective size and its log evidence.
///
/// Arrays: tolerances[n], simulations[n], acceptances[n], effective[n], log_evidences[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_history(
    h: *mut emuq_handle,
    n: i64,
    tolerances: *mut f64,
    simulations: *mut f64,
    acceptances: *mut f64,
    effective: *mut f64,
    log_evidences: *mut f64,
) -> i32 {
    guard(h, |call| {
        let abc = AbcSmc::view(call.block_mut()?)?;
        let (history, n) = (abc.history(), count("n", n)?);
        ensure!(
            n == history.len(),
            Shape,
            "n is {}, but there are {} generations",
            n,
            history.len()
        );
        let mut columns = [
            call.output("tolerances", tolerances, n)?,
            call.output("simulations", simulations, n)?,
            call.output("acceptances", acceptances, n)?,
            call.output("effective", effective, n)?,
            call.output("log_evidences", log_evidences, n)?,
        ];
        for (index, &generation) in history.iter().enumerate() {
            let Generation { tolerance, simulations, acceptance, effective, log_evidence, .. } =
                generation;
            let row = [tolerance, simulations as f64, acceptance, effective, log_evidence];
            columns.iter_mut().zip(row).for_each(|(column, value)| column[index] = value);
        }
        Ok(())
    })
}

/// The run's state as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_smc_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = AbcSmc::view(call.block_mut()?)?.report()?;
        text::write(call, size, text, report)
    })
}

/// What the open request's runs must meet: none is accepted whose distance, with each summary's
/// difference divided by its `scale`, is above `threshold`. A simulator that knows this of a run
/// may write `EMUQ_GAVE_UP`.
///
/// Arrays: scale[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_threshold(
    h: *mut emuq_handle,
    threshold: *mut f64,
    outputs: i64,
    scale: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (block, abc, chains);
        block = call.block_mut()?;
        let found = if Tag::of(block) == AbcChains::TAG {
            chains = AbcChains::view(block)?;
            chains.threshold()
        } else {
            abc = AbcSmc::view(block)?;
            abc.threshold()
        };
        let threshold = call.place("threshold", threshold)?;
        let scale = call.output("scale", scale, count("outputs", outputs)?)?;
        check_length("scale", scale.len(), found.scale.len())?;
        scale.copy_from_slice(found.scale);
        *threshold = found.distance;
        Ok(())
    })
}
