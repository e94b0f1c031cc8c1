//! Maximising the marginal likelihood, which can have several peaks.

use super::prior::check_smoothness;
use super::surface::{MISS_PENALTY, Surface};
use super::{Functionals, Shape};
use crate::gp::{ESTIMATE, Kernel};
use crate::memory::layout;
use crate::optim::{Found, Search};
use crate::rng::{Purpose, Stream};
use libm::log;

/// Starting length scales, as multiples of √dim spans, with their relative nuggets.
const STARTS: [(f64, f64); 4] = [(0.5, 1e-6), (0.3, 0.05), (0.12, 1e-4), (0.04, 1e-3)];
/// Searches that end this close in log likelihood have found the same peak.
const SAME_PEAK: f64 = 0.5;
/// The log likelihood by which another kernel must beat the one in hand.
const KERNEL_MARGIN: f64 = 2.0;
/// The log likelihood by which a nugget must beat a smaller one.
const NOISE_MARGIN: f64 = 1.0;
/// The log likelihood by which the equalities alone reject a nugget, whatever the inequalities say.
const REJECTED: f64 = 2.0;
/// The margin if the equalities show no noise by themselves. Flat stretches then look like noise
/// only because they lie at the very limit of an inequality.
const QUIET_MARGIN: f64 = 4.0;
/// With more runs than this for each input, or in all, only inequalities can make a search take
/// signal for noise.
const FEW_RUNS: (usize, usize) = (12, 100);
/// A nugget of this many squared spreads makes the runs say nothing.
const DEAFENING: f64 = 1e4;
/// A nugget below this share of the values' squared spread hides nothing.
const SLIGHT_NUGGET: f64 = 1e-4;

layout! {
    pub(super) struct Scratch(shape: Shape) {
        search: u64 = [Search::words(shape.dim.saturating_add(2))],
        best: f64 = [shape.dim.saturating_add(2)],
        kept: f64 = [shape.dim.saturating_add(2)],
    }
}

/// Searches from several starts.
struct Contest<'a, 's> {
    surface: &'a mut Surface<'s>,
    search: Search<'a>,
    best: &'a mut [f64],
    leader: Option<Found>,
}

/// The end of one contest.
#[derive(Clone, Copy)]
struct Candidate {
    kernel: Kernel,
    /// As it was given to the search, and as it came out.
    stated: f64,
    nugget: f64,
    converged: bool,
    /// The log density of the equalities, given that the function obeys the inequalities.
    evidence: f64,
}

/// Leaves the estimates in `scratch.best` and the kernel in `surface`. Returns whether it converged.
///
/// Few runs hardly tell signal from noise, and inequalities are likeliest for a smooth function
/// whatever the runs say, which can pay for calling a real step noise. So a nugget must beat that
/// of the equalities alone, and none at all, on the evidence of the equalities.
pub(super) fn run(
    surface: &mut Surface<'_>,
    scratch: &mut Scratch<'_>,
    rows: &Functionals<'_>,
) -> bool {
    let (first_kernel, bounds, shape) = (surface.kernel, surface.bounds, surface.shape);
    let few = shape.runs <= (FEW_RUNS.0 * shape.dim).min(FEW_RUNS.1);
    let slight = SLIGHT_NUGGET * surface.spread * surface.spread;
    let found = compete(surface, scratch, rows);
    if surface.options.nugget != ESTIMATE || !(few || bounds > 0) {
        return found.converged;
    }
    let Some(mut leader) = judge(surface, scratch.best, found, slight) else {
        return found.converged;
    };
    scratch.kept.copy_from_slice(scratch.best);
    // What this finds takes the lead unless it is worse by the margin.
    let mut again = |bounds: usize, nugget: f64, (leader, margin): (&mut Candidate, f64)| {
        (surface.kernel, surface.bounds, surface.options.nugget) = (first_kernel, bounds, nugget);
        let found = compete(surface, scratch, rows);
        let candidate = judge(surface, scratch.best, found, 0.0)?;
        if leader.evidence < candidate.evidence + margin {
            *leader = candidate;
            scratch.kept.copy_from_slice(scratch.best);
        }
        Some(candidate)
    };
    let never = f64::NEG_INFINITY;
    let mut margin = if few { NOISE_MARGIN } else { never };
    if bounds > 0
        && let Some(alone) = again(0, ESTIMATE, (&mut leader, never))
        && alone.nugget < 0.5 * leader.nugget
    {
        margin = if few && alone.nugget < slight { QUIET_MARGIN } else { margin };
        let held = again(0, leader.nugget, (&mut leader, never));
        let rejected = held.is_some_and(|held| held.evidence < alone.evidence - REJECTED);
        again(bounds, alone.nugget, (&mut leader, if rejected { f64::INFINITY } else { margin }));
    }
    if few && leader.nugget >= slight {
        again(bounds, 0.0, (&mut leader, margin));
    }
    (surface.kernel, surface.bounds, surface.options.nugget) =
        (leader.kernel, bounds, leader.stated);
    scratch.best.copy_from_slice(scratch.kept);
    leader.converged
}

/// Weighs what a contest `found` at `point`, if its rows all hold and its nugget is at least `least`.
///
/// The likelihood is that of the equalities and inequalities together. Dividing it by the
/// probability that the inequalities have without the runs makes them part of the prior.
fn judge(surface: &mut Surface<'_>, point: &[f64], found: Found, least: f64) -> Option<Candidate> {
    let evidence = surface.build(point).ok().filter(|_| found.value < 0.5 * MISS_PENALTY)?;
    let (options, bounds, summary) = (surface.options, surface.bounds, surface.parts().summary[0]);
    let (kernel, stated, nugget) = (surface.kernel, options.nugget, summary.nugget);
    let candidate = Candidate { kernel, stated, nugget, converged: found.converged, evidence };
    if nugget < least || bounds == 0 {
        return (nugget >= least).then_some(candidate);
    }
    surface.options.nugget = DEAFENING * surface.spread * surface.spread;
    let with = surface.build(point);
    surface.bounds = 0;
    let without = surface.build(point);
    (surface.options, surface.bounds) = (options, bounds);
    let log_chance = with.and_then(|with| Ok(with - without?)).unwrap_or(0.0);
    Some(Candidate { evidence: evidence - log_chance, ..candidate })
}

/// The best of searches from several starts, and with each kernel that is allowed.
fn compete(surface: &mut Surface<'_>, scratch: &mut Scratch<'_>, rows: &Functionals<'_>) -> Found {
    let (options, dim) = (surface.options, surface.shape.dim);
    let search = Search::carve(scratch.search, dim + 2);
    let mut contest = Contest { surface, search, best: scratch.best, leader: None };
    contest.set_limits();
    contest.place(STARTS[0]);
    contest.best.copy_from_slice(contest.search.x);

    let mut agreed = 0;
    for start in STARTS {
        let before = contest.leader.map_or(f64::INFINITY, |leader| leader.value);
        contest.place(start);
        contest.guess_variance();
        agreed += usize::from((contest.descend(0.0).0 - before).abs() < SAME_PEAK);
        // A small problem is cheap, and the likeliest to have many peaks.
        if agreed > 0 && contest.surface.shape.rows > 50 {
            break;
        }
    }
    let mut stream = Stream::keyed(0, Purpose::Restart, 2);
    for restart in 0..options.restarts as usize {
        contest.place(STARTS[restart % STARTS.len()]);
        contest.search.x.iter_mut().for_each(|x| *x += 8.0 * stream.uniform::<f64>() - 4.0);
        contest.guess_variance();
        contest.descend(0.0);
    }
    if options.kernel == Kernel::Automatic && contest.surface.kernel == Kernel::Matern52 {
        contest.try_kernels(rows);
    }
    contest.leader.unwrap_or(Found { value: f64::INFINITY, converged: false })
}

impl Contest<'_, '_> {
    /// Pins each variable that is stated, or has a closed form.
    fn set_limits(&mut self) {
        let (dim, options) = (self.surface.shape.dim, self.surface.options);
        for index in 0..dim + 2 {
            let (free, low, high) = match index.checked_sub(dim) {
                None => (self.surface.stated_length(index) == ESTIMATE, 1e-6, 1e6),
                Some(0) => {
                    (options.variance == ESTIMATE && !self.surface.profiles_variance(), 1e-12, 1e14)
                }
                Some(_) => (options.nugget == ESTIMATE, 1e-13, 1e4),
            };
            (self.search.lower[index], self.search.upper[index]) =
                if free { (log(low), log(high)) } else { (0.0, 0.0) };
        }
    }

    fn place(&mut self, (length, nugget): (f64, f64)) {
        let dim = self.surface.shape.dim;
        self.search.x.fill(-log(length * length * dim as f64));
        (self.search.x[dim], self.search.x[dim + 1]) = (0.0, log(nugget));
    }

    /// Moves a free variance to where the equalities would have it, were all noise relative.
    fn guess_variance(&mut self) {
        let dim = self.surface.shape.dim;
        self.search.confine();
        if self.search.lower[dim] < self.search.upper[dim] {
            let bounds = core::mem::take(&mut self.surface.bounds);
            if self.surface.build(self.search.x).is_ok() {
                let (misfit, spread) = (self.surface.misfit, self.surface.spread);
                self.search.x[dim] =
                    log((misfit.quadratic / misfit.freedom / spread / spread).max(1e-4));
            }
            self.surface.bounds = bounds;
        }
    }

    /// Searches from `search.x`. Returns the value found, and whether it leads by over `margin`.
    fn descend(&mut self, margin: f64) -> (f64, bool) {
        let tolerance = 1e-4 * self.surface.shape.rows as f64;
        let found = self.search.minimise(self.surface, tolerance).0;
        let leads = found.value + margin < self.leader.map_or(f64::INFINITY, |leader| leader.value);
        if leads {
            self.best.copy_from_slice(self.search.x);
            self.leader = Some(found);
        }
        (found.value, leads)
    }

    /// Tries a smoother kernel from the leader, and a rougher one if that is no better.
    fn try_kernels(&mut self, rows: &Functionals<'_>) {
        for kernel in [Kernel::SquaredExponential, Kernel::Matern32] {
            if check_smoothness(kernel, rows).is_err() {
                continue;
            }
            self.surface.kernel = kernel;
            self.search.x.copy_from_slice(self.best);
            if kernel == Kernel::SquaredExponential {
                // It needs shorter length scales to follow the same function.
                let dim = self.surface.shape.dim;
                self.search.x[..dim].iter_mut().for_each(|roughness| *roughness += 2.0);
            }
            self.guess_variance();
            if self.descend(KERNEL_MARGIN).1 {
                return;
            }
        }
        self.surface.kernel = Kernel::Matern52;
    }
}
