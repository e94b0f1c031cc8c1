//! The Nile's posterior and evidence, against quadrature over the Kalman filter.

use super::{Fit, Model, Problem, with_nile, years};
use crate::models::nile;
use crate::support::{Moments, Row, table};
use emuq::dist::Dist;
use emuq::protocol::Outcome;
use emuq::state_space::sampler::{Options, Shape};

fn exact(series: &str, count: u64) -> Row {
    let is_wanted = |row: &Row| row.text("series") == series && row.number("count") == count as f64;
    table("nile_posterior").into_iter().find(is_wanted).unwrap()
}

fn solve(series: &str, shape: Shape, options: Options) -> Fit {
    with_nile(series, shape, options, |problem| problem.solve())
}

#[track_caller]
fn assert_posterior(fit: &Fit, exact: &Row) {
    let [r, q] = ["log_obs_var", "log_level_var"]
        .map(|name| ["mean", "sd"].map(|figure| exact.number(&format!("{name}_{figure}"))));
    let scores = |x: &[f64]| [(x[0].ln() - r[0]) / r[1], (x[1].ln() - q[0]) / q[1]];
    assert!(fit.report.effective_draws > 150.0, "{:?}", fit.report);
    for axis in 0..2 {
        fit.assert_mean(|x| scores(x)[axis], 0.0);
        fit.assert_mean(|x| scores(x)[axis].powi(2), 1.0);
    }
    fit.assert_mean(|x| scores(x).iter().product(), exact.number("log_correlation"));
}

#[test]
fn smc2_gives_the_posterior_and_the_evidence_of_each_series() {
    for (series, count) in [("full", 10), ("full", 25), ("gaps", 100)] {
        let (fit, exact) =
            (solve(series, Shape::smc2(2, 1000), years(count)), exact(series, count));
        fit.assert_evidence(exact.number("log_evidence"), 0.05);
        assert_posterior(&fit, &exact);
    }
}

#[test]
fn smc2_gives_the_bayes_factor_of_a_moving_level_over_a_constant_one() {
    let exact = exact("full", 100);
    let moving = solve("full", Shape::smc2(2, 1000), years(100));
    // A state that never moves defeats a filter, so the constant level is a parameter.
    let (flows, shape) = (nile::flows("full"), Shape { most_particles: 1, ..Shape::smc2(2, 1000) });
    let model: Model<'_> = &|theta, request| {
        let gap = flows[request.time as usize].unwrap() - theta[1];
        request.output.fill(nile::log_normal(gap, theta[0]));
        Outcome::Ok
    };
    let priors =
        &[Dist::inverse_gamma(3.0, 30000.0), Dist::normal(1000.0, 200.0)].map(Result::unwrap);
    let constant = Problem { shape, options: years(100), priors, model }.solve();
    assert_posterior(&moving, &exact);
    moving.assert_evidence(exact.number("log_evidence"), 0.05);
    constant.assert_evidence(exact.number("constant_log_evidence"), 0.05);
    let [a, b] = [moving.report, constant.report];
    let gap = a.log_evidence - b.log_evidence - exact.number("log_bayes_factor");
    assert!(gap.abs() < 4.5 * a.log_error.hypot(b.log_error));
}

#[test]
fn too_few_particles_leave_the_target_alone_whether_or_not_they_are_raised() {
    let (exact, options) = (exact("full", 50), Options { particles: 8, ..years(50) });
    let raised = solve("full", Shape::smc2(2, 1000), options);
    assert!(raised.report.particles > 16 && raised.report.noise < 1.2, "{:?}", raised.report);
    raised.assert_evidence(exact.number("log_evidence"), 0.05);
    assert_posterior(&raised, &exact);

    let fixed = solve("full", Shape { most_particles: 8, ..Shape::smc2(2, 4000) }, options);
    let report = fixed.report;
    assert!((report.log_evidence - exact.number("log_evidence")).abs() < 4.5 * report.log_error);
    fixed.assert_mean(|x| x[1].ln(), exact.number("log_level_var_mean"));
    assert!(!report.converged && report.to_string().contains("With 8 particles"), "{report}");
}

#[test]
fn pmmh_gives_the_posterior_with_the_particles_that_make_the_noise_about_one() {
    let fit = solve("full", Shape::pmmh(2, 500), Options { particles: 4, ..years(100) });
    // The variance is about 90 over the particles.
    assert!((48..200).contains(&fit.report.particles) && fit.report.converged, "{:?}", fit.report);
    assert_posterior(&fit, &exact("full", 100));
}

#[test]
fn filters_in_the_block_give_the_same_answers() {
    let (exact, options) = (exact("full", 25), Options { particles: 8, ..years(25) });
    let held = |shape| Shape { states: 1, most_particles: 128, ..shape };
    for quasi in [false, true] {
        let fit = solve("full", Shape { quasi, ..held(Shape::smc2(2, 1000)) }, options);
        fit.assert_evidence(exact.number("log_evidence"), 0.05);
        assert_posterior(&fit, &exact);
    }
    assert_posterior(&solve("full", held(Shape::pmmh(2, 300)), options), &exact);
}

/// Runs many seeds, and checks that the evidence is unbiased and that its stated error is honest.
fn assert_honest(seeds: u64, shape: Shape, options: Options) {
    let exact = exact("full", options.times);
    let fits: Vec<_> =
        (0..seeds).map(|seed| solve("full", shape, Options { seed, ..options })).collect();
    let gap = |fit: &Fit| fit.report.log_evidence - exact.number("log_evidence");
    let mean = |of: &dyn Fn(&Fit) -> f64| Moments::of(fits.iter().map(of)).mean;
    let log_q = |fit: &Fit| Moments::of(fit.draws[1..].iter().step_by(2).map(|q| q.ln())).mean;
    let q_score = |fit: &Fit| {
        let error = exact.number("log_level_var_sd") / fit.report.effective_draws.sqrt();
        (log_q(fit) - exact.number("log_level_var_mean")) / error
    };
    let scores = mean(&|fit| (gap(fit) / fit.report.log_error).powi(2)).sqrt();
    println!(
        "{} years, population {}, {} to {:.0} particles: bias {:.4}, error {:.4}, stated {:.4}, RMS score \
         {scores:.2} ({:.2} for log Q), coverage {:.3}, converged {:.2}, restarts {:.2}, {:.1e} steps",
        options.times,
        shape.chains * shape.length,
        options.particles,
        mean(&|fit| fit.report.particles as f64),
        mean(&gap),
        mean(&|fit| gap(fit).powi(2)).sqrt(),
        mean(&|fit| fit.report.log_error),
        mean(&|fit| q_score(fit).powi(2)).sqrt(),
        mean(&|fit| f64::from(gap(fit).abs() < 1.96 * fit.report.log_error)),
        mean(&|fit| f64::from(fit.report.converged)),
        mean(&|fit| fit.report.restarts as f64),
        mean(&|fit| fit.report.steps),
    );
    crate::checks::assert_mean(fits.iter().map(|fit| gap(fit).exp()), 1.0);
    assert!((scores - 1.0).abs() < 4.5 / (2.0 * seeds as f64).sqrt(), "RMS score {scores}");
}

#[test]
fn the_error_of_the_evidence_is_honest() {
    assert_honest(100, Shape::smc2(2, 200), Options { particles: 8, ..years(10) });
}

#[test]
#[ignore = "takes minutes: make state-space-coverage"]
fn the_error_of_the_evidence_is_honest_in_longer_runs() {
    let few = Options { particles: 8, ..years(50) };
    assert_honest(100, Shape::smc2(2, 300), few);
    assert_honest(100, Shape { most_particles: 8, ..Shape::smc2(2, 1000) }, few);
    assert_honest(100, Shape::smc2(2, 1000), years(100));
}
