//! The Earth's orbit, and the forcing that a model makes of it.

use crate::case_study::Outcome;
use std::ops::Range;

/// Nodes in each of the file's intervals of 1 kyr.
const FINER: usize = 8;
/// A power of two, so that masking an index bounds it.
const NODES: usize = 8192;
const PER_UNIT: f64 = 10.0 * FINER as f64;

/// Precession, co-precession, obliquity, and PP12's truncations of the first two.
pub type Terms = [f64; 5];

/// The terms every 125 years, by cubic interpolation of the file.
pub struct Orbit(Vec<Terms>);

impl Orbit {
    pub fn load() -> Outcome<Self> {
        let mut reader = csv::Reader::from_reader(include_bytes!("orbital_forcing.csv").as_slice());
        let rows: Vec<[f64; 4]> = reader.deserialize().collect::<Result<_, _>>()?;
        let node = |node: usize| {
            let place = (node as f64 / FINER as f64).min((rows.len() - 1) as f64);
            let first = (place as usize).saturating_sub(1).min(rows.len() - 4);
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| place - (first + row) as f64);
            let weights = [-b * c * d / 6.0, a * c * d / 2.0, -a * b * d / 2.0, a * b * c / 6.0];
            let series = |column| (0..4).map(|row| weights[row] * rows[first + row][column]).sum();
            let [precession, coprecession, obliquity]: [f64; 3] = [1, 2, 3].map(series);
            [precession, coprecession, obliquity, truncated(precession), truncated(coprecession)]
        };
        Ok(Self((0..=NODES).map(node).collect()))
    }
}

/// PP12 scales precession and co-precession by this.
pub const PRECESSION_SCALE: f64 = 0.853_626_9;

/// PP12's ice grows little faster in the coolest summers than in ordinary ones.
fn truncated(term: f64) -> f64 {
    let (x, knee): (f64, f64) = (PRECESSION_SCALE * term, 0.68034);
    (x + if x > 0.0 { 0.0 } else { x.hypot(2.0 * knee) - 2.0 * knee } - 0.148) / 0.808
}

/// One weighted sum of the terms. It is tabulated only where particles go, since most jobs cross
/// one slice.
pub struct Forcing {
    weights: Terms,
    filled: Range<usize>,
    /// The intercept and slope of the tangent at each node.
    nodes: Box<[[f64; 2]; NODES]>,
}

impl Default for Forcing {
    fn default() -> Self {
        Self { weights: [0.0; 5], filled: 0..0, nodes: Box::new([[0.0; 2]; NODES]) }
    }
}

impl Forcing {
    pub fn weigh(&mut self, weights: Terms) {
        (self.weights, self.filled) = (weights, 0..0);
    }

    /// Makes it ready for these ages.
    pub fn cover(&mut self, orbit: &Orbit, ages: Range<f64>) {
        let [start, end] =
            [ages.start, ages.end + 2.0 / PER_UNIT].map(|age| NODES.min((age * PER_UNIT) as usize));
        let old = if self.filled.is_empty() { end..end } else { self.filled.clone() };
        let sum = |node: usize| -> f64 {
            orbit.0[node].iter().zip(self.weights).map(|(a, b)| a * b).sum()
        };
        for node in (start..old.start).chain(old.end..end) {
            let before = node.saturating_sub(1);
            let slope = (sum(node + 1) - sum(before)) / (node + 1 - before) as f64;
            self.nodes[node] = [sum(node) - slope * node as f64, slope * PER_UNIT];
        }
        self.filled = start.min(old.start)..end.max(old.end);
    }

    /// From the nearest node, which is within 0.001 of the cubic for weights up to 1.
    #[inline(always)]
    pub fn at(&self, age: f64) -> f64 {
        // Adding 1.5 × 2⁵² rounds to an integer and leaves it in the low bits, faster than a cast.
        const CARRIER: f64 = 6_755_399_441_055_744.0;
        let [intercept, slope] = self.nodes[(age * PER_UNIT + CARRIER).to_bits() as usize % NODES];
        intercept + slope * age
    }
}
