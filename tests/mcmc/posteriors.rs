//! Every move has the right stationary law.

use crate::fixture::{Gaussian, each, every_move, flat, moving, nuts, run};
use emuq::dist::{Dist, Marginal};
use emuq::mcmc::{Metric, Move, Options, Shape};
use emuq::rng::Stream;

fn write(gradient: &mut [f64], slopes: &[f64]) {
    gradient.copy_from_slice(&slopes[..gradient.len()]);
}

#[test]
fn every_move_finds_conjugate_posteriors_through_the_transforms() {
    let priors = [
        Dist::beta(2.0, 3.0),
        Dist::gamma(2.0, 0.5),
        Dist::normal(1.0, 2.0),
        Dist::uniform(0.0, 1.0),
    ];
    for shape in every_move(4) {
        let run = run(
            shape,
            &Options::default(),
            &priors.map(|p| p.unwrap().into()),
            &mut |x, gradient| {
                write(
                    gradient,
                    &[7.0 / x[0] - 2.0 / (1.0 - x[0]), 6.0 / x[1] - 2.0, 6.0 - x[2], 1.0 / x[3]],
                );
                7.0 * x[0].ln() + 2.0 * (1.0 - x[0]).ln() + 6.0 * x[1].ln()
                    - 2.0 * x[1]
                    - 0.5 * (x[2] - 6.0).powi(2)
                    + x[3].ln()
            },
        );
        // Beta(9, 5), Gamma(8, 2.5), N(5, 0.8) and Beta(2, 1).
        run.assert_moments(0, 9.0 / 14.0, (45.0 / (196.0 * 15.0_f64)).sqrt());
        run.assert_moments(1, 3.2, 8.0_f64.sqrt() / 2.5);
        run.assert_moments(2, 5.0, 0.8_f64.sqrt());
        run.assert_moments(3, 2.0 / 3.0, 18.0_f64.sqrt().recip());
    }
}

#[test]
fn a_constant_likelihood_gives_back_each_family_of_prior() {
    let dists = [
        Dist::uniform(-3.0, 5.0),
        Dist::log_uniform(1e-3, 1e3),
        Dist::truncated_normal(0.0, 1.0, 1.0, f64::INFINITY),
        Dist::log_normal(-20.0, 2.0),
        Dist::exponential(1e4),
        Dist::inverse_gamma(3.0, 2.0),
        Dist::beta(0.5, 0.5),
        Dist::student_t(5.0, 100.0, 3.0),
    ]
    .map(Result::unwrap);
    for shape in [nuts(8), moving(Move::Slice, 8), moving(Move::Walk, 8)] {
        let run =
            run(shape, &Options::default(), &dists.map(Marginal::from), &mut |_, gradient| {
                gradient.fill(0.0);
                -1e9
            });
        for (index, dist) in dists.iter().enumerate() {
            run.assert_mean(&|x| dist.cdf(x[index]), 0.5, 0.012);
            run.assert_mean(&|x| (dist.cdf(x[index]) - 0.5).abs(), 0.25, 0.006);
        }
    }
}

#[test]
fn nuts_is_exact_even_with_a_coarse_step_or_a_shallow_tree() {
    // The logarithm of a Gamma(2, 1) is skewed, so an error in the weights cannot cancel.
    for (step, max_depth) in [(0.9, 10), (0.3, 10), (0.5, 2)] {
        let shape = Shape { metric: Metric::Unit, max_depth, keep: 0, ..nuts(2) };
        let options = Options { step: Some(step), warmup: 50, draws: 15_000, ..Options::default() };
        let run = run(shape, &options, &each(Dist::gamma(2.0, 1.0), 2), &mut |_, gradient| {
            gradient.fill(0.0);
            0.0
        });
        run.assert_mean(&|x| x[0] + x[1], 4.0, 0.02);
        run.assert_mean(&|x| x[0].ln(), 1.0 - 0.577_215_664_9, 0.008);
    }
}

#[test]
fn no_orbit_closes_unseen_between_two_checks_for_a_u_turn() {
    for (step, doublings) in [(0.1, 6), (0.2, 5), (0.4, 4)] {
        let shape = Shape { metric: Metric::Unit, chains: 1, ..nuts(100) };
        let options = Options { step: Some(step), warmup: 20, draws: 400, ..Options::default() };
        let run = Gaussian::standard(0.0, 100).run(shape, &options, &flat(100));
        let longest = run.infos.iter().map(|info| info.steps).max().unwrap();
        assert!(
            longest < 1 << doublings && longest >= 1 << (doublings - 2),
            "{longest} steps of {step}"
        );
    }
}

#[test]
fn a_power_scales_the_likelihood_and_not_the_prior() {
    for shape in every_move(1) {
        let target = Gaussian { rho: 0.0, mean: vec![5.0], sd: vec![0.5] };
        let run = target.run(
            shape,
            &Options { power: 0.25, ..Options::default() },
            &each(Dist::normal(0.0, 1.0), 1),
        );
        run.assert_moments(0, 2.5, 0.5_f64.sqrt());
    }
}

#[test]
fn gradient_free_moves_handle_integers_and_hard_edges() {
    let priors =
        [Dist::discrete_uniform(1.0, 4.0), Dist::uniform(0.0, 1.0), Dist::uniform(0.0, 1.0)];
    for (shape, temperatures) in every_move(3).skip(2).zip([3, 1, 1]) {
        let shape = Shape { temperatures, ..shape };
        let run =
            run(shape, &Options::default(), &priors.map(|p| p.unwrap().into()), &mut |x, _| {
                assert!(
                    x[0].fract() == 0.0 && (0.0..=1.0).contains(&x[1]),
                    "asked outside the prior"
                );
                if x[1] < x[2] { x[0].ln() } else { f64::NEG_INFINITY }
            });
        run.assert_moments(0, 3.0, 1.0);
        run.assert_moments(1, 1.0 / 3.0, 18.0_f64.sqrt().recip());
        assert_eq!(run.report.failed, 0);
    }
}

#[test]
fn a_walk_is_exact_with_an_unbiased_estimate_of_the_likelihood() {
    let mut stream = Stream::new(3, 0);
    let options = Options { draws: 4000, ..Options::default() };
    let run = run(moving(Move::Walk, 1), &options, &flat(1), &mut |x, _| {
        let noise = if x[0] > 0.0 { 2.0 * stream.uniform::<f64>() } else { 1.0 };
        noise.ln() - 0.5 * x[0] * x[0]
    });
    run.assert_moments(0, 0.0, 1.0);
}

#[test]
fn failed_runs_are_counted_and_their_points_rejected() {
    for shape in every_move(1) {
        let mut failures = 0;
        let options = Options { draws: 3000, ..Options::default() };
        let run = run(shape, &options, &each(Dist::normal(0.0, 1.0), 1), &mut |x, gradient| {
            failures += u64::from(x[0] < 0.0);
            gradient.fill(if x[0] < 0.0 { f64::INFINITY } else { 0.0 });
            if x[0] < 0.0 && gradient.is_empty() { f64::NAN } else { 0.0 }
        });
        let mean = (2.0 / std::f64::consts::PI).sqrt();
        run.assert_moments(0, mean, (1.0 - mean * mean).sqrt());
        assert_eq!(run.report.failed, failures);
        assert!(run.report.warns() && run.report.to_string().contains("The model failed in"));
    }
}

#[test]
fn a_nan_gradient_does_not_stop_a_chain_with_a_correlated_metric() {
    // The difference is tightly known, and the model fails where the sum is negative.
    let options = Options { draws: 3000, ..Options::default() };
    let run = run(nuts(2), &options, &each(Dist::normal(0.0, 1.0), 2), &mut |x, gradient| {
        let gap = if x[0] + x[1] < 0.0 { f64::NAN } else { x[0] - x[1] };
        write(gradient, &[-100.0 * gap, 100.0 * gap]);
        -50.0 * gap * gap
    });
    let mean = std::f64::consts::PI.sqrt().recip();
    run.assert_moments(0, mean, (0.5 - mean * mean + 0.25 / 100.5).sqrt());
    assert!(run.report.acceptance > 0.5, "{}", run.report);
}
