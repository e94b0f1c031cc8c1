//! The exact step of a linear stochastic differential equation: Taylor series over a short part of
//! the interval, which is then doubled.

use super::roots::{add_product, set_identity};
use crate::Level;
use crate::linalg::vector::add_scaled;
use crate::memory::layout;

layout! {
    /// A step, with its matrices stored by columns.
    pub(super) struct Step(dim: usize) {
        transition: f64 = [dim, dim],
        offset: f64 = [dim],
        noise: f64 = [dim, dim],
        term: f64 = [dim, dim],
        product: f64 = [dim, dim],
    }
}

/// With a step of norm ¼, the next term is below 1e-17.
const TERMS: usize = 15;

/// `out = left × right`, all by columns.
fn multiply(level: Level, dim: usize, left: &[f64], right: &[f64], out: &mut [f64]) {
    out.fill(0.0);
    add_product(level, (right, [dim, 1]), (left, dim), (out, dim));
}

impl Step<'_> {
    /// Solves `dx = (drift x + rate) dt + N(0, diffusion dt)` over `span`.
    pub fn solve(&mut self, level: Level, [drift, rate, diffusion]: [&[f64]; 3], span: f64) {
        let dim = self.offset.len();
        let columns = drift.chunks_exact(dim).map(|column| column.iter().map(|a| a.abs()).sum());
        let doublings = (libm::frexp(span * columns.fold(0.0, f64::max)).1 + 2).max(0);
        let short = libm::ldexp(span, -doublings);
        let Self { transition, offset, noise, term, product } = self;
        // The series of (eˣ − 1)/x in the drift gives both the transition and the offset.
        set_identity(term, dim);
        for k in (2..=TERMS).rev() {
            multiply(level, dim, drift, term, product);
            set_identity(term, dim);
            add_scaled(level, short / k as f64, product, term);
        }
        multiply(level, dim, drift, term, product);
        // Until the end this is the transition less the identity, so slow parts keep their digits.
        transition.iter_mut().zip(&**product).for_each(|(entry, value)| *entry = short * value);
        offset.fill(0.0);
        if !rate.is_empty() {
            multiply(level, dim, term, rate, offset);
            offset.iter_mut().for_each(|value| *value *= short);
        }
        noise.copy_from_slice(diffusion);
        for k in (2..=TERMS).rev() {
            multiply(level, dim, drift, noise, product);
            noise.copy_from_slice(diffusion);
            add_both_ways(product, short / k as f64, noise, dim);
        }
        noise.iter_mut().for_each(|value| *value *= short);
        for _ in 0..doublings {
            multiply(level, dim, transition, offset, &mut product[..dim]);
            offset
                .iter_mut()
                .zip(&**product)
                .for_each(|(value, more)| *value = 2.0 * *value + more);
            multiply(level, dim, transition, noise, term);
            add_scaled(level, 1.0, noise, term);
            product.copy_from_slice(term);
            add_product(level, (transition, [1, dim]), (term, dim), (product, dim));
            add_both_ways(product, 0.5, noise, dim);
            multiply(level, dim, transition, transition, product);
            transition
                .iter_mut()
                .zip(&**product)
                .for_each(|(value, more)| *value = 2.0 * *value + more);
        }
        transition.iter_mut().step_by(dim + 1).for_each(|entry| *entry += 1.0);
    }
}

/// Adds `scale` times a matrix and its transpose.
fn add_both_ways(matrix: &[f64], scale: f64, out: &mut [f64], dim: usize) {
    for (i, out) in out.chunks_exact_mut(dim).enumerate() {
        for (j, out) in out.iter_mut().enumerate() {
            *out += scale * (matrix[i * dim + j] + matrix[j * dim + i]);
        }
    }
}
