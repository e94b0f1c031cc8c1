//! One parameter's prior, which unlike a [`Dist`] may be improper.

use super::{Dist, Family, Fitted, Stored};
use crate::real::check_option;
use crate::{Error, Result, ensure, error};

/// One parameter's prior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marginal {
    /// A distribution.
    Proper(Dist),
    /// An improper density of 1 between two limits, at least one of which is infinite.
    Flat {
        /// The smallest value, or −∞.
        lower: f64,
        /// The largest value, or +∞.
        upper: f64,
    },
    /// A parameter of a fitted density, which only the whole array of priors describes.
    Fitted(Fitted),
}

impl From<Dist> for Marginal {
    fn from(dist: Dist) -> Self {
        Self::Proper(dist)
    }
}

impl Marginal {
    /// The code of the flat family, beside those of [`Family`].
    pub const FLAT_CODE: i64 = 12;
    /// Flat over the whole real line.
    pub const FLAT: Self = Self::Flat { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

    /// A member of the family with this code. The flat family's parameters are its limits.
    pub fn from_code(code: i64, parameters: &[f64; 4]) -> Result<Self> {
        match code {
            Self::FLAT_CODE => Self::flat(parameters[0], parameters[1]),
            Fitted::CODE => Fitted::of(*parameters).checked().map(Self::Fitted),
            _ => Dist::new(Family::from_code(code)?, parameters).map(Self::Proper),
        }
    }

    /// Flat between two limits, at least one of which is infinite.
    pub fn flat(lower: f64, upper: f64) -> Result<Self> {
        check_option("lower", lower, lower < f64::INFINITY, "finite or minus infinity")?;
        check_option("upper", upper, upper > f64::NEG_INFINITY, "finite or infinity")?;
        ensure!(
            lower.is_infinite() || upper.is_infinite(),
            Value,
            "a flat prior needs an infinite limit; between {} and {}, use a uniform one",
            lower,
            upper
        );
        Ok(Self::Flat { lower, upper })
    }

    /// What a method that needs a distribution says of a flat prior.
    pub fn improper() -> Error {
        error!(
            Value,
            "a flat prior is improper, so it has no draws, quantiles or evidence; only MCMC takes one"
        )
    }

    /// The distribution, unless this is flat or fitted.
    pub fn proper(self) -> Result<Dist> {
        match self {
            Self::Proper(dist) => Ok(dist),
            Self::Flat { .. } => Err(Self::improper()),
            Self::Fitted(_) => Err(Fitted::dependent()),
        }
    }

    /// The smallest and largest possible values.
    pub fn support(&self) -> (f64, f64) {
        match *self {
            Self::Proper(dist) => dist.support(),
            Self::Flat { lower, upper } | Self::Fitted(Fitted { lower, upper, .. }) => {
                (lower, upper)
            }
        }
    }

    /// Whether it is improper.
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Flat { .. })
    }

    /// The distribution, or for a fitted parameter one of about its place and width.
    pub(crate) fn outline(self) -> Result<Dist> {
        match self {
            Self::Fitted(fitted) => fitted.outline(),
            _ => self.proper(),
        }
    }

    /// Whether its values are integers.
    pub fn is_discrete(&self) -> bool {
        matches!(self, Self::Proper(dist) if dist.family == Family::DiscreteUniform)
    }

    /// The part of the log density that depends on `x` alone: if fitted, just the Jacobian.
    pub(crate) fn log_kernel(&self, x: f64) -> f64 {
        match *self {
            Self::Proper(dist) => dist.log_kernel(x),
            _ if x.is_nan() => x,
            Self::Flat { lower, upper } if x.is_finite() && (lower..=upper).contains(&x) => 0.0,
            Self::Fitted(own) if own.lower < x && x < own.upper => {
                -self.from_real(self.to_real(x)).1
            }
            _ => f64::NEG_INFINITY,
        }
    }

    pub(crate) fn log_normaliser(&self) -> f64 {
        match self {
            Self::Proper(dist) => dist.log_normaliser(),
            _ => 0.0,
        }
    }

    pub(crate) fn stored(&self) -> Stored {
        match *self {
            Self::Proper(dist) => dist.stored(),
            Self::Flat { lower, upper } => {
                Stored { family: Self::FLAT_CODE as u64, parameters: [lower, upper, 0.0, 0.0] }
            }
            Self::Fitted(Fitted { lower, upper, centre, width }) => {
                Stored { family: Fitted::CODE as u64, parameters: [lower, upper, centre, width] }
            }
        }
    }
}

impl Stored {
    /// Checks everything again, as a file needs.
    pub(crate) fn checked_marginal(self) -> Result<Marginal> {
        Marginal::from_code(self.family as i64, &self.parameters)
    }

    /// The prior in a block, which was checked on its way in.
    #[inline]
    pub(crate) fn as_marginal(self) -> Marginal {
        let [lower, upper, ..] = self.parameters;
        match self.family as i64 {
            Marginal::FLAT_CODE => Marginal::Flat { lower, upper },
            Fitted::CODE => Marginal::Fitted(Fitted::of(self.parameters)),
            _ => self.get().map_or(Marginal::FLAT, Marginal::Proper),
        }
    }
}
