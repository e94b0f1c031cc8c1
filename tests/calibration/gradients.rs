//! Gradients against differences of the log-likelihood.

use crate::fixture::*;
use crate::likelihood::POINTS;
use crate::support::assert_close;
use emuq::history::Goal;

/// Compares with a five-point difference, to a share of the gradient's length.
#[track_caller]
pub fn assert_gradient(block: &[u64], goals: &[Goal], x: &[f64], tolerance: f64) {
    for (x, found) in x.chunks(2).zip(with_gradient(block, goals, x).chunks(3)) {
        assert_close(found[0], log_likelihood(block, goals, x)[0], 1e-6);
        let slopes = [[1e-4, 0.0], [0.0, 1e-4]].map(|[a, b]| {
            let stencil = [-2.0, -1.0, 1.0, 2.0].map(|k| [x[0] + k * a, x[1] + k * b]);
            let y = log_likelihood(block, goals, stencil.as_flattened());
            (8.0 * (y[2] - y[1]) - (y[3] - y[0])) / 12e-4
        });
        let error = (found[1] - slopes[0]).hypot(found[2] - slopes[1]);
        let size = slopes[0].hypot(slopes[1]).max(1.0);
        assert!(error < tolerance * size, "{goals:?} at {x:?}: {found:?}, {slopes:?}");
    }
}

#[test]
fn an_exact_process_has_the_gradient_of_its_likelihood_for_every_goal() {
    let [up, down] = skewed();
    for (block, tolerance) in [(normal(), 1e-6), (up, 1e-2), (down, 1e-2)] {
        for x in POINTS.chunks(2) {
            let (mean, sd) = moments(&block, x);
            for (gap, error) in [(-2.0, 0.0), (0.5, 0.0), (1.5, 0.3), (-1.0, 1.0), (30.0, 10.0)] {
                for goal in goals_about(mean + gap * sd, sd, error * sd) {
                    assert_gradient(&block, &[goal], x, tolerance);
                }
            }
        }
    }
}

#[test]
fn collections_and_other_kinds_have_their_gradients() {
    let ([up, down], [sparse, regimes, stochastic]) = (skewed(), others());
    let goals = [Goal::value(5.0, 0.5), Goal::NONE, Goal { sd: 0.3, ..Goal::at_least(1.0) }];
    let x = POINTS[..6].repeat(30);
    assert_gradient(&joined(&[up.clone(), down.clone(), normal()]), &goals, &x, 1e-3);
    assert_gradient(&joined(&[regimes, down, stochastic]), &goals, &x, 1e-3);
    assert_gradient(&joined(&[sparse, up, normal()]), &goals, &x[..6], 1e-3);
    assert_gradient(&shared(3), &goals, &x, 1e-4);
    let values = Vec::from_iter(bump(&[0.4, 0.6], 30).iter().map(|&y| Goal::value(y, 0.05)));
    assert_gradient(&field(30), &values, &x[..6], 1e-4);
}
