//! Bounds and monotonicity, against rejection sampling.

use crate::fixture::{Known, Row, area, grid, slope, stated, value};
use crate::support::{Moments, assert_close};
use emuq::Level;
use emuq::gp::{Kernel, Options, Trend};
use emuq::math::normal;
use emuq::rng::Stream;

#[test]
fn one_bound_gives_the_moments_and_mass_of_a_truncated_normal() {
    let (runs, options) = (Known::grid(3, f64::sin), stated(Kernel::Matern52, &[0.5], 1.0, 0.0));
    let free = runs.fit(Trend::Constant, &options).unwrap();
    let (mean, variance) = free.predict(slope(1.3));
    for z in [-20.0, -1.0, 0.5, 4.0, 25.0] {
        let bounded = runs.clone().at_least(slope(1.3), mean + z * variance.sqrt());
        let fitted = bounded.fit(Trend::Constant, &options).unwrap();
        let (found, hazard) =
            (fitted.predict(slope(1.3)), normal::log_density(z).exp() / normal::cdf(-z));
        assert_close((found.0 - mean) / variance.sqrt(), hazard, 1e-8);
        assert_close(found.1 / variance, 1.0 - hazard * (hazard - z), 1e-8);
        assert_close(
            fitted.view().log_marginal() - free.view().log_marginal(),
            normal::cdf(-z).ln(),
            1e-8,
        );
    }
}

#[test]
fn draws_and_moments_match_rejection_sampling() {
    const TRIALS: usize = 400_000;
    let (runs, options) = (Known::grid(3, |x| x * x), stated(Kernel::Matern52, &[0.6], 0.5, 1e-3));
    let mut limits: Vec<_> = grid(7).map(|x| (slope(x), 0.0, f64::INFINITY)).collect();
    limits.extend([(value(&[1.3]), f64::NEG_INFINITY, 1.4), (area(-0.5, 0.0), -0.2, 0.05)]);
    let mut rows: Vec<Row> = limits.iter().map(|limit| limit.0.clone()).collect();
    rows.extend([value(&[0.25]), value(&[0.8]), value(&[1.5]), slope(0.1)]);
    let obeys = |draw: &Vec<f64>| {
        draw.iter().zip(&limits).all(|(&g, (_, low, high))| *low <= g && g <= *high)
    };

    let free = runs.fit(Trend::Constant, &options).unwrap();
    let kept: Vec<_> = free.draws(&rows, TRIALS).into_iter().filter(obeys).collect();
    let known =
        limits.iter().fold(runs, |known, (row, low, high)| known.between(row.clone(), *low, *high));
    let fitted = known.fit(Trend::Constant, &options).unwrap();
    let log_mass = fitted.view().log_marginal() - free.view().log_marginal();
    // Expectation propagation is an approximation, so its tolerances are not only of sampling.
    assert!((log_mass - (kept.len() as f64 / TRIALS as f64).ln()).abs() < 0.1);

    let (draws, moments) = (fitted.draws(&rows, 8000), fitted.try_predict(&rows).unwrap());
    assert!(kept.len() > 4000 && draws.iter().all(obeys));
    for (index, (mean, variance)) in moments.into_iter().enumerate() {
        for power in [1, 2, 3] {
            let [exact, chain] = [&kept, &draws]
                .map(|all| Moments::of(all.iter().map(|draw| (draw[index] - mean).powi(power))));
            let error =
                (exact.variance / exact.count as f64 + chain.variance / chain.count as f64).sqrt();
            assert!((exact.mean - chain.mean).abs() < 4.5 * error, "row {index}, power {power}");
        }
        let exact = Moments::of(kept.iter().map(|draw| draw[index]));
        assert!((mean - exact.mean).abs() < 0.05 * exact.variance.sqrt(), "row {index}");
        assert!((variance / exact.variance - 1.0).abs() < 0.1, "row {index}");
    }
}

#[test]
fn draws_obey_many_active_limits_and_are_nearly_independent() {
    // The runs fall in the middle, so free draws are all but never monotone.
    let runs = Known::grid(12, |x| x + 0.3 * (9.0 * x).sin());
    let slopes: Vec<_> = grid(40).map(slope).collect();
    let known = slopes.iter().fold(runs, |known, row| known.at_least(row.clone(), 0.0));
    for (level, kernel) in
        Level::available().zip([Kernel::SquaredExponential, Kernel::Matern52, Kernel::Matern32])
    {
        let fitted =
            known.fit_at(level, Trend::Constant, &stated(kernel, &[0.25], 1.0, 1e-3)).unwrap();
        // Differences are not among the limited rows, so nothing but the sampler keeps them in line.
        let rise = |x: f64| value(&[x + 1e-3]).plus(-1.0, value(&[x - 1e-3]));
        let rows: Vec<_> = slopes.iter().cloned().chain(grid(40).map(rise)).collect();
        let draws = fitted.draws(&rows, 1000);
        let slack = if kernel == Kernel::Matern32 { 1.5e-2 } else { 2e-4 };
        assert!(draws.iter().all(|draw| draw[..40].iter().all(|&slope| slope > 0.0)));
        assert!(draws.iter().all(|draw| draw[40..].iter().all(|&rise| rise > -slack)));
        for index in [0, 13, 16, 30] {
            let own = Moments::of(draws.iter().map(|draw| draw[index]));
            let lagged = draws
                .windows(2)
                .map(|pair| (pair[0][index] - own.mean) * (pair[1][index] - own.mean));
            let correlation = Moments::of(lagged).mean / own.variance;
            assert!(correlation < 0.2, "{kernel:?}, row {index}: {correlation}");
        }
    }
}

#[test]
fn monotonicity_takes_the_ringing_out_of_a_steep_step() {
    let step = |x: f64| (25.0 * (x - 0.45)).tanh();
    let runs = Known::grid(9, step);
    let known = grid(25).fold(runs.clone(), |known, x| known.at_least(slope(x), 0.0));
    let [free, monotone] = [runs, known].map(|known| {
        let fitted = known.fit(Trend::Constant, &Options::default()).unwrap();
        let means: Vec<_> = grid(200).map(|x| fitted.predict(value(&[x])).0).collect();
        means.windows(2).map(|pair| (pair[0] - pair[1]).max(0.0)).sum::<f64>()
    });
    assert!(free > 0.05 && monotone < 0.1 * free, "{free} {monotone}");
}

#[test]
fn limits_that_meet_are_an_equality() {
    let known = Known::grid(4, f64::cos).at_least(slope(0.5), 0.25).between(slope(0.5), -1.0, 0.25);
    let fitted = known.fit(Trend::Constant, &stated(Kernel::Matern52, &[0.5], 1.0, 0.0)).unwrap();
    let (mean, variance) = fitted.predict(slope(0.5));
    assert!((mean - 0.25).abs() < 1e-12 && variance < 1e-12);
}

#[test]
fn a_coefficient_can_be_bounded() {
    let theta = Row::default().with_basis(&[1.0]);
    let runs = Known::runs(grid(6).map(|x| (value(&[x]).with_basis(&[x]), -0.2 * x)));
    let options = stated(Kernel::Matern52, &[0.5], 1.0, 0.01);
    let fitted = runs.at_least(theta.clone(), 0.0).fit(Trend::Zero, &options).unwrap();
    let rows = [theta];
    let draws = Moments::of(
        fitted.draws(&rows, 2000).iter().map(|draw| draw[0]).inspect(|&b| assert!(b > 0.0)),
    );
    assert!(draws.z_score(fitted.try_predict(&rows).unwrap()[0].0).abs() < 4.5);
}

#[test]
fn true_knowledge_of_random_monotone_functions_is_never_refused_and_always_obeyed() {
    let mut stream = Stream::new(9, 0);
    for case in 0..48 {
        let (steep, middle) = (1.0 + 30.0 * stream.uniform::<f64>(), stream.uniform::<f64>());
        // A step, a flat that meets a ramp, and a function so smooth that rounding matters.
        let f = |x: f64| match case % 3 {
            0 => 1.0 + (steep * (x - middle)).tanh(),
            1 => (x - 0.8 * middle).max(0.0),
            _ => (middle * x).exp_m1(),
        };
        let sd = if case % 4 == 3 { 0.1 } else { 0.0 };
        let (count, limits) = (4 + stream.below(20), 2 + stream.below(30) as u32);
        let runs = (0..count).map(|_| {
            let x: f64 = stream.uniform();
            (value(&[x]), f(x) + sd * (stream.uniform::<f64>() - 0.5))
        });
        let rows: Vec<_> = grid(limits).flat_map(|x| [slope(x), value(&[x])]).collect();
        let known =
            rows.iter().fold(Known::runs(runs), |known, row| known.at_least(row.clone(), 0.0));
        let fitted = known.fit(Trend::Constant, &Options::default());
        let fitted = fitted.unwrap_or_else(|error| panic!("case {case}: {error}"));
        let lowest = fitted.try_predict(&rows).unwrap().iter().fold(0.0, |low, at| at.0.min(low));
        assert!(lowest > -1e-3, "case {case}: {lowest}");
        assert!(fitted.draws(&rows, 3).concat().iter().all(|&draw| draw >= 0.0), "case {case}");
        let runs = fitted.try_predict(&known.rows[..count]).unwrap();
        let worst = runs.iter().zip(&known.low).fold(0.0, |top, (at, y)| (at.0 - y).abs().max(top));
        // A few runs cannot tell a step from noise.
        assert!(count < 12 || worst < 0.05 + sd, "case {case}: {worst}");
    }
}

#[test]
fn a_few_exact_runs_are_not_taken_for_noise() {
    let runs = Known::runs([0.1, 0.3, 0.8, 1.0].map(|x| (value(&[x]), f64::tanh(4.0 * x))));
    let known = grid(6).fold(runs.exact(value(&[0.0]), 0.0), |k, x| k.at_least(slope(x), 0.0));
    let fitted = known.fit(Trend::Constant, &Options::default()).unwrap();
    assert!(fitted.view().nugget() < 1e-6, "{}", fitted.view().nugget());
    for x in grid(21) {
        let (mean, variance) = fitted.predict(value(&[x]));
        let error = (mean - f64::tanh(4.0 * x)).abs();
        assert!(error < 0.05 && error < 3.0 * variance.sqrt() + 1e-5, "{x}: {error} {variance}");
    }
}

/// Of 30 fits to `count` runs of random monotone functions, those that find noise above 0.01.
fn noisy_fits(count: usize, sd: f64, limits: u32) -> usize {
    let mut stream = Stream::new(19, 0);
    let mut is_noisy = |_: &u32| {
        let (steep, middle) = (1.0 + 10.0 * stream.uniform::<f64>(), stream.uniform::<f64>());
        let mut z = vec![0.0; count];
        stream.normals(Level::best(), &mut z);
        let runs = Known::runs(z.iter().enumerate().map(|(run, z)| {
            let x = (run as f64 + stream.uniform::<f64>()) / count as f64;
            (value(&[x]), (steep * (x - middle)).tanh() + sd * z)
        }));
        let places = (0..limits).map(|place| f64::from(place) / f64::from(limits - 1));
        let known = places.fold(runs, |known, x| known.at_least(slope(x), 0.0));
        known.fit(Trend::Constant, &Options::default()).unwrap().view().nugget() > 1e-4
    };
    (0..30).filter(&mut is_noisy).count()
}

#[test]
fn noise_is_seldom_found_in_few_exact_runs_and_usually_found_in_noisy_ones() {
    let exact =
        [(4, 0), (4, 6), (6, 6), (9, 12)].map(|(runs, limits)| noisy_fits(runs, 0.0, limits));
    let noisy = [0, 6].map(|limits| noisy_fits(14, 0.15, limits));
    // A rate of one in ten would give 3, with a standard error of 1.6.
    assert!(exact.iter().all(|&fits| fits <= 6), "{exact:?}");
    assert!(noisy.iter().all(|&fits| fits >= 24), "{noisy:?}");
}

#[test]
fn a_few_runs_that_break_the_inequalities_are_noisy() {
    let y = [0.0, 0.45, 0.2, 0.8, 0.55, 1.0];
    let runs = Known::runs(grid(6).map(|x| value(&[x])).zip(y));
    let known = grid(15).fold(runs, |known, x| known.at_least(slope(x), 0.0));
    let fitted = known.fit(Trend::Constant, &Options::default()).unwrap();
    // A straight line leaves a variance of 0.053.
    assert!((0.02..0.1).contains(&fitted.view().nugget()), "{}", fitted.view().nugget());
}
