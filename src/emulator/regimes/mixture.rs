//! The distribution at one point: the regimes' own, weighted by their probabilities.

use crate::emulator::latent::Normal;
use crate::math::{log_add, normal, solve_increasing};
use crate::memory::plain_record;
use libm::{exp, expm1, log, log1p};

/// The normal scores at which a regime's quantiles are known.
pub(super) const KNOTS: [f64; 7] = [-4.5, -3.0, -1.5, 0.0, 1.5, 3.0, 4.5];
const STEP: f64 = KNOTS[4];

plain_record! {
    /// One regime at one point. Each call fills in only what it needs.
    pub(super) struct Component {
        pub weight: f64,
        pub moments: Normal,
        /// Of the output in question. It is NaN if that is exactly the regime's constant.
        pub score: f64,
        pub quantiles: [f64; KNOTS.len()],
    }
}

/// The mixture's mean and variance.
pub(super) fn moments(components: &[Component]) -> Normal {
    let possible = components.iter().filter(|c| c.weight > 0.0);
    // Measuring from the likeliest regime keeps a certain constant exact.
    let likeliest = possible.clone().max_by(|a, b| a.weight.total_cmp(&b.weight));
    let base = likeliest.map_or(0.0, |c| c.moments.mean);
    let mean = base + possible.clone().map(|c| c.weight * (c.moments.mean - base)).sum::<f64>();
    let square = |Normal { mean: own, variance }| variance + (own - mean) * (own - mean);
    Normal { mean, variance: possible.map(|c| c.weight * square(c.moments)).sum() }
}

/// The mixture's normal score. An output on an atom is put at the `share` of the way through it.
pub(super) fn score(components: &[Component], share: f64) -> f64 {
    let [below, above] = [(1.0, share), (-1.0, 1.0 - share)].map(|(sign, share)| {
        components.iter().fold(f64::NEG_INFINITY, |sum, c| {
            let tail = if c.score.is_nan() { log(share) } else { normal::log_cdf(sign * c.score) };
            log_add(sum, log(c.weight) + tail)
        })
    });
    if below < above { normal::quantile_from_log(below) } else { -normal::quantile_from_log(above) }
}

/// The mixture's quantile, which is exactly an atom if `p` falls within it.
pub(super) fn quantile(components: &[Component], p: f64) -> f64 {
    let possible = components.iter().filter(|c| c.weight > 0.0);
    // Work in the nearer tail. The excess is the distribution function less `p`, with its slope.
    let (z, (sign, tail)) = (normal::quantile(p), if p > 0.5 { (-1.0, 1.0 - p) } else { (1.0, p) });
    let excess = |y: f64, at_atom: f64| {
        possible.clone().fold((-sign * tail, 0.0), |(sum, density), c| {
            let (z, slope) = c.score_of(y, at_atom);
            let own = if z.is_finite() { exp(normal::log_density(z)) * slope } else { 0.0 };
            (sum + sign * c.weight * normal::cdf(sign * z), density + c.weight * own)
        })
    };
    for atom in possible.clone().filter(|c| c.is_atom()).map(|c| c.quantiles[3]) {
        if excess(atom, f64::NEG_INFINITY).0 < 0.0 && excess(atom, f64::INFINITY).0 >= 0.0 {
            return atom;
        }
    }
    let ends = possible.clone().map(|c| c.at_score(z));
    let (low, high) = (ends.clone().fold(f64::MAX, f64::min), ends.fold(f64::MIN, f64::max));
    let likeliest = possible.clone().max_by(|a, b| a.weight.total_cmp(&b.weight));
    let (start, width) = (likeliest.map_or(low, |c| c.at_score(z)), high - low);
    if width <= 0.0 {
        return low;
    }
    let bracket = ((low - start) / width, (high - start) / width);
    let shift = solve_increasing(bracket, 0.0, |shift| {
        let (value, density) = excess(start + width * shift, f64::INFINITY);
        (value, width * density)
    });
    start + width * shift
}

/// A shifted log-normal quantile function through three knots, which is exact for a normal too.
struct Arc {
    score: f64,
    middle: f64,
    slope: f64,
    bend: f64,
}

impl Component {
    fn is_atom(&self) -> bool {
        self.quantiles[2] >= self.quantiles[4]
    }

    /// The arc about knot 1, 3 or 5, according to where `value` lies among `knots`.
    fn arc(&self, knots: &[f64; KNOTS.len()], value: f64) -> Arc {
        let knot = 1 + 2 * (usize::from(value > knots[2]) + usize::from(value > knots[4]));
        let (score, middle) = (KNOTS[knot], self.quantiles[knot]);
        let (down, up) = (middle - self.quantiles[knot - 1], self.quantiles[knot + 1] - middle);
        match log(up / down) / STEP {
            bend if bend.is_finite() && bend.abs() > 1e-9 => {
                Arc { score, middle, slope: up * bend / expm1(bend * STEP), bend }
            }
            _ => Arc {
                score,
                middle,
                slope: (0.5 * (up + down) / STEP).max(f64::MIN_POSITIVE),
                bend: 0.0,
            },
        }
    }

    fn at_score(&self, z: f64) -> f64 {
        if self.is_atom() {
            return self.quantiles[3];
        }
        let Arc { score, middle, slope, bend } = self.arc(&KNOTS, z);
        middle + slope * if bend == 0.0 { z - score } else { expm1(bend * (z - score)) / bend }
    }

    /// The normal score of `y`, and its slope.
    fn score_of(&self, y: f64, at_atom: f64) -> (f64, f64) {
        if self.is_atom() {
            let gap = y - self.quantiles[3];
            return (if gap == 0.0 { at_atom } else { f64::INFINITY.copysign(gap) }, 0.0);
        }
        let Arc { score, middle, slope, bend } = self.arc(&self.quantiles, y);
        let gap = (y - middle) / slope;
        if bend == 0.0 {
            return (score + gap, 1.0 / slope);
        }
        (score + log1p((bend * gap).max(-1.0)) / bend, 1.0 / (slope * (1.0 + bend * gap)))
    }
}
