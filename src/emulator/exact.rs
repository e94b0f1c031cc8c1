//! The exact Gaussian process as an emulator.

use super::kinds::Kind;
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
        write!(out, "{self}")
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
        match of {
            Of::Function => self.predict(work, x, mean, variance),
            Of::Run => self.predict_run(work, x, mean, variance),
        }
    }

    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        match of {
            Of::Function => self.quantile(work, p, x, out),
            Of::Run => self.run_quantile(work, p, x, out),
        }
    }

    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        self.normal_scores(work, x, y, scores)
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
        self.score_left_out(work, out.mean, out.variance, out.scores)?;
        out.observed.copy_from_slice(y);
        Ok(())
    }
}
