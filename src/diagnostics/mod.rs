//! Convergence diagnostics for Markov chains whose draws the caller holds, after Vehtari, Gelman,
//! Simpson, Carpenter and Bürkner (2021). Each parameter costs O(n log n) for n draws in all.
//!
//! A figure that is undefined, because the draws are constant, too few or not finite, is NaN.

mod fourier;
mod halves;
pub(crate) mod ranks;
mod report;
mod series;

pub use report::{Convergence, Report, Summary};

use crate::error::{check_count, check_length};
use crate::memory::layout;
use crate::real::check_each;
use crate::{Result, Workspace};
use series::Series;

/// How some draws are laid out. A draw is one column of `dim` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The parameters.
    pub dim: usize,
    /// The draws in each chain.
    pub length: usize,
    /// The chains.
    pub chains: usize,
    /// Whether the chains take turns, a draw at a time. Otherwise one chain follows another.
    pub interleaved: bool,
}

impl Shape {
    /// One chain after another.
    pub const fn new(dim: usize, length: usize, chains: usize) -> Self {
        Self { dim, length, chains, interleaved: false }
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        check_count("dim", self.dim as u64, 1, 1 << 24)?;
        check_count("length", self.length as u64, 1, 1 << 30)?;
        check_count("chains", self.chains as u64, 1, 1 << 30)?;
        check_count("length * chains", self.draws() as u64, 1, 1 << 30).map(|_| self)
    }

    /// Scratch for [`summarise`] and [`quantiles`]. It does not depend on `dim`.
    pub const fn scratch_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
    }

    const fn draws(self) -> usize {
        self.length.saturating_mul(self.chains)
    }

    /// The draws in half a chain. A chain of odd length leaves out its middle one.
    const fn half(self) -> usize {
        self.length / 2
    }

    /// The draws in all the halves.
    const fn split_draws(self) -> usize {
        (2 * self.half()).saturating_mul(self.chains)
    }

    fn scratch<'w>(self, work: &'w mut Workspace<'_>, x: &[f64]) -> Result<Scratch<'w>> {
        check_length("x", x.len(), self.check()?.draws().saturating_mul(self.dim))?;
        let mut scratch = Scratch::carve(work.take(Scratch::words(self))?, self);
        scratch.forget_turns();
        Ok(scratch)
    }
}

layout! {
    struct Scratch(shape: Shape) {
        /// One parameter's draws: the halves in turn, and then any middle draws.
        values: f64 = [shape.draws()],
        /// The key of each value with its place, in order.
        sorted: [u64; 2] = [shape.draws()],
        /// The same for distances from the median.
        folded: [u64; 2] = [shape.split_draws()],
        /// The normal score of each rank.
        scores: f64 = [shape.split_draws()],
        /// The function of the draws that is being judged.
        series: f64 = [shape.split_draws()],
        /// Room for [`fourier::lagged_products`].
        spectrum: f64 = [fourier::ARRAYS, halves::spectrum_length(shape.half())],
    }
}

/// Writes a summary of each parameter, and returns the verdict on them all.
pub fn summarise(
    work: &mut Workspace<'_>,
    shape: Shape,
    x: &[f64],
    summaries: &mut [Summary],
) -> Result<Report> {
    let (level, watch, mut scratch) = (work.level, work.watch, shape.scratch(work, x)?);
    check_length("summaries", summaries.len(), shape.dim)?;
    ranks::tabulate_scores(scratch.scores);
    for (parameter, summary) in summaries.iter_mut().enumerate() {
        watch.reach(parameter, shape.dim)?;
        let series = Series::gather(level, shape, &x[parameter..], &mut scratch);
        *summary = series.map_or(Summary::UNDEFINED, Series::summary);
    }
    Ok(Report::of(summaries.iter().copied()))
}

/// Writes each parameter's quantiles and their Monte Carlo standard errors, as a column with one
/// value for each of the `probabilities`.
pub fn quantiles(
    work: &mut Workspace<'_>,
    shape: Shape,
    x: &[f64],
    probabilities: &[f64],
    values: &mut [f64],
    errors: &mut [f64],
) -> Result<()> {
    let (level, mut scratch, levels) = (work.level, shape.scratch(work, x)?, probabilities.len());
    let template = "{}[{}] is {}, but must be inside (0, 1)";
    check_each("probabilities", probabilities, template, |p| p > 0.0 && p < 1.0)?;
    check_length("values", values.len(), levels.saturating_mul(shape.dim))?;
    check_length("errors", errors.len(), values.len())?;
    for parameter in 0..shape.dim {
        let mut series = Series::gather(level, shape, &x[parameter..], &mut scratch);
        for (at, &p) in (parameter * levels..).zip(probabilities) {
            (values[at], errors[at]) = match &mut series {
                Some(series) => (series.quantile(p), series.quantile_error(p)),
                None => (f64::NAN, f64::NAN),
            };
        }
    }
    Ok(())
}
