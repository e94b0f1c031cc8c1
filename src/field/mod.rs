//! A random field as its mean plus a few modes, each times a coefficient of mean 0 and variance 1.
//!
//! From a covariance this is the Karhunen-Loève expansion, which turns a field into a few inputs.
//! From samples it is principal components, which turn a field into a few outputs.

mod block;
mod correlation;
mod covariance;
mod samples;
mod spectrum;

pub use block::{MAX_KEPT, MAX_ORDER, MAX_VALUES};
pub(crate) use block::{Reading, Shape, Stored};
pub use correlation::Correlation;
pub use covariance::Covariance;
pub(crate) use spectrum::SIZES;
pub use spectrum::{Keep, Options};

use crate::error::{check_columns, check_length};
use crate::linalg::{add_combinations, vector::dot};
use crate::memory::Object;
use crate::real::check_finite;
use crate::{Level, Result};

/// A read-only view of an expansion.
#[derive(Clone, Copy)]
pub struct Expansion<'m> {
    pub(crate) stored: Reading<'m, f64>,
}

impl<'m> Expansion<'m> {
    /// The expansion in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        Ok(Self { stored: Reading::carve(block, Self::open(block)?) })
    }

    /// The number of values in a field.
    pub fn values(&self) -> usize {
        self.stored.mean.len()
    }

    /// The number of modes kept.
    pub fn count(&self) -> usize {
        self.stored.variances.len()
    }

    /// The mean field.
    pub fn mean(&self) -> &'m [f64] {
        self.stored.mean
    }

    /// A column for each mode: an eigenvector times the root of its eigenvalue.
    pub fn modes(&self) -> &'m [f64] {
        self.stored.modes
    }

    /// The eigenvalues, largest first. Each is a mode's weighted sum of squares.
    pub fn variances(&self) -> &'m [f64] {
        self.stored.variances
    }

    /// The sum of all eigenvalues, kept or not.
    pub fn total_variance(&self) -> f64 {
        self.stored.total[0]
    }

    /// The share of the total variance that the first `count` modes hold.
    pub fn share(&self, count: usize) -> f64 {
        let (held, total) =
            (self.variances().iter().take(count).sum::<f64>(), self.total_variance());
        if total > 0.0 { (held / total).min(1.0) } else { 1.0 }
    }

    /// How much of each mode's variance carries over to new fields, at most 1. It is far less for a
    /// principal component that only fits its samples' noise.
    pub fn carry(&self) -> &'m [f64] {
        self.stored.carry
    }

    /// At each value, the mean square of what the modes miss of a new field.
    pub fn remainder(&self) -> &'m [f64] {
        self.stored.remainder
    }

    /// Makes a column of `fields` from each column of `coefficients`.
    pub fn fields(&self, level: Level, coefficients: &[f64], fields: &mut [f64]) -> Result<()> {
        let count = check_columns("coefficients", coefficients.len(), self.count())?;
        check_length("fields", fields.len(), count.saturating_mul(self.values()))?;
        check_finite("coefficients", coefficients)?;
        self.expand::<false>(level, coefficients, fields);
        Ok(())
    }

    /// Turns coefficients into fields, or with `VARIANCE` their independent variances into those
    /// of the fields.
    pub(crate) fn expand<const VARIANCE: bool>(
        &self,
        level: Level,
        given: &[f64],
        out: &mut [f64],
    ) {
        let start = if VARIANCE { self.remainder() } else { self.mean() };
        out.chunks_exact_mut(self.values()).for_each(|field| field.copy_from_slice(start));
        add_combinations::<VARIANCE>(level, (self.modes(), self.values()), given, out);
    }

    /// The coefficients that come closest to each column of `fields`, in weighted least squares.
    pub fn coefficients(
        &self,
        level: Level,
        fields: &[f64],
        coefficients: &mut [f64],
    ) -> Result<()> {
        const CHUNK: usize = 256;
        let (values, Reading { mean, weights, modes, variances, .. }) =
            (self.values(), self.stored);
        let count = check_columns("fields", fields.len(), values)?;
        check_length("coefficients", coefficients.len(), count.saturating_mul(self.count()))?;
        check_finite("fields", fields)?;
        coefficients.fill(0.0);
        let mut weighted = [0.0; CHUNK];
        for top in (0..values).step_by(CHUNK) {
            let weighted = &mut weighted[..CHUNK.min(values - top)];
            for (field, sums) in fields.chunks(values).zip(coefficients.chunks_mut(self.count())) {
                let terms = field[top..].iter().zip(&mean[top..]).zip(&weights[top..]);
                weighted
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(to, ((y, mean), w))| *to = w * (y - mean));
                for (sum, mode) in sums.iter_mut().zip(modes.chunks_exact(values)) {
                    *sum += dot(level, weighted, &mode[top..]);
                }
            }
        }
        for (sum, &variance) in coefficients.iter_mut().zip(variances.iter().cycle()) {
            *sum = if variance > 0.0 { *sum / variance } else { 0.0 };
        }
        Ok(())
    }
}
