//! Non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet, 2022).
//!
//! Even and odd pairs of neighbours take turns to swap, so a state keeps its direction along the
//! ladder until a swap is refused. Warm-up spaces the rungs so that all pairs refuse equally often.

use super::Mcmc;
use super::schedule::Stage;
use super::walker::{self, State};
use crate::linalg::panels;
use crate::math::{expm1, log1p};
use crate::moves::chance;
use crate::rng::Stream;

/// The range of powers to start with, before the prior's spread of losses is known.
const FIRST_RANGE: f64 = 100.0;

/// Sets the powers from the heights. They are evenly spaced in `ln(power + 1 / spread)`, which
/// suits a Gaussian likelihood however much narrower than the prior it is.
fn set_powers(rungs: &mut [State], top: f64, spread: f64) {
    let range = (top * spread).clamp(1e-3, 1e30);
    for rung in &mut rungs[1..] {
        rung.power = top * expm1(rung.height * log1p(range)) / range;
    }
    rungs[0].power = top;
}

/// Spaces a new chain's rungs evenly, from the posterior down.
pub(super) fn erect(rungs: &mut [State], top: f64) {
    let gaps = (rungs.len() - 1).max(1) as f64;
    for (index, rung) in rungs.iter_mut().enumerate() {
        rung.height = 1.0 - index as f64 / gaps;
    }
    set_powers(rungs, top, FIRST_RANGE / top);
}

/// Moves the heights to equal shares of the refusals, taken as even between neighbours.
fn respace(rungs: &mut [State]) {
    let gaps = rungs.len() - 1;
    let mean = rungs[..gaps].iter().map(|rung| rung.refusals).sum::<f64>() / gaps as f64;
    if !mean.is_normal() {
        return;
    }
    // The floor keeps the rungs distinct, and damps the noise of a short window.
    let (floor, mut heights) = (0.2 * mean, [0.0; super::MAX_TEMPERATURES]);
    let (mut pair, mut passed) = (0, 0.0);
    for (index, height) in heights.iter_mut().enumerate().take(gaps) {
        let wanted = index as f64 * (mean + floor);
        while pair + 1 < gaps && passed + rungs[pair].refusals + floor < wanted {
            (pair, passed) = (pair + 1, passed + rungs[pair].refusals + floor);
        }
        let share = (wanted - passed) / (rungs[pair].refusals + floor);
        *height = rungs[pair].height + share * (rungs[pair + 1].height - rungs[pair].height);
    }
    rungs.iter_mut().zip(heights).for_each(|(rung, height)| rung.height = height);
}

impl Mcmc<'_> {
    /// Offers this iteration's swaps, and adapts the ladder if a window has ended.
    pub(super) fn swap(&mut self, chain: usize) {
        let (count, parts) = (self.shape.temperatures, &mut self.parts);
        let (settings, progress) = (&parts.settings[0], &mut parts.chains[chain]);
        let width = panels(self.shape.parameters);
        let (each, stage) = (walker::vectors(self.shape) * width, settings.stage(progress));
        let rungs = &mut parts.walkers[chain * count..][..count];
        let vectors = &mut parts.vectors[chain * count * each..][..count * each];
        rungs[count - 1].from_prior = 1;
        if progress.iterations == settings.warmup {
            rungs.iter_mut().for_each(|rung| rung.refusals = 0.0);
        }
        // Every pair's chance is counted before any of them swaps.
        let log_ratio = |cold: &State, hot: &State| {
            (cold.power - hot.power) * (cold.score.loss - hot.score.loss)
        };
        for pair in 0..count - 1 {
            rungs[pair].refusals += 1.0 - chance(log_ratio(&rungs[pair], &rungs[pair + 1]));
        }
        for pair in (progress.iterations as usize % 2..count - 1).step_by(2) {
            let (colder, hotter) = rungs.split_at_mut(pair + 1);
            let (cold, hot) = (&mut colder[pair], &mut hotter[0]);
            let mut stream = Stream::from_words(cold.stream);
            if crate::moves::accept(log_ratio(cold, hot), &mut stream) {
                core::mem::swap(&mut cold.score, &mut hot.score);
                core::mem::swap(&mut cold.from_prior, &mut hot.from_prior);
                let (colder, hotter) = vectors[pair * each..].split_at_mut(each);
                colder[..2 * width].swap_with_slice(&mut hotter[..2 * width]);
            }
            cold.stream = stream.to_words();
        }
        let arrived = core::mem::take(&mut rungs[0].from_prior) != 0;
        progress.trips += u64::from(arrived && stage == Stage::Sample);

        if stage < Stage::Tune && progress.iterations + 1 == progress.window[1] {
            if stage > Stage::Search {
                respace(rungs);
            }
            let [changes, logs] = progress.changes;
            let spread = if changes > 0.0 { libm::exp(logs / changes) } else { 0.0 };
            set_powers(rungs, settings.power, spread);
            rungs.iter_mut().for_each(|rung| rung.refusals = 0.0);
        }
    }
}
