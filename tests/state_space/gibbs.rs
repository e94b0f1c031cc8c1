//! Particle Gibbs against exact smoothers and posteriors.

use crate::checks::{LIMIT, assert_refused};
use crate::models::nile::{self, log_normal};
use crate::support::table;
use emuq::diagnostics::{self, Summary};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task};
use emuq::state_space::gibbs::{Options, ParticleGibbs, Report, Shape, Update};
use emuq::target::Draws;
use emuq::{Level, Workspace};

/// A random walk seen through noise.
#[derive(Clone)]
struct Walk {
    y: Vec<Option<f64>>,
    /// The first state's mean and standard deviation.
    start: [f64; 2],
    /// The variances of the noise and of a step, unless they are the parameters.
    variances: [f64; 2],
}

impl Walk {
    fn nile(series: &str) -> Self {
        Self { y: nile::flows(series), start: nile::START, variances: [nile::R, nile::Q] }
    }

    fn short() -> Self {
        Self { y: [1.0, -1.0, 2.0].map(Some).to_vec(), start: [0.0, 1.0], variances: [1.0, 1.0] }
    }

    fn answer(&self, request: Request<'_, f64>) -> Outcome {
        let Request { task, time, runs, n, input, output, .. } = request;
        let (width, y) = (input.len() / n, self.y[time as usize]);
        match task {
            Task::Weigh if y.is_none() => return Outcome::Missing,
            Task::Initialise | Task::Step => runs.normals(Level::best(), 0, output),
            Task::Conditional => {
                let columns = input.chunks(width).zip(output.chunks_mut(2)).enumerate();
                columns
                    .for_each(|(run, (point, out))| self.draw(&point[2..], runs.stream(run), out));
                return Outcome::Ok;
            }
            _ => {}
        }
        let states = usize::from(task != Task::Initialise) + usize::from(task == Task::Transition);
        for (run, out) in output.iter_mut().enumerate() {
            let (x, parameters) = input[run * width..][..width].split_at(states);
            let [r, q] = parameters.try_into().unwrap_or(self.variances);
            *out = match task {
                Task::Initialise => self.start[0] + self.start[1] * *out,
                Task::Step => x[0] + q.sqrt() * *out,
                Task::Weigh => log_normal(y.unwrap() - x[0], r),
                _ => log_normal(x[1] - x[0], q),
            };
        }
        Outcome::Ok
    }

    /// The conjugate draw of both variances, under the Nile's priors.
    fn draw(&self, path: &[f64], mut stream: emuq::rng::Stream, out: &mut [f64]) {
        let errors = self.y.iter().zip(path).filter_map(|(y, x)| Some(y.as_ref()? - x)).collect();
        let gaps: [Vec<f64>; 2] = [errors, path.windows(2).map(|x| x[1] - x[0]).collect()];
        for ((out, gaps), scale) in out.iter_mut().zip(gaps).zip([30000.0, 3000.0]) {
            let squares: f64 = gaps.iter().map(|gap| gap * gap).sum();
            let law = Dist::inverse_gamma(3.0 + 0.5 * gaps.len() as f64, scale + 0.5 * squares);
            *out = law.unwrap().sample(&mut stream);
        }
    }
}

fn options() -> Options<'static> {
    Options { transition_density: true, seed: 1, ..Options::default() }
}

fn nile_priors() -> [Dist; 2] {
    [30000.0, 3000.0].map(|scale| Dist::inverse_gamma(3.0, scale).unwrap())
}

struct Found {
    report: Report,
    summaries: Vec<Summary>,
    draws: Vec<f64>,
    paths: Vec<f64>,
}

type Model<'a> = &'a mut dyn FnMut(Request<'_, f64>) -> Outcome;

fn sample(shape: Shape, options: &Options<'_>, priors: &[Dist], model: Model<'_>) -> Found {
    let (mut block, work) = (vec![0; shape.block_words()], &mut Workspace::new(&mut []));
    let mut run = ParticleGibbs::init(&mut block, work, shape, options, priors).unwrap();
    run.run(work, model).unwrap();
    let report = run.report().unwrap();
    let mut draws = vec![0.0; shape.parameters * report.draws];
    let mut paths = vec![0.0; shape.states * shape.times * report.paths];
    run.write_draws(&mut draws);
    run.paths(&mut paths).unwrap();
    Found { report, summaries: run.summaries().collect(), draws, paths }
}

/// The summaries of four chains' columns.
fn summarise(x: &[f64], dim: usize) -> Vec<Summary> {
    let shape = diagnostics::Shape::new(dim, x.len() / dim / 4, 4);
    let (mut scratch, mut out) = (vec![0; shape.scratch_words()], vec![Summary::UNDEFINED; dim]);
    diagnostics::summarise(&mut Workspace::new(&mut scratch), shape, x, &mut out).unwrap();
    out
}

#[track_caller]
fn assert_moments(found: &Summary, mean: f64, sd: f64) {
    assert!((found.mean - mean).abs() < LIMIT * found.mean_error, "{found:?} for mean {mean}");
    assert!((found.sd - sd).abs() < LIMIT * found.sd_error, "{found:?} for sd {sd}");
    assert!(found.mean_error < 0.15 * sd, "{found:?} is too noisy to be a test");
}

/// Checks the stored paths, which must be all of them, and that the running moments are theirs.
fn assert_states(found: &Found, exact: &[[f64; 2]]) {
    let running = &found.summaries[found.summaries.len() - exact.len()..];
    for ((state, running), [mean, variance]) in
        summarise(&found.paths, exact.len()).iter().zip(running).zip(exact)
    {
        assert_moments(state, *mean, variance.sqrt());
        assert!(
            (state.mean - running.mean).abs() + (state.sd - running.sd).abs() < 1e-9 * state.sd
        );
    }
}

#[test]
fn two_particles_are_exact_with_or_without_ancestor_sampling() {
    let (walk, exact) = (Walk::short(), [[5.0, 5.0], [2.0, 6.0], [14.0, 8.0]]);
    for (particles, ancestor_sampling) in [(2, true), (2, false), (3, true), (3, false)] {
        let shape = Shape { particles, length: 20_000, paths: 20_000, ..Shape::new(0, 1, 3) };
        let options =
            Options { ancestor_sampling, transition_density: ancestor_sampling, ..options() };
        let found = sample(shape, &options, &[], &mut |request| {
            assert!(ancestor_sampling || request.task != Task::Transition);
            walk.answer(request)
        });
        assert_states(&found, &exact.map(|moments| moments.map(|value| value / 13.0)));
    }
}

#[test]
fn the_niles_levels_are_the_kalman_smoothers_with_any_years_missing() {
    for series in nile::SERIES {
        let (walk, shape) = (Walk::nile(series), Shape { paths: 1000, ..Shape::new(0, 1, 100) });
        let found = sample(shape, &options(), &[], &mut |request| walk.answer(request));
        assert_states(
            &found,
            &nile::kalman(series).iter().map(|year| year.smoothed).collect::<Vec<_>>(),
        );
        assert!(!found.report.warns(), "{}", found.report);
    }
}

#[test]
fn both_updates_give_the_niles_parameters_and_its_levels_with_them_integrated_out() {
    let (walk, rows) = (Walk::nile("full"), table("nile_posterior"));
    let row = rows.iter().find(|row| row.text("series") == "full" && row.text("count") == "100");
    let levels = table("nile_level_posterior");
    let levels: Vec<_> =
        levels.iter().map(|row| [row.number("mean"), row.number("variance")]).collect();
    for update in [Update::Moves, Update::Conditional] {
        let shape = Shape { particles: 10, length: 2500, paths: 2500, ..Shape::new(2, 1, 100) };
        let options = Options { update, ..options() };
        let found = sample(shape, &options, &nile_priors(), &mut |request| walk.answer(request));
        let logs: Vec<_> = found.draws.iter().map(|variance| variance.ln()).collect();
        for (found, name) in summarise(&logs, 2).iter().zip(["log_obs_var", "log_level_var"]) {
            let [mean, sd] = ["mean", "sd"].map(|of| row.unwrap().number(&format!("{name}_{of}")));
            assert_moments(found, mean, sd);
        }
        assert_states(&found, &levels);
    }
}

#[test]
fn with_every_observation_missing_the_draws_are_the_priors() {
    let walk = Walk { y: vec![None; 3], ..Walk::short() };
    let priors = [Dist::uniform(1.0, 2.0).unwrap(), Dist::gamma(4.0, 2.0).unwrap()];
    for proposals in [1, 15] {
        let shape = Shape { length: 5000, ..Shape::new(2, 1, 3) };
        let options = Options { proposals, ..options() };
        let found = summarise(
            &sample(shape, &options, &priors, &mut |request| walk.answer(request)).draws,
            2,
        );
        assert_moments(&found[0], 1.5, 12_f64.sqrt().recip());
        assert_moments(&found[1], 2.0, 1.0);
    }
}

/// A state of two values starts at N((a + b, a + b) / 1000, I), and is seen at (1, 3) with unit noise.
#[test]
fn moves_find_a_narrow_ridge_that_only_the_first_state_shows() {
    let priors = [Dist::normal(0.0, 1e6).unwrap(), Dist::normal(0.0, 1e5).unwrap()];
    let options = Options { first_density: true, start: &[0.0, 0.0], ..options() };
    let found = sample(Shape::new(2, 2, 1), &options, &priors, &mut |request| {
        let Request { task, runs, n, input, output, .. } = request;
        for (run, column) in input.chunks(input.len() / n).enumerate() {
            let centre = column.last_chunk::<2>().unwrap().iter().sum::<f64>() / 1000.0;
            if task == Task::Initialise {
                let state = &mut output[2 * run..][..2];
                runs.stream(run).normals(Level::best(), state);
                state.iter_mut().for_each(|x| *x += centre);
                continue;
            }
            let about = if task == Task::Weigh { [1.0, 3.0] } else { [centre; 2] };
            output[run] =
                log_normal(column[0] - about[0], 1.0) + log_normal(column[1] - about[1], 1.0);
        }
        Outcome::Ok
    });
    let pairs = found.draws.chunks(2).flat_map(|draw| [(draw[0] + draw[1]) / 1000.0, draw[1]]);
    let found = summarise(&pairs.collect::<Vec<_>>(), 2);
    assert_moments(&found[0], 2.0, 1.0);
    assert_moments(&found[1], 20.0, 1e5 / 1.01_f64.sqrt());
}

#[test]
fn units_and_a_huge_constant_in_the_densities_change_nothing() {
    let draws = |unit: f64, constant: f64| {
        let y = nile::flows("ends")[..12].iter().map(|y| y.map(|y| unit * y)).collect();
        let walk = Walk { y, start: nile::START.map(|x| unit * x), ..Walk::short() };
        let priors = [30000.0, 3000.0].map(|b| Dist::inverse_gamma(3.0, b * unit * unit).unwrap());
        let shape = Shape { length: 10, paths: 1, ..Shape::new(2, 1, 12) };
        let options = Options { warmup: Some(5), ..options() };
        let found = sample(shape, &options, &priors, &mut |request| {
            let shift =
                if matches!(request.task, Task::Weigh | Task::Transition) { constant } else { 0.0 };
            let outcome = walk.answer(Request { output: request.output, ..request });
            request.output.iter_mut().for_each(|value| *value += shift);
            outcome
        });
        found.draws.into_iter().map(move |draw| draw / unit / unit)
    };
    for (unit, constant) in [(1e-30, 0.0), (1e40, 0.0), (1.0, -1e9)] {
        assert!(
            draws(unit, constant).zip(draws(1.0, 0.0)).all(|(a, b)| (a / b - 1.0).abs() < 1e-4)
        );
    }
}

#[test]
fn a_known_first_state_is_no_fault_but_a_path_that_sticks_is() {
    let known = Walk { start: [0.5, 0.0], ..Walk::short() };
    let found = sample(Shape::new(0, 1, 3), &options(), &[], &mut |request| known.answer(request));
    assert!(found.report.converged() && found.summaries[0].sd == 0.0, "{}", found.report);

    let (walk, shape) =
        (Walk::nile("full"), Shape { particles: 3, length: 100, ..Shape::new(0, 1, 100) });
    let options = Options { ancestor_sampling: false, ..options() };
    let report = sample(shape, &options, &[], &mut |request| walk.answer(request)).report;
    assert!(!report.converged() && report.to_string().contains("time 0 was renewed in only 0.0%"));
}

/// Runs the short walk, with the answers to one task spoiled.
fn spoiled(task: Task, spoil: fn(f64) -> f64) -> Found {
    let (walk, shape) = (Walk::short(), Shape { length: 200, ..Shape::new(0, 1, 3) });
    sample(shape, &options(), &[], &mut |request| {
        let outcome = walk.answer(Request { output: request.output, ..request });
        if request.task == task {
            request.output.iter_mut().for_each(|value| *value = spoil(*value));
        }
        outcome
    })
}

#[test]
fn failures_and_impossible_data_are_counted_and_named() {
    let found = spoiled(Task::Step, |x| if x < 0.0 { f64::NAN } else { x });
    assert!(found.paths.chunks(3).all(|path| path[1] >= 0.0 && path[2] >= 0.0));
    assert!(found.report.warns() && found.report.to_string().contains("runs of the model failed"));
    assert_eq!(spoiled(Task::Initialise, |_| f64::INFINITY).report.ending, Ending::Failed);
    assert_eq!(spoiled(Task::Weigh, |_| f64::NAN).report.ending, Ending::Failed);
    assert_eq!(spoiled(Task::Weigh, |_| f64::NEG_INFINITY).report.ending, Ending::Died);
    let report = spoiled(Task::Transition, |_| f64::NEG_INFINITY).report;
    assert!(!report.converged() && report.to_string().contains("no density to its own path"));
}

#[test]
fn unsound_requests_are_refused_at_the_start() {
    let (shape, work) = (Shape::new(2, 1, 3), &mut Workspace::new(&mut []));
    let mut block = vec![7; shape.block_words()];
    let none = Options::default();
    for (shape, options, cause) in [
        (shape, none, "ancestor sampling needs the model's transition density"),
        (shape, Options { ancestor_sampling: false, ..none }, "moving the parameters needs"),
        (Shape { particles: 1, ..shape }, options(), "particles is 1"),
        (Shape { times: 0, ..shape }, options(), "times is 0"),
        (Shape { paths: 1001, ..shape }, options(), "paths is 1001"),
        (shape, Options { proposals: 16, ..options() }, "proposals is 16"),
        (shape, Options { start: &[1.0, -1.0], ..options() }, "start[1] is -1"),
    ] {
        assert_refused(
            ParticleGibbs::init(&mut block, work, shape, &options, &nile_priors()),
            cause,
        );
        assert!(block.iter().all(|&word| word == 7));
    }
}
