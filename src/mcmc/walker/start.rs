//! Single points that are not steps of a move: a chain's start, and draws from the prior.

use super::hamiltonian::Extras;
use super::{Ground, Vectors, Walker, phase, values};
use crate::mcmc::Metric;
use crate::target::Score;

/// The points that a chain tries before it gives up.
pub(in crate::mcmc) const TRIES: u64 = 1000;
/// A start is absurd if one nearer the centre has a log density that is higher by this.
const ABSURD: f64 = 100.0;

impl Walker<'_> {
    /// Proposes its first point.
    pub fn seek(&mut self) {
        let (ground, dim, unit) =
            (self.ground, self.shape.parameters, self.shape.metric == Metric::Unit);
        let given = self.settings.given_starts != 0;
        let Vectors { position, trial, scale, .. } = self.named();
        scale.copy_from_slice(ground.widths());
        if unit {
            values(scale, dim).fill(1.0);
        }
        if given {
            trial.copy_from_slice(position);
        } else {
            position.copy_from_slice(ground.centre());
            self.draw_from_prior();
        }
        self.state.phase = phase::SEEK;
    }

    /// Makes the trial a draw from the prior.
    pub(super) fn draw_from_prior(&mut self) {
        let (level, ground, dim) = (self.level, self.ground, self.shape.parameters);
        let mut stream = self.random(|stream| stream.branch(u64::MAX));
        self.random(|stream| *stream = stream.skip(dim as u64 + 1));
        let trial = values(self.named().trial, dim);
        ground.prior.draws(level, &mut stream, trial);
        for (prior, x) in ground.prior.marginals().zip(trial) {
            // An integer owns an interval, over which its coordinate is uniform.
            let within = if prior.is_discrete() { stream.uniform::<f64>() - 0.5 } else { 0.0 };
            *x = Ground::coordinate(ground.method, &prior, *x) + within;
        }
    }

    /// Moves the trial towards the prior's centre, to this share of its distance.
    fn retreat(&mut self, share: f64) {
        let centre = self.ground.centre().as_flattened();
        for (trial, centre) in self.named().trial.as_flattened_mut().iter_mut().zip(centre) {
            *trial = centre + share * (*trial - centre);
        }
    }

    /// The trial's score. For NUTS it leaves the gradient where [`Self::adopt`] finds it.
    fn score_trial(&mut self, answers: &[f64]) -> Score {
        if self.shape.is_nuts() {
            let score = self.read_gradient(answers);
            return if self.count_failure(answers) { Score::OUTSIDE } else { score };
        }
        *self.failed += u64::from(answers[0].is_nan());
        Score { log_prior: self.state.trial_prior, loss: -answers[0] }
    }

    /// Moves to the trial.
    pub(super) fn adopt(&mut self, score: Score) {
        (self.state.score, self.state.moved) = (score, 1);
        let is_nuts = self.shape.is_nuts();
        let Vectors { position, slope, trial, rest, .. } = self.named();
        position.copy_from_slice(trial);
        if is_nuts {
            slope.copy_from_slice(Extras::of(rest, trial.len()).trial_slope);
        }
    }

    pub(super) fn absorb_point(&mut self, answers: &[f64]) {
        let (score, given) = (self.score_trial(answers), self.settings.given_starts != 0);
        let possible = score.loss.is_finite() && score.log_prior.is_finite();
        self.state.count += 1;
        match self.state.phase {
            phase::REFRESH => {
                // Its own score stands, whatever the model says the second time.
                self.adopt(self.state.score);
                self.begin_trajectory();
            }
            phase::DRAW => {
                let change = (score.loss - self.state.score.loss).abs();
                if possible && change > 0.0 {
                    self.chain.changes[0] += 1.0;
                    self.chain.changes[1] += libm::log(change);
                }
                if possible {
                    self.adopt(score);
                }
                self.state.phase = phase::DONE;
            }
            phase::SEEK if !possible && (given || self.state.count >= TRIES) => {
                self.state.phase = phase::LOST;
            }
            phase::SEEK if !possible => {
                self.draw_from_prior();
                // Every other try is nearer the centre, for a model that overflows further out.
                if self.state.count % 2 == 1 {
                    self.retreat(libm::ldexp(1.0, -((self.state.count % 32) as i32)));
                }
            }
            phase::SEEK if given || self.is_hottest() => {
                self.adopt(score);
                self.settle();
            }
            phase::RETREAT
                if self.potential().log_ratio(self.state.score, score) <= ABSURD
                    || self.state.count > 2 * TRIES =>
            {
                self.settle();
            }
            _ => {
                self.adopt(score);
                self.retreat(0.25);
                self.state.phase = phase::RETREAT;
            }
        }
    }

    fn settle(&mut self) {
        self.state.phase = phase::READY;
        if !self.shape.is_nuts() {
            self.prepare_sweeps();
        }
    }
}
