//! Sampling what is left.

use super::jobs::Workers;
use super::judge::{Implausibility, Measure};
use super::{Results, Shape};
use crate::design::sobol_through;
use crate::memory::layout;
use crate::{Level, Result, Workspace};

const BATCH: usize = 4800;

layout! {
    struct Scratch(shape: Shape) {
        x: f64 = [BATCH, shape.dim],
        loss: f64 = [BATCH],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape))
}

/// How a search for a region ended.
pub(super) struct Found {
    /// −∞ if nothing is left.
    pub log_volume: f64,
    pub variance: f64,
    pub least: f64,
}

impl Results<'_> {
    /// Fills `samples` from what the last wave leaves, or starts it with the least implausible point.
    pub(super) fn narrow(
        &self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        seed: u64,
        measure: Option<&Measure>,
        samples: &mut [f64],
    ) -> Result<Found> {
        let (level, dim): (Level, _) = (work.level, self.shape.dim);
        let cutoff = if measure.is_some() { 0.0 } else { self.options.cutoff };
        let Scratch { x, loss, .. } =
            Scratch::carve(work.take(Scratch::words(self.shape))?, self.shape);
        let (mut kept, mut tried, mut least) = (0, 0, f64::INFINITY);
        while kept * dim < samples.len() && tried < if kept == 0 { 200_000 } else { 3_000_000 } {
            sobol_through(self.parts.priors, seed, tried as u64, x)?;
            let rule: Implausibility = self.rule(cutoff, least.max(cutoff));
            self.share_out(
                (level, workers),
                measure.unwrap_or(&Measure::Implausibility(rule)),
                x,
                loss,
            )?;
            for (x, &loss) in x.chunks_exact(dim).zip(&*loss) {
                if kept * dim < samples.len() {
                    if loss <= cutoff || loss < least {
                        samples[kept * dim..][..dim].copy_from_slice(x);
                    }
                    (kept, tried, least) =
                        (kept + usize::from(loss <= cutoff), tried + 1, least.min(loss));
                }
            }
        }
        for index in kept.max(1) * dim..samples.len() {
            samples[index] = samples[index - kept.max(1) * dim];
        }
        let share = kept as f64 / tried as f64;
        Ok(Found {
            log_volume: libm::log(share),
            variance: (1.0 - share) / kept.max(1) as f64,
            least,
        })
    }
}
