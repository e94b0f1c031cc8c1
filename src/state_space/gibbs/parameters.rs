//! Moving the parameters, given a path.
//!
//! The path's density takes a request for each of its terms, so a move weighs many proposals in one
//! pass. They are drawn about a centre that is itself drawn about the present point. That makes
//! all the candidates exchangeable, and one is chosen in proportion to its density.
//!
//! In warm-up the proposals' covariance follows a multiple of that of the jumps that are made. It so
//! takes the shape of the law given a path, which can be far narrower than the posterior.

use super::ParticleGibbs;
use super::block::{CANDIDATES, MOVING};
use super::sweep::{combine, cumulate, pick};
use crate::Level;
use crate::moves::{Factor, walk};
use crate::rng::Stream;
use crate::target::Prior;
use core::f64::consts::FRAC_1_SQRT_2;

/// The proposals' covariance over the jumps'. In many dimensions, one move in this many is made.
const REACH: f64 = 2.5;

impl ParticleGibbs<'_> {
    /// The moves in an iteration.
    pub(super) fn moves(&self) -> u64 {
        1 + self.shape.parameters as u64 / 4
    }

    /// Gives a chain a draw from the prior, unless it has the user's start, and proposals a tenth
    /// as wide as the prior.
    pub(super) fn start_chain(&mut self, level: Level, chain: usize, stream: &mut Stream) {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        if dim == 0 {
            return;
        }
        let (prior, count) = (Prior::view(parts.prior), CANDIDATES * dim);
        let draws = &mut parts.candidates[chain * count..][..count];
        let working = &mut parts.working[chain * count..][..count];
        prior.draws(level, stream, draws);
        prior.user_to_working(draws, working);
        let jumps = &mut parts.jumps[chain * dim * dim..][..dim * dim];
        for (axis, scale) in parts.spare[..dim].iter_mut().enumerate() {
            let pairs = working.chunks_exact(2 * dim).map(|pair| pair[axis] - pair[dim + axis]);
            let widest =
                pairs.filter(|gap| gap.is_finite()).fold(0.0, |top, gap| gap.abs().max(top));
            *scale = Some(widest / 25.0).filter(|scale| (scale * scale).is_normal()).unwrap_or(1.0);
            jumps[axis * (dim + 1)] = *scale * *scale;
        }
        Factor::diagonal(&parts.spare[..dim], &mut parts.factors[chain * Factor::values(dim)..]);
        let point = &mut parts.points[chain * self.shape.point()..][..dim];
        if let Some(draw) = draws.chunks_exact(dim).find(|draw| prior.is_interior(draw))
            && !parts.state[0].has_own_start()
        {
            point.copy_from_slice(draw);
        }
        prior.user_to_working(point, &mut working[..dim]);
    }

    /// Begins a move of every chain.
    pub(super) fn propose(&mut self, level: Level, stream: &mut Stream) {
        let (dim, parts) = (self.shape.parameters, &mut self.parts);
        let (prior, state) = (Prior::view(parts.prior), &mut parts.state[0]);
        (state.phase, state.term) = (MOVING, u64::from(!state.has_first_density()));
        for (chain, point) in parts.points.chunks_exact(self.shape.point()).enumerate() {
            let factor = Factor::view(&parts.factors[chain * Factor::values(dim)..], dim);
            let (half, centre) = ((factor, FRAC_1_SQRT_2), &mut parts.spare[..dim]);
            let first = chain * CANDIDATES;
            walk(level, half, stream, &parts.working[first * dim..][..dim], centre);
            for at in first..first + state.candidates as usize {
                let working = &mut parts.working[at * dim..][..dim];
                let candidate = &mut parts.candidates[at * dim..][..dim];
                if at > first {
                    walk(level, half, stream, centre, working);
                }
                parts.densities[at] = prior.working_to_user(working, candidate);
                let finite = candidate.iter().all(|value| value.is_finite());
                if !finite {
                    parts.densities[at] = f64::NEG_INFINITY;
                }
                // The model is never shown a point outside the prior.
                if at == first || parts.densities[at] == f64::NEG_INFINITY {
                    candidate.copy_from_slice(&point[..dim]);
                }
            }
        }
    }

    /// Adds a term to the candidates' densities. Each is kept relative to the largest, so that a
    /// huge constant does not pile up.
    pub(super) fn add_term(&mut self) {
        let (count, parts) = (self.parts.state[0].candidates as usize, &mut self.parts);
        let chains = parts.densities.chunks_exact_mut(CANDIDATES).zip(&mut *parts.place);
        for ((densities, place), terms) in chains.zip(parts.output.chunks_exact(count)) {
            place.contradictions += u64::from(terms[0] == f64::NEG_INFINITY);
            let offset = if terms[0].is_finite() { terms[0] } else { 0.0 };
            densities.iter_mut().zip(terms).for_each(|(density, term)| *density += term - offset);
        }
    }

    /// Ends a move of every chain.
    pub(super) fn choose(&mut self, level: Level, stream: &mut Stream) {
        let (dim, count) = (self.shape.parameters, self.parts.state[0].candidates as usize);
        for chain in 0..self.shape.chains {
            let (parts, first, mut chances) =
                (&mut self.parts, chain * CANDIDATES, [0.0; CANDIDATES]);
            let (densities, chances) =
                (&mut parts.densities[first..][..count], &mut chances[..count]);
            let Some((total, _)) = combine(level, densities, &[0.0; CANDIDATES], chances) else {
                continue;
            };
            chances.iter_mut().for_each(|chance| *chance /= total);
            if parts.state[0].done < parts.state[0].warmup {
                self.adapt(level, chain, chances);
            } else {
                parts.state[0].moved += 1.0 - chances[0];
            }
            cumulate(chances);
            let (parts, chosen) =
                (&mut self.parts, (first + pick(chances, stream.uniform())) * dim);
            parts.working.copy_within(chosen..chosen + dim, first * dim);
            let point = &mut parts.points[chain * self.shape.point()..][..dim];
            point.copy_from_slice(&parts.candidates[chosen..chosen + dim]);
        }
    }

    fn adapt(&mut self, level: Level, chain: usize, chances: &[f64]) {
        let (dim, moves, parts) = (self.shape.parameters, self.moves(), &mut self.parts);
        let state = parts.state[0];
        // The gain is large for half of warm-up, to find the scale, and then falls to average it.
        let late = (state.done.saturating_sub(state.warmup / 2) * moves) as f64;
        let gain = 1.0 / (3.0 + dim as f64 + 0.25 * late);
        let reach = REACH * chances.len() as f64 / (chances.len() - 1) as f64;
        let jumps = &mut parts.jumps[chain * dim * dim..][..dim * dim];
        let (from, others) = parts.working[chain * CANDIDATES * dim..].split_at(dim);
        jumps.iter_mut().for_each(|entry| *entry *= 1.0 - gain);
        for (to, &chance) in others.chunks_exact(dim).zip(&chances[1..]).filter(|(_, p)| **p > 0.0)
        {
            for (i, row) in jumps.chunks_exact_mut(dim).enumerate() {
                let scale = gain * reach * chance * (to[i] - from[i]);
                (0..dim).for_each(|j| row[j] += scale * (to[j] - from[j]));
            }
        }
        let entry = |i, j| jumps[i * dim + j] * if i == j { 1.0 + 1e-10 } else { 1.0 };
        let factor = &mut parts.factors[chain * Factor::values(dim)..];
        Factor::build(level, dim, &entry, parts.spare, factor);
    }
}
