//! Distributions of one variable, for priors and for observation errors.

mod density;
mod fitted;
mod gamma;
mod marginal;
mod quantile;
mod sample;
pub(crate) mod truncated;
mod unbounded;

pub use fitted::Fitted;
pub use marginal::Marginal;

use crate::Result;
use crate::error::coded;
use crate::math::gamma::MAX_SHAPE;
use crate::memory::plain_record;
use crate::real::check_option;

coded! {
    /// A family of distributions. Each lists its parameters in order.
    Family, "family" {
        /// lower, upper.
        Uniform = 1,
        /// lower, upper: the logarithm is uniform.
        LogUniform = 2,
        /// mean, sd.
        Normal = 3,
        /// mean, sd, lower, upper: the first two before truncation. A limit may be infinite.
        TruncatedNormal = 4,
        /// meanlog, sdlog: those of the logarithm.
        LogNormal = 5,
        /// rate.
        Exponential = 6,
        /// shape, rate.
        Gamma = 7,
        /// shape, scale: the density is proportional to x^(−shape−1) e^(−scale/x).
        InverseGamma = 8,
        /// shape1, shape2.
        Beta = 9,
        /// df, location, scale.
        StudentT = 10,
        /// lower, upper: the integers between them, both included.
        DiscreteUniform = 11,
    }
}

/// What a parameter may be.
#[derive(Clone, Copy)]
enum Rule {
    Finite,
    Positive,
    Shape,
    Integer,
    Limit,
}

impl Rule {
    fn check(self, name: &'static str, value: f64) -> Result<()> {
        let (holds, rule) = match self {
            Self::Finite => (value.is_finite(), "finite"),
            Self::Positive => (value > 0.0 && value.is_normal(), "finite and above 0"),
            Self::Shape => ((1e-7..=MAX_SHAPE).contains(&value), "between 1e-7 and 1e7"),
            Self::Integer => {
                (value.abs() <= 1e12 && libm::trunc(value) == value, "an integer within 1e12 of 0")
            }
            Self::Limit => (!value.is_nan(), "a number"),
        };
        check_option(name, value, holds, rule)
    }
}

impl Family {
    fn rules(self) -> &'static [(&'static str, Rule)] {
        use Rule::{Finite, Integer, Limit, Positive, Shape};
        match self {
            Self::Uniform => &[("lower", Finite), ("upper", Finite)],
            Self::LogUniform => &[("lower", Positive), ("upper", Positive)],
            Self::Normal => &[("mean", Finite), ("sd", Positive)],
            Self::TruncatedNormal => {
                &[("mean", Finite), ("sd", Positive), ("lower", Limit), ("upper", Limit)]
            }
            Self::LogNormal => &[("meanlog", Finite), ("sdlog", Positive)],
            Self::Exponential => &[("rate", Positive)],
            Self::Gamma => &[("shape", Shape), ("rate", Positive)],
            Self::InverseGamma => &[("shape", Shape), ("scale", Positive)],
            Self::Beta => &[("shape1", Shape), ("shape2", Shape)],
            Self::StudentT => &[("df", Shape), ("location", Finite), ("scale", Positive)],
            Self::DiscreteUniform => &[("lower", Integer), ("upper", Integer)],
        }
    }
}

/// A proper distribution whose parameters have been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dist {
    family: Family,
    parameters: [f64; 4],
}

macro_rules! constructors {
    ($($name:ident($($parameter:ident),*) => $family:ident),* $(,)?) => {$(
        #[doc = concat!("See [`Family::", stringify!($family), "`].")]
        pub fn $name($($parameter: f64),*) -> Result<Self> {
            Self::new(Family::$family, &[$($parameter),*])
        }
    )*};
}

impl Dist {
    /// A member of `family`. Parameters past the family's own are ignored.
    pub fn new(family: Family, given: &[f64]) -> Result<Self> {
        let (rules, mut parameters) = (family.rules(), [0.0; 4]);
        crate::error::check_count("the number of parameters", given.len() as u64, rules.len(), 4)?;
        for ((&(name, rule), &value), slot) in rules.iter().zip(given).zip(&mut parameters) {
            rule.check(name, value)?;
            *slot = value;
        }
        let dist = Self { family, parameters };
        let (lower, upper) = dist.support();
        match family {
            Family::DiscreteUniform => {
                check_option("upper", upper, lower <= upper, "at least lower")
            }
            _ => check_option("upper", upper, lower < upper, "above lower"),
        }?;
        if lower.is_finite() && upper.is_finite() {
            Rule::Finite.check("upper - lower", upper - lower)?;
        }
        if family == Family::TruncatedNormal {
            let log_mass = dist.truncated().log_mass;
            let name = "the log probability between lower and upper";
            check_option(name, log_mass, log_mass > -5e7, "above -5e7 (within 10,000 sd)")?;
        }
        Ok(dist)
    }

    constructors! {
        uniform(lower, upper) => Uniform,
        log_uniform(lower, upper) => LogUniform,
        normal(mean, sd) => Normal,
        truncated_normal(mean, sd, lower, upper) => TruncatedNormal,
        log_normal(meanlog, sdlog) => LogNormal,
        exponential(rate) => Exponential,
        gamma(shape, rate) => Gamma,
        inverse_gamma(shape, scale) => InverseGamma,
        beta(shape1, shape2) => Beta,
        student_t(df, location, scale) => StudentT,
        discrete_uniform(lower, upper) => DiscreteUniform,
    }

    /// The family.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The parameters, in the family's order.
    pub fn parameters(&self) -> &[f64] {
        &self.parameters[..self.family.rules().len()]
    }

    /// The smallest and largest possible values.
    pub fn support(&self) -> (f64, f64) {
        let [a, b, c, d] = self.parameters;
        match self.family {
            Family::Uniform | Family::LogUniform | Family::DiscreteUniform => (a, b),
            Family::TruncatedNormal => (c, d),
            Family::Normal | Family::StudentT => (f64::NEG_INFINITY, f64::INFINITY),
            Family::Beta => (0.0, 1.0),
            Family::LogNormal | Family::Exponential | Family::Gamma | Family::InverseGamma => {
                (0.0, f64::INFINITY)
            }
        }
    }

    /// The range of draws: the support, without any end where the density may be zero or infinite.
    #[cfg_attr(target_os = "none", inline(never))]
    fn limits(&self) -> (f64, f64) {
        match (self.family, self.support()) {
            (Family::Beta, _) => (f64::MIN_POSITIVE, 1.0_f64.next_down()),
            (Family::LogNormal | Family::Gamma | Family::InverseGamma, _) => {
                (f64::MIN_POSITIVE, f64::MAX)
            }
            (_, (lower, upper)) => (lower.max(f64::MIN), upper.min(f64::MAX)),
        }
    }

    /// Brings a rounded value back within [`Self::limits`].
    fn confine(&self, x: f64) -> f64 {
        let (lower, upper) = self.limits();
        x.max(lower).min(upper)
    }

    pub(crate) fn stored(&self) -> Stored {
        Stored { family: self.family as u64, parameters: self.parameters }
    }
}

plain_record! {
    /// One record of an array of priors, as a block holds it.
    pub struct Stored {
        /// The code of its family.
        pub family: u64,
        /// In the family's order.
        pub parameters: [f64; 4],
    }
}

impl Stored {
    /// Checks everything again, as a file needs.
    pub(crate) fn is_valid(self) -> bool {
        self.get().is_ok_and(|dist| Dist::new(dist.family, &dist.parameters).is_ok())
    }

    pub(crate) fn get(self) -> Result<Dist> {
        Ok(Dist { family: Family::from_code(self.family as i64)?, parameters: self.parameters })
    }
}
