//! What an emulator's block holds: n²/2 + O(nd) numbers.

use super::{Gp, Kernel, features, output};
use crate::error::{check_count, coded};
use crate::linalg::{Eight, Square, factor_len, panels};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::{Real, Result};

/// The most inputs.
pub const MAX_DIM: usize = 1000;
/// The most inputs for which transforms are tried.
pub const MAX_FLEXIBLE_DIM: usize = 100;
/// The most training runs. The factor of this many takes 10 GB.
pub const MAX_RUNS: usize = 50_000;

coded! {
    /// The basis `h(x)` of the prior mean.
    Trend, "trend" {
        /// None.
        Zero = 1,
        /// 1.
        Constant = 2,
        /// 1 and each input.
        Linear = 3,
    } or
    /// Left to the fit: a constant, with any drift carried by the kernel's ridge.
    Automatic = 4
}

coded! {
    /// Whether a fit may transform the output, warp the inputs, add a ridge and widen the intervals.
    Transforms, "transforms" {
        /// Only if the trend, kernel, length scales, variance and nugget are all left to it.
        Automatic = 1,
        /// Never.
        Off = 2,
        /// Even if parts of the model are named. They then describe the transformed output.
        On = 3,
    }
}

coded! {
    /// How much of an emulator a block keeps.
    Contents, "contents" {
        /// Everything.
        Full = 1,
        /// Enough for the mean and its gradient, in O(nd) numbers.
        MeanOnly = 2,
    }
}

/// What the sizes of an emulator's block and scratch depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Inputs.
    pub dim: usize,
    /// The most runs that it will hold.
    pub capacity: usize,
    /// The prior mean.
    pub trend: Trend,
    /// `Full`, unless it was exported.
    pub contents: Contents,
    /// `Automatic`, unless it is set.
    pub transforms: Transforms,
}

impl Shape {
    /// The shape of an emulator that is to be fitted.
    pub const fn new(dim: usize, capacity: usize, trend: Trend) -> Self {
        Self { dim, capacity, trend, contents: Contents::Full, transforms: Transforms::Automatic }
    }

    /// Whether the block has room for transforms.
    pub const fn is_flexible(self) -> bool {
        let automatic =
            matches!((self.transforms, self.trend), (Transforms::Automatic, Trend::Automatic));
        (automatic || matches!(self.transforms, Transforms::On)) && self.dim <= MAX_FLEXIBLE_DIM
    }

    /// What the kernel sees of a point: the inputs, and in a flexible emulator the ridge.
    pub(crate) const fn features(self) -> usize {
        self.dim + self.is_flexible() as usize
    }

    /// `count`, or 0 for a part that only a flexible emulator has.
    pub(super) const fn if_flexible(self, count: usize) -> usize {
        if self.is_flexible() { count } else { 0 }
    }

    /// The number of trend coefficients.
    pub const fn terms(self) -> usize {
        match self.trend {
            Trend::Zero => 0,
            Trend::Constant | Trend::Automatic => 1,
            Trend::Linear => self.dim.saturating_add(1),
        }
    }

    /// The length of the block.
    pub const fn block_words<T: Real>(self) -> usize {
        Parts::<T>::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Gp::<f64>::read_shape(&self.extents())
    }

    pub(super) const fn extents(self) -> [u64; 7] {
        let Self { dim, capacity, trend, contents, transforms } = self;
        [dim as u64, capacity as u64, trend as u64, contents as u64, transforms as u64 - 1, 0, 0]
    }

    /// `count`, or 0 for a part that a mean-only block leaves out.
    const fn if_full(self, count: usize) -> usize {
        if matches!(self.contents, Contents::Full) { count } else { 0 }
    }

    /// `count`, or 0 for a part that `f32` blocks leave out too, to save flash.
    const fn if_kept<T: Real>(self, count: usize) -> usize {
        if T::DOUBLE { self.if_full(count) } else { 0 }
    }
}

plain_record! {
    pub(crate) struct Summary {
        pub runs: u64,
        pub kernel: u64,
        pub evaluations: u64,
        pub converged: u64,
        /// The residuals' quadratic form in the inverse correlation matrix.
        pub quadratic: f64,
        /// Of the correlation matrix, plus that of the trend's precision in the user's units,
        /// less twice that of the output transform's Jacobian.
        pub log_determinant: f64,
    }
}

/// The `variances` section, which is in the block's own precision.
#[derive(Clone, Copy)]
pub(crate) struct Variances<T> {
    pub process: T,
    pub nugget: T,
    pub jitter: T,
    pub unexplained: T,
}

impl<T: Copy> Variances<T> {
    pub fn read(section: &[[T; 4]]) -> Self {
        let [process, nugget, jitter, unexplained] = section[0];
        Self { process, nugget, jitter, unexplained }
    }

    pub fn write(self, section: &mut [[T; 4]]) {
        section[0] = [self.process, self.nugget, self.jitter, self.unexplained];
    }
}

layout! {
    read as Reading;
    pub(crate) struct Parts<T>(shape: Shape) {
        header: Header = [1],
        summary: Summary = [1],
        variances: [T; 4] = [1],
        /// The length scales, variance and nugget as the user stated them, for refitting.
        stated: f64 = [shape.if_kept::<T>(shape.dim.saturating_add(2))],
        lower: T = [shape.dim],
        upper: T = [shape.dim],
        lengthscale: T = [shape.dim],
        /// Kernels and the trend see `z = (x − centre) × scale`.
        centre: T = [shape.dim],
        scale: T = [shape.dim],
        /// For each panel of runs, each feature's `z`.
        z: Eight<T> = [panels(shape.capacity), shape.features()],
        /// The mean's weights on the correlations `k`, then a column `Gᶜ` for each trend term.
        weights: Eight<T> = [shape.if_full(shape.terms()).saturating_add(1), panels(shape.capacity)],
        beta: T = [shape.terms()],
        /// Lower-triangular rows `Mᶜ`. The trend adds `Σ (Mᶜ·h − Gᶜ·k)²` to the relative variance.
        whitener: T = [shape.if_full(shape.terms()), shape.terms()],
        factor: Eight<T> = [shape.if_full(factor_len(panels(shape.capacity)))],
        /// Of the factor's diagonal squares, for lone points.
        inverses: Square<T> = [shape.if_kept::<T>(panels(shape.capacity))],
        /// Which of the user's runs stands in each row of the factor.
        order: u32 = [shape.if_kept::<T>(shape.capacity)],
        x: T = [shape.if_kept::<T>(shape.capacity), shape.dim],
        y: T = [shape.if_kept::<T>(shape.capacity)],
        output: output::Record<T> = [shape.if_flexible(1)],
        features: features::Record<T> = [shape.if_flexible(shape.features())],
    }
}

impl<'m, T: Real> Gp<'m, T> {
    /// Column `index` of `weights`, as far as the panels in use.
    #[inline(always)]
    pub(super) fn weights(&self, index: usize) -> &'m [T] {
        self.parts.weights[index * panels(self.shape.capacity)..][..panels(self.runs)]
            .as_flattened()
    }

    /// Row `term` of the whitener, as far as its diagonal.
    pub(super) fn whitener(&self, term: usize) -> &'m [T] {
        &self.parts.whitener[term * self.shape.terms()..][..=term]
    }
}

impl<T: Real> Object for Gp<'_, T> {
    const TAG: Tag = Tag::new::<T>(b"gp ");
    const NAME: &'static str = "an emulator";
    type Shape = Shape;
    const OPTIONAL: usize = 2;

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn read_shape(&[dim, capacity, trend, contents, transforms, ..]: &[u64; 7]) -> Result<Shape> {
        Ok(Shape {
            dim: check_count("dim", dim, 1, MAX_DIM)?,
            capacity: check_count("the number of runs", capacity, 1, MAX_RUNS)?,
            trend: Trend::from_code(trend as i64)?,
            contents: Contents::from_code(contents as i64)?,
            transforms: Transforms::from_code(transforms.wrapping_add(1) as i64)?,
        })
    }

    #[inline(always)]
    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::<T>::sections(shape)
    }

    #[inline(always)]
    fn words(shape: Shape) -> usize {
        Parts::<T>::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        file.require("summary", |summary: Summary| {
            (shape.terms().max(1) as u64..=shape.capacity as u64).contains(&summary.runs)
                && Kernel::ALL.iter().any(|&kernel| kernel as u64 == summary.kernel)
                && (summary.quadratic + summary.log_determinant).is_finite()
        })?;
        file.require("variances", |[process, rest @ ..]: [T; 4]| {
            process > T::ZERO && rest.iter().all(|&variance| variance >= T::ZERO)
        })?;
        file.require("stated", |value: f64| value == super::ESTIMATE || value >= 0.0)?;
        for name in ["lengthscale", "scale"] {
            file.require(name, |value: T| value > T::ZERO && value.finite())?;
        }
        file.require_finite::<T>(&["variances", "lower", "upper", "centre", "z", "weights"])?;
        file.require_finite::<T>(&["beta", "whitener", "factor", "inverses", "x", "y"])?;
        file.require_finite::<T>(&["output", "features"])?;
        file.require("output", |record: output::Record<T>| {
            output::Output::read(&[record]).is_sound()
        })?;
        file.require("features", |record| features::Feature::<T>::read(&record).is_sound())?;
        // No memory is at hand to tick off each run, but a permutation has these power sums.
        let runs = shape.if_kept::<T>(file.record::<Summary>("summary")?.runs as usize);
        let sums = |sums: [u64; 2], run: u64| [sums[0] + run, sums[1].wrapping_add(run * run)];
        let found = file.cells::<u32>("order").take(runs).map(u64::from).fold([0; 2], sums);
        let complete = found == (0..runs as u64).fold([0; 2], sums);
        file.require("order", |run: u32| complete && (run as usize) < runs)
    }
}
