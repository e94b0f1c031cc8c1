//! Conditioning on the rows, at given hyperparameters. Covariances are relative to the process
//! variance, and each row is scaled to unit variance, so units and orders of derivative can mix.

use super::Shape;
use super::block::{Knowledge, Parts, Summary, rows_in};
use super::predict::Tile;
use super::prior::Prior;
use super::tiles::Placed;
use crate::Level;
use crate::gp::Kernel;
use crate::gp::condition::least_nugget;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{self, Eight, PANEL, TILE, column, panels};
use crate::math::normal::LOG_ROOT_2PI;
use crate::memory::layout;
use libm::{log, sqrt};

layout! {
    /// What conditioning finds out about each row, on the scale of the process variance.
    pub(super) struct Measures(shape: Shape) {
        /// See [`Prior::magnitude`].
        magnitude: f64 = [shape.rows],
        /// The noise, less jitter.
        noise: f64 = [shape.rows],
        /// The residuals from the basis, whitened.
        residual: Eight<f64> = [panels(shape.rows)],
    }
}

/// What the marginal likelihood needs from a solution.
#[derive(Clone, Copy, Default)]
pub(super) struct Misfit {
    pub quadratic: f64,
    pub log_determinant: f64,
    /// Rows in use, less the coefficients.
    pub freedom: f64,
}

impl Misfit {
    pub fn log_marginal(self, variance: f64) -> f64 {
        -0.5 * (self.quadratic / variance + self.log_determinant)
            - self.freedom * (0.5 * log(variance) + LOG_ROOT_2PI)
    }
}

impl Summary {
    /// The jitter of a row. Inequalities always have some, since many can lie close together.
    pub fn jitter_of(&self, shape: Shape, known: &Knowledge) -> f64 {
        if known.is_bound() { self.jitter.max(least_nugget(shape.rows)) } else { self.jitter }
    }
}

impl Parts<'_, f64> {
    /// Brings all that depends only on the kernel and length scales up to date.
    pub fn rescale(&mut self, kernel: Kernel, measures: &mut Measures<'_>) {
        self.summary[0].kernel = kernel as u64;
        let lengths = self.scale.iter_mut().zip(&*self.lengthscale);
        lengths.for_each(|(scale, length)| *scale = kernel.stretch() / length);
        let (prior, rows) =
            (Prior { kernel, centre: self.centre, scale: self.scale }, rows_in!(self));
        prior.place(rows.iter(), self.forms, self.z);
        for (magnitude, row) in measures.magnitude.iter_mut().zip(rows.iter()) {
            *magnitude = prior.magnitude(row, &mut []);
        }
    }

    /// Sets the gains and noises: of the equalities, and of the inequalities' `sites` if wanted.
    pub fn weigh(&mut self, shape: Shape, sites: bool, measures: &mut Measures<'_>) {
        let Summary { variance, nugget, .. } = self.summary[0];
        for (index, known) in self.knowledge.iter().enumerate() {
            let noise = if known.is_equality() {
                Some(known.noise + if index < shape.runs { nugget } else { 0.0 })
            } else {
                (sites && known.is_bound() && known.precision > 0.0).then(|| 1.0 / known.precision)
            };
            measures.noise[index] = noise.unwrap_or(0.0) / variance;
            let total = measures.magnitude[index] + measures.noise[index];
            self.gain[index] = noise.map_or(0.0, |_| 1.0 / sqrt(total));
        }
    }

    /// After `weigh`: conditions on the rows, unless they are singular to rounding.
    pub fn condition(
        &mut self,
        level: Level,
        (shape, kernel): (Shape, Kernel),
        measures: &mut Measures<'_>,
        tile: &mut Tile<'_>,
    ) -> Option<Misfit> {
        let (prior, rows) =
            (Prior { kernel, centre: self.centre, scale: self.scale }, rows_in!(self));
        let (n, points) = (shape.rows, &mut *tile.points);
        let least = 0.25 * least_nugget(n);
        let factorised =
            linalg::factorise(level, n, least, self.factor, tile.rows, |first, out| {
                let (count, mut gains) = (TILE.min(n - first), [0.0; TILE]);
                gains[..count].copy_from_slice(&self.gain[first..][..count]);
                // Rows that take no part are uncorrelated with the rest, and cost nothing to fill in.
                let used = gains.iter().rposition(|&gain| gain != 0.0).map_or(0, |lane| lane + 1);
                let placed =
                    Placed { rows: rows.iter(), forms: self.forms, z: self.z, gain: self.gain };
                prior.tile(level, &placed, (rows.iter().skip(first), used), points, out);
                for row in out.iter_mut() {
                    let lanes = row.iter_mut().zip(gains);
                    lanes.for_each(|(entry, gain)| {
                        *entry = if gain == 0.0 { 0.0 } else { *entry * gain }
                    });
                }
                for (lane, index) in (first..first + count).enumerate() {
                    let jitter = self.summary[0].jitter_of(shape, &self.knowledge[index]);
                    let (gain, noise) =
                        (gains[lane], measures.noise[index] + jitter * measures.magnitude[index]);
                    out[index][lane] += if gain == 0.0 { 1.0 } else { gain * gain * noise };
                }
            });
        factorised.then(|| self.solve(level, shape, measures.residual)).flatten()
    }

    /// After `weigh`: the first basis function that the rows cannot tell from those before it.
    pub fn dependent_function(&mut self, level: Level, shape: Shape) -> Option<usize> {
        self.load_columns(shape);
        self.project(level, 1e-9)
    }

    /// Generalised least squares for the coefficients, and then the weights that predictions use.
    fn solve(&mut self, level: Level, shape: Shape, residual: &mut [Eight<f64>]) -> Option<Misfit> {
        self.load_columns(shape);
        for values in self.weights.chunks_exact_mut(residual.len()) {
            column::forward(level, self.factor, &[], values);
        }
        if self.project(level, 0.0).is_some() {
            return None;
        }
        residual.copy_from_slice(&self.weights[..residual.len()]);
        for values in self.weights.chunks_exact_mut(residual.len()) {
            column::backward(level, self.factor, values);
        }
        let gains = self.gain.iter().filter(|&&gain| gain > 0.0);
        let diagonal = self.whitener.iter().step_by(self.beta.len() + 1);
        let scaling: f64 = gains.clone().chain(diagonal).map(|&entry| log(entry)).sum();
        Some(Misfit {
            quadratic: dot(level, residual.as_flattened(), residual.as_flattened()),
            log_determinant: linalg::log_determinant(self.factor, shape.rows) - 2.0 * scaling,
            freedom: gains.count() as f64 - self.beta.len() as f64,
        })
    }

    /// Fills `weights` with the known values, then the basis.
    fn load_columns(&mut self, shape: Shape) {
        self.weights.fill([0.0; PANEL]);
        for (index, (row, known)) in rows_in!(self).iter().zip(&*self.knowledge).enumerate() {
            let value = if known.is_equality() { known.low } else { known.site } - row.mean();
            let entries = [value].into_iter().chain(shape.basis_of(row, self.centre));
            for (column, entry) in self.weights.chunks_exact_mut(panels(shape.rows)).zip(entries) {
                column.as_flattened_mut()[index] = self.gain[index] * entry;
            }
        }
    }

    /// Makes the basis columns orthonormal, recording how in `whitener`, and takes them out of the
    /// values, recording how in `beta`. Stops at a column that keeps no more than `least` of its length.
    fn project(&mut self, level: Level, least: f64) -> Option<usize> {
        let (terms, length) = (self.beta.len(), self.gain.len());
        let (values, basis) = self.weights.as_flattened_mut().split_at_mut(length);
        // A second pass removes what rounding left of the first.
        let reduce =
            |(units, recipes): (&[f64], &[f64]), column: &mut [f64], recipe: &mut [f64]| {
                let pairs = units.chunks_exact(length).zip(recipes.chunks_exact(terms.max(1)));
                for (unit, its_recipe) in pairs.clone().chain(pairs) {
                    let amount = -dot(level, unit, column);
                    add_scaled(level, amount, unit, column);
                    add_scaled(level, amount, its_recipe, recipe);
                }
            };
        self.whitener.fill(0.0);
        for term in 0..terms {
            let (units, column) = basis[..(term + 1) * length].split_at_mut(term * length);
            let (recipes, recipe) = self.whitener[..(term + 1) * terms].split_at_mut(term * terms);
            recipe[term] = 1.0;
            let whole = dot(level, column, column);
            reduce((units, recipes), column, recipe);
            let left = dot(level, column, column);
            if left <= least * least * whole {
                return Some(term);
            }
            column.iter_mut().chain(recipe).for_each(|entry| *entry /= sqrt(left));
        }
        self.beta.fill(0.0);
        reduce((basis, self.whitener), values, self.beta);
        self.beta.iter_mut().for_each(|beta| *beta = -*beta);
        None
    }
}
