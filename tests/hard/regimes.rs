use crate::calls::{
    assert_refused, draw, leave_one_out, normals, predict, uniforms, view, with_scratch,
};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::emulator::{Of, Regimes};
use emuq::gp::{Gp, Shape, Trend};
use emuq::uncertainty::{self, Answers, Questions};
use emuq::{ErrorKind, dist::Dist, math::normal, posterior::Estimate};

fn step(x: &[f64]) -> f64 {
    (3.0 * x[0]).sin() + x[1] + if x[0] + x[1] * x[1] > 0.8 { 4.0 } else { 0.0 }
}

/// A step between pieces with a kink, so that their errors are far above rounding.
fn rough(x: &[f64]) -> f64 {
    let jump = if x[0] + x[1] * x[1] > 0.8 { 5.0 } else { 0.0 };
    (9.0 * x[0] * x[1]).sin() + (x[0] - 0.3).abs() + jump
}

/// Nothing below a threshold, and skewed above it.
fn overflow(x: &[f64]) -> f64 {
    if x[0] + 0.5 * x[1] > 0.6 { (2.0 * x[0] + (5.0 * x[1]).sin()).exp() } else { 0.0 }
}

fn fitted(seed: u64, runs: usize, simulator: fn(&[f64]) -> f64) -> Vec<u64> {
    let x = uniforms(seed, 2 * runs);
    fit_regimes(&x, &map(2, &x, simulator), None).unwrap()
}

fn single_gp(x: &[f64], y: &[f64]) -> Vec<u64> {
    let shape = Shape::new(x.len() / y.len(), y.len(), Trend::Automatic);
    let mut block = vec![0; shape.block_words::<f64>()];
    with_scratch(shape.fit_words(), |work| {
        Gp::fit(&mut block, work, shape, &Default::default(), x, y)
    })
    .unwrap();
    block
}

#[test]
fn regimes_beat_a_single_gp_on_steps_and_their_intervals_hold() {
    let points = uniforms(40, 2 * 1000);
    for simulator in [step, overflow] {
        let (truth, mut ratios, mut coverage) = (map(2, &points, simulator), vec![], vec![]);
        for seed in 41..49 {
            let x = uniforms(seed, 2 * 80);
            let blocks = [fitted(seed, 80, simulator), single_gp(&x, &map(2, &x, simulator))];
            coverage.push(average(covered(&blocks[0], &points, &truth)));
            let [ours, single] = blocks.map(|block| {
                let [mean, _] = predict(&block, Of::Run, &points);
                let errors = mean.iter().zip(&truth).map(|(mean, y)| (mean - y).abs());
                (average(errors.clone()), average(errors.map(|error| error * error)).sqrt())
            });
            ratios.push([(ours.0 / single.0).ln(), (ours.1 / single.1).ln()]);
        }
        let [absolute, squared] = [0, 1].map(|k| Moments::of(ratios.iter().map(|ratio| ratio[k])));
        let coverage = Moments::of(coverage);
        assert!(absolute.z_score(0.6_f64.ln()) < -3.0 && squared.z_score(0.0) < -2.0, "{ratios:?}");
        assert!(coverage.z_score(0.95) > -3.0 && coverage.mean > 0.9, "{coverage:?}");
    }
}

#[test]
fn draws_have_the_predicted_moments_quantiles_and_atom() {
    let block = fitted(50, 16, overflow);
    let points = [0.1, 0.1, 0.35, 0.5, 0.5, 0.2, 0.2, 0.9, 0.9, 0.9];
    let (draws, [mean, variance]) =
        (draw(&block, &points, 20_000), predict(&block, Of::Function, &points));
    let weights = probabilities(&block, &points);
    assert!(weights.iter().any(|p| (0.3..0.7).contains(p)), "no point is in doubt");
    for point in 0..5 {
        let own = || draws.iter().skip(point).step_by(5).copied();
        let assert_share = |holds: &dyn Fn(f64) -> bool, low: f64, high: f64| {
            let share = average(own().map(|y| f64::from(holds(y))));
            let p = share.clamp(low, high);
            assert!(
                (share - p).abs() <= 4.5 * (p * (1.0 - p) / 20_000.0).sqrt() + 1e-4,
                "{share} {p}"
            );
        };
        let atom = weights[2 * point];
        assert_share(&|y| y == 0.0, atom, atom);
        if atom < 0.99 {
            assert!(Moments::of(own()).z_score(mean[point]).abs() < 4.5);
            let squares = Moments::of(own().map(|y| (y - mean[point]).powi(2)));
            assert!(squares.z_score(variance[point]).abs() < 4.5, "{squares:?} {variance:?}");
        }
        for p in [0.02, 0.3, 0.5, 0.8, 0.99] {
            let q = quantile(&block, Of::Function, p, &points)[point];
            assert_share(&|y| y <= q, p, if q == 0.0 { 1.0 } else { p });
            assert_share(&|y| y < q, if q == 0.0 { 0.0 } else { p }, p);
        }
    }
}

#[test]
fn scores_invert_quantiles() {
    let (block, points) = (fitted(51, 40, step), uniforms(52, 2 * 500));
    assert_eq!(Regimes::view(&block).unwrap().regimes().len(), 2);
    for p in [1e-4, 0.1, 0.5, 0.975] {
        for score in scores(&block, &points, &quantile(&block, Of::Run, p, &points)) {
            assert_close(score, normal::quantile(p), 0.02);
        }
    }
}

#[test]
fn a_draw_has_one_boundary_and_not_a_coin_at_each_point() {
    let x: Vec<f64> = (0..12).map(|run| f64::from(run) / 11.0).collect();
    let block =
        fit_regimes(&x, &map(1, &x, |x| if x[0] < 0.5 { 0.0 } else { 1.0 + x[0] }), None).unwrap();
    let points: Vec<f64> = (0..20).map(|point| 0.4 + 0.01 * f64::from(point)).collect();
    let switches =
        |draw: &[f64]| draw.windows(2).filter(|y| (y[0] == 0.0) != (y[1] == 0.0)).count();
    let found = average(draw(&block, &points, 1000).chunks(20).map(|draw| switches(draw) as f64));
    let p = map(2, &probabilities(&block, &points), |p| p[0]);
    let by_coins: f64 = p.windows(2).map(|p| p[0] * (1.0 - p[1]) + p[1] * (1.0 - p[0])).sum();
    assert!(found < 1.5 && by_coins > 3.0, "{found} against {by_coins}");
}

#[test]
fn a_rare_atom_in_sixteen_inputs_keeps_its_mass() {
    let drive =
        |x: &[f64]| (0..16).map(|j| x[j] / (1.0 + j as f64)).sum::<f64>() + 0.1 * x[1] * x[2];
    let flux = |x: &[f64]| 3.83 + 0.15 * (drive(x) + 1.9).max(0.0);
    let points = normals(60, 16 * 2000);
    let truth = map(16, &points, flux);
    let mass = average(truth[..500].iter().map(|&y| f64::from(y == 3.83)));
    let (mut masses, mut coverage) = (vec![], vec![]);
    for seed in 61..67 {
        let x = normals(seed, 16 * 118);
        let block = fit_regimes(&x, &map(16, &x, flux), None).unwrap();
        masses.push(average(
            draw(&block, &points[..16 * 500], 50).iter().map(|&y| f64::from(y == 3.83)),
        ));
        coverage.push(average(covered(&block, &points, &truth)));
    }
    let (masses, coverage) = (Moments::of(masses), Moments::of(coverage));
    assert!(masses.z_score(mass).abs() < 4.0 && masses.z_score(0.0) > 4.0, "{masses:?} {mass}");
    assert!(coverage.z_score(0.95) > -4.0 && coverage.mean > 0.88, "{coverage:?}");
}

/// The atom's mass, from an emulator of [`overflow`]. It also checks that nothing lies below the atom.
fn atom_of(block: &[u64]) -> Estimate {
    let (emulator, options) = (view(block), uncertainty::Options::default());
    let questions = Questions { probabilities: &[0.2], thresholds: &[-1e-12, 0.0] };
    let ([mean, variance, quantiles], cdf) =
        (&mut [[Estimate::default()]; 3], &mut [Estimate::default(); 2]);
    let priors = [Dist::uniform(0.0, 1.0).unwrap(); 2];
    with_scratch(uncertainty::propagate_words(&*emulator, &options, 1, 2).unwrap(), |work| {
        let answers = Answers { mean, variance, quantiles, cdf };
        uncertainty::propagate(&*emulator, work, &options, &priors, questions, answers)
    })
    .unwrap();
    assert!(cdf[0].upper < 0.01 && quantiles[0].value == 0.0, "{cdf:?} {quantiles:?}");
    cdf[1]
}

#[test]
fn the_band_for_an_atoms_mass_is_as_wide_as_its_errors() {
    let bands: Vec<_> = (68..92).map(|seed| atom_of(&fitted(seed, 60, overflow))).collect();
    // The area under the line `x[0] + 0.5 x[1] = 0.6` is 0.35.
    let errors = Moments::of(bands.iter().map(|band| band.value - 0.35));
    let sd = average(bands.iter().map(|band| band.upper - band.lower)) / 3.92;
    let misses = bands.iter().filter(|band| band.lower > 0.35 || band.upper < 0.35).count();
    // Of 24 sound bands, over four miss with a chance of 0.6%. The logarithm of the standard
    // deviation of 24 errors has a standard error of 0.15.
    assert!(errors.z_score(0.0).abs() < 4.0 && misses <= 4, "{errors:?}, {misses} missed");
    assert!((errors.variance.sqrt() / sd).ln().abs() < 3.0 * 0.15, "{errors:?} against {sd}");
    // Counting the runs on the atom would have a standard error of 0.062.
    assert!(sd < 0.4 * 0.062, "{sd}");
}

#[test]
fn scores_are_standard_normal_on_an_atom() {
    let (block, points) = (fitted(53, 60, overflow), uniforms(54, 2 * 4000));
    let points: Vec<f64> = points.iter().map(|x| 0.2 * x).collect();
    let found = scores(&block, &points, &[0.0; 4000]);
    assert!(Moments::of(found.clone()).z_score(0.0).abs() < 4.5);
    assert!(Moments::of(found.iter().map(|z| z * z)).z_score(1.0).abs() < 4.5);
}

#[test]
fn a_left_out_run_has_the_mixture_of_its_left_out_classifier_and_regime() {
    let x = uniforms(55, 2 * 60);
    let y = map(2, &x, rough);
    let labels = map(1, &y, |y| i32::from(y[0] > 3.0));
    let block = fit_regimes(&x, &y, Some(&labels)).unwrap();
    let [observed, mean, variance, left_out] = leave_one_out(&block);
    assert_eq!(observed, y);
    let [_, upper, ..] = leave_one_out(&classify(&Default::default(), &x, &labels).unwrap());
    let parts = view(&block).parts().skip(1).zip(0..).map(|(part, label)| {
        let part = part.unwrap().block();
        let ([mean, variance], own) = (predict(part, Of::Run, &x), leave_one_out(part));
        let mut all = [mean, variance, scores(part, &x, &y)];
        for (place, run) in (0..60).filter(|&run| labels[run] == label).enumerate() {
            (0..3).for_each(|result| all[result][run] = own[result + 1][place]);
        }
        all
    });
    let parts: Vec<_> = parts.collect();
    for (run, p) in upper.into_iter().enumerate() {
        let mix = |term: &dyn Fn([f64; 3]) -> f64| {
            let [low, high] = [0, 1].map(|k| term(parts[k].each_ref().map(|all| all[run])));
            (1.0 - p) * low + p * high
        };
        assert_close(mean[run], mix(&|[mean, ..]| mean), 1e-9);
        assert_close(variance[run], mix(&|[own, v, _]| v + (own - mean[run]).powi(2)), 1e-9);
        assert_close(normal::cdf(left_out[run]), mix(&|[.., z]| normal::cdf(z)), 1e-9);
    }
}

#[test]
fn intervals_are_neither_narrow_nor_wide_and_left_out_errors_are_those_of_new_runs() {
    let points = uniforms(40, 2 * 1000);
    let truth = map(2, &points, rough);
    let error = |mean: &[f64], y: &[f64]| average(mean.iter().zip(y).map(|(m, y)| (m - y).abs()));
    let found = (41..57).map(|seed| {
        let x = uniforms(seed, 2 * 80);
        let y = map(2, &x, rough);
        let block = fit_regimes(&x, &y, Some(&map(1, &y, |y| i32::from(y[0] > 3.0)))).unwrap();
        let ([_, left_out, ..], [new, _]) =
            (leave_one_out(&block), predict(&block, Of::Run, &points));
        [
            average(covered(&block, &points, &truth)),
            (error(&left_out, &y) / error(&new, &truth)).ln(),
        ]
    });
    let found: Vec<_> = found.collect();
    let [coverage, ratio] = [0, 1].map(|k| Moments::of(found.iter().map(|both| both[k])));
    assert!(coverage.z_score(0.95).abs() < 4.0 && coverage.z_score(0.995) < -3.0, "{coverage:?}");
    assert!(ratio.z_score(0.0).abs() < 4.0 && ratio.z_score(-2_f64.ln()) > 4.0, "{ratio:?}");
}

#[test]
fn regimes_of_very_few_runs_are_uncertain_away_from_them() {
    for few in 1..5 {
        let mut x = uniforms(57, 2 * 30);
        x.extend(uniforms(58, 2 * few).iter().map(|x| 1.5 + 0.3 * x));
        let labels = map(2, &x, |x| i32::from(x[0] > 1.0));
        let y = map(2, &x, |x| x[0] * x[1] + 10.0 * f64::from(x[0] > 1.0));
        let block = fit_regimes(&x, &y, Some(&labels)).unwrap();
        assert_close(quantile(&block, Of::Run, 0.5, &x[60..62])[0], y[30], 1e-3);
        let [middle, high] = [0.7, 0.99].map(|p| quantile(&block, Of::Function, p, &[1.9, 1.9])[0]);
        assert!(middle > 10.0 && high > middle + 0.1, "{few}: {middle} to {high}");
        assert!(leave_one_out(&block).iter().flatten().all(|value| value.is_finite()));
    }
}

#[test]
fn a_constant_simulator_is_predicted_exactly() {
    let block = fit_regimes(&uniforms(59, 10), &[0.1; 10], None).unwrap();
    assert_eq!(predict(&block, Of::Run, &[5.0]), [[0.1], [0.0]]);
    assert_eq!(draw(&block, &[0.5, 2.0], 2), [0.1; 4]);
    assert_eq!(quantile(&block, Of::Run, 0.01, &[0.5]), [0.1]);
}

#[test]
fn bad_runs_are_refused() {
    let x = [0.0, 1.0, 2.0];
    assert_refused(fit_regimes(&x, &[0.0, f64::NAN, 1.0], None), ErrorKind::Value, "y[1]");
    assert_refused(fit_regimes(&x, &x, Some(&[1, 2])), ErrorKind::Shape, "labels holds 2");
    assert_refused(fit_regimes(&x, &[1.0], None), ErrorKind::Shape, "at least 2");
    assert_refused(fit_regimes(&x, &[-1e308, 0.0, 1e308], None), ErrorKind::Value, "rescale");
    assert_refused(Regimes::view(&single_gp(&x, &x)), ErrorKind::State, "regimes");
}

#[test]
fn a_regimes_emulator_is_the_default_one_with_its_transforms() {
    let x = uniforms(53, 2 * 60);
    let flowing: Vec<f64> = x.chunks(2).filter(|x| overflow(x) > 0.0).flatten().copied().collect();
    let (block, alone) =
        (fitted(53, 60, overflow), single_gp(&flowing, &map(2, &flowing, overflow)));
    assert!(view(&block).parts().last().unwrap().unwrap().block() == view(&alone).block());
}
