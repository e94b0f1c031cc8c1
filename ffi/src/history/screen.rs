//! Scoring and screening candidates through emulators.

use crate::boundary::{Call, count, defaults, extent, guard};
use crate::gp::check_dim;
use crate::handle::emuq_handle;
use core::{ffi::c_void, slice};
use emuq::history::{self, Observation, Rule, Target};
use emuq::{Real, Result, gp::Gp};

/// An emulator of one output, with the observation of that output.
#[repr(C)]
pub struct emuq_target {
    /// The emulator's block.
    pub block: *const c_void,
    /// Its size in bytes.
    pub block_size: i64,
    /// What was measured.
    pub observed: f64,
    /// The variance of the measurement's error.
    pub observation_variance: f64,
    /// The variance of the simulator's discrepancy from reality.
    pub discrepancy_variance: f64,
}

/// `emuq_target` in single precision.
#[repr(C)]
pub struct emuq_target_f32 {
    pub block: *const c_void,
    pub block_size: i64,
    pub observed: f32,
    pub observation_variance: f32,
    pub discrepancy_variance: f32,
}

/// The layout that both precisions share.
#[repr(C)]
struct AnyTarget<T> {
    block: *const u64,
    block_size: i64,
    values: [T; 3],
}

/// A point is kept if its `nth` largest implausibility is at most `cutoff`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_screen_options {
    /// 3 by default.
    pub cutoff: f64,
    /// 1, the largest, by default.
    pub nth: i64,
}

#[inline(never)]
fn check_emulator<T: Real>(block: &[u64], dim: i64) -> Result<()> {
    check_dim(&Gp::<T>::view(block)?, dim)
}

/// Checks each target, after every array that the call writes.
unsafe fn checked<'a, T: Real>(
    call: &'a mut Call,
    outputs: i64,
    targets: *const AnyTarget<T>,
    dim: i64,
) -> Result<impl ExactSizeIterator<Item = Target<'a, T>> + Clone> {
    let (targets, call) = (call.input("targets", targets, count("outputs", outputs)?)?, &*call);
    for target in targets {
        check_emulator::<T>(
            call.other_block("a target's block", target.block, target.block_size)?,
            dim,
        )?;
    }
    Ok(targets.iter().map(|target| {
        let [value, variance, discrepancy] = target.values;
        let block = slice::from_raw_parts(target.block, target.block_size as usize / 8);
        let Ok(emulator) = Gp::view(block) else { unreachable!() };
        Target { emulator, observation: Observation { value, variance, discrepancy } }
    }))
}

unsafe fn score<T: Real>(
    h: *mut emuq_handle,
    (outputs, targets): (i64, *const AnyTarget<T>),
    (dim, n, x): (i64, i64, *const T),
    scores: *mut T,
) -> i32 {
    guard(h, |call| {
        let (x, mut work) = (call.input("x", x, extent(dim, n)?)?, call.work()?);
        let scores =
            call.output("scores", scores, count("outputs", outputs)?.saturating_mul(n as usize))?;
        history::scores(&mut work, checked(call, outputs, targets, dim)?, x, scores)
    })
}

unsafe fn screen<T: Real>(
    h: *mut emuq_handle,
    options: *const emuq_screen_options,
    (outputs, targets): (i64, *const AnyTarget<T>),
    (dim, n, x): (i64, i64, *const T),
    (keep, kept): (*mut i32, *mut i64),
) -> i32 {
    guard(h, |call| {
        let options = call.value("options", options)?;
        let rule = Rule { cutoff: T::of(options.cutoff), nth: count("nth", options.nth)? };
        let (x, mut work) = (call.input("x", x, extent(dim, n)?)?, call.work()?);
        let (keep, kept) = (call.output("keep", keep, n as usize)?, call.place("kept", kept)?);
        *kept = history::screen(&mut work, checked(call, outputs, targets, dim)?, rule, x, keep)?
            as i64;
        Ok(())
    })
}

/// The implausibility of each target at each point. It uses no block of the handle's, and as much
/// scratch as prediction with the largest emulator.
///
/// Arrays: targets[outputs], x[dim * n], scores[outputs * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_match_scores(
    h: *mut emuq_handle,
    outputs: i64,
    targets: *const emuq_target,
    dim: i64,
    n: i64,
    x: *const f64,
    scores: *mut f64,
) -> i32 {
    score(h, (outputs, targets.cast()), (dim, n, x), scores)
}

/// `emuq_match_scores` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_match_scores_f32(
    h: *mut emuq_handle,
    outputs: i64,
    targets: *const emuq_target_f32,
    dim: i64,
    n: i64,
    x: *const f32,
    scores: *mut f32,
) -> i32 {
    score(h, (outputs, targets.cast()), (dim, n, x), scores)
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_screen_defaults(options: *mut emuq_screen_options) -> i32 {
    let Rule { cutoff, nth } = Rule::default();
    defaults(options, emuq_screen_options { cutoff, nth: nth as i64 })
}

/// Sets `keep` to 1 for each point that is not ruled out, and to 0 for the rest. It stops early where
/// it can, but makes exactly the decisions that `emuq_match_scores` would, with the same memory.
///
/// Arrays: targets[outputs], x[dim * n], keep[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_screen(
    h: *mut emuq_handle,
    options: *const emuq_screen_options,
    outputs: i64,
    targets: *const emuq_target,
    dim: i64,
    n: i64,
    x: *const f64,
    keep: *mut i32,
    kept: *mut i64,
) -> i32 {
    screen(h, options, (outputs, targets.cast()), (dim, n, x), (keep, kept))
}

/// `emuq_screen` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_screen_f32(
    h: *mut emuq_handle,
    options: *const emuq_screen_options,
    outputs: i64,
    targets: *const emuq_target_f32,
    dim: i64,
    n: i64,
    x: *const f32,
    keep: *mut i32,
    kept: *mut i64,
) -> i32 {
    screen(h, options, (outputs, targets.cast()), (dim, n, x), (keep, kept))
}
