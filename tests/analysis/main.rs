//! Sensitivity, validation, uncertainty analysis and design, against known answers.

#[path = "../sampling/checks.rs"]
#[allow(dead_code, reason = "the sampling tests use the rest")]
mod checks;
#[path = "../support/mod.rs"]
mod support;

mod design;
mod effects;
mod emulated;
mod fixture;
mod indices;
mod kinds;
mod sequential;
mod study;
mod uncertainty;
mod validation;
