//! Extreme observations, failed runs and calls out of order.

use crate::checks::{assert_mean, assert_refused};
use crate::filter::{answer, with_filter};
use crate::support::assert_close;
use emuq::filter::{Filter, Options, Report, Shape};
use emuq::math::normal;
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task};
use emuq::{Level, Workspace};

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

fn run(n: usize, options: Options, model: impl FnMut(Request<'_, f64>) -> Outcome) -> Report {
    with_filter(Level::best(), Shape::new(1, n), options, |filter, work| {
        filter.run(work, model).unwrap();
        filter.report().unwrap()
    })
}

/// Gives four particles these answers in turn, with no resampling.
fn scripted(answers: &[[f64; 4]], check: impl Fn(&mut Filter<'_>, Report)) {
    let options = Options { resample_below: 0.0, ..Options::default() };
    for level in Level::available() {
        with_filter(level, Shape::new(1, 4), options, |filter, work| {
            answers.iter().for_each(|values| answer(filter, work, values));
            let report = filter.report().unwrap();
            check(filter, report);
        });
    }
}

#[test]
fn an_extreme_observation_has_its_true_likelihood() {
    scripted(&[[0.0; 4], [normal::log_density(50.0); 4]], |_, report| {
        assert_close(report.log_likelihood, -1_250.918_939, 1e-9);
    });
}

#[test]
fn a_remote_particle_of_tiny_weight_leaves_the_moments_alone() {
    scripted(&[[1e17, 1.0, 2.0, 3.0], [-200.0, 0.0, 0.0, 0.0]], |filter, _| {
        let (mut mean, mut variance) = ([0.0], [0.0]);
        filter.moments(&mut Workspace::new(&mut []), None, &mut mean, &mut variance).unwrap();
        assert_close(mean[0], 2.0, 1e-14);
        assert_close(variance[0], 2.0 / 3.0, 1e-14);
    });
}

/// Each state is a fresh standard normal, seen with uniform noise.
fn boxed(observations: &[f64], seed: u64) -> Report {
    let options = Options { times: observations.len() as u64, seed, ..Options::default() };
    run(1000, options, |request| {
        request.runs.normals(Level::best(), 0, request.output);
        if request.task == Task::Weigh {
            for (out, x) in request.output.iter_mut().zip(request.input) {
                *out =
                    (0.5 * f64::from((observations[request.time as usize] - x).abs() < 1.0)).ln();
            }
        }
        Outcome::Ok
    })
}

#[test]
fn zero_weights_are_ordinary_and_an_impossible_observation_gives_its_time() {
    assert_mean(
        (0..200).map(|seed| boxed(&[0.0], seed).log_likelihood.exp()),
        (-1.074_862_f64).exp(),
    );
    let report = boxed(&[0.0, 0.0, 50.0, 0.0], 1);
    assert_eq!((report.ending, report.time, report.failed), (Ending::Died, 2, 0));
    assert_eq!(report.log_likelihood, -INF);
}

#[test]
fn a_faulty_density_is_counted_once_and_gets_zero_weight() {
    let answers = [[0.0; 4], [NAN, 1.0, 1.0, 1.0], [0.0; 4], [INF, INF, 2.0, 2.0]];
    scripted(&answers, |filter, report| {
        let mut weights = [0.0; 4];
        filter.weights(&mut weights).unwrap();
        assert_eq!((weights, report.failed), ([0.0, 0.0, 0.5, 0.5], 2));
        assert_close(report.log_likelihood, 3.0 + 0.5_f64.ln(), 1e-15);
    });
}

#[test]
fn a_failed_step_loses_its_weight_and_never_reaches_the_model() {
    let weights = [1.0_f64, 2.0, 3.0, 4.0].map(f64::ln);
    let answers = [[NAN, 1.0, 2.0, 3.0], weights, [NAN, 5.0, INF, 7.0], [1.0; 4]];
    scripted(&answers, |filter, report| {
        assert_eq!(report.failed, 2);
        assert_close(report.log_likelihood, 1.0 + ((2.0 + 4.0) / 4.0_f64).ln(), 1e-15);
        assert!(filter.particles().unwrap().iter().all(|x| x.is_finite()));
        let (mut mean, mut variance) = ([0.0], [0.0]);
        filter.moments(&mut Workspace::new(&mut []), None, &mut mean, &mut variance).unwrap();
        assert_close(mean[0], (2.0 * 5.0 + 4.0 * 7.0) / 6.0, 1e-15);
    });
}

#[test]
fn a_model_that_always_fails_is_told_apart_from_impossible_data() {
    let ruled_out = [0.0, -INF, -INF, -INF];
    for (answers, time, failed) in [
        (&[[NAN; 4]][..], 0, 4),
        (&[[0.0; 4], [NAN; 4]], 0, 4),
        (&[[0.0; 4], ruled_out, [NAN, 0.0, 0.0, 0.0]], 1, 1),
        (&[[0.0; 4], ruled_out, [0.0; 4], [NAN, 0.0, 0.0, 0.0]], 1, 1),
    ] {
        scripted(answers, |filter, report| {
            assert_eq!((report.ending, report.time, report.failed), (Ending::Failed, time, failed));
            assert!(filter.ask(&mut Workspace::new(&mut [])).unwrap().is_none());
            assert_refused(filter.particles(), "no particle has any weight");
        });
    }
}

#[test]
fn failures_during_a_long_gap_are_made_good_by_resampling() {
    let ratios = (0..300).map(|seed| {
        let report = run(500, Options { times: 100, seed, ..Options::default() }, |request| {
            request.runs.uniforms(Level::best(), 0, request.output);
            request.output.iter_mut().filter(|u| **u < 0.1).for_each(|u| *u = NAN);
            if request.task == Task::Weigh { Outcome::Missing } else { Outcome::Ok }
        });
        assert_eq!(report.ending, Ending::Complete);
        report.log_likelihood.exp() / 0.9_f64.powi(100)
    });
    assert_mean(ratios, 1.0);
}

#[test]
fn quantiles_of_equal_weights_are_order_statistics() {
    with_filter(Level::best(), Shape::new(1, 100), Options::default(), |filter, work| {
        answer(filter, work, &(1..=100).rev().map(f64::from).collect::<Vec<_>>());
        let (probabilities, mut out) = ([0.0, 0.07, 0.5, 0.501, 1.0], [0.0; 5]);
        filter.quantiles(work, None, &probabilities, &mut out).unwrap();
        assert_eq!(out, [1.0, 7.0, 50.0, 51.0, 100.0]);
    });
}

#[test]
fn calls_out_of_order_are_refused_with_their_cause() {
    with_filter::<f64, _>(Level::best(), Shape::new(0, 2), Options::default(), |filter, work| {
        assert_refused(filter.update(work, Some(&[0.0])), "log_density");
        let ticket = filter.ask(work).unwrap().unwrap().ticket;
        filter.tell(work, ticket, 0, 1, Outcome::Missing).unwrap();
        assert_refused(filter.tell(work, ticket, 1, 1, Outcome::Ok), "for all of the particles");
        assert_refused(filter.weights(&mut [0.0; 2]), "a request is open");
        filter.tell(work, ticket, 1, 1, Outcome::Missing).unwrap();
        assert_refused(filter.update(work, None), "must resample");
        assert_refused(filter.moments(work, None, &mut [0.0], &mut [0.0]), "pass it as x");
        assert_refused(
            filter.moments(work, Some(&[0.0, NAN]), &mut [0.0], &mut [0.0]),
            "particle 1",
        );
    });
    let options = Options { resample_below: NAN, ..Options::default() };
    assert_refused(Filter::<f64>::init(&mut [], Shape::new(1, 1), &options), "resample_below");
    assert_refused(Shape::new(1, 0).check(), "particles");
}
