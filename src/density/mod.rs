//! A density fitted to weighted draws, so that one posterior can be the next prior.
//!
//! Each parameter is mapped to the real line by its limits. There the density is a mixture of
//! normals, and one wide component with exponential tails, which rules out no value.

mod fit;
mod report;

pub use crate::design::{MAX_FITTED, MAX_TAIL};
pub use report::{Report, Verdict};

use crate::design::{Joint, capacity, tail_records, write_component};
use crate::dist::Marginal;
use crate::error::{Fact, check_count};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};
use crate::moves::Factor;
use crate::target::{Cell, Prior, Term};
use crate::{Level, Result, Workspace, ensure};

/// The most draws in a fit.
pub const MAX_DRAWS: usize = 1 << 30;

/// Draws to fit, and what is known of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Data<'a> {
    /// The parameters.
    pub dim: usize,
    /// A column for each draw. Repeats are welcome, in any order.
    pub draws: &'a [f64],
    /// A weight for each draw; empty if they are equal.
    pub weights: &'a [f64],
    /// Each parameter's lower limit, which may be −∞; empty for none.
    pub lower: &'a [f64],
    /// The same for upper limits.
    pub upper: &'a [f64],
}

/// One parameter of a prior that is built on a fitted density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// The density's parameter at this position.
    Fitted(usize),
    /// A further parameter, independent of the rest.
    Own(Marginal),
}

layout! {
    read as Reading;
    struct Parts<T>(dim: usize) {
        header: Header = [1],
        effective: T = [1],
        /// For each parameter, the largest gap in probability between the draws and the density.
        misfits: T = [dim],
        prior: Cell = [Prior::cells(dim)],
    }
}

layout! {
    struct Scratch(dim: usize) {
        tail: Cell = [tail_records(dim)],
        mean: f64 = [dim],
        triangle: f64 = [Triangle::values(dim)],
    }
}

/// Finds the `L` of a covariance, in memory of [`Self::values`].
struct Triangle;

impl Triangle {
    const fn values(dim: usize) -> usize {
        dim * dim + Factor::values(dim) + Factor::work_values(dim)
    }

    /// Writes a component with this covariance, unless that is singular.
    fn write(
        level: Level,
        (tail, component): (&mut [Cell], usize),
        (share, mean): (f64, &[f64]),
        covariance: &dyn Fn(usize, usize) -> f64,
        memory: &mut [f64],
    ) -> bool {
        let dim = mean.len();
        let (columns, rest) = memory.split_at_mut(dim * dim);
        let (factor, work) = rest.split_at_mut(Factor::values(dim));
        let sound = Factor::build(level, dim, covariance, work, factor);
        if sound {
            Factor::view(factor, dim).write_columns(level, columns);
            write_component(tail, component, (share, mean), &|i, j| columns[j * dim + i]);
        }
        sound
    }
}

/// A fitted density in the caller's block, which it only reads.
#[derive(Clone, Copy)]
pub struct Density<'m> {
    dim: usize,
    parts: Reading<'m, f64>,
}

impl<'m> Density<'m> {
    /// The length of the block.
    pub const fn block_words(dim: usize) -> usize {
        Parts::<f64>::words(dim)
    }

    /// Scratch for [`Self::combine`], in up to [`MAX_FITTED`] parameters.
    pub const fn scratch_words(dim: usize) -> usize {
        Workspace::padded(Scratch::words(if dim < MAX_FITTED { dim } else { MAX_FITTED }))
    }

    /// The density in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let dim = Self::open(block)?;
        Ok(Self { dim, parts: Reading::carve(block, dim) })
    }

    /// The number of parameters.
    pub fn dim(self) -> usize {
        self.dim
    }

    /// The density as priors, which any method takes in place of a slice of distributions.
    pub fn priors(self) -> &'m [Cell] {
        self.parts.prior
    }

    /// The density as a whole, to evaluate or draw from.
    pub fn prior(self) -> Prior<'m> {
        Prior::view(self.parts.prior)
    }

    /// Writes priors with a parameter for each of `parts`, and returns them. The density's
    /// parameters may come in any order, and those left out are integrated over. `out` needs
    /// [`Prior::cells`] for that many parameters.
    pub fn combine<'o>(
        self,
        work: &mut Workspace<'_>,
        parts: &[Part],
        out: &'o mut [Cell],
    ) -> Result<&'o [Cell]> {
        let (shape, part) = ((parts.len(), out.len()), |index: usize| Ok(parts[index]));
        self.combine_with(work, shape, &part, &mut |index, cell| out[index] = cell)?;
        Ok(out)
    }

    /// As [`Self::combine`], for a caller whose `dim` parts and `records` priors are not in slices.
    pub fn combine_with(
        self,
        work: &mut Workspace<'_>,
        (dim, records): (usize, usize),
        part: &dyn Fn(usize) -> Result<Part>,
        write: &mut dyn FnMut(usize, Cell),
    ) -> Result<()> {
        let (mut rows, mut size) = ([0; MAX_FITTED], 0);
        for index in 0..dim {
            match part(index)? {
                Part::Own(own) => {
                    let template = "parameter {} is from another fitted density; a prior takes one";
                    ensure!(!own.is_fitted(), Value, template, Fact::Index(index));
                    own.marginal()?;
                }
                Part::Fitted(row) => {
                    let template = "the density's parameter {} is wanted, but it has {} in all";
                    ensure!(row < self.dim, Value, template, Fact::Index(row), self.dim);
                    let template = "the density's parameter {} is wanted twice";
                    ensure!(!rows[..size].contains(&row), Value, template, Fact::Index(row));
                    (rows[size], size) = (row, size + 1);
                }
            }
        }
        let needed = check_count("dim", dim as u64, 1, usize::MAX / 2)? + tail_records(size);
        let template = "priors has room for {} records, but needs {}";
        ensure!(records >= needed, Shape, template, records, needed);
        let level = work.level;
        let scratch = Scratch::carve(work.take(Scratch::words(self.dim))?, self.dim);
        scratch.tail.fill(Cell::BLANK);
        if let Some(joint) = Joint::of(self.parts.prior, self.dim).filter(|_| size > 0) {
            for component in 0..joint.components.min(capacity(size)) {
                let mean = &mut scratch.mean[..size];
                mean.iter_mut().zip(rows).for_each(|(to, row)| *to = joint.mean(component, row));
                let covariance = |i: usize, j: usize| joint.covariance(component, rows[i], rows[j]);
                let (to, head) =
                    ((&mut *scratch.tail, component), (joint.share(component), &*mean));
                let sound = Triangle::write(level, to, head, &covariance, scratch.triangle);
                ensure!(
                    sound,
                    Value,
                    "the density is too thin to take its parameters in this order"
                );
            }
        }
        for index in 0..dim {
            match part(index)? {
                Part::Own(own) => write(index, own.stored()),
                Part::Fitted(row) => write(index, self.parts.prior[row]),
            }
        }
        for index in dim..records {
            write(index, scratch.tail.get(index - dim).copied().unwrap_or(Cell::BLANK));
        }
        Ok(())
    }
}

impl Object for Density<'_> {
    const TAG: Tag = Tag::new::<f64>(b"den");
    const NAME: &'static str = "a fitted density";
    type Shape = usize;

    fn read_shape(extents: &[u64; 7]) -> Result<usize> {
        check_count("dim", extents[0], 1, MAX_FITTED)
    }

    fn sections(dim: usize) -> impl AsRef<[Section]> {
        Parts::<f64>::sections(dim)
    }

    fn check(file: &Archive<'_>, _: usize) -> Result<()> {
        file.require("effective", |draws: f64| draws >= 1.0 && draws.is_finite())?;
        file.require("misfits", |gap: f64| (0.0..=1.0).contains(&gap))?;
        file.require("prior", |cell: Cell| cell.is_fitted() || cell.tail().is_some())?;
        Prior::check_file(file, "prior", true)
    }
}
