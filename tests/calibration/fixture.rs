//! An emulator of each kind, and calls in exactly the scratch that is asked for.

use crate::calls::{build, join, normals, uniforms, view, waves, with_scratch};
use crate::hard::{fit_regimes, fit_stochastic, map};
use emuq::calibration::{Likelihood, Prediction, Source};
use emuq::emulator::{Components, Emulator, Method, Names, Plan, Shared, SharedOptions};
use emuq::field::{self, Keep};
use emuq::gp::{Kernel, Options, Shape, Trend};
use emuq::history::Goal;
use emuq::{Result, Workspace};

pub fn fit(trend: Trend, method: Method, x: &[f64], y: &[f64]) -> Vec<u64> {
    let shape = Shape::new(x.len() / y.len(), y.len(), trend);
    let plan = Plan { method, inducing: 16, ..Plan::new(shape) };
    let fitted = build(plan.block_words(), |block| {
        with_scratch(plan.fit_words(), |work| {
            Emulator::fit(block, work, plan, &Options::default(), x, y).map(|it| it.block().len())
        })
    });
    fitted.unwrap()
}

/// The default fit to a function of two inputs.
pub fn usual(runs: usize, f: impl Fn(&[f64]) -> f64) -> Vec<u64> {
    let x = uniforms(1, 2 * runs);
    fit(Trend::Automatic, Method::Exact, &x, &map(2, &x, f))
}

pub fn normal() -> Vec<u64> {
    let x = uniforms(1, 2 * 20);
    fit(Trend::Constant, Method::Exact, &x, &map(2, &x, |x| (9.0 * x[0] * x[1]).sin() + x[0]))
}

/// Its logarithm has detail that no runs resolve, so predictions are wide enough to be very skewed.
pub fn steep(x: &[f64]) -> f64 {
    (4.0 * x[0] + 2.0 * x[1] + 0.5 * (900.0 * x[0] * x[1]).sin()).exp()
}

/// Emulators whose long tails are upward and downward.
pub fn skewed() -> [Vec<u64>; 2] {
    [1.0, -1.0].map(|sign| {
        let block = usual(50, |x| sign * steep(x));
        assert!(emuq::gp::Gp::<f64>::view(&block).unwrap().is_skewed());
        block
    })
}

/// The other kinds that have one output.
pub fn others() -> [Vec<u64>; 3] {
    let (x, few) = (uniforms(2, 2 * 120), uniforms(3, 2 * 30));
    let switch = map(2, &few, |x| if x[0] + x[1] < 0.8 { 0.0 } else { 2.0 + steep(x) });
    let (repeated, noise) = (few[..24].repeat(4), normals(4, 48));
    let noisy = Vec::from_iter(waves(&repeated, 1).iter().zip(noise).map(|(y, e)| y + 0.2 * e));
    [
        fit(Trend::Automatic, Method::Sparse, &x, &map(2, &x, steep)),
        fit_regimes(&few, &switch, None).unwrap(),
        fit_stochastic(Kernel::Matern52, &repeated, &noisy).unwrap(),
    ]
}

pub fn joined(blocks: &[Vec<u64>]) -> Vec<u64> {
    join(blocks, Names::default()).unwrap()
}

pub fn shared(outputs: usize) -> Vec<u64> {
    let (x, shape) = (uniforms(1, 2 * 9), Shape::new(2, 9, Trend::Constant));
    let ((words, scratch), y) = (Shared::fit_words(shape, outputs).unwrap(), waves(&x, outputs));
    let fitted = build(words, |block| {
        with_scratch(scratch, |work| {
            Shared::fit(block, work, shape, &SharedOptions::default(), &x, &y)
                .map(|it| it.block().len())
        })
    });
    fitted.unwrap()
}

pub fn bump(x: &[f64], values: usize) -> Vec<f64> {
    let at = |value| value as f64 / values as f64;
    (0..values).map(|i| (1.0 + x[1]) * (-40.0 * (at(i) - x[0]).powi(2)).exp()).collect()
}

/// Ten modes, so that their factor has two panels.
pub fn field(values: usize) -> Vec<u64> {
    let (x, shape) = (uniforms(5, 2 * 18), Shape::new(2, 18, Trend::Constant));
    let basis = field::Options { keep: Keep::Modes(10), ..Default::default() };
    let (words, scratch) = Components::fit_words(shape, values, basis.keep).unwrap();
    let y = map(2, &x, |x| bump(x, values)).concat();
    let fitted = build(words, |block| {
        with_scratch(scratch, |work| {
            Components::fit(block, work, shape, (&Options::default(), &basis), &x, &y)
                .map(|it| it.block().len())
        })
    });
    fitted.unwrap()
}

pub fn through<R>(
    (block, goals): (&[u64], &[Goal]),
    draws: usize,
    call: impl FnOnce(&Likelihood<'_>, &mut Workspace<'_>) -> Result<R>,
) -> Result<R> {
    let source = Source::view(block)?;
    let likelihood = Likelihood::new(source, goals)?;
    with_scratch(source.scratch_words(draws), |work| call(&likelihood, work))
}

pub fn log_likelihood(block: &[u64], goals: &[Goal], x: &[f64]) -> Vec<f64> {
    let mut out = vec![f64::NAN; x.len() / Source::view(block).unwrap().dim()];
    through((block, goals), 0, |it, work| it.evaluate(work, x, &mut out)).unwrap();
    out
}

pub fn with_gradient(block: &[u64], goals: &[Goal], x: &[f64]) -> Vec<f64> {
    let mut out = vec![f64::NAN; x.len() + x.len() / Source::view(block).unwrap().dim()];
    through((block, goals), 0, |it, work| it.with_gradient(work, x, &mut out)).unwrap();
    out
}

pub fn predictions(block: &[u64], goals: &[Goal], draws: &[f64]) -> Vec<Prediction> {
    let (count, mut out) = (draws.len() / Source::view(block).unwrap().dim(), Vec::new());
    through((block, goals), count, |it, work| {
        it.predict(work, 0.9, draws, &mut |output, found| out.insert(output, found))
    })
    .unwrap();
    out
}

pub fn cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / 2f64.sqrt())
}

/// The density or probability of a goal, given a normal with this mean and extra variance.
pub fn chance(goal: &Goal, mean: f64, variance: f64) -> f64 {
    let sd = (goal.sd.powi(2) + goal.discrepancy.powi(2) + variance).sqrt();
    let [low, high] = [goal.lower, goal.upper].map(|end| (end - mean) / sd);
    match goal.lower == goal.upper {
        true => (-0.5 * low * low).exp() / (sd * std::f64::consts::TAU.sqrt()),
        false if low > 0.0 => cdf(-low) - cdf(-high),
        false => cdf(high) - cdf(low),
    }
}

/// A value, an interval and both bounds about `y`.
pub fn goals_about(y: f64, width: f64, sd: f64) -> [Goal; 4] {
    let limits =
        [Goal::value(y, 0.0), Goal::interval(y, y + width), Goal::at_least(y), Goal::at_most(y)];
    limits.map(|goal| Goal { sd: 0.6 * sd, discrepancy: 0.8 * sd, ..goal })
}

/// The mean and standard deviation of a run of the only output.
pub fn moments(block: &[u64], x: &[f64]) -> (f64, f64) {
    assert_eq!(view(block).outputs(), 1);
    let [mean, variance] = crate::calls::predict(block, emuq::emulator::Of::Run, x);
    (mean[0], variance[0].sqrt())
}

/// The centres of a square grid's cells.
pub fn grid(side: usize, [low, high]: [f64; 2]) -> Vec<f64> {
    let at = |index: usize| low + (high - low) * (index as f64 + 0.5) / side as f64;
    (0..side * side).flat_map(|cell| [at(cell % side), at(cell / side)]).collect()
}
