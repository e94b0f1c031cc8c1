//! GP-ABC, against exact posteriors.

use crate::chains::each;
use crate::checks::assert_refused;
use crate::likelihood_problems::{self, Problem, emulate};
use crate::models::{CUBIC_OBSERVED, cubic, cubic_prior, has_cubic_cdf};
use crate::support::Moments;
use emuq::abc::emulated::{GpAbc, Options, Shape, Verdict};
use emuq::abc::likelihood::{Comparison, Estimator, Replication};
use emuq::dist::Dist;
use emuq::protocol::{Ending, Outcome, Request};

const SYNTHETIC: Shape = Shape::new(1, Replication::new(Estimator::Synthetic, 1));

fn simulate_cubic(mut request: Request<'_, f64>) -> Outcome {
    cubic(&mut request);
    Outcome::Ok
}

#[test]
fn each_estimate_gives_the_three_mode_posterior() {
    let near = Comparison::within(1.0, &CUBIC_OBSERVED);
    for (estimator, against, case) in [
        (Estimator::Synthetic, Comparison::new(&CUBIC_OBSERVED), "exact"),
        (Estimator::Gaussian, near, "gaussian1"),
        (Estimator::Uniform, near, "eps1"),
    ] {
        let (shape, options) = (Shape::new(1, Replication::new(estimator, 1)), Options::default());
        let (report, draws) =
            emulate(shape, &options, &cubic_prior(), &against, &mut simulate_cubic, &mut |_, _| ());
        assert!(report.ending == Ending::Complete && !report.warns(), "{report}");
        assert!(
            has_cubic_cdf(case, &draws[..1500]) && !has_cubic_cdf("eps5", &draws[..1500]),
            "{case}"
        );
    }
}

/// The errors of one run, which must be within a quarter of an sd if it calls itself sound.
fn judge(problem: &Problem, exact: &[f64], seed: u64) -> (emuq::abc::emulated::Report, [f64; 2]) {
    let (report, draws) = problem.emulate(problem.shape(), seed);
    let errors = problem.errors(&draws, exact);
    let right = errors.iter().all(|&error| error < 0.25);
    assert!(right || report.verdict == Verdict::Rough, "{}: {errors:?}. {report}", problem.name);
    (report, errors)
}

#[test]
fn the_defaults_are_sound_and_right_on_awkward_posteriors() {
    let quick = ["two-modes", "flat", "prior-conflict", "cliff", "exact-match", "rare"];
    for problem in likelihood_problems::all().iter().filter(|problem| quick.contains(&problem.name))
    {
        let (report, _) = judge(problem, &problem.exact(), 0);
        assert_eq!(report.verdict, Verdict::Sound, "{}: {report}", problem.name);
        assert_eq!(report.warns(), ["cliff", "rare"].contains(&problem.name));
    }
}

/// Four equal modes, each with an sd of 0.02 in a prior 20 wide.
fn narrow_modes() -> Problem {
    let priors = vec![Dist::uniform(-10.0, 10.0).unwrap(); 2];
    Problem { priors, ..Problem::new("narrow-modes", 2, |x, k| (x[k] * x[k] - 25.0, 0.2)) }
}

#[test]
fn narrow_modes_are_all_kept_with_their_weights() {
    let problem = narrow_modes();
    let (report, draws) = problem.emulate(problem.shape(), 0);
    assert_eq!(report.verdict, Verdict::Sound, "{report}");
    for mode in [[-5.0, -5.0], [-5.0, 5.0], [5.0, -5.0], [5.0, 5.0]] {
        let near = draws.chunks(2).filter(|x| (x[0] - mode[0]).hypot(x[1] - mode[1]) < 0.1).count();
        // The default accuracy is 0.2 in the logarithm of a weight.
        assert!((near as f64 / 1000.0).ln().abs() < 0.4, "{near} of 4,000 draws at {mode:?}");
    }
}

#[test]
fn modes_that_the_waves_leave_unclimbed_are_reported() {
    let problem = narrow_modes();
    let (report, _) = problem.emulate(Shape { waves: 3, ..problem.shape() }, 0);
    assert!(report.warns() && report.to_string().contains("Modes may be missing"), "{report}");
}

#[test]
#[ignore = "takes minutes: make gp-abc-accuracy"]
fn accuracy_over_seeds() {
    let (cases, mut seeds) = (std::env::var("CASES").unwrap_or_default(), 5);
    let mut names: Vec<&str> = cases.split_whitespace().collect();
    names.retain(|word| word.parse().map(|count| seeds = count).is_err());
    println!("\nproblem | most simulations | sound | worst mean, sds | worst sd, %");
    for problem in likelihood_problems::all() {
        if names.is_empty() || names.contains(&problem.name) {
            let exact = problem.exact();
            let runs: Vec<_> = (1..=seeds).map(|seed| judge(&problem, &exact, seed)).collect();
            let most = runs.iter().map(|run| run.0.simulations).max().unwrap();
            let sound = runs.iter().filter(|run| run.0.verdict == Verdict::Sound).count();
            let [shift, stretch] =
                [0, 1].map(|kind| runs.iter().map(|run| run.1[kind]).fold(0.0, f64::max));
            println!("{} | {most} | {sound} | {shift:.2} | {:.0}", problem.name, 100.0 * stretch);
        }
    }
}

#[test]
fn constants_in_the_log_likelihood_and_the_parameters_units_change_nothing() {
    let shape = Shape {
        points: 20,
        waves: 3,
        ..Shape::new(
            1,
            Replication { estimator: Estimator::Exponential, summaries: 1, replicates: 1 },
        )
    };
    let run = |constant: f64, unit: f64| {
        let simulate = &mut |request: Request<'_, f64>| {
            for (loss, x) in request.output.iter_mut().zip(request.input) {
                *loss = 50.0 * (x / unit - 1.0).powi(2) + constant;
            }
            Outcome::Ok
        };
        let (priors, mut seen) = ([Dist::uniform(-5.0 * unit, 5.0 * unit).unwrap()], [0.0; 3]);
        let (options, against) = (Options::default(), Comparison::within(1.0, &[]));
        let (report, draws) =
            emulate(shape, &options, &priors, &against, simulate, &mut |abc, work| {
                abc.log_likelihood(work, &[1.1, 3.0, 6.0].map(|x| x * unit), &mut seen).unwrap();
            });
        assert!(
            (seen[0] + constant + 0.5).abs() < 0.02 && seen[1..] == [f64::NEG_INFINITY; 2],
            "{seen:?}"
        );
        (report, Moments::of(draws.iter().map(|x| x / unit)))
    };
    for (constant, unit) in [(0.0, 1.0), (1e9, 1.0), (-1e9, 1e-30), (-3.0, 1e30)] {
        let (report, found) = run(constant, unit);
        assert_eq!((report.verdict, report.simulations), (Verdict::Sound, 60));
        // The points within 10 of the peak are 0.0894 of the prior.
        assert!((report.volume - 0.0894).abs() < 0.015, "{report}");
        assert!(
            (found.mean - 1.0).abs() < 0.01 && (found.variance.sqrt() - 0.1).abs() < 0.007,
            "{found:?}"
        );
    }
}

#[test]
fn waves_simulate_and_train_only_where_every_earlier_wave_allows() {
    let (options, against) =
        (Options { accuracy: 0.0, ..Options::default() }, Comparison::new(&CUBIC_OBSERVED));
    let (shape, mut times) = (Shape { waves: 4, ..SYNTHETIC }, Vec::new());
    let simulate = &mut |request: Request<'_, f64>| {
        times.push(request.time);
        simulate_cubic(request)
    };
    let (report, _) =
        emulate(shape, &options, &cubic_prior(), &against, simulate, &mut |abc, _| {
            let waves = [1, 2, 3, 4].map(|wave| abc.wave(wave).unwrap());
            assert!(waves.is_sorted_by(|a, b| b.volume <= a.volume && b.threshold >= a.threshold));
            assert!(waves[0].trained == 60 && (60..90).contains(&waves[1].trained), "{waves:?}");
            assert!(abc.points().all(|(wave, x, _)| wave == 1 || x[0].abs() < 4.0));
            assert_refused(abc.wave(5), "wave 5");
        });
    assert_eq!(
        (report.ending, report.simulations, times),
        (Ending::Budget, 24_000, vec![1, 2, 3, 4])
    );
}

#[test]
fn too_little_simulation_is_not_called_sound() {
    let all = likelihood_problems::all();
    let needle = all.iter().find(|problem| problem.name == "needle").unwrap();
    let (report, _) =
        needle.emulate(Shape { waves: 2, points: 40, draws: 500, ..needle.shape() }, 0);
    assert!(report.warns() && report.to_string().starts_with("Not accurate"), "{report}");
}

#[test]
fn failing_and_constant_simulators_end_with_a_verdict() {
    let (options, against) = (Options::default(), Comparison::new(&CUBIC_OBSERVED));
    for (value, ending, words) in [
        (f64::NAN, Ending::Failed, "they all failed"),
        (f64::INFINITY, Ending::Failed, "they all failed"),
        (1.0, Ending::Empty, "no point has a likelihood"),
        (2.0, Ending::Complete, "Sound"),
    ] {
        let simulate = &mut |request: Request<'_, f64>| {
            request.output.fill(value);
            Outcome::Ok
        };
        let (report, draws) =
            emulate(SYNTHETIC, &options, &cubic_prior(), &against, simulate, &mut |_, _| ());
        assert!(report.ending == ending && report.to_string().contains(words), "{report}");
        assert_eq!(draws.is_empty(), ending != Ending::Complete);
        assert!(draws.is_empty() || (Moments::of(draws).variance * 0.03 - 1.0).abs() < 0.1);
    }
}

#[test]
fn a_summary_that_is_constant_over_part_of_the_posterior_gives_a_warning() {
    let simulate = &mut |mut request: Request<'_, f64>| {
        each(&mut request, |x, out, stream| {
            out[0] = 1e-3 * f64::from(stream.uniform::<f64>() < x[0])
        });
        Outcome::Ok
    };
    let (shape, against) =
        (Shape { points: 20, waves: 1, draws: 200, ..SYNTHETIC }, Comparison::new(&[0.0]));
    let priors = [Dist::uniform(-1.0, 1.0).unwrap()];
    let (report, _) =
        emulate(shape, &Options::default(), &priors, &against, simulate, &mut |_, _| ());
    assert!(report.depends_on_units && report.to_string().contains("its units"), "{report}");
}

#[test]
fn bad_options_are_refused_and_change_nothing() {
    let (usual, mut block) = (Options::default(), vec![7; SYNTHETIC.block_words()]);
    for (shape, options, cause) in [
        (Shape { points: 5, ..SYNTHETIC }, usual, "points is 5"),
        (Shape { waves: 0, ..SYNTHETIC }, usual, "waves is 0"),
        (Shape { parameters: 2, ..SYNTHETIC }, usual, "priors"),
        (Shape { waves: 9, ..SYNTHETIC }, usual, "the block holds"),
        (SYNTHETIC, Options { drop: Some(0.0), ..usual }, "drop is 0"),
        (SYNTHETIC, Options { accuracy: f64::NAN, ..usual }, "accuracy"),
    ] {
        let against = Comparison::new(&CUBIC_OBSERVED);
        assert_refused(GpAbc::init(&mut block, shape, &options, &cubic_prior(), &against), cause);
        assert!(block.iter().all(|&word| word == 7));
    }
}
