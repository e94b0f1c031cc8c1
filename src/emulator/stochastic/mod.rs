//! Stochastic simulators: a run is the simulator's mean plus normal noise, whose variance changes
//! with the inputs.
//!
//! The parts are a process for the mean, which sees the average at each distinct input, and then
//! one for the logarithm of the noise variance.

mod fit;
mod noise;

use super::kinds::Kind;
use super::latent::Normal;
use super::surrogate::standardise;
use super::tree::Outline;
use super::{Emulator, LeftOut, Of, Parts, Surrogate};
use crate::error::{check_count, check_length};
use crate::gp::{MAX_DIM, MAX_RUNS};
use crate::linalg::TILE;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::rng::Stream;
use crate::{Result, Workspace, ensure, error};
use core::fmt;

/// The points whose noise is found at a time.
const CHUNK: usize = 8 * TILE;

/// What the sizes of a stochastic emulator depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replicates {
    /// Inputs.
    pub dim: usize,
    /// Runs, replicates included.
    pub runs: usize,
    /// Different points among them.
    pub distinct: usize,
}

impl Replicates {
    const fn extents(self) -> [u64; 7] {
        [self.dim as u64, self.runs as u64, self.distinct as u64, 0, 0, 0, 0]
    }

    /// The scratch that is needed on top of the parts' own.
    const fn own_scratch(self) -> usize {
        Workspace::padded(
            if self.distinct > CHUNK { self.distinct } else { CHUNK }.saturating_mul(2),
        )
    }
}

plain_record! {
    /// The runs at one point.
    struct Pool {
        count: f64,
        mean: f64,
        /// The sum of squares about the mean.
        squares: f64,
        /// The variance of one run.
        noise: f64,
    }
}

impl Pool {
    /// What the runs say about the simulator's mean.
    fn average(&self) -> Normal {
        Normal { mean: self.mean, variance: self.noise / self.count }
    }
}

layout! {
    read as Reading;
    struct Own<T>(shape: Replicates) {
        header: Header = [1],
        pools: Pool = [shape.distinct],
        y: T = [shape.runs],
        /// Each run's pool.
        pool: u32 = [shape.runs],
    }
}

/// An emulator of a stochastic simulator. [`Of::Function`], covariances and draws are of the
/// simulator's mean, and [`Of::Run`] is a new run.
#[derive(Clone, Copy)]
pub struct Stochastic<'m> {
    shape: Replicates,
    own: Reading<'m, f64>,
    /// The processes for the mean and the log noise.
    processes: [crate::gp::Gp<'m>; 2],
}

impl<'m> Stochastic<'m> {
    /// The stochastic emulator at the start of `block`.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        Self::open(block)?;
        Self::assemble(block, Emulator::view(block)?.parts())
    }

    /// Its numbers of inputs, runs and distinct points.
    pub fn replicates(&self) -> Replicates {
        self.shape
    }

    /// The variance of a run about the simulator's mean, at each column of `x`.
    pub fn noise(&self, work: &mut Workspace<'_>, x: &[f64], variance: &mut [f64]) -> Result<()> {
        check_length("variance", variance.len(), self.processes[1].check_points(x)?)?;
        work.require(self.scratch_words())?;
        variance.fill(0.0);
        self.add_noise(work, x, variance)
    }

    fn add_noise(&self, work: &mut Workspace<'_>, x: &[f64], totals: &mut [f64]) -> Result<()> {
        let (own, mut work) = work.split(2 * CHUNK)?;
        let (mean, variance) = bytemuck::cast_slice_mut::<u64, f64>(own).split_at_mut(CHUNK);
        for (x, totals) in x.chunks(CHUNK * self.shape.dim).zip(totals.chunks_mut(CHUNK)) {
            let (mean, variance) = (&mut mean[..totals.len()], &mut variance[..totals.len()]);
            self.processes[1].predict(&mut work, x, mean, variance)?;
            for ((total, &mean), &variance) in totals.iter_mut().zip(&*mean).zip(&*variance) {
                *total += noise::expected(Normal { mean, variance });
            }
        }
        Ok(())
    }

    fn signal(&self) -> &dyn Surrogate {
        &self.processes[0]
    }
}

impl Object for Stochastic<'_> {
    const TAG: Tag = Tag::new::<f64>(b"sto");
    const NAME: &'static str = "an emulator of a stochastic simulator";
    type Shape = Replicates;

    fn read_shape(&[dim, runs, distinct, ..]: &[u64; 7]) -> Result<Replicates> {
        let distinct = check_count("the number of distinct points", distinct, 3, MAX_RUNS)?;
        Ok(Replicates {
            dim: check_count("dim", dim, 1, MAX_DIM)?,
            runs: check_count("the number of runs", runs, distinct, i32::MAX as usize)?,
            distinct,
        })
    }

    fn sections(shape: Replicates) -> impl AsRef<[Section]> {
        Own::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Replicates) -> Result<()> {
        file.require_finite::<f64>(&["pools", "y"])?;
        file.require("pools", |pool: Pool| pool.count >= 1.0 && pool.noise > 0.0)?;
        file.require("pool", |pool: u32| (pool as usize) < shape.distinct)
    }
}

impl<'m> Kind<'m> for Stochastic<'m> {
    fn outline(shape: Replicates) -> Outline {
        Outline { dim: shape.dim, outputs: 1, parts: 2, rank: 1, scratch: shape.own_scratch() }
    }

    fn assemble(block: &'m [u64], mut parts: Parts<'m>) -> Result<Self> {
        let shape = Self::open(block)?;
        let mut next = || {
            let part = parts.next().ok_or_else(|| error!(Internal, "a part is missing"))??;
            ensure!(part.runs() == shape.distinct, Shape, "a part does not have the whole's runs");
            crate::gp::Gp::view(part.block())
        };
        Ok(Self { shape, own: Reading::carve(block, shape), processes: [next()?, next()?] })
    }
}

impl Surrogate for Stochastic<'_> {
    fn dim(&self) -> usize {
        self.shape.dim
    }

    fn runs(&self) -> usize {
        self.shape.runs
    }

    fn range(&self) -> (&[f64], &[f64]) {
        self.signal().range()
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let Replicates { runs, distinct, .. } = self.shape;
        let (low, high) = crate::gp::condition::extremes(self.own.pools.iter().map(|p| &p.noise));
        let [low, high] = [low, high].map(libm::sqrt);
        write!(out, "stochastic, with {runs} runs at {distinct} points; ")?;
        write!(out, "the noise's standard deviation goes from {low:.2e} to {high:.2e}")
    }

    fn scratch_words(&self) -> usize {
        let [signal, noise] = self.processes.each_ref().map(Surrogate::scratch_words);
        self.shape.own_scratch() + signal.max(noise)
    }

    fn joint_words(&self, points: usize) -> usize {
        self.signal().joint_words(points)
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.signal().mean(work, x, mean)
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        work.require(self.scratch_words())?;
        self.signal().predict(work, Of::Function, x, mean, variance)?;
        if of == Of::Run { self.add_noise(work, x, variance) } else { Ok(()) }
    }

    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        self.signal().draw(work, x, stream, draws)
    }

    fn covariance(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        self.signal().covariance(work, x, mean, covariance)
    }

    /// A run's replicates stay in, and the noise variance is held as it was fitted.
    fn leave_one_out(&self, work: &mut Workspace<'_>, out: LeftOut<'_>) -> Result<()> {
        let Replicates { runs, distinct, .. } = self.shape;
        out.check(runs)?;
        let (own, mut work) = work.split(2 * distinct)?;
        let (means, totals) = bytemuck::cast_slice_mut::<u64, f64>(own).split_at_mut(distinct);
        self.processes[0].leave_one_out(&mut work, means, totals)?;
        out.observed.copy_from_slice(self.own.y);
        for (run, (&y, &place)) in self.own.y.iter().zip(self.own.pool).enumerate() {
            let place = (place as usize).min(distinct - 1);
            let pool = self.own.pools[place];
            let variance = (totals[place] - pool.average().variance).max(1e-15 * totals[place]);
            let (mut known, count) = (Normal { mean: means[place], variance }, pool.count - 1.0);
            if count > 0.0 {
                let mean = pool.mean + (pool.mean - y) / count;
                known = known.given(Pool { count, mean, ..pool }.average());
            }
            (out.mean[run], out.variance[run]) = (known.mean, known.variance + pool.noise);
            out.scores[run] = standardise(y, known.mean, libm::sqrt(out.variance[run]));
        }
        Ok(())
    }
}
