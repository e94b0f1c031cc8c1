use crate::checks::{assert_mean, assert_refused, seeded};
use emuq::rng::Stream;
use emuq::weights::{Resampling, resample, resample_words, systematic};
use emuq::{Level, Real, Workspace};
use proptest::prelude::*;

/// How many copies each particle gets.
fn copies<T: Real>(level: Level, scheme: Resampling, weights: &[f64], seed: u64) -> Vec<f64> {
    let (n, weights) = (weights.len(), weights.iter().map(|&w| T::of(w)).collect::<Vec<_>>());
    let (mut scratch, mut ancestors) = (vec![0; resample_words::<T>(scheme, n)], vec![!0; n]);
    let work = &mut Workspace::with_level(&mut scratch, level);
    resample(work, scheme, &weights, &mut Stream::new(seed, 0), &mut ancestors).unwrap();
    assert!(ancestors.is_sorted());
    let mut copies = vec![0.0; n];
    ancestors.iter().for_each(|&ancestor| copies[ancestor as usize] += 1.0);
    copies
}

/// They sum to their number, so each is its expected count.
const WEIGHTS: [f64; 8] = [0.0, 2.625, 0.125, 0.0, 1.0, 3.75, 0.5, 0.0];

#[test]
fn every_scheme_is_unbiased_and_has_its_own_variance() {
    // The variance of the count of particle 5, which covers 3.75 to 7.5 of the running sum.
    let variances = [0.75 * 0.25, 0.25 * 0.75 + 0.25, 2.0 * 0.375 * 0.625, 3.75 * 4.25 / 8.0];
    for (&scheme, variance) in Resampling::ALL.iter().zip(variances) {
        for draw in [copies::<f64>, copies::<f32>] {
            let counts: Vec<_> =
                (0..20_000).map(|seed| draw(Level::best(), scheme, &WEIGHTS, seed)).collect();
            for (particle, expected) in WEIGHTS.into_iter().enumerate() {
                assert_mean(counts.iter().map(|counts| counts[particle]), expected);
            }
            assert_mean(counts.iter().map(|counts| (counts[5] - 3.75).powi(2)), variance);
        }
    }
}

#[test]
fn rounding_never_picks_a_particle_of_zero_weight() {
    let (mut weights, mut ancestors) = ([0.1; 11], [0; 11]);
    weights[10] = 0.0;
    systematic(&weights, 1.0_f64.next_down(), &mut ancestors).unwrap();
    assert!(ancestors.iter().all(|&ancestor| ancestor <= 9));
    weights.reverse();
    systematic(&weights, 0.0, &mut ancestors).unwrap();
    assert!(!ancestors.contains(&0));
}

#[test]
fn a_million_single_precision_weights_do_not_drift() {
    let weights: Vec<f64> = (0..1_000_000).map(|index| [0.1, 0.7, 0.3, 0.9][index % 4]).collect();
    let counts = copies::<f32>(Level::best(), Resampling::Systematic, &weights, 1);
    assert!(counts.iter().zip(weights).all(|(count, weight)| (count - 2.0 * weight).abs() < 1.2));
}

#[test]
fn bad_weights_are_refused() {
    assert_refused(systematic(&[1.0, f64::NAN], 0.5, &mut [0; 2]), "weights[1]");
    assert_refused(systematic(&[1.0, -1.0], 0.5, &mut [0; 2]), "weights[1]");
    assert_refused(systematic(&[0.0, 0.0], 0.5, &mut [0; 2]), "sum");
    assert_refused(systematic(&[1.0, 1.0], 1.5, &mut [0; 2]), "uniform");
    assert_refused(systematic(&[1.0, 1.0], 0.5, &mut [0; 3]), "ancestors");
}

fn some_weights() -> impl Strategy<Value = Vec<f64>> {
    let weight = prop_oneof![Just(0.0), 0.0..1.0, (-30.0..3.0).prop_map(f64::exp)];
    prop::collection::vec(weight, 1..700).prop_filter("no weight", |w| w.iter().any(|&w| w > 0.0))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn systematic_resampling_matches_a_plain_loop(weights in some_weights(), seed: u64) {
        let (n, total) = (weights.len(), weights.iter().sum::<f64>());
        let (uniform, mut expected) = (Stream::new(seed, 0).uniform::<f64>(), vec![0.0; n]);
        let (mut particle, mut sum) = (0, weights[0]);
        for slot in 0..n {
            while sum <= (slot as f64 + uniform) * total / n as f64 {
                particle += 1;
                sum += weights[particle];
            }
            expected[particle] += 1.0;
        }
        for level in Level::available() {
            prop_assert_eq!(&copies::<f64>(level, Resampling::Systematic, &weights, seed), &expected);
        }
    }

    #[test]
    fn counts_stay_within_each_schemes_bounds(weights in some_weights(), seed: u64) {
        let scale = weights.len() as f64 / weights.iter().sum::<f64>();
        let bounds = [-1.0..1.0, -2.0..2.0, -1.0..1e3, -1e3..1e3];
        for (&scheme, bounds) in Resampling::ALL.iter().zip(bounds) {
            for (level, draw) in Level::available().flat_map(|l| [copies::<f64>, copies::<f32>].map(|f| (l, f))) {
                for (count, &weight) in draw(level, scheme, &weights, seed).into_iter().zip(&weights) {
                    prop_assert!(bounds.contains(&(0.999 * (count - weight * scale))));
                    prop_assert!(weight > 0.0 || count == 0.0);
                }
            }
        }
    }
}

#[test]
fn a_slot_left_by_rounding_never_goes_to_a_negligible_weight() {
    for live in 1..50 {
        let weights = [vec![0.1_f32; live], vec![1e-30]].concat();
        let mut ancestors = vec![0; live + 1];
        systematic(&weights, 1.0_f32.next_down(), &mut ancestors).unwrap();
        assert_eq!(ancestors[live] as usize, live - 1);
    }
}
