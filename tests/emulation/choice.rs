//! What the default fit chooses, on data whose right answer is known.

use crate::fixture::{Data, Emulator, normals, uniforms, wave, with_scratch};
use emuq::Level;
use emuq::gp::{ACTIVE, ESTIMATE, Gp, Kernel, Options, Shape, Transforms, Trend};

type Simulator = fn(&[f64]) -> f64;

/// A product of powers, as many physical laws are.
pub fn power_law(x: &[f64]) -> f64 {
    (0.3 + x[0]).powi(2) * (0.5 + x[1]).sqrt() / (0.4 + x[2]) + 0.05 * (3.0 * x[1]).sin()
}

fn additive(x: &[f64]) -> f64 {
    x.iter().zip(1..).map(|(x, j)| (5.0 * x + f64::from(j)).sin()).sum()
}

fn ridge(x: &[f64]) -> f64 {
    (3.0 * x[0] - 2.0 * x[1] + 2.5 * x[2] + x[3]).sin()
}

fn step(x: &[f64]) -> f64 {
    x[0] + if x[1] > 0.6 { 2.0 } else { 0.0 }
}

fn plain(data: &Data) -> Emulator {
    let options = Options { kernel: Kernel::Matern52, ..Options::default() };
    data.fit(Level::best(), Trend::Constant, &options).unwrap()
}

/// The root mean square error at new points, and the share of them in the 95% intervals.
pub fn held_out(emulator: &Emulator, f: impl Fn(&[f64]) -> f64) -> (f64, f64) {
    let test = Data::sample(99, emulator.gp().shape().dim, 500, f);
    let (mean, variance) = emulator.predict(&test.x);
    let squares = mean.iter().zip(&test.y).map(|(mean, y)| (mean - y).powi(2));
    let covered =
        squares.clone().zip(&variance).filter(|(square, v)| *square <= 3.84 * **v).count();
    ((squares.sum::<f64>() / 500.0).sqrt(), covered as f64 / 500.0)
}

fn activity(emulator: &Emulator) -> Vec<f64> {
    let mut shares = vec![f64::NAN; emulator.gp().shape().dim];
    emulator.call::<f64, _>(|gp, work| gp.activity(work, &mut shares)).unwrap();
    shares
}

#[test]
fn structure_is_found_and_at_least_halves_the_error() {
    type Found = fn(Gp) -> bool;
    let cases: [(usize, Simulator, Found); 3] = [
        (3, power_law, |gp| gp.choices().bend > 1.0 && gp.choices().warped > 0),
        (5, additive, |gp| gp.choices().product),
        (4, ridge, |gp| gp.choices().ridge),
    ];
    for ((dim, f, found), seed) in
        cases.into_iter().flat_map(|case| (1..=3).map(move |s| (case, s)))
    {
        let data = Data::sample(seed, dim, 15 * dim, f);
        let chosen = data.fit_default(Level::best());
        let (error, baseline) = (held_out(&chosen, f).0, held_out(&plain(&data), f).0);
        assert!(
            found(chosen.gp()) && error < 0.5 * baseline,
            "{}: {error} {baseline}",
            chosen.gp()
        );
    }
}

#[test]
fn intervals_from_ten_runs_an_input_hold_the_truth() {
    let cases: [(usize, Simulator); 5] =
        [(3, power_law), (5, additive), (4, ridge), (6, wave), (2, step)];
    let coverages = cases.map(|(dim, f)| {
        let fits =
            (1..=6).map(|seed| Data::sample(seed, dim, 10 * dim, f).fit_default(Level::best()));
        fits.map(|emulator| held_out(&emulator, f).1).sum::<f64>() / 6.0
    });
    let overall = coverages.iter().sum::<f64>() / 5.0;
    assert!(coverages.iter().all(|&share| share >= 0.8), "{coverages:?}");
    assert!((0.9..=0.99).contains(&overall), "{coverages:?}");
}

#[test]
fn noise_is_measured_and_smoothed_away() {
    for (seed, sd) in [(1, 0.02), (2, 0.1), (3, 0.4)] {
        let emulator =
            Data::sample(seed, 2, 200, wave).with_noise(seed, sd).fit_default(Level::best());
        // The logarithm of a deviation from 200 runs has a standard error of 0.05.
        assert!((emulator.gp().nugget().sqrt() / sd).ln().abs() < 0.225, "{}", emulator.gp());
        let (error, coverage) = held_out(&emulator, wave);
        assert!(error < 0.5 * sd && coverage > 0.8, "{error} {coverage}");
    }
}

#[test]
fn pure_noise_is_not_mistaken_for_a_function() {
    let squares = (1..=8).map(|seed| {
        let data = Data { dim: 4, x: uniforms(seed, 4 * 60), y: normals(seed, 60) };
        held_out(&data.fit_default(Level::best()), |_| 0.0).0.powi(2)
    });
    // Passing through the runs would put most of the noise's variance, 1, into the mean.
    let square = squares.sum::<f64>() / 8.0;
    assert!(square < 0.2, "{square}");
}

#[test]
fn steps_and_floors_cost_no_more_than_the_plain_fit() {
    let floor: Simulator = |x| (x[0] * x[1] - 0.2).max(0.0);
    for f in [step, floor] {
        let ratios = (1..=5).map(|seed| {
            let data = Data::sample(seed, 2, 50, f);
            (held_out(&data.fit_default(Level::best()), f).0 / held_out(&plain(&data), f).0).ln()
        });
        let ratio = (ratios.sum::<f64>() / 5.0).exp();
        assert!(ratio < 1.1, "{ratio}");
    }
}

#[test]
fn idle_and_constant_inputs_are_reported_inactive() {
    let mut data = Data::sample(1, 6, 60, |x| (3.0 * x[1]).sin() * (1.0 + x[4]));
    data.x.iter_mut().step_by(6).for_each(|x| *x = 7.0);
    let emulator = data.fit_default(Level::best());
    let active: Vec<bool> = activity(&emulator).iter().map(|&share| share > ACTIVE).collect();
    assert_eq!(active, [false, true, false, false, true, false]);
    assert!(emulator.gp().to_string().contains("2 of 6 inputs active"), "{}", emulator.gp());
}

#[test]
fn activity_is_the_share_of_the_squared_slopes() {
    let data = Data::sample(1, 2, 30, |x| 3.0 * x[0] + x[1]);
    let emulator = plain(&data);
    let (lower, upper) = emulator.gp().range();
    let [a, b] = [3.0 * (upper[0] - lower[0]), upper[1] - lower[1]];
    assert!((activity(&emulator)[0] - a * a / (a * a + b * b)).abs() < 1e-3);
}

#[test]
fn constant_outputs_give_that_constant() {
    for value in [0.0, -3.5, 1e40] {
        let emulator = Data::sample(1, 3, 20, |_| value).fit_default(Level::best());
        let (mean, variance) = emulator.at(&[0.3, 5.0, -2.0]);
        assert!(
            mean == value && variance.sqrt() <= 1e-9 * value.abs().max(1e-90),
            "{mean} {variance}"
        );
    }
}

#[test]
fn a_handful_of_runs_gives_finite_predictions_near_their_range() {
    for (dim, runs) in [1, 3, 12].into_iter().flat_map(|dim| (2..=9).map(move |runs| (dim, runs))) {
        let data = Data::sample(runs as u64, dim, runs, wave);
        let emulator = data.fit_default(Level::best());
        let (mean, variance) = emulator.predict(&uniforms(7, 30 * dim));
        assert!(mean.iter().all(|mean| mean.abs() < 10.0), "{}", emulator.gp());
        assert!(variance.iter().all(|variance| variance.is_finite() && *variance > 0.0));
    }
}

#[test]
fn units_origins_and_signs_change_nothing() {
    let data = Data::sample(1, 3, 40, power_law).with_noise(1, 0.01);
    let points = uniforms(2, 3 * 50);
    let (mean, variance) = data.fit_default(Level::best()).predict(&points);
    for (unit, origin) in [(1e-40, 0.0), (1e50, 3e50), (-2.0, 100.0)] {
        let convert = |values: &[f64]| values.iter().map(|v| origin + unit * v).collect::<Vec<_>>();
        let converted = Data { dim: 3, x: convert(&data.x), y: convert(&data.y) };
        let (moved, spread) = converted.fit_default(Level::best()).predict(&convert(&points));
        for point in 0..50 {
            let sd = variance[point].sqrt();
            assert!(((moved[point] - origin) / unit - mean[point]).abs() < 0.01 * sd);
            assert!((spread[point].sqrt() / unit.abs() / sd - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_large_data_set_carries_the_choice_to_all_its_runs() {
    let data = Data::sample(1, 3, 700, power_law).with_noise(1, 0.002);
    let [all, some] = [700, 150].map(|runs| data.first(runs).fit_default(Level::best()));
    assert!(
        all.gp().runs() == 700 && held_out(&all, power_law).0 < 0.7 * held_out(&some, power_law).0
    );
}

#[test]
fn naming_any_part_turns_transforms_off_unless_they_are_forced() {
    let (data, usual) = (Data::sample(1, 3, 40, power_law), Options::default());
    let transforms = |trend, transforms, options: &Options| {
        let shape = Shape { transforms, ..Shape::new(3, 40, trend) };
        let mut block = vec![0; shape.block_words::<f64>()];
        with_scratch(Level::best(), shape.fit_words(), |work| {
            let gp = Gp::fit(&mut block, work, shape, options, &data.x, &data.y).unwrap();
            assert!([Kernel::Automatic, gp.kernel()].contains(&options.kernel));
            assert!([ESTIMATE, gp.variance()].contains(&options.variance));
            assert!([ESTIMATE, gp.nugget()].contains(&options.nugget));
            assert!([ESTIMATE, gp.lengthscale()[0]].contains(&options.lengthscale[0]));
            let choices = gp.choices();
            choices.bend != 0.0 || choices.warped > 0 || choices.ridge || choices.inflation > 1.0
        })
    };
    assert!(transforms(Trend::Automatic, Transforms::Automatic, &usual));
    assert!(!transforms(Trend::Automatic, Transforms::Off, &usual));
    let named = [
        Options { kernel: Kernel::Matern32, ..usual },
        Options { variance: 4.0, ..usual },
        Options { nugget: 0.0, ..usual },
        Options { nugget: 1e-4, ..usual },
        Options { lengthscale: &[2.0, ESTIMATE, ESTIMATE], ..usual },
    ];
    let trends = Trend::ALL.iter().map(|&trend| (trend, usual));
    for (trend, options) in
        named.map(|options| (Trend::Automatic, options)).into_iter().chain(trends)
    {
        assert!(!transforms(trend, Transforms::Automatic, &options));
        assert!(transforms(trend, Transforms::On, &options));
    }
}

#[test]
fn without_transforms_the_kernel_still_follows_the_smoothness() {
    let kernel = |f: Simulator| {
        let emulator =
            Data::sample(1, 2, 80, f).fit(Level::best(), Trend::Constant, &Options::default());
        emulator.unwrap().gp().kernel()
    };
    assert!(matches!(kernel(wave), Kernel::Cauchy | Kernel::SquaredExponential));
    assert!(matches!(kernel(|x| (x[0] - 0.4).abs() + x[1]), Kernel::Matern32 | Kernel::Matern52));
}
