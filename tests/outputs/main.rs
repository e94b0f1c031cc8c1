//! Emulators of many outputs, and expansions of fields.

#[path = "../support/mod.rs"]
mod support;

mod fixture;

mod components;
mod dense;
mod expansion;
mod files;
mod independent;
mod shared;
