//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).

use crate::{MICROCONTROLLER, simd::Words};

/// Encrypts `N` vectors of counters side by side. Each part sits in the low half of a lane, the
/// form that compiles to one widening multiply; the high halves are ignored, and left as junk.
#[inline(always)]
pub(super) fn encrypt<W: Words, const N: usize>(blocks: &mut [[W; 4]; N], mut key: [u32; 2]) {
    if MICROCONTROLLER {
        return (0..10).for_each(|_| round(blocks, &mut key));
    }
    // Written out, the first rounds fold away whatever the lanes have in common.
    round(blocks, &mut key);
    round(blocks, &mut key);
    round(blocks, &mut key);
    for _ in 3..9 {
        round(blocks, &mut key);
    }
    round(blocks, &mut key);
}

#[inline(always)]
fn round<W: Words, const N: usize>(blocks: &mut [[W; 4]; N], key: &mut [u32; 2]) {
    for [a, b, c, d] in blocks {
        let (first, second) = (a.widening_mul(0xD251_1F53), c.widening_mul(0xCD9E_8D57));
        *a = second >> 32 ^ (*b ^ u64::from(key[0]));
        *c = first >> 32 ^ (*d ^ u64::from(key[1]));
        (*b, *d) = (second, first);
    }
    *key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
}

/// One block of Philox4x32-10.
pub fn philox(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let mut blocks = [counter.map(u64::from)];
    encrypt(&mut blocks, key);
    blocks[0].map(|part| part as u32)
}

/// One block, as two words.
pub(super) fn words(counter: [u32; 4], key: [u32; 2]) -> [u64; 2] {
    let [a, b, c, d] = philox(counter, key).map(u64::from);
    [a << 32 | b, c << 32 | d]
}
