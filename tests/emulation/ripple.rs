//! Detail that the runs cannot resolve, and how it is told from noise.

use crate::choice::held_out;
use crate::fixture::{Data, uniforms, wave, with_scratch};
use crate::support::{Moments, assert_close};
use emuq::Level;
use emuq::gp::{Kernel, Options, Trend};
use emuq::rng::Stream;
use std::f64::consts::TAU;

type Simulator = fn(&[f64]) -> f64;

fn ackley(x: &[f64]) -> f64 {
    let mean = |f: fn(f64) -> f64| Moments::of(x.iter().map(|x| f(65.536 * (x - 0.5)))).mean;
    -20.0 * (-0.2 * mean(|z| z * z).sqrt()).exp() - mean(|z| (TAU * z).cos()).exp()
}

fn stairs(x: &[f64]) -> f64 {
    x.iter().map(|x| (5.0 * x).floor()).sum()
}

fn shimmer(x: &[f64]) -> f64 {
    wave(x) + 0.05 * (900.0 * x[0] * x[1] + 400.0 * x[1]).sin()
}

#[test]
fn the_functions_intervals_hold_ripple_whether_runs_are_few_or_many() {
    let cases: [(Simulator, usize, usize); 5] =
        [(stairs, 3, 75), (shimmer, 2, 50), (shimmer, 2, 300), (ackley, 4, 100), (ackley, 4, 600)];
    for (f, dim, runs) in cases {
        let emulator = Data::sample(1, dim, runs, f).fit_default(Level::best());
        let coverage = held_out(&emulator, f).1;
        assert!(coverage > 0.85, "{dim} inputs, {runs} runs: {coverage}, {}", emulator.gp());
    }
}

#[test]
fn many_runs_or_a_few_repeats_show_noise_and_keep_it_out_of_the_functions_variance() {
    let mut repeated = Data::sample(1, 2, 50, wave);
    repeated.x.copy_within(..10, 90);
    repeated.y.copy_within(..5, 45);
    let [many, repeats, few] =
        [Data::sample(1, 2, 200, wave), repeated, Data::sample(1, 2, 50, wave)]
            .map(|data| data.with_noise(1, 0.1).fit_default(Level::best()));
    for gp in [many.gp(), repeats.gp()] {
        assert!(gp.ripple() == 0.0 && gp.unexplained() == gp.nugget(), "{gp}");
    }
    assert!(Moments::of(many.predict(&uniforms(2, 400)).1).mean < 0.25 * 0.1 * 0.1);
    assert!(few.gp().ripple() > 0.0, "{}", few.gp());
}

#[test]
fn a_plain_emulators_nugget_is_noise() {
    let options = Options { kernel: Kernel::Matern52, ..Options::default() };
    let emulator = Data::sample(1, 3, 75, stairs).fit(Level::best(), Trend::Automatic, &options);
    let emulator = emulator.unwrap();
    assert!(emulator.gp().nugget() > 0.01 && emulator.gp().ripple() == 0.0);
}

#[test]
fn ripple_is_counted_once_in_runs_covariances_and_draws() {
    const DRAWS: usize = 4000;
    let emulator = Data::sample(1, 3, 75, stairs).fit_default(Level::best());
    let (gp, x) = (emulator.gp(), [0.3, 0.5, 0.7, 0.3, 0.5, 0.701]);
    assert!(gp.ripple() == gp.nugget() && gp.unexplained() == 0.0);
    assert!(gp.to_string().contains("taken for ripple"), "{gp}");
    let (own, mut draws) = (emulator.predict(&x).1, vec![0.0; 2 * DRAWS]);
    let (mut mean, mut run, mut covariance) = ([0.0; 2], [0.0; 2], [0.0; 4]);
    let words = gp.shape().joint_words(2).max(gp.shape().scratch_words::<f64>());
    with_scratch(Level::best(), words, |work| {
        gp.predict_run(work, &x, &mut mean, &mut run)?;
        gp.covariance(work, &x, &mut mean, &mut covariance)?;
        gp.draw(work, &x, &mut Stream::new(1, 0), &mut draws)
    })
    .unwrap();
    assert_close(run[0], own[0], 1e-12);
    assert_close(covariance[0], own[0], 1e-12);
    // Two close points share all their error but the ripple.
    let apart = covariance[0] + covariance[3] - 2.0 * covariance[1];
    assert_close(apart / gp.ripple(), 2.0, 0.2);
    let gaps = Moments::of(draws.chunks(2).map(|y| (y[0] - y[1]).powi(2)));
    assert!(gaps.z_score(apart).abs() < 4.5, "{gaps:?} {apart}");
}
