//! Global sensitivity analysis under independent priors: Sobol' indices, main effects and Morris
//! screening. A [`Study`] asks for runs of a simulator, or takes them from an emulator.
//!
//! Every method draws **rows**: a base point, and copies of it in which one **factor**, an input
//! or a group, is changed. Only sums over rows are kept, so memory does not grow with the sample.

mod advance;
mod block;
mod bootstrap;
mod design;
mod emulate;
mod options;
mod results;
mod terms;

pub use block::{Method, Shape};
pub use options::{Options, Sampling};
pub use results::{Statistic, Summary};

use crate::Result;
use crate::design::{Prior, parameters};
use crate::error::check_length;
use crate::memory::Object;
use block::Parts;

/// A sensitivity analysis in the caller's block.
pub struct Study<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Study<'m> {
    /// Starts a study with independent `priors`, one for each input.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options<'_>,
        priors: &[impl Prior],
    ) -> Result<Self> {
        let state = options.check(shape.check()?)?;
        check_length("priors", parameters(priors), shape.dim)?;
        priors[..shape.dim].iter().try_for_each(|prior| prior.dist().map(drop))?;
        Self::create(block, shape.extents())?;
        let study = Self::view(block)?;
        (study.parts.state[0], study.parts.batch[0].seed) = (state, options.seed);
        study.parts.members.copy_from_slice(bytemuck::cast_slice(options.members));
        for (slot, prior) in study.parts.priors.iter_mut().zip(priors) {
            *slot = prior.dist()?.stored();
        }
        for (index, value) in study.parts.grid.iter_mut().enumerate() {
            let share = ((index % shape.points) as f64 + 0.5) / shape.points as f64;
            *value = priors[index / shape.points].dist()?.quantile(share);
        }
        Ok(study)
    }

    /// The study in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The runs in whole batches so far, and the runs that the study takes in all.
    pub fn progress(&self) -> (u64, u64) {
        (self.parts.batch[0].runs, self.parts.state[0].rows * self.shape.row_runs() as u64)
    }

    /// Where the main effects are evaluated: a column of values for each input, at the centres of
    /// cells of equal prior probability. It is empty for the other methods.
    pub fn grid(&self) -> &[f64] {
        self.parts.grid
    }

    fn rows_done(&self) -> u64 {
        self.parts.batch[0].runs / self.shape.row_runs() as u64
    }
}
