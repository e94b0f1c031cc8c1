//! The runs that are within the present tolerance, and their weights.

use super::AbcSmc;
use super::block::Scratch;
use crate::memory::plain_record;
use crate::rng::{Purpose, Stream};
use crate::target::{Potential, Prior};
use crate::weights::exponentiate;
use libm::{log, sqrt};

/// The most rounds whose runs are in the pool.
pub(super) const ROUNDS: usize = 12;
/// A round that explains less of the posterior than this is not worth its densities.
const NEGLIGIBLE: f64 = 0.002;

plain_record! {
    pub(super) struct Round {
        /// Its draws, with those outside the prior, which need no simulation. 0 frees the slot.
        pub draws: f64,
        /// The chance that a draw is from the prior, and not from the mixture.
        pub prior_share: f64,
    }
}

impl Round {
    pub fn is_valid(self) -> bool {
        (0.0..1e30).contains(&self.draws) && (0.0..=1.0).contains(&self.prior_share)
    }
}

plain_record! {
    pub(super) struct Particle {
        /// The round that drew it.
        pub round: u64,
        /// The prior's log density, in working coordinates.
        pub log_prior: f64,
        /// The log of the unit of its ratios, which could otherwise overflow.
        pub log_unit: f64,
        /// The prior's own ratio.
        pub floor: f64,
        /// Minus the log of its chance of having survived thinning.
        pub log_boost: f64,
        /// Each round's density over the prior's.
        pub ratios: [f64; ROUNDS],
    }
}

impl Particle {
    pub fn is_valid(self) -> bool {
        self.round < ROUNDS as u64
            && (self.log_prior + self.log_unit + self.log_boost).is_finite()
            && (0.0..=1.0).contains(&self.floor)
            && self.ratios.iter().all(|ratio| (0.0..1e280).contains(ratio))
    }

    /// The density of all the rounds' draws together, over the prior's.
    fn crowding(&self, rounds: &[Round]) -> f64 {
        self.ratios
            .iter()
            .zip(rounds)
            .map(|(ratio, round)| ratio * round.draws)
            .sum::<f64>()
            .max(1e-9)
    }
}

/// The pool's weights, which scratch holds as multiples of `exp(log_unit)`.
#[derive(Clone, Copy)]
pub(super) struct Mass {
    log_unit: f64,
    pub sum: f64,
    squares: f64,
    largest: f64,
}

impl Mass {
    /// Whether one particle makes much of the variance, so the proposals have neglected its place.
    pub fn is_lopsided(self) -> bool {
        self.largest * self.largest > 0.05 * self.squares
            && self.largest * self.sum > 6.0 * self.squares
    }

    pub fn effective(self) -> f64 {
        if self.squares > 0.0 { self.sum * self.sum / self.squares } else { 0.0 }
    }

    /// The log chance that a draw of the prior is accepted, and its error after so many draws.
    pub fn log_evidence(self, draws: f64) -> (f64, f64) {
        (self.log_unit + log(self.sum), sqrt((1.0 / self.effective() - 1.0 / draws).max(0.0)))
    }
}

impl AbcSmc<'_> {
    pub(super) fn count(&self) -> usize {
        self.parts.state[0].count as usize
    }

    /// Adds the runs of the batch whose distances, which are in scratch, are acceptable.
    pub(super) fn admit(&mut self, size: usize, scratch: &mut Scratch<'_>) {
        let (dim, width, first) = (self.shape.parameters, self.shape.summaries, self.count());
        let (parts, buffers, mut slot) = (&mut self.parts, &mut scratch.buffers, first);
        let (prior, state) = (Prior::view(parts.prior), &mut parts.state[0]);
        let (cut, constant) = (Potential::Cut(state.level), prior.log_normaliser());
        for (run, &distance) in buffers.values[..size].iter().enumerate() {
            if !cut.admits(distance) {
                continue;
            }
            let point = &parts.proposed[run * dim..][..dim];
            let log_prior = prior.working_to_user(point, buffers.point) - constant;
            // A draw that overflowed has no density to weigh it by.
            if log_prior.is_finite() {
                parts.particles[slot] =
                    Particle { round: state.round, log_prior, ..Particle::default() };
                parts.distances[slot] = distance;
                parts.points[slot * dim..][..dim].copy_from_slice(point);
                parts.summaries[slot * width..][..width]
                    .copy_from_slice(&parts.outputs[run * width..][..width]);
                slot += 1;
            }
        }
        let (added, own) = ((slot - first) as u64, state.round as usize);
        (state.count, state.gathered) = (slot as u64, state.gathered + added);
        (state.round_accepted, state.quota) =
            (state.round_accepted + added, state.quota.saturating_sub(added));
        for round in (own..ROUNDS).chain(0..own) {
            if self.parts.rounds[round].draws > 0.0 {
                self.compare(round, first..slot, round == own, scratch);
            }
        }
    }

    /// Writes the weights, by the balance heuristic (Veach and Guibas, 1995).
    pub(super) fn weigh(&self, scratch: &mut Scratch<'_>) -> Mass {
        let (particles, buffers) = (&self.parts.particles[..self.count()], &mut scratch.buffers);
        let logs = &mut buffers.values[..particles.len()];
        let mut mass = Mass { log_unit: f64::MIN, sum: 0.0, squares: 0.0, largest: 0.0 };
        for (value, particle) in logs.iter_mut().zip(particles) {
            *value = particle.log_boost - particle.log_unit;
            mass.log_unit = mass.log_unit.max(*value);
        }
        let weights = &mut buffers.weights[..particles.len()];
        exponentiate(scratch.level, logs, mass.log_unit, weights);
        for (weight, particle) in weights.iter_mut().zip(particles) {
            *weight /= particle.crowding(self.parts.rounds);
            (mass.sum, mass.squares) = (mass.sum + *weight, mass.squares + *weight * *weight);
            mass.largest = mass.largest.max(*weight);
        }
        mass
    }

    /// Keeps the particles that pass, given their positions and distances.
    pub(super) fn retain(&mut self, passes: &mut dyn FnMut(usize, &mut Particle, f64) -> bool) {
        let (dim, width, mut kept) = (self.shape.parameters, self.shape.summaries, 0);
        let (count, parts) = (self.count(), &mut self.parts);
        for index in 0..count {
            if passes(index, &mut parts.particles[index], parts.distances[index]) {
                parts.particles[kept] = parts.particles[index];
                parts.distances[kept] = parts.distances[index];
                parts.points.copy_within(index * dim..(index + 1) * dim, kept * dim);
                parts.summaries.copy_within(index * width..(index + 1) * width, kept * width);
                kept += 1;
            }
        }
        parts.state[0].count = kept as u64;
    }

    /// Leaves at most about `target` particles. The light survive by chance and gain weight to
    /// match, and the heavy are untouched (Fearnhead and Clifford, 2003).
    pub(super) fn thin(&mut self, target: usize, scratch: &mut Scratch<'_>) {
        let mut bar = self.weigh(scratch).sum / target as f64;
        let weights = &scratch.buffers.weights[..self.count()];
        for _ in 0..8 {
            let light = weights.iter().filter(|&&weight| weight < bar);
            let heavy = weights.len() - light.clone().count();
            bar = light.sum::<f64>() / target.saturating_sub(heavy).max(1) as f64;
        }
        let batch = self.parts.batch[0];
        let mut owed: f64 = Stream::keyed(batch.seed, Purpose::Resampling, batch.serial).uniform();
        self.retain(&mut |index, particle, _| {
            let chance = weights[index] / bar.max(weights[index]).max(f64::MIN_POSITIVE);
            owed += chance;
            let survives = owed >= 1.0;
            if survives {
                (owed, particle.log_boost) = (owed - 1.0, particle.log_boost - log(chance));
            }
            survives
        });
    }

    /// Forgets the rounds that hardly matter, and the least if none is free. Returns a free slot.
    /// The weights must be in scratch.
    pub(super) fn free_round(&mut self, scratch: &Scratch<'_>) -> usize {
        let (mut shares, count) = ([0.0; ROUNDS], self.count());
        let rounds = &mut *self.parts.rounds;
        for (particle, weight) in
            self.parts.particles[..count].iter().zip(&*scratch.buffers.weights)
        {
            let each = weight / particle.crowding(rounds);
            for ((share, ratio), round) in shares.iter_mut().zip(particle.ratios).zip(&*rounds) {
                *share += each * ratio * round.draws;
            }
        }
        let least = (0..ROUNDS).min_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
        let bar = shares[least].max(NEGLIGIBLE * shares.iter().sum::<f64>());
        let gone = shares.map(|share| share <= bar);
        for (round, _) in rounds.iter_mut().zip(gone).filter(|&(_, gone)| gone) {
            round.draws = 0.0;
        }
        self.retain(&mut |_, particle, _| !gone[particle.round as usize]);
        least
    }
}
