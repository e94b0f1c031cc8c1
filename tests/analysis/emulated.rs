//! Sensitivity studies that an emulator answers.

use crate::checks::{LIMIT, assert_refused};
use crate::fixture::*;
use crate::study::{Kept, angles, ishigami, rows};
use crate::support::{Moments, assert_close};
use emuq::gp::Trend;
use emuq::rng::Stream;
use emuq::sensitivity::{Method, Options, Shape, Statistic};

#[test]
fn the_emulators_uncertainty_widens_the_intervals_and_falls_with_more_runs() {
    let shape = Shape::new(Method::Sobol, 3, 1);
    let truth = Kept::simulated(shape, &rows(1 << 16, 1), &angles(), |x| [ishigami(x)]).indices();
    let [rough, fine] = [64, 400].map(|runs| {
        let fitted = Fitted::of(3, &sobol_points(&angles(), 2, runs), ishigami);
        Kept::emulated(shape, &rows(1 << 14, 3), &angles(), &fitted.gp()).indices()
    });
    for ((rough, fine), truth) in rough.iter().zip(&fine).zip(&truth) {
        assert!(fine.emulator_sd < 0.3 * rough.emulator_sd, "{rough:?} {fine:?}");
        assert!(rough.upper - rough.lower > rough.emulator_sd.max(4.0 * rough.sampling_sd));
        assert!(holds(fine, truth.value) && fine.upper - fine.lower < 0.06, "{fine:?}");
    }
}

/// The truth is a draw from the emulator's own prior, so a grid over it gives its indices.
#[test]
fn intervals_from_an_emulator_cover_the_true_indices() {
    const SIDE: usize = 24;
    const RUNS: usize = 10;
    let (trials, centre) = (60, |cell: usize| (cell as f64 + 0.5) / SIDE as f64);
    let design = sobol_points(&unit_priors(2), 1, RUNS);
    let grid = (0..SIDE * SIDE).flat_map(|cell| [centre(cell / SIDE), centre(cell % SIDE)]);
    let all: Vec<f64> = design.iter().copied().chain(grid).collect();
    let mut covered = [0.0; 2];
    for (seed, draw) in prior_draws(2, 0.5, &all, 2, trials).chunks(RUNS + SIDE * SIDE).enumerate()
    {
        let (y, surface) = draw.split_at(RUNS);
        let spread = |values: Moments| values.variance * (1.0 - 1.0 / values.count as f64);
        let conditional = surface.chunks(SIDE).map(|row| row.iter().sum::<f64>() / SIDE as f64);
        let truth = spread(Moments::of(conditional)) / spread(Moments::of(surface.to_vec()));
        let fitted = Fitted::new(Trend::Zero, &stated(&[0.5], 1.0, 0.0), &design, y);
        for (covered, realisations) in covered.iter_mut().zip([50, 0]) {
            let options = Options { realisations, joint_points: 384, ..rows(1 << 14, seed as u64) };
            let shape = Shape::new(Method::Sobol, 2, 1);
            let found = Kept::emulated(shape, &options, &unit_priors(2), &fitted.gp()).indices();
            *covered += f64::from(holds(&found[0], truth)) / trials as f64;
        }
    }
    let least = 0.95 - LIMIT * (0.95 * 0.05 / trials as f64).sqrt();
    assert!(covered[0] > least && covered[1] < least, "{covered:?}");
}

/// In one input, the main effect is the function less its mean.
#[test]
fn a_main_effects_band_is_the_posteriors() {
    let (x, y) = ([0.1, 0.3, 0.9], [0.0, 1.0, -1.0]);
    let fitted = Fitted::new(Trend::Constant, &stated(&[0.3], 1.0, 0.0), &x, &y);
    let shape = Shape { points: 5, ..Shape::new(Method::MainEffects, 1, 1) };
    let options = Options { realisations: 2000, ..Options::default() };
    let mut kept = Kept::emulated(shape, &options, &unit_priors(1), &fitted.gp());
    let points = [kept.study().grid(), &sobol_points(&unit_priors(1), 7, 256)].concat();
    let mut draws = vec![0.0; 261 * 20_000];
    with_scratch(fitted.gp().shape().joint_words(261), |work| {
        fitted.gp().draw(work, &points, &mut Stream::new(1, 0), &mut draws).unwrap()
    });
    for (at, found) in kept.results(Statistic::MainEffect).iter().enumerate() {
        let truth =
            Moments::of(draws.chunks(261).map(|f| f[at] - f[5..].iter().sum::<f64>() / 256.0));
        assert_close(found.value, truth.mean, 0.02);
        assert_close(found.emulator_sd / truth.variance.sqrt(), 1.0, LIMIT / 3600_f64.sqrt());
    }
}

#[test]
fn each_of_several_outputs_has_its_own_results() {
    let x = sobol_points(&unit_priors(2), 1, 30);
    let parts = [|x: &[f64]| (3.0 * x[1]).sin(), |_: &[f64]| 7.3, |x: &[f64]| x[0] + 0.1 * x[1]];
    let parts = parts.map(|simulator| Fitted::of(2, &x, simulator));
    let bundle = Bundle::new(&parts.each_ref(), Link::Identity, false);
    for method in [Method::Sobol, Method::Morris] {
        let shape = Shape::new(method, 2, 3);
        let mut kept = Kept::emulated(shape, &Options::default(), &unit_priors(2), &bundle);
        assert_eq!([0, 1, 2].map(|output| kept.summary(output).best), [Some(1), None, Some(0)]);
    }
}

#[test]
fn a_wrong_emulator_short_scratch_or_used_study_is_refused_untouched() {
    let fitted = Fitted::of(3, &sobol_points(&angles(), 1, 20), ishigami);
    let (gp, shape) = (fitted.gp(), Shape::new(Method::Sobol, 3, 1));
    let refuse = |mut kept: Kept, short: usize, cause: &str| {
        let (before, words) = (kept.0.clone(), kept.study().emulate_words(&gp));
        assert_refused(with_scratch(words - short, |work| kept.study().emulate(work, &gp)), cause);
        assert!(kept.0 == before);
    };
    let start = |shape: Shape| Kept::start(shape, &rows(64, 0), &angles()[..shape.dim]).unwrap();
    refuse(start(shape), 1, "scratch");
    refuse(start(Shape { dim: 2, ..shape }), 0, "inputs");
    refuse(start(Shape { outputs: 2, ..shape }), 0, "outputs");
    refuse(Kept::emulated(shape, &rows(64, 0), &angles(), &gp), 0, "answers already");
}
