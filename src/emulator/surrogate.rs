//! What every emulator can do.

use crate::error::{check_columns, check_length, coded};
pub(super) use crate::gp::standardise;
use crate::math::normal;
use crate::real::{check_each, check_finite};
use crate::rng::Stream;
use crate::{Result, Workspace, error};
use core::fmt;

coded! {
    /// Whose distribution a prediction is.
    Of, "of" {
        /// The function's, or a stochastic simulator's mean.
        Function = 1,
        /// A new run's, noise included.
        Run = 2,
    }
}

/// Each training run, as predicted from all the others. Each array has a column for each run.
pub struct LeftOut<'a> {
    /// The run's outputs.
    pub observed: &'a mut [f64],
    /// Their predicted means.
    pub mean: &'a mut [f64],
    /// Their predicted variances, noise included.
    pub variance: &'a mut [f64],
    /// See [`Surrogate::normal_scores`].
    pub scores: &'a mut [f64],
}

impl LeftOut<'_> {
    /// Refuses arrays that do not all have this length.
    pub(super) fn check(&self, length: usize) -> Result<()> {
        check_length("observed", self.observed.len(), length)?;
        check_length("mean", self.mean.len(), length)?;
        check_length("variance", self.variance.len(), length)?;
        check_length("scores", self.scores.len(), length)
    }
}

/// Results that the default methods hold on the stack at a time.
const CHUNK: usize = 96;

/// An emulator. `x` has a column of inputs for each point, and each result a column of outputs.
///
/// The default quantiles and scores are those of a normal distribution, so an emulator that is
/// skewed replaces them.
pub trait Surrogate {
    /// The number of inputs.
    fn dim(&self) -> usize;

    /// The number of outputs.
    fn outputs(&self) -> usize {
        1
    }

    /// The number of training runs.
    fn runs(&self) -> usize;

    /// The lowest and highest training value of each input.
    fn range(&self) -> (&[f64], &[f64]);

    /// Says in one line what the model is.
    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result;

    /// Scratch for any number of points, in every call but the joint ones.
    fn scratch_words(&self) -> usize;

    /// Scratch for [`Self::covariance`] and [`Self::draw`] at this many points.
    fn joint_words(&self, points: usize) -> usize;

    /// The mean at each point.
    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()>;

    /// The mean and variance at each point.
    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()>;

    /// The quantile at probability `p`, at each point.
    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        check_each("p", &[p], "{}[{}] is {}, but must be inside (0, 1)", |p| p > 0.0 && p < 1.0)?;
        let z = normal::quantile(p);
        map_moments(self, work, of, x, out, |_, mean, sd| mean + z * sd)
    }

    /// Where new runs `y` fall in their predictive distributions, as quantiles of a standard
    /// normal. For a sound emulator they are standard normal.
    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        check_length("y", y.len(), scores.len())?;
        check_finite("y", y)?;
        map_moments(self, work, Of::Run, x, scores, |index, mean, sd| {
            standardise(y[index], mean, sd)
        })
    }

    /// Fills each column of `draws` with one joint draw of every output at every point.
    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()>;

    /// The function's mean at the points, and its joint covariance, for a single output.
    fn covariance(
        &self,
        _work: &mut Workspace<'_>,
        _x: &[f64],
        _mean: &mut [f64],
        _covariance: &mut [f64],
    ) -> Result<()> {
        Err(error!(State, "this kind of emulator has no joint covariance"))
    }

    /// As [`Self::covariance`], for one of several outputs. Analyses fall back on draws without it.
    fn covariance_of(
        &self,
        work: &mut Workspace<'_>,
        output: usize,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        if (output, self.outputs()) != (0, 1) {
            return Err(error!(State, "this emulator has no joint covariance for that output"));
        }
        self.covariance(work, x, mean, covariance)
    }

    /// Predicts each training run from the others.
    fn leave_one_out(&self, _work: &mut Workspace<'_>, _out: LeftOut<'_>) -> Result<()> {
        Err(error!(
            State,
            "this kind of emulator has no leave-one-out errors; hold runs out instead"
        ))
    }
}

/// The variances that the default methods hold in scratch at a time.
fn mapping_len(outputs: usize) -> usize {
    if outputs == 1 { 0 } else { outputs.saturating_mul(((1 << 16) / outputs).clamp(4, CHUNK)) }
}

/// The scratch that the default quantiles and scores need, on top of that of `predict`.
pub(super) fn mapping_words(outputs: usize) -> usize {
    Workspace::padded(mapping_len(outputs))
}

/// Sets each result to `map(index, mean, sd)`.
fn map_moments(
    emulator: &(impl Surrogate + ?Sized),
    work: &mut Workspace<'_>,
    of: Of,
    x: &[f64],
    out: &mut [f64],
    map: impl Fn(usize, f64, f64) -> f64,
) -> Result<()> {
    let (dim, outputs, mut stack) = (emulator.dim(), emulator.outputs(), [0.0; CHUNK]);
    check_length(
        "the result",
        out.len(),
        check_columns("x", x.len(), dim)?.saturating_mul(outputs),
    )?;
    check_finite("x", x)?;
    let (own, mut work) = work.split(mapping_len(outputs))?;
    let variance = if own.is_empty() { &mut stack } else { bytemuck::cast_slice_mut(own) };
    let length = variance.len();
    for (chunk, (x, out)) in
        x.chunks(length / outputs * dim).zip(out.chunks_mut(length)).enumerate()
    {
        let variance = &mut variance[..out.len()];
        emulator.predict(&mut work, of, x, out, variance)?;
        for (index, (out, &variance)) in out.iter_mut().zip(&*variance).enumerate() {
            *out = map(chunk * length + index, *out, libm::sqrt(variance));
        }
    }
    Ok(())
}
