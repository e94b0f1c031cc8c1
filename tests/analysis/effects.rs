//! Main-effect curves and Morris screening.

use crate::fixture::unit_priors;
use crate::study::{Kept, angles, assert_finds, ishigami, rows};
use crate::support::assert_close;
use emuq::dist::Dist;
use emuq::sensitivity::{Method, Options, Sampling, Shape, Statistic};
use std::f64::consts::PI;

#[test]
fn main_effects_are_the_conditional_means() {
    let shape = Shape::new(Method::MainEffects, 3, 2);
    let both = |x: &[f64]| [ishigami(x), 1e9 - 2.0 * x[2]];
    let mut kept = Kept::simulated(shape, &rows(1024, 1), &angles(), both);
    let (grid, found) = (kept.study().grid().to_vec(), kept.results(Statistic::MainEffect));
    for (at, &x) in grid.iter().enumerate() {
        assert_close(x, PI * ((at % 21) as f64 - 10.0) / 10.5, 1e-14);
        let curves = [(1.0 + 0.02 * PI.powi(4)) * x.sin(), 7.0 * x.sin().powi(2) - 3.5, 0.0];
        assert_finds(&found[at], curves[at / 21], 0.2);
        assert_finds(&found[63 + at], if at >= 42 { -2.0 * x } else { 0.0 }, 0.2);
    }
    assert_eq!(kept.summary(0).best, None);
}

#[test]
fn morris_gives_the_slopes_of_a_linear_function() {
    let priors = [Dist::uniform(0.0, 2.0).unwrap(); 3];
    let linear = |x: &[f64]| [3.0 * x[0] - 5.0 * x[2]];
    let mut kept = Kept::simulated(Shape::new(Method::Morris, 3, 1), &rows(8, 1), &priors, linear);
    for (statistic, truth) in [
        (Statistic::MorrisMean, [6.0, 0.0, -10.0]),
        (Statistic::MorrisSize, [6.0, 0.0, 10.0]),
        (Statistic::MorrisSd, [0.0; 3]),
    ] {
        let found = kept.results(statistic);
        found.iter().zip(truth).for_each(|(found, truth)| assert_close(found.value, truth, 1e-6));
    }
    assert_eq!((kept.summary(0).best, kept.summary(0).clear), (Some(2), true));
    assert_eq!(kept.study().progress(), (32, 32));
}

/// The first input's effect is the second's value less a half, which is uniform.
#[test]
fn morris_shows_an_interaction_whose_effects_cancel() {
    let (shape, product) = (Shape::new(Method::Morris, 2, 1), |x: &[f64]| [x[0] * (x[1] - 0.5)]);
    let mut kept = Kept::simulated(shape, &rows(4096, 2), &unit_priors(2), product);
    assert_finds(&kept.results(Statistic::MorrisMean)[0], 0.0, 0.01);
    assert_finds(&kept.results(Statistic::MorrisSize)[0], 0.25, 0.01);
    assert_finds(&kept.results(Statistic::MorrisSd)[0], (1.0_f64 / 12.0).sqrt(), 0.01);
}

#[test]
fn morris_sees_an_effect_whose_period_is_half_the_range() {
    let shape = Shape::new(Method::Morris, 3, 1);
    let mut kept = Kept::simulated(shape, &Options::default(), &angles(), |x| [ishigami(x)]);
    assert!(kept.results(Statistic::MorrisSize)[1].lower > 3.0);
}

#[test]
fn morris_finds_three_active_inputs_among_six_hundred() {
    let (shape, active) = (Shape::new(Method::Morris, 600, 1), [7, 300, 599]);
    let options = Options { sampling: Sampling::Random, ..rows(4, 3) };
    let simulator = |x: &[f64]| [x[7].exp() * (1.0 + x[300]) + x[599].sqrt()];
    let mut kept = Kept::simulated(shape, &options, &unit_priors(600), simulator);
    for (input, found) in kept.results(Statistic::MorrisSize).iter().enumerate() {
        assert_eq!(found.value > 0.0, active.contains(&input));
    }
}
