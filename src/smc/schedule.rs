//! Choosing the next target, and weighing the population for it.

use super::Smc;
use super::block::Scratch;
use crate::target::Potential;
use crate::weights::exponentiate;
use libm::{exp, log};

/// A cut just under a quantile of the losses, which makes the share that it keeps unbiased.
/// Tied losses stay or go together.
pub(crate) fn next_cut(losses: &mut [f64], keep: f64, goal: f64) -> Option<f64> {
    let rank = (keep * losses.len() as f64) as usize;
    let quantile = *losses.select_nth_unstable_by(rank, f64::total_cmp).1;
    let below = losses.iter().filter(|&&loss| loss < quantile).count();
    let any_above = losses.iter().any(|&loss| loss > quantile);
    match below {
        _ if quantile <= goal => Some(goal),
        // A cut at the tie comes first, so that few particles need not stand for the rest yet.
        _ if any_above && 4 * below <= rank => Some(quantile),
        0 => None,
        _ => Some(quantile.next_down().max(goal)),
    }
}

impl Smc<'_> {
    pub(super) fn lowest_loss(&self) -> f64 {
        self.parts.scores.iter().fold(f64::INFINITY, |lowest, score| lowest.min(score.loss))
    }

    /// The next power or cut, for a population with some finite loss. There is none on a plateau.
    pub(super) fn next_level(&self, scratch: &mut Scratch<'_>) -> Option<f64> {
        match self.potential() {
            Potential::Tempered(power) => Some(self.next_power(power, scratch)),
            Potential::Cut(_) => {
                let (settings, losses) = (self.parts.settings[0], &mut *scratch.buffers.sorted);
                losses
                    .iter_mut()
                    .zip(&*self.parts.scores)
                    .for_each(|(slot, score)| *slot = score.loss);
                next_cut(losses, settings.keep, settings.goal)
            }
        }
    }

    /// The power at which the effective size is `keep` of the particles that have any likelihood.
    fn next_power(&self, power: f64, scratch: &mut Scratch<'_>) -> f64 {
        let (settings, lowest) = (self.parts.settings[0], self.lowest_loss());
        let losses = self.parts.scores.iter().map(|score| score.loss - lowest);
        let (alive, widest) = losses
            .filter(|gap| gap.is_finite())
            .fold((0.0, 0.0_f64), |(alive, widest), gap| (alive + 1.0, widest.max(gap)));
        let mut is_gentle =
            |rise: f64| self.tempered_weights(rise, scratch).1 >= settings.keep * alive;
        if power == settings.goal || is_gentle(settings.goal - power) {
            return settings.goal;
        }
        // Bisection of the logarithm, since a first rise may be anything down to 1e-300.
        let (mut low, mut high) = (log(0.01) - log(widest), log(settings.goal - power));
        while high - low > 0.02 {
            let middle = 0.5 * (low + high);
            *if is_gentle(exp(middle)) { &mut low } else { &mut high } = middle;
        }
        (power + exp(low)).max(power.next_up()).min(settings.goal)
    }

    /// Writes the weights for a rise in the power, and returns their sum and effective size.
    fn tempered_weights(&self, rise: f64, scratch: &mut Scratch<'_>) -> (f64, f64) {
        let (lowest, buffers) = (self.lowest_loss(), &mut scratch.buffers);
        for (log_weight, score) in buffers.sorted.iter_mut().zip(&*self.parts.scores) {
            *log_weight = Potential::Tempered(rise).log_factor(score.loss - lowest);
        }
        let totals = exponentiate(scratch.level, buffers.sorted, 0.0, buffers.weights);
        (totals.sum, totals.effective())
    }

    /// Writes each particle's weight for the next level, scaled so that the largest is 1. Returns
    /// the log of their mean before that scaling, and their sum after it.
    pub(super) fn weigh(&self, level: f64, scratch: &mut Scratch<'_>) -> (f64, f64) {
        let (log_scale, total) = match self.potential() {
            Potential::Tempered(power) => (
                (power - level) * self.lowest_loss(),
                self.tempered_weights(level - power, scratch).0,
            ),
            Potential::Cut(_) => {
                for (weight, score) in scratch.buffers.weights.iter_mut().zip(&*self.parts.scores) {
                    *weight = f64::from(Potential::Cut(level).admits(score.loss));
                }
                (0.0, scratch.buffers.weights.iter().sum())
            }
        };
        (log_scale + log(total / self.shape.particles() as f64), total)
    }
}
