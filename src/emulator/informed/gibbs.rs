//! Draws of the inequalities' rows from their true, truncated distribution.
//!
//! The rows are `mean + L u`, where `u` would be standard normal if the sites were exact. That
//! makes the region nearly round in `u`, so Gibbs sampling mixes quickly. The sites are divided out
//! again, and so affect only the speed.

use crate::Level;
use crate::dist::truncated::{Truncated, log_mass};
use crate::memory::layout;
use crate::rng::Stream;
use crate::simd::{Lanes, dispatch};

/// Sweeps before the first draw, and between draws.
pub(super) const WARM_UP: usize = 100;
pub(super) const THINNING: usize = 20;
/// Arrays are padded with zeros to whole vectors of any level.
const WIDTH: usize = 8;

pub(super) const fn stride(bounds: usize) -> usize {
    bounds.div_ceil(WIDTH).saturating_mul(WIDTH)
}

layout! {
    /// The chain, which the caller zeroes and then starts at `u = 0`.
    pub(super) struct Chain(bounds: usize) {
        u: f64 = [bounds],
        /// The columns of `L`.
        columns: f64 = [bounds, stride(bounds)],
        /// How far each row is above its lower limit, below its upper limit, and above its site.
        above: f64 = [stride(bounds)],
        below: f64 = [stride(bounds)],
        offset: f64 = [stride(bounds)],
        precision: f64 = [stride(bounds)],
    }
}

impl Chain<'_> {
    pub fn advance(&mut self, level: Level, stream: &mut Stream, sweeps: usize) {
        for k in (0..self.u.len()).cycle().take(sweeps * self.u.len()) {
            let rows = k / WIDTH * WIDTH..self.above.len();
            let column = &self.columns[k * self.above.len()..][rows.clone()];
            let (above, below) = (&mut self.above[rows.clone()], &mut self.below[rows.clone()]);
            let (offset, precision) = (&mut self.offset[rows.clone()], &self.precision[rows]);
            let [fall, rise, pull, bend] = dispatch!(level, f64, |zero| {
                survey(zero, column, [above, below, offset, precision])
            });
            // The step is normal, and cut where the first row meets a limit.
            let sd = 1.0 / libm::sqrt((1.0 - bend).max(1e-8));
            let (centre, least, most) = ((pull - self.u[k]) * sd * sd, -1.0 / fall, 1.0 / rise);
            let (lower, upper) = ((least - centre) / sd, (most - centre) / sd);
            let law = Truncated { lower, upper, log_mass: log_mass(lower, upper) };
            let step = centre + sd * law.inverse()(stream.uniform());
            let step = if step.is_finite() { step.max(least).min(most) } else { 0.0 };
            self.u[k] += step;
            dispatch!(level, f64, |_zero| {
                let rows = above.iter_mut().zip(below).zip(offset);
                for (((above, below), offset), entry) in rows.zip(column) {
                    *above += step * entry;
                    *below -= step * entry;
                    *offset += step * entry;
                }
            });
        }
    }
}

/// Along a column: the reciprocals of the longest steps down and up, and the slope and curvature
/// that dividing by the sites adds to the log density.
#[inline(always)]
fn survey<V: Lanes<f64>>(
    zero: V,
    column: &[f64],
    [above, below, offset, precision]: [&[f64]; 4],
) -> [f64; 4] {
    let (mut fall, mut rise, mut pull, mut bend) = (zero, zero, zero, zero);
    // A row that rounding has put past a limit may only move back.
    let least = zero.splat(f64::MIN_POSITIVE);
    for at in (0..column.len()).step_by(V::LEN) {
        let entry = zero.load(&column[at..]);
        let to_lower = entry / zero.load(&above[at..]).max(least);
        let to_upper = entry / zero.load(&below[at..]).max(least);
        (fall, rise) = (fall.max(to_lower).max(-to_upper), rise.max(to_upper).max(-to_lower));
        let weighted = entry * zero.load(&precision[at..]);
        pull = weighted.mul_add(zero.load(&offset[at..]), pull);
        bend = weighted.mul_add(entry, bend);
    }
    [fall.largest().abs(), rise.largest().abs(), pull.sum(), bend.sum()]
}
