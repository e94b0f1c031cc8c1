//! Smoothing the Nile's level, against the Kalman smoother.

use crate::checks::{assert_mean, assert_refused};
use crate::models::nile::{self, Q, R, SERIES, START};
use crate::support::Moments;
use emuq::Workspace;
use emuq::filter::{self, Filter};
use emuq::protocol::{AskTell, Outcome, Request, Task};
use emuq::state_space::smooth::{Method, Shape, Smoother};

const SEEDS: u64 = 24;
const PARTICLES: usize = 2000;
const WHOLE: Shape = Shape { paths: 500, ..Shape::new(1, PARTICLES, 100) };

/// Filters a series, showing the smoother to `visit` after each year.
fn filter(
    series: &str,
    shape: Shape,
    seed: u64,
    visit: &mut dyn FnMut(usize, &mut Smoother, &mut Workspace),
) {
    let (flows, inner) = (nile::flows(series), filter::Shape::new(1, shape.particles));
    let (mut first, mut second) =
        (vec![0; inner.block_words::<f64>()], vec![!0; shape.block_words()]);
    let mut scratch = vec![!0; shape.scratch_words().max(inner.scratch_words::<f64>())];
    let (work, options) = (
        &mut Workspace::new(&mut scratch),
        filter::Options { times: 100, seed, ..Default::default() },
    );
    let mut filter = Filter::init(&mut first, inner, &options).unwrap();
    let mut smoother = Smoother::init(&mut second, shape, seed).unwrap();
    while let Some(request) = filter.ask(work).unwrap() {
        let (ticket, task, time) = (request.ticket, request.task, request.time);
        let outcome = nile::answer(&flows, request);
        filter.tell(work, ticket, 0, shape.particles, outcome).unwrap();
        if task == Task::Weigh {
            smoother.follow(work, &filter, None).unwrap();
            assert_refused(smoother.follow(work, &filter, None), "record each once");
            visit(time as usize, &mut smoother, work);
        }
    }
}

fn at_end(
    series: &str,
    shape: Shape,
    seed: u64,
    mut visit: impl FnMut(&mut Smoother, &mut Workspace),
) {
    filter(series, shape, seed, &mut |year, smoother, work| {
        if year == 99 {
            visit(smoother, work);
        }
    });
}

fn sample_backward(smoother: &mut Smoother, work: &mut Workspace, adjust: &dyn Fn(f64) -> f64) {
    smoother.draw(work, Method::Backward).unwrap();
    let answer = |request: Request<f64>| {
        assert_eq!(request.task, Task::Transition);
        for (out, pair) in request.output.iter_mut().zip(request.input.chunks(2)) {
            *out = adjust(-0.5 * (pair[1] - pair[0]).powi(2) / Q);
        }
        Outcome::Ok
    };
    smoother.run(work, answer).unwrap();
}

/// Each year's mean and variance.
fn moments(smoother: &Smoother, work: &mut Workspace) -> Vec<[f64; 2]> {
    let (mut mean, mut variance) = ([0.0; 100], [0.0; 100]);
    smoother.moments(work, 0, &mut mean, &mut variance).unwrap();
    mean.into_iter().zip(variance).map(Into::into).collect()
}

fn paths(smoother: &Smoother) -> Vec<f64> {
    let mut paths = vec![0.0; 100 * smoother.shape().paths];
    smoother.paths(&mut paths).unwrap();
    paths
}

/// The Kalman smoother of the first years: each one's mean, variance, and covariance with the next.
fn kalman(flows: &[Option<f64>]) -> Vec<[f64; 3]> {
    let (mut years, [mut mean, mut variance]) = (Vec::new(), [START[0], START[1].powi(2)]);
    for flow in flows {
        let gain = flow.map_or(0.0, |_| variance / (variance + R));
        mean += gain * (flow.unwrap_or_default() - mean);
        years.push([mean, variance * (1.0 - gain), 0.0]);
        variance = variance * (1.0 - gain) + Q;
    }
    for year in (0..years.len() - 1).rev() {
        let ([mean, variance, _], next) = (years[year], years[year + 1]);
        let gain = variance / (variance + Q);
        let spread = variance + gain * gain * (next[1] - variance - Q);
        years[year] = [mean + gain * (next[0] - mean), spread, gain * next[1]];
    }
    years
}

/// Checks some years' means, and mean squares about the exact mean, across the seeds' runs.
#[track_caller]
fn assert_smoothed(runs: &[Vec<[f64; 2]>], exact: impl Fn(usize) -> [f64; 2]) {
    for year in (0..runs[0].len()).step_by(3) {
        let [mean, variance] = exact(year);
        assert_mean(runs.iter().map(|run| run[year][0]), mean);
        assert_mean(runs.iter().map(|run| run[year][1] + (run[year][0] - mean).powi(2)), variance);
        let noise = Moments::of(runs.iter().map(|run| run[year][0])).variance;
        assert!(noise < 0.15 * variance, "year {year} is too noisy to judge: {noise}");
    }
}

#[test]
fn ancestors_their_paths_and_backward_sampling_all_give_the_smoothed_levels() {
    for series in SERIES {
        let (mut runs, exact) = ([vec![], vec![], vec![]], nile::kalman(series));
        for seed in 0..SEEDS {
            at_end(series, WHOLE, seed, |smoother, work| {
                runs[0].push(moments(smoother, work));
                smoother.draw(work, Method::Ancestry).unwrap();
                let paths = paths(smoother);
                let across = |year| Moments::of(paths[year..].iter().step_by(100).copied());
                runs[1]
                    .push((0..100).map(across).map(|found| [found.mean, found.variance]).collect());
                sample_backward(smoother, work, &|density| density);
                runs[2].push(moments(smoother, work));
            });
        }
        runs.iter().for_each(|runs| assert_smoothed(runs, |year| exact[year].smoothed));
    }
}

#[test]
fn a_fixed_lag_gives_each_level_given_that_many_later_years() {
    let (flows, mut runs) = (nile::flows("gaps"), vec![vec![]; SEEDS as usize]);
    for (seed, run) in (0..).zip(&mut runs) {
        filter("gaps", Shape::fixed_lag(1, PARTICLES, 3), seed, &mut |year, smoother, work| {
            let (mut mean, mut variance) = ([0.0], [0.0]);
            if let Some(lagged) = (year as u64).checked_sub(3) {
                smoother.moments(work, lagged, &mut mean, &mut variance).unwrap();
                run.push([mean[0], variance[0]]);
            }
            if year == 50 {
                assert_refused(
                    smoother.moments(work, 46, &mut mean, &mut variance),
                    "oldest time held is 47",
                );
                assert_refused(smoother.moments(work, 51, &mut mean, &mut variance), "which is 50");
                assert_refused(smoother.draw(work, Method::Ancestry), "paths is 0");
            }
        });
    }
    assert_smoothed(&runs, |year| *kalman(&flows[..year + 4])[year].first_chunk().unwrap());
}

#[test]
fn backward_paths_have_the_right_steps_and_quantiles() {
    let (exact, mut found) = (kalman(&nile::flows("ends")), vec![]);
    for seed in 0..SEEDS {
        at_end("ends", WHOLE, seed, |smoother, work| {
            sample_backward(smoother, work, &|density| density);
            let (paths, mut band) = (paths(smoother), [0.0; 4]);
            let squares = paths.chunks(100).map(|path| (path[61] - path[60]).powi(2));
            smoother.quantiles(work, 60, &[0.1, 0.9], &mut band).unwrap();
            found.push([Moments::of(squares).mean, band[0], band[3]]);
        });
    }
    let (now, next, z) = (exact[60], exact[61], 1.281_551_565_544_6);
    let square = (next[0] - now[0]).powi(2) + now[1] + next[1] - 2.0 * now[2];
    for (index, expected) in
        [square, now[0] - z * now[1].sqrt(), next[0] + z * next[1].sqrt()].into_iter().enumerate()
    {
        assert_mean(found.iter().map(|found| found[index]), expected);
    }
}

#[test]
fn the_report_warns_of_few_ancestors_and_backward_sampling_restores_them() {
    at_end("full", Shape::new(1, 1000, 100), 0, |smoother, work| {
        let thin = smoother.report(work).unwrap();
        assert!(!thin.sound && thin.to_string().contains("sample backward"), "{thin:?}");
        sample_backward(smoother, work, &|density| density);
        let restored = smoother.report(work).unwrap();
        assert!(restored.effective_size > 1.5 * thin.effective_size, "{restored:?} {thin:?}");
    });
}

#[test]
fn a_density_that_fails_or_is_zero_leaves_the_ancestors_and_is_reported() {
    let run = |adjust: &dyn Fn(f64) -> f64| {
        let mut found = None;
        at_end("full", Shape::new(1, 50, 100), 0, |smoother, work| {
            sample_backward(smoother, work, adjust);
            found = Some((paths(smoother), smoother.report(work).unwrap()));
        });
        found.unwrap()
    };
    let mut ancestry = vec![];
    at_end("full", Shape::new(1, 50, 100), 0, |smoother, work| {
        smoother.draw(work, Method::Ancestry).unwrap();
        ancestry = paths(smoother);
    });
    for (value, counts) in
        [(f64::NAN, [24_750, 0]), (f64::INFINITY, [24_750, 0]), (f64::NEG_INFINITY, [0, 4950])]
    {
        let (paths, report) = run(&|_| value);
        assert!(paths == ancestry && [report.failed, report.impossible] == counts, "{report:?}");
    }
    assert!(run(&|density| density).0 == run(&|density| density + 1e6).0);
}

#[test]
fn a_particle_without_weight_may_be_nan_and_is_never_used() {
    let shape = Shape::new(1, 3, 2);
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (mut smoother, work) =
        (Smoother::init(&mut block, shape, 0).unwrap(), &mut Workspace::new(&mut scratch));
    let x = [1.0, 4.0, f64::NAN];
    assert_refused(smoother.record(&x, &[1.0; 3], None), "particle 2");
    smoother.record(&x, &[1e-300, 1e-300, 0.0], None).unwrap();
    smoother.record(&[5.0, 6.0, 7.0], &[1e308; 3], Some(&[0, 0, 1])).unwrap();
    let (mut mean, mut variance) = ([0.0; 2], [0.0; 2]);
    smoother.moments(work, 0, &mut mean, &mut variance).unwrap();
    assert_eq!((mean, variance), ([2.0, 6.0], [2.0, 2.0 / 3.0]));
}
