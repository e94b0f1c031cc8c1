//! What one parameter's record says of a density that was fitted to several.

use super::{Dist, Stored};
use crate::real::check_option;
use crate::{Error, Result, error};

/// One parameter of a fitted density, whose shape is in the tail of the same array of priors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fitted {
    /// The lower limit, or −∞.
    pub lower: f64,
    /// The upper limit, or +∞.
    pub upper: f64,
    /// The mean on the real line.
    pub centre: f64,
    /// The standard deviation there.
    pub width: f64,
}

impl Fitted {
    /// The code of its family, beside those of [`Family`](super::Family).
    pub const CODE: i64 = 13;
    /// The code of a record in the tail.
    pub const TAIL_CODE: i64 = 14;

    pub(crate) fn of([lower, upper, centre, width]: [f64; 4]) -> Self {
        Self { lower, upper, centre, width }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let Self { lower, upper, centre, width } = self;
        check_option("upper", upper, lower < upper, "above lower")?;
        let spans = (upper - lower).is_finite() || lower.is_infinite() || upper.is_infinite();
        check_option("upper - lower", upper - lower, spans, "finite")?;
        check_option("a fitted centre", centre, centre.is_finite(), "finite")?;
        check_option("a fitted width", width, width > 0.0 && width.is_normal(), "above 0")?;
        Ok(self)
    }

    /// What a method that needs a distribution for each input says of a fitted density.
    pub fn dependent() -> Error {
        error!(
            Value,
            "a fitted prior may correlate its parameters, but this call needs independent ones, \
             each with a distribution of its own"
        )
    }

    /// Brings a rounded value back inside the limits, where the density is finite.
    pub(super) fn confine(self, x: f64) -> f64 {
        x.clamp(self.lower.next_up().min(self.upper.next_down()), self.upper.next_down())
    }

    /// A distribution with the same limits and about the same place and width, to scale by.
    pub(crate) fn outline(self) -> Result<Dist> {
        let Self { lower, upper, centre, width } = self;
        if (lower, upper) == (0.0, f64::INFINITY) && width > 0.3 {
            return Dist::log_normal(centre, width);
        }
        let at = |steps: f64| super::Marginal::Fitted(self).from_real(centre + steps * width).0;
        let sd = (0.5 * at(1.0) - 0.5 * at(-1.0)).max(f64::MIN_POSITIVE);
        Dist::truncated_normal(at(0.0), sd, lower, upper)
    }
}

impl Stored {
    /// A record of the tail that holds nothing.
    pub const BLANK: Self = Self { family: Fitted::TAIL_CODE as u64, parameters: [0.0; 4] };
}
