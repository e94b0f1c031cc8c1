//! Expansions against closed forms and dense formulas.

use crate::dense::{self, dot};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::ErrorKind::{Shape, Value};
use emuq::field::{Correlation, Covariance, Expansion, Keep, Options};
use emuq::{Level, Result, Workspace};

pub fn keeping(keep: Keep) -> Options<'static> {
    Options { keep, ..Options::default() }
}

pub fn of_covariance(
    options: Options<'_>,
    mean: &[f64],
    covariance: Covariance<'_>,
) -> Result<Vec<u64>> {
    let values = match covariance {
        Covariance::Matrix(matrix) => matrix.len().isqrt(),
        Covariance::Kernel { lengthscale, points, .. } => points.len() / lengthscale.len(),
    };
    let (block, scratch) = Expansion::covariance_words(values, options.keep)?;
    build(block, |block| {
        with_scratch(scratch, |work| {
            Expansion::of_covariance(block, work, &options, mean, covariance)
        })
        .map(|expansion| expansion.block_words())
    })
}

pub fn of_samples(
    level: Level,
    options: Options<'_>,
    values: usize,
    fields: &[f64],
) -> Result<Vec<u64>> {
    let (block, scratch) = Expansion::sample_words(values, fields.len() / values, options.keep)?;
    build(block, |block| {
        let mut memory = vec![u64::MAX; scratch];
        Expansion::of_samples(
            block,
            &mut Workspace::with_level(&mut memory, level),
            &options,
            values,
            fields,
        )
        .map(|expansion| expansion.block_words())
    })
}

fn exponential<'a>(lengthscale: &'a [f64], points: &'a [f64]) -> Covariance<'a> {
    Covariance::Kernel { correlation: Correlation::Exponential, variance: 1.0, lengthscale, points }
}

/// On a unit interval, exp(−c|x − y|) has the eigenvalues 2c / (ω² + c²), where the k-th ω solves
/// ω + 2 atan(ω / c) = kπ.
#[test]
fn an_uneven_mesh_with_weights_gives_the_exponential_kernels_known_spectrum() {
    let edge = |i: usize| (i as f64 / 300.0).powf(1.5);
    let (points, weights): (Vec<f64>, Vec<f64>) =
        (0..300).map(|i| (0.5 * (edge(i) + edge(i + 1)), edge(i + 1) - edge(i))).unzip();
    let options = Options { keep: Keep::Modes(5), weights: &weights };
    let block = of_covariance(options, &[], exponential(&[0.5], &points)).unwrap();
    let expansion = Expansion::view(&block).unwrap();
    assert_close(expansion.total_variance(), 1.0, 1e-13);
    for (k, found) in (1..).zip(expansion.variances()) {
        let improve =
            |omega: f64, _| f64::from(k) * std::f64::consts::PI - 2.0 * (omega / 2.0).atan();
        let omega = (0..200).fold(1.0, improve);
        assert_close(found * (omega * omega + 4.0) / 4.0, 1.0, 1e-3);
    }
    assert_close(dot(expansion.remainder(), &weights), 1.0 - expansion.share(5), 1e-12);
}

#[test]
fn all_the_modes_rebuild_each_kernels_matrix_and_invert_each_other() {
    let (points, mean, lengthscale) = (uniforms(1, 2 * 37), normals(2, 37), &[0.1, 0.2]);
    let weights: Vec<f64> = uniforms(3, 37).iter().map(|u| 0.1 + u).collect();
    let options = Options { keep: Keep::Share(1.0), weights: &weights };
    for (&correlation, level) in
        Correlation::ALL.iter().zip(Level::available().collect::<Vec<_>>().repeat(5))
    {
        let matrix = dense::matrix(37, 37, |i, j| {
            let r = dense::distance(&points[2 * i..][..2], &points[2 * j..], lengthscale);
            3.0 * dense::correlation(correlation as i64, r)
        })
        .concat();
        let kernel =
            Covariance::Kernel { correlation, variance: 3.0, lengthscale, points: &points };
        let blocks = [kernel, Covariance::Matrix(&matrix)]
            .map(|given| of_covariance(options, &mean, given).unwrap());
        let [expansion, twin] = blocks.each_ref().map(|block| Expansion::view(block).unwrap());
        (0..5 * 37).for_each(|at| assert_close(expansion.modes()[at], twin.modes()[at], 1e-9));
        let at_value = |i| row(expansion.modes(), 37, i);
        (0..37 * 37).for_each(|at| {
            assert_close(dot(&at_value(at / 37), &at_value(at % 37)), matrix[at], 1e-12)
        });

        let (given, mut fields, mut back) = (normals(4, 37 * 6), [0.0; 37 * 6], [0.0; 37 * 6]);
        expansion.fields(level, &given, &mut fields).unwrap();
        expansion.coefficients(level, &fields, &mut back).unwrap();
        for at in 0..37 * 6 {
            assert_close(
                fields[at],
                mean[at % 37] + dot(&at_value(at % 37), &given[at / 37 * 37..]),
                1e-12,
            );
            assert_close(back[at], given[at], 1e-9);
        }
    }
}

#[test]
fn a_share_keeps_the_fewest_modes_that_hold_it() {
    let diagonal =
        dense::matrix(5, 5, |i, j| if i == j { [1.0, 5.0, 0.0, 3.0, 1.0][i] } else { 0.0 })
            .concat();
    let rules = [0.1, 0.5, 0.51, 0.85, 1.0]
        .map(Keep::Share)
        .into_iter()
        .chain([Keep::Modes(2), Keep::Modes(5)]);
    let count = |keep| {
        let block = of_covariance(keeping(keep), &[], Covariance::Matrix(&diagonal)).unwrap();
        Expansion::view(&block).unwrap().count()
    };
    assert_eq!(rules.map(count).collect::<Vec<_>>(), [1, 1, 2, 3, 4, 2, 4]);
}

/// Fields with slowly falling variances, on a large offset.
fn rough_fields(seed: u64, values: usize, count: usize) -> Vec<f64> {
    let z = normals(seed, count * 60);
    let shape = |i: usize, k: usize| ((k * k + 1) as f64 * (i as f64 + 0.3)).sin() / (k + 1) as f64;
    let shapes = dense::matrix(values, 60, shape);
    z.chunks(60).flat_map(|z| dense::times(&shapes, z)).map(|value| 1e4 + value).collect()
}

#[test]
fn principal_components_and_their_remainder_match_the_dense_formulas() {
    let sizes = [(7, 25), (13, 13), (14, 13), (50, 6), (243, 11)];
    for ((values, n), level) in
        sizes.into_iter().zip(Level::available().collect::<Vec<_>>().repeat(5))
    {
        let fields = rough_fields(1, values, n);
        let roots: Vec<f64> = uniforms(2, values).iter().map(|u| 0.5 + u).collect();
        let weights: Vec<f64> = roots.iter().map(|root| root * root).collect();
        let block =
            of_samples(level, Options { keep: Keep::Modes(2), weights: &weights }, values, &fields)
                .unwrap();
        let expansion = Expansion::view(&block).unwrap();

        let weighted = dense::matrix(n, values, |run, i| roots[i] * fields[run * values + i]);
        let analyse = |fold: usize| {
            let kept: Vec<_> =
                (0..n).filter(|run| run % 10 != fold).map(|run| &weighted[run][..]).collect();
            let (mean, covariance) = dense::moments(&kept);
            (
                mean,
                (0..values).map(|i| covariance[i][i]).sum::<f64>(),
                dense::leading(covariance, 2),
            )
        };
        let (mean, total, modes) = analyse(10);
        assert_close(expansion.total_variance(), total, 1e-10);
        for ((value, unit), found) in modes.iter().zip(expansion.modes().chunks(values)) {
            let sd = value.sqrt().copysign(unit[0] * found[0]);
            (0..values).for_each(|i| assert_close(found[i] * roots[i], sd * unit[i], 1e-8));
        }
        let mut squares = vec![0.0; values];
        for fold in 0..n.min(10) {
            let (mean, _, modes) = analyse(fold);
            for run in weighted.iter().skip(fold).step_by(10) {
                let own: Vec<f64> = run.iter().zip(&mean).map(|(y, mean)| y - mean).collect();
                for (i, sum) in squares.iter_mut().enumerate() {
                    *sum += modes
                        .iter()
                        .fold(own[i], |left, (_, u)| left - u[i] * dot(u, &own))
                        .powi(2);
                }
            }
        }
        for i in 0..values {
            assert_close(expansion.mean()[i] * roots[i], mean[i], 1e-14);
            assert_close(expansion.remainder()[i] * weights[i], squares[i] / n as f64, 1e-8);
        }
    }
}

#[test]
fn the_remainder_is_what_new_fields_lose_even_when_the_samples_lose_nothing() {
    let (values, level) = (100, Level::best());
    for modes in [5, 20, 39] {
        let ratios = Moments::of((0..40).map(|seed| {
            let fields = rough_fields(seed, values, 80);
            let (seen, new) = fields.split_at(40 * values);
            let block = of_samples(level, keeping(Keep::Modes(modes)), values, seen).unwrap();
            let (expansion, mut coefficients) =
                (Expansion::view(&block).unwrap(), vec![0.0; 40 * modes]);
            let mut rebuilt = vec![0.0; new.len()];
            expansion.coefficients(level, new, &mut coefficients).unwrap();
            expansion.fields(level, &coefficients, &mut rebuilt).unwrap();
            let lost: f64 = new.iter().zip(&rebuilt).map(|(a, b)| (a - b).powi(2) / 40.0).sum();
            lost / expansion.remainder().iter().sum::<f64>()
        }));
        // A fold's modes come from a tenth fewer samples, so the remainder errs on the high side.
        let (low, high) = (ratios.z_score(if modes < 39 { 0.9 } else { 0.7 }), ratios.z_score(1.0));
        assert!(low > -4.5 && high < 4.5 && ratios.z_score(1.2) < -4.5, "{modes}: {ratios:?}");
    }
}

#[test]
fn the_samples_own_coefficients_are_white_at_any_size_and_scale() {
    let mut stream = emuq::rng::Stream::new(1, 0);
    for (seed, level) in (0..60).zip(Level::available().collect::<Vec<_>>().repeat(60)) {
        let (values, n) = (1 + stream.below([20, 600][seed % 2]), 2 + stream.below(40));
        let scale = 10_f64.powi(stream.below(200) as i32 - 100);
        let fields: Vec<f64> = normals(seed as u64, values * n).iter().map(|z| scale * z).collect();
        let block = of_samples(level, keeping(Keep::Share(1.0)), values, &fields).unwrap();
        let (expansion, count) = (Expansion::view(&block).unwrap(), values.min(n - 1));
        let mut coefficients = vec![0.0; n * count];
        expansion.coefficients(level, &fields, &mut coefficients).unwrap();
        let (mean, covariance) = dense::moments(&coefficients.chunks(count).collect::<Vec<_>>());
        for (i, j) in (0..count).flat_map(|i| (0..count).map(move |j| (i, j))) {
            assert_close(covariance[i][j] + mean[i].abs(), f64::from(i == j), 1e-8);
        }
    }
}

#[test]
fn fields_that_never_change_have_one_empty_mode() {
    for values in [2, 9] {
        let (level, field) = (Level::best(), normals(1, values));
        let block = of_samples(level, Options::default(), values, &field.repeat(3)).unwrap();
        let (expansion, mut coefficient) = (Expansion::view(&block).unwrap(), [f64::NAN]);
        expansion.coefficients(level, &field, &mut coefficient).unwrap();
        assert_eq!((expansion.mean(), expansion.share(1), coefficient), (&field[..], 1.0, [0.0]));
        assert!(expansion.modes().iter().chain(expansion.remainder()).all(|&value| value == 0.0));
    }
}

#[test]
fn bad_covariances_fields_and_options_are_refused() {
    let (usual, level, good) = (Options::default(), Level::best(), [2.0, 1.0, 1.0, 2.0]);
    let matrix = |options, matrix: &[f64]| of_covariance(options, &[], Covariance::Matrix(matrix));
    assert_refused(matrix(usual, &[1.0; 5]), Shape, "not square");
    assert_refused(matrix(usual, &[1.0, 0.5, 0.4, 1.0]), Value, "between values 0 and 1");
    assert_refused(matrix(usual, &[1.0, 2.0, 2.0, 1.0]), Value, "eigenvalue -");
    assert_refused(matrix(usual, &[1.0, f64::NAN, 0.0, 1.0]), Value, "covariance[1] is NaN");
    assert_refused(matrix(keeping(Keep::Modes(3)), &good), Shape, "modes is 3");
    assert_refused(matrix(keeping(Keep::Share(99.0)), &good), Value, "share is 99");
    assert_refused(matrix(Options { weights: &[1.0, 0.0], ..usual }, &good), Value, "weights[1]");
    assert_refused(of_covariance(usual, &[0.0], Covariance::Matrix(&good)), Shape, "mean");
    assert_refused(of_covariance(usual, &[], exponential(&[0.0], &good)), Value, "lengthscale[0]");
    assert_refused(of_samples(level, usual, 4, &good), Shape, "number of fields is 1");
    assert_refused(of_samples(level, keeping(Keep::Modes(2)), 2, &good), Shape, "limit is 1");
    assert_refused(of_samples(level, usual, 1, &[0.0, 1e-200]), Value, "differ by 1e-200");
    assert_refused(of_samples(level, usual, 1, &[0.0, f64::NAN]), Value, "fields[1] is NaN");
}
