//! A union of ellipsoids in the unit cube, and uniform draws from it.

use crate::Level;
use crate::linalg::vector::dot;
use crate::math::log_add;
use crate::moves::Factor;
use crate::rng::Stream;
use core::f64::consts::PI;

/// Whether a point is strictly inside the unit cube.
pub(super) fn in_cube(u: &[f64]) -> bool {
    u.iter().fold(true, |all, &u| all & (u > 0.0) & (u < 1.0))
}

/// The points within `radius` standard deviations of a centre.
#[derive(Clone, Copy)]
pub(super) struct Ellipsoid<'m> {
    pub radius: f64,
    pub log_volume: f64,
    pub centre: &'m [f64],
    pub factor: Factor<'m>,
}

impl<'m> Ellipsoid<'m> {
    /// The values before the centre: the radius and the log volume.
    pub const HEAD: usize = 2;

    pub const fn values(dim: usize) -> usize {
        Factor::values(dim).saturating_add(dim).saturating_add(Self::HEAD)
    }

    pub fn view(memory: &'m [f64], dim: usize) -> Self {
        let (centre, factor) = memory[Self::HEAD..].split_at(dim);
        Self { radius: memory[0], log_volume: memory[1], centre, factor: Factor::view(factor, dim) }
    }

    /// Sets the radius of one whose factor is written, and returns its log volume.
    pub fn resize(memory: &mut [f64], dim: usize, radius: f64) -> f64 {
        let half = 0.5 * dim as f64;
        let ball = half * libm::log(PI * radius * radius) - libm::lgamma(half + 1.0);
        (memory[0], memory[1]) = (radius, ball + Ellipsoid::view(memory, dim).factor.log_volume());
        memory[1]
    }

    /// A point's distance from the centre over the radius, unless that is above `limit`.
    pub fn reach(self, level: Level, u: &[f64], limit: f64, work: &mut [f64]) -> Option<f64> {
        // The distance is at least that along any one axis, which rules out most cheaply.
        let mut axes = u.iter().zip(self.centre).zip(self.factor.scales());
        if axes.any(|((u, centre), scale)| (u - centre).abs() > limit * self.radius * scale) {
            return None;
        }
        let white = self.factor.whiten(level, (u, self.centre), work);
        Some(libm::sqrt(dot(level, white, white)) / self.radius).filter(|&reach| reach <= limit)
    }

    /// Maps a whitened point back to the cube, in place.
    pub fn place(self, level: Level, white: &mut [f64]) {
        self.factor.colour(level, white);
        white.iter_mut().zip(self.centre).for_each(|(u, centre)| *u += centre);
    }
}

/// Some ellipsoids, or with none the whole cube.
#[derive(Clone, Copy)]
pub(super) struct Bound<'m> {
    pub level: Level,
    pub dim: usize,
    pub count: usize,
    pub memory: &'m [f64],
}

impl<'m> Bound<'m> {
    pub fn ellipsoid(self, index: usize) -> Ellipsoid<'m> {
        Ellipsoid::view(&self.memory[index * Ellipsoid::values(self.dim)..], self.dim)
    }

    /// Whether any of the first `count` ellipsoids holds a point.
    fn holds(self, count: usize, u: &[f64], work: &mut [f64]) -> bool {
        (0..count).any(|index| self.ellipsoid(index).reach(self.level, u, 1.0, work).is_some())
    }

    /// The nearest ellipsoid, which divides the cube into cells. A good `guess` only saves time.
    pub fn cell(self, u: &[f64], guess: usize, work: &mut [f64]) -> usize {
        let mut best = (0, f64::INFINITY);
        for step in 0..if self.count > 1 { self.count } else { 0 } {
            let index = (guess % self.count + step) % self.count;
            let reach = self.ellipsoid(index).reach(self.level, u, best.1, work);
            best = reach.map_or(best, |reach| (index, reach));
        }
        best.0
    }

    /// The log of the ellipsoids' summed volume.
    pub fn log_volume(self) -> f64 {
        (0..self.count)
            .map(|index| self.ellipsoid(index).log_volume)
            .fold(f64::NEG_INFINITY, log_add)
    }

    /// Writes the running shares of the ellipsoids' summed volume, and says whether that is less
    /// than the cube's.
    pub fn share_out(self, shares: &mut [f64]) -> bool {
        let (total, mut sum) = (self.log_volume(), 0.0);
        for (index, share) in shares[..self.count].iter_mut().enumerate() {
            sum += libm::exp(self.ellipsoid(index).log_volume - total);
            *share = sum;
        }
        self.count > 0 && total < 0.0
    }

    /// One try at a uniform draw, from the whole cube.
    pub fn try_cube(self, stream: &mut Stream, u: &mut [f64], work: &mut [f64]) -> bool {
        stream.uniforms(self.level, u);
        self.count == 0 || self.holds(self.count, u, work)
    }

    /// One try at a uniform draw, from an ellipsoid that is chosen by its volume. A point counts
    /// only for the first ellipsoid that holds it, so overlaps are not favoured.
    pub fn try_ellipsoid(
        self,
        shares: &[f64],
        stream: &mut Stream,
        u: &mut [f64],
        work: &mut [f64],
    ) -> bool {
        let pick: f64 = stream.uniform();
        let index = shares[..self.count - 1].partition_point(|&share| share < pick);
        let ellipsoid = self.ellipsoid(index);
        let distance = ellipsoid.radius * libm::pow(stream.uniform(), 1.0 / self.dim as f64);
        stream.normals(self.level, u);
        let scale = distance / libm::sqrt(dot(self.level, u, u));
        u.iter_mut().for_each(|z| *z *= scale);
        ellipsoid.place(self.level, u);
        in_cube(u) && !self.holds(index, u, work)
    }
}
