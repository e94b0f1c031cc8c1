//! One parameter's draws, and the figures that come from them.

use super::halves::{Halves, mean};
use super::ranks::{self, key, value};
use super::{Scratch, Shape, Summary};
use crate::Level;
use crate::linalg::vector::{all_finite, dot};
use crate::math::{gamma::beta_quantile_logit, logistic, normal};

/// Shorter chains have halves with no variance to compare.
const SHORTEST: usize = 4;

/// The finite draws of one parameter, in the order of the chains and in order of size.
pub(super) struct Series<'a, 's> {
    level: Level,
    shape: Shape,
    scratch: &'a mut Scratch<'s>,
}

impl<'a, 's> Series<'a, 's> {
    /// Takes the first value of each column of `x`, unless one is not finite.
    pub fn gather(
        level: Level,
        shape: Shape,
        x: &[f64],
        scratch: &'a mut Scratch<'s>,
    ) -> Option<Self> {
        let (half, Shape { dim, length, chains, interleaved }) = (shape.half(), shape);
        let (across, along) = if interleaved { (dim, dim * chains) } else { (dim * length, dim) };
        let (halves, middles) = scratch.values.split_at_mut(shape.split_draws());
        for (index, part) in halves.chunks_exact_mut(half.max(1)).enumerate() {
            let start = index / 2 * across + index % 2 * (length - half) * along;
            part.iter_mut().zip(x[start..].iter().step_by(along)).for_each(|(to, x)| *to = *x);
        }
        for (chain, middle) in middles.iter_mut().enumerate() {
            *middle = x[chain * across + half * along];
        }
        if !all_finite(level, scratch.values) {
            return None;
        }
        for ((entry, &value), place) in scratch.sorted.iter_mut().zip(&*scratch.values).zip(0..) {
            *entry = [key(value), place];
        }
        scratch.sorted.sort_unstable_by_key(|entry| entry[0]);
        Some(Self { level, shape, scratch })
    }

    fn at_rank(&self, rank: usize) -> f64 {
        value(self.scratch.sorted[rank.min(self.shape.draws() - 1)])
    }

    /// Interpolates between order statistics, as R and NumPy do by default.
    pub fn quantile(&self, p: f64) -> f64 {
        let place = p * (self.shape.draws() - 1) as f64;
        let (below, above) = (self.at_rank(place as usize), self.at_rank(place as usize + 1));
        let share = place - libm::floor(place);
        ((1.0 - share) * below + share * above).clamp(below, above)
    }

    /// Half the width of the quantile's central 68% interval.
    pub fn quantile_error(&mut self, p: f64) -> f64 {
        let (size, draws) = (self.quantile_size(p), self.shape.draws() as f64);
        if size.is_nan() {
            return size;
        }
        let [low, high] = [-1.0, 1.0].map(|z| {
            let logit = beta_quantile_logit(size * p + 1.0, size * (1.0 - p) + 1.0, normal::cdf(z));
            logistic(logit) * draws - 1.0
        });
        0.5 * self.at_rank(libm::ceil(high) as usize) - 0.5 * self.at_rank(low as usize)
    }

    /// The effective size of the indicator of a draw at or below a quantile.
    fn quantile_size(&mut self, p: f64) -> f64 {
        // Discrete draws can have their largest value there, and then only `below` varies.
        let cut = self.quantile(p).min(self.at_rank(usize::MAX).next_down());
        self.size_of(|value| f64::from(value <= cut))
    }

    /// The effective size of a function of the values.
    fn size_of(&mut self, function: impl Fn(f64) -> f64) -> f64 {
        if self.shape.length < SHORTEST {
            return f64::NAN;
        }
        let Scratch { values, series, spectrum, .. } = self.scratch;
        series.iter_mut().zip(&**values).for_each(|(to, &value)| *to = function(value));
        Halves::new(self.level, series, self.shape.half()).effective(spectrum)
    }

    /// The larger R-hat of the ranks and of the folded ranks, and the effective size of the ranks.
    fn rank_figures(&mut self) -> (f64, f64) {
        if self.shape.length < SHORTEST {
            return (f64::NAN, f64::NAN);
        }
        let Scratch { sorted, folded, scores, series, spectrum, .. } = self.scratch;
        let (half, mut kept) = (self.shape.half(), 0);
        for at in 0..sorted.len() {
            sorted[kept] = sorted[at];
            kept += usize::from(sorted[at][1] < series.len() as u64);
        }
        ranks::normalise(&sorted[..kept], scores, series);
        let bulk = Halves::new(self.level, series, half);
        let (rhat, size) = (bulk.rhat(), bulk.effective(spectrum));
        ranks::fold(&sorted[..kept], folded);
        ranks::normalise(folded, scores, series);
        (rhat.max(Halves::new(self.level, series, half).rhat()), size)
    }

    fn has_a_still_chain(&self) -> bool {
        let halves = &self.scratch.values[..self.shape.split_draws()];
        let mut chains = halves.chunks_exact((2 * self.shape.half()).max(1));
        chains.any(|chain| chain.iter().all(|&value| value == chain[0]))
    }

    pub fn summary(mut self) -> Summary {
        let [lower, median, upper] = [0.05, 0.5, 0.95].map(|p| self.quantile(p));
        let tails = [0.05, 0.95].map(|p| self.quantile_size(p));
        let (median_error, still) = (self.quantile_error(0.5), self.has_a_still_chain());
        // In units of half the range, fourth powers can neither overflow nor vanish.
        let unit = (0.5 * self.at_rank(usize::MAX) - 0.5 * self.at_rank(0)).max(f64::MIN_POSITIVE);
        let (values, draws) = (&mut *self.scratch.values, self.shape.draws() as f64);
        values.iter_mut().for_each(|value| *value = 2.0 * ((0.5 * *value - 0.5 * median) / unit));
        let shift = mean(values);
        values.iter_mut().for_each(|value| *value -= shift);
        let variance = dot(self.level, values, values) / draws;
        let excess = |value: f64| value * value - variance;
        let spread = values.iter().map(|&value| excess(value) * excess(value)).sum::<f64>() / draws;
        let sd = unit * libm::sqrt(variance * draws / (draws - 1.0));
        let mean_error = sd / libm::sqrt(self.size_of(|value| value));
        let sd_error = unit * libm::sqrt(spread / self.size_of(excess) / variance / 4.0);
        let (rhat, bulk_ess) = self.rank_figures();
        Summary {
            mean: median + unit * shift,
            sd,
            lower,
            median,
            upper,
            mean_error,
            sd_error,
            median_error,
            rhat,
            bulk_ess,
            tail_ess: tails[0].min(tails[1]),
            ..Summary::UNDEFINED
        }
        .judged(still)
    }
}
