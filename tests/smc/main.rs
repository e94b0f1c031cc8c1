//! Targets, moves and sequential Monte Carlo, against known answers.

#[path = "../support/mod.rs"]
mod support;

mod coverage;
mod problems;
