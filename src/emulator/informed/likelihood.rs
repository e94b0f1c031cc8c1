//! What needs the inverse of the rows' covariance: the likelihood's slopes, and leave-one-out
//! predictions. With the basis integrated out, the rows' precision is `P = C⁻¹ − Σ GᶜGᶜ'`.

use super::condition::Measures;
use super::predict::Tile;
use super::tiles::Form;
use super::{Informed, Shape};
use crate::error::{Fact, check_length};
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{Eight, PANEL, Row, TILE, column, padded, panels, tile};
use crate::memory::layout;
use crate::simd::dispatch;
use crate::{Level, Result, Workspace, ensure};

layout! {
    pub(super) struct Slopes(shape: Shape) {
        /// For each variable, `∂C α`.
        changes: Eight<f64> = [shape.dim.saturating_add(2), panels(shape.rows)],
        /// For each input, what the lanes add to its change, and to its slope.
        sums: [Row<f64>; 2] = [shape.dim],
        pair: f64 = [shape.dim],
    }
}

impl Informed<'_> {
    /// Puts columns `first..first + 24` of `P` in `rows`, from row `first` down.
    fn precision_tile(&self, level: Level, first: usize, rows: &mut [Row<f64>]) {
        let (lanes, below) = (tile::lanes_at(first, rows.len()), first / PANEL..panels(rows.len()));
        tile::set_identity(rows, first);
        tile::forward(level, self.parts.factor, below.clone(), lanes.clone(), rows);
        tile::backward(level, self.parts.factor, below, lanes, rows);
        for term in 1..=self.shape.coefficients() {
            let own = lanes_of(self.weights(term), first);
            let rows = rows.iter_mut().zip(self.weights(term)).skip(first);
            dispatch!(level, f64, |_zero| for (row, other) in rows {
                (0..TILE).for_each(|lane| row[lane] -= other * own[lane]);
            });
        }
    }

    /// The slopes of the negative log likelihood, `½ Σ (Pᵢⱼ − αᵢαⱼ / variance) ∂Cᵢⱼ`, and their
    /// average information. The variables are `ln scale²` for each input, and then the logarithms of
    /// the variance and of `nugget`, which is relative to it. Any other noise is absolute.
    pub(super) fn slopes(
        &self,
        level: Level,
        (tile, scratch, measures): (&mut Tile<'_>, &mut Slopes<'_>, &Measures<'_>),
        (freedom, nugget): (f64, f64),
        (gradient, curvature): (&mut [f64], &mut [f64]),
    ) {
        let (shape, dim, end) = (self.shape, self.shape.dim, padded(self.shape.rows));
        let (alpha, residual) = (self.weights(0), measures.residual.as_flattened());
        scratch.changes.fill([0.0; PANEL]);
        gradient.fill(0.0);
        for first in (0..shape.rows).step_by(TILE) {
            let rows = &mut tile.rows[..end];
            self.precision_tile(level, first, rows);
            let own = lanes_of(alpha, first).map(|alpha| alpha / self.variance());
            rows.iter_mut()
                .zip(alpha)
                .skip(first)
                .for_each(|(row, a)| add_scaled(level, -a, &own, row));
            let weights = self.prior().spread(self.rows.iter().skip(first), tile.points);
            self.add_value_pairs(level, (first, weights), (tile.points, rows), scratch, gradient);
            self.add_other_pairs(first, rows, scratch, gradient);
            let changes = scratch.changes.as_flattened_mut();
            for index in first..shape.rows.min(first + TILE) {
                let shared = if index < shape.runs { nugget } else { 0.0 };
                let square = self.parts.gain[index] * self.parts.gain[index];
                for (variable, change) in [(dim, shared - measures.noise[index]), (dim + 1, shared)]
                {
                    gradient[variable] += 0.5 * rows[index][index - first] * square * change;
                    changes[variable * end + index] = square * change * alpha[index];
                }
            }
        }
        gradient[dim] += 0.5 * (freedom - dot(level, residual, residual) / self.variance());

        // `u'Pv` is a plain product, once each has lost its part in the basis and been whitened.
        for (variable, change) in scratch.changes.chunks_exact_mut(panels(end)).enumerate() {
            let shares = &mut tile.rows.as_flattened_mut()[..shape.coefficients()];
            for (term, share) in shares.iter_mut().enumerate() {
                *share = dot(level, self.weights(term + 1), change.as_flattened());
            }
            self.remove_basis(shares, change.as_flattened_mut());
            column::forward(level, self.parts.factor, &[], change);
            if variable == dim {
                add_scaled(level, 1.0, residual, change.as_flattened_mut());
            }
        }
        let changes = scratch.changes.as_flattened().chunks_exact(end);
        let pairs = changes.clone().flat_map(|own| changes.clone().map(move |other| (own, other)));
        for (entry, (own, other)) in curvature.iter_mut().zip(pairs) {
            *entry = 0.5 * dot(level, own, other) / self.variance();
        }
    }

    /// Takes `shares` of the whitened basis functions from `values`.
    fn remove_basis(&self, shares: &mut [f64], values: &mut [f64]) {
        let terms = shares.len();
        for term in 0..terms {
            let recipes =
                (term..terms).map(|unit| shares[unit] * self.parts.whitener[unit * terms + term]);
            shares[term] = recipes.sum();
        }
        for ((value, row), gain) in values.iter_mut().zip(self.rows.iter()).zip(self.parts.gain) {
            let basis = self.shape.basis_of(row, self.parts.centre);
            *value -= gain * basis.zip(&*shares).map(|(h, share)| h * share).sum::<f64>();
        }
    }

    /// The tile's share of the length scales' slopes and changes, from pairs of plain values.
    fn add_value_pairs(
        &self,
        level: Level,
        (first, weights): (usize, Row<f64>),
        (points, rows): (&[Row<f64>], &[Row<f64>]),
        scratch: &mut Slopes<'_>,
        gradient: &mut [f64],
    ) {
        let (dim, end, alpha) = (self.shape.dim, rows.len(), self.weights(0));
        let (gains, own) = (lanes_of(self.parts.gain, first), lanes_of(alpha, first));
        let (changes, mut slopes) = (scratch.changes.as_flattened_mut(), [[0.0; TILE]; PANEL]);
        scratch.sums.fill([[0.0; TILE]; 2]);
        for top in (first..end).step_by(PANEL) {
            let z = &self.parts.z[top / PANEL * dim..];
            self.prior().correlation().slope().tile(level, z, points, 0..TILE, &mut slopes);
            dispatch!(level, f64, |_zero| for index in top..self.shape.rows.min(top + PANEL) {
                let (form, slopes) = (self.parts.forms[index], &mut slopes[index - top]);
                if form.code != Form::VALUE {
                    continue;
                }
                let factor = -0.5 * form.weight * self.parts.gain[index];
                for lane in 0..TILE {
                    slopes[lane] *= factor * weights[lane] * gains[lane];
                }
                slopes[TILE.min(index - first)..].fill(0.0);
                for (input, [across, total]) in scratch.sums.iter_mut().enumerate() {
                    let mut down = [0.0; PANEL];
                    for lane in 0..TILE {
                        let gap = points[input][lane] - z[input][index - top];
                        let change = slopes[lane] * gap * gap;
                        across[lane] += change * alpha[index];
                        total[lane] += change * rows[index][lane];
                        down[lane % PANEL] += change * own[lane];
                    }
                    changes[input * end + index] += down.iter().sum::<f64>();
                }
            });
        }
        for (input, [across, total]) in scratch.sums.iter().enumerate() {
            add_scaled(level, 1.0, across, &mut changes[input * end..][first..end]);
            gradient[input] += total.iter().sum::<f64>();
        }
    }

    /// The same from every other pair, and from the diagonal with its jitter.
    fn add_other_pairs(
        &self,
        first: usize,
        rows: &[Row<f64>],
        scratch: &mut Slopes<'_>,
        gradient: &mut [f64],
    ) {
        let (prior, end, alpha, gain) =
            (self.prior(), rows.len(), self.weights(0), self.parts.gain);
        let changes = scratch.changes.as_flattened_mut();
        let is_value = |index: usize| self.parts.forms[index].code == Form::VALUE;
        let all_values = (first..self.shape.rows).take(TILE).all(is_value);
        let below = self.rows.iter().enumerate().skip(first);
        for (i, row) in
            below.clone().filter(|&(i, _)| gain[i] > 0.0 && !(all_values && is_value(i)))
        {
            for (j, other) in below.clone().take(TILE.min(i + 1 - first)) {
                if gain[j] == 0.0 || (is_value(i) && is_value(j)) {
                    continue;
                }
                scratch.pair.fill(0.0);
                if i == j {
                    let jitter =
                        self.parts.summary[0].jitter_of(self.shape, &self.parts.knowledge[i]);
                    prior.magnitude(row, scratch.pair);
                    scratch.pair.iter_mut().for_each(|slope| *slope *= jitter);
                }
                prior.covariance(row, other, scratch.pair);
                let factor = if i == j { 0.25 } else { 0.5 } * gain[i] * gain[j];
                for (input, change) in scratch.pair.iter().map(|slope| factor * slope).enumerate() {
                    gradient[input] += change * rows[i][j - first];
                    changes[input * end + i] += change * alpha[j];
                    changes[input * end + j] += change * alpha[i];
                }
            }
        }
    }

    /// The mean and variance of each run given every other row, in O(n³). The variance includes the
    /// run's noise. The inequalities keep the sites that they have with every run.
    pub fn leave_one_out(
        &self,
        work: &mut Workspace<'_>,
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        check_length("mean", mean.len(), shape.runs)?;
        check_length("variance", variance.len(), shape.runs)?;
        let rows =
            &mut Tile::carve(work.take(Tile::words(shape))?, shape).rows[..padded(shape.rows)];
        for run in 0..shape.runs {
            if run % TILE == 0 {
                self.precision_tile(level, run, rows);
            }
            let (precision, gain) = (rows[run][run % TILE], self.parts.gain[run]);
            let basis = (1..=shape.coefficients()).map(|term| self.weights(term)[run]);
            ensure!(
                precision > 1e-13 * basis.map(|g| g * g).sum::<f64>(),
                Numerical,
                "without run {} the other rows do not determine the coefficients",
                Fact::Index(run)
            );
            // A redundant run is fixed by the others.
            let spread = if gain > 0.0 { 1.0 / (precision * gain) } else { 0.0 };
            mean[run] = self.parts.knowledge[run].low - self.weights(0)[run] * spread;
            variance[run] = self.variance() * spread * spread * precision;
        }
        Ok(())
    }
}

/// The 24 values from `first`, with zeros past the end.
fn lanes_of(values: &[f64], first: usize) -> Row<f64> {
    core::array::from_fn(|lane| values.get(first + lane).copied().unwrap_or(0.0))
}
