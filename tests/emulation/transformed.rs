//! Every call on an emulator that bends its output, warps its inputs and has a ridge.

use crate::choice::power_law;
use crate::fixture::{Data, Emulator, assert_refused, narrow, uniforms, with_scratch};
use emuq::gp::{Contents, ExportOptions, Options, Trend};
use emuq::{Level, error::ErrorKind, math::normal, rng::Stream};

fn peaked(x: &[f64]) -> f64 {
    (1.5 * (3.0 * x[0] + 2.0 * x[1] - 2.0 * x[2]).sin() + x[1]).exp()
}

fn separable(x: &[f64]) -> f64 {
    -((6.0 * x[0]).sin() + (5.0 * x[1]).cos() + 1.0 / (0.5 + x[2])).exp()
}

/// Skewed both ways, with a ridge and with the product kernel. Noise keeps them well conditioned.
pub fn skewed(level: Level, runs: usize) -> [Emulator; 2] {
    let emulators = [peaked as fn(&[f64]) -> f64, separable].map(|f| {
        let mut data = Data::sample(1, 3, runs, f);
        data.y.iter_mut().zip(uniforms(5, runs)).for_each(|(y, u)| *y *= 0.98 + 0.04 * u);
        data.fit_with_room(level, Trend::Automatic, &Options::default(), 2).unwrap()
    });
    let [a, b] = emulators.each_ref().map(|emulator| emulator.gp().choices());
    assert!(a.bend > 1.0 && a.ridge && b.bend < -1.0 && b.product, "{a:?} {b:?}");
    emulators
}

/// Some inside the training range, and some a little beyond.
fn points(count: usize) -> Vec<f64> {
    uniforms(3, 3 * count).iter().map(|u| 1.3 * u - 0.15).collect()
}

fn quantiles(emulator: &Emulator, p: f64, x: &[f64], of_run: bool) -> Vec<f64> {
    let mut out = vec![f64::NAN; x.len() / 3];
    let found = emulator.call::<f64, _>(|gp, work| match of_run {
        true => gp.run_quantile(work, p, x, &mut out),
        false => gp.quantile(work, p, x, &mut out),
    });
    found.map(|()| out).unwrap()
}

#[test]
fn moments_are_those_of_the_quantile_function() {
    let x = points(30);
    for (emulator, of_run) in skewed(Level::best(), 45).iter().flat_map(|e| [(e, false), (e, true)])
    {
        let (mut mean, mut variance) = emulator.predict(&x);
        assert_eq!(mean, emulator.mean(&x));
        if of_run {
            emulator
                .call::<f64, _>(|gp, work| gp.predict_run(work, &x, &mut mean, &mut variance))
                .unwrap();
        }
        let mut sums = vec![[0.0; 2]; 30];
        for z in (-140..=140).map(|step| 0.05 * f64::from(step)) {
            let weight = 0.05 * normal::log_density(z).exp();
            for (point, value) in quantiles(emulator, normal::cdf(z), &x, of_run).iter().enumerate()
            {
                let score = (value - mean[point]) / variance[point].sqrt();
                sums[point] =
                    [sums[point][0] + weight * score, sums[point][1] + weight * score * score];
            }
        }
        assert!(sums.iter().all(|[a, b]| a.abs() < 1e-3 && (b - 1.0).abs() < 2e-3), "{sums:?}");
    }
}

#[test]
fn quantiles_lean_towards_the_long_tail_and_scores_invert_them() {
    let x = points(30);
    for emulator in skewed(Level::best(), 45) {
        let [low, middle, high] = [0.025, 0.5, 0.975].map(|p| quantiles(&emulator, p, &x, true));
        let lean: f64 =
            (0..30).map(|i| (high[i] + low[i] - 2.0 * middle[i]) / (high[i] - low[i])).sum();
        assert!(lean * emulator.gp().choices().bend.signum() > 0.1, "{lean}");
        let mut scores = vec![f64::NAN; 30];
        emulator.call::<f64, _>(|gp, work| gp.normal_scores(work, &x, &high, &mut scores)).unwrap();
        assert!(scores.iter().all(|score| (score - 1.959_964).abs() < 1e-5), "{scores:?}");
        let refused = emulator.call::<f64, _>(|gp, work| gp.quantile(work, 1.0, &x, &mut scores));
        assert_refused(refused, ErrorKind::Value, "p is 1");
    }
}

#[test]
fn draws_have_the_predicted_means_and_covariances() {
    const DRAWS: usize = 40_000;
    let x = [1.1, 0.5, 0.5, 1.15, 0.55, 0.5, 0.2, -0.2, 0.1, 0.5, 0.5, 0.5];
    for emulator in skewed(Level::best(), 45) {
        let ((mean, covariance), gp) = (emulator.covariance(&x), emulator.gp());
        let diagonal: Vec<f64> = covariance.iter().step_by(5).copied().collect();
        assert_eq!((mean.clone(), diagonal), emulator.predict(&x));
        let mut draws = vec![f64::NAN; 4 * DRAWS];
        with_scratch(emulator.level, gp.shape().joint_words(4), |work| {
            gp.draw(work, &x, &mut Stream::new(1, 0), &mut draws).unwrap();
        });
        let assert_averages = |expected: f64, f: &dyn Fn(&[f64]) -> f64| {
            let gaps = draws.chunks(4).map(|draw| f(draw) - expected);
            let (sum, squares) = gaps.fold((0.0, 0.0), |(a, b), gap| (a + gap, b + gap * gap));
            assert!(sum.abs() < 4.5 * f64::sqrt(squares), "{sum} {squares}");
        };
        for (i, j) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            assert_averages(mean[i], &|draw| draw[i]);
            assert_averages(covariance[4 * i + j], &|draw| {
                (draw[i] - mean[i]) * (draw[j] - mean[j])
            });
        }
    }
}

#[test]
fn gradients_match_differences_and_lone_points_match_batches() {
    let x = points(12);
    for emulator in Level::available().flat_map(|level| skewed(level, 45)) {
        let (mut of_mean, mut of_variance) = (vec![f64::NAN; 36], vec![f64::NAN; 36]);
        emulator
            .call(|gp, work| gp.gradient(work, &x, &mut of_mean, Some(&mut of_variance)))
            .unwrap();
        let (mean, variance) = emulator.predict(&x);
        for (index, (point, input)) in (0..36).map(|index| (index / 3, index % 3)).enumerate() {
            let [down, here, up] = [-1e-4, 0.0, 1e-4].map(|step| {
                let mut moved = x[3 * point..][..3].to_vec();
                moved[input] += step;
                emulator.at(&moved)
            });
            assert!(
                (here.0 / mean[point] - 1.0).abs() < 1e-8
                    && (here.1 / variance[point] - 1.0).abs() < 1e-5
            );
            assert!(((up.0 - down.0) / 2e-4 - of_mean[index]).abs() < 1e-4 * (1.0 + here.0.abs()));
            assert!(((up.1 - down.1) / 2e-4 - of_variance[index]).abs() < 1e-2 * here.1);
        }
    }
}

#[test]
fn remote_points_give_finite_and_moderate_predictions() {
    let exact = Data::sample(1, 3, 60, power_law).fit_default(Level::best());
    for emulator in skewed(Level::best(), 45).into_iter().chain([exact]) {
        let largest =
            emulator.gp().training().unwrap().1.iter().fold(0.0, |top: f64, y| y.abs().max(top));
        for far in [2.0_f64, -3.0, 1e3, -1e30, 1e308] {
            let x = [far, 0.5, 0.5, far, -far, far, 0.5, 0.5, far];
            let ((mean, variance), mut slopes) = (emulator.predict(&x), [[f64::NAN; 9]; 2]);
            assert!(mean.iter().all(|mean| mean.abs() < 1e3 * largest), "{mean:?}");
            assert!(variance.iter().all(|variance| variance.is_finite() && *variance > 0.0));
            let [a, b] = &mut slopes;
            emulator.call(|gp, work| gp.gradient(work, &x, a, Some(b))).unwrap();
            assert!(slopes.as_flattened().iter().all(|slope| slope.is_finite()));
        }
    }
}

#[test]
fn an_added_run_raises_the_marginal_by_its_density_in_the_users_units() {
    for emulator in skewed(Level::best(), 45) {
        let x = [0.9, 0.1, 0.8];
        let (centre, before) = (emulator.at(&x).0, emulator.gp().log_marginal());
        let (mut sums, width) = ([0.0; 3], 0.002 * centre.abs());
        let mut left_out = (0.0, 0.0);
        for y in (-200..=200).map(|step| centre + width * f64::from(step)) {
            let mut grown = emulator.clone();
            grown.add_run(&x, y).unwrap();
            let mass = width * (grown.gp().log_marginal() - before).exp();
            sums = [sums[0] + mass, sums[1] + mass * y, sums[2] + mass * y * y];
            if y == centre {
                let (mean, variance) = grown.leave_one_out();
                left_out = (mean[45], variance[45]);
            }
        }
        assert!((sums[0] - 1.0).abs() < 1e-6, "{sums:?}");
        assert!((sums[1] / left_out.0 - 1.0).abs() < 1e-6);
        assert!(((sums[2] - sums[1] * sums[1]) / left_out.1 - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_run_past_the_transforms_pole_is_taken_in_without_wrecking_the_rest() {
    let [mut emulator, _] = skewed(Level::best(), 45);
    let (x, before) = (uniforms(3, 90), emulator.mean(&uniforms(3, 90)));
    emulator.add_run(&[2.5, 2.5, -1.5], -1.0).unwrap();
    let moved =
        emulator.mean(&x).iter().zip(before).fold(0.0, |top: f64, (a, b)| top.max((a - b).abs()));
    assert!(moved < 1.0 && (emulator.at(&[2.5, 2.5, -1.5]).0 + 1.0).abs() < 0.1, "{moved}");
}

#[test]
fn files_and_exports_keep_the_transforms() {
    let x = uniforms(3, 3 * 40);
    for emulator in skewed(Level::best(), 45) {
        emulator.assert_reloads::<f64>();
        let (mean, variance) = emulator.predict(&x);
        let (copy, _) = emulator.export::<f64>(&ExportOptions::default()).unwrap();
        assert_eq!(copy.predict(&x), (mean.clone(), variance.clone()));
        let contents = Contents::MeanOnly;
        let (brief, _) =
            emulator.export::<f64>(&ExportOptions { contents, tolerance: 0.05 }).unwrap();
        let medians = quantiles(&emulator, 0.5, &x, false);
        assert!(brief.mean(&x).iter().zip(medians).all(|(a, b)| (a / b - 1.0).abs() < 1e-12));

        let (single, report) = emulator.export::<f32>(&ExportOptions::default()).unwrap();
        single.assert_reloads::<f32>();
        let (near, spread) = single.predict(&narrow::<f32>(&x));
        for point in 0..40 {
            // The report measures only within the range of the runs.
            let outside = emulator.gp().is_outside(&x[3 * point..][..3]);
            let error = (f64::from(near[point]) - mean[point]).abs();
            assert!(outside || error <= 2.0 * report.mean_error);
            assert!((0.25..4.0).contains(&(f64::from(spread[point]) / variance[point])));
        }
    }
}
