use crate::fossils::Record;
use crate::tree::{self, Chance, Growth};
use crate::{clock, posteriors};
use emuq::rng::Stream;

/// A mean is within 4.5 standard errors of one value, and is not of 1.3 times that.
#[track_caller]
fn assert_mean(values: &[f64], expected: f64, other_error: f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let spread = values.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt();
    let limit = 4.5 * other_error.hypot(spread / count);
    let gaps = [1.0, 1.3].map(|factor| (mean - factor * expected).abs());
    assert!(gaps[0] < limit && gaps[1] > limit, "{mean} ± {limit}, against {expected}");
}

/// For a birth-death process with mean m(t), the chance of surviving and the mean given survival
/// are 1/w and m w, where w = 1 + ∫ deaths / m (Kendall, 1948).
fn trees_survive_and_grow_as_theory_says() {
    let (growth, age) = (Growth { rate: 0.3, gamma: 0.05, lifetime: 2.5 }, 20.0);
    let mean = |t: f64| 1.0 / (0.05 + 0.95 * (-0.3 * t).exp());
    let deaths = |t: f64| 0.5 * (0.4 - 0.3 * (1.0 - 0.05 * mean(t)));
    let times = (0..2000).map(|step| (f64::from(step) + 0.5) * 0.01);
    let w = 1.0 + times.map(|t| 0.01 * deaths(t) / mean(t)).sum::<f64>();
    let trees: Vec<_> = (0..20_000)
        .map(|run| tree::simulate(growth, [age, age], &mut Chance::new(Stream::new(1, run))))
        .collect();
    let survived: Vec<_> = trees.iter().map(|tree| f64::from(tree.is_some())).collect();
    assert_mean(&survived, 1.0 / (w * w), 0.0);
    let living: Vec<_> = trees.iter().flatten().map(|tree| f64::from(tree.living)).collect();
    assert_mean(&living, 2.0 * mean(age) * w, 0.0);
    // An epoch of no length holds just the living.
    assert!(trees.iter().flatten().all(|tree| tree.species[1] == tree.living));
}

#[test]
fn the_simulator_matches_theory_and_the_clock_inherits_the_fossil_posterior() {
    trees_survive_and_grow_as_theory_says();

    let record = Record::new();
    assert_eq!(record.found.iter().sum::<f64>(), 492.0);
    let [.., wide] = posteriors::rejection(&record, 40_000).unwrap();
    // A separate implementation accepted 1.1% of its runs, with a mean α of 0.13.
    assert!((wide.count() as f64 - 440.0).abs() < 4.5 * 440_f64.sqrt(), "{}", wide.count());
    assert_mean(&wide.values(|x| x[4]), 0.13, 0.003);

    // The counts fix the ratio of the dates, and say nothing of the root's.
    assert!((clock::patterns(&[10.0, 0.4, 9e-3]).iter().sum::<f64>() - 1.0).abs() < 1e-14);
    let fit = clock::after(&wide).unwrap();
    let expected = wide.mean(clock::root) * clock::TRUTH[1];
    assert!(fit.warnings.is_empty(), "{:?}", fit.warnings);
    assert_mean(&fit.dates.values(clock::split), expected, 0.05);
}
