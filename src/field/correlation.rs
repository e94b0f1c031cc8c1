//! Correlations from squared distances.

use crate::Level;
use crate::error::coded;
use crate::gp::kernel::{self, Kernel, Profile};
use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};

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
    /// Replaces each `r²` by the correlation, or with `SLOPE` by its derivative in `r²`, which the
    /// exponential does not have.
    pub(crate) fn apply<const SLOPE: bool>(self, level: Level, squares: &mut [f64]) {
        let kernel = Kernel::from_code(self as i64).unwrap_or(Kernel::Matern32);
        let (radial, stretch) = (kernel::Correlation::new(kernel, &[]), kernel.stretch());
        let (profile, stretch, factor) = match self {
            // The slope of the Matérn 3/2 kernel is `exp(−s)`.
            Self::Exponential => (radial.slope(), 1.0, if SLOPE { f64::NAN } else { 1.0 }),
            _ if SLOPE => (radial.slope(), stretch * stretch, -0.5 * stretch * stretch),
            _ => (radial.value(), stretch * stretch, 1.0),
        };
        let (count, rational) = (squares.len(), kernel == Kernel::Cauchy);
        let mut evaluation = Evaluation { profile, rational, stretch, factor, squares };
        dispatch!(level, f64, |zero| sweep(zero, count, &mut evaluation));
    }
}

/// Replaces each square by `factor × profile(stretch × square)`.
struct Evaluation<'a> {
    profile: Profile<'a, f64>,
    rational: bool,
    stretch: f64,
    factor: f64,
    squares: &'a mut [f64],
}

impl<V: Lanes<f64>> Sweep<f64, V> for Evaluation<'_> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let (place, profile) = (&mut self.squares[at..][..count], self.profile);
        let square = zero.splat(self.stretch) * zero.load_some(place, 0.0);
        let value = if self.rational {
            profile.rational(square)
        } else {
            profile.decaying(profile.exponent(square))
        };
        (zero.splat(self.factor) * value).store_some(place);
    }
}
