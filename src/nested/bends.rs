//! Curves for slice moves to follow where the region is bent.
//!
//! Each parameter's curve is the cubic regression of the others on it. Moving that parameter, and
//! shifting the others by the change in their fitted values, is a shear. It keeps volume, so a poor
//! fit costs calls but cannot bias a chain.

use crate::Level;
use crate::linalg::vector::dot;

/// The degree of a curve.
pub(super) const DEGREE: usize = 3;
/// A term is kept if it is this many standard errors from zero. In a thin region, the noise of the
/// others would lead straight out.
const SIGNIFICANT: f64 = 4.0;
/// A curve is followed if it explains this share of the variance that a line leaves in a parameter.
const BENT: f64 = 0.2;
/// The values before the terms: the parameter's sd, or 0 if its curve is not followed; its mean;
/// and for each degree, the two numbers of the recurrence of the orthogonal polynomials.
const HEAD: usize = 2 + 2 * DEGREE;

/// The values of one curve. After the head come each parameter's coefficients.
pub(super) const fn values(dim: usize) -> usize {
    dim.saturating_mul(DEGREE).saturating_add(HEAD)
}

/// The first parameter after `last`, going round, whose curve is followed.
pub(super) fn next(curves: &[f64], dim: usize, last: usize) -> Option<usize> {
    (1..=dim).map(|step| (last + step) % dim).find(|axis| curves[axis * values(dim)] > 0.0)
}

/// The orthogonal polynomials from degree 1, at `z` standard deviations from the mean.
fn polynomials(curve: &[f64], z: f64) -> [f64; DEGREE] {
    let (mut lower, mut value) = (0.0, 1.0);
    core::array::from_fn(|k| {
        (lower, value) = (value, (z - curve[2 + 2 * k]) * value - curve[3 + 2 * k] * lower);
        value
    })
}

/// The point that is reached by moving `offset` standard deviations along a parameter's curve.
pub(super) fn follow(curves: &[f64], axis: usize, from: &[f64], offset: f64, to: &mut [f64]) {
    let curve = &curves[axis * values(from.len())..];
    let z = (from[axis] - curve[1]) / curve[0];
    let (before, after) = (polynomials(curve, z), polynomials(curve, z + offset));
    for ((to, from), terms) in to.iter_mut().zip(from).zip(curve[HEAD..].chunks_exact(DEGREE)) {
        *to = from + (0..DEGREE).map(|k| terms[k] * (after[k] - before[k])).sum::<f64>();
    }
    to[axis] = from[axis] + offset * curve[0];
}

/// Fits every curve to points that are held axis by axis, less their `mean`. `work` has
/// `DEGREE + 1` values for each point.
pub(super) fn fit(level: Level, rows: &[f64], mean: &[f64], work: &mut [f64], curves: &mut [f64]) {
    let (dim, n) = (mean.len(), rows.len() / mean.len());
    for (axis, curve) in curves.chunks_exact_mut(values(dim)).enumerate() {
        let own = &rows[axis * n..][..n];
        (curve[0], curve[1]) = (libm::sqrt(dot(level, own, own) / n as f64), mean[axis]);
        let norms = orthogonalise(level, own, work, curve);
        let mut bent = false;
        for (other, terms) in curve[HEAD..].chunks_exact_mut(DEGREE).enumerate() {
            bent |= regress(level, &rows[other * n..][..n], (&work[n..], norms), terms)
                && other != axis;
        }
        if !(bent && curve.iter().all(|value| value.is_finite())) {
            curve.fill(0.0);
        }
    }
}

/// Writes a curve's recurrence, and its polynomials from degree 0 at each point. Returns the sums
/// of squares of those from degree 1.
fn orthogonalise(level: Level, own: &[f64], work: &mut [f64], curve: &mut [f64]) -> [f64; DEGREE] {
    let (n, sd) = (own.len(), curve[0]);
    work[..n].fill(1.0);
    let (mut before, mut norm) = (f64::INFINITY, n as f64);
    core::array::from_fn(|k| {
        let (done, rest) = work.split_at_mut((k + 1) * n);
        let (lower, last, new) = (&done[k.saturating_sub(1) * n..], &done[k * n..], &mut rest[..n]);
        new.iter_mut().zip(own).zip(last).for_each(|((new, u), last)| *new = u / sd * last);
        let (shift, ratio) = (dot(level, new, last) / norm, norm / before);
        for ((new, last), lower) in new.iter_mut().zip(last).zip(lower) {
            *new -= shift * last + ratio * lower;
        }
        (curve[2 + 2 * k], curve[3 + 2 * k]) = (shift, ratio);
        (before, norm) = (norm, dot(level, new, new));
        norm
    })
}

/// Writes one parameter's significant coefficients, and says whether they bend.
fn regress(
    level: Level,
    row: &[f64],
    (basis, norms): (&[f64], [f64; DEGREE]),
    terms: &mut [f64],
) -> bool {
    let (n, total) = (row.len(), dot(level, row, row));
    let explained: [f64; DEGREE] = core::array::from_fn(|k| {
        terms[k] = dot(level, row, &basis[k * n..][..n]) / norms[k];
        terms[k] * terms[k] * norms[k]
    });
    let noise = (total - explained.iter().sum::<f64>()) / (n - DEGREE - 1) as f64;
    let mut curved = 0.0;
    for (k, (term, explained)) in terms.iter_mut().zip(explained).enumerate() {
        if explained < SIGNIFICANT * SIGNIFICANT * noise {
            *term = 0.0;
        } else if k > 0 {
            curved += explained;
        }
    }
    curved > BENT * (total - explained[0]).abs()
}
