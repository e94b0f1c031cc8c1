//! Designs in the user's units: through priors, added to a design, or chosen by an emulator.

use crate::boundary::{bytes, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use emuq::design::{extend, extend_words, through_priors};
use emuq::sequential::{Options, next_runs, next_runs_words};
use emuq::{Result, emulator::Emulator};

/// Maps a design on the open unit cube, such as that of `emuq_latin_hypercube` or
/// `emuq_sobol_points`, through each input's prior. It uses no block or scratch.
///
/// Arrays: priors[dim], unit[dim * n], x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_map(
    h: *mut emuq_handle,
    dim: i64,
    priors: *const emuq_dist,
    n: i64,
    unit: *const f64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (priors, length) = (call.priors(priors, count("dim", dim)?)?, extent(dim, n)?);
        let (unit, x) = (call.input("unit", unit, length)?, call.output("x", x, length)?);
        x.copy_from_slice(unit);
        through_priors(priors, x)
    })
}

/// The scratch that `emuq_design_extend` needs to add `n` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_extend_size(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let place = call.place("scratch_size", scratch_size)?;
        bytes(extend_words(count("dim", dim)?, count("n", n)?)).map(|size| *place = size)
    })
}

/// `n` points that fill the gaps in any `existing` design, so that together they follow the priors
/// evenly. It uses no block.
///
/// Arrays: priors[dim], existing[dim * runs], x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_extend(
    h: *mut emuq_handle,
    seed: i64,
    dim: i64,
    priors: *const emuq_dist,
    runs: i64,
    existing: *const f64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let priors = call.priors(priors, count("dim", dim)?)?;
        let length = count("runs", runs)?.saturating_mul(count("dim", dim)?);
        let existing = call.input("existing", existing, length)?;
        let x = call.output("x", x, extent(dim, n)?)?;
        extend(&mut call.work()?, priors, seed.cast_unsigned(), existing, x)
    })
}

/// How to choose the next runs. Start from `emuq_design_next_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_design_next_options {
    /// Candidates drawn from the priors when none are given; 512 by default, and at least `2 n`.
    pub drawn: i64,
    /// Points that the variance is averaged over; 1,024 by default.
    pub reference: i64,
    /// Keys both sets of points.
    pub seed: i64,
}

impl emuq_design_next_options {
    fn checked<'a>(&self, candidates: &'a [f64]) -> Result<Options<'a>> {
        let (drawn, reference) = (count("drawn", self.drawn)?, count("reference", self.reference)?);
        Ok(Options { candidates, drawn, reference, seed: self.seed.cast_unsigned() })
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_next_defaults(options: *mut emuq_design_next_options) -> i32 {
    let Options { drawn, reference, .. } = Options::default();
    let (drawn, reference) = (drawn as i64, reference as i64);
    defaults(options, emuq_design_next_options { drawn, reference, seed: 0 })
}

/// The scratch that `emuq_design_next` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_next_size(
    h: *mut emuq_handle,
    options: *const emuq_design_next_options,
    given: i64,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let mut options = call.value("options", options)?.checked(&[])?;
        if given != 0 {
            options.drawn = count("given", given)?;
        }
        let words = next_runs_words(&*Emulator::view(call.block()?)?, &options, count("n", n)?)?;
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// The `n` runs, best first, that most lower the variance of the handle's emulator, averaged over
/// the priors. They come from the `given` candidates, or with 0 of those from the priors. `left`
/// gets the share of that variance that is expected to remain after each.
///
/// Arrays: priors[dim], candidates[dim * given], x[dim * n], left[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_design_next(
    h: *mut emuq_handle,
    options: *const emuq_design_next_options,
    dim: i64,
    priors: *const emuq_dist,
    given: i64,
    candidates: *const f64,
    n: i64,
    x: *mut f64,
    left: *mut f64,
) -> i32 {
    guard(h, |call| {
        let emulator = Emulator::view(call.block()?)?;
        let priors = call.priors(priors, count("dim", dim)?)?;
        let length = count("given", given)?.saturating_mul(count("dim", dim)?);
        let candidates = call.input("candidates", candidates, length)?;
        let options = call.value("options", options)?.checked(candidates)?;
        let x = call.output("x", x, extent(dim, n)?)?;
        let left = call.output("left", left, count("n", n)?)?;
        next_runs(&*emulator, &mut call.work()?, &options, priors, x, left)
    })
}
