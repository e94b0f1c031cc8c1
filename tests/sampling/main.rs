//! Random numbers, distributions, designs, resampling, the filter and ABC, against known answers.

#[path = "../support/mod.rs"]
mod support;

#[path = "../support/nile.rs"]
mod nile;

mod abc;
mod abc_rules;
mod checks;
mod design;
mod dist;
mod filter;
mod filter_edges;
mod resampling;
mod rng;
