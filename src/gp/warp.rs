//! The one-parameter family of monotone maps that straightens an input or the output.
//!
//! On a range from −1 to 1 it is `2 ln(1 + u tanh(c/2)) / c`: a logarithm, shifted and perhaps
//! reflected, whose slope falls by a factor of `eᶜ` from end to end. That needs no particular sign
//! or origin, so units change nothing. Well outside the range it continues as a straight line.

use crate::Real;
use crate::simd::{Lanes, Scalar, ln};

/// The logarithm holds from this share of the gap between the range and its pole,
const NEAREST: f64 = 0.125;
/// out to this multiple of the distance between the pole and the range's far end.
const FURTHEST: f64 = 3.0;
/// A smaller bend is none.
const LEAST_BEND: f64 = 1e-6;

/// `gain × ln(1 + rate × x)` while `rate × x` is from `low` to `high`. All zeros is the identity.
#[derive(Clone, Copy, Default)]
pub(super) struct Warp<T> {
    pub rate: T,
    pub gain: T,
    pub low: T,
    pub high: T,
}

impl<T: Real> Warp<T> {
    #[inline(always)]
    pub fn bends(self) -> bool {
        self.rate != T::ZERO
    }

    /// Whether it is increasing and finite.
    pub fn is_sound(self) -> bool {
        !self.bends()
            || (self.rate * self.gain > T::ZERO && -T::ONE < self.low && self.low < self.high)
    }

    /// For a warp that bends.
    #[inline(always)]
    pub fn apply<V: Lanes<T>>(self, x: V) -> V {
        let (t, one) = (x * x.splat(self.rate), x.splat(T::ONE));
        let sum = one + t.max(x.splat(self.low)).min(x.splat(self.high));
        // The second term is the straight continuation, and also restores what `1 + t` rounded off.
        (ln(sum) + (t - (sum - one)) / sum) * x.splat(self.gain)
    }

    pub fn at(self, x: T) -> T {
        if self.bends() { self.apply(Scalar(x)).0 } else { x }
    }

    pub fn slope(self, x: T) -> T {
        let t = (self.rate * x).larger(self.low).smaller(self.high);
        if self.bends() { self.gain * self.rate / (T::ONE + t) } else { T::ONE }
    }
}

impl Warp<f64> {
    /// The warp of bend `c` that keeps the length of the range from `-half` to `half`.
    pub fn new(bend: f64, half: f64) -> Self {
        if bend.abs() < LEAST_BEND {
            return Self::default();
        }
        let k = libm::tanh(0.5 * bend);
        let (low, high) = (NEAREST * (1.0 - k.abs()) - 1.0, FURTHEST * (1.0 + k.abs()) - 1.0);
        Self { rate: k / half, gain: 2.0 * half / bend, low, high }
    }

    /// Whether `x` is past where the logarithm holds, on the steep side.
    pub fn nears_pole(self, x: f64) -> bool {
        self.rate * x < self.low
    }

    /// For `x` in the range, which warps to `warped`: the derivatives in the bend of that value,
    /// and of the logarithm of the slope there.
    pub fn changes(self, half: f64, x: f64, warped: f64) -> (f64, f64) {
        let (u, k) = (x / half, self.rate * half);
        if !self.bends() {
            return (-0.25 * x * u, -0.5 * u);
        }
        let (growth, inverse_bend) = (0.5 * (1.0 - k * k), 0.5 * self.gain / half);
        let pull = growth * u / (1.0 + k * u);
        (self.gain * pull - warped * inverse_bend, growth / k - inverse_bend - pull)
    }
}
