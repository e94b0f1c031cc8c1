//! A study that seeks the peak of its one output, a log-likelihood (Wilkinson, 2014).
//!
//! Its goal is a threshold that rises with the best run. Each wave emulates the **height** above
//! its own threshold, so a constant in the output changes nothing, and trains only on the points
//! that every earlier wave has left. A point that gave no value trains the classifier instead.

use super::block::WaveRecord;
use super::judge::{self, CHUNK, Measure};
use super::lens::{Belief, Lens, tile_words};
use super::options::Settings;
use super::peaks::Peak;
use super::shape::larger;
use super::{Draw, Goal, Options, Results, Shape, Study, peaks, region};
use crate::design::Prior;
use crate::linalg::TILE;
use crate::memory::{archive::Archive, layout};
use crate::protocol::Ending;
use crate::target::{Draws, Potential};
use crate::{Result, Workspace};
use libm::{exp, log, sqrt};

layout! {
    struct Scratch(shape: Shape) {
        places: f64 = [CHUNK, shape.dim],
        crashes: f64 = [CHUNK],
        tile: u64 = [tile_words(shape)],
    }
}

/// What the latest emulator says of a point that is left.
#[derive(Clone, Copy, Default)]
pub(crate) struct Height {
    /// The median height.
    pub median: f64,
    /// Its standard deviation as fitted, without the noise of a run; 0 unless it was asked for.
    pub sd: f64,
    /// The chance that a run there gives a value.
    pub survival: f64,
}

impl Shape {
    /// Scratch for [`Results::heights`].
    const fn height_words(self) -> usize {
        Workspace::padded(Scratch::words(self)).saturating_add(judge::words(self))
    }

    /// Scratch for [`Results::sample_peak`] and [`Results::peaks`].
    pub(crate) const fn peak_words(self) -> usize {
        let sampling = Workspace::padded(self.height_words()).saturating_add(region::words(self));
        larger(sampling, peaks::words(self))
    }
}

impl<'m> Study<'m> {
    /// Starts such a study. `shape` has one output.
    pub(crate) fn climb(
        block: &'m mut [u64],
        shape: Shape,
        seed: u64,
        priors: &[impl Prior],
    ) -> Result<Self> {
        let options = Options { seed, stop_early: false, revise: false, ..Options::default() };
        let mut study = Self::init(block, shape, &options, priors, &[Goal::at_least(f64::MIN)])?;
        study.parts().settings[0].start_climbing();
        Ok(study)
    }

    /// Whether a file that has been checked holds such a study.
    pub(crate) fn check_climbs(file: &Archive<'_>) -> Result<()> {
        file.require("settings", |settings: Settings| settings.climbs())
    }

    /// Raises the threshold of the waves that have yet to be emulated.
    pub(crate) fn raise(&mut self, threshold: f64) {
        let goal = &mut self.parts().goals[0];
        goal.lower = goal.lower.max(threshold);
    }
}

impl Results<'_> {
    pub(super) fn climbs(&self) -> bool {
        self.parts.settings[0].climbs()
    }

    /// The points that have been run, as columns.
    pub(crate) fn inputs(&self) -> &[f64] {
        &self.parts.inputs[..self.runs_up_to(usize::MAX) * self.shape.dim]
    }

    /// Whether a wave has its runs, and has yet to be analysed.
    pub(crate) fn awaits_analysis(&self) -> bool {
        self.parts.state[0].last >= self.waves().end as u64
    }

    /// Shows `visit` each column of `x` that no wave rules out. With no emulator, every height is 0.
    pub(crate) fn heights(
        &self,
        work: &mut Workspace<'_>,
        (x, with_sd): (&[f64], bool),
        visit: &mut dyn FnMut(usize, Height),
    ) -> Result<()> {
        let (level, dim, cutoff) = (work.level, self.shape.dim, self.options.cutoff);
        let (memory, mut work) = work.split(Scratch::words(self.shape))?;
        let Scratch { places, crashes, tile } = Scratch::carve(memory, self.shape);
        let (rule, lens) =
            (Measure::Implausibility(self.rule(cutoff, cutoff)), self.latest_lens(0)?);
        for (first, x) in (0..).step_by(CHUNK).zip(x.chunks(CHUNK * dim)) {
            work.watch.check()?;
            let crashes = &mut crashes[..x.len() / dim];
            self.measure(&mut work, &rule, x, crashes)?;
            let left = (0..).zip(&*crashes).filter(|(_, score)| **score <= cutoff);
            let left: heapless::Vec<u16, CHUNK> = left.map(|(point, _)| point).collect();
            self.crash_probability(&mut work, x, crashes)?;
            self.place(x, places);
            for points in left.chunks(TILE) {
                let mut heights = [Height::default(); TILE];
                if let Some(lens) = &lens {
                    let columns = points.iter().map(|&at| &places[usize::from(at) * dim..][..dim]);
                    let beliefs = &mut lens.glance(level, tile, columns)[..points.len()];
                    if with_sd {
                        lens.doubt(level, tile, beliefs);
                    }
                    heights
                        .iter_mut()
                        .zip(&*beliefs)
                        .for_each(|(to, from)| *to = lens.height(from));
                }
                for (&point, height) in points.iter().zip(heights) {
                    let survival = 1.0 - crashes[usize::from(point)];
                    visit(first + usize::from(point), Height { survival, ..height });
                }
            }
        }
        Ok(())
    }

    /// Half are the samples, and half are from the emulated posterior, which those may miss.
    pub(super) fn candidates(&self, work: &mut Workspace<'_>, x: &mut [f64]) -> Result<()> {
        x.copy_from_slice(self.parts.samples);
        let half = &mut x[..self.shape.samples() / 2 * self.shape.dim];
        self.sample_peak(work, &|height| height.log_likelihood(1.0, 0.0), half).map(drop)
    }

    /// What each sample is worth as a run. Points then fall with a density of about the root of an
    /// optimistic likelihood, which covers the posterior and its flanks. Among `rivals`, a
    /// sample is compared only with those that have the same one for their home.
    pub(super) fn promise_of_peak(
        &self,
        work: &mut Workspace<'_>,
        (rivals, homes): (&[Peak], &[u32]),
        out: &mut [f64],
    ) -> Result<()> {
        out.fill(f64::MIN);
        self.heights(work, (self.parts.samples, true), &mut |sample, height| {
            out[sample] = height.median + height.sd;
        })?;
        for home in 0..rivals.len().max(1) {
            let own = out.iter().zip(homes).filter(|(_, at)| **at as usize == home);
            let top = own.fold(f64::MIN, |top, (worth, _)| top.max(*worth));
            let flattening = rivals.get(home).map_or(1.0, Peak::flattening);
            for (worth, _) in out.iter_mut().zip(homes).filter(|(_, at)| **at as usize == home) {
                *worth = exp(0.5 * (*worth - top) / (flattening * self.shape.dim as f64));
            }
        }
        Ok(())
    }

    /// Fills `x` with draws from the priors within what is left, times the exponential of
    /// `log_likelihood`. Returns false, and leaves `x` alone, if that is zero everywhere.
    pub(crate) fn sample_peak(
        &self,
        work: &mut Workspace<'_>,
        log_likelihood: &dyn Fn(Height) -> f64,
        x: &mut [f64],
    ) -> Result<bool> {
        let (level, (memory, mut work)) = (work.level, work.split(self.shape.height_words())?);
        let model = &mut |_: f64, x: &[f64], out: &mut [f64]| {
            out.fill(f64::NEG_INFINITY);
            let work = &mut Workspace::with_level(memory, level);
            self.heights(work, (x, false), &mut |point, height| out[point] = log_likelihood(height))
        };
        let seed = self.stream(self.waves().end, Draw::Predicted).word();
        let record: Option<WaveRecord> = self.waves().last().map(|wave| self.parts.waves[wave]);
        self.explore(&mut work, (seed, Potential::Tempered(1.0), record), model, |smc, _, _| {
            let complete = smc.report()?.ending == Ending::Complete;
            if complete { smc.copy_draws(x).map(|()| true) } else { Ok(false) }
        })
    }
}

impl Lens<'_> {
    fn height(&self, belief: &Belief) -> Height {
        let (whole, restore) = (belief.sd / self.widening, self.gp.restorer());
        let sd = sqrt((whole * whole - self.gp.nugget()).max(0.0));
        let spread = 0.5 * (restore(belief.mean + sd) - restore(belief.mean - sd));
        Height { median: belief.median, sd: spread, survival: 1.0 }
    }
}

impl Height {
    /// The log-likelihood up to a constant, if the heights are multiplied by `power`, and a
    /// survival below `least` counts as none.
    pub(crate) fn log_likelihood(self, power: f64, least: f64) -> f64 {
        let found = power * self.median + log(self.survival);
        if self.survival >= least && found.is_finite() { found } else { f64::NEG_INFINITY }
    }
}
