//! Models that several topics use.

#[path = "../support/nile.rs"]
pub mod nile;
