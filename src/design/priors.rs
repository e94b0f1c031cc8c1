//! From the unit cube to the user's units.

use super::{Joint, MAX_FITTED, tail_records};
use crate::dist::{Dist, Fitted, Marginal, Stored};
use crate::error::check_columns;
use crate::real::check_each;
use crate::{Result, ensure};

/// One input's prior, in whatever form its owner keeps it.
///
/// A slice of them has one for each input. If some belong to a fitted density, a tail of
/// [`tail_records`] more follows, so count the inputs with [`parameters`].
pub trait Prior {
    /// The distribution, if it is a valid and proper one.
    fn dist(&self) -> Result<Dist>;

    /// The prior, for a method that also takes a flat one.
    fn marginal(&self) -> Result<Marginal> {
        self.dist().map(Marginal::Proper)
    }

    /// Whether it is a parameter of a fitted density.
    fn is_fitted(&self) -> bool {
        matches!(self.marginal(), Ok(Marginal::Fitted(_)))
    }

    /// Its values, if it is a record of the tail.
    fn tail(&self) -> Option<[f64; 4]> {
        None
    }
}

impl Prior for Marginal {
    fn dist(&self) -> Result<Dist> {
        self.proper()
    }

    fn marginal(&self) -> Result<Marginal> {
        match *self {
            Self::Flat { lower, upper } => Self::flat(lower, upper),
            Self::Fitted(fitted) => fitted.checked().map(Self::Fitted),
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
        self.marginal()?.proper()
    }

    fn marginal(&self) -> Result<Marginal> {
        self.checked_marginal()
    }

    #[inline]
    fn is_fitted(&self) -> bool {
        self.family == Fitted::CODE as u64
    }

    #[inline]
    fn tail(&self) -> Option<[f64; 4]> {
        (self.family == Fitted::TAIL_CODE as u64).then_some(self.parameters)
    }
}

/// The number of inputs that some priors describe, which leaves out any tail.
#[inline]
pub fn parameters(priors: &[impl Prior]) -> usize {
    priors.partition_point(|prior| prior.tail().is_none())
}

/// Refuses priors that are not valid, and flat ones too if they must be `proper`.
pub(crate) fn check_records(priors: &[impl Prior], proper: bool) -> Result<()> {
    let (heads, tail) = priors.split_at(parameters(priors));
    for head in heads {
        if head.marginal()?.is_flat() && proper {
            return Err(Marginal::improper());
        }
    }
    let fitted = heads.iter().filter(|head| head.is_fitted()).count();
    let whole = fitted <= MAX_FITTED
        && tail.len() >= tail_records(fitted)
        && tail.iter().all(|record| record.tail().is_some())
        && Joint::of(priors, heads.len()).map_or(fitted == 0, |joint| joint.is_sound());
    let template = "the tail of records after the priors is missing, or is not that of their {} \
                    fitted parameters; make the whole array from the density, and pass all of it";
    ensure!(whole, Value, template, fitted);
    Ok(())
}

pub(crate) fn check_priors(priors: &[impl Prior]) -> Result<()> {
    check_records(priors, true)
}

/// Replaces each coordinate of a design on the open unit cube by that quantile of its input's
/// prior, given the earlier inputs. The design keeps its strata, and its points follow the priors.
pub fn through_priors(priors: &[impl Prior], x: &mut [f64]) -> Result<()> {
    let dim = parameters(priors);
    check_columns("x", x.len(), dim)?;
    check_priors(priors)?;
    check_each("x", x, "{}[{}] is {}, but must be inside (0, 1)", |u| u > 0.0 && u < 1.0)?;
    for (input, prior) in priors[..dim].iter().enumerate().filter(|(_, prior)| !prior.is_fitted()) {
        let dist = prior.dist()?;
        for point in x.chunks_exact_mut(dim) {
            point[input] = dist.quantile(point[input]);
        }
    }
    if let Some(joint) = Joint::of(priors, dim) {
        x.chunks_exact_mut(dim).for_each(|point| joint.cube_to_user(point));
    }
    Ok(())
}

/// Points `first..` of a scrambled Sobol' sequence, through the priors.
pub fn sobol_through(priors: &[impl Prior], seed: u64, first: u64, x: &mut [f64]) -> Result<()> {
    check_priors(priors)?;
    super::sobol(parameters(priors), seed, first, x)?;
    through_priors(priors, x)
}
