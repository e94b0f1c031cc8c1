//! Between the user's output and the latent one, which is Gaussian.
//!
//! Widening a skewed prediction on the latent scale would also drag its mean into the long tail.
//! So departures from the median come back along the same curve, enlarged about the median.
//!
//! Moments come back by Gauss-Hermite quadrature. The way back is an exponential that turns into
//! straight lines, so they are finite wherever the latent moments are.

use super::Gp;
use super::warp::Warp;
use crate::simd::{Lanes, Scalar, dispatch, exp};
use crate::{Level, Real};

/// The positive nodes of the 10-point rule for a standard normal, with their weights.
const RULE: [(f64, f64); 5] = [
    (0.484_935_707_515_497_64, 0.344_642_334_932_018_96),
    (1.465_989_094_391_158_2, 0.135_483_702_980_267_77),
    (2.484_325_841_638_954_6, 0.019_111_580_500_770_27),
    (3.581_823_483_551_927, 0.000_758_070_934_312_217_1),
    (4.859_462_828_332_312, 4.310_652_630_718_311_4e-06),
];
/// The Hermite polynomials, after the constant, that the rule tells apart.
pub(super) const ORDERS: usize = 2 * RULE.len() - 1;

/// An [`Output`] as the block holds it.
pub(super) type Record<T> = [T; 11];

/// What a flexible emulator adds on the output's side. All zeros adds nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Output<T> {
    /// The latent output is `centre + warp(y − centre)`.
    pub warp: Warp<T>,
    pub centre: T,
    /// Half the range that the warp was made for.
    pub half: T,
    pub bend: T,
    /// `ln(1 + low)` and `ln(1 + high)` of the warp.
    pub knees: [T; 2],
    /// The function's latent variance is `1 + widening` times the posterior's.
    pub widening: T,
    /// Whether the fit chose the kernel, so that a refit may too.
    pub chose_kernel: bool,
    /// Whether the nugget is part of the function.
    pub ripple: bool,
}

/// All ten nodes, with their weights.
#[inline(always)]
fn nodes<T: Real>() -> impl Iterator<Item = (T, T)> {
    let rule = RULE.map(|(x, weight)| (T::of(x), T::of(weight)));
    (0..2 * RULE.len()).map(move |index| {
        let (x, weight) = rule[index / 2];
        (if index.is_multiple_of(2) { x } else { -x }, weight)
    })
}

#[inline(always)]
fn exp_minus_one<T: Real, V: Lanes<T>>(x: V) -> V {
    let series =
        x.mul_add(x.constant(1.0 / 24.0), x.constant(1.0 / 6.0)).mul_add(x, x.constant(0.5));
    let small = x.constant(if T::DOUBLE { 1e-6 } else { 1e-2 });
    (x * x).if_at_most(small, series.mul_add(x * x, x), exp(x) - x.constant(1.0))
}

impl<T: Real> Output<T> {
    #[inline(always)]
    pub fn read(section: &[Record<T>]) -> Self {
        let [rate, gain, low, high, centre, half, bend, near, far, widening, marks] =
            section.first().copied().unwrap_or([T::ZERO; _]);
        let (warp, knees) = (Warp { rate, gain, low, high }, [near, far]);
        let ripple = marks >= T::of(2.0);
        let chose_kernel = marks == T::of(if ripple { 3.0 } else { 1.0 });
        Self { warp, centre, half, bend, knees, widening, chose_kernel, ripple }
    }

    pub fn write(self, section: &mut [Record<T>]) {
        let Self { warp: Warp { rate, gain, low, high }, knees: [near, far], .. } = self;
        let Self { centre, half, bend, widening, chose_kernel, ripple, .. } = self;
        let marks = T::of(f64::from(u8::from(chose_kernel) + 2 * u8::from(ripple)));
        section.fill([rate, gain, low, high, centre, half, bend, near, far, widening, marks]);
    }

    pub fn is_sound(&self) -> bool {
        let knees = self.knees[0] <= self.knees[1] && self.knees[1] < T::of(10.0);
        self.warp.is_sound() && knees && self.widening >= T::ZERO
    }

    pub fn latent(&self, y: T) -> T {
        if self.warp.bends() { self.centre + self.warp.at(y - self.centre) } else { y }
    }

    /// `1 + rate × (y − centre)` and its slope, at `(latent − centre) / gain`.
    #[inline(always)]
    fn growth<V: Lanes<T>>(&self, log: V) -> (V, V) {
        let within = log.max(log.splat(self.knees[0])).min(log.splat(self.knees[1]));
        let slope = exp(within);
        (slope.mul_add(log - within, slope), slope)
    }

    /// The inverse of [`Self::latent`].
    pub fn restore(&self, latent: T) -> T {
        if !self.warp.bends() {
            return latent;
        }
        let growth = self.growth(Scalar((latent - self.centre) / self.warp.gain)).0.0;
        self.centre + (growth - T::ONE) / self.warp.rate
    }

    /// Enlarging the curve as much as the variance leaves the mean where it was without either.
    #[inline(always)]
    fn enlargement(&self) -> T {
        T::ONE + self.widening
    }

    /// The output whose latent value is `departure` from the latent mean.
    pub fn outcome(&self, mean: T, departure: T) -> T {
        if !self.warp.bends() {
            return mean + departure;
        }
        let (median, factor) = (self.restore(mean), self.enlargement());
        median + factor * (self.restore(mean + departure / factor) - median)
    }

    /// The inverse of [`Self::outcome`].
    pub fn departure(&self, mean: T, y: T) -> T {
        if !self.warp.bends() {
            return y - mean;
        }
        let (median, factor) = (self.restore(mean), self.enlargement());
        factor * (self.latent(median + (y - median) / factor) - mean)
    }

    /// The median, mean and variance of a bent output with these latent moments.
    #[inline(always)]
    pub fn summarise<V: Lanes<T>>(&self, mean: V, variance: V) -> [V; 3] {
        let (zero, one, centre) =
            (mean.splat(T::ZERO), mean.splat(T::ONE), mean.splat(self.centre));
        let (per_gain, unit) = (one / mean.splat(self.warp.gain), one / mean.splat(self.warp.rate));
        let factor = mean.splat(self.enlargement());
        let (log, sd) = ((mean - centre) * per_gain, variance.sqrt() * per_gain / factor);
        let ((middle, slope), mut shift, mut square) = (self.growth(log), zero, zero);
        let [near, far] = [zero.splat(self.knees[0]), zero.splat(self.knees[1])];
        let within = log.max(near).min(far);
        for (x, weight) in nodes::<T>() {
            // The change in `growth`, without subtracting two values that are nearly equal.
            let reach = sd.mul_add(zero.splat(x), log - within);
            let curved = reach.max(near - within).min(far - within);
            let rise = exp_minus_one(curved);
            let gap = rise.mul_add(reach - curved + one, sd * zero.splat(x) - curved)
                * (slope * unit * factor);
            shift = gap.mul_add(zero.splat(weight), shift);
            square = (gap * gap).mul_add(zero.splat(weight), square);
        }
        let median = (middle - one).mul_add(unit, centre);
        [median, median + shift, (square - shift * shift).max(zero)]
    }

    /// [`Self::summarise`] in place, which also fills as much of `median` as there is.
    pub fn summarise_all(
        &self,
        level: Level,
        median: &mut [T],
        mean: &mut [T],
        variance: &mut [T],
    ) {
        dispatch!(level, T, |zero| for at in (0..mean.len()).step_by(zero.len()) {
            let (mean, variance) = (&mut mean[at..], &mut variance[at..]);
            let found =
                self.summarise(zero.load_some(mean, T::ZERO), zero.load_some(variance, T::ZERO));
            if at < median.len() {
                found[0].store_some(&mut median[at..]);
            }
            found[1].store_some(mean);
            found[2].store_some(variance);
        });
    }

    /// The derivatives of a bent output's mean, and then of its variance, in the latent mean and
    /// the latent variance.
    pub fn sensitivities(&self, mean: T, variance: T) -> [[T; 2]; 2] {
        let (sd, Warp { rate, gain, .. }) = (variance.root(), self.warp);
        let ([median, expected, _], factor) =
            (self.summarise(Scalar(mean), Scalar(variance)), self.enlargement());
        let per_variance = if sd > T::ZERO { T::of(0.5) / sd } else { T::ZERO };
        let at = |departure: T| {
            let (growth, slope) =
                self.growth(Scalar((mean - self.centre + departure / factor) / gain));
            (growth.0 / rate, slope.0 / (rate * gain))
        };
        let (middle, mut sums) = (at(T::ZERO), [[T::ZERO; 2]; 2]);
        for (x, weight) in nodes::<T>() {
            let (value, slope) = at(sd * x);
            let gap = factor * (value - middle.0) - (expected.0 - median.0);
            let by = [middle.1 + factor * (slope - middle.1), slope * x * per_variance];
            for (sums, weight) in sums.iter_mut().zip([weight, weight * (gap + gap)]) {
                *sums = [sums[0] + weight * by[0], sums[1] + weight * by[1]];
            }
        }
        sums
    }
}

impl Output<f64> {
    /// Says whether the nugget of the emulator with this section is part of the function.
    pub fn mark_ripple(section: &mut [Record<f64>], ripple: bool) {
        Self { ripple, ..Self::read(section) }.write(section);
    }

    /// Bends outputs that run from `lowest` to `highest`.
    pub fn set_bend(&mut self, bend: f64, (lowest, highest): (f64, f64)) {
        self.half = 0.5 * (highest - lowest);
        self.warp = Warp::new(bend, self.half);
        (self.centre, self.bend) =
            (0.5 * lowest + 0.5 * highest, if self.warp.bends() { bend } else { 0.0 });
        self.knees = [self.warp.low, self.warp.high].map(libm::log1p);
    }

    /// Lets the way back stay exponential out to `reach` times the range's far end, from the pole.
    pub fn set_reach(&mut self, reach: f64) {
        if self.warp.bends() {
            self.warp.high = reach * (1.0 + (self.warp.rate * self.half).abs()) - 1.0;
            self.knees[1] = libm::log1p(self.warp.high);
        }
    }

    /// The output's coefficients on the orthonormal Hermite polynomials of its latent score. Two
    /// outputs whose scores have correlation ρ have covariance `Σ aₖbₖρᵏ`.
    pub fn expansion(&self, mean: f64, variance: f64) -> [f64; ORDERS] {
        let (median, sd, mut sums) = (self.restore(mean), libm::sqrt(variance), [0.0; ORDERS]);
        for (x, weight) in nodes::<f64>() {
            let amount = weight * (self.outcome(mean, sd * x) - median);
            let (mut before, mut last) = (0.0, 1.0);
            for (order, sum) in (0..).map(f64::from).zip(&mut sums) {
                (before, last) =
                    (last, (x * last - libm::sqrt(order) * before) / libm::sqrt(order + 1.0));
                *sum += amount * last;
            }
        }
        sums
    }
}

impl<T: Real> Gp<'_, T> {
    #[inline(always)]
    pub(super) fn output(&self) -> Output<T> {
        Output::read(self.parts.output)
    }

    /// Whether the output is transformed, which makes predictions skewed.
    #[inline(always)]
    pub fn is_skewed(&self) -> bool {
        self.output().warp.bends()
    }

    #[inline(always)]
    pub(super) fn widened_variance(&self) -> T {
        self.variance() * (T::ONE + self.output().widening)
    }

    /// The function's latent variance, from the posterior's over the process variance.
    #[inline(always)]
    pub(super) fn latent_variance(&self) -> impl Fn(T) -> T + use<T> {
        let (process, ripple) = (self.widened_variance(), self.ripple());
        move |relative| process * relative.larger(T::ZERO) + ripple
    }

    /// Turns latent moments into the user's, after adding `noise` to the variances.
    #[inline(always)]
    pub(crate) fn restore_moments(
        &self,
        level: Level,
        noise: T,
        mean: &mut [T],
        variance: &mut [T],
    ) {
        variance.iter_mut().for_each(|variance| *variance += noise);
        if self.is_skewed() {
            self.summarise_all(level, &mut [], mean, variance);
        }
    }

    /// For a skewed emulator: also fills as much of `median` as there is.
    pub(crate) fn summarise_all(
        &self,
        level: Level,
        median: &mut [T],
        mean: &mut [T],
        variance: &mut [T],
    ) {
        self.output().summarise_all(level, median, mean, variance);
    }

    /// For a skewed emulator: more than rounding can add to a mean or a deviation of about `size`.
    #[inline(always)]
    pub(crate) fn rounding(&self, size: T) -> T {
        let output = self.output();
        let sizes = size + output.centre.magnitude() + T::ONE / output.warp.rate.magnitude();
        T::of(64.0) * T::EPSILON * output.enlargement() * sizes
    }
}
