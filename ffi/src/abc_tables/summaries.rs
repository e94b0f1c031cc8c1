//! A fitted map of the summaries.

use super::verdict::{checking, emuq_abc_check};
use crate::boundary::{self, count, extent, guard};
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_SUMMARY_MAP, Kind};
use emuq::Result;
use emuq::abc::summaries::{Scaling, Shape, SummaryMap};
use emuq::error::check_length;

/// Robust, unless a table is given a tolerance or a scale.
pub const EMUQ_MAP_AUTOMATIC: i32 = 0;
/// The summaries keep their own units.
pub const EMUQ_MAP_NONE: i32 = 1;
/// Each summary is divided by 1.4826 times its median absolute deviation.
pub const EMUQ_MAP_ROBUST: i32 = 2;
/// The summaries are whitened, so that Euclidean distance is Mahalanobis distance.
pub const EMUQ_MAP_MAHALANOBIS: i32 = 3;
/// The summaries are replaced by a linear prediction of each parameter, over its standard deviation.
pub const EMUQ_MAP_LEARNED: i32 = 4;

boundary::same_codes!(Scaling: None = EMUQ_MAP_NONE, Robust = EMUQ_MAP_ROBUST,
    Mahalanobis = EMUQ_MAP_MAHALANOBIS, Learned = EMUQ_MAP_LEARNED; Automatic = EMUQ_MAP_AUTOMATIC);

impl Kind for SummaryMap<'_> {
    const CODE: i32 = EMUQ_KIND_SUMMARY_MAP;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), 0)
    }
}

/// What a map is.
#[repr(C)]
pub struct emuq_summary_map_info {
    /// The summaries that it reads.
    pub summaries: i64,
    /// Those that it writes: as many, or one for each parameter if it is learned.
    pub outputs: i64,
    /// An `EMUQ_MAP_` code.
    pub scaling: i32,
}

fn shape(scaling: i32, parameters: i64, summaries: i64) -> Result<Shape> {
    let scaling = Scaling::from_code(scaling.into())?;
    let (parameters, summaries) =
        (count("parameters", parameters)?, count("summaries", summaries)?);
    Shape { scaling, parameters, summaries }.check()
}

/// The memory that `emuq_summary_map_fit` needs. Applying a map needs no scratch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_summary_map_size(
    h: *mut emuq_handle,
    scaling: i32,
    parameters: i64,
    summaries: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = shape(scaling, parameters, summaries)?;
        let scratch = shape.fit_words(count("n", n)?);
        call.sizes((block_size, shape.block_words()), (scratch_size, scratch))
    })
}

/// Fits an `EMUQ_MAP_` to `n` pilot runs, leaving out those with a summary that is not finite. Only
/// a learned map reads `x`; for the others `parameters` may be 0.
///
/// Arrays: x[parameters * n], simulated[summaries * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_summary_map_fit(
    h: *mut emuq_handle,
    scaling: i32,
    parameters: i64,
    summaries: i64,
    n: i64,
    x: *const f64,
    simulated: *const f64,
) -> i32 {
    guard(h, |call| {
        let shape = shape(scaling, parameters, summaries)?;
        let x = call.input("x", x, extent(parameters, n)?)?;
        let simulated = call.input("simulated", simulated, extent(summaries, n)?)?;
        SummaryMap::fit(call.block_mut()?, &mut call.work()?, shape, x, simulated).map(drop)
    })
}

/// Maps `n` columns of summaries. Map the observed ones too. A failed run stays a failed run.
///
/// Arrays: simulated[summaries * n], mapped[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_summary_map_apply(
    h: *mut emuq_handle,
    summaries: i64,
    outputs: i64,
    n: i64,
    simulated: *const f64,
    mapped: *mut f64,
) -> i32 {
    guard(h, |call| {
        let map = SummaryMap::view(call.block()?)?;
        check_length(
            "a column of simulated",
            count("summaries", summaries)?,
            map.shape().summaries,
        )?;
        check_length("a column of mapped", count("outputs", outputs)?, map.shape().outputs())?;
        let simulated = call.input("simulated", simulated, extent(summaries, n)?)?;
        map.apply(call.level()?, simulated, call.output("mapped", mapped, extent(outputs, n)?)?)
    })
}

/// Says what a map is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_summary_map_describe(
    h: *mut emuq_handle,
    info: *mut emuq_summary_map_info,
) -> i32 {
    guard(h, |call| {
        let shape = SummaryMap::view(call.block()?)?.shape();
        *call.place("info", info)? = emuq_summary_map_info {
            summaries: shape.summaries as i64,
            outputs: shape.outputs() as i64,
            scaling: shape.scaling as i32,
        };
        Ok(())
    })
}

/// Each summary's median and robust scale, which is infinite for a constant; for a learned map, the
/// share of each parameter's variance that it explains; and whether the summaries are of use.
///
/// Arrays: centre[summaries] or null, scale[summaries] or null, explained[outputs] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_summary_map_read(
    h: *mut emuq_handle,
    summaries: i64,
    outputs: i64,
    centre: *mut f64,
    scale: *mut f64,
    explained: *mut f64,
    check: *mut emuq_abc_check,
) -> i32 {
    checking(h, check, &mut |call| {
        let map = SummaryMap::view(call.block()?)?;
        let mut copy = |name, to, length, from: &'_ [f64]| -> Result<Option<&mut [f64]>> {
            let to = call.optional_output(name, to, count(name, length)?)?;
            check_length(name, to.as_ref().map_or(from.len(), |to| to.len()), from.len())
                .map(|()| to)
        };
        let copies = [
            (copy("centre", centre, summaries, map.centre())?, map.centre()),
            (copy("scale", scale, summaries, map.scale())?, map.scale()),
            (copy("explained", explained, outputs, map.explained())?, map.explained()),
        ];
        for (to, from) in copies {
            to.into_iter().for_each(|to| to.copy_from_slice(from));
        }
        Ok(map.verdict())
    })
}
