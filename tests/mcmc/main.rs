//! Markov chains, and the gradients that they use.

mod awkward;
mod chains;
mod fixture;
mod gradients;
mod posteriors;
mod refusals;
#[path = "../support/mod.rs"]
mod support;
mod tempering;
mod verdicts;
