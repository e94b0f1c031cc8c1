//! The separate peaks of a log-likelihood, as its runs show them.
//!
//! An emulator that has been trained on one high peak is sure that the others are low, so the runs
//! themselves must say which peaks there are, and which have yet to be climbed.

use super::lens::tile_words;
use super::{Results, Shape};
use crate::memory::layout;
use crate::{Level, Result, Workspace};

/// A fall of more than this makes a valley, or a peak whose top has not been found.
const STEEP: f64 = 10.0;
/// The most peaks that share a wave's points.
const MOST_PEAKS: usize = 64;
/// The way between two runs is seen at this many points, ends included.
const STOPS: usize = 5;

layout! {
    struct Scratch(shape: Shape) {
        /// The runs, over each input's range among them.
        places: f64 = [shape.capacity(), shape.dim],
        /// The squared distance to each lower run, and that run.
        lower: [f64; 2] = [shape.capacity()],
        way: f64 = [STOPS, shape.dim],
        stops: f64 = [STOPS, shape.dim],
        tile: u64 = [tile_words(shape)],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape))
}

/// A run that is above its nearest neighbours, with a valley on the way to the nearest higher one.
#[derive(Clone, Copy)]
pub(crate) struct Peak {
    pub run: usize,
    /// The lowest of those neighbours.
    pub foot: usize,
    /// How far below it that is.
    pub fall: f64,
    /// Whether the first wave, whose points favour no peak, left it.
    pub survived: bool,
}

impl Peak {
    /// How much higher its top may be, if `noise` of the fall is put down to chance. In a quadratic
    /// cap, the best of some scattered runs is further from the top the more inputs there are.
    pub fn headroom(&self, dim: usize, noise: f64) -> f64 {
        (dim + 1) as f64 * (self.fall - noise).max(0.0)
    }

    /// What heights about it are divided by when points are chosen, or on a steep peak they would
    /// all fall where its top is guessed to be.
    pub(super) fn flattening(&self) -> f64 {
        (self.fall / (5.0 * STEEP)).clamp(1.0, 1e300)
    }

    /// Whether its top has yet to be found.
    pub fn is_steep(&self, noise: f64) -> bool {
        self.fall - noise > STEEP
    }
}

pub(super) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

impl Results<'_> {
    /// Shows `visit` each peak. The best run is one.
    pub(crate) fn peaks(
        &self,
        work: &mut Workspace<'_>,
        visit: &mut dyn FnMut(Peak),
    ) -> Result<()> {
        let (level, dim, inputs) = (work.level, self.shape.dim, self.inputs());
        let (memory, work) = work.split(Scratch::words(self.shape))?;
        let mut scratch = Scratch::carve(memory, self.shape);
        let places = &mut scratch.places[..inputs.len()];
        self.place(inputs, places);
        for input in 0..dim {
            let values = places.iter().skip(input).step_by(dim);
            let [low, high] =
                values.fold([f64::MAX, f64::MIN], |[low, high], &x| [low.min(x), high.max(x)]);
            let range = (high - low).max(f64::MIN_POSITIVE);
            places.iter_mut().skip(input).step_by(dim).for_each(|x| *x = (*x - low) / range);
        }
        let outputs = &self.parts.outputs[..inputs.len() / dim];
        let runs = || outputs.iter().copied().enumerate().filter(|(_, y)| y.is_finite());
        let neighbours = 2 * dim + 2;
        for (run, height) in runs() {
            work.watch.check()?;
            let place = |run: usize| &scratch.places[run * dim..][..dim];
            let gap = |other: usize| squared_distance(place(run), place(other));
            let higher = runs().filter(|&(other, y)| (y, other) > (height, run));
            let next =
                higher.map(|(other, _)| (gap(other), other)).min_by(|a, b| a.0.total_cmp(&b.0));
            let reach = next.map_or(f64::INFINITY, |next| next.0);
            let near =
                runs().map(|(other, _)| [gap(other), other as f64]).filter(|at| at[0] < reach);
            let count = scratch.lower.iter_mut().zip(near).map(|(slot, at)| *slot = at).count();
            if count <= neighbours {
                continue;
            }
            let (near, ..) = scratch.lower[..count]
                .select_nth_unstable_by(neighbours, |a, b| a[0].total_cmp(&b[0]));
            let foot = near.iter().fold(run, |foot, at| {
                if outputs[at[1] as usize] < outputs[foot] { at[1] as usize } else { foot }
            });
            if next.map_or(Ok(true), |next| self.has_valley(level, &mut scratch, run, next.1))? {
                let survived = self.parts.marks[run].ruled_out_by > 1;
                visit(Peak { run, foot, fall: height - outputs[foot], survived });
            }
        }
        Ok(())
    }

    /// Whether an emulator that speaks for `run` dips well below both ends on the way to `other`.
    fn has_valley(
        &self,
        level: Level,
        scratch: &mut Scratch<'_>,
        run: usize,
        other: usize,
    ) -> Result<bool> {
        let dim = self.shape.dim;
        self.place(self.input(run), scratch.way);
        self.place(self.input(other), &mut scratch.way[dim..]);
        for (index, stop) in scratch.stops.iter_mut().enumerate() {
            let (from, to) = (scratch.way[index % dim], scratch.way[dim + index % dim]);
            *stop = from + (to - from) * (index / dim) as f64 / (STOPS - 1) as f64;
        }
        let last = self.parts.marks[run].ruled_out_by;
        for wave in self.waves().take_while(|&wave| wave as u64 <= last) {
            let Some(lens) = self.lens(wave, 0)? else { continue };
            let seen = lens.glance(level, scratch.tile, scratch.stops.chunks_exact(dim));
            let floor = seen[0].median.min(seen[STOPS - 1].median) - STEEP;
            if seen[..STOPS].iter().any(|stop| stop.median < floor) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The peaks that may reach the threshold, if there are several and one is still steep.
    pub(super) fn rivals(&self, work: &mut Workspace<'_>) -> Result<Rivals> {
        let (mut rivals, threshold) = (Rivals::new(), self.goals()[0].lower);
        self.peaks(work, &mut |peak| {
            if self.parts.outputs[peak.run] + peak.headroom(self.shape.dim, 0.0) >= threshold {
                // Any more wait until these have been climbed, and the verdict still counts them.
                rivals.push(peak).ok();
            }
        })?;
        if rivals.len() < 2 || !rivals.iter().any(|peak| peak.is_steep(0.0)) {
            rivals.clear();
        }
        Ok(rivals)
    }
}

/// Peaks that take turns at a wave's points.
pub(super) type Rivals = heapless::Vec<Peak, MOST_PEAKS>;
