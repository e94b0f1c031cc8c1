//! The sparse Gaussian process as an emulator.

use super::kinds::Kind;
use super::tree::{Outline, Parts};
use super::{LeftOut, Of, Surrogate, Variant};
use crate::gp::sparse::{Extents, Sparse};
use crate::rng::Stream;
use crate::{Result, Workspace, error};
use core::fmt;

impl<'m> Kind<'m> for Sparse<'m> {
    fn outline(extents: Extents) -> Outline {
        Outline { parts: 1, rank: 1, ..Outline::leaf(extents.dim, extents.scratch_words()) }
    }

    fn assemble(block: &'m [u64], mut parts: Parts<'m>) -> Result<Self> {
        match parts.next().transpose()?.map(|part| part.variant()) {
            Some(Variant::Gp(basis)) => Self::with_basis(block, basis),
            _ => Err(error!(Shape, "a sparse emulator's part must be an exact one")),
        }
    }
}

impl Surrogate for Sparse<'_> {
    fn dim(&self) -> usize {
        self.extents().dim
    }

    fn runs(&self) -> usize {
        self.extents().runs
    }

    fn range(&self) -> (&[f64], &[f64]) {
        self.limits()
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        write!(out, "{self}")
    }

    fn scratch_words(&self) -> usize {
        self.words()
    }

    fn joint_words(&self, points: usize) -> usize {
        self.words_for(points)
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.means(work, x, mean)
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        self.moments(work, of == Of::Run, x, mean, variance)
    }

    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        self.quantiles(work, of == Of::Run, p, x, out)
    }

    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        self.scores(work, x, y, scores)
    }

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        self.draws(work, x, stream, draws)
    }

    fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        self.joint(work, x, mean, covariance)
    }

    /// The runs that the fit held out have the predictions made then, and all others have NaN.
    fn leave_one_out(&self, _: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        out.check(self.runs())?;
        for (index, array) in
            [out.observed, out.mean, out.variance, out.scores].into_iter().enumerate()
        {
            array.fill(f64::NAN);
            self.checks().for_each(|(run, check)| array[run] = check[index]);
        }
        Ok(())
    }
}
