//! Resampling weights that the caller holds.

use crate::boundary::{self, Call, bytes, count, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_rng;
use emuq::Result;
use emuq::weights::{Resampling, resample, resample_words, systematic};

/// One uniform draw places an even comb. The fastest, and usually the least noisy.
pub const EMUQ_RESAMPLING_SYSTEMATIC: i32 = 1;
/// One draw in each of n equal strata.
pub const EMUQ_RESAMPLING_STRATIFIED: i32 = 2;
/// The whole part of each expected count, then multinomial draws for what is left.
pub const EMUQ_RESAMPLING_RESIDUAL: i32 = 3;
/// n independent draws.
pub const EMUQ_RESAMPLING_MULTINOMIAL: i32 = 4;

boundary::same_codes!(Resampling:
    Systematic = EMUQ_RESAMPLING_SYSTEMATIC,
    Stratified = EMUQ_RESAMPLING_STRATIFIED,
    Residual = EMUQ_RESAMPLING_RESIDUAL,
    Multinomial = EMUQ_RESAMPLING_MULTINOMIAL,
);

/// Has `choose` draw ancestors, and counts them from the caller's origin.
unsafe fn ancestors_by(
    call: &mut Call,
    n: i64,
    weights: *const f64,
    ancestors: *mut i32,
    choose: impl FnOnce(&[f64], &mut [u32]) -> Result<()>,
) -> Result<()> {
    let weights = call.input("weights", weights, count("n", n)?)?;
    let ancestors = call.output("ancestors", ancestors.cast(), weights.len())?;
    choose(weights, ancestors)?;
    ancestors.iter_mut().for_each(|ancestor| *ancestor += call.origin as u32);
    Ok(())
}

/// The scratch that `emuq_resample` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_resample_size(
    h: *mut emuq_handle,
    resampling: i32,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words =
            resample_words::<f64>(Resampling::from_code(resampling.into())?, count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// Draws a sorted ancestor for each weight, by an `EMUQ_RESAMPLING_` scheme. The weights need not
/// sum to one. It uses no block.
///
/// Arrays: weights[n], ancestors[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_resample(
    h: *mut emuq_handle,
    resampling: i32,
    rng: *mut emuq_rng,
    n: i64,
    weights: *const f64,
    ancestors: *mut i32,
) -> i32 {
    guard(h, |call| {
        let scheme = Resampling::from_code(resampling.into())?;
        let (rng, mut work) = (call.place("rng", rng)?, call.work()?);
        ancestors_by(call, n, weights, ancestors, |weights, ancestors| {
            rng.draw(|stream| resample(&mut work, scheme, weights, stream, ancestors))
        })
    })
}

/// Systematic resampling with the caller's own uniform draw.
///
/// Arrays: weights[n], ancestors[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_resample_systematic(
    h: *mut emuq_handle,
    uniform: f64,
    n: i64,
    weights: *const f64,
    ancestors: *mut i32,
) -> i32 {
    guard(h, |call| {
        ancestors_by(call, n, weights, ancestors, |weights, ancestors| {
            systematic(weights, uniform, ancestors)
        })
    })
}
