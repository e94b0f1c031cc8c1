//! Updating in two stages, through a fitted prior, equals updating in one.
//!
//! The parameters are a further one, c, and then a positive a and a free b. The first data say that
//! b is near a, and the second that a + b + c is near 3.

use crate::chains::{self, each, errors_from, normal};
use crate::checks::{LIMIT, assert_refused};
use crate::densities::{combine, draws, fit, row, sample};
use emuq::abc::chain::{Block, Update};
use emuq::abc::likelihood::{Chains, Comparison, Estimator, Replication};
use emuq::abc::{self, Acceptance, Adjustment, Rejection, emulated, sequential, table};
use emuq::calibration::{Likelihood, Source};
use emuq::density::{Data, Part};
use emuq::dist::Dist;
use emuq::history::{self, Goal};
use emuq::protocol::{AskTell, Outcome, Request, Task};
use emuq::state_space::{gibbs, sampler};
use emuq::target::{Cell, Draws, Prior};
use emuq::uncertainty::{self, Answers, Questions};
use emuq::{Workspace, design, gp, mcmc, nested, posterior::Estimate, sensitivity, smc};
use std::sync::LazyLock;

/// The first stage's draws.
const FIRST: usize = 16_000;
/// ABC accepts within this of 3, and adds noise that brings the whole sd to the likelihood's 1.
const TOLERANCE: f64 = 0.2;

/// Draws of a ~ Exp(1) and b ~ N(0, 2²), weighted by b − a ~ N(0, 0.5²), and then c ~ N(0, 0.5²).
static PRIORS: LazyLock<Vec<Cell>> = LazyLock::new(|| {
    let x = sample(FIRST, 1, |s| {
        let a = -s.uniform::<f64>().ln();
        [a, a + 0.5 * normal(s)]
    });
    let weights: Vec<f64> = x.chunks(2).map(|x| (-x[1] * x[1] / 8.0).exp()).collect();
    let data =
        Data { dim: 2, draws: &x, weights: &weights, lower: &[0.0, f64::NEG_INFINITY], upper: &[] };
    let own = Part::Own(Dist::normal(0.0, 0.5).unwrap().into());
    combine(&fit(&data).unwrap(), &[own, Part::Fitted(0), Part::Fitted(1)]).unwrap()
});

/// The one-stage posterior's means of a, b and (a − b)², and the second data's log evidence, by
/// the midpoint rule with c integrated out.
static EXACT: LazyLock<[f64; 4]> = LazyLock::new(|| {
    let mut sums = [0.0; 5];
    for cell in 0..160_000 {
        let (a, b) = (0.025 * (f64::from(cell % 400) + 0.5), -4.0 + 0.04 * f64::from(cell / 400));
        let first = (-a - b * b / 8.0 - 2.0 * (a - b) * (a - b)).exp();
        let both = first * (-(a + b - 3.0).powi(2) / 2.5).exp() / 1.25_f64.sqrt();
        let terms = [both * a, both * b, both * (a - b) * (a - b), both, first];
        sums = [0, 1, 2, 3, 4].map(|at| sums[at] + terms[at]);
    }
    [sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3], (sums[3] / sums[4]).ln()]
});

fn gap(x: &[f64]) -> f64 {
    assert!(x[1] > 0.0);
    x[0] + x[1] + x[2] - 3.0
}

/// Writes the log-likelihood, and any gradient.
fn likelihood(mut request: Request<'_, f64>) -> Outcome {
    each(&mut request, |x, out, _| {
        out.fill(-gap(x));
        out[0] = -0.5 * gap(x) * gap(x);
    });
    Outcome::Ok
}

fn simulate(request: &mut Request<'_, f64>) -> Outcome {
    let sd = (1.0 - TOLERANCE * TOLERANCE / 3.0).sqrt();
    each(request, |x, out, stream| out[0] = gap(x) + sd * normal(stream));
    Outcome::Ok
}

fn all(sampler: &impl Draws) -> Vec<f64> {
    let mut x = vec![0.0; 3 * sampler.draws_shape().1];
    sampler.copy_draws(&mut x).unwrap();
    x
}

/// A population's draws are correlated in ways that their order hides, so they may count for half.
#[track_caller]
fn assert_one_stage(x: &[f64], chains: usize) {
    let spread = x.chunks(3).map(|x| (x[1] - x[2]).powi(2)).collect();
    let limit = LIMIT * if chains == 1 { 2_f64.sqrt() } else { 1.0 };
    for (values, exact) in [row(x, 3, 1), row(x, 3, 2), spread].iter().zip(*EXACT) {
        let errors = [exact, 1.3 * exact].map(|mean| errors_from(values, chains, mean));
        assert!(errors[0] < limit && errors[1] > LIMIT, "{errors:?}");
    }
}

fn memory(block: usize, scratch: usize) -> (Vec<u64>, Vec<u64>) {
    (vec![!0; block], vec![!0; scratch])
}

#[test]
fn through_each_markov_chain() {
    let moves = mcmc::Move::ALL.iter().map(|&method| (method, false, 1));
    for (method, gradient, temperatures) in
        moves.chain([(mcmc::Move::Nuts, true, 1), (mcmc::Move::Nuts, true, 3)])
    {
        let shape = mcmc::Shape { method, gradient, temperatures, ..mcmc::Shape::new(3) };
        let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
        let draws = if method == mcmc::Move::Nuts { 1000 } else { 5000 };
        let options = mcmc::Options { draws, ..Default::default() };
        let mut chains = mcmc::Mcmc::init(&mut block, shape, &options, &PRIORS).unwrap();
        chains.run(&mut Workspace::new(&mut scratch), likelihood).unwrap();
        assert_one_stage(&all(&chains), shape.chains);
    }
}

#[test]
fn through_smc_and_nested_sampling_with_the_evidence() {
    let shape = smc::Shape::new(3, 4000);
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let work = &mut Workspace::new(&mut scratch);
    let mut smc = smc::Smc::init(&mut block, work, shape, &Default::default(), &PRIORS).unwrap();
    smc.run(work, likelihood).unwrap();
    assert_one_stage(&all(&smc), 1);
    // The first stage's draws leave an error of about 1/√n in the evidence too.
    let close = |found: f64, error: f64| {
        (found - EXACT[3]).abs() < LIMIT * error.hypot((FIRST as f64).powf(-0.5))
    };
    let report = smc.report().unwrap();
    assert!(close(report.log_evidence, report.log_error), "{report:?}");

    let shape = nested::Shape::with_live(3, 1000);
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let mut nested = nested::Nested::init(&mut block, shape, &Default::default(), &PRIORS).unwrap();
    nested.run(&mut Workspace::new(&mut scratch), likelihood).unwrap();
    assert_one_stage(&all(&nested), 1);
    assert!(close(nested.report().log_evidence, nested.report().error));
}

#[test]
fn through_each_abc_method() {
    let shape = abc::Shape { fitted: true, ..abc::Shape::new(3, 1, 2000) };
    let (mut block, none) = (vec![!0; shape.block_words::<f64>()], std::iter::empty());
    let options =
        abc::Options { acceptance: Acceptance::Tolerance(TOLERANCE), ..Default::default() };
    let mut abc =
        Rejection::init_fitted(&mut block, shape, &options, &PRIORS, none, &[0.0]).unwrap();
    abc.run(&mut Workspace::new(&mut []), |mut request| simulate(&mut request)).unwrap();
    assert_one_stage(abc.draws(), 1);

    let shape = sequential::Shape::new(3, 1, 2000);
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let (work, tolerance) = (&mut Workspace::new(&mut scratch), Some(TOLERANCE));
    let options = sequential::Options { tolerance, ..Default::default() };
    let mut abc =
        sequential::AbcSmc::init(&mut block, work, shape, &options, &PRIORS, &[0.0]).unwrap();
    abc.run(work, |mut request| simulate(&mut request)).unwrap();
    assert_one_stage(&all(&abc), 1);

    let [walk, prior] = [Update::Walk, Update::Prior].map(|update| Block::new(update, tolerance));
    let run = |blocks: &[Block], membership: &[u32]| {
        let options = abc::chain::Options { blocks, membership, ..Default::default() };
        let shape = abc::chain::Shape { blocks: blocks.len(), ..abc::chain::Shape::new(3, 1) };
        chains::run((shape, &options), &PRIORS, &[0.0], &mut |request, _| _ = simulate(request))
    };
    assert_one_stage(&run(&[walk], &[]).unwrap().draws, 4);
    assert_one_stage(&run(&[walk, prior], &[0, 1, 1]).unwrap().draws, 4);
    assert_one_stage(&run(&[walk, walk], &[0, 0, 1]).unwrap().draws, 4);
    assert_refused(run(&[walk, prior], &[0, 0, 1]), "only part of a fitted prior");
}

#[test]
fn through_synthetic_likelihood_and_gp_abc() {
    let (replication, data) = (Replication::new(Estimator::Synthetic, 1), Comparison::new(&[0.0]));
    let noisy = |request: Request<'_, f64>| {
        request.runs.normals(emuq::Level::best(), 0, request.output);
        request.output.iter_mut().zip(request.input.chunks(3)).for_each(|(y, x)| *y += gap(x));
        Outcome::Ok
    };
    let shape = abc::likelihood::Shape::new(3, replication);
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let mut chains = Chains::init(&mut block, shape, &Chains::options(), &PRIORS, &data).unwrap();
    chains.run(&mut Workspace::new(&mut scratch), noisy).unwrap();
    assert_one_stage(&all(&chains), 4);

    let shape = emulated::Shape { waves: 3, points: 60, ..emulated::Shape::new(3, replication) };
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let mut abc =
        emulated::GpAbc::init(&mut block, shape, &Default::default(), &PRIORS, &data).unwrap();
    abc.run(&mut Workspace::new(&mut scratch), noisy).unwrap();
    assert_one_stage(abc.draws(), 1);
}

#[test]
fn through_a_table_whose_adjustment_keeps_the_fitted_limits() {
    let x = draws(Prior::view(&PRIORS), 100_000);
    let noise = sample(100_000, 2, |s| [normal(s)]);
    let summaries: Vec<f64> = x.chunks(3).zip(noise).map(|(x, z)| gap(x) + z).collect();
    let shape = table::Shape { adjustment: Adjustment::Ridge, ..table::Shape::new(3, 1, 4000) };
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let (work, options) = (&mut Workspace::new(&mut scratch), Default::default());
    let mut table = table::Table::init(&mut block, shape, &options, &PRIORS, &[0.0]).unwrap();
    table.read(work, &x, &summaries).unwrap();
    assert!(table.draws().chunks(3).all(|x| x[1] > 0.0));
    assert_one_stage(table.draws(), 1);
}

#[test]
fn through_calibration_of_an_emulator() {
    let mut x = vec![0.0; 3 * 30];
    design::sobol_through(&PRIORS, 1, 0, &mut x).unwrap();
    let y: Vec<f64> = x.chunks(3).map(gap).collect();
    let shape = gp::Shape::new(3, 30, gp::Trend::Linear);
    let (mut model, mut scratch) = memory(shape.block_words::<f64>(), shape.fit_words());
    let work = &mut Workspace::new(&mut scratch);
    gp::Gp::fit(&mut model, work, shape, &Default::default(), &x, &y).unwrap();

    let (source, goals) = (Source::view(&model).unwrap(), [Goal::value(0.0, 1.0)]);
    let shape = smc::Shape::new(3, 4000);
    let (mut block, mut scratch) =
        memory(shape.block_words(), source.scratch_words(4000).max(shape.scratch_words()));
    let work = &mut Workspace::new(&mut scratch);
    let mut smc = smc::Smc::init(&mut block, work, shape, &Default::default(), &PRIORS).unwrap();
    Likelihood::new(source, &goals).unwrap().drive(work, &mut smc, usize::MAX).unwrap();
    assert_one_stage(&all(&smc), 1);
}

/// One observation, with a fifth of its noise's variance in a hidden state.
fn hidden_state(request: Request<'_, f64>) -> Outcome {
    if request.task == Task::Initialise {
        request.runs.normals(emuq::Level::best(), 0, request.output);
        return Outcome::Ok;
    }
    assert_eq!(request.task, Task::Weigh);
    for (out, x) in request.output.iter_mut().zip(request.input.chunks(4)) {
        *out = -(gap(&x[1..]) + 0.2_f64.sqrt() * x[0]).powi(2) / 1.6;
    }
    Outcome::Ok
}

#[test]
fn through_pmmh_smc2_and_particle_gibbs() {
    for (shape, chains) in [(sampler::Shape::pmmh(3, 4000), 4), (sampler::Shape::smc2(3, 4000), 1)]
    {
        let shape = sampler::Shape { states: 1, most_particles: 16, ..shape };
        let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
        let (work, options) = (
            &mut Workspace::new(&mut scratch),
            sampler::Options { times: 1, ..Default::default() },
        );
        let mut run = sampler::Sampler::init(&mut block, work, shape, &options, &PRIORS).unwrap();
        run.run(work, hidden_state).unwrap();
        assert_one_stage(&all(&run.draws().unwrap()), chains);
    }
    let shape = gibbs::Shape::new(3, 1, 1);
    let options = gibbs::Options { transition_density: true, ..Default::default() };
    let (mut block, work) = (vec![!0; shape.block_words()], &mut Workspace::new(&mut []));
    let mut run = gibbs::ParticleGibbs::init(&mut block, work, shape, &options, &PRIORS).unwrap();
    run.run(work, hidden_state).unwrap();
    assert_one_stage(&all(&run), shape.chains);
}

/// The prior's share of points for which something holds.
fn share(holds: impl Fn(&[f64]) -> bool) -> f64 {
    draws(Prior::view(&PRIORS), 100_000).chunks(3).filter(|x| holds(x)).count() as f64 / 1e5
}

#[test]
fn designs_and_uncertainty_analysis_keep_the_correlation() {
    let (mut x, mut scratch) = (vec![0.0; 3 * 64], vec![0; design::extend_words(3, 32)]);
    let (first, added) = x.split_at_mut(3 * 32);
    design::sobol_through(&PRIORS, 1, 0, first).unwrap();
    // With every run above the median of a, the new ones must mostly be below it.
    first.chunks_mut(3).for_each(|x| x[1] = x[1].max(0.6));
    design::extend(&mut Workspace::new(&mut scratch), &PRIORS, 1, first, added).unwrap();
    assert!(added.chunks(3).filter(|x| x[1] < 0.6).count() > 22);

    let y: Vec<f64> = x.chunks(3).map(|x| x[1] - x[2]).collect();
    let shape = gp::Shape::new(3, 64, gp::Trend::Linear);
    let (mut block, mut scratch) = memory(shape.block_words::<f64>(), shape.fit_words());
    let gp = gp::Gp::fit(
        &mut block,
        &mut Workspace::new(&mut scratch),
        shape,
        &Default::default(),
        &x,
        &y,
    )
    .unwrap();
    let options = uncertainty::Options { points: 256, realisations: 16, ..Default::default() };
    let mut scratch = vec![0; uncertainty::propagate_words(&gp, &options, 0, 1).unwrap()];
    let [mean, variance, cdf] = &mut [[Estimate::default()]; 3];
    let (questions, work) =
        (Questions { probabilities: &[], thresholds: &[0.6] }, &mut Workspace::new(&mut scratch));
    let answers = Answers { mean, variance, quantiles: &mut [], cdf };
    uncertainty::propagate(&gp, work, &options, &PRIORS, questions, answers).unwrap();
    crate::checks::assert_share(cdf[0].value, 2048, share(|x| x[1] - x[2] <= 0.6));
}

#[test]
fn history_matching_finds_the_fitted_priors_share_that_matches() {
    let shape = history::Shape { particles: 2000, ..history::Shape::new(3, 1, 1, 30) };
    let (mut block, mut scratch) = memory(shape.block_words(), shape.scratch_words());
    let (work, goals) = (&mut Workspace::new(&mut scratch), [Goal::value(0.0, 0.1)]);
    let mut study =
        history::Study::init(&mut block, shape, &Default::default(), &PRIORS, &goals).unwrap();
    let simulator = |mut request: Request<'_, f64>| {
        each(&mut request, |x, out, _| out[0] = x[0] + 0.1 * (x[1] - x[2]));
        Outcome::Ok
    };
    study.run(work, simulator).unwrap();
    let (results, exact) = (study.results(), share(|x| (x[0] + 0.1 * (x[1] - x[2])).abs() < 0.3));
    crate::checks::assert_share(results.summary().volume, 500, exact);
    // The target hardly depends on a or b, so each cell of theirs keeps about the same share.
    let (mut least, mut depth) = ([0.0; 4], [0.0; 4]);
    results.pair_grid(work, [1, 2], false, &mut [0.0; 6], &mut least, &mut depth).unwrap();
    depth.iter().for_each(|&depth| crate::checks::assert_share(depth, 100, exact));
}

#[test]
fn methods_that_need_independent_inputs_refuse_a_fitted_prior_by_name() {
    let shape = sensitivity::Shape::new(sensitivity::Method::Sobol, 3, 1);
    let mut block = vec![0; shape.block_words()];
    assert_refused(
        sensitivity::Study::init(&mut block, shape, &Default::default(), &PRIORS),
        "needs independent",
    );
}
