//! Nested sampling, against known evidences and on hard inputs.

use crate::checks::{LIMIT, assert_mean, assert_refused, seeded};
use crate::problems::{Problem, Run, log_normal, run};
use crate::support::{Moments, assert_close};
use emuq::dist::{Dist, Marginal};
use emuq::nested::{Nested, Options, Search, Shape, Verdict};
use emuq::protocol::{AskTell, Ending};
use emuq::{Workspace, target::Draws};
use proptest::prelude::*;

fn options(search: Search, seed: u64) -> Options {
    Options { search, seed, ..Options::default() }
}

fn unit_square(options: Options, log_likelihood: &dyn Fn(&[f64]) -> f64) -> emuq::Result<Run> {
    run(Shape::with_live(2, 100), &options, &[Dist::uniform(0.0, 1.0)?; 2], log_likelihood)
}

fn bump(x: &[f64]) -> f64 {
    log_normal(x, 0.5, 0.05)
}

#[track_caller]
fn assert_evidence(run: &Run, expected: f64) {
    let report = run.report;
    assert!(
        (report.log_evidence - expected).abs() < LIMIT * report.error,
        "{expected}: {report:?}"
    );
}

/// Over seeds, the log evidence and the mass are unbiased, and the stated error is the true one.
#[track_caller]
fn assert_calibrated(problem: &Problem, live: usize, search: Search, seeds: u64) {
    let shape = Shape::with_live(problem.dim(), live);
    let runs: Vec<_> = (0..seeds).map(|seed| problem.run(shape, options(search, seed))).collect();
    let score = |run: &Run| (run.report.log_evidence - problem.log_evidence) / run.report.error;
    assert_mean(runs.iter().map(score), 0.0);
    let rms = (runs.iter().map(|run| score(run).powi(2)).sum::<f64>() / seeds as f64).sqrt();
    assert!(rms.ln().abs() < LIMIT / (2.0 * seeds as f64).sqrt(), "{}: {rms}", problem.name);
    assert_mean(runs.iter().map(|run| problem.mass_below(run)), problem.below.1);
}

#[test]
fn the_reference_problems_have_their_evidence_information_and_modes() {
    for (problem, information) in [
        (Problem::gaussian_box(), 8.8365),
        (Problem::eggbox(), 6.1395),
        (Problem::two_modes(2, 0.5), 2.9305),
        (Problem::two_modes(5, 0.5), 8.0767),
    ] {
        let found = problem.run(Shape::new(problem.dim()), Options::default());
        assert_evidence(&found, problem.log_evidence);
        assert!((found.report.information - information).abs() < LIMIT * found.report.error);
        assert_close(found.report.error / (information / 450.0).sqrt(), 1.0, 0.2);
        let (mass, size) = (problem.below.1, found.report.effective);
        // The dead points' own weights are as noisy again as drawing from them.
        let error = (2.0 * mass * (1.0 - mass) / size).sqrt();
        assert!((problem.mass_below(&found) - mass).abs() < LIMIT * error, "{}", problem.name);
        assert!(found.report.calls < 40_000 && size > 700.0, "{:?}", found.report);
    }
}

#[test]
fn stated_errors_are_true_with_either_search() {
    assert_calibrated(&Problem::bananas(2), 100, Search::Ellipsoids, 60);
    assert_calibrated(&Problem::two_modes(2, 0.5), 60, Search::Slices, 30);
}

#[test]
fn chains_travel_the_length_of_very_thin_curves() {
    let problem = Problem::parabolas(8, 200.0);
    let found = problem.run(Shape::with_live(8, 200), options(Search::Slices, 0));
    assert_evidence(&found, problem.log_evidence);
    // Each pair's first parameter is a standard normal. Weights are as noisy again as drawing.
    let error = (2.0 / found.report.effective).sqrt();
    for axis in (0..8).step_by(2) {
        let along = Moments::of(found.draws[axis..].iter().step_by(8).copied());
        assert!(along.mean.abs() < LIMIT * error, "{along:?}");
        assert!((along.variance - 1.0).abs() < LIMIT * error * 2_f64.sqrt(), "{along:?}");
    }
}

#[test]
fn thirty_correlated_parameters_take_slice_moves() {
    let problem = Problem::chain(30);
    let found =
        problem.run(Shape::with_live(30, 100), Options { steps: Some(90), ..Options::default() });
    assert_evidence(&found, problem.log_evidence);
    assert!(found.report.slice_calls > found.report.calls / 2);
}

#[test]
fn plateaus_have_their_evidence_and_mass() {
    for search in [Search::Ellipsoids, Search::Slices] {
        for (width, outside) in [(0.2, 1.0), (0.2, 0.0), (0.01, 0.1), (0.01, 0.0)] {
            assert_calibrated(&Problem::strip(width, outside), 50, search, 40);
        }
    }
    assert_close(Problem::strip(0.2, 1.0).log_evidence, 1.029_619, 1e-6);
}

#[test]
fn a_constant_likelihood_is_its_own_evidence() {
    for height in [0.0, -3e300, 1e300] {
        let Run { report, draws } = unit_square(Options::default(), &|_| height).unwrap();
        assert_eq!(
            (report.log_evidence, report.error, report.verdict),
            (height, 0.0, Verdict::Sound)
        );
        assert!(draws.iter().any(|&x| x != draws[0]));
    }
}

#[test]
fn a_likelihood_that_is_nowhere_above_zero_is_an_error() {
    assert_refused(unit_square(Options::default(), &|_| f64::NEG_INFINITY), "and 0 of them failed");
    assert_refused(unit_square(Options::default(), &|_| f64::NAN), "and 10000 of them failed");
    assert_refused(unit_square(Options::default(), &|_| f64::INFINITY), "below infinity");
}

#[test]
fn failures_are_counted_and_reported() {
    let half = |x: &[f64]| if x[0] < 0.5 { bump(x) } else { f64::NAN };
    let found = unit_square(Options::default(), &half).unwrap();
    assert_evidence(&found, 0.5_f64.ln());
    assert!(found.report.verdict == Verdict::Failures && found.report.failures > 50);
    assert!(found.draws.iter().step_by(2).all(|&x| x < 0.5));
}

#[test]
fn integers_are_summed_over() {
    let priors =
        [Dist::discrete_uniform(1.0, 40.0).unwrap(), Dist::discrete_uniform(0.0, 1.0).unwrap()];
    let height = |x: &[f64]| log_normal(&x[..1], 20.0, 2.0) + x[1];
    let expected = ((1.0 + 1_f64.exp()) / 80.0).ln();
    for search in [Search::Ellipsoids, Search::Slices] {
        let one = |seed| run(Shape::with_live(2, 50), &options(search, seed), &priors, &height);
        assert_mean((0..30).map(|seed| one(seed).unwrap().report.log_evidence), expected);
    }
}

#[test]
fn uneven_ranks_are_reported_and_even_ones_seldom_are() {
    let sound = |seed| unit_square(options(Search::Automatic, seed), &bump).unwrap().report.verdict;
    assert!((0..100).filter(|&seed| sound(seed) != Verdict::Sound).count() <= 5);
    // A likelihood that drifts upwards puts each new point too high.
    let calls = std::cell::Cell::new(0.0_f64);
    let drifting = |x: &[f64]| bump(x) + 0.002 * calls.replace(calls.get() + 1.0).min(2000.0);
    let report = unit_square(Options::default(), &drifting).unwrap().report;
    assert!(report.verdict == Verdict::Uneven && report.to_string().contains("may be biased"));
}

#[test]
fn a_posterior_past_the_digits_of_the_cube_is_reported() {
    let priors = [Dist::normal(0.0, 1.0).unwrap()];
    let far = |mean| {
        run(Shape::with_live(1, 50), &Options::default(), &priors, &|x| log_normal(x, mean, 0.01))
    };
    assert_eq!(far(12.0).unwrap().report.verdict, Verdict::Unresolved);
    for mean in [6.0, -12.0] {
        assert_evidence(&far(mean).unwrap(), log_normal(&[mean], 0.0, 1.0001_f64.sqrt()));
    }
}

#[test]
fn a_budget_is_kept_and_leaves_a_fair_estimate() {
    for search in [Search::Ellipsoids, Search::Slices] {
        let limited = Options { budget: Some(333), steps: Some(2), ..options(search, 0) };
        let report = unit_square(limited, &bump).unwrap().report;
        assert_eq!(
            (report.calls, report.ending, report.verdict),
            (333, Ending::Budget, Verdict::Unfinished)
        );
    }
    // This one ends part of the way through a plateau.
    let strip = Problem::strip(0.2, 1.0);
    let cut = |seed| Options { budget: Some(150), seed, ..Options::default() };
    let evidence = |seed| strip.run(Shape::with_live(2, 100), cut(seed)).report.log_evidence.exp();
    assert_mean((0..200).map(evidence), 2.8);
}

#[test]
fn memory_for_few_draws_still_gives_the_posterior() {
    let (shape, priors) =
        (Shape { draws: 3, ..Shape::with_live(1, 30) }, [Dist::normal(0.0, 1.0).unwrap()]);
    let first =
        |seed| run(shape, &options(Search::Automatic, seed), &priors, &|x| log_normal(x, 1.0, 0.5));
    let draws: Vec<_> = (0..600).map(|seed| first(seed).unwrap().draws[0]).collect();
    crate::checks::assert_mean_and_sd(&draws, 0.8, 0.2_f64.sqrt());
}

#[test]
fn bad_starts_and_answers_are_refused() {
    let (shape, usual) = (Shape::with_live(1, 20), Options::default());
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let (flat, priors) =
        (Marginal::flat(0.0, f64::INFINITY).unwrap(), [Dist::normal(0.0, 1.0).unwrap()]);
    assert_refused(Nested::init(&mut block, shape, &usual, &[flat]), "proper");
    assert_refused(Nested::init(&mut block, Shape::with_live(1, 5), &usual, &priors), "live is 5");
    for (options, cause) in [
        (Options { tolerance: f64::NAN, ..usual }, "tolerance"),
        (Options { steps: Some(0), ..usual }, "steps"),
        (Options { budget: Some(19), ..usual }, "budget is 19"),
    ] {
        assert_refused(Nested::init(&mut block, shape, &options, &priors), cause);
    }
    let mut nested = Nested::init(&mut block, shape, &usual, &priors).unwrap();
    assert_refused(nested.copy_draws(&mut [0.0]), "only 0 draws");
    assert_refused(nested.answer(&mut Workspace::new(&mut scratch), &[f64::INFINITY]), "answer 0");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn units_and_a_huge_constant_change_only_what_they_should(seed: u64, power in -500..500) {
        let (scale, options) = (2_f64.powi(power), options(Search::Automatic, seed));
        // Rounding first makes the sum with the constant exact.
        let rounded = |x: &[f64]| (bump(x) * 1024.0).round() / 1024.0;
        let plain = unit_square(options, &rounded).unwrap();
        let moved = |x: &[f64]| rounded(&[x[0] / scale, x[1] / scale]) - 1e12;
        let priors = [Dist::uniform(0.0, scale).unwrap(); 2];
        let found = run(Shape::with_live(2, 100), &options, &priors, &moved).unwrap();
        prop_assert!((found.report.log_evidence + 1e12 - plain.report.log_evidence).abs() < 2e-4);
        prop_assert_eq!((found.report.error, found.report.calls), (plain.report.error, plain.report.calls));
    }

    #[test]
    fn any_small_run_ends_with_a_report(
        seed: u64, dim in 1_usize..5, spare in 0_usize..20, batch in 1_usize..40, slices: bool,
        grain in -3..6,
    ) {
        let shape = Shape { dim, live: 2 * dim + 8 + spare, draws: 1 + spare, batch };
        let search = if slices { Search::Slices } else { Search::Ellipsoids };
        let stepped = |x: &[f64]| (bump(x) * 10_f64.powi(grain)).floor() / 10_f64.powi(grain);
        let priors = vec![Dist::beta(1.0, 2.0).unwrap(); dim];
        let report = run(shape, &Options { steps: Some(4), ..options(search, seed) }, &priors, &stepped).unwrap().report;
        prop_assert!(report.ending == Ending::Complete && (report.log_evidence + report.error).is_finite());
    }
}
