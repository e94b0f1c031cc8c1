//! A density fitted to draws, and priors as a whole.

use crate::boundary::{self, Call, count, extent, guard};
use crate::dist::{EMUQ_MAX_TAIL, emuq_dist};
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_DENSITY, Kind};
use crate::rng::emuq_rng;
use crate::text;
use core::ffi::c_char;
use emuq::density::{Data, Density, MAX_DRAWS, MAX_FITTED, Part, Report, Verdict};
use emuq::error::check_count;
use emuq::target::{Prior, Term};
use emuq::{Result, Workspace, error};

/// The density follows its draws.
pub const EMUQ_DENSITY_SOUND: i32 = 1;
/// There were fewer than 100 effective draws for each parameter.
pub const EMUQ_DENSITY_FEW: i32 = 2;
/// The density misses its draws by more than chance explains.
pub const EMUQ_DENSITY_POOR: i32 = 3;
/// The bytes that a fitted prior adds to the block of rejection ABC. Other blocks have the room.
pub const EMUQ_FITTED_ROOM: i32 = 12032;
const _: () = assert!(EMUQ_FITTED_ROOM == (40 * EMUQ_MAX_TAIL + 63) / 64 * 64);

boundary::same_codes!(Verdict:
    Sound = EMUQ_DENSITY_SOUND,
    Few = EMUQ_DENSITY_FEW,
    Poor = EMUQ_DENSITY_POOR,
);

impl Kind for Density<'_> {
    const CODE: i32 = EMUQ_KIND_DENSITY;
    fn sizes(dim: usize) -> (usize, usize) {
        (Self::block_words(dim), Self::scratch_words(dim))
    }
}

/// The quality of a fitted density.
#[repr(C)]
pub struct emuq_density_info {
    /// The parameters.
    pub dim: i64,
    /// The normal components.
    pub components: i64,
    /// The effective number of draws, given their weights and repeats.
    pub effective: f64,
    /// The largest gap in probability between the draws and the density.
    pub misfit: f64,
    /// An `EMUQ_DENSITY_` code. Show `emuq_density_sentence` unless it is sound.
    pub verdict: i32,
}

/// The block and scratch for a density of up to 32 parameters, fitted to `n` draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_density_size(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let dim = check_count("dim", count("dim", dim)? as u64, 1, MAX_FITTED)?;
        let n = check_count("n", count("n", n)? as u64, 1, MAX_DRAWS)?;
        let (block, scratch) = Density::sizes(dim);
        call.sizes((block_size, block), (scratch_size, scratch.max(Density::fit_words(dim, n))))
    })
}

/// Fits a density to draws of continuous parameters, which may be weighted and may repeat. Give
/// the limits that the parameters had; either may be infinite.
///
/// Arrays: x[dim * n], weights[n] or null, lower[dim] or null, upper[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_density_fit(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    weights: *const f64,
    lower: *const f64,
    upper: *const f64,
) -> i32 {
    guard(h, |call| {
        let (draws, dim) = (call.input("x", x, extent(dim, n)?)?, count("dim", dim)?);
        let weights = call.optional_input("weights", weights, count("n", n)?)?.unwrap_or_default();
        let lower = call.optional_input("lower", lower, dim)?.unwrap_or_default();
        let upper = call.optional_input("upper", upper, dim)?.unwrap_or_default();
        let data = Data { dim, draws, weights, lower, upper };
        Density::fit(call.block_mut()?, &mut call.work()?, &data).map(drop)
    })
}

/// The quality of the fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_density_describe(
    h: *mut emuq_handle,
    info: *mut emuq_density_info,
) -> i32 {
    guard(h, |call| {
        let density = Density::view(call.block()?)?;
        let Report { verdict, components, effective, misfit, .. } = density.report();
        let (dim, components, verdict) = (density.dim() as i64, components as i64, verdict as i32);
        *call.place("info", info)? =
            emuq_density_info { dim, components, effective, misfit, verdict };
        Ok(())
    })
}

/// The verdict on the fit as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_density_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let sentence = Density::view(call.block()?)?.report().sentence(call.origin);
        text::write(call, size, text, sentence)
    })
}

/// Writes priors for `dim` parameters, which any call takes along with that `dim`. They need the
/// density no longer. `records` of `dim + EMUQ_MAX_TAIL` is always enough.
///
/// Each of `sources` is the position of one of the density's parameters, or -1 to take that entry
/// of `others`. Any that are left out are integrated over. With no `sources`, the density's
/// parameters come first, in order.
///
/// Arrays: sources[dim] or null, others[dim] or null, priors[records].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_density_priors(
    h: *mut emuq_handle,
    dim: i64,
    sources: *const i32,
    others: *const emuq_dist,
    records: i64,
    priors: *mut emuq_dist,
) -> i32 {
    guard(h, |call| {
        let (density, dim) = (Density::view(call.block()?)?, count("dim", dim)?);
        let sources = call.optional_input("sources", sources, dim)?;
        let others = call.optional_input("others", others, dim)?;
        let priors = call.output("priors", priors, count("records", records)?)?;
        let (mut work, shape) = (call.work()?, (dim, priors.len()));
        let part = |index: usize| match (sources.map(|sources| sources[index]), others) {
            (None, _) if index < density.dim() => Ok(Part::Fitted(index)),
            (None | Some(-1), Some(others)) => others[index].marginal().map(Part::Own),
            (None | Some(-1), None) => Err(error!(Pointer, "others is needed, but is null")),
            (Some(source), _) => call.index("a source", source.into()).map(Part::Fitted),
        };
        density.combine_with(&mut work, shape, &part, &mut |index, cell| {
            priors[index] = emuq_dist { family: cell.family as i32, parameters: cell.parameters };
        })
    })
}

/// The scratch for `emuq_prior_log_density` and `emuq_prior_sample`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_prior_size(
    h: *mut emuq_handle,
    dim: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = Prior::scratch_words(count("dim", dim)?);
        *call.place("scratch_size", scratch_size)? = boundary::bytes(words)?;
        Ok(())
    })
}

unsafe fn with_prior(
    call: &mut Call,
    (dim, priors): (i64, *const emuq_dist),
    action: impl FnOnce(&mut Call, Prior<'_>) -> Result<()>,
) -> Result<()> {
    let priors = call.priors(priors, count("dim", dim)?)?;
    let mut work: Workspace<'_> = call.work()?;
    action(call, Prior::in_scratch(&mut work, priors)?)
}

/// The log density of proper priors, fitted or not, at each point. It uses no block.
///
/// Arrays: priors[dim], x[dim * n], log_density[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_prior_log_density(
    h: *mut emuq_handle,
    dim: i64,
    priors: *const emuq_dist,
    n: i64,
    x: *const f64,
    log_density: *mut f64,
) -> i32 {
    guard(h, |call| {
        with_prior(call, (dim, priors), |call, prior| {
            let x = call.input("x", x, extent(dim, n)?)?;
            emuq::real::check_finite("x", x)?;
            prior.log_densities(x, call.output("log_density", log_density, count("n", n)?)?);
            Ok(())
        })
    })
}

/// The next draws of proper priors, fitted or not, from a stream. It uses no block.
///
/// Arrays: priors[dim], x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_prior_sample(
    h: *mut emuq_handle,
    dim: i64,
    priors: *const emuq_dist,
    rng: *mut emuq_rng,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        with_prior(call, (dim, priors), |call, prior| {
            let (x, level) = (call.output("x", x, extent(dim, n)?)?, call.level()?);
            call.place("rng", rng)?.draw(|stream| prior.draws(level, stream, x));
            Ok(())
        })
    })
}
