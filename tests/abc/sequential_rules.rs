//! ABC-SMC's budget, resumption, giving up, awkward simulators and refusals.

use crate::checks::{assert_refused, seeded};
use crate::models::{CUBIC_OBSERVED, cubic, cubic_prior};
use crate::sequential::{Model, Run, assert_uniform, noisy, within};
use emuq::abc::sequential::{Options, Scaling};
use emuq::abc::{Distance, GAVE_UP};
use emuq::dist::Dist;
use emuq::protocol::Ending;
use proptest::proptest;

fn square() -> [Dist; 2] {
    [Dist::uniform(-1.0, 1.0).unwrap(); 2]
}

#[test]
fn a_budget_that_ends_early_gives_a_whole_population_at_the_tolerance_that_it_states() {
    let options = Options { budget: Some(6000), distance: Distance::Maximum, ..within(1e-4) };
    let mut run =
        Run::finished(1000, options, (&square(), &[0.0; 2]), &mut |request, _| noisy(request, 0.0));
    let report = run.report();
    let reached = report.last.tolerance;
    assert_eq!((report.ending, report.simulations, report.draws), (Ending::Budget, 6000, 1000));
    assert!(report.to_string().contains(&format!("a tolerance of {reached:.3e}")) && reached < 0.3);
    assert_uniform(&run.draws(1), -reached, reached);
    run.assert_evidence(reached * reached);

    // Down to a tolerance that it had passed over, and then to the first aim.
    for tolerance in [0.999 * reached, 1e-4] {
        run.resume(Some(tolerance), None).unwrap();
        run.solve(&mut |request, _| noisy(request, 0.0)).unwrap();
        assert_eq!(
            (run.report().ending, run.report().last.tolerance),
            (Ending::Complete, tolerance)
        );
        assert_uniform(&run.draws(0), -tolerance, tolerance);
        run.assert_evidence(tolerance * tolerance);
    }
}

#[test]
fn with_no_tolerance_a_budget_that_hardly_leaves_the_prior_is_not_complete() {
    for (budget, ending) in [(300, Ending::Budget), (3000, Ending::Complete)] {
        let options = Options { budget: Some(budget), ..Options::default() };
        let model: Model<'_> = &mut |request, _| noisy(request, 0.01);
        let report = Run::finished(200, options, (&square(), &[0.0; 2]), model).report();
        assert_eq!((report.ending, report.draws), (ending, 200), "{report}");
        assert_eq!(report.to_string().contains("lean to the prior"), ending == Ending::Budget);
    }
}

#[test]
fn a_finished_run_goes_on_to_another_tolerance_with_the_runs_that_it_has() {
    let mut run = Run::cubic(4000, within(2.5));
    let before = run.report().simulations;
    for (case, tolerance) in [("eps1", 1.0), ("eps5", 5.0)] {
        run.resume(Some(tolerance), None).unwrap();
        run.solve(&mut |request, _| cubic(request)).unwrap();
        run.assert_is_cubic(case);
        let afresh = Run::cubic(4000, within(1.0)).report().simulations;
        assert!(tolerance > 1.0 || run.report().simulations - before < afresh);
    }
}

#[test]
fn a_tolerance_given_on_resuming_is_in_the_reported_scales() {
    let options = Options { budget: Some(8000), distance: Distance::Maximum, ..Options::default() };
    let mut run =
        Run::finished(1000, options, (&square(), &[0.0; 2]), &mut |request, _| noisy(request, 0.0));
    let (tolerance, scale) =
        (0.3 * run.report().last.tolerance, run.abc().population().scale.to_vec());
    run.resume(Some(tolerance), None).unwrap();
    run.solve(&mut |request, _| noisy(request, 0.0)).unwrap();
    assert_eq!(run.abc().population().scale, scale);
    assert_uniform(&run.draws(0), -tolerance * scale[0], tolerance * scale[0]);
    run.assert_evidence(tolerance * tolerance * scale[0] * scale[1]);
}

#[test]
fn giving_up_changes_no_draw_and_is_not_a_failure() {
    let options = Options { scale: &[0.5, 2.0], ..within(0.1) };
    let [mut patient, mut hasty] = [false, true].map(|hasty| {
        Run::finished(300, options, (&square(), &[0.0; 2]), &mut |request, threshold| {
            noisy(request, 0.1);
            for y in request.output.chunks_mut(2) {
                if hasty && y[0].abs() / threshold.scale[0] > threshold.distance {
                    y.copy_from_slice(&[GAVE_UP, f64::NAN]);
                }
            }
        })
    });
    assert_eq!(patient.abc().population(), hasty.abc().population());
    let report = hasty.report();
    assert!(report.failed == 0 && report.gave_up > report.simulations / 4);
}

#[test]
fn units_change_only_what_they_should() {
    for (shift, unit) in [(1e6, 1e-3), (0.0, 1e-100), (0.0, 1e100)] {
        let priors = [Dist::uniform(shift - unit, shift + unit).unwrap(); 2];
        let options = Options { distance: Distance::Maximum, ..within(0.01 * unit) };
        let mut run = Run::finished(1000, options, (&priors, &[shift; 2]), &mut |request, _| {
            noisy(request, 0.0)
        });
        assert_uniform(&run.draws(0), shift - 0.01 * unit, shift + 0.01 * unit);
        run.assert_evidence(1e-4);
    }
}

#[test]
fn a_prior_whose_draws_round_to_its_limit_keeps_its_evidence() {
    let (prior, options) = ([Dist::beta(0.05, 0.05).unwrap()], within(1e-6));
    let mut run =
        Run::finished(2000, options, (&prior, &[1.0]), &mut |request, _| noisy(request, 0.0));
    run.assert_evidence(prior[0].cdf(1e-6));
}

#[test]
fn a_simulator_that_is_constant_or_always_fails_ends_and_says_so() {
    let with = |value: f64| {
        let options = Options { budget: Some(30_000), ..within(0.5) };
        let mut run = Run::start(100, options, &cubic_prior(), &CUBIC_OBSERVED).unwrap();
        (run.solve(&mut |request, _| request.output.fill(value)), run)
    };
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_refused(with(value).0, "simulations failed");
    }
    for (value, ending, tolerance) in [(2.0, Ending::Complete, 0.5), (5.0, Ending::Budget, 3.0)] {
        let mut run = with(value).1;
        assert_eq!((run.report().ending, run.report().last.tolerance), (ending, tolerance));
        assert_uniform(&run.draws(0), -10.0, 10.0);
    }
    let report = with(GAVE_UP).1.report();
    assert_eq!((report.ending, report.draws, report.gave_up), (Ending::Budget, 0, 30_000));
}

#[test]
fn bad_options_are_refused_by_name() {
    for (options, cause) in [
        (within(-1.0), "tolerance"),
        (within(f64::NAN), "tolerance"),
        (Options { scaling: Scaling::Adaptive, ..within(1.0) }, "adaptive scaling"),
        (Options { keep: 1.0, ..within(1.0) }, "keep"),
        (Options { budget: Some(999), ..within(1.0) }, "budget is 999"),
        (Options { scale: &[0.0], ..within(1.0) }, "scale"),
        (Options { scale: &[1.0], scaling: Scaling::Prior, ..within(1.0) }, "no use"),
        (Options { distance: Distance::User, ..within(1.0) }, "observed"),
    ] {
        assert_refused(Run::start(1000, options, &cubic_prior(), &CUBIC_OBSERVED), cause);
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 60, ..seeded() })]

    #[test]
    fn any_run_keeps_to_its_budget_and_its_population_is_as_described(
        draws in 1..400_usize,
        budget in 400..8000_u64,
        tolerance in proptest::option::of(0.0..1.0),
        grain in 1e-3..0.5_f64,
        seed in 0..1000_u64,
    ) {
        let options = Options { tolerance, budget: Some(budget), seed, ..Options::default() };
        let mut run = Run::finished(draws, options, (&square(), &[0.0; 2]), &mut |request, _| {
            noisy(request, 0.2);
            request.output.iter_mut().for_each(|y| *y = (*y / grain).round() * grain);
        });
        let (report, abc) = (run.report(), run.abc());
        let held = abc.population();
        assert!(report.simulations <= budget && report.draws == draws);
        assert!(report.last.effective > draws as f64 - 0.02);
        assert!((held.weights.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        for (y, &distance) in held.summaries.chunks(2).zip(held.distances) {
            let expected = (y[0] / held.scale[0]).hypot(y[1] / held.scale[1]);
            assert!((distance - expected).abs() <= 1e-12 * expected);
            assert!(distance <= report.last.tolerance);
        }
    }
}
