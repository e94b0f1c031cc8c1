//! History matching in waves.

#[path = "../support/mod.rs"]
mod support;

mod designs;
mod endings;
mod fixture;
mod keeping;
mod refusals;
mod restarts;
mod volumes;
