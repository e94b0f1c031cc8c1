//! Pooling the replicates, and then fitting the mean and the noise in turn.

use super::noise::{self, Scatter};
use super::{Own, Pool, Replicates, Stochastic};
use crate::emulator::latent::{Belief, Latent, Likelihood, Normal};
use crate::error::{check_columns, check_count, check_length};
use crate::gp::{self, Gp, Kernel, MAX_DIM, MAX_RUNS};
use crate::memory::{Object, check_room, layout};
use crate::real::check_finite;
use crate::{Result, Workspace, ensure};
use libm::log;

const MAX_ROUNDS: usize = 12;
/// The rounds stop when the noise changes by less than this: a root mean square of logarithms.
const SETTLED: f64 = 0.05;
/// The prior of the logarithm of the noise process's variance.
const NOISE_LOG_VARIANCE: Normal = Normal { mean: 0.5, variance: 6.0 };

layout! {
    struct Scratch(shape: Replicates) {
        block: u64 = [shape.block_words()],
        x: f64 = [shape.distinct, shape.dim],
        means: f64 = [shape.distinct],
        signal: u64 = [Latent::words(shape.part())],
        noise: u64 = [Latent::words(shape.part())],
    }
}

/// For each column of `x`, the latest one before it that is the same point.
fn twins(dim: usize, x: &[f64]) -> impl Iterator<Item = Option<usize>> {
    x.chunks_exact(dim).enumerate().map(move |(run, point)| {
        x[..run * dim].chunks_exact(dim).rposition(|other| other[0] == point[0] && other == point)
    })
}

impl Replicates {
    /// Counts the runs and the distinct points among the columns of `x`, with no scratch. The time
    /// grows as the product of those numbers.
    pub fn find(dim: usize, x: &[f64]) -> Result<Self> {
        let runs = check_columns("x", x.len(), check_count("dim", dim as u64, 1, MAX_DIM)?)?;
        check_finite("x", x)?;
        let distinct = twins(dim, x).filter(Option::is_none).take(MAX_RUNS + 1).count();
        ensure!(distinct <= MAX_RUNS, Shape, "x has more than {} distinct points", MAX_RUNS);
        Stochastic::read_shape(&Self { dim, runs, distinct }.extents())
    }

    const fn part(self) -> gp::Shape {
        Latent::shape(self.dim, self.distinct)
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Own::<f64>::words(self).saturating_add(self.part().block_words::<f64>().saturating_mul(2))
    }

    /// Scratch for [`Stochastic::fit`], which is enough for every later call but the joint ones.
    pub const fn fit_words(self) -> usize {
        Workspace::padded(Scratch::words(self))
            .saturating_add(self.part().fit_words())
            .saturating_add(self.own_scratch())
    }
}

/// The averages, as exact normal observations.
struct Averages<'a>(&'a [Pool]);

impl Likelihood for Averages<'_> {
    fn site(&self, place: usize, cavity: Normal) -> (Normal, f64) {
        let average = self.0[place].average();
        (average, cavity.log_evidence(average))
    }
}

impl<'m> Stochastic<'m> {
    /// Fits the outputs `y` at the columns of `x`, whose `shape` is from [`Replicates::find`].
    /// `kernel` is that of the simulator's mean.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Replicates,
        kernel: Kernel,
        x: &[f64],
        y: &[f64],
    ) -> Result<Self> {
        Self::read_shape(&shape.extents())?;
        check_length("x", x.len(), shape.runs.saturating_mul(shape.dim))?;
        check_length("y", y.len(), shape.runs)?;
        check_finite("x", x)?;
        check_finite("y", y)?;
        let (low, high) = gp::condition::extremes(y);
        let spread = high - low;
        let usable = spread == 0.0 || (1e-100..=1e100).contains(&spread);
        ensure!(usable, Value, "y spans {}, which is outside 1e-100 to 1e100; rescale it", spread);
        check_room(block, shape.block_words())?;
        work.require(shape.fit_words())?;

        let (scratch, mut work) = work.split(Scratch::words(shape))?;
        let (scratch, work) = (Scratch::carve(scratch, shape), &mut work);
        Self::create(scratch.block, shape.extents())?;
        let (own, parts) = scratch.block.split_at_mut(Own::<f64>::words(shape));
        let (signal, noise) = parts.split_at_mut(shape.part().block_words::<f64>());
        let mut own = Own::<f64>::carve(own, shape);
        own.pool_runs(shape.dim, (x, y), scratch.x)?;

        // A fit with constant noise has a thorough search, and is where the mean starts.
        scratch.means.iter_mut().zip(&*own.pools).for_each(|(mean, pool)| *mean = pool.mean);
        let options = gp::Options { kernel, ..Default::default() };
        let nugget = Gp::fit(
            signal,
            &mut work.during(0.0, 0.3),
            shape.part(),
            &options,
            scratch.x,
            scratch.means,
        )?
        .nugget();
        let scale = if spread > 0.0 { spread } else { (1e-9 * high.abs()).clamp(1e-100, 1e100) };
        let signal = Latent::adopt(signal, scratch.signal)?;
        let noise = Latent::new(noise, scratch.noise, work, shape.dim, scratch.x)?;
        alternate(work, own.pools, [signal, noise], nugget, scale * scale)?;

        block[..shape.block_words()].copy_from_slice(scratch.block);
        Self::view(block)
    }
}

impl Own<'_, f64> {
    /// Pools the runs, and writes each pool's inputs into `points`.
    fn pool_runs(
        &mut self,
        dim: usize,
        (x, y): (&[f64], &[f64]),
        points: &mut [f64],
    ) -> Result<()> {
        let (expected, mut distinct) = (self.pools.len(), 0);
        self.y.copy_from_slice(y);
        for (run, twin) in twins(dim, x).enumerate() {
            let place = twin.map_or(distinct, |twin| self.pool[twin] as usize);
            distinct = distinct.max(place + 1);
            ensure!(place < expected, Shape, "x has more than {} distinct points", expected);
            points[place * dim..][..dim].copy_from_slice(&x[run * dim..][..dim]);
            self.pool[run] = place as u32;
            let pool = &mut self.pools[place];
            let gap = y[run] - pool.mean;
            pool.count += 1.0;
            pool.mean += gap / pool.count;
            pool.squares += gap * (y[run] - pool.mean);
        }
        ensure!(
            distinct == expected,
            Shape,
            "x has {} distinct points, not {}",
            distinct,
            expected
        );
        Ok(())
    }
}

/// `nugget` is that of the averages under constant noise, and `square` the outputs' squared range.
fn alternate(
    work: &mut Workspace<'_>,
    pools: &mut [Pool],
    [mut signal, mut noise]: [Latent<'_>; 2],
    nugget: f64,
    square: f64,
) -> Result<()> {
    let total = |term: fn(&Pool) -> f64| pools.iter().map(term).sum::<f64>();
    // The plain fit can take noise for signal, so the noise starts high and comes down.
    let between = nugget.max(0.01 * square) * pools.len() as f64;
    let (within, freedom) = (total(|pool| pool.squares), total(|pool| pool.count - 1.0));
    let typical =
        if freedom >= 5.0 { within / freedom } else { between / total(|pool| 1.0 / pool.count) };
    let least = (1e-8 * within / freedom.max(1.0)).max(1e-14 * square);
    let typical = typical.max(least);
    pools.iter_mut().for_each(|pool| pool.noise = typical);

    let of_signal = Belief::open(0.0, Normal { mean: log(0.25 * square), variance: 16.0 });
    let of_noise = Belief::open(log(typical), NOISE_LOG_VARIANCE);
    signal.fit(work, &Averages(pools), of_signal, &[signal.variance])?;
    for _ in 0..MAX_ROUNDS {
        noise.fit(work, &Scatter { pools, signal: &signal, least }, of_noise, &[noise.variance])?;
        let mut change = 0.0;
        for (place, pool) in pools.iter_mut().enumerate() {
            let new = noise::expected(noise.marginal(place));
            change += log(new / pool.noise) * log(new / pool.noise);
            pool.noise = new;
        }
        signal.fit(work, &Averages(pools), of_signal, &[signal.variance])?;
        if change < SETTLED * SETTLED * pools.len() as f64 {
            break;
        }
    }
    Ok(())
}
