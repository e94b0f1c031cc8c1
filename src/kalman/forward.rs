//! One time of the filter.
//!
//! The array has a row for each observed value, then for each value of the state and, when smoothing,
//! for each of the last state's normals. Its columns are those normals, the step's and the error's.

use super::continuous::Step;
use super::model::at_time;
use super::roots::{add_product, condense, copy_rows, factor, reflect, set_identity, square};
use super::{Given, Model, Outputs, Shape, column};
use crate::error::Fact;
use crate::linalg::Eigen;
use crate::linalg::vector::{all_finite, dot};
use crate::math::normal::log_density;
use crate::memory::layout;
use crate::{Level, Result, error};

/// With a singular error, a spread that has fallen to this share of its parts is rounding.
const ROUNDING: f64 = 1e-13;

const fn larger(shape: Shape) -> usize {
    if shape.dim > shape.observed { shape.dim } else { shape.observed }
}

const fn width(shape: Shape) -> usize {
    shape.dim.saturating_mul(2).saturating_add(shape.observed)
}

/// The times that the smoother goes back over.
const fn kept(shape: Shape) -> usize {
    if matches!(shape.given, Given::All) { shape.times } else { 0 }
}

layout! {
    pub(super) struct Memory(shape: Shape) {
        array: f64 = [width(shape), width(shape)],
        /// The mean of each row of the array.
        means: f64 = [width(shape)],
        /// The size of the parts of each row.
        sizes: f64 = [width(shape)],
        order: u32 = [shape.dim],
        mean: f64 = [shape.dim],
        root: f64 = [shape.dim, shape.dim],
        noise: f64 = [shape.dim, shape.dim],
        error: f64 = [shape.observed, shape.observed],
        /// For each time: the filter's mean, and that of the last state's normals.
        past_means: f64 = [kept(shape), 2, shape.dim],
        /// The filter's root, then the last state's normals in terms of this one's and of new ones.
        past_roots: f64 = [kept(shape), 3, shape.dim, shape.dim],
        step: u64 = [Step::words(shape.dim)],
        eigen: u64 = [Eigen::words((larger(shape), larger(shape)))],
    }
}

pub(super) struct Pass<'a> {
    pub level: Level,
    pub shape: Shape,
    pub memory: Memory<'a>,
    model: &'a Model<'a>,
    /// Whether some combination of the observed values has no error.
    exact: bool,
}

impl<'a> Pass<'a> {
    pub const fn words(shape: Shape) -> usize {
        Memory::words(shape)
    }

    /// Checks every covariance, and takes up the first.
    pub fn new(
        level: Level,
        model: &'a Model<'a>,
        shape: Shape,
        scratch: &'a mut [u64],
    ) -> Result<Self> {
        let (memory, dim) = (Memory::carve(scratch, shape), shape.dim);
        let unused = usize::from(model.noise.len() > dim * dim);
        for (name, values, order, skip, root) in [
            ("start_covariance", model.start_covariance, dim, 0, &mut *memory.root),
            ("noise", model.noise, dim, unused, &mut *memory.noise),
            ("error", model.error, shape.observed, 0, &mut *memory.error),
        ] {
            for (time, values) in values.chunks_exact(order * order).enumerate().skip(skip) {
                let template = "{} is not symmetric and positive semidefinite at time {}";
                factor(level, (values, order), memory.eigen, root)
                    .ok_or_else(|| error!(Value, template, name, Fact::Index(time)))?;
            }
        }
        memory.mean.copy_from_slice(model.start_mean);
        Ok(Self { level, shape, memory, model, exact: false })
    }

    /// Moves the state on to `time`, and fills the array. Returns whether all is still finite.
    pub fn predict(&mut self, time: usize) -> bool {
        let (level, model, memory) = (self.level, self.model, &mut self.memory);
        let (Shape { dim, observed, .. }, width) = (self.shape, width(self.shape));
        let (front, normals) = memory.array.split_at_mut((observed + dim) * width);
        front.fill(0.0);
        memory.means.fill(0.0);
        let (sensors, states) = front.split_at_mut(observed * width);
        let (forecast, mean) = memory.means[..observed + dim].split_at_mut(observed);
        if time == 0 {
            mean.copy_from_slice(memory.mean);
            copy_rows((memory.root, dim, 0), (states, width, 0));
        } else {
            let mut step = Step::carve(memory.step, dim);
            let mut moves =
                [(model.transition, dim * dim), (model.offset, dim), (model.noise, dim * dim)]
                    .map(|(values, each)| at_time(values, time, each));
            let mut fresh = model.noise.len() > dim * dim;
            if !model.at.is_empty() {
                let span = |time: usize| model.at[time] - model.at[time - 1];
                fresh |= model.transition.len() > dim * dim || model.offset.len() > dim;
                fresh |= time == 1 || span(time) != span(time - 1);
                if fresh {
                    step.solve(level, moves, span(time));
                }
                moves = [step.transition, step.offset, step.noise];
            }
            if fresh
                && !(all_finite(level, moves[2])
                    && factor(level, (moves[2], dim), memory.eigen, memory.noise).is_some())
            {
                return false;
            }
            mean[..moves[1].len()].copy_from_slice(moves[1]);
            add_product(level, (memory.mean, [0, 1]), (moves[0], dim), (mean, dim));
            add_product(level, (moves[0], [1, dim]), (memory.root, dim), (states, width));
            copy_rows((memory.noise, dim, 0), (states, width, dim));
        }
        if time == 0 || model.error.len() > observed * observed {
            let error = (at_time(model.error, time, observed * observed), observed);
            self.exact = factor(level, error, memory.eigen, memory.error) == Some(true);
        }
        let observation = at_time(model.observation, time, observed * dim);
        copy_rows((memory.error, observed, 0), (sensors, width, 2 * dim));
        if self.exact {
            let rows = sensors.chunks_exact(width).chain(states.chunks_exact(width));
            memory.sizes.iter_mut().zip(rows).for_each(|(size, row)| *size = length(level, row));
            for (index, factor) in observation.iter().enumerate() {
                memory.sizes[index % observed] +=
                    factor.abs() * memory.sizes[observed + index / observed];
            }
        }
        add_product(level, (mean, [0, 1]), (observation, observed), (forecast, observed));
        add_product(level, (observation, [1, observed]), (states, width), (sensors, width));
        if self.shape.given == Given::All {
            set_identity(normals, width);
        }
        dot(level, front, front).is_finite() && all_finite(level, memory.means)
    }

    /// Conditions on `y`, and returns its log density.
    pub fn update(&mut self, time: usize, y: &[f64]) -> f64 {
        let (level, memory, smoothing) =
            (self.level, &mut self.memory, self.shape.given == Given::All);
        let (Shape { dim, observed, .. }, width) = (self.shape, width(self.shape));
        let rows = observed + dim + if smoothing { dim } else { 0 };
        let (array, means) = (&mut memory.array[..rows * width], &mut memory.means[..rows]);
        let (mut known, mut log_likelihood) = (0, 0.0);
        for (row, &y) in y.iter().enumerate().filter(|(_, y)| !y.is_nan()) {
            let residual = y - means[row];
            if self.exact
                && length(level, &array[row * width..][known..width])
                    <= ROUNDING * memory.sizes[row]
            {
                // The value is known already, so it adds nothing unless it disagrees.
                let observation = at_time(self.model.observation, time, observed * dim);
                let parts = observation[row..].iter().step_by(observed).zip(&means[observed..]);
                let size =
                    parts.fold(y.abs() + memory.sizes[row], |sum, (a, x)| sum + (a * x).abs());
                if residual.abs() > 1e-9 * size {
                    return f64::NEG_INFINITY;
                }
                continue;
            }
            reflect(level, &mut array[row * width..], width, known);
            let sd = array[row * width + known];
            let normal = residual / sd;
            log_likelihood += log_density(normal) - libm::log(sd.abs());
            for (mean, row) in means.iter_mut().zip(array.chunks_exact(width)).skip(row + 1) {
                *mean += row[known] * normal;
            }
            known += 1;
        }
        let floors = &mut memory.sizes[observed..];
        floors
            .iter_mut()
            .for_each(|floor| *floor = if self.exact { ROUNDING * *floor } else { 0.0 });
        condense(level, (&mut array[observed * width..], width), known, (memory.order, floors));
        for (row, pivot) in (observed + dim..rows).zip(known + dim..) {
            reflect(level, &mut array[row * width..], width, pivot);
        }
        memory.mean.copy_from_slice(&means[observed..][..dim]);
        copy_rows((&array[observed * width..], width, known), (memory.root, dim, 0));
        if smoothing {
            column(memory.past_means, time, 2 * dim).copy_from_slice(&means[observed..]);
            let (own, new) =
                column(memory.past_roots, time, 3 * dim * dim).split_at_mut(2 * dim * dim);
            copy_rows((&array[observed * width..], width, known), (own, dim, 0));
            copy_rows((&array[(observed + dim) * width..], width, known + dim), (new, dim, 0));
        }
        log_likelihood
    }

    /// After [`Self::predict`]: writes what is expected of the observation.
    pub fn write_forecast(&self, mean: &mut [f64], sd: &mut [f64]) {
        mean.copy_from_slice(&self.memory.means[..mean.len()]);
        let rows = self.memory.array.chunks_exact(width(self.shape));
        sd.iter_mut().zip(rows).for_each(|(sd, row)| *sd = length(self.level, row));
    }

    /// Writes the state as predicted, or else as it stands in `mean` and `root`.
    pub fn write_state(&self, time: usize, out: &mut Outputs<'_>) {
        let (Shape { dim, observed, given, .. }, memory) = (self.shape, &self.memory);
        let width = width(self.shape);
        let (mean, root) = match given {
            Given::Past => (
                &memory.means[observed..],
                (&memory.array[observed * width..][..dim * width], width),
            ),
            _ => (&*memory.mean, (&*memory.root, dim)),
        };
        column(out.mean, time, dim).iter_mut().zip(mean).for_each(|(out, &mean)| *out = mean);
        square(self.level, root, column(out.covariance, time, dim * dim));
    }
}

fn length(level: Level, row: &[f64]) -> f64 {
    libm::sqrt(dot(level, row, row))
}
