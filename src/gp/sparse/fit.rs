//! Fitting a sparse emulator. It is built in scratch, so a refused fit leaves the block as it was.

use super::Sparse;
use super::block::{Extents, Own, Settings};
use super::calibrate::{self, Trial};
use super::local::Field;
use super::sites::{MOST_CHECKS, Runs, Site, hold_out, is_held};
use super::squares::{self, Squares};
use super::tree::{self, Tree};
use crate::error::check_length;
use crate::gp::block::Parts;
use crate::gp::condition::extremes;
use crate::gp::kernel::place_run;
use crate::gp::output::Output;
use crate::gp::{ESTIMATE, Gp, Options, Shape};
use crate::linalg::{Eight, panels};
use crate::memory::{Object, layout};
use crate::real::check_finite;
use crate::{ErrorKind, Result, Workspace, error};

/// What the sizes of a sparse fit depend on.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// Its capacity is the number of inducing runs.
    pub basis: Shape,
    pub runs: usize,
}

layout! {
    struct Scratch(plan: Plan) {
        basis: u64 = [plan.basis.block_words::<f64>()],
        own: u64 = [Own::<f64>::words(plan.largest())],
        squares: u64 = [squares::Scratch::words(plan.basis)],
        calibration: u64 = [calibrate::Scratch::words(plan.basis)],
        order: u32 = [plan.runs],
        sites: Site = [plan.runs],
        gaps: Eight<f64> = [panels(plan.runs)],
        /// Those of each site, in the place of its first run.
        features: f64 = [plan.runs, plan.basis.features()],
        /// The inducing runs: their positions, inputs and outputs, and three columns of results.
        chosen: u32 = [plan.basis.capacity],
        x: f64 = [plan.basis.capacity, plan.basis.dim],
        y: f64 = [plan.basis.capacity],
        left_out: f64 = [3, plan.basis.capacity],
    }
}

impl Plan {
    const fn largest(self) -> Extents {
        let Self { basis, runs } = self;
        let checks = if runs < MOST_CHECKS { runs } else { MOST_CHECKS };
        Extents { dim: basis.dim, runs, width: basis.features(), sites: runs, checks }
    }

    pub const fn block_words(self) -> usize {
        Own::<f64>::words(self.largest()).saturating_add(self.basis.block_words::<f64>())
    }

    pub const fn fit_words(self) -> usize {
        Workspace::padded(Scratch::words(self)).saturating_add(self.basis.fit_words())
    }

    /// Writes the object and its part into a `block` that has room for them.
    pub fn fit(
        self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        options: &Options<'_>,
        x: &[f64],
        y: &[f64],
    ) -> Result<()> {
        let (level, dim) = (work.level, self.basis.dim);
        options.check(dim)?;
        check_length("y", y.len(), self.runs)?;
        check_length("x", x.len(), self.runs.saturating_mul(dim))?;
        check_finite("x", x)?;
        check_finite("y", y)?;
        work.require(self.fit_words())?;
        let (memory, mut work) = work.split(Scratch::words(self))?;
        let memory = Scratch::carve(memory, self);
        let mut own = Own::<f64>::carve(memory.own, self.largest());
        for input in 0..dim {
            (own.lower[input], own.upper[input]) = extremes(x[input..].iter().step_by(dim));
        }

        let (runs, sites) = Runs::gather(dim, (x, y), memory.order, memory.sites);
        runs.check(sites, options.nugget == 0.0)?;
        runs.choose_inducing(
            level,
            (own.lower, own.upper),
            self.basis.capacity,
            sites,
            (own.z, memory.gaps),
        );
        let count = runs.list_inducing(sites, memory.chosen);
        let chosen = &memory.chosen[..count];
        self.fit_inducing(
            memory.basis,
            &mut work.during(0.02, 0.5),
            options,
            (runs, chosen),
            (memory.x, memory.y),
        )?;
        let held = hold_out(sites, memory.gaps.as_flattened());
        // The settings say what is noise, because they can weigh all the runs.
        let rippled = Gp::<f64>::view(memory.basis)?.ripple() > 0.0 && sites.len() == self.runs;
        Output::mark_ripple(Parts::carve(memory.basis, self.basis).output, false);
        let basis = Gp::view(memory.basis)?;
        let mut extents = Extents { sites: 0, checks: held, ..self.largest() };
        if held == 0 {
            extents.checks = own.leave_inducing_out(&basis, &mut work, chosen, memory.left_out)?;
            let centred = (!basis.is_skewed()).into();
            let (noise, usual) = if rippled { (0.0, f64::MAX) } else { (basis.noise(), 0.0) };
            own.settings[0] = Settings { centred, usual, ..Settings::uncalibrated(noise) };
        } else {
            own.plant_tree(&basis, runs, sites, memory.features);
        }

        let equations = squares::Scratch::carve(memory.squares, self.basis);
        let mut squares = Squares::new(level, memory.basis, equations)?;
        let those = |held: bool| sites.iter().copied().filter(move |site| is_held(site) == held);
        let (watch, all) = (work.watch.during(0.5, 0.9), sites.len());
        let going = |&(done, _): &(usize, Site)| watch.reach(done, all).is_ok();
        squares.absorb(runs, those(false).enumerate().take_while(going).map(|(_, site)| site))?;
        watch.check()?;
        squares.solve()?;
        if held > 0 {
            squares.residuals(runs, sites, own.residuals)?;
            let tree = Tree { sites: sites.len(), boxes: own.boxes, z: own.z };
            let field = Field { tree, residuals: own.residuals };
            let trial = Trial { level, basis: Gp::view(squares.block())?, field, runs, sites };
            let scratch = calibrate::Scratch::carve(memory.calibration, self.basis);
            own.settings[0] =
                trial.calibrate(options.nugget, scratch, own.checked, &mut own.checks[..held]);
            work.watch.reach(19, 20)?;
            squares.absorb(runs, those(true))?;
            squares.solve()?;
            if own.settings[0].rate > 0.0 {
                squares.residuals(runs, sites, own.residuals)?;
                extents.sites = sites.len();
            }
        }
        own.write(extents, squares.block(), block)
    }

    /// The exact fit to the `chosen` runs, which are copied to `x` and `y`.
    fn fit_inducing(
        self,
        block: &mut [u64],
        work: &mut Workspace<'_>,
        options: &Options<'_>,
        (runs, chosen): (Runs<'_>, &[u32]),
        (x, y): (&mut [f64], &mut [f64]),
    ) -> Result<()> {
        let (dim, count) = (runs.dim, chosen.len());
        for ((x, y), &run) in x.chunks_exact_mut(dim).zip(&mut *y).zip(chosen) {
            x.copy_from_slice(&runs.x[run as usize * dim..][..dim]);
            *y = runs.y[run as usize];
        }
        Gp::fit(block, work, self.basis, options, &x[..count * dim], &y[..count]).map(drop).map_err(|cause| {
            match cause.kind() {
                // The cause would name a run by its place among the chosen.
                ErrorKind::Numerical if options.nugget != ESTIMATE => error!(
                    Numerical,
                    "the runs contradict each other, which needs a larger or an estimated nugget, or leave a linear trend undetermined"
                ),
                _ => cause,
            }
        })
    }
}

fn copy_start<T: Copy>(from: &[T], to: &mut [T]) {
    to.copy_from_slice(&from[..to.len()]);
}

impl Own<'_, f64> {
    /// With no sites to hold out, the checks are the exact fit's own. Returns how many there are.
    fn leave_inducing_out(
        &mut self,
        basis: &Gp<'_>,
        work: &mut Workspace<'_>,
        chosen: &[u32],
        memory: &mut [f64],
    ) -> Result<usize> {
        let (mean, rest) = memory[..3 * chosen.len()].split_at_mut(chosen.len());
        let (variance, scores) = rest.split_at_mut(chosen.len());
        let possible = basis.score_left_out(work, mean, variance, scores).is_ok();
        let (y, count) =
            (basis.training()?.1, if possible { chosen.len().min(self.checks.len()) } else { 0 });
        for row in 0..count {
            let score = scores[row].clamp(f64::MIN, f64::MAX);
            (self.checked[row], self.checks[row]) =
                (chosen[row], [y[row], mean[row], variance[row], score]);
        }
        Ok(count)
    }

    /// Puts the sites in the order of a tree on the features that `basis` sees.
    fn plant_tree(
        &mut self,
        basis: &Gp<'_>,
        runs: Runs<'_>,
        sites: &mut [Site],
        features: &mut [f64],
    ) {
        let width = basis.shape.features();
        let place = |site: &Site| {
            runs.at(site)[0] as usize * width..(runs.at(site)[0] as usize + 1) * width
        };
        sites
            .iter()
            .for_each(|site| basis.place_point(runs.point(site), &mut features[place(site)]));
        tree::build(sites, width, |site| &features[place(site)], self.boxes);
        for (index, site) in sites.iter().enumerate() {
            place_run(self.z, width, index, features[place(site)].iter().copied());
        }
    }

    /// Writes as much of the object as `extents` keep, and then its part.
    fn write(&self, extents: Extents, basis: &[u64], block: &mut [u64]) -> Result<()> {
        Sparse::create(block, extents.header())?;
        let (own, part) = block.split_at_mut(Own::<f64>::words(extents));
        let own = Own::carve(own, extents);
        copy_start(self.settings, own.settings);
        copy_start(self.lower, own.lower);
        copy_start(self.upper, own.upper);
        copy_start(self.checked, own.checked);
        copy_start(self.checks, own.checks);
        copy_start(self.boxes, own.boxes);
        copy_start(self.z, own.z);
        copy_start(self.residuals, own.residuals);
        part[..basis.len()].copy_from_slice(basis);
        Ok(())
    }
}
