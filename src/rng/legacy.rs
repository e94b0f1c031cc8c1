//! Seeds for simulators that bring their own generator.

use super::{Purpose, Stream};

const MASK: u32 = (1 << 31) - 1;

/// A seed in `1..2³¹` for run number `run`. It does not repeat in the first 2³¹ − 1 runs.
pub fn legacy_seed(seed: u64, run: u64) -> i32 {
    let mut stream = Stream::keyed(seed, Purpose::LegacySeed, 0);
    let keys: [u32; 4] = bytemuck::cast([stream.word().to_le(), stream.word().to_le()]);
    // Each step is a bijection of 31-bit values, so the whole is a keyed permutation.
    let permute = |start: u32| {
        keys.iter().fold(start, |value, &key| {
            let mixed = (value ^ u32::from_le(key)).wrapping_mul(0x2C1B_3C6D) & MASK;
            mixed ^ mixed >> 15
        })
    };
    // Many generators refuse 0. The run that lands there takes the image of 0, which is unused.
    match permute((run % u64::from(MASK)) as u32 + 1) {
        0 => permute(0) as i32,
        value => value as i32,
    }
}
