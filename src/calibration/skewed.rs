//! The distribution of a skewed prediction plus a normal error.
//!
//! The sum is `f(z) + s·e` for independent standard normals. Its level set is a falling curve in
//! the plane of `z` and `e`, along which neither changes faster than `t = z − e`. So an integrand
//! in `t` is smooth and of about unit width, whether `s` is 0 or dwarfs the emulator's error, and
//! the trapezoid rule converges geometrically. The rule marches out from the curve's nearest point
//! to the origin, which keeps it right far into both tails.

use super::term::{Term, between, moment};
use crate::gp::{Outlook, Station};
use crate::math::normal::{LOG_ROOT_2PI, log_density};
use crate::math::solve_increasing;
use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};
use libm::{exp, hypot, log, sqrt};

/// The march stops at a node whose logarithm is this far below the largest.
const NEGLIGIBLE: f64 = 16.0;
/// The most nodes on each side.
const MOST_NODES: usize = 400;
/// The shortest step.
const FINEST: f64 = 0.1;

pub(super) struct Skewed<'o> {
    outlook: &'o Outlook,
    /// The error's standard deviation.
    error: f64,
}

/// A point on a level set.
#[derive(Clone, Copy, Default)]
struct Place {
    t: f64,
    z: f64,
    station: Station,
}

impl Place {
    /// The squared distance from the origin.
    fn distance(&self) -> f64 {
        self.z * self.z + (self.z - self.t) * (self.z - self.t)
    }
}

/// An integrand's value, which is `factor × exp(log)`, and the derivatives of its logarithm.
struct Node {
    log: f64,
    factor: f64,
    slopes: [f64; 2],
}

impl<'o> Skewed<'o> {
    pub fn new(outlook: &'o Outlook, error: f64) -> Self {
        Self { outlook, error }
    }

    /// About the standard deviation of the sum.
    pub fn spread(&self) -> f64 {
        hypot(self.outlook.stations()(0.0).slope, self.error)
    }

    /// The log density at `gap` from the median.
    pub fn density(&self, gap: f64) -> Term {
        let (stations, (nearest, rival)) = (self.outlook.stations(), self.nearest(gap));
        let (mut place, unit) = (nearest, nearest.station.slope + self.error);
        let sum = self.march(nearest, rival, |t, restart| {
            place = self.follow(stations, gap, if restart { nearest } else { place }, t);
            let (Place { z, station, .. }, across) =
                (place, 1.0 / (place.station.slope + self.error));
            let slopes = [0, 1].map(|by| {
                let moved = -station.shifts[by] * across;
                -(2.0 * z - t) * moved - (station.tilts[by] + station.curvature * moved) * across
            });
            Node { log: -0.5 * place.distance(), factor: unit * across, slopes }
        });
        Term { log: sum.log - log(unit) - 2.0 * LOG_ROOT_2PI, ..sum }
    }

    /// The log probability of the interval whose ends are at these gaps from the median.
    pub fn probability(&self, gaps: [f64; 2]) -> Term {
        let (stations, shortfall) = (self.outlook.stations(), gaps[0].max(0.0).min(gaps[1]));
        let (nearest, rival) = self.nearest(shortfall);
        let starts = gaps.map(|gap| {
            if gap.is_finite() { self.follow(stations, gap, nearest, nearest.t) } else { nearest }
        });
        let mut places = starts;
        let sum = self.march(nearest, rival, |t, restart| {
            let ends = [0, 1].map(|end| {
                if !gaps[end].is_finite() {
                    return gaps[end];
                }
                let from = if restart { starts[end] } else { places[end] };
                places[end] = self.follow(stations, gaps[end], from, t);
                (2.0 * places[end].z - t) * FRAC_1_SQRT_2
            });
            let (log, densities) = between(ends);
            let pull = |end: usize, by: usize| {
                let Station { shifts, slope, .. } = places[end].station;
                moment(SQRT_2 * shifts[by] / (slope + self.error), densities[end])
            };
            let slopes = [0, 1].map(|by| pull(0, by) - pull(1, by));
            Node { log: log + log_density(t * FRAC_1_SQRT_2), factor: FRAC_1_SQRT_2, slopes }
        });
        Term { log: sum.log.min(0.0), ..sum }
    }

    /// The nearest point to the origin on the level set of `gap`, and the `t` of a second point
    /// that is nearest locally, if it has any weight. Either a large error or a large score may
    /// explain a value in the long tail.
    fn nearest(&self, gap: f64) -> (Place, f64) {
        let (stations, outlook) = (self.outlook.stations(), self.outlook);
        let (end, unit) = (outlook.score_of(outlook.median() + gap), 1.0 / self.spread());
        let error = self.error * unit;
        let from = |start: f64| {
            let margin = 1.0 + 1e-6 * end.abs();
            let z = solve_increasing((end.min(0.0) - margin, end.max(0.0) + margin), start, |z| {
                let Station { rise, slope, curvature, .. } = stations(z);
                let (rest, slope) = ((gap - rise) * unit, slope * unit);
                let steepness = error * error + slope * slope - rest * curvature * unit;
                (z * error * error - rest * slope, steepness)
            });
            let station = stations(z);
            let e = match station.slope > self.error {
                true => z * self.error / station.slope,
                false => (gap - station.rise) / self.error,
            };
            Place { t: z - e, z, station }
        };
        let first = from(end);
        if outlook.skew().abs() * sqrt(first.distance() + 2.0 * NEGLIGIBLE) < 2.0 {
            return (first, first.t);
        }
        let second = from(0.0);
        let [best, other] =
            if second.distance() < first.distance() { [second, first] } else { [first, second] };
        (best, if other.distance() < best.distance() + 2.0 * NEGLIGIBLE { other.t } else { best.t })
    }

    /// The point at `t` on the level set of `gap`, by Newton's method from a point near it.
    fn follow(&self, stations: impl Fn(f64) -> Station, gap: f64, from: Place, t: f64) -> Place {
        let (error, skew) = (self.error, self.outlook.skew().abs());
        let (mut z, mut station) =
            (from.z + (t - from.t) * error / (from.station.slope + error), from.station);
        for _ in 0..50 {
            station = stations(z);
            let step = (gap - station.rise - error * (z - t)) / (station.slope + error);
            z += step;
            if (step * step * skew < 1e-9 && step.abs() * skew < 1e-6)
                || step.abs() < 1e-14 * z.abs()
            {
                break;
            }
        }
        Place { t, z, station }
    }

    /// The logarithm of an integral over `t`, with its derivatives. `node` is also told when the
    /// march starts again from the centre.
    fn march(&self, centre: Place, rival: f64, mut node: impl FnMut(f64, bool) -> Node) -> Term {
        // A sharp bend needs shorter steps, and more so far from the origin.
        let skew = self.outlook.skew().abs();
        let step = (1.0 / sqrt(1.0 + skew * (2.0 + 4.0 * skew + 0.5 * sqrt(centre.distance()))))
            .max(FINEST);
        let (mut top, mut sums) = (f64::NEG_INFINITY, [0.0; 3]);
        for (side, first) in [(1.0, 0), (-1.0, 1)] {
            for index in first..MOST_NODES {
                let t = centre.t + side * step * index as f64;
                let Node { log, factor, slopes: [by_mean, by_sd] } = node(t, index == first);
                if !log.is_finite() {
                    break;
                }
                if log > top {
                    let shrink = exp(top - log);
                    (top, sums) = (log, sums.map(|sum| sum * shrink));
                }
                let weight = factor * exp(log - top);
                sums = [sums[0] + weight, sums[1] + weight * by_mean, sums[2] + weight * by_sd];
                // Where rounding is coarser than a step, one node says all that can be known.
                if top < -1e12 || (log < top - NEGLIGIBLE && side * (t - rival) >= 0.0) {
                    break;
                }
            }
        }
        Term { log: top + log(step * sums[0]), slopes: [sums[1] / sums[0], sums[2] / sums[0]] }
    }
}
