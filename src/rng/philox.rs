//! Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).

/// Encrypts `N` counters side by side. Each word sits in the low half of a `u64`, the form that
/// compiles to one widening vector multiply; the high halves are ignored, and left as junk.
#[inline(always)]
pub(super) fn encrypt<const N: usize>(words: &mut [[u64; N]; 4], mut key: [u32; 2]) {
    let [a, b, c, d] = words;
    for _ in 0..10 {
        for lane in 0..N {
            let first = u64::from(a[lane] as u32) * 0xD251_1F53;
            let second = u64::from(c[lane] as u32) * 0xCD9E_8D57;
            a[lane] = second >> 32 ^ b[lane] ^ u64::from(key[0]);
            c[lane] = first >> 32 ^ d[lane] ^ u64::from(key[1]);
            (b[lane], d[lane]) = (second, first);
        }
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
}

/// One block of Philox4x32-10.
pub fn philox(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let mut words = counter.map(|word| [u64::from(word)]);
    encrypt(&mut words, key);
    words.map(|[word]| word as u32)
}
