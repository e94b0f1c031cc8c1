//! Choosing the modes to keep, and starting their block.

use super::{Expansion, Shape, Stored};
use crate::Result;
use crate::error::{check_count, check_length};
use crate::memory::{Object, check_room};
use crate::real::{check_each, check_option};

/// An eigenvalue below this share of the largest is lost in rounding.
const NEGLIGIBLE: f64 = 1e-12;
/// The sizes of value whose squares are safe to work with.
pub(crate) const SIZES: core::ops::RangeInclusive<f64> = 1e-120..=1e120;

/// How many modes to keep. Modes that hold no variance are never kept, except a first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// The fewest that hold this share of the variance.
    Share(f64),
    /// This many.
    Modes(usize),
}

/// How to expand.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// By default, 99.99% of the variance, which leaves an error of 1% of the spread.
    pub keep: Keep,
    /// How much each value counts, such as its cell's area. Empty, the default, is 1 for each.
    pub weights: &'a [f64],
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { keep: Keep::Share(Keep::USUAL_SHARE), weights: &[] }
    }
}

impl Keep {
    /// The default share.
    pub const USUAL_SHARE: f64 = 0.9999;

    /// The most modes that this can keep, of `available`.
    pub(crate) const fn most(self, available: usize) -> usize {
        match self {
            Self::Modes(count) if count < available => count,
            _ => available,
        }
    }

    /// Refuses a rule that makes no sense when there are `available` modes.
    pub(super) fn check(self, available: usize) -> Result<()> {
        match self {
            Self::Share(share) => {
                check_option("share", share, share > 0.0 && share <= 1.0, "above 0 and at most 1")
            }
            Self::Modes(count) => check_count("modes", count as u64, 1, available).map(drop),
        }
    }

    /// The number to keep of these eigenvalues, whose sum is `total`.
    pub(super) fn count(self, values: &[f64], total: f64) -> usize {
        let rank = rank(values, values[0]).max(1);
        let Self::Share(share) = self else { return self.most(rank) };
        let mut held = 0.0;
        let enough = values[..rank].iter().position(|value| {
            held += value;
            held >= share * total
        });
        enough.map_or(rank, |last| last + 1)
    }
}

/// The number of eigenvalues that stand clear of rounding.
pub(super) fn rank(values: &[f64], largest: f64) -> usize {
    values.iter().take_while(|&&value| value > NEGLIGIBLE * largest.max(0.0)).count()
}

impl Options<'_> {
    /// Checks the options, and that `block` has room for the most that they can keep.
    pub(super) fn check(
        &self,
        block: &[u64],
        (values, samples): (usize, usize),
        available: usize,
    ) -> Result<()> {
        if !self.weights.is_empty() {
            check_length("weights", self.weights.len(), values)?;
        }
        let template = "{}[{}] is {}, but must be from 1e-50 to 1e50";
        check_each("weights", self.weights, template, |weight| (1e-50..=1e50).contains(&weight))?;
        check_room(block, Shape::new(values, self.keep.most(available), samples).block_words())
    }

    /// The root of a value's weight.
    pub(super) fn root(&self, index: usize) -> f64 {
        self.weights.get(index).map_or(1.0, |&weight| libm::sqrt(weight))
    }

    /// Starts a block for any sampled `fields`, leaving its mean, modes and remainder 0.
    pub(super) fn create<'m>(
        &self,
        block: &'m mut [u64],
        (values, fields): (usize, &[f64]),
        (variances, total): (&[f64], f64),
    ) -> Result<Stored<'m, f64>> {
        let shape = Shape::new(values, variances.len(), fields.len() / values);
        Expansion::create(block, shape.extents())?;
        let stored = Stored::<f64>::carve(block, shape);
        stored.total[0] = total;
        stored.samples.copy_from_slice(&fields[..shape.samples * values]);
        stored.carry.fill(1.0);
        stored.variances.iter_mut().zip(variances).for_each(|(to, from)| *to = from.max(0.0));
        match self.weights {
            [] => stored.weights.fill(1.0),
            given => stored.weights.copy_from_slice(given),
        }
        Ok(stored)
    }
}

impl Stored<'_, f64> {
    /// Makes the first large entry of each mode positive. The very largest would leave the sign of
    /// an antisymmetric mode to rounding.
    pub(super) fn fix_signs(&mut self) {
        for mode in self.modes.chunks_exact_mut(self.mean.len()) {
            let large = 0.618 * mode.iter().fold(0.0, |top, entry| entry.abs().max(top));
            if mode.iter().find(|entry| entry.abs() > large).is_some_and(|&entry| entry < 0.0) {
                mode.iter_mut().for_each(|entry| *entry = -*entry);
            }
        }
    }
}
