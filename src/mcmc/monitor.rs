//! Split R-hat and an effective sample size, from chains of any length in fixed memory.
//!
//! Each chain's draws fall into a row of buckets, which keep only their moments. When the row is
//! full, neighbours merge. The edges are placed so that at the end the row is exactly full, and its
//! middle is the chain's. The spread of the buckets' means gives the Monte Carlo error.

use crate::Level;
use crate::diagnostics::Summary;
use crate::simd::dispatch;
use libm::sqrt;

pub(crate) const BUCKETS: usize = 32;

/// The merges that a chain of this length will make.
pub(crate) fn merges(draws: u64) -> u64 {
    (draws / BUCKETS as u64).max(1).ilog2().into()
}

/// Adds a point to the means and sums of squares of `seen` others, by Welford's update.
pub(crate) fn accumulate(
    level: Level,
    seen: f64,
    x: &[f64],
    (means, squares): (&mut [f64], &mut [f64]),
) {
    let share = 1.0 / (seen + 1.0);
    dispatch!(
        level,
        f64,
        |_zero| for ((mean, squares), x) in means.iter_mut().zip(squares).zip(x) {
            let gap = x - *mean;
            *mean += share * gap;
            *squares += gap * (x - *mean);
        }
    );
}

/// Those of one quantity in some draws.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    /// A bucket holds its count, then the means of `dim` quantities, then their sums of squares.
    pub const fn values(dim: usize) -> usize {
        dim.saturating_mul(2) | 1
    }

    fn of(bucket: &[f64], index: usize) -> Self {
        Self {
            count: bucket[0],
            mean: bucket[1 + index],
            squares: bucket[1 + bucket.len() / 2 + index],
        }
    }

    fn merged(self, other: Self) -> Self {
        if self.count == 0.0 || other.count == 0.0 {
            return if self.count == 0.0 { other } else { self };
        }
        let (count, gap) = (self.count + other.count, other.mean - self.mean);
        let share = other.count / count;
        let squares = self.squares + other.squares + gap * gap * self.count * share;
        Self { count, mean: self.mean + share * gap, squares }
    }

    /// One draw at the mean, with this weight.
    fn collapsed(self, count: f64) -> Self {
        Self { count, squares: 0.0, ..self }
    }
}

/// Adds draw `index` of a chain's `draws` to its row, which has `merges` still to make.
pub(crate) fn record(
    level: Level,
    row: &mut [f64],
    merges: &mut u64,
    (index, draws): (u64, u64),
    x: &[f64],
) {
    let (dim, each) = (x.len(), Moments::values(x.len()));
    let mut bucket = ((u128::from(index) * BUCKETS as u128) << *merges) / u128::from(draws);
    while bucket >= BUCKETS as u128 {
        for to in 0..BUCKETS / 2 {
            let count = row[2 * to * each] + row[(2 * to + 1) * each];
            for index in 0..dim {
                let [a, b] = [2 * to, 2 * to + 1]
                    .map(|from| Moments::of(&row[from * each..][..each], index));
                let both = a.merged(b);
                (row[to * each + 1 + index], row[to * each + 1 + dim + index]) =
                    (both.mean, both.squares);
            }
            row[to * each] = count;
        }
        row[BUCKETS / 2 * each..].fill(0.0);
        (bucket, *merges) = (bucket / 2, *merges - 1);
    }
    let (count, moments) = row[bucket as usize * each..][..each].split_at_mut(1);
    accumulate(level, count[0], x, moments.split_at_mut(dim));
    count[0] += 1.0;
}

/// What the rows of `dim` quantities say of one. It has no quantiles, and no tail sample size.
pub(crate) fn summarise(rows: &[f64], dim: usize, index: usize) -> Summary {
    let each = Moments::values(dim);
    let [mut all, mut of_buckets, mut of_halves] = [Moments::default(); 3];
    let (mut buckets, mut within, mut shortest, mut still) = (0.0, 0.0, f64::INFINITY, false);
    for row in rows.chunks_exact(BUCKETS * each) {
        let used =
            row.chunks_exact(each).rposition(|bucket| bucket[0] > 0.0).map_or(0, |last| last + 1);
        let (early, late) = row.split_at(used.div_ceil(2) * each);
        for half in [early, late] {
            let mut whole = Moments::default();
            for bucket in half.chunks_exact(each).filter(|bucket| bucket[0] > 0.0) {
                let bucket = Moments::of(bucket, index);
                (whole, buckets) = (whole.merged(bucket), buckets + 1.0);
                of_buckets = of_buckets.merged(bucket.collapsed(bucket.count));
            }
            (all, of_halves) = (all.merged(whole), of_halves.merged(whole.collapsed(1.0)));
            within += whole.squares / (whole.count - 1.0);
            shortest = shortest.min(whole.count);
        }
        let chain = row.chunks_exact(each).map(|bucket| Moments::of(bucket, index));
        still |= chain.fold(Moments::default(), Moments::merged).squares == 0.0;
    }
    if all.count == 0.0 {
        return Summary::UNDEFINED;
    }
    let (variance, length) = (all.squares / (all.count - 1.0), all.count / of_halves.count);
    let known = Summary { mean: all.mean, sd: sqrt(variance), ..Summary::UNDEFINED };
    if shortest < 2.0 || !variance.is_normal() {
        return known;
    }
    let (within, between) = (within / of_halves.count, of_halves.squares / (of_halves.count - 1.0));
    let error = of_buckets.squares / (buckets - 1.0) / all.count;
    let rhat = sqrt((length - 1.0) / length + between / within);
    Summary { rhat, mean_error: sqrt(error), bulk_ess: variance / error, ..known }.judged(still)
}
