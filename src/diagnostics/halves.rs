//! R-hat and the effective sample size of one series, with each half of a chain taken as a chain.

use super::fourier::lagged_products;
use crate::Level;
use crate::linalg::vector::dot;

/// Lags that are summed one at a time. Together they cost about as much as one transform.
const DIRECT_LAGS: usize = 160;

/// The length of the Fourier transform for halves of this length, or 0 if they need none.
pub(super) const fn spectrum_length(half: usize) -> usize {
    match half.saturating_mul(2).checked_next_power_of_two() {
        _ if half <= DIRECT_LAGS => 0,
        Some(length) => length,
        None => usize::MAX,
    }
}

/// The mean of some values. Eight running sums do not wait for each other.
pub(super) fn mean(values: &[f64]) -> f64 {
    let ((whole, rest), mut sums) = (values.as_chunks::<8>(), [0.0; 8]);
    for values in whole {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().chain(rest).sum::<f64>() / values.len() as f64
}

/// Halves of chains, each less its own mean.
pub(super) struct Halves<'a> {
    level: Level,
    series: &'a [f64],
    length: usize,
    /// The mean variance within a half.
    within: f64,
    /// The estimate of the variance that allows for differences between them.
    pooled: f64,
}

impl<'a> Halves<'a> {
    /// Centres each `length` values of a series. There are at least two in each.
    pub fn new(level: Level, series: &'a mut [f64], length: usize) -> Self {
        let (mut count, mut centre, mut squares) = (0.0, 0.0, 0.0);
        for half in series.chunks_exact_mut(length) {
            // Measuring from the first value leaves a constant half with no variance at all.
            let first = half[0];
            half.iter_mut().for_each(|value| *value -= first);
            let shift = mean(half);
            half.iter_mut().for_each(|value| *value -= shift);
            let gap = first + shift - centre;
            count += 1.0;
            centre += gap / count;
            squares += gap * gap * (count - 1.0) / count;
        }
        let (biased, n) = (dot(level, series, series) / series.len() as f64, length as f64);
        let pooled = biased + squares / (count - 1.0);
        Self { level, series, length, within: biased * n / (n - 1.0), pooled }
    }

    /// The potential scale reduction. It is NaN for a constant series.
    pub fn rhat(&self) -> f64 {
        libm::sqrt(self.pooled / self.within)
    }

    /// The effective sample size, by Geyer's initial monotone sequence. It is NaN for a constant
    /// series.
    pub fn effective(&self, room: &mut [f64]) -> f64 {
        if self.pooled == 0.0 {
            return f64::NAN;
        }
        let (mut room, mut products, draws) = (Some(room), &[][..], self.series.len() as f64);
        let mut correlation = |lag: usize| {
            if let Some(room) = room.take_if(|_| lag >= DIRECT_LAGS) {
                products = lagged_products(self.level, self.series, self.length, room);
            }
            let product = products.get(lag).copied().unwrap_or_else(|| {
                let halves = self.series.chunks_exact(self.length);
                halves.map(|half| dot(self.level, &half[lag..], half)).sum()
            });
            1.0 - (self.within - product / draws) / self.pooled
        };
        let (mut even, mut odd) = (1.0, correlation(1));
        let (mut lag, mut least, mut time) = (2, f64::INFINITY, -1.0);
        while lag + 2 < self.length && even + odd > 0.0 {
            least = least.min(even + odd);
            time += 2.0 * least;
            (even, odd, lag) = (correlation(lag), correlation(lag + 1), lag + 2);
        }
        // Half of the next pair lowers the variance for chains that alternate.
        time += if even + odd >= 0.0 { even } else { even.max(0.0) };
        draws / time.max(1.0 / libm::log10(draws))
    }
}
