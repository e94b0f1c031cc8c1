//! A sequence of random words, addressed by seed, purpose, identifier and position.

use super::batch::{self, Law};
use super::{XorShiftRng, philox};
use crate::{Level, Real};
use core::convert::Infallible;
use rand_core::{SeedableRng, TryRng, utils};

/// Keeps apart the streams that share a seed and an identifier.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Streams that users number themselves.
    User = 0,
    /// One stream for each simulator run.
    Run = 1,
    /// One stream for each draw of a model, with a position for each run.
    Noise = 2,
    /// One stream for each parameter, with a position for each run.
    Prior = 3,
    Acceptance = 5,
    Resampling = 6,
    Latin = 7,
    Sobol = 8,
    LegacySeed = 9,
    Restart = 10,
    /// Equally weighted draws from a weighted population.
    Draws = 11,
    Table = 13,
    Slices = 14,
    Inducing = 17,
    Extension = 20,
    Candidates = 21,
    Sensitivity = 22,
    Bootstrap = 23,
    AbcChain = 26,
    Realisation = 24,
    Validation = 25,
    /// The shifts of low-discrepancy noise, with a stream for each batch.
    Shift = 29,
    /// Breaks the ties of a forecast's rank.
    Rank = 30,
    /// The seeds of the filters inside a sampler.
    Filters = 32,
    Atom = 36,
    Population = 37,
    Integers = 38,
    Proposal = 39,
    Sweep = 40,
    Learning = 41,
    Discrepancy = 42,
    /// One stream for each Markov chain at each temperature.
    Chain = 44,
    /// One stream for each step and component of an SDE, with a position for each run.
    Diffusion = 45,
    DiffusionPool = 46,
    Smoothing = 47,
    Waves = 54,
    Nested = 50,
}

/// Normals come from a twin of their stream, so that they share no bits with its uniforms.
const NORMAL_TWIN: u32 = 0x80;
/// The twin that names a stream's branches.
const BRANCH_TWIN: u32 = 0x40;

/// A Philox stream. The default, all-zero value is the working stream `new(0, 0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream {
    seed: u64,
    id: u64,
    /// The purpose in the top byte, then 56 bits of position.
    place: u64,
}

pub(super) const POSITION: u64 = (1 << 56) - 1;

impl Stream {
    /// Stream number `id` of `seed`. Different pairs give independent streams of 2⁵⁶ words.
    pub fn new(seed: u64, id: u64) -> Self {
        Self::keyed(seed, Purpose::User, id)
    }

    pub(crate) fn keyed(seed: u64, purpose: Purpose, id: u64) -> Self {
        Self { seed, id, place: (purpose as u64) << 56 }
    }

    /// The same stream, `draws` further on.
    #[must_use]
    pub fn skip(self, draws: u64) -> Self {
        Self { place: self.place & !POSITION | self.place.wrapping_add(draws) & POSITION, ..self }
    }

    /// The whole state, for storage.
    pub fn to_words(self) -> [u64; 3] {
        [self.seed, self.id, self.place]
    }

    /// The stream with this state. Every state is valid.
    pub fn from_words([seed, id, place]: [u64; 3]) -> Self {
        Self { seed, id, place }
    }

    /// The next draws, uniform strictly inside (0, 1). Splitting a call changes nothing.
    pub fn uniforms<T: Real>(&mut self, level: Level, out: &mut [T]) {
        batch::fill(level, self.address(0), Law::Uniform, out);
        *self = self.skip(out.len() as u64);
    }

    /// The next standard normal draws, by Box-Muller. Splitting a call changes nothing.
    pub fn normals<T: Real>(&mut self, level: Level, out: &mut [T]) {
        batch::fill(level, self.address(NORMAL_TWIN), Law::Normal, out);
        *self = self.skip(out.len() as u64);
    }

    /// The next exponential draws, with mean 1. Splitting a call changes nothing.
    pub fn exponentials<T: Real>(&mut self, level: Level, out: &mut [T]) {
        batch::fill(level, self.address(0), Law::Exponential, out);
        *self = self.skip(out.len() as u64);
    }

    /// The next uniform draw.
    pub fn uniform<T: Real>(&mut self) -> T {
        T::unit(self.word())
    }

    /// A draw from `0..n`, with a bias below `n / 2⁶⁴`.
    pub fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.word()) * n as u128) >> 64) as usize
    }

    /// An independent stream at the same position, for draws that take more than one word each.
    pub(crate) fn branch(self, label: u64) -> Self {
        let at = self.address(BRANCH_TWIN);
        let [seed, id] = philox::words(at.counter(label), at.key);
        Self { seed, id, place: at.position }
    }

    /// The next 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        let at = self.address(0);
        *self = self.skip(1);
        philox::words(at.counter(at.position / 2), at.key)[(at.position % 2) as usize]
    }

    /// A much cheaper generator for small devices, seeded from the next two words. It fails tests
    /// of linearity, so keep it to short runs.
    pub fn light(&mut self) -> XorShiftRng {
        XorShiftRng::from_rng(self)
    }

    fn address(&self, twin: u32) -> Address {
        Address {
            key: [self.seed as u32, (self.seed >> 32) as u32],
            purpose: (self.place >> 56) as u32 ^ twin,
            id: self.id,
            position: self.place & POSITION,
        }
    }
}

/// A stream's state as Philox takes it. Each block holds two words.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub key: [u32; 2],
    purpose: u32,
    id: u64,
    pub position: u64,
}

impl Address {
    #[inline(always)]
    pub fn counter(&self, block: u64) -> [u32; 4] {
        let high = self.purpose << 24 | (block >> 32) as u32 & 0x7F_FFFF;
        [block as u32, high, self.id as u32, (self.id >> 32) as u32]
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.word() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.word())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}
