//! Samplers driven by a likelihood, and predictions from their draws.

use crate::calls::{predict, uniforms, with_scratch};
use crate::fixture::*;
use crate::hard::scores;
use crate::support::{Moments, assert_close};
use emuq::calibration::{Likelihood, Source, Verdict};
use emuq::diagnostics::Summary;
use emuq::dist::Dist;
use emuq::emulator::Of;
use emuq::history::Goal;
use emuq::protocol::Ending;
use emuq::target::Draws;
use emuq::{mcmc, nested, smc};

fn all_draws(sampler: &dyn Draws) -> Vec<f64> {
    let mut draws = vec![0.0; sampler.draws_shape().0 * sampler.draws_shape().1];
    sampler.copy_draws(&mut draws).unwrap();
    draws
}

/// The log of the mean likelihood on a grid, and the posterior's weights there.
pub fn weights(log_likelihoods: &[f64]) -> (f64, Vec<f64>) {
    let total: f64 = log_likelihoods.iter().map(|log| log.exp()).sum();
    let weights = log_likelihoods.iter().map(|log| log.exp() / total).collect();
    ((total / log_likelihoods.len() as f64).ln(), weights)
}

pub fn expectation(x: &[f64], weights: &[f64], f: impl Fn(&[f64]) -> f64) -> f64 {
    x.chunks(2).zip(weights).map(|(x, weight)| weight * f(x)).sum()
}

#[test]
fn smc_and_nested_sampling_find_both_modes_and_the_evidence() {
    let valley = usual(30, |x| (x[0] - 0.5).powi(2) * (1.0 + 2.0 * x[0]));
    let block = joined(&[valley, usual(20, |x| (3.0 * x[1]).exp())]);
    let goals = [Goal::value(0.1, 0.01), Goal { sd: 0.2, ..Goal::interval(3.0, 5.0) }];
    let (x, priors) = (grid(160, [0.0, 1.0]), [Dist::uniform(0.0, 1.0).unwrap(); 2]);
    let (evidence, weights) = weights(&log_likelihood(&block, &goals, &x));
    let left = expectation(&x, &weights, |x| f64::from(x[0] < 0.5));
    assert!((0.55..0.8).contains(&left), "{left}");
    let check = |draws: Vec<f64>, effective: f64, (found, error): (f64, f64)| {
        let share = Moments::of(draws.chunks(2).map(|x| f64::from(x[0] < 0.5))).mean;
        assert!((share - left).abs() < 4.5 * (left * (1.0 - left) / effective).sqrt(), "{share}");
        assert!((found - evidence).abs() < 4.5 * error && error < 0.2, "{found}, {evidence}");
    };
    let source = Source::view(&block).unwrap();
    let (likelihood, words) = (Likelihood::new(source, &goals).unwrap(), source.scratch_words(0));

    let shape = smc::Shape::new(2, 1000);
    let memory = &mut vec![0; shape.block_words()];
    with_scratch(words.max(shape.scratch_words()), |work| {
        let mut smc = smc::Smc::init(memory, work, shape, &Default::default(), &priors).unwrap();
        assert!(!likelihood.drive(work, &mut smc, 3).unwrap());
        assert!(likelihood.drive(work, &mut smc, usize::MAX).unwrap());
        let report = smc.report().unwrap();
        check(all_draws(&smc), report.effective_draws, (report.log_evidence, report.log_error));
    });
    let shape = nested::Shape::new(2);
    let memory = &mut vec![0; shape.block_words()];
    with_scratch(words.max(shape.scratch_words()), |work| {
        let mut run = nested::Nested::init(memory, shape, &Default::default(), &priors).unwrap();
        assert!(likelihood.drive(work, &mut run, usize::MAX).unwrap());
        let report = run.report();
        let effective = report.effective.min(shape.live as f64);
        check(all_draws(&run), effective, (report.log_evidence, report.error));
    });
}

#[test]
fn nuts_takes_its_gradient_from_the_emulator() {
    let block = joined(&[usual(20, |x| (2.0 * x[0] + x[1]).exp()), usual(9, |x| x[0] - x[1])]);
    let goals = [Goal::value(4.0, 0.4), Goal::value(0.1, 0.1)];
    let (x, priors) = (grid(100, [0.0, 1.0]), [Dist::uniform(0.0, 1.0).unwrap(); 2]);
    let weights = weights(&log_likelihood(&block, &goals, &x)).1;
    let shape = mcmc::Shape { gradient: true, ..mcmc::Shape::new(2) };
    let (source, memory) = (Source::view(&block).unwrap(), &mut vec![0; shape.block_words()]);
    let mut chains = mcmc::Mcmc::init(memory, shape, &Default::default(), &priors).unwrap();
    with_scratch(source.scratch_words(0).max(shape.scratch_words()), |work| {
        Likelihood::new(source, &goals).unwrap().drive(work, &mut chains, usize::MAX).unwrap()
    });
    let (report, draws) = (chains.report().unwrap(), all_draws(&chains));
    assert!(report.converged() && report.evaluations < 100_000, "{report:?}");
    for input in 0..2 {
        let thinned = Moments::of(draws[input..].iter().step_by(2 * 8).copied());
        let mean = expectation(&x, &weights, |x| x[input]);
        let variance = expectation(&x, &weights, |x| (x[input] - mean).powi(2));
        let tolerance = 4.5 * (2.0 / thinned.count as f64).sqrt();
        assert!(thinned.z_score(mean).abs() < 4.5);
        assert!((thinned.variance / variance - 1.0).abs() < tolerance);
    }
}

#[test]
fn predictions_are_the_mixture_of_the_emulators_own_distributions() {
    let many = Vec::from_iter(uniforms(8, 2 * 3000).iter().map(|u| 0.3 + 0.3 * u));
    for block in skewed().into_iter().chain(others()).chain([normal()]) {
        for draws in [&many[..], &[0.08, 0.95]] {
            let count = draws.len() / 2;
            let average = |values: &[f64]| values.iter().sum::<f64>() / count as f64;
            let [means, variances] = predict(&block, Of::Run, draws);
            let (mean, own) = (average(&means), average(&predict(&block, Of::Function, draws)[1]));
            let between = average(&Vec::from_iter(means.iter().map(|m| (m - mean).powi(2))));
            let sd = (between + average(&variances)).sqrt();
            let below = |y: f64| {
                average(&Vec::from_iter(
                    scores(&block, draws, &vec![y; count]).into_iter().map(cdf),
                ))
            };
            let found = predictions(&block, &[Goal::value(mean + sd, 0.0)], draws)[0];
            assert_close(found.mean, mean, 1e-8);
            assert_close(found.sd / sd, 1.0, 1e-6);
            assert_close(found.emulator_sd / own.sqrt(), 1.0, 1e-6);
            for (p, y) in [(0.05, found.lower), (0.5, found.median), (0.95, found.upper)] {
                let (error, nudge) = (4.5 * (p * (1.0 - p) / 3000_f64).sqrt(), 1e-9 * sd);
                assert!(below(y - nudge) < p + error && below(y + nudge) > p - error, "{found:?}");
            }
            let tail = 1.0 - below(mean + sd);
            assert!((0.5 * found.tail - tail).abs() <= 4.5 * (tail / 1000.0).sqrt(), "{found:?}");
        }
    }
}

#[test]
fn each_output_gets_the_verdict_that_it_deserves() {
    let (block, x) = (normal(), [0.45, 0.8]);
    let (mean, sd) = moments(&block, &x);
    let goals = [(0.0, 3.0), (0.0, 0.5), (10.0, 2.0), (f64::NAN, 1.0)]
        .map(|(gap, error)| Goal::value(mean + gap * sd, error * sd));
    let all = joined(&vec![block; 4]);
    let found = predictions(&all, &goals, &x);
    let expected = [Verdict::Fits, Verdict::Coarse, Verdict::Conflicts, Verdict::Unobserved];
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.verdict)), expected);
    assert_close(found[1].emulator_share, 0.8, 1e-3);
    assert_close(found[2].tail / (2.0 * cdf(-10.0 / 5f64.sqrt())), 1.0, 1e-6);
    assert!(found[1].to_string().contains("80% of the error variance"));
    assert!(found[3].tail.is_nan() && found[3].mean == found[0].mean);
    assert_eq!(predictions(&all, &goals, &[0.5, 3.0])[0].verdict, Verdict::Extrapolated);
}

#[test]
fn more_outputs_than_one_group_holds_are_all_predicted() {
    let (block, goals, x) = (shared(300), [Goal::value(0.0, 1.0); 300], [0.2, 0.7]);
    let [means, variances] = predict(&block, Of::Run, &x);
    let found = predictions(&block, &goals, &x);
    assert_eq!(found.len(), 300);
    for (at, found) in found.iter().enumerate() {
        assert_close((found.upper - means[at]) / variances[at].sqrt(), 1.645, 0.01);
    }
}

#[test]
fn pooled_runs_average_their_evidences_and_say_what_is_wrong() {
    let run = |log_evidence: f64| smc::Report {
        ending: Ending::Complete,
        cut: false,
        stages: 5,
        level: 1.0,
        log_evidence,
        log_error: 0.1,
        smallest_loss: 0.0,
        evaluations: 1000,
        failed: 0,
        draws: 500,
        effective_draws: 250.0,
        converged: true,
    };
    let pool = |runs: [_; 2], rhat| smc::Pool::of(&runs, &[Summary { rhat, ..Summary::UNDEFINED }]);
    let same = pool([run(-900.0); 2], 1.001).unwrap();
    assert!(same.converged() && same.effective_draws == 500.0);
    assert_close(same.log_error, 0.1 / 2f64.sqrt(), 1e-9);
    let apart = pool([run(0.0), run(3f64.ln())], 1.0).unwrap();
    assert_close(apart.log_evidence, 2f64.ln(), 1e-12);
    assert_close(apart.log_error, 0.5 * 3f64.ln(), 1e-12);
    for (found, words) in [
        (Ok(apart), "disagree on the evidence"),
        (pool([run(0.0); 2], 1.02), "disagree on the posterior"),
        (pool([run(0.0), smc::Report { converged: false, ..run(0.0) }], 1.0), "did not mix"),
        (pool([smc::Report { effective_draws: 150.0, ..run(0.0) }; 2], 1.0), "fewer than 400"),
    ] {
        assert!(!found.unwrap().converged() && found.unwrap().to_string().contains(words));
    }
    assert!(pool([smc::Report { ending: Ending::Budget, ..run(0.0) }; 2], 1.0).is_err());
}
