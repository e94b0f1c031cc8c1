//! The promises that every algorithm keeps, each written once and run on all of them.

#[path = "../support/mod.rs"]
mod support;

mod abc_chains;
mod abc_smc;
mod chains;
mod files;
mod fixtures;
mod gibbs;
mod nested;
mod refusals;
mod repeatability;
mod session;
mod simulated;
mod smc;
mod smoother;
mod state_space;
mod study;
mod subjects;
mod waves;
