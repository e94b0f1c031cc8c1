//! Making an emulator of independent outputs, from fitted parts or from runs.

use super::super::{Joined, check_runs, row_of};
use super::{Independent, Own, Shape};
use crate::emulator::{Emulator, Names, Parts, Plan};
use crate::error::Fact;
use crate::gp;
use crate::memory::{Object, check_room, layout};
use crate::real::check_each;
use crate::{ErrorKind, Result, Workspace, error};

impl Shape {
    /// The shape of the whole that these parts make, and the words of all of it.
    fn joining<'p>(
        parts: impl Iterator<Item = Result<Emulator<'p>>>,
        names: Names<'_>,
    ) -> Result<(Self, usize)> {
        let Joined { dim, count, runs, words } = Joined::of(parts)?;
        let shape = Self { dim, outputs: count, runs };
        names.check(shape.dim, shape.outputs)?;
        Independent::read_shape(&shape.extents())?;
        Ok((shape, Own::<f64>::words(shape) + names.words() + words))
    }
}

layout! {
    struct Scratch(size: (gp::Shape, usize)) {
        parts: u64 = [Plan::most_words(size.0).0, size.1],
        x: f64 = [size.0.capacity, size.0.dim],
        y: f64 = [size.0.capacity],
    }
}

impl Independent<'_> {
    /// The block that [`Self::join`] needs.
    pub fn join_words<'p>(
        parts: impl Iterator<Item = Result<Emulator<'p>>>,
        names: Names<'_>,
    ) -> Result<usize> {
        Shape::joining(parts, names).map(|(_, words)| words)
    }

    /// Copies emulators of one output each into `block`, as the outputs of one emulator. They need
    /// the same inputs, but not the same kind or runs.
    ///
    /// For `parts`, map [`Emulator::view`] over their blocks, or use [`Emulator::sequence`].
    pub fn join<'m, 'p>(
        block: &'m mut [u64],
        parts: impl Iterator<Item = Result<Emulator<'p>>> + Clone,
        names: Names<'_>,
    ) -> Result<Emulator<'m>> {
        let (shape, words) = Shape::joining(parts.clone(), names)?;
        check_room(block, words)?;
        Self::create(block, shape.extents())?;
        names.write(block, Own::<f64>::words(shape));
        let (own, rest) = block.split_at_mut(Own::<f64>::words(shape) + names.words());
        let own = Own::<f64>::carve(own, shape);
        Joined::copy(parts, (own.lower, own.upper), rest);
        Emulator::view(block)
    }

    /// The most block that [`Self::fit`] needs for parts of this shape.
    pub const fn block_words(part: gp::Shape, outputs: usize, names: Names<'_>) -> usize {
        Own::<f64>::words(Shape { dim: part.dim, outputs, runs: part.capacity })
            .saturating_add(names.words())
            .saturating_add(Plan::most_words(part).0.saturating_mul(outputs))
    }

    /// Scratch for [`Self::fit`], which is enough for every later call but the joint ones.
    pub const fn fit_words(part: gp::Shape, outputs: usize) -> usize {
        Workspace::padded(Scratch::words((part, outputs)))
            .saturating_add(Plan::most_words(part).1)
            .saturating_add(Parts::gather_words(part.capacity))
    }

    /// Does [`Emulator::fit`] for each row of `y`, which has a column of outputs for each column of
    /// `x`. NaN leaves that run out of that output alone.
    pub fn fit<'m>(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        part: gp::Shape,
        options: &gp::Options<'_>,
        names: Names<'_>,
        x: &[f64],
        y: &[f64],
    ) -> Result<Emulator<'m>> {
        let (runs, outputs) = check_runs(part, x, y)?;
        check_each("y", y, "{}[{}] is {}, but must be finite, or NaN", |y| !y.is_infinite())?;
        names.check(part.dim, outputs)?;
        check_room(block, Self::block_words(part, outputs, names))?;
        work.require(Self::fit_words(part, outputs))?;
        let (scratch, mut work) = work.split(Scratch::words((part, outputs)))?;
        let (scratch, mut end) = (Scratch::carve(scratch, (part, outputs)), 0);
        for output in 0..outputs {
            let mut kept = 0;
            for (point, y) in x.chunks_exact(part.dim).zip(row_of(y, outputs, output)) {
                if !y.is_nan() {
                    scratch.x[kept * part.dim..][..part.dim].copy_from_slice(point);
                    scratch.y[kept] = y;
                    kept += 1;
                }
            }
            let (x, y) = (&scratch.x[..kept * part.dim], &scratch.y[..kept]);
            let (room, shape) =
                (&mut scratch.parts[end..], gp::Shape { capacity: kept.max(1), ..part });
            let (plan, work) = (Plan::new(shape), &mut work.part(output, outputs));
            let fitted = Emulator::fit(room, work, plan, options, x, y).map_err(|cause| {
                let place = Fact::Index(output);
                match cause.kind() {
                    ErrorKind::Shape if kept < runs && options.check(part.dim).is_ok() => {
                        error!(Shape, "output {} has {} runs that are not NaN, which is too few", place, kept)
                    }
                    // The cause would count only the runs that were kept.
                    ErrorKind::Numerical if kept < runs || output > 0 => error!(
                        Numerical,
                        "the runs of output {} contradict each other, or leave its trend undetermined",
                        place
                    ),
                    _ => cause,
                }
            })?;
            end += fitted.block().len();
        }
        Self::join(block, Emulator::sequence(&scratch.parts[..end]), names)
    }
}
