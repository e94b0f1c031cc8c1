//! The ABC family beyond rejection, against known answers.

#[path = "../sampling/checks.rs"]
#[allow(dead_code, reason = "each test binary uses its own part")]
mod checks;
#[path = "../support/mod.rs"]
mod support;

mod chains;
mod chains_scaling;
mod densities;
mod estimates;
mod gp_abc;
mod likelihood_problems;
mod models;
mod sequential;
mod sequential_rules;
mod tables;
mod updating;
