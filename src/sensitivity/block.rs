//! What the block of a study holds.

use super::Study;
use crate::dist::Stored;
use crate::error::{check_count, coded};
use crate::linalg::{Row, TILE, padded};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, MAX_BATCH};
use crate::{Result, ensure};

const MAX_FACTORS: usize = 1 << 12;
const MAX_OUTPUTS: usize = 1 << 24;

coded! {
    /// What a study estimates.
    Method, "method" {
        /// First-order and total indices, from `factors + 2` runs a row.
        Sobol = 1,
        /// `E[f | xᵢ] − E[f]` along each input, from `dim * points + 1` runs a row.
        MainEffects = 2,
        /// Elementary effects in a radial design, from `dim + 1` runs a row.
        Morris = 3,
    }
}

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// What is estimated.
    pub method: Method,
    /// The simulator's inputs.
    pub dim: usize,
    /// The simulator's outputs.
    pub outputs: usize,
    /// Groups of inputs, for Sobol' indices; 0 takes each input alone.
    pub groups: usize,
    /// Points on each main-effect curve.
    pub points: usize,
    /// The most runs asked for at once, unless one row has more. Results do not depend on it.
    pub batch: usize,
    /// Bootstrap resamples of the rows.
    pub resamples: usize,
}

impl Shape {
    /// The usual shape, with no groups.
    pub const fn new(method: Method, dim: usize, outputs: usize) -> Self {
        Self { method, dim, outputs, groups: 0, points: 21, batch: 4096, resamples: 100 }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Study::read_shape(&self.extents())
    }

    /// The inputs, or groups of them, that have results.
    pub const fn factors(self) -> usize {
        if self.groups == 0 { self.dim } else { self.groups }
    }

    /// The results that each statistic has for one output.
    pub const fn results(self) -> usize {
        self.factors().saturating_mul(self.factor_runs())
    }

    /// The simulator runs in one row.
    pub const fn row_runs(self) -> usize {
        self.results().saturating_add(self.base_runs())
    }

    /// The independent points that start a row.
    pub(super) const fn base_runs(self) -> usize {
        if matches!(self.method, Method::Sobol) { 2 } else { 1 }
    }

    /// The runs that a row has for each factor.
    pub(super) const fn factor_runs(self) -> usize {
        if matches!(self.method, Method::MainEffects) { self.points } else { 1 }
    }

    pub(super) const fn batch_rows(self) -> usize {
        if self.batch < self.row_runs() { 1 } else { self.batch / self.row_runs() }
    }

    const fn batch_runs(self) -> usize {
        self.batch_rows() * self.row_runs()
    }

    /// Tiles of weights, with a lane for the sample itself and one for each resample.
    pub(super) const fn tiles(self) -> usize {
        self.resamples / TILE + 1
    }

    /// `dim` for one method, and 0 for the others.
    pub(super) const fn dim_for(self, method: Method) -> usize {
        if self.method as u8 == method as u8 { self.dim } else { 0 }
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { method, dim, outputs, groups, points, batch, resamples } = self;
        [method as usize, dim, outputs, groups, points, batch, resamples].map(|count| count as u64)
    }
}

plain_record! {
    pub(super) struct State {
        pub rows: u64,
        pub sampling: u64,
        pub realisations: u64,
        pub joint_points: u64,
        pub level: f64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch_runs().div_ceil(64)],
        priors: Stored = [shape.dim],
        members: u32 = [shape.groups, shape.dim],
        grid: f64 = [shape.dim_for(Method::MainEffects), shape.points],
        /// Each output's first value. Measuring from it keeps the digits of one that is far from 0.
        origin: f64 = [shape.outputs],
        /// The weighted sum of each term, tile after tile.
        sums: Row<f64> = [shape.tiles(), padded(shape.terms())],
        /// The mean and sd of what an emulator's realisations add to each statistic.
        shifts: [f64; 2] = [shape.outputs, shape.factors(), shape.factor_statistics()],
        /// The open batch's Morris steps, in prior probability.
        steps: f64 = [shape.batch_rows(), shape.dim_for(Method::Morris)],
        inputs: f64 = [shape.batch_runs(), shape.dim],
        outputs: f64 = [shape.batch_runs(), shape.outputs],
    }
}

impl Object for Study<'_> {
    const TAG: Tag = Tag::new::<f64>(b"sen");
    const NAME: &'static str = "a sensitivity study";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let [method, dim, outputs, groups, points, batch, resamples] = *extents;
        let method = Method::from_code(method as i64)?;
        ensure!(groups == 0 || method == Method::Sobol, Shape, "only Sobol' indices take groups");
        Ok(Shape {
            method,
            dim: check_count("dim", dim, 1, MAX_FACTORS)?,
            outputs: check_count("outputs", outputs, 1, MAX_OUTPUTS)?,
            groups: check_count("groups", groups, 0, MAX_FACTORS)?,
            points: check_count("points", points, 2, 1000)?,
            batch: check_count("batch", batch, 1, MAX_BATCH)?,
            resamples: check_count("resamples", resamples, 10, 10_000)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, row) = (Batch::check(file, shape.batch_runs())?, shape.row_runs() as u64);
        file.require("state", |state: State| {
            state.check(shape).is_ok()
                && batch.runs.is_multiple_of(row)
                && batch.size.is_multiple_of(row)
                && batch.runs + batch.size <= state.rows * row
        })?;
        file.require("priors", Stored::is_valid)?;
        file.require("members", |member: u32| member <= 1)?;
        file.require_finite::<f64>(&["grid", "origin", "sums", "shifts", "steps", "inputs"])
    }
}
