//! Calls that work on every kind of emulator in double precision.

mod fit;

mod inspect;

mod predict;

mod names;

mod independent;

mod shared;

mod components;

mod regimes;

mod informed;
mod stochastic;

use crate::boundary::{Call, count, extent};
use crate::gp::fit::emuq_gp_options;
use core::ffi::c_void;
use emuq::emulator::{Emulator, Plan};
use emuq::gp::{ESTIMATE, Shape};
use emuq::{Result, ensure};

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

/// Blocks laid end to end.
unsafe fn blocks<'a>(
    call: &mut Call,
    name: &'static str,
    size: i64,
    start: *const c_void,
) -> Result<&'a [u64]> {
    ensure!(size % 8 == 0, Shape, "{} has {} bytes, but blocks are a multiple of 8", name, size);
    call.input(name, start.cast(), count("size", size)? / 8)
}

/// The arrays of a fit to many outputs.
struct Runs<'a> {
    x: &'a [f64],
    y: &'a [f64],
    lengthscale: &'a [f64],
}

impl Runs<'_> {
    unsafe fn new(
        call: &mut Call,
        [dim, outputs, n]: [i64; 3],
        [x, y, lengthscale]: [*const f64; 3],
    ) -> Result<Self> {
        let lengthscale = call.optional_input("lengthscale", lengthscale, count("dim", dim)?)?;
        Ok(Self {
            x: call.input("x", x, extent(dim, n)?)?,
            y: call.input("y", y, count("outputs", outputs)?.saturating_mul(count("n", n)?))?,
            lengthscale: lengthscale.unwrap_or(&[ESTIMATE]),
        })
    }
}

impl emuq_gp_options {
    /// The shape of a composite's part, which can never gain runs.
    fn part_shape(&self, dim: i64, n: i64) -> Result<Shape> {
        ensure!(self.capacity == 0, Value, "capacity must be 0, since a part cannot gain runs");
        Ok(Plan::new(self.unchecked_shape(dim, n)?).check()?.shape)
    }
}
