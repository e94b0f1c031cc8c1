//! The sizes of a study.

use crate::error::check_count;
use crate::gp::{self, MAX_DIM, Trend};
use crate::history::MAX_OUTPUTS;
use crate::{Result, ensure, smc};

const MAX_WAVES: usize = 200;
const MAX_RUNS: usize = 1 << 20;
const MAX_TRAINING: usize = 10_000;
/// The most points in an emulator, unless more are asked for.
const USUAL_TRAINING: usize = 1000;
/// Fewer are used if the emulators of all the waves would take more words than this.
const USUAL_WORDS: usize = 1 << 26;
/// The most points from which crashes are learned.
const CRASH_POINTS: usize = 400;

/// What the sizes of a study's block and scratch depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub dim: usize,
    /// Its outputs.
    pub outputs: usize,
    /// The most waves of new runs.
    pub waves: usize,
    /// The runs in each, replicates included.
    pub runs_per_wave: usize,
    /// Room for runs that are imported as wave 0.
    pub imported: usize,
    /// The runs at each point. Above 1, the simulator is taken to be stochastic.
    pub replicates: usize,
    /// The most points that an emulator is trained on. 0 means all, up to 1,000, or fewer if the
    /// study's emulators would pass 512 MB.
    pub training: usize,
    /// The uniform samples that stand for what is left. 0 means 4,000, or four for each point of a
    /// wave if that is more.
    pub particles: usize,
}

pub(super) const fn smaller(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

pub(super) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

impl Shape {
    /// The number of waves that the language fronts assume.
    pub const USUAL_WAVES: usize = 4;

    /// The runs in a wave that they assume: ten points for each input, and at least twenty.
    pub const fn usual_runs(dim: usize, replicates: usize) -> usize {
        larger(dim, 2).saturating_mul(10).saturating_mul(replicates)
    }

    /// The usual shape, for a deterministic simulator with no earlier runs.
    pub const fn new(dim: usize, outputs: usize, waves: usize, runs_per_wave: usize) -> Self {
        let (imported, replicates, training, particles) = (0, 1, 0, 0);
        Self { dim, outputs, waves, runs_per_wave, imported, replicates, training, particles }
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        let count = |name, count: usize, least, most| check_count(name, count as u64, least, most);
        count("dim", self.dim, 1, MAX_DIM)?;
        count("outputs", self.outputs, 1, MAX_OUTPUTS)?;
        count("imported", self.imported, 0, MAX_RUNS)?;
        count("waves", self.waves, usize::from(self.imported == 0), MAX_WAVES)?;
        count("replicates", self.replicates, 1, 10_000)?;
        count("runs_per_wave", self.runs_per_wave, 1, 1 << 16)?;
        ensure!(
            self.runs_per_wave.is_multiple_of(self.replicates),
            Shape,
            "runs_per_wave is {}, but must be a multiple of the {} replicates",
            self.runs_per_wave,
            self.replicates
        );
        count("the number of runs", self.capacity(), 1, MAX_RUNS)?;
        if self.training != 0 {
            count("training", self.training, self.fewest_points(), MAX_TRAINING)?;
        }
        if self.particles != 0 {
            count("particles", self.particles, larger(32, self.wave_points()), MAX_RUNS)?;
        }
        Ok(self)
    }

    /// The most runs that the study can hold.
    pub const fn capacity(self) -> usize {
        self.waves.saturating_mul(self.runs_per_wave).saturating_add(self.imported)
    }

    /// The uniform samples that are kept.
    pub const fn samples(self) -> usize {
        let usual = larger(smc::Shape::PARTICLES, self.wave_points().saturating_mul(4));
        if self.particles == 0 { usual } else { self.particles }
    }

    pub(super) const fn is_stochastic(self) -> bool {
        self.replicates > 1
    }

    /// The different points in a wave.
    pub(super) const fn wave_points(self) -> usize {
        self.runs_per_wave / larger(self.replicates, 1)
    }

    /// With fewer points than this, an emulator's validation means too little.
    pub(super) const fn fewest_points(self) -> usize {
        self.dim.saturating_mul(2).saturating_add(4)
    }

    /// The waves, with wave 0.
    pub(super) const fn stages(self) -> usize {
        smaller(self.waves, MAX_WAVES) + 1
    }

    /// The most points in an emulator of this wave.
    pub(super) const fn points(self, wave: usize) -> usize {
        let emulators = self.stages().saturating_mul(larger(self.outputs, 1));
        let affordable =
            (2 * USUAL_WORDS / emulators / (1 + self.is_stochastic() as usize)).isqrt();
        let least = larger(self.fewest_points().saturating_mul(4), 100);
        let usual = larger(smaller(affordable, USUAL_TRAINING), least);
        let most = if self.training == 0 { usual } else { self.training };
        smaller(wave.saturating_mul(self.wave_points()).saturating_add(self.imported), most)
    }

    /// The most points in any emulator.
    pub(super) const fn most_points(self) -> usize {
        self.points(self.stages() - 1)
    }

    /// An emulator of an output, or of its mean over replicates.
    pub(super) const fn emulator(self, wave: usize) -> gp::Shape {
        gp::Shape::new(self.dim, self.points(wave), Trend::Automatic)
    }

    /// An emulator of the logarithm of an output's variance over replicates.
    pub(super) const fn noise(self, wave: usize) -> gp::Shape {
        gp::Shape::new(self.dim, self.points(wave), Trend::Constant)
    }

    /// The process behind the probability of a crash.
    pub(super) const fn crashes(self) -> gp::Shape {
        gp::Shape::new(self.dim, smaller(self.most_points(), CRASH_POINTS), Trend::Constant)
    }

    /// The words that one output's emulators take in this wave.
    pub(super) const fn slot_words(self, wave: usize) -> usize {
        let noise = if self.is_stochastic() { self.noise(wave).block_words::<f64>() } else { 0 };
        self.emulator(wave).block_words::<f64>().saturating_add(noise)
    }

    /// The words that the emulators of the waves before this one take.
    pub(super) const fn words_before(self, wave: usize) -> usize {
        let (mut words, mut earlier) = (0_usize, 0);
        while earlier < wave {
            words = words.saturating_add(self.slot_words(earlier));
            earlier += 1;
        }
        words.saturating_mul(self.outputs)
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { dim, outputs, waves, runs_per_wave, imported, replicates, .. } = self;
        let sizes = (self.training as u64) << 32 | self.particles as u64;
        let mut extents =
            [dim, outputs, waves, runs_per_wave, imported, replicates, 0].map(|n| n as u64);
        extents[6] = sizes;
        extents
    }

    pub(super) fn from_extents(extents: &[u64; 7]) -> Result<Self> {
        let [dim, outputs, waves, runs_per_wave, imported, replicates, _] =
            extents.map(|extent| usize::try_from(extent).unwrap_or(usize::MAX));
        let (training, particles) = ((extents[6] >> 32) as usize, extents[6] as u32 as usize);
        Self { dim, outputs, waves, runs_per_wave, imported, replicates, training, particles }
            .check()
    }
}
