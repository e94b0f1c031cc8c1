//! Outputs that share one correlation matrix, each with its own trend and variance.
//!
//! The one part is a Gaussian process of variance 1, fitted to zeros at the same runs. It holds the
//! factor, and its variances, covariances and draws are every output's up to scale. So an output
//! adds only its n weights, to the block and to the cost of a prediction.

mod fit;
mod likelihood;

pub use fit::SharedOptions;

use super::{MAX_OUTPUTS, check_draws, check_joint, each::draw_batch, row_of};
use crate::emulator::kinds::Kind;
use crate::emulator::surrogate::{mapping_words, standardise};
use crate::emulator::tree::{Outline, TOP_RANK};
use crate::emulator::{Emulator, LeftOut, Of, Parts, Surrogate, Variant};
use crate::error::check_count;
use crate::field::Correlation;
use crate::gp::{Gp, MAX_DIM, MAX_RUNS};
use crate::linalg::{TILE, add_combinations};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};
use crate::rng::Stream;
use crate::simd::dispatch;
use crate::{Level, Result, Workspace, error};
use bytemuck::cast_slice_mut;
use core::fmt;

/// Points whose correlations are held at a time.
const CHUNK: usize = 2 * TILE;

/// What the layout of the composite's own object depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    dim: usize,
    outputs: usize,
    runs: usize,
    /// Of the trend.
    terms: usize,
}

impl Shape {
    /// Each output's weights: one for each run, and then the trend's coefficients.
    const fn weights(self) -> usize {
        self.runs + self.terms
    }
}

layout! {
    read as Reading;
    struct Own<T>(shape: Shape) {
        header: Header = [1],
        variances: T = [shape.outputs],
        /// Correlations and the trend see `z = (x − centre) / lengthscale`.
        centre: T = [shape.dim],
        z: T = [shape.dim, shape.runs],
        weights: T = [shape.weights(), shape.outputs],
        y: T = [shape.runs, shape.outputs],
    }
}

layout! {
    struct Scratch(shape: Shape) {
        point: f64 = [shape.dim],
        /// For each point, its correlation with each run, and then the trend's basis.
        features: f64 = [CHUNK, shape.weights()],
        /// The part's results.
        unit: f64 = [2, CHUNK],
    }
}

/// The squared distances from the leading runs of `z`, which has all runs for each input in turn.
fn distances(level: Level, z: &[f64], point: &[f64], out: &mut [f64]) {
    out.fill(0.0);
    dispatch!(level, f64, |_zero| for (runs, own) in
        z.chunks_exact(z.len() / point.len()).zip(point)
    {
        for (sum, run) in out.iter_mut().zip(runs) {
            *sum += (run - own) * (run - own);
        }
    });
}

/// Many outputs with the same runs, kernel, length scales and relative nugget.
#[derive(Clone, Copy)]
pub struct Shared<'m> {
    shape: Shape,
    own: Reading<'m, f64>,
    correlation: Correlation,
    unit: Gp<'m>,
}

impl<'m> Shared<'m> {
    /// The emulator at the start of `block`.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        Self::assemble(block, Emulator::view(block)?.parts())
    }

    /// The process of variance 1, which has the kernel, length scales and relative nugget.
    pub fn unit(&self) -> Gp<'m> {
        self.unit
    }

    /// Each output's process variance.
    pub fn variances(&self) -> &'m [f64] {
        self.own.variances
    }

    fn features(&self, level: Level, x: &[f64], point: &mut [f64], out: &mut [f64]) {
        let inputs = x.iter().zip(self.own.centre).zip(self.unit.lengthscale());
        point
            .iter_mut()
            .zip(inputs)
            .for_each(|(z, ((x, centre), length))| *z = (x - centre) / length);
        let (correlations, basis) = out.split_at_mut(self.shape.runs);
        distances(level, self.own.z, point, correlations);
        self.correlation.apply::<false>(level, correlations);
        basis.iter_mut().zip([1.0].iter().chain(&*point)).for_each(|(to, from)| *to = *from);
    }

    /// The means, and the variances if there is room for them.
    fn expand(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        (mean, variance): (&mut [f64], &mut [f64]),
    ) -> Result<()> {
        let (level, shape @ Shape { dim, outputs, .. }) = (work.level, self.shape);
        self.unit.check_reach(x)?;
        let (own, mut work) = work.split(Scratch::words(shape))?;
        let Scratch { point, features, unit } = Scratch::carve(own, shape);
        let mut spreads = variance.chunks_mut(CHUNK * outputs);
        for (x, mean) in x.chunks(CHUNK * dim).zip(mean.chunks_mut(CHUNK * outputs)) {
            if let Some(variance) = spreads.next() {
                let (zeros, relative) = unit[..2 * x.len() / dim].split_at_mut(x.len() / dim);
                Surrogate::predict(&self.unit, &mut work, of, x, zeros, relative)?;
                for (column, relative) in variance.chunks_exact_mut(outputs).zip(relative) {
                    column
                        .iter_mut()
                        .zip(self.own.variances)
                        .for_each(|(to, own)| *to = own * *relative);
                }
            }
            for (x, out) in x.chunks_exact(dim).zip(features.chunks_exact_mut(shape.weights())) {
                self.features(level, x, point, out);
            }
            mean.fill(0.0);
            add_combinations::<false>(level, (self.own.weights, outputs), features, mean);
        }
        Ok(())
    }
}

impl Object for Shared<'_> {
    const TAG: Tag = Tag::new::<f64>(b"shr");
    const NAME: &'static str = "an emulator with a shared factor";
    type Shape = Shape;

    fn read_shape(&[dim, outputs, runs, terms, ..]: &[u64; 7]) -> Result<Shape> {
        let dim = check_count("dim", dim, 1, MAX_DIM)?;
        Ok(Shape {
            dim,
            outputs: check_count("outputs", outputs, 1, MAX_OUTPUTS)?,
            runs: check_count("the number of runs", runs, 1, MAX_RUNS)?,
            terms: check_count("the number of trend terms", terms, 0, dim + 1)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Own::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, _: Shape) -> Result<()> {
        file.require("variances", |variance: f64| variance >= 0.0 && variance.is_finite())?;
        file.require_finite::<f64>(&["centre", "z", "weights", "y"])
    }
}

impl<'m> Kind<'m> for Shared<'m> {
    fn outline(shape @ Shape { dim, outputs, runs, .. }: Shape) -> Outline {
        let scratch = Workspace::padded(Scratch::words(shape).max(2 * runs));
        let scratch = scratch.saturating_add(mapping_words(outputs));
        Outline { dim, outputs, parts: 1, rank: TOP_RANK, scratch }
    }

    fn assemble(block: &'m [u64], mut parts: Parts<'m>) -> Result<Self> {
        let (shape, misfit) =
            (Self::open(block)?, error!(State, "the shared factor does not fit its outputs"));
        let Variant::Gp(unit) = parts.next().ok_or(misfit)??.variant() else { return Err(misfit) };
        if (unit.runs(), unit.shape().terms()) != (shape.runs, shape.terms) {
            return Err(misfit);
        }
        let correlation = Correlation::from_code(unit.kernel() as i64)?;
        Ok(Self { shape, own: Reading::carve(block, shape), correlation, unit })
    }
}

impl Surrogate for Shared<'_> {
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
        self.unit.range()
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let (count, plural) = (self.shape.outputs, if self.shape.outputs == 1 { "" } else { "s" });
        write!(out, "{count} output{plural} with one shared factor: ")?;
        self.unit.summary(out)
    }

    fn scratch_words(&self) -> usize {
        Self::outline(self.shape).scratch + Surrogate::scratch_words(&self.unit)
    }

    fn joint_words(&self, points: usize) -> usize {
        let draws = Workspace::padded(points.saturating_mul(draw_batch(points)));
        draws.saturating_add(self.unit.joint_words(points)).max(self.scratch_words())
    }

    super::moments_by_expanding!();

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let (points, outputs) = (check_draws(self, work, x, draws)?, self.shape.outputs);
        let Some((mean, rest)) = draws.split_at_mut_checked(points * outputs) else {
            return Ok(());
        };
        self.mean(work, x, mean)?;
        rest.chunks_exact_mut(mean.len()).for_each(|draw| draw.copy_from_slice(mean));
        let (batch, total) = (draw_batch(points), draws.len() / points);
        let (own, mut work) = work.split(points * batch)?;
        for first in (0..total).step_by(batch) {
            let found = &mut cast_slice_mut(own)[..points * batch.min(total - first)];
            Surrogate::draw(&self.unit, &mut work, x, stream, found)?;
            for (index, path) in (first..).zip(found.chunks_exact(points)) {
                let (draw, output) = (index / outputs, index % outputs);
                let (sd, start) = (libm::sqrt(self.own.variances[output]), draw * points * outputs);
                let places = draws[start + output..].iter_mut().step_by(outputs);
                places.zip(path).for_each(|(to, unit)| *to += sd * unit);
            }
        }
        Ok(())
    }

    fn covariance_of(
        &self,
        work: &mut Workspace<'_>,
        output: usize,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        check_joint(self, work, output, x)?;
        self.unit.covariance(work, x, mean, covariance)?;
        covariance.iter_mut().for_each(|entry| *entry *= self.own.variances[output]);
        let Scratch { point, features, .. } =
            Scratch::carve(work.take(Scratch::words(shape))?, shape);
        for (x, mean) in x.chunks_exact(shape.dim).zip(mean) {
            self.features(level, x, point, &mut features[..shape.weights()]);
            let weights = row_of(self.own.weights, shape.outputs, output);
            *mean = weights.zip(&*features).map(|(weight, feature)| weight * feature).sum();
        }
        Ok(())
    }

    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        let Shape { outputs, runs, .. } = self.shape;
        out.check(runs * outputs)?;
        let (own, mut work) = work.split(2 * runs)?;
        let (zeros, relative) = cast_slice_mut(own).split_at_mut(runs);
        self.unit.leave_one_out(&mut work, zeros, relative)?;
        out.observed.copy_from_slice(self.own.y);
        for (at, &y) in self.own.y.iter().enumerate() {
            out.mean[at] = y - self.own.weights[at] * relative[at / outputs];
            out.variance[at] = self.own.variances[at % outputs] * relative[at / outputs];
            out.scores[at] = standardise(y, out.mean[at], libm::sqrt(out.variance[at]));
        }
        Ok(())
    }
}
