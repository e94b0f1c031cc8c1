//! Bayesian regression of one output's misfits on the basis.
//!
//! With prior standard deviations D, Gram matrix G and noise q, the weights divided by D have
//! precision C = I + D G D / q, whose pivots are at least 1 whatever the units.

use super::basis::{Basis, Scales};
use crate::Level;
use crate::linalg::{self, TILE, column, factor_len, padded, panels, tile, vector};
use crate::memory::layout;
use crate::rng::Stream;

/// The Gram matrix of the basis functions, the misfits, and the misfits less the present
/// discrepancy. Row `i` holds the products with columns up to `i`.
#[derive(Clone, Copy)]
pub(super) struct Products<'a> {
    pub gram: &'a [f64],
    pub len: usize,
}

impl Products<'_> {
    pub fn row(&self, index: usize) -> &[f64] {
        &self.gram[index * (self.len + 2)..][..=index]
    }

    /// The sum of the squares of the function with these weights.
    pub fn energy(&self, level: Level, weights: &[f64]) -> f64 {
        let term = |(index, weight): (usize, &f64)| {
            let row = self.row(index);
            weight * (2.0 * vector::dot(level, row, weights) - row[index] * weight)
        };
        weights[..self.len].iter().enumerate().map(term).sum()
    }

    /// The sum of the squares of what that function leaves of the misfits.
    pub fn squares(&self, level: Level, weights: &[f64]) -> f64 {
        let (weights, row) = (&weights[..self.len], self.row(self.len));
        let explained = 2.0 * vector::dot(level, weights, row) - self.energy(level, weights);
        (row[self.len] - explained).max(0.0)
    }
}

layout! {
    /// The weights' Gaussian law, given the scales and the noise.
    pub(super) struct Regression(len: usize) {
        deviations: f64 = [len],
        factor: [f64; 8] = [factor_len(panels(len))],
        /// The misfits' products with the basis, whitened.
        solved: f64 = [padded(len)],
        spare: f64 = [padded(len)],
        rows: [f64; TILE] = [padded(len)],
    }
}

impl Regression<'_> {
    /// Returns the log evidence, up to terms free of the scales, unless rounding defeats it.
    pub fn fit(
        &mut self,
        level: Level,
        (basis, scales): (&Basis, &Scales),
        products: Products<'_>,
        noise: f64,
    ) -> Option<f64> {
        let (len, deviations) = (products.len, &mut *self.deviations);
        basis.spectrum(scales, &mut |index, variance, _| deviations[index] = libm::sqrt(variance));
        let factor = &mut self.factor[..factor_len(panels(len))];
        let sound = linalg::factorise(level, len, 0.5, factor, self.rows, |first, rows| {
            rows.fill([0.0; TILE]);
            for j in first..len.min(first + TILE) {
                let (lane, scale) = (j - first, deviations[j] / noise);
                for ((row, product), deviation) in
                    rows.iter_mut().zip(products.row(j)).zip(&*deviations)
                {
                    row[lane] = product * deviation * scale;
                }
                (first..j).for_each(|i| rows[j][i - first] = rows[i][lane]);
                rows[j][lane] += 1.0;
            }
        });
        sound.then(|| {
            self.aim(level, products, noise, 0.0);
            let solved = &self.solved[..len];
            0.5 * (vector::dot(level, solved, solved) - linalg::log_determinant(self.factor, len))
        })
    }

    /// Aims at the misfits plus `overshoot` times what the present discrepancy leaves of them.
    pub fn aim(&mut self, level: Level, products: Products<'_>, noise: f64, overshoot: f64) {
        let (len, solved) = (products.len, &mut self.solved[..padded(products.len)]);
        solved.fill(0.0);
        for (index, value) in solved[..len].iter_mut().enumerate() {
            let product = products.row(len)[index] + overshoot * products.row(len + 1)[index];
            *value = product * self.deviations[index] / noise;
        }
        column::forward(level, self.factor, &[], solved.as_chunks_mut().0);
    }

    /// Writes a draw of the weights, or their mean if there is no stream.
    pub fn weights(&mut self, level: Level, stream: Option<&mut Stream>, out: &mut [f64]) {
        let spare = &mut self.spare[..padded(out.len())];
        spare.fill(0.0);
        if let Some(stream) = stream {
            stream.normals(level, &mut spare[..out.len()]);
        }
        vector::add_scaled(level, 1.0, self.solved, spare);
        column::backward(level, self.factor, spare.as_chunks_mut().0);
        for ((out, value), deviation) in out.iter_mut().zip(spare).zip(&*self.deviations) {
            *out = *value * deviation;
        }
    }

    /// Writes `len` columns whose inner products are the weights' covariances.
    pub fn write_root(&mut self, level: Level, len: usize, out: &mut [f64]) {
        for first in (0..len).step_by(TILE) {
            let (rows, lanes) = (&mut self.rows[..padded(len)], TILE.min(len - first));
            rows.fill([0.0; TILE]);
            (0..lanes).for_each(|lane| rows[first + lane][lane] = self.deviations[first + lane]);
            tile::forward(level, self.factor, panels(first)..panels(len), 0..padded(lanes), rows);
            for (lane, column) in out[first * len..].chunks_exact_mut(len).take(lanes).enumerate() {
                column.iter_mut().zip(&*rows).for_each(|(value, row)| *value = row[lane]);
            }
        }
    }
}

/// Moves the scales uphill on the bound by a step of Fisher scoring, under a normal prior of unit
/// variance about `centre`. Returns the number of weights that the data determine.
pub(super) fn climb(
    level: Level,
    basis: &Basis,
    (mean, root): (&[f64], &[f64]),
    (scales, centre): (&mut Scales, &Scales),
) -> f64 {
    const MOST: usize = size_of::<Scales>() / 8;
    let (len, count, mut determined) = (basis.len(), 1 + basis.inputs, 0.0);
    let (mut gradient, mut information) = ([0.0; 8], [[0.0; MOST]; MOST]);
    basis.spectrum(scales, &mut |index, variance, slopes| {
        let column = &root[index * len..][..len];
        let share = (1.0 - vector::dot(level, column, column) / variance).max(0.0);
        determined += share;
        for (a, row) in information.iter_mut().enumerate() {
            gradient[a] += 0.5 * slopes[a] * (mean[index] * mean[index] / variance - share);
            row.iter_mut().zip(slopes).for_each(|(sum, b)| *sum += 0.5 * share * slopes[a] * b);
        }
    });
    gradient[count..].fill(0.0);
    for a in 0..count {
        gradient[a] -= scales[a] - centre[a];
        information[a][a] += 1.0;
    }
    // Only the lanes of one tile's first panel are used, but the factorisation takes whole rows.
    let (mut factor, mut rows) = ([[0.0; 8]; 8], [[0.0; TILE]; 8]);
    let sound = linalg::factorise(level, count, 0.5, &mut factor, &mut rows, |_, rows| {
        rows.iter_mut().zip(information).for_each(|(row, own)| row[..MOST].copy_from_slice(&own));
    });
    if sound && vector::all_finite(level, &gradient) {
        let step = core::slice::from_mut(&mut gradient);
        column::forward(level, &factor, &[], step);
        column::backward(level, &factor, step);
        let shrink = gradient.iter().fold(1.0, |most, step| step.abs().max(most));
        scales.iter_mut().zip(gradient).for_each(|(scale, step)| *scale += step / shrink);
    }
    determined
}
