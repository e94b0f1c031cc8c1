//! Implicit QL steps, with Wilkinson's shift, on a symmetric tridiagonal matrix.

use crate::Level;
use crate::linalg::{Row, TILE};
use crate::memory::plain_record;
use crate::simd::dispatch;

/// Steps for one eigenvalue, which usually takes two.
const MAX_STEPS: usize = 60;

plain_record! {
    /// A rotation in the plane of axes `axis` and `axis + 1`.
    pub(crate) struct Rotation {
        axis: u64,
        cosine: f64,
        sine: f64,
    }
}

/// Leaves the eigenvalues at the start of `spare`, and shows `record` each rotation in turn. Returns
/// false if `record` does, or if the steps do not converge.
pub(super) fn diagonalise(
    tridiagonal: &[f64],
    spare: &mut [f64],
    mut record: impl FnMut(Rotation) -> bool,
) -> bool {
    let order = tridiagonal.len() / 2;
    spare[..2 * order].copy_from_slice(tridiagonal);
    let (diagonal, couplings) = spare.split_at_mut(order);
    let negligible = 0.5 * f64::EPSILON * tridiagonal.iter().fold(0.0, |top, a| a.abs().max(top));
    for first in 0..order {
        for steps in 0.. {
            let last = (first..order).find(|&i| couplings[i].abs() <= negligible).unwrap_or(first);
            couplings[last] = 0.0;
            if last == first {
                break;
            }
            if steps == MAX_STEPS || !step(diagonal, couplings, (first, last), &mut record) {
                return false;
            }
        }
    }
    true
}

/// Chases a bulge from the bottom of an unreduced block to its top.
#[inline(always)]
fn step(
    diagonal: &mut [f64],
    couplings: &mut [f64],
    (first, last): (usize, usize),
    record: &mut impl FnMut(Rotation) -> bool,
) -> bool {
    let gap = (diagonal[first + 1] - diagonal[first]) / (2.0 * couplings[first]);
    let shift =
        diagonal[first] - couplings[first] / (gap + libm::sqrt(gap * gap + 1.0).copysign(gap));
    let (mut pivot, mut sine, mut cosine, mut moved) = (diagonal[last] - shift, 1.0, 1.0, 0.0);
    for axis in (first..last).rev() {
        let (bulge, coupling) = (sine * couplings[axis], cosine * couplings[axis]);
        let square = bulge * bulge + pivot * pivot;
        if square < 1e-280 {
            // The block has split here, so what lies above waits for the next step.
            (diagonal[axis + 1], couplings[axis + 1]) = (diagonal[axis + 1] - moved, 0.0);
            (couplings[axis], couplings[last]) = (coupling, 0.0);
            return true;
        }
        let length = libm::sqrt(square);
        (couplings[axis + 1], sine, cosine) = (length, bulge / length, pivot / length);
        let below = diagonal[axis + 1] - moved;
        let mixed = (diagonal[axis] - below) * sine + 2.0 * cosine * coupling;
        moved = sine * mixed;
        (diagonal[axis + 1], pivot) = (below + moved, cosine * mixed - coupling);
        if !record(Rotation { axis: axis as u64, cosine, sine }) {
            return false;
        }
    }
    (diagonal[first], couplings[first], couplings[last]) = (diagonal[first] - moved, pivot, 0.0);
    true
}

/// Takes a tile of vectors back through the rotations.
pub(super) fn undo(level: Level, rotations: &[Rotation], tile: &mut [Row<f64>]) {
    dispatch!(level, f64, |_zero| for &Rotation { axis, cosine, sine } in rotations.iter().rev() {
        let Some([upper, lower]) = tile[axis as usize..].first_chunk_mut() else { continue };
        for lane in 0..TILE {
            let (a, b) = (upper[lane], lower[lane]);
            (upper[lane], lower[lane]) = (cosine * a + sine * b, cosine * b - sine * a);
        }
    });
}
