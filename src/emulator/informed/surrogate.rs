//! The interface that every emulator has. It speaks only of points, so an emulator with the user's
//! own mean or basis refuses all of it but leave-one-out errors.

use super::{Functionals, Informed, Shape};
use crate::emulator::kinds::Kind;
use crate::emulator::tree::{Outline, Parts};
use crate::emulator::{LeftOut, Of, Surrogate};
use crate::error::check_length;
use crate::gp::standardise;
use crate::rng::Stream;
use crate::{Result, Workspace};
use core::fmt;

impl<'m> Kind<'m> for Informed<'m> {
    fn outline(shape: Shape) -> Outline {
        Outline::leaf(shape.dim, shape.scratch_words())
    }

    fn assemble(block: &'m [u64], _: Parts<'m>) -> Result<Self> {
        Self::view(block)
    }
}

impl Informed<'_> {
    fn at<'x>(&self, x: &'x [f64]) -> Functionals<'x> {
        Functionals::values(self.shape.dim, x)
    }
}

impl Surrogate for Informed<'_> {
    fn dim(&self) -> usize {
        self.shape.dim
    }

    fn runs(&self) -> usize {
        self.shape.runs
    }

    fn range(&self) -> (&[f64], &[f64]) {
        (self.parts.lower, self.parts.upper)
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        write!(out, "{} kernel, {} trend", self.kernel.name(), self.shape.trend.name())?;
        let others = self.parts.knowledge[self.shape.runs..].iter();
        for (count, one, many) in [
            (usize::from(self.has_mean()), "mean function", ""),
            (self.shape.basis, "basis function", "basis functions"),
            (others.filter(|known| known.is_equality()).count(), "equality", "equalities"),
            (self.bounds().count(), "inequality", "inequalities"),
        ] {
            if count > 0 {
                write!(out, ", {count} {}", if count == 1 { one } else { many })?;
            }
        }
        Ok(())
    }

    fn scratch_words(&self) -> usize {
        self.shape.scratch_words()
    }

    fn joint_words(&self, points: usize) -> usize {
        self.shape.joint_words(points)
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.predict(work, &self.at(x), mean, None)
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        self.predict(work, &self.at(x), mean, Some(variance))?;
        let noise = self.nugget() + self.jitter() * self.variance();
        variance.iter_mut().filter(|_| of == Of::Run).for_each(|variance| *variance += noise);
        Ok(())
    }

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        self.draw(work, &self.at(x), stream, draws)
    }

    fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        self.covariance(work, &self.at(x), mean, covariance)
    }

    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        check_length("observed", out.observed.len(), self.shape.runs)?;
        check_length("scores", out.scores.len(), self.shape.runs)?;
        self.leave_one_out(work, out.mean, out.variance)?;
        for (run, known) in self.parts.knowledge[..self.shape.runs].iter().enumerate() {
            out.observed[run] = known.low;
            out.scores[run] = standardise(known.low, out.mean[run], libm::sqrt(out.variance[run]));
        }
        Ok(())
    }
}
