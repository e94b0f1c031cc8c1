//! Streaming a table of finished runs.

use crate::boundary::{self, count, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_ABC_TABLE, Kind};
use crate::rejection::EMUQ_CLOSEST;
use crate::text;
use core::ffi::c_char;
use emuq::abc::summaries::Scaling;
use emuq::abc::table::{Keep, Options, Shape, Table, Verdict};
use emuq::abc::{Adjustment, Distance};
use emuq::error::check_length;
use emuq::{Result, ensure};

/// The table shows no fault.
pub const EMUQ_ABC_TABLE_SOUND: i32 = 1;
/// It has a pass still to end.
pub const EMUQ_ABC_TABLE_READING: i32 = 2;
/// No run is within the tolerance.
pub const EMUQ_ABC_TABLE_EMPTY: i32 = 3;
/// An observed summary is outside the range of every run.
pub const EMUQ_ABC_TABLE_OUTSIDE: i32 = 4;
/// No summary varies.
pub const EMUQ_ABC_TABLE_CONSTANT: i32 = 5;
/// The adjustment reached beyond the accepted runs, or had too few of them.
pub const EMUQ_ABC_TABLE_EXTRAPOLATED: i32 = 6;
/// The closest runs are over a tenth of the table, and are not exact matches.
pub const EMUQ_ABC_TABLE_WIDE: i32 = 7;
/// Fewer than 100 runs were accepted.
pub const EMUQ_ABC_TABLE_FEW_DRAWS: i32 = 8;
/// Over a tenth of the runs failed.
pub const EMUQ_ABC_TABLE_MANY_FAILED: i32 = 9;

boundary::same_codes!(Verdict: Sound = EMUQ_ABC_TABLE_SOUND, Reading = EMUQ_ABC_TABLE_READING,
    Empty = EMUQ_ABC_TABLE_EMPTY, Outside = EMUQ_ABC_TABLE_OUTSIDE, Constant = EMUQ_ABC_TABLE_CONSTANT,
    Extrapolated = EMUQ_ABC_TABLE_EXTRAPOLATED, Wide = EMUQ_ABC_TABLE_WIDE,
    FewDraws = EMUQ_ABC_TABLE_FEW_DRAWS, ManyFailed = EMUQ_ABC_TABLE_MANY_FAILED);

impl Kind for Table<'_> {
    const CODE: i32 = EMUQ_KIND_ABC_TABLE;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// How to read a table. Start from `emuq_abc_table_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_abc_table_options {
    /// The most draws. The default, 0, keeps the closest 1% but from 100 to 1,000, or up to 1,000
    /// within a tolerance.
    pub draws: i64,
    /// Keep a fair sample of the runs whose distance is at most this; `EMUQ_CLOSEST` by default.
    pub tolerance: f64,
    /// The models to choose among; 1 by default. With more, a run's one parameter is the position
    /// of its model.
    pub models: i64,
    /// The runs in the table, which saves memory if it is small; by default 0, for unknown.
    pub runs: i64,
    /// How many of the nearest runs are held for the check of coverage; by default 0, for about 16
    /// a draw.
    pub pool: i64,
    /// How many runs are held at random, for scales and the other checks; 10,000 by default.
    pub pilot: i64,
    /// Keys the pilot and the breaking of ties.
    pub seed: i64,
    /// An `EMUQ_MAP_` code; automatic by default.
    pub scaling: i32,
    /// `EMUQ_DISTANCE_EUCLIDEAN`, the default, or `EMUQ_DISTANCE_MAXIMUM`.
    pub distance: i32,
    /// An `EMUQ_ADJUST_` code; none by default.
    pub adjustment: i32,
}

impl emuq_abc_table_options {
    fn shape(&self, parameters: i64, summaries: i64) -> Result<Shape> {
        let stated = |name, value| count(name, value).map(|value| Some(value).filter(|&n| n > 0));
        let draws = stated("draws", self.draws)?.unwrap_or(Shape::DRAWS);
        let usual =
            Shape::new(count("parameters", parameters)?, count("summaries", summaries)?, draws);
        let shape = Shape {
            models: count("models", self.models)?,
            pool: stated("pool", self.pool)?.unwrap_or(usual.pool),
            pilot: count("pilot", self.pilot)?,
            scaling: Scaling::from_code(self.scaling.into())?,
            adjustment: Adjustment::from_code(self.adjustment.into())?,
            ..usual
        };
        shape.for_runs(stated("runs", self.runs)?.unwrap_or(usize::MAX)).check()
    }
}

/// Where a table has got to.
#[repr(C)]
pub struct emuq_abc_table_info {
    /// The parameters of each run.
    pub parameters: i64,
    /// The summaries of each run.
    pub summaries: i64,
    /// The models to choose among, or 1.
    pub models: i64,
    /// The passes that have still to end.
    pub passes_left: i64,
    /// Runs in the table, failures included.
    pub runs: i64,
    /// Runs that failed.
    pub failed: i64,
    /// The number of draws.
    pub kept: i64,
    /// The share of all the runs that were acceptable, counting any beyond those kept.
    pub acceptance: f64,
    /// The stated tolerance, or the largest distance among the draws.
    pub tolerance: f64,
    /// Summaries that a fitted scaling left out, as constant or as combinations of the others.
    pub ignored: i64,
    /// The pseudo-observed data sets that `emuq_abc_table_coverage` uses.
    pub sets: i64,
    /// An `EMUQ_ABC_TABLE_` code.
    pub verdict: i32,
}

/// Refuses counts that are not those of the table's runs.
fn check_widths(table: &Table<'_>, parameters: i64, summaries: i64) -> Result<()> {
    check_length("a column of x", count("parameters", parameters)?, table.shape().parameters)?;
    check_length("a column of simulated", count("summaries", summaries)?, table.shape().summaries)
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_defaults(options: *mut emuq_abc_table_options) -> i32 {
    let shape = Shape::new(1, 1, Shape::DRAWS);
    let usual = emuq_abc_table_options {
        draws: 0,
        tolerance: EMUQ_CLOSEST,
        models: shape.models as i64,
        runs: 0,
        pool: 0,
        pilot: shape.pilot as i64,
        seed: 0,
        scaling: shape.scaling as i32,
        distance: Options::default().distance as i32,
        adjustment: shape.adjustment as i32,
    };
    boundary::defaults(options, usual)
}

/// The memory for a table of any length, and the scratch for every call on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_size(
    h: *mut emuq_handle,
    options: *const emuq_abc_table_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) =
            Table::sizes(call.value("options", options)?.shape(parameters, summaries)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts an empty table. The `priors` give the parameters' bounds, which adjustment respects.
/// `scale` divides each summary's difference, in place of a fitted scaling.
///
/// Arrays: priors[parameters] or null, observed[summaries], scale[summaries] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_init(
    h: *mut emuq_handle,
    options: *const emuq_abc_table_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(parameters, summaries)?;
        let priors = super::bounds(call, priors, shape.parameters)?;
        let observed = call.input("observed", observed, shape.summaries)?;
        let options = Options {
            keep: match (given.tolerance, given.draws) {
                (EMUQ_CLOSEST, 0) => Keep::Usual,
                (EMUQ_CLOSEST, _) => Keep::Closest,
                (tolerance, _) => Keep::Tolerance(tolerance),
            },
            distance: Distance::from_code(given.distance.into())?,
            scale: call.optional_input("scale", scale, shape.summaries)?.unwrap_or_default(),
            seed: given.seed.cast_unsigned(),
            first_model: call.origin,
        };
        Table::init(call.block_mut()?, shape, &options, priors, observed).map(drop)
    })
}

/// Reads the next `n` runs of this pass. A run with a summary that is not finite has failed, and is
/// counted. No result depends on how the table is cut into calls.
///
/// Arrays: x[parameters * n], simulated[summaries * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_add(
    h: *mut emuq_handle,
    parameters: i64,
    summaries: i64,
    n: i64,
    x: *const f64,
    simulated: *const f64,
) -> i32 {
    guard(h, |call| {
        let mut table = Table::view(call.block_mut()?)?;
        check_widths(&table, parameters, summaries)?;
        let x = call.input("x", x, extent(parameters, n)?)?;
        let simulated = call.input("simulated", simulated, extent(summaries, n)?)?;
        table.add(&mut call.work()?, x, simulated)
    })
}

/// Ends a pass. `again` gets 1 if the same runs must be added once more, and 0 when `emuq_draws`
/// and the checks are ready. A fitted scaling takes two passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_end_pass(h: *mut emuq_handle, again: *mut i32) -> i32 {
    guard(h, |call| {
        let (mut table, again) = (Table::view(call.block_mut()?)?, call.place("again", again)?);
        *again = table.end_pass(&mut call.work()?)?.into();
        Ok(())
    })
}

/// Says where a table has got to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_describe(
    h: *mut emuq_handle,
    info: *mut emuq_abc_table_info,
) -> i32 {
    guard(h, |call| {
        let table = Table::view(call.block_mut()?)?;
        let (shape, report) = (table.shape(), table.report());
        *call.place("info", info)? = emuq_abc_table_info {
            parameters: shape.parameters as i64,
            summaries: shape.summaries as i64,
            models: shape.models as i64,
            passes_left: report.passes_left as i64,
            runs: report.runs as i64,
            failed: report.failed as i64,
            kept: report.kept as i64,
            acceptance: report.acceptance,
            tolerance: report.tolerance,
            ignored: report.ignored as i64,
            sets: table.coverage_sets() as i64,
            verdict: report.verdict as i32,
        };
        Ok(())
    })
}

/// The verdict on a table as a plain sentence. `EMUQ_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = Table::view(call.block_mut()?)?.report();
        text::write(call, size, text, report)
    })
}

/// The runs behind the first `n` draws: their parameters before adjustment, their summaries, their
/// distances and their positions in the table. `scale` gets what divides each summary's difference.
///
/// Arrays: x[parameters * n] or null, simulated[summaries * n] or null, distances[n] or null, positions[n] or null, scale[summaries] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_table_accepted(
    h: *mut emuq_handle,
    parameters: i64,
    summaries: i64,
    n: i64,
    x: *mut f64,
    simulated: *mut f64,
    distances: *mut f64,
    positions: *mut f64,
    scale: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (table, wanted) = (Table::view(call.block_mut()?)?, count("n", n)?);
        check_widths(&table, parameters, summaries)?;
        let kept = table.accepted().len();
        ensure!(wanted <= kept, Shape, "n is {}, but only {} draws were kept", wanted, kept);
        let mut outputs = [
            call.optional_output("x", x, extent(parameters, n)?)?,
            call.optional_output("simulated", simulated, extent(summaries, n)?)?,
            call.optional_output("distances", distances, wanted)?,
            call.optional_output("positions", positions, wanted)?,
        ];
        if let Some(scale) = call.optional_output("scale", scale, table.scale().len())? {
            scale.copy_from_slice(table.scale());
        }
        for (index, run) in table.accepted().take(wanted).enumerate() {
            let position = (run.position + call.origin as u64) as f64;
            let parts = [run.parameters, run.summaries, &[run.distance], &[position]];
            for (to, from) in outputs.iter_mut().zip(parts) {
                to.iter_mut()
                    .for_each(|to| to[index * from.len()..][..from.len()].copy_from_slice(from));
            }
        }
        Ok(())
    })
}
