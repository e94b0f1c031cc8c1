use crate::calls::{assert_refused, leave_one_out, normals, predict, uniforms, view};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::ErrorKind;
use emuq::emulator::{Of, Replicates, Stochastic};
use emuq::gp::{Gp, Kernel};

fn signal(x: &[f64]) -> f64 {
    (6.0 * x[0]).sin() + x[1]
}

/// From 0.03 to 0.6 along the first input.
fn sd(x: &[f64]) -> f64 {
    0.03 * (3.0 * (0.5 - 0.5 * (std::f64::consts::PI * x[0]).cos())).exp()
}

fn simulate(seed: u64, x: &[f64]) -> Vec<f64> {
    x.chunks(2).zip(normals(seed, x.len() / 2)).map(|(x, z)| signal(x) + sd(x) * z).collect()
}

fn replicated(seed: u64, distinct: usize, each: usize) -> Vec<u64> {
    let x = uniforms(seed, 2 * distinct).repeat(each);
    fit_stochastic(Kernel::Automatic, &x, &simulate(seed, &x)).unwrap()
}

#[test]
fn pooling_gives_what_dense_formulas_give_on_every_run() {
    let sites = uniforms(1, 2 * 15);
    let x = [&sites[..], &sites[..18], &sites[8..14], &sites[10..12]].concat();
    let (y, points) = (simulate(1, &x), uniforms(2, 2 * 5));
    let block = fit_stochastic(Kernel::Matern52, &x, &y).unwrap();
    assert_eq!(
        Stochastic::view(&block).unwrap().replicates(),
        Replicates { dim: 2, runs: 28, distinct: 15 }
    );
    let gp = Gp::<f64>::view(view(&block).parts().next().unwrap().unwrap().block()).unwrap();
    let (runs, noises) = (map(2, &x, <[f64]>::to_vec), noise(&block, &x));
    let covariance = |a: &[f64], b: &[f64]| gp.variance() * matern(gp.lengthscale(), a, b);
    let inverse =
        bordered_inverse(28, |i, j| covariance(&runs[i], &runs[j]) + f64::from(i == j) * noises[i]);

    let ([mean, variance], [_, of_run]) =
        (predict(&block, Of::Function, &points), predict(&block, Of::Run, &points));
    for (index, point) in points.chunks(2).enumerate() {
        let (weights, exact) =
            krige(&inverse, map(2, &x, |run| covariance(run, point)), gp.variance());
        assert_close(mean[index], dot(&weights, &y), 1e-5);
        assert_close(variance[index] / exact, 1.0, 1e-4);
        assert_close(of_run[index], variance[index] + noise(&block, point)[0], 1e-10);
    }
    let [observed, mean, variance, scores] = leave_one_out(&block);
    assert_eq!(observed, y);
    for (run, row) in inverse[..28].iter().enumerate() {
        assert_close(mean[run], y[run] - dot(row, &y) / row[run], 1e-5);
        assert_close(variance[run] * row[run], 1.0, 1e-4);
        assert_close(scores[run], dot(row, &y) / row[run].sqrt(), 1e-4);
    }
}

#[test]
fn the_noise_curve_is_recovered_and_intervals_hold_where_it_is_quiet_and_where_it_is_noisy() {
    let points = uniforms(3, 2 * 1200);
    let (seed, truth) = (std::cell::Cell::new(100), map(2, &points, signal));
    let fresh = || simulate(seed.replace(seed.get() + 1), &points);
    for (distinct, each) in [(160, 1), (80, 2), (30, 10)] {
        let blocks: Vec<_> = (10..22).map(|seed| replicated(seed, distinct, each)).collect();
        for region in [0.0..0.33, 0.67..1.0] {
            let inside = |i: &usize| region.contains(&points[2 * i]);
            let over_fits = |values: &dyn Fn(&[u64]) -> Vec<f64>| {
                Moments::of(blocks.iter().map(|block| {
                    let values = values(block);
                    average((0..1200).filter(inside).map(|i| values[i]))
                }))
            };
            let log_ratios = |block: &[u64]| -> Vec<f64> {
                points
                    .chunks(2)
                    .zip(noise(block, &points))
                    .map(|(x, r)| (r / sd(x).powi(2)).ln())
                    .collect()
            };
            let bias = over_fits(&log_ratios);
            let error = over_fits(&|block| log_ratios(block).iter().map(|r| r.abs()).collect());
            let of_runs = over_fits(&|block| covered(block, &points, &fresh()));
            let of_mean = over_fits(&|block| {
                let [mean, variance] = predict(block, Of::Function, &points);
                (0..1200)
                    .map(|i| f64::from((truth[i] - mean[i]).abs() < 1.96 * variance[i].sqrt()))
                    .collect()
            });
            let report =
                format!("{each} {region:?}: {bias:.4?} {error:.4?} {of_runs:.4?} {of_mean:.4?}");
            // The variance spans a factor of 400, and a raw logarithm would be off by 1.27.
            assert!(bias.z_score(0.0).abs() < 4.5 && error.mean < 0.5, "{report}");
            assert!(of_runs.z_score(0.95).abs() < 4.5 && of_runs.mean > 0.91, "{report}");
            assert!(of_mean.z_score(0.95) > -4.0 && of_mean.mean > 0.85, "{report}");
        }
    }
}

#[test]
fn few_runs_with_no_replicates_are_not_taken_to_be_free_of_noise() {
    for (dim, runs) in [(2, 30), (16, 118)] {
        for seed in 40..52 {
            let x = uniforms(seed, dim * runs);
            let y = simulate(seed, &map(dim, &x, |x| [x[0], x[1]]).concat());
            let found = noise(&fit_stochastic(Kernel::Automatic, &x, &y).unwrap(), &x);
            let error = average(x.chunks(dim).zip(found).map(|(x, r)| (r / sd(x).powi(2)).ln()));
            assert!(error > -2.0, "{dim} inputs, seed {seed}: the log variance is off by {error}");
        }
    }
}

#[test]
fn constant_noise_stays_nearly_constant() {
    let ratios = (30..38).map(|seed| {
        let x = uniforms(seed, 2 * 100);
        let y: Vec<f64> =
            x.chunks(2).zip(normals(seed, 100)).map(|(x, z)| signal(x) + 0.1 * z).collect();
        let found = noise(&fit_stochastic(Kernel::Automatic, &x, &y).unwrap(), &x);
        Moments::of(found.iter().map(|r| (r / 0.01).ln()))
    });
    let ratios: Vec<_> = ratios.collect();
    assert!(Moments::of(ratios.iter().map(|r| r.mean)).z_score(0.0).abs() < 4.5, "{ratios:?}");
    assert!(average(ratios.iter().map(|r| r.variance.sqrt())) < 0.25, "{ratios:?}");
}

#[test]
fn fifty_thousand_runs_at_twenty_points_take_little_more_room_than_their_outputs() {
    let block = replicated(4, 20, 2500);
    assert!(block.len() < 2 * 50_000);
    let sites = uniforms(4, 2 * 20);
    for (x, found) in sites.chunks(2).zip(noise(&block, &sites)) {
        assert_close(found / sd(x).powi(2), 1.0, 4.5 * (2.0_f64 / 2500.0).sqrt());
    }
}

#[test]
fn simulators_with_no_noise_in_part_or_all_of_the_range_are_fitted() {
    for each in [1, 4] {
        let (x, points) = (uniforms(5, 60).repeat(each), [0.2, 0.8]);
        let half = |(x, z): (&f64, f64)| x * x + 0.2 * z * f64::from(*x > 0.5);
        let y: Vec<f64> = x.iter().zip(normals(5, x.len())).map(half).collect();
        let found = noise(&fit_stochastic(Kernel::Automatic, &x, &y).unwrap(), &points);
        assert!(found[0] < 1e-4 && (0.01..0.2).contains(&found[1]), "{found:?}");
        for (y, expected) in [(map(1, &x, |x| x[0] * x[0]), 0.04), (vec![7.0; x.len()], 7.0)] {
            let [mean, variance] =
                predict(&fit_stochastic(Kernel::Automatic, &x, &y).unwrap(), Of::Run, &points);
            assert!(
                (mean[0] - expected).abs() < 1e-4 && variance[0] < 1e-7,
                "{mean:?} {variance:?}"
            );
        }
    }
}

#[test]
fn results_follow_the_units_of_the_inputs_and_outputs() {
    let x = uniforms(6, 2 * 40).repeat(2);
    let (y, moved) = (simulate(6, &x), map(1, &x, |x| 1e-30 * (x[0] + 5.0)));
    let plain = noise(&fit_stochastic(Kernel::Matern52, &x, &y).unwrap(), &x);
    let block =
        fit_stochastic(Kernel::Matern52, &moved, &map(1, &y, |y| 1e40 * (y[0] - 1e3))).unwrap();
    for (found, plain) in noise(&block, &moved).iter().zip(plain) {
        assert_close(found / 1e80 / plain, 1.0, 0.02);
    }
}

#[test]
fn bad_runs_are_refused() {
    let fit = |x: &[f64], y: &[f64]| fit_stochastic(Kernel::Automatic, x, y);
    assert_refused(
        fit(&[0.0, 1.0, -0.0, 1.0], &[1.0; 4]),
        ErrorKind::Shape,
        "distinct points is 2",
    );
    assert_refused(fit(&[0.0, 1.0, 2.0], &[1.0, 2.0, f64::INFINITY]), ErrorKind::Value, "y[2]");
    assert_refused(fit(&[0.0, f64::NAN, 2.0], &[1.0; 3]), ErrorKind::Value, "x[1]");
}
