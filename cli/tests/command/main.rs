//! The command, run as a user runs it.

mod analysis;
mod design;
mod files;
mod fit;
mod kinds;
mod predict;
mod support;
mod tables;
