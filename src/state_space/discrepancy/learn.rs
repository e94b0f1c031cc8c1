//! From a sweep's path to the next discrepancy and noise.
//!
//! Both methods begin with a search. A flexible function would fit the first, wrong paths and then
//! hold them there, so it starts with three sines along each input, then has eight, and then all.
//! Each fit overshoots, because the paths follow it only part of the way.

use super::basis::{Basis, Points, Scales};
use super::block::{CHUNK, Output, Scratch, State, WATCHED};
use super::regression::{Products, Regression, climb};
use super::{Discrepancy, MAX_INPUTS, Method, Shape, Site};
use crate::dist::Dist;
use crate::linalg::{add_gram, vector};
use crate::mcmc::monitor;
use crate::moves::{Spread, StepSize, accept, chance};
use crate::protocol::Ending;
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, Workspace};
use libm::{exp, log};

/// The share of a step by which the search overshoots.
const OVERSHOOT: f64 = 0.6;
/// The most that the logarithm of the observations' noise falls in the search. Precise observations
/// would pin the states to the simulator's scale before the dynamics could correct it.
const COOLING: f64 = 5.0;
/// The domain's width over the path's.
const MARGIN: f64 = 1.5;
/// What factorising loses of the weights' covariance, over the spread of the kept sweeps' own fits.
/// Where the path hides a share f of the information, that is 1 + f for an endless run (Louis's
/// identity), and a short run shows only part of the spread. This value was set by measured coverage.
const RESPONSE: f64 = 6.0;

impl State {
    /// The sweeps of the search.
    fn search(&self) -> u64 {
        let gibbs = self.method == Method::Gibbs as u64;
        if gibbs { self.warmup.min(32).max(self.warmup / 4) } else { self.warmup }
    }
}

impl Output {
    /// The shape and scale of the noise's law, given a sum of squares of `count` values.
    fn noise_given(&self, squares: f64, count: f64) -> (f64, f64) {
        (self.noise_prior[0] + 0.5 * count, self.noise_prior[1] + 0.5 * squares)
    }

    fn log_prior(&self, scales: &Scales) -> f64 {
        scales.iter().zip(self.centre).map(|(at, mid)| -0.5 * (at - mid) * (at - mid)).sum()
    }

    /// Sets the priors from the simulator's mean square misfit, where the user has not.
    fn set_priors(&mut self, [scale, length, noise]: [f64; 3], basis: &Basis, misfit: f64) {
        let misfit = if misfit.is_normal() { misfit } else { self.noise };
        self.noise_prior = if noise > 0.0 { [2.0, noise] } else { [1.0, misfit / 50.0] };
        self.centre[0] = if scale > 0.0 { log(scale) } else { 0.5 * log(misfit) };
        for (centre, [low, high]) in self.centre[1..=basis.inputs].iter_mut().zip(basis.domain) {
            *centre = log(if length > 0.0 { length } else { (high - low) / 12.0 });
        }
    }
}

/// One output's update.
struct Update<'a, 's> {
    level: Level,
    basis: Basis,
    /// The misfits that are not missing.
    count: f64,
    output: &'a mut Output,
    weights: &'a mut [f64],
    scratch: &'a mut Scratch<'s>,
}

impl Update<'_, '_> {
    /// Coordinate ascent on the variational bound: the weights' law, then the scales and the noise.
    fn ascend(&mut self, overshoot: f64) -> Option<()> {
        let Self { level, ref basis, .. } = *self;
        let (output, len, scratch) = (&mut *self.output, basis.len(), &mut *self.scratch);
        let products = Products { gram: scratch.gram, len };
        let (mut fit, noise) = (Regression::carve(scratch.current, len), output.noise);
        fit.fit(level, (basis, &output.scales), products, noise)?;
        fit.weights(level, None, self.weights);
        fit.write_root(level, len, scratch.root);
        let scales = (&mut output.scales, &output.centre);
        let determined = climb(level, basis, (self.weights, scratch.root), scales);
        let squares = products.squares(level, self.weights) + noise * determined;
        let (shape, scale) = output.noise_given(squares, self.count);
        output.noise = scale / shape;
        if overshoot > 0.0 {
            fit.aim(level, products, noise, overshoot);
            fit.weights(level, None, self.weights);
        }
        Some(())
    }

    /// Moves the scales with the weights integrated out, then draws the weights and the noise.
    fn draw(&mut self, stream: &mut Stream, adapts: bool) -> Option<()> {
        let Self { level, ref basis, .. } = *self;
        let (output, len, scratch) = (&mut *self.output, basis.len(), &mut *self.scratch);
        let (products, mut trial) = (Products { gram: scratch.gram, len }, [0.0; 1 + MAX_INPUTS]);
        stream.normals(level, &mut trial[..=basis.inputs]);
        trial.iter_mut().zip(output.scales).for_each(|(to, at)| *to = at + output.step.get() * *to);
        let [mut fit, mut other] =
            [&mut *scratch.current, &mut *scratch.proposed].map(|own| Regression::carve(own, len));
        let here = fit.fit(level, (basis, &output.scales), products, output.noise)?;
        let there = other.fit(level, (basis, &trial), products, output.noise);
        let log_ratio = there.unwrap_or(f64::NEG_INFINITY) - here + output.log_prior(&trial)
            - output.log_prior(&output.scales);
        if adapts {
            output.step.adapt(chance(log_ratio), StepSize::best_rate(1 + basis.inputs));
        }
        if accept(log_ratio, stream) {
            (output.scales, fit) = (trial, other);
        }
        fit.weights(level, Some(stream), self.weights);
        let (shape, scale) = output.noise_given(products.squares(level, self.weights), self.count);
        output.noise = scale / Dist::gamma(shape, 1.0).ok()?.sample(stream);
        Some(())
    }
}

impl Discrepancy<'_> {
    pub(super) fn learn(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (level, shape, state) = (work.level, self.shape, self.parts.state[0]);
        let scratch = &mut Scratch::carve(work.take(Scratch::words(shape))?, shape);
        self.find_misfits(level, scratch.misfits);
        let (search, mut stream) = (state.search(), self.stream(Purpose::Learning));
        let searching = state.done < search;
        if searching {
            self.place_basis();
        }
        let early = 8 * (state.done + 1) <= 7 * search;
        let cools = early && shape.site == Site::Observation;
        let cooling = if cools { exp(-COOLING / search as f64) } else { 0.0 };
        let (basis, mut sound) = (self.basis(), true);
        let (len, parts) = (basis.len(), &mut self.parts);
        for (index, output) in parts.outputs.iter_mut().enumerate() {
            let path = (&parts.path[..shape.misfits() * shape.states], shape.states);
            let count = sum_products(level, (&basis, path), (shape, index), scratch);
            if searching {
                let misfit = Products { gram: scratch.gram, len }.row(len)[len] / count;
                output.set_priors(state.given, &basis, misfit);
                if 2 * state.done <= search {
                    output.scales = output.centre;
                }
            }
            let least = output.noise * cooling;
            let weights = &mut parts.weights[index * shape.functions()..][..len];
            let mut update = Update { level, basis, count, output, weights, scratch };
            let updated = if searching || state.method == Method::Variational as u64 {
                update.ascend(if early { OVERSHOOT } else { 0.0 })
            } else {
                update.draw(&mut stream, state.done < state.warmup)
            };
            sound &= updated.is_some() && output.noise.is_normal();
            output.noise = output.noise.max(least);
            if state.done >= state.warmup && state.method == Method::Variational as u64 {
                let (size, share) = (scratch.gram.len(), (state.sweeps - state.warmup) as f64);
                let sums = &mut parts.grams[index * size..][..size];
                vector::add_scaled(level, 1.0 / share, scratch.gram, sums);
            }
        }
        if sound && state.done >= state.warmup {
            self.keep(level, scratch.watched);
        }
        let last = state.done + 1 == state.sweeps;
        sound = sound && (!last || self.finish(level, scratch).is_some());
        let state = &mut self.parts.state[0];
        (state.done, state.tries) = (state.done + u64::from(sound), 0);
        if last || !sound {
            state.ending = if sound { Ending::Complete } else { Ending::Failed } as u64;
        }
        Ok(())
    }

    fn find_misfits(&mut self, level: Level, misfits: &mut [f64]) {
        let (shape, basis, parts) = (self.shape, self.basis(), &mut self.parts);
        let (width, count) = (shape.outputs, shape.misfits() * shape.outputs);
        let lineage = &parts.family[shape.times * shape.particles..];
        for (time, answer) in parts.on_path[..count].chunks_exact_mut(width).enumerate() {
            let particle = time * shape.particles + lineage[time] as usize;
            answer.copy_from_slice(&parts.simulated[particle * width..][..width]);
        }
        let targets =
            if shape.site == Site::Dynamics { &parts.path[width..] } else { &*parts.observed };
        let (misfits, left) = misfits[..2 * count].split_at_mut(count);
        left.fill(0.0);
        for (index, weights) in parts.weights.chunks_exact(shape.functions()).enumerate() {
            basis.add(level, weights, (parts.path, shape.states), (left, width, index));
        }
        for (at, (misfit, left)) in misfits.iter_mut().zip(left).enumerate() {
            *misfit = targets[at] - parts.on_path[at];
            *left = *misfit - *left;
        }
    }

    /// Chooses the search's number of sines, and fits an open domain to the path.
    fn place_basis(&mut self) {
        let (shape, state) = (self.shape, &mut self.parts.state[0]);
        let each = match 6 * state.done / state.search() {
            0 | 1 => 3,
            2 => 8,
            _ => shape.basis,
        };
        state.each = each.min(shape.basis) as u64;
        if state.own_domain == 1 {
            return;
        }
        for (axis, limits) in state.domain[..shape.inputs].iter_mut().enumerate() {
            let values = self.parts.path[axis..].iter().step_by(shape.states);
            let (low, high) =
                values.fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
            let (middle, half) = (0.5 * (low + high), 0.5 * MARGIN * (high - low));
            let half = if half > 1e-12 * middle.abs() { half } else { middle.abs().max(1.0) };
            if (4.0 * half).is_normal() && middle.is_finite() {
                *limits = [middle - half, middle + half];
            }
        }
    }

    /// Adds a sweep to the results.
    fn keep(&mut self, level: Level, watched: &mut [f64]) {
        let (shape, basis, parts) = (self.shape, self.basis(), &mut self.parts);
        let (state, len) = (&mut parts.state[0], shape.functions());
        let kept = state.done - state.warmup;
        let moments = parts.moments.split_at_mut(parts.path.len());
        monitor::accumulate(level, kept as f64, parts.path, moments);
        let outside = parts.path.chunks_exact(shape.states).filter(|state| !basis.covers(state));
        state.outside += outside.count() as u64;
        state.effective += parts.place[0].effective / shape.times as f64;
        if kept == 0 {
            parts.first.copy_from_slice(parts.weights);
        }
        let mut probes = [0.0; (WATCHED - 1) * MAX_INPUTS];
        for (at, probe) in probes.iter_mut().enumerate() {
            let [low, high] = basis.domain[at % MAX_INPUTS];
            *probe = low + (high - low) * [0.35, 0.5, 0.65][at / MAX_INPUTS];
        }
        let spreads = parts.spreads.chunks_exact_mut(Spread::values(len));
        for (index, (output, spread)) in parts.outputs.iter_mut().zip(spreads).enumerate() {
            let (weights, watched) =
                (&parts.weights[index * len..][..len], &mut watched[WATCHED * index..]);
            Spread::view(spread, len).add(weights, 1.0);
            vector::add_scaled(level, 1.0, &output.scales, &mut output.scale_sums);
            if kept == 0 {
                output.drift = output.noise;
            }
            watched[..WATCHED].copy_from_slice(&[output.noise, 0.0, 0.0, 0.0]);
            basis.add(level, weights, (&probes, MAX_INPUTS), (&mut watched[1..WATCHED], 1, 0));
        }
        let turn = (kept, state.sweeps - state.warmup);
        monitor::record(level, parts.monitor, &mut state.merges, turn, watched);
    }

    /// Sets the weights' mean and covariance. The variational ones come from the mean of the kept
    /// sweeps' products, and the covariance gains [`RESPONSE`] times the spread of their own fits.
    fn finish(&mut self, level: Level, scratch: &mut Scratch<'_>) -> Option<()> {
        let (shape, basis, parts) = (self.shape, self.basis(), &mut self.parts);
        let (state, len, size) = (parts.state[0], shape.functions(), scratch.gram.len());
        for (index, output) in parts.outputs.iter_mut().enumerate() {
            let spread = Spread::view(&mut parts.spreads[index * Spread::values(len)..], len);
            let weights = &mut parts.weights[index * len..][..len];
            let covariance = &mut parts.covariances[index * len * len..][..len * len];
            let noise = monitor::summarise(parts.monitor, WATCHED * shape.outputs, WATCHED * index);
            let first_noise = core::mem::take(&mut output.drift);
            output.scales = output.scale_sums.map(|sum| sum / spread.weight());
            output.noise = noise.mean;
            weights.copy_from_slice(spread.mean());
            let variational = state.method == Method::Variational as u64;
            if variational {
                let products = Products { gram: &parts.grams[index * size..][..size], len };
                let mut fit = Regression::carve(scratch.current, len);
                fit.fit(level, (&basis, &output.scales), products, output.noise)?;
                fit.weights(level, None, weights);
                fit.write_root(level, len, scratch.root);
                add_gram(level, (scratch.root, len), covariance);
                let gap = &mut parts.first[index * len..][..len];
                vector::add_scaled(level, -1.0, weights, gap);
                let moved = products.energy(level, gap) / (output.noise * shape.misfits() as f64);
                output.drift = libm::sqrt(moved).max(log(first_noise / output.noise).abs());
            }
            let gain = if variational { RESPONSE } else { 1.0 };
            for i in 0..len {
                for j in 0..=i {
                    covariance[i * len + j] += gain * spread.covariance(i, j);
                    covariance[j * len + i] = covariance[i * len + j];
                }
            }
        }
        Some(())
    }
}

/// Fills the scratch's Gram matrix for one output, and returns how many misfits it has.
fn sum_products(
    level: Level,
    (basis, (path, dim)): (&Basis, Points<'_>),
    (shape, output): (Shape, usize),
    scratch: &mut Scratch<'_>,
) -> f64 {
    let (len, width, mut count) = (basis.len(), shape.outputs, 0.0);
    let (misfits, left) = scratch.misfits.split_at(shape.misfits() * width);
    scratch.gram[..(len + 2) * (len + 2)].fill(0.0);
    for (chunk, points) in path.chunks(CHUNK * dim).enumerate() {
        let rows = points.len() / dim;
        let design = &mut scratch.design[..rows * (len + 2)];
        basis.tabulate(level, (points, dim), design);
        for row in 0..rows {
            let at = (chunk * CHUNK + row) * width + output;
            (design[len * rows + row], design[(len + 1) * rows + row]) = (misfits[at], left[at]);
            if misfits[at].is_finite() {
                count += 1.0;
            } else {
                design[row..].iter_mut().step_by(rows).for_each(|value| *value = 0.0);
            }
        }
        add_gram(level, (design, rows), scratch.gram);
    }
    count
}
