//! The defaults are right on posteriors that are badly scaled, correlated or far from the prior.

use crate::fixture::{Gaussian, each, every_move, flat, nuts, run};
use emuq::dist::Dist;
use emuq::mcmc::{Metric, Options, Report, Shape};

#[test]
fn scales_from_a_millionth_to_a_million_are_found() {
    let sd: Vec<f64> = (0..5).map(|index| 10.0_f64.powi(3 * index - 6)).collect();
    let target = Gaussian { rho: 0.99, mean: sd.iter().map(|sd| 3.0 * sd).collect(), sd };
    for shape in every_move(5) {
        target.assert_sampled(shape, &flat(5));
        target.assert_sampled(shape, &each(Dist::normal(0.0, 1e9), 5));
    }
}

#[test]
fn a_ridge_ten_thousand_times_longer_than_wide_is_followed() {
    for shape in every_move(4) {
        Gaussian::standard(1.0 - 1e-8, 4).assert_sampled(shape, &flat(4));
    }
}

#[test]
fn a_posterior_far_narrower_than_its_bounded_prior_is_reached() {
    let mean = vec![0.99, 0.5, 0.01, 0.3, 0.999];
    for (rho, sd) in [(0.9, 1e-9), (0.99, 1e-7)] {
        for shape in every_move(5) {
            let target = Gaussian { rho, mean: mean.clone(), sd: vec![sd; 5] };
            target.assert_sampled(shape, &each(Dist::uniform(0.0, 1.0), 5));
        }
    }
}

#[test]
fn vague_priors_do_not_strand_a_model_that_overflows() {
    let priors =
        [Dist::normal(0.0, 1e3), Dist::gamma(1e-3, 1e-3)].map(|prior| prior.unwrap().into());
    for shape in every_move(2) {
        let run = run(shape, &Options::default(), &priors, &mut |x, gradient| {
            let slopes = [400.0 - 100.0 * x[0].exp(), 50.0 / x[1] - 10.0];
            gradient.copy_from_slice(&slopes[..gradient.len()]);
            400.0 * x[0] - 100.0 * x[0].exp() + 50.0 * x[1].ln() - 10.0 * x[1]
        });
        run.assert_mean(&|x| x[0].exp(), 4.0, 0.01);
        run.assert_moments(1, 50.001 / 10.001, 50.001_f64.sqrt() / 10.001);
    }
}

#[test]
fn a_huge_constant_in_the_likelihood_changes_nothing_that_matters() {
    let target = Gaussian::standard(0.9, 3);
    for shape in every_move(3) {
        let run =
            run(shape, &Options::default(), &flat(3), &mut |x, g| target.log_density(x, g) - 1e11);
        assert!(run.report.converged(), "{}: {shape:?}", run.report);
        run.assert_moments(1, 0.0, 1.0);
    }
}

#[test]
fn learning_correlations_saves_most_of_the_gradients() {
    let target = Gaussian::standard(0.95, 12);
    let cost = |report: Report| report.evaluations as f64 / report.mixing.ess;
    let diagonal = Shape { metric: Metric::Diagonal, ..nuts(12) };
    let diagonal = cost(target.run(diagonal, &Options::default(), &flat(12)).report);
    for metric in [Metric::LowRank, Metric::Dense] {
        let learnt = cost(target.assert_sampled(Shape { metric, ..nuts(12) }, &flat(12)).report);
        assert!(5.0 * learnt < diagonal, "{learnt} gradients a sample, against {diagonal}");
    }
}

#[test]
fn a_few_stiff_directions_are_found_among_more_parameters_than_points() {
    const DIM: usize = 150;
    let options = Options { warmup: 300, draws: 300, ..Options::default() };
    let run = run(
        Shape { chains: 2, ..nuts(DIM) },
        &options,
        &each(Dist::normal(0.0, 1.0), DIM),
        &mut |x, gradient| {
            let sum: f64 = x.iter().sum();
            gradient.fill(-1e4 * sum);
            -0.5e4 * sum * sum
        },
    );
    run.assert_mean(&|x| 1e4 * x.iter().sum::<f64>().powi(2), 1.0, 0.15);
    run.assert_mean(&|x| x.iter().map(|x| x * x).sum(), 149.0, 2.0);
    assert!(run.infos.iter().all(|info| info.steps < 64));
}
