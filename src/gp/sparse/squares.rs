//! The inducing runs' weights, by penalised least squares on every run.
//!
//! With `K = LL'` the inducing runs' correlations, each site gives a column `v = L⁻¹k` and a
//! residual `r` from the first fit. The weights then change by `L⁻ᵀ(Σvv' + σ²I)⁻¹Σvr`. Whitening by
//! `L` doubles the work, but normal equations in `k` itself would square `K`'s condition number.

use super::sites::{Runs, Site};
use crate::gp::block::Parts;
use crate::gp::condition::least_nugget;
use crate::gp::kernel::{Correlation, runs_to_lanes};
use crate::gp::{Gp, Shape, Tile};
use crate::linalg::vector::add_scaled;
use crate::linalg::{self, Eight, PANEL, Row, TILE, column, factor_len, padded, panels, tile};
use crate::memory::layout;
use crate::{Level, Result, ensure};

/// Sites whose products are added to the normal equations in one pass over them.
const BATCH: usize = 8 * TILE;
/// An estimated nugget counts for this much more in the variance. The kernel was chosen on the
/// inducing runs, so it is too smooth for the detail that many more runs can resolve.
const CAUTION: f64 = 0.4;

/// The rows before column tile `index` of the normal equations. Each tile stops below its diagonal.
const fn rows_before(index: usize) -> usize {
    index.saturating_mul(index + 1).saturating_mul(TILE / 2)
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        tile: u64 = [Tile::<f64>::words(shape)],
        /// `L`.
        whitener: Eight<f64> = [factor_len(panels(shape.capacity))],
        /// `−Σvv'`.
        products: Row<f64> = [rows_before(shape.capacity.div_ceil(TILE))],
        /// For each 24 inducing runs, a row of `v` for each site.
        batch: Row<f64> = [shape.capacity.div_ceil(TILE), BATCH],
        /// `Σvr`.
        pulls: Eight<f64> = [panels(shape.capacity)],
        step: Eight<f64> = [panels(shape.capacity)],
        /// The first fit's weights and trend.
        weights: Eight<f64> = [panels(shape.capacity)],
        beta: f64 = [shape.terms()],
        /// The runs that each inducing run is the nearest to.
        counts: f64 = [padded(shape.capacity)],
    }
}

/// The normal equations, for the [`Gp`] in `block`.
pub(super) struct Squares<'a> {
    level: Level,
    block: &'a mut [u64],
    memory: Scratch<'a>,
    /// The prior variance at the runs that the inducing runs leave unexplained, and those runs.
    misfit: (f64, f64),
}

impl<'a> Squares<'a> {
    pub fn new(level: Level, block: &'a mut [u64], mut memory: Scratch<'a>) -> Result<Self> {
        let gp = Gp::<f64>::view(block)?;
        let (inducing, tile) =
            ((gp.correlation(), gp.parts.z, gp.runs), Tile::carve(memory.tile, gp.shape));
        factorise(level, inducing, tile, memory.whitener, |_| 0.0)?;
        memory.weights.as_flattened_mut()[..padded(gp.runs)].copy_from_slice(gp.weights(0));
        memory.beta.copy_from_slice(gp.parts.beta);
        let Scratch { products, batch, pulls, counts, .. } = &mut memory;
        for sums in [
            products.as_flattened_mut(),
            batch.as_flattened_mut(),
            pulls.as_flattened_mut(),
            counts,
        ] {
            sums.fill(0.0);
        }
        Ok(Self { level, block, memory, misfit: (0.0, 0.0) })
    }

    /// The emulator as it stands.
    pub fn block(&self) -> &[u64] {
        self.block
    }

    /// Adds sites to the equations. Until the next [`Self::solve`], the mean is the first fit's.
    pub fn absorb(&mut self, runs: Runs<'_>, mut sites: impl Iterator<Item = Site>) -> Result<()> {
        self.restore_mean()?;
        loop {
            let batch: heapless::Vec<Site, BATCH> = sites.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            for (index, sites) in batch.chunks(TILE).enumerate() {
                self.whiten(runs, sites, index * TILE)?;
            }
            let Scratch { batch: strips, products, .. } = &mut self.memory;
            let strip = |index: usize| &strips[index * BATCH..][..batch.len()];
            for index in 0..Gp::<f64>::view(self.block)?.runs.div_ceil(TILE) {
                let rows = &mut products[rows_before(index)..rows_before(index + 1)];
                for (top, rows) in (0..).step_by(PANEL).zip(rows.chunks_exact_mut(PANEL)) {
                    let left = (strip(top / TILE), top % TILE);
                    tile::subtract_product(self.level, left, strip(index), 0..TILE, rows);
                }
            }
        }
    }

    /// Writes up to 24 sites' `v` into the batch from row `first`, and adds them to the other sums.
    fn whiten(&mut self, runs: Runs<'_>, sites: &[Site], first: usize) -> Result<()> {
        let (level, gp, lanes) = (self.level, Gp::<f64>::view(self.block)?, 0..sites.len());
        let Scratch { tile, whitener, batch, pulls, counts, .. } = &mut self.memory;
        let mut tile = Tile::carve(tile, gp.shape);
        let residuals = gp.residuals(level, &mut tile, runs, sites);
        let rows = &mut tile.rows[..padded(gp.runs)];
        let nearest = most_correlated(&rows[..gp.runs]);
        let (mut unexplained, mut weights) = ([1.0; TILE], [0.0; TILE]);
        tile::forward(level, whitener, 0..panels(gp.runs), lanes.clone(), rows);
        tile::subtract_squares(level, lanes.clone(), rows, &mut unexplained);
        for (lane, site) in sites.iter().enumerate() {
            let count = runs.at(site).len() as f64;
            counts[nearest[lane] as usize] += count;
            self.misfit =
                (self.misfit.0 + count * unexplained[lane].max(0.0), self.misfit.1 + count);
            weights[lane] = libm::sqrt(count);
        }
        let strips = batch.chunks_exact_mut(BATCH).zip(pulls.as_flattened_mut().chunks_mut(TILE));
        for ((strip, pulls), rows) in strips.zip(rows.chunks(TILE)) {
            for (lane, v) in lanes.clone().zip(&mut strip[first..]) {
                v.iter_mut().zip(rows).for_each(|(v, row)| *v = weights[lane] * row[lane]);
                add_scaled(level, weights[lane] * residuals[lane], v, pulls);
            }
        }
        Ok(())
    }

    /// Gives the emulator the weights that the sites so far imply, and a factor for its variance.
    ///
    /// That is the factor of the inducing runs as if each were the average of the runs nearest to
    /// it: their noise averages away, but what the inducing runs cannot represent does not.
    pub fn solve(&mut self) -> Result<()> {
        let (level, gp) = (self.level, Gp::<f64>::view(self.block)?);
        let (shape, inducing, noise) = (gp.shape, gp.runs, gp.noise() / gp.variance());
        let averaged = noise + CAUTION * gp.unexplained() / gp.variance();
        let (kernel, misfit) = (gp.kernel, self.misfit.0 / self.misfit.1);
        let Scratch { tile, whitener, products, pulls, step, counts, .. } = &mut self.memory;
        let (factor, rows) =
            (Parts::<f64>::carve(self.block, shape).factor, Tile::carve(tile, shape).rows);
        with_jitter(noise + misfit, |penalty| {
            linalg::factorise(level, inducing, 0.25 * penalty, factor, rows, |first, rows| {
                for (row, products) in rows.iter_mut().zip(&products[rows_before(first / TILE)..]) {
                    *row = products.map(|product| -product);
                }
                rows[first..].iter_mut().enumerate().for_each(|(lane, row)| row[lane] += penalty);
            })
        })?;
        let step = &mut step[..panels(inducing)];
        step.copy_from_slice(&pulls[..step.len()]);
        column::forward(level, factor, &[], step);
        column::backward(level, factor, step);
        column::backward(level, whitener, step);
        let finite = linalg::vector::all_finite(level, step.as_flattened());
        ensure!(finite, Numerical, "the least squares overflowed; rescale the outputs");

        let (mut parts, nugget) = (Parts::carve(self.block, shape), |row: usize| {
            averaged / counts[row].max(1.0) + misfit
        });
        let correlation = Correlation::new(kernel, parts.features);
        factorise(
            level,
            (correlation, parts.z, inducing),
            Tile::carve(tile, shape),
            parts.factor,
            nugget,
        )?;
        parts.solve(level);
        parts.invert_squares();
        self.restore_mean()?;
        let step = self.memory.step[..panels(inducing)].as_flattened();
        add_scaled(level, 1.0, step, Parts::carve(self.block, shape).weights.as_flattened_mut());
        Ok(())
    }

    /// Writes each site's mean residual and its number of runs.
    pub fn residuals(
        &mut self,
        runs: Runs<'_>,
        sites: &[Site],
        out: &mut [[f64; 2]],
    ) -> Result<()> {
        let gp = Gp::<f64>::view(self.block)?;
        let mut tile = Tile::carve(self.memory.tile, gp.shape);
        for (sites, out) in sites.chunks(TILE).zip(out.chunks_mut(TILE)) {
            let residuals = gp.residuals(self.level, &mut tile, runs, sites);
            for ((out, site), residual) in out.iter_mut().zip(sites).zip(residuals) {
                *out = [residual, runs.at(site).len() as f64];
            }
        }
        Ok(())
    }

    fn restore_mean(&mut self) -> Result<()> {
        let gp = Gp::<f64>::view(self.block)?;
        let (shape, used) = (gp.shape, panels(gp.runs));
        let parts = Parts::carve(self.block, shape);
        parts.weights[..used].copy_from_slice(&self.memory.weights[..used]);
        parts.beta.copy_from_slice(self.memory.beta);
        Ok(())
    }
}

/// The row of each lane's largest entry.
fn most_correlated(rows: &[Row<f64>]) -> Row<f64> {
    let (mut largest, mut places) = ([f64::NEG_INFINITY; TILE], [0.0; TILE]);
    for (place, row) in (0..).map(f64::from).zip(rows) {
        for lane in 0..TILE {
            places[lane] = if row[lane] > largest[lane] { place } else { places[lane] };
            largest[lane] = if row[lane] > largest[lane] { row[lane] } else { largest[lane] };
        }
    }
    places
}

/// Tries `least`, and then ten times more, until a factorisation works.
fn with_jitter(least: f64, mut works: impl FnMut(f64) -> bool) -> Result<()> {
    let found = (0..20).any(|power| works(least * libm::pow(10.0, power.into())));
    ensure!(found, Numerical, "the inducing runs' equations cannot be factorised");
    Ok(())
}

/// Factorises the correlations of the first `runs` of `z`, with a nugget for each.
fn factorise(
    level: Level,
    (correlation, z, runs): (Correlation<'_, f64>, &[Eight<f64>], usize),
    Tile { points, rows }: Tile<'_, f64>,
    factor: &mut [Eight<f64>],
    nugget: impl Fn(usize) -> f64,
) -> Result<()> {
    with_jitter(least_nugget(runs), |jitter| {
        linalg::factorise(level, runs, 0.25 * jitter, factor, rows, |first, rows| {
            runs_to_lanes(z, first, points);
            correlation.value().tile(level, z, points, tile::lanes_at(first, runs), rows);
            (first..rows.len()).for_each(|row| rows[row][row - first] += nugget(row) + jitter);
        })
    })
}

impl Gp<'_, f64> {
    /// The mean latent residual at up to 24 sites. Leaves their correlations in the tile.
    fn residuals(
        &self,
        level: Level,
        tile: &mut Tile<'_, f64>,
        runs: Runs<'_>,
        sites: &[Site],
    ) -> Row<f64> {
        let mut values = self.tile_mean(level, tile, sites.iter().map(|site| runs.point(site)));
        for (value, site) in values.iter_mut().zip(sites) {
            let latent =
                runs.at(site).iter().map(|&run| self.output().latent(runs.y[run as usize]));
            *value = latent.map(|latent| latent - *value).sum::<f64>() / runs.at(site).len() as f64;
        }
        values
    }
}
