//! Warming up on a likelihood that is estimated, with noise that the caller measures and controls.

use super::Mcmc;
use super::schedule::Stage;
use crate::Level;
use crate::math::normal;
use crate::moves::StepSize;

/// Up to this noise, a short step is accepted often enough for scouting to work.
const HARMLESS: f64 = 0.7;

impl Mcmc<'_> {
    /// The share of warm-up that every chain has done, unless some chain has left it.
    pub(crate) fn warmed(&self) -> Option<f64> {
        let warmup = self.parts.settings[0].warmup;
        let done = self.parts.chains.iter().map(|chain| chain.iterations);
        (done.clone().max()? < warmup).then(|| done.min().unwrap_or(0) as f64 / warmup as f64)
    }

    /// Writes a chain's present point.
    pub(crate) fn locate(&mut self, level: Level, chain: usize, x: &mut [f64]) {
        self.walker(level, chain, 0).0.locate(x);
    }

    /// Gives a chain another estimate at its point, which only warm-up can afford.
    pub(crate) fn reestimate(&mut self, chain: usize, log_likelihood: f64) {
        self.parts.walkers[chain * self.shape.temperatures].score.loss = -log_likelihood;
    }

    /// Allows for log-likelihoods with this standard deviation. Call it before each batch.
    ///
    /// Noise caps the acceptance rate however short the step, so adaptation would shrink steps to
    /// nothing. The rate to aim at becomes that of the best noiseless step on a Gaussian, given the
    /// noise. While a chain scouts, its estimate also decays, so that a lucky one cannot hold it.
    pub(crate) fn allow_for_noise(&mut self, noise: f64) {
        let half_step = normal::quantile(0.5 * StepSize::best_rate(self.shape.parameters));
        let rate = 2.0 * normal::cdf(-libm::sqrt(half_step * half_step + 0.5 * noise * noise));
        let (parts, rungs) = (&mut self.parts, self.shape.temperatures);
        parts.settings[0].acceptance = rate.max(0.01);
        for (chain, walker) in parts.chains.iter().zip(parts.walkers.iter_mut().step_by(rungs)) {
            if parts.settings[0].stage(chain) < Stage::Refine {
                walker.score.loss += 0.6 * (noise - HARMLESS).max(0.0);
            }
        }
    }
}
