//! Drawing a batch, and absorbing its answers.

use super::block::Rule;
use super::distance::surprise;
use super::kept::HIT_WORDS;
use super::{Distance, Rejection};
use crate::protocol::{AskTell, Batch, Ending, Ledger, Outcome, Request, Task, Ticket, answerable};
use crate::real::check_each;
use crate::rng::Purpose;
use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};
use crate::target::Prior;
use crate::{Level, Real, Result, Workspace, ensure};
use core::ops::Range;

impl<T: Real> AskTell<T> for Rejection<'_, T> {
    fn ask(&mut self, work: &mut Workspace<'_>) -> Result<Option<Request<'_, T>>> {
        if self.parts.state[0].ending != Ending::Running as u64 {
            return Ok(None);
        }
        if !self.parts.batch[0].is_open() {
            self.draw_batch(work.level, 0)?;
        }
        let (shape, parts) = (self.shape, &mut self.parts);
        let ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let (input, output) =
            ((&*parts.inputs, shape.parameters), (&mut *parts.outputs, shape.summaries));
        Ok(Some(ledger.request(Task::Simulate, 0, input, output)))
    }

    fn tell(
        &mut self,
        work: &mut Workspace<'_>,
        ticket: Ticket,
        first: usize,
        count: usize,
        outcome: Outcome,
    ) -> Result<()> {
        let (dim, parts) = (self.shape.summaries, &mut self.parts);
        let mut ledger = Ledger { batch: &mut parts.batch[0], answered: parts.answered };
        let runs = ledger.locate(ticket, first, count)?;
        let outputs = &mut parts.outputs[runs.start * dim..runs.end * dim];
        ensure!(
            outcome != Outcome::Missing,
            Value,
            "only a filter can be told that data are missing"
        );
        if outcome == Outcome::Failed {
            outputs.fill(T::NAN);
        } else {
            check_outputs(parts.state[0].distance, outputs)?;
        }
        let Some(batch) = ledger.mark(runs) else { return Ok(()) };
        let outputs = core::mem::take(&mut parts.outputs);
        let absorbed = self.absorb(work.level, batch, outputs);
        self.parts.outputs = outputs;
        absorbed
    }

    fn answer(&mut self, work: &mut Workspace<'_>, outputs: &[T]) -> Result<()> {
        let (distance, begun) = (self.parts.state[0].distance, self.parts.batch[0].answered > 0);
        let (request, n) = answerable(self.ask(work)?, outputs)?;
        check_outputs(distance, outputs)?;
        if begun || n < request.n {
            let ticket = request.fill(outputs);
            return self.tell(work, ticket, 0, n, Outcome::Ok);
        }
        let mut ledger = Ledger { batch: &mut self.parts.batch[0], answered: self.parts.answered };
        ledger.mark(0..n).map_or(Ok(()), |batch| self.absorb(work.level, batch, outputs))?;
        // The block's own outputs are still blank, which only this call knows.
        let running = self.parts.state[0].ending == Ending::Running as u64;
        if running { self.draw_batch(work.level, n) } else { Ok(()) }
    }
}

#[inline(always)]
pub(super) fn check_outputs<T: Real>(distance: u64, outputs: &[T]) -> Result<()> {
    if distance != Distance::User as u64 {
        return Ok(());
    }
    let template = "{}[{}] is {}, but a distance cannot be negative";
    check_each("out", outputs, template, |distance| distance.smaller(T::ZERO) == T::ZERO)
}

impl<T: Real> Rejection<'_, T> {
    /// Half the runs that the missing draws are expected to take, so the last batch overshoots little.
    fn batch_size(&self) -> usize {
        let (state, done) = (self.parts.state[0], self.parts.batch[0].runs);
        let missing = self.shape.draws as u64 - state.kept;
        // A device divides doubles anyway, and has no instruction for 64-bit integers.
        let each = (done + 1) as f64 / (state.accepted + 1) as f64;
        let expected = missing * u64::from(each as u32);
        let wanted =
            if state.rule == Rule::Closest as u64 { u64::MAX } else { missing.max(expected / 2) };
        wanted.min(state.budget - done).min(self.shape.batch as u64) as usize
    }

    /// The outputs of the first `blank` runs are NaN already.
    fn draw_batch(&mut self, level: Level, blank: usize) -> Result<()> {
        let (size, dim, parts) = (self.batch_size(), self.shape.parameters, &mut self.parts);
        let runs = parts.batch[0].runs();
        let mut apart = &*parts.priors;
        if self.shape.has_room() {
            let inputs = bytemuck::cast_slice_mut(&mut parts.inputs[..size * dim]);
            Prior::view(apart).draws(level, &mut runs.across(Purpose::Prior, 0), inputs);
            apart = &[];
        }
        for (parameter, prior) in apart.iter().enumerate() {
            let values =
                if dim == 1 { &mut parts.inputs[..size] } else { &mut parts.staging[..size] };
            prior.get()?.samples(level, &mut runs.across(Purpose::Prior, parameter as u64), values);
            if dim > 1 {
                let slots = parts.inputs[parameter..].iter_mut().step_by(dim);
                slots.zip(&parts.staging[..size]).for_each(|(slot, &value)| *slot = value);
            }
        }
        // A run that is told without being written then counts as failed, and not as a stale match.
        let outputs =
            &mut parts.outputs[blank.min(size) * self.shape.summaries..size * self.shape.summaries];
        dispatch!(level, T, |_zero| outputs.fill(T::NAN));
        Ledger { batch: &mut parts.batch[0], answered: parts.answered }.open(size);
        Ok(())
    }

    fn absorb(&mut self, level: Level, batch: Batch, outputs: &[T]) -> Result<()> {
        let (size, state) = (batch.size as usize, self.parts.state[0]);
        let rule = Rule::from_code(state.rule as i64)?;
        self.score(level, rule, batch, outputs)?;
        for start in (0..size).step_by(64 * HIT_WORDS) {
            let (runs, mut hits) = (start..size.min(start + 64 * HIT_WORDS), [0; HIT_WORDS]);
            let failures = dispatch!(level, T, |zero| self.classify(zero, rule, runs, &mut hits));
            self.parts.state[0].failed += failures as u64;
            self.accept(rule, (batch.runs, outputs), start, hits);
        }
        let full = self.parts.state[0].kept == self.shape.draws as u64;
        let spent = batch.runs + batch.size == state.budget;
        if spent || (full && rule != Rule::Closest) {
            self.parts.state[0].ending =
                if full { Ending::Complete } else { Ending::Budget } as u64;
            if rule == Rule::Closest {
                self.sort_by_run();
            }
        }
        Ok(())
    }

    /// Puts each run's loss in the first half of `staging`. Under probabilistic acceptance, the
    /// second half gets an exponential draw, which a loss is below with chance `exp(−loss)`.
    fn score(&mut self, level: Level, rule: Rule, batch: Batch, outputs: &[T]) -> Result<()> {
        let (size, parts) = (batch.size as usize, &mut self.parts);
        let distance = Distance::from_code(parts.state[0].distance as i64)?;
        let (losses, limits) = parts.staging.split_at_mut(self.shape.batch);
        let (losses, outputs) = (&mut losses[..size], &outputs[..size * self.shape.summaries]);
        if rule == Rule::Probabilistic {
            batch.runs().across(Purpose::Acceptance, 0).exponentials(level, &mut limits[..size]);
            if distance != Distance::User {
                return surprise(level, parts.errors, parts.observed, outputs, losses);
            }
        }
        distance.measure(level, parts.observed, parts.scale, outputs, losses);
        Ok(())
    }

    /// Sets a bit for each run that is within its limit, and returns the number that failed.
    #[inline(always)]
    fn classify<V: Lanes<T>>(
        &self,
        zero: V,
        rule: Rule,
        runs: Range<usize>,
        hits: &mut [u64],
    ) -> usize {
        let (parts, largest) = (&self.parts, T::with_bits(T::INFINITY.bits() - 1));
        let (losses, limits) =
            (&parts.staging[runs.clone()], &parts.staging[self.shape.batch..][runs]);
        let limit = match rule {
            Rule::Closest if parts.state[0].kept == self.shape.draws as u64 => parts.distances[0],
            Rule::Closest => largest,
            _ => T::of(parts.state[0].tolerance).smaller(largest),
        };
        let limits = (rule == Rule::Probabilistic).then_some(limits);
        let mut body = Classify { losses, limit, limits, hits, sound: 0 };
        sweep(zero, losses.len(), &mut body);
        losses.len() - body.sound as usize
    }
}

struct Classify<'a, T> {
    losses: &'a [T],
    limit: T,
    /// Each run's own limit, in place of the shared one.
    limits: Option<&'a [T]>,
    hits: &'a mut [u64],
    sound: u32,
}

impl<T: Real, V: Lanes<T>> Sweep<T, V> for Classify<'_, T> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let losses = zero.load_some(&self.losses[at..][..count], T::NAN);
        let limits = match self.limits {
            Some(limits) => zero.load_some(&limits[at..][..count], T::ZERO),
            None => zero.splat(self.limit),
        };
        self.hits[at / 64] |= losses.bits_at_most(limits) << (at % 64);
        self.sound += losses.bits_at_most(zero.splat(T::INFINITY)).count_ones();
    }
}
