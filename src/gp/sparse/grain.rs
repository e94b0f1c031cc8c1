//! The fine part of a sparse emulator's error, which is correlated only as far as the runs are apart.
//!
//! A draw lays a grid of cells at a random offset, and gives each cell its own normal value. Two
//! points then have correlation `Π (1 − |gap| / side)⁺`, and no factorisation is needed.

use super::Sparse;
use crate::gp::Gp;
use crate::math::normal;
use crate::rng::Stream;

pub(super) struct Grain<'a> {
    basis: &'a Gp<'a>,
    /// Of a cell, in the kernel's units.
    side: f64,
}

impl<'a> Grain<'a> {
    /// The cells are such that the runs' range holds one for each run.
    pub fn new(sparse: &'a Sparse<'a>) -> Self {
        let (basis, (lower, upper)) = (&sparse.basis, sparse.limits());
        let spans = || basis.scaled(upper).zip(basis.scaled(lower)).map(|(high, low)| high - low);
        let (mut small, mut large) = (-200.0, 200.0);
        for _ in 0..20 {
            let middle = 0.5 * (small + large);
            let cells: f64 = spans().map(|span| (span * libm::exp(-middle)).max(1.0)).product();
            if cells > sparse.extents.runs as f64 { small = middle } else { large = middle }
        }
        Self { basis, side: libm::exp(large) }
    }

    pub fn correlation(&self, a: &[f64], b: &[f64]) -> f64 {
        let pairs = self.basis.scaled(a).zip(self.basis.scaled(b));
        pairs.map(|(a, b)| (1.0 - (a - b).abs() / self.side).max(0.0)).product()
    }

    /// A point's value in one draw after another. Points with the same `key` are drawn jointly.
    pub fn draws(&self, key: u64, point: &'a [f64]) -> impl Iterator<Item = f64> {
        let mut offsets = Stream::new(key, 0);
        (1..).map(move |draw| {
            let cell = self.basis.scaled(point).fold(key, |hash, z| {
                let place = libm::floor(z / self.side + offsets.uniform::<f64>()) as i64;
                (hash ^ place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
            });
            normal::quantile(Stream::new(cell, draw).uniform())
        })
    }
}
