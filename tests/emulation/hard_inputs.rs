//! Degenerate training data, and variances that are easily lost to rounding.

use crate::fixture::{Data, Emulator, assert_refused, fixed, models, uniforms, wave};
use crate::support::assert_close;
use emuq::gp::{Kernel, Options, Trend};
use emuq::{ErrorKind, Level, Result};

/// Squared-exponential fits with a zero trend, at every level.
fn fits(data: &Data, length: f64, variance: f64, nugget: f64) -> Vec<Result<Emulator>> {
    let length = [length];
    let options = fixed(Kernel::SquaredExponential, &length, variance, nugget);
    Level::available().map(|level| data.fit(level, Trend::Zero, &options)).collect()
}

/// Checks both the lone-point path and the batch path.
#[track_caller]
fn assert_predicts(emulator: &Emulator, x: f64, expected: (f64, f64), tolerance: f64) {
    let (mean, variance) = emulator.predict(&[x; 30]);
    for found in [emulator.at(&[x]), (mean[0], variance[0])] {
        assert_close(found.0, expected.0, tolerance);
        assert_close(found.1 / expected.1, 1.0, tolerance);
    }
}

#[test]
fn outputs_that_do_not_vary_are_predicted_everywhere() {
    for (level, kernel, trend) in models().filter(|model| model.2 != Trend::Zero) {
        for value in [7.3, 0.0, -2e90] {
            let data = Data::line(&[0.0, 0.25, 0.5, 0.75, 1.0], &[value; 5]);
            let emulator = data.fit(level, trend, &Options { kernel, ..Options::default() });
            let (mean, variance) = emulator.unwrap().predict(&[-30.0, 0.1, 0.5, 2.0]);
            mean.iter().for_each(|&mean| assert_close(mean, value, 1e-14));
            assert!(variance.iter().all(|v: &f64| v.is_finite() && *v >= 0.0), "{variance:?}");
        }
    }
}

#[test]
fn one_run_is_enough_with_stated_hyperparameters() {
    for emulator in fits(&Data::line(&[0.5], &[2.0]), 1.0, 1.0, 0.0) {
        assert_predicts(&emulator.unwrap(), 1.5, (1.213_061_3, 0.632_120_6), 1e-7);
    }
}

#[test]
fn a_repeated_run_changes_nothing_and_its_jitter_is_reported() {
    for shift in [0.0, 1e-12] {
        let data = Data::line(&[0.0, 0.5, 0.5 + shift, 1.0], &[0.0, 1.0, 1.0, 0.0]);
        for emulator in fits(&data, 0.3, 1.0, 0.0).into_iter().map(Result::unwrap) {
            assert_predicts(&emulator, 0.25, (0.593_761, 0.190_071), 3e-6);
            assert!(emulator.gp().jitter() > 0.0 && emulator.gp().jitter() < 1e-10);
        }
    }
}

#[test]
fn runs_that_disagree_need_a_nugget() {
    let data = Data::line(&[0.0, 0.5, 0.5, 1.0], &[0.0, 0.9, 1.1, 0.0]);
    for emulator in fits(&data, 0.3, 1.0, 0.01) {
        assert_predicts(&emulator.unwrap(), 0.5, (0.994_333_3, 0.004_971_67), 1e-6);
    }
    for emulator in fits(&data, 0.3, 1.0, 0.0) {
        assert_refused(emulator, ErrorKind::Numerical, "nugget");
    }
    let exact = Options { nugget: 0.0, ..Options::default() };
    assert_refused(data.fit(Level::best(), Trend::Zero, &exact), ErrorKind::Numerical, "nugget");
    let estimated = data.fit(Level::best(), Trend::Zero, &Options::default()).unwrap();
    assert!(estimated.gp().nugget() > 0.005);
}

#[test]
fn too_little_data_for_the_trend_is_refused() {
    for (level, kernel, _) in models() {
        let fit = |data: &Data| {
            data.fit_with_room(level, Trend::Linear, &fixed(kernel, &[1.0], 1.0, 0.0), 1)
        };
        assert_refused(fit(&Data::sample(1, 3, 0, wave)), ErrorKind::Shape, "runs is 0");
        assert_refused(fit(&Data::sample(1, 3, 3, wave)), ErrorKind::Shape, "at least 4");
        let mut data = Data::sample(1, 3, 10, wave);
        data.x.chunks_mut(3).for_each(|run| run[1] = 5.0);
        assert_refused(fit(&data), ErrorKind::Numerical, "input 1 is constant");
        data.x.chunks_mut(3).for_each(|run| (run[1], run[2]) = (run[2], 2.0 * run[0] - run[2]));
        assert_refused(fit(&data), ErrorKind::Numerical, "input 2");
    }
}

#[test]
fn an_input_that_never_varies_is_harmless_without_a_linear_trend() {
    let plain = Data::sample(2, 1, 12, wave);
    let x = plain.x.iter().flat_map(|&x| [x, 5.0]).collect();
    let padded = Data { dim: 2, x, y: plain.y.clone() };
    let emulator = padded.fit(Level::best(), Trend::Constant, &Options::default()).unwrap();
    assert_close(emulator.at(&[0.5, 5.0]).0, wave(&[0.5]), 1e-2);
}

#[test]
fn a_nearly_singular_covariance_keeps_its_tiny_variances() {
    let x: Vec<f64> = (0..=10).map(|step| f64::from(step) / 10.0).collect();
    for emulator in fits(&Data::line(&x, &x), 5.0, 100.0, 1e-8).into_iter().map(Result::unwrap) {
        assert_predicts(&emulator, 0.55, (0.55, 2.487e-9), 0.01);
        assert_predicts(&emulator, 1.5, (1.5, 5.288e-6), 0.01);
        let (joint, batch) = (emulator.covariance(&[0.55, 1.5]).1, emulator.predict(&[0.55, 1.5]));
        assert_eq!(batch.1, [joint[0], joint[3]]);
    }
}

#[test]
fn the_variance_at_a_noisy_run_is_the_functions() {
    for emulator in fits(&Data::line(&[0.0], &[1.0]), 1.0, 1.0, 0.25) {
        let emulator = emulator.unwrap();
        assert_predicts(&emulator, 0.0, (0.8, 0.2), 1e-14);
        assert_predicts(&emulator, 1e-9, (0.8, 0.2), 1e-14);
        assert_close(emulator.at(&[0.0]).1 + emulator.gp().nugget(), 0.45, 1e-14);
    }
}

#[test]
fn remote_points_get_the_prior() {
    for (level, kernel, _) in models() {
        let data = Data::sample(3, 1, 9, wave);
        let emulator = data.fit(level, Trend::Zero, &fixed(kernel, &[0.1], 2.0, 0.0)).unwrap();
        // Cauchy correlations fall only as a power, so they take longer to vanish.
        let nearest = if kernel == Kernel::Cauchy { 1e170 } else { 1e4 };
        for x in [nearest, -1e200, f64::MAX] {
            assert_predicts(&emulator, x, (0.0, 2.0), 0.0);
        }
    }
}

#[test]
fn lone_points_and_batches_agree_on_nearly_singular_fits() {
    for (level, kernel, trend) in models() {
        let data = Data::sample(4, 2, 150, wave);
        let emulator = data.fit(level, trend, &fixed(kernel, &[1.0], 1.0, 1e-12)).unwrap();
        let points = uniforms(5, 2 * 48);
        for (point, variance) in points.chunks(2).zip(emulator.predict(&points).1) {
            assert!(variance > 0.0);
            assert_close(emulator.at(point).1 / variance, 1.0, 0.05);
        }
    }
}
