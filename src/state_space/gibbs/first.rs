//! Noticing that the first state depends on the parameters, when the moves have no density for it.
//!
//! If it does not, two sweeps' first draws have one law, so in each pair of them either is as likely
//! to be the higher, or the farther out. Likelihood ratios against that multiply into a martingale.

use super::{ParticleGibbs, Update};
use libm::{exp, log, log1p, sqrt};

/// By Ville's inequality, the log of the martingale passes this by chance once in a million runs.
pub(super) const PROOF: f64 = 13.9;

/// The likelihood ratio of these gaps' signs, for a coin with this lean either way over a fair one.
fn ratio(lean: f64, gaps: impl Iterator<Item = f64>) -> f64 {
    let (up, down) = gaps.fold((0.0, 0.0), |(up, down), gap| {
        (up + f64::from(gap > 0.0), down + f64::from(gap < 0.0))
    });
    let (more, less) = (log1p(lean), log1p(-lean));
    0.5 * (exp(up * more + down * less) + exp(up * less + down * more))
}

impl ParticleGibbs<'_> {
    /// Compares the answers to `Initialise` with the next chain's of the last sweep. Only every other
    /// sweep does so, so that no draw is used twice.
    pub(super) fn compare_first_states(&mut self) {
        let (shape, parts) = (self.shape, &mut self.parts);
        let state = &mut parts.state[0];
        let unweighed = state.update == Update::Moves as u64 && !state.has_first_density();
        let due = state.done % 2 == 1 && parts.failures[0].latest == 0;
        if !(unweighed && due && shape.parameters > 0 && state.dependence < PROOF) {
            return;
        }
        let (dim, free) = (shape.states, shape.particles - 1);
        let lean = 0.5 / sqrt(free as f64);
        for (chain, new) in parts.output.chunks_exact(free * dim).take(shape.chains).enumerate() {
            let old = &parts.cloud[(chain + 1) % shape.chains * shape.size().cloud()..];
            let of_axis = |axis: usize| {
                let pairs = || new.iter().zip(old).skip(axis).step_by(dim);
                let middle = pairs().map(|(a, b)| a + b).sum::<f64>() / (2 * free) as f64;
                ratio(lean, pairs().map(|(a, b)| a - b))
                    + ratio(lean, pairs().map(|(a, b)| (a - middle).abs() - (b - middle).abs()))
            };
            let mean = (0..dim).map(of_axis).sum::<f64>() / (2 * dim) as f64;
            state.dependence = (state.dependence + log(mean)).min(PROOF);
        }
    }
}
