//! Distances, the closest runs, budgets and bad options.

use crate::abc::{accepting, cubic, fit};
use crate::checks::{assert_refused, widen};
use crate::support::assert_close;
use emuq::abc::{Acceptance, Distance, Options, Rejection, Shape};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Ending, Outcome};
use emuq::{Level, Real, Workspace};

fn prior() -> [Dist; 1] {
    [Dist::uniform(-10.0, 10.0).unwrap()]
}

/// Keeps the closest 20 of 300 runs, some of which fail, and sorts them by hand too.
fn assert_matches_a_plain_loop<T: Real>(level: Level, distance: Distance, dim: usize, unit: f64) {
    let observed: Vec<T> = (0..dim).map(|row| T::of(unit * 0.1 * row as f64)).collect();
    let scales: Vec<T> = (0..dim).map(|row| T::of(0.7 + row as f64)).collect();
    for scale in [&scales[..], &[]] {
        let options =
            Options { distance, scale, budget: Some(300), ..accepting(Acceptance::Closest) };
        let (shape, mut runs) = (Shape { batch: 131, ..Shape::new(1, dim, 20) }, Vec::new());
        let fit = fit((level, shape), options, (&prior(), &observed), &mut |request| {
            request.runs.stream(0).normals(level, request.output);
            for (x, theta) in request.output.chunks_mut(dim).zip(request.input) {
                x.iter_mut().for_each(|x| *x *= T::of(unit));
                match runs.len() % 10 {
                    3 => x[runs.len() % dim] = T::NAN,
                    7 => x[runs.len() % dim] = -T::INFINITY,
                    _ => {}
                }
                runs.push((theta.wide(), widen(x)));
            }
        });
        let measure = |x: &[f64]| {
            let scale = |row| scale.get(row).map_or(1.0, |scale: &T| scale.wide());
            let gaps = (0..dim).map(|row| ((x[row] - observed[row].wide()) / scale(row)).abs());
            gaps.fold(0.0, if distance == Distance::Maximum { f64::max } else { f64::hypot })
        };
        runs.retain(|run| run.1.iter().all(|x| x.is_finite()));
        let mut sorted: Vec<f64> = runs.iter().map(|run| measure(&run.1)).collect();
        sorted.sort_by(f64::total_cmp);
        runs.retain(|run| measure(&run.1) <= sorted[19]);
        assert_eq!((fit.report.failed, fit.report.simulations), (60, 300));
        assert!(runs.iter().map(|run| &run.0).eq(&fit.draws));
        assert!(runs.iter().flat_map(|run| &run.1).eq(&fit.summaries));
        let expected = runs.iter().map(|run| measure(&run.1)).chain([sorted[19]]);
        for (found, expected) in fit.distances.iter().chain([&fit.report.tolerance]).zip(expected) {
            assert_close(found / expected, 1.0, 8.0 * T::EPSILON.wide());
        }
    }
}

#[test]
fn distances_match_a_plain_loop_at_every_level_even_where_squares_overflow() {
    for level in Level::available() {
        for distance in [Distance::Euclidean, Distance::Maximum] {
            for (dim, power) in
                [1, 2, 3, 8, 13, 70].into_iter().flat_map(|d| [-1, 0, 1].map(|p| (d, p)))
            {
                assert_matches_a_plain_loop::<f64>(level, distance, dim, 1e200_f64.powi(power));
                assert_matches_a_plain_loop::<f32>(level, distance, dim, 1e25_f64.powi(power));
            }
        }
    }
}

#[test]
fn earlier_runs_win_ties_and_an_infinite_distance_is_no_failure() {
    let options: Options<f64> =
        Options { distance: Distance::User, ..accepting(Acceptance::Closest) };
    let mut best = Vec::new();
    let fit =
        fit((Level::best(), Shape::new(1, 1, 30)), options, (&prior(), &[]), &mut |request| {
            for (distance, &theta) in request.output.iter_mut().zip(request.input) {
                *distance = if theta < 0.0 { f64::INFINITY } else { theta.floor() };
                best.extend((*distance == 0.0).then_some(theta));
            }
        });
    assert_eq!((fit.report.simulations, fit.report.failed), (3000, 0));
    assert_eq!(fit.draws, best[..30]);
}

#[test]
fn the_draws_do_not_depend_on_the_batch_and_few_runs_are_wasted() {
    let error = [Dist::normal(0.0, 1.0).unwrap()];
    for acceptance in
        [Acceptance::Tolerance(1.0), Acceptance::Closest, Acceptance::Probabilistic(&error)]
    {
        let [singly, together] = [1, 5000].map(|batch| {
            let setting = (Level::best(), Shape { batch, ..Shape::new(1, 1, 200) });
            fit(setting, accepting(acceptance), (&prior(), &[2.0]), &mut |mut r| cubic(&mut r))
        });
        assert_eq!(singly.draws, together.draws);
        assert!(together.report.simulations as f64 <= 1.02 * singly.report.simulations as f64);
    }
}

#[test]
fn a_run_that_is_told_but_never_written_has_failed() {
    let options = Options { budget: Some(3000), ..accepting(Acceptance::Tolerance(f64::INFINITY)) };
    let report =
        fit((Level::best(), Shape::new(1, 1, 2000)), options, (&prior(), &[0.0]), &mut |r| {
            if r.runs.first == 0 {
                r.output.fill(0.0);
            }
        })
        .report;
    assert_eq!((report.ending, report.kept, report.failed), (Ending::Budget, 1024, 3000 - 1024));
}

#[test]
fn bad_options_and_answers_are_refused_with_their_cause() {
    let shape = Shape::new(1, 1, 10);
    let (mut block, usual) = (vec![0; shape.block_words::<f64>()], Options::default());
    let spike = [Dist::gamma(0.5, 1.0).unwrap()];
    for (options, observed, cause) in [
        (accepting(Acceptance::Tolerance(-1.0)), &[0.0][..], "tolerance"),
        (accepting(Acceptance::Tolerance(f64::NAN)), &[0.0], "tolerance"),
        (accepting(Acceptance::Probabilistic(&spike)), &[0.0], "unbounded"),
        (accepting(Acceptance::Probabilistic(&[])), &[0.0], "errors"),
        (Options { budget: Some(9), ..usual }, &[0.0], "budget"),
        (Options { scale: &[0.0], ..usual }, &[0.0], "scale[0]"),
        (usual, &[f64::NAN], "observed[0]"),
        (usual, &[0.0, 0.0], "observed"),
    ] {
        assert_refused(Rejection::init(&mut block, shape, &options, &prior(), observed), cause);
    }
    assert!(block.iter().all(|&word| word == 0));
    let own = Options { distance: Distance::User, ..usual };
    let mut abc = Rejection::init(&mut block, shape, &own, &prior(), &[]).unwrap();
    let negative = abc.run(&mut Workspace::new(&mut []), |request| {
        request.output.fill(-1.0);
        Outcome::Ok
    });
    assert_refused(negative, "cannot be negative");
}
