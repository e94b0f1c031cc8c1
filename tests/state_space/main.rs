//! Filters, smoothers and parameter inference for state-space models, against known answers.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the sampling tests use the rest")]
#[path = "../sampling/checks.rs"]
mod checks;

mod discrepancy;
mod ensemble;
mod filters;
mod first_state;
mod gibbs;
mod kalman;
mod models;
mod scores;
mod sde;
mod smoothing;

mod sampler;
