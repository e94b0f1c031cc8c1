//! Many draws at once, with one Philox block in each lane.
//!
//! A uniform or an exponential takes a word. A pair of normals takes a word too: half for the
//! radius of Box-Muller, and half for the angle. The tail gets more bits; see [`deepen_tail`].

use super::philox::{encrypt, words};
use super::stream::{Address, POSITION};
use crate::simd::{HasWords, Lanes, Pack, Words, circle, dispatch, ln, quick_ln};
use crate::{Level, MICROCONTROLLER, Real};
use core::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    Uniform,
    Exponential,
    Normal,
}

/// The chance that a radius is drawn again with more bits: 2⁻¹², which is beyond 4.08.
const TAIL: f64 = 1.0 / 4096.0;

/// Writes the draws from `at.position` on.
#[inline(never)]
pub(super) fn fill<T: Real>(level: Level, at: Address, law: Law, out: &mut [T]) {
    match law {
        Law::Normal => dispatch!(level, T, |zero| fill_lanes::<T, _, 4>(zero, at, law, out)),
        _ => dispatch!(level, T, |zero| fill_lanes::<T, _, 2>(zero, at, law, out)),
    }
}

/// Each block gives `EACH` draws. A lane's result does not depend on the size of its group.
#[inline(always)]
fn fill_lanes<T: Real, V: Lanes<T> + HasWords, const EACH: usize>(
    zero: V,
    at: Address,
    law: Law,
    out: &mut [T],
) {
    let (mut job, words) = (Job::<T, EACH> { at, law, out }, zero.words());
    // Four vectors hide the latency of the rounds, and two waste less on the last few draws.
    match V::LEN {
        1 => job.groups::<_, _, 1, 1>(zero, words, 0),
        8 => {
            job.groups::<_, _, 32, 4>(Pack([zero; 4]), words, 16);
            job.groups::<_, _, 16, 2>(Pack([zero; 2]), words, 0);
        }
        _ => {
            job.groups::<_, _, 16, 4>(Pack([zero; 4]), words, 8);
            job.groups::<_, _, 8, 2>(Pack([zero; 2]), words, 0);
        }
    }
}

/// The draws that are still to be written.
struct Job<'a, T, const EACH: usize> {
    at: Address,
    law: Law,
    out: &'a mut [T],
}

impl<T: Real, const EACH: usize> Job<'_, T, EACH> {
    /// Works in groups of `BLOCKS` until no more than `leave` blocks' draws are left.
    #[inline(always)]
    fn groups<V: Lanes<T>, W: Words, const BLOCKS: usize, const N: usize>(
        &mut self,
        zero: V,
        words: W,
        leave: usize,
    ) {
        let mut spare = [[T::ZERO; BLOCKS]; EACH];
        while self.out.len() > leave * EACH {
            // Sharing all of the counter but its low part takes work out of the first rounds.
            let mut counter = self.at.counter(self.at.position / EACH as u64);
            let before_carry = (u64::from(!counter[0]) + 1) * EACH as u64;
            let room = before_carry.min(self.out.len() as u64) as usize;
            let skip = (self.at.position % EACH as u64) as usize;
            let direct = !MICROCONTROLLER && skip == 0 && room >= EACH * BLOCKS;
            let mut count = room - room % (EACH * BLOCKS);
            let target = if direct { &mut self.out[..count] } else { spare.as_flattened_mut() };
            for out in target.chunks_exact_mut(EACH * BLOCKS) {
                let units = units::<T, W, EACH, BLOCKS, N>(words, counter, self.at.key);
                transform(zero, units, (counter, self.at.key), self.law, out);
                counter[0] = counter[0].wrapping_add(BLOCKS as u32);
            }
            if !direct {
                count = room.min(before_carry.min((EACH * BLOCKS) as u64) as usize - skip);
                self.out[..count].copy_from_slice(&spare.as_flattened()[skip..][..count]);
            }
            self.out = &mut core::mem::take(&mut self.out)[count..];
            self.at.position = (self.at.position + count as u64) & POSITION;
        }
    }
}

/// Each block's uniforms, as `Real::unit` makes them but for its final subtraction. `BLOCKS` is a
/// multiple of `N` vectors of words.
#[inline(always)]
fn units<T: Real, W: Words, const EACH: usize, const BLOCKS: usize, const N: usize>(
    zero: W,
    counter: [u32; 4],
    key: [u32; 2],
) -> [[T; BLOCKS]; EACH] {
    let mut bits = [[0; BLOCKS]; EACH];
    for start in (0..BLOCKS).step_by(N * W::LEN) {
        let mut blocks = [[zero; 4]; N];
        for (index, block) in blocks.iter_mut().enumerate() {
            block[0] = zero.ramp(u64::from(counter[0]) + (start + index * W::LEN) as u64);
            for part in 1..4 {
                block[part] = zero.splat(counter[part].into());
            }
        }
        encrypt(&mut blocks, key);
        for (index, block) in blocks.iter().enumerate() {
            for (draw, bits) in bits.iter_mut().enumerate() {
                let word = match EACH {
                    2 => block[2 * draw] << 32 ^ block[2 * draw + 1] & 0xFFFF_FFFF,
                    _ => block[draw] << 32 | 1 << 31,
                };
                (word >> (64 - T::MANTISSA) | T::ONE.bits())
                    .store(&mut bits[start + index * W::LEN..]);
            }
        }
    }
    let mut units = [[T::ZERO; BLOCKS]; EACH];
    for (unit, &bits) in units.as_flattened_mut().iter_mut().zip(bits.as_flattened()) {
        *unit = T::with_bits(bits);
    }
    units
}

#[inline(always)]
fn load_unit<T: Real, V: Lanes<T>>(zero: V, one_to_two: &[T]) -> V {
    zero.load(one_to_two) - zero.splat(T::ONE - T::EPSILON * T::of(0.5))
}

/// `BLOCKS` is a multiple of the vector length.
#[inline(always)]
fn transform<T: Real, V: Lanes<T>, const EACH: usize, const BLOCKS: usize>(
    zero: V,
    units: [[T; BLOCKS]; EACH],
    (counter, key): ([u32; 4], [u32; 2]),
    law: Law,
    out: &mut [T],
) {
    for lane in (0..BLOCKS).step_by(V::LEN) {
        let out = &mut out[EACH * lane..];
        let (mut u, v) = (load_unit(zero, &units[0][lane..]), load_unit(zero, &units[1][lane..]));
        if EACH == 2 {
            let (u, v) = if law == Law::Uniform { (u, v) } else { (-ln(u), -ln(v)) };
            store_zipped(u, v, out);
            continue;
        }
        let mut next = load_unit(zero, &units[EACH - 2][lane..]);
        if u.min(next).bits_at_most(zero.constant(TAIL)) != 0 {
            let mut radii = [[T::ZERO; BLOCKS]; 2];
            u.store(&mut radii[0]);
            next.store(&mut radii[1]);
            deepen_tail(&mut radii, lane..lane + V::LEN, counter, key);
            (u, next) = (zero.load(&radii[0]), zero.load(&radii[1]));
        }
        // Both logarithms come first, so that the divider is never idle.
        let (u, next) = (quick_ln(u), quick_ln(next));
        let first = box_muller(u, v);
        let second = box_muller(next, load_unit(zero, &units[EACH - 1][lane..]));
        let (cosines, sines) = (first.0.zip(second.0), first.1.zip(second.1));
        store_zipped(cosines.0, sines.0, out);
        store_zipped(cosines.1, sines.1, &mut out[2 * V::LEN..]);
    }
}

#[inline(always)]
fn store_zipped<T: Real, V: Lanes<T>>(even: V, odd: V, out: &mut [T]) {
    let (first, second) = even.zip(odd);
    first.store(out);
    second.store(&mut out[V::LEN..]);
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn box_muller<T: Real, V: Lanes<T>>(log_u: V, v: V) -> (V, V) {
    let (radius, (cosine, sine)) = ((-log_u - log_u).sqrt(), circle(v));
    (radius * cosine, radius * sine)
}

/// A uniform that is below [`TAIL`] is uniform there, so drawing it again from a whole word leaves
/// its law as it was. Normals then reach 9.4, or 7.0 in `f32`. The words come from 2⁵⁴ blocks
/// further on, where no normal's own block lies.
#[cold]
fn deepen_tail<T: Real, const BLOCKS: usize>(
    radii: &mut [[T; BLOCKS]; 2],
    lanes: Range<usize>,
    [low, high, id_low, id_high]: [u32; 4],
    key: [u32; 2],
) {
    for (half, radii) in radii.iter_mut().enumerate() {
        for (lane, unit) in lanes.clone().zip(radii).filter(|(_, unit)| **unit < T::of(TAIL)) {
            let counter = [low.wrapping_add(lane as u32), high | 1 << 22, id_low, id_high];
            *unit = T::of(TAIL) * T::unit(words(counter, key)[half]);
        }
    }
}
