//! Removing the bounds of a coordinate, before a proposal is fitted to it.

use crate::Level;
use crate::math::normal;
use crate::memory::plain_record;
use crate::moves::mixture::Sample;
use crate::moves::{Factor, Spread};
use crate::target::Prior;
use libm::{log, sqrt};

plain_record! {
    /// The normal scores of a bounded coordinate, in which a parameter that the data leave flat is
    /// exactly Gaussian. All zero leaves the coordinate as it is.
    pub(crate) struct Warp {
        lower: f64,
        upper: f64,
        log_width: f64,
    }
}

impl Warp {
    pub fn is_valid(self) -> bool {
        self.lower <= self.upper && (self.upper - self.lower + self.log_width).is_finite()
    }

    fn is_used(self) -> bool {
        self.lower < self.upper
    }

    /// Warps a point.
    pub fn apply(warps: &[Self], point: &[f64], warped: &mut [f64]) {
        for ((warp, &at), warped) in warps.iter().zip(point).zip(warped) {
            let (below, above) = (at - warp.lower, warp.upper - at);
            let tail = || (below.min(above) / (warp.upper - warp.lower)).max(1e-300);
            *warped =
                if warp.is_used() { normal::quantile(tail()).copysign(below - above) } else { at };
        }
    }

    /// The inverse of [`Self::apply`].
    pub fn undo(warps: &[Self], warped: &[f64], point: &mut [f64]) {
        for ((warp, &score), at) in warps.iter().zip(warped).zip(point) {
            let from_end = || (warp.upper - warp.lower) * normal::cdf(-score.abs());
            *at = match warp.is_used() {
                false => score,
                true if score < 0.0 => warp.lower + from_end(),
                true => warp.upper - from_end(),
            };
        }
    }

    /// What to add to a log density of warped points, for that of the points themselves.
    pub fn log_slope(warps: &[Self], warped: &[f64]) -> f64 {
        let used = warps.iter().zip(warped).filter(|(warp, _)| warp.is_used());
        used.map(|(warp, &score)| -normal::log_density(score) - warp.log_width).sum()
    }

    /// The values of work space for [`Self::choose`].
    pub const fn work_values(dim: usize) -> usize {
        let factor = Factor::values(dim).saturating_add(Factor::work_values(dim));
        factor.saturating_add(Spread::values(dim)).saturating_add(dim)
    }

    /// Warps each coordinate that reaches a bound, unless it lies on a ridge, which that would bend.
    pub fn choose(
        level: Level,
        prior: Prior<'_>,
        sample: Sample<'_>,
        work: &mut [f64],
        warps: &mut [Self],
    ) {
        let dim = sample.dim;
        let (spread, work) = work.split_at_mut(Spread::values(dim));
        let (factor, work) = work.split_at_mut(Factor::values(dim));
        let (point, work) = work.split_at_mut(dim);
        warps.fill(Self::default());
        let mut spread = Spread::view(spread, dim);
        spread.clear();
        for (point, &weight) in sample.points.chunks_exact(dim).zip(sample.weights) {
            if weight > 0.0 {
                spread.add(point, weight);
            }
        }
        if !spread.factorise(level, 1e-9, work, factor) {
            return;
        }
        let (factor, mean) = (Factor::view(factor, dim), spread.mean());
        for (axis, (lower, upper)) in prior.working_bounds().enumerate() {
            let sd = factor.scales()[axis];
            let nearest = (mean[axis] - lower).min(upper - mean[axis]);
            if !(upper - lower).is_finite() || nearest > 2.2 * sd {
                continue;
            }
            point.copy_from_slice(mean);
            point[axis] += sd;
            let whitened = factor.whiten(level, (point, mean), work);
            // The coordinate's sd over its sd given all the others.
            if sqrt(whitened.iter().map(|x| x * x).sum()) < 1.5 {
                warps[axis] = Self { lower, upper, log_width: log(upper - lower) };
            }
        }
    }
}
