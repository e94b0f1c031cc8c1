//! What an expansion's block holds. An emulator of principal components starts with the same.

use super::Expansion;
use crate::Result;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};

/// The most values in a field.
pub const MAX_VALUES: usize = 100_000_000;
/// The largest matrix that is decomposed. It takes 3 GB.
pub const MAX_ORDER: usize = 20_000;

/// What the layout depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) values: usize,
    pub(crate) modes: usize,
    /// An emulator's inputs, and otherwise 0.
    pub(crate) dim: usize,
}

impl Shape {
    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Stored::<f64>::words(self)
    }

    pub(crate) fn extents(self) -> [u64; 7] {
        [self.values, self.modes, self.dim, 0, 0, 0, 0].map(|extent| extent as u64)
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
    }
}

impl Expansion<'_> {
    /// The words that its block takes, which may be fewer than it was given.
    pub fn block_words(&self) -> usize {
        Self::words(self.values(), self.count())
    }
}

impl Object for Expansion<'_> {
    const TAG: Tag = Tag::new::<f64>(b"exp");
    const NAME: &'static str = "an expansion";
    type Shape = Shape;

    fn read_shape(&[values, modes, ..]: &[u64; 7]) -> Result<Shape> {
        let values = check_count("the number of values", values, 1, MAX_VALUES)?;
        Ok(Shape { values, modes: check_count("modes", modes, 1, values)?, dim: 0 })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Stored::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, _: Shape) -> Result<()> {
        for name in ["total", "variances", "carry", "weights", "remainder"] {
            file.require(name, |value: f64| value >= 0.0 && value.is_finite())?;
        }
        file.require_finite::<f64>(&["mean", "modes", "range"])
    }
}
