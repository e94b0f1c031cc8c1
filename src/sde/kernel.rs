//! One step of a tile.
//!
//! A step of width h adds `h b + σ √h ε`, where the equation has ε ~ N(0, 1). With time R left, and
//! v(R) = 1 + σ² R / sd², the bridge draws ε = m + s z instead:
//!
//! ```text
//! m = σ √h (target − x − R b) / (sd² v(R)),    s² = v(R − h) / v(R)
//! ```
//!
//! The log weight gains (z² − ε²)/2 + ln s. The logarithms telescope to −½ ln v(interval), so a
//! leg takes only one.

use super::noise::Noise;
use super::tile::{Row, Scratch, TILE, Tile, gather, pad};
use super::{Leg, SLIVER, Sde};
use crate::error::Fact;
use crate::simd::{Lanes, dispatch, ln};
use crate::{Level, Result, ensure};

/// A tile, and all that moves it.
pub(super) struct Mover<'a> {
    sde: Sde<'a>,
    leg: Leg<'a>,
    pub tile: Tile<'a>,
    pub noise: Noise<'a>,
    /// Each particle's interval, if they differ; 0 once it has finished.
    pub spans: &'a mut Row,
    doubled_log_weights: &'a mut Row,
}

impl<'a> Mover<'a> {
    /// Also returns the scratch that orders the particles: its buckets, and the order.
    pub fn new(
        sde: Sde<'a>,
        leg: Leg<'a>,
        level: Level,
        scratch: Scratch<'a>,
    ) -> (Self, &'a mut [u32], &'a mut [u64]) {
        let Scratch { x, drift, scale, scaled, carried, normals, pairs, buckets, order } = scratch;
        let (spans, weights) = carried.split_at_mut(1);
        let (runs, antithetic) = (leg.runs, sde.antithetic);
        let mover = Self {
            sde,
            leg,
            tile: Tile { elapsed: 0.0, level, count: 0, x, drift, scale, scaled },
            noise: Noise { level, runs, antithetic, normals, pairs, pool: None },
            spans: &mut spans[0],
            doubled_log_weights: &mut weights[0],
        };
        (mover, buckets, order)
    }

    /// Takes up the chosen particles.
    pub fn load(&mut self, x: &[f64], chosen: &[u64]) {
        self.tile.count = chosen.len();
        self.tile.scaled.fill(0);
        gather(x, chosen, self.tile.x);
        self.doubled_log_weights[..chosen.len() + 8].fill(0.0);
        match *self.leg.interval {
            [shared] => self.spans[..chosen.len()].fill(shared),
            _ => gather(self.leg.interval, chosen, core::slice::from_mut(self.spans)),
        }
        pad(self.spans, chosen.len());
    }

    /// Gives the weights the logarithms of all of the leg's steps.
    pub fn open_weights(&mut self) {
        for (index, sigma) in self.sde.sigma.iter().enumerate() {
            let Some((_, sd)) = self.leg.aim(index) else { continue };
            let precision = (sigma / sd) * (sigma / sd);
            dispatch!(self.tile.level, f64, |zero| {
                for at in (0..self.tile.count).step_by(zero.len()) {
                    let span = zero.load(&self.spans[at..]);
                    let sum = &mut self.doubled_log_weights[at..];
                    let spread = span.mul_add(zero.splat(precision), zero.splat(1.0));
                    (zero.load(sum) - ln(spread)).store(sum);
                }
            });
        }
    }

    pub fn store_weights(&self, chosen: &[u64], log_weights: &mut [f64]) {
        if !log_weights.is_empty() {
            for (&key, doubled) in chosen.iter().zip(&*self.doubled_log_weights) {
                log_weights[key as u32 as usize] = 0.5 * doubled;
            }
        }
    }

    /// Takes step `number` for a tile whose particles are the leg's from `first`.
    pub fn step(&mut self, number: usize, first: usize) -> Result<()> {
        dispatch!(self.tile.level, f64, |zero| self.step_with(zero, number, first))
    }

    #[inline(always)]
    fn step_with<V: Lanes<f64>>(&mut self, zero: V, number: usize, first: usize) -> Result<()> {
        let (elapsed, step) = (number as f64 * self.sde.step, self.sde.step);
        let (count, dim) = (self.tile.count, self.sde.sigma.len());
        let filled = count.next_multiple_of(8).min(TILE);
        for (index, &sigma) in self.sde.sigma.iter().enumerate() {
            let (aim, draw) = (self.leg.aim(index), number as u64 * dim as u64 + index as u64);
            let mut noise =
                if sigma > 0.0 { self.noise.take(zero, draw, first, count) } else { &[] };
            if core::mem::take(&mut self.tile.scaled[index]) == 1 {
                let template = "component {} is steered, so its noise cannot be scaled";
                ensure!(aim.is_none(), Value, template, Fact::Index(index));
                let product = &mut self.tile.scale[index][..filled];
                product.iter_mut().zip(noise).for_each(|(scale, z)| *scale *= z);
                noise = product;
            }
            let rows = Rows {
                x: &mut self.tile.x[index][..filled],
                drift: &self.tile.drift[index][..filled],
                sums: &mut self.doubled_log_weights[..filled],
                noise,
                sigma,
                aim,
            };
            match *self.leg.interval {
                [span] => rows.advance(zero, Widths::new(zero.splat(span), elapsed, step)),
                _ => rows.advance(zero, Own { zero, spans: &self.spans[..filled], elapsed, step }),
            }
        }
        Ok(())
    }
}

/// The time left, the width of the step, and its root.
#[derive(Clone, Copy)]
struct Widths<V> {
    left: V,
    width: V,
    root: V,
}

impl<V: Lanes<f64>> Widths<V> {
    #[inline(always)]
    fn new(span: V, elapsed: f64, step: f64) -> Self {
        let left = (span - span.splat(elapsed)).max(span.splat(0.0));
        let (last, whole) = (span.splat(step * (1.0 + SLIVER)), span.splat(step));
        if left.bits_at_most(last) == 0 {
            return Self { left, width: whole, root: whole.sqrt() };
        }
        let width = left.if_at_most(last, left, whole);
        Self { left, width, root: width.sqrt() }
    }
}

/// Gives each vector of particles its widths. When they are shared, the compiler takes every
/// division and root out of the loop.
trait Clock<V> {
    fn at(&self, particle: usize) -> Widths<V>;
}

impl<V: Copy> Clock<V> for Widths<V> {
    #[inline(always)]
    fn at(&self, _: usize) -> Self {
        *self
    }
}

struct Own<'a, V> {
    zero: V,
    spans: &'a [f64],
    elapsed: f64,
    step: f64,
}

impl<V: Lanes<f64>> Clock<V> for Own<'_, V> {
    #[inline(always)]
    fn at(&self, particle: usize) -> Widths<V> {
        Widths::new(self.zero.load(&self.spans[particle..]), self.elapsed, self.step)
    }
}

/// One component of a tile.
struct Rows<'a> {
    x: &'a mut [f64],
    drift: &'a [f64],
    sums: &'a mut [f64],
    noise: &'a [f64],
    sigma: f64,
    aim: Option<(f64, f64)>,
}

impl Rows<'_> {
    #[inline(always)]
    fn advance<V: Lanes<f64>>(self, zero: V, clock: impl Clock<V>) {
        let rows = self.x.chunks_exact_mut(V::LEN).zip(self.drift.chunks_exact(V::LEN)).enumerate();
        let (noise, sigma) = (self.noise.chunks_exact(V::LEN), zero.splat(self.sigma));
        if self.sigma == 0.0 {
            for (at, (x, drift)) in rows {
                clock.at(at * V::LEN).width.mul_add(zero.load(drift), zero.load(x)).store(x);
            }
        } else if let Some((target, sd)) = self.aim {
            let (ratio, one) = (self.sigma / sd, zero.splat(1.0));
            let (precision, pull) = (zero.splat(ratio * ratio), zero.splat(ratio / sd));
            let sums = self.sums.chunks_exact_mut(V::LEN);
            for (((at, (x, drift)), z), sum) in rows.zip(noise).zip(sums) {
                let Widths { left, width, root } = clock.at(at * V::LEN);
                let inverse = one / left.mul_add(precision, one);
                let shrink = ((left - width).mul_add(precision, one) * inverse).sqrt();
                let (old, drift, z) = (zero.load(x), zero.load(drift), zero.load(z));
                let gap = (-left).mul_add(drift, zero.splat(target) - old);
                let kick = gap.mul_add(pull * root * inverse, shrink * z);
                kick.mul_add(sigma * root, width.mul_add(drift, old)).store(x);
                (z - kick).mul_add(z + kick, zero.load(sum)).store(sum);
            }
        } else {
            for ((at, (x, drift)), z) in rows.zip(noise) {
                let Widths { width, root, .. } = clock.at(at * V::LEN);
                let moved = width.mul_add(zero.load(drift), zero.load(x));
                zero.load(z).mul_add(sigma * root, moved).store(x);
            }
        }
    }
}
