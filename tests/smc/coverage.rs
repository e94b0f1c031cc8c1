//! The stated error against the true one, over many seeds. `make smc-coverage` runs it.

use crate::problems::{self, Problem};
use crate::support::Moments;

const SEEDS: u64 = 100;

/// Prints a line of the table, and returns whether the errors were honest.
fn is_honest(problem: &Problem) -> bool {
    let seeds = std::env::var("SEEDS").map_or(SEEDS, |s| s.parse().unwrap());
    let t = std::time::Instant::now();
    let reports: Vec<_> = (0..seeds).map(|seed| problem.run(seed).report).collect();
    let mean =
        |value: &dyn Fn(&emuq::smc::Report) -> f64| Moments::of(reports.iter().map(value)).mean;
    let miss = |report: &emuq::smc::Report| report.log_evidence - problem.log_evidence;
    let covered = mean(&|report| f64::from(miss(report).abs() <= 1.96 * report.log_error));
    let (rms, stated) = (
        mean(&|report| miss(report).powi(2)).sqrt(),
        mean(&|report| report.log_error.powi(2)).sqrt(),
    );
    println!(
        "{:16} bias {:7.4}  rms {rms:.4}  stated {stated:.4}  covered {covered:.2}  evaluations {:7.0}  effective {:4.0}  converged {:.2} st {:.0} {:?}",
        problem.name,
        mean(&miss),
        mean(&|report| report.evaluations as f64),
        mean(&|report| report.effective_draws),
        mean(&|report| f64::from(report.converged)),
        mean(&|report| report.stages as f64),
        t.elapsed() / seeds as u32
    );
    // Four standard errors of a share, and of the log of an sd, from 100 runs.
    covered >= 0.95 - 4.0 * 0.0218 && (rms / stated).ln().abs() < 4.0 * 0.071
}

#[test]
#[ignore = "takes minutes"]
fn stated_errors_cover_the_truth_at_their_nominal_rate() {
    let mut all: Vec<_> = problems::reference().into_iter().map(|(problem, _)| problem).collect();
    all.extend([
        problems::strip(1.0),
        problems::strip(0.0),
        problems::conjugate(30),
        problems::bananas(),
        problems::tiny_ball(2),
        problems::tiny_ball(10),
        problems::two_pieces(),
        problems::ridge(),
        problems::shell(),
        problems::staircase(),
    ]);
    let dishonest: Vec<_> =
        all.iter().filter(|problem| !is_honest(problem)).map(|p| &p.name).collect();
    assert!(dishonest.is_empty(), "{dishonest:?}");
}
