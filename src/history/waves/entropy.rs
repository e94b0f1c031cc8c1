//! The expected-entropy design (Wilkinson and Hensman, 2015): the next point is the one after whose
//! run the emulators are expected to be least unsure which points match.

use super::choose::Pool;
use super::lens::{chance, tile_words};
use super::shape::smaller;
use super::{Results, Shape};
use crate::math::normal;
use crate::memory::layout;
use crate::{Result, Workspace};
use libm::{log, log1p, sqrt};

/// The samples over which entropy is summed, and from which points are chosen.
const REFERENCE: usize = 256;
/// The most outputs whose runs are imagined. They are the most doubtful ones.
const FOLLOWED: usize = 8;
/// The outcomes that are imagined for a run.
const OUTCOMES: usize = 16;
/// The candidates that a wave weighs in all, unless that leaves a point fewer than 16.
const TRIALS: usize = 1024;
/// A run that removes less than this share of a variance is taken to remove none.
const NEGLIGIBLE: f64 = 0.01;

const fn reference(shape: Shape) -> usize {
    smaller(shape.samples(), REFERENCE)
}

layout! {
    struct Scratch(shape: Shape) {
        places: f64 = [reference(shape), shape.dim],
        /// For each followed output, the latent covariance and the band about each mean.
        covariance: f64 = [smaller(shape.outputs, FOLLOWED), reference(shape), reference(shape)],
        bands: [f64; 2] = [smaller(shape.outputs, FOLLOWED), reference(shape)],
        /// The chance of matching the outputs that are not followed.
        others: f64 = [reference(shape)],
        entropies: f64 = [reference(shape)],
        column: f64 = [reference(shape)],
        order: u32 = [reference(shape)],
        doubts: f64 = [shape.outputs],
        tile: u64 = [tile_words(shape)],
    }
}

pub(super) const fn words(shape: Shape) -> usize {
    let joint = shape.emulator(shape.stages() - 1).joint_words(reference(shape));
    Workspace::padded(Scratch::words(shape)).saturating_add(joint)
}

fn entropy(p: f64) -> f64 {
    if p > 0.0 && p < 1.0 { -p * log(p) - (1.0 - p) * log1p(-p) } else { 0.0 }
}

/// The beliefs about the reference samples, which narrow as points are chosen.
struct Beliefs<'a> {
    scratch: Scratch<'a>,
    /// For each followed output, the variance that runs cannot remove.
    noise: heapless::Vec<f64, FOLLOWED>,
    count: usize,
}

impl Results<'_> {
    /// Gives `take` samples for this wave, until it is full or they would teach nothing.
    /// Returns their number.
    pub(super) fn by_entropy(
        &self,
        work: &mut Workspace<'_>,
        pool: &mut Pool<'_>,
        take: &mut dyn FnMut(&mut Pool<'_>, usize),
    ) -> Result<usize> {
        let (shape, count) = (self.shape, reference(self.shape));
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let (scratch, stride) = (Scratch::carve(memory, shape), shape.samples() / count);
        let samples = self.parts.samples.chunks_exact(shape.dim).step_by(stride);
        samples
            .zip(scratch.places.chunks_exact_mut(shape.dim))
            .for_each(|(x, to)| self.place(x, to));
        let mut beliefs = Beliefs { scratch, noise: heapless::Vec::new(), count };
        beliefs.load(&mut work, self)?;
        let trials = (TRIALS / shape.wave_points()).clamp(16, count);
        let most = shape.wave_points().min(count / 2);
        for taken in 0..most {
            beliefs.rank();
            let doubtful = beliefs.scratch.order.iter().map(|&point| point as usize);
            let candidates = doubtful.filter(|point| pool.room[point * stride] > 0.0).take(trials);
            let gains = candidates
                .map(|point| (point, beliefs.gain(point) * pool.survival[point * stride]));
            let best = gains.filter(|(_, gain)| *gain > 1e-9).max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((point, _)) = best else { return Ok(taken) };
            beliefs.observe(point);
            take(pool, point * stride);
        }
        Ok(most)
    }
}

impl Beliefs<'_> {
    fn load(&mut self, work: &mut Workspace<'_>, study: &Results<'_>) -> Result<()> {
        let (level, count, scratch) = (work.level, self.count, &mut self.scratch);
        scratch.others.fill(1.0);
        for (output, doubt) in scratch.doubts.iter_mut().enumerate() {
            *doubt = 0.0;
            if let Some(lens) = study.latest_lens(output)? {
                lens.each(level, scratch.tile, scratch.places, &mut |_, belief| {
                    *doubt += entropy(chance(lens.band(belief), belief.sd));
                });
            }
        }
        for (output, &doubt) in scratch.doubts.iter().enumerate() {
            let Some(lens) = study.latest_lens(output)? else { continue };
            let rivals = scratch.doubts.iter().filter(|&&other| other > doubt).count();
            let (index, square) = (self.noise.len(), lens.widening * lens.widening);
            let followed = rivals < FOLLOWED
                && self.noise.push(square * (lens.gp.nugget() + lens.gp.jitter())).is_ok();
            lens.each(level, scratch.tile, scratch.places, &mut |point, belief| match followed {
                true => scratch.bands[index * count + point] = lens.band(belief),
                false => scratch.others[point] *= chance(lens.band(belief), belief.sd),
            });
            if followed {
                let covariance = &mut scratch.covariance[index * count * count..][..count * count];
                lens.gp.unbent().covariance(work, scratch.places, scratch.column, covariance)?;
                let factor = square * lens.gp.choices().inflation;
                covariance.iter_mut().for_each(|entry| *entry *= factor);
            }
        }
        Ok(())
    }

    fn covariance(&self, output: usize, a: usize, b: usize) -> f64 {
        self.scratch.covariance[(output * self.count + a) * self.count + b]
    }

    /// The variance of a run at a point.
    fn variance(&self, output: usize, point: usize) -> f64 {
        self.covariance(output, point, point).max(0.0) + self.noise[output]
    }

    fn chance(&self, output: usize, point: usize, shift: f64, variance: f64) -> f64 {
        let band = self.scratch.bands[output * self.count + point];
        chance(band.map(|end| end - shift), sqrt(variance.max(0.0)))
    }

    /// Finds each point's entropy, and puts the points in falling order of it.
    fn rank(&mut self) {
        for point in 0..self.count {
            let each = |output| self.chance(output, point, 0.0, self.variance(output, point));
            let all = self.scratch.others[point] * (0..self.noise.len()).map(each).product::<f64>();
            (self.scratch.entropies[point], self.scratch.order[point]) =
                (entropy(all), point as u32);
        }
        let Scratch { order, entropies, .. } = &mut self.scratch;
        order.sort_unstable_by(|&a, &b| entropies[b as usize].total_cmp(&entropies[a as usize]));
    }

    /// The entropy that a run at `candidate` is expected to remove.
    fn gain(&self, candidate: usize) -> f64 {
        let quantiles: [f64; OUTCOMES] =
            core::array::from_fn(|index| normal::quantile((index as f64 + 0.5) / OUTCOMES as f64));
        let mut gain = 0.0;
        for point in (0..self.count).filter(|&point| self.scratch.entropies[point] > 1e-4) {
            let mut chances = [self.scratch.others[point]; OUTCOMES];
            for output in 0..self.noise.len() {
                let variance = self.variance(output, point);
                let pull = self.covariance(output, candidate, point)
                    / sqrt(self.variance(output, candidate));
                let before = self.chance(output, point, 0.0, variance);
                let moves = pull * pull > NEGLIGIBLE * variance && before < 1.0 - 1e-4;
                for (outcome, chance) in chances.iter_mut().enumerate() {
                    // Each output meets the quantiles in another order, as in a lattice rule.
                    let shift =
                        pull * quantiles[(outcome * (6 * output + 1) + 5 * output) % OUTCOMES];
                    *chance *= match moves {
                        true => self.chance(output, point, shift, variance - pull * pull),
                        false => before,
                    };
                }
            }
            // Measured from the outcomes' own mean, the quadrature's error cannot make a loss.
            let mean = chances.iter().sum::<f64>() / OUTCOMES as f64;
            gain += entropy(mean) - chances.map(entropy).iter().sum::<f64>() / OUTCOMES as f64;
        }
        gain
    }

    /// Narrows the beliefs as a run at `point` will, whatever its outputs.
    fn observe(&mut self, point: usize) {
        for output in 0..self.noise.len() {
            let (count, variance) = (self.count, self.variance(output, point));
            let Scratch { covariance, column, .. } = &mut self.scratch;
            let covariance = &mut covariance[output * count * count..][..count * count];
            column.copy_from_slice(&covariance[point * count..][..count]);
            for (row, &own) in covariance.chunks_exact_mut(count).zip(&**column) {
                let weight = if variance > 0.0 { own / variance } else { 0.0 };
                row.iter_mut().zip(&**column).for_each(|(entry, other)| *entry -= weight * other);
            }
        }
    }
}
