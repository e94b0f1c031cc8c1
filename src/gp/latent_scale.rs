//! The scale on which an emulator is Gaussian, for algorithms that need exact tail probabilities.

use super::Gp;
use super::block::{Parts, Reading};
use super::output::Output;
use crate::Result;

impl Gp<'_, f64> {
    /// The latent value of an output.
    pub(crate) fn latent_of(&self, y: f64) -> f64 {
        if y.is_finite() { self.output().latent(y) } else { y }
    }

    /// The inverse of [`Self::latent_of`], as a function that is cheap to call many times.
    pub(crate) fn restorer(&self) -> impl Fn(f64) -> f64 + use<> {
        let output = self.output();
        move |latent| output.restore(latent)
    }

    /// The emulator of the latent output, without the widening of its intervals.
    pub(crate) fn unbent(self) -> Self {
        Self { parts: Reading { output: &[], ..self.parts }, ..self }
    }

    /// Continues the output's transform along its tangent from the run nearest to its pole. The
    /// pole is only a guess, and would otherwise make every value beyond it seem impossible.
    pub(crate) fn forget_pole(block: &mut [u64]) -> Result<()> {
        let shape = Gp::<f64>::view(block)?.shape;
        let section = Parts::<f64>::carve(block, shape).output;
        let mut output = Output::read(section);
        if output.warp.bends() {
            output.warp.low = -(output.warp.rate * output.half).abs();
            output.knees[0] = libm::log1p(output.warp.low);
            output.write(section);
        }
        Ok(())
    }
}
