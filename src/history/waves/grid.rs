//! The data of a pair plot.

use super::judge::{self, CHUNK, Measure};
use super::{Results, Shape, Stop};
use crate::dist::{Dist, Family};
use crate::error::{check_count, check_length};
use crate::gp::condition::extremes;
use crate::rng::Stream;
use crate::target::{Prior, Term};
use crate::{Result, Workspace, ensure};

/// The samples that are moved to the centre of each cell in search of its least implausibility.
const TRIES: usize = 24;
/// The draws that weigh the cells of a fitted prior, which are unequal.
const COUNTED: usize = 1 << 17;

/// Scratch for a grid, which is enough for every other question about points.
pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(CHUNK.saturating_mul(shape.dim.saturating_add(1)))
        .saturating_add(judge::words(shape))
}

/// One input's cells, which have equal prior probability.
#[derive(Clone, Copy)]
struct Axis {
    prior: Dist,
    from: f64,
    step: f64,
    cells: usize,
}

impl Axis {
    /// The probabilities below and up to `x`, which differ for an integer.
    fn span(prior: &Dist, x: f64) -> [f64; 2] {
        let below = if prior.family() == Family::DiscreteUniform { x - 1.0 } else { x };
        [prior.cdf(below), prior.cdf(x)]
    }

    /// The value this many cells along.
    fn at(&self, cells: f64) -> f64 {
        let (value, p) =
            (|p| self.prior.quantile(p), (self.from + cells * self.step).clamp(0.0, 1.0));
        if value(p).is_finite() { value(p) } else { value(p + (0.1 * self.step).copysign(0.5 - p)) }
    }

    fn covers(&self, x: f64) -> bool {
        let [low, high] = Self::span(&self.prior, x);
        high >= self.from && low <= self.from + self.cells as f64 * self.step
    }

    /// The cell of `x`; for an integer, the one that is `share` of the way through its cells.
    fn cell(&self, x: f64, share: f64) -> usize {
        let [low, high] = Self::span(&self.prior, x);
        (((low + share * (high - low) - self.from) / self.step) as usize).min(self.cells - 1)
    }
}

impl Results<'_> {
    /// Summarises all the other inputs on a g × g grid of cells in the inputs `pair`, with the
    /// first varying fastest. The cells have equal prior probability, and cover the priors or, with
    /// `zoom`, what is left. `edges` gets g + 1 values for each of the two.
    ///
    /// `least` is the least implausibility that a short search finds in each cell. `depth` is the
    /// optical depth: the share of the cell that is left.
    pub fn pair_grid(
        &self,
        work: &mut Workspace<'_>,
        pair: [usize; 2],
        zoom: bool,
        edges: &mut [f64],
        least: &mut [f64],
        depth: &mut [f64],
    ) -> Result<()> {
        let (dim, cells) =
            (self.shape.dim, check_count("the grid's side", least.len().isqrt() as u64, 1, 1000)?);
        check_length("least", least.len(), cells * cells)?;
        check_length("depth", depth.len(), cells * cells)?;
        check_length("edges", edges.len(), 2 * (cells + 1))?;
        pair.iter().try_for_each(|&input| Self::check_index("an input", input, dim))?;
        ensure!(pair[0] != pair[1], Value, "a pair needs two different inputs");
        work.require(words(self.shape))?;
        let axes = [self.axis(pair[0], zoom, cells)?, self.axis(pair[1], zoom, cells)?];
        for (axis, edges) in axes.iter().zip(edges.chunks_exact_mut(cells + 1)) {
            edges.iter_mut().zip(0..).for_each(|(edge, cells)| *edge = axis.at(f64::from(cells)));
        }
        let cell_of = |sample: usize, x: &[f64]| {
            let share = |step: f64| libm::fmod(sample as f64 * step, 1.0);
            axes[0].cell(x[pair[0]], share(0.754_877_666))
                + cells * axes[1].cell(x[pair[1]], share(0.569_840_291))
        };
        let (memory, mut work) = work.split(CHUNK * (dim + 1))?;
        let (x, scores) = bytemuck::cast_slice_mut::<u64, f64>(memory).split_at_mut(CHUNK * dim);
        // Until its own turn, `least` holds each cell's prior probability.
        least.fill(axes[0].step * axes[1].step);
        if pair.iter().any(|&input| self.parts.priors[input].is_fitted()) {
            let (prior, mut stream) = (Prior::view(self.parts.priors), Stream::new(0, 0));
            // The product above counts as one draw, for cells that get none.
            least.iter_mut().for_each(|mass| *mass /= COUNTED as f64);
            for first in (0..COUNTED).step_by(CHUNK) {
                prior.draws(work.level, &mut stream, x);
                for (sample, x) in (first..).zip(x.chunks_exact(dim)) {
                    if axes.iter().zip(pair).all(|(axis, input)| axis.covers(x[input])) {
                        least[cell_of(sample, x)] += 1.0 / COUNTED as f64;
                    }
                }
            }
        }
        let each = self.summary().volume / self.shape.samples() as f64;
        depth.fill(0.0);
        for (sample, x) in self.samples().chunks_exact(dim).enumerate() {
            let cell = cell_of(sample, x);
            depth[cell] = (depth[cell] + each / least[cell]).min(1.0);
        }

        let pool = self.parts.samples;
        least.fill(f64::INFINITY);
        let exact = Measure::Implausibility(self.rule(0.0, f64::INFINITY));
        for (first, x) in (0..).step_by(CHUNK).zip(pool.chunks(CHUNK * dim)) {
            self.measure(&mut work, &exact, x, &mut scores[..x.len() / dim])?;
            for ((sample, x), &score) in (first..).zip(x.chunks_exact(dim)).zip(&*scores) {
                least[cell_of(sample, x)] = least[cell_of(sample, x)].min(score);
            }
        }
        let count = pool.len() / dim;
        for (cell, least) in least.iter_mut().enumerate() {
            work.watch.check()?;
            let centre =
                [axes[0].at((cell % cells) as f64 + 0.5), axes[1].at((cell / cells) as f64 + 0.5)];
            let (x, scores) = (&mut x[..TRIES * dim], &mut scores[..TRIES]);
            for (turn, x) in x.chunks_exact_mut(dim).enumerate() {
                x.copy_from_slice(&pool[turn * count / TRIES * dim..][..dim]);
                (x[pair[0]], x[pair[1]]) = (centre[0], centre[1]);
            }
            self.measure(&mut work, &Measure::Implausibility(self.rule(0.0, *least)), x, scores)?;
            *least = scores.iter().fold(*least, |least, &score| least.min(score));
        }
        Ok(())
    }

    fn axis(&self, input: usize, zoom: bool, cells: usize) -> Result<Axis> {
        let (prior, mut ends) = (self.parts.priors[input].as_marginal().outline()?, [0.0, 1.0]);
        if zoom && self.stop() != Stop::Empty {
            let (lowest, highest) =
                extremes(self.samples()[input..].iter().step_by(self.shape.dim));
            let (from, to) = (Axis::span(&prior, lowest)[0], Axis::span(&prior, highest)[1]);
            let border = (0.1 * (to - from)).max(1e-14);
            ends = [(from - border).max(0.0), (to + border).min(1.0)];
        }
        Ok(Axis { prior, from: ends[0], step: (ends[1] - ends[0]) / cells as f64, cells })
    }
}
