//! Stochastic differential equations, one step at a time.

use crate::boundary::{bytes, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_runs;
use emuq::ensure;
use emuq::sde::{Bridge, Leg, Sde, Slopes};

/// How to integrate. Start from `emuq_sde_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_sde_options {
    /// The length of every step but an interval's last, which is shortened. It has no default.
    pub step: f64,
    /// 1 gives neighbouring particles opposite noise, which halves its cost. A filter's likelihood
    /// stays unbiased, but the paths are not independent. 0 by default.
    pub antithetic: i32,
}

impl emuq_sde_options {
    fn sde<'a>(&self, sigma: &'a [f64]) -> Sde<'a> {
        Sde { sigma, step: self.step, antithetic: self.antithetic != 0 }
    }
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sde_defaults(options: *mut emuq_sde_options) -> i32 {
    defaults(options, emuq_sde_options { step: 0.0, antithetic: 0 })
}

/// The scratch for `emuq_sde_step` on states of `dim` components. It needs no block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sde_step_size(
    h: *mut emuq_handle,
    dim: i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        *call.place("scratch_size", scratch_size)? =
            bytes(Sde::scratch_words(count("dim", dim)?, 1))?;
        Ok(())
    })
}

/// The steps that cross the longest of some intervals.
///
/// Arrays: interval[intervals].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sde_count(
    h: *mut emuq_handle,
    options: *const emuq_sde_options,
    intervals: i64,
    interval: *const f64,
    steps: *mut i64,
) -> i32 {
    guard(h, |call| {
        let interval = call.input("interval", interval, count("intervals", intervals)?)?;
        let found = call.value("options", options)?.sde(&[]).steps(interval)?;
        *call.place("steps", steps)? = found as i64;
        Ok(())
    })
}

/// One Euler-Maruyama step of dX = drift dt + sigma dW for `n` particles, after `taken` steps of
/// their interval. `intervals` is 1 or `n`, and a particle that has crossed its own stays where it is.
/// Give every step of an interval the same `runs`, and each interval its own.
///
/// `scale` holds factors of `sigma`, for noise that depends on the state. A component whose `target`
/// is not NaN is steered towards it, as an observation at the end with error `sd`, and its scale
/// must be 1. The sum of `log_weight` over the interval's steps undoes the steering.
///
/// Arrays: sigma[dim], interval[intervals], target[dim] or null, sd[dim] or null, x[dim * n],
/// drift[dim * n], scale[dim * n] or null, moved[dim * n], log_weight[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_sde_step(
    h: *mut emuq_handle,
    options: *const emuq_sde_options,
    runs: *const emuq_runs,
    taken: i64,
    dim: i64,
    sigma: *const f64,
    intervals: i64,
    interval: *const f64,
    target: *const f64,
    sd: *const f64,
    n: i64,
    x: *const f64,
    drift: *const f64,
    scale: *const f64,
    moved: *mut f64,
    log_weight: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (length, dim) = (extent(dim, n)?, count("dim", dim)?);
        let sde = call.value("options", options)?.sde(call.input("sigma", sigma, dim)?);
        let (target, sd) =
            (call.optional_input("target", target, dim)?, call.optional_input("sd", sd, dim)?);
        ensure!(target.is_some() == sd.is_some(), Pointer, "target and sd must be given together");
        let leg = Leg {
            interval: call.input("interval", interval, count("intervals", intervals)?)?,
            bridge: target.zip(sd).map(|(target, sd)| Bridge { target, sd }),
            runs: call.value("runs", runs)?.into(),
        };
        let present = Slopes {
            x: call.input("x", x, length)?,
            drift: call.input("drift", drift, length)?,
            scale: call.optional_input("scale", scale, length)?,
        };
        let moved = call.output("moved", moved, length)?;
        let weights = call.optional_output("log_weight", log_weight, n as usize)?;
        let place = (&leg, count("taken", taken)?);
        sde.step(&mut call.work()?, place, present, moved, weights.unwrap_or_default())
    })
}
