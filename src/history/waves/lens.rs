//! One wave's view of one output: its emulators, with the goal and the rule.

use super::block::CheckRecord;
use super::{Goal, Options, Results, Shape};
use crate::dist::{Dist, Family};
use crate::gp::{Gp, Tile};
use crate::linalg::{Row, TILE};
use crate::math::normal;
use crate::{Level, Result, ensure};
use libm::{exp, sqrt};

/// An input as the emulators see it: on a log scale if its prior spans orders of magnitude.
pub(super) fn coordinate(prior: &Dist, x: f64) -> f64 {
    match (prior.family(), prior.parameters()) {
        (Family::LogUniform | Family::LogNormal | Family::InverseGamma, _) => libm::log(x),
        (Family::StudentT, &[_, location, scale]) => libm::asinh((x - location) / scale),
        _ => x,
    }
}

/// Scratch for predictions from any of a study's emulators.
pub(super) const fn tile_words(shape: Shape) -> usize {
    Tile::<f64>::words(shape.emulator(shape.stages() - 1))
}

pub(super) struct Lens<'m> {
    pub gp: Gp<'m>,
    noise: Option<Gp<'m>>,
    pub check: CheckRecord,
    /// The whole factor on the emulator's standard deviations.
    pub widening: f64,
    pub goal: Goal,
    options: Options,
}

/// What a wave believes of an output at a point.
#[derive(Clone, Copy, Default)]
pub(super) struct Belief {
    /// The latent mean.
    pub mean: f64,
    /// The latent standard deviation, widened; 0 until it has been found.
    pub sd: f64,
    /// The median, in the user's units.
    pub median: f64,
    /// The standard deviation of everything but the emulator's error.
    pub tolerance: f64,
}

impl<'m> Results<'m> {
    /// Writes the emulators' coordinates of the columns of `x`.
    pub(super) fn place(&self, x: &[f64], places: &mut [f64]) {
        for (input, prior) in self.priors().enumerate() {
            let pairs = places.iter_mut().zip(x).skip(input).step_by(self.shape.dim);
            pairs.for_each(|(place, &x)| *place = coordinate(&prior, x));
        }
    }

    pub(super) fn record(&self, wave: usize, output: usize) -> CheckRecord {
        self.parts.checks[wave * self.shape.outputs + output]
    }

    /// `None` if the wave skipped this output.
    pub(super) fn lens(&self, wave: usize, output: usize) -> Result<Option<Lens<'m>>> {
        let (Self { shape, options, .. }, check) = (*self, self.record(wave, output));
        if !check.verdict().is_used() {
            return Ok(None);
        }
        let words = shape.slot_words(wave);
        let slot = &self.parts.emulators[shape.words_before(wave) + output * words..][..words];
        let (signal, noise) = slot.split_at(shape.emulator(wave).block_words::<f64>());
        let gp = Gp::view(signal)?;
        let noise = (check.has_noise_emulator != 0).then(|| Gp::view(noise)).transpose()?;
        let sound = gp.shape() == shape.emulator(wave)
            && noise.is_none_or(|noise| noise.shape() == shape.noise(wave));
        ensure!(sound, State, "the study's block has been overwritten");
        let widening = check.widening * self.parts.waves[wave].caution;
        Ok(Some(Lens { gp, noise, check, widening, goal: self.goals()[output], options }))
    }

    /// The last wave's that did not skip this output.
    pub(super) fn latest_lens(&self, output: usize) -> Result<Option<Lens<'m>>> {
        let used = self.waves().rfind(|&wave| self.record(wave, output).verdict().is_used());
        used.map_or(Ok(None), |wave| self.lens(wave, output))
    }
}

impl Lens<'_> {
    /// The same emulators, with another goal.
    pub fn aimed_at(&self, goal: Goal) -> Self {
        Self { goal, ..*self }
    }

    /// Beliefs about up to 24 points, as yet without the emulator's uncertainty.
    pub fn glance<'x>(
        &self,
        level: Level,
        memory: &mut [u64],
        points: impl ExactSizeIterator<Item = &'x [f64]> + Clone,
    ) -> [Belief; TILE] {
        let mut mean_of =
            |gp: &Gp<'_>| gp.tile_mean(level, &mut Tile::carve(memory, gp.shape()), points.clone());
        let log_noise: Option<Row<f64>> = self.noise.as_ref().map(&mut mean_of);
        let (means, restore) = (mean_of(&self.gp), self.gp.restorer());
        let (steady, mut beliefs) =
            (self.goal.tolerance(sqrt(self.check.noise)), [Belief::default(); TILE]);
        for (lane, belief) in beliefs.iter_mut().enumerate().take(points.len()) {
            let noisy = |logs: &Row<f64>| sqrt(self.check.noise) * exp(0.5 * logs[lane]);
            let tolerance =
                log_noise.as_ref().map_or(steady, |logs| self.goal.tolerance(noisy(logs)));
            *belief =
                Belief { mean: means[lane], sd: 0.0, median: restore(means[lane]), tolerance };
        }
        beliefs
    }

    /// Adds the uncertainty to the beliefs that [`Self::glance`] has just given.
    pub fn doubt(&self, level: Level, memory: &mut [u64], beliefs: &mut [Belief]) {
        let mut tile = Tile::carve(memory, self.gp.shape());
        let variances = self.gp.tile_variance(level, &mut tile, beliefs.len(), self.gp.runs());
        for (belief, variance) in beliefs.iter_mut().zip(variances) {
            belief.sd = self.widening * sqrt(variance + self.gp.unexplained() + self.gp.jitter());
        }
    }

    /// Shows `visit` the whole belief about each column of `places`.
    pub fn each(
        &self,
        level: Level,
        memory: &mut [u64],
        places: &[f64],
        visit: &mut dyn FnMut(usize, &Belief),
    ) {
        let dim = self.gp.shape().dim;
        for (first, places) in (0..).step_by(TILE).zip(places.chunks(TILE * dim)) {
            let beliefs =
                &mut self.glance(level, memory, places.chunks_exact(dim))[..places.len() / dim];
            self.doubt(level, memory, beliefs);
            (first..).zip(&*beliefs).for_each(|(point, belief)| visit(point, belief));
        }
    }

    /// The standard deviation in the user's units, on one side: that of a normal distribution with
    /// the same quantile at the cutoff.
    pub fn sd_towards(&self, belief: &Belief, side: f64) -> f64 {
        if belief.sd == 0.0 || !self.gp.is_skewed() {
            return belief.sd;
        }
        let cutoff = self.options.cutoff;
        let quantile = self.gp.restorer()(belief.mean + (cutoff * belief.sd).copysign(side));
        (quantile - belief.median).abs() / cutoff
    }

    /// The goal as this wave applies it.
    pub fn aim(&self) -> Goal {
        Goal { lower: self.check.lower, upper: self.check.upper, ..self.goal }
    }

    /// The implausibility, which never rises with the belief's `sd`.
    pub fn score(&self, belief: &Belief) -> f64 {
        let gap = self.aim().shortfall(belief.median);
        let score = self.options.scoring.score(gap, belief.tolerance, self.sd_towards(belief, gap));
        // An emulator that overflows rules nothing out.
        if score.is_nan() { 0.0 } else { score }
    }

    /// The ends of the match band on the latent scale, from the mean.
    pub fn band(&self, belief: &Belief) -> [f64; 2] {
        let band = self.goal.widened(self.options.cutoff * belief.tolerance);
        band.map(|end| self.gp.latent_of(end) - belief.mean)
    }
}

/// The probability that a centred normal falls in a band.
pub(super) fn chance([lower, upper]: [f64; 2], sd: f64) -> f64 {
    // Both ends are taken to the lower tail, where small probabilities keep their digits.
    let (near, far) = if lower > 0.0 { (-lower, -upper) } else { (upper, lower) };
    let chance = normal::cdf(near / sd) - normal::cdf(far / sd);
    if chance.is_nan() { f64::from(lower <= 0.0 && upper >= 0.0) } else { chance }
}
