//! Gaussian-process emulators and history-matching scores.

#[path = "../support/mod.rs"]
mod support;

mod dense;
mod fixture;

mod choice;
mod export;
mod hard_inputs;
mod prediction;
mod reference;
mod refusals;
mod ripple;
mod scores;
mod screening;
mod search;
mod transformed;
mod update;
