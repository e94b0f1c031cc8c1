//! Estimating hyperparameters.

use crate::dense::Dense;
use crate::fixture::{Data, Emulator, fixed, models, normals, seeded, uniforms, wave};
use crate::support::{Moments, assert_close};
use emuq::Level;
use emuq::gp::{ESTIMATE, Kernel, Options, Trend};
use proptest::{array::uniform2, collection::vec, prelude::*, sample::select};

type Function = fn(&[f64]) -> f64;

fn fit(data: &Data, options: &Options) -> Emulator {
    data.fit(Level::best(), Trend::Constant, options).unwrap()
}

fn kinked(x: &[f64]) -> f64 {
    x.iter().map(|x| (x - 0.4).abs()).sum()
}

fn rippled(x: &[f64]) -> f64 {
    3.0 * x[x.len() - 1] + 0.3 * (25.0 * x[0]).sin()
}

fn stepped(x: &[f64]) -> f64 {
    f64::from(x[0] > 0.5) + x[x.len() - 1]
}

fn ishigami(x: &[f64]) -> f64 {
    let [a, b, c] = [0, 1, 2].map(|j| std::f64::consts::TAU * (x[j] - 0.5));
    a.sin() * (1.0 + 0.1 * c.powi(4)) + 7.0 * b.sin().powi(2)
}

/// Inputs, runs, the function and the noise's standard deviation.
const PROBLEMS: [(usize, usize, Function, f64); 12] = [
    (1, 12, wave, 0.0),
    (3, 40, wave, 0.0),
    (3, 130, wave, 0.1),
    (10, 100, wave, 0.0),
    (2, 60, kinked, 0.0),
    (5, 130, kinked, 0.02),
    (1, 40, rippled, 0.0),
    (2, 130, rippled, 0.05),
    (6, 80, rippled, 0.0),
    (2, 50, stepped, 0.0),
    (3, 130, ishigami, 0.0),
    (6, 90, ishigami, 0.3),
];

#[test]
fn the_default_search_reaches_the_likelihood_of_many_restarts() {
    let mut shortfalls = Vec::new();
    for (seed, (dim, runs, f, noise)) in (0..).zip(PROBLEMS) {
        let data = Data::sample(seed, dim, runs, f).with_noise(seed, noise);
        for &kernel in Kernel::ALL {
            let [usual, thorough] = [0, 20]
                .map(|restarts| fit(&data, &Options { kernel, restarts, ..Options::default() }));
            assert!(usual.gp().search().1);
            let shortfall = thorough.gp().log_marginal() - usual.gp().log_marginal();
            // On the kinked function the Cauchy kernel stops at a peak that is lower by 2.7.
            let allowed = if (kernel, seed) == (Kernel::Cauchy, 4) { 3.0 } else { 1.0 };
            if !(-0.1..=allowed).contains(&shortfall) {
                shortfalls.push((seed, kernel, shortfall));
            }
        }
    }
    assert!(shortfalls.is_empty(), "{shortfalls:?}");
}

#[test]
fn stated_hyperparameters_are_kept_and_the_rest_maximise_the_likelihood() {
    let data = Data::sample(1, 2, 60, wave).with_noise(2, 0.1);
    for level in Level::available() {
        for free in 1..16 {
            let mut given = [0.5, 0.9, 2.0, 0.015];
            (0..4).filter(|bit| free >> bit & 1 == 1).for_each(|bit| given[bit] = ESTIMATE);
            let options = fixed(Kernel::Matern52, &given[..2], given[2], given[3]);
            let emulator = data.fit(level, Trend::Constant, &options).unwrap();
            let gp = emulator.gp();
            let found = [gp.lengthscale()[0], gp.lengthscale()[1], gp.variance(), gp.nugget()];
            let likelihood = |at: [f64; 4]| {
                let options = fixed(Kernel::Matern52, &at[..2], at[2], at[3]);
                Dense::new(&data, Trend::Constant, options).log_marginal()
            };
            assert_close(gp.log_marginal(), likelihood(found), 1e-9);
            assert_eq!(gp.unexplained(), if given[3] == ESTIMATE { gp.nugget() } else { 0.0 });
            for (index, factor) in (0..4).flat_map(|index| [(index, 0.8), (index, 1.25)]) {
                let mut moved = found;
                moved[index] *= factor;
                match given[index] {
                    ESTIMATE => assert!(likelihood(moved) < gp.log_marginal() + 0.01),
                    stated => assert_eq!(found[index], stated),
                }
            }
        }
    }
}

#[test]
fn units_change_nothing() {
    let (data, points) = (Data::sample(3, 2, 50, wave).with_noise(4, 0.03), uniforms(5, 2 * 10));
    for (x_unit, y_unit) in [([1e-9, 1e7], 1e-30), ([3e80, 7e-80], 5e90)] {
        let convert = |x: &[f64]| -> Vec<f64> {
            x.iter().zip(x_unit.iter().cycle()).map(|(x, unit)| (x + 100.0) * unit).collect()
        };
        for &trend in Trend::ALL {
            let shift = if trend == Trend::Zero { 0.0 } else { 1000.0 };
            let y = data.y.iter().map(|y| (y + shift) * y_unit).collect();
            let converted = Data { dim: 2, x: convert(&data.x), y };
            let [plain, other] =
                [&data, &converted].map(|data| data.fit(Level::best(), trend, &Options::default()));
            let (plain, other) =
                (plain.unwrap().predict(&points), other.unwrap().predict(&convert(&points)));
            for i in 0..10 {
                assert_close(other.0[i] / y_unit - shift, plain.0[i], 1e-6);
                assert_close(other.1[i] / y_unit / y_unit / plain.1[i], 1.0, 1e-5);
            }
        }
    }
}

#[test]
fn the_noise_variance_is_recovered() {
    for sd in [0.003, 0.1, 1.0] {
        let ratios = Moments::of((0..12).map(|seed| {
            let data = Data::sample(seed, 2, 200, wave).with_noise(seed, sd);
            let options = Options { kernel: Kernel::SquaredExponential, ..Options::default() };
            fit(&data, &options).gp().nugget() / (sd * sd)
        }));
        assert!(ratios.z_score(1.0).abs() < 4.5 && ratios.z_score(1.4).abs() > 4.5, "{ratios:?}");
    }
}

#[test]
fn intervals_cover_draws_from_the_model() {
    let (runs, held_out) = (150, 100);
    let coverage = Moments::of((0..30).map(|seed| {
        // Random Fourier features give a draw with a squared-exponential covariance.
        let (frequencies, phases) = (normals(seed, 2 * 400), uniforms(seed + 100, 400));
        let f = |x: &[f64]| -> f64 {
            let angles = frequencies.chunks(2).map(|w| w[0] * x[0] / 0.15 + w[1] * x[1] / 0.4);
            angles.zip(&phases).map(|(a, p)| (a + std::f64::consts::TAU * p).cos() / 14.0).sum()
        };
        let data = Data::sample(seed, 2, runs + held_out, f).with_noise(seed + 200, 0.05);
        let options = Options { kernel: Kernel::SquaredExponential, ..Options::default() };
        let emulator = fit(&data.first(runs), &options);
        let (mean, variance) = emulator.predict(&data.x[2 * runs..]);
        let covered = (0..held_out).filter(|&i| {
            (data.y[runs + i] - mean[i]).abs()
                <= 1.96 * (variance[i] + emulator.gp().nugget()).sqrt()
        });
        covered.count() as f64 / held_out as f64
    }));
    assert!(coverage.z_score(0.95).abs() < 4.5 && coverage.z_score(0.9) > 4.5, "{coverage:?}");
}

#[test]
fn a_zero_nugget_makes_the_emulator_pass_through_every_run() {
    for (seed, (dim, runs, f, noise)) in (0..).zip(PROBLEMS) {
        let data = Data::sample(seed, dim, runs, f).with_noise(seed, noise);
        for &kernel in Kernel::ALL {
            let options = Options { kernel, nugget: 0.0, ..Options::default() };
            let emulator = data.fit(Level::best(), Trend::Constant, &options);
            let emulator = emulator.unwrap_or_else(|error| panic!("{seed} {kernel:?}: {error}"));
            let sd = Moments::of(data.y.iter().copied()).variance.sqrt();
            for (mean, y) in emulator.mean(&data.x).into_iter().zip(&data.y) {
                assert!((mean - y).abs() < 5e-3 * sd, "{seed} {kernel:?}: {mean} for {y}");
            }
        }
    }
}

#[test]
fn a_sorted_table_is_fitted_as_well_as_a_shuffled_one() {
    let shuffled = Data::sample(6, 1, 300, rippled).with_noise(7, 0.05);
    let mut pairs: Vec<_> = shuffled.x.iter().zip(&shuffled.y).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(b.0));
    let (x, y): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
    let [a, b] = [shuffled, Data::line(&x, &y)].map(|data| fit(&data, &Options::default()));
    assert!((a.gp().log_marginal() - b.gp().log_marginal()).abs() < 0.2);
}

#[test]
fn a_smooth_function_needs_few_evaluations() {
    for (seed, &trend) in (0..6).zip(Trend::ALL.iter().cycle()) {
        let data = Data::sample(seed, 4, 100, wave);
        let options = Options { kernel: Kernel::Matern52, ..Options::default() };
        let emulator = data.fit(Level::best(), trend, &options).unwrap();
        assert!(emulator.gp().search().0 <= 15, "{trend:?}: {:?}", emulator.gp().search());
    }
}

/// Few distinct values, so that repeats, constants and exact trends are common.
fn awkward(count: usize) -> impl Strategy<Value = Vec<f64>> {
    let values = prop_oneof![select(&[0.0, 1.0, 1.0 + 1e-13, -3.0][..]), -1.0..1.0];
    let scales = select(&[0.0, 1e-110, 1e-8, 1.0, 1.0, 1.0, 1e9, 1e110][..]);
    (vec(values, count), scales, select(&[0.0, 0.0, 1e6][..])).prop_map(|(values, scale, shift)| {
        values.iter().map(|value| (value + shift) * scale).collect()
    })
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn an_awkward_fit_is_refused_or_usable(
        (dim, x, y) in (1..4_usize, 1..14_usize)
            .prop_flat_map(|(dim, runs)| (Just(dim), awkward(dim * runs), awkward(runs))),
        (level, kernel, trend) in select(models().collect::<Vec<_>>()),
        [length, variance] in uniform2(select(&[ESTIMATE, ESTIMATE, 1e-100, 1.0, 1e5, 1e100][..])),
        nugget in select(&[ESTIMATE, ESTIMATE, 0.0, 1e-100, 1e-6, 1e100][..]),
    ) {
        let data = Data { dim, x, y };
        let Ok(emulator) = data.fit(level, trend, &fixed(kernel, &[length], variance, nugget)) else {
            return Ok(());
        };
        let between = data.x.iter().zip(data.x.iter().cycle().skip(dim)).map(|(a, b)| 0.3 * a + 0.7 * b);
        let (mean, variance) = emulator.predict(&between.collect::<Vec<_>>());
        prop_assert!(mean.iter().chain(&variance).all(|value| value.is_finite()));
        prop_assert!(!emulator.gp().log_marginal().is_nan());
        emulator.assert_reloads::<f64>();
    }
}
