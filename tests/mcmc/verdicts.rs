//! The streaming diagnostics, and what a run says of itself.

use crate::fixture::{Gaussian, Run, each, flat, moving, nuts, run};
use crate::support::{Moments, assert_close};
use emuq::diagnostics::Convergence;
use emuq::dist::Dist;
use emuq::math::log_add;
use emuq::mcmc::{Move, Options, Shape};

/// The textbook formula, on the draws themselves.
fn split_rhat(run: &Run) -> f64 {
    let halves = run.chains.iter().flat_map(|chain| chain.chunks(chain.len() / 2));
    let halves: Vec<_> = halves.map(|half| Moments::of(half.iter().copied())).collect();
    let (n, within) =
        (halves[0].count as f64, Moments::of(halves.iter().map(|half| half.variance)).mean);
    ((n - 1.0) / n + Moments::of(halves.iter().map(|half| half.mean)).variance / within).sqrt()
}

#[test]
fn the_streaming_figures_are_those_of_all_the_draws_with_none_stored() {
    let target = Gaussian { rho: 0.0, mean: vec![1e6], sd: vec![0.1] };
    for (chains, draws) in [(4, 6), (1, 100), (3, 1234), (4, 20_000)] {
        let shape = Shape { chains, keep: 0, ..moving(Move::Walk, 1) };
        let run = target.run(shape, &Options { draws, ..Options::default() }, &flat(1));
        let (found, all) = (run.streamed[0], Moments::of(run.chains.concat()));
        assert_close(found.rhat, split_rhat(&run), 1e-7);
        assert_close(found.mean, all.mean, 1e-13);
        assert_close(found.sd, all.variance.sqrt(), 1e-7);
        // Ninety-six buckets give the error to 7%.
        assert!(draws < 1000 || (found.mean_error / run.mean(&|x| x[0]).1 - 1.0).abs() < 0.3);
    }
}

#[test]
fn chains_that_never_move_are_undefined_and_one_such_chain_is_not_converged() {
    let only_at = |x: &[f64], _: &mut [f64]| if x[0] == 2.0 { 0.0 } else { f64::NEG_INFINITY };
    let options = Options { starts: &[2.0], warmup: 0, draws: 100, ..Options::default() };
    let report = run(moving(Move::Walk, 1), &options, &flat(1), &mut { only_at }).report;
    assert!(report.mixing.rhat.is_nan() && report.mixing.ess.is_nan() && !report.converged());
    assert!(report.to_string().contains("undefined"), "{report}");

    let options = Options { starts: &[1.0, 0.0, -1.0, 0.5], warmup: 0, ..Options::default() };
    let spike = &mut |x: &[f64], _: &mut [f64]| if x[0] == 0.0 { 1e3 } else { -0.5 * x[0] * x[0] };
    let report = run(moving(Move::Walk, 1), &options, &flat(1), spike).report;
    assert!(report.mixing.rhat < 1.01 && report.mixing.convergence == Convergence::Stuck);
    assert!(!report.converged() && report.to_string().starts_with("Not converged"));
}

#[test]
fn a_short_run_says_so_and_a_long_one_does_not() {
    let report = |draws| {
        Gaussian::standard(0.0, 2)
            .run(nuts(2), &Options { draws, ..Options::default() }, &flat(2))
            .report
    };
    let (short, long) = (report(30), report(1000));
    assert!(short.warns() && short.to_string().starts_with("Not converged"), "{short}");
    assert!(!long.warns() && long.to_string().contains("no sign of trouble"), "{long}");
    assert!((long.acceptance - 0.8).abs() < 0.05);
}

#[test]
fn an_improper_posterior_is_not_called_converged() {
    let options = Options { warmup: 200, draws: 200, ..Options::default() };
    let report = run(Shape { max_depth: 6, ..nuts(2) }, &options, &flat(2), &mut |x, gradient| {
        gradient.copy_from_slice(&[-x[0], 0.0]);
        -0.5 * x[0] * x[0]
    })
    .report;
    assert!(!report.converged() && report.mixing.parameter == 1, "{report}");
}

/// 0.9 N(−4, 1) + 0.1 N(5, 0.05²).
fn wide_and_narrow(x: &[f64], _: &mut [f64]) -> f64 {
    let mode =
        |mass: f64, mean: f64, sd: f64| (mass / sd).ln() - 0.5 * ((x[0] - mean) / sd).powi(2);
    log_add(mode(0.9, -4.0, 1.0), mode(0.1, 5.0, 0.05))
}

#[test]
fn without_gradients_a_narrow_mode_gets_its_weight_or_the_run_is_not_converged() {
    for method in [Move::Slice, Move::Walk, Move::Differential] {
        for bound in [10.0, 100.0, 1000.0] {
            let priors = each(Dist::uniform(-bound, bound), 1);
            let weights = (0..14).map(|seed| {
                let options = Options { seed, ..Options::default() };
                let run = run(moving(method, 1), &options, &priors, &mut wide_and_narrow);
                let weight = run.mean(&|x| f64::from(x[0] > 4.0)).0;
                // A converged run claims 400 effective draws, which give an error of 0.015.
                let right = (weight - 0.1).abs() < 4.5 * 0.015;
                assert!(right || !run.report.converged(), "{weight}: {method:?}, {bound}, {seed}");
                weight
            });
            let weights = Moments::of(weights.collect::<Vec<_>>());
            let error = (weights.variance / 14.0).sqrt();
            assert!(
                (weights.mean - 0.1).abs() < 4.5 * error && error < 0.03,
                "{} ± {error}: {method:?}, {bound}",
                weights.mean
            );
        }
    }
}

/// Eight schools (Rubin, 1981), in the mean, the log of the spread, and the effects.
fn schools(x: &[f64], gradient: &mut [f64], centred: bool) -> f64 {
    use emuq::dual::{self, Dual};
    let effects = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
    let errors = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
    let model = |x: [Dual<10>; 10]| {
        let (mean, spread) = (x[0], x[1].exp());
        let mut total = x[1] - mean * mean / 50.0 - (spread * spread / 25.0).ln_1p();
        for ((&own, observed), error) in x[2..].iter().zip(effects).zip(errors) {
            let (z, effect) =
                if centred { ((own - mean) / spread, own) } else { (own, mean + spread * own) };
            let miss = (observed - effect) / error;
            total -= 0.5 * (z * z + miss * miss) + x[1] * f64::from(centred);
        }
        total
    };
    dual::gradient(model, x, gradient).unwrap()
}

#[test]
fn a_funnel_diverges_and_says_so_and_its_reparameterised_twin_is_right() {
    let sample = |centred, acceptance| {
        let options = Options { acceptance, ..Options::default() };
        run(nuts(10), &options, &flat(10), &mut |x, gradient| schools(x, gradient, centred))
    };
    let funnel = sample(true, Some(0.8));
    let flagged: u64 = funnel.infos.iter().map(|info| info.divergent).sum();
    assert!(flagged > 0 && flagged == funnel.report.divergences);
    assert!(!funnel.report.converged() && funnel.report.to_string().contains("diverged"));
    assert!(!sample(true, None).report.converged());

    // With the effects and their mean integrated out, one dimension is left for quadrature.
    let twin = sample(false, None);
    assert!(twin.report.converged(), "{}", twin.report);
    twin.assert_mean(&|x| x[0], 4.3968, 0.1);
    twin.assert_mean(&|x| x[1].exp(), 3.5977, 0.1);
}
