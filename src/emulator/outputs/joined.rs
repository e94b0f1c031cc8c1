//! Fitted emulators on their way to becoming the parts of a composite.

use crate::emulator::{Emulator, tree::TOP_RANK};
use crate::error::Fact;
use crate::{Result, ensure};

/// What some parts come to.
#[derive(Default)]
pub(super) struct Joined {
    pub dim: usize,
    pub count: usize,
    /// The most that any has.
    pub runs: usize,
    pub words: usize,
}

impl Joined {
    /// Refuses parts that cannot be joined.
    pub fn of<'p>(parts: impl Iterator<Item = Result<Emulator<'p>>>) -> Result<Self> {
        let mut all = Self::default();
        for part in parts {
            let (part, place) = (part?, Fact::Index(all.count));
            ensure!(
                part.outputs() == 1 && part.rank() < TOP_RANK,
                Shape,
                "part {} is an emulator for many outputs, but each part must be for just one",
                place
            );
            let (dim, first) = (part.dim(), all.dim);
            let fits = first == 0 || dim == first;
            ensure!(fits, Shape, "part {} has {} inputs, but the first has {}", place, dim, first);
            let (runs, words) = (all.runs.max(part.runs()), all.words + part.block().len());
            all = Self { dim, count: all.count + 1, runs, words };
        }
        ensure!(all.count > 0, Shape, "there are no parts to join");
        Ok(all)
    }

    /// Lays the parts end to end in `rest`, and finds the range that covers them all.
    pub fn copy<'p>(
        parts: impl Iterator<Item = Result<Emulator<'p>>>,
        (lower, upper): (&mut [f64], &mut [f64]),
        mut rest: &mut [u64],
    ) {
        lower.fill(f64::MAX);
        upper.fill(f64::MIN);
        for part in parts.flatten() {
            lower.iter_mut().zip(part.range().0).for_each(|(all, &one)| *all = all.min(one));
            upper.iter_mut().zip(part.range().1).for_each(|(all, &one)| *all = all.max(one));
            let copy;
            (copy, rest) = rest.split_at_mut(part.block().len());
            copy.copy_from_slice(part.block());
        }
    }
}
