//! Crossing a whole interval.

use super::kernel::Mover;
use super::noise::Pool;
use super::tile::{BUCKETS, Scratch, TILE, Tile, scatter};
use super::{Leg, Sde};
use crate::{Result, Workspace};

impl Sde<'_> {
    /// Moves the columns of `x` to the end of their intervals, calling `drift` before each step.
    /// Writes each path's log density under the equation less that under the bridge to
    /// `log_weights`, which may be empty if there is no bridge.
    ///
    /// With one interval, a particle's path depends only on its run, however the particles are
    /// split between calls. With their own, or antithetic noise, it depends on the whole call.
    pub fn advance(
        &self,
        work: &mut Workspace<'_>,
        leg: &Leg<'_>,
        x: &mut [f64],
        log_weights: &mut [f64],
        drift: &mut dyn FnMut(&mut Tile<'_>),
    ) -> Result<()> {
        let (steps, level) = (self.check(leg, x, log_weights)?, work.level);
        let shape = (self.sigma.len(), x.len() / self.sigma.len());
        let scratch = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        let (mut mover, buckets, order) = Mover::new(*self, *leg, level, scratch);
        if leg.interval.len() == 1 {
            order.iter_mut().zip((steps as u64) << 32..).for_each(|(slot, key)| *slot = key);
        } else {
            self.longest_first(leg.interval, &mut buckets[..BUCKETS.min(steps + 1)], order);
        }
        if leg.interval.len() > 1 || self.antithetic {
            let moves =
                order.iter().fold(0_usize, |sum, key| sum.saturating_add((key >> 32) as usize));
            let noisy = self.sigma.iter().filter(|&&sigma| sigma > 0.0).count();
            mover.noise.pool =
                Some(Pool::new(leg.runs, (moves, order.len(), noisy), self.antithetic));
        }
        for (index, chosen) in order.chunks(TILE).enumerate() {
            mover.load(x, chosen);
            mover.tile.drift.iter_mut().for_each(|row| row[..chosen.len() + 8].fill(0.0));
            mover.open_weights();
            for number in 0..chosen[0] >> 32 {
                while chosen[mover.tile.count - 1] >> 32 <= number {
                    mover.tile.count -= 1;
                    mover.spans[mover.tile.count] = 0.0;
                }
                mover.tile.elapsed = number as f64 * self.step;
                drift(&mut mover.tile);
                mover.step(number as usize, index * TILE)?;
            }
            scatter(mover.tile.x, chosen, x);
            mover.store_weights(chosen, log_weights);
        }
        Ok(())
    }

    /// Orders particles by their steps, so that those of a tile that are still moving are always
    /// its first. The last bucket takes all that are too long for the others.
    fn longest_first(&self, interval: &[f64], buckets: &mut [u32], order: &mut [u64]) {
        let last = buckets.len() - 1;
        buckets.fill(0);
        for &interval in interval {
            buckets[last.min(self.steps_across(interval) as usize)] += 1;
        }
        let (longest, mut start) = (buckets[last] as usize, 0);
        for bucket in buckets.iter_mut().rev() {
            start += core::mem::replace(bucket, start);
        }
        for (particle, &interval) in interval.iter().enumerate() {
            let steps = self.steps_across(interval);
            let next = &mut buckets[last.min(steps as usize)];
            order[*next as usize] = u64::from(steps) << 32 | particle as u64;
            *next += 1;
        }
        order[..longest].sort_unstable();
        order[..longest].reverse();
    }
}
