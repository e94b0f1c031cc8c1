//! Calls that work on every kind of emulator in double precision.

mod inspect;

mod predict;

mod independent;

use crate::boundary::Call;
use emuq::{Result, emulator::Emulator, ensure};

/// The emulator in the handle's block, which must have these numbers of inputs and outputs.
pub unsafe fn emulator<'a>(call: &mut Call, dim: i64, outputs: i64) -> Result<Emulator<'a>> {
    let emulator = Emulator::view(call.block()?)?;
    for (name, given, own) in
        [("dim", dim, emulator.dim()), ("outputs", outputs, emulator.outputs())]
    {
        ensure!(given == own as i64, Shape, "{} is {}, but the emulator has {}", name, given, own);
    }
    Ok(emulator)
}
