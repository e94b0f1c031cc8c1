//! Low-discrepancy noise for the runs of one batch.
//!
//! Run `i` gets the fraction of `shift + i α`, with an irrational `α` for each draw and a fresh
//! random shift for each batch. So every run's noise has its usual law, and neighbouring runs
//! spread theirs evenly. It is still a function of [`Runs`] alone, whose number then holds, from
//! the top: 11 set bits, the 5-bit width of the index, the batch, and the index.

use super::Runs;
use crate::rng::{Purpose, Stream};
use crate::simd::dispatch;
use crate::{Level, Real};

/// The numbers from here up are small and negative in C, so a double holds them.
const MARK: u64 = u64::MAX << 53;
const WIDTH_AT: u32 = 48;

/// The fractions of the golden ratio, and of the square roots of 790, 610, 1138, 374, 684, 1458 and
/// 1059. With [`UNIFORM`], each root was the best below 1500 to add to those before it, by the
/// worst-case error of the first 32 to 4,096 points.
const NORMAL: [u64; 8] = [
    0x9e37_79b9_7f4a_7c15,
    0x1b60_54bf_6d7c_b419,
    0xb2bb_cc4b_659d_6251,
    0xbbf8_2c94_7ea8_adb9,
    0x56cd_ebc9_b5e2_2dbd,
    0x2744_ce96_74f4_c8d9,
    0x2f0b_4cf6_b4e9_33ea,
    0x8ad2_dfe3_a9de_2d68,
];
/// The fractions of the square roots of 212, 150, 112 and 481.
const UNIFORM: [u64; 4] =
    [0x8f6a_903b_7df4_9f48, 0x3f58_cc85_b4bd_0e21, 0x953f_d4e9_7c74_dbc7, 0xee84_b0d1_f875_fa15];

impl Runs {
    /// The runs of batch number `batch`, which has `size` of them.
    pub(crate) fn quasi(seed: u64, batch: u64, size: usize) -> Self {
        let width = size.next_power_of_two().ilog2();
        let place = (batch << width) % (1 << WIDTH_AT);
        Self { seed, first: MARK | u64::from(width) << WIDTH_AT | place }
    }

    /// Writes one draw for each run, or returns `false` if they need pseudo-random ones.
    #[inline(always)]
    pub(super) fn fill_evenly<T: Real>(
        self,
        level: Level,
        (draw, normal): (u64, bool),
        out: &mut [T],
    ) -> bool {
        T::DOUBLE
            && self.first >= MARK
            && self.fill_doubles(level, draw, normal, bytemuck::cast_slice_mut(out))
    }

    fn fill_doubles(self, level: Level, draw: u64, normal: bool, out: &mut [f64]) -> bool {
        let steps: &[u64] = if normal { &NORMAL } else { &UNIFORM };
        let width = (self.first >> WIDTH_AT) % 32;
        let index = self.first % (1 << width);
        // More values than runs means that a run takes several, which must not be neighbours.
        if draw >= steps.len() as u64 || index + out.len() as u64 > 1 << width {
            return false;
        }
        let shifts = Stream::keyed(self.seed, Purpose::Shift, self.first - index);
        let (shift, step) =
            (shifts.skip(2 * draw + u64::from(normal)).word(), steps[draw as usize]);
        let mut point = shift.wrapping_add(index.wrapping_mul(step));
        // Each piece is transformed while it is in the fastest cache.
        for piece in out.chunks_mut(1024) {
            dispatch!(level, f64, |_zero| for value in &mut *piece {
                *value = f64::unit(point);
                point = point.wrapping_add(step);
            });
            if normal {
                crate::math::normal::quantiles(level, piece);
            }
        }
        true
    }
}
