//! What a study says of any points. Threads may share its block, each with its own handle.

use super::study;
use crate::boundary::{count, extent, guard};
use crate::handle::emuq_handle;

/// Each point's largest implausibility in any wave, and 1 in `nroy` if it is not ruled out yet.
/// Outside the priors the implausibility is infinite.
///
/// Arrays: x[dim * n], implausibility[n], nroy[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_screen(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    implausibility: *mut f64,
    nroy: *mut i32,
) -> i32 {
    guard(h, |call| {
        let (study, x) = (study(call, Some(dim), None)?, call.input("x", x, extent(dim, n)?)?);
        let implausibility = call.output("implausibility", implausibility, count("n", n)?)?;
        let nroy = call.output("nroy", nroy, implausibility.len())?;
        study.screen(&mut call.work()?, x, implausibility, nroy).map(drop)
    })
}

/// Each target's largest score in any wave, at each point.
///
/// Arrays: x[dim * n], scores[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_scores(
    h: *mut emuq_handle,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    scores: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (study, x) =
            (study(call, Some(dim), Some(outputs))?, call.input("x", x, extent(dim, n)?)?);
        let scores = call.output("scores", scores, extent(outputs, n)?)?;
        study.scores(&mut call.work()?, x, scores)
    })
}

/// The probabilities that a run at each point matches, and that it lacks an output with a target.
///
/// Arrays: x[dim * n], matching[n] or null, crashing[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_chances(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *const f64,
    matching: *mut f64,
    crashing: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (study, x) = (study(call, Some(dim), None)?, call.input("x", x, extent(dim, n)?)?);
        let matching = call.optional_output("matching", matching, count("n", n)?)?;
        let crashing = call.optional_output("crashing", crashing, count("n", n)?)?;
        let work = &mut call.work()?;
        matching.map_or(Ok(()), |p| study.match_probability(work, x, p))?;
        crashing.map_or(Ok(()), |p| study.crash_probability(work, x, p))
    })
}

/// Any number of new draws from the priors within what is left. `emuq_draws` gives the study's own.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_sample(
    h: *mut emuq_handle,
    seed: i64,
    dim: i64,
    n: i64,
    x: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (study, x) = (study(call, Some(dim), None)?, call.output("x", x, extent(dim, n)?)?);
        study.sample(&mut call.work()?, seed.cast_unsigned(), x)
    })
}

/// A pair plot of the inputs at positions `first` and `second`, with `cells` cells a side and the
/// first varying fastest. The cells have equal prior probability, and cover the priors or, if `zoom`
/// is 1, what is left. `least` is the least implausibility found in each, and `depth` the share of
/// it that is left. `edges` has `cells` + 1 values for each of the two, so `n` is twice that.
///
/// Arrays: edges[n], least[cells * cells], depth[cells * cells].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_pair_grid(
    h: *mut emuq_handle,
    first: i64,
    second: i64,
    zoom: i32,
    cells: i64,
    n: i64,
    edges: *mut f64,
    least: *mut f64,
    depth: *mut f64,
) -> i32 {
    guard(h, |call| {
        let pair = [call.index("first", first)?, call.index("second", second)?];
        let (study, edges) =
            (study(call, None, None)?, call.output("edges", edges, count("n", n)?)?);
        let least = call.output("least", least, extent(cells, cells)?)?;
        let depth = call.output("depth", depth, least.len())?;
        study.pair_grid(&mut call.work()?, pair, zoom != 0, edges, least, depth)
    })
}
