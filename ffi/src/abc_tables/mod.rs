//! ABC from a table, with the summaries, adjustment and checks that any ABC method can use.

mod adjust;
mod checks;
mod samples;
mod summaries;
mod table;
mod verdict;

use crate::boundary::Call;
use crate::dist::emuq_dist;

/// Priors that only give bounds, and so may be null.
unsafe fn bounds<'a>(
    call: &mut Call,
    priors: *const emuq_dist,
    dim: usize,
) -> emuq::Result<&'a [emuq_dist]> {
    if priors.is_null() { Ok(&[]) } else { call.priors(priors, dim) }
}
