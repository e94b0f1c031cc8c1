//! Why a study stops.

use crate::fixture::{Case, RIPPLE_GOALS, cube, ripples, small, within};
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Shape, Stop};
use emuq::rng::Stream;

#[test]
fn an_unreachable_target_leaves_nothing_and_the_cutoff_is_not_raised() {
    let mut case =
        Case::usual(small(1, 1, 4, 12), &[Goal::value(-1.0, 0.1)]).run(&|x, _| vec![x[0] * x[0]]);
    let (results, before) = (case.results(), case.block.clone());
    let summary = results.summary();
    assert_eq!((summary.stop, summary.volume, summary.matches), (Stop::Empty, 0.0, 0));
    assert!((summary.least_implausibility - 10.0).abs() < 0.3, "{summary}");
    assert!(results.samples().is_empty() && results.closest()[0].abs() < 0.05);
    let conflicts: Vec<_> = results.conflicts().collect();
    assert!(
        conflicts.len() == 1
            && (conflicts[0].discrepancy - (1.0_f64 / 9.0 - 0.01).sqrt()).abs() < 0.01
    );
    assert!(!case.step(&|_, _| unreachable!()) && case.block == before);
}

#[test]
fn an_empty_study_stays_empty_when_it_is_given_more_waves() {
    let (goals, square) = ([Goal::value(-1.0, 0.1)], |x: &[f64], _: &mut Stream| vec![x[0] * x[0]]);
    for waves in 1..=4 {
        let mut old = Case::usual(small(1, 1, waves, 20), &goals).run(&square);
        let runs = old.results().summary().runs;
        // The last shape has no room for the old waves, which become wave 0.
        let merged = Shape { imported: runs, ..small(1, 1, 3, 10) };
        for shape in [small(1, 1, waves + 1, 20), small(1, 1, waves + 2, 20), merged] {
            let mut new = Case::usual(shape, &goals);
            new.open().0.adopt(&old.results()).unwrap();
            old = new.run(&|_, _| panic!("a study of {waves} waves went on"));
            let summary = old.results().summary();
            assert_eq!((summary.stop, summary.runs), (Stop::Empty, runs));
            assert!((summary.least_implausibility - 10.0).abs() < 0.3, "{summary}");
        }
    }
}

#[test]
fn only_the_targets_in_conflict_are_named_and_their_discrepancies_reconcile_them() {
    let simulator = |x: &[f64], _: &mut Stream| vec![x[0] + x[1], x[2], 2.0 * (x[0] + x[1])];
    let mut goals = [Goal::value(0.5, 0.02), Goal::value(0.3, 0.01), Goal::value(-1.0, 0.04)];
    let case = Case::usual(small(3, 3, 3, 20), &goals).run(&simulator);
    let conflicts: Vec<_> = case.results().conflicts().collect();
    assert!(conflicts.iter().map(|conflict| conflict.output).eq([0, 2]), "{conflicts:?}");
    let at_closest = simulator(case.results().closest(), &mut Stream::new(0, 0));
    for (factor, reconciled) in [(0.95, false), (1.05, true)] {
        conflicts
            .iter()
            .for_each(|found| goals[found.output].discrepancy = factor * found.discrepancy);
        let mut again = Case::usual(small(3, 3, 3, 20), &goals);
        again.open().0.adopt(&case.results()).unwrap();
        assert_eq!(again.run(&simulator).results().summary().stop != Stop::Empty, reconciled);
        assert_eq!(within(&goals, &at_closest), reconciled);
    }
}

#[test]
fn a_target_far_beyond_the_first_runs_is_not_given_up() {
    let peak = |x: &[f64], _: &mut Stream| {
        vec![1.0 / (0.001 + (x[0] - 0.31).powi(2) + (x[1] + 0.43).powi(2))]
    };
    let mut case = Case::usual(small(2, 1, 4, 20), &[Goal::at_least(700.0)]).run(&peak);
    assert!(case.results().summary().matches > 0, "{}", case.results().summary());
    assert!(
        case.results().check(1, 0).unwrap().relaxed && !case.results().check(4, 0).unwrap().relaxed
    );
    assert_eq!(case.keeps(&[0.31, -0.43]), 1.0);
}

#[test]
fn a_study_stops_at_the_first_wave_that_brings_enough_matches() {
    let options = Options { matches: 20, ..Options::default() };
    let case = Case::new(small(3, 2, 9, 20), options, &cube(3), &RIPPLE_GOALS).run(&ripples);
    let summary = case.results().summary();
    let last = case.results().wave(summary.waves).unwrap();
    assert!(
        summary.stop == Stop::Matches && (20..20 + last.matches).contains(&summary.matches),
        "{summary}"
    );
}

#[test]
fn a_study_stops_when_its_emulators_are_as_good_as_they_get_unless_told_not_to() {
    for (stop_early, ending) in [(true, (Stop::Settled, 3)), (false, (Stop::Budget, 5))] {
        let (options, goals) =
            (Options { stop_early, ..Options::default() }, [Goal::value(0.0, 0.2)]);
        let case =
            Case::new(small(2, 1, 5, 12), options, &cube(2), &goals).run(&|x, _| vec![x[0] + x[1]]);
        assert_eq!((case.results().summary().stop, case.results().summary().waves), ending);
    }
}

#[test]
fn a_study_of_integers_stops_when_it_has_run_every_point_that_is_left() {
    let (priors, goals) =
        ([Dist::discrete_uniform(1.0, 20.0).unwrap(); 2], [Goal::value(8.0, 0.1)]);
    let case = Case::new(small(2, 1, 4, 20), Options::default(), &priors, &goals)
        .run(&|x, _| vec![x[0] + x[1]]);
    let summary = case.results().summary();
    assert!(
        (summary.stop, summary.matches) == (Stop::Settled, 7) && summary.runs <= 27,
        "{summary}"
    );
}

#[test]
fn a_simulator_that_always_fails_ends_the_study_and_rules_nothing_out() {
    let case =
        Case::usual(small(2, 2, 4, 20), &RIPPLE_GOALS).run(&|_, _| vec![f64::NAN, f64::INFINITY]);
    let summary = case.results().summary();
    assert_eq!((summary.stop, summary.runs, summary.failed), (Stop::Failed, 20, 20));
    assert!((summary.volume - 1.0).abs() < 1e-9, "{summary}");
}
