//! Classifiers, regimes and stochastic simulators.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "only its calls on any emulator are used")]
#[path = "../outputs/fixture.rs"]
mod calls;

mod fixture;

mod classifier;
mod finding;
mod keeping;
mod regimes;
mod stochastic;
