//! The Kalman filter and smoother, against the Nile tables and against conditioning on everything.

use crate::checks::{assert_refused, seeded};
use crate::models::nile::{self, Q, R, SERIES, log_normal};
use crate::support::assert_close;
use emuq::kalman::{self, Given, Model, Outputs, Report};
use emuq::protocol::Ending;
use emuq::{Level, Workspace, rng::Stream};
use proptest::prelude::*;

pub const NILE: Model<'static> = Model {
    observed: 1,
    start_mean: &[1000.0],
    start_covariance: &[40000.0],
    transition: &[1.0],
    offset: &[],
    noise: &[Q],
    observation: &[1.0],
    error: &[R],
    at: &[],
};

pub struct Pass {
    pub report: Report,
    pub mean: Vec<f64>,
    pub covariance: Vec<f64>,
    pub cumulative: Vec<f64>,
    pub forecast: [Vec<f64>; 2],
}

fn try_pass(level: Level, model: &Model<'_>, y: &[f64], given: Given) -> emuq::Result<Pass> {
    let shape = model.shape(y, given)?;
    let [mut mean, mut covariance, mut cumulative, mut centre, mut sd] =
        [shape.dim, shape.dim * shape.dim, 1, shape.observed, shape.observed]
            .map(|each| vec![0.0; each * shape.times]);
    let out = Outputs {
        mean: &mut mean,
        covariance: &mut covariance,
        log_likelihood: &mut cumulative,
        forecast: &mut centre,
        forecast_sd: &mut sd,
    };
    let mut scratch = vec![!0; shape.scratch_words()];
    let report =
        kalman::run(&mut Workspace::with_level(&mut scratch, level), model, y, given, out)?;
    Ok(Pass { report, mean, covariance, cumulative, forecast: [centre, sd] })
}

pub fn pass(model: &Model<'_>, y: &[f64], given: Given) -> Pass {
    try_pass(Level::best(), model, y, given).unwrap()
}

pub fn flows(series: &str) -> Vec<f64> {
    nile::flows(series).iter().map(|flow| flow.unwrap_or(f64::NAN)).collect()
}

#[track_caller]
pub fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&a, &b)| assert_close(a, b, tolerance));
}

#[test]
fn the_nile_tables_are_reproduced_by_the_year_and_with_the_gaps_as_irregular_times() {
    for series in SERIES {
        let (y, years) = (flows(series), nile::kalman(series));
        let seen: Vec<usize> = (0..100).filter(|&year| year == 0 || !y[year].is_nan()).collect();
        let at: Vec<f64> = seen.iter().map(|&year| 1871.0 + year as f64).collect();
        let continuous = Model { transition: &[0.0], at: &at, ..NILE };
        for (model, kept) in [(NILE, (0..100).collect()), (continuous, seen)] {
            let y: Vec<f64> = kept.iter().map(|&year| y[year]).collect();
            let [now, all] = [Given::Present, Given::All].map(|given| pass(&model, &y, given));
            for (t, year) in kept.iter().map(|&year| years[year]).enumerate() {
                assert_close(now.cumulative[t], year.log_likelihood, 1e-11);
                assert_all_close(&[now.mean[t], now.covariance[t]], &year.filtered, 1e-11);
                assert_all_close(&[all.mean[t], all.covariance[t]], &year.smoothed, 1e-11);
            }
        }
    }
}

#[test]
fn extreme_missing_noiseless_and_overflowing_cases_are_told_apart() {
    let point = Model { start_mean: &[0.0], start_covariance: &[0.0], error: &[1.0], ..NILE };
    assert_close(pass(&point, &[50.0], Given::All).report.log_likelihood, -1_250.918_939, 1e-9);
    assert_eq!(pass(&NILE, &[f64::NAN; 100], Given::All).report.log_likelihood, 0.0);
    // A fixed combination is seen exactly, so only the first sight tells anything.
    let exact = Model {
        start_mean: &[0.0; 2],
        start_covariance: &[2.0, 0.3, 0.3, 1.0],
        transition: &[1.0, 0.0, 0.0, 1.0],
        noise: &[0.0; 4],
        observation: &[0.7, 0.1],
        error: &[0.0],
        ..NILE
    };
    let found = pass(&exact, &[0.3, 0.3, 0.3, 0.4, 0.3], Given::Present);
    assert_all_close(&found.cumulative[..3], &[log_normal(0.3, 1.032); 3], 1e-12);
    assert_eq!((found.report.ending, found.report.time), (Ending::Died, 3));
    assert!(found.mean[6..].iter().all(|mean| mean.is_nan()));
    let report = pass(&Model { transition: &[1e100], ..NILE }, &[f64::NAN; 9], Given::All).report;
    assert_eq!((report.ending, report.time), (Ending::Failed, 2));
}

#[test]
fn a_vague_prior_gives_least_squares_and_units_change_nothing() {
    let y = [1.0, 3.0, 2.0, 5.0, 4.0];
    for (vague, unit) in [(1e14, 1.0), (1e20, 1e-60), (1e30, 1.0), (1e40, 1.0)] {
        // A line, with its slope in the other unit.
        let line = Model {
            start_mean: &[0.0; 2],
            start_covariance: &[vague, 0.5 * vague * unit, 0.5 * vague * unit, vague * unit * unit],
            transition: &[1.0, 0.0, 1.0 / unit, 1.0],
            noise: &[0.0; 4],
            observation: &[1.0, 0.0],
            error: &[1.0],
            ..NILE
        };
        let Pass { mean, covariance: c, .. } = pass(&line, &y, Given::All);
        for (time, level, variance) in [(0, 1.4, 0.6), (2, 3.0, 0.2), (4, 4.6, 0.6)] {
            let found = [
                mean[2 * time],
                mean[2 * time + 1] / unit,
                c[4 * time],
                c[4 * time + 3] / unit / unit,
            ];
            assert_all_close(&found, &[level, 0.8, variance, 0.1], 1e-10);
        }
    }
}

#[test]
fn once_a_prior_is_vague_its_size_makes_no_difference() {
    let mut values = [0.0; 48];
    Stream::new(1, 0).normals(Level::best(), &mut values);
    let (transition, observation, y) = (&values[..16], &values[16..24], &values[24..]);
    let eye = |size: f64| std::array::from_fn::<_, 16, _>(|at| f64::from(at % 5 == 0) * size);
    let [vague, vaguer] = [1e12, 1e30].map(|size| {
        let model = Model {
            observed: 2,
            start_mean: &[0.0; 4],
            start_covariance: &eye(size),
            transition,
            noise: &eye(1.0),
            observation,
            error: &[1.0, 0.5, 0.5, 1.0],
            ..NILE
        };
        pass(&model, y, Given::All)
    });
    assert_all_close(&vaguer.mean, &vague.mean, 1e-8);
    assert_all_close(&vaguer.covariance, &vague.covariance, 1e-8);
}

#[test]
fn continuous_steps_match_closed_forms_over_short_and_long_intervals() {
    for span in [0.0, 1e-9, 0.3, 7.0, 1e4] {
        // A position and its shaken velocity; and two decays, one stiff and one very slow.
        let mut drift = [0.0; 16];
        (drift[4], drift[10], drift[15]) = (1.0, -1e6, -1e-3);
        let model = Model {
            start_mean: &[1.0; 4],
            start_covariance: &[0.0; 16],
            transition: &drift,
            offset: &[0.0, 2.0, 3e6, 0.0],
            noise: &std::array::from_fn::<_, 16, _>(|at| f64::from([5, 10, 15].contains(&at))),
            observation: &[0.0; 4],
            at: &[0.0, span],
            ..NILE
        };
        let Pass { mean, covariance: c, .. } = pass(&model, &[f64::NAN; 2], Given::Past);
        let [fast, slow] =
            [1e6, 1e-3].map(|rate: f64| -(-2.0 * rate * span).exp_m1() / (2.0 * rate));
        let means = [
            1.0 + span + span * span,
            1.0 + 2.0 * span,
            3.0 - 2.0 * (-1e6 * span).exp(),
            (-1e-3 * span).exp(),
        ];
        assert_all_close(&mean[4..], &means, 1e-12);
        for (at, exact) in
            [(0, span.powi(3) / 3.0), (1, span * span / 2.0), (5, span), (10, fast), (15, slow)]
        {
            assert!(
                (c[16 + at] - exact).abs() <= 1e-12 * exact,
                "{span}: {} for {exact}",
                c[16 + at]
            );
        }
    }
}

/// Normal variables, each a mean and a row of the covariance.
#[derive(Default)]
struct Joint(Vec<f64>, Vec<Vec<f64>>);

impl Joint {
    /// Adds `matrix` times the variables from `from` on, plus `offset` and noise. Returns their place.
    fn add(&mut self, matrix: &[f64], from: usize, offset: &[f64], noise: &[f64]) -> usize {
        let (start, rows) = (self.0.len(), offset.len());
        for i in 0..rows {
            let mix =
                |v: &[f64]| matrix.chunks(rows).zip(&v[from..]).map(|(c, v)| c[i] * v).sum::<f64>();
            self.0.push(offset[i] + mix(&self.0));
            let mut row: Vec<f64> = self.1.iter().map(|other| mix(other)).collect();
            row.push(mix(&row));
            (0..=i).for_each(|j| row[start + j] += noise[j * rows + i]);
            self.1.iter_mut().zip(&row).for_each(|(other, &value)| other.push(value));
            self.1.push(row);
        }
        start
    }

    fn condition(&mut self, at: usize, y: f64) -> f64 {
        let (gap, row) = (y - self.0[at], self.1[at].clone());
        for ((mean, other), link) in self.0.iter_mut().zip(&mut self.1).zip(&row) {
            *mean += link / row[at] * gap;
            other.iter_mut().zip(&row).for_each(|(entry, value)| *entry -= link / row[at] * value);
        }
        log_normal(gap, row[at])
    }

    #[track_caller]
    fn assert_matches(&self, at: usize, dim: usize, pass: &Pass, time: usize) {
        let block: Vec<f64> =
            self.1[at..at + dim].iter().flat_map(|row| row[at..at + dim].to_vec()).collect();
        assert_all_close(&pass.mean[time * dim..][..dim], &self.0[at..at + dim], 1e-7);
        assert_all_close(&pass.covariance[time * dim * dim..][..dim * dim], &block, 1e-7);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changing_and_singular_models_with_gaps_match_the_joint_distribution(
        seed: u64, dim in 1_usize..6, observed in 1_usize..5, rank in 0_usize..6, level in 0_usize..4,
    ) {
        const TIMES: usize = 5;
        let mut stream = Stream::new(seed, 0);
        let mut draw = |n| (0..n).map(|_| 2.0 * stream.uniform::<f64>() - 1.0).collect::<Vec<_>>();
        let mut covariances = |order: usize, rank: usize, copies| -> Vec<f64> {
            let root = draw(order * rank * copies);
            let row = |at: usize| &root[at * rank..][..rank];
            let entry = |i, j| row(i).iter().zip(row(j)).map(|(a, b)| a * b).sum();
            (0..order * copies).flat_map(|i| (0..order).map(move |j| entry(i, i - i % order + j))).collect()
        };
        let (start, noise) = (covariances(dim, rank, 1), covariances(dim, rank, TIMES));
        let error = covariances(observed, observed + 2, TIMES);
        let [mean, transition, offset, observation, y] =
            [dim, dim * dim * TIMES, dim * TIMES, dim * observed * TIMES, observed * TIMES].map(draw);
        let y: Vec<f64> = y.iter().map(|&y| if y < -0.4 { f64::NAN } else { y }).collect();
        let model = Model {
            observed, start_mean: &mean, start_covariance: &start, transition: &transition,
            offset: &offset, noise: &noise, observation: &observation, error: &error, at: &[],
        };
        let level = Level::available().take(level + 1).last().unwrap();
        let [past, present, all] =
            [Given::Past, Given::Present, Given::All].map(|given| try_pass(level, &model, &y, given).unwrap());
        let (mut joint, mut places, mut total) = (Joint::default(), vec![], 0.0);
        for time in 0..TIMES {
            let part = |values: &[f64]| values.chunks(values.len() / TIMES).nth(time).unwrap().to_vec();
            let state = match places.last() {
                None => joint.add(&[], 0, &mean, &start),
                Some(&last) => joint.add(&part(&transition), last, &part(&offset), &part(&noise)),
            };
            joint.assert_matches(state, dim, &past, time);
            let seen = joint.add(&part(&observation), state, &vec![0.0; observed], &part(&error));
            let sds: Vec<f64> = (seen..seen + observed).map(|at| joint.1[at][at].sqrt()).collect();
            assert_all_close(&part(&all.forecast[0]), &joint.0[seen..], 1e-7);
            assert_all_close(&part(&all.forecast[1]), &sds, 1e-7);
            for (at, y) in (seen..).zip(part(&y)).filter(|(_, y)| !y.is_nan()) {
                total += joint.condition(at, y);
            }
            joint.assert_matches(state, dim, &present, time);
            assert_close(all.cumulative[time], total, 1e-7);
            places.push(state);
        }
        places.iter().enumerate().for_each(|(time, &at)| joint.assert_matches(at, dim, &all, time));
    }
}

#[test]
fn faulty_models_are_refused_by_name() {
    let twice = Model { observed: 2, observation: &[1.0; 2], ..NILE };
    for (model, cause) in [
        (
            Model { noise: &[1.0, 1.0, -1.0, 1.0], ..NILE },
            "noise is not symmetric and positive semidefinite at time 2",
        ),
        (Model { error: &[1.0, 0.5, 0.4, 1.0], ..twice }, "error is not symmetric"),
        (Model { error: &[1.0, 1.001, 1.001, 1.0], ..twice }, "error is not symmetric"),
        (Model { transition: &[1.0; 3], ..NILE }, "transition holds 3 values"),
        (Model { offset: &[f64::NAN], ..NILE }, "offset[0] is NaN"),
        (Model { at: &[0.0, 2.0, 1.0, 3.0], ..NILE }, "at[2] is 1"),
        (Model { start_mean: &[], ..NILE }, "dim is 0"),
        (Model { observed: 0, ..NILE }, "observed is 0"),
    ] {
        assert_refused(try_pass(Level::best(), &model, &[1.0; 4], Given::All), cause);
    }
    assert_refused(NILE.shape(&[f64::INFINITY], Given::All), "y[0]");
}
