//! Maximising the marginal likelihood, which can have several peaks.
//!
//! A large data set is searched on growing subsets, each of which hands its optimum to the next,
//! so few steps are taken at full size. Further starts are tried only while the fit is doubtful.

use super::surface::{Estimates, Surface};
use super::{ESTIMATE, Gp, Kernel, Options, Shape, block::Parts, choice, information, likelihood};
use crate::memory::layout;
use crate::optim::{Found, Objective, Search};
use crate::rng::{Purpose, Stream};
use crate::simd::Watch;
use crate::{Level, Result, error};
use libm::log;

/// Starting length scales, as multiples of √dim spans, with their relative nuggets.
const STARTS: [(f64, f64); 4] = [(0.6, 1e-7), (0.15, 1e-4), (0.4, 0.1), (0.04, 1e-3)];
/// Each subset is this many times larger than the one before.
const GROWTH: f64 = 2.5;
/// The log likelihood by which another kernel must beat the one in hand.
const KERNEL_MARGIN: f64 = 2.0;

layout! {
    pub(super) struct Scratch(shape: Shape) {
        search: u64 = [Search::words(shape.dim.saturating_add(2))],
        best: f64 = [shape.dim.saturating_add(2)],
        information: u64 = [information::Scratch::words(shape)],
        choice: u64 = [choice::Scratch::words(shape)],
    }
}

/// Estimates what is not stated. Leaves the kernel and length scales in the block, and every run in use.
pub(super) fn run(
    (level, watch): (Level, Watch<'_>),
    block: &mut [u64],
    likelihood: &mut likelihood::Scratch<'_>,
    memory: &mut [u64],
    options: &Options<'_>,
    floor: f64,
) -> Result<Estimates> {
    let gp = Gp::<f64>::view(block)?;
    let (shape, all_runs, kernel) = (gp.shape, gp.runs, gp.kernel);
    let (free_kernel, flexible) =
        (options.kernel == Kernel::Automatic, shape.tries_transforms(options));
    let searching = gp.parts.stated.contains(&ESTIMATE) || flexible;
    let runs = if flexible { choice::audition(shape, all_runs) } else { all_runs };
    Parts::<f64>::carve(block, shape).summary[0].converged = 1;
    if !searching {
        return Ok(Estimates { variance: options.variance, nugget: options.nugget });
    }
    let Scratch { search, best, information, choice } = Scratch::carve(memory, shape);
    let scratch = (likelihood, information::Scratch::carve(information, shape));
    let mut surface =
        Surface::new(level, shape, block, scratch, Options { kernel, ..*options }, floor);
    surface.watch = (watch, if flexible { (runs, all_runs) } else { (0, all_runs) });
    let search = Search::carve(search, shape.dim + 2);
    surface.set_bounds(search.lower, search.upper);
    let mut contest = Contest { surface, search, best, leader: None, tolerance: 0.0 };

    let smallest = (6 * shape.dim + shape.terms()).max(48) as f64;
    let subsets = (log(runs as f64 / smallest) / log(GROWTH)).max(0.0) as i32;
    for shrinks in (0..=subsets).rev() {
        let size = runs as f64 / libm::pow(GROWTH, shrinks.into());
        contest.surface.parts().summary[0].runs = size as u64;
        contest.tolerance = size * if shrinks == 0 { 1e-4 } else { 1e-3 };
        if contest.leader.take().is_some() {
            contest.search.x.copy_from_slice(contest.best);
            contest.descend();
        }
        // Once a subset this large has had every start, more runs seldom change the winner.
        if contest.leader.is_none() || size / GROWTH < 10.0 * smallest {
            contest.try_usual_starts();
        }
    }
    contest.try_random_starts(options.restarts);
    if free_kernel && !flexible {
        contest.try_kernels();
    }

    watch.check()?;
    let (found, estimates) = contest.leader.ok_or_else(|| {
        error!(Numerical, "the marginal likelihood is not finite at any starting point")
    })?;
    if flexible {
        return Ok(choice::run(contest.surface, choice, contest.best, all_runs, free_kernel));
    }
    let kernel = contest.surface.options.kernel;
    let summary = &mut contest.surface.parts().summary[0];
    (summary.kernel, summary.converged) = (kernel as u64, found.converged.into());
    contest.surface.set_lengthscales(contest.best);
    Ok(estimates)
}

/// Searches from several starts on one set of runs.
struct Contest<'a, 's> {
    surface: Surface<'a, 's>,
    search: Search<'a>,
    /// Where the leader is.
    best: &'a mut [f64],
    leader: Option<(Found, Estimates)>,
    tolerance: f64,
}

impl Contest<'_, '_> {
    fn descend(&mut self) {
        self.descend_by(0.0);
    }

    /// Whether a search from `search.x` takes the lead by more than `margin`.
    fn descend_by(&mut self, margin: f64) -> bool {
        let (found, estimates) = self.search.minimise(&mut self.surface, self.tolerance);
        let to_beat = self.leader.map_or(f64::INFINITY, |(leader, _)| leader.value);
        let leads = found.value < to_beat - self.tolerance - margin;
        if leads {
            self.best.copy_from_slice(self.search.x);
            self.leader = Some((found, estimates));
        }
        leads
    }

    /// Lets each other kernel start from the leader, which it must beat clearly.
    fn try_kernels(&mut self) {
        let mut chosen = self.surface.options.kernel;
        for kernel in [Kernel::Cauchy, Kernel::Matern32, Kernel::SquaredExponential] {
            // Runs that prefer one neighbour of Matérn 5/2 have no use for the other side.
            if (kernel == Kernel::Matern32) == (chosen == Kernel::Cauchy)
                && kernel != Kernel::Cauchy
            {
                continue;
            }
            self.surface.options.kernel = kernel;
            self.search.x.copy_from_slice(self.best);
            if self.descend_by(KERNEL_MARGIN) {
                chosen = kernel;
            }
        }
        self.surface.options.kernel = chosen;
    }

    fn is_settled(&mut self) -> bool {
        self.leader.is_some_and(|(found, detail)| self.surface.is_convincing(found.value, detail))
    }

    fn place_start(&mut self, (length, nugget): (f64, f64)) {
        let dim = self.best.len() - 2;
        self.search.x[..dim].fill(-log(length * length * dim as f64));
        self.search.x[dim..].copy_from_slice(&[0.0, log(nugget)]);
    }

    fn try_usual_starts(&mut self) {
        for start in STARTS {
            if !self.is_settled() {
                self.place_start(start);
                self.descend();
            }
        }
        if self.leader.is_some() && !self.is_settled() {
            self.try_one_rough_input();
        }
    }

    /// Fine detail in one of several inputs looks like noise from every even-handed start. So this
    /// makes each input in turn the only rough one, and searches from the most likely.
    fn try_one_rough_input(&mut self) {
        let mut likeliest = (f64::INFINITY, None);
        for input in 0..self.best.len() - 2 {
            if self.search.lower[input] < self.search.upper[input] {
                self.place_rough_input(input);
                let value = self.surface.value(self.search.x).0;
                if value < likeliest.0 {
                    likeliest = (value, Some(input));
                }
            }
        }
        if let Some(input) = likeliest.1 {
            self.place_rough_input(input);
            self.descend();
        }
    }

    fn place_rough_input(&mut self, input: usize) {
        const SMOOTH: (f64, f64) = (3.0, 1e-7);
        const ROUGH_LENGTH: f64 = 0.15;
        self.place_start(SMOOTH);
        let lengths = self.search.x.iter_mut().zip(&self.best[..self.best.len() - 2]);
        lengths.for_each(|(x, &best)| *x = x.min(best));
        self.search.x[input] = -2.0 * log(ROUGH_LENGTH);
        self.search.confine();
    }

    fn try_random_starts(&mut self, count: u64) {
        let mut stream = Stream::keyed(0, Purpose::Restart, 1);
        for start in STARTS.into_iter().cycle().take(count as usize) {
            self.place_start(start);
            self.search.x.iter_mut().for_each(|x| *x += 8.0 * (stream.uniform::<f64>() - 0.5));
            self.descend();
        }
    }
}
