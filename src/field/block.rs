//! What an expansion's block holds. An emulator of principal components starts with the same.

use super::Expansion;
use crate::Result;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};

/// The most values in a field.
pub const MAX_VALUES: usize = 100_000_000;
/// The largest matrix that is decomposed. It takes 3 GB.
pub const MAX_ORDER: usize = 20_000;
/// An expansion keeps its samples, for leave-one-out errors, if they have at most this many values
/// in all. That is 32 MiB.
pub const MAX_KEPT: usize = 1 << 22;

/// What the layout depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) values: usize,
    pub(crate) modes: usize,
    /// An emulator's inputs, and otherwise 0.
    pub(crate) dim: usize,
    /// The sampled fields that are kept: all or none.
    pub(crate) samples: usize,
}

impl Shape {
    /// That of an expansion which was found from this many samples.
    pub(crate) const fn new(values: usize, modes: usize, samples: usize) -> Self {
        let samples = if samples.saturating_mul(values) <= MAX_KEPT { samples } else { 0 };
        Self { values, modes, dim: 0, samples }
    }

    /// One that is at least as large as that for any number of samples up to this.
    pub(crate) fn widest(values: usize, modes: usize, samples: usize) -> Self {
        Self::new(values, modes, samples.min(MAX_KEPT / values))
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Stored::<f64>::words(self)
    }

    pub(crate) fn extents(self) -> [u64; 7] {
        [self.values, self.modes, self.dim, self.samples, 0, 0, 0].map(|extent| extent as u64)
    }
}

layout! {
    read as Reading;
    pub(crate) struct Stored<T>(shape: Shape) {
        header: Header = [1],
        total: T = [1],
        variances: T = [shape.modes],
        carry: T = [shape.modes],
        mean: T = [shape.values],
        weights: T = [shape.values],
        remainder: T = [shape.values],
        modes: T = [shape.modes, shape.values],
        /// An emulator's lowest training value of each input, and then the highest.
        range: T = [2, shape.dim],
        samples: T = [shape.samples, shape.values],
    }
}

impl Expansion<'_> {
    /// The words that its block takes, which may be fewer than it was given.
    pub fn block_words(&self) -> usize {
        self.shape().block_words()
    }

    pub(crate) fn shape(&self) -> Shape {
        let values = self.values();
        Shape::new(values, self.count(), self.stored.samples.len() / values)
    }
}

impl Object for Expansion<'_> {
    const TAG: Tag = Tag::new::<f64>(b"exp");
    const NAME: &'static str = "an expansion";
    type Shape = Shape;
    const OPTIONAL: usize = 1;

    fn read_shape(&[values, modes, _, samples, ..]: &[u64; 7]) -> Result<Shape> {
        let values = check_count("the number of values", values, 1, MAX_VALUES)?;
        let samples = check_count("the number of fields", samples, 0, MAX_KEPT / values)?;
        Ok(Shape::new(values, check_count("modes", modes, 1, values)?, samples))
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Stored::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, _: Shape) -> Result<()> {
        for name in ["total", "variances", "carry", "weights", "remainder"] {
            file.require(name, |value: f64| value >= 0.0 && value.is_finite())?;
        }
        file.require_finite::<f64>(&["mean", "modes", "range", "samples"])
    }
}
