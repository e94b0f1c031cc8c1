//! What a flexible emulator's kernel sees: each scaled input through its warp, and then one more
//! feature, the ridge, which is a weighted sum of those.

use super::warp::Warp;
use crate::linalg::Eight;
use crate::simd::{Lanes, Scalar, dispatch};
use crate::{Level, Real};

/// A [`Feature`] as the block holds it.
pub(super) type Record<T> = [T; 9];

/// One input, or the ridge. All zeros leaves an input as it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Feature<T> {
    pub warp: Warp<T>,
    /// Its weight in the ridge.
    pub ridge: T,
    /// The product kernel's factor is `rest + share / (1 + Δz²)`. A radial kernel has no shares.
    pub share: T,
    pub rest: T,
    /// `share` times the earlier features' `rest`s, over one less the product of every `rest`.
    pub lead: T,
    /// See [`super::Gp::activity`].
    pub activity: T,
}

impl<T: Real> Feature<T> {
    #[inline(always)]
    pub fn read(record: &Record<T>) -> Self {
        let [rate, gain, low, high, ridge, share, rest, lead, activity] = *record;
        Self { warp: Warp { rate, gain, low, high }, ridge, share, rest, lead, activity }
    }

    /// Minus the product kernel's derivative in this feature's squared gap, given the whole product.
    #[inline(always)]
    pub fn half_slope<V: Lanes<T>>(self, product: V, gap: V) -> V {
        let (square, one) = (gap * gap, gap.splat(T::ONE));
        product * gap.splat(self.share)
            / ((square + one) * square.mul_add(gap.splat(self.rest), one))
    }

    pub fn is_sound(self) -> bool {
        self.warp.is_sound()
            && [self.share, self.rest, self.lead].iter().all(|&part| part >= T::ZERO)
    }

    pub fn record(self) -> Record<T> {
        let Self { warp: Warp { rate, gain, low, high }, ridge, share, rest, lead, activity } =
            self;
        [rate, gain, low, high, ridge, share, rest, lead, activity]
    }
}

/// The furthest that a scaled input counts as being, so that sums of them stay finite.
pub(super) fn reach<T: Real>() -> T {
    T::of(if T::DOUBLE { 1e60 } else { 1e12 })
}

/// Turns rows of scaled inputs into rows of features, for `W` points.
#[inline(always)]
fn transform<T: Real, V: Lanes<T>, const W: usize>(
    zero: V,
    features: &[Record<T>],
    rows: &mut [[T; W]],
) {
    let Some((ridge, inputs)) = rows[..features.len()].split_last_mut() else { return };
    *ridge = [T::ZERO; W];
    for (row, feature) in inputs.iter_mut().zip(features.iter().map(Feature::read)) {
        for at in (0..W).step_by(V::LEN) {
            let z = zero.load(&row[at..]).min(zero.splat(reach())).max(-zero.splat(reach()));
            let z = if feature.warp.bends() { feature.warp.apply(z) } else { z };
            z.store(&mut row[at..]);
            z.mul_add(zero.splat(feature.ridge), zero.load(&ridge[at..])).store(&mut ridge[at..]);
        }
    }
}

/// For whole groups of `W` points, each a row for every feature. A plain emulator has no `features`.
#[inline(always)]
pub(super) fn transform_rows<T: Real, const W: usize>(
    level: Level,
    features: &[Record<T>],
    rows: &mut [[T; W]],
) {
    if !features.is_empty() {
        dispatch!(level, T, |zero| for rows in rows.chunks_exact_mut(features.len()) {
            transform(zero, features, rows);
        });
    }
}

#[inline(always)]
pub(super) fn transform_point<T: Real>(features: &[Record<T>], point: &mut [T]) {
    if !features.is_empty() {
        transform(Scalar(T::ZERO), features, point.as_chunks_mut::<1>().0);
    }
}

/// Fills `z`, which has `width` features a panel, from whole points.
pub(super) fn place_points<'x, T: Real>(
    level: Level,
    (centre, scale, features): (&[T], &[T], &[Record<T>]),
    points: impl ExactSizeIterator<Item = &'x [T]>,
    z: &mut [Eight<T>],
) {
    let width = scale.len().max(features.len());
    let z = &mut z[..crate::linalg::panels(points.len()) * width];
    z.fill([T::ZERO; _]);
    for (index, x) in points.enumerate() {
        let scaled =
            x.iter().zip(centre).zip(scale).map(|((&x, &centre), &scale)| (x - centre) * scale);
        super::kernel::place_run(z, width, index, scaled);
    }
    transform_rows(level, features, z);
}
