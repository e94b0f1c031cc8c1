//! Fitting the switches and the regimes. They are built in scratch, so a refusal changes nothing.

use super::classifier::{ClassifierOptions, probit};
use super::{MAX_REGIMES, Own, Record, Regimes, Shape, Source, count_varying, find, predict};
use crate::emulator::Emulator;
use crate::emulator::latent::{Latent, Normal, stated, suit_lengths};
use crate::error::{check_count, check_length};
use crate::gp::{self, Gp, condition::extremes};
use crate::linalg::PANEL;
use crate::memory::{Object, check_room, layout};
use crate::real::check_finite;
use crate::{ErrorKind, Result, Workspace, ensure, error};
use heapless::Vec;

/// A regime with few runs has its variance widened, as a smooth process shows only part of it.
const FEW_RUNS_WIDENING: f64 = 4.0;
/// Its length scales are short, in spans times √dim, so that it trusts its runs only nearby.
const FEW_RUNS_LENGTH: f64 = 0.3;

/// How to fit regimes.
#[derive(Clone, Copy, Debug)]
pub struct RegimeOptions<'a> {
    /// The most regimes to find when there are no labels.
    pub most: usize,
    /// For each regime's emulator.
    pub part: gp::Options<'a>,
    /// For the classifier.
    pub classifier: ClassifierOptions<'a>,
}

impl Default for RegimeOptions<'_> {
    fn default() -> Self {
        Self { most: 6, part: gp::Options::default(), classifier: ClassifierOptions::default() }
    }
}

impl RegimeOptions<'_> {
    /// The most regimes that a fit can have, for the size queries.
    pub fn regimes(&self, labels: Option<&[i32]>) -> Result<usize> {
        match labels {
            Some(labels) => Ok(distinct(labels)?.len().max(1)),
            None => check_count("most", self.most as u64, 1, MAX_REGIMES),
        }
    }
}

/// The labels in use, in order.
fn distinct(labels: &[i32]) -> Result<Vec<i32, MAX_REGIMES>> {
    let mut found = Vec::new();
    for label in labels {
        if let Err(place) = found.binary_search(label) {
            let room = found.insert(place, *label).is_ok();
            ensure!(room, Shape, "there are more than {} different labels", MAX_REGIMES);
        }
    }
    Ok(found)
}

const fn switch_shape(part: gp::Shape) -> gp::Shape {
    Latent::shape(part.dim, part.capacity)
}

const fn widest(part: gp::Shape, regimes: usize) -> Shape {
    let regimes = if regimes == 0 { 1 } else { regimes };
    Shape { dim: part.dim, runs: part.capacity, regimes, varying: regimes, source: Source::Labels }
}

layout! {
    struct Scratch(size: (gp::Shape, usize)) {
        block: u64 = [Regimes::block_words(size.0, size.1)],
        labels: u32 = [size.0.capacity],
        outputs: f64 = [size.0.capacity],
        find: u64 = [find::Scratch::words((size.0.dim, size.0.capacity))],
        subset: u64 = [Subset::words(size.0)],
    }
}

layout! {
    /// Room to fit one part to some of the runs.
    struct Subset(part: gp::Shape) {
        x: f64 = [part.capacity, part.dim],
        y: f64 = [part.capacity],
        lengthscale: f64 = [part.dim],
        latent: u64 = [Latent::words(switch_shape(part))],
    }
}

impl<'m> Regimes<'m> {
    /// The most block that a fit needs, where `part` has room for all the runs.
    pub const fn block_words(part: gp::Shape, regimes: usize) -> usize {
        let shape = widest(part, regimes);
        // Each regime wastes at most a panel of runs, and the fixed costs of a block.
        let capacity = part.capacity.saturating_add(PANEL.saturating_mul(regimes));
        let fixed = gp::Shape { capacity: PANEL, ..part }.block_words::<f64>();
        let small = Latent::shape(part.dim, PANEL).block_words::<f64>();
        Own::<f64>::words(shape)
            .saturating_add(
                switch_shape(part).block_words::<f64>().saturating_mul(shape.regimes - 1),
            )
            .saturating_add(gp::Shape { capacity, ..part }.block_words::<f64>())
            .saturating_add(fixed.saturating_add(small).saturating_mul(regimes))
    }

    /// Scratch for a fit, which is enough for every later call but the joint ones.
    pub const fn fit_words(part: gp::Shape, regimes: usize) -> usize {
        let (own, switch) = (part.fit_words(), switch_shape(part).fit_words());
        Workspace::padded(Scratch::words((part, regimes)))
            .saturating_add(if own > switch { own } else { switch })
            .saturating_add(predict::words(widest(part, regimes)))
    }

    /// Fits a classifier to the regimes, and an emulator of shape `part` to each regime's runs.
    /// Without `labels`, the regimes are found from atoms, gaps and jumps in `y`.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        part: gp::Shape,
        options: &RegimeOptions<'_>,
        x: &[f64],
        y: &[f64],
        labels: Option<&[i32]>,
    ) -> Result<Self> {
        Self::build(block, work, part, options, x, Some(y), labels)
    }

    /// Fits a classifier alone. Its sizes are those of a `part` with a constant trend.
    pub fn classify(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        dim: usize,
        options: &ClassifierOptions<'_>,
        x: &[f64],
        labels: &[i32],
    ) -> Result<Self> {
        let classes = distinct(labels)?.len();
        ensure!(
            classes >= 2,
            Value,
            "a classifier needs two different labels, but has {}",
            classes
        );
        let options = RegimeOptions { classifier: *options, ..Default::default() };
        Self::build(block, work, Latent::shape(dim, labels.len()), &options, x, None, Some(labels))
    }

    fn build(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        part: gp::Shape,
        options: &RegimeOptions<'_>,
        x: &[f64],
        y: Option<&[f64]>,
        labels: Option<&[i32]>,
    ) -> Result<Self> {
        let (dim, runs) = (part.check()?.dim, y.map_or(part.capacity, <[f64]>::len));
        check_count("the number of runs", runs as u64, 2, part.capacity)?;
        check_length("x", x.len(), runs * dim)?;
        check_length("labels", labels.map_or(runs, <[i32]>::len), runs)?;
        check_finite("x", x)?;
        check_finite("y", y.unwrap_or_default())?;
        let (low, high) = extremes(y.unwrap_or(&[0.0]));
        ensure!(
            high - low <= 1e120,
            Value,
            "y spans {}, which is over 1e120; rescale it",
            high - low
        );
        options.part.check(dim)?;
        options.classifier.check(dim)?;
        let most = options.regimes(labels)?;
        check_room(block, Self::block_words(part, most))?;
        work.require(Self::fit_words(part, most))?;

        let (scratch, mut work) = work.split(Scratch::words((part, most)))?;
        let scratch = Scratch::carve(scratch, (part, most));
        let (found, outputs) =
            (bytemuck::cast_slice_mut(&mut scratch.labels[..runs]), &mut scratch.outputs[..runs]);
        let source = match (y, labels) {
            (Some(y), None) => {
                find::Scratch::carve(scratch.find, (dim, runs)).label(most, (x, y), found)
            }
            (Some(_), _) => Source::Labels,
            (None, _) => Source::Classes,
        };
        let labels = labels.unwrap_or(found);
        outputs.iter_mut().zip(labels).for_each(|(y, &label)| *y = label.into());
        let y = y.unwrap_or(outputs);

        let (records, pooled) = survey(y, labels, source)?;
        let varying = count_varying(records.iter().copied());
        let shape = Shape { dim, runs, regimes: records.len(), varying, source };
        let extents = [dim, runs, shape.regimes, varying, source as usize, 0, 0];
        Self::create(scratch.block, extents.map(|extent| extent as u64))?;
        let (own, rest) = scratch.block.split_at_mut(Own::<f64>::words(shape));
        let mut own = Own::<f64>::carve(own, shape);
        own.take_runs(&records, (x, y), labels);

        let (mut subset, mut end) = (Subset::carve(scratch.subset, part), 0);
        for regime in 0..shape.regimes - 1 {
            subset.fit_switch(
                &mut rest[end..],
                &mut work,
                &mut own,
                regime,
                &options.classifier,
            )?;
            end += Emulator::view(&rest[end..])?.block().len();
        }
        for regime in (0..shape.regimes).filter(|&regime| records[regime].varies != 0) {
            let model = (part, &options.part, pooled);
            subset.fit_regime(&mut rest[end..], &mut work, &own, regime, model)?;
            end += Emulator::view(&rest[end..])?.block().len();
        }
        end += Own::<f64>::words(shape);
        block[..end].copy_from_slice(&scratch.block[..end]);
        Self::view(block)
    }
}

/// Each regime's record, and the variance within the regimes that vary.
fn survey(y: &[f64], labels: &[i32], source: Source) -> Result<(Vec<Record, MAX_REGIMES>, f64)> {
    let ((least, most), mut records) = (extremes(y), Vec::<Record, MAX_REGIMES>::new());
    let (mut squares, mut freedom) = (0.0, 0);
    for label in distinct(labels)? {
        let members = y.iter().zip(labels).filter(|run| *run.1 == label).map(|run| run.0);
        let ((low, high), runs) = (extremes(members.clone()), members.clone().count() as u64);
        let mean = (low + members.clone().map(|y| y - low).sum::<f64>() / runs as f64).min(high);
        let varies = !find::is_flat((low, high), most - least);
        if varies {
            squares += members.map(|y| (y - mean) * (y - mean)).sum::<f64>();
            freedom += runs - 1;
        }
        records.extend([Record {
            label: label.into(),
            runs,
            varies: varies.into(),
            mean,
            low,
            high,
        }]);
    }
    // One run cannot show that its regime is constant, so it is taken to vary as the others do.
    if freedom > 0 && source != Source::Classes {
        records.iter_mut().filter(|record| record.runs == 1).for_each(|record| record.varies = 1);
    }
    Ok((records, squares / freedom.max(1) as f64))
}

impl Own<'_, f64> {
    fn take_runs(&mut self, records: &[Record], (x, y): (&[f64], &[f64]), labels: &[i32]) {
        self.records.copy_from_slice(records);
        self.x.copy_from_slice(x);
        self.y.copy_from_slice(y);
        for (regime, &label) in self.regime.iter_mut().zip(labels) {
            *regime = records.partition_point(|record| record.label < label.into()) as u32;
        }
        let dim = self.lower.len();
        for input in 0..dim {
            (self.lower[input], self.upper[input]) = extremes(x[input..].iter().step_by(dim));
        }
    }
}

impl Subset<'_> {
    /// Copies the runs for which `output(regime, y)` gives a value, and counts them.
    fn gather(&mut self, own: &Own<'_, f64>, output: impl Fn(usize, f64) -> Option<f64>) -> usize {
        let (dim, mut count) = (own.lower.len(), 0);
        for (run, point) in own.x.chunks_exact(dim).enumerate() {
            if let Some(y) = output(own.regime[run] as usize, own.y[run]) {
                self.x[count * dim..][..dim].copy_from_slice(point);
                self.y[count] = y;
                count += 1;
            }
        }
        count
    }

    fn fit_switch(
        &mut self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        own: &mut Own<'_, f64>,
        regime: usize,
        options: &ClassifierOptions<'_>,
    ) -> Result<()> {
        let side = |of: usize, _| (of >= regime).then_some(if of == regime { 1.0 } else { -1.0 });
        let (dim, runs, count) = (own.lower.len(), own.y.len(), self.gather(own, side));
        let mut switch = Latent::new(block, self.latent, work, dim, &self.x[..count * dim])?;
        options.fit(&mut switch, work, &self.y[..count])?;

        let (left_out, variance) =
            (&mut own.left_out[regime * runs..][..runs], &mut self.y[..runs]);
        switch.gp()?.predict(work, own.x, left_out, variance)?;
        let mut seen = 0..count;
        for (run, slot) in left_out.iter_mut().enumerate() {
            let place = if own.regime[run] as usize >= regime { seen.next() } else { None };
            let unseen = Normal { mean: *slot, variance: variance[run] };
            *slot = probit(place.map_or(unseen, |place| switch.cavity(place)));
        }
        Ok(())
    }

    fn fit_regime(
        &mut self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        own: &Own<'_, f64>,
        regime: usize,
        (part, options, pooled): (gp::Shape, &gp::Options<'_>, f64),
    ) -> Result<()> {
        let (count, record) =
            (self.gather(own, |of, y| (of == regime).then_some(y)), own.records[regime]);
        let (x, y) = (&self.x[..count * part.dim], &self.y[..count]);
        let fitted = if count >= (part.dim + 2).max(5) {
            Gp::fit(block, work, gp::Shape { capacity: count, ..part }, options, x, y)
        } else {
            // So few runs cannot give hyperparameters. The other regimes count as one more spread.
            let squares: f64 = y.iter().map(|y| (y - record.mean) * (y - record.mean)).sum();
            let variance = FEW_RUNS_WIDENING * (squares + pooled) / count as f64;
            suit_lengths(own.x, FEW_RUNS_LENGTH, self.lengthscale);
            let options = stated(self.lengthscale, variance, 1e-6 * variance);
            Gp::fit(block, work, Latent::shape(part.dim, count), &options, x, y)
        };
        // The cause would count only this regime's runs.
        fitted.map(drop).map_err(|cause| match cause.kind() {
            ErrorKind::Numerical => error!(
                Numerical,
                "the runs labelled {} contradict each other, or leave their trend undetermined",
                record.label
            ),
            _ => cause,
        })
    }
}
