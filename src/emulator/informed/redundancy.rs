//! Which exact rows follow from others, or contradict them, whatever the hyperparameters.
//!
//! Rows are compared in an inner product that has no smoothness: terms at different points, or of
//! different orders, are orthogonal, and integrals meet as far as they overlap. So rows are
//! dependent in it just when they are dependent as functionals.

use super::Functionals;
use super::block::Knowledge;
use super::functional::{Functional, INTEGRAL, Term};
use crate::error::Fact;
use crate::linalg::vector::dot;
use crate::linalg::{Eight, PANEL, append_row, column, panels};
use crate::{Error, Level, Result, ensure, error};
use libm::sqrt;

/// A row is dependent if the others leave less than this share of its squared length.
const DEPENDENT: f64 = 1e-13;
/// Values that differ by less than this share of their size agree.
const AGREEMENT: f64 = 1e-9;

/// The inner product, given a unit for each input and the reciprocal of one for each basis function.
#[derive(Clone, Copy)]
pub(super) struct Structure<'a> {
    pub span: &'a [f64],
    pub per_basis: &'a [f64],
}

/// Writes the reciprocal of each basis function's largest size.
pub(super) fn measure_basis(basis: &[f64], per_basis: &mut [f64]) {
    let count = per_basis.len();
    for (index, unit) in per_basis.iter_mut().enumerate() {
        let sizes = basis[index..].iter().step_by(count);
        *unit = 1.0 / sizes.fold(f64::MIN_POSITIVE, |top, value| value.abs().max(top));
    }
}

impl Structure<'_> {
    fn of_terms(&self, a: &Term<'_>, b: &Term<'_>) -> f64 {
        let mut product = a.weight * b.weight;
        for (input, &span) in self.span.iter().enumerate() {
            let order = a.order(input);
            let apart = order != INTEGRAL && (a.x[input] - b.x[input]).abs() > 1e-14 * span;
            if order != b.order(input) || apart {
                return 0.0;
            }
            if order == INTEGRAL {
                product *= a.overlap(b, input) * span;
            }
            (0..order).for_each(|_| product = product / span / span);
        }
        product
    }

    /// The part of the inner product that comes from the terms.
    pub fn of_functions(&self, a: Functional<'_>, b: Functional<'_>) -> f64 {
        a.terms().map(|a| b.terms().map(|b| self.of_terms(&a, &b)).sum::<f64>()).sum()
    }

    fn inner(&self, a: Functional<'_>, b: Functional<'_>) -> f64 {
        let count = self.per_basis.len();
        let basis = a.basis(count).iter().zip(b.basis(count)).zip(self.per_basis);
        basis.fold(self.of_functions(a, b), |sum, ((a, b), unit)| sum + (a * unit) * (b * unit))
    }

    /// The limits of `row`, if it is a multiple of `other`, whose limits are known.
    pub fn implied(
        &self,
        row: Functional<'_>,
        (other, known): (Functional<'_>, &Knowledge),
    ) -> Option<(f64, f64)> {
        let shared = Some(self.inner(row, other)).filter(|&shared| shared != 0.0)?;
        let ratio = shared / self.inner(other, other);
        let parallel = ratio * shared >= (1.0 - DEPENDENT) * self.inner(row, row);
        let shift = row.mean() - ratio * other.mean();
        let [a, b] = [known.low, known.high].map(|limit| ratio * limit + shift);
        parallel.then_some((a.min(b), a.max(b)))
    }

    /// Folds each inequality into an earlier one on the same functional.
    pub fn merge_bounds(&self, rows: &Functionals<'_>, knowledge: &mut [Knowledge]) -> Result<()> {
        for (index, row) in rows.iter().enumerate() {
            let (earlier, rest) = knowledge.split_at_mut(index);
            let own = &mut rest[0];
            if !own.is_bound() {
                continue;
            }
            own.redundant = (own.low == f64::NEG_INFINITY && own.high == f64::INFINITY).into();
            let others = rows.iter().zip(earlier).enumerate();
            for (place, (other, known)) in others.filter(|(_, (_, known))| known.is_bound()) {
                let Some((low, high)) = self.implied(other, (row, own)) else { continue };
                let (low, high) = (low.max(known.low), high.min(known.high));
                let touching = (high - low).abs() < 1e-14 * low.abs().min(high.abs());
                if low > high && !touching {
                    return Err(contradiction(&[place, index]));
                }
                (known.low, known.high, own.redundant) =
                    (low, if touching { low } else { high }, 1);
                break;
            }
        }
        Ok(())
    }

    /// Sets aside exact rows that earlier exact equalities fix, and then inequalities likewise.
    /// The first `noisy` rows are never exact. `factor` must be zero.
    pub fn set_aside(
        &self,
        level: Level,
        (rows, knowledge, noisy): (&Functionals<'_>, &mut [Knowledge], usize),
        (factor, values, lengths): (&mut [Eight<f64>], &mut [Eight<f64>], &mut [f64]),
    ) -> Result<()> {
        // The lengths of the rows that are in the factor, and 0 for others.
        lengths.fill(0.0);
        let mut kept = 0;
        let both = [false, true].into_iter().flat_map(|bounds| {
            rows.iter().enumerate().skip(noisy).map(move |(index, row)| (bounds, index, row))
        });
        for (bounds, index, row) in both {
            let own = knowledge[index];
            if own.noise > 0.0 || !(if bounds { own.is_bound() } else { own.is_equality() }) {
                continue;
            }
            let length = sqrt(self.inner(row, row));
            let members =
                rows.iter().zip(&*lengths).enumerate().filter(|(_, (_, size))| **size > 0.0);
            let values = &mut values[..panels(kept)];
            values.fill([0.0; PANEL]);
            for (value, (_, (other, size))) in
                values.as_flattened_mut().iter_mut().zip(members.clone())
            {
                *value = self.inner(row, other) / size / length.max(f64::MIN_POSITIVE);
            }
            if values.as_flattened().iter().any(|&value| value != 0.0) {
                column::forward(level, factor, &[], values);
            }
            let solved = &values.as_flattened()[..kept];
            let pivot = 1.0 - dot(level, solved, solved);
            if length > 0.0 && pivot > DEPENDENT {
                if !bounds {
                    ensure!(
                        self.of_functions(row, row) > 0.0,
                        Value,
                        "row {} fixes coefficients alone; give it noise, or put them in the mean",
                        Fact::Index(index)
                    );
                    append_row(factor, solved, pivot);
                    (lengths[index], kept) = (length, kept + 1);
                }
                continue;
            }
            column::backward(level, factor, values);
            let (mut implied, mut size) = (row.mean(), row.mean().abs());
            let mut involved = heapless::Vec::<usize, 4>::new();
            for (&share, (place, (other, other_length))) in
                values.as_flattened().iter().zip(members)
            {
                if share.abs() > AGREEMENT {
                    let (ratio, value) = (share * length / other_length, knowledge[place].low);
                    implied += ratio * (value - other.mean());
                    size += ratio.abs() * (value.abs() + other.mean().abs());
                    // Four are enough to know that a message cannot name them all.
                    let _ = involved.push(place);
                }
            }
            if (implied.clamp(own.low, own.high) - implied).abs() > AGREEMENT * size {
                involved.truncate(3);
                involved.extend([index]);
                return Err(contradiction(&involved));
            }
            knowledge[index].redundant = 1;
        }
        Ok(())
    }
}

/// The error for rows that cannot all hold.
pub(super) fn contradiction(rows: &[usize]) -> Error {
    let row = |place: usize| Fact::Index(rows[place]);
    match rows.len() {
        0 => error!(Numerical, "the rows contradict each other"),
        1 => error!(Numerical, "row {} cannot hold", row(0)),
        2 => error!(Numerical, "rows {} and {} contradict each other", row(0), row(1)),
        3 => error!(Numerical, "rows {}, {} and {} contradict each other", row(0), row(1), row(2)),
        count => {
            let template = "rows {}, {}, {} and others contradict each other";
            error!(Numerical, template, row(0), row(1), row(count - 1))
        }
    }
}

/// The few rows whose `strain` is near the largest, in order.
pub(super) fn most_strained(strain: &[f64]) -> heapless::Vec<usize, 4> {
    let largest = strain.iter().fold(0.0, |top: f64, &value| top.max(value));
    (0..strain.len()).filter(|&row| strain[row] > 0.2 * largest).take(4).collect()
}
