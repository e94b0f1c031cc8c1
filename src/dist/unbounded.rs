//! A smooth map between the support and the whole real line, for samplers and optimisers.

use super::{Dist, Family, Marginal};
use crate::math::{log_logistic, log1p, logistic};
use libm::{exp, floor, log};

/// Two limits, either of which may be infinite.
#[derive(Clone, Copy)]
struct Interval(f64, f64);

impl Interval {
    fn to_real(self, x: f64) -> f64 {
        let Self(lower, upper) = self;
        match (lower.is_finite(), upper.is_finite()) {
            (true, true) => log(x - lower) - log(upper - x),
            (true, false) => log(x - lower),
            (false, true) => -log(upper - x),
            (false, false) => x,
        }
    }

    /// The point for `z`, and the log of the map's slope.
    fn point(self, z: f64) -> (f64, f64) {
        let Self(lower, upper) = self;
        match (lower.is_finite(), upper.is_finite()) {
            (true, true) => {
                let odds = exp(-z.abs());
                let from_end = (upper - lower) * (odds / (1.0 + odds));
                let x = if z < 0.0 { lower + from_end } else { upper - from_end };
                (x, log(upper - lower) - z.abs() - 2.0 * log1p(odds))
            }
            (true, false) => (lower + exp(z), z),
            (false, true) => (upper - exp(-z), -z),
            (false, false) => (z, 0.0),
        }
    }

    /// The map's slope, and the slope of that slope's logarithm.
    fn slopes(self, z: f64) -> (f64, f64) {
        let Self(lower, upper) = self;
        match (lower.is_finite(), upper.is_finite()) {
            (true, true) => {
                let odds = exp(-z.abs());
                let far = 1.0 / (1.0 + odds);
                ((upper - lower) * odds * far * far, ((1.0 - odds) * far).copysign(-z))
            }
            (true, false) => (exp(z), 1.0),
            (false, true) => (exp(-z), -1.0),
            (false, false) => (1.0, 0.0),
        }
    }
}

impl Dist {
    /// The interval that is mapped: that of the logarithm for the log-uniform, and widened by a
    /// half for the discrete uniform, so that each integer owns a unit of it.
    fn interval(&self) -> Interval {
        let (lower, upper) = self.support();
        match self.family {
            Family::LogUniform => Interval(log(lower), log(upper)),
            Family::DiscreteUniform => Interval(lower - 0.5, upper + 0.5),
            _ => Interval(lower, upper),
        }
    }

    /// The value for a point of [`Self::interval`].
    fn value_at(&self, point: f64) -> f64 {
        self.confine(match self.family {
            Family::LogUniform => exp(point),
            Family::DiscreteUniform => floor(point + 0.5),
            _ => point,
        })
    }

    /// Maps `x` to the real line: by log odds between two limits, by a logarithm beside one, and
    /// not at all with none. NaN outside the support.
    pub fn to_real(&self, x: f64) -> f64 {
        self.interval().to_real(if self.family == Family::LogUniform { log(x) } else { x })
    }

    /// The inverse of [`Self::to_real`], and the log of its slope. Adding that to the log density
    /// at the point gives the log density of `z`.
    pub fn from_real(&self, z: f64) -> (f64, f64) {
        if z.is_nan() {
            return (z, z);
        }
        let (point, log_slope) = self.interval().point(z);
        let stretch = if self.family == Family::LogUniform { point } else { 0.0 };
        (self.value_at(point), log_slope + stretch)
    }
}

impl Marginal {
    fn interval(&self) -> Interval {
        match *self {
            Self::Proper(dist) => dist.interval(),
            Self::Flat { lower, upper } => Interval(lower, upper),
            Self::Fitted(own) => Interval(own.lower, own.upper),
        }
    }

    /// As [`Dist::to_real`].
    pub fn to_real(&self, x: f64) -> f64 {
        match self {
            Self::Proper(dist) => dist.to_real(x),
            _ => self.interval().to_real(x),
        }
    }

    /// As [`Dist::from_real`].
    pub fn from_real(&self, z: f64) -> (f64, f64) {
        match self {
            Self::Proper(dist) => dist.from_real(z),
            Self::Flat { .. } => self.interval().point(z),
            Self::Fitted(own) => {
                let (point, log_slope) = self.interval().point(z);
                (own.confine(point), log_slope)
            }
        }
    }

    /// The value for a finite `z`, and the log density of `z` without its normaliser. That is
    /// written in `z`, so it stays right where the value has rounded to an end of the support.
    pub(crate) fn real_log_kernel(&self, z: f64) -> (f64, f64) {
        let (point, log_slope) = self.interval().point(z);
        let dist = match self {
            Self::Proper(dist) => dist,
            Self::Fitted(own) => return (own.confine(point), 0.0),
            _ => return (point, if point.is_finite() { log_slope } else { f64::NEG_INFINITY }),
        };
        let ([a, b, ..], x) = (dist.parameters, dist.value_at(point));
        let log_kernel = match dist.family {
            Family::Uniform | Family::LogUniform | Family::DiscreteUniform => log_slope,
            Family::LogNormal => -0.5 * ((z - a) / b) * ((z - a) / b),
            Family::Gamma => a * z - b * point,
            Family::InverseGamma => -a * z - b / point,
            Family::Beta => a * log_logistic(z) + b * log_logistic(-z),
            _ => dist.log_kernel(point) + log_slope,
        };
        (x, log_kernel)
    }

    /// The slope in `z` of its log density.
    pub(crate) fn real_log_slope(&self, z: f64) -> f64 {
        let interval = self.interval();
        let (slope, of_jacobian) = interval.slopes(z);
        let Self::Proper(dist) = self else {
            return if self.is_flat() { of_jacobian } else { 0.0 };
        };
        let [a, b, c, _] = dist.parameters;
        match dist.family {
            Family::Uniform | Family::LogUniform | Family::DiscreteUniform => of_jacobian,
            Family::Normal | Family::LogNormal => (a - z) / b / b,
            Family::TruncatedNormal => (a - interval.point(z).0) / b / b * slope + of_jacobian,
            Family::Exponential => 1.0 - a * slope,
            Family::Gamma => a - b * slope,
            Family::InverseGamma => b / slope - a,
            Family::Beta => a * logistic(-z) - b * logistic(z),
            Family::StudentT => {
                let t = (z - b) / c;
                -(a + 1.0) / (c * (a / t + t))
            }
        }
    }

    /// The slope in `z` of the value, which is 0 for an integer.
    pub(crate) fn real_slope(&self, z: f64) -> f64 {
        let slope = self.interval().slopes(z).0;
        match self {
            Self::Proper(dist) if dist.family == Family::LogUniform => slope * dist.from_real(z).0,
            _ if self.is_discrete() => 0.0,
            _ => slope,
        }
    }

    /// The interval over which the working coordinate is not stretched, if there is one. A density
    /// that is smooth up to its ends gains nothing from log odds, which would bend straight ridges.
    fn unstretched(&self) -> Option<(&Dist, Interval)> {
        use Family::{DiscreteUniform, LogUniform, TruncatedNormal, Uniform};
        let Self::Proper(dist) = self else { return None };
        matches!(dist.family, Uniform | LogUniform | DiscreteUniform | TruncatedNormal)
            .then(|| (dist, dist.interval()))
    }

    /// As [`Self::real_log_kernel`], in the working coordinate; −∞ outside its interval.
    #[inline]
    pub(crate) fn working_log_kernel(&self, w: f64) -> (f64, f64) {
        let Some((dist, Interval(lower, upper))) = self.unstretched() else {
            return self.real_log_kernel(w);
        };
        let log_kernel = match dist.family {
            _ if w < lower || w > upper => f64::NEG_INFINITY,
            Family::TruncatedNormal => dist.log_kernel(w),
            _ => 0.0,
        };
        (dist.value_at(w), log_kernel)
    }

    /// The limits of the working coordinate.
    pub(crate) fn working_bounds(&self) -> (f64, f64) {
        let whole = (f64::NEG_INFINITY, f64::INFINITY);
        self.unstretched().map_or(whole, |(_, Interval(lower, upper))| (lower, upper))
    }

    /// The working coordinate of a value in the support.
    pub(crate) fn working(&self, x: f64) -> f64 {
        match self.unstretched() {
            Some((dist, _)) if dist.family == Family::LogUniform => log(x),
            Some(_) => x,
            None => self.to_real(x),
        }
    }
}
