//! Errors and intervals, on a twentieth of the benchmark's scale.

use crate::ensembles::*;
use crate::fixture::{GROWTH, both_forms, fit_sparse, predict, sparse, sparse_plan, view};
use crate::support::{Moments, assert_close};
use emuq::emulator::{Method, Of};
use emuq::gp::{Kernel, Options};

const INDUCING: usize = 240;

fn beats_the_exact_fit_with_sound_intervals(design: Design, simulators: &[Simulator]) {
    for &simulator in simulators {
        let runs = Ensemble::new(simulator, design, 50 * INDUCING, 1);
        let (few, new) =
            (runs.sample(INDUCING), Ensemble::new(simulator, Design::Uniform, 2000, 2));
        let exact = new.mark(view(&few.fit(few.plan(Method::Exact), &Options::default()).unwrap()));
        let block = fit_sparse(&runs, INDUCING);
        let (name, marks) = (simulator.name, new.mark(view(&block)));
        let among_runs = Ensemble::new(simulator, design, 5000, 3).mark(view(&block));
        assert!(marks.error < exact.error, "{name}: {marks:?} against {exact:?}");
        // Errors in a noisy simulator's mean are a few smooth patterns, so their coverage varies.
        let function = if simulator.noise > 0.0 { 0.8..=1.0 } else { 0.9..=0.99 };
        for marks in [marks, among_runs] {
            let [of_function, of_runs] = marks.coverage;
            let sound = function.contains(&of_function) && (0.9..=0.99).contains(&of_runs);
            assert!(sound, "{name}: {marks:?}");
        }
    }
}

#[test]
fn smooth_rough_and_noisy_simulators_gain_from_every_run() {
    beats_the_exact_fit_with_sound_intervals(
        Design::Uniform,
        &[BOREHOLE, PISTON, KINKED, CREASE, NOISY],
    );
}

#[test]
fn clustered_runs_give_sound_predictions_inside_and_outside_the_clusters() {
    beats_the_exact_fit_with_sound_intervals(
        Design::Clustered,
        &[BOREHOLE, PISTON, KINKED, CREASE, NOISY],
    );
}

#[test]
fn duplicated_runs_do_not_flatter_the_intervals() {
    beats_the_exact_fit_with_sound_intervals(Design::Duplicated, &[BOREHOLE, CREASE, NOISY]);
}

#[test]
fn ripple_too_fine_for_all_the_runs_stays_in_the_functions_intervals() {
    let mean = |u: &[f64]| u[0] * u[1] + 0.05 * (9e4 * u[0] * u[1] + 4e4 * u[1]).sin();
    let new = Ensemble::new(Simulator { mean, ..CREASE }, Design::Uniform, 2000, 2);
    for (runs, inducing) in [(4000, 100), (50, 100)] {
        let block = fit_sparse(&Ensemble::new(new.simulator, Design::Uniform, runs, 1), inducing);
        let marks = new.mark(view(&block));
        assert!(marks.coverage[0] > 0.9, "{runs} runs: {marks:?}");
    }
}

#[test]
fn the_order_of_the_runs_changes_no_prediction() {
    let [given, sorted] = [Design::Uniform, Design::Sorted].map(|design| {
        let block = fit_sparse(&Ensemble::new(CREASE, design, 2000, 1), 60);
        predict(&block, Of::Run, &uniforms(2, 100))
    });
    assert_eq!(given, sorted);
}

#[test]
fn enough_inducing_runs_reproduce_the_exact_fit_to_all_the_runs() {
    let options = Options {
        kernel: Kernel::SquaredExponential,
        lengthscale: &[0.5],
        variance: 400.0,
        nugget: 0.09,
        restarts: 0,
    };
    let (runs, x) = (Ensemble::new(GROWTH, Design::Uniform, 2000, 1), uniforms(2, 600));
    let [[mean, variance], [exact_mean, exact_variance]] =
        [sparse_plan(&runs, 200), runs.plan(Method::Exact)]
            .map(|plan| predict(&runs.fit(plan, &options).unwrap(), Of::Function, &x));
    let gaps = Moments::of((0..300).map(|i| (mean[i] - exact_mean[i]).powi(2) / exact_variance[i]));
    let ratios = Moments::of((0..300).map(|i| (variance[i] / exact_variance[i]).ln()));
    assert!(
        gaps.mean < 0.05 && ratios.mean.abs() < 0.2 && ratios.variance < 0.04,
        "{gaps:?} {ratios:?}"
    );
}

#[test]
fn replicates_at_a_few_points_average_their_noise_away() {
    let mut runs = Ensemble::new(GROWTH, Design::Uniform, 8000, 1);
    let points = runs.x[..80].to_vec();
    for (run, point) in points.chunks(2).cycle().take(8000).enumerate() {
        runs.y[run] += (GROWTH.mean)(point) - (GROWTH.mean)(&runs.x[2 * run..]);
        runs.x[2 * run..][..2].copy_from_slice(point);
    }
    let block = fit_sparse(&runs, 200);
    let ([mean, variance], [_, noisy]) =
        (predict(&block, Of::Function, &points), predict(&block, Of::Run, &points));
    let standard_error = GROWTH.noise / 200_f64.sqrt();
    for (index, point) in points.chunks(2).enumerate() {
        assert!((mean[index] - (GROWTH.mean)(point)).abs() < 4.5 * standard_error);
        assert!(variance[index].sqrt() < 2.0 * standard_error);
        assert_close(noisy[index].sqrt(), GROWTH.noise, 0.07);
    }
}

#[test]
fn a_nugget_of_zero_passes_through_every_run() {
    let runs = Ensemble::new(CREASE, Design::Uniform, 1500, 1);
    let options = Options { nugget: 0.0, ..Options::default() };
    let block = runs.fit(sparse_plan(&runs, 60), &options).unwrap();
    let [mean, _] = predict(&block, Of::Run, &runs.x);
    mean.iter().zip(&runs.y).for_each(|(&mean, &y)| assert_close(mean, y, 1e-5));
}

#[test]
fn the_variance_grows_away_from_the_runs() {
    for (_, block) in both_forms() {
        let [mean, variance] = predict(&block, Of::Function, &[0.5, 0.1, 3.0, -2.0, 1e300, -1e300]);
        assert!(mean.iter().chain(&variance).all(|value| value.is_finite()));
        assert!(variance[1].min(variance[2]) > 100.0 * variance[0], "{variance:?}");
    }
}

#[test]
fn a_constant_output_or_input_and_very_few_runs_are_fitted() {
    let level = Simulator { mean: |_| 7.0, ..CREASE };
    let block = fit_sparse(&Ensemble::new(level, Design::Uniform, 1000, 1), 50);
    let [mean, variance] = predict(&block, Of::Run, &[0.3, 0.4]);
    assert!((mean[0] - 7.0).abs() < 1e-12 && variance[0] < 1e-18, "{mean:?} {variance:?}");

    let wave = Simulator { mean: |u| (3.0 * u[0]).sin(), ..CREASE };
    for (count, inducing, tolerance) in [(1000, 50, 1e-5), (12, 2000, 1e-2), (110, 10, 1e-3)] {
        let mut runs = Ensemble::new(wave, Design::Uniform, count, 1);
        runs.x.iter_mut().skip(1).step_by(2).for_each(|x| *x = 4.0);
        let block = fit_sparse(&runs, inducing);
        assert_eq!(sparse(&block).inducing(), inducing.min(count));
        assert_close(predict(&block, Of::Function, &[0.5, 4.0])[0][0], 1.5_f64.sin(), tolerance);
    }
}

#[test]
fn units_change_nothing() {
    let runs = Ensemble::new(CREASE, Design::Uniform, 3000, 1);
    let marks = [1.0, 1e-100, 1e100].map(|unit| {
        let scaled = |values: &[f64]| Vec::from_iter(values.iter().map(|value| value * unit));
        let block = fit_sparse(&Ensemble { x: scaled(&runs.x), y: scaled(&runs.y), ..runs }, 80);
        let [mean, variance] = predict(&block, Of::Run, &scaled(&[0.3, 0.6]));
        (mean[0] / unit, variance[0].sqrt() / unit)
    });
    for (mean, sd) in marks {
        assert!(
            (mean - marks[0].0).abs() < 0.1 * sd && (sd / marks[0].1 - 1.0).abs() < 0.1,
            "{marks:?}"
        );
    }
}
