//! Sampling what is left, by sequential Monte Carlo.

use super::block::WaveRecord;
use super::jobs::Workers;
use super::judge::{Implausibility, Measure};
use super::{Draw, Results, Shape};
use crate::protocol::Ending;
use crate::smc::{self, Smc};
use crate::target::{Draws, Potential};
use crate::{Result, Workspace, ensure};

/// An emulator costs far more than a move does, so the chains mix less than the sampler's usual.
const MIXING: f64 = 3.0;

const fn sampler(shape: Shape) -> smc::Shape {
    smc::Shape::new(shape.dim, shape.samples())
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(sampler(shape).block_words()).saturating_add(sampler(shape).scratch_words())
}

/// How a search for what is left ended.
pub(super) struct Found {
    /// −∞ if nothing is left.
    pub log_volume: f64,
    pub variance: f64,
    /// If so, the least implausibility that was seen.
    pub least: f64,
}

impl Results<'_> {
    /// Runs a sampler down to `cut`, from the study's samples if they have a `record`, and then
    /// lets `read` have it. `loss` gives the measure to take when the sampler is at some level.
    fn descend<R>(
        &self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        (seed, cut, record): (u64, f64, Option<WaveRecord>),
        loss: &dyn Fn(f64) -> Measure,
        read: impl FnOnce(&mut Smc<'_>, &mut Workspace<'_>, smc::Model<'_>) -> Result<R>,
    ) -> Result<R> {
        let level = work.level;
        let model = &mut |at: f64, x: &[f64], out: &mut [f64]| {
            self.share_out((level, workers), &loss(at.max(cut)), x, out)
        };
        self.explore(work, (seed, Potential::Cut(cut), record), model, read)
    }

    /// The same for any target and model.
    pub(super) fn explore<R>(
        &self,
        work: &mut Workspace<'_>,
        (seed, target, record): (u64, Potential, Option<WaveRecord>),
        model: smc::Model<'_>,
        read: impl FnOnce(&mut Smc<'_>, &mut Workspace<'_>, smc::Model<'_>) -> Result<R>,
    ) -> Result<R> {
        let shape = sampler(self.shape);
        let (block, mut work) = work.split(shape.block_words())?;
        let options = smc::Options { target, seed, mixing: MIXING, ..Default::default() };
        let mut smc = Smc::init(block, &mut work, shape, &options, self.parts.priors)?;
        if let Some(WaveRecord { log_volume, variance, .. }) = record {
            smc.start_from(self.parts.samples, log_volume, libm::sqrt(variance))?;
        }
        smc.solve(&mut work, model)?;
        read(&mut smc, &mut work, model)
    }

    /// Fills `samples` from what the last wave leaves of the study's own. If it leaves nothing,
    /// they are the study's own, but for the first, which is the least implausible point.
    pub(super) fn narrow(
        &self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        samples: &mut [f64],
    ) -> Result<Found> {
        let (mut waves, cutoff) = (self.waves(), self.options.cutoff);
        let seed = self.stream(waves.next_back().unwrap_or(0), Draw::Region).word();
        let before = waves.next_back().map(|wave| self.parts.waves[wave]);
        let loss = |level| {
            Measure::Implausibility(Implausibility { gated: true, ..self.rule(cutoff, level) })
        };
        self.descend(work, workers, (seed, cutoff, before), &loss, |smc, _, _| {
            let report = smc.report()?;
            if report.ending != Ending::Complete {
                samples.copy_from_slice(self.parts.samples);
                samples
                    .iter_mut()
                    .zip(smc.best().unwrap_or_default())
                    .for_each(|(to, best)| *to = *best);
                return Ok(Found {
                    log_volume: f64::NEG_INFINITY,
                    variance: 0.0,
                    least: report.smallest_loss,
                });
            }
            smc.copy_draws(samples)?;
            let log_volume = report.log_evidence.min(before.unwrap_or_default().log_volume);
            Ok(Found { log_volume, variance: report.log_error * report.log_error, least: 0.0 })
        })
    }

    /// Fills `x` with points at which the latest emulators' medians match, whatever the waves rule
    /// out. If there are none, it returns false and starts `x` with the point that misses least.
    pub(super) fn approach(
        &self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        x: &mut [f64],
    ) -> Result<bool> {
        let seed = self.stream(self.waves().end, Draw::Predicted).word();
        self.descend(work, workers, (seed, 0.0, None), &|_| Measure::Excess, |smc, _, _| {
            if smc.report()?.ending == Ending::Complete {
                return smc.copy_draws(x).map(|()| true);
            }
            x.iter_mut().zip(smc.best().unwrap_or_default()).for_each(|(to, best)| *to = *best);
            Ok(false)
        })
    }

    /// Fills `x` with draws that have moved on from the study's samples.
    pub(super) fn resample(
        &self,
        work: &mut Workspace<'_>,
        workers: &mut dyn Workers,
        seed: u64,
        x: &mut [f64],
    ) -> Result<()> {
        let (cutoff, record) =
            (self.options.cutoff, self.waves().last().map(|wave| self.parts.waves[wave]));
        let loss = |_| Measure::Implausibility(self.rule(cutoff, cutoff));
        self.descend(work, workers, (seed, cutoff, record), &loss, |smc, work, model| {
            for (round, x) in x.chunks_mut(self.parts.samples.len()).enumerate() {
                ensure!(smc.report()?.ending == Ending::Complete, Numerical, "no sample is left");
                if round > 0 {
                    smc.refresh(work)?;
                    smc.solve(work, model)?;
                }
                smc.copy_draws(x)?;
            }
            Ok(())
        })
    }
}
