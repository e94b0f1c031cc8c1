//! The choice of method, and that a sparse emulator's answers agree with each other.

use crate::ensembles::{CREASE, Design, Ensemble, uniforms, with_scratch};
use crate::fixture::{both_forms, predict, sparse, view};
use crate::support::{Moments, assert_close};
use emuq::emulator::{LeftOut, MOST_EXACT_RUNS, Method, Of, Plan};
use emuq::gp::{Gp, Kernel, Options, Shape, Trend};
use emuq::rng::Stream;

#[test]
fn the_default_is_the_exact_fit_until_that_is_too_costly() {
    let runs = Ensemble::new(CREASE, Design::Uniform, 40, 1);
    let (plan, options) = (runs.plan(Method::Automatic), Options::default());
    let mut exact = vec![0; plan.shape.block_words::<f64>()];
    with_scratch(plan.shape.fit_words(), |work| {
        Gp::fit(&mut exact, work, plan.shape, &options, &runs.x, &runs.y)
    })
    .unwrap();
    assert_eq!(runs.fit(plan, &options).unwrap(), exact);
    assert!(!Plan::new(Shape::new(2, MOST_EXACT_RUNS, Trend::Automatic)).is_sparse());

    let runs = Ensemble::new(CREASE, Design::Uniform, MOST_EXACT_RUNS + 1, 1);
    let options = Options {
        kernel: Kernel::Matern32,
        lengthscale: &[0.3],
        variance: 1.0,
        nugget: 1e-6,
        restarts: 0,
    };
    let summary = |method| view(&runs.fit(runs.plan(method), &options).unwrap()).to_string();
    assert!(
        summary(Method::Automatic).starts_with("sparse fit to 2501 runs, by 2000 inducing runs")
    );
    assert!(summary(Method::Exact).starts_with("Matern 3/2 kernel"));
}

#[test]
fn a_hundred_thousand_runs_in_eight_inputs_take_under_150_megabytes() {
    const PLAN: Plan = Plan::new(Shape::new(8, 100_000, Trend::Automatic));
    assert!(8 * (PLAN.block_words() + PLAN.fit_words()) < 150_000_000);
}

#[test]
fn means_quantiles_and_scores_describe_one_distribution() {
    let x = uniforms(2, 2 * 50);
    for (runs, block) in both_forms() {
        let (emulator, [mean, variance]) = (view(&block), predict(&block, Of::Function, &x));
        assert_eq!((emulator.dim(), emulator.runs()), (2, runs.y.len()));
        assert_eq!(emulator.range().1[0], runs.x.iter().copied().step_by(2).fold(0.0, f64::max));
        let [mut alone, mut upper, mut scores] = [[0.0; 50]; 3];
        with_scratch(emulator.scratch_words(), |work| {
            emulator.mean(work, &x, &mut alone)?;
            emulator.quantile(work, Of::Run, 0.975, &x, &mut upper)?;
            emulator.normal_scores(work, &x, &upper, &mut scores)
        })
        .unwrap();
        assert_eq!(mean, alone);
        scores.iter().for_each(|&score| assert_close(score, 1.959_963_984_540_054, 1e-7));
        let lone = predict(&block, Of::Function, &x[..2]);
        assert!((lone[0][0] - mean[0]).abs() < 1e-4 * variance[0].sqrt());
        assert_close(lone[1][0] / variance[0], 1.0, 1e-3);
    }
}

#[test]
fn draws_have_the_stated_means_and_covariances() {
    const DRAWS: usize = 20_000;
    let x = [0.3, 0.4, 0.305, 0.4, 0.9, 0.1];
    for (_, block) in both_forms() {
        let (emulator, [expected, variance]) = (view(&block), predict(&block, Of::Function, &x));
        let (mut mean, mut covariance, mut draws) = ([0.0; 3], [0.0; 9], vec![0.0; 3 * DRAWS]);
        with_scratch(emulator.joint_words(3), |work| {
            emulator.covariance(work, &x, &mut mean, &mut covariance)?;
            emulator.draw(work, &x, &mut Stream::new(5, 0), &mut draws)
        })
        .unwrap();
        assert_eq!(
            (&mean[..], &[0, 4, 8].map(|at| covariance[at])[..]),
            (&expected[..], &variance[..])
        );
        assert!(covariance[1] > 0.5 * (variance[0] * variance[1]).sqrt());
        for (i, j) in (0..9).map(|at| (at / 3, at % 3)) {
            assert!(Moments::of(draws.chunks(3).map(|draw| draw[i])).z_score(mean[i]).abs() < 4.5);
            let products =
                Moments::of(draws.chunks(3).map(|draw| (draw[i] - mean[i]) * (draw[j] - mean[j])));
            assert!(products.z_score(covariance[3 * i + j]).abs() < 4.5, "{i} {j} {products:?}");
        }
    }
}

#[test]
fn the_stored_errors_are_as_large_as_those_of_new_runs() {
    for (runs, block) in both_forms() {
        let [mut observed, mut mean, mut variance, mut scores] =
            [(); 4].map(|()| vec![0.0; runs.y.len()]);
        let out = LeftOut {
            observed: &mut observed,
            mean: &mut mean,
            variance: &mut variance,
            scores: &mut scores,
        };
        with_scratch(view(&block).scratch_words(), |work| view(&block).leave_one_out(work, out))
            .unwrap();
        let held = Vec::from_iter((0..runs.y.len()).filter(|&run| !observed[run].is_nan()));
        assert_eq!(held.len(), runs.y.len() / 10);
        assert!(held.iter().all(|&run| observed[run] == runs.y[run] && variance[run] > 0.0));
        assert!(held.iter().all(
            |&run| (scores[run] * (observed[run] - mean[run]) > 0.0) || scores[run].abs() < 0.1
        ));

        let new = Ensemble::new(runs.simulator, Design::Uniform, 10_000, 2);
        let [predicted, _] = predict(&block, Of::Run, &new.x);
        let size = |miss: f64| miss.abs().ln();
        let usual = Moments::of(new.y.iter().zip(predicted).map(|(y, mean)| size(y - mean))).mean;
        let stored = Moments::of(held.iter().map(|&run| size(observed[run] - mean[run])));
        assert!(stored.z_score(usual).abs() < 4.5, "{} {stored:?} {usual}", sparse(&block));
    }
}
