//! The log-likelihood against closed forms and quadrature.

use crate::calls::{predict, uniforms, view};
use crate::fixture::*;
use crate::hard::{quantile, scores};
use crate::support::assert_close;
use emuq::emulator::{Components, Of};
use emuq::history::Goal;
use nalgebra::{SMatrix, SVector};

/// Points among the runs, and beyond them where the emulator knows little.
pub const POINTS: [f64; 8] = [0.31, 0.62, 0.83, 0.27, 0.08, 0.95, 1.3, -0.4];

#[test]
fn a_normal_prediction_adds_its_variance_to_the_errors() {
    let (block, x) = (normal(), uniforms(9, 2 * 450));
    let [means, variances] = predict(&block, Of::Run, &x);
    for goal in goals_about(0.9, 0.3, 0.1) {
        for (at, found) in log_likelihood(&block, &[goal], &x).into_iter().enumerate() {
            assert_close(found, chance(&goal, means[at], variances[at]).ln(), 1e-10);
        }
    }
}

#[test]
fn outputs_add_their_terms_and_missing_ones_add_nothing() {
    let missing = Goal::value(f64::NAN, f64::NAN);
    let goals = [Goal::value(1.0, 0.2), missing, Goal::at_most(21.0), Goal::NONE];
    let (block, x) = (shared(4), uniforms(9, 2 * 200));
    let [means, variances] = predict(&block, Of::Run, &x);
    for (at, found) in log_likelihood(&block, &goals, &x).into_iter().enumerate() {
        let term = |k: usize| chance(&goals[k], means[4 * at + k], variances[4 * at + k]).ln();
        assert!(term(2) < -700.0 || (found - term(0) - term(2)).abs() < 1e-8);
    }
    let ([up, down], [sparse, ..]) = (skewed(), others());
    let parts = [up, down, sparse, normal()];
    let alone = [0, 2].map(|output| log_likelihood(&parts[output], &goals[output..][..1], &x));
    for (at, found) in log_likelihood(&joined(&parts), &goals, &x).into_iter().enumerate() {
        assert_close(found, alone[0][at] + alone[1][at], 1e-12);
    }
}

#[test]
fn a_skewed_prediction_is_integrated_against_the_error() {
    let ([up, down], [sparse, ..], step) = (skewed(), others(), 0.004);
    let (mut worst, mut worst_by_moments) = (0.0_f64, 0.0_f64);
    for block in [up, down, sparse, usual(50, |x| 1e-40 * (steep(x) - 90.0))] {
        let nodes = Vec::from_iter((-1800..=1800).map(|node| {
            let z = f64::from(node) * step;
            let weight = step * chance(&Goal::value(z, 1.0), 0.0, 0.0);
            (weight, quantile(&block, Of::Run, cdf(z), &POINTS))
        }));
        for (at, x) in POINTS.chunks(2).enumerate() {
            let (mean, sd) = moments(&block, x);
            for (node, ratio) in [800, 1400, 1800, 2100, 2800]
                .into_iter()
                .flat_map(|node| [0.05, 0.5, 1.0, 3.0, 30.0].map(|ratio| (node, ratio)))
            {
                let local = (nodes[node + 1].1[at] - nodes[node].1[at]) / step;
                for goal in goals_about(nodes[node].1[at], 0.7 * local, ratio * local) {
                    let terms = nodes.iter().map(|(weight, y)| weight * chance(&goal, y[at], 0.0));
                    let exact = terms.sum::<f64>().ln();
                    worst = worst.max((log_likelihood(&block, &[goal], x)[0] - exact).abs());
                    let by_moments = chance(&goal, mean, sd * sd).ln();
                    worst_by_moments = worst_by_moments.max((by_moments - exact).abs());
                }
            }
        }
    }
    assert!(worst < 1e-3 && worst_by_moments > 5.0, "{worst}, {worst_by_moments}");
}

#[test]
fn with_no_error_every_kind_has_its_own_distribution_far_into_the_tails() {
    for block in skewed().into_iter().chain(others()).chain([normal()]) {
        for x in POINTS.chunks(2) {
            let (mean, sd) = moments(&block, x);
            for gap in [-25.0, -3.0, -0.4, 0.9, 4.0, 25.0] {
                let (y, width) = (mean + gap * sd, 1e-5 * sd);
                let z = [y, y + width, y + 0.3 * sd, y - width].map(|y| scores(&block, x, &[y])[0]);
                let expected = [
                    chance(&Goal::interval(z[3], z[1]), 0.0, 1.0) / (2.0 * width),
                    chance(&Goal::interval(z[0], z[2]), 0.0, 1.0),
                    cdf(-z[0]),
                    cdf(z[0]),
                ];
                for (goal, expected) in goals_about(y, 0.3 * sd, 0.0).into_iter().zip(expected) {
                    let found = log_likelihood(&block, &[goal], x)[0];
                    // A mixture's scores cannot resolve a density in the gap between its regimes.
                    if z[1] - z[0] > 1e-9 && expected > 1e-290 {
                        assert_close(found, expected.ln(), 1e-4);
                    }
                    assert!(!found.is_nan() && found < f64::INFINITY);
                }
            }
        }
    }
}

#[test]
fn a_narrow_interval_is_its_width_times_the_density() {
    for block in skewed().into_iter().chain([normal()]) {
        let (x, (mean, sd)) = (&POINTS[..2], moments(&block, &POINTS[..2]));
        for width in [1e-10, 1e-8, 5e-5, 3e-4].map(|share| share * sd) {
            let [value, interval, ..] = goals_about(mean + sd, width, 0.5 * sd);
            let [density, chance] = [value, interval].map(|it| log_likelihood(&block, &[it], x)[0]);
            assert!((chance - density - (interval.upper - interval.lower).ln()).abs() < 1e-3);
        }
    }
}

#[test]
fn a_hopeless_observation_keeps_a_finite_likelihood_that_falls_with_its_distance() {
    for block in skewed().into_iter().chain([normal()]) {
        for (x, error) in POINTS.chunks(2).zip([0.0, 1e-6, 1.0, 30.0]) {
            let (mean, sd) = moments(&block, x);
            for (side, kind) in [(1.0, 0), (-1.0, 0), (1.0, 1), (-1.0, 1), (1.0, 2), (-1.0, 3)] {
                let found = Vec::from_iter((2..40).map(|power| {
                    let y = mean + side * sd * 4f64.powi(power);
                    let goal = goals_about(y, 1e-3 * (y - mean).abs(), error * sd)[kind];
                    let column = with_gradient(&block, &[goal], x);
                    assert!(column.iter().all(|value| value.is_finite()), "{goal:?}: {column:?}");
                    column[0]
                }));
                assert!(found[3..].is_sorted_by(|a, b| a > b), "{side} {kind} {error}: {found:?}");
            }
        }
    }
}

#[test]
fn a_fields_values_are_jointly_normal_through_its_modes() {
    let (values, x) = (30, uniforms(9, 2 * 200));
    let block = field(values);
    let mut goals = Vec::from_iter(bump(&[0.4, 0.6], values).iter().map(|&y| Goal::value(y, 0.01)));
    (goals[28], goals[29]) = (Goal::NONE, Goal { sd: 0.5, ..Goal::at_most(0.1) });
    let expansion = Components::view(&block).unwrap().expansion();
    let modes = SMatrix::<f64, 28, 10>::from_fn(|i, k| expansion.modes()[k * values + i]);
    let parts = view(&block).parts().map(|part| predict(part.unwrap().block(), Of::Run, &x));
    let (parts, [means, variances]) = (Vec::from_iter(parts), predict(&block, Of::Run, &x));
    let mut largest_change = 0.0_f64;
    for (at, found) in log_likelihood(&block, &goals, &x).into_iter().enumerate() {
        let spread = SVector::<f64, 10>::from_fn(|k, _| parts[k][1][at] * expansion.carry()[k]);
        let own = SVector::<f64, 28>::from_fn(|i, _| 1e-4 + expansion.remainder()[i]);
        let covariance = modes * SMatrix::from_diagonal(&spread) * modes.transpose();
        let factor = (covariance + SMatrix::from_diagonal(&own)).cholesky().unwrap();
        let gaps = SVector::<f64, 28>::from_fn(|i, _| goals[i].lower - means[at * values + i]);
        let log_determinant = 2.0 * factor.l().diagonal().map(f64::ln).sum();
        let squares = gaps.dot(&factor.solve(&gaps));
        let joint = -0.5 * (squares + log_determinant + 28.0 * std::f64::consts::TAU.ln());
        let term = |i| chance(&goals[i], means[at * values + i], variances[at * values + i]).ln();
        assert_close(found, joint + term(29), 1e-8);
        let apart: f64 = (0..28).map(term).sum();
        largest_change =
            largest_change.max(if apart.is_finite() { apart - joint } else { 0.0 }.abs());
    }
    assert!(largest_change > 10.0, "the correlation is too weak to notice");
}
