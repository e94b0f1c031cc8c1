//! Correlations from squared distances.

use crate::Level;
use crate::error::coded;
use crate::simd::{Lanes, Pack, Sweep, dispatch, exp, sweep};

coded! {
    /// A correlation as a function of the distance `r` in length scales. Those that are also an
    /// emulator's kernel have its code.
    Correlation, "correlation" {
        /// `exp(−r²/2)`.
        SquaredExponential = 1,
        /// `(1 + √3 r) exp(−√3 r)`.
        Matern32 = 2,
        /// `(1 + √5 r + 5r²/3) exp(−√5 r)`.
        Matern52 = 3,
        /// `1 / (1 + r²/2)`.
        Cauchy = 4,
        /// `exp(−r)`.
        Exponential = 6,
    }
}

impl Correlation {
    /// Replaces each `r²` by the correlation, or with `SLOPE` by its derivative in `r²`.
    pub(crate) fn apply<const SLOPE: bool>(self, level: Level, squares: &mut [f64]) {
        dispatch!(level, f64, |zero| {
            sweep(zero, squares.len(), &mut Evaluation::<SLOPE> { correlation: self, squares });
        });
    }
}

struct Evaluation<'a, const SLOPE: bool> {
    correlation: Correlation,
    squares: &'a mut [f64],
}

impl<V: Lanes<f64>, const SLOPE: bool> Sweep<f64, V> for Evaluation<'_, SLOPE> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let (place, one) = (&mut self.squares[at..][..count], zero.splat(1.0));
        let (given, half) = (zero.load_some(place, 0.0), zero.splat(0.5));
        // The cap keeps an overflowed distance from making ∞ × 0.
        let square = given.min(zero.splat(1e6));
        let (s, value, slope) = match self.correlation {
            Correlation::SquaredExponential => (half * square, one, half),
            Correlation::Matern32 => {
                let s = (zero.splat(3.0) * square).sqrt();
                (s, one + s, zero.splat(1.5))
            }
            Correlation::Matern52 => {
                let (s, third) = ((zero.splat(5.0) * square).sqrt(), zero.splat(1.0 / 3.0));
                (s, one + s + third * s * s, zero.splat(5.0 / 6.0) * (one + s))
            }
            Correlation::Cauchy => {
                let value = one / (one + half * given);
                (zero, value, half * value * value)
            }
            Correlation::Exponential => (square.sqrt(), one, half / square.sqrt()),
        };
        (if SLOPE { -slope } else { value } * exp(-s)).store_some(place);
    }
}
