//! Distances between samples.

use super::normals;
use crate::checks::{LIMIT, assert_refused, seeded};
use crate::support::{assert_close, table};
use emuq::abc::samples::{Metric, Options, Shape};
use emuq::simd::LevelName;
use emuq::{Level, Result, Workspace};
use proptest::prelude::*;

fn options(metric: Metric, order: usize) -> Options {
    Options { metric, order, ..Options::default() }
}

fn between_at(level: Level, options: Options, dim: usize, a: &[f64], b: &[f64]) -> Result<f64> {
    let shape = Shape { dim, observed: a.len() / dim, simulated: b.len() / dim };
    let (mut scratch, mut found) = (vec![u64::MAX; options.scratch_words(shape)], [0.0; 3]);
    let samples = [b, &vec![f64::INFINITY; b.len()], b].concat();
    options.measure(
        &mut Workspace::with_level(&mut scratch, level),
        shape,
        (a, &samples),
        &mut found,
    )?;
    assert!(
        found[0] == found[2] && found[1].is_nan(),
        "a failed sample disturbs no other: {found:?}"
    );
    Ok(found[0])
}

fn between(options: Options, dim: usize, a: &[f64], b: &[f64]) -> f64 {
    between_at(Level::best(), options, dim, a, b).unwrap()
}

#[test]
fn distances_match_scipy_at_every_simd_level_and_in_any_units() {
    for case in table("sample_distances") {
        let [dim, m, n, levels] =
            ["dim", "m", "n", "levels"].map(|name| case.number(name) as usize);
        let sample = |count: usize, start: usize, unit: f64| -> Vec<f64> {
            let value = |index: usize| (index.pow(3) % 1009 % levels) as f64 / levels as f64;
            (start..start + dim * count)
                .map(|index| unit * (value(index) + start as f64 / 500.0))
                .collect()
        };
        let levels = LevelName::ALL.iter().filter_map(|&name| Level::named(name).ok());
        for (level, unit) in
            levels.flat_map(|level| [(level, 1.0), (level, 1e200), (level, -1e-200)])
        {
            let (a, b) = (sample(m, 11, unit), sample(n, 97, unit));
            let found =
                |metric, order| between_at(level, options(metric, order), dim, &a, &b).unwrap();
            assert_close(found(Metric::Wasserstein, 1) / unit.abs(), case.number("first"), 1e-12);
            assert_close(found(Metric::Wasserstein, 2) / unit.abs(), case.number("second"), 1e-12);
            assert_close(found(Metric::Mmd, 1), case.number("mmd"), 1e-12);
        }
    }
}

#[test]
fn the_sliced_distance_of_a_shift_is_its_mean_projection() {
    let a = normals(1, 3 * 20);
    let b: Vec<f64> =
        a.iter().zip([2.0, -1.0, 2.0].iter().cycle()).map(|(a, shift)| a + shift).collect();
    // In three dimensions a direction's cosine is uniform, and the shift's length is 3.
    let found = |order| {
        between(Options { slices: 4000, ..options(Metric::Sliced, order) }, 3, &a, &b) / 3.0
    };
    assert_close(found(1), 0.5, LIMIT * (1.0_f64 / 12.0 / 4000.0).sqrt());
    assert_close(found(2).powi(2), 1.0 / 3.0, LIMIT * (4.0_f64 / 45.0 / 4000.0).sqrt());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn transport_along_a_line_agrees_with_sorting(
        a in prop::collection::vec(-9_i8..9, 1..30),
        b in prop::collection::vec(-9_i8..9, 1..30),
        order in 1_usize..3,
    ) {
        let along = |points: &[i8], direction: &[f64]| -> Vec<f64> {
            points.iter().flat_map(|&at| direction.iter().map(move |step| f64::from(at) * step)).collect()
        };
        let exact = options(Metric::Wasserstein, order);
        let found = |way: &[f64]| between(exact, way.len(), &along(&a, way), &along(&b, way));
        assert_close(found(&[0.6, 0.8]), found(&[1.0]), 1e-7);
    }
}

#[test]
fn bad_samples_and_options_are_refused() {
    let refusal = |options, dim, a: &[f64]| between_at(Level::best(), options, dim, a, &[1.0, 2.0]);
    assert_refused(refusal(options(Metric::Mmd, 1), 1, &[3.0; 4]), "state a bandwidth");
    assert_refused(refusal(options(Metric::Sliced, 3), 1, &[3.0]), "order is 3");
    assert_refused(refusal(Options::default(), 1, &[f64::NAN]), "observed[0]");
    assert_refused(refusal(Options::default(), 2, &[0.0; 4098]), "unless the distance is sliced");
}
