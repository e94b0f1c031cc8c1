//! One module for each subcommand.

pub mod abc;
pub mod calibrate;
pub mod design;
pub mod export;
pub mod fit;
pub mod predict;
pub mod report;
pub mod screen;
pub mod sensitivity;
pub mod smc2;
pub mod status;
pub mod task;
pub mod validate;
pub mod waves;

use anyhow::{Result, ensure};
use std::process::ExitCode;

/// The exit code when `--check` finds a fault.
const FAULT: u8 = 3;

fn checked(has_fault: bool) -> ExitCode {
    if has_fault { FAULT.into() } else { ExitCode::SUCCESS }
}

/// Reads a probability that is neither 0 nor 1.
fn probability(text: &str) -> Result<f64> {
    let value: f64 = text.trim().parse()?;
    ensure!(value > 0.0 && value < 1.0, "it must be between 0 and 1, such as 0.95");
    Ok(value)
}
