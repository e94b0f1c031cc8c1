//! History matching in waves.

mod start;

mod results;

mod points;

pub use start::emuq_goal;

use crate::boundary::{Call, count};
use emuq::Result;
use emuq::error::check_length;
use emuq::history::Results;

/// The handle's study, once the caller's `dim` and `outputs` are known to be its own.
unsafe fn study<'a>(
    call: &mut Call,
    dim: Option<i64>,
    outputs: Option<i64>,
) -> Result<Results<'a>> {
    let study = Results::view(call.block()?)?;
    if let Some(dim) = dim {
        check_length("each input", count("dim", dim)?, study.shape().dim)?;
    }
    if let Some(outputs) = outputs {
        check_length("each output", count("outputs", outputs)?, study.shape().outputs)?;
    }
    Ok(study)
}
