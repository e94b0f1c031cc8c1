//! The default fit: exact while that is affordable, and sparse above that.

use super::Emulator;
use crate::error::{check_count, check_length, coded};
use crate::gp::sparse::{self, MAX_SPARSE_RUNS};
use crate::gp::{Gp, MAX_RUNS, Options, Shape};
use crate::memory::check_room;
use crate::{Result, Workspace, ensure};

/// The most runs for which the automatic method is exact.
pub const MOST_EXACT_RUNS: usize = 2500;
/// The inducing runs of a sparse fit, unless a [`Plan`] says otherwise.
pub const USUAL_INDUCING: usize = 2000;

coded! {
    /// How an emulator conditions on its runs.
    Method, "method" {
        /// Exact for up to [`MOST_EXACT_RUNS`], and sparse above that.
        Automatic = 1,
        /// A [`Gp`], in O(n³) time and O(n²) memory.
        Exact = 2,
        /// A [`sparse::Sparse`], in time and memory that are linear in the runs.
        Sparse = 3,
    }
}

/// What the sizes of [`Emulator::fit`] depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The model. Its capacity is the number of runs, or more for an exact fit that is to grow.
    pub shape: Shape,
    /// The number of runs.
    pub runs: usize,
    /// `Automatic`, unless it is set.
    pub method: Method,
    /// The most inducing runs that a sparse fit may have. Its time grows with their square.
    pub inducing: usize,
}

impl Plan {
    /// The default plan for as many runs as `shape` has room for.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, runs: shape.capacity, method: Method::Automatic, inducing: USUAL_INDUCING }
    }

    /// Whether the fit will be sparse.
    pub const fn is_sparse(self) -> bool {
        match self.method {
            Method::Automatic => self.runs > MOST_EXACT_RUNS,
            Method::Exact => false,
            Method::Sparse => true,
        }
    }

    /// The length of the block. A sparse fit may use less: see [`Emulator::block`].
    pub const fn block_words(self) -> usize {
        if self.is_sparse() { self.sparse().block_words() } else { self.shape.block_words::<f64>() }
    }

    /// Scratch for the fit, which is enough for every later call but the joint ones.
    pub const fn fit_words(self) -> usize {
        if self.is_sparse() { self.sparse().fit_words() } else { self.shape.fit_words() }
    }

    /// The most block and scratch that the default plan needs, for any number of runs that `shape`
    /// has room for. The largest exact fit can need more than a sparse one.
    pub(super) const fn most_words(shape: Shape) -> (usize, usize) {
        const fn larger(a: usize, b: usize) -> usize {
            if a > b { a } else { b }
        }
        let all = Self::new(shape);
        let exact = if all.is_sparse() {
            Self::new(Shape { capacity: MOST_EXACT_RUNS, ..shape })
        } else {
            all
        };
        (larger(all.block_words(), exact.block_words()), larger(all.fit_words(), exact.fit_words()))
    }

    /// Refuses a plan that is past the limits.
    pub fn check(self) -> Result<Self> {
        let Self { shape, runs, inducing, .. } = self;
        check_count("the number of runs", runs as u64, 1, MAX_SPARSE_RUNS)?;
        check_count("capacity", shape.capacity as u64, runs, usize::MAX)?;
        check_count("inducing", inducing as u64, 1, MAX_RUNS)?;
        if !self.is_sparse() {
            return shape.check().map(|_| self);
        }
        ensure!(
            shape.capacity == runs,
            Shape,
            "a sparse emulator cannot take more runs later; ask for no capacity, or for the exact method"
        );
        let needed = shape.terms() + 1;
        ensure!(
            inducing >= needed,
            Shape,
            "inducing is {}, but the trend needs at least {}",
            inducing,
            needed
        );
        self.sparse().basis.check().map(|_| self)
    }

    const fn sparse(self) -> sparse::Plan {
        let capacity = if self.inducing < self.runs { self.inducing } else { self.runs };
        sparse::Plan { basis: Shape { capacity, ..self.shape }, runs: self.runs }
    }
}

impl<'m> Emulator<'m> {
    /// Fits an emulator to the outputs `y` at the columns of `x`, as [`Gp::fit`] does, but for any
    /// number of runs. A refused fit leaves the block as it was.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        plan: Plan,
        options: &Options<'_>,
        x: &[f64],
        y: &[f64],
    ) -> Result<Self> {
        check_length("y", y.len(), plan.check()?.runs)?;
        if plan.is_sparse() {
            check_room(block, plan.block_words())?;
            plan.sparse().fit(block, work, options, x, y)?;
        } else {
            Gp::fit(block, work, plan.shape, options, x, y)?;
        }
        Self::view(block)
    }
}
