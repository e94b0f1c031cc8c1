//! The filter against the Kalman filter of the Nile series, and against plain loops.

use crate::checks::{LIMIT, assert_mean, widen};
use crate::nile::{advance, flows as nile, kalman, weigh};
use crate::support::{Moments, assert_close};
use emuq::filter::{Filter, Options, Shape};
use emuq::protocol::{AskTell, Ending, Outcome, Task};
use emuq::rng::Stream;
use emuq::weights::{Resampling, copy_plan};
use emuq::{Level, Real, Workspace};

/// Calls `body` with a new filter that has exactly the memory it asks for.
pub fn with_filter<T: Real, R>(
    level: Level,
    shape: Shape,
    options: Options,
    body: impl FnOnce(&mut Filter<'_, T>, &mut Workspace<'_>) -> R,
) -> R {
    let mut block = vec![!0; shape.block_words::<T>()];
    let mut scratch = vec![!0; shape.quantile_words::<T>()];
    let mut filter = Filter::init(&mut block, shape, &options).unwrap();
    body(&mut filter, &mut Workspace::with_level(&mut scratch, level))
}

/// Answers the next request with these values.
pub fn answer<T: Real>(filter: &mut Filter<'_, T>, work: &mut Workspace<'_>, values: &[T]) {
    let request = filter.ask(work).unwrap().unwrap();
    request.output.copy_from_slice(values);
    let (ticket, n) = (request.ticket, request.n);
    filter.tell(work, ticket, 0, n, Outcome::Ok).unwrap();
}

/// Filters the flows, showing `read` each year's filter and any states that the caller holds.
fn filter_nile<T: Real>(
    flows: &[Option<f64>],
    shape: Shape,
    options: Options,
    mut read: impl FnMut(&mut Filter<'_, T>, &mut Workspace<'_>, Option<&[T]>),
) -> f64 {
    let (level, n, mut own) = (Level::best(), shape.particles, Vec::new());
    with_filter(level, shape, Options { times: 100, ..options }, |filter, work| {
        while let Some(request) = filter.ask(work).unwrap() {
            let (ticket, task, time) = (request.ticket, request.task, request.time);
            let mut outcome = Outcome::Ok;
            if task != Task::Weigh {
                let before = (time > 0).then_some(request.input);
                advance(level, request.runs, before, request.output);
            } else if shape.dim == 0 {
                let before = std::mem::replace(&mut own, vec![T::ZERO; n]);
                advance(level, request.runs, (time > 0).then_some(&before), &mut own);
                outcome = weigh(flows[time as usize], &own, request.output);
            } else {
                outcome = weigh(flows[time as usize], request.input, request.output);
            }
            filter.tell(work, ticket, 0, n, outcome).unwrap();
            if task == Task::Weigh {
                read(filter, work, (shape.dim == 0).then_some(&own));
                if shape.dim == 0 && filter.resample(work).unwrap() {
                    copy_plan(filter.ancestors().unwrap())
                        .for_each(|(from, to)| own[to] = own[from]);
                }
            }
        }
        let report = filter.report().unwrap();
        assert_eq!((report.ending, report.time, report.failed), (Ending::Complete, 100, 0));
        report.log_likelihood
    })
}

fn assert_unbiased<T: Real>(series: &str, shape: Shape, resample_below: f64) {
    let (flows, exact) = (nile(series), kalman(series)[99].log_likelihood);
    // The likelihood is unbiased and its logarithm is not, so average the ratios.
    let ratios = Moments::of((0..400).map(|seed| {
        let options = Options { seed, resample_below, times: 0 };
        (filter_nile::<T>(&flows, shape, options, |_, _, _| ()) - exact).exp()
    }));
    assert!(ratios.z_score(1.0).abs() < LIMIT, "{series}, {shape:?} is biased: {ratios:?}");
    assert!(ratios.z_score(1.3).abs() > LIMIT, "too noisy to notice a 30% bias: {ratios:?}");
}

#[test]
fn the_likelihood_is_unbiased_for_every_scheme_wherever_the_state_is() {
    for (&resampling, dim) in Resampling::ALL.iter().flat_map(|scheme| [(scheme, 0), (scheme, 1)]) {
        assert_unbiased::<f64>("full", Shape { resampling, ..Shape::new(dim, 301) }, 0.5);
        assert_unbiased::<f32>("gaps", Shape { resampling, ..Shape::new(dim, 301) }, 1.0);
    }
}

#[test]
fn the_likelihood_is_unbiased_when_the_first_and_last_years_are_missing() {
    assert_close(kalman("ends")[99].log_likelihood, -601.341_823, 1e-9);
    assert_unbiased::<f64>("ends", Shape::new(1, 300), 0.5);
    assert_unbiased::<f64>("ends", Shape::new(0, 300), 1.0);
}

#[test]
fn the_likelihood_is_exactly_one_when_every_year_is_missing() {
    for dim in [0, 1] {
        let options = Options { resample_below: 1.0, ..Options::default() };
        let found =
            filter_nile::<f64>(&[None; 100], Shape::new(dim, 50), options, |filter, _, _| {
                assert_eq!(filter.report().unwrap().resamplings, 0);
            });
        assert_eq!(found, 0.0);
    }
}

fn assert_tracks_kalman<T: Real>(series: &str, dim: usize) {
    let (flows, mut estimates) = (nile(series), vec![Vec::new(); 100]);
    for seed in 0..40 {
        let (mut year, options) = (estimates.iter_mut(), Options { seed, ..Options::default() });
        filter_nile::<T>(&flows, Shape::new(dim, 4000), options, |filter, work, own| {
            let ([mut mean, mut variance], mut ends) = ([[T::ZERO]; 2], [T::ZERO; 2]);
            filter.moments(work, own, &mut mean, &mut variance).unwrap();
            filter.quantiles(work, own, &[T::of(0.1), T::of(0.9)], &mut ends).unwrap();
            year.next().unwrap().push(widen(&[mean[0], variance[0], ends[0], ends[1]]));
        });
    }
    for (estimates, year) in estimates.iter().zip(kalman(series)).step_by(9) {
        let [mean, variance] = year.filtered;
        let reach = 1.281_551_565_5 * variance.sqrt();
        for (index, exact) in [mean, variance, mean - reach, mean + reach].into_iter().enumerate() {
            assert_mean(estimates.iter().map(|estimate| estimate[index]), exact);
        }
    }
}

#[test]
fn moments_and_quantiles_track_the_kalman_filter() {
    assert_tracks_kalman::<f64>("full", 1);
    assert_tracks_kalman::<f64>("gaps", 0);
    assert_tracks_kalman::<f32>("ends", 1);
}

fn assert_matches_plain_loops<T: Real>(level: Level, dim: usize, n: usize) {
    let (mut x, mut first, mut second) =
        (vec![T::ZERO; dim * n], vec![T::ZERO; n], vec![T::ZERO; n]);
    let (mut stream, tolerance) = (Stream::new(1, n as u64), 100.0 * T::EPSILON.wide());
    [&mut x, &mut first, &mut second].into_iter().for_each(|out| stream.normals(level, out));
    x.iter_mut().for_each(|x| *x += T::of(1000.0));
    first.iter_mut().skip(1).step_by(5).for_each(|density| *density = -T::INFINITY);
    let plain: Vec<f64> =
        first.iter().zip(&second).map(|(a, b)| (a.wide() + b.wide()).exp()).collect();
    let total: f64 = plain.iter().sum();
    let options = Options { resample_below: 0.0, ..Options::default() };
    with_filter(level, Shape::new(dim, n), options, |filter, work| {
        [&x, &first, &x, &second].into_iter().for_each(|values| answer(filter, work, values));
        let (report, mut weights) = (filter.report().unwrap(), vec![T::ZERO; n]);
        assert_close(report.log_likelihood, (total / n as f64).ln(), tolerance);
        let squares: f64 = plain.iter().map(|weight| weight * weight).sum();
        assert_close(report.effective_size, total * total / squares, tolerance);
        filter.weights(&mut weights).unwrap();
        weights.iter().zip(&plain).for_each(|(w, &p)| assert_close(w.wide() * total, p, tolerance));

        let [mut mean, mut variance, mut median] = [(); 3].map(|()| vec![T::ZERO; dim]);
        filter.moments(work, None, &mut mean, &mut variance).unwrap();
        filter.quantiles(work, None, &[T::of(0.5)], &mut median).unwrap();
        for row in 0..dim {
            let average = |f: &dyn Fn(f64) -> f64| {
                x.chunks(dim).zip(&plain).map(|(x, w)| w * f(x[row].wide())).sum::<f64>() / total
            };
            assert_close(mean[row].wide(), average(&|x| x), tolerance);
            let centre = mean[row].wide();
            assert_close(variance[row].wide(), average(&|x| (x - centre).powi(2)), tolerance);
            assert!(average(&|x| f64::from(x < median[row].wide())) < 0.5);
            assert!(average(&|x| f64::from(x <= median[row].wide())) >= 0.5);
        }
    });
}

#[test]
fn weights_and_summaries_match_plain_loops_at_every_level() {
    for level in Level::available() {
        for (dim, n) in
            [1, 2, 11].into_iter().flat_map(|dim| [1, 7, 32, 45, 2051].map(|n| (dim, n)))
        {
            assert_matches_plain_loops::<f64>(level, dim, n);
            assert_matches_plain_loops::<f32>(level, dim, n);
        }
        assert_matches_plain_loops::<f32>(level, 2, 300_000);
    }
}

#[test]
fn resampling_copies_whole_states_and_the_plan_overwrites_no_source() {
    let (n, options) = (301, Options { resample_below: 1.0, ..Options::default() });
    let densities: Vec<f64> = (0..n).map(|index| 3.0 * (index as f64).sin()).collect();
    for (level, &resampling) in
        Level::available().flat_map(|l| Resampling::ALL.iter().map(move |r| (l, r)))
    {
        let ancestors = |dim: usize| {
            with_filter(
                level,
                Shape { resampling, ..Shape::new(dim, n) },
                options,
                |filter, work| {
                    let states: Vec<f64> = (0..dim * n).map(|index| index as f64).collect();
                    [&states, &densities]
                        .iter()
                        .skip(usize::from(dim == 0))
                        .for_each(|values| answer(filter, work, values));
                    assert!(filter.resample(work).unwrap());
                    let ancestors = filter.ancestors().unwrap().to_vec();
                    let copied =
                        ancestors.iter().flat_map(|&from| &states[from as usize * dim..][..dim]);
                    assert!(copied.eq(filter.particles().unwrap()));
                    ancestors
                },
            )
        };
        let mut in_place = ancestors(0);
        assert!(copy_plan(&in_place).all(|(from, _)| in_place[from] as usize == from));
        in_place.sort_unstable();
        (1..20).for_each(|dim| assert_eq!(ancestors(dim), in_place));
    }
}
