//! Maps of the summaries.

use super::{Runs, linear, normals, row};
use crate::checks::{LIMIT, assert_refused, correlation};
use crate::support::{Moments, assert_close};
use emuq::abc::checks::Finding;
use emuq::abc::summaries::{Scaling, Shape, SummaryMap, robust_scale};
use emuq::abc::table;
use emuq::{Level, Result, Workspace};

pub fn fitted(
    scaling: Scaling,
    (parameters, summaries): (usize, usize),
    runs: &Runs,
) -> Result<Vec<u64>> {
    let shape = Shape { scaling, parameters, summaries };
    let mut block = vec![0; shape.block_words()];
    let mut scratch = vec![u64::MAX; shape.fit_words(runs.summaries.len() / summaries)];
    SummaryMap::fit(
        &mut block,
        &mut Workspace::new(&mut scratch),
        shape,
        &runs.x,
        &runs.summaries,
    )?;
    Ok(block)
}

pub fn mapped(block: &[u64], summaries: &[f64]) -> Vec<f64> {
    let map = SummaryMap::view(block).unwrap();
    let mut out = vec![0.0; summaries.len() / map.shape().summaries * map.shape().outputs()];
    map.apply(Level::best(), summaries, &mut out).unwrap();
    out
}

#[test]
fn the_robust_scale_ignores_wild_runs_and_survives_ties() {
    let scale = |values: &[f64]| robust_scale(values.iter().copied(), &mut vec![0.0; values.len()]);
    let unit = 1.0 / emuq::math::normal::quantile(0.75);
    let (centre, spread) = scale(&[1.0, 2.0, f64::NAN, 4.0, 7.0, 1e300, -1e300]);
    assert_eq!(centre, 3.0);
    assert_close(spread, 3.0 * unit, 1e-15);
    assert_close(scale(&[0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 900.0]).1, 2.0 * unit, 1e-15);
    assert_eq!(scale(&[0.3, 0.1 + 0.2, 0.3]).1, 0.0);
    // The scale's standard error is 1.17 standard deviations over the root of the count.
    assert_close(scale(&normals(1, 10_000)).1, 1.0, LIMIT * 0.0117);
}

#[test]
fn whitened_summaries_are_uncorrelated_and_repeats_add_nothing() {
    let runs = Runs::of(2, 500, |position, z| {
        let [a, b, c] = linear::simulate(z).1;
        ([], [1e9 * a, 5.0, b, c, b, if position == 499 { f64::NAN } else { a + c }])
    });
    let block = fitted(Scaling::Mahalanobis, (0, 6), &runs).unwrap();
    let all = mapped(&block, &runs.summaries);
    let (white, failed) = all.split_at(499 * 6);
    assert!(failed.iter().all(|value| value.is_nan()));
    for index in 0..6 {
        let own = row(white, 6, index);
        assert_close(
            Moments::of(own.clone()).variance,
            if index < 3 { 499.0 / 498.0 } else { 0.0 },
            1e-12,
        );
        if index < 3 {
            assert_close(correlation(&own, &row(white, 6, (index + 1) % 3)), 0.0, 1e-12);
        }
    }
    assert_eq!(SummaryMap::view(&block).unwrap().verdict().count, 3);
}

#[test]
fn learned_summaries_are_the_posterior_means_of_a_linear_gaussian_model() {
    let mut runs = linear::runs(3, 20_000);
    // Wild runs would flatten the slopes.
    runs.summaries.iter_mut().step_by(1501).for_each(|value| *value = 1e6);
    let block = fitted(Scaling::Learned, (2, 3), &runs).unwrap();
    let ends = mapped(&block, &[linear::OBSERVED, [0.0; 3]].concat());
    for (index, variance) in linear::VARIANCE.into_iter().enumerate() {
        // The parameters' standard deviations are 1, and both those and the slopes are estimated.
        let error = LIMIT * ((variance + 0.25) / 20_000.0).sqrt();
        assert_close(ends[index] - ends[2 + index], linear::mean(&linear::OBSERVED)[index], error);
        let explained = SummaryMap::view(&block).unwrap().explained()[index];
        assert_close(explained, 1.0 - variance, LIMIT * 2.0 * variance / 20_000_f64.sqrt());
    }
}

#[test]
fn a_table_with_learned_summaries_sees_through_noise() {
    let runs = Runs::of(4, 100_000, |_, z| {
        let (x, [a, b, c]) = linear::simulate(z);
        (x, [a, b, c, z[5], z[6], z[7], z[5] * z[6], z[6] * z[7], z[5] * z[7]])
    });
    let observed = [&linear::OBSERVED[..], &[1.0, -1.0, 1.0, 0.0, 0.0, 0.0]].concat();
    for scaling in [Scaling::Robust, Scaling::Learned] {
        let mut held =
            runs.closest(table::Shape { scaling, ..table::Shape::new(2, 9, 500) }, &observed);
        assert_eq!(linear::is_posterior(held.table().draws(), 500.0), scaling == Scaling::Learned);
    }
}

#[test]
fn useless_summaries_and_too_few_runs_are_reported() {
    let verdict = |runs: Runs| {
        SummaryMap::view(&fitted(Scaling::Learned, (2, 1), &runs).unwrap()).unwrap().verdict()
    };
    let blind = verdict(Runs::of(5, 2000, |_, z| ([z[0], z[1]], [z[0] + z[1] * z[1]])));
    assert_eq!((blind.finding, blind.worst), (Finding::Uninformative, 1));
    assert!(blind.to_string().contains("2nd parameter"));
    assert_eq!(verdict(Runs::of(5, 20, |_, z| ([z[0], z[1]], [1.0]))).finding, Finding::Constant);
    assert_refused(fitted(Scaling::Mahalanobis, (2, 3), &linear::runs(5, 7)), "at least 8");
    assert_refused(fitted(Scaling::None, (2, 3), &linear::runs(5, 70)), "scaling");
}
