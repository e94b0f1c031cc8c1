//! Choosing among models by their shares of the accepted runs.

use super::neighbours::Neighbours;
use super::{Check, Finding, Test, least};
use crate::abc::table::Table;
use crate::error::check_length;
use crate::math::{gamma::beta_quantile_logit, logistic};
use crate::real::check_positive;
use crate::{Result, Workspace, ensure};

/// Failures matter if they move a probability by more than this.
const MATTERS: f64 = 0.05;
/// The most pseudo-observed data sets from each model, and the fewest that give a verdict.
const TRIALS: (usize, usize) = (200, 20);
/// A model that is recognised less often than this is confused with the others.
const RECOGNISED: f64 = 0.7;

/// How one model fared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Chance {
    /// Its runs, failures included.
    pub runs: u64,
    /// Its runs that failed.
    pub failed: u64,
    /// Its runs among the draws.
    pub accepted: u64,
    /// Its posterior probability, when each model is taken given that it does not fail.
    pub probability: f64,
    /// The start of that probability's 95% Monte Carlo interval.
    pub lower: f64,
    /// Its end.
    pub upper: f64,
    /// Its Bayes factor over the likeliest model, on the same reading.
    pub bayes_factor: f64,
    /// Its posterior probability if a failed run is an outcome that does not match the data.
    pub if_mismatch: f64,
}

impl Table<'_> {
    /// Each model's prior weight, over the largest.
    fn model_weights<'a>(&self, weights: Option<&'a [f64]>) -> Result<impl Fn(usize) -> f64 + 'a> {
        let models = self.shape.models;
        ensure!(models > 1, State, "the table has one model, so there is no choice to make");
        check_length("weights", weights.map_or(models, <[f64]>::len), models)?;
        check_positive("weights", weights.unwrap_or_default())?;
        let largest = weights.unwrap_or_default().iter().copied().fold(0.0, f64::max);
        Ok(move |model: usize| weights.map_or(1.0, |weights| weights[model] / largest))
    }

    /// Writes each model's chance. `weights` are their prior probabilities up to a constant, and
    /// equal by default, however many runs each has.
    pub fn choose(&self, weights: Option<&[f64]>, chances: &mut [Chance]) -> Result<Check> {
        let (weight, kept) = (self.model_weights(weights)?, self.accepted().len());
        self.check_read()?;
        check_length("chances", chances.len(), self.shape.models)?;
        ensure!(kept > 0, State, "no run was accepted, so there is nothing to choose by");
        for (chance, &[runs, failed]) in chances.iter_mut().zip(&*self.parts.tallies) {
            *chance = Chance { runs, failed, ..Chance::default() };
        }
        self.accepted().for_each(|run| chances[self.model(run)].accepted += 1);
        // What each accepted run of a model is worth.
        let worth = |model: usize| {
            let [runs, failed] = self.parts.tallies[model];
            if runs > failed { weight(model) / (runs - failed) as f64 } else { 0.0 }
        };
        let (mut total, mut other_total) = (0.0, 0.0);
        for (model, chance) in chances.iter_mut().enumerate() {
            chance.probability = worth(model) * chance.accepted as f64;
            chance.if_mismatch = weight(model) * chance.accepted as f64 / chance.runs as f64;
            (total, other_total) = (total + chance.probability, other_total + chance.if_mismatch);
        }
        let best = least(chances.iter().map(|chance| -chance.probability)).unwrap_or_default();
        for model in 0..chances.len() {
            let rivals = || chances.iter().enumerate().filter(|rival| rival.0 != model);
            let count = |chance: &Chance| chance.accepted as f64 + 0.5;
            let rest = rivals().map(|(at, chance)| worth(at) * count(chance)).sum::<f64>()
                / rivals().map(|rival| count(rival.1)).sum::<f64>();
            // Jeffreys' interval for its share of the draws, carried to the odds.
            let (own, others) =
                (count(&chances[model]), kept as f64 + 1.0 - count(&chances[model]));
            let end =
                |p| logistic(beta_quantile_logit(own, others, p) + libm::log(worth(model) / rest));
            let chance = &mut chances[model];
            chance.bayes_factor = (chance.probability / weight(model)) / (-best.1 / weight(best.0));
            chance.probability /= total;
            chance.if_mismatch /= other_total;
            chance.lower = end(0.025).min(chance.probability);
            chance.upper = end(0.975).max(chance.probability);
        }
        let top = chances[best.0];
        let changed = |chance: &Chance| {
            (chance.probability - chance.if_mismatch).abs() > MATTERS
                || chance.failed == chance.runs
        };
        let mut rivals = chances.iter().enumerate().filter(|rival| rival.0 != best.0);
        let finding = if chances.iter().any(changed) {
            Finding::FailuresMatter
        } else if rivals.any(|rival| rival.1.upper >= top.lower) {
            Finding::Undecided
        } else {
            Finding::Passed
        };
        Ok(Check {
            finding,
            worst: best.0,
            statistic: top.probability,
            ..Check::new(Test::Choice, kept)
        })
    }

    /// Chooses a model for runs of the pilot, each left out in turn. Column `m` of `matrix` gets
    /// the shares of model `m`'s runs that were given to each model, or NaN if the pilot has none.
    pub fn confusion(
        &self,
        work: &mut Workspace<'_>,
        weights: Option<&[f64]>,
        matrix: &mut [f64],
    ) -> Result<Check> {
        let (weight, models) = (self.model_weights(weights)?, self.shape.models);
        check_length("matrix", matrix.len(), models * models)?;
        let (room, work) = self.room(work)?;
        let held = &self.parts.pilot[..self.state().in_pilot as usize];
        let model_of = |entry| self.model(self.piloted(entry));
        let (ones, rest) = room.spare.split_at_mut(room.spare.len() / 2);
        let (sizes, scores) = (&mut rest[..models], &mut room.x[..models]);
        ones.fill(1.0);
        sizes.fill(0.0);
        held.iter().for_each(|&entry| sizes[model_of(entry)] += 1.0);
        // The table's own share, unless that leaves the rarest model hardly any neighbours.
        let rarest = sizes.iter().copied().filter(|&size| size > 0.0).fold(f64::MAX, f64::min);
        let own = self.acceptable() as f64 / self.sound() as f64;
        let count = (own.max((20.0 / rarest).min(0.25)) * held.len() as f64) as usize;
        let mut neighbours = Neighbours {
            level: work.level,
            distance: self.distance(),
            held,
            features: self.features(work.level, (self.parts.pilot_runs, held.len()), room.features),
            ones: &ones[..self.shape.features()],
            distances: room.distances,
            entries: room.entries,
        };
        for (truth, column) in matrix.chunks_exact_mut(models).enumerate() {
            column.fill(0.0);
            for &centre in held.iter().filter(|&&entry| model_of(entry) == truth).take(TRIALS.0) {
                work.watch.reach(truth, models)?;
                scores.fill(0.0);
                let near = neighbours.of(centre, count.max(1), (0.0, f64::MAX));
                near.iter().for_each(|&entry| scores[model_of(entry)] += 1.0);
                for (model, score) in scores.iter_mut().enumerate() {
                    *score *= weight(model) / (sizes[model] - f64::from(model == truth)).max(1.0);
                }
                let top = scores.iter().copied().fold(0.0, f64::max);
                let tied = scores.iter().filter(|&&score| score == top).count() as f64;
                column
                    .iter_mut()
                    .zip(&*scores)
                    .for_each(|(sum, &s)| *sum += f64::from(s == top) / tied);
            }
            column.iter_mut().for_each(|sum| *sum /= sizes[truth].min(TRIALS.0 as f64));
        }
        let (worst, statistic) =
            least(matrix.iter().step_by(models + 1).map(|share| share.max(0.0)))
                .unwrap_or_default();
        let finding = match statistic < RECOGNISED {
            _ if sizes.iter().any(|&size| size < TRIALS.1 as f64) => Finding::TooFew,
            true => Finding::Confused,
            false => Finding::Passed,
        };
        let trials = (sizes[worst] as usize).min(TRIALS.0);
        Ok(Check { finding, worst, statistic, ..Check::new(Test::Confusion, trials) })
    }
}
