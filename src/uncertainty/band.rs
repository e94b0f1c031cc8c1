//! From a statistic's value in each realisation to an estimate and a band.

use super::SAMPLES;
use crate::posterior::Estimate;
use libm::{hypot, sqrt};

/// The mean and variance of equally likely values. Those of a constant are exact.
pub(super) fn moments(values: &[f64]) -> [f64; 2] {
    let (origin, count) = (values[0], values.len() as f64);
    let mean = origin + values.iter().map(|value| value - origin).sum::<f64>() / count;
    [mean, values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count]
}

/// Each sorted value stands at the middle of its share of the probability. Between equal values,
/// the result is exactly that value.
pub(super) fn quantile(sorted: &[f64], p: f64) -> f64 {
    let place = (p * sorted.len() as f64 - 0.5).max(0.0);
    let below = place as usize;
    let above = sorted.get(below + 1).unwrap_or(&sorted[below]);
    sorted[below] + (place - below as f64) * (above - sorted[below])
}

/// `found` has the realisations of one sample after another, and is overwritten. Differences within
/// a sample are the emulator's; those between samples give the sampling error.
pub(super) fn summarise(found: &mut [f64], median: bool, level: f64, multiplier: f64) -> Estimate {
    let each = found.len() / SAMPLES;
    let (mut means, mut within) = ([0.0; SAMPLES], 0.0);
    for (sample, mean) in found.chunks_exact_mut(each).zip(&mut means) {
        let variance;
        [*mean, variance] = moments(sample);
        within += variance / SAMPLES as f64;
    }
    let [mean, between] = moments(&means);
    let (least, most) = found.iter().fold((mean, mean), |(a, b), &v| (a.min(v), b.max(v)));
    let value = if median { self::median(found) } else { mean };
    // Measuring from a sample's own mean loses one of its degrees of freedom.
    let widen = sqrt(each as f64 / (each - 1) as f64);
    for (sample, own) in found.chunks_exact_mut(each).zip(means) {
        sample.iter_mut().for_each(|found| *found = (mean - value) + widen * (*found - own));
    }
    found.sort_unstable_by(f64::total_cmp);
    let sampling_sd = sqrt(between / (SAMPLES - 1) as f64);
    let reach = |p: f64| hypot(quantile(found, p), multiplier * sampling_sd);
    // The limits keep the band to values that are possible, such as probabilities up to 1.
    Estimate {
        value,
        lower: (value - reach(0.5 - 0.5 * level)).max(least),
        upper: (value + reach(0.5 + 0.5 * level)).min(most),
        sampling_sd,
        emulator_sd: widen * sqrt(within),
    }
}

/// The lower median, by bisection on the values, which leaves them in their order.
fn median(values: &[f64]) -> f64 {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    // Each value still in question moves one limit, and in random order few are.
    for &value in values {
        if low < value && value < high {
            let at_or_below = values.iter().filter(|&&other| other <= value).count();
            if 2 * at_or_below >= values.len() { high = value } else { low = value }
        }
    }
    high
}
