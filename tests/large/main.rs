//! The default fit, and sparse emulators of large ensembles.

#[path = "../support/mod.rs"]
mod support;

mod ensembles;
mod fixture;

mod accuracy;
mod files;
mod interface;
mod refusals;
