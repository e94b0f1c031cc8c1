//! The normal draws of a step.

use super::tile::POOL;
use crate::Level;
use crate::protocol::Runs;
use crate::rng::{Purpose, Stream};
use crate::simd::Lanes;

pub(super) struct Noise<'a> {
    pub level: Level,
    pub runs: Runs,
    pub antithetic: bool,
    pub normals: &'a mut [f64],
    pub pairs: &'a mut [f64],
    /// Without it, a draw is keyed by its run.
    pub pool: Option<Pool>,
}

/// Normals that are dealt out in turn. Small steps would otherwise waste most of each batch.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    stream: Stream,
    spent: usize,
    filled: usize,
    /// About how many are still to be dealt.
    wanted: usize,
    /// The log to base 2 of the particles that share a normal.
    sharing: u32,
}

impl Pool {
    /// For `moves` steps in all by `n` particles, which each have `noisy` components with noise.
    pub fn new(runs: Runs, (moves, n, noisy): (usize, usize, usize), antithetic: bool) -> Self {
        let stream = Stream::keyed(runs.seed, Purpose::DiffusionPool, runs.first);
        // Paths that share their draws need a few steps for their signs to part them.
        let sharing = if antithetic { (moves / n).clamp(2, 8).ilog2() } else { 0 };
        let wanted = moves.saturating_mul(noisy) >> sharing;
        Self { stream, spent: 0, filled: 0, wanted, sharing }
    }

    /// Where the next `count` start in `normals`. Those after them fill a whole vector.
    #[inline(always)]
    fn deal(&mut self, level: Level, count: usize, normals: &mut [f64]) -> usize {
        if self.spent + count.next_multiple_of(8) > self.filled {
            (self.spent, self.filled) = (0, self.wanted.clamp(count, POOL).next_multiple_of(128));
            self.stream.normals(level, &mut normals[..self.filled]);
        }
        (self.spent, self.wanted) = (self.spent + count, self.wanted.saturating_sub(count));
        self.spent - count
    }
}

impl Noise<'_> {
    /// Draw number `draw` for `count` particles from `first`, and what follows to fill a vector.
    #[inline(always)]
    pub fn take<V: Lanes<f64>>(
        &mut self,
        zero: V,
        draw: u64,
        first: usize,
        count: usize,
    ) -> &[f64] {
        let (paired, length) = (u32::from(self.antithetic), count.next_multiple_of(8));
        let (mut start, mut distinct, mut skip) = (0, usize::MAX, 0);
        if let Some(pool) = &mut self.pool {
            distinct = count.div_ceil(1 << pool.sharing).next_multiple_of(8);
            start = pool.deal(self.level, distinct.min(count.div_ceil(1 << paired)), self.normals);
        } else {
            // Starting on a whole block spares the generator a copy.
            let run = self.runs.skip(first).first;
            skip = (run % (4 << paired)) as usize;
            let stream = Stream::keyed(self.runs.seed, Purpose::Diffusion, draw);
            let normals =
                &mut self.normals[..(skip + length).div_ceil(1 << paired).next_multiple_of(64)];
            stream.skip((run - skip as u64) >> paired).normals(self.level, normals);
        }
        if !self.antithetic {
            return &self.normals[start + skip..][..length];
        }
        // Signs that do not depend on the normals leave their law as it is, so a hash will do.
        let hash = (draw + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut signs = (hash ^ hash >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        let (mut at, mut sign) = (0, zero.splat(1.0));
        for pairs in self.pairs[..(skip + length).next_multiple_of(16)].as_chunks_mut::<16>().0 {
            if at == distinct {
                (at, sign, signs) = (0, zero.splat([1.0, -1.0][signs as usize % 2]), signs / 2);
            }
            let normals = self.normals[start + at..][..8].chunks_exact(V::LEN);
            for (normals, pairs) in normals.zip(pairs.chunks_exact_mut(2 * V::LEN)) {
                let (low, high) = (sign * zero.load(normals)).zip(-sign * zero.load(normals));
                low.store(pairs);
                high.store(&mut pairs[V::LEN..]);
            }
            at += 8;
        }
        &self.pairs[skip..][..length]
    }
}
