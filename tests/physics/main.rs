//! Emulators with physical knowledge.

#[path = "../support/mod.rs"]
mod support;

mod fixture;

mod files;
mod functionals;
mod inequalities;
mod reference;
mod refusals;
mod search;
