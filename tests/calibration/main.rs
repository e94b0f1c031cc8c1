//! Calibration through emulators and studies.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the tests of many outputs use the rest")]
#[path = "../outputs/fixture.rs"]
mod calls;
#[allow(dead_code, reason = "the tests of hard behaviour use the rest")]
#[path = "../hard/fixture.rs"]
mod hard;
#[allow(dead_code, reason = "the tests of waves use the rest")]
#[path = "../matching/fixture.rs"]
mod waves;

mod fixture;
mod gradients;
mod likelihood;
mod posteriors;
mod refusals;
mod studies;
