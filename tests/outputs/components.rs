//! Emulators of principal components, against their parts and against new runs.

use crate::dense::dot;
use crate::expansion::{keeping, of_samples};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::ErrorKind::{Shape as Misshapen, State, Value};
use emuq::emulator::{Components, Emulator, LeftOut, Of};
use emuq::field::{Expansion, Keep, MAX_KEPT};
use emuq::gp::{Kernel, Options, Shape, Trend};
use emuq::{Level, Result};

/// A bump whose place and height are the inputs.
pub fn bumps(x: &[f64], values: usize) -> Vec<f64> {
    let bump = |x: &[f64], at: f64| (1.0 + x[1]) * (-12.0 * (at - x[0]).powi(2)).exp();
    x.chunks(2).flat_map(|x| (0..values).map(move |i| bump(x, i as f64 / values as f64))).collect()
}

pub fn fit(trend: Trend, keep: Keep, x: &[f64], y: &[f64]) -> Result<Vec<u64>> {
    let (shape, options) =
        (Shape::new(2, x.len() / 2, trend), (&Options::default(), &keeping(keep)));
    let (block, scratch) = Components::fit_words(shape, y.len() / shape.capacity, keep)?;
    build(block, |block| {
        let fitted =
            with_scratch(scratch, |work| Components::fit(block, work, shape, options, x, y))?;
        assert!(fitted.scratch_words() <= scratch);
        Ok(fitted.block().len())
    })
}

fn expansion(block: &[u64]) -> Expansion<'_> {
    Components::view(block).unwrap().expansion()
}

fn parts(block: &[u64]) -> Vec<&[u64]> {
    view(block).parts().map(|part| part.unwrap().block()).collect()
}

#[test]
fn a_field_is_the_sum_of_its_parts_with_the_remainder_in_its_variance() {
    let (x, new, values) = (uniforms(1, 2 * 20), uniforms(2, 2 * 101), 701);
    let block = fit(Trend::Constant, Keep::Modes(3), &x, &bumps(&x, values)).unwrap();
    let (expansion, later) = (expansion(&block), bumps(&new, values));
    let [alone, quantile, scores] = summaries(&block, &new, &later);
    for of in [Of::Function, Of::Run] {
        let own: Vec<_> = parts(&block).iter().map(|part| predict(part, of, &new)).collect();
        let [mean, variance] = predict(&block, of, &new);
        assert_eq!(alone, mean);
        for at in (0..mean.len()).step_by(11) {
            let (point, value) = (at / values, at % values);
            let terms =
                row(expansion.modes(), values, value).into_iter().zip(&own).zip(expansion.carry());
            let start = (expansion.mean()[value], expansion.remainder()[value]);
            let sums = terms.fold(start, |(m, v), ((w, own), carry)| {
                (m + w * own[0][point], v + w * w * carry * own[1][point])
            });
            assert_close(mean[at], sums.0, 1e-13);
            assert_close(variance[at] / sums.1, 1.0, 1e-12);
            if of == Of::Run {
                assert_close(quantile[at], sums.0 + 1.2815515655446004 * sums.1.sqrt(), 1e-7);
                assert_close(scores[at], (later[at] - sums.0) / sums.1.sqrt(), 1e-6);
            }
        }
    }
    assert!(view(&block).to_string().starts_with("3 principal components of 701 outputs, with 9"));
}

#[test]
fn draws_carry_the_modes_covariance_across_the_field() {
    let (x, new) = (uniforms(1, 2 * 8), [0.5, 1.5, 0.6, 1.4]);
    let block = fit(Trend::Constant, Keep::Modes(3), &x, &bumps(&x, 5)).unwrap();
    let own: Vec<_> =
        parts(&block).iter().map(|part| covariance_of(part, 0, &new)[1].clone()).collect();
    let modes = |value| row(expansion(&block).modes(), 5, value);
    assert_draws_match(&block, &new, |first, second, entry| {
        let weighted: Vec<_> = (0..3)
            .map(|k| modes(first)[k] * expansion(&block).carry()[k] * own[k][entry])
            .collect();
        dot(&weighted, &modes(second))
    });
}

#[test]
fn joining_fitted_coefficients_gives_the_one_call_fit() {
    let (x, level, keep) = (uniforms(1, 2 * 20), Level::best(), Keep::Share(0.99));
    let y = bumps(&x, 50);
    let basis = of_samples(level, keeping(keep), 50, &y).unwrap();
    let basis = Expansion::view(&basis).unwrap();
    let (count, mut coefficients) = (basis.count(), vec![0.0; 20 * basis.count()]);
    basis.coefficients(level, &y, &mut coefficients).unwrap();
    let fitted: Vec<_> = (0..count)
        .map(|k| fit_gp(2, &Options::default(), &x, &row(&coefficients, count, k)))
        .collect();
    let parts = fitted.iter().map(|block| Emulator::view(block));
    let mut block = vec![u64::MAX; Components::join_words(basis, parts.clone()).unwrap()];
    assert_refused(
        Components::join(&mut block, basis, parts.clone().skip(1)),
        Misshapen,
        "parts, but",
    );
    Components::join(&mut block, basis, parts).unwrap();
    assert!(block == fit(Trend::Constant, keep, &x, &y).unwrap());
}

/// The share of new runs' values inside their 95% intervals, over independent designs.
fn coverage(trend: Trend, keep: Keep, noise: f64) -> Moments {
    Moments::of((0..12).map(|seed| {
        let (x, z) = (uniforms(seed, 2 * 70), normals(seed, 80 * 70));
        let y: Vec<f64> = bumps(&x, 80).iter().zip(z).map(|(y, z)| y + noise * z).collect();
        let block = fit(trend, keep, &x[..60], &y[..2400]).unwrap();
        let [.., scores] = summaries(&block, &x[60..], &y[2400..]);
        Moments::of(scores.iter().map(|z| f64::from(z.abs() < 1.96))).mean
    }))
}

/// Plain parts do not widen their own intervals, so any error either way is the composite's. A
/// variance estimated from 30 runs covers 94%, as Student's t gives, and a known one 95%.
#[test]
fn intervals_cover_new_runs_whether_few_or_all_components_are_kept() {
    for (keep, noise) in [(Keep::Modes(2), 0.0), (Keep::Modes(5), 0.05), (Keep::Share(1.0), 0.05)] {
        let found = coverage(Trend::Constant, keep, noise);
        assert!(
            found.z_score(0.94) > -4.5 && found.z_score(0.95) < 4.5 && found.z_score(0.85) > 4.5,
            "{keep:?}: {found:?}"
        );
    }
}

#[test]
fn the_defaults_cover_new_runs() {
    for noise in [0.0, 0.05] {
        let found = coverage(Trend::Automatic, Keep::Share(Keep::USUAL_SHARE), noise);
        assert!(found.z_score(0.95) > -4.5 && found.z_score(0.85) > 4.5, "{noise}: {found:?}");
    }
}

#[test]
fn fields_that_never_change_are_predicted_exactly() {
    let block =
        fit(Trend::Automatic, Keep::Share(0.99), &uniforms(1, 12), &[0.1, 0.7].repeat(6)).unwrap();
    assert_eq!(predict(&block, Of::Run, &[0.5, 0.5]), [[0.1, 0.7], [0.0; 2]]);
}

#[test]
fn a_field_with_a_missing_value_is_refused() {
    let x = uniforms(1, 12);
    let mut y = bumps(&x, 4);
    y[9] = f64::NAN;
    assert_refused(fit(Trend::Constant, Keep::Modes(1), &x, &y), Value, "y[9] is NaN");
}

#[test]
fn left_out_fields_err_as_new_fields_do() {
    for (keep, noise) in [(Keep::Modes(2), 0.0), (Keep::Modes(5), 0.05), (Keep::Share(1.0), 0.05)] {
        let found = (0..12).map(|seed| {
            let (x, z) = (uniforms(seed, 2 * 130), normals(seed, 40 * 130));
            let y: Vec<f64> = bumps(&x, 40).iter().zip(z).map(|(y, z)| y + noise * z).collect();
            let block = fit(Trend::Constant, keep, &x[..60], &y[..1200]).unwrap();
            let [observed, mean, _, scores] = leave_one_out(&block);
            assert!(
                observed == y[..1200] && leave_one_out(&load(&save(&block)).unwrap())[1] == mean
            );
            let size = |mean: &[f64], y: &[f64]| {
                Moments::of(mean.iter().zip(y).map(|(m, y)| (m - y).abs()))
            };
            let new = size(&predict(&block, Of::Run, &x[60..])[0], &y[1200..]);
            let square = Moments::of(scores.iter().map(|z| z * z));
            [(size(&mean, &observed).mean / new.mean).ln(), 0.5 * square.mean.ln()]
        });
        let found: Vec<_> = found.collect();
        let [ratio, score] = [0, 1].map(|k| Moments::of(found.iter().map(|both| both[k])));
        // The modes have seen the run, so what they miss of it is less than of a new one. A part
        // that had seen it too would make both of these far smaller.
        for found in [ratio, score] {
            assert!(found.z_score(0.0) < 4.5 && found.z_score(-0.4) > 4.5, "{keep:?}: {found:?}");
        }
    }
}

/// A field from parts with one stated model, fitted to the coefficients of `fields`.
fn of_stated_parts(basis: Expansion<'_>, x: &[f64], fields: &[f64]) -> Vec<u64> {
    let (count, mut all) = (basis.count(), vec![0.0; x.len() / 2 * basis.count()]);
    basis.coefficients(Level::best(), fields, &mut all).unwrap();
    let options =
        Options { lengthscale: &[0.5], variance: 1.0, nugget: 0.01, ..Options::default() };
    let options = Options { kernel: Kernel::Matern52, ..options };
    let fitted: Vec<_> = (0..count).map(|k| fit_gp(2, &options, x, &row(&all, count, k))).collect();
    let parts = fitted.iter().map(|block| Emulator::view(block));
    let mut block = vec![u64::MAX; Components::join_words(basis, parts.clone()).unwrap()];
    Components::join(&mut block, basis, parts).unwrap();
    block
}

#[test]
fn a_left_out_field_is_that_of_parts_which_never_saw_it() {
    let x = uniforms(1, 2 * 12);
    let y = bumps(&x, 30);
    let basis = of_samples(Level::best(), keeping(Keep::Modes(3)), 30, &y).unwrap();
    let basis = Expansion::view(&basis).unwrap();
    let [_, mean, variance, _] = leave_one_out(&of_stated_parts(basis, &x, &y));
    let without = of_stated_parts(basis, &x[2..], &y[30..]);
    for (found, exact) in [mean, variance].iter().zip(predict(&without, Of::Run, &x[..2])) {
        found.iter().zip(exact).for_each(|(&found, exact)| assert_close(found, exact, 1e-9));
    }
    let other_fields = of_stated_parts(basis, &x, &bumps(&uniforms(2, 2 * 12), 30));
    for block in [without, other_fields] {
        let [observed, mean, variance, scores] = &mut [(); 4].map(|()| vec![0.0; y.len()]);
        let found = with_scratch(view(&block).scratch_words(), |work| {
            view(&block).leave_one_out(work, LeftOut { observed, mean, variance, scores })
        });
        assert_refused(found, State, "not fitted to the expansion's own fields");
    }
}

#[test]
fn fields_that_are_too_large_are_not_kept() {
    let (x, values) = (uniforms(1, 2 * 8), MAX_KEPT / 8 + 1);
    let y: Vec<f64> = x.chunks(2).flat_map(|x| vec![x[0]; values]).collect();
    let block = fit(Trend::Constant, Keep::Modes(1), &x, &y).unwrap();
    assert!(block.len() < 5 * values);
    let out = LeftOut { observed: &mut [], mean: &mut [], variance: &mut [], scores: &mut [] };
    assert_refused(with_scratch(0, |work| view(&block).leave_one_out(work, out)), State, "kept");
}
