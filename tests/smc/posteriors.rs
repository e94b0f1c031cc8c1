//! The tempered schedule.

use crate::checks::{LIMIT, assert_refused, assert_share};
use crate::problems::{self, BAYES, Problem, Run, cube, log_normal};
use crate::support::{Moments, assert_close};
use emuq::dist::{Dist, Marginal};
use emuq::protocol::{AskTell, Ending, Outcome};
use emuq::smc::{Options, Shape, Smc};
use emuq::target::Potential;
use emuq::{Workspace, design};

#[test]
fn the_reference_problems_have_their_evidence_and_the_weights_of_their_modes() {
    for (problem, negative) in problems::reference() {
        let run = problem.checked_run(0.02);
        assert!(run.report.evaluations < 60_000, "{}: {:?}", problem.name, run.report);
        if let Some(share) = negative {
            assert_share(run.mean(|x| f64::from(x[0] < 0.0)), run.worth(), share);
        }
    }
}

#[test]
fn a_likelihood_with_flat_parts_gives_its_evidence_and_ends() {
    let run = problems::strip(1.0).checked_run(0.02);
    assert_share(run.mean(|x| f64::from(x[0] < 0.2)), run.worth(), 5.0 / 7.0);
    let run = problems::strip(0.0).checked_run(0.02);
    assert!(run.draws.iter().all(|x| x[0] < 0.2));

    let constant = Problem::new("constant", cube(2, 0.0, 1.0), BAYES, 0.0, |_| 0.0).run(1).report;
    assert_eq!((constant.log_evidence, constant.log_error, constant.converged), (0.0, 0.0, true));
}

#[test]
fn a_start_with_no_finite_density_is_an_error_that_says_so() {
    for (answer, cause) in
        [(f64::NEG_INFINITY, "no start has a finite"), (f64::NAN, "failed at all")]
    {
        let problem = Problem::new("nothing", cube(2, 0.0, 1.0), BAYES, 0.0, move |_| answer);
        assert_refused(problem.try_run(200, Options::default()), cause);
    }
}

#[test]
fn a_conjugate_posterior_has_its_moments_at_any_power() {
    for power in [0.25, 1.0, 3.0] {
        let variance = 0.09 / power;
        let constant =
            power * log_normal(&[0.0], 0.0, 0.3) - log_normal(&[0.0], 0.0, f64::sqrt(variance));
        let log_evidence = 4.0 * (constant + log_normal(&[1.0], 0.0, (1.0 + variance).sqrt()));
        let run =
            Problem { target: Potential::Tempered(power), log_evidence, ..problems::conjugate(4) }
                .checked_run(0.01);
        let (mean, sd) = (1.0 / (1.0 + variance), (variance / (1.0 + variance)).sqrt());
        let error = LIMIT / (run.worth() as f64).sqrt();
        assert_close(run.mean(|x| (x[0] - mean) / sd), 0.0, error);
        assert_close(run.mean(|x| ((x[3] - mean) / sd).powi(2)), 1.0, 2_f64.sqrt() * error);
    }
}

#[test]
fn every_family_of_prior_gives_the_evidence_and_mean_of_quadrature() {
    let likelihood = |x: f64| log_normal(&[x], 0.8, 0.15);
    for prior in problems::families() {
        let grid = (0..20_000).map(|at| prior.quantile((f64::from(at) + 0.5) / 2e4));
        let [mass, first] = grid.fold([0.0; 2], |[mass, first], x| {
            let weight = likelihood(x).exp() / 2e4;
            [mass + weight, first + weight * x]
        });
        let name = format!("{prior:?}");
        let run = Problem::new(&name, vec![prior], BAYES, mass.ln(), move |x| likelihood(x[0]))
            .checked_run(0.03);
        assert_close(run.mean(|x| x[0]), first / mass, LIMIT * 0.15 / (run.worth() as f64).sqrt());
    }
}

#[test]
fn a_prior_whose_draws_round_to_its_limits_keeps_its_evidence() {
    // The mean of x^k under beta(a, a).
    let exact = (0..8).map(|k| ((0.05 + f64::from(k)) / (0.1 + f64::from(k))).ln()).sum();
    let priors = vec![Dist::beta(0.05, 0.05).unwrap()];
    Problem::new("limits", priors, BAYES, exact, |x| 8.0 * x[0].ln()).checked_run(0.03);
}

#[test]
fn a_posterior_far_in_the_tail_of_its_prior_is_reached() {
    let (priors, sd) = (vec![Dist::normal(0.0, 1.0).unwrap()], 1.0001_f64.sqrt());
    Problem::new("tail", priors, BAYES, log_normal(&[15.0], 0.0, sd), |x| {
        log_normal(x, 15.0, 0.01)
    })
    .checked_run(0.02);
}

#[test]
fn units_and_a_huge_constant_change_only_what_they_should() {
    for (shift, scale, constant) in
        [(1e6, 1e-3, 0.0), (0.0, 1e-100, 0.0), (0.0, 1e100, 0.0), (0.0, 1.0, -1e10)]
    {
        let priors = vec![
            Dist::uniform(shift - 9.0 * scale, shift + 9.0 * scale).unwrap(),
            Dist::uniform(-9.0, 9.0).unwrap(),
        ];
        let model = move |x: &[f64]| {
            constant
                + log_normal(&[(x[0] - shift) / scale, x[1] - (x[0] - shift) / scale], 0.0, 0.5)
        };
        Problem::new("units", priors, BAYES, constant - 324_f64.ln(), model).checked_run(0.01);
    }
}

#[test]
fn failed_runs_are_counted_and_rejected() {
    let priors = vec![Dist::normal(0.0, 1.0).unwrap(); 2];
    let run = Problem::new("half fails", priors, BAYES, 0.5_f64.ln(), |x| {
        if x[0] > 0.0 { f64::NAN } else { 0.0 }
    })
    .checked_run(0.02);
    assert!(run.report.failed > 2000 && run.draws.iter().all(|x| x[0] <= 0.0));
    assert!(run.report.to_string().contains("evaluations failed"));
}

#[test]
fn a_budget_is_never_passed_and_leaves_the_last_whole_population() {
    for budget in [500, 999, 1000, 1700, 3000] {
        let options = Options { budget: Some(budget), ..Options::default() };
        let Run { report, draws, .. } = problems::bananas().try_run(500, options).unwrap();
        assert!(report.evaluations <= budget && report.evaluations + 500 > budget, "{report:?}");
        assert_eq!((report.ending, report.converged, draws.len()), (Ending::Budget, false, 500));
        assert!(report.level < 1.0);
    }
}

#[test]
fn the_error_matches_the_spread_over_seeds() {
    let problem = problems::conjugate(3);
    let score = |seed| {
        let report = problem.try_run(600, Options { seed, ..Options::default() }).unwrap().report;
        (report.log_evidence - problem.log_evidence) / report.log_error
    };
    let scores = Moments::of((0..80).map(score));
    assert!(scores.z_score(0.0).abs() < LIMIT, "{scores:?}");
    assert!(scores.variance.ln().abs() < LIMIT * (2.0_f64 / 80.0).sqrt(), "{scores:?}");
}

#[test]
fn bad_options_and_answers_are_refused_by_name() {
    let (problem, usual) = (problems::conjugate(2), Options::default());
    for (options, cause) in [
        (Options { keep: 1.0, ..usual }, "keep"),
        (Options { mixing: f64::NAN, ..usual }, "mixing"),
        (Options { least_volume: 0.0, ..usual }, "least_volume"),
        (Options { budget: Some(499), ..usual }, "budget"),
    ] {
        assert_refused(problem.try_run(500, options), cause);
    }
    for (target, cause) in
        [(Potential::Tempered(0.0), "power"), (Potential::Cut(f64::NAN), "level")]
    {
        assert_refused(Problem { target, ..problems::conjugate(2) }.try_run(500, usual), cause);
    }
    assert_refused(Shape::new(0, 500).check(), "parameters");
    let answers = |smc: &mut Smc<'_>, work: &mut Workspace<'_>| {
        assert_refused(smc.answer(work, &[0.0, f64::INFINITY]), "answer 1 is inf");
        let request = smc.ask(work).unwrap().unwrap();
        assert!(request.n == 500 && request.output[0].is_nan());
        let ticket = request.ticket;
        assert_refused(smc.tell(work, ticket, 0, 1, Outcome::Missing), "missing");
    };
    problem.with((500, usual), answers).unwrap();
}

#[test]
fn a_flat_prior_is_refused_by_smc_and_by_designs() {
    let (shape, work) = (Shape::new(1, 100), &mut Workspace::new(&mut []));
    let block = &mut vec![0; shape.block_words()];
    assert_refused(
        Smc::init(block, work, shape, &Options::default(), &[Marginal::FLAT]),
        "improper",
    );
    assert_refused(design::through_priors(&[Marginal::FLAT], &mut [0.5]), "improper");
    assert_refused(Marginal::flat(0.0, 1.0), "uniform");
}
