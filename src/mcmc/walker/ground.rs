//! The prior in the coordinates that walkers move in.
//!
//! A normal prior, or a flat one on the whole line, is **plain**: it needs no transform, and NUTS
//! handles it a vector at a time. Any other is **curved**.

use super::values;
use crate::dist::{Family, Marginal};
use crate::linalg::panels;
use crate::mcmc::Move;
use crate::moves::nuts::{Vector, deal, each_part};
use crate::simd::Lanes;
use crate::target::Prior;

/// A curved prior that is wider than this on the real line is too vague to take a scale from.
const VAGUE: f64 = 10.0;

#[derive(Clone, Copy)]
pub(in crate::mcmc) struct Ground<'m> {
    pub prior: Prior<'m>,
    pub method: Move,
    /// Whether any prior is curved.
    pub curved: bool,
    /// The centres, the reciprocal standard deviations of the normal priors, and the widths.
    pub vectors: &'m Vector,
}

#[inline(always)]
fn is_plain(prior: &Marginal) -> bool {
    match prior {
        Marginal::Proper(dist) => dist.family() == Family::Normal,
        flat => *flat == Marginal::FLAT,
    }
}

impl<'m> Ground<'m> {
    pub const VECTORS: usize = 3;

    /// A value in the coordinate of this move.
    pub fn coordinate(method: Move, prior: &Marginal, x: f64) -> f64 {
        if method == Move::Nuts { prior.to_real(x) } else { prior.working(x) }
    }

    /// Fills in the vectors, and says whether any prior is curved.
    pub fn survey(prior: Prior<'_>, method: Move, mut vectors: &mut Vector) -> bool {
        let dim = prior.dim();
        let [centres, precisions, widths] = deal(&mut vectors, panels(dim)).map(|v| values(v, dim));
        for (index, prior) in prior.marginals().enumerate() {
            let Marginal::Proper(dist) = prior else {
                (centres[index], widths[index]) = match prior {
                    Marginal::Fitted(own) => (own.centre, own.width),
                    _ => (0.0, 1.0),
                };
                continue;
            };
            let at = |p| Self::coordinate(method, &prior, dist.quantile(p)).clamp(-1e300, 1e300);
            let width = 0.5 * (at(0.84) - at(0.16));
            let stretched =
                Self::coordinate(method, &prior, dist.quantile(0.5)) != dist.quantile(0.5);
            (centres[index], widths[index]) = match (dist.family(), dist.parameters()) {
                (Family::Normal, &[mean, sd]) => {
                    precisions[index] = 1.0 / sd;
                    (mean, sd)
                }
                _ if stretched && width > VAGUE => (at(1e-3).max(0.0).min(at(1.0 - 1e-3)), 1.0),
                _ => (at(0.5), if width > 0.0 { width } else { 1.0 }),
            };
        }
        !prior.marginals().all(|prior| is_plain(&prior))
    }

    fn vector(self, index: usize) -> &'m Vector {
        let width = panels(self.prior.dim());
        &self.vectors[index * width..][..width]
    }

    /// A point in the thick of the prior.
    pub fn centre(self) -> &'m Vector {
        self.vector(0)
    }

    /// The scales to start with.
    pub fn widths(self) -> &'m Vector {
        self.vector(2)
    }

    /// Writes a position in the user's units, and returns its log prior. For NUTS that lacks the
    /// plain priors' part, which [`Self::gradient`] gives.
    #[inline(always)]
    pub fn place(self, position: &Vector, x: &mut [f64]) -> f64 {
        let position = &position.as_flattened()[..x.len()];
        if self.method != Move::Nuts {
            return self.prior.working_to_user(position, x);
        }
        x.copy_from_slice(position);
        if self.curved { self.bend(x) } else { 0.0 }
    }

    fn bend(self, x: &mut [f64]) -> f64 {
        let mut total = self.prior.joint().map_or(0.0, |joint| joint.log_density(x));
        for (prior, x) in self.prior.marginals().zip(x).filter(|(prior, _)| !is_plain(prior)) {
            let log_kernel;
            (*x, log_kernel) = prior.real_log_kernel(*x);
            total += log_kernel;
        }
        if total.is_finite() { total } else { f64::NEG_INFINITY }
    }

    /// Whether each parameter has a limit, near which its transform is flat.
    pub fn bounded(self) -> impl Iterator<Item = bool> + 'm {
        self.prior.marginals().map(|prior| prior.support() != Marginal::FLAT.support())
    }

    /// Turns a gradient in the user's units into one on the real line.
    pub fn pull_back(self, position: &Vector, slope: &mut [f64]) {
        for ((prior, &z), slope) in self.prior.marginals().zip(position.as_flattened()).zip(slope) {
            if !is_plain(&prior) {
                *slope *= prior.real_slope(z);
            }
        }
    }

    /// Writes the gradient of the log prior plus `power × slope`, and returns the log density of
    /// the plain priors.
    #[inline(always)]
    pub fn gradient<V: Lanes<f64>>(
        self,
        zero: V,
        position: &Vector,
        (power, slope): (f64, &Vector),
        gradient: &mut Vector,
    ) -> f64 {
        let (width, power, mut squares) = (position.len(), zero.splat(power), zero);
        let (centres, precisions) = (&self.vectors[..width], &self.vectors[width..][..width]);
        let (slope, gradient) = (&slope[..width], &mut gradient[..width]);
        each_part!(V, width, |i, at| {
            let precision = zero.load(&precisions[i][at..]);
            let gap = (zero.load(&centres[i][at..]) - zero.load(&position[i][at..])) * precision;
            squares = gap.mul_add(gap, squares);
            zero.load(&slope[i][at..])
                .mul_add(power, gap * precision)
                .store(&mut gradient[i][at..]);
        });
        if self.curved {
            self.add_curved(position, gradient.as_flattened_mut());
        }
        -0.5 * squares.sum()
    }

    fn add_curved(self, position: &Vector, gradient: &mut [f64]) {
        for ((prior, &z), sum) in
            self.prior.marginals().zip(position.as_flattened()).zip(&mut *gradient)
        {
            if !is_plain(&prior) {
                *sum += prior.real_log_slope(z);
            }
        }
        if let Some(joint) = self.prior.joint() {
            joint.add_gradient(position.as_flattened(), gradient);
        }
    }
}
