//! Outputs that each have an emulator of their own.

mod join;

use super::{MAX_OUTPUTS, check_draws, check_joint, check_results};
use crate::emulator::kinds::Kind;
use crate::emulator::tree::{Outline, TOP_RANK};
use crate::emulator::{Emulator, LeftOut, Of, Parts, Surrogate};
use crate::error::check_count;
use crate::gp::MAX_DIM;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};
use crate::real::check_finite;
use crate::rng::Stream;
use crate::{Result, Workspace, ensure, error};
use core::fmt;

/// What the layout of the composite's own object depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    dim: usize,
    outputs: usize,
    /// The most that any part has.
    runs: usize,
}

impl Shape {
    fn extents(self) -> [u64; 7] {
        [self.dim, self.outputs, self.runs, 0, 0, 0, 0].map(|extent| extent as u64)
    }
}

layout! {
    read as Reading;
    struct Own<T>(shape: Shape) {
        header: Header = [1],
        lower: T = [shape.dim],
        upper: T = [shape.dim],
    }
}

/// Independent outputs. Each part is an emulator of any kind, with its own runs.
#[derive(Clone, Copy)]
pub struct Independent<'m> {
    shape: Shape,
    own: Reading<'m, f64>,
    parts: Parts<'m>,
}

impl<'m> Independent<'m> {
    /// The only part, if there is just one.
    fn lone(&self) -> Option<Emulator<'m>> {
        if self.shape.outputs == 1 { { self.parts }.next()?.ok() } else { None }
    }

    /// Checks a call's arguments and scratch before any part writes a result.
    fn check(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        results: &[(&'static str, usize)],
    ) -> Result<()> {
        check_results(self, x, results)?;
        work.require(self.scratch_words())
    }
}

impl Object for Independent<'_> {
    const TAG: Tag = Tag::new::<f64>(b"ind");
    const NAME: &'static str = "an emulator of independent outputs";
    type Shape = Shape;

    fn read_shape(&[dim, outputs, runs, ..]: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            dim: check_count("dim", dim, 1, MAX_DIM)?,
            outputs: check_count("outputs", outputs, 1, MAX_OUTPUTS)?,
            runs: check_count("the number of runs", runs, 1, i32::MAX as usize)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Own::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, _: Shape) -> Result<()> {
        file.require_finite::<f64>(&["lower", "upper"])
    }
}

impl<'m> Kind<'m> for Independent<'m> {
    fn outline(Shape { dim, outputs, runs, .. }: Shape) -> Outline {
        Outline { dim, outputs, parts: outputs, rank: TOP_RANK, scratch: Parts::gather_words(runs) }
    }

    fn assemble(block: &'m [u64], parts: Parts<'m>) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, own: Reading::carve(block, shape), parts })
    }
}

impl Surrogate for Independent<'_> {
    fn dim(&self) -> usize {
        self.shape.dim
    }

    fn outputs(&self) -> usize {
        self.shape.outputs
    }

    fn runs(&self) -> usize {
        self.shape.runs
    }

    fn range(&self) -> (&[f64], &[f64]) {
        (self.own.lower, self.own.upper)
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        match self.lone() {
            Some(part) => part.summary(out),
            None => write!(out, "{} independent outputs", self.shape.outputs),
        }
    }

    fn scratch_words(&self) -> usize {
        Parts::gather_words(self.shape.runs) + self.parts.most(|part| part.scratch_words())
    }

    fn joint_words(&self, points: usize) -> usize {
        self.lone().map_or_else(|| self.parts.draw_words(points), |part| part.joint_words(points))
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.check(work, x, &[("mean", mean.len())])?;
        self.parts.mean_each(work, x, mean)
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        self.check(work, x, &[("mean", mean.len()), ("variance", variance.len())])?;
        self.parts.predict_each(work, of, x, mean, variance)
    }

    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        self.check(work, x, &[("the result", out.len())])?;
        self.parts.gather(work, (x, &[]), &mut [out], |part, work, x, [out, _]| {
            part.quantile(work, of, p, x, out)
        })
    }

    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        self.check(work, x, &[("y", y.len()), ("scores", scores.len())])?;
        check_finite("y", y)?;
        self.parts.gather(work, (x, y), &mut [scores], |part, work, x, [scores, y]| {
            part.normal_scores(work, x, y, scores)
        })
    }

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        if let Some(part) = self.lone() {
            return part.draw(work, x, stream, draws);
        }
        let points = check_draws(self, work, x, draws)?;
        self.parts.draw_each(work, (x, points), stream, (draws, self.shape.outputs))
    }

    fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let several = error!(Shape, "a joint covariance is for one output, so say which");
        self.lone().ok_or(several)?.covariance(work, x, mean, covariance)
    }

    fn covariance_of(
        &self,
        work: &mut Workspace<'_>,
        output: usize,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        check_joint(self, work, output, x)?;
        let mut own = self.parts.skip(output).take(1);
        own.try_for_each(|part| part?.covariance_of(work, 0, x, mean, covariance))
    }

    /// Each output's row has its part's own runs, and then NaN if another part has more.
    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        let Shape { outputs, runs, .. } = self.shape;
        out.check(runs.saturating_mul(outputs))?;
        let covered = self.parts.most(|part| part.runs()) <= runs;
        ensure!(covered, State, "a part has gained runs since it was joined; join the parts again");
        work.require(self.scratch_words())?;
        self.parts.leave_each_out(work, runs, out)
    }
}
