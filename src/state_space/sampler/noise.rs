//! Measuring the noise of a log-likelihood, from pairs of filters at the same parameters.

use super::Sampler;

/// A pair counts as this far apart at most, and so does one that holds a dead filter.
const WIDEST_GAP: f64 = 8.0;
/// One measurement multiplies the particles by no more than this.
pub(super) const MOST_GROWTH: f64 = 8.0;

impl Sampler<'_> {
    /// Sets the noise from the answers of the probes, and returns its variance. The mean gap is used
    /// because a log-likelihood's lower tail is long, and does little harm.
    pub(super) fn measure_noise(&mut self) -> f64 {
        let state = &mut self.parts.state[0];
        let answers = &self.parts.answers[..state.queued as usize];
        let pairs = answers.as_chunks::<2>().0;
        let gaps: f64 = pairs.iter().map(|[a, b]| (a - b).abs().min(WIDEST_GAP)).sum();
        state.noise = 0.5 * libm::sqrt(core::f64::consts::PI) * gaps / pairs.len().max(1) as f64;
        state.mortal |= u64::from(answers.iter().any(|answer| !answer.is_finite()));
        state.noise * state.noise
    }

    /// Multiplies the particles by about `factor`, within their limits. Says if that changed them.
    pub(super) fn scale_particles(&mut self, factor: f64) -> bool {
        let (least, state) = (self.parts.settings[0].particles, &mut self.parts.state[0]);
        let wanted = (state.particles as f64 * factor.min(MOST_GROWTH)) as u64;
        // Whole vectors waste no lanes.
        let count = wanted.next_multiple_of(8).clamp(least, self.shape.most_particles as u64);
        let changed = count != core::mem::replace(&mut state.particles, count);
        state.mortal &= u64::from(!changed);
        changed
    }
}
