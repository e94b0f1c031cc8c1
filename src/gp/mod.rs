//! Gaussian-process emulators: `y = h(x)'β + f(x) + e`, where `f` has covariance `variance` times
//! a radial correlation, `e` has variance `nugget`, and `β` is integrated out under a flat prior.
//!
//! A flexible emulator is that model for a warped output, in warped inputs and one weighted sum of
//! them, perhaps with a product kernel. Its results are turned back into the user's units.
//!
//! Internally everything is on the correlation scale, so `variance` is only a final factor.

pub(crate) mod block;
mod choice;
pub(crate) mod condition;
mod describe;
mod export;
mod features;
mod fit;
mod gradient;
mod information;
mod joint;
pub(crate) mod kernel;
mod latent_scale;
mod likelihood;
mod options;
mod outlook;
mod output;
mod pairs;
mod pivot;
mod predict;
mod quantile;
mod ripple;
mod search;
pub mod sparse;
mod surface;
mod sweep;
mod update;
mod warp;

pub use block::{Contents, MAX_DIM, MAX_FLEXIBLE_DIM, MAX_RUNS, Shape, Transforms, Trend};
pub use describe::{ACTIVE, Choices};
pub use export::{ExportOptions, ExportReport};
pub use kernel::Kernel;
pub use options::{ESTIMATE, Options};
pub(crate) use outlook::{Outlook, Station};
pub(crate) use predict::Tile;
pub(crate) use quantile::standardise;

use crate::error::{check_columns, check_length};
use crate::memory::Object;
use crate::real::check_finite;
use crate::{Real, Result, ensure};
use block::{Reading, Summary, Variances};

/// A fitted emulator: a read-only view of its block, which threads can share and flash can hold.
#[derive(Clone, Copy)]
pub struct Gp<'m, T = f64> {
    shape: Shape,
    kernel: Kernel,
    runs: usize,
    parts: Reading<'m, T>,
}

impl<'m, T: Real> Gp<'m, T> {
    /// The emulator in a block.
    // Copying the view out of a call costs a lone prediction a sixth of its time, but a small
    // device would rather have one copy of the code.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        let parts = Reading::carve(block, shape);
        let Summary { runs, kernel, .. } = parts.summary[0];
        ensure!(runs <= shape.capacity as u64, State, "the emulator's block has been overwritten");
        Ok(Self { shape, kernel: Kernel::from_code(kernel as i64)?, runs: runs as usize, parts })
    }

    /// What fixes the sizes of its block and scratch.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of training runs.
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// The correlation function.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// One length scale for each input, in that input's units.
    pub fn lengthscale(&self) -> &'m [T] {
        self.parts.lengthscale
    }

    /// The prior variance of `f`.
    pub fn variance(&self) -> T {
        self.variances().process
    }

    /// The variance of the noise in a run. Like [`Self::variance`], it is of the transformed output.
    pub fn nugget(&self) -> T {
        self.variances().nugget
    }

    /// Variance that was added to the nugget to keep the covariance matrix invertible.
    pub fn jitter(&self) -> T {
        self.variances().jitter
    }

    /// The part of the nugget that [`Self::predict`] counts as detail of the function too fine for
    /// the runs: all that a fit with transforms estimated, unless the runs showed it to be noise.
    #[inline(always)]
    pub fn ripple(&self) -> T {
        if self.output().ripple { self.nugget() } else { T::ZERO }
    }

    /// What [`Self::predict`] leaves out that may be behaviour that `f` could not follow: an
    /// estimated nugget that is not [`Self::ripple`], and whatever jitter an `f32` export added.
    pub fn unexplained(&self) -> T {
        self.variances().unexplained - self.ripple()
    }

    /// The lowest and highest training value of each input.
    pub fn range(&self) -> (&'m [T], &'m [T]) {
        (self.parts.lower, self.parts.upper)
    }

    /// Whether a point lies outside [`Self::range`], where predictions extrapolate.
    pub fn is_outside(&self, point: &[T]) -> bool {
        let limits = self.parts.lower.iter().zip(self.parts.upper);
        !point.iter().zip(limits).all(|(x, (lower, upper))| lower <= x && x <= upper)
    }

    /// The training inputs and outputs, in the order given.
    pub fn training(&self) -> Result<(&'m [T], &'m [T])> {
        self.require_factor()?;
        ensure!(T::DOUBLE, State, "an f32 export does not keep its training data");
        Ok((&self.parts.x[..self.runs * self.shape.dim], &self.parts.y[..self.runs]))
    }

    /// The estimates of `β` for the basis `(1, x₁, …)`, in the user's units.
    pub fn coefficients(&self, out: &mut [T]) -> Result<()> {
        check_length("coefficients", out.len(), self.shape.terms())?;
        out.copy_from_slice(self.parts.beta);
        if let Some((intercept, slopes)) = out.split_first_mut() {
            for (input, slope) in slopes.iter_mut().enumerate() {
                *slope *= self.parts.scale[input];
                *intercept -= *slope * self.parts.centre[input];
            }
        }
        Ok(())
    }

    /// Likelihood evaluations that the fit made, and whether its search converged.
    pub fn search(&self) -> (u64, bool) {
        (self.parts.summary[0].evaluations, self.parts.summary[0].converged != 0)
    }

    /// What a run adds to the function's latent variance.
    fn noise(&self) -> T {
        self.nugget() - self.ripple() + self.jitter()
    }

    #[inline(always)]
    fn correlation(&self) -> kernel::Correlation<'m, T> {
        kernel::Correlation::new(self.kernel, self.parts.features)
    }

    fn variances(&self) -> Variances<T> {
        Variances::read(self.parts.variances)
    }

    fn require_factor(&self) -> Result<()> {
        let full = self.shape.contents == Contents::Full;
        ensure!(full, State, "this emulator was exported for its mean only");
        Ok(())
    }

    /// The number of points in `x`, which must be whole and finite.
    pub(crate) fn check_points(&self, x: &[T]) -> Result<usize> {
        let n = check_columns("x", x.len(), self.shape.dim)?;
        check_finite("x", x)?;
        Ok(n)
    }
}
