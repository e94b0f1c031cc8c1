//! Turning a mixture that fits a posterior into a good proposal for importance sampling.
//!
//! When a draw from `q` is accepted by chance, the weights' second moment is the posterior mean of
//! `prior / q`. The best `q` is wider than the posterior, and gives more to its small modes.

use super::{Component, HEAD, Mixture, Sample, Size};
use crate::Level;
use crate::moves::Factor;
use libm::{exp, log, sqrt};

const PASSES: usize = 3;
/// More points than this would not change a share or a width enough to pay for their time.
const MOST_POINTS: usize = 600;

impl Size {
    /// The values of work space for [`Self::tune`], which are enough to place a point too.
    pub const fn tune_values(self) -> usize {
        self.place_values().saturating_add(self.components.saturating_mul(2))
    }

    /// Changes each component's share and width to lower that second moment, by damped steps of
    /// expectation-maximisation. The proposal also draws from the prior, whose log density at each
    /// point is given. Returns the prior's share, which is at least `least` and below 1.
    pub fn tune(
        self,
        level: Level,
        sample: Sample<'_>,
        (log_priors, least): (&[f64], f64),
        work: &mut [f64],
        memory: &mut [f64],
    ) -> f64 {
        let (dim, count) = (self.dim, Mixture::view(memory, self.dim).components());
        let (sums, work) = work.split_at_mut(2 * count);
        let (sums, mut prior_share) = (sums.as_chunks_mut::<2>().0, 2.0 * least);
        for _ in 0..PASSES {
            let (mixture, mut of_prior) = (Mixture::view(memory, dim), 0.0);
            let unit = mixture.component(0).log_height - log_priors[0];
            sums.fill([0.0; 2]);
            let points = sample.points.chunks_exact(dim).zip(sample.weights).zip(log_priors);
            for ((x, weight), log_prior) in points.step_by(log_priors.len().div_ceil(MOST_POINTS)) {
                let log_density = mixture.log_density(level, x, work);
                let (heights, distances) = work[..2 * count].split_at(count);
                let prior = prior_share * exp((log_prior - log_density).min(600.0));
                let whole = prior + (1.0 - prior_share);
                let cost = weight * exp(unit + log_prior - log_density - log(whole)) / whole;
                of_prior += cost * prior;
                let each = cost * (1.0 - prior_share) / heights.iter().sum::<f64>();
                for (index, [share, spread]) in sums.iter_mut().enumerate() {
                    let (freedom, distance) = (mixture.component(index).freedom, distances[index]);
                    *share += each * heights[index];
                    *spread += each * heights[index] * distance * (freedom + dim as f64)
                        / (freedom + distance);
                }
            }
            let fitted: f64 = sums.iter().map(|[share, _]| share).sum();
            if !sums.iter().flatten().chain([&(fitted + of_prior)]).all(|sum| sum.is_normal()) {
                break;
            }
            let components = memory.chunks_exact_mut(Component::values(dim));
            let mut total = 0.0;
            for ([share, spread], component) in sums.iter_mut().zip(components) {
                let stretch = sqrt(sqrt(*spread / (*share * dim as f64))).clamp(0.97, 1.25);
                Factor::stretch(&mut component[HEAD + dim..], dim, stretch);
                *share = sqrt(component[0] * (*share / fitted).max(0.25 * component[0]));
                total += *share;
            }
            for ([share, _], component) in
                sums.iter().zip(memory.chunks_exact_mut(Component::values(dim)))
            {
                let freedom = component[2];
                Component::finish(component, dim, share / total, freedom);
            }
            prior_share = sqrt(prior_share * of_prior / (fitted + of_prior)).clamp(least, 0.9);
        }
        prior_share
    }
}
