//! Choosing a flexible emulator's form.
//!
//! Forms are tried from simple to rich, each starting from the best point of one before it. The
//! plain fit is among them, so a richer form must earn its place.

mod posterior;
mod score;
mod starts;
#[cfg(test)]
mod tests;

use super::condition::extremes;
use super::output::Output;
use super::surface::{Estimates, Surface};
use super::sweep::Places;
use super::{Gp, Kernel, Shape};
use crate::memory::layout;
use crate::optim::{Damped, Limits, Objective, Search};
use posterior::{Form, Posterior};
use score::Entry;

/// Each subset of a large data set is about this many times larger than the one before.
const GROWTH: usize = 3;
/// Steps for a form's first search, and for each larger subset.
const STEPS: (usize, usize) = (50, 10);
/// A gain in log likelihood below this, for each run, is not worth another step.
const TOLERANCE: f64 = 0.003;

/// The head start of a fit that calls its errors noise, over one that passes through them.
const NOISE_ALLOWANCE: f64 = 2.0;

/// A point that is kept for later searches to start from.
#[derive(Clone, Copy)]
enum Slot {
    Leader,
    Plain,
    Radial,
    Ridged,
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        search: u64 = [Search::words(Places::count(shape))],
        damped: u64 = [Damped::words(Places::count(shape))],
        point: f64 = [Places::count(shape)],
        used: u32 = [Places::count(shape)],
        kept: f64 = [Slot::Ridged as usize + 1, Places::count(shape)],
    }
}

/// How many of the runs the forms are compared on.
pub(super) fn audition(shape: Shape, runs: usize) -> usize {
    let enough = (25 * shape.dim).max(300);
    if 2 * runs > 3 * enough { enough } else { runs }
}

/// Improves on a plain fit, whose variables are `plain`, and leaves the choice in the block with
/// all its `runs` in use.
pub(super) fn run(
    mut surface: Surface<'_, '_>,
    memory: &mut [u64],
    plain: &[f64],
    runs: usize,
    free_kernel: bool,
) -> Estimates {
    let Scratch { search, damped, point, used, kept } = Scratch::carve(memory, surface.shape);
    let (size, places, kernel) = (point.len(), Places(surface.shape.dim), surface.options.kernel);
    let y = &surface.parts().y[..runs];
    let (range, bends) = (extremes(y), posterior::bend_limits(y));
    let form = Form { kernel, product: false, ridge: false, warps: false, bend: false };
    let posterior = Posterior { surface, form, places, point, used, range, bends };
    let (search, damped) = (Search::carve(search, size), Damped::carve(damped, size));
    search.x.fill(0.0);
    search.x[..plain.len()].copy_from_slice(plain);
    let mut fitter = Fitter { posterior, search, damped };
    let leader = fitter.descend(form, STEPS.0, f64::INFINITY);
    let mut contest = Contest { fitter, kept, leader, places };
    contest.keep(Slot::Leader);

    contest.try_mostly_noise();
    let radial = contest.try_transforms(if free_kernel { Kernel::Cauchy } else { kernel });
    if places.0 > 1 {
        contest.try_structures(radial, free_kernel);
    }
    if free_kernel {
        contest.try_kernels(radial);
    }
    contest.try_errors_as_noise();
    contest.try_straightening();
    contest.recall(Slot::Leader);
    contest.fitter.finish(contest.leader, runs, free_kernel)
}

/// Searches one form at a time.
struct Fitter<'a, 's> {
    posterior: Posterior<'a, 's>,
    search: Search<'a>,
    damped: Damped<'a>,
}

impl Fitter<'_, '_> {
    fn take_form(&mut self, form: Form) {
        self.posterior.set_form(form, self.search.lower, self.search.upper);
    }

    /// Searches from `search.x`, and gives up early on a form that cannot catch `rival`.
    fn descend(&mut self, form: Form, steps: usize, rival: f64) -> Entry {
        self.take_form(form);
        let Self { posterior, search, damped } = self;
        let (level, runs) = (posterior.surface.level, posterior.surface.parts().runs());
        let limits = Limits { steps, tolerance: TOLERANCE * runs as f64, rival };
        let (found, estimates) = damped.minimise(level, search, posterior, limits);
        // A variable counts as fitted as far as the runs narrow it beyond its prior.
        let mut fitted = 0.0;
        damped.variances(level, search, |index, variance| {
            fitted +=
                (1.0 - variance * posterior.penalty(index, search.x[index])[2]).clamp(0.0, 1.0);
        });
        if posterior.point != search.x {
            posterior.value(search.x);
        }
        Entry::new(&mut posterior.surface, form, (found, estimates), fitted)
    }

    /// Points the ridge, given that `search.x` is the best point of a `form` without one.
    fn lay_ridge(&mut self, form: Form) {
        self.take_form(form);
        self.posterior.value(self.search.x);
        let Surface { level, block, scratch, square, .. } = &mut self.posterior.surface;
        if let Ok(gp) = Gp::view(block) {
            let memory = (&mut *scratch.0.tile, &mut *self.search.curvature);
            starts::lay_ridge(*level, &gp, *square, memory, self.search.x);
        }
    }

    /// Carries the winner from the audition to all the runs, and writes it into the block.
    fn finish(mut self, mut winner: Entry, runs: usize, free_kernel: bool) -> Estimates {
        let mut used = self.posterior.surface.parts().runs();
        while used < runs {
            used = if (GROWTH + 1) * used < runs { GROWTH * used } else { runs };
            self.posterior.surface.parts().summary[0].runs = used as u64;
            winner = self.descend(winner.form, STEPS.1, f64::INFINITY);
        }
        self.take_form(winner.form);
        self.posterior.place(self.search.x);
        let parts = self.posterior.surface.parts();
        parts.summary[0].kernel = winner.form.kernel as u64;
        parts.summary[0].converged = winner.found.converged.into();
        let (widening, chose_kernel) = (winner.inflation() - 1.0, free_kernel);
        let mut output = Output { widening, chose_kernel, ..Output::read(parts.output) };
        output.set_reach(winner.reach());
        output.write(parts.output);
        winner.estimates
    }
}

struct Contest<'a, 's> {
    fitter: Fitter<'a, 's>,
    kept: &'a mut [f64],
    leader: Entry,
    places: Places,
}

impl Contest<'_, '_> {
    fn keep(&mut self, slot: Slot) {
        let point = &*self.fitter.search.x;
        self.kept[slot as usize * point.len()..][..point.len()].copy_from_slice(point);
    }

    fn recall(&mut self, slot: Slot) {
        let point = &mut *self.fitter.search.x;
        point.copy_from_slice(&self.kept[slot as usize * point.len()..][..point.len()]);
    }

    /// Searches a form, which takes the lead if it beats the leader with a head start of `allowance`.
    fn enter(&mut self, form: Form, allowance: f64) -> Entry {
        let entry = self.fitter.descend(form, STEPS.0, self.leader.found.value + allowance);
        if entry.score < self.leader.score + allowance {
            self.leader = entry;
            self.keep(Slot::Leader);
        }
        entry
    }

    /// Enters a form that can explain more than its start did, so the nugget must find a new level.
    fn enter_afresh(&mut self, form: Form) -> Entry {
        starts::loosen_nugget(self.places, self.fitter.search.x);
        self.enter(form, 0.0)
    }

    /// Length scales too short for the runs to resolve mimic noise, so a poor fit is offered noise.
    fn try_mostly_noise(&mut self) {
        if self.leader.log_error > libm::log(0.2) {
            starts::mostly_noise(self.places, self.fitter.search.x);
            self.enter(self.leader.form, NOISE_ALLOWANCE);
            self.recall(Slot::Leader);
        }
    }

    /// A nugget that has sunk to its floor has no slope to climb back by. So the leader starts
    /// again with a nugget as large as its leave-one-out errors.
    fn try_errors_as_noise(&mut self) {
        self.recall(Slot::Leader);
        let spread = self.fitter.posterior.surface.square / self.leader.estimates.variance;
        self.fitter.search.x[self.places.nugget()] =
            2.0 * self.leader.log_error + libm::log(spread);
        self.enter(self.leader.form, NOISE_ALLOWANCE);
    }

    /// Warps the inputs and bends the output, and returns the form for richer ones to build on.
    fn try_transforms(&mut self, kernel: Kernel) -> Form {
        let plain = self.leader;
        let form = Form { kernel, warps: true, bend: true, ..plain.form };
        starts::wake_inputs(self.places, self.fitter.search.x);
        starts::change_kernel(self.places, (plain.form.kernel, kernel), self.fitter.search.x);
        self.keep(Slot::Plain);
        let mut bent = self.enter_afresh(form);
        self.keep(Slot::Radial);
        // A poor plain fit may have taken an input's whole effect for noise, and so misled this one.
        if bent.log_error > libm::log(0.05) {
            starts::even_handed(self.places, self.fitter.search.x);
            let fresh = self.enter_afresh(form);
            if fresh.score < bent.score {
                bent = fresh;
                self.keep(Slot::Radial);
            }
            self.recall(Slot::Radial);
        }
        // A strong bend can raise the likelihood and yet predict worse in the user's units.
        if self.fitter.search.x[self.places.bend()].abs() > 1.0
            && bent.log_error > plain.log_error - 0.3
        {
            self.recall(Slot::Plain);
            let straight = self.enter_afresh(Form { bend: false, ..form });
            if straight.log_error < bent.log_error {
                self.keep(Slot::Radial);
                return straight.form;
            }
        }
        form
    }

    /// Tries a ridge, the product kernel, and then both from the better of the two.
    fn try_structures(&mut self, radial: Form, with_product: bool) {
        self.recall(Slot::Radial);
        self.fitter.lay_ridge(radial);
        let ridged = self.enter_afresh(Form { ridge: true, ..radial });
        if !with_product {
            return;
        }
        self.keep(Slot::Ridged);
        self.recall(Slot::Radial);
        starts::share_out(self.places, self.fitter.search.x);
        let product = self.enter_afresh(Form { product: true, ..radial });
        if product.score < ridged.score {
            self.fitter.lay_ridge(product.form);
        } else {
            self.recall(Slot::Ridged);
            starts::share_out(self.places, self.fitter.search.x);
        }
        self.enter_afresh(Form { ridge: true, ..product.form });
    }

    /// Tries rougher and smoother kernels, unless the product leads.
    fn try_kernels(&mut self, radial: Form) {
        for (kernel, rival) in [
            (Kernel::Matern52, None),
            (Kernel::Matern32, Some(Kernel::Matern52)),
            (Kernel::SquaredExponential, Some(Kernel::Cauchy)),
        ] {
            let leader = self.leader.form;
            if !leader.product && rival.is_none_or(|rival| rival == leader.kernel) {
                let (slot, from) =
                    if leader.warps { (Slot::Leader, leader) } else { (Slot::Radial, radial) };
                self.recall(slot);
                starts::change_kernel(self.places, (from.kernel, kernel), self.fitter.search.x);
                self.enter(Form { kernel, ..from }, 0.0);
            }
        }
    }

    /// Drops a gentle bend if it can, as predictions are then Gaussian and their means cheap.
    fn try_straightening(&mut self) {
        self.recall(Slot::Leader);
        let bend = self.fitter.search.x[self.places.bend()].abs();
        if self.leader.form.bend && bend < 1.0 {
            let allowance = if bend < 0.1 { 0.1 * self.leader.runs } else { 0.0 };
            self.enter(Form { bend: false, ..self.leader.form }, allowance + 0.5);
        }
    }
}
