//! Between an algorithm that asks for log-likelihoods and a caller who can only simulate.
//!
//! The algorithm's block follows the relay's, and a file holds the sections of both.

use super::{Comparison, Estimate, Replication};
use crate::abc::Distance;
use crate::memory::{Header, Object, Section, archive::Archive, layout, plain_record};
use crate::protocol::{AskTell, Batch, Ledger, Outcome, Request, Task, Ticket};
use crate::{Result, Workspace, ensure, error};

/// A batch has no more runs than this, unless one point has.
const USUAL_BATCH: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(in crate::abc) struct Size {
    pub parameters: usize,
    pub replication: Replication,
    /// The most points that the algorithm asks for at once.
    pub asked: usize,
}

impl Size {
    const fn points(self) -> usize {
        let each = self.replication.replicates;
        let room = if each == 0 || each > USUAL_BATCH { 1 } else { USUAL_BATCH / each };
        if self.asked < room { self.asked } else { room }
    }

    const fn runs(self) -> usize {
        self.points().saturating_mul(self.replication.replicates)
    }
}

plain_record! {
    pub(in crate::abc) struct Terms {
        distance: u64,
        /// Like `shrinkage`, it is −1 if none is stated.
        tolerance: f64,
        shrinkage: f64,
        scaled: u64,
        pub failed: u64,
        /// A bit for each number of summaries, modulo 64, that has varied at a point near the data.
        orders: u64,
    }
}

impl Terms {
    pub fn depends_on_units(self) -> bool {
        self.orders.count_ones() > 1
    }

    fn comparison<'a>(self, observed: &'a [f64], scale: &'a [f64]) -> Result<Comparison<'a>> {
        let distance = Distance::from_code(self.distance as i64)?;
        let stated = |value: f64| (value != -1.0).then_some(value);
        Ok(Comparison {
            observed: if distance == Distance::User { &[] } else { observed },
            distance,
            scale: if self.scaled == 0 { &[] } else { scale },
            tolerance: stated(self.tolerance),
            shrinkage: stated(self.shrinkage),
        })
    }
}

layout! {
    pub(in crate::abc) struct Relay(size: Size) {
        header: Header = [1],
        comparison: Terms = [1],
        observed: f64 = [size.replication.summaries],
        scale: f64 = [size.replication.summaries],
        run_batch: Batch = [1],
        run_answered: u64 = [size.runs().div_ceil(64)],
        run_inputs: f64 = [size.runs(), size.parameters],
        run_outputs: f64 = [size.runs(), size.replication.summaries],
    }
}

impl Relay<'_> {
    /// These sections, then the owner's, then the algorithm's with its header renamed.
    pub fn nest(size: Size, own: &[Section], inner: &[Section]) -> heapless::Vec<Section, 48> {
        let (relay, header) =
            (Self::sections(size), [Section::of::<Header, 1>("inner_header", [1])]);
        [&relay, own, &header, &inner[1..]].into_iter().flatten().copied().collect()
    }

    /// Checks these sections and the algorithm's, and returns the batch.
    pub fn check<O: Object>(file: &Archive<'_>, size: Size, shape: O::Shape) -> Result<Batch>
    where
        O::Shape: PartialEq,
    {
        let fits = |header: Header| O::shape_in("file", &header).is_ok_and(|found| found == shape);
        file.require("inner_header", fits)?;
        O::check(file, shape)?;
        let batch = Batch::check_named(file, ["run_batch", "run_answered"], size.runs())?;
        let Replication { summaries, replicates, .. } = size.replication;
        let inner: Batch = file.record("batch")?;
        file.require("run_batch", |_: Batch| {
            batch.size.is_multiple_of(replicates as u64)
                && batch.size / replicates as u64 <= inner.size - inner.answered
        })?;
        file.require("comparison", |terms: Terms| {
            let own = terms.distance == Distance::User as u64;
            let one =
                Replication { summaries: if own { summaries } else { 1 }, ..size.replication };
            let usable = terms.comparison(&[0.0], &[1.0]).and_then(|found| found.check(one));
            usable.is_ok() && terms.failed <= batch.runs
        })?;
        file.require("scale", |scale: f64| scale > 0.0 && scale.is_finite())?;
        file.require_finite::<f64>(&["observed", "run_inputs"]).map(|()| batch)
    }

    /// `comparison` has been checked.
    pub fn set_up(&mut self, comparison: &Comparison<'_>, seed: u64) {
        let Comparison { observed, distance, scale, tolerance, shrinkage } = *comparison;
        self.comparison[0] = Terms {
            distance: distance as u64,
            tolerance: tolerance.unwrap_or(-1.0),
            shrinkage: shrinkage.unwrap_or(-1.0),
            scaled: (!scale.is_empty()).into(),
            failed: 0,
            orders: 0,
        };
        self.observed[..observed.len()].copy_from_slice(observed);
        self.scale.fill(1.0);
        self.scale[..scale.len()].copy_from_slice(scale);
        self.run_batch[0].seed = seed;
    }

    pub fn is_open(&self) -> bool {
        self.run_batch[0].is_open()
    }

    fn ledger(&mut self) -> Ledger<'_> {
        Ledger { batch: &mut self.run_batch[0], answered: self.run_answered }
    }

    /// Opens a batch of the replicates of as many of the columns of `x` as fit.
    pub fn open(&mut self, size: Size, x: &[f64]) {
        let Replication { summaries, replicates, .. } = size.replication;
        let slots = self.run_inputs.chunks_exact_mut(replicates * size.parameters);
        let mut runs = 0;
        for (slots, point) in slots.zip(x.chunks_exact(size.parameters)) {
            slots.iter_mut().zip(point.iter().cycle()).for_each(|(slot, x)| *slot = *x);
            runs += replicates;
        }
        // A run that is told without being written has then failed.
        self.run_outputs[..runs * summaries].fill(f64::NAN);
        self.ledger().open(runs);
    }

    pub fn request(&mut self, size: Size, time: u64) -> Option<Request<'_, f64>> {
        let ledger = Ledger { batch: &mut self.run_batch[0], answered: self.run_answered };
        let input = (&*self.run_inputs, size.parameters);
        let output = (&mut *self.run_outputs, size.replication.summaries);
        ledger.batch.is_open().then(|| ledger.request(Task::Simulate, time, input, output))
    }

    /// Refuses a distance that cannot be.
    pub fn check_outputs(&self, size: Size, outputs: &[f64]) -> Result<()> {
        let distance = Distance::from_code(self.comparison[0].distance as i64)?;
        size.replication.check_outputs(distance, outputs)
    }

    /// Takes a `tell`. If that completes the batch, `value` turns each point's estimate into the
    /// answer that `inner` is told.
    pub fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        (size, inner): (Size, &mut impl AskTell<f64>),
        (ticket, first, count, outcome): (Ticket, usize, usize, Outcome),
        value: &mut dyn FnMut(Estimate) -> f64,
    ) -> Result<()> {
        let Replication { summaries, replicates, .. } = size.replication;
        let runs = self.ledger().locate(ticket, first, count)?;
        ensure!(outcome != Outcome::Missing, Value, "only a filter's observation can be missing");
        let told = runs.start * summaries..runs.end * summaries;
        if outcome == Outcome::Failed {
            self.run_outputs[told.clone()].fill(f64::NAN);
        }
        self.check_outputs(size, &self.run_outputs[told])?;
        let Some(batch) = self.ledger().mark(runs) else { return Ok(()) };

        let lost = || error!(State, "the block has been overwritten");
        let (request, points) =
            (inner.ask(work)?.ok_or_else(lost)?, batch.size as usize / replicates);
        let comparison = self.comparison[0].comparison(self.observed, self.scale)?;
        let each = self.run_outputs.chunks_exact(replicates * summaries).take(points);
        for (answer, outputs) in request.output.iter_mut().zip(each) {
            let estimate = size.replication.reduce(work, &comparison, outputs)?;
            self.comparison[0].failed += estimate.failed as u64;
            self.comparison[0].orders |= estimate.varying.map_or(0, |order| 1 << (order % 64));
            *answer = value(estimate);
        }
        let ticket = request.ticket;
        inner.tell(work, ticket, 0, points, Outcome::Ok)
    }
}
