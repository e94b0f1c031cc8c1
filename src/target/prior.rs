//! The prior of all the parameters, as a block holds it.

use super::record::Record;
use super::{Cell, Term};
use crate::design::{Joint, check_records, parameters, tail_records};
use crate::dist::Marginal;
use crate::error::{check_count, check_length};
use crate::memory::archive::Archive;
use crate::rng::Stream;
use crate::{Level, Result, Workspace};

const CELL_WORDS: usize = size_of::<Cell>() / 8;

/// A view of a stored prior. Every method takes whole points, so no sampler relies on the
/// parameters being independent.
///
/// Besides the user's units it has three coordinates. The **unit cube** makes the prior uniform.
/// The **real line** has no bounds, for gradients. The **working** coordinates are the real line's,
/// except that uniform and truncated normal priors keep their bounds and their straight lines.
/// In all three an integer owns an interval, so any gradient-free move is sound for it.
#[derive(Clone, Copy)]
pub struct Prior<'m> {
    cells: &'m [Cell],
    dim: usize,
}

impl<'m> Prior<'m> {
    /// The cells that a prior of `dim` parameters takes, with room for a fitted density.
    pub const fn cells(dim: usize) -> usize {
        dim.saturating_add(tail_records(dim))
    }

    /// Refuses anything but `dim` valid priors, which may be flat.
    pub fn check(priors: &[impl Term], dim: usize) -> Result<()> {
        check_length("priors", parameters(priors), dim)?;
        check_records(priors, false)
    }

    /// As [`Self::check`], refusing a flat prior too.
    pub fn check_proper(priors: &[impl Term], dim: usize) -> Result<()> {
        check_length("priors", parameters(priors), dim)?;
        check_records(priors, true)
    }

    /// Stores priors that have been checked.
    pub fn store(cells: &'m mut [Cell], priors: &[impl Term]) -> Result<Self> {
        cells.fill(Cell::BLANK);
        for (cell, prior) in cells.iter_mut().zip(priors) {
            match prior.tail() {
                Some(values) => cell.parameters = values,
                None => *cell = prior.marginal()?.stored(),
            }
        }
        Ok(Self::view(cells))
    }

    /// Scratch for [`Self::in_scratch`].
    pub const fn scratch_words(dim: usize) -> usize {
        Workspace::padded(Self::cells(dim).saturating_mul(CELL_WORDS))
    }

    /// Checks proper priors and stores them in scratch, to evaluate or draw from.
    pub fn in_scratch(work: &'m mut Workspace<'_>, priors: &[impl Term]) -> Result<Self> {
        let dim = check_count("dim", parameters(priors) as u64, 1, usize::MAX)?;
        check_records(priors, true)?;
        let words = Self::cells(dim) * CELL_WORDS;
        Self::store(bytemuck::cast_slice_mut(&mut work.take(words)?[..words]), priors)
    }

    /// Refuses a file unless this section holds a prior, and a proper one if that is needed.
    pub fn check_file(file: &Archive<'_>, section: &'static str, proper: bool) -> Result<()> {
        let records = Record::all(file, section);
        let whole = Self::cells(parameters(records)) == records.len();
        let sound = whole && check_records(records, proper).is_ok();
        file.require(section, |_: Cell| sound)
    }

    /// The prior in these cells.
    #[inline]
    pub fn view(cells: &'m [Cell]) -> Self {
        Self { cells, dim: parameters(cells) }
    }

    /// The number of parameters.
    pub fn dim(self) -> usize {
        self.dim
    }

    /// Each parameter's own prior. Those of a fitted density do not make up the whole.
    pub fn marginals(self) -> impl Iterator<Item = Marginal> + Clone + 'm {
        self.cells[..self.dim].iter().map(|cell| cell.as_marginal())
    }

    /// Its fitted density, if it has one.
    #[inline]
    pub(crate) fn joint(self) -> Option<Joint<'m, Cell>> {
        Joint::of(self.cells, self.dim)
    }

    /// Whether it has draws, a unit cube and an evidence.
    pub fn is_proper(self) -> bool {
        !self.marginals().any(|prior| prior.is_flat())
    }

    /// Whether any parameter is an integer, which rules out gradients.
    pub fn has_discrete(self) -> bool {
        self.marginals().any(|prior| prior.is_discrete())
    }

    /// What to subtract from an unnormalised log density, in any coordinates but the unit cube.
    pub fn log_normaliser(self) -> f64 {
        self.marginals().map(|prior| prior.log_normaliser()).sum()
    }

    /// The unnormalised log density of one point in the user's units.
    pub fn log_kernel(self, x: &[f64]) -> f64 {
        let apart: f64 = self.marginals().zip(x).map(|(prior, &x)| prior.log_kernel(x)).sum();
        apart + self.joint().map_or(0.0, |joint| joint.log_density_at(x))
    }

    /// The log density of each column of `x`, in the user's units.
    pub fn log_densities(self, x: &[f64], out: &mut [f64]) {
        let constant = self.log_normaliser();
        for (out, x) in out.iter_mut().zip(x.chunks_exact(self.dim())) {
            *out = self.log_kernel(x) - constant;
        }
    }

    /// Fills the columns of `x` with draws. Each takes one position of the stream, so splitting a
    /// call changes nothing. A flat parameter has none, and gets a starting point in their place:
    /// uniform from −2 to 2 on the real line.
    pub fn draws(self, level: Level, stream: &mut Stream, x: &mut [f64]) {
        const CHUNK: usize = 32;
        let dim = self.dim();
        for (index, prior) in self.marginals().enumerate() {
            let mut own = stream.branch(index as u64);
            for columns in x.chunks_mut(CHUNK * dim) {
                let values = &mut [0.0; CHUNK][..columns.len() / dim];
                match prior {
                    Marginal::Proper(dist) => dist.samples(level, &mut own, values),
                    Marginal::Fitted(_) => own.uniforms(level, values),
                    Marginal::Flat { .. } => {
                        values.fill_with(|| prior.from_real(4.0 * own.uniform::<f64>() - 2.0).0);
                    }
                }
                let slots = columns[index..].iter_mut().step_by(dim);
                slots.zip(values).for_each(|(slot, value)| *slot = *value);
            }
        }
        if let Some(joint) = self.joint() {
            let mut own = stream.branch(dim as u64);
            x.chunks_exact_mut(dim).for_each(|point| joint.draw(own.uniform(), point));
        }
        *stream = stream.skip((x.len() / dim) as u64);
    }

    /// Fills the columns of `w` with draws in the working coordinates, using `x` as work space of
    /// the same size. The second stream gives what a draw in the user's units cannot hold: an
    /// integer's place in its interval, and a value that would round to a limit.
    pub fn working_draws(
        self,
        level: Level,
        [stream, detail]: [&mut Stream; 2],
        x: &mut [f64],
        w: &mut [f64],
    ) {
        self.draws(level, stream, x);
        self.user_to_working(x, w);
        self.scatter_integers(detail, w);
        for (index, prior) in self.marginals().enumerate() {
            let Marginal::Proper(dist) = prior else { continue };
            for column in w.chunks_exact_mut(self.dim()) {
                let Some(draw) = dist.real_sample_near_limit(detail) else { break };
                column[index] = draw;
            }
        }
    }

    /// Maps columns of the open unit cube to the user's units. A flat parameter gives NaN.
    pub fn cube_to_user(self, u: &[f64], x: &mut [f64]) {
        self.map(u, x, |prior, u| match prior {
            Marginal::Proper(dist) => dist.quantile(u),
            Marginal::Fitted(_) => u,
            Marginal::Flat { .. } => f64::NAN,
        });
        if let Some(joint) = self.joint() {
            let points = x.chunks_exact_mut(self.dim).take(u.len() / self.dim);
            points.for_each(|point| joint.cube_to_user(point));
        }
    }

    /// Maps columns in the user's units to the real line: NaN outside the support, and infinite at
    /// its ends.
    pub fn user_to_real(self, x: &[f64], z: &mut [f64]) {
        self.map(x, z, Marginal::to_real);
    }

    /// Maps columns in the user's units to the working coordinates.
    pub fn user_to_working(self, x: &[f64], w: &mut [f64]) {
        self.map(x, w, Marginal::working);
    }

    /// Moves each integer among some columns of working coordinates to anywhere in its interval,
    /// which makes draws of the prior follow it in those coordinates too.
    pub fn scatter_integers(self, stream: &mut Stream, w: &mut [f64]) {
        for (index, _) in self.marginals().enumerate().filter(|(_, prior)| prior.is_discrete()) {
            for at in w.iter_mut().skip(index).step_by(self.dim()) {
                *at += stream.uniform::<f64>() - 0.5;
            }
        }
    }

    /// The limits of each working coordinate.
    pub fn working_bounds(self) -> impl Iterator<Item = (f64, f64)> + 'm {
        self.marginals().map(|prior| prior.working_bounds())
    }

    /// Whether a point in the user's units has some density, and finite working coordinates.
    pub fn is_interior(self, x: &[f64]) -> bool {
        self.log_kernel(x) > f64::NEG_INFINITY
            && self.marginals().zip(x).all(|(prior, &x)| prior.working(x).is_finite())
    }

    /// Maps one point of the real line to the user's units, and returns its unnormalised log
    /// density, Jacobian included. That is −∞ if `z` is not finite.
    pub fn real_to_user(self, z: &[f64], x: &mut [f64]) -> f64 {
        self.place(z, x, Marginal::real_log_kernel)
    }

    /// As [`Self::real_to_user`], from the working coordinates. It is −∞ outside their bounds.
    pub fn working_to_user(self, w: &[f64], x: &mut [f64]) -> f64 {
        self.place(w, x, Marginal::working_log_kernel)
    }

    /// The gradient in `z` of what [`Self::real_to_user`] returns.
    pub fn real_gradient(self, z: &[f64], gradient: &mut [f64]) {
        self.map(z, gradient, Marginal::real_log_slope);
        if let Some(joint) = self.joint() {
            let pairs = z.chunks_exact(self.dim).zip(gradient.chunks_exact_mut(self.dim));
            pairs.for_each(|(z, gradient)| joint.add_gradient(z, gradient));
        }
    }

    /// Turns a gradient in the user's units into one on the real line, at `z`.
    pub fn pull_back(self, z: &[f64], gradient: &mut [f64]) {
        for ((prior, &z), slope) in self.marginals().zip(z).zip(gradient) {
            *slope *= prior.real_slope(z);
        }
    }

    fn map(self, from: &[f64], to: &mut [f64], each: impl Fn(&Marginal, f64) -> f64) {
        let dim = self.dim();
        for (index, prior) in self.marginals().enumerate() {
            for (from, to) in from.chunks_exact(dim).zip(to.chunks_exact_mut(dim)) {
                to[index] = each(&prior, from[index]);
            }
        }
    }

    #[inline]
    fn place(self, z: &[f64], x: &mut [f64], each: impl Fn(&Marginal, f64) -> (f64, f64)) -> f64 {
        let mut total = self.joint().map_or(0.0, |joint| joint.log_density(z));
        for ((prior, &z), x) in self.marginals().zip(z).zip(x) {
            let log_kernel;
            (*x, log_kernel) = each(&prior, z);
            total += if z.is_finite() { log_kernel } else { f64::NEG_INFINITY };
        }
        if total.is_nan() { f64::NEG_INFINITY } else { total }
    }
}
