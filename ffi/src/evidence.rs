//! Comparing models by their evidence.

use crate::boundary::{self, bytes, count, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::evidence::{self, Reweighed, Standing, Trust};

/// No check found a fault.
pub const EMUQ_REWEIGH_RELIABLE: i32 = 1;
/// The weights have a heavy tail, so the ratio is probably too low.
pub const EMUQ_REWEIGH_HEAVY_TAIL: i32 = 2;
/// Fewer than 50 draws carry the weight.
pub const EMUQ_REWEIGH_FEW_DRAWS: i32 = 3;
/// The posterior reaches a bound of its prior that the other prior passes.
pub const EMUQ_REWEIGH_TRUNCATED: i32 = 4;

boundary::same_codes!(Trust:
    Reliable = EMUQ_REWEIGH_RELIABLE,
    HeavyTail = EMUQ_REWEIGH_HEAVY_TAIL,
    FewDraws = EMUQ_REWEIGH_FEW_DRAWS,
    Truncated = EMUQ_REWEIGH_TRUNCATED,
);

/// How one model compares with the others.
#[repr(C)]
pub struct emuq_standing {
    /// The log of its Bayes factor over the reference model.
    pub log_bayes_factor: f64,
    /// The Monte Carlo standard error of that.
    pub log_bayes_error: f64,
    /// Its posterior probability.
    pub probability: f64,
    /// The Monte Carlo standard error of that, to first order.
    pub probability_error: f64,
    /// The start of the probability's 95% Monte Carlo interval.
    pub lower: f64,
    /// Its end.
    pub upper: f64,
}

/// What another prior does to the evidence.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_reweighed {
    /// What to add to the log evidence.
    pub change: f64,
    /// Its Monte Carlo standard error.
    pub error: f64,
    /// The effective number of draws, once they are weighted.
    pub effective: f64,
    /// The Pareto shape of the largest weights. Above 0.7 is heavy.
    pub pareto_k: f64,
    /// The other prior's mass outside the first's support, which is taken to have no likelihood.
    pub unseen: f64,
    /// An `EMUQ_REWEIGH_` code.
    pub trust: i32,
}

/// Bayes factors over the model at position `reference`, and model probabilities, from independent
/// estimates of each log evidence. `weights` are the models' prior probabilities up to a constant,
/// or null for equal ones. It uses no block or scratch.
///
/// Arrays: log_evidence[models], errors[models], weights[models] or null, standings[models].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_evidence_compare(
    h: *mut emuq_handle,
    models: i64,
    log_evidence: *const f64,
    errors: *const f64,
    weights: *const f64,
    reference: i64,
    standings: *mut emuq_standing,
) -> i32 {
    guard(h, |call| {
        let models = count("models", models)?;
        let log_evidence = call.input("log_evidence", log_evidence, models)?;
        let errors = call.input("errors", errors, models)?;
        let weights = call.optional_input("weights", weights, models)?;
        // The core's type has the same fields in the same order.
        const { assert!(size_of::<emuq_standing>() == size_of::<Standing>()) };
        let standings = call.output("standings", standings.cast(), models)?;
        let reference = call.index("reference", reference)?;
        evidence::compare((log_evidence, errors), weights, reference, standings)
    })
}

/// The scratch that `emuq_evidence_reweigh` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_evidence_reweigh_size(
    h: *mut emuq_handle,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        *call.place("scratch_size", scratch_size)? =
            bytes(evidence::reweigh_words(count("n", n)?))?;
        Ok(())
    })
}

/// The change in the log evidence if `priors` were replaced by `others`, from `n` equally weighted
/// draws of the posterior under `priors`. `ess` is their effective sample size, or 0 if they
/// are independent. A flat prior is refused. It uses no block.
///
/// Arrays: priors[dim], others[dim], x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_evidence_reweigh(
    h: *mut emuq_handle,
    dim: i64,
    priors: *const emuq_dist,
    others: *const emuq_dist,
    n: i64,
    x: *const f64,
    ess: f64,
    result: *mut emuq_reweighed,
) -> i32 {
    guard(h, |call| {
        let priors = call.input("priors", priors, count("dim", dim)?)?;
        let others = call.input("others", others, priors.len())?;
        let (x, place) = (call.input("x", x, extent(dim, n)?)?, call.place("result", result)?);
        let given = Some(ess).filter(|&size| size != 0.0);
        let Reweighed { change, error, effective, pareto_k, unseen, trust } =
            evidence::reweigh(&mut call.work()?, (priors, others), x, given)?;
        *place = emuq_reweighed { change, error, effective, pareto_k, unseen, trust: trust as i32 };
        Ok(())
    })
}

/// The verdict on a reweighing as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_evidence_sentence(
    h: *mut emuq_handle,
    result: *const emuq_reweighed,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let emuq_reweighed { change, error, effective, pareto_k, unseen, trust } =
            call.value("result", result)?;
        let trust = Trust::from_code(trust.into())?;
        text::write(
            call,
            size,
            text,
            Reweighed { change, error, effective, pareto_k, unseen, trust },
        )
    })
}
