//! The long run of `make evidence`: nested sampling with its defaults, over many seeds.

use crate::checks::LIMIT;
use crate::problems::{Problem, Run, is_wanted};
use crate::support::Moments;
use emuq::nested::{Options, Shape, Verdict};
use emuq::{dist::Dist, math::normal};

/// Prints a row of figures, and says whether the stated errors hold.
fn holds(problem: &Problem, seeds: u64) -> bool {
    let shape = Shape::new(problem.dim());
    let runs: Vec<_> =
        (0..seeds).map(|seed| problem.run(shape, Options { seed, ..Options::default() })).collect();
    let over = |figure: &dyn Fn(_) -> f64| Moments::of(runs.iter().map(figure));
    let errors = over(&|run: &Run| run.report.log_evidence - problem.log_evidence);
    let score = |run: &Run| (run.report.log_evidence - problem.log_evidence) / run.report.error;
    let (stated, mass) = (over(&|run| run.report.error).mean, over(&|run| problem.mass_below(run)));
    let covered = over(&|run| f64::from(score(run).abs() < 1.96)).mean;
    let rms = over(&|run| (run.report.log_evidence - problem.log_evidence).powi(2)).mean.sqrt();
    let warned = over(&|run| f64::from(run.report.verdict != Verdict::Sound)).mean;
    let (calls, sliced) =
        (over(&|run| run.report.calls as f64), over(&|run| run.report.slice_calls as f64));
    println!(
        "{:14} {seeds:5} {:+7.3} {rms:6.3} {stated:6.3} {covered:7.2} {warned:6.2} {:6.3} {:6.3} {:9.0} {:6.2} {:5.0}",
        problem.name,
        errors.mean,
        mass.mean,
        mass.variance.sqrt(),
        calls.mean,
        sliced.mean / calls.mean,
        over(&|run| run.report.effective).mean
    );
    let share_error = (0.95 * 0.05 / seeds as f64).sqrt();
    // The spread of the mass is estimated from few seeds, so its limit is Student's.
    let limit = Dist::student_t(seeds as f64 - 1.0, 0.0, 1.0).unwrap().quantile(normal::cdf(LIMIT));
    errors.mean.abs() < LIMIT * stated / (seeds as f64).sqrt()
        && (rms / stated).ln().abs() < LIMIT / (2.0 * seeds as f64).sqrt()
        && covered.min(1.0 - warned) > 0.95 - LIMIT * share_error
        && (mass.mean == problem.below.1 || mass.z_score(problem.below.1).abs() < limit)
}

/// `SEEDS` caps the seeds of each problem.
#[test]
#[ignore = "takes minutes"]
fn stated_errors_cover_the_truth_at_their_nominal_rate() {
    let cap: u64 = std::env::var("SEEDS").map_or(1000, |cap| cap.parse().unwrap());
    println!(
        "\nproblem        seeds    bias    rms stated covered warned   mass     sd     calls sliced draws"
    );
    let problems = [
        (Problem::gaussian_box(), 100),
        (Problem::eggbox(), 100),
        (Problem::two_modes(2, 0.5), 100),
        (Problem::two_modes(5, 0.5), 100),
        (Problem::strip(0.2, 1.0), 100),
        (Problem::strip(0.2, 0.0), 100),
        (Problem::ring(), 100),
        (Problem::bananas(2), 100),
        (Problem::bananas(8), 30),
        (Problem::funnel(8), 60),
        (Problem::corner(10), 30),
        (Problem::bananas(16), 12),
        (Problem::two_modes(30, 1.0), 12),
        (Problem::chain(30), 12),
    ];
    let chosen = problems.iter().filter(|(problem, _)| is_wanted(&problem.name));
    let failed = chosen.filter(|(problem, seeds)| !holds(problem, cap.min(*seeds)));
    let failed: Vec<_> = failed.map(|case| &case.0.name).collect();
    assert!(failed.is_empty(), "{failed:?}");
}
