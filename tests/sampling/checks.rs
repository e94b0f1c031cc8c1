//! Statistical checks that several topics use.

use crate::support::Moments;
use emuq::Real;
use proptest::test_runner::{Config, RngSeed};

/// The standard errors allowed: a right answer misses by more about once in 150,000 checks.
pub const LIMIT: f64 = 4.5;

pub fn widen<T: Real>(values: &[T]) -> Vec<f64> {
    values.iter().map(|value| value.wide()).collect()
}

#[track_caller]
pub fn assert_mean(values: impl IntoIterator<Item = f64>, expected: f64) {
    let found = Moments::of(values);
    let close = found.mean == expected || found.z_score(expected).abs() < LIMIT;
    assert!(close, "expected {expected}, found {found:?}");
}

#[track_caller]
pub fn assert_mean_and_sd(values: &[f64], mean: f64, sd: f64) {
    assert_mean(values.iter().copied(), mean);
    assert_mean(values.iter().map(|value| (value - mean).powi(2)), sd * sd);
}

#[track_caller]
pub fn assert_share(found: f64, trials: u64, expected: f64) {
    let error = (expected * (1.0 - expected) / trials as f64).sqrt();
    assert!((found - expected).abs() <= LIMIT * error, "found {found}, expected {expected}");
}

/// Kolmogorov's test at the given `(point, probability)` pairs, at a level of about 1e-5.
pub fn follows(draws: &[f64], cdf: impl IntoIterator<Item = (f64, f64)>) -> bool {
    let mut sorted = draws.to_vec();
    sorted.sort_by(f64::total_cmp);
    let n = sorted.len() as f64;
    cdf.into_iter().all(|(point, expected)| {
        let found = sorted.partition_point(|&draw| draw <= point) as f64 / n;
        (found - expected).abs() * n.sqrt() < 2.47
    })
}

pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let [first, second] = [a, b].map(|values| Moments::of(values.iter().copied()));
    let products = a.iter().zip(b).map(|(a, b)| (a - first.mean) * (b - second.mean));
    Moments::of(products).mean / (first.variance * second.variance).sqrt()
}

#[track_caller]
pub fn assert_uncorrelated(a: &[f64], b: &[f64]) {
    assert!(correlation(a, b).abs() * (a.len() as f64).sqrt() < LIMIT);
}

/// Asserts that a call was refused with a message that holds `cause`.
#[track_caller]
pub fn assert_refused<V>(result: emuq::Result<V>, cause: &str) {
    let message = result.err().expect("the call should be refused").to_string();
    assert!(message.contains(cause), "{message:?} does not mention {cause:?}");
}

/// Property tests try the same cases every time.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
