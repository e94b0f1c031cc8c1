//! SMC²: the population takes one observation after another, and moves when its weights are uneven.
//!
//! An observation that would leave too few points with weight is tempered in. That is exact, since a
//! filter's random numbers belong to its point.

use super::Sampler;
use super::block::{Parts, Phase, Slot};
use super::noise::MOST_GROWTH;
use crate::protocol::Ending;
use crate::smc::{Smc, Tags, Weighed};
use crate::{Result, Workspace};

/// The population moves when its effective size is below this share.
const KEEP: f64 = 0.5;
/// An observation is tempered if it would leave less than this share of the live points.
const LEAST_KEPT: f64 = 0.3;
/// After this many stages, the rest of an observation is taken at once.
const MOST_REPEATS: u64 = 60;
/// Filters grow when the variance of a log-likelihood passes this, aiming at half of it.
const MOST_VARIANCE: f64 = 1.3;
/// Beyond this variance, or below this effective share, an exchange of filters is not believed.
const MOST_EXCHANGED: f64 = 2.2;
const LEAST_EXCHANGED: f64 = 0.08;

impl Slot {
    /// The loss, with the latest observation's part of it multiplied by `power`.
    fn loss(self, power: f64) -> f64 {
        match power < 1.0 && self.total.is_finite() {
            true => -(self.earlier + power * (self.total - self.earlier)),
            false => -self.total,
        }
    }
}

impl Parts<'_> {
    /// Marks the slots of the population. While it moves, those are the chains' and their past.
    fn mark_used(&mut self) -> Result<()> {
        self.slots.iter_mut().for_each(|slot| slot.used = 0);
        let population = Smc::view(self.inner)?;
        for (_, &home) in self.homes.iter().enumerate().filter(|(at, _)| population.is_kept(*at)) {
            self.slots[home as usize].used = 1;
        }
        Ok(())
    }

    /// The first unused slot after those in the queue.
    fn free_slot(&self) -> usize {
        let queued = &self.queue[..self.state[0].queued as usize];
        let start = queued.last().map_or(0, |&slot| slot as usize + 1);
        (start..self.slots.len()).find(|&slot| self.slots[slot].used == 0).unwrap_or(0)
    }

    /// Writes the population's losses at this power of the latest observation, and weighs it.
    fn weigh(&mut self, work: &mut Workspace<'_>, power: f64) -> Result<Weighed> {
        for (loss, &home) in self.losses.iter_mut().zip(&*self.homes) {
            *loss = self.slots[home as usize].loss(power);
        }
        Smc::view(self.inner)?.preview(work, self.losses)
    }
}

impl Sampler<'_> {
    /// Draws the population from the prior, and queues its first observation.
    pub(super) fn start_population(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (parts, members) = (&mut self.parts, self.shape.members());
        let seed = parts.next_seed();
        let mut population = Smc::view(parts.inner)?;
        population.steer(work.level, seed);
        let values = members * self.shape.parameters;
        parts.thetas[..values].copy_from_slice(&population.latest()[..values]);
        parts.begin_jobs(Phase::Observe, 0, 1);
        for slot in 0..members {
            parts.enqueue_new(slot);
            parts.homes[slot] = slot as u64;
        }
        let state = &mut parts.state[0];
        (state.time, state.power, state.repeats, state.pending) = (1, 0.0, 0, 0.0);
        (state.collapse, state.noise) = (0, -1.0);
        Ok(())
    }

    /// Goes on from jobs that have been answered.
    pub(super) fn proceed(&mut self, work: &mut Workspace<'_>, phase: Phase) -> Result<()> {
        let (time, parts) = (self.parts.state[0].time, &mut self.parts);
        let trials = parts.state[0].trials as usize;
        match phase {
            Phase::Observe => self.judge(work),
            Phase::Approach => {
                parts.begin_jobs(Phase::Propose, time - 1, time);
                for trial in 0..trials {
                    let slot = parts.trials[trial] as usize;
                    if parts.slots[slot].total.is_finite() {
                        parts.enqueue(slot);
                    }
                }
                Ok(())
            }
            Phase::Propose => {
                for (loss, &slot) in parts.losses.iter_mut().zip(&parts.trials[..trials]) {
                    *loss = parts.slots[slot as usize].loss(parts.state[0].power);
                }
                let tags = Tags { particles: parts.homes, chains: parts.heads };
                Smc::view(parts.inner)?.settle(parts.trials, parts.losses, tags)?;
                self.propose(work)
            }
            Phase::Probe => self.review_particles(work),
            Phase::Exchange => {
                let weighed = parts.weigh(work, 1.0)?;
                let share = weighed.effective / self.shape.members() as f64;
                if share < LEAST_EXCHANGED || weighed.alive < self.shape.members() as f64 {
                    return self.restart(work);
                }
                self.begin_stage(work, 1.0)
            }
        }
    }

    /// Decides what the weights of the latest observation call for.
    fn judge(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (state, weighed) = (self.parts.state[0], self.parts.weigh(work, 1.0)?);
        self.parts.state[0].pending = weighed.log_mean;
        if weighed.alive == 0.0 {
            let answers = &self.parts.answers[..state.queued as usize];
            if answers.iter().all(|answer| answer.is_nan()) {
                self.end(Ending::Failed);
            } else if self.scale_particles(MOST_GROWTH) {
                return self.restart(work);
            } else {
                self.end(Ending::Died);
            }
            return Ok(());
        }
        let even = weighed.effective >= KEEP * self.shape.members() as f64;
        if even && state.repeats == 0 && state.time < self.parts.settings[0].times {
            return self.observe();
        }
        let least = LEAST_KEPT * weighed.alive;
        if weighed.effective >= least || state.repeats >= MOST_REPEATS {
            return self.begin_stage(work, 1.0);
        }
        // Bisection of the logarithm, since the rise may be tiny.
        let at = |log_share: f64| state.power + (1.0 - state.power) * libm::exp(log_share);
        let (mut low, mut high) = (-600.0, 0.0);
        while high - low > 0.02 {
            let middle = 0.5 * (low + high);
            let gentle = self.parts.weigh(work, at(middle))?.effective >= least;
            *if gentle { &mut low } else { &mut high } = middle;
        }
        self.begin_stage(work, at(low).min(1.0))
    }

    /// Queues the next observation for every live filter of the population, or ends the run.
    fn observe(&mut self) -> Result<()> {
        let (time, parts) = (self.parts.state[0].time, &mut self.parts);
        if time == parts.settings[0].times {
            self.end(Ending::Complete);
            return Ok(());
        }
        parts.mark_used()?;
        parts.begin_jobs(Phase::Observe, time, time + 1);
        for slot in 0..parts.slots.len() {
            if parts.slots[slot].used == 1 && parts.slots[slot].total.is_finite() {
                parts.enqueue(slot);
            }
        }
        let state = &mut parts.state[0];
        (state.time, state.power, state.repeats) = (time + 1, 0.0, 0);
        Ok(())
    }

    /// Resamples starts for the chains, at this power of the latest observation.
    fn begin_stage(&mut self, work: &mut Workspace<'_>, power: f64) -> Result<()> {
        let (settings, parts) = (self.parts.settings[0], &mut self.parts);
        parts.weigh(work, power)?;
        let last = power == 1.0 && parts.state[0].time == settings.times;
        let mixing = if last { settings.mixing } else { 0.5 * settings.mixing };
        let tags = Tags { particles: parts.homes, chains: parts.heads };
        Smc::view(parts.inner)?.retarget(work, parts.losses, mixing, tags)?;
        parts.mark_used()?;
        let (starts, state) =
            (parts.slots.iter().filter(|slot| slot.used == 1), &mut parts.state[0]);
        if 4 * starts.count() < self.shape.chains && state.collapse == 0 {
            state.collapse = state.time;
        }
        (state.power, state.repeats, state.pending) = (power, state.repeats + 1, 0.0);
        self.propose(work)
    }

    /// Queues a filter for each proposal of the next sweep, or goes on from a finished stage.
    fn propose(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (dim, state, parts) = (self.shape.parameters, self.parts.state[0], &mut self.parts);
        let tags = Tags { particles: parts.homes, chains: parts.heads };
        let asked = Smc::view(parts.inner)?.sweep(work, tags)?;
        parts.mark_used()?;
        match asked {
            0 if state.power < 1.0 => return self.judge(work),
            0 => return self.probe_population(),
            _ => parts.heads.iter().for_each(|&head| parts.slots[head as usize].used = 1),
        }
        match state.power < 1.0 && state.time > 1 {
            true => parts.begin_jobs(Phase::Approach, 0, state.time - 1),
            false => parts.begin_jobs(Phase::Propose, 0, state.time),
        }
        for trial in 0..asked {
            parts.trials[trial] = parts.free_slot() as u64;
            parts.enqueue_new(parts.trials[trial] as usize);
        }
        parts.state[0].trials = asked as u64;
        let population = Smc::view(parts.inner)?;
        for (&slot, point) in
            parts.trials[..asked].iter().zip(population.latest().chunks_exact(dim))
        {
            parts.thetas[slot as usize * dim..][..dim].copy_from_slice(point);
        }
        Ok(())
    }

    /// Queues pairs of filters at points spread over the population, if that could change anything.
    fn probe_population(&mut self) -> Result<()> {
        let (shape, state, parts) = (self.shape, self.parts.state[0], &mut self.parts);
        if state.particles == shape.most_particles as u64 && state.time < parts.settings[0].times {
            return self.observe();
        }
        let (pairs, dim) = (shape.probes() / 2, shape.parameters);
        parts.begin_jobs(Phase::Probe, 0, state.time);
        for probe in 0..2 * pairs {
            let member = (probe / 2 + 1) * shape.chains / pairs * shape.length - 1;
            let (home, slot) = (parts.homes[member] as usize, parts.free_slot());
            parts.enqueue_new(slot);
            parts.thetas.copy_within(home * dim..(home + 1) * dim, slot * dim);
        }
        Ok(())
    }

    /// Enlarges the filters if they are too noisy.
    ///
    /// The exchange of Chopin, Jacob and Papaspiliopoulos weighs each point by its new likelihood
    /// over its old. That is biased if the old filters can die, and has a huge variance if they are
    /// very noisy. Then the run starts again, which is always exact.
    fn review_particles(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (variance, state) = (self.measure_noise(), self.parts.state[0]);
        if variance <= MOST_VARIANCE || !self.scale_particles(2.0 * variance / MOST_VARIANCE) {
            return self.observe();
        } else if variance > MOST_EXCHANGED || state.mortal != 0 {
            return self.restart(work);
        }
        let parts = &mut self.parts;
        parts.mark_used()?;
        parts.begin_jobs(Phase::Exchange, 0, state.time);
        for slot in 0..parts.slots.len() {
            if parts.slots[slot].used == 1 {
                parts.enqueue_new(slot);
            }
        }
        Ok(())
    }

    fn restart(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        self.parts.state[0].restarts += 1;
        self.start_population(work)
    }
}
