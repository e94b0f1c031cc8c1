//! How far to trust a fitted density.

use super::Density;
use crate::design::Joint;
use crate::error::coded;
use core::fmt;

/// The effective draws for each parameter below which a fit is rough.
const ENOUGH: f64 = 100.0;

coded! {
    /// What the checks of a fit found.
    Verdict, "verdict" {
        /// No fault.
        Sound = 1,
        /// There were fewer than 100 effective draws for each parameter.
        Few = 2,
        /// The density misses the draws by more than chance explains.
        Poor = 3,
    }
}

/// The quality of a fit. It displays as a plain sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// The normal components.
    pub components: usize,
    /// The effective number of draws, given their weights and repeats.
    pub effective: f64,
    /// The largest gap in probability between the draws and the density, for any parameter given
    /// those before it.
    pub misfit: f64,
    /// That parameter.
    pub parameter: usize,
}

impl Density<'_> {
    /// The quality of the fit.
    pub fn report(self) -> Report {
        let gaps = self.parts.misfits.iter().copied().enumerate();
        let (parameter, misfit) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let effective = self.parts.effective[0];
        let verdict = if misfit > (2.0 / libm::sqrt(effective)).max(0.04) {
            Verdict::Poor
        } else if effective < ENOUGH * self.dim as f64 {
            Verdict::Few
        } else {
            Verdict::Sound
        };
        let components = Joint::of(self.parts.prior, self.dim).map_or(0, |all| all.components - 1);
        Report { verdict, components, effective, misfit, parameter }
    }
}

impl Report {
    /// The sentence, with parameters counted from `origin`.
    pub fn sentence(self, origin: usize) -> impl fmt::Display {
        Self { parameter: self.parameter + origin, ..self }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { misfit, parameter, .. }, draws) = (self, (self.effective + 0.5) as u64);
        match self.verdict {
            Verdict::Sound => write!(
                f,
                "The density follows its {draws} effective draws to within {misfit:.3} in \
                 probability."
            ),
            Verdict::Few => write!(
                f,
                "The density is rough: it rests on {draws} effective draws, and needs 100 for each \
                 parameter."
            ),
            Verdict::Poor => write!(
                f,
                "The density fits poorly: it misses the draws of parameter {parameter} by \
                 {misfit:.3} in probability. State any limits, or transform that parameter."
            ),
        }
    }
}
