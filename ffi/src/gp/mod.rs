//! Gaussian-process emulators.

pub mod fit;

mod predict;

mod inspect;

mod export;

use crate::boundary::Call;
use emuq::{Real, Result, ensure, gp::Gp};

/// Refuses points whose size is not the emulator's.
pub fn check_dim<T: Real>(gp: &Gp<'_, T>, dim: i64) -> Result<()> {
    let inputs = gp.shape().dim;
    ensure!(dim == inputs as i64, Shape, "dim is {}, but the emulator has {} inputs", dim, inputs);
    Ok(())
}

/// The emulator in the handle's block, which must have `dim` inputs.
#[inline(always)]
unsafe fn emulator<'a, T: Real>(call: &mut Call, dim: i64) -> Result<Gp<'a, T>> {
    let gp = Gp::view(call.block()?)?;
    check_dim(&gp, dim).map(|()| gp)
}
