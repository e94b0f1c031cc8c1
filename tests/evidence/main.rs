//! Chain diagnostics, nested sampling, model comparison and the calibration of every sampler.

#[allow(dead_code, reason = "the sampling tests use the rest")]
#[path = "../sampling/checks.rs"]
mod checks;
#[path = "../support/mod.rs"]
mod support;

mod calibration;
mod comparison;
mod coverage;
mod diagnostics;
mod nested;
mod problems;
