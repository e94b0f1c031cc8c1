//! Targets, moves and sequential Monte Carlo, against known answers.

#[path = "../support/mod.rs"]
mod support;

#[path = "../sampling/checks.rs"]
#[allow(dead_code, reason = "this binary uses a part")]
mod checks;

mod coverage;
mod posteriors;
mod problems;
mod sets;
mod steps;
