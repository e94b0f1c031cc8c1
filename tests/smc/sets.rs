//! The cut schedule.

use crate::checks::{LIMIT, assert_refused, assert_share};
use crate::problems::{self, Problem, Run, SMALL_PIECE, cube, distance};
use crate::support::assert_close;
use emuq::Workspace;
use emuq::dist::Dist;
use emuq::protocol::Ending;
use emuq::smc::{Options, Smc};
use emuq::target::Potential::Cut;

#[test]
fn a_set_of_1e_minus_12_is_measured_and_sampled_uniformly() {
    let problem = problems::tiny_ball(10);
    let (run, Cut(radius)) = (problem.checked_run(0.03), problem.target) else { unreachable!() };
    let inner_volume = |x: &[f64]| (distance(x, 0.4) / radius).powi(10);
    assert!(run.draws.iter().all(|x| inner_volume(x) <= 1.0));
    for share in [0.1, 0.5, 0.9] {
        assert_share(run.mean(|x| f64::from(inner_volume(x) < share)), run.worth(), share);
    }
}

#[test]
fn two_unequal_pieces_get_their_shares_in_any_leading_part_of_the_draws() {
    let mut run = problems::two_pieces().checked_run(0.03);
    assert_share(run.mean(|x| f64::from(x[0] < 0.5)), run.worth(), SMALL_PIECE);
    run.draws.truncate(300);
    assert_share(run.mean(|x| f64::from(x[0] < 0.5)), 300, SMALL_PIECE);
}

#[test]
fn thin_ridges_ties_and_rare_islands_keep_their_volumes() {
    problems::ridge().checked_run(0.03);
    problems::staircase().checked_run(0.03);
    let island =
        |outside: f64| move |x: &[f64]| if x[0] < 0.01 && x[1] < 0.03 { 0.0 } else { outside };
    for outside in [1.0, f64::INFINITY] {
        let report =
            Problem::new("island", cube(2, 0.0, 1.0), Cut(0.0), 0.0, island(outside)).run(1).report;
        assert!(report.ending == Ending::Complete && report.log_error < 0.1, "{report:?}");
        assert!(
            (report.log_evidence - 3e-4_f64.ln()).abs() < LIMIT * report.log_error,
            "{report:?}"
        );
    }
}

#[test]
fn integers_are_sampled_evenly() {
    let priors = vec![Dist::discrete_uniform(1.0, 1000.0).unwrap(); 2];
    let run = Problem::new("triangle", priors, Cut(5.0), 1e-5_f64.ln(), |x| x[0] + x[1])
        .checked_run(0.03);
    for first in 1..=4 {
        let share = f64::from(5 - first) / 10.0;
        assert_share(run.mean(|x| f64::from(x[0] == f64::from(first))), run.worth(), share);
    }
}

#[test]
fn an_empty_set_ends_with_the_smallest_loss_and_its_point() {
    let run = |loss: fn(&[f64]) -> f64| {
        let problem = Problem::new("empty", cube(1, -1.0, 1.0), Cut(3.0), 0.0, loss);
        let run = problem.try_run(500, Options::default()).unwrap();
        assert_eq!((run.report.ending, run.draws.len()), (Ending::Empty, 0));
        assert!(run.report.to_string().contains("No point reaches"));
        run
    };
    let bowl = run(|x| (x[0] * x[0] + 1.0) / 0.1);
    assert_close(bowl.report.smallest_loss, 10.0, 1e-12);
    assert_close(bowl.best.unwrap()[0], 0.0, 1e-6);
    assert!(run(|x| 4.0 + x[0].abs().powf(0.01)).report.log_evidence > 1e-19_f64.ln());
    assert_eq!(run(|_| 7.0).report.smallest_loss, 7.0);
    assert!(run(|_| f64::INFINITY).best.is_none());
}

#[test]
fn a_model_may_stop_early_above_the_level() {
    let (problem, setting) = (problems::two_pieces(), (500, Options::default()));
    let lazy = |smc: &mut Smc<'_>, work: &mut Workspace<'_>| {
        let model = &mut |level, x: &[f64], losses: &mut [f64]| {
            for (loss, x) in losses.iter_mut().zip(x.chunks(5)) {
                *loss = Some((problem.model)(x)).filter(|&loss| loss <= level).unwrap_or(1e9);
            }
            Ok(())
        };
        smc.solve(work, model).map(|()| Run::of(smc)).unwrap()
    };
    let (lazy, exact) =
        (problem.with(setting, lazy).unwrap(), problem.try_run(500, setting.1).unwrap());
    assert!(lazy.report == exact.report && lazy.draws == exact.draws);
}

#[test]
fn a_run_starts_from_an_earlier_set_and_renews_its_draws() {
    let disc = |radius: f64| {
        let log_volume = (std::f64::consts::PI * radius * radius).ln();
        let loss =
            |x: &[f64]| Some(distance(x, 0.4)).filter(|&r| r <= 1e-4).unwrap_or(f64::INFINITY);
        Problem::new("disc", cube(2, 0.0, 1.0), Cut(radius), log_volume, loss)
    };
    let first = Problem { model: Box::new(|x| distance(x, 0.4)), ..disc(1e-4) }.checked_run(0.03);
    let (second, start) = (disc(5e-5), first.draws[..700].concat());
    let both = |smc: &mut Smc<'_>, work: &mut Workspace<'_>| {
        assert_refused(smc.start_from(&[0.5, 1.5], 0.0, 0.0), "point 0 of x");
        assert_refused(smc.refresh(work), "complete");
        smc.start_from(&start, first.report.log_evidence, first.report.log_error).unwrap();
        let once = second.finish(smc, work).unwrap();
        assert_refused(smc.start_from(&start, 0.0, 0.0), "already");
        smc.refresh(work).unwrap();
        [once, second.finish(smc, work).unwrap()]
    };
    let runs = second.with((2000, Options::default()), both).unwrap();
    runs.iter().for_each(|run| second.check(run, 0.04));
    assert!(runs[0].report.evaluations < first.report.evaluations / 3);
    assert!(runs[1].draws[..100].iter().filter(|x| runs[0].draws.contains(x)).count() < 30);
}
