//! The joint density of measured values of a field, whose emulator errs in whole modes at once.
//!
//! Their covariance is a diagonal `D` plus `Φ V Φᵀ`, for modes `Φ` whose coefficients have the
//! variances `V`. Woodbury's identity leaves one small factorisation at each point.

use super::Likelihood;
use crate::emulator::{Components, Emulator, Of, Surrogate};
use crate::linalg::vector::dot;
use crate::linalg::{Eight, append_row, column, factor_len, panels};
use crate::math::normal::LOG_ROOT_2PI;
use crate::memory::layout;
use crate::{Level, Result, Workspace};
use libm::{log, sqrt};

/// The least variance in `D`, as a share of the value's own over the runs.
const LEAST_VARIANCE: f64 = 1e-12;

#[derive(Clone, Copy)]
struct Shape {
    values: usize,
    modes: usize,
    chunk: usize,
}

layout! {
    struct Scratch(shape: Shape) {
        /// `D⁻¹`, with 0 where there is no measured value.
        precisions: f64 = [shape.values],
        row: f64 = [shape.values],
        /// `Φᵀ D⁻¹ Φ`, up to its diagonal.
        gram: f64 = [shape.modes, shape.modes],
        means: f64 = [shape.chunk, shape.modes],
        variances: f64 = [shape.chunk, shape.modes],
        factor: Eight<f64> = [factor_len(panels(shape.modes))],
        solved: Eight<f64> = [panels(shape.modes)],
    }
}

type Field<'m> = (Components<'m>, Emulator<'m>);

fn shape((field, _): &Field<'_>, chunk: usize) -> Shape {
    Shape { values: field.outputs(), modes: field.expansion().count(), chunk }
}

pub(super) fn words(field: &Field<'_>, chunk: usize) -> usize {
    Workspace::padded(Scratch::words(shape(field, chunk)))
}

impl Likelihood<'_> {
    pub(super) fn add_field(
        &self,
        work: &mut Workspace<'_>,
        field: &Field<'_>,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let shape @ Shape { values, modes, chunk } = shape(field, self.source.chunk());
        let (level, expansion, parts) = (work.level, field.0.expansion(), field.1.parts());
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let Scratch { precisions, row, gram, means, variances, factor, solved } =
            Scratch::carve(memory, shape);
        let mut constant = 0.0;
        expansion.expand::<true>(level, expansion.variances(), row);
        for (value, precision) in precisions.iter_mut().enumerate() {
            *precision = 0.0;
            if self.is_value(value) {
                let error = self.goals[value].tolerance(0.0);
                let variance =
                    (error * error + expansion.remainder()[value]).max(LEAST_VARIANCE * row[value]);
                *precision = 1.0 / variance.max(1e-300);
                constant += 0.5 * log(*precision) - LOG_ROOT_2PI;
            }
        }
        let shapes = expansion.modes().chunks_exact(values);
        for (mode, own) in shapes.clone().enumerate() {
            row.iter_mut().zip(own.iter().zip(&*precisions)).for_each(|(to, (a, b))| *to = a * b);
            let entries = gram[mode * modes..][..=mode].iter_mut().zip(shapes.clone());
            entries.for_each(|(entry, other)| *entry = dot(level, row, other));
        }
        for (x, out) in x.chunks(chunk * self.source.dim()).zip(out.chunks_mut(chunk)) {
            work.watch.check()?;
            let (means, sds) =
                (&mut means[..out.len() * modes], &mut variances[..out.len() * modes]);
            parts.predict_each(&mut work, Of::Run, x, means, sds)?;
            let carry = expansion.carry().iter().cycle();
            sds.iter_mut().zip(carry).for_each(|(sd, carry)| *sd = sqrt(*sd * carry));
            for (out, (means, sds)) in
                out.iter_mut().zip(means.chunks(modes).zip(sds.chunks(modes)))
            {
                expansion.expand::<false>(level, means, row);
                let mut squares = 0.0;
                for ((slot, &precision), goal) in row.iter_mut().zip(&*precisions).zip(self.goals) {
                    let gap = if precision > 0.0 { goal.lower - *slot } else { 0.0 };
                    *slot = gap * precision;
                    squares += gap * *slot;
                }
                let log_determinant = factorise(level, gram, sds, factor, solved);
                let pulls = solved.as_flattened_mut().iter_mut().zip(shapes.clone().zip(sds));
                pulls.for_each(|(pull, (mode, sd))| *pull = sd * dot(level, mode, row));
                column::forward(level, factor, &[], solved);
                let explained = dot(level, solved.as_flattened(), solved.as_flattened());
                *out += constant - 0.5 * (log_determinant + (squares - explained).max(0.0));
            }
        }
        Ok(())
    }
}

/// Factorises `I + S G S` for the diagonal `S`, and returns its log determinant.
fn factorise(
    level: Level,
    gram: &[f64],
    sds: &[f64],
    factor: &mut [Eight<f64>],
    solved: &mut [Eight<f64>],
) -> f64 {
    let mut log_determinant = 0.0;
    factor.as_flattened_mut().fill(0.0);
    solved.as_flattened_mut().fill(0.0);
    for (mode, (entries, sd)) in gram.chunks_exact(sds.len()).zip(sds).enumerate() {
        let earlier = solved.as_flattened_mut()[..mode].iter_mut().zip(entries.iter().zip(sds));
        earlier.for_each(|(to, (entry, other))| *to = sd * entry * other);
        column::forward(level, factor, &[], &mut solved[..panels(mode)]);
        let known = &solved.as_flattened()[..mode];
        let pivot = 1.0 + (sd * entries[mode] * sd - dot(level, known, known)).max(0.0);
        append_row(factor, known, pivot);
        log_determinant += log(pivot);
    }
    log_determinant
}
