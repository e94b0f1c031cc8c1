//! Prior covariances of functionals, for a process of unit variance.
//!
//! A kernel is `g(s)`, where `s` is the squared distance in `z = x × scale`. Any derivative of it
//! is `Σ cₖ g⁽ᵏ⁾(s)`, where the `cₖ` do not depend on the kernel.

use super::functional::{Functional, Functionals, Term};
use crate::error::Fact;
use crate::gp::Kernel;
use crate::{Result, ensure};
use libm::{exp, sqrt};

/// The most derivatives in a term, however smooth the kernel.
const MAX_DEGREE: usize = 4;
/// An entry for each derivative of `g` that two terms and a slope can need.
type Series = [f64; 2 * MAX_DEGREE + 2];

/// The kernel, and where it is placed.
#[derive(Clone, Copy)]
pub(super) struct Prior<'a> {
    pub kernel: Kernel,
    pub centre: &'a [f64],
    pub scale: &'a [f64],
}

/// Refuses derivatives that the kernel's functions do not have.
pub(super) fn check_smoothness(kernel: Kernel, rows: &Functionals<'_>) -> Result<()> {
    let (most, limit) = match kernel {
        Kernel::Matern32 => (1, "the Matern 3/2 kernel allows only 1"),
        Kernel::Matern52 => (2, "the Matern 5/2 kernel allows only 2"),
        _ => (MAX_DEGREE, "the limit is 4"),
    };
    if rows.order.is_empty() {
        return Ok(());
    }
    for (row, functional) in rows.iter().enumerate() {
        let degree = functional.terms().map(|term| term.degree()).max().unwrap_or(0);
        let row = Fact::Index(row);
        ensure!(
            degree <= most,
            Value,
            "row {} has a derivative of order {}, but {}",
            row,
            degree,
            limit
        );
    }
    Ok(())
}

impl Prior<'_> {
    /// The covariance of two rows. Unless `slopes` is empty, it gains that covariance's derivative
    /// in the logarithm of each scale.
    pub fn covariance(&self, a: Functional<'_>, b: Functional<'_>, slopes: &mut [f64]) -> f64 {
        let mut sum = 0.0;
        for a in a.terms() {
            sum += b.terms().map(|b| self.of_terms(&a, &b, slopes)).sum::<f64>();
        }
        sum
    }

    /// The variance that a row would have if no terms cancelled, which is the scale of its rounding.
    pub fn magnitude(&self, row: Functional<'_>, slopes: &mut [f64]) -> f64 {
        let own = |term: Term<'_>| {
            if term.is_value() {
                term.weight * term.weight
            } else {
                self.of_terms(&term, &term, slopes)
            }
        };
        row.terms().map(own).sum()
    }

    fn of_terms(&self, a: &Term<'_>, b: &Term<'_>, slopes: &mut [f64]) -> f64 {
        if a.integrates() || b.integrates() {
            return self.of_integrals(a, b, slopes);
        }
        let gap = |input: usize| (a.x[input] - b.x[input]) * self.scale[input];
        let order = |input: usize| (a.order(input) + b.order(input)) as usize;
        let (mut square, mut degree, mut series) = (0.0, 0, Series::default());
        let mut factor =
            if b.degree().is_multiple_of(2) { 1.0 } else { -1.0 } * a.weight * b.weight;
        series[0] = 1.0;
        for (input, scale) in self.scale.iter().enumerate() {
            square += gap(input) * gap(input);
            if order(input) > 0 {
                series = differentiate(series, gap(input), order(input));
                (0..order(input)).for_each(|_| factor *= scale);
                degree += order(input);
            }
        }
        if square > 1e30 {
            return 0.0;
        }
        let profile = derivatives(self.kernel, square);
        let total = |series: &[f64], profile: &[f64]| {
            factor * series.iter().zip(profile).map(|(c, g)| c * g).sum::<f64>()
        };
        let value = total(&series[..=degree], &profile);
        let steeper = 2.0 * total(&series[..=degree], &profile[1..]);
        for (input, slope) in slopes.iter_mut().enumerate() {
            *slope += if order(input) == 0 {
                gap(input) * gap(input) * steeper
            } else {
                let mut series = Series::default();
                series[0] = 1.0;
                for other in (0..self.scale.len()).filter(|&other| order(other) > 0) {
                    let times = order(other) + usize::from(other == input);
                    series = differentiate(series, gap(other), times);
                }
                order(input) as f64 * value + gap(input) * total(&series, &profile)
            };
        }
        value
    }
}

/// Differentiates `times` in an input that `series` does not yet involve, by Hermite's recurrence.
#[inline(always)]
fn differentiate(mut series: Series, gap: f64, times: usize) -> Series {
    let mut before = Series::default();
    for done in 0..times {
        let mut next = Series::default();
        for k in 1..next.len() {
            next[k] = 2.0 * (gap * series[k - 1] + done as f64 * before[k - 1]);
        }
        (before, series) = (series, next);
    }
    series
}

/// `g` and its derivatives, as far as the kernel's smoothness needs them.
#[inline(always)]
fn derivatives(kernel: Kernel, square: f64) -> Series {
    let mut out = Series::default();
    match kernel {
        Kernel::SquaredExponential => {
            let decay = exp(-square);
            out = core::array::from_fn(|k| if k % 2 == 0 { decay } else { -decay });
        }
        Kernel::Cauchy => {
            out[0] = 1.0 / (1.0 + square);
            (1..out.len()).for_each(|k| out[k] = -(k as f64) * out[0] * out[k - 1]);
        }
        _ => {
            let r = sqrt(square);
            // What is singular at 0 is multiplied by a higher power of the gap.
            let inverse = if r > 1e-20 { 1.0 / r } else { 0.0 };
            let (one, two, cube) = (1.0 + r, 3.0 + r * (3.0 + r), inverse * inverse * inverse);
            // Differentiating in `s` moves one rung down, and multiplies by −½.
            let ladder = [two, one, 1.0, inverse, one * cube, two * cube * inverse * inverse];
            let (top, share) = if kernel == Kernel::Matern32 { (1, 1.0) } else { (0, 1.0 / 3.0) };
            let mut factor = share * exp(-r);
            for (out, rung) in out.iter_mut().zip(&ladder[top..]) {
                *out = factor * rung;
                factor *= -0.5;
            }
        }
    }
    out
}
