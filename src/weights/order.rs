//! Putting particles in an order that keeps near ones together: by value for one coordinate, and
//! along a Hilbert curve for more.
//!
//! Any order leaves resampling unbiased, so this one is exact only to a few places, and takes O(n).

use super::moments;
use crate::Level;
use crate::memory::layout;
use crate::simd::dispatch;

/// The leading coordinates that count. Each then has two of a key's 32 bits.
const AXES: usize = 16;
/// Particles whose keys are found side by side.
const GROUP: usize = 64;
/// A bucket with more than this is sorted by comparison, which copes with any cloud.
const CROWDED: u32 = 12;

const fn buckets(n: usize) -> usize {
    if n == 0 || n > 1 << 30 { 0 } else { 2 * n.next_power_of_two() }
}

layout! {
    /// For `size.1` particles of `size.0` values.
    pub(crate) struct Order(size: (usize, usize)) {
        /// The result: the particle at each place.
        places: u32 = [size.1],
        keys: u32 = [size.1],
        starts: u32 = [buckets(size.1)],
        centre: f64 = [size.0],
        scale: f64 = [size.0],
        cells: [u32; GROUP] = [if size.0 > 1 { AXES } else { 0 }],
    }
}

impl Order<'_> {
    /// Orders the columns of `x`. The weights say where the cloud needs resolving.
    pub fn arrange(&mut self, level: Level, weighted: (&[f64], f64), x: &[f64]) {
        moments(level, weighted, x, self.centre, self.scale);
        self.scale.iter_mut().take(AXES).for_each(|scale| *scale = 1.0 / libm::sqrt(*scale));
        self.find_keys(level, x);
        self.sort(level);
    }

    fn find_keys(&mut self, level: Level, x: &[f64]) {
        let Self { keys, centre, scale, cells, .. } = self;
        let dim = centre.len();
        dispatch!(level, f64, |_zero| if dim == 1 {
            let (centre, scale) = (centre[0], scale[0]);
            for (key, &x) in keys.iter_mut().zip(x) {
                *key = squash((x - centre) * scale);
            }
        } else {
            let cells = &mut cells[..dim.min(AXES)];
            for (keys, x) in keys.chunks_mut(GROUP).zip(x.chunks(GROUP * dim)) {
                for (axis, cells) in cells.iter_mut().enumerate() {
                    let mut values = [0.0; GROUP];
                    for (value, x) in values.iter_mut().zip(x.chunks_exact(dim)) {
                        *value = x[axis];
                    }
                    for (cell, value) in cells.iter_mut().zip(values) {
                        *cell = squash((value - centre[axis]) * scale[axis]);
                    }
                }
                keys.copy_from_slice(&hilbert(cells)[..keys.len()]);
            }
        });
    }

    /// A counting sort on the keys' top bits.
    fn sort(&mut self, level: Level) {
        let (places, keys, starts) = (&mut *self.places, &*self.keys, &mut *self.starts);
        let (shift, mask) = (32 - starts.len().ilog2(), starts.len() - 1);
        starts.fill(0);
        keys.iter().for_each(|key| starts[(key >> shift) as usize & mask] += 1);
        let fullest = dispatch!(level, f64, |_zero| starts.iter().fold(0, |top, &n| n.max(top)));
        let mut sum = 0;
        for start in &mut *starts {
            (*start, sum) = (sum, sum + *start);
        }
        for (particle, key) in keys.iter().enumerate() {
            let next = &mut starts[(key >> shift) as usize & mask];
            places[*next as usize] = particle as u32;
            *next += 1;
        }
        if fullest > CROWDED {
            let mut start = 0;
            for &end in &*starts {
                if end - start > CROWDED {
                    places[start as usize..end as usize]
                        .sort_unstable_by_key(|&particle| keys[particle as usize]);
                }
                start = end;
            }
        }
    }
}

/// A rising map from standardised values to fractions of 2³², which spreads a normal cloud fairly
/// evenly. NaN, from a cloud with no width, gives 0.
#[inline(always)]
fn squash(z: f64) -> u32 {
    let one_to_two = 1.5 + 0.499_999 * z / (1.0 + z.abs());
    (if one_to_two > 1.0 { one_to_two } else { 1.0 }.to_bits() >> 20) as u32
}

/// Each point's distance along the Hilbert curve, by Skilling's transform (2004) without its
/// branches. `cells` has a row for each axis, and is used up.
#[inline(always)]
fn hilbert(cells: &mut [[u32; GROUP]]) -> [u32; GROUP] {
    let (axes, mut keys) = (cells.len() as u32, [0; GROUP]);
    let (bits, (first, rest)) = (32 / axes, cells.split_at_mut(1));
    let first = &mut first[0];
    for bit in (32 - bits..32).rev() {
        let below = (1 << bit) - 1;
        for (key, first) in keys.iter_mut().zip(&mut *first) {
            let digit = *first >> bit & 1;
            *first ^= below & digit.wrapping_neg();
            *key = *key << 1 | digit;
        }
        for other in &mut *rest {
            for ((key, first), other) in keys.iter_mut().zip(&mut *first).zip(other) {
                // A set bit reflects the first axis, and a clear one swaps the two.
                let digit = *other >> bit & 1;
                let swap = (*first ^ *other) & below & digit.wrapping_sub(1);
                *first ^= swap | below & digit.wrapping_neg();
                *other ^= swap;
                *key = *key << 1 | digit;
            }
        }
    }
    // The digits are the distance's Gray code.
    for key in &mut keys {
        *key <<= 32 - bits * axes;
        for reach in [1, 2, 4, 8, 16] {
            *key ^= *key >> reach;
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::{GROUP, hilbert};

    #[test]
    fn the_curve_visits_each_cell_once_and_steps_only_to_a_neighbour() {
        for (axes, bits) in [(2, 3), (3, 2)] {
            let cell = |point: usize, axis: usize| (point >> (axis * bits)) as u32 % (1 << bits);
            let mut cells: [[u32; GROUP]; 3] = core::array::from_fn(|axis| {
                core::array::from_fn(|point| cell(point, axis) << (32 - bits))
            });
            let mut path = [GROUP; GROUP];
            for (point, key) in hilbert(&mut cells[..axes]).into_iter().enumerate() {
                path[key as usize >> 26] = point;
            }
            assert!(!path.contains(&GROUP));
            for pair in path.windows(2) {
                let gaps = (0..axes).map(|axis| cell(pair[0], axis).abs_diff(cell(pair[1], axis)));
                assert_eq!(gaps.sum::<u32>(), 1);
            }
        }
    }
}
