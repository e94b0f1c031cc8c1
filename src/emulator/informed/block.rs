//! What the emulator's block holds.

use super::prior::check_smoothness;
use super::tiles::Form;
use super::{Functionals, Informed};
use crate::error::check_count;
use crate::gp::{self, Kernel, MAX_DIM, MAX_RUNS, Trend};
use crate::linalg::{Eight, factor_len, padded, panels};
use crate::memory::{Cell, Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::{Result, ensure};

impl Cell for i32 {}

/// The most inequalities.
pub const MAX_BOUNDS: usize = 2000;
const MAX_TERMS: usize = 1_000_000;
const MAX_BASIS: usize = 1000;

/// What the sizes of the block and scratch depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Inputs.
    pub dim: usize,
    /// Everything that is known: runs, other equalities and inequalities.
    pub rows: usize,
    /// Terms in all of the rows.
    pub terms: usize,
    /// The leading rows that are runs.
    pub runs: usize,
    /// At least the number of rows that are inequalities.
    pub bounds: usize,
    /// The user's basis functions.
    pub basis: usize,
    /// Basis functions that the emulator supplies itself.
    pub trend: Trend,
}

impl Shape {
    /// The trend's coefficients, then the user's.
    pub const fn coefficients(self) -> usize {
        self.trend_terms().saturating_add(self.basis)
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::<f64>::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Informed::read_shape(&self.extents())
    }

    pub(super) const fn trend_terms(self) -> usize {
        gp::Shape::new(self.dim, 1, self.trend).terms()
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { dim, rows, terms, runs, bounds, basis, trend } = self;
        [dim, rows, terms, runs, bounds, basis, trend as usize].map(|extent| extent as u64)
    }
}

plain_record! {
    pub(super) struct Summary {
        pub kernel: u64,
        pub has_mean: u64,
        pub converged: u64,
        pub variance: f64,
        pub nugget: f64,
        /// The share of each row's prior variance that was added to its noise.
        pub jitter: f64,
        pub log_marginal: f64,
    }
}

plain_record! {
    /// What is known of one row.
    pub(super) struct Knowledge {
        pub low: f64,
        pub high: f64,
        pub noise: f64,
        /// 1 if other rows already say as much.
        pub redundant: u64,
        /// An inequality stands in the factor as this value, seen with this precision.
        pub site: f64,
        pub precision: f64,
    }
}

impl Knowledge {
    pub fn is_bound(&self) -> bool {
        self.low < self.high && self.redundant == 0
    }

    pub fn is_equality(&self) -> bool {
        self.low == self.high && self.redundant == 0
    }
}

layout! {
    read as Reading;
    pub(super) struct Parts<T>(shape: Shape) {
        header: Header = [1],
        summary: Summary = [1],
        lower: T = [shape.dim],
        upper: T = [shape.dim],
        lengthscale: T = [shape.dim],
        centre: T = [shape.dim],
        scale: T = [shape.dim],
        counts: i32 = [shape.rows],
        weight: T = [shape.terms],
        order: i32 = [shape.terms, shape.dim],
        x: T = [shape.terms, shape.dim],
        x_upper: T = [shape.terms, shape.dim],
        mean: T = [shape.rows],
        basis: T = [shape.rows, shape.basis],
        knowledge: Knowledge = [shape.rows],
        forms: Form = [shape.rows],
        z: Eight<T> = [panels(shape.rows), shape.dim],
        /// Each row is multiplied by this, to unit variance; by 0 if it takes no part.
        gain: T = [padded(shape.rows)],
        /// The mean's weights on the covariances `k`, then a column `Gᶜ` for each coefficient.
        weights: Eight<T> = [shape.coefficients().saturating_add(1), panels(shape.rows)],
        beta: T = [shape.coefficients()],
        /// Lower-triangular rows `Mᶜ`. The basis adds `Σ (Mᶜ·h − Gᶜ·k)²` to the relative variance.
        whitener: T = [shape.coefficients(), shape.coefficients()],
        factor: Eight<T> = [factor_len(panels(shape.rows))],
    }
}

/// The rows in `Parts` or `Reading`. A macro borrows only the sections that it names.
macro_rules! rows_in {
    ($parts:expr) => {
        $crate::emulator::informed::Functionals {
            dim: $parts.scale.len(),
            counts: &$parts.counts[..],
            weight: &$parts.weight[..],
            order: &$parts.order[..],
            x: &$parts.x[..],
            x_upper: &$parts.x_upper[..],
            mean: &$parts.mean[..],
            basis: &$parts.basis[..],
        }
    };
}
pub(super) use rows_in;

impl Object for Informed<'_> {
    const TAG: Tag = Tag::new::<f64>(b"inf");
    const NAME: &'static str = "an informed emulator";
    type Shape = Shape;

    fn read_shape(&[dim, rows, terms, runs, bounds, basis, trend]: &[u64; 7]) -> Result<Shape> {
        let rows = check_count("the number of rows", rows, 1, MAX_RUNS)?;
        let trend = match Trend::from_code(trend as i64)? {
            Trend::Automatic => Trend::Constant,
            named => named,
        };
        Ok(Shape {
            dim: check_count("dim", dim, 1, MAX_DIM)?,
            rows,
            terms: check_count("terms", terms, 1, MAX_TERMS)?,
            runs: check_count("runs", runs, 0, rows)?,
            bounds: check_count("bounds", bounds, 0, rows.min(MAX_BOUNDS))?,
            basis: check_count("the number of basis functions", basis, 0, MAX_BASIS)?,
            trend,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let is_variance = |value: f64| value >= 0.0 && value.is_finite();
        file.require("summary", |summary: Summary| {
            Kernel::from_code(summary.kernel as i64).is_ok()
                && [summary.variance, summary.nugget, summary.jitter].into_iter().all(is_variance)
                && summary.variance > 0.0
        })?;
        let kernel = Kernel::from_code(file.record::<Summary>("summary")?.kernel as i64)?;
        for name in ["lengthscale", "scale"] {
            file.require(name, |value: f64| value > 0.0 && value.is_finite())?;
        }
        file.require_finite::<f64>(&[
            "lower", "upper", "centre", "weight", "x", "x_upper", "mean",
        ])?;
        file.require_finite::<f64>(&[
            "basis", "z", "gain", "weights", "beta", "whitener", "factor",
        ])?;
        let total: i64 = file.cells::<i32>("counts").map(i64::from).sum();
        file.require("counts", |count: i32| count >= 0 && total == shape.terms as i64)?;
        let (mut place, mut degree) = (0, 0_i32);
        file.require("order", |order: i32| {
            degree = if place % shape.dim == 0 { 0 } else { degree }.saturating_add(order.max(0));
            place += 1;
            let term = Functionals { order: &[degree], ..Functionals::values(1, &[0.0]) };
            order >= super::INTEGRAL && check_smoothness(kernel, &term).is_ok()
        })?;
        file.require("forms", |form: Form| {
            form.code < Form::SLOPE + shape.dim as u64 && form.weight.is_finite()
        })?;
        file.require("knowledge", |row: Knowledge| {
            row.low <= row.high
                && row.site.is_finite()
                && is_variance(row.noise)
                && is_variance(row.precision)
        })?;
        let bounds = file.cells::<Knowledge>("knowledge").filter(Knowledge::is_bound).count();
        ensure!(
            bounds <= shape.bounds,
            File,
            "the file has more inequalities than its header says"
        );
        Ok(())
    }
}
