//! The command, run as a user runs it.

mod abc;
mod analysis;
mod calibrate;
mod design;
mod files;
mod fit;
mod kinds;
mod outputs;
mod predict;
mod report;
mod resuming;
mod smc2;
mod studies;
mod study_file;
mod support;
mod tables;
mod waves;
