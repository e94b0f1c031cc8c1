//! Guided, auxiliary and quasi-Monte Carlo filters, against the Kalman filter and on hard inputs.

use crate::checks::{LIMIT, assert_mean, assert_refused, correlation};
use crate::models::nile::{self, Q, R, SERIES, START, log_normal};
use crate::support::{Moments, assert_close};
use emuq::filter::{Filter, Method, Options, Report, Shape};
use emuq::kalman::{Given, Model};
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task};
use emuq::weights::Resampling;
use emuq::{Level, Workspace};

/// Every filter of weighted particles, the bootstrap first.
pub fn shapes(dim: usize, particles: usize) -> impl Iterator<Item = Shape> {
    (0..8).map(move |bits| Shape {
        guided: bits & 1 != 0,
        look_ahead: bits & 2 != 0,
        method: if bits & 4 != 0 { Method::Quasi } else { Method::Particle },
        ..Shape::new(dim, particles)
    })
}

/// A filter with exactly the memory that it asks for.
pub struct Run(Vec<u64>, Vec<u64>);

impl Run {
    pub fn new(shape: Shape, seed: u64) -> Self {
        let mut block = vec![!0; shape.block_words::<f64>()];
        Filter::<f64>::init(&mut block, shape, &Options { seed, ..Options::default() }).unwrap();
        Self(block, vec![!0; shape.quantile_words::<f64>()])
    }

    pub fn open(&mut self) -> (Filter<'_>, Workspace<'_>) {
        (Filter::view(&mut self.0).unwrap(), Workspace::new(&mut self.1))
    }

    /// Filters `times` more observations.
    pub fn go(&mut self, times: u64, model: &mut dyn FnMut(Request<'_, f64>) -> Outcome) -> Report {
        let (mut filter, mut work) = self.open();
        filter.extend(times).unwrap();
        filter.run(&mut work, model).unwrap();
        filter.report().unwrap()
    }

    pub fn moments(&mut self) -> [Vec<f64>; 2] {
        let (mut filter, mut work) = self.open();
        let [mut mean, mut variance] = [(); 2].map(|()| vec![0.0; filter.shape().dim]);
        filter.moments(&mut work, None, &mut mean, &mut variance).unwrap();
        [mean, variance]
    }
}

pub fn normals(request: &Request<'_, f64>, draw: u64) -> Vec<f64> {
    let mut noise = vec![0.0; request.n];
    request.runs.normals(Level::best(), draw, &mut noise);
    noise
}

/// The Nile model for every filter, with the best proposal and the exact look-ahead.
pub fn answer(flows: &[Option<f64>], request: Request<'_, f64>) -> Outcome {
    let flow = flows.get(request.time as usize).copied().flatten();
    match (request.task, flow) {
        (Task::Weigh | Task::LookAhead | Task::Observe, None) => return Outcome::Missing,
        (Task::LookAhead, Some(y)) => {
            let pairs = request.output.iter_mut().zip(request.input);
            pairs.for_each(|(out, x)| *out = -0.5 * (y - x).powi(2) / (Q + R));
        }
        (Task::Observe, Some(y)) => {
            let pairs = request.output.chunks_mut(2).zip(request.input);
            pairs.for_each(|(out, x)| out.copy_from_slice(&[y - x, R.sqrt()]));
        }
        _ if request.output.len() == request.n => return nile::answer(flows, request),
        _ => {
            let spread = if request.time == 0 { START[1].powi(2) } else { Q };
            let gain = flow.map_or(0.0, |_| spread / (spread + R));
            let (sd, constant) = ((spread * (1.0 - gain)).sqrt(), 0.5 * (1.0 - gain).ln());
            for (index, z) in normals(&request, 0).into_iter().enumerate() {
                let from = request.input.get(index).copied().unwrap_or(START[0]);
                let step = gain * (flow.unwrap_or_default() - from) + sd * z;
                request.output[2 * index] = from + step;
                request.output[2 * index + 1] = constant + 0.5 * (z * z - step * step / spread);
            }
        }
    }
    Outcome::Ok
}

/// The errors of the log likelihood over some seeds, once its exponential has proved unbiased.
#[track_caller]
fn unbiased_errors(
    shape: Shape,
    (times, exact): (u64, f64),
    model: &mut dyn FnMut(Request<'_, f64>) -> Outcome,
) -> Moments {
    let errors: Vec<f64> = (0..150)
        .map(|seed| Run::new(shape, seed).go(times, model).log_likelihood - exact)
        .collect();
    let ratios = Moments::of(errors.iter().map(|error| error.exp()));
    assert!(ratios.z_score(1.0).abs() < LIMIT, "{shape:?} is biased: {ratios:?}");
    assert!(ratios.z_score(1.5).abs() > LIMIT, "too noisy to notice a 50% bias: {ratios:?}");
    Moments::of(errors)
}

#[test]
fn every_filter_has_an_unbiased_likelihood_and_the_better_ones_are_less_noisy() {
    for series in SERIES {
        let (flows, exact) = (nile::flows(series), nile::kalman(series)[99].log_likelihood);
        let noise: Vec<f64> = shapes(1, 301)
            .map(|shape| unbiased_errors(shape, (100, exact), &mut |r| answer(&flows, r)).variance)
            .collect();
        assert!(noise[3] < noise[0] && noise[4..].iter().all(|v| 4.0 * v < noise[0]), "{noise:?}");
    }
}

#[test]
fn every_filter_tracks_the_exact_mean_and_variance_and_forecasts_past_the_data() {
    let all = shapes(1, 1500).skip(1).chain([Shape::ensemble(1, 1500, 1)]);
    for (shape, series) in all.zip(SERIES.into_iter().cycle()) {
        let (flows, years) = (nile::flows(series), nile::kalman(series));
        let mut runs: Vec<Run> = (0..24).map(|seed| Run::new(shape, seed)).collect();
        for end in (11..=110).step_by(11) {
            let found = runs.iter_mut().map(|run| {
                run.go(11, &mut |request| answer(&flows, request));
                run.moments()
            });
            let (found, [mean, variance]) =
                (found.collect::<Vec<_>>(), years[end.min(100) - 1].filtered);
            assert_mean(found.iter().map(|found| found[0][0]), mean);
            let grown = variance + Q * end.saturating_sub(100) as f64;
            assert_mean(found.iter().map(|found| found[1][0]), grown);
        }
    }
}

#[test]
fn the_likelihood_is_exactly_one_when_every_year_is_missing() {
    for shape in shapes(1, 50).chain([Shape::ensemble(1, 50, 1)]) {
        let report = Run::new(shape, 1).go(100, &mut |request| answer(&[], request));
        assert_close(report.log_likelihood, 0.0, 1e-13);
        assert_eq!((report.ending, report.failed), (Ending::Complete, 0));
    }
}

/// States that are `sd` times fresh noise, seen through `density`.
fn unrelated(sd: f64, density: impl Fn(u64, f64) -> f64, request: Request<'_, f64>) -> Outcome {
    let (noise, width) = (normals(&request, 0), request.output.len() / request.n);
    request.output.fill(0.0);
    for (index, out) in request.output.chunks_mut(width).enumerate() {
        out[0] = match request.task {
            Task::Weigh | Task::LookAhead => density(request.time, request.input[index]),
            _ => sd * noise[index],
        };
    }
    Outcome::Ok
}

#[test]
fn extreme_and_impossible_observations_get_their_true_likelihoods() {
    let boxed = |y: f64, x: f64| if (y - x).abs() < 1.0 { 0.5_f64.ln() } else { f64::NEG_INFINITY };
    for shape in shapes(1, 200) {
        let far = &mut |r: Request<'_, f64>| unrelated(0.0, |_, x| log_normal(50.0 - x, 1.0), r);
        assert_close(Run::new(shape, 1).go(3, far).log_likelihood, 3.0 * -1_250.918_939, 1e-9);
        unbiased_errors(shape, (1, -1.074_862), &mut |r| unrelated(1.0, |_, x| boxed(0.0, x), r));
        let last = |time, x| boxed(if time == 2 { 50.0 } else { 0.0 }, x);
        let report = Run::new(shape, 1).go(5, &mut |request| unrelated(1.0, last, request));
        assert_eq!((report.ending, report.time, report.failed), (Ending::Died, 2, 0));
        assert_eq!(report.log_likelihood, f64::NEG_INFINITY);
    }
}

#[test]
fn a_look_ahead_that_is_wrong_or_fails_or_is_huge_leaves_the_likelihood_unbiased() {
    // The states are unrelated, so ruling out all those below 0 is as wrong as can be.
    let exact = 4.0 * log_normal(1.0, 2.0);
    for (low, high) in [(f64::NEG_INFINITY, 0.0), (f64::NAN, 1e300), (f64::NAN, f64::INFINITY)] {
        for (shape, scheme) in shapes(1, 400).filter(|shape| shape.look_ahead).zip([4, 3, 1, 1]) {
            let shape = Shape { resampling: Resampling::from_code(scheme).unwrap(), ..shape };
            unbiased_errors(shape, (4, exact), &mut |request| match request.task {
                Task::LookAhead => unrelated(1.0, |_, x| if x < 0.0 { low } else { high }, request),
                _ => unrelated(1.0, |_, x| log_normal(1.0 - x, 1.0), request),
            });
        }
    }
}

#[test]
fn a_guided_weight_of_zero_is_no_failure_but_a_faulty_one_is() {
    for (weight, ending) in [
        (f64::NEG_INFINITY, Ending::Died),
        (f64::NAN, Ending::Failed),
        (f64::INFINITY, Ending::Failed),
    ] {
        for (shape, spoilt) in
            shapes(1, 8).filter(|shape| shape.guided).flat_map(|s| [(s, 2), (s, 8)])
        {
            let report = Run::new(shape, 1).go(2, &mut |request| {
                request.output.fill(0.0);
                if request.task == Task::Step {
                    request.output.chunks_mut(2).take(spoilt).for_each(|out| out[1] = weight);
                }
                Outcome::Ok
            });
            assert_close(report.log_likelihood, (1.0 - spoilt as f64 / 8.0).ln(), 1e-15);
            assert_eq!(report.ending, if spoilt == 8 { ending } else { Ending::Complete });
            assert_eq!(report.failed as usize, if ending == Ending::Died { 0 } else { spoilt });
        }
    }
}

#[test]
fn ancestors_point_into_the_particles_as_they_were_weighed() {
    let flows = nile::flows("gaps");
    for shape in shapes(1, 70) {
        let (mut run, mut input) = (Run::new(shape, 1), Vec::new());
        run.go(1, &mut |request| answer(&flows, request));
        for _ in 1..50 {
            let before = run.open().0.particles().unwrap().to_vec();
            run.go(1, &mut |request| {
                if request.task == Task::Step {
                    input = request.input.to_vec();
                }
                answer(&flows, request)
            });
            let filter = run.open().0;
            let copied = |from: &[u32]| from.iter().map(|&from| before[from as usize]).collect();
            assert!(
                filter.just_weighed() && input == filter.ancestors().map_or(before.clone(), copied)
            );
        }
    }
}

#[test]
fn quasi_monte_carlo_is_unbiased_and_gains_in_several_dimensions_and_in_any_units() {
    let y: Vec<f64> = (0..12).map(|time| f64::from(time).sin()).collect();
    for (dim, origin, unit, gain) in
        [(1, 1e9, 1e-3, 20.0), (2, 0.0, 1e100, 4.0), (3, 0.0, 1.0, 2.0), (18, 0.0, 1.0, 0.5)]
    {
        // Each value decays and is shaken, and their scaled sum is seen, which is a model of one value.
        let model = Model {
            observed: 1,
            start_mean: &[0.0],
            start_covariance: &[0.25],
            transition: &[0.8],
            noise: &[0.25],
            observation: &[1.0],
            error: &[1.0],
            ..Model::default()
        };
        let exact = crate::kalman::pass(&model, &y, Given::Present).report.log_likelihood;
        let mut model = |request: Request<'_, f64>| {
            let x = |index: usize| request.input.get(index).map_or(0.0, |x| (x - origin) / unit);
            if request.task == Task::Weigh {
                for (index, out) in request.output.iter_mut().enumerate() {
                    let sum: f64 = (0..dim).map(|axis| x(index * dim + axis)).sum();
                    *out = log_normal(y[request.time as usize] - sum / (dim as f64).sqrt(), 1.0);
                }
                return Outcome::Ok;
            }
            for axis in 0..dim {
                for (at, z) in (axis..).step_by(dim).zip(normals(&request, axis as u64)) {
                    request.output[at] = origin + unit * (0.8 * x(at) + 0.5 * z);
                }
            }
            Outcome::Ok
        };
        let [plain, quasi] = [Method::Particle, Method::Quasi].map(|method| {
            unbiased_errors(Shape { method, ..Shape::new(dim, 500) }, (12, exact), &mut model)
                .variance
        });
        assert!(plain > gain * quasi, "{dim} values: {plain} against {quasi}");
    }
}

#[test]
fn quasi_noise_is_even_and_its_draws_are_unrelated_and_a_narrow_cloud_is_still_ordered() {
    let mut run = Run::new(Shape { method: Method::Quasi, ..Shape::new(1, 4000) }, 3);
    run.go(2, &mut |request| {
        if request.task == Task::Weigh {
            request.output.fill(0.0);
            return Outcome::Ok;
        }
        assert!(request.input.windows(2).all(|pair| pair[1] > pair[0] - 1e-3));
        let mut draws = vec![vec![0.0; 4000]; 12];
        for (draw, out) in draws.iter_mut().enumerate() {
            if draw < 8 {
                *out = normals(&request, draw as u64)
                    .into_iter()
                    .map(emuq::math::normal::cdf)
                    .collect();
            } else {
                request.runs.uniforms(Level::best(), draw as u64 - 8, out);
            }
        }
        // Pseudo-random means would miss by 0.005, and their correlations by 0.016.
        let mut squares = Vec::new();
        for (index, draw) in draws.iter().enumerate() {
            assert_close(Moments::of(draw.iter().copied()).mean, 0.5, 0.002);
            squares.extend(draws[..index].iter().map(|other| correlation(draw, other).powi(2)));
        }
        assert!(Moments::of(squares).mean.sqrt() < 0.5 * 0.016);
        request.output.copy_from_slice(&draws[0]);
        request.output[0] = 1e5;
        Outcome::Ok
    });
}

#[test]
fn shapes_and_calls_that_make_no_sense_are_refused() {
    let (plain, ensemble) = (Shape::new(1, 10), Shape::ensemble(1, 10, 1));
    for (shape, cause) in [
        (Shape { guided: true, dim: 0, ..plain }, "dim is 0"),
        (Shape { observed: 1, ..plain }, "only for the ensemble"),
        (Shape { method: Method::Quasi, resampling: Resampling::Residual, ..plain }, "systematic"),
        (Shape { observed: 0, ..ensemble }, "observed is 0"),
        (Shape { particles: 1, ..ensemble }, "at least 2"),
        (Shape { look_ahead: true, ..ensemble }, "no weights"),
    ] {
        assert_refused(shape.check(), cause);
    }
    assert_refused(Filter::<f32>::init(&mut [0; 999], ensemble, &Options::default()), "f32");
    let mut run = Run::new(Shape { look_ahead: true, ..plain }, 1);
    run.go(1, &mut |request| answer(&[], request));
    let (mut filter, mut work) = run.open();
    assert_refused(filter.resample(&mut work), "look ahead");
    assert_refused(filter.inflate(1.1), "ensemble");
    assert_refused(filter.extend(0), "more is 0");
}
