//! The exact Gaussian process as an emulator.

use super::kinds::Kind;
use super::surrogate::standardise;
use super::tree::{Outline, Parts};
use super::{LeftOut, Of, Surrogate};
use crate::error::check_length;
use crate::gp::{Gp, Shape};
use crate::rng::Stream;
use crate::{Result, Workspace};
use core::fmt;

impl<'m> Kind<'m> for Gp<'m> {
    fn outline(shape: Shape) -> Outline {
        Outline::leaf(shape.dim, shape.likelihood_words())
    }

    fn assemble(block: &'m [u64], _: Parts<'m>) -> Result<Self> {
        Self::view(block)
    }
}

impl Surrogate for Gp<'_> {
    fn dim(&self) -> usize {
        self.shape().dim
    }

    fn runs(&self) -> usize {
        self.runs()
    }

    fn range(&self) -> (&[f64], &[f64]) {
        self.range()
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        write!(out, "{:?} kernel, {:?} trend", self.kernel(), self.shape().trend)
    }

    fn scratch_words(&self) -> usize {
        Self::outline(self.shape()).scratch
    }

    fn joint_words(&self, points: usize) -> usize {
        self.shape().joint_words(points)
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.mean(work, x, mean)
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        self.predict(work, x, mean, variance)?;
        if of == Of::Run {
            variance.iter_mut().for_each(|variance| *variance += self.nugget() + self.jitter());
        }
        Ok(())
    }

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        self.draw(work, x, stream, draws).map(drop)
    }

    fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        self.covariance(work, x, mean, covariance)
    }

    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        let y = self.training()?.1;
        check_length("observed", out.observed.len(), y.len())?;
        check_length("scores", out.scores.len(), y.len())?;
        self.leave_one_out(work, out.mean, out.variance)?;
        out.observed.copy_from_slice(y);
        for (run, score) in out.scores.iter_mut().enumerate() {
            *score = standardise(y[run], out.mean[run], libm::sqrt(out.variance[run]));
        }
        Ok(())
    }
}
