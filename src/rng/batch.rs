//! Many draws at once, with one Philox block in each lane.

use super::philox::encrypt;
use super::stream::Address;
use crate::simd::{Lanes, Pack, circle, dispatch, ln};
use crate::{Level, Real};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    Uniform,
    Exponential,
    Normal,
}

/// Writes the draws from `at.position` on.
pub(super) fn fill<T: Real>(level: Level, at: Address, law: Law, out: &mut [T]) {
    dispatch!(level, T, |zero| fill_lanes(zero, at, law, out));
}

#[inline(always)]
fn fill_lanes<T: Real, V: Lanes<T>>(zero: V, at: Address, law: Law, out: &mut [T]) {
    // A few draws are not worth a whole group. Each lane's result is the same either way.
    match V::LEN {
        1 => fill_groups::<T, _, 1>(zero, at, law, out),
        _ if out.len() <= 8 => fill_groups::<T, _, 8>(zero, at, law, out),
        8 => fill_groups::<T, _, 32>(Pack([zero; 4]), at, law, out),
        _ => fill_groups::<T, _, 16>(Pack([zero; 4]), at, law, out),
    }
}

/// Works in groups of `BLOCKS` Philox blocks, a multiple of the vector length.
#[inline(always)]
fn fill_groups<T: Real, V: Lanes<T>, const BLOCKS: usize>(
    zero: V,
    at: Address,
    law: Law,
    mut out: &mut [T],
) {
    let mut block = at.position / 2;
    let mut skip = (at.position % 2) as usize;
    let mut spare = [[T::ZERO; BLOCKS]; 2];
    while !out.is_empty() {
        let count = out.len().min(2 * BLOCKS - skip);
        let (now, later) = out.split_at_mut(count);
        let whole = count == 2 * BLOCKS;
        let target = if whole { &mut *now } else { spare.as_flattened_mut() };
        group::<T, V, BLOCKS>(zero, at, block, law, &mut target[..2 * BLOCKS]);
        if !whole {
            now.copy_from_slice(&spare.as_flattened()[skip..][..count]);
        }
        (out, skip, block) = (later, 0, block + BLOCKS as u64);
    }
}

#[inline(always)]
fn group<T: Real, V: Lanes<T>, const BLOCKS: usize>(
    zero: V,
    at: Address,
    first_block: u64,
    law: Law,
    out: &mut [T],
) {
    let mut words = [[0; BLOCKS]; 4];
    for lane in 0..BLOCKS {
        for (word, part) in words.iter_mut().zip(at.counter(first_block + lane as u64)) {
            word[lane] = part.into();
        }
    }
    encrypt(&mut words, at.key);
    let (mut even, mut odd) = ([T::ZERO; BLOCKS], [T::ZERO; BLOCKS]);
    for lane in 0..BLOCKS {
        even[lane] = T::unit(words[0][lane] << 32 | words[1][lane] & 0xFFFF_FFFF);
        odd[lane] = T::unit(words[2][lane] << 32 | words[3][lane] & 0xFFFF_FFFF);
    }
    for lane in (0..BLOCKS).step_by(V::LEN) {
        let (mut u, mut v) = (zero.load(&even[lane..]), zero.load(&odd[lane..]));
        if law != Law::Uniform {
            u = -ln(u);
        }
        if law == Law::Exponential {
            v = -ln(v);
        } else if law == Law::Normal {
            let radius = (u + u).sqrt();
            let (cosine, sine) = circle(v);
            (u, v) = (radius * cosine, radius * sine);
        }
        let (first, second) = u.zip(v);
        first.store(&mut out[2 * lane..]);
        second.store(&mut out[2 * lane + V::LEN..]);
    }
}
