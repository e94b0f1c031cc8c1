//! Emulators of many outputs, and expansions of fields.

#[path = "../support/mod.rs"]
mod support;

mod fixture;

mod independent;
