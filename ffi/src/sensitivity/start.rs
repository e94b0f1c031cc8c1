//! Starting a study, and answering it from an emulator.

use crate::boundary::{self, Call, bytes, count, defaults, guard};
use crate::dist::emuq_dist;
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use core::ffi::c_void;
use emuq::sensitivity::{Method, Options, Sampling, Shape, Study};
use emuq::{Result, emulator::Emulator};

/// First-order and total Sobol' indices, from `factors + 2` runs a row.
pub const EMUQ_METHOD_SOBOL: i32 = 1;
/// Main-effect curves, from `dim * points + 1` runs a row.
pub const EMUQ_METHOD_MAIN_EFFECTS: i32 = 2;
/// Morris screening, from `dim + 1` runs a row.
pub const EMUQ_METHOD_MORRIS: i32 = 3;

/// Scrambled Sobol' points. They are the more accurate, and their intervals are cautious.
pub const EMUQ_SAMPLING_SOBOL: i32 = 1;
/// Independent draws.
pub const EMUQ_SAMPLING_RANDOM: i32 = 2;

/// In place of a number of rows: 4,096 for Sobol' indices, 256 for main effects, 32 for Morris.
pub const EMUQ_USUAL_ROWS: i32 = -1;

boundary::same_codes!(Method:
    Sobol = EMUQ_METHOD_SOBOL,
    MainEffects = EMUQ_METHOD_MAIN_EFFECTS,
    Morris = EMUQ_METHOD_MORRIS,
);
boundary::same_codes!(Sampling: Sobol = EMUQ_SAMPLING_SOBOL, Random = EMUQ_SAMPLING_RANDOM);

/// How to run a sensitivity study. Start from `emuq_sensitivity_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_sensitivity_options {
    /// The sample size, best a power of two; `EMUQ_USUAL_ROWS` by default.
    pub rows: i64,
    /// Points on each main-effect curve; 21 by default.
    pub points: i64,
    /// Bootstrap resamples; 100 by default.
    pub resamples: i64,
    /// The probability of each interval; 0.95 by default.
    pub level: f64,
    /// Realisations that measure an emulator's own uncertainty; 100 by default, and 0 for none.
    pub realisations: i64,
    /// The most points in each of them; 768 by default.
    pub joint_points: i64,
    /// The most runs in a request, unless one row has more; 4,096 by default. The results do not
    /// depend on it.
    pub batch: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// An `EMUQ_METHOD_` code; Sobol' indices by default.
    pub method: i32,
    /// An `EMUQ_SAMPLING_` code; Sobol' points by default.
    pub sampling: i32,
}

impl emuq_sensitivity_options {
    fn shape(&self, dim: i64, outputs: i64, groups: i64) -> Result<Shape> {
        Shape {
            method: Method::from_code(self.method.into())?,
            dim: count("dim", dim)?,
            outputs: count("outputs", outputs)?,
            groups: count("groups", groups)?,
            points: count("points", self.points)?,
            batch: count("batch", self.batch)?,
            resamples: count("resamples", self.resamples)?,
        }
        .check()
    }

    fn checked<'a>(&self, members: &'a [i32]) -> Result<Options<'a>> {
        let usual = self.rows == EMUQ_USUAL_ROWS.into();
        Ok(Options {
            rows: if usual { None } else { Some(count("rows", self.rows)? as u64) },
            members,
            sampling: Sampling::from_code(self.sampling.into())?,
            level: self.level,
            realisations: count("realisations", self.realisations)? as u64,
            joint_points: count("joint_points", self.joint_points)? as u64,
            seed: self.seed.cast_unsigned(),
        })
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_defaults(options: *mut emuq_sensitivity_options) -> i32 {
    let (shape, usual) = (Shape::new(Method::Sobol, 1, 1), Options::default());
    let usual = emuq_sensitivity_options {
        rows: EMUQ_USUAL_ROWS.into(),
        points: shape.points as i64,
        resamples: shape.resamples as i64,
        level: usual.level,
        realisations: usual.realisations as i64,
        joint_points: usual.joint_points as i64,
        batch: shape.batch as i64,
        seed: 0,
        method: shape.method as i32,
        sampling: usual.sampling as i32,
    };
    defaults(options, usual)
}

/// The block and scratch of a study.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_size(
    h: *mut emuq_handle,
    options: *const emuq_sensitivity_options,
    dim: i64,
    outputs: i64,
    groups: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(dim, outputs, groups)?;
        let (block, scratch) = Study::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts a study, which asks to simulate under the independent `priors`. A failed run or a NaN is
/// refused, and stays open to be answered again. With 0 `groups`, each input is a factor. Otherwise
/// each group is, and its column of `members` has 1 for each input in it and 0 for the rest.
///
/// Arrays: priors[dim], members[dim * groups].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_init(
    h: *mut emuq_handle,
    options: *const emuq_sensitivity_options,
    dim: i64,
    priors: *const emuq_dist,
    outputs: i64,
    groups: i64,
    members: *const i32,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(dim, outputs, groups)?;
        let options = given.checked(call.input("members", members, shape.dim * shape.groups)?)?;
        let priors = call.input("priors", priors, shape.dim)?;
        Study::init(call.block_mut()?, shape, &options, priors)?;
        Study::attach(call);
        Ok(())
    })
}

unsafe fn source<'a>(call: &Call, size: i64, block: *const c_void) -> Result<Emulator<'a>> {
    Emulator::view(call.other_block("emulator", block.cast(), size)?)
}

/// The scratch that `emuq_sensitivity_emulate` needs.
///
/// Arrays: emulator[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_emulate_size(
    h: *mut emuq_handle,
    size: i64,
    emulator: *const c_void,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let study = Study::view(call.block_mut()?)?;
        let place = call.place("scratch_size", scratch_size)?;
        *place = bytes(study.emulate_words(&*source(call, size, emulator)?))?;
        Ok(())
    })
}

/// Answers the whole of the handle's new study from the emulator whose block is `emulator`. The
/// intervals then allow for the emulator's own uncertainty.
///
/// Arrays: emulator[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sensitivity_emulate(
    h: *mut emuq_handle,
    size: i64,
    emulator: *const c_void,
) -> i32 {
    guard(h, |call| {
        let (mut study, mut work) = (Study::view(call.block_mut()?)?, call.work()?);
        study.emulate(&mut work, &*source(call, size, emulator)?)
    })
}
