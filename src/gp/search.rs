//! Maximising the marginal likelihood.
//!
//! The variables are `ln(length scale / span)` for each input, `ln variance` and the log of the
//! nugget over the variance. One that is stated, or has a closed form, is pinned by equal bounds.
//! A large data set is searched on growing subsets, each of which hands its optimum and curvature
//! to the next, so few steps are taken at full size.

use super::block::Parts;
use super::{ESTIMATE, Gp, Options, Shape, Tile, likelihood};
use crate::memory::layout;
use crate::optim::{Found, Objective, Search};
use crate::rng::{Purpose, Stream};
use crate::{Level, Result, ensure};
use libm::{exp, log};

/// Limits on a length scale, as multiples of its input's span.
const LENGTHS: (f64, f64) = (1e-3, 1e3);
const LARGEST_RELATIVE_NUGGET: f64 = 1e4;
/// Starting length scales, as multiples of √dim spans, with their relative nuggets.
const STARTS: [(f64, f64); 4] = [(0.6, 1e-7), (0.15, 1e-4), (0.4, 0.1), (0.04, 1e-3)];
/// Each subset is this many times larger than the one before.
const GROWTH: f64 = 2.5;

layout! {
    struct Scratch(variables: usize) {
        search: u64 = [Search::words(variables)],
        best: f64 = [variables],
    }
}

pub(super) const fn words(dim: usize) -> usize {
    Scratch::words(dim.saturating_add(2))
}

#[derive(Clone, Copy)]
pub(super) struct Estimates {
    pub variance: f64,
    pub nugget: f64,
}

/// The negative log marginal likelihood of the runs in use.
struct Surface<'a, 's> {
    level: Level,
    shape: Shape,
    block: &'a mut [u64],
    scratch: &'a mut likelihood::Scratch<'s>,
    options: &'a Options<'a>,
    /// The least relative nugget.
    floor: f64,
    /// The outputs' squared spread, or a stand-in if they do not vary.
    square: f64,
    /// Those of the point last evaluated.
    estimates: Estimates,
}

/// Estimates what is not stated. Leaves the length scales in the block, and every run in use.
pub(super) fn run(
    level: Level,
    block: &mut [u64],
    scratch: &mut likelihood::Scratch<'_>,
    memory: &mut [u64],
    options: &Options<'_>,
    floor: f64,
) -> Result<Estimates> {
    let gp = Gp::<f64>::view(block)?;
    let (shape, runs, searching) = (gp.shape, gp.runs, gp.parts.stated.contains(&ESTIMATE));
    let estimates = Estimates { variance: options.variance, nugget: options.nugget };
    let parts = Parts::<f64>::carve(block, shape);
    parts.summary[0].converged = 1;
    if !searching {
        return Ok(estimates);
    }
    let (offset, spread) = parts.offset_and_spread();
    let unit = if spread > 0.0 { spread } else { offset.abs().clamp(1e-100, 1e100) };
    let square = unit * unit;
    let mut surface = Surface { level, shape, block, scratch, options, floor, square, estimates };
    let Scratch { search, best } = Scratch::carve(memory, shape.dim + 2);
    let mut search = Search::carve(search, shape.dim + 2);
    surface.set_bounds(&mut search);

    let smallest = (6 * shape.dim + shape.terms()).max(48) as f64;
    let subsets = (log(runs as f64 / smallest) / log(GROWTH)).max(0.0) as i32;
    let mut found = None;
    for shrinks in (0..=subsets).rev() {
        let size = (runs as f64 / libm::pow(GROWTH, shrinks.into())) as usize;
        surface.parts().summary[0].runs = size as u64;
        let restarts = if shrinks == 0 { options.restarts } else { 0 };
        let tolerance = size as f64 * if shrinks == 0 { 1e-4 } else { 1e-3 };
        found = surface.search(&mut search, best, found.is_some(), restarts, tolerance);
    }
    ensure!(
        found.is_some(),
        Numerical,
        "the marginal likelihood is not finite at any starting point"
    );
    surface.parts().summary[0].converged = found.is_some_and(|(found, _)| found.converged).into();
    let estimates = found.map_or(estimates, |(_, estimates)| estimates);
    surface.set_lengthscales(best);
    Ok(estimates)
}

impl Surface<'_, '_> {
    fn parts(&mut self) -> Parts<'_, f64> {
        Parts::carve(self.block, self.shape)
    }

    /// Whether the variance's optimum has a closed form: so unless a nugget above 0 is stated.
    fn profiles_variance(&self) -> bool {
        self.options.variance == ESTIMATE && self.options.nugget <= 0.0
    }

    fn set_bounds(&mut self, search: &mut Search<'_>) {
        let (dim, options) = (self.shape.dim, self.options);
        let mut bound = |index: usize, free: bool, (lower, upper): (f64, f64)| {
            (search.lower[index], search.upper[index]) =
                if free { (log(lower), log(upper)) } else { (0.0, 0.0) };
        };
        bound(dim, options.variance == ESTIMATE && !self.profiles_variance(), (1e-12, 1e14));
        bound(dim + 1, options.nugget == ESTIMATE, (self.floor, LARGEST_RELATIVE_NUGGET));
        let parts = self.parts();
        for input in 0..dim {
            bound(
                input,
                parts.stated[input] == ESTIMATE && parts.upper[input] > parts.lower[input],
                LENGTHS,
            );
        }
    }

    fn set_lengthscales(&mut self, point: &[f64]) {
        let parts = self.parts();
        for (input, &variable) in point[..parts.scale.len()].iter().enumerate() {
            if parts.stated[input] == ESTIMATE {
                parts.lengthscale[input] = parts.span(input) * exp(variable);
            }
        }
    }

    /// Searches from the last subset's optimum if there is one, and then from fresh starts until
    /// the fit is convincing. Leaves the best point in `best`.
    fn search(
        &mut self,
        search: &mut Search<'_>,
        best: &mut [f64],
        carried: bool,
        restarts: u64,
        tolerance: f64,
    ) -> Option<(Found, Estimates)> {
        let (dim, mut leader) = (self.shape.dim, None::<(Found, Estimates)>);
        let mut stream = Stream::keyed(0, Purpose::Restart, 1);
        let mut leads = false;
        for attempt in usize::from(!carried)..=STARTS.len() + restarts as usize {
            let usual = attempt <= STARTS.len();
            if usual && leader.is_some_and(|leader| self.is_convincing(leader)) {
                continue;
            }
            if attempt == 0 {
                search.x.copy_from_slice(best);
                search.steepen(GROWTH);
            } else {
                let (length, nugget) = STARTS[(attempt - 1) % STARTS.len()];
                search.x[..dim].fill(log(length) + 0.5 * log(dim as f64));
                search.x[dim..].copy_from_slice(&[0.0, log(nugget)]);
                if !usual {
                    search.x.iter_mut().for_each(|x| *x += 4.0 * (stream.uniform::<f64>() - 0.5));
                }
                search.forget();
            }
            let (found, estimates) = search.minimise(self, tolerance);
            leads =
                found.value < leader.map_or(f64::INFINITY, |(leader, _)| leader.value - tolerance);
            if leads {
                best.copy_from_slice(search.x);
                leader = Some((found, estimates));
            }
        }
        if !leads {
            search.forget();
        }
        leader
    }

    /// Whether a fit explains the outputs well and calls next to none of them noise. Poor local
    /// optima do one or the other: they take the function for noise, or for unrelated spikes.
    fn is_convincing(&mut self, (found, estimates): (Found, Estimates)) -> bool {
        let (square, noisy) = (self.square, self.options.nugget == ESTIMATE);
        let runs = self.parts().runs() as f64;
        let typical_log_error = found.value / runs - 1.42;
        typical_log_error < log(0.15) && !(noisy && estimates.nugget > 1e-4 * square)
    }
}

impl Objective for Surface<'_, '_> {
    type Detail = Estimates;

    /// Relative to the outputs' spread and the inputs' spans, so that units change nothing.
    fn value(&mut self, point: &[f64]) -> (f64, Estimates) {
        let (level, shape, options) = (self.level, self.shape, self.options);
        let mut variance = match options.variance {
            ESTIMATE => self.square.max(options.nugget) * exp(point[shape.dim]),
            stated => stated,
        };
        let relative = match options.nugget {
            ESTIMATE => exp(point[shape.dim + 1]),
            stated => stated / variance,
        };
        self.set_lengthscales(point);
        let mut parts = Parts::carve(self.block, shape);
        parts.summary[0].evaluations += 1;
        parts.rescale(options.kernel);
        let mut tile = Tile::carve(self.scratch.tile, shape);
        if !parts.factorise(level, options.kernel, relative.max(self.floor), &mut tile) {
            return (f64::INFINITY, self.estimates);
        }
        parts.solve(level);
        let log_spans: f64 = (1..shape.terms()).map(|term| log(parts.span(term - 1))).sum();
        let Ok(gp) = Gp::<f64>::view(self.block) else { return (f64::INFINITY, self.estimates) };
        if self.profiles_variance() {
            // Outputs that the trend fits exactly leave only rounding error.
            variance = (gp.parts.summary[0].quadratic / gp.freedom()).max(1e-24 * self.square);
        }
        let nugget = if options.nugget == ESTIMATE { relative * variance } else { options.nugget };
        self.estimates = Estimates { variance, nugget };
        let value =
            -gp.log_marginal_at(variance) - log_spans - 0.5 * gp.freedom() * log(self.square);
        (if value.is_finite() { value } else { f64::INFINITY }, self.estimates)
    }

    fn gradient(&mut self, out: &mut [f64]) {
        let Estimates { variance, nugget } = self.estimates;
        let Ok(gp) = Gp::<f64>::view(self.block) else { return out.fill(0.0) };
        let estimated = self.options.nugget == ESTIMATE;
        let relative =
            if estimated || nugget / variance > self.floor { nugget / variance } else { 0.0 };
        gp.slopes_at(self.level, self.scratch, variance, relative, out);
        out.iter_mut().for_each(|slope| *slope = -*slope);
    }
}
