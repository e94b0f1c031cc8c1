//! An emulator for more runs than an exact Gaussian process can afford.
//!
//! An exact fit to `m` well-spread runs chooses the kernel and transforms. Those runs then serve as
//! inducing points, whose weights come from least squares on all `n` runs, in O(nm²). If it helps,
//! what is left is kriged from each point's nearest neighbours. Held-out runs set the variance.

mod block;
mod calibrate;
mod fit;
mod grain;
mod local;
mod predict;
mod sites;
mod squares;
mod tree;

pub use block::Extents;
pub(crate) use fit::Plan;

use super::{Contents, Gp};
use crate::memory::Object;
use crate::{Result, ensure};
use block::{Reading, Settings};
use core::fmt;

/// The most runs in a sparse emulator.
pub const MAX_SPARSE_RUNS: usize = 100_000_000;

/// A sparse Gaussian process. Its one part is a [`Gp`] on the inducing runs, with the weights that
/// all the runs gave it.
#[derive(Clone, Copy)]
pub struct Sparse<'m> {
    extents: Extents,
    own: Reading<'m, f64>,
    basis: Gp<'m>,
}

impl<'m> Sparse<'m> {
    /// The object at the start of `block`, with its part.
    pub(crate) fn with_basis(block: &'m [u64], basis: Gp<'m>) -> Result<Self> {
        let extents = Self::open(block)?;
        let fits =
            basis.shape.features() == extents.width && basis.shape.contents == Contents::Full;
        ensure!(fits, Shape, "a part of the emulator does not fit the whole");
        Ok(Self { extents, own: Reading::carve(block, extents), basis })
    }

    /// The number of inducing runs.
    pub fn inducing(&self) -> usize {
        self.basis.runs
    }

    /// Whether it also kriges the residuals of each point's nearest neighbours.
    pub fn uses_neighbours(&self) -> bool {
        self.extents.sites > 0
    }

    pub(crate) fn extents(&self) -> Extents {
        self.extents
    }

    pub(crate) fn limits(&self) -> (&'m [f64], &'m [f64]) {
        (self.own.lower, self.own.upper)
    }

    /// Runs that were predicted without their help: each one's position, and then its output, mean,
    /// variance and normal score.
    pub(crate) fn checks(&self) -> impl Iterator<Item = (usize, [f64; 4])> {
        self.own.checked.iter().map(|&run| run as usize).zip(self.own.checks.iter().copied())
    }

    fn settings(&self) -> Settings {
        self.own.settings[0]
    }
}

/// Says in one line what the model is.
impl fmt::Display for Sparse<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "sparse fit to {} runs, by {} inducing runs",
            self.extents.runs,
            self.inducing()
        )?;
        if self.uses_neighbours() {
            write!(out, " and {} nearest neighbours", local::NEIGHBOURS)?;
        }
        write!(out, ": {}", self.basis)
    }
}
