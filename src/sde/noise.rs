//! The normal draws of a step.

use super::tile::POOL;
use crate::Level;
use crate::protocol::Runs;
use crate::rng::{Purpose, Stream};
use crate::simd::{Lanes, dispatch};

pub(super) struct Noise<'a> {
    pub level: Level,
    pub runs: Runs,
    pub antithetic: bool,
    pub draws: &'a mut [f64],
    pub halves: &'a mut [f64],
    /// Set if draws are dealt out in turn: their stream, and how many of `draws` are spent.
    /// Particles that finish at different steps would otherwise waste most of each batch.
    pub pool: Option<(Stream, usize)>,
}

impl Noise<'_> {
    pub fn pooled(runs: Runs) -> (Stream, usize) {
        (Stream::keyed(runs.seed, Purpose::DiffusionPool, runs.first), POOL)
    }

    /// Draw number `draw` for `count` particles from `first`, and what follows to fill a vector.
    #[inline(always)]
    pub fn take(&mut self, draw: u64, first: usize, count: usize) -> &[f64] {
        let start = match self.pool {
            Some((mut stream, mut spent)) => {
                if spent + count.next_multiple_of(8) > POOL {
                    self.fill(&mut stream, POOL);
                    spent = 0;
                }
                // A pair is never split between two steps, which one particle could both take.
                self.pool = Some((stream, spent + count.next_multiple_of(2)));
                spent
            }
            None => {
                let (run, paired) = (self.runs.skip(first).first, u64::from(self.antithetic));
                let stream = Stream::keyed(self.runs.seed, Purpose::Diffusion, draw);
                // Starting on a whole block spares the generator a copy.
                let start = (run % (4 << paired)) as usize;
                self.fill(&mut stream.skip((run - start as u64) >> paired), start + count);
                start
            }
        };
        &self.draws[start..start + count.next_multiple_of(8)]
    }

    #[inline(never)]
    fn fill(&mut self, stream: &mut Stream, count: usize) {
        if !self.antithetic {
            return stream.normals(self.level, &mut self.draws[..count.next_multiple_of(64)]);
        }
        let halves = &mut self.halves[..count.div_ceil(2).next_multiple_of(64)];
        stream.normals(self.level, halves);
        dispatch!(self.level, f64, |zero| {
            let pairs = self.draws.chunks_exact_mut(2 * zero.len());
            for (from, to) in halves.chunks_exact(zero.len()).zip(pairs) {
                let (low, high) = zero.load(from).zip(-zero.load(from));
                low.store(to);
                high.store(&mut to[zero.len()..]);
            }
        });
    }
}
