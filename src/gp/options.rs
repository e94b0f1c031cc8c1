//! What a user can choose about a fit.

use super::{Kernel, Shape, Transforms, Trend};
use crate::Result;
use crate::error::{check_count, check_length};
use crate::real::{check_each, check_option};

/// Stands for a hyperparameter that is to be estimated.
pub const ESTIMATE: f64 = -1e300;

/// How to fit. Each hyperparameter is a value, or [`ESTIMATE`].
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The correlation function.
    pub kernel: Kernel,
    /// One length scale for each input, or one entry that applies to each.
    pub lengthscale: &'a [f64],
    /// The prior variance of `f`.
    pub variance: f64,
    /// The variance of the noise in a run; 0 makes the emulator pass through every run.
    pub nugget: f64,
    /// Searches from random starting points, on top of the usual ones.
    pub restarts: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            kernel: Kernel::Automatic,
            lengthscale: &[ESTIMATE],
            variance: ESTIMATE,
            nugget: ESTIMATE,
            restarts: 0,
        }
    }
}

impl Options<'_> {
    /// Whether every part of the model is left to the fit.
    pub fn names_nothing(&self) -> bool {
        let mut values = self.lengthscale.iter().chain([&self.variance, &self.nugget]);
        self.kernel == Kernel::Automatic && values.all(|&value| value == ESTIMATE)
    }

    /// Refuses options that make no sense for `dim` inputs.
    pub fn check(&self, dim: usize) -> Result<()> {
        let positive = |value: f64| value == ESTIMATE || (value > 0.0 && value.is_normal());
        if self.lengthscale.len() != 1 {
            check_length("lengthscale", self.lengthscale.len(), dim)?;
        }
        let template = "{}[{}] is {}, but must be finite and above 0";
        check_each("lengthscale", self.lengthscale, template, positive)?;
        check_option("variance", self.variance, positive(self.variance), "finite and above 0")?;
        let valid = self.nugget == 0.0 || positive(self.nugget);
        check_option("nugget", self.nugget, valid, "finite and at least 0")?;
        check_count("restarts", self.restarts, 0, 1000).map(drop)
    }
}

impl Shape {
    /// Whether a fit with these options tries transforms.
    pub(super) fn tries_transforms(self, options: &Options<'_>) -> bool {
        self.is_flexible() && (self.transforms == Transforms::On || options.names_nothing())
    }

    /// This shape without room for transforms that `options` turn off, which is smaller and faster.
    pub fn trimmed(self, options: &Options<'_>) -> Self {
        let unused = self.trend == Trend::Automatic && !self.tries_transforms(options);
        if unused { Self { trend: Trend::Constant, ..self } } else { self }
    }
}
