//! Copies for small devices.

use crate::fixture::{Data, Emulator, assert_refused, fixed, models, narrow, uniforms, wave};
use crate::support::{Moments, assert_close};
use emuq::gp::{Contents, ExportOptions, Gp, Kernel, Options, Trend};
use emuq::{ErrorKind, Level};

const MEAN_ONLY: ExportOptions = ExportOptions { contents: Contents::MeanOnly, tolerance: 0.05 };

fn worst_gap(single: &[f32], double: &[f64]) -> f64 {
    single.iter().zip(double).map(|(&a, b)| (f64::from(a) - b).abs()).fold(0.0, f64::max)
}

#[test]
fn a_double_precision_export_predicts_the_same_bits_in_less_memory() {
    let (data, points) = (Data::sample(1, 3, 21, wave), uniforms(2, 3 * 30));
    for (level, kernel, trend) in models() {
        let original =
            data.fit_with_room(level, trend, &fixed(kernel, &[0.5], 1.0, 1e-6), 20).unwrap();
        let (full, report) = original.export::<f64>(&ExportOptions::default()).unwrap();
        let (small, _) = original.export::<f64>(&MEAN_ONLY).unwrap();
        assert_eq!(report.mean_error, 0.0);
        assert_eq!(full.predict(&points), original.predict(&points));
        assert_eq!(full.at(&points[..3]), original.at(&points[..3]));
        assert_eq!(small.mean(&points), original.mean(&points));
        assert!(small.block.len() < full.block.len() && full.block.len() < original.block.len());
        [original, full, small].iter().for_each(Emulator::assert_reloads::<f64>);
    }
}

#[test]
fn the_reported_error_of_a_single_precision_export_holds_at_new_points() {
    let (data, points) = (Data::sample(3, 3, 60, wave), uniforms(4, 3 * 400));
    let sd = Moments::of(data.y.iter().copied()).variance.sqrt();
    for (level, kernel, trend) in models() {
        let original = data.fit(level, trend, &Options { kernel, ..Options::default() }).unwrap();
        let inside = points.chunks(3).filter(|point| !original.gp().is_outside(point));
        let points: Vec<f64> = inside.flatten().copied().collect();
        let (expected, rounded) = (original.mean(&points), narrow::<f32>(&points));
        for options in [ExportOptions::default(), MEAN_ONLY] {
            let (copy, report) = original.export::<f32>(&options).unwrap();
            let alone: Vec<f32> = rounded.chunks(3).map(|point| copy.mean(point)[0]).collect();
            for found in [copy.mean(&rounded), alone] {
                let ratio = worst_gap(&found, &expected) / report.mean_error;
                assert!((0.2..2.0).contains(&ratio), "{kernel:?} {trend:?}: {ratio}, {report:?}");
            }
            assert_close(report.relative_error * sd / report.mean_error, 1.0, 0.02);
            copy.assert_reloads::<f32>();
        }
    }
}

#[test]
fn a_squared_exponential_fit_keeps_honest_variances_in_single_precision() {
    let (data, fresh) = (Data::sample(5, 3, 100, wave), Data::sample(6, 3, 500, wave));
    let options = Options { kernel: Kernel::SquaredExponential, ..Options::default() };
    for level in Level::available() {
        let original = data.fit(level, Trend::Constant, &options).unwrap();
        let (copy, report) = original.export::<f32>(&ExportOptions::default()).unwrap();
        assert!(report.nugget > original.gp().nugget() && report.sd_error <= 0.25, "{report:?}");
        let (mean, variance) = copy.predict(&narrow::<f32>(&fresh.x));
        assert!(worst_gap(&mean, &fresh.y) < 0.05);
        assert!(variance.iter().filter(|&&variance| variance > 0.0).count() >= 495);
        let covered = (0..500).filter(|&i| {
            let sd = f64::from(variance[i] + copy.view::<f32>().unexplained()).sqrt();
            (f64::from(mean[i]) - fresh.y[i]).abs() <= 3.0 * sd
        });
        assert!(covered.count() >= 475);
    }
}

#[test]
fn what_single_precision_cannot_carry_is_refused() {
    let data = Data::sample(7, 2, 30, wave);
    let changed = |x: fn(f64) -> f64, y: fn(f64) -> f64| Data {
        dim: 2,
        x: data.x.iter().copied().map(x).collect(),
        y: data.y.iter().copied().map(y).collect(),
    };
    for data in [
        changed(|x| x + 1e7, |y| y),
        changed(|x| x, |y| y + 1e8),
        changed(|x| x * 1e50, |y| y),
        changed(|x| x * 1e-50, |y| y),
        changed(|x| x, |y| y * 1e25),
        changed(|x| x, |y| y * 1e-25),
    ] {
        let original = data.fit(Level::best(), Trend::Constant, &Options::default()).unwrap();
        for options in [ExportOptions::default(), MEAN_ONLY] {
            assert_refused(original.export::<f32>(&options), ErrorKind::Numerical, "f32");
        }
    }
    let original = data.fit(Level::best(), Trend::Constant, &Options::default()).unwrap();
    let strict = ExportOptions { tolerance: 1e-9, ..MEAN_ONLY };
    assert_refused(original.export::<f32>(&strict), ErrorKind::Numerical, "tolerance is 1e-9");
}

#[test]
fn a_mean_only_export_has_gradients_but_no_variances() {
    let data = Data::sample(8, 2, 20, wave);
    let options = fixed(Kernel::Matern52, &[0.4], 1.0, 1e-4);
    let original = data.fit(Level::best(), Trend::Linear, &options).unwrap();
    let (copy, _) = original.export::<f32>(&MEAN_ONLY).unwrap();
    let (mut single, mut double) = ([0.0; 2], [0.0; 2]);
    copy.call(|gp, work| gp.gradient(work, &[0.25_f32, 0.5], &mut single, None)).unwrap();
    original.call(|gp, work| gp.gradient(work, &[0.25, 0.5], &mut double, None)).unwrap();
    assert!(worst_gap(&single, &double) < 1e-3);
    let variance = copy.call(|gp, work| gp.predict(work, &[0.5_f32; 2], &mut [0.0], &mut [0.0]));
    assert_refused(variance, ErrorKind::State, "mean only");
    assert_refused(Gp::<f64>::view(&copy.block), ErrorKind::State, "other precision");
}
