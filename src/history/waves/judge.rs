//! Measuring points against the waves' emulators, with no more variances than are needed.

use super::lens::{Lens, chance, tile_words};
use super::options::MAX_NTH;
use super::{Results, Shape};
use crate::linalg::TILE;
use crate::memory::layout;
use crate::{Level, Result, Workspace};
use core::ops::Range;

/// Points that pass through the emulators together.
pub(super) const CHUNK: usize = 20 * TILE;

layout! {
    struct Scratch(shape: Shape) {
        places: f64 = [CHUNK, shape.dim],
        /// Each point's largest scores in this wave, in falling order.
        leaders: [f64; MAX_NTH] = [CHUNK],
        live: u32 = [CHUNK],
        unsure: u32 = [CHUNK],
        tile: u64 = [tile_words(shape)],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape))
}

/// The largest, over some waves, of the `nth` largest score of some outputs.
#[derive(Clone)]
pub(super) struct Implausibility {
    pub waves: Range<usize>,
    pub outputs: Range<usize>,
    pub nth: usize,
    /// A lower score comes back as this.
    pub floor: f64,
    /// A higher score comes back as any that is higher.
    pub ceiling: f64,
    /// Whether only the last wave is scored, and a point that an earlier one rules out gets +∞.
    pub gated: bool,
}

/// What to find at each point.
#[derive(Clone)]
pub(super) enum Measure {
    Implausibility(Implausibility),
    /// The probability of matching every target that has an emulator.
    Chance,
    /// The same for the targets as their waves apply them, which leads towards one that is far off.
    Promise,
    /// The sum of squares of the distances by which the latest medians miss their bands.
    Excess,
}

impl Results<'_> {
    /// The study's own rule through every wave, which is exact from `floor` to `ceiling`.
    pub(super) fn rule(&self, floor: f64, ceiling: f64) -> Implausibility {
        let (outputs, nth) = (0..self.shape.outputs, self.options.nth);
        Implausibility { waves: self.waves(), outputs, nth, floor, ceiling, gated: false }
    }

    /// A point's result does not depend on the others.
    pub(super) fn measure(
        &self,
        work: &mut Workspace<'_>,
        measure: &Measure,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        let mut scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        for (x, out) in x.chunks(CHUNK * shape.dim).zip(out.chunks_mut(CHUNK)) {
            self.place(x, scratch.places);
            match measure {
                Measure::Implausibility(rule) => self.sift(level, &mut scratch, rule, out),
                _ => self.combine(level, &mut scratch, measure, out),
            }?;
        }
        Ok(())
    }

    fn combine(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        measure: &Measure,
        out: &mut [f64],
    ) -> Result<()> {
        let places = &scratch.places[..out.len() * self.shape.dim];
        let chances = !matches!(measure, Measure::Excess);
        out.fill(f64::from(chances));
        for output in 0..self.shape.outputs {
            let Some(mut lens) = self.latest_lens(output)? else { continue };
            if matches!(measure, Measure::Promise) {
                lens.goal = lens.aim();
            }
            if chances {
                lens.each(level, scratch.tile, places, &mut |point, belief| {
                    out[point] *= chance(lens.band(belief), belief.sd);
                });
            } else {
                self.add_excess(level, scratch.tile, &lens, places, out)?;
            }
        }
        Ok(())
    }

    fn sift(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        rule: &Implausibility,
        out: &mut [f64],
    ) -> Result<()> {
        let (nth, gate) = (rule.nth, rule.waves.end - usize::from(rule.gated));
        scratch.live.iter_mut().zip(0..).for_each(|(slot, point)| *slot = point);
        let scored = if rule.gated { gate..gate + 1 } else { rule.waves.clone() };
        let live = self.pass(
            level,
            scratch,
            &Implausibility { waves: scored, ..rule.clone() },
            out.len(),
        )?;
        out.iter_mut().zip(&*scratch.leaders).for_each(|(out, leaders)| *out = leaders[nth - 1]);
        if rule.gated {
            let cutoff = self.options.cutoff;
            let earlier =
                Implausibility { waves: rule.waves.start..gate, ..self.rule(cutoff, cutoff) };
            self.pass(level, scratch, &earlier, live)?;
            for (out, leaders) in out.iter_mut().zip(&*scratch.leaders) {
                *out = if leaders[nth - 1] > cutoff { f64::INFINITY } else { out.min(f64::MAX) };
            }
        }
        Ok(())
    }

    /// Finds the leaders of the first `live` points, and returns how many stay below the ceiling.
    fn pass(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        rule: &Implausibility,
        mut live: usize,
    ) -> Result<usize> {
        let nth = rule.nth;
        scratch.leaders.fill([rule.floor; MAX_NTH]);
        // The latest wave rules out the most.
        for wave in rule.waves.clone().rev() {
            for &point in &scratch.live[..live] {
                let leaders = &mut scratch.leaders[point as usize];
                *leaders = [leaders[nth - 1]; MAX_NTH];
            }
            for output in rule.outputs.clone() {
                if let (1.., Some(lens)) = (live, self.lens(wave, output)?) {
                    scratch.enter(level, &lens, live, nth);
                    live = scratch.retain(live, |leaders| leaders[nth - 1] <= rule.ceiling);
                }
            }
        }
        Ok(live)
    }
}

impl Scratch<'_> {
    /// Enters one output's scores among the leaders of the first `live` points. A point needs no
    /// variance if its score without one would change nothing.
    fn enter(&mut self, level: Level, lens: &Lens<'_>, live: usize, nth: usize) {
        let (dim, mut waiting) = (lens.gp.shape().dim, 0);
        let Self { places, leaders, tile, .. } = self;
        let mut look = |points: &[u32], mut unsure: Option<&mut dyn FnMut(u32)>| {
            let columns = points.iter().map(|&point| &places[point as usize * dim..][..dim]);
            let beliefs = &mut lens.glance(level, tile, columns)[..points.len()];
            if let Some(unsure) = &mut unsure {
                let matters: heapless::Vec<u32, TILE> = (points.iter().zip(&*beliefs))
                    .filter(|&(&point, belief)| {
                        lens.score(belief) > leaders[point as usize][nth - 1]
                    })
                    .map(|(&point, _)| point)
                    .collect();
                // A few such points wait to fill a tile with others.
                if 4 * matters.len() < 3 * points.len() {
                    return matters.into_iter().for_each(unsure);
                }
            }
            lens.doubt(level, tile, beliefs);
            for (&point, belief) in points.iter().zip(&*beliefs) {
                let mut score = lens.score(belief);
                for leader in &mut leaders[point as usize][..nth] {
                    (*leader, score) = (leader.max(score), leader.min(score));
                }
            }
        };
        for points in self.live[..live].chunks(TILE) {
            let wait = &mut |point| {
                self.unsure[waiting] = point;
                waiting += 1;
            };
            look(points, Some(wait));
        }
        self.unsure[..waiting].chunks(TILE).for_each(|points| look(points, None));
    }

    /// Keeps those of the first `live` points that pass, and returns their number.
    fn retain(&mut self, live: usize, passes: impl Fn(&[f64; MAX_NTH]) -> bool) -> usize {
        let mut kept = 0;
        for index in 0..live {
            self.live[kept] = self.live[index];
            kept += usize::from(passes(&self.leaders[self.live[index] as usize]));
        }
        kept
    }
}
