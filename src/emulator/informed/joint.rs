//! The joint posterior of several functionals: covariances and draws.

use super::functional::Rows;
use super::gibbs::{self, Chain};
use super::predict::check_overflow;
use super::redundancy::{Structure, measure_basis};
use super::tiles::{Form, Placed};
use super::{Functionals, Informed, Shape};
use crate::error::{check_columns, check_count, check_length};
use crate::gp::MAX_RUNS;
use crate::linalg::{self, Eight, PANEL, Row, TILE, factor_len, padded, panels, tile, vector};
use crate::memory::layout;
use crate::rng::Stream;
use crate::{Level, Result, Workspace, ensure};
use libm::sqrt;

layout! {
    /// Some targets, solved against what is known.
    pub(super) struct Joint(size: (Shape, usize)) {
        mean: f64 = [size.1],
        /// One over the square root of the variance that sets the scale of a target's rounding.
        unit: f64 = [size.1],
        ones: f64 = [size.1],
        forms: Form = [size.1],
        z: Eight<f64> = [panels(size.1), size.0.dim],
        points: Row<f64> = [size.0.dim],
        solved: Row<f64> = [size.1.div_ceil(TILE), size.0.tile_rows()],
    }
}

layout! {
    /// Its size counts the inequalities among the targets.
    struct Scratch(size: (Shape, usize)) {
        joint: u64 = [Joint::words(size)],
        rows: Row<f64> = [padded(size.1)],
        factor: Eight<f64> = [factor_len(panels(size.1))],
        draw: f64 = [size.1],
        chain: u64 = [Chain::words(size.0.bounds)],
        per_basis: f64 = [size.0.basis],
        span: f64 = [size.0.dim],
    }
}

impl Shape {
    /// Scratch for the covariance of, or draws of, this many rows.
    pub const fn joint_words(self, rows: usize) -> usize {
        Workspace::padded(Scratch::words((self, rows.saturating_add(self.bounds))))
    }
}

impl<'s> Joint<'s> {
    /// Solves the `count` targets in `memory`.
    pub fn new<'r>(
        level: Level,
        emulator: &Informed<'_>,
        (mut targets, count): (impl Rows<'r>, usize),
        memory: &'s mut [u64],
    ) -> Self {
        let (joint, prior) = (Self::carve(memory, (emulator.shape, count)), emulator.prior());
        prior.place(targets.clone(), joint.forms, joint.z);
        joint.ones.fill(1.0);
        let results = joint.mean.chunks_mut(TILE).zip(joint.unit.chunks_mut(TILE));
        for (rows, (mean, unit)) in joint.solved.chunks_mut(emulator.shape.tile_rows()).zip(results)
        {
            let lanes = (targets.clone(), mean.len());
            mean.copy_from_slice(
                &emulator.tile_mean(level, lanes, joint.points, rows)[..unit.len()],
            );
            let gaps = emulator.tile_solve(level, mean.len(), rows);
            for ((unit, gaps), target) in unit.iter_mut().zip(gaps).zip(&mut targets) {
                *unit = 1.0 / sqrt((prior.magnitude(target, &mut []) + gaps).max(1e-300));
            }
        }
        joint
    }

    /// Columns `first..first + 24` of the relative covariance, as far down as `out` goes.
    fn columns<'r>(
        &mut self,
        level: Level,
        (emulator, targets): (&Informed<'_>, impl Rows<'r>),
        first: usize,
        out: &mut [Row<f64>],
    ) {
        let (shape, count) = (emulator.shape, TILE.min(self.mean.len() - first));
        let placed =
            Placed { rows: targets.clone(), forms: self.forms, z: self.z, gain: self.ones };
        emulator.prior().tile(level, &placed, (targets.skip(first), count), self.points, out);
        let tile_of = |target: usize| {
            self.solved[target / TILE * shape.tile_rows()..][..shape.tile_rows()]
                .split_at(padded(shape.rows))
        };
        let own = tile_of(first);
        for (top, out) in (0..).step_by(PANEL).zip(out.chunks_exact_mut(PANEL)) {
            let (other, lane) = (tile_of(top), top % TILE);
            tile::subtract_product(level, (other.0, lane), own.0, 0..padded(count), out);
            for (own, other) in own.1.iter().zip(other.1) {
                let rows = out.iter_mut().zip(&other[lane..]);
                rows.for_each(|(row, &gap)| vector::add_scaled(level, gap, own, row));
            }
        }
    }

    /// The whole covariance. `rows` is working space, with a row for each target.
    pub fn covariance<'r>(
        &mut self,
        level: Level,
        (emulator, targets): (&Informed<'_>, impl Rows<'r>),
        rows: &mut [Row<f64>],
        out: &mut [f64],
    ) {
        let count = self.mean.len();
        for first in (0..count).step_by(TILE) {
            let rows = &mut rows[..padded(count).min(first + TILE)];
            self.columns(level, (emulator, targets.clone()), first, rows);
            for (lane, column) in (first..count).take(TILE).enumerate() {
                rows[column][lane] = rows[column][lane].clamp(0.0, f64::INFINITY);
                for (row, entries) in rows[..=column].iter().enumerate() {
                    out[column * count + row] = emulator.variance() * entries[lane];
                    out[row * count + column] = out[column * count + row];
                }
            }
        }
    }

    /// Factorises the covariance of the targets times their units, with as little jitter as works.
    fn factorise<'r>(
        &mut self,
        level: Level,
        (emulator, targets): (&Informed<'_>, impl Rows<'r>),
        (factor, rows): (&mut [Eight<f64>], &mut [Row<f64>]),
    ) -> bool {
        let count = self.mean.len();
        (-14..-4).map(|power| libm::exp10(power.into())).any(|jitter| {
            linalg::factorise(level, count, 0.25 * jitter, factor, rows, |first, out| {
                self.columns(level, (emulator, targets.clone()), first, out);
                for (row, unit) in out.iter_mut().zip(&*self.unit) {
                    let lanes = row.iter_mut().zip(&self.unit[first..]);
                    lanes.for_each(|(entry, other)| *entry = *entry * unit * other);
                }
                (first..out.len()).for_each(|row| out[row][row - first] += jitter);
            })
        })
    }
}

impl Informed<'_> {
    /// The mean of the `m` rows of `at`, and their `m × m` covariance, in O(mn² + m²n).
    pub fn covariance(
        &self,
        work: &mut Workspace<'_>,
        at: &Functionals<'_>,
        mean: &mut [f64],
        covariance: &mut [f64],
    ) -> Result<()> {
        let (level, count) = (work.level, self.check_joint(at)?);
        check_length("the predicted mean", mean.len(), count)?;
        check_length("covariance", covariance.len(), count.saturating_mul(count))?;
        let size = (self.shape, count + self.shape.bounds);
        let scratch = Scratch::carve(work.take(Scratch::words(size))?, size);
        let mut joint = Joint::new(level, self, (at.iter(), count), scratch.joint);
        joint.covariance(level, (self, at.iter()), scratch.rows, covariance);
        mean.copy_from_slice(joint.mean);
        check_overflow(level, mean).and(check_overflow(level, covariance))
    }

    /// Fills each column of `draws` with a joint draw of the rows of `at`. Every draw obeys the
    /// inequalities. If there are any, the draws are a thinned Markov chain.
    pub fn draw(
        &self,
        work: &mut Workspace<'_>,
        at: &Functionals<'_>,
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let (level, count, bounds) = (work.level, self.check_joint(at)?, self.bounds().count());
        check_columns("draws", draws.len(), count)?;
        let size = (self.shape, count + self.shape.bounds);
        let scratch = Scratch::carve(work.take(Scratch::words(size))?, size);
        let targets = self.bounds().map(|(row, _)| row).chain(at.iter());
        let mut joint = Joint::new(level, self, (targets.clone(), bounds + count), scratch.joint);
        check_overflow(level, joint.mean)?;
        let factorised = joint.factorise(level, (self, targets), (scratch.factor, scratch.rows));
        ensure!(factorised, Numerical, "the covariance of these rows is lost to rounding");

        let (draw, sd) = (&mut scratch.draw[..bounds + count], sqrt(self.variance()));
        let mut chain = self.start_chain(level, &joint, scratch.factor, scratch.chain);
        chain.advance(level, stream, gibbs::WARM_UP);
        stream.normals(level, draws);
        for out in draws.chunks_exact_mut(count) {
            chain.advance(level, stream, gibbs::THINNING);
            draw[..bounds].copy_from_slice(chain.u);
            draw[bounds..].copy_from_slice(out);
            linalg::multiply(level, scratch.factor, draw);
            for (out, target) in out.iter_mut().zip(bounds..) {
                *out = joint.mean[target] + sd * draw[target] / joint.unit[target];
            }
        }
        measure_basis(self.parts.basis, scratch.per_basis);
        for (input, span) in scratch.span.iter_mut().enumerate() {
            *span = self.parts.lengthscale[input]
                .min(self.parts.upper[input] - self.parts.lower[input]);
            *span = if *span > 0.0 { *span } else { self.parts.lengthscale[input] };
        }
        self.confine(Structure { span: scratch.span, per_basis: scratch.per_basis }, at, draws);
        Ok(())
    }

    fn check_joint(&self, at: &Functionals<'_>) -> Result<usize> {
        check_count("the number of rows", self.check_targets(at)? as u64, 1, MAX_RUNS)
    }

    /// The chain at the mean of the inequalities, which are the leading targets.
    fn start_chain<'s>(
        &self,
        level: Level,
        joint: &Joint<'_>,
        factor: &[Eight<f64>],
        memory: &'s mut [u64],
    ) -> Chain<'s> {
        let (bounds, sd) = (self.bounds().count(), sqrt(self.variance()));
        memory.fill(0);
        let chain = Chain::carve(memory, bounds);
        for (index, (row, known)) in self.bounds().enumerate() {
            let column = &mut chain.columns[index * gibbs::stride(bounds)..][..bounds];
            column[index] = sd;
            linalg::multiply(level, factor, column);
            column.iter_mut().zip(&*joint.unit).for_each(|(entry, unit)| *entry /= unit);
            let mean = joint.mean[index];
            (chain.above[index], chain.below[index]) = (mean - known.low, known.high - mean);
            chain.offset[index] = mean - known.site;
            let jitter = self.parts.summary[0].jitter_of(self.shape, known) * self.variance();
            let blur = jitter * self.prior().magnitude(row, &mut []);
            chain.precision[index] = known.precision / (1.0 + known.precision * blur);
        }
        // Padding must never be the row that stops a step.
        chain.above[bounds..].fill(1.0);
        chain.below[bounds..].fill(1.0);
        chain
    }

    /// Takes jitter out of the draws of any target that is itself known exactly, or has limits.
    fn confine(&self, structure: Structure<'_>, at: &Functionals<'_>, draws: &mut [f64]) {
        let noisy = if self.nugget() > 0.0 { self.shape.runs } else { 0 };
        let rows = self.rows.iter().zip(self.parts.knowledge).skip(noisy);
        for exact in rows.filter(|(_, known)| known.noise == 0.0) {
            for (index, target) in at.iter().enumerate() {
                if let Some((low, high)) = structure.implied(target, exact) {
                    let values = draws.iter_mut().skip(index).step_by(at.rows());
                    values.for_each(|value| *value = value.max(low).min(high));
                }
            }
        }
    }
}
