//! Which runs a table accepts.

use super::{Held, Runs, keeping, linear};
use crate::checks::{assert_mean, assert_refused, assert_share, seeded};
use crate::models::{CUBIC_OBSERVED, cubic_at, cubic_summary, has_cubic_cdf};
use emuq::abc::summaries::{Scaling, robust_scale};
use emuq::abc::table::{Keep, Options, Shape, Table, Verdict};
use emuq::abc::{Adjustment, Distance};
use emuq::dist::Dist;
use emuq::math::normal;
use proptest::prelude::*;

#[test]
fn the_cubic_toy_has_its_three_modes() {
    let runs = Runs::of(1, 400_000, |_, z| {
        let theta = 20.0 * normal::cdf(z[0]) - 10.0;
        ([theta], [cubic_at(theta, z[1])])
    });
    let shape = Shape { pool: 4000, ..Shape::new(1, 1, 4000) };
    for (case, tolerance, other) in
        [("eps10", 10.0, "eps5"), ("eps5", 5.0, "eps1"), ("eps1", 1.0, "eps5")]
    {
        let mut held = runs.read(shape, &keeping(Keep::Tolerance(tolerance)), &[], &CUBIC_OBSERVED);
        let (table, expected) = (held.table(), cubic_summary(case).number("acceptance"));
        assert!(
            has_cubic_cdf(case, table.draws()) && !has_cubic_cdf(other, table.draws()),
            "{case}"
        );
        assert_share(table.report().acceptance, 400_000, expected);
    }
    for adjustment in [Adjustment::None, Adjustment::Ridge] {
        let mut held = runs.closest(Shape { adjustment, ..shape }, &CUBIC_OBSERVED);
        assert!(has_cubic_cdf("exact", held.table().draws()));
        assert_eq!(held.table().report().verdict, Verdict::Sound);
    }
}

#[test]
fn the_accepted_runs_are_the_closest_after_robust_scaling() {
    let runs = linear::runs(2, 3000);
    let scale = [0, 1, 2].map(|index| {
        robust_scale(super::row(&runs.summaries, 3, index).into_iter(), &mut [0.0; 3000]).1
    });
    for distance in [Distance::Euclidean, Distance::Maximum] {
        let measure = |position: &u64| {
            let gaps = (0..3).map(|at| {
                (runs.summaries[3 * *position as usize + at] - linear::OBSERVED[at]).abs()
                    / scale[at]
            });
            gaps.fold(0.0, if distance == Distance::Maximum { f64::max } else { f64::hypot })
        };
        let mut expected: Vec<u64> = (0..3000).collect();
        expected.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
        let shape = Shape { pool: 150, ..Shape::new(2, 3, 1000).for_runs(3000) };
        let options = Options { distance, ..Options::default() };
        let mut held = runs.read(Shape { draws: 150, ..shape }, &options, &[], &linear::OBSERVED);
        let mut found = held.positions();
        found.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
        assert_eq!(found, expected[..100]);
        assert_eq!(held.table().scale(), scale);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn no_bit_depends_on_the_pieces_or_on_reloading(
        pieces in prop::collection::vec(1_usize..400, 1..5),
        scaling in prop::sample::select(Scaling::ALL),
    ) {
        let mut runs = linear::runs(3, 900);
        runs.summaries.iter_mut().step_by(41).for_each(|value| *value = f64::NAN);
        let shape = Shape { scaling, adjustment: Adjustment::Ridge, pool: 90, pilot: 70, ..Shape::new(2, 3, 40) };
        let mut held = Held::new(shape, &keeping(Keep::Closest), &[], &linear::OBSERVED);
        let (mut sizes, mut first) = (pieces.iter().cycle(), 0);
        loop {
            let end = (first + sizes.next().unwrap()).min(900);
            let (mut table, mut work) = held.open();
            table.add(&mut work, &runs.x[2 * first..2 * end], &runs.summaries[3 * first..3 * end]).unwrap();
            let done = end == 900 && !table.end_pass(&mut work).unwrap();
            held.block = super::files::reloaded::<Table>(&held.block);
            first = end % 900;
            if done {
                break;
            }
        }
        let mut whole = runs.closest(shape, &linear::OBSERVED);
        prop_assert_eq!(held.table().report().failed, 66);
        prop_assert!(held.block == super::files::reloaded::<Table>(&whole.block));
        prop_assert_eq!(held.positions(), whole.positions());
    }
}

#[test]
fn a_sorted_table_biases_neither_ties_nor_scales() {
    // The summary says nothing, and half the runs match it exactly.
    let runs = Runs::of(4, 20_000, |position, z| ([position as f64], [f64::from(z[0] > 0.0)]));
    for keep in [Keep::Closest, Keep::Tolerance(0.0)] {
        let mut held = runs.read(Shape::new(1, 1, 1000), &keeping(keep), &[], &[1.0]);
        assert_mean(held.table().draws().iter().copied(), 9999.5);
        assert_mean(held.table().draws()[..200].iter().copied(), 9999.5);
        assert_eq!(held.table().report().tolerance, 0.0);
    }
    let runs = Runs::of(4, 50_000, |position, _| ([0.0], [position as f64]));
    let mut held = runs.closest(Shape { pilot: 4000, ..Shape::new(1, 1, 10) }, &[7.0]);
    // The median distance from the median is a quarter of the range.
    assert_share(held.table().scale()[0] / 1.4826 / 25_000.0, 4000, 0.5);
}

#[test]
fn units_and_constant_summaries_change_nothing() {
    let shape = Shape::new(2, 3, 200);
    let mut expected = linear::runs(5, 4000).closest(shape, &linear::OBSERVED).positions();
    expected.sort_unstable();
    let recast = |s: [f64; 3], sum: f64| [1e200 * s[0], 1e6 + s[1], -1e-200 * s[2], 7.0, sum];
    let runs = Runs::of(5, 4000, |_, z| {
        let (x, summaries) = linear::simulate(z);
        // Shares that add up to 1, but for rounding.
        let share = normal::cdf(z[5]);
        (x, recast(summaries, share / 3.0 + (1.0 - share) + 2.0 * share / 3.0))
    });
    for (sum, verdict) in [(1.0, Verdict::Sound), (2.0, Verdict::Outside)] {
        let mut held =
            runs.closest(Shape { summaries: 5, ..shape }, &recast(linear::OBSERVED, sum));
        let (mut found, report) = (held.positions(), held.table().report());
        found.sort_unstable();
        assert_eq!((&found, report.ignored, report.verdict), (&expected, 2, verdict));
        assert_eq!(report.to_string().contains("5th observed summary"), sum == 2.0);
    }
}

#[test]
fn an_event_too_rare_for_the_pilot_is_still_matched() {
    let runs = Runs::of(6, 20_000, |position, z| ([z[0]], [f64::from(position % 4000 == 7)]));
    let mut held = runs.closest(Shape { pilot: 20, ..Shape::new(1, 1, 5) }, &[1.0]);
    assert!(held.positions().iter().all(|position| position % 4000 == 7));
}

#[test]
fn the_verdict_names_what_is_wrong() {
    let verdict = |runs: &Runs, draws, keep, observed| {
        let report =
            runs.read(Shape::new(1, 1, draws), &keeping(keep), &[], &[observed]).table().report();
        assert!(report.to_string().len() < 256);
        report.verdict
    };
    let sound = Runs::of(7, 5000, |_, z| ([z[0]], [z[0] + z[1]]));
    assert_eq!(verdict(&sound, 1000, Keep::Usual, 0.3), Verdict::Sound);
    assert_eq!(verdict(&sound, 1000, Keep::Closest, 0.3), Verdict::Wide);
    assert_eq!(verdict(&sound, 50, Keep::Closest, 0.3), Verdict::FewDraws);
    assert_eq!(verdict(&sound, 50, Keep::Tolerance(0.0), 0.3), Verdict::Empty);
    assert_eq!(verdict(&sound, 1000, Keep::Usual, 30.0), Verdict::Outside);
    let constant = Runs::of(7, 5000, |_, z| ([z[0]], [3.0]));
    assert_eq!(verdict(&constant, 1000, Keep::Usual, 3.0), Verdict::Constant);
    let failing = Runs::of(7, 5000, |_, z| {
        if z[2] > 0.0 { ([f64::NAN], [f64::INFINITY]) } else { ([z[0]], [z[1]]) }
    });
    assert_eq!(verdict(&failing, 1000, Keep::Usual, 0.3), Verdict::ManyFailed);
}

#[test]
fn a_refused_call_changes_nothing() {
    let priors = [Dist::discrete_uniform(0.0, 9.0).unwrap()];
    let mut held = Held::new(Shape::new(1, 1, 2).for_runs(3), &Options::default(), &priors, &[0.0]);
    let mut refused = |steps: &[(&[f64], &[f64])], cause: &str| {
        let mut copy = Held { block: held.block.clone(), scratch: held.scratch.clone() };
        for (index, &(x, summaries)) in steps.iter().enumerate() {
            let before = copy.block.clone();
            let (mut table, mut work) = copy.open();
            let result = if x.is_empty() {
                table.end_pass(&mut work).map(drop)
            } else {
                table.add(&mut work, x, summaries)
            };
            if index + 1 < steps.len() {
                result.unwrap();
            } else {
                assert_refused(result, cause);
                assert!(copy.block == before);
            }
        }
        assert_eq!(held.table().report().verdict, Verdict::Reading);
    };
    let end: (&[f64], &[f64]) = (&[], &[]);
    let two: (&[f64], &[f64]) = (&[1.0, 2.0], &[0.5, 0.7]);
    refused(&[end], "no runs");
    refused(&[(&[1.0], &[0.5, 0.7])], "x holds 1");
    refused(&[(&[1.0, 10.0], two.1)], "of run 1 is 10");
    refused(&[(&[1.5, 2.0], two.1)], "of run 0 is 1.5");
    refused(&[(&[1.0], &[f64::NAN]), end], "all 1 runs");
    refused(&[two, end, end], "the first had 2");
    refused(&[two, end, two, two], "only 2");
    refused(&[two, end, (two.0, &[0.5, 0.8]), end], "changed between");
    refused(&[two, end, two, end, two], "last pass has ended");
}
