//! From the unit cube to the user's units.

use crate::Result;
use crate::dist::{Dist, Marginal, Stored};
use crate::error::check_columns;
use crate::real::check_each;

/// One input's prior, in whatever form its owner keeps it.
pub trait Prior {
    /// The distribution, if it is a valid and proper one.
    fn dist(&self) -> Result<Dist>;

    /// The prior, for a method that also takes a flat one.
    fn marginal(&self) -> Result<Marginal> {
        self.dist().map(Marginal::Proper)
    }
}

impl Prior for Marginal {
    fn dist(&self) -> Result<Dist> {
        self.proper()
    }

    fn marginal(&self) -> Result<Marginal> {
        match *self {
            Self::Flat { lower, upper } => Self::flat(lower, upper),
            proper => Ok(proper),
        }
    }
}

impl Prior for Dist {
    fn dist(&self) -> Result<Dist> {
        Ok(*self)
    }
}

impl Prior for Stored {
    fn dist(&self) -> Result<Dist> {
        self.get()
    }
}

pub(crate) fn check_priors(priors: &[impl Prior]) -> Result<()> {
    priors.iter().try_for_each(|prior| prior.dist().map(drop))
}

/// Replaces each coordinate of a design on the open unit cube by that quantile of its input's
/// prior. The design keeps its strata, and its points follow the priors.
pub fn through_priors(priors: &[impl Prior], x: &mut [f64]) -> Result<()> {
    check_columns("x", x.len(), priors.len())?;
    check_priors(priors)?;
    check_each("x", x, "{}[{}] is {}, but must be inside (0, 1)", |u| u > 0.0 && u < 1.0)?;
    for (input, prior) in priors.iter().enumerate() {
        let dist = prior.dist()?;
        for point in x.chunks_exact_mut(priors.len()) {
            point[input] = dist.quantile(point[input]);
        }
    }
    Ok(())
}

/// Points `first..` of a scrambled Sobol' sequence, through the priors.
pub fn sobol_through(priors: &[impl Prior], seed: u64, first: u64, x: &mut [f64]) -> Result<()> {
    check_priors(priors)?;
    super::sobol(priors.len(), seed, first, x)?;
    through_priors(priors, x)
}
