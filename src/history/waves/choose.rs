//! Choosing a wave's points from the samples of what is left.

use super::block::Reading;
use super::judge::Measure;
use super::lens::coordinate;
use super::peaks::{Peak, Rivals, squared_distance};
use super::shape::larger;
use super::{Design, Draw, Results, Shape, entropy};
use crate::design::{latin_hypercube, latin_hypercube_words, through_priors};
use crate::dist::Dist;
use crate::memory::layout;
use crate::{Result, Workspace};

/// Where crashes seem certain, a point keeps this share of its worth.
const LEAST_SURVIVAL: f64 = 0.02;

layout! {
    /// The samples, as candidates.
    pub(super) struct Pool(shape: Shape) {
        /// Prior probabilities, over each input's spread among the samples.
        scaled: f64 = [shape.samples(), shape.dim],
        scales: f64 = [shape.dim],
        point: f64 = [shape.dim],
        /// The squared distance to the nearest point that has been run or chosen.
        room: f64 = [shape.samples()],
        chances: f64 = [shape.samples()],
        survival: f64 = [shape.samples()],
        /// The nearest of the rival peaks, or 0 if there are none.
        homes: u32 = [shape.samples()],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    let later = larger(shape.peak_words(), entropy::words(shape));
    let later = Workspace::padded(Pool::words(shape)).saturating_add(later);
    let later = Workspace::padded(shape.samples().saturating_mul(shape.dim)).saturating_add(later);
    larger(latin_hypercube_words(shape.dim, shape.wave_points()), later)
}

impl Results<'_> {
    /// Writes this wave's points to `x` and returns their number, which falls short only if the
    /// samples hold no more that are new.
    pub(super) fn choose(
        &self,
        work: &mut Workspace<'_>,
        wave: usize,
        x: &mut [f64],
    ) -> Result<usize> {
        let (dim, points) = (self.shape.dim, self.shape.wave_points());
        if self.waves().is_empty() {
            latin_hypercube(work, dim, self.stream(wave, Draw::Design).word(), x)?;
            return through_priors(self.parts.priors, x).map(|()| points);
        }
        if !self.climbs() {
            return self.pick(work, wave, x);
        }
        let (memory, mut work) = work.split(self.parts.samples.len())?;
        let samples = bytemuck::cast_slice_mut(memory);
        self.candidates(&mut work, samples)?;
        Results { parts: Reading { samples, ..self.parts }, ..*self }.pick(&mut work, wave, x)
    }

    fn pick(&self, work: &mut Workspace<'_>, wave: usize, x: &mut [f64]) -> Result<usize> {
        let (shape, dim, points) = (self.shape, self.shape.dim, self.shape.wave_points());
        let (memory, mut work) = work.split(Pool::words(shape))?;
        let (mut pool, samples) = (Pool::carve(memory, shape), self.parts.samples);
        let rivals = if self.climbs() { self.rivals(&mut work)? } else { Rivals::new() };
        pool.fill(self, &rivals);
        if self.climbs() {
            self.promise_of_peak(&mut work, (&rivals, pool.homes), pool.chances)?;
        } else {
            self.measure(&mut work, &Measure::Promise, samples, pool.chances)?;
        }
        self.crash_probability(&mut work, samples, pool.survival)?;
        pool.survival.iter_mut().for_each(|p| *p = (1.0 - *p).max(LEAST_SURVIVAL));

        let mut slots = x.chunks_exact_mut(dim);
        let mut take = |pool: &mut Pool<'_>, sample: usize| {
            let point = &samples[sample * dim..][..dim];
            slots.next().into_iter().for_each(|slot| slot.copy_from_slice(point));
            pool.crowd(self, point);
        };
        let chosen = match self.options.design {
            Design::Entropy => self.by_entropy(&mut work, &mut pool, &mut take)?,
            _ => 0,
        };
        let mut homes = (0..rivals.len() as u32).cycle();
        for turn in chosen..points {
            // Counting through the waves lets one-point waves take turns too.
            let seeking = match self.options.design {
                Design::Mixed if wave == shape.waves || self.climbs() && wave > 2 => turn % 4 != 3,
                Design::Mixed => (turn + wave).is_multiple_of(2),
                design => design == Design::MatchSeeking,
            };
            // Rivals take turns, or the first to be climbed would draw every point.
            let mut turns = homes.by_ref().take(if seeking { rivals.len() } else { 0 });
            let shared = turns.find_map(|home| pool.best(true, Some(home)));
            let Some(sample) = shared.or_else(|| pool.best(seeking, None)) else { return Ok(turn) };
            take(&mut pool, sample);
        }
        Ok(points)
    }

    /// What points are spread evenly in. A peak may be far in a prior's tail, where
    /// probabilities crowd together.
    fn spacing(&self, prior: &Dist, x: f64) -> f64 {
        if self.climbs() { coordinate(prior, x) } else { prior.cdf(x) }
    }
}

impl Pool<'_> {
    fn fill(&mut self, study: &Results<'_>, rivals: &[Peak]) {
        let (dim, count) = (self.point.len(), self.room.len() as f64);
        for (input, prior) in study.priors().enumerate() {
            let values = study.parts.samples[input..].iter().step_by(dim);
            let slots = self.scaled[input..].iter_mut().step_by(dim);
            slots.zip(values).for_each(|(slot, &x)| *slot = study.spacing(&prior, x));
            let shares = self.scaled[input..].iter().step_by(dim);
            let mean = shares.clone().sum::<f64>() / count;
            let variance = shares.map(|u| (u - mean) * (u - mean)).sum::<f64>() / count;
            let scale = 1.0 / libm::sqrt(variance).max(if study.climbs() { 1e-120 } else { 1e-14 });
            self.scaled[input..].iter_mut().step_by(dim).for_each(|u| *u *= scale);
            self.scales[input] = scale;
        }
        self.homes.fill(0);
        self.room.fill(f64::MAX);
        for (home, peak) in (0..).zip(rivals) {
            self.approach(study, study.input(peak.run), Some(home));
        }
        self.room.fill(f64::MAX);
        study.points(usize::MAX).for_each(|runs| self.crowd(study, study.input(runs.start)));
        if study.shape.is_stochastic() {
            // More replicates are worth having when no new point is.
            self.room.iter_mut().for_each(|room| *room = room.max(1e-20));
        }
    }

    /// Takes account of a point that has been run or chosen.
    fn crowd(&mut self, study: &Results<'_>, x: &[f64]) {
        self.approach(study, x, None);
    }

    /// The same, and the samples to which it is the nearest so far get this `home`.
    fn approach(&mut self, study: &Results<'_>, x: &[f64], home: Option<u32>) {
        for (input, prior) in study.priors().enumerate() {
            self.point[input] = study.spacing(&prior, x[input]) * self.scales[input];
        }
        let samples = self.scaled.chunks_exact(x.len()).zip(&mut *self.homes);
        for (room, (sample, own)) in self.room.iter_mut().zip(samples) {
            let gap = squared_distance(sample, self.point);
            if let Some(home) = home.filter(|_| gap < *room) {
                *own = home;
            }
            *room = room.min(gap);
        }
    }

    /// The sample with the most room, weighted by its chance of running and perhaps of matching.
    fn best(&self, seeking: bool, home: Option<u32>) -> Option<usize> {
        // Points then fall with a density of about the square of the chance of running.
        let power = if seeking { 2.0 } else { 4.0 / self.point.len() as f64 };
        let worth = |sample: usize| {
            let chance = if seeking { self.chances[sample].max(1e-100) } else { 1.0 };
            self.room[sample] * chance * chance * libm::pow(self.survival[sample], power)
        };
        let new = (0..self.room.len()).filter(|&sample| self.room[sample] > 0.0);
        new.filter(|&sample| home.is_none_or(|home| home == self.homes[sample]))
            .map(|sample| (sample, worth(sample)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|best| best.0)
    }
}
