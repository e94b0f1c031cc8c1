//! Products of sines that vanish on the edge of a box, and the Matérn 3/2 prior of their weights
//! (Solin and Särkkä, 2020). The first input's frequency varies fastest.

use super::MAX_INPUTS;
use crate::Level;
use crate::simd::{Lanes, Pack, circle, dispatch};
use core::f64::consts::{FRAC_PI_2, PI};
use libm::{exp, sqrt};

/// The logarithms of a process's standard deviation, and then of each input's lengthscale.
pub(super) type Scales = [f64; 1 + MAX_INPUTS];

/// Columns of which only the first values are the inputs, and the length of each.
pub(super) type Points<'a> = (&'a [f64], usize);

/// Four vectors of the widest level hide the latency of the recurrence.
const WIDEST: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Basis {
    /// The frequencies along each input.
    pub each: usize,
    pub inputs: usize,
    /// Each input's lower and upper limit.
    pub domain: [[f64; 2]; MAX_INPUTS],
}

/// The sines of the multiples of an angle, by Chebyshev's recurrence.
#[derive(Clone, Copy)]
struct Sines<V> {
    twice_cosine: V,
    before: V,
    next: V,
}

impl<V: Lanes<f64>> Sines<V> {
    #[inline(always)]
    fn step(&mut self) -> V {
        let now = self.next;
        (self.before, self.next) = (now, self.twice_cosine.mul_add(now, -self.before));
        now
    }
}

impl Basis {
    /// The number of functions.
    pub fn len(&self) -> usize {
        self.each.pow(self.inputs as u32)
    }

    pub fn covers(&self, point: &[f64]) -> bool {
        self.domain.iter().zip(&point[..self.inputs]).all(|([low, high], x)| low < x && x < high)
    }

    /// The frequencies along each axis. One that is not an input has a single, constant factor.
    fn counts(&self) -> [usize; MAX_INPUTS] {
        core::array::from_fn(|axis| if axis < self.inputs { self.each } else { 1 })
    }

    #[inline(always)]
    fn sines<V: Lanes<f64>>(&self, zero: V, (points, dim): Points<'_>, axis: usize) -> Sines<V> {
        let one = zero.splat(1.0);
        if axis >= self.inputs {
            return Sines { twice_cosine: zero, before: zero, next: one };
        }
        let ([low, high], mut row) = (self.domain[axis], [0.0; WIDEST]);
        let values = if dim == 1 {
            points
        } else {
            row.iter_mut().zip(points.chunks_exact(dim)).for_each(|(to, from)| *to = from[axis]);
            &row[..V::LEN]
        };
        let share =
            (zero.load_some(values, low) - zero.splat(low)) * zero.splat(1.0 / (high - low));
        let (share, half) = (share.max(zero).min(one), zero.splat(0.5));
        let (cosine, sine) = circle(share.mul_add(half, half));
        let next = one.if_at_most(share, zero, sine);
        Sines { twice_cosine: cosine + cosine, before: zero, next }
    }

    /// Adds the function with these weights to value `output` of each point's column of `out`.
    pub fn add(
        &self,
        level: Level,
        weights: &[f64],
        (points, dim): Points<'_>,
        (out, width, output): (&mut [f64], usize, usize),
    ) {
        let [first, second, _] = self.counts();
        let weights = &weights[..self.len()];
        dispatch!(level, f64, |zero| {
            let zero = Pack([zero; 4]);
            let groups = points.chunks(zero.len() * dim).zip(out.chunks_mut(zero.len() * width));
            for (points, out) in groups {
                let (inner, middle) =
                    (self.sines(zero, (points, dim), 0), self.sines(zero, (points, dim), 1));
                let (mut outer, mut total) = (self.sines(zero, (points, dim), 2), zero);
                for plane in weights.chunks_exact(first * second) {
                    let (mut middle, factor) = (middle, outer.step());
                    for line in plane.chunks_exact(first) {
                        let (mut inner, mut sum) = (inner, zero);
                        for &weight in line {
                            sum = inner.step().mul_add(zero.splat(weight), sum);
                        }
                        total = sum.mul_add(middle.step() * factor, total);
                    }
                }
                let mut values = [0.0; WIDEST];
                total.store(&mut values);
                for (column, value) in out.chunks_exact_mut(width).zip(values) {
                    column[output] += value;
                }
            }
        });
    }

    /// Writes a column for each function, with a row for each point.
    pub fn tabulate(&self, level: Level, (points, dim): Points<'_>, out: &mut [f64]) {
        let ([first, second, third], rows) = (self.counts(), points.len() / dim);
        dispatch!(level, f64, |zero| {
            let zero = Pack([zero; 4]);
            for (group, points) in points.chunks(zero.len() * dim).enumerate() {
                let (mut at, count) = (group * zero.len(), points.len() / dim);
                let (inner, middle) =
                    (self.sines(zero, (points, dim), 0), self.sines(zero, (points, dim), 1));
                let mut outer = self.sines(zero, (points, dim), 2);
                for _ in 0..third {
                    let (mut middle, factor) = (middle, outer.step());
                    for _ in 0..second {
                        let (mut inner, factor) = (inner, middle.step() * factor);
                        for _ in 0..first {
                            (inner.step() * factor).store_some(&mut out[at..at + count]);
                            at += rows;
                        }
                    }
                }
            }
        });
    }

    /// Shows `visit` each weight's prior variance, and the slopes of its logarithm in the scales.
    pub fn spectrum(&self, scales: &Scales, visit: &mut dyn FnMut(usize, f64, Scales)) {
        let (inputs, mut lengths) = (self.inputs, [0.0; MAX_INPUTS]);
        let mut height = exp(2.0 * scales[0]) * sqrt(27.0) * [4.0, 6.0 * PI, 32.0 * PI][inputs - 1];
        for (axis, [low, high]) in self.domain[..inputs].iter().enumerate() {
            lengths[axis] = exp(scales[1 + axis]) / (0.5 * (high - low));
            height *= lengths[axis];
        }
        let mut frequencies = [1; MAX_INPUTS];
        for index in 0..self.len() {
            let squares: [f64; MAX_INPUTS] = core::array::from_fn(|axis| {
                let angle = lengths[axis] * FRAC_PI_2 * frequencies[axis] as f64;
                angle * angle
            });
            let inverse = 1.0 / (3.0 + squares.iter().sum::<f64>());
            let tail = if inputs == 2 { sqrt(inverse) } else { [1.0, inverse][inputs / 3] };
            let mut slopes = [2.0; 1 + MAX_INPUTS];
            for (slope, square) in slopes[1..].iter_mut().zip(squares) {
                *slope = 1.0 - (3 + inputs) as f64 * square * inverse;
            }
            visit(index, height * inverse * inverse * tail, slopes);
            for frequency in &mut frequencies {
                *frequency = if *frequency == self.each { 1 } else { *frequency + 1 };
                if *frequency > 1 {
                    break;
                }
            }
        }
    }

    /// The share of the prior's variance that is not at frequencies above the basis.
    pub fn resolved(&self, scales: &Scales) -> f64 {
        // Along one input, the frequency times the lengthscale is Student's t with 3 degrees.
        let along = |(axis, [low, high]): (usize, &[f64; 2])| {
            let top = exp(scales[1 + axis]) * PI * self.each as f64 / (high - low) / sqrt(3.0);
            (libm::atan(top) + top / (1.0 + top * top)) / FRAC_PI_2
        };
        self.domain[..self.inputs].iter().enumerate().map(along).product()
    }
}
