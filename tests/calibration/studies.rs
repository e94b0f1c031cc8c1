//! Calibration through the emulators of a study in waves.

use crate::fixture::*;
use crate::gradients::assert_gradient;
use crate::posteriors::{expectation, weights};
use crate::waves::{Case, Simulator, small};
use emuq::calibration::Verdict;
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Shape};
use emuq::rng::Stream;

const GOALS: [Goal; 2] = [Goal::value(1.5, 0.1), Goal::value(0.3, 0.06)];

/// It has two modes, with the second input of either sign.
fn simulate(x: &[f64], _: &mut Stream) -> Vec<f64> {
    vec![(2.0 * x[0] + 0.4 * (3.0 * x[1]).sin()).exp(), x[1] * x[1] + 0.1 * x[0]]
}

/// The simulator's own log-likelihood, with this much more variance.
fn exact(simulator: Simulator<'_>, goals: &[Goal], x: &[f64], variance: f64) -> Vec<f64> {
    let point = |x| {
        let terms = goals.iter().zip(simulator(x, &mut Stream::new(0, 0)));
        terms.map(|(goal, y)| chance(goal, y, variance).ln()).sum()
    };
    x.chunks(2).map(point).collect()
}

fn total_variation(a: &[f64], b: &[f64]) -> f64 {
    0.5 * a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>()
}

#[test]
fn a_study_gives_the_simulators_posterior_with_the_tails_that_it_ruled_out() {
    let options = Options { stop_early: false, cutoff: 2.0, ..Options::default() };
    let priors = crate::waves::cube(2);
    let (mut case, x) = (
        Case::new(small(2, 2, 3, 20), options, &priors, &GOALS).run(&simulate),
        grid(150, [-1.0, 1.0]),
    );
    let (evidence, truth) = weights(&exact(&simulate, &GOALS, &x, 0.0));
    let (found, weights) = weights(&log_likelihood(&case.block, &GOALS, &x));
    let beyond = |weights: &[f64], scores: &[f64]| {
        weights.iter().zip(scores).filter(|it| *it.1 > 2.0).map(|it| it.0).sum::<f64>()
    };
    let ((study, mut work), mut scores) = (case.read(), vec![0.0; truth.len()]);
    study.screen(&mut work, &x, &mut scores, &mut vec![0; truth.len()]).unwrap();
    assert!(total_variation(&weights, &truth) < 0.02 && (found - evidence).abs() < 0.02);
    assert!(beyond(&truth, &scores) > 0.05 && beyond(&weights, &scores) > 0.05);
    assert!(expectation(&x, &weights, |x| f64::from(x[1] < 0.0)) > 0.3);

    assert_gradient(&case.block, &GOALS, &[0.0, 0.55, 0.38, -0.5], 1e-3);
    let [edge, outside] = [1.0, 1.001].map(|at| with_gradient(&case.block, &GOALS, &[0.2, at]));
    assert!(edge[2] < -10.0 && edge[2].is_finite() && outside[0] == f64::NEG_INFINITY);
}

#[test]
fn later_waves_never_revive_what_an_earlier_one_ruled_out() {
    let options = Options { stop_early: false, revise: false, ..Options::default() };
    let shape = Shape { training: 16, ..small(2, 1, 3, 16) };
    let (goals, priors) = ([Goal::value(0.0, 0.01)], crate::waves::cube(2));
    let bowl: Simulator<'_> = &|x, _| vec![(x[0] - 0.5).hypot(x[1] - 0.5).powi(2).atan() - 0.02];
    let (mut case, x) = (Case::new(shape, options, &priors, &goals), grid(60, [-1.0, 1.0]));
    assert!(case.step(bowl));
    let (mut study, mut work) = case.open();
    emuq::protocol::AskTell::ask(&mut study, &mut work).unwrap();
    let (first, scores) = (log_likelihood(&case.block, &goals, &x), case.screen(&x));
    let last = log_likelihood(&case.run(bowl).block, &goals, &x);
    let ruled_out = (0..scores.len()).filter(|&at| scores[at] > 3.0);
    assert!(ruled_out.clone().all(|at| last[at] <= first[at]));
    assert!(ruled_out.filter(|&at| last[at] == first[at]).count() > 100, "the cap never acted");
}

#[test]
fn a_stochastic_study_counts_a_runs_noise_and_takes_log_inputs() {
    let mean: Simulator<'_> = &|x, _| vec![x[0].ln() + x[1], x[1]];
    let noisy: Simulator<'_> = &|x, stream| {
        let mut noise = [0.0; 2];
        stream.normals(emuq::Level::best(), &mut noise);
        mean(x, stream).iter().zip(noise).map(|(y, e)| y + 0.1 * e).collect()
    };
    let priors = [Dist::log_uniform(0.2, 1.0).unwrap(), Dist::uniform(0.2, 1.0).unwrap()];
    let (goals, x) = ([Goal::value(0.0, 0.01), Goal::value(0.6, 0.01)], grid(60, [0.2, 1.0]));
    let shape = Shape { replicates: 20, ..small(2, 2, 1, 600) };
    let case = Case::new(shape, Options::default(), &priors, &goals).run(noisy);
    let found = weights(&log_likelihood(&case.block, &goals, &x)).1;
    assert!(total_variation(&found, &weights(&exact(mean, &goals, &x, 0.01)).1) < 0.1);
    assert_gradient(&case.block, &goals, &[0.5, 0.5], 1e-3);
    let prediction = predictions(&case.block, &goals, &[0.55, 0.6])[1];
    assert!((prediction.sd - 0.1).abs() < 0.02 && prediction.emulator_share < 0.2);
    assert!(((prediction.upper - prediction.lower) / prediction.sd - 3.29).abs() < 0.1);
}

#[test]
fn an_output_with_no_emulator_is_reported_as_left_out() {
    let case = Case::usual(small(2, 2, 1, 20), &GOALS).run(&|x, _| vec![x[0].exp(), 7.0]);
    let found = predictions(&case.block, &GOALS, &[0.4, 0.0]);
    assert_eq!([found[0].verdict, found[1].verdict], [Verdict::Fits, Verdict::LeftOut]);
    assert!(found[1].verdict.is_warning() && found[1].mean.is_nan());
    let refused = through((&case.block, &[Goal::NONE, GOALS[1]]), 0, |_, _| Ok(()));
    crate::calls::assert_refused(refused, emuq::ErrorKind::State, "no wave has a valid emulator");
}
