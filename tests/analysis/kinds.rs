//! Every analysis on the library's own kinds of emulator.

use crate::checks::LIMIT;
use crate::fixture::*;
use crate::sequential::choose;
use crate::study::{Kept, assert_finds, rows};
use crate::uncertainty::{QUICK, propagate};
use crate::validation::{STATED, hold_out, share};
use emuq::emulator::informed::{Functionals, Information, Informed};
use emuq::emulator::{
    self, Components, Emulator, Independent, Names, Of, Plan, RegimeOptions, Regimes, Shared,
};
use emuq::gp::{self, Trend};
use emuq::rng::Stream;
use emuq::sensitivity::{Method, Shape};
use emuq::validation::Verdict;
use emuq::{Result, Workspace, field};

/// Skewed enough for the default fit to transform it, and ruled by its second input.
fn simulator(x: &[f64]) -> f64 {
    (0.4 * (9.0 * x[0]).sin() + 1.5 * (8.0 * x[1]).sin()).exp()
}

fn fitted(
    words: Result<(usize, usize)>,
    fit: impl FnOnce(&mut [u64], &mut Workspace<'_>) -> Result<()>,
) -> Vec<u64> {
    let (block, scratch) = words.unwrap();
    let mut block = vec![0; block];
    with_scratch(scratch, |work| fit(&mut block, work)).unwrap();
    block
}

fn sparse(dim: usize, (runs, inducing): (usize, usize), f: fn(&[f64]) -> f64) -> Vec<u64> {
    let x = random_points(1, dim, runs);
    let y = Vec::from_iter(x.chunks(dim).map(f));
    let plan = Plan::new(gp::Shape::new(dim, runs, Trend::Automatic));
    let plan = Plan { method: emulator::Method::Sparse, inducing, ..plan };
    fitted(Ok((plan.block_words(), plan.fit_words())), |block, work| {
        Emulator::fit(block, work, plan, &Default::default(), &x, &y).map(drop)
    })
}

/// The first `runs` points are runs, and the slope in the second input is known at the rest.
fn informed(x: &[f64], runs: usize) -> Vec<u64> {
    let (mut order, mut y) = (vec![0; x.len()], Vec::from_iter(x.chunks(2).map(simulator)));
    for row in runs..y.len() {
        order[2 * row + 1] = 1;
        y[row] *= 12.0 * (8.0 * x[2 * row + 1]).cos();
    }
    let rows = Functionals { order: &order, ..Functionals::values(2, x) };
    let known = Information { rows, runs, y: &y, y_upper: &[], noise: &[] };
    let shape = known.shape(Trend::Constant);
    fitted(Ok((shape.block_words(), shape.fit_words())), |block, work| {
        Informed::fit(block, work, shape, &Default::default(), &known).map(drop)
    })
}

/// The name and block of each kind of emulator. The last output of each is the simulator's.
fn blocks() -> Vec<(&'static str, Vec<u64>)> {
    let x = sobol_points(&unit_priors(2), 1, 30);
    let y: Vec<_> = x.chunks(2).map(simulator).collect();
    let skewed = Fitted::new(Trend::Automatic, &gp::Options::default(), &x, &y).0;
    assert!(Emulator::view(&skewed).unwrap().to_string().contains("output log"));
    let shorter = Fitted::of(2, &x[..30], |x| (4.0 * x[0]).sin() + x[1]).0;
    let parts = [&shorter, &skewed].map(|block| Emulator::view(block)).into_iter();
    let names = Names { inputs: "", outputs: "" };
    let mut joined = vec![0; Independent::join_words(parts.clone(), names).unwrap()];
    Independent::join(&mut joined, parts, names).unwrap();

    // More outputs than the next runs are conditioned on exactly.
    let profile = |(x, y): (&[f64], &f64)| (0..10).map(|k| y + x[0] * f64::from(9 - k)).collect();
    let profiles = x.chunks(2).zip(&y).map(profile).collect::<Vec<Vec<_>>>().concat();
    let (shape, basis) = (gp::Shape::new(2, y.len(), Trend::Constant), field::Options::default());
    let shared = fitted(Shared::fit_words(shape, 10), |block, work| {
        Shared::fit(block, work, shape, &Default::default(), &x, &profiles).map(drop)
    });
    let components = fitted(Components::fit_words(shape, 10, basis.keep), |block, work| {
        Components::fit(block, work, shape, (&Default::default(), &basis), &x, &profiles).map(drop)
    });
    vec![
        ("default", skewed),
        ("independent", joined),
        ("shared", shared),
        ("field", components),
        ("informed", informed(&sobol_points(&unit_priors(2), 1, 40), 30)),
        ("sparse", sparse(2, (400, 30), simulator)),
    ]
}

#[test]
fn an_emulators_own_draws_pass_its_validation() {
    const TRIALS: usize = 300;
    let x = random_points(2, 2, 60);
    for (name, block) in blocks() {
        let (emulator, stream) = (Emulator::view(&block).unwrap(), &mut Stream::new(1, 0));
        let values = 60 * emulator.outputs();
        let [mut draws, mut z] = [(); 2].map(|()| vec![0.0; TRIALS * values]);
        let [mut mean, mut run, mut own] = [(); 3].map(|()| vec![0.0; values]);
        with_scratch(emulator.joint_words(60).max(emulator.scratch_words()), |work| {
            stream.normals(work.level, &mut z);
            emulator.predict(work, Of::Run, &x, &mut mean, &mut run)?;
            emulator.predict(work, Of::Function, &x, &mut mean, &mut own)?;
            emulator.draw(work, &x, stream, &mut draws)
        })
        .unwrap();
        for (at, (y, z)) in draws.iter_mut().zip(z).enumerate() {
            *y += z * (run[at % values] - own[at % values]).max(0.0).sqrt();
        }
        let last = |y| hold_out(&*emulator, STATED, &x, y).unwrap().reports.pop().unwrap();
        let reports: Vec<_> = draws.chunks(values).map(last).collect();
        let passed = share(&reports, Verdict::Valid);
        assert!(passed > 0.95 - LIMIT * (0.95 * 0.05 / TRIALS as f64).sqrt(), "{name}: {passed}");
        assert!(reports[0].pivots > 0, "{name}");
    }
}

#[test]
fn each_kind_gives_the_simulators_moments_and_indices_and_picks_useful_runs() {
    let (priors, shape) = (unit_priors(2), Shape::new(Method::Sobol, 2, 1));
    let mut truth = Kept::simulated(shape, &rows(1 << 14, 1), &priors, |x| [simulator(x)]);
    for (name, block) in blocks() {
        let emulator = Emulator::view(&block).unwrap();
        let (outputs, last) = (emulator.outputs(), emulator.outputs() - 1);
        let [mean, ..] = propagate(&*emulator, (QUICK, &priors), &[], &[]).unwrap();
        assert_finds(&mean[last], truth.summary(0).mean, 1.5);
        let mut kept =
            Kept::emulated(Shape { outputs, ..shape }, &rows(4096, 2), &priors, &*emulator);
        assert_eq!(kept.summary(last).best, Some(1), "{name}");
        assert_finds(&kept.indices()[2 * last + 1], truth.indices()[1].value, 0.1);
        let (_, left) = choose(&*emulator, crate::sequential::QUICK, &priors, 8).unwrap();
        // Eight runs add little to a sparse emulator's hundreds.
        assert!(left[7] < if name == "sparse" { 0.95 } else { 0.5 }, "{name}: {left:?}");
    }
}

#[test]
fn a_sparse_emulators_errors_are_related_as_it_says() {
    let simulators: [fn(&[f64]) -> f64; 2] = [
        |x| x.iter().zip(1..).map(|(x, j)| (4.0 * x - 2.0).abs() + f64::from(j)).product(),
        |x| (3.0 * x[0] * x[1] + 2.0 * x[2]).sin() / (1.0 + x[3] * x[0]),
    ];
    for f in simulators {
        let block = sparse(4, (3000, 100), f);
        let (emulator, x) = (Emulator::view(&block).unwrap(), random_points(2, 4, 500));
        let y = Vec::from_iter(x.chunks(4).map(f));
        let report = hold_out(&*emulator, Default::default(), &x, &y).unwrap().reports[0];
        assert!(report.verdict == Verdict::Valid && report.mahalanobis < 200.0, "{report:?}");
    }
}

#[test]
fn regimes_give_an_atom_its_mass_and_ask_first_for_a_run_at_the_switch() {
    // Under uniform priors the atom has mass 0.4, the mean is 1.5 and the variance 1.55. Of that, the
    // first input explains 1.5.
    let switched = |x: &[f64]| if x[0] < 0.4 { 0.0 } else { 2.0 + x[1] };
    let (priors, options) = (unit_priors(2), RegimeOptions::default());
    let (x, part) = (sobol_points(&priors, 1, 50), gp::Shape::new(2, 50, Trend::Automatic));
    let y = Vec::from_iter(x.chunks(2).map(switched));
    let words = (Regimes::block_words(part, options.most), Regimes::fit_words(part, options.most));
    let block = fitted(Ok(words), |block, work| {
        Regimes::fit(block, work, part, &options, &x, &y, None).map(drop)
    });
    let emulator = Emulator::view(&block).unwrap();

    let held = random_points(2, 2, 200);
    let truth = Vec::from_iter(held.chunks(2).map(switched));
    let report = hold_out(&*emulator, Default::default(), &held, &truth).unwrap().reports[0];
    assert!(report.verdict == Verdict::Valid && report.coverage > 0.9, "{report:?}");

    let [mean, variance, quantiles, cdf] =
        propagate(&*emulator, (QUICK, &priors), &[0.2, 0.7], &[-1e-9, 0.0]).unwrap();
    assert_finds(&mean[0], 1.5, 0.1);
    assert_finds(&variance[0], 1.55, 0.1);
    assert_eq!((quantiles[0].value, cdf[0].value), (0.0, 0.0));
    assert_finds(&quantiles[1], 2.5, 0.05);
    assert_finds(&cdf[1], 0.4, 0.04);

    let shape = Shape::new(Method::Sobol, 2, 1);
    let indices = Kept::emulated(shape, &rows(4096, 2), &priors, &*emulator).indices();
    for (found, share) in indices.iter().zip([1.5, 0.03, 1.52, 0.05]) {
        assert_finds(found, share / 1.55, 0.1);
    }
    let (next, left) = choose(&*emulator, crate::sequential::QUICK, &priors, 4).unwrap();
    assert!((next[0] - 0.4).abs() < 0.1 && left[3] < 0.8, "{next:?} {left:?}");
}
