//! Ordering draws, and replacing them by the normal scores of their ranks.

use crate::math::normal;

const SIGN: u64 = 1 << 63;

/// A value's key, and its place among the draws.
pub(crate) type Entry = [u64; 2];

/// An integer that sorts as `value` does, and more quickly. Both zeros have the same one.
pub(crate) fn key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

/// The value that has this entry's key.
pub(crate) fn value([key, _]: Entry) -> f64 {
    f64::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })
}

/// Blom's score for a rank, counted from 0, among `count`.
fn score(rank: f64, count: usize) -> f64 {
    normal::quantile((rank + 0.625) / (count as f64 + 0.25))
}

/// Writes the score of each rank.
pub(super) fn tabulate_scores(scores: &mut [f64]) {
    let count = scores.len();
    for rank in 0..count.div_ceil(2) {
        scores[rank] = score(rank as f64, count);
        scores[count - 1 - rank] = -scores[rank];
    }
}

/// Writes each sorted entry's score at its place. Ties share their mean rank.
pub(super) fn normalise(sorted: &[Entry], scores: &[f64], series: &mut [f64]) {
    let mut first = 0;
    for tied in sorted.chunk_by(|a, b| a[0] == b[0]) {
        let twice = 2 * first + tied.len() - 1;
        let shared = if twice % 2 == 0 {
            scores[twice / 2]
        } else {
            score(0.5 * twice as f64, sorted.len())
        };
        tied.iter().for_each(|entry| series[entry[1] as usize] = shared);
        first += tied.len();
    }
}

/// Sorts the distances of an even number of sorted entries from their median, by merging the two
/// sides.
pub(super) fn fold(sorted: &[Entry], folded: &mut [Entry]) {
    let middle = sorted.len() / 2;
    let median = value(sorted[middle - 1]).midpoint(value(sorted[middle]));
    let distance = |at: usize| match sorted.get(at) {
        Some(&entry) => [key((value(entry) - median).abs()), entry[1]],
        None => [u64::MAX; 2],
    };
    let (mut below, mut above) = (middle - 1, middle);
    for slot in folded {
        let (low, high) = (distance(below), distance(above));
        let lower = low[0] <= high[0];
        *slot = if lower { low } else { high };
        (below, above) = (below.wrapping_sub(lower.into()), above + usize::from(!lower));
    }
}
