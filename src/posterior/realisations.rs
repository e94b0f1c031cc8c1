//! Many joint draws in bounded memory.

use crate::emulator::Surrogate;
use crate::linalg::vector::all_finite;
use crate::rng::Stream;
use crate::{Result, Workspace, ensure};

/// The most points in one joint draw, whose cost is cubic in them.
pub(crate) const MAX_JOINT: usize = 1 << 14;
/// Values that are drawn at once: 64 MB. Only an emulator of very many outputs needs more turns.
const BUDGET: usize = 1 << 23;

/// The buffer for `count` realisations of this many values each.
pub(crate) const fn buffer_len(values: usize, count: usize) -> usize {
    let (all, most) = (values.saturating_mul(count), if values > BUDGET { values } else { BUDGET });
    if all < most { all } else { most }
}

/// Scratch for an analysis that keeps `own` words while it makes any call on up to `points` points.
pub(crate) fn words_around(emulator: &dyn Surrogate, own: usize, points: usize) -> usize {
    let joint = if points == 0 { 0 } else { emulator.joint_words(points) };
    Workspace::padded(own).saturating_add(joint.max(emulator.scratch_words()))
}

/// Shows `visit` each of `count` joint draws of every output at `x`, with its number.
pub(crate) fn each_realisation(
    emulator: &dyn Surrogate,
    work: &mut Workspace<'_>,
    (x, stream): (&[f64], &mut Stream),
    (count, buffer): (usize, &mut [f64]),
    mut visit: impl FnMut(usize, &mut [f64]),
) -> Result<()> {
    let values = x.len() / emulator.dim() * emulator.outputs();
    let at_once = buffer.len() / values;
    for first in (0..count).step_by(at_once.max(1)) {
        let draws = &mut buffer[..at_once.min(count - first) * values];
        emulator.draw(work, x, stream, draws)?;
        let finite = all_finite(work.level, draws);
        ensure!(finite, Numerical, "the emulator overflows this far from its runs");
        draws.chunks_exact_mut(values).zip(first..).for_each(|(draw, index)| visit(index, draw));
    }
    Ok(())
}
