//! A mixture as a proposal for importance sampling, which draws and weighs many points at once.
//!
//! When a draw from `q` is accepted by chance, the weights' second moment is the posterior mean of
//! `prior / q`. The best `q` is wider than the posterior, and gives more to its small modes.

use super::{Component, HEAD, Mixture, Sample, Size, pick};
use crate::Level;
use crate::linalg::{Row, TILE, padded};
use crate::moves::Factor;
use crate::rng::Stream;
use crate::simd::{self, Lanes, dispatch};
use libm::{exp, sqrt};

/// Half the degrees of freedom of every component.
const HALF_FREEDOM: usize = 3;
const FREEDOM: f64 = 2.0 * HALF_FREEDOM as f64;
const PASSES: usize = 3;
/// The points that are drawn together.
const CHUNK: usize = 32;

/// A view of a mixture that [`Size::tune`] has prepared.
#[derive(Clone, Copy)]
pub struct Proposal<'m>(Mixture<'m>);

impl<'m> Proposal<'m> {
    /// The proposal in this memory.
    pub fn view(memory: &'m [f64], dim: usize) -> Self {
        Self(Mixture::view(memory, dim))
    }

    /// Fills the columns of `x` with draws.
    pub fn draws(self, level: Level, stream: &mut Stream, x: &mut [f64]) {
        let (mut choices, mut gammas) = ([0.0; CHUNK], [[0.0; HALF_FREEDOM]; CHUNK]);
        stream.normals(level, x);
        for columns in x.chunks_mut(CHUNK * self.0.dim) {
            stream.uniforms(level, &mut choices);
            stream.exponentials(level, gammas.as_flattened_mut());
            let noise = choices.iter().zip(&gammas);
            for (x, (&choice, gamma)) in columns.chunks_exact_mut(self.0.dim).zip(noise) {
                let component = self.0.component(pick(self.0.shares(), choice));
                let scale = sqrt(HALF_FREEDOM as f64 / gamma.iter().sum::<f64>());
                component.factor.colour_by_rows(x);
                x.iter_mut().zip(component.mean).for_each(|(x, mean)| *x = mean + scale * *x);
            }
        }
    }

    /// The log density of each column of `x`, with `work` of [`Size::proposal_values`].
    pub fn log_densities(self, level: Level, x: &[f64], out: &mut [f64], work: &mut [f64]) {
        for (x, out) in x.chunks(TILE * self.0.dim).zip(out.chunks_mut(TILE)) {
            out.copy_from_slice(&self.place_tile(level, x, work.as_chunks_mut().0)[..out.len()]);
        }
    }

    /// The log densities of a tile of points. The front of `work` is left with two rows for each
    /// component: its share of those densities, and their squared distances over its freedom.
    fn place_tile(self, level: Level, x: &[f64], work: &mut [Row<f64>]) -> Row<f64> {
        let (terms, tile) = work.split_at_mut(2 * self.0.components());
        let (terms, mut densities) = (terms.as_chunks_mut::<2>().0, [0.0; TILE]);
        for (index, [heights, distances]) in terms.iter_mut().enumerate() {
            let component = self.0.component(index);
            *distances = component.factor.squared_distances(level, (x, component.mean), tile);
            distances.iter_mut().for_each(|distance| *distance = (*distance / FREEDOM).min(1e300));
            heights.fill(component.log_height);
        }
        let power = -0.5 * (FREEDOM + self.0.dim as f64);
        dispatch!(level, f64, |zero| for at in (0..TILE).step_by(zero.len()) {
            let (mut top, mut total) = (zero.splat(f64::MIN), zero);
            for [heights, distances] in &mut *terms {
                let fall = simd::ln(zero.splat(1.0) + zero.load(&distances[at..]));
                let height = fall.mul_add(zero.splat(power), zero.load(&heights[at..]));
                height.store(&mut heights[at..]);
                top = Lanes::max(top, height);
            }
            for [heights, _] in &mut *terms {
                let height = simd::exp(zero.load(&heights[at..]) - top);
                height.store(&mut heights[at..]);
                total = total + height;
            }
            for [heights, _] in &mut *terms {
                (zero.load(&heights[at..]) / total).store(&mut heights[at..]);
            }
            (top + simd::ln(total)).store(&mut densities[at..]);
        });
        densities
    }
}

impl Size {
    /// The values of work space for [`Self::tune`] and for a [`Proposal`].
    pub const fn proposal_values(self) -> usize {
        padded(self.dim).saturating_add(self.components.saturating_mul(3)).saturating_mul(TILE)
    }

    /// Makes a fitted mixture a [`Proposal`]. It changes each component's share and width to lower
    /// that second moment, by damped steps of expectation-maximisation. The caller also draws from
    /// the prior, whose log density at each point is given. Returns the prior's share, which is at
    /// least `least` and below 1.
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
        let (sums, work) = (sums.as_chunks_mut::<2>().0, work.as_chunks_mut().0);
        let (values, mut prior_share) = (Component::values(dim), 2.0 * least);
        for component in memory.chunks_exact_mut(values).take(count) {
            let share = component[0];
            Component::finish(component, dim, share, FREEDOM);
        }
        for _ in 0..PASSES {
            let (proposal, mut of_prior) = (Proposal::view(memory, dim), 0.0);
            let unit = proposal.0.component(0).log_height - log_priors[0];
            let rescale = exp(-unit);
            sums.fill([0.0; 2]);
            let tiles = sample.points.chunks(TILE * dim).zip(sample.weights.chunks(TILE));
            for ((x, weights), log_priors) in tiles.zip(log_priors.chunks(TILE)) {
                let densities = proposal.place_tile(level, x, work);
                for (lane, (weight, log_prior)) in weights.iter().zip(log_priors).enumerate() {
                    let odds = exp((unit + log_prior - densities[lane]).min(200.0));
                    let (prior, fitted) = (prior_share * odds * rescale, 1.0 - prior_share);
                    let cost = weight * odds / ((prior + fitted) * (prior + fitted));
                    of_prior += cost * prior;
                    for ([share, spread], terms) in sums.iter_mut().zip(work.chunks_exact(2)) {
                        let (part, distance) = (cost * fitted * terms[0][lane], terms[1][lane]);
                        *share += part;
                        *spread += part * distance / (1.0 + distance);
                    }
                }
            }
            let fitted: f64 = sums.iter().map(|[share, _]| share).sum();
            if !sums.iter().flatten().chain([&(fitted + of_prior)]).all(|sum| sum.is_normal()) {
                break;
            }
            let mut total = 0.0;
            for ([share, spread], component) in sums.iter_mut().zip(memory.chunks_exact_mut(values))
            {
                let variance = *spread / *share * (1.0 + FREEDOM / dim as f64);
                Factor::stretch(
                    &mut component[HEAD + dim..],
                    dim,
                    sqrt(sqrt(variance)).clamp(1.0, 1.25),
                );
                *share = sqrt(component[0] * (*share / fitted).max(0.25 * component[0]));
                total += *share;
            }
            for ([share, _], component) in sums.iter().zip(memory.chunks_exact_mut(values)) {
                Component::finish(component, dim, share / total, FREEDOM);
            }
            prior_share = sqrt(prior_share * of_prior / (fitted + of_prior)).clamp(least, 0.9);
        }
        prior_share
    }
}
