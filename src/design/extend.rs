//! Filling the gaps in a design.

use super::{Joint, MAX_SOBOL_DIM, Prior, check_priors, parameters, sobol, through_priors};
use crate::dist::Family;
use crate::error::{check_columns, check_count};
use crate::memory::layout;
use crate::real::check_finite;
use crate::rng::{Purpose, Stream};
use crate::simd::dispatch;
use crate::{Level, Result, Workspace};

const MAX_ADDED: usize = 1 << 16;
/// Candidates that are handled together, one in each lane.
const WIDTH: usize = 32;

/// The groups of candidates for this many new points.
const fn groups(added: usize) -> usize {
    added.saturating_mul(4).saturating_add(4096) / WIDTH
}

layout! {
    struct Scratch(size: (usize, usize)) {
        /// The candidates, a point after a point.
        pool: f64 = [groups(size.1), WIDTH, size.0],
        /// The same, with a row for each input of each group.
        lanes: [f64; WIDTH] = [groups(size.1), size.0],
        /// Each candidate's sum of kernels over the design so far.
        crowding: [f64; WIDTH] = [groups(size.1)],
        point: f64 = [size.0],
    }
}

/// Scratch for [`extend`] to add `n` points.
pub const fn extend_words(dim: usize, n: usize) -> usize {
    Workspace::padded(Scratch::words((dim, n)))
}

/// Fills the columns of `x` with points that make `existing`, which may be any design, follow the
/// priors as evenly as it can. Both are in the user's units.
///
/// Each new point is the candidate that most lowers a wrap-around L2 discrepancy on the scale of
/// prior probability. Unlike the distance to the nearest point, that does not favour the corners.
pub fn extend(
    work: &mut Workspace<'_>,
    priors: &[impl Prior],
    seed: u64,
    existing: &[f64],
    x: &mut [f64],
) -> Result<()> {
    let (level, dim) =
        (work.level, check_count("dim", parameters(priors) as u64, 1, MAX_SOBOL_DIM)?);
    let n = check_count("n", check_columns("x", x.len(), dim)? as u64, 1, MAX_ADDED)?;
    let runs = check_columns("existing", existing.len(), dim)?;
    check_finite("existing", existing)?;
    check_priors(priors)?;
    let mut scratch = Scratch::carve(work.take(Scratch::words((dim, n)))?, (dim, n));
    // A seed that made the design, or an earlier extension, must not offer the same points again.
    let mut stream = Stream::keyed(seed, Purpose::Extension, runs as u64);
    sobol(dim, stream.word(), 0, scratch.pool)?;
    for (index, candidate) in scratch.pool.chunks_exact(dim).enumerate() {
        let rows = &mut scratch.lanes[index / WIDTH * dim..];
        rows.iter_mut().zip(candidate).for_each(|(row, &u)| row[index % WIDTH] = u);
    }
    scratch.crowding.fill([0.0; WIDTH]);
    let joint = Joint::of(priors, dim);
    for run in existing.chunks_exact(dim) {
        for ((u, &value), prior) in scratch.point.iter_mut().zip(run).zip(priors) {
            let marginal = prior.marginal()?;
            let Ok(dist) = marginal.proper() else {
                let (lower, upper) = marginal.support();
                *u = marginal.to_real(value.clamp(lower, upper));
                continue;
            };
            *u = dist.cdf(value);
            if dist.family() == Family::DiscreteUniform {
                *u -= stream.uniform::<f64>() * (*u - dist.cdf(value - 1.0));
            }
        }
        joint.iter().for_each(|joint| joint.real_to_cube(scratch.point));
        scratch.add_point(level);
    }
    for point in x.chunks_exact_mut(dim) {
        let crowding = scratch.crowding.as_flattened_mut();
        let least = crowding.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
        let best = least.map_or(0, |(index, _)| index);
        crowding[best] = f64::INFINITY;
        point.copy_from_slice(&scratch.pool[best * dim..][..dim]);
        scratch.point.copy_from_slice(point);
        scratch.add_point(level);
    }
    through_priors(priors, x)
}

impl Scratch<'_> {
    /// Adds `Π (1 + weight B₂(|gap|))`, where `B₂` is the Bernoulli polynomial.
    fn add_point(&mut self, level: Level) {
        // This weight gives interactions about the same share in any number of inputs.
        let weight = 12.0 / libm::sqrt(self.point.len() as f64);
        let groups = self.lanes.chunks_exact(self.point.len()).zip(&mut *self.crowding);
        dispatch!(level, f64, |_zero| for (rows, crowding) in groups {
            let mut products = [1.0; WIDTH];
            for (row, &own) in rows.iter().zip(&*self.point) {
                for lane in 0..WIDTH {
                    let gap = (row[lane] - own).abs();
                    products[lane] *= 1.0 + weight / 6.0 - weight * gap * (1.0 - gap);
                }
            }
            for lane in 0..WIDTH {
                crowding[lane] += products[lane];
            }
        });
    }
}
