//! Conditioning on the runs, at given hyperparameters.

use super::block::Parts;
use super::features::place_points;
use super::kernel::{Correlation, runs_to_lanes};
use super::output::Output;
use super::{Kernel, Tile};
use crate::Level;
use crate::linalg::vector::{add_scaled, dot};
use crate::linalg::{self, Eight, PANEL, column, panels, tile::lanes_at};

/// The least relative nugget that keeps a correlation matrix of order `n` clear of rounding.
pub(crate) fn least_nugget(n: usize) -> f64 {
    (2e-15 * n as f64).max(1e-12)
}

/// The smallest and largest of some values.
pub(crate) fn extremes<'a>(values: impl IntoIterator<Item = &'a f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

impl Parts<'_, f64> {
    /// Runs in use: the first this many of `order`.
    pub fn runs(&self) -> usize {
        self.summary[0].runs as usize
    }

    /// Features in a panel of `z`.
    pub fn width(&self) -> usize {
        self.scale.len().max(self.features.len())
    }

    /// Brings `scale` and `z` up to date with `lengthscale` and `features`.
    pub fn rescale(&mut self, level: Level, kernel: Kernel) {
        let (dim, runs, stretch) = (self.scale.len(), self.runs(), kernel.stretch());
        self.summary[0].kernel = kernel as u64;
        self.scale.iter_mut().zip(&*self.lengthscale).for_each(|(scale, l)| *scale = stretch / l);
        let points = self.order[..runs].iter().map(|&run| &self.x[run as usize * dim..][..dim]);
        place_points(level, (self.centre, self.scale, self.features), points, self.z);
    }

    /// Factorises the correlations plus `relative_nugget`; false if that is singular to rounding.
    pub fn factorise(
        &mut self,
        level: Level,
        kernel: Kernel,
        relative_nugget: f64,
        tile: &mut Tile<'_, f64>,
    ) -> bool {
        let (runs, z, points) = (self.runs(), &*self.z, &mut *tile.points);
        let (least, correlation) =
            (0.25 * least_nugget(runs), Correlation::new(kernel, self.features));
        linalg::factorise(level, runs, least, self.factor, tile.rows, |first, rows| {
            runs_to_lanes(z, first, points);
            correlation.value().tile(level, z, points, lanes_at(first, runs), rows);
            rows[first..]
                .iter_mut()
                .enumerate()
                .for_each(|(lane, row)| row[lane] += relative_nugget);
        })
    }

    /// What a trend absorbs of the outputs, and the largest distance of any output from that.
    pub fn offset_and_spread(&self) -> (f64, f64) {
        let (low, high) =
            extremes(self.order[..self.runs()].iter().map(|&run| &self.y[run as usize]));
        let offset = if self.beta.is_empty() { 0.0 } else { 0.5 * low + 0.5 * high };
        (offset, (high - offset).max(offset - low))
    }

    /// The first trend term that the runs cannot tell from those before it.
    pub fn dependent_term(&mut self, level: Level) -> Option<usize> {
        self.load_columns(0.0);
        self.orthonormalise(level, 1e-9)
    }

    /// Generalised least squares for the trend, by QR of the whitened basis, and then the weights
    /// that predictions use. O(n²) for each trend term.
    pub fn solve(&mut self, level: Level) {
        let (runs, terms, stride) = (self.runs(), self.beta.len(), self.stride());
        let offset = self.offset_and_spread().0;
        self.load_columns(offset);
        for values in self.weights.chunks_exact_mut(stride) {
            column::forward(level, self.factor, &[], &mut values[..panels(runs)]);
        }
        self.orthonormalise(level, 0.0);

        let (residual, basis) = self.weights.split_at_mut(stride);
        let residual = residual.as_flattened_mut();
        self.beta.fill(0.0);
        for _ in 0..2 {
            for (term, unit) in basis.chunks_exact(stride).enumerate() {
                let amount = remove(level, unit, residual);
                add_scaled(level, amount, &self.whitener[term * terms..][..terms], self.beta);
            }
        }
        if let Some(intercept) = self.beta.first_mut() {
            *intercept += offset;
        }
        // A slope per unit of z is `scale` times smaller than per unit of the user's input.
        let in_user_units =
            |term: usize| term.checked_sub(1).map_or(1.0, |input| self.scale[input]);
        let log_whitener: f64 = (0..terms)
            .map(|term| libm::log(self.whitener[term * (terms + 1)] * in_user_units(term)))
            .sum();
        self.summary[0].quadratic = dot(level, residual, residual);
        self.summary[0].log_determinant =
            linalg::log_determinant(self.factor, runs) - 2.0 * (log_whitener + self.log_jacobian());

        for values in self.weights.chunks_exact_mut(stride) {
            column::backward(level, self.factor, &mut values[..panels(runs)]);
        }
    }

    /// Of the output's transform, over the runs in use.
    fn log_jacobian(&self) -> f64 {
        let Output { warp, centre, .. } = Output::read(self.output);
        let runs = &self.order[..if warp.bends() { self.runs() } else { 0 }];
        runs.iter().map(|&run| libm::log(warp.slope(self.y[run as usize] - centre))).sum()
    }

    /// Brings `inverses` up to date with the factor.
    pub fn invert_squares(&mut self) {
        let used = panels(self.runs());
        linalg::invert_squares(self.factor, &mut self.inverses[..used]);
    }

    fn stride(&self) -> usize {
        panels(self.order.len())
    }

    /// Fills `weights` with the latent outputs, then the basis `(1, z)`.
    fn load_columns(&mut self, offset: f64) {
        let (runs, dim, stride) = (self.runs(), self.width(), self.stride());
        let output = Output::read(self.output);
        self.weights.fill([0.0; PANEL]);
        for (index, values) in self.weights.chunks_exact_mut(stride).enumerate() {
            for (row, value) in values.as_flattened_mut()[..runs].iter_mut().enumerate() {
                *value = match index {
                    0 => output.latent(self.y[self.order[row] as usize]) - offset,
                    1 => 1.0,
                    _ => self.z[row / PANEL * dim + index - 2][row % PANEL],
                };
            }
        }
    }

    /// Gram-Schmidt, twice for stability, on the basis columns, with the same steps applied to
    /// `whitener`. Stops at a column that keeps no more than `least` of its length.
    fn orthonormalise(&mut self, level: Level, least: f64) -> Option<usize> {
        let (terms, stride) = (self.beta.len(), self.stride());
        self.whitener.fill(0.0);
        for term in 0..terms {
            let (units, rest) = self.weights[stride..].split_at_mut(term * stride);
            let values = rest[..stride].as_flattened_mut();
            let (earlier_rows, rest) = self.whitener.split_at_mut(term * terms);
            let row = &mut rest[..terms];
            row[term] = 1.0;
            let before = libm::sqrt(dot(level, values, values));
            for _ in 0..2 {
                for (unit, earlier) in
                    units.chunks_exact(stride).zip(earlier_rows.chunks_exact(terms))
                {
                    add_scaled(level, -remove(level, unit, values), earlier, row);
                }
            }
            let after = libm::sqrt(dot(level, values, values));
            if after <= least * before {
                return Some(term);
            }
            values.iter_mut().chain(row).for_each(|value| *value /= after);
        }
        None
    }
}

/// Takes from `values` their component along a unit vector, and returns its size.
fn remove(level: Level, unit: &[Eight<f64>], values: &mut [f64]) -> f64 {
    let amount = dot(level, unit.as_flattened(), values);
    add_scaled(level, -amount, unit.as_flattened(), values);
    amount
}
