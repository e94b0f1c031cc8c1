//! From draws to a density.
//!
//! The samplers' own mixture fit cuts the draws into groups. Expectation-maximisation then lets
//! the groups overlap, which a skewed or curved shape needs, and a penalised likelihood picks their
//! number.

use super::{Data, Density, MAX_DRAWS, MAX_FITTED, Parts, Triangle};
use crate::design::{Joint, MAX_COMPONENTS, capacity};
use crate::dist::{Fitted, Marginal};
use crate::error::{Fact, check_columns, check_count, check_length};
use crate::memory::{Object, layout};
use crate::moves::Spread;
use crate::moves::mixture::{Mixture, Sample, Size};
use crate::real::{check_finite, check_not_negative};
use crate::target::{Cell, Prior};
use crate::{Level, Result, Workspace, ensure};

/// More different draws than this are thinned, since they would hardly change the fit.
const MOST_POINTS: usize = 16_384;
/// The logistic scale of the wide component, in standard deviations of the draws.
const TAIL_SCALE: f64 = 0.8;
/// The log-likelihood that each parameter must earn. It is above Akaike's 1, because a sampler's
/// draws are seldom independent.
const PENALTY: f64 = 1.5;
const ROUNDS: usize = 100;
const BINS: usize = 128;

const fn size(dim: usize, draws: usize) -> Size {
    let points = if draws < MOST_POINTS { draws } else { MOST_POINTS };
    Size { dim, components: capacity(dim) - 1, points }
}

layout! {
    struct Scratch(shape: (Size, usize)) {
        order: u32 = [shape.1],
        points: f64 = [shape.0.points, shape.0.dim],
        weights: f64 = [shape.0.points],
        tree: u64 = [shape.0.fit_words()],
        groups: f64 = [shape.0.values()],
        /// Priors: the fit as it began, as it is, and the best so far.
        first: Cell = [Prior::cells(shape.0.dim)],
        trial: Cell = [Prior::cells(shape.0.dim)],
        best: Cell = [Prior::cells(shape.0.dim)],
        whole: f64 = [Spread::values(shape.0.dim)],
        spreads: f64 = [MAX_COMPONENTS, Spread::values(shape.0.dim)],
        triangle: f64 = [Triangle::values(shape.0.dim)],
        bins: [f64; BINS] = [shape.0.dim],
    }
}

impl Data<'_> {
    fn weight(&self, draw: usize) -> f64 {
        self.weights.get(draw).copied().unwrap_or(1.0)
    }

    fn column(&self, draw: u32) -> &[f64] {
        &self.draws[draw as usize * self.dim..][..self.dim]
    }

    fn limits(&self, row: usize) -> Fitted {
        let lower = self.lower.get(row).copied().unwrap_or(f64::NEG_INFINITY);
        Fitted::of([lower, self.upper.get(row).copied().unwrap_or(f64::INFINITY), 0.0, 1.0])
    }

    /// Returns the number of draws.
    fn check(&self) -> Result<usize> {
        let dim = check_count("dim", self.dim as u64, 1, MAX_FITTED)?;
        let n = check_columns("x", self.draws.len(), dim)?;
        check_count("n", n as u64, 1, MAX_DRAWS)?;
        let lists = [("weights", self.weights, n), ("lower", self.lower, dim)];
        for (name, given, length) in lists.into_iter().chain([("upper", self.upper, dim)]) {
            check_length(name, given.len(), if given.is_empty() { 0 } else { length })?;
        }
        check_finite("x", self.draws)?;
        check_finite("weights", self.weights)?;
        check_not_negative("weights", self.weights)?;
        ensure!((0..n).any(|draw| self.weight(draw) > 0.0), Value, "every weight is 0");
        for row in 0..dim {
            let Fitted { lower, upper, .. } = self.limits(row).checked()?;
            for (draw, &x) in self.draws[row..].iter().step_by(dim).enumerate() {
                let inside = (lower..=upper).contains(&x) || self.weight(draw) == 0.0;
                let template = "parameter {} of draw {} is {}, which is outside its limits";
                ensure!(inside, Value, template, Fact::Index(row), Fact::Index(draw), x);
            }
        }
        Ok(n)
    }
}

impl<'m> Density<'m> {
    /// Scratch for a fit to `draws` columns of up to [`MAX_FITTED`] parameters.
    pub const fn fit_words(dim: usize, draws: usize) -> usize {
        if dim == 0 || dim > MAX_FITTED {
            return 0;
        }
        Workspace::padded(Scratch::words((size(dim, draws), draws)))
    }

    /// Fits a density, in O(n log n + min(n, 16,384) × dim²) for n draws.
    pub fn fit(block: &'m mut [u64], work: &mut Workspace<'_>, data: &Data<'_>) -> Result<Self> {
        let (draws, dim, level, watch) = (data.check()?, data.dim, work.level, work.watch);
        Self::fit_in(block, dim)?;
        let shape = (size(dim, draws), draws);
        let memory = Scratch::carve(work.take(Scratch::words(shape))?, shape);
        let mut fit = Fit { level, size: shape.0, count: 0, effective: 0.0, memory };
        fit.gather(data);
        let (effective, least) = (fit.effective, 2 * (dim + 2));
        let template = "the draws are worth {} different ones of equal weight, but a fit needs {}";
        ensure!(effective > least as f64 - 0.5, Value, template, (effective + 0.5) as u64, least);
        fit.map_to_real(data)?;

        // The pruned tree finds modes that are far apart; forced cuts serve all other shapes.
        let (mut best, mut most, mut misses) = (f64::NEG_INFINITY, 1, 0);
        for (turn, groups) in [1, 0, 2, 3, 4, 6, 8, 12].into_iter().enumerate() {
            watch.reach(turn, 8)?;
            let Some(found) = fit.start(groups, most) else { continue };
            let score = fit.refine();
            misses = if score > best { 0 } else { misses + 1 };
            if score > best {
                (best, most) = (score, found);
                fit.memory.best.copy_from_slice(fit.memory.trial);
            } else if misses == 2 {
                break;
            }
        }
        let template = "the draws have no density: a parameter is a linear function of the others";
        ensure!(best.is_finite(), Value, template);
        Self::create(block, [dim as u64, 0, 0, 0, 0, 0, 0])?;
        let parts = Parts::<f64>::carve(block, dim);
        parts.effective[0] = effective;
        fit.judge(parts.misfits);
        parts.prior.copy_from_slice(fit.memory.best);
        Self::view(block)
    }
}

struct Fit<'a> {
    level: Level,
    size: Size,
    /// The different points, whose weights sum to 1.
    count: usize,
    effective: f64,
    memory: Scratch<'a>,
}

impl Fit<'_> {
    /// Merges repeats, which say no more of the shape than one heavy draw does.
    fn gather(&mut self, data: &Data<'_>) {
        let (dim, memory) = (data.dim, &mut self.memory);
        memory.order.iter_mut().zip(0..).for_each(|(slot, draw)| *slot = draw);
        memory.order.sort_unstable_by(|&a, &b| {
            let by_value = data.column(a).partial_cmp(data.column(b));
            by_value.unwrap_or(core::cmp::Ordering::Equal).then(a.cmp(&b))
        });
        let top = (0..memory.order.len()).map(|draw| data.weight(draw)).fold(0.0, f64::max);
        let weight = |run: &[u32]| run.iter().map(|&draw| data.weight(draw as usize) / top).sum();
        let runs = memory.order.chunk_by(|&a, &b| data.column(a) == data.column(b));
        let runs = runs.map(|run| (run[0], weight(run))).filter(|run: &(_, f64)| run.1 > 1e-100);
        let (different, total) = runs.clone().fold((0, 0.0), |(n, sum), run| (n + 1, sum + run.1));
        let (mut passed, mut squares) = (0.5, 0.0);
        for (draw, weight) in runs {
            let mut share = weight / total;
            if different > MOST_POINTS {
                // Systematic resampling, with one place to spare for rounding.
                let (before, places) = (libm::floor(passed), (MOST_POINTS - 1) as f64);
                passed += share * places;
                share = (libm::floor(passed) - before) / places;
            }
            if share > 0.0 {
                memory.points[self.count * dim..][..dim].copy_from_slice(data.column(draw));
                memory.weights[self.count] = share;
                (self.count, squares) = (self.count + 1, squares + share * share);
            }
        }
        self.effective = 1.0 / squares;
    }

    /// Also writes each parameter's record.
    fn map_to_real(&mut self, data: &Data<'_>) -> Result<()> {
        let (dim, memory) = (data.dim, &mut self.memory);
        let points = &mut memory.points[..self.count * dim];
        for row in 0..dim {
            let (limits, mut low, mut high) =
                (Marginal::Fitted(data.limits(row)), f64::MAX, f64::MIN);
            for z in points[row..].iter_mut().step_by(dim) {
                *z = limits.to_real(*z);
                (low, high) = if z.is_finite() { (low.min(*z), high.max(*z)) } else { (low, high) };
            }
            let template = "parameter {} does not vary inside its limits; leave it out";
            ensure!(low < high, Value, template, Fact::Index(row));
            // A draw on a limit goes just beyond the nearest of the others.
            points[row..].iter_mut().step_by(dim).for_each(|z| *z = z.clamp(low - 0.7, high + 0.7));
        }
        let mut whole = Spread::view(memory.whole, dim);
        whole.clear();
        points
            .chunks_exact(dim)
            .zip(&*memory.weights)
            .for_each(|(z, &weight)| whole.add(z, weight));
        for row in 0..dim {
            let (centre, width) = (whole.mean()[row], libm::sqrt(whole.covariance(row, row)));
            let head = Fitted { centre, width, ..data.limits(row) }.checked()?;
            memory.trial[row] = Marginal::Fitted(head).stored();
        }
        Ok(())
    }

    /// The least share of the wide component: about the mass that the draws may have missed.
    fn least_tail(&self) -> f64 {
        (5.0 / self.effective).clamp(1e-3, 0.2)
    }

    fn write_tail(&mut self, share: f64) -> bool {
        let (dim, memory) = (self.size.dim, &mut self.memory);
        let whole = Spread::view(memory.whole, dim);
        let covariance = |i, j| TAIL_SCALE * TAIL_SCALE * whole.covariance(i, j);
        let (to, head) = ((&mut memory.trial[dim..], 0), (share, whole.mean()));
        Triangle::write(self.level, to, head, &covariance, memory.triangle)
    }

    /// Makes the trial from this many groups, or for 0 from those that pay for themselves. It
    /// returns their number, unless that is no advance on `most`.
    fn start(&mut self, groups: usize, most: usize) -> Option<usize> {
        let (level, dim, tail) = (self.level, self.size.dim, self.least_tail());
        let memory = &mut self.memory;
        let sample = Sample { points: memory.points, dim, weights: memory.weights };
        let (all, size) = (0..self.count, self.size);
        let made = match groups {
            0 => size.fit(level, sample, all, memory.tree, memory.groups),
            _ if groups > 1 && groups <= most => false,
            _ => Size { components: groups.min(size.components), ..size }.divide(
                level,
                sample,
                all,
                memory.tree,
                memory.groups,
            ),
        };
        let mixture = Mixture::view(memory.groups, dim);
        let found = made.then(|| mixture.components()).filter(|&n| n > most || groups == 1)?;
        memory.trial[dim..].fill(Cell::BLANK);
        for (group, (share, mean, factor)) in mixture.parts().enumerate() {
            let columns = &mut memory.triangle[..dim * dim];
            factor.write_columns(level, columns);
            let (head, entry) = ((share * (1.0 - tail), mean), |i, j| columns[j * dim + i]);
            crate::design::write_component(&mut memory.trial[dim..], group + 1, head, &entry);
        }
        self.write_tail(tail).then(|| self.memory.first.copy_from_slice(self.memory.trial))?;
        Some(found)
    }

    /// Improves the trial until it settles, and returns its penalised log-likelihood.
    fn refine(&mut self) -> f64 {
        let (dim, mut last) = (self.size.dim, f64::NEG_INFINITY);
        for round in 0.. {
            let (mean_log_density, count) = self.assign();
            let score = self.effective * mean_log_density;
            if round == ROUNDS || (round > 1 && score - last < 0.02 + 1e-5 * self.effective) {
                return score - PENALTY * ((count - 1) * (1 + dim * (dim + 3) / 2)) as f64;
            }
            last = score;
            if !self.reshape(count) {
                break;
            }
        }
        f64::NEG_INFINITY
    }

    /// Shares the points among the components. Returns their mean log density, and the components.
    fn assign(&mut self) -> (f64, usize) {
        let (dim, memory) = (self.size.dim, &mut self.memory);
        let Some(joint) = Joint::of(memory.trial, dim) else { return (f64::NAN, 1) };
        let (mut total, mut shares) = (0.0, [0.0; MAX_COMPONENTS]);
        memory.spreads.fill(0.0);
        for (z, weight) in memory.points.chunks_exact(dim).zip(&memory.weights[..self.count]) {
            total += weight * joint.weigh(z, &mut shares);
            for (spread, share) in memory.spreads.chunks_exact_mut(Spread::values(dim)).zip(shares)
            {
                if share > 1e-9 {
                    Spread::view(spread, dim).add(z, weight * share);
                }
            }
        }
        (total, joint.components)
    }

    /// Fits each component to its share of the points. A few imaginary points with its first shape
    /// keep it from collapsing, and it is widened by what few points understate.
    fn reshape(&mut self, count: usize) -> bool {
        let (dim, least, memory) = (self.size.dim, self.least_tail(), &mut self.memory);
        let Some(first) = Joint::of(memory.first, dim) else { return false };
        let mut spreads = memory.spreads.chunks_exact_mut(Spread::values(dim)).take(count);
        let mut weight = |spread: &mut [f64]| Spread::view(spread, dim).weight();
        let tail = spreads.next().map_or(0.0, &mut weight).clamp(least, 0.5);
        let (rest, imagined) = (spreads.map(weight).sum::<f64>(), (dim + 2) as f64);
        for component in 1..count {
            let spread = Spread::view(&mut memory.spreads[component * Spread::values(dim)..], dim);
            let points = spread.weight() * self.effective;
            let covariance = |i, j| {
                let scatter = points * spread.covariance(i, j);
                (scatter + imagined * first.covariance(component, i, j)) / (points + 1.0)
            };
            let head = ((1.0 - tail) * spread.weight() / rest, spread.mean());
            let to = (&mut memory.trial[dim..], component);
            if !Triangle::write(self.level, to, head, &covariance, memory.triangle) {
                return false;
            }
        }
        self.write_tail(tail)
    }

    /// Under the right density, the draws are uniform on the unit cube.
    fn judge(&mut self, misfits: &mut [f64]) {
        let (dim, memory) = (self.size.dim, &mut self.memory);
        let Some(joint) = Joint::of(memory.best, dim) else { return };
        memory.bins.fill([0.0; BINS]);
        for (point, weight) in
            memory.points.chunks_exact_mut(dim).zip(&memory.weights[..self.count])
        {
            joint.real_to_cube(point);
            for (bins, u) in memory.bins.iter_mut().zip(point) {
                bins[((*u * BINS as f64) as usize).min(BINS - 1)] += weight;
            }
        }
        for (misfit, bins) in misfits.iter_mut().zip(&*memory.bins) {
            let mut gap = 0.0_f64;
            for bin in bins {
                gap += bin - 1.0 / BINS as f64;
                *misfit = misfit.max(gap.abs());
            }
        }
    }
}
