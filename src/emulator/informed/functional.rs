//! Linear functionals of the emulated function, as flat arrays of terms.

use crate::error::{Fact, check_columns, check_length};
use crate::real::check_finite;
use crate::{Result, ensure};

/// The order that integrates over an input.
pub const INTEGRAL: i32 = -1;

/// Rows that are each a weighted sum of terms. A term does one thing to each input: holds it at a
/// value, differentiates there, or integrates. An empty array stands for its default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Functionals<'a> {
    /// The number of inputs.
    pub dim: usize,
    /// How many consecutive terms each row has; one by default.
    pub counts: &'a [i32],
    /// Each term's weight; 1 by default.
    pub weight: &'a [f64],
    /// A column for each term, of each input's order of derivative or [`INTEGRAL`]; 0 by default.
    pub order: &'a [i32],
    /// A column for each term: its point, or an integral's lower limit.
    pub x: &'a [f64],
    /// A column for each term, of integrals' upper limits. Other entries are not read.
    pub x_upper: &'a [f64],
    /// Each row, applied to the user's mean function.
    pub mean: &'a [f64],
    /// A column for each row: that row, applied to each of the user's basis functions.
    pub basis: &'a [f64],
}

/// One row.
#[derive(Clone, Copy)]
pub(super) struct Functional<'a> {
    all: &'a Functionals<'a>,
    row: usize,
    first: usize,
    count: usize,
}

/// One term of a row.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub weight: f64,
    pub x: &'a [f64],
    order: &'a [i32],
    x_upper: &'a [f64],
}

/// Rows that can be gone through many times.
pub(super) trait Rows<'a>: Iterator<Item = Functional<'a>> + Clone {}
impl<'a, I: Iterator<Item = Functional<'a>> + Clone> Rows<'a> for I {}

impl<'a> Functionals<'a> {
    /// The function's value at each column of `x`.
    pub fn values(dim: usize, x: &'a [f64]) -> Self {
        Self { dim, x, ..Self::default() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        if self.counts.is_empty() { self.terms() } else { self.counts.len() }
    }

    /// The number of terms in all rows.
    pub fn terms(&self) -> usize {
        self.x.len() / self.dim.max(1)
    }

    /// Refuses arrays that do not fit each other, or `basis` functions, or that hold nonsense.
    pub(super) fn check(&self, basis: usize) -> Result<()> {
        let (terms, rows) = (check_columns("x", self.x.len(), self.dim)?, self.rows());
        let mut total = 0_usize;
        for (row, &count) in self.counts.iter().enumerate() {
            let row = Fact::Index(row);
            ensure!(count >= 0, Shape, "counts[{}] is {}, but cannot be negative", row, count);
            total = total.saturating_add(count as usize);
        }
        let complete = self.counts.is_empty() || total == terms;
        ensure!(complete, Shape, "counts add up to {}, but there are {} terms", total, terms);
        for (name, length, needed) in [
            ("weight", self.weight.len(), terms),
            ("order", self.order.len(), self.x.len()),
            ("x_upper", self.x_upper.len(), self.x.len()),
            ("mean", self.mean.len(), rows),
        ] {
            check_length(name, length, if length == 0 { 0 } else { needed })?;
        }
        check_length("basis", self.basis.len(), basis.saturating_mul(rows))?;
        [("x", self.x), ("weight", self.weight), ("mean", self.mean), ("basis", self.basis)]
            .into_iter()
            .try_for_each(|(name, values)| check_finite(name, values))?;
        for (index, &order) in self.order.iter().enumerate() {
            let (place, upper) = (Fact::Index(index), self.x_upper.get(index));
            ensure!(
                order >= INTEGRAL,
                Value,
                "order[{}] is {}, but must be at least -1",
                place,
                order
            );
            ensure!(
                order != INTEGRAL || upper.is_some_and(|&to| to > self.x[index] && to.is_finite()),
                Value,
                "order[{}] asks for an integral, so x_upper[{}] must be finite and above {}",
                place,
                place,
                self.x[index]
            );
        }
        Ok(())
    }

    pub(super) fn iter(&self) -> impl Rows<'_> {
        (0..self.rows()).scan(0, move |next, row| {
            let (first, count) = (*next, self.counts.get(row).map_or(1, |&count| count as usize));
            *next += count;
            Some(Functional { all: self, row, first, count })
        })
    }
}

impl<'a> Functional<'a> {
    pub fn terms(self) -> impl ExactSizeIterator<Item = Term<'a>> + Clone {
        let all = self.all;
        (self.first..self.first + self.count).map(move |term| {
            let column = term * all.dim..(term + 1) * all.dim;
            Term {
                weight: all.weight.get(term).copied().unwrap_or(1.0),
                x: &all.x[column.clone()],
                order: all.order.get(column.clone()).unwrap_or_default(),
                x_upper: all.x_upper.get(column).unwrap_or_default(),
            }
        })
    }

    /// Its term, if it has just one.
    pub fn lone(self) -> Option<Term<'a>> {
        self.terms().next().filter(|_| self.count == 1)
    }

    pub fn mean(self) -> f64 {
        self.all.mean.get(self.row).copied().unwrap_or(0.0)
    }

    /// The row, applied to each of the user's `count` basis functions.
    pub fn basis(self, count: usize) -> &'a [f64] {
        &self.all.basis[self.row * count..][..count]
    }

    /// The row, applied to function `index` of `(1, x₁ − centre₁, …)`.
    pub fn trend(self, index: usize, centre: &[f64]) -> f64 {
        let slope = index.checked_sub(1);
        let apply = |term: Term<'_>| {
            let factor = |input: usize| match (term.order(input), slope == Some(input)) {
                (0, false) | (1, true) => 1.0,
                (0, true) => term.x[input] - centre[input],
                (INTEGRAL, false) => term.width(input),
                (INTEGRAL, true) => {
                    term.width(input) * (term.x[input] - centre[input] + 0.5 * term.width(input))
                }
                _ => 0.0,
            };
            let inputs = 0..term.x.len();
            term.weight
                * if term.is_value() {
                    slope.map_or(1.0, factor)
                } else {
                    inputs.map(factor).product()
                }
        };
        self.terms().map(apply).sum()
    }
}

impl Term<'_> {
    pub fn order(&self, input: usize) -> i32 {
        self.order.get(input).copied().unwrap_or(0)
    }

    /// The upper limit of an integral, and otherwise the point.
    pub fn upper(&self, input: usize) -> f64 {
        if self.order(input) == INTEGRAL { self.x_upper[input] } else { self.x[input] }
    }

    pub fn width(&self, input: usize) -> f64 {
        self.upper(input) - self.x[input]
    }

    /// The length that two integrals over an input have in common.
    pub fn overlap(&self, other: &Self, input: usize) -> f64 {
        (self.upper(input).min(other.upper(input)) - self.x[input].max(other.x[input])).max(0.0)
    }

    pub fn is_value(&self) -> bool {
        self.order.iter().all(|&order| order == 0)
    }

    pub fn integrates(&self) -> bool {
        self.order.contains(&INTEGRAL)
    }

    /// How many times it differentiates.
    pub fn degree(&self) -> usize {
        self.order.iter().fold(0, |sum, &order| sum.saturating_add(order.max(0) as usize))
    }
}
