//! Reading Markov chains. `emuq_draws` reads the stored draws, one chain after another.

use crate::boundary::{count, extent, guard};
use crate::handle::emuq_handle;
use crate::text;
use core::ffi::c_char;
use emuq::abc::likelihood::Chains;
use emuq::ensure;
use emuq::error::check_length;

/// Enough bytes for any text from `emuq_mcmc_sentence`.
#[allow(dead_code, reason = "it is for the header")]
pub const EMUQ_MCMC_SENTENCE_SIZE: i32 = 1024;

/// Where Markov chains have got to. Counts are over all the chains.
#[repr(C)]
pub struct emuq_mcmc_info {
    /// The likelihood's inputs.
    pub parameters: i64,
    /// The chains.
    pub chains: i64,
    /// The temperatures of each.
    pub temperatures: i64,
    /// Draws that `emuq_draws` can read. Each chain has an equal share, and follows the one before.
    pub kept: i64,
    /// One draw in this many is stored.
    pub thin: i64,
    /// Draws made.
    pub draws: i64,
    /// Iterations finished, warm-up included.
    pub iterations: i64,
    /// The same when the run is complete.
    pub planned: i64,
    /// Evaluations in whole batches, failures included.
    pub evaluations: i64,
    /// Evaluations that failed.
    pub failed: i64,
    /// Draws whose trajectory diverged, or met a point with no density.
    pub divergences: i64,
    /// Draws whose trajectory reached the greatest depth.
    pub deep: i64,
    /// With tempering, the states that have come from the prior to the posterior since warm-up.
    pub trips: i64,
    /// The mean chance of acceptance since warm-up.
    pub acceptance: f64,
    /// The largest split R-hat, over every draw, stored or not; NaN if any is undefined.
    pub rhat: f64,
    /// The smallest effective sample size, likewise.
    pub ess: f64,
    /// 1 if the chains agree, are long enough, never diverged, and were mixed by any tempering.
    pub converged: i32,
    /// 1 if `emuq_mcmc_sentence` should be shown unasked: the run has not converged, or runs failed.
    pub warning: i32,
    /// The `EMUQ_MOVE_` code.
    pub method: i32,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
}

/// Describes the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_describe(h: *mut emuq_handle, info: *mut emuq_mcmc_info) -> i32 {
    guard(h, |call| {
        let mcmc = Chains::sampler_in(call.block_mut()?)?;
        let (shape, report) = (mcmc.shape(), mcmc.report()?);
        *call.place("info", info)? = emuq_mcmc_info {
            parameters: shape.parameters as i64,
            chains: shape.chains as i64,
            temperatures: shape.temperatures as i64,
            kept: (shape.chains * mcmc.kept()) as i64,
            thin: report.thin as i64,
            draws: report.draws as i64,
            iterations: report.iterations as i64,
            planned: report.planned as i64,
            evaluations: report.evaluations as i64,
            failed: report.failed as i64,
            divergences: report.divergences as i64,
            deep: report.deep as i64,
            trips: report.trips.unwrap_or(0) as i64,
            acceptance: report.acceptance,
            rhat: report.mixing.rhat,
            ess: report.mixing.ess,
            converged: report.converged().into(),
            warning: report.warns().into(),
            method: shape.method as i32,
            ending: report.ending as i32,
        };
        Ok(())
    })
}

/// Puts the verdict on the run in plain sentences, with what to do about any fault.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Chains::sampler_in(call.block_mut()?)?.report()?;
        text::write(call, size, text, report.sentence(call.origin))
    })
}

/// Each parameter's mean, standard deviation, Monte Carlo error of the mean, split R-hat and
/// effective sample size, over every draw so far, stored or not. One that is undefined is NaN.
///
/// Arrays: mean[dim], sd[dim], error[dim], rhat[dim], ess[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_moments(
    h: *mut emuq_handle,
    dim: i64,
    mean: *mut f64,
    sd: *mut f64,
    error: *mut f64,
    rhat: *mut f64,
    ess: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (mcmc, dim) = (Chains::sampler_in(call.block_mut()?)?, count("dim", dim)?);
        check_length("mean", dim, mcmc.shape().parameters)?;
        let (mean, sd) = (call.output("mean", mean, dim)?, call.output("sd", sd, dim)?);
        let (error, rhat) = (call.output("error", error, dim)?, call.output("rhat", rhat, dim)?);
        let ess = call.output("ess", ess, dim)?;
        for (index, found) in mcmc.summaries().enumerate() {
            (mean[index], sd[index], error[index]) = (found.mean, found.sd, found.mean_error);
            (rhat[index], ess[index]) = (found.rhat, found.bulk_ess);
        }
        Ok(())
    })
}

/// For each of the first `n` stored draws: its log-likelihood, the mean chance of acceptance and
/// the steps in its iteration, and 1 if its trajectory diverged.
///
/// Arrays: log_likelihood[n], acceptance[n], steps[n], divergent[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_trace(
    h: *mut emuq_handle,
    n: i64,
    log_likelihood: *mut f64,
    acceptance: *mut f64,
    steps: *mut i32,
    divergent: *mut i32,
) -> i32 {
    guard(h, |call| {
        let (mcmc, n) = (Chains::sampler_in(call.block_mut()?)?, count("n", n)?);
        let (chains, kept) = (mcmc.shape().chains, mcmc.shape().chains * mcmc.kept());
        ensure!(n <= kept, Shape, "n is {}, but only {} draws were kept", n, kept);
        let log_likelihood = call.output("log_likelihood", log_likelihood, n)?;
        let acceptance = call.output("acceptance", acceptance, n)?;
        let (steps, divergent) =
            (call.output("steps", steps, n)?, call.output("divergent", divergent, n)?);
        for (index, info) in (0..chains).flat_map(|chain| mcmc.infos(chain)).take(n).enumerate() {
            (log_likelihood[index], acceptance[index]) = (info.log_likelihood, info.acceptance);
            (steps[index], divergent[index]) = (info.steps as i32, info.divergent as i32);
        }
        Ok(())
    })
}

/// For each temperature of one chain, from the posterior down to the prior: the power of the
/// likelihood, the step of its move, and its rate of swaps with the next since warm-up. The last
/// has no next, and gets NaN.
///
/// Arrays: powers[temperatures], steps[temperatures], swaps[temperatures].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_ladder(
    h: *mut emuq_handle,
    chain: i64,
    temperatures: i64,
    powers: *mut f64,
    steps: *mut f64,
    swaps: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (mcmc, n) =
            (Chains::sampler_in(call.block_mut()?)?, count("temperatures", temperatures)?);
        let rungs = mcmc.ladder(call.index("chain", chain)?)?;
        check_length("powers", n, mcmc.shape().temperatures)?;
        let (powers, steps) = (call.output("powers", powers, n)?, call.output("steps", steps, n)?);
        let swaps = call.output("swaps", swaps, n)?;
        for (index, rung) in rungs.enumerate() {
            (powers[index], steps[index], swaps[index]) = (rung.power, rung.step, rung.swaps);
        }
        Ok(())
    })
}

/// Copies the `n` draws that the latest `emuq_tell` finished, stored or not, and the chain that
/// each is from. A chain finishes at most one, and only when a batch is whole.
///
/// Arrays: x[dim * chains], from[chains].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_mcmc_fresh(
    h: *mut emuq_handle,
    dim: i64,
    chains: i64,
    x: *mut f64,
    from: *mut i32,
    n: *mut i64,
) -> i32 {
    guard(h, |call| {
        let mcmc = Chains::sampler_in(call.block_mut()?)?;
        let shape = mcmc.shape();
        check_length("each draw", count("dim", dim)?, shape.parameters)?;
        check_length("from", count("chains", chains)?, shape.chains)?;
        let (x, from) =
            (call.output("x", x, extent(dim, chains)?)?, call.output("from", from, shape.chains)?);
        let n = call.place("n", n)?;
        *n = 0;
        for (draw, (x, from)) in mcmc.fresh().zip(x.chunks_exact_mut(shape.parameters).zip(from)) {
            x.copy_from_slice(draw.x);
            (*from, *n) = (call.position(draw.chain), *n + 1);
        }
        Ok(())
    })
}
