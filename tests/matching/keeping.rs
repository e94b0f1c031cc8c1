//! A study finds matches, and keeps those that it does not find.

use crate::fixture::{Case, RIPPLE_GOALS, cube, pool, ripples, small, true_matches, within};
use emuq::dist::Dist;
use emuq::history::{Goal, Options, Scoring, Shape, Stop, Verdict};
use emuq::rng::Stream;

#[test]
fn the_defaults_find_matches_and_keep_the_true_ones() {
    let mut case = Case::usual(small(3, 2, 3, 30), &RIPPLE_GOALS).run(&ripples);
    let truth = true_matches(&cube(3), &RIPPLE_GOALS, &ripples);
    assert!(case.keeps(&truth) > 0.98);
    let (results, share) = (case.results(), truth.len() as f64 / 60_000.0);
    let summary = results.summary();
    assert!(summary.volume < 1.5 * share && summary.lost < 0.02, "{summary}");
    assert!(results.runs().all(|run| run.matches == within(&RIPPLE_GOALS, run.y)));
    assert!(results.runs().all(|run| !run.matches || run.ruled_out_by.is_none()));
    assert_eq!(summary.matches, results.runs().filter(|run| run.matches).count());
    assert!(summary.matches >= 40, "{summary}");
    for wave in 1..=3 {
        assert_eq!(results.check(wave, 1).unwrap().points, 30 * wave, "every run trains");
    }
}

/// Detail too fine for any emulator keeps their errors as large as the target's.
fn rough(x: &[f64], _: &mut Stream) -> Vec<f64> {
    vec![
        x[0] + x[1]
            + 0.1 * ((811.0 * x[0]).sin() + (577.0 * x[1]).sin() + (313.0 * x[0] * x[1]).sin()),
    ]
}

#[test]
fn the_classical_score_loses_matches_that_the_default_keeps_and_the_study_says_so() {
    let goals = [Goal::value(0.3, 0.1)];
    let truth = true_matches(&cube(2), &goals, &rough);
    let [band, classical] = [Scoring::Band, Scoring::Classical].map(|scoring| {
        let options = Options { scoring, ..Options::default() };
        let mut case = Case::new(small(2, 1, 1, 120), options, &cube(2), &goals).run(&rough);
        (1.0 - case.keeps(&truth), case.results().summary().lost)
    });
    assert!(band.0 < 0.002 && band.1 < 0.002, "{band:?}");
    assert!(
        classical.0 > 0.005 && (0.33..3.0).contains(&(classical.1 / classical.0)),
        "{classical:?}"
    );
}

#[test]
fn intervals_bounds_and_discrepancy_work_on_log_scaled_and_integer_inputs() {
    let priors =
        [Dist::log_uniform(1e-6, 1e2), Dist::discrete_uniform(1.0, 6.0), Dist::normal(5.0, 2.0)];
    let priors = priors.map(Result::unwrap);
    let simulator =
        |x: &[f64], _: &mut Stream| vec![x[0].log10() + x[1], x[2] * x[1], x[2] - x[1], f64::NAN];
    let near = Goal { discrepancy: 0.4, ..Goal::value(2.0, 0.3) };
    let goals = [Goal::interval(0.5, 2.0), Goal::at_least(12.0), near, Goal::NONE];
    assert_eq!(near.band(3.0), [0.5, 3.5]);
    let mut case =
        Case::new(small(3, 4, 2, 40), Options::default(), &priors, &goals).run(&simulator);
    let truth = true_matches(&priors, &goals[..3], &simulator);
    assert!(case.keeps(&truth) > 0.98);
    let results = case.results();
    assert!(results.summary().volume < 1.5 * truth.len() as f64 / 60_000.0);
    assert!(results.samples().chunks(3).all(|x| x[1].fract() == 0.0));
    assert!(results.runs().all(|run| run.x[1].fract() == 0.0 && !run.failed));
    assert_eq!(results.check(2, 3).unwrap().verdict, Verdict::Untargeted);
    assert_eq!(case.screen(&[-1.0, 3.0, 5.0, 0.01, 7.0, 5.0]), [f64::INFINITY; 2]);
}

#[test]
fn a_band_in_a_sliver_of_a_vast_range_is_resolved_on_either_side_of_zero() {
    // An offset takes some runs across zero, so that the logarithm must be about another level.
    for (seed, value, offset) in [(0, 5.0, 0.0), (1, -5.0, 0.0), (2, 1e5, 0.0), (3, -5.0, 2.0)] {
        let simulator = |x: &[f64], _: &mut Stream| {
            let [a, b, c] = [0, 1, 2].map(|input| 0.5 * (x[input] + 1.0));
            vec![offset + (25.0 * a * b - 10.0 * c).exp().copysign(value)]
        };
        let (options, goals) = (
            Options { seed, ..Options::default() },
            [Goal::value(offset + value, 0.1 * value.abs())],
        );
        let shape = Shape { particles: 300, ..small(3, 1, 4, 30) };
        let mut case = Case::new(shape, options, &cube(3), &goals).run(&simulator);
        let truth = true_matches(&cube(3), &goals, &simulator);
        let (kept, summary) = (case.keeps(&truth), case.results().summary());
        let tight = summary.volume < 4.0 * truth.len() as f64 / 60_000.0;
        assert!(kept > 0.95 && tight, "{kept} {summary}");
        let runs: Vec<_> = case.results().runs().collect();
        for point in case.results().left_out(summary.waves, 0).unwrap() {
            assert!((point.observed / runs[point.run as usize].y[0] - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn shifting_and_rescaling_inputs_and_outputs_changes_no_decision() {
    let priors = vec![Dist::uniform(1e6 - 1e3, 1e6 + 1e3).unwrap(); 3];
    let unit = |x: &[f64]| x.iter().map(|x| (x - 1e6) / 1e3).collect::<Vec<_>>();
    let moved = |x: &[f64], stream: &mut Stream| {
        ripples(&unit(x), stream).iter().map(|y| 1e-30 * (7.0 + y)).collect()
    };
    let goals = RIPPLE_GOALS.map(|goal| Goal::value(1e-30 * (7.0 + goal.lower), 1e-30 * goal.sd));
    let mut far = Case::new(small(3, 2, 1, 40), Options::default(), &priors, &goals).run(&moved);
    let mut near = Case::usual(small(3, 2, 1, 40), &RIPPLE_GOALS).run(&ripples);
    let x = pool(&priors, 500);
    for (far, near) in far.screen(&x).into_iter().zip(near.screen(&unit(&x))) {
        crate::support::assert_close(far, near, 0.02);
    }
}

#[test]
fn implausibility_is_the_nth_largest_score_and_does_not_depend_on_the_batch() {
    let x = pool(&cube(3), 700);
    for nth in [1, 2] {
        let options = Options { nth, ..Options::default() };
        let mut case =
            Case::new(small(3, 2, 3 - nth, 20), options, &cube(3), &RIPPLE_GOALS).run(&ripples);
        let (all, mut scores) = (case.screen(&x), vec![0.0; 1400]);
        let (results, mut work) = case.read();
        results.scores(&mut work, &x, &mut scores).unwrap();
        let pick = if nth == 1 { f64::max } else { f64::min };
        assert!(all.iter().zip(scores.chunks(2)).all(|(&all, pair)| all == pick(pair[0], pair[1])));
        assert!((0..20).all(|point| case.screen(&x[3 * point..][..3]) == [all[point]]));
    }
}

#[test]
fn an_emulator_that_cannot_be_trusted_is_skipped_and_rules_nothing_out() {
    let simulator = |x: &[f64], stream: &mut Stream| {
        let rare = if x[0] > 0.9 { 1.0 + x[1] } else { f64::NAN };
        vec![x[0], stream.uniform(), 4.0, rare, 1e200 * x[1]]
    };
    let mut goals = [Goal::value(50.0, 0.1); 5];
    goals[0] = Goal::at_most(0.0);
    let mut case = Case::usual(small(2, 5, 1, 60), &goals).run(&simulator);
    let checks = [0, 1, 2, 3, 4].map(|output| case.results().check(1, output).unwrap());
    let skipped = [Verdict::Unskilled, Verdict::Constant, Verdict::TooFewRuns, Verdict::Unfitted];
    assert!(
        checks[0].verdict.is_used() && checks[1..].iter().map(|check| check.verdict).eq(skipped)
    );
    assert!(
        checks[1..]
            .iter()
            .all(|check| check.to_string().starts_with("skipped") && check.cuts == 0.0)
    );
    assert!((checks[0].cuts - 0.5).abs() < 0.01 && checks[0].cuts_alone == checks[0].cuts);
    assert!((case.keeps(&pool(&cube(2), 1000)) - 0.5).abs() < 0.01);
}

#[test]
fn an_emulator_with_outliers_is_widened_until_they_are_plausible() {
    let simulator = |x: &[f64], stream: &mut Stream| {
        let size = if stream.below(12) == 0 { 0.2 } else { 0.02 };
        vec![x[0] + x[1] + size * (stream.uniform::<f64>() - 0.5)]
    };
    let case = Case::usual(small(2, 1, 1, 90), &[Goal::value(0.0, 0.05)]).run(&simulator);
    let (check, left_out) =
        (case.results().check(1, 0).unwrap(), case.results().left_out(1, 0).unwrap());
    assert!(
        check.verdict == Verdict::Widened && check.to_string().starts_with("widened"),
        "{check}"
    );
    let largest = left_out.iter().map(|point| point.score.abs()).fold(0.0, f64::max);
    crate::support::assert_close(largest, 2.575_829, 1e-6);
    let runs: Vec<_> = case.results().runs().collect();
    for point in left_out {
        assert_eq!(point.observed, runs[point.run as usize].y[0]);
        assert_eq!(
            (point.lower..point.upper).contains(&point.observed),
            point.score.abs() < 1.959_964
        );
    }
}

#[test]
fn a_stochastic_simulator_is_allowed_the_noise_that_it_has_at_each_point() {
    let noise = |x: &[f64]| 0.03 * (1.8 * x[1]).exp();
    let simulator = |x: &[f64], stream: &mut Stream| {
        vec![x[0] + noise(x) * Dist::normal(0.0, 1.0).unwrap().sample(stream)]
    };
    let shape = Shape { replicates: 8, ..small(2, 1, 2, 320) };
    let mut case = Case::usual(shape, &[Goal::value(0.0, 0.01)]).run(&simulator);
    let x = pool(&cube(2), 4000);
    let truth: Vec<f64> = x
        .chunks(2)
        .filter(|x| x[0].abs() <= 3.0 * noise(x).hypot(0.01))
        .flatten()
        .copied()
        .collect();
    assert!(case.keeps(&truth) > 0.98);
    // The same miss is implausible where runs are quiet, and not where they are noisy.
    assert_eq!([case.keeps(&[0.35, -0.9]), case.keeps(&[0.35, 0.9])], [0.0, 1.0]);
    let runs: Vec<_> = case.results().runs().collect();
    assert!(
        runs.chunks(8)
            .all(|point| point.iter().all(|run| run.x == point[0].x) && point[0].y != point[1].y)
    );
    assert_eq!(case.results().summary().stop, Stop::Budget);
    assert_eq!(8 * case.results().summary().matches, runs.iter().filter(|run| run.matches).count());
}

#[test]
fn a_wave_that_missed_a_valley_is_widened_once_a_later_wave_has_seen_it() {
    let valley = |x: &[f64], _: &mut Stream| {
        vec![x[0] + 0.1 * x[1] * x[1] - (-((x[0] - 0.6) / 0.08).powi(2)).exp()]
    };
    let (goals, x) = ([Goal::value(-0.2, 0.03)], pool(&cube(2), 120));
    let (blind, seeing): (Vec<&[f64]>, Vec<_>) =
        x.chunks(2).partition(|x| (x[0] - 0.6).abs() > 0.3);
    let truth = true_matches(&cube(2), &goals, &valley);
    let [fixed, revised] = [false, true].map(|revise| {
        let options = Options { revise, ..Options::default() };
        let mut case = Case::new(small(2, 1, 2, 120), options, &cube(2), &goals);
        for points in [&blind, &seeing] {
            let y: Vec<f64> =
                points.iter().flat_map(|x| valley(x, &mut Stream::new(0, 0))).collect();
            case.open().0.import_wave(&points.concat(), &y).unwrap();
        }
        let mut case = case.run(&valley);
        (1.0 - case.keeps(&truth), case.results().wave(1).unwrap())
    });
    assert!(
        fixed.0 > 0.1 && fixed.1.caution == 1.0 && (fixed.1.lost - fixed.0).abs() < 0.1,
        "{fixed:?}"
    );
    assert!(
        revised.0 < 0.01 && revised.1.caution > 1.0 && revised.1.volume > fixed.1.volume,
        "{revised:?}"
    );
}
