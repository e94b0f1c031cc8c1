//! Starting a study, and giving it old runs.

use super::study;
use crate::boundary::{self, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_WAVES, Kind};
use crate::protocol::Driven;
use core::ffi::c_void;
use emuq::Result;
use emuq::error::check_length;
use emuq::history::{Design, Goal, Options, Results, Scoring, Shape, Study};

/// gap / (sd + emulator sd): a point is ruled out only if it is outside the match band by more than
/// the emulator's uncertainty.
pub const EMUQ_SCORING_BAND: i32 = 1;
/// gap / sqrt(sd^2 + emulator sd^2), which also rules out matches near the band's edges.
pub const EMUQ_SCORING_CLASSICAL: i32 = 2;

/// Space-filling and match-seeking by turns, and mostly match-seeking in the last wave.
pub const EMUQ_DESIGN_MIXED: i32 = 1;
/// As far as possible from the other runs.
pub const EMUQ_DESIGN_SPACE_FILLING: i32 = 2;
/// Likely to match, and apart from the other runs.
pub const EMUQ_DESIGN_MATCH_SEEKING: i32 = 3;
/// Expected to say most about which points match.
pub const EMUQ_DESIGN_ENTROPY: i32 = 4;

boundary::same_codes!(Scoring: Band = EMUQ_SCORING_BAND, Classical = EMUQ_SCORING_CLASSICAL);
boundary::same_codes!(Design:
    Mixed = EMUQ_DESIGN_MIXED,
    SpaceFilling = EMUQ_DESIGN_SPACE_FILLING,
    MatchSeeking = EMUQ_DESIGN_MATCH_SEEKING,
    Entropy = EMUQ_DESIGN_ENTROPY,
);

/// What an output should match. A measured value is both limits. A bound has one infinite limit,
/// and an output with no target has two.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_goal {
    /// The least value that hits the target.
    pub lower: f64,
    /// The greatest.
    pub upper: f64,
    /// The standard deviation of the observation's error.
    pub sd: f64,
    /// The standard deviation of the simulator's discrepancy from reality.
    pub discrepancy: f64,
}

/// How to match in waves. Start from `emuq_waves_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_waves_options {
    /// The most waves of new runs; 4 by default.
    pub waves: i64,
    /// The runs in each, replicates included; 0, the default, means ten points for each input.
    pub runs_per_wave: i64,
    /// The runs at each point; 1 by default, and more for a stochastic simulator.
    pub replicates: i64,
    /// Room for old runs in wave 0; none by default.
    pub imported: i64,
    /// The most points in an emulator; 0, the default, means all, up to 1,000.
    pub training: i64,
    /// The uniform samples that stand for what is left; 0, the default, means 4,000.
    pub particles: i64,
    /// The study stops once it has this many matches; 0, the default, sets no such number.
    pub matches: i64,
    /// A wave rules a point out by its nth largest score; 1 by default.
    pub nth: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// The half-width of the match band, and the most implausibility that is kept; 3 by default.
    pub cutoff: f64,
    /// An `EMUQ_SCORING_` code; the band by default.
    pub scoring: i32,
    /// An `EMUQ_DESIGN_` code; mixed by default.
    pub design: i32,
    /// 1, the default, to stop once the emulators no longer improve.
    pub stop_early: i32,
    /// 1, the default, to widen a wave once later emulators predict matches that it ruled out.
    pub revise: i32,
}

impl emuq_waves_options {
    fn shape(&self, dim: i64, outputs: i64) -> Result<Shape> {
        let (dim, replicates) = (count("dim", dim)?, count("replicates", self.replicates)?);
        let runs = count("runs_per_wave", self.runs_per_wave)?;
        Shape {
            dim,
            outputs: count("outputs", outputs)?,
            waves: count("waves", self.waves)?,
            runs_per_wave: if runs == 0 { Shape::usual_runs(dim, replicates) } else { runs },
            imported: count("imported", self.imported)?,
            replicates,
            training: count("training", self.training)?,
            particles: count("particles", self.particles)?,
        }
        .check()
    }

    fn checked(&self) -> Result<Options> {
        Ok(Options {
            seed: self.seed.cast_unsigned(),
            scoring: Scoring::from_code(self.scoring.into())?,
            cutoff: self.cutoff,
            nth: count("nth", self.nth)?,
            design: Design::from_code(self.design.into())?,
            matches: count("matches", self.matches)? as u64,
            stop_early: self.stop_early != 0,
            revise: self.revise != 0,
        })
    }
}

impl Kind for Study<'_> {
    const CODE: i32 = EMUQ_KIND_WAVES;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_defaults(options: *mut emuq_waves_options) -> i32 {
    let usual = Options::default();
    let usual = emuq_waves_options {
        waves: Shape::USUAL_WAVES as i64,
        runs_per_wave: 0,
        replicates: 1,
        imported: 0,
        training: 0,
        particles: 0,
        matches: usual.matches as i64,
        nth: usual.nth as i64,
        seed: 0,
        cutoff: usual.cutoff,
        scoring: usual.scoring as i32,
        design: usual.design as i32,
        stop_early: usual.stop_early.into(),
        revise: usual.revise.into(),
    };
    defaults(options, usual)
}

/// The block of a study, and scratch for any call on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_size(
    h: *mut emuq_handle,
    options: *const emuq_waves_options,
    dim: i64,
    outputs: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) = Study::sizes(call.value("options", options)?.shape(dim, outputs)?);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts a study, which asks to simulate one wave at a time. An output that is NaN is missing, and
/// the run's others are kept. The first ask after a wave fits its emulators.
///
/// Arrays: priors[dim], goals[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_init(
    h: *mut emuq_handle,
    options: *const emuq_waves_options,
    dim: i64,
    priors: *const emuq_dist,
    outputs: i64,
    goals: *const emuq_goal,
) -> i32 {
    const { assert!(size_of::<emuq_goal>() == size_of::<Goal>()) };
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, options) = (given.shape(dim, outputs)?, given.checked()?);
        let priors = call.priors(priors, shape.dim)?;
        let goals = call.input("goals", goals.cast::<Goal>(), shape.outputs)?;
        Study::init(call.block_mut()?, shape, &options, priors, goals)?;
        Study::attach(call);
        Ok(())
    })
}

/// Adds finished runs before the first ask, with NaN for missing outputs and replicates next to
/// each other. They join wave 0, or if `as_wave` is 1 are the whole of the next wave.
///
/// Arrays: x[dim * n], y[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_import(
    h: *mut emuq_handle,
    as_wave: i32,
    dim: i64,
    outputs: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
) -> i32 {
    guard(h, |call| {
        let (x, y) =
            (call.input("x", x, extent(dim, n)?)?, call.input("y", y, extent(outputs, n)?)?);
        let mut study = Study::view(call.block_mut()?)?;
        check_length("each input", count("dim", dim)?, study.results().shape().dim)?;
        if as_wave == 0 { study.import(x, y) } else { study.import_wave(x, y) }
    })
}

/// Gives a new study all the runs of the one whose block is `old`, so as to change its targets or
/// add waves. They keep their waves if those fit, and otherwise all become wave 0.
///
/// Arrays: old[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_adopt(
    h: *mut emuq_handle,
    size: i64,
    old: *const c_void,
) -> i32 {
    guard(h, |call| {
        let mut study = Study::view(call.block_mut()?)?;
        study.adopt(&Results::view(call.other_block("old", old.cast(), size)?)?)
    })
}

/// Each output's goal, and the lowest and highest value that match it.
///
/// Arrays: goals[outputs], lowest[outputs], highest[outputs].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_waves_goals(
    h: *mut emuq_handle,
    outputs: i64,
    goals: *mut emuq_goal,
    lowest: *mut f64,
    highest: *mut f64,
) -> i32 {
    guard(h, |call| {
        let study = study(call, None, Some(outputs))?;
        let (all, cutoff) = (study.goals(), study.options().cutoff);
        let goals = call.output("goals", goals.cast::<Goal>(), all.len())?;
        let lowest = call.output("lowest", lowest, all.len())?;
        let highest = call.output("highest", highest, all.len())?;
        goals.copy_from_slice(all);
        for (output, goal) in all.iter().enumerate() {
            [lowest[output], highest[output]] = goal.band(cutoff);
        }
        Ok(())
    })
}
