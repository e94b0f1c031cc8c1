//! The ensemble Kalman filter, against the exact one and on Lorenz's model of 1996.

use crate::checks::{assert_mean, assert_refused};
use crate::filters::{Run, answer, normals};
use crate::kalman::{assert_all_close, pass};
use crate::models::nile::{self, SERIES, log_normal};
use crate::support::assert_close;
use emuq::filter::Shape;
use emuq::kalman::{Given, Model};
use emuq::protocol::{Ending, Outcome, Request, Task};
use emuq::{Level, rng::Stream};

/// Starts from `members`, which stay still, and sees their first values as `y`.
fn still(members: &[f64], y: &[f64], sd: f64, request: Request<'_, f64>) -> Outcome {
    match request.task {
        Task::Initialise => request.output.copy_from_slice(members),
        Task::Step => request.output.copy_from_slice(request.input),
        _ => observe(y, sd, request),
    }
    Outcome::Ok
}

fn observe(y: &[f64], sd: f64, request: Request<'_, f64>) {
    let states = request.input.chunks(request.input.len() / request.n);
    for (out, x) in request.output.chunks_mut(2 * y.len()).zip(states) {
        for (index, seen) in y.iter().enumerate() {
            (out[index], out[y.len() + index]) =
                (seen - x[index], if seen.is_nan() { f64::INFINITY } else { sd });
        }
    }
}

#[test]
fn the_nile_likelihood_is_near_the_exact_one() {
    for series in SERIES {
        let flows = nile::flows(series);
        let found = (0..20).map(|seed| {
            Run::new(Shape::ensemble(1, 2000, 1), seed)
                .go(100, &mut |r| answer(&flows, r))
                .log_likelihood
        });
        assert_mean(found, nile::kalman(series)[99].log_likelihood);
    }
}

#[test]
fn an_update_is_exactly_kalmans_for_the_inflated_sample_covariance() {
    let (dim, observed, n, inflation) = (45, 37, 9, 1.3);
    let (mut members, mut y) = (vec![0.0; dim * n], vec![0.0; observed]);
    Stream::new(1, 0).normals(Level::best(), &mut members);
    Stream::new(1, 1).normals(Level::best(), &mut y);
    (y[3], y[35]) = (f64::NAN, f64::NAN);
    let average = |f: &dyn Fn(&[f64]) -> f64| members.chunks(dim).map(f).sum::<f64>() / n as f64;
    let mean: Vec<f64> = (0..dim).map(|i| average(&|x| x[i])).collect();
    let unbiased = n as f64 / (n - 1) as f64;
    let entry = |i: usize, j: usize| unbiased * average(&|x| (x[i] - mean[i]) * (x[j] - mean[j]));
    let covariance: Vec<f64> =
        (0..dim * dim).map(|at| inflation * inflation * entry(at / dim, at % dim)).collect();
    let eye = |rows: usize, columns: usize| -> Vec<f64> {
        (0..rows * columns).map(|at| f64::from(at / rows == at % rows)).collect()
    };
    let model = Model {
        observed,
        start_mean: &mean,
        start_covariance: &covariance,
        transition: &eye(dim, dim),
        noise: &eye(dim, dim),
        observation: &eye(observed, dim),
        error: &eye(observed, observed),
        ..Model::default()
    };
    let (exact, mut run) =
        (pass(&model, &y, Given::Present), Run::new(Shape::ensemble(dim, n, observed), 1));
    run.open().0.inflate(inflation).unwrap();
    let report = run.go(1, &mut |request| still(&members, &y, 1.0, request));
    assert_close(report.log_likelihood, exact.report.log_likelihood, 1e-10);
    let variances: Vec<f64> =
        exact.covariance.iter().step_by(dim + 1).map(|v| v / unbiased).collect();
    assert_all_close(&run.moments().concat(), &[exact.mean, variances].concat(), 1e-10);
}

#[test]
fn localisation_scales_each_move_by_the_published_taper() {
    let places: Vec<f64> =
        (0..80).flat_map(|index| [0.6, 0.8].map(|c| c * f64::from(index))).collect();
    let (members, mut run) =
        ([[-1.0; 80], [1.0; 80]].concat(), Run::new(Shape::ensemble(80, 2, 1), 1));
    run.open().0.localise(40.0, 2, &places, &[0.0; 2]).unwrap();
    run.go(1, &mut |request| still(&members, &[1.0], 0.0, request));
    let found: Vec<f64> = run.moments()[0].iter().copied().step_by(10).collect();
    assert_all_close(
        &found,
        &[1.0, 263.0 / 384.0, 5.0 / 24.0, 19.0 / 1152.0, 0.0, 0.0, 0.0, 0.0],
        1e-14,
    );
    assert_refused(run.open().0.localise(1.0, 2, &places, &[0.0]), "observed_places");
    assert_refused(run.open().0.localise(0.0, 2, &places, &[0.0; 2]), "radius");
    assert_refused(run.open().0.inflate(0.9), "inflation");
}

/// A step of 0.05 by the midpoint rule, in five parts.
fn lorenz(x: &mut [f64]) {
    let moved = |from: &[f64], at: &[f64], dt: f64| -> [f64; 40] {
        let near = |i: usize| at[i % 40];
        std::array::from_fn(|i| {
            from[i] + dt * ((near(i + 1) - near(i + 38)) * near(i + 39) - at[i] + 8.0)
        })
    };
    for _ in 0..5 {
        let next = moved(x, &moved(x, x, 0.005), 0.01);
        x.copy_from_slice(&next);
    }
}

#[test]
fn ten_members_track_forty_chaotic_values_only_when_localised() {
    let turn = std::f64::consts::TAU;
    let ring = (0..40).map(|i| (turn * f64::from(i) / 40.0).sin_cos());
    let ring: Vec<f64> =
        ring.flat_map(|(sine, cosine)| [sine, cosine].map(|c| c * 40.0 / turn)).collect();
    let [alone, localised] = [false, true].map(|localised| {
        let (mut run, mut stream) = (Run::new(Shape::ensemble(40, 10, 40), 1), Stream::new(2, 0));
        run.open().0.inflate(1.05).unwrap();
        if localised {
            run.open().0.localise(10.0, 2, &ring, &ring).unwrap();
        }
        let (mut truth, mut y, mut squares) = ([0.0; 40], [0.0; 40], 0.0);
        stream.normals(Level::best(), &mut truth);
        for time in 0..400 {
            stream.normals(Level::best(), &mut y);
            y.iter_mut().zip(truth).for_each(|(y, x)| *y += x);
            run.go(1, &mut |request| {
                if request.task == Task::Observe {
                    observe(&y, 1.0, request);
                } else if request.task == Task::Step {
                    request.output.copy_from_slice(request.input);
                    request.output.chunks_mut(40).for_each(lorenz);
                } else {
                    let draws: Vec<f64> =
                        (0..40).flat_map(|draw| normals(&request, draw)).collect();
                    request.output.copy_from_slice(&draws);
                }
                Outcome::Ok
            });
            let misses =
                run.moments()[0].iter().zip(truth).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
            squares += if time >= 200 { misses } else { 0.0 };
            lorenz(&mut truth);
        }
        (squares / 8000.0).sqrt()
    });
    assert!(localised < 0.35 && alone > 2.0, "errors of {localised} and {alone}");
}

#[test]
fn extreme_and_impossible_observations_and_failed_members_are_reported() {
    let once = |members: &[f64], y: f64, sd: f64| {
        Run::new(Shape::ensemble(1, 4, 1), 1)
            .go(1, &mut |request| still(members, &[y], sd, request))
    };
    assert_close(once(&[0.0; 4], 50.0, 1.0).log_likelihood, -1_250.918_939, 1e-9);
    assert_eq!(once(&[0.0; 4], 50.0, 0.0).ending, Ending::Died);
    assert_eq!(once(&[0.0; 4], 0.0, f64::NAN).ending, Ending::Failed);
    assert_eq!(once(&[1e300, -1e300, 0.0, 0.0], 0.0, 1.0).ending, Ending::Failed);
    let report = once(&[f64::NAN, -1.0, f64::INFINITY, 1.0], 2.0, 1.0);
    assert_eq!((report.ending, report.failed), (Ending::Complete, 2));
    assert_close(report.log_likelihood, 0.5_f64.ln() + log_normal(2.0, 7.0 / 3.0), 1e-14);
}
