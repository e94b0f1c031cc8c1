//! Impossible and very sharp observations, models that fail, and bad input.

use super::{Fit, Model, Problem, with_nile, years};
use crate::checks::assert_refused;
use crate::models::nile::{answer_at, flows, log_normal};
use emuq::dist::Dist;
use emuq::math::normal;
use emuq::protocol::{Ending, Outcome, Request, Task};
use emuq::state_space::sampler::{Job, Options, Sampler, Shape};
use emuq::{Level, Workspace};

fn solve(shape: Shape, options: Options, prior: emuq::Result<Dist>, model: Model<'_>) -> Fit {
    Problem { shape, options, priors: &[prior.unwrap()], model }.solve()
}

/// Independent states from N(θ, 1), each seen through the log density of its gap from `y`.
fn see(
    y: &[f64],
    density: impl Fn(f64) -> f64,
    theta: &[f64],
    request: Request<'_, f64>,
) -> Outcome {
    if request.task == Task::Weigh {
        let gaps = request.input.iter().map(|x| y[request.time as usize] - x);
        request.output.iter_mut().zip(gaps).for_each(|(out, gap)| *out = density(gap));
    } else {
        request.runs.normals(Level::best(), 0, request.output);
        request.output.iter_mut().for_each(|x| *x += theta[0]);
    }
    Outcome::Ok
}

fn within_one(gap: f64) -> f64 {
    if gap.abs() < 1.0 { 0.5_f64.ln() } else { f64::NEG_INFINITY }
}

#[test]
fn a_filter_that_dies_rejects_its_point_and_biases_nothing() {
    let y = [0.0, 1.5, -1.0, 2.5, 0.5, -2.0];
    let model: Model<'_> = &|theta, request| see(&y, within_one, theta, request);
    let each = |gap: f64| 0.5 * (normal::cdf(gap + 1.0) - normal::cdf(gap - 1.0));
    let moment = |power| {
        let grid = (0..4000).map(|at| -10.0 + 0.005 * f64::from(at));
        grid.map(|x| x.powi(power) * y.map(|y| each(y - x)).iter().product::<f64>() / 4000.0)
            .sum::<f64>()
    };
    let (options, prior) = (Options { particles: 4, ..years(6) }, || Dist::uniform(-10.0, 10.0));
    for shape in [
        Shape::smc2(1, 2000),
        Shape { states: 1, most_particles: 128, ..Shape::smc2(1, 1000) },
        Shape::pmmh(1, 1000),
    ] {
        let fit = solve(shape, options, prior(), model);
        fit.assert_mean(|x| x[0], moment(1) / moment(0));
        fit.assert_mean(|x| x[0] * x[0], moment(2) / moment(0));
        assert_eq!(fit.report.failed, 0);
        if shape.chains > 4 {
            fit.assert_evidence(moment(0).ln(), 0.06);
        }
    }
}

#[test]
fn an_impossible_observation_ends_the_run_and_is_named() {
    let model: Model<'_> =
        &|theta, request| see(&[0.0, 0.5, 50.0, 0.0], within_one, theta, request);
    let [population, chains] = [Shape::smc2(1, 100), Shape::pmmh(1, 10)]
        .map(|shape| solve(shape, years(4), Dist::normal(0.0, 1.0), model).report);
    assert_eq!((population.ending, population.time, population.draws), (Ending::Died, 2, 0));
    assert_eq!((population.log_evidence, population.particles), (f64::NEG_INFINITY, 1024));
    assert!(population.sentence(1).to_string().contains("died at observation 3"));
    assert!(chains.ending == Ending::Died && chains.to_string().contains("found no start"));
}

#[test]
fn an_observation_far_sharper_than_the_prior_is_tempered_in() {
    // The second moves the posterior by six of its standard deviations.
    let y = [3.0, 15.0];
    let model: Model<'_> = &|theta, request| see(&y, |gap| log_normal(gap, 9.0), theta, request);
    let fit = solve(Shape::smc2(1, 1000), years(2), Dist::normal(0.0, 1e6), model);
    fit.assert_evidence(log_normal(3.0, 1e12) + log_normal(12.0, 20.0), 0.05);
    fit.assert_mean(|x| x[0], 9.0);
    fit.assert_mean(|x| (x[0] - 9.0).powi(2), 5.0);
}

#[test]
fn a_population_that_collapses_says_so() {
    let model: Model<'_> = &|theta, request| see(&[0.0, 0.0], within_one, theta, request);
    let report = solve(Shape::smc2(1, 1000), years(2), Dist::uniform(-600.0, 600.0), model).report;
    assert!(report.collapse == Some(0) && !report.converged, "{report:?}");
    assert!(report.to_string().contains("collapsed at observation 0"));
}

#[test]
fn a_population_too_small_for_its_parameters_is_not_called_converged() {
    // Each observation narrows one of 13 parameters to two modes, which 250 points cannot all keep.
    let model: Model<'_> = &|theta, request| {
        let gap = theta[request.time as usize].abs() - 1.0;
        request.output.fill(log_normal(gap, 0.01));
        Outcome::Ok
    };
    let (shape, priors) = (
        Shape { most_particles: 1, ..Shape::smc2(13, 250) },
        &[Dist::normal(0.0, 1.0).unwrap(); 13],
    );
    for seed in 0..3 {
        let options = Options { mixing: 0.5, seed, ..years(13) };
        let report = Problem { shape, options, priors, model }.solve().report;
        assert!(!report.converged && report.to_string().contains("compare seeds"), "{report}");
    }
}

#[test]
fn a_model_that_fails_is_counted_and_conditioned_on() {
    let failing = |limit: f64| {
        move |theta: &[f64], request: Request<'_, f64>| {
            request.output.fill(if theta[0] > limit { f64::NAN } else { 0.0 });
            Outcome::Ok
        }
    };
    for states in [0, 1] {
        let small = |shape| Shape { states, most_particles: 4, ..shape };
        let run =
            |shape, limit| solve(small(shape), years(3), Dist::uniform(0.0, 1.0), &failing(limit));
        let fit = run(Shape::smc2(1, 1000), 0.6);
        fit.assert_evidence(0.6_f64.ln(), 0.05);
        for fit in [fit, run(Shape::pmmh(1, 1000), 0.6)] {
            fit.assert_mean(|x| x[0], 0.3);
            assert!(fit.report.failed > 0 && fit.report.to_string().contains("runs failed"));
        }
        for shape in [Shape::smc2(1, 100), Shape::pmmh(1, 10)] {
            assert_eq!(run(shape, -1.0).report.ending, Ending::Failed);
        }
        // A constant likelihood, as when every observation is missing.
        let constant = run(Shape::smc2(1, 1000), 2.0);
        assert_eq!((constant.report.log_evidence, constant.report.noise), (0.0, 0.0));
        constant.assert_mean(|x| x[0], 0.5);
    }
}

#[test]
fn a_huge_constant_in_the_density_only_shifts_the_evidence() {
    let flows = flows("full");
    let shifted: Model<'_> = &|theta, request| {
        let (shift, output) =
            (if request.task == Task::Weigh { -1e7 } else { 0.0 }, request.output);
        let outcome = answer_at(&flows, theta, Request { output: &mut *output, ..request });
        output.iter_mut().for_each(|value| *value += shift);
        outcome
    };
    with_nile("full", Shape::smc2(2, 200), years(25), |problem| {
        let [plain, moved] =
            [problem, Problem { model: shifted, ..problem }].map(|p| p.solve().report);
        assert!((moved.log_evidence + 25e7 - plain.log_evidence).abs() < 1e-4);
    });
}

#[test]
fn bad_options_and_jobs_are_refused_by_name() {
    let (shape, priors) = (Shape::smc2(1, 100), [Dist::normal(0.0, 1.0).unwrap()]);
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let work = &mut Workspace::new(&mut scratch);
    for (shape, options, cause) in [
        (shape, years(0), "times is 0"),
        (shape, Options { particles: 0, ..years(1) }, "particles is 0"),
        (shape, Options { mixing: f64::NAN, ..years(1) }, "mixing is NaN"),
        (Shape { most_particles: usize::MAX, ..shape }, years(1), "most_particles"),
        (Shape { parameters: 2, ..shape }, years(1), "priors"),
        (Shape { guided: true, ..shape }, years(1), "states is 0"),
        (Shape::pmmh(1, 0), years(1), "draws"),
    ] {
        assert_refused(Sampler::init(&mut block, work, shape, &options, &priors), cause);
        assert!(block.iter().all(|&word| word == 0));
    }
    assert_refused(Job::read(&[1.0; 4]), "5 whole numbers");
    assert_refused(Job::read(&[1.0, 0.0, 0.0, 1.0, 2.5, 1.0]), "5 whole numbers");
    let mut sampler = Sampler::init(&mut block, work, shape, &years(1), &priors).unwrap();
    let infinite = |_: Job<'_>, _: &mut [u64]| Ok(f64::INFINITY);
    assert_refused(sampler.solve(work, &mut [], &mut [infinite; 0]), "at least one worker");
    assert_refused(sampler.solve(work, &mut [], &mut [infinite]), "below infinity");
}
