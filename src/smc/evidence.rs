//! Two estimates of the log evidence, each with its error.
//!
//! The first is the product of the stages' mean weights. The second bridges the last stage's chains
//! and its fresh draws (Meng and Wong, 1996), so no error builds up in it over the stages. Either
//! error comes from each chain's effect on the estimate, allowing for chains that are related.

use super::Smc;
use super::chains::{Chain, Visit};
use crate::math::logistic;
use crate::memory::plain_record;
use crate::protocol::Ending;
use crate::target::Potential;
use libm::{log, sqrt};

/// The bridge leans on the fresh draws by these odds, since they are independent and the chains'
/// states are not.
const ODDS: f64 = 12.0;
/// A bridge with fewer fresh draws than this where the target is has no trustworthy error.
const LEAST_OVERLAP: f64 = 15.0;
/// If the product is right, one side's overlap foretells the other's. A side that lacks
/// [`LEAST_OVERLAP`] where this much was foretold refutes it.
const FORETOLD: f64 = 4.0 * LEAST_OVERLAP;
/// Standard errors between the two estimates beyond which one of them must be wrong.
const CONFLICT: f64 = 4.0;

/// What turns a visit into the log odds that it came from the target and not the proposal.
#[derive(Clone, Copy)]
pub(super) struct Pivot {
    potential: Potential,
    offset: f64,
}

impl Pivot {
    fn log_odds(self, Visit { score, place }: Visit) -> f64 {
        match self.potential.admits(score.loss) {
            true => {
                (self.potential.log_factor(score.loss) - self.offset)
                    + (score.log_prior - place.log_density)
            }
            false => f64::NEG_INFINITY,
        }
    }
}

plain_record! {
    /// One chain's sums, each with its count: over fresh draws, and over its own states.
    pub(super) struct Bridge {
        sums: [f64; 2],
        counts: [f64; 2],
    }
}

impl Bridge {
    pub fn add(&mut self, pivot: Pivot, state: Visit, draw: Option<Visit>) {
        if let Some(draw) = draw {
            self.sums[0] += logistic(pivot.log_odds(draw));
            self.counts[0] += 1.0;
        }
        self.sums[1] += logistic(-pivot.log_odds(state));
        self.counts[1] += 1.0;
    }
}

/// A log evidence and its standard error.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// The sum of the squared effects of whole families, which are neighbours.
fn family_variance(chains: &[Chain], effect: impl Fn(usize) -> f64) -> f64 {
    let (mut total, mut index) = (0.0, 0);
    for family in chains.chunk_by(|a, b| a.parent == b.parent) {
        let sum: f64 = (index..index + family.len()).map(&effect).sum();
        (total, index) = (total + sum * sum, index + family.len());
    }
    total
}

impl Smc<'_> {
    /// Adds to the variance of the product, for a stage's weights that sum to `total`.
    pub(super) fn record_weights(&mut self, total: f64, weights: &[f64]) {
        let (length, even) = (self.shape.length, 1.0 / self.shape.chains as f64);
        let effect =
            |chain: usize| weights[chain * length..][..length].iter().sum::<f64>() / total - even;
        let (chains, state) = (&mut *self.parts.chains, &mut self.parts.state[0]);
        let own: f64 = (0..chains.len()).map(|chain| effect(chain) * effect(chain)).sum();
        state.own_variance += own / (1.0 - even);
        if state.stage > 0 {
            state.shared_variance += family_variance(chains, effect) - own;
        }
        for (index, chain) in chains.iter_mut().enumerate() {
            state.shared_variance += 2.0 * effect(index) * chain.lineage;
            chain.lineage += effect(index);
        }
    }

    /// Any fixed guess at the evidence makes a valid bridge, and the product makes a good one.
    pub(super) fn pivot(&self) -> Pivot {
        let offset = self.parts.state[0].log_product + log(ODDS) + self.prior().log_normaliser();
        Pivot { potential: self.potential(), offset }
    }

    /// Whether fresh draws serve most chains well, but some chain stayed where they hardly reach.
    /// Its mode then has whatever weight it came with, and no error shows that.
    pub(super) fn has_stragglers(&self) -> bool {
        let (state, chains) = (self.parts.state[0], &*self.parts.chains);
        let reach = |chain: &Chain| chain.bridge.sums[1];
        let usual = chains.iter().map(reach).sum::<f64>() / chains.len() as f64;
        state.forgotten[1] > 0.15 * state.tried[1]
            && chains.iter().any(|chain| reach(chain) < 0.6 * usual)
    }

    pub(super) fn product(&self) -> Estimate {
        let state = self.parts.state[0];
        let variance = state.given_variance + state.own_variance + state.shared_variance.max(0.0);
        Estimate { value: state.log_product, error: sqrt(variance) }
    }

    /// The bridge, and whether it lacks overlap because the product, its pivot, is far out.
    fn bridge(&self) -> Option<(Estimate, bool)> {
        let chains = &*self.parts.chains;
        let total = |part: fn(&Bridge) -> [f64; 2]| {
            [0, 1].map(|side| chains.iter().map(|chain| part(&chain.bridge)[side]).sum::<f64>())
        };
        let (sums, counts) = (total(|bridge| bridge.sums), total(|bridge| bridge.counts));
        let effect = |chain: usize| {
            let own = chains[chain].bridge;
            let [draws, states] =
                [0, 1].map(|at| own.sums[at] / sums[at] - own.counts[at] / counts[at]);
            draws - states
        };
        let own: f64 = (0..chains.len()).map(|chain| effect(chain) * effect(chain)).sum();
        let correction = log(ODDS * (sums[0] / counts[0]) / (sums[1] / counts[1]));
        let estimate = Estimate {
            value: self.parts.state[0].log_product + correction,
            error: sqrt(own.max(family_variance(chains, effect))),
        };
        if sums[0] >= LEAST_OVERLAP && sums[1] >= LEAST_OVERLAP {
            return Some((estimate, false));
        }
        // The states should have at least `ODDS` times the overlap of the draws.
        let refutes =
            sums[0] >= LEAST_OVERLAP || sums[1] * counts[0] >= FORETOLD * ODDS * counts[1];
        (refutes && correction.is_finite()).then_some((estimate, true))
    }

    /// The more precise estimate, and whether the two agree. If not, its error covers them both.
    pub(super) fn evidence(&self) -> (Estimate, bool) {
        let (product, complete) =
            (self.product(), self.parts.state[0].ending == Ending::Complete as u64);
        let Some((bridge, refutes)) = complete.then(|| self.bridge()).flatten() else {
            return (product, true);
        };
        let gap = (bridge.value - product.value).abs();
        let agree = !refutes && gap <= CONFLICT * libm::hypot(bridge.error, product.error);
        // A product with no error may only have seen no weight differ, which the bridge can refute.
        let best = if product.error < bridge.error && agree { product } else { bridge };
        (
            Estimate { error: if agree { best.error } else { best.error.max(0.5 * gap) }, ..best },
            agree,
        )
    }
}
