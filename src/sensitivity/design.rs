//! The points of each row.

use super::block::State;
use super::{Method, Sampling, Shape, Study};
use crate::design::{sobol, through_priors};
use crate::dist::Stored;
use crate::rng::{Purpose, Stream};
use crate::{Level, Result};
use core::ops::Range;

impl Shape {
    /// The random numbers of one row: its base point, and for most methods the values that
    /// replace its inputs.
    pub(super) const fn coordinates(self) -> usize {
        self.dim.saturating_mul(2) - self.dim_for(Method::MainEffects)
    }
}

/// The parts of a study that fix its points.
pub(super) struct Design<'a> {
    shape: Shape,
    state: State,
    seed: u64,
    priors: &'a [Stored],
    members: &'a [u32],
    grid: &'a [f64],
}

impl Study<'_> {
    /// The design, and the open batch's steps and inputs.
    pub(super) fn design(&mut self) -> (Design<'_>, &mut [f64], &mut [f64]) {
        let (shape, parts) = (self.shape, &mut self.parts);
        let (state, seed) = (parts.state[0], parts.batch[0].seed);
        let (priors, members, grid) = (&*parts.priors, &*parts.members, &*parts.grid);
        (Design { shape, state, seed, priors, members, grid }, parts.steps, parts.inputs)
    }
}

impl Design<'_> {
    /// Writes the coordinates of the rows from `first`, in the user's units, and any Morris steps.
    pub fn draw(
        &self,
        level: Level,
        first: u64,
        rows: &mut [f64],
        steps: &mut [f64],
    ) -> Result<()> {
        let (dim, width) = (self.shape.dim, self.shape.coordinates());
        if self.state.sampling == Sampling::Sobol as u64 {
            sobol(width, self.seed, first, rows)?;
        } else {
            let stream = Stream::keyed(self.seed, Purpose::Sensitivity, 0);
            stream.skip(first * width as u64).uniforms(level, rows);
        }
        for (row, steps) in rows.chunks_exact_mut(width).zip(steps.chunks_exact_mut(dim)) {
            let (base, moved) = row.split_at_mut(dim);
            for ((&base, moved), step) in base.iter().zip(moved).zip(steps) {
                // A step of one fixed length would miss an effect with that period.
                let forward = 0.25 + 0.5 * *moved;
                *step = if base + forward < 1.0 { forward } else { forward - 1.0 };
                *moved = (base + *step).clamp(f64::EPSILON, 1.0 - f64::EPSILON);
            }
        }
        through_priors(self.priors, rows)
    }

    /// Writes each row's base runs, and then its runs for each of `factors`.
    pub fn expand(&self, rows: &[f64], factors: Range<usize>, x: &mut [f64]) {
        let (shape, dim) = (self.shape, self.shape.dim);
        let mut points = x.chunks_exact_mut(dim);
        for row in rows.chunks_exact(shape.coordinates()) {
            for (base, point) in row.chunks_exact(dim).take(shape.base_runs()).zip(&mut points) {
                point.copy_from_slice(base);
            }
            let (base, other) = row.split_at(dim);
            for factor in factors.clone() {
                for (place, point) in (0..shape.factor_runs()).zip(&mut points) {
                    point.copy_from_slice(base);
                    if shape.method == Method::MainEffects {
                        point[factor] = self.grid[factor * shape.points + place];
                    } else if shape.groups == 0 {
                        point[factor] = other[factor];
                    } else {
                        let members = &self.members[factor * dim..][..dim];
                        (0..dim).filter(|&i| members[i] == 1).for_each(|i| point[i] = other[i]);
                    }
                }
            }
        }
    }
}
