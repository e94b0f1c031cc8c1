//! The stated error against the true one, over many seeds. `make smc-coverage` runs it.

use crate::problems::{self, Problem};
use crate::support::Moments;
use emuq::smc::Report;

const SEEDS: u64 = 100;

/// Prints a line of the table, and returns whether the errors were honest.
fn is_honest(problem: &Problem) -> bool {
    let reports: Vec<_> = (0..SEEDS).map(|seed| problem.run(seed).report).collect();
    let mean = |value: &dyn Fn(&Report) -> f64| Moments::of(reports.iter().map(value)).mean;
    let miss = |report: &Report| report.log_evidence - problem.log_evidence;
    let covered = mean(&|report| f64::from(miss(report).abs() <= 1.96 * report.log_error));
    let rms = mean(&|report| miss(report).powi(2)).sqrt();
    let stated = mean(&|report| report.log_error.powi(2)).sqrt();
    println!(
        "{:16} bias {:7.4}  rms {rms:.4}  stated {stated:.4}  covered {covered:.2}  \
         evaluations {:6.0}  effective {:4.0}  converged {:.2}",
        problem.name,
        mean(&miss),
        mean(&|report| report.evaluations as f64),
        mean(&|report| report.effective_draws),
        mean(&|report| f64::from(report.converged)),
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
