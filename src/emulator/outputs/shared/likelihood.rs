//! The mean over outputs of the negative log marginal likelihood, each at its best variance.
//!
//! The variables are `ln (span / length scale)²` for each input, and the log of the relative nugget.
//! With `P` the precision, `αₖ = P yₖ` and `σₖ²` the best variance, a slope is
//! `½ Σᵢⱼ (Pᵢⱼ − meanₖ αₖᵢ αₖⱼ / σₖ²) ∂Cᵢⱼ`. The curvature is the average information of one random
//! mixture of the outputs.

use super::super::{row_of, set_row};
use super::{Shape, distances};
use crate::Level;
use crate::field::Correlation;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{self, Eight, PANEL, Row, TILE, add_gram, factor_len, padded, panels, tile};
use crate::memory::layout;
use crate::optim::Objective;
use crate::rng::Stream;
use libm::{exp, log, sqrt};

/// The share of an output's spread by which jitter may move it off a run.
const LARGEST_MISS: f64 = 1e-3;

layout! {
    pub(super) struct Scratch(shape: Shape) {
        /// Each input of every run, in spans from its centre, and then in length scales.
        x: f64 = [shape.dim, shape.runs],
        z: f64 = [shape.dim, shape.runs],
        /// A column for each trend term and then each output. Under its runs are zeros, which track
        /// how much of each term has been taken from it.
        data: f64 = [shape.terms + shape.outputs, shape.weights()],
        /// The same after solving. An output's is then its weights.
        solved: f64 = [shape.terms + shape.outputs, shape.weights()],
        /// Each output's `y'Py`.
        quadratics: f64 = [shape.outputs],
        /// 1 if the output counts, and 0 if the trend alone fits it.
        counts: f64 = [shape.outputs],
        /// Orthonormal and whitened: the trend's terms, and then the mixture.
        units: f64 = [shape.terms + 1, shape.weights()],
        transposed: f64 = [shape.runs, shape.terms + shape.outputs],
        matrix: f64 = [shape.runs, shape.runs],
        changes: f64 = [shape.dim + 1, shape.runs],
        columns: f64 = [3, shape.runs],
        point: f64 = [shape.dim],
        factor: Eight<f64> = [factor_len(panels(shape.runs))],
        rows: Row<f64> = [padded(shape.runs)],
    }
}

pub(super) struct Likelihood<'s> {
    pub level: Level,
    pub watch: crate::simd::Watch<'s>,
    pub shape: Shape,
    pub correlation: Correlation,
    /// The relative nugget last used, and the part of it that is only jitter.
    pub nugget: f64,
    pub jitter: f64,
    pub scratch: Scratch<'s>,
}

/// Replaces the runs' entries of each column by `L⁻¹` times them, or by `L⁻ᵀ` times them.
fn solve<const BACKWARD: bool>(
    level: Level,
    (factor, rows): (&[Eight<f64>], &mut [Row<f64>]),
    (columns, length, runs): (&mut [f64], usize, usize),
) {
    for columns in columns.chunks_mut(TILE * length) {
        rows.fill([0.0; TILE]);
        for (lane, column) in columns.chunks_exact(length).enumerate() {
            rows.iter_mut().zip(&column[..runs]).for_each(|(row, &value)| row[lane] = value);
        }
        let substitute = if BACKWARD { tile::backward } else { tile::forward };
        substitute(level, factor, 0..panels(runs), 0..columns.len() / length, rows);
        for (lane, column) in columns.chunks_exact_mut(length).enumerate() {
            column[..runs].iter_mut().zip(&*rows).for_each(|(value, row)| *value = row[lane]);
        }
    }
}

/// Takes from `column` its components along `units`, twice for stability. Returns its square.
fn project(level: Level, shape: Shape, units: &[f64], column: &mut [f64]) -> f64 {
    let units = units.chunks_exact(shape.weights());
    for unit in units.clone().chain(units) {
        add_scaled(level, -dot(level, &unit[..shape.runs], column), unit, column);
    }
    dot(level, &column[..shape.runs], column)
}

impl Likelihood<'_> {
    /// The squared distances from a run to the first `count`, at the start of `columns`.
    fn distances_from(&mut self, run: usize, count: usize) {
        let Scratch { z, point, columns, .. } = &mut self.scratch;
        point.iter_mut().zip(row_of(z, self.shape.runs, run)).for_each(|(to, from)| *to = from);
        distances(self.level, z, point, &mut columns[..count]);
    }

    fn factorise(&mut self) -> bool {
        let (level, runs) = (self.level, self.shape.runs);
        let factor = core::mem::take(&mut self.scratch.factor);
        let rows = core::mem::take(&mut self.scratch.rows);
        let done =
            linalg::factorise(level, runs, 0.25 * self.nugget, factor, rows, |first, rows| {
                rows.fill([0.0; TILE]);
                let count = rows.len().min(runs);
                for (lane, run) in (first..count).enumerate() {
                    self.distances_from(run, count);
                    let column = &mut self.scratch.columns[..count];
                    self.correlation.apply::<false>(level, column);
                    column[run] += self.nugget;
                    rows.iter_mut().zip(&*column).for_each(|(row, &value)| row[lane] = value);
                }
            });
        (self.scratch.factor, self.scratch.rows) = (factor, rows);
        done
    }

    /// Solves for every output at the present `z` and nugget, and returns the objective.
    pub fn condition(&mut self) -> f64 {
        if !self.factorise() {
            return f64::INFINITY;
        }
        let (level, shape @ Shape { runs, terms, .. }) = (self.level, self.shape);
        let Scratch { data, solved, quadratics, counts, units, factor, rows, .. } =
            &mut self.scratch;
        let (length, mut log_determinant) =
            (shape.weights(), linalg::log_determinant(factor, runs));
        solved.copy_from_slice(data);
        solve::<false>(level, (factor, rows), (solved, length, runs));
        let (basis, outputs) = solved.split_at_mut(terms * length);
        for term in 0..terms {
            let (earlier, column) = basis[..(term + 1) * length].split_at_mut(term * length);
            column[runs + term] = -1.0;
            let square = project(level, shape, earlier, column);
            column.iter_mut().for_each(|value| *value /= sqrt(square));
            log_determinant += log(square);
        }
        let (kept, mixture) = units.split_at_mut(terms * length);
        kept.copy_from_slice(basis);
        mixture.fill(0.0);
        let (mut stream, mut logs) = (Stream::new(0, 0), 0.0);
        for (output, column) in outputs.chunks_exact_mut(length).enumerate() {
            quadratics[output] = project(level, shape, basis, column);
            if counts[output] > 0.0 {
                logs += log(quadratics[output]);
                let weight = (stream.uniform::<f64>() - 0.5) / sqrt(quadratics[output]);
                add_scaled(level, weight, &column[..runs], mixture);
            }
        }
        let size = sqrt(dot(level, mixture, mixture)).max(f64::MIN_POSITIVE);
        mixture.iter_mut().for_each(|value| *value /= size);
        solve::<true>(level, (factor, rows), (solved, length, runs));

        let outputs = solved[terms * length..].chunks_exact(length);
        let misses = |weight: &f64| self.jitter * weight.abs() > LARGEST_MISS;
        if self.jitter > 0.0 && outputs.flat_map(|column| &column[..runs]).any(misses) {
            return f64::INFINITY;
        }
        let mean_log = logs / counts.iter().sum::<f64>().max(1.0);
        let value = 0.5 * ((runs - terms) as f64 * mean_log + log_determinant);
        if value.is_finite() { value } else { f64::INFINITY }
    }

    /// Leaves `mean αα'/σ² − P` in the lower triangle of `matrix`.
    fn find_sensitivity(&mut self) {
        let (level, shape @ Shape { runs, terms, outputs, .. }) = (self.level, self.shape);
        let Scratch { solved, quadratics, counts, transposed, matrix, factor, rows, .. } =
            &mut self.scratch;
        let share = (runs - terms) as f64 / counts.iter().sum::<f64>();
        for (index, column) in solved.chunks_exact(shape.weights()).enumerate() {
            let scale = match index.checked_sub(terms) {
                Some(output) if counts[output] > 0.0 => sqrt(share / quadratics[output]),
                Some(_) => 0.0,
                None => 1.0,
            };
            set_row(transposed, terms + outputs, index, column.iter().map(|value| scale * value));
        }
        matrix.fill(0.0);
        add_gram(level, (transposed, terms + outputs), matrix);
        for first in (0..runs).step_by(TILE) {
            let (lanes, below) = (tile::lanes_at(first, runs), first / PANEL..panels(runs));
            tile::set_identity(rows, first);
            tile::forward(level, factor, below.clone(), lanes.clone(), rows);
            tile::backward(level, factor, below, lanes, rows);
            for (i, row) in (first..runs).zip(&rows[first..]) {
                let entries = matrix[i * runs..][first..=i].iter_mut();
                entries.zip(row).for_each(|(entry, inverse)| *entry -= inverse);
            }
        }
    }
}

impl Objective for Likelihood<'_> {
    type Detail = ();

    fn value(&mut self, point: &[f64]) -> (f64, ()) {
        if self.watch.stops_after(0.02) {
            return (f64::INFINITY, ());
        }
        let (Scratch { x, z, .. }, runs) = (&mut self.scratch, self.shape.runs);
        for ((z, x), variable) in z.chunks_exact_mut(runs).zip(x.chunks_exact(runs)).zip(point) {
            let scale = exp(0.5 * variable);
            z.iter_mut().zip(x).for_each(|(z, x)| *z = scale * x);
        }
        self.nugget = exp(point[self.shape.dim]);
        (self.condition(), ())
    }

    fn slopes(&mut self, gradient: &mut [f64], curvature: &mut [f64]) {
        let (level, shape @ Shape { dim, runs, terms, .. }) = (self.level, self.shape);
        self.find_sensitivity();
        let Scratch { units, columns, factor, rows, .. } = &mut self.scratch;
        let (mixture, sd) = (&mut columns[2 * runs..], sqrt((runs - terms) as f64));
        mixture
            .iter_mut()
            .zip(&units[terms * shape.weights()..])
            .for_each(|(to, unit)| *to = sd * unit);
        solve::<true>(level, (factor, rows), (mixture, runs, runs));
        gradient.fill(0.0);
        for run in 0..runs {
            self.distances_from(run, runs);
            let Scratch { z, columns, matrix, changes, .. } = &mut self.scratch;
            let (slopes, rest) = columns.split_at_mut(runs);
            let (change, mixture) = rest.split_at_mut(runs);
            self.correlation.apply::<true>(level, slopes);
            let sensitivity = &matrix[run * runs..][..=run];
            for (input, z) in z.chunks_exact(runs).enumerate() {
                let gaps = z.iter().map(|other| other - z[run]).zip(&*slopes);
                change.iter_mut().zip(gaps).for_each(|(to, (gap, slope))| *to = slope * gap * gap);
                gradient[input] -= dot(level, sensitivity, change);
                changes[input * runs + run] = dot(level, mixture, change);
            }
            gradient[dim] -= 0.5 * self.nugget * sensitivity[run];
            changes[dim * runs + run] = self.nugget * mixture[run];
        }
        let Scratch { changes, units, factor, rows, .. } = &mut self.scratch;
        solve::<false>(level, (factor, rows), (changes, runs, runs));
        for change in changes.chunks_exact_mut(runs) {
            project(level, shape, units, change);
        }
        for (row, own) in curvature.chunks_exact_mut(dim + 1).zip(changes.chunks_exact(runs)) {
            let products = changes.chunks_exact(runs).map(|other| dot(level, own, other));
            row.iter_mut().zip(products).for_each(|(entry, product)| *entry = 0.5 * product);
        }
    }
}
