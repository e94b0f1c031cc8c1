//! An emulator that is told what physics knows: a mean function, a basis, and equalities and
//! inequalities on values, derivatives and integrals.
//!
//! The function is `m(x) + h(x)'β + f(x)`, where `β` is integrated out under a flat prior. All
//! that is known, runs included, is one list of **rows**, each a linear functional of it. The caller
//! applies each row to `m` and to its own part of `h`, so there are no callbacks.

mod functional;

mod prior;

mod integral;

mod tiles;

mod block;

mod predict;

mod redundancy;

mod condition;

mod propagation;

mod gibbs;

mod joint;

mod likelihood;

mod surface;

mod search;

mod fit;

mod surrogate;

pub use block::{MAX_BOUNDS, Shape};
pub use fit::{Information, UNBOUNDED};
pub use functional::{Functionals, INTEGRAL};

use crate::Result;
use crate::error::check_length;
use crate::gp::Kernel;
use crate::linalg::panels;
use crate::memory::Object;
use block::{Knowledge, Reading, rows_in};
use functional::{Functional, Rows};
use prior::Prior;
use tiles::Placed;

/// A fitted emulator: a read-only view of its block.
#[derive(Clone, Copy)]
pub struct Informed<'m> {
    shape: Shape,
    kernel: Kernel,
    parts: Reading<'m, f64>,
    rows: Functionals<'m>,
}

impl<'m> Informed<'m> {
    /// The emulator in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        let parts = Reading::carve(block, shape);
        let kernel = Kernel::from_code(parts.summary[0].kernel as i64)?;
        Ok(Self { shape, kernel, parts, rows: rows_in!(parts) })
    }

    /// What fixes the sizes of its block and scratch.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The correlation function.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// One length scale for each input, in that input's units.
    pub fn lengthscale(&self) -> &'m [f64] {
        self.parts.lengthscale
    }

    /// The prior variance of `f`.
    pub fn variance(&self) -> f64 {
        self.parts.summary[0].variance
    }

    /// The variance of the noise that the runs share.
    pub fn nugget(&self) -> f64 {
        self.parts.summary[0].nugget
    }

    /// The share of each row's prior variance that was added to its noise, against rounding.
    pub fn jitter(&self) -> f64 {
        self.parts.summary[0].jitter
    }

    /// The log density of the equalities, plus the log probability of the inequalities given them.
    pub fn log_marginal(&self) -> f64 {
        self.parts.summary[0].log_marginal
    }

    /// Whether the search for the hyperparameters converged.
    pub fn converged(&self) -> bool {
        self.parts.summary[0].converged != 0
    }

    /// Whether it was fitted with a mean function, which predictions then need too.
    pub fn has_mean(&self) -> bool {
        self.parts.summary[0].has_mean != 0
    }

    /// For each row, whether it was set aside because others say as much.
    pub fn redundant(&self) -> impl Iterator<Item = bool> + use<'m> {
        self.parts.knowledge.iter().map(|row| row.redundant != 0)
    }

    /// The estimates of `β`: the trend's, for `(1, x₁, …)`, and then the user's.
    pub fn coefficients(&self, out: &mut [f64]) -> Result<()> {
        check_length("coefficients", out.len(), self.shape.coefficients())?;
        out.copy_from_slice(self.parts.beta);
        if let Some((intercept, slopes)) = out[..self.shape.trend_terms()].split_first_mut() {
            *intercept -= slopes.iter().zip(self.parts.centre).map(|(b, c)| b * c).sum::<f64>();
        }
        Ok(())
    }

    fn prior(&self) -> Prior<'m> {
        Prior { kernel: self.kernel, centre: self.parts.centre, scale: self.parts.scale }
    }

    fn placed(&self) -> Placed<'_, impl Rows<'_>> {
        let Reading { forms, z, gain, .. } = self.parts;
        Placed { rows: self.rows.iter(), forms, z, gain }
    }

    /// The inequalities.
    fn bounds(&self) -> impl Iterator<Item = (Functional<'_>, &Knowledge)> + Clone {
        let rows = self.rows.iter().zip(self.parts.knowledge);
        rows.filter(|(_, known)| known.is_bound()).take(self.shape.bounds)
    }

    /// Column `index` of `weights`.
    fn weights(&self, index: usize) -> &'m [f64] {
        let stride = panels(self.shape.rows);
        self.parts.weights[index * stride..][..stride].as_flattened()
    }
}

impl Shape {
    /// A row, applied to each function of the whole basis.
    fn basis_of(self, row: Functional<'_>, centre: &[f64]) -> impl Iterator<Item = f64> {
        let trend = (0..self.trend_terms()).map(move |index| row.trend(index, centre));
        trend.chain(row.basis(self.basis).iter().copied())
    }
}
