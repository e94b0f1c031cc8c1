//! Each training field, as predicted from the others.
//!
//! The run is left out of every part, and the modes stay as they are. Where the parts weight the
//! runs alike, the prediction is that same mix of the other fields, projected on the modes. So the
//! run's own field reaches it only through the span of the modes.

use super::Components;
use crate::emulator::surrogate::standardise;
use crate::emulator::{LeftOut, Surrogate};
use crate::field::{MAX_KEPT, Shape};
use crate::memory::layout;
use crate::{Result, Workspace, ensure};

/// How far a part's output may be from its coefficient, which has variance 1. It allows for
/// coefficients that have been through a text file.
const TOLERANCE: f64 = 1e-3;

layout! {
    /// Each has a column of modes for each run.
    pub(super) struct Scratch(shape: Shape) {
        observed: f64 = [shape.samples, shape.modes],
        mean: f64 = [shape.samples, shape.modes],
        variance: f64 = [shape.samples, shape.modes],
        spare: f64 = [shape.samples, shape.modes],
    }
}

impl Components<'_> {
    pub(super) fn leave_fields_out(
        &self,
        work: &mut Workspace<'_>,
        out: LeftOut<'_>,
    ) -> Result<()> {
        let (level, runs, fields) = (work.level, self.shape.samples, self.expansion.stored.samples);
        ensure!(
            runs > 0,
            State,
            "fields are kept for leave-one-out only up to {} values in all; hold runs out instead",
            MAX_KEPT
        );
        let others =
            "the parts were not fitted to the expansion's own fields; hold runs out instead";
        ensure!(self.parts.flatten().all(|part| part.runs() == runs), State, others);
        out.check(fields.len())?;
        work.require(self.scratch_words())?;
        let (own, mut work) = work.split(Scratch::words(self.shape))?;
        let Scratch { observed, mean, variance, spare } = Scratch::carve(own, self.shape);
        let of_parts = LeftOut { observed, mean, variance, scores: spare };
        self.parts.leave_each_out(&mut work, runs, of_parts)?;
        self.expansion.coefficients(level, fields, spare)?;
        let differ = observed.iter().zip(&*spare).any(|(a, b)| (a - b).abs() > TOLERANCE);
        ensure!(!differ, State, others);

        self.expansion.expand::<false>(level, mean, out.mean);
        self.expand_variances(level, variance, out.variance);
        for (at, &y) in fields.iter().enumerate() {
            // A sparse part predicts only the runs that it held out.
            (out.observed[at], out.scores[at]) = if out.mean[at].is_nan() {
                (f64::NAN, f64::NAN)
            } else {
                (y, standardise(y, out.mean[at], libm::sqrt(out.variance[at])))
            };
        }
        Ok(())
    }
}
