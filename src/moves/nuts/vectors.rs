//! Vectors padded with zeros to whole panels, so that no loop has a remainder.

use crate::linalg::Eight;
use crate::simd::Lanes;

pub(crate) type Vector = [Eight<f64>];

/// Evaluates `body` for each register's worth of a vector of `width` panels: `at` of panel `i`.
macro_rules! each_part {
    ($lanes:ty, $width:expr, |$i:ident, $at:ident| $body:expr) => {
        #[allow(clippy::needless_range_loop, reason = "it indexes several vectors")]
        for $i in 0..$width {
            for part in 0..$crate::linalg::PANEL / <$lanes>::LEN {
                let $at = part * <$lanes>::LEN;
                $body;
            }
        }
    };
}
pub(crate) use each_part;

/// Takes `N` vectors from the front of some memory.
#[inline(always)]
pub(crate) fn deal<'m, const N: usize>(
    memory: &mut &'m mut Vector,
    width: usize,
) -> [&'m mut Vector; N] {
    let mut vectors: [&mut Vector; N] = core::array::from_fn(|_| Default::default());
    for vector in &mut vectors {
        (*vector, *memory) = core::mem::take(memory).split_at_mut(width);
    }
    vectors
}

/// A copy that stays in line, where a call would cost more than a short vector does.
#[inline(always)]
pub(crate) fn copy<V: Lanes<f64>>(zero: V, from: &Vector, to: &mut Vector) {
    let to = &mut to[..from.len()];
    each_part!(V, from.len(), |i, at| zero.load(&from[i][at..]).store(&mut to[i][at..]));
}

/// Makes `span` the stretch of trajectory that is one point. A span is three vectors: its first
/// momentum, its last, and the sum of them all.
#[inline(always)]
pub(super) fn open_span<V: Lanes<f64>>(zero: V, momentum: &Vector, mut span: &mut Vector) {
    let [first, last, sum] = deal(&mut span, momentum.len());
    each_part!(V, momentum.len(), |i, at| {
        let value = zero.load(&momentum[i][at..]);
        value.store(&mut first[i][at..]);
        value.store(&mut last[i][at..]);
        value.store(&mut sum[i][at..]);
    });
}

/// [`join`] for a span of one point and the point after it, where the three checks are one.
#[inline(always)]
pub(super) fn pair<V: Lanes<f64>>(zero: V, mut span: &mut Vector, next: &Vector) -> bool {
    let ([first, last, sum], mut along) = (deal(&mut span, next.len()), [zero; 2]);
    each_part!(V, next.len(), |i, at| {
        let (start, end) = (zero.load(&first[i][at..]), zero.load(&next[i][at..]));
        let whole = start + end;
        along = [whole.mul_add(start, along[0]), whole.mul_add(end, along[1])];
        end.store(&mut last[i][at..]);
        whole.store(&mut sum[i][at..]);
    });
    along[0].sum().min(along[1].sum()) <= 0.0
}

/// Joins the span that starts `spans` to the one after it, and says whether there is a U-turn: in
/// the whole, or in either half with the nearest point of the other. Without those two, an orbit
/// that closes near the join goes unseen.
#[inline(always)]
pub(super) fn join<V: Lanes<f64>>(zero: V, mut spans: &mut Vector, width: usize) -> bool {
    let ([first, last, sum, next_first, next_last, next_sum], mut along) =
        (deal(&mut spans, width), [zero; 6]);
    each_part!(V, width, |i, at| {
        let (start, end) = (zero.load(&first[i][at..]), zero.load(&next_last[i][at..]));
        let (before, after) = (zero.load(&last[i][at..]), zero.load(&next_first[i][at..]));
        let (early, late) = (zero.load(&sum[i][at..]), zero.load(&next_sum[i][at..]));
        let (whole, early, late) = (early + late, early + after, late + before);
        along = [
            whole.mul_add(start, along[0]),
            whole.mul_add(end, along[1]),
            early.mul_add(start, along[2]),
            early.mul_add(after, along[3]),
            late.mul_add(before, along[4]),
            late.mul_add(end, along[5]),
        ];
        end.store(&mut last[i][at..]);
        whole.store(&mut sum[i][at..]);
    });
    let mut turned = false;
    for along in along {
        turned |= along.sum() <= 0.0;
    }
    turned
}
