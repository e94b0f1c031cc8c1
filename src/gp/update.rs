//! Adding a run without refitting.

use super::block::{Parts, Variances};
use super::condition::{extremes, least_nugget};
use super::kernel::place_run;
use super::output::Output;
use super::predict::Column;
use super::{Gp, Shape};
use crate::error::check_length;
use crate::linalg::{self, panels, vector::dot};
use crate::real::{check_finite, check_option};
use crate::{Result, Workspace, ensure};

impl<'m> Gp<'m, f64> {
    /// The shape of a copy with room for `capacity` runs.
    pub fn resized_shape(&self, capacity: usize) -> Result<Shape> {
        self.require_factor()?;
        let runs = self.runs;
        ensure!(capacity >= runs, Shape, "capacity is {}, but there are {} runs", capacity, runs);
        Shape { capacity, ..self.shape }.check()
    }

    /// Copies the emulator into `block`, with room for `capacity` runs.
    pub fn resize(&self, capacity: usize, block: &mut [u64]) -> Result<()> {
        self.round_into::<f64>(self.resized_shape(capacity)?, block)
    }

    /// Conditions the emulator in `block` on one more run, in O(n²) for each trend term. The
    /// hyperparameters stay as they are, and the trend is estimated again.
    pub fn add_run(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        x: &[f64],
        y: f64,
    ) -> Result<Self> {
        let (level, gp) = (work.level, Gp::<f64>::view(block)?);
        let (shape, run, mut variances) = (gp.shape, gp.runs, gp.variances());
        gp.require_factor()?;
        ensure!(run < shape.capacity, Memory, "the emulator is full: its capacity is {} runs", run);
        check_length("x", x.len(), shape.dim)?;
        check_finite("x", x)?;
        check_option(
            "y",
            y,
            (y - gp.parts.y[0]).abs() <= 1e120,
            "within 1e120 of the other outputs",
        )?;
        let near = gp.scaled(x).all(|z| z.abs() < 1e60);
        ensure!(near, Value, "x is more than 1e60 length scales from the other runs");

        let mut column = Column::carve(work.take(Column::<f64>::words(shape))?, shape);
        let miss = (gp.output().latent(y) - gp.column_mean(level, &mut column, x)).abs();
        linalg::column::forward(level, gp.parts.factor, &[], &mut column.values[..panels(run)]);
        let solved = &column.values.as_flattened()[..run];
        let unknown = 1.0 - dot(level, solved, solved);
        let Variances { process, nugget, jitter, unexplained } = variances;
        let pivot = unknown + (nugget + jitter) / process;

        let mut parts = Parts::carve(block, shape);
        let least = least_nugget(run + 1);
        if unknown.max(0.0) + nugget / process < 2.0 * least && unexplained == 0.0 {
            // The run repeats what is known, so only jitter could absorb a disagreement.
            parts.check_miss(run, miss)?;
        }
        if pivot < 0.25 * least {
            variances.jitter = jitter.max((least - pivot) * process);
            variances.write(parts.variances);
        }
        linalg::append_row(parts.factor, solved, if pivot < 0.25 * least { least } else { pivot });
        place_run(parts.z, shape.features(), run, column.point.iter().copied());
        parts.x[run * shape.dim..][..shape.dim].copy_from_slice(x);
        (parts.y[run], parts.order[run], parts.summary[0].runs) = (y, run as u32, run as u64 + 1);
        for ((lower, upper), &x) in parts.lower.iter_mut().zip(&mut *parts.upper).zip(x) {
            (*lower, *upper) = (lower.min(x), upper.max(x));
        }
        let mut output = Output::read(parts.output);
        if output.warp.nears_pole(y - output.centre) {
            // Past the pole the transform is so steep that this run would swamp the rest.
            output.set_bend(output.bend, extremes(&parts.y[..=run]));
            output.write(parts.output);
        }
        parts.solve(level);
        parts.invert_squares();
        Self::view(block)
    }
}
