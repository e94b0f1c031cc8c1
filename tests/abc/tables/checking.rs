//! Each check passes a sound analysis, and notices a planted fault.

use super::{Held, Runs, linear, normals};
use crate::checks::{LIMIT, assert_refused};
use crate::support::assert_close;
use emuq::abc::Adjustment;
use emuq::abc::checks::{self, Band, Check, FIT_SETS, Finding, LEVELS, Test};
use emuq::abc::table::Shape;
use emuq::math::normal;
use emuq::{Result, Workspace};

fn tolerance(held: &mut Held) -> Check {
    let (table, mut work) = held.open();
    let mut means = vec![0.0; LEVELS * table.shape().parameters];
    let (mut tolerances, mut sds) = ([0.0; LEVELS], means.clone());
    let check = table.tolerance_curve(&mut work, &mut tolerances, &mut means, &mut sds).unwrap();
    assert!(tolerances[0] == table.report().tolerance && tolerances.is_sorted_by(|a, b| a >= b));
    check
}

fn coverage(held: &mut Held) -> Check {
    let (table, mut work) = held.open();
    let mut ranks = vec![0.0; table.coverage_sets() * table.shape().parameters];
    table.coverage(&mut work, &mut ranks).unwrap()
}

fn fit(held: &mut Held) -> Check {
    let (table, mut work) = held.open();
    table.goodness_of_fit(&mut work, 0, &mut [0.0; FIT_SETS]).unwrap()
}

fn predictive(observed: &[f64], runs: (&[f64], Option<&[f64]>)) -> Result<(Check, Vec<Band>)> {
    let mut scratch = vec![0; checks::predictive_words(runs.0.len() / observed.len())];
    let mut bands = vec![Band::default(); observed.len()];
    Ok((checks::predictive(&mut Workspace::new(&mut scratch), observed, runs, &mut bands)?, bands))
}

#[test]
fn a_wide_tolerance_is_noticed_until_adjustment_mends_it() {
    let runs = Runs::of(1, 4000, |_, z| ([z[1], z[0]], [z[0] + 0.1 * z[2]]));
    for (adjustment, finding) in
        [(Adjustment::None, Finding::TooWide), (Adjustment::Linear, Finding::Passed)]
    {
        let mut held = runs.closest(Shape { adjustment, ..Shape::new(2, 1, 1500) }, &[0.0]);
        for check in [tolerance(&mut held), coverage(&mut held)] {
            assert_eq!(check.finding, finding, "{check}");
            assert_eq!(check.to_string().contains("2nd"), finding != Finding::Passed);
        }
    }
}

#[test]
fn a_posterior_that_leans_to_the_prior_is_noticed() {
    let runs = Runs::of(2, 8000, |_, z| ([z[0]], [z[0] + z[1]]));
    let mut held = runs.closest(Shape::new(1, 1, 3000), &[3.0]);
    let shift = tolerance(&mut held);
    assert!(shift.finding == Finding::Biased && shift.statistic > 0.0);
    assert_eq!(coverage(&mut held).finding, Finding::Biased);
}

#[test]
fn coverage_notices_an_adjustment_that_is_too_confident() {
    // The noise is largest at the data, so the residuals of other runs are too small.
    let runs = Runs::of(3, 2000, |_, z| ([z[0] + z[1] * (-2.0 * z[0] * z[0]).exp()], [z[0]]));
    let shape = Shape { adjustment: Adjustment::Linear, ..Shape::new(1, 1, 2000) };
    let check = coverage(&mut runs.closest(shape, &[0.0]));
    assert!(check.finding == Finding::TooNarrow && check.statistic < 0.85, "{check}");
}

#[test]
fn sound_analyses_seldom_fail_a_check() {
    let mut alarms = [0; 5];
    for seed in 0..60 {
        let shape = Shape { adjustment: Adjustment::Linear, pilot: 500, ..Shape::new(2, 3, 200) };
        let observed = linear::simulate(&normals(100 + seed, 5)).1;
        let mut held = linear::runs(seed, 2000).closest(shape, &observed);
        // An integer with an exact match, so that ranks and distances are both tied.
        let coin = |z: f64| f64::from(z > 0.0);
        let tied = Runs::of(seed, 1000, |_, z| ([coin(z[0])], [coin(z[0] + z[1])]));
        let tied = &mut tied.closest(Shape::new(1, 1, 200), &[1.0]);
        let all = [
            tolerance(&mut held),
            coverage(&mut held),
            fit(&mut held),
            tolerance(tied),
            coverage(tied),
        ];
        for (count, check) in alarms.iter_mut().zip(all) {
            *count += usize::from(check.finding != Finding::Passed);
        }
    }
    // At a rate of 1%, six or more in 60 has a chance of 3 in 100,000.
    assert!(alarms.iter().all(|&count| count < 6), "{alarms:?}");
}

#[test]
fn goodness_of_fit_notices_data_that_are_only_jointly_impossible() {
    let runs = linear::runs(4, 3000);
    let finding =
        |observed: &[f64]| fit(&mut runs.closest(Shape::new(2, 3, 100), observed)).finding;
    assert_eq!(finding(&linear::OBSERVED), Finding::Passed);
    assert_eq!(finding(&[1.5, -2.0, 2.0]), Finding::Misfit);
    let fixed = Runs::of(4, 1000, |_, z| ([z[0]], [z[0], 0.0]));
    let check = |second| fit(&mut fixed.closest(Shape::new(1, 2, 100), &[0.2, second]));
    assert_eq!(
        (check(0.0).finding, check(1e-3).finding, check(1e-3).worst),
        (Finding::Passed, Finding::Misfit, 1)
    );
    assert_eq!(
        fit(&mut linear::runs(4, 50).closest(Shape::new(2, 3, 9), &[9.0; 3])).finding,
        Finding::TooFew
    );
}

#[test]
fn predictive_bands_are_weighted_quantiles_and_notice_a_missed_summary() {
    let mut runs = Runs::of(5, 20_000, |_, z| ([], [z[0], z[1], 3.0])).summaries;
    runs[1] = f64::NAN;
    // These weights move the first summary to N(0.5, 1), and are worth 78% of the runs.
    let weights: Vec<f64> = runs.iter().step_by(3).map(|first| (0.5 * first).exp()).collect();
    let (check, bands) = predictive(&[1.0, 0.0, 3.0], (&runs, Some(&weights))).unwrap();
    assert_eq!((check.finding, check.count, bands[2].below), (Finding::Passed, 19_999, 0.5));
    let Band { lower, lower_quartile, median, upper_quartile, upper, below } = bands[0];
    let points = [
        (lower, 0.025),
        (lower_quartile, 0.25),
        (median, 0.5),
        (upper_quartile, 0.75),
        (upper, 0.975),
        (1.0, below),
    ];
    for (point, share) in points {
        assert_close(normal::cdf(point - 0.5), share, LIMIT * (0.25_f64 / 15_000.0).sqrt());
    }
    let (check, _) = predictive(&[0.0, -3.5, 3.0], (&runs, None)).unwrap();
    assert_eq!((check.finding, check.worst), (Finding::Misfit, 1));
    assert_eq!(
        predictive(&[0.0, 9.0, 3.0], (&runs[..60], None)).unwrap().0.finding,
        Finding::TooFew
    );
    assert_refused(predictive(&[0.0; 3], (&runs[..3], None)), "did not fail");
}

#[test]
fn every_sentence_fits_the_c_interface() {
    for (&test, &finding) in
        Test::ALL.iter().flat_map(|test| Finding::ALL.iter().map(move |finding| (test, finding)))
    {
        let check = Check {
            test,
            finding,
            worst: 4095,
            statistic: -1234.5,
            p_value: 1e-300,
            count: 1 << 24,
            clipped: 1 << 24,
        };
        assert!(check.to_string().len() < 256, "{check}");
    }
}
