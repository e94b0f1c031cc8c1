//! Principal components of n sampled fields of p values.
//!
//! The samples lie in a space of m = min(n, p) dimensions. When p is the larger, coordinates there
//! come from the n × n Gram matrix, so the cost is about 3pn² + 50m³ operations.
//!
//! Modes fit the samples that they came from better than they will a new one, and n − 1 of them fit
//! exactly. So the remainder is cross-validated: each sample is rebuilt from the mean and modes of
//! the samples outside its fold. That also shows how much of each mode's variance carries over.

use super::spectrum::{SIZES, rank};
use super::{Expansion, Keep, MAX_ORDER, MAX_VALUES, Options, Shape, Stored};
use crate::error::{check_columns, check_count};
use crate::linalg::vector::add_scaled;
use crate::linalg::{Eigen, add_combinations, add_gram};
use crate::memory::layout;
use crate::real::check_finite;
use crate::{Level, Result, Workspace, ensure};

const FOLDS: usize = 10;
/// Values of every sample that are centred at a time.
const CHUNK: usize = 240;

#[derive(Clone, Copy)]
struct Plan {
    values: usize,
    samples: usize,
    /// Whether there are more values than samples.
    wide: bool,
    /// The dimensions of the samples' space.
    order: usize,
    chunk: usize,
    /// The modes that hold any variance, at most.
    available: usize,
    /// The modes to keep, at most.
    most: usize,
}

impl Plan {
    fn new(values: usize, samples: usize, keep: Keep) -> Result<Self> {
        check_count("the number of values", values as u64, 1, MAX_VALUES)?;
        let limit = if values > MAX_ORDER { MAX_ORDER } else { MAX_VALUES };
        check_count("the number of fields", samples as u64, 2, limit)?;
        let (wide, available) = (values > samples, values.min(samples - 1));
        let (order, chunk) = if wide { (samples, CHUNK) } else { (values, values) };
        keep.check(available)?;
        Ok(Self { values, samples, wide, order, chunk, available, most: keep.most(available) })
    }

    /// A rebuilt field for each sample, and then the modes.
    const fn results(self) -> usize {
        self.samples.saturating_add(self.most)
    }

    const fn eigen(self) -> (usize, usize) {
        (self.order, self.order)
    }
}

layout! {
    struct Scratch(plan: Plan) {
        mean: f64 = [plan.values],
        roots: f64 = [plan.chunk],
        /// Some values of each sample, centred and weighted.
        chunk: f64 = [plan.samples, plan.chunk],
        /// Each coordinate of every sample.
        coordinates: f64 = [plan.order, plan.samples],
        spare: f64 = [plan.order, plan.results()],
        centre: f64 = [plan.order],
        variances: f64 = [plan.order],
        /// Each mode's squared coefficients, summed over samples outside the fold and inside it.
        squares: [f64; 2] = [plan.most],
        /// The coordinates of each result.
        results: f64 = [plan.results(), plan.order],
        /// Their values in a chunk.
        lifted: f64 = [plan.results(), plan.chunk],
    }
}

impl<'m> Expansion<'m> {
    /// The most block, and the scratch, that [`Self::of_samples`] needs.
    pub fn sample_words(values: usize, samples: usize, keep: Keep) -> Result<(usize, usize)> {
        let plan = Plan::new(values, samples, keep)?;
        let scratch = Scratch::words(plan).saturating_add(Eigen::words(plan.eigen()));
        Ok((Shape::widest(values, plan.most, samples).block_words(), Workspace::padded(scratch)))
    }

    /// The most modes that [`Self::of_samples`] will keep.
    pub(crate) fn sample_modes(values: usize, samples: usize, keep: Keep) -> Result<usize> {
        Plan::new(values, samples, keep).map(|plan| plan.most)
    }

    /// The principal components of the columns of `fields`, which each have `values` values.
    pub fn of_samples(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        options: &Options<'_>,
        values: usize,
        fields: &[f64],
    ) -> Result<Self> {
        let (level, samples) = (work.level, check_columns("fields", fields.len(), values)?);
        let plan = Plan::new(values, samples, options.keep)?;
        options.check(block, (values, samples), plan.available)?;
        check_finite("fields", fields)?;
        let memory = work.take(Scratch::words(plan).saturating_add(Eigen::words(plan.eigen())))?;
        let (own, eigen) = memory.split_at_mut(Scratch::words(plan));
        let (scratch, eigen) = (Scratch::carve(own, plan), Eigen::carve(eigen, plan.eigen()));
        let mut analysis = Analysis { level, plan, options, fields, scratch, eigen };
        analysis.find_mean()?;
        analysis.find_coordinates()?;
        let (count, total) = analysis.find_modes()?;
        (0..FOLDS.min(samples)).try_for_each(|fold| analysis.rebuild(fold, count))?;
        analysis.write(options.create(
            block,
            (values, fields),
            (&analysis.scratch.variances[..count], total),
        )?);
        Self::view(block)
    }
}

struct Analysis<'a> {
    level: Level,
    plan: Plan,
    options: &'a Options<'a>,
    fields: &'a [f64],
    scratch: Scratch<'a>,
    eigen: Eigen<'a>,
}

impl Analysis<'_> {
    /// Sums differences from the first sample, so that a value which never changes stays exact.
    fn find_mean(&mut self) -> Result<()> {
        let (Plan { values, samples, .. }, mean) = (self.plan, &mut *self.scratch.mean);
        let (first, mut spread) = (&self.fields[..values], 0.0);
        mean.fill(0.0);
        for field in self.fields.chunks_exact(values) {
            for ((sum, y), first) in mean.iter_mut().zip(field).zip(first) {
                *sum += y - first;
                if (y - first).abs() > spread {
                    spread = (y - first).abs();
                }
            }
        }
        mean.iter_mut().zip(first).for_each(|(mean, first)| *mean = first + *mean / samples as f64);
        let usable = spread == 0.0 || SIZES.contains(&spread);
        ensure!(usable, Value, "the fields differ by {}, which is outside 1e-120 to 1e120", spread);
        Ok(())
    }

    /// Fills the chunk from value `top`, and returns its number of rows.
    fn load_chunk(&mut self, top: usize) -> usize {
        let Scratch { mean, roots, chunk, .. } = &mut self.scratch;
        let rows = self.plan.chunk.min(self.plan.values - top);
        roots.iter_mut().zip(top..).for_each(|(root, index)| *root = self.options.root(index));
        for (column, field) in
            chunk.chunks_exact_mut(rows).zip(self.fields.chunks(self.plan.values))
        {
            let terms = field[top..].iter().zip(&mean[top..]).zip(&**roots);
            column
                .iter_mut()
                .zip(terms)
                .for_each(|(to, ((y, mean), root))| *to = root * (y - mean));
        }
        rows
    }

    fn find_coordinates(&mut self) -> Result<()> {
        let Plan { values, samples, wide, order, .. } = self.plan;
        if !wide {
            self.load_chunk(0);
            for (at, coordinate) in self.scratch.coordinates.iter_mut().enumerate() {
                *coordinate = self.scratch.chunk[at % samples * values + at / samples];
            }
            return Ok(());
        }
        self.eigen.matrix.fill(0.0);
        for top in (0..values).step_by(CHUNK) {
            let rows = self.load_chunk(top);
            add_gram(self.level, (&self.scratch.chunk[..rows * samples], rows), self.eigen.matrix);
        }
        self.eigen.decompose(self.level)?;
        let rank = rank(self.eigen.values, self.eigen.values[0]);
        self.eigen.find_vectors(self.level, rank);
        self.scratch.coordinates.fill(0.0);
        for (axis, row) in self.scratch.coordinates.chunks_exact_mut(order).take(rank).enumerate() {
            let length = libm::sqrt(self.eigen.values[axis]);
            row.iter_mut().zip(self.eigen.vector(axis)).for_each(|(to, unit)| *to = length * unit);
        }
        Ok(())
    }

    /// Finds the centre of the samples outside `fold`, and the eigenvalues of their covariance.
    fn decompose(&mut self, fold: Option<usize>) -> Result<()> {
        let (Plan { samples, order, .. }, scratch) = (self.plan, &mut self.scratch);
        let inside = |sample: &usize| Some(sample % FOLDS) != fold;
        let count = (0..samples).filter(inside).count();
        let (centred, shrink) = (&mut scratch.spare[..order * count], 1.0 / (samples - 1) as f64);
        let rows = scratch.coordinates.chunks_exact(samples).zip(centred.chunks_exact_mut(count));
        for ((all, kept), centre) in rows.zip(&mut *scratch.centre) {
            kept.iter_mut().zip((0..samples).filter(inside)).for_each(|(to, at)| *to = all[at]);
            *centre = kept.iter().sum::<f64>() / count as f64;
            kept.iter_mut().for_each(|value| *value -= *centre);
        }
        self.eigen.matrix.fill(0.0);
        add_gram(self.level, (centred, count), self.eigen.matrix);
        self.eigen.decompose(self.level)?;
        self.eigen.values.iter_mut().for_each(|value| *value = value.max(0.0) * shrink);
        Ok(())
    }

    /// The number of modes to keep, and the total variance.
    fn find_modes(&mut self) -> Result<(usize, f64)> {
        let Plan { samples, order, most, .. } = self.plan;
        self.decompose(None)?;
        let total = self.eigen.values.iter().sum();
        let count = self.options.keep.count(self.eigen.values, total).min(most);
        self.eigen.find_vectors(self.level, count);
        self.scratch.squares.fill([0.0; 2]);
        self.scratch.variances.copy_from_slice(self.eigen.values);
        let modes = self.scratch.results[samples * order..].chunks_exact_mut(order);
        for (index, mode) in modes.take(count).enumerate() {
            let sd = libm::sqrt(self.eigen.values[index]);
            mode.iter_mut().zip(self.eigen.vector(index)).for_each(|(to, unit)| *to = sd * unit);
        }
        Ok((count, total))
    }

    /// Projects each sample of a fold onto the first `count` modes of the others.
    fn rebuild(&mut self, fold: usize, count: usize) -> Result<()> {
        let Plan { samples, order, .. } = self.plan;
        self.decompose(Some(fold))?;
        // A mode that holds none of their variance could point straight at the sample.
        let count = count.min(rank(self.eigen.values, self.scratch.variances[0]));
        self.eigen.find_vectors(self.level, count);
        let Scratch { coordinates, centre, results, squares, .. } = &mut self.scratch;
        // The eigenvalues are sums over the other samples, divided by one less than all of them.
        let held = (fold..samples).step_by(FOLDS);
        let growth = (samples - 1) as f64 / (samples - held.len() - 1).max(1) as f64;
        for sample in held {
            let rebuilt = &mut results[sample * order..][..order];
            rebuilt.copy_from_slice(centre);
            for (index, [fitted, new]) in squares[..count].iter_mut().enumerate() {
                let unit = self.eigen.vector(index);
                let own = coordinates[sample..].iter().step_by(samples).zip(&**centre);
                let along: f64 =
                    own.zip(unit.clone()).map(|((own, centre), u)| (own - centre) * u).sum();
                (*fitted, *new) =
                    (*fitted + growth * self.eigen.values[index], *new + along * along);
                rebuilt.iter_mut().zip(unit).for_each(|(to, unit)| *to += along * unit);
            }
        }
        Ok(())
    }

    /// Turns the results' coordinates into weights on the samples, in `spare`.
    fn weigh_samples(&mut self, results: usize) {
        let (samples, scratch) = (self.plan.samples, &mut self.scratch);
        for row in scratch.coordinates.chunks_exact_mut(samples) {
            let square: f64 = row.iter().map(|value| value * value).sum();
            row.iter_mut().filter(|_| square > 0.0).for_each(|value| *value /= square);
        }
        let weights = &mut scratch.spare[..results * samples];
        weights.fill(0.0);
        add_combinations::<false>(
            self.level,
            (scratch.coordinates, samples),
            scratch.results,
            weights,
        );
    }

    fn write(&mut self, mut stored: Stored<'_, f64>) {
        let Plan { values, samples, wide, chunk, .. } = self.plan;
        let (level, results) = (self.level, samples + stored.variances.len());
        stored.mean.copy_from_slice(self.scratch.mean);
        // The last modes are beyond any fold's reach, and are taken to be like the one before.
        let mut ratio = 1.0;
        for (carry, &[fitted, new]) in stored.carry.iter_mut().zip(&*self.scratch.squares) {
            ratio = if fitted > 0.0 { (new / fitted).min(1.0) } else { ratio };
            *carry = ratio;
        }
        if wide {
            self.weigh_samples(results);
        }
        for top in (0..values).step_by(chunk) {
            let rows = self.load_chunk(top);
            let (scratch, length) = (&mut self.scratch, results * rows);
            let (centred, lifted) =
                (&scratch.chunk[..samples * rows], &mut scratch.lifted[..length]);
            if wide {
                lifted.fill(0.0);
                add_combinations::<false>(level, (centred, rows), scratch.spare, lifted);
            } else {
                lifted.copy_from_slice(&scratch.results[..length]);
            }
            let (missed, modes) = lifted.split_at_mut(samples * rows);
            add_scaled(level, -1.0, centred, missed);
            let remainder = &mut stored.remainder[top..][..rows];
            for missed in missed.chunks_exact(rows) {
                remainder.iter_mut().zip(missed).for_each(|(sum, miss)| *sum += miss * miss);
            }
            let weights = &stored.weights[top..];
            remainder
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum /= weight * samples as f64);
            for (mode, found) in stored.modes.chunks_exact_mut(values).zip(modes.chunks_exact(rows))
            {
                let terms = found.iter().zip(&*scratch.roots);
                mode[top..]
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(to, (found, root))| *to = found / root);
            }
        }
        stored.fix_signs();
    }
}
