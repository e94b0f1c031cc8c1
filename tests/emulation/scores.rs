//! Implausibility from given predictions.

use crate::dense::{Elimination, dot};
use crate::fixture::{assert_refused, normals, seeded, uniforms, with_scratch};
use crate::support::assert_close;
use emuq::history::{EmulatorCovariance, Observation, implausibility, nth_largest};
use emuq::history::{multivariate_implausibility, multivariate_words};
use emuq::{ErrorKind, Level, Result};
use proptest::{collection::vec, prelude::*};

fn score(observations: &[Observation], mean: &[f64], variance: &[f64]) -> Result<Vec<f64>> {
    let mut scores = vec![f64::NAN; mean.len()];
    implausibility(observations.iter().copied(), mean, variance, &mut scores).map(|()| scores)
}

fn joint_score(
    level: Level,
    (observed, errors): (&[f64], &[f64]),
    mean: &[f64],
    emulator: EmulatorCovariance,
) -> Result<Vec<f64>> {
    let mut scores = vec![f64::NAN; mean.len() / observed.len()];
    with_scratch(level, multivariate_words(observed.len()), |work| {
        multivariate_implausibility(work, observed, errors, mean, emulator, &mut scores)
    })?;
    Ok(scores)
}

/// A random covariance matrix.
fn covariance(seed: u64, k: usize) -> Vec<f64> {
    let root = normals(seed, k * (k + 2));
    root.chunks(k + 2).flat_map(|a| root.chunks(k + 2).map(|b| dot(a, b))).collect()
}

#[test]
fn implausibility_is_the_gap_in_total_standard_deviations() {
    let observations = [
        Observation { value: 10.0, variance: 4.0, discrepancy: 3.0 },
        Observation { value: -1.0, variance: 0.0, discrepancy: 0.0 },
    ];
    let (mean, variance) = ([4.0, 0.0, 12.0, -1.0, 10.0, 2.0], [2.0, 0.25, 9.0, 0.0, 0.0, 0.0]);
    let expected = [2.0, 2.0, 0.5, 0.0, 0.0, f64::INFINITY];
    assert_eq!(score(&observations, &mean, &variance).unwrap(), expected);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_nth_largest_is_that_of_a_sort_ties_included(levels in vec(0..6_u8, 1..12)) {
        let mut scores: Vec<f64> = levels.iter().map(|&level| 1.0 / f64::from(level) - 0.2).collect();
        let given = scores.clone();
        scores.sort_by(|a, b| b.total_cmp(a));
        for (nth, expected) in (1..).zip(scores) {
            let mut found = [f64::NAN];
            nth_largest(&given, given.len(), nth, &mut found).unwrap();
            prop_assert_eq!(found, [expected]);
        }
    }
}

#[test]
fn the_multivariate_score_is_the_mahalanobis_distance() {
    for (k, points) in [(1, 1), (2, 7), (3, 8), (9, 9), (25, 17)] {
        let (observed, errors, mean) = (normals(1, k), covariance(2, k), normals(3, k * points));
        let variances = uniforms(4, k * points);
        let full: Vec<f64> = (0..points).flat_map(|p| covariance(5 + p as u64, k)).collect();
        let forms = [EmulatorCovariance::Diagonal(&variances), EmulatorCovariance::Full(&full)];
        for (level, form) in Level::available().flat_map(|level| forms.map(|form| (level, form))) {
            let scores = joint_score(level, (&observed, &errors), &mean, form).unwrap();
            for (p, mean) in mean.chunks(k).enumerate() {
                let total = Elimination::of(k, |i, j| match form {
                    EmulatorCovariance::Full(_) => errors[i * k + j] + full[(p * k + i) * k + j],
                    _ => errors[i * k + j] + f64::from(i == j) * variances[p * k + i],
                });
                let gaps: Vec<f64> = observed.iter().zip(mean).map(|(z, m)| z - m).collect();
                assert_close(scores[p], dot(&gaps, &total.solve(&gaps)), 1e-11);
            }
        }
    }
}

#[test]
fn bad_predictions_and_observations_are_refused() {
    let good = Observation { value: 1.0, variance: 1.0, discrepancy: 0.0 };
    let value = ErrorKind::Value;
    assert_refused(score(&[good], &[0.0, f64::NAN], &[1.0; 2]), value, "mean[1] is NaN");
    assert_refused(score(&[good], &[0.0], &[-1.0]), value, "variance[0] is -1");
    assert_refused(score(&[good; 2], &[0.0; 3], &[1.0; 3]), ErrorKind::Shape, "columns of 2");
    let negative = Observation { discrepancy: -1.0, ..good };
    assert_refused(score(&[negative], &[0.0], &[1.0]), value, "discrepancy_variance is -1");
    assert_refused(nth_largest(&[1.0, 2.0], 2, 3, &mut [0.0]), ErrorKind::Shape, "nth is 3");
    assert_refused(nth_largest(&[1.0, f64::NAN], 2, 1, &mut [0.0]), value, "scores[1] is NaN");
}

#[test]
fn a_covariance_that_is_not_one_is_refused() {
    for level in Level::available() {
        let with_errors = |errors: [f64; 4]| {
            let emulator = EmulatorCovariance::Diagonal(&[9.0, 9.0, 0.0, 0.0]);
            joint_score(level, (&[0.0; 2], &errors), &[1.0; 4], emulator)
        };
        assert_refused(with_errors([1.0, 0.5, 0.1, 1.0]), ErrorKind::Value, "not symmetric");
        assert_refused(with_errors([-1.0, 0.0, 0.0, 1.0]), ErrorKind::Value, "row 0");
        assert_refused(with_errors([1.0, 2.0, 2.0, 1.0]), ErrorKind::Numerical, "point 1");
        assert_refused(with_errors([1.0; 4]), ErrorKind::Numerical, "point 1");
    }
}
