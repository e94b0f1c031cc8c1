//! Many draws at once, with one Philox block in each lane.
//!
//! A uniform or an exponential takes a word. A pair of normals takes a word too: half for the
//! radius of Box-Muller, and half for the angle. The tail gets more bits; see [`deepen_tail`].

use super::philox::encrypt;
use super::stream::{Address, POSITION};
use crate::simd::{Lanes, Pack, circle, dispatch, ln};
use crate::{Level, Real};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    Uniform,
    Exponential,
    Normal,
}

/// The chance that a radius is drawn again with more bits: 2⁻¹², which is beyond 4.08.
const TAIL: f64 = 1.0 / 4096.0;
/// Blocks are drawn in aligned groups, so that they share all of the counter but its low word.
const WIDEST: usize = 32;

/// Writes the draws from `at.position` on.
pub(super) fn fill<T: Real>(level: Level, at: Address, law: Law, out: &mut [T]) {
    match law {
        Law::Normal => dispatch!(level, T, |zero| fill_lanes::<T, _, 4>(zero, at, law, out)),
        _ => dispatch!(level, T, |zero| fill_lanes::<T, _, 2>(zero, at, law, out)),
    }
}

/// Each block gives `EACH` draws. A lane's result does not depend on the size of its group.
#[inline(always)]
fn fill_lanes<T: Real, V: Lanes<T>, const EACH: usize>(
    zero: V,
    mut at: Address,
    law: Law,
    mut out: &mut [T],
) {
    while !out.is_empty() {
        let done = match V::LEN {
            1 => one_group::<T, _, EACH, 1>(zero, at, law, out),
            8 => match whole_groups::<T, _, EACH, WIDEST>(Pack([zero; 4]), at, law, out) {
                0 => one_group::<T, _, EACH, 16>(Pack([zero; 2]), at, law, out),
                done => done,
            },
            _ => match whole_groups::<T, _, EACH, 16>(Pack([zero; 4]), at, law, out) {
                0 => one_group::<T, _, EACH, 8>(Pack([zero; 2]), at, law, out),
                done => done,
            },
        };
        (out, at.position) = (&mut out[done..], (at.position + done as u64) & POSITION);
    }
}

/// Writes as many whole groups of `BLOCKS` as it can, and returns the draws written.
#[inline(always)]
fn whole_groups<T: Real, V: Lanes<T>, const EACH: usize, const BLOCKS: usize>(
    zero: V,
    at: Address,
    law: Law,
    out: &mut [T],
) -> usize {
    let size = EACH * BLOCKS;
    if !at.position.is_multiple_of(size as u64) {
        return 0;
    }
    let first = at.position / EACH as u64;
    let mut counter = at.counter(first);
    let before_carry = (!counter[0] as usize) / BLOCKS + 1;
    let groups = before_carry.min(out.len() / size);
    for out in out.chunks_exact_mut(size).take(groups) {
        group::<T, V, EACH, BLOCKS>(zero, counter, at.key, law, out);
        counter[0] = counter[0].wrapping_add(BLOCKS as u32);
    }
    groups * size
}

/// Writes what it can from the group that holds `at`, and returns the draws written.
#[inline(always)]
fn one_group<T: Real, V: Lanes<T>, const EACH: usize, const BLOCKS: usize>(
    zero: V,
    at: Address,
    law: Law,
    out: &mut [T],
) -> usize {
    let skip = (at.position % (EACH * BLOCKS) as u64) as usize;
    let counter = at.counter((at.position - skip as u64) / EACH as u64);
    let mut spare = [[T::ZERO; BLOCKS]; EACH];
    group::<T, V, EACH, BLOCKS>(zero, counter, at.key, law, spare.as_flattened_mut());
    let (draws, count) = (&spare.as_flattened()[skip..], out.len().min(EACH * BLOCKS - skip));
    if count == EACH * BLOCKS {
        out[..EACH * BLOCKS].copy_from_slice(spare.as_flattened());
    } else {
        out[..count].copy_from_slice(&draws[..count]);
    }
    count
}

/// `BLOCKS` is a multiple of the vector length.
#[inline(always)]
fn group<T: Real, V: Lanes<T>, const EACH: usize, const BLOCKS: usize>(
    zero: V,
    counter: [u32; 4],
    key: [u32; 2],
    law: Law,
    out: &mut [T],
) {
    let mut words = [[0; BLOCKS]; 4];
    for lane in 0..BLOCKS {
        words[0][lane] = u64::from(counter[0]) + lane as u64;
        for part in 1..4 {
            words[part][lane] = counter[part].into();
        }
    }
    encrypt(&mut words, key);
    let mut units = [[T::ZERO; BLOCKS]; EACH];
    for (part, units) in units.iter_mut().enumerate() {
        for (lane, unit) in units.iter_mut().enumerate() {
            *unit = T::unit(match EACH {
                2 => words[2 * part][lane] << 32 | words[2 * part + 1][lane] & 0xFFFF_FFFF,
                _ => words[part][lane] << 32 | 1 << 31,
            });
        }
    }
    for lane in (0..BLOCKS).step_by(V::LEN) {
        let out = &mut out[EACH * lane..];
        let (mut u, v) = (zero.load(&units[0][lane..]), zero.load(&units[1][lane..]));
        if EACH == 2 {
            let (u, v) = if law == Law::Uniform { (u, v) } else { (-ln(u), -ln(v)) };
            store_zipped(u, v, out);
            continue;
        }
        let mut next = zero.load(&units[EACH - 2][lane..]);
        if u.min(next).bits_at_most(zero.constant(TAIL)) != 0 {
            let mut radii = [units[0], units[EACH - 2]];
            deepen_tail(&mut radii, counter, key);
            (u, next) = (zero.load(&radii[0][lane..]), zero.load(&radii[1][lane..]));
        }
        let first = box_muller(u, v);
        let second = box_muller(next, zero.load(&units[EACH - 1][lane..]));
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

#[inline(always)]
fn box_muller<T: Real, V: Lanes<T>>(u: V, v: V) -> (V, V) {
    let half_square = -ln(u);
    let (radius, (cosine, sine)) = ((half_square + half_square).sqrt(), circle(v));
    (radius * cosine, radius * sine)
}

/// A uniform that is below [`TAIL`] is uniform there, so drawing it again from a whole word leaves
/// its law as it was. Normals then reach 9.4, or 7.0 in `f32`. The words come from 2⁵⁴ blocks
/// further on, where no normal's own block lies.
#[cold]
fn deepen_tail<T: Real, const BLOCKS: usize>(
    radii: &mut [[T; BLOCKS]; 2],
    [low, high, id_low, id_high]: [u32; 4],
    key: [u32; 2],
) {
    for (half, radii) in radii.iter_mut().enumerate() {
        for (lane, unit) in radii.iter_mut().enumerate().filter(|(_, u)| **u < T::of(TAIL)) {
            let counter = [low + lane as u32, high | 1 << 22, id_low, id_high];
            *unit = T::of(TAIL) * T::unit(super::philox::words(counter, key)[half]);
        }
    }
}
