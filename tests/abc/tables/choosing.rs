//! Model choice.

use super::{Held, Runs, keeping};
use crate::checks::{LIMIT, assert_refused, assert_share};
use crate::support::assert_close;
use emuq::abc::checks::{Chance, Check, Finding, LEVELS};
use emuq::abc::summaries::Scaling;
use emuq::abc::table::{Keep, Options, Shape};
use emuq::math::normal::cdf;

/// The first model's summary is N(0, 1) and the second's is N(shift, sd²). The table lists a
/// quarter of its runs for the first, then the rest, which fail with some chance.
fn two_models(seed: u64, n: usize, (shift, sd): (f64, f64), failing: f64) -> Runs {
    Runs::of(seed, n, |position, z| match position < n / 4 {
        true => ([0.0], [z[0]]),
        false => ([1.0], [if cdf(z[1]) < failing { f64::NAN } else { shift + sd * z[0] }]),
    })
}

fn choice(held: &mut Held, weights: Option<&[f64]>) -> ([Chance; 2], Check) {
    let mut chances = [Chance::default(); 2];
    let check = held.table().choose(weights, &mut chances).unwrap();
    (chances, check)
}

/// The first model's Bayes factor over N(0, 4), given that the summary is within 0.2 of 0.5.
fn bayes_factor() -> f64 {
    (cdf(0.7) - cdf(0.3)) / (cdf(0.35) - cdf(0.15))
}

fn near_a_half(runs: &Runs, draws: usize) -> Held {
    runs.read(Shape::choice(2, 1, draws), &keeping(Keep::Tolerance(0.2)), &[], &[0.5])
}

#[test]
fn probabilities_match_the_closed_form_under_both_readings_of_failure() {
    for (failing, finding) in [(0.0, Finding::Passed), (0.5, Finding::FailuresMatter)] {
        let mut held = near_a_half(&two_models(1, 200_000, (0.0, 2.0), failing), 10_000);
        for (weights, prior_odds) in [(None, 1.0), (Some(&[1.0, 4.0][..]), 0.25)] {
            let ([first, second], check) = choice(&mut held, weights);
            let error = LIMIT * (1.0 / first.accepted as f64 + 1.0 / second.accepted as f64).sqrt();
            let odds = prior_odds * bayes_factor();
            assert_close((first.probability / second.probability / odds).ln(), 0.0, error);
            assert_close(
                (first.bayes_factor / second.bayes_factor / bayes_factor()).ln(),
                0.0,
                error,
            );
            assert_close(
                (first.if_mismatch / second.if_mismatch / odds * (1.0 - failing)).ln(),
                0.0,
                error,
            );
            assert_eq!((first.runs, first.failed, second.runs), (50_000, 0, 150_000));
            assert_share(second.failed as f64 / 150_000.0, 150_000, failing);
            assert_eq!((check.finding, check.worst), (finding, usize::from(odds < 1.0)));
        }
        let ((table, mut work), mut means) = (held.open(), [0.0; 2 * LEVELS]);
        let check = table.tolerance_curve(
            &mut work,
            &mut [0.0; LEVELS],
            &mut means,
            &mut [0.0; 2 * LEVELS],
        );
        assert_eq!(check.unwrap().finding, Finding::Passed);
        assert_close(means[0], choice(&mut held, None).0[0].probability, 1e-12);
    }
}

#[test]
fn the_interval_covers_the_true_probability() {
    let truth = bayes_factor() / (1.0 + bayes_factor());
    let covers = (0..300).filter(|&seed| {
        let ([first, _], _) =
            choice(&mut near_a_half(&two_models(seed, 1000, (0.0, 2.0), 0.0), 200), None);
        (first.lower..first.upper).contains(&truth)
    });
    assert_share(covers.count() as f64 / 300.0, 300, 0.95);
}

#[test]
fn a_model_with_no_accepted_run_keeps_an_honest_upper_bound() {
    let ([first, second], check) =
        choice(&mut near_a_half(&two_models(2, 4000, (50.0, 1.0), 0.0), 500), None);
    assert_eq!((first.probability, second.lower, check.finding), (1.0, 0.0, Finding::Passed));
    assert!(second.upper > 0.001 && second.upper < 0.02);
    let ([_, second], check) =
        choice(&mut near_a_half(&two_models(2, 4000, (0.0, 1.0), 1.0), 500), None);
    assert_eq!(
        (second.probability, second.upper, check.finding),
        (0.0, 0.0, Finding::FailuresMatter)
    );
}

#[test]
fn the_confusion_matrix_has_the_bayes_error_and_notices_twin_models() {
    for (shift, finding, scaling) in [
        (3.0, Finding::Passed, Scaling::Robust),
        (3.0, Finding::Passed, Scaling::Learned),
        (0.0, Finding::Confused, Scaling::Robust),
    ] {
        let shape = Shape { scaling, ..Shape::choice(2, 1, 200) };
        let mut held = two_models(3, 8000, (shift, 1.0), 0.0).closest(shape, &[1.5]);
        let ((table, mut work), mut matrix) = (held.open(), [0.0; 4]);
        assert_eq!(table.confusion(&mut work, None, &mut matrix).unwrap().finding, finding);
        assert_close(matrix[0] + matrix[1], 1.0, 1e-12);
        assert_share(matrix[0], 200, cdf(shift / 2.0));
        assert_share(matrix[3], 200, cdf(shift / 2.0));
        assert_eq!(choice(&mut held, None).1.finding, Finding::Undecided);
    }
}

#[test]
fn a_model_that_is_unknown_or_missing_is_refused() {
    let options = Options { first_model: 1, ..Options::default() };
    let mut held = Held::new(Shape::choice(3, 1, 10), &options, &[], &[0.0]);
    let (mut table, mut work) = held.open();
    assert_refused(table.add(&mut work, &[0.0], &[f64::NAN]), "not a value that it can take");
    table.add(&mut work, &[1.0, 2.0], &[0.1, 0.2]).unwrap();
    assert_refused(table.end_pass(&mut work), "no run of model 2");
    assert_refused(table.choose(None, &mut [Chance::default(); 3]), "passes have ended");
}
