//! Space-filling designs.

use crate::boundary::{bytes, count, extent, guard};
use crate::handle::emuq_handle;
use emuq::design::{latin_hypercube, latin_hypercube_words, sobol};

/// The scratch that `emuq_latin_hypercube` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_latin_hypercube_size(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let words = latin_hypercube_words(count("dim", dim)?, count("n", n)?);
        *call.place("scratch_size", scratch_size)? = bytes(words)?;
        Ok(())
    })
}

/// A maximin Latin hypercube on the unit cube. It uses no block.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_latin_hypercube(
    h: *mut emuq_handle,
    seed: i64,
    dim: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let x = call.output("x", x, extent(dim, n)?)?;
        latin_hypercube(&mut call.work()?, count("dim", dim)?, seed.cast_unsigned(), x)
    })
}

/// Scrambled Sobol' points on the unit cube. `skip` points of the sequence come first, so a design
/// can be extended. It uses no block or scratch.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sobol_points(
    h: *mut emuq_handle,
    seed: i64,
    skip: i64,
    dim: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let x = call.output("x", x, extent(dim, n)?)?;
        sobol(count("dim", dim)?, seed.cast_unsigned(), count("skip", skip)? as u64, x)
    })
}
