//! The ensemble's update: the serial square-root filter of Whitaker and Hamill (2002).
//!
//! Each observed value in turn gives every member a push, and every other value moves by its
//! regression on that one. The pushes depend only on the residuals, so they are found first. The
//! state is then updated a few rows at a time, in the cache, and no matrix of it is formed.

use super::Shape;
use super::method::{Extra, Tuning};
use crate::Level;
use crate::math::normal::log_density;
use crate::memory::layout;
use crate::simd::{Lanes, Pack, dispatch};

/// Values of the state, or of the residual, that are updated side by side.
const ROWS: usize = 32;
type Rows = [f64; ROWS];

layout! {
    pub(super) struct Analysis(shape: Shape) {
        /// Of each observed value's noise. Infinite if it is missing or has nothing to add.
        variances: f64 = [shape.observed],
        /// For each observed value and member: its part in a regression, and its push.
        moves: [f64; 2] = [shape.observed, shape.particles],
        /// For each member, its distance from `centre` in some rows.
        members: Rows = [shape.particles],
        centre: Rows = [1],
        places: Rows = [3],
    }
}

impl Analysis<'_> {
    /// Moves the columns of `states`, and returns the log density of the observation.
    pub fn update(&mut self, level: Level, extra: &Extra<'_, f64>, states: &mut [f64]) -> f64 {
        let (observed, tuning) = (self.variances.len(), extra.tuning[0]);
        let (state_places, sensors) = extra.places.split_at(extra.places.len() - observed);
        let (dim, mut log_likelihood) = (state_places.len(), 0.0);
        if self.variances.iter().all(|variance| variance.is_infinite()) {
            return 0.0;
        }
        for (index, places) in sensors.chunks(ROWS).enumerate() {
            let (top, end) = (index * ROWS, index * ROWS + places.len());
            let bounds = self.load(&extra.answers[top..], 2 * observed, places, tuning);
            self.apply(level, 0..top, sensors, bounds, tuning.radius);
            for value in top..end {
                log_likelihood += self.find_moves(value);
                self.apply(level, value..value + 1, sensors, bounds, tuning.radius);
            }
        }
        for (index, places) in state_places.chunks(ROWS).enumerate() {
            let states = &mut states[index * ROWS..];
            let bounds = self.load(states, dim, places, tuning);
            self.apply(level, 0..observed, sensors, bounds, tuning.radius);
            for (state, gaps) in states.chunks_mut(dim).zip(&*self.members) {
                for ((value, gap), centre) in
                    state[..places.len()].iter_mut().zip(gaps).zip(self.centre[0])
                {
                    *value = centre + gap;
                }
            }
        }
        log_likelihood
    }

    /// Takes the first rows of `columns`, inflated, and returns the corners of their places' box.
    fn load(
        &mut self,
        columns: &[f64],
        stride: usize,
        places: &[[f64; 3]],
        tuning: Tuning,
    ) -> [[f64; 3]; 2] {
        let (rows, n, mut shift) = (places.len(), self.members.len() as f64, [0.0; ROWS]);
        // Measuring from the first member keeps the digits of a state that is far from zero.
        let mut first = [0.0; ROWS];
        first[..rows].copy_from_slice(&columns[..rows]);
        for (gaps, column) in self.members.iter_mut().zip(columns.chunks(stride)) {
            *gaps = [0.0; ROWS];
            gaps[..rows].copy_from_slice(&column[..rows]);
            for row in 0..ROWS {
                gaps[row] -= first[row];
                shift[row] += gaps[row];
            }
        }
        let shift = shift.map(|sum| sum / n);
        self.centre[0] = core::array::from_fn(|row| first[row] + shift[row]);
        for gaps in &mut *self.members {
            *gaps = core::array::from_fn(|row| (gaps[row] - shift[row]) * tuning.inflation);
        }
        let mut bounds = [places[0]; 2];
        for row in 0..ROWS {
            for (axis, &value) in places[row.min(rows - 1)].iter().enumerate() {
                self.places[axis][row] = value;
                bounds[0][axis] = bounds[0][axis].min(value);
                bounds[1][axis] = bounds[1][axis].max(value);
            }
        }
        bounds
    }

    /// Finds the moves of an observed value whose residuals are loaded. Returns its log density,
    /// or NaN if the ensemble has overflowed.
    fn find_moves(&mut self, value: usize) -> f64 {
        let (row, n, noise) = (value % ROWS, self.members.len(), self.variances[value]);
        if noise == f64::INFINITY {
            return 0.0;
        }
        let shift = self.members.iter().map(|gaps| gaps[row]).sum::<f64>() / n as f64;
        let anomalies = self.members.iter().map(|gaps| shift - gaps[row]);
        let squares: f64 = anomalies.clone().map(|anomaly| anomaly * anomaly).sum();
        let (residual, variance) = (self.centre[0][row] + shift, squares / (n - 1) as f64 + noise);
        if !variance.is_finite() {
            return f64::NAN;
        }
        if variance == 0.0 {
            self.variances[value] = f64::INFINITY;
            return if residual == 0.0 { 0.0 } else { f64::NEG_INFINITY };
        }
        let shrink = 1.0 / (1.0 + libm::sqrt(noise / variance));
        for (moves, anomaly) in self.moves[value * n..].iter_mut().zip(anomalies) {
            *moves = [anomaly / ((n - 1) as f64 * variance), residual - shrink * anomaly];
        }
        log_density(residual / libm::sqrt(variance)) - 0.5 * libm::log(variance)
    }

    /// Moves the loaded rows by each of some observed values.
    fn apply(
        &mut self,
        level: Level,
        values: core::ops::Range<usize>,
        sensors: &[[f64; 3]],
        [low, high]: [[f64; 3]; 2],
        radius: f64,
    ) {
        let n = self.members.len();
        dispatch!(level, f64, |zero| for value in values {
            let sensor = sensors[value];
            let beyond = |axis: usize| (low[axis] - sensor[axis]).max(sensor[axis] - high[axis]);
            let far = radius > 0.0 && beyond(0).max(beyond(1)).max(beyond(2)) >= radius;
            if far || self.variances[value] == f64::INFINITY {
                continue;
            }
            let (moves, mut tapers) = (&self.moves[value * n..][..n], [1.0; ROWS]);
            if radius > 0.0 {
                let (places, scale) = (&self.places[..3], 2.0 / radius);
                for row in (0..ROWS).step_by(zero.len()) {
                    let mut square = zero;
                    for (places, &centre) in places.iter().zip(&sensor) {
                        let gap =
                            (zero.load(&places[row..]) - zero.splat(centre)) * zero.splat(scale);
                        square = gap.mul_add(gap, square);
                    }
                    taper(square.sqrt()).store(&mut tapers[row..]);
                }
            }
            let zero = Pack([zero; 4]);
            for row in (0..ROWS).step_by(zero.len()) {
                let mut slope = zero;
                for (gaps, &[part, _]) in self.members.iter().zip(moves) {
                    slope = zero.load(&gaps[row..]).mul_add(zero.splat(part), slope);
                }
                slope = slope * zero.load(&tapers[row..]);
                for (gaps, &[_, push]) in self.members.iter_mut().zip(moves) {
                    slope
                        .mul_add(zero.splat(push), zero.load(&gaps[row..]))
                        .store(&mut gaps[row..]);
                }
            }
        });
    }
}

/// Gaspari and Cohn's correlation (1999), which falls from 1 at `r = 0` to 0 at `r = 2`.
#[inline(always)]
fn taper<V: Lanes<f64>>(r: V) -> V {
    let (one, two) = (r.splat(1.0), r.splat(2.0));
    let (near, far) = (r.min(one), r.max(one).min(two));
    let mut inner = r.splat(-0.25);
    for coefficient in [0.5, 0.625, -5.0 / 3.0, 0.0, 1.0] {
        inner = inner.mul_add(near, r.splat(coefficient));
    }
    let left = (two - far) * (two - far);
    let outer = left * left * far.mul_add(far + two, r.splat(-0.5)) / (r.splat(12.0) * far);
    r.if_at_most(one, inner, outer)
}
