//! Four unbiased resampling schemes over one loop.
//!
//! The loop keeps a running sum of expected copies in fixed point. A scheme says how many slots
//! that sum has filled, and the loop marks where each particle's copies start. A particle of zero
//! weight adds nothing to the sum, so the next particle overwrites its mark.

use crate::error::{check_count, check_length, coded};
use crate::memory::layout;
use crate::protocol::MAX_BATCH;
use crate::real::{check_not_negative, check_option};
use crate::rng::Stream;
use crate::simd::{Lanes, dispatch};
use crate::{Level, Real, Result, Workspace};

coded! {
    /// How to draw ancestors. Each gives particle `i` an expected `n wᵢ` copies.
    Resampling, "resampling" {
        /// One uniform draw places an even comb. The fastest, and usually the least noisy.
        Systematic = 1,
        /// One draw in each of `n` equal strata.
        Stratified = 2,
        /// The whole part of each expected count, then multinomial draws for what is left.
        Residual = 3,
        /// `n` independent draws.
        Multinomial = 4,
    }
}

impl Resampling {
    /// The random values that the scheme needs room for.
    pub(crate) const fn draws(self, n: usize) -> usize {
        if matches!(self, Self::Systematic) { 0 } else { n.saturating_add(1) }
    }
}

/// Ancestors in the making: each slot holds the particle whose copies start there, or 0.
pub(crate) struct Marks<'a>(&'a mut [u32]);

impl Marks<'_> {
    /// Carries the marks forward into sorted ancestors, showing each to `visit` with its item.
    #[inline(always)]
    pub fn resolve<I>(self, items: impl IntoIterator<Item = I>, mut visit: impl FnMut(I, usize)) {
        let mut ancestor = 0;
        for (slot, item) in self.0.iter_mut().zip(items) {
            ancestor = ancestor.max(*slot);
            *slot = ancestor;
            visit(item, ancestor as usize);
        }
    }

    /// Carries forward marks that count along `order`, and copies each ancestor's `dim` values.
    pub fn through(self, order: &[u32], dim: usize, old: &[f64], new: &mut [f64]) {
        let (slots, mut place) = (self.0.iter_mut(), 0);
        let ancestors = slots.map(|slot| {
            place = place.max(*slot);
            *slot = order[place as usize];
            *slot as usize
        });
        if dim == 1 {
            return new.iter_mut().zip(ancestors).for_each(|(state, from)| *state = old[from]);
        }
        for (state, from) in new.chunks_exact_mut(dim).zip(ancestors) {
            state.copy_from_slice(&old[from * dim..][..dim]);
        }
    }

    pub fn sort(self) {
        self.resolve(core::iter::repeat(()), |(), _| ());
    }
}

/// Weights as expected numbers of copies, in fixed point.
#[derive(Clone, Copy)]
struct Shares<'a, T> {
    /// Ends at the last share above zero, which takes any slot that rounding leaves over.
    weights: &'a [T],
    scale: T,
    whole_bits: u32,
}

impl<'a, T: Real> Shares<'a, T> {
    fn new(weights: &'a [T], total: T) -> Self {
        let n = weights.len();
        let all = Self { weights, scale: T::count(n) / total, whole_bits: n.ilog2() + 2 };
        let last = weights.iter().rposition(|&weight| all.fixed(weight * all.scale) > 0);
        Self { weights: &weights[..=last.unwrap_or_default()], ..all }
    }

    #[inline(always)]
    fn fraction_bits(self) -> u32 {
        if T::DOUBLE { 52 - self.whole_bits } else { 32 }
    }

    #[inline(always)]
    fn fixed(self, copies: T) -> u64 {
        if T::DOUBLE {
            // Adding a power of two leaves the rounded answer in the mantissa.
            let offset = u64::from(1023 + self.whole_bits) << 52;
            return (copies + T::with_bits(offset)).bits().wrapping_sub(offset);
        }
        // Two 32-bit conversions, because a Cortex-M has no 64-bit one.
        let single = f32::from_bits(copies.bits() as u32);
        let whole = single as u32;
        u64::from(whole) << 32 | u64::from(((single - whole as f32) * 4_294_967_296.0) as u32)
    }

    /// `filled` takes each particle's share, and returns the slots filled up to and including it.
    #[inline(always)]
    fn mark<'m>(
        self,
        level: Level,
        slots: &'m mut [u32],
        filled: impl FnMut(u64) -> u64,
    ) -> Marks<'m> {
        slots.fill(0);
        dispatch!(level, T, |zero| match zero.len() {
            1 => self.mark_in_groups::<1>(slots, filled),
            _ => self.mark_in_groups::<32>(slots, filled),
        });
        Marks(slots)
    }

    /// Finding a group's shares first lets that part vectorise.
    #[inline(always)]
    fn mark_in_groups<const GROUP: usize>(
        self,
        slots: &mut [u32],
        mut filled: impl FnMut(u64) -> u64,
    ) {
        let (groups, rest) = self.weights[..self.weights.len() - 1].as_chunks::<GROUP>();
        let mut next = 0;
        let mut place = |share: u64| {
            next += 1;
            if let Some(slot) = slots.get_mut(filled(share) as usize) {
                *slot = next;
            }
        };
        for weights in groups {
            let mut shares = [0; GROUP];
            for (share, &weight) in shares.iter_mut().zip(weights) {
                *share = self.fixed(weight * self.scale);
            }
            for &share in &shares {
                place(share);
            }
        }
        for &weight in rest {
            place(self.fixed(weight * self.scale));
        }
    }

    fn systematic<'m>(self, level: Level, uniform: T, slots: &'m mut [u32]) -> Marks<'m> {
        let below_one = (1 << self.fraction_bits()) - 1;
        let mut sum = below_one - self.fixed(uniform).min(below_one);
        self.mark(level, slots, move |share| {
            sum += share;
            sum >> self.fraction_bits()
        })
    }

    fn stratified<'m>(self, level: Level, uniforms: &[T], slots: &'m mut [u32]) -> Marks<'m> {
        let mut sum = 0;
        self.mark(level, slots, move |share| {
            sum += share;
            let stratum = sum >> self.fraction_bits();
            let point = uniforms.get(stratum as usize).map_or(0, |&uniform| self.fixed(uniform));
            stratum + u64::from(point < sum - (stratum << self.fraction_bits()))
        })
    }

    /// Multinomial draws on the part of each share that `random_part` masks; the rest is certain.
    fn multinomial<'m>(
        self,
        level: Level,
        random_part: u64,
        (stream, draws): (&mut Stream, &mut [T]),
        slots: &'m mut [u32],
    ) -> Marks<'m> {
        let bits = self.fraction_bits();
        let certain = move |share: u64| (share & !random_part) >> bits;
        let placed: u64 = self.weights.iter().map(|&w| certain(self.fixed(w * self.scale))).sum();
        let left = slots.len().saturating_sub(placed as usize);
        // Running sums of exponentials, scaled by one more, are sorted uniforms.
        let gaps = &mut draws[..=left];
        stream.exponentials(level, gaps);
        let scale = T::count(left) / gaps.chunks(256).map(|gaps| gaps.iter().sum::<T>()).sum::<T>();
        let (mut sum, mut filled, mut drawn, mut point) = (0, 0, 0, self.fixed(gaps[0] * scale));
        self.mark(level, slots, move |share| {
            sum += share & random_part;
            while drawn < left && point < sum {
                drawn += 1;
                point += self.fixed(gaps[drawn] * scale);
            }
            filled += certain(share);
            filled + drawn as u64
        })
    }
}

/// Resamples weights that sum to `total`. `draws` has room for [`Resampling::draws`].
pub(crate) fn mark_ancestors<'m, T: Real>(
    level: Level,
    scheme: Resampling,
    (weights, total): (&[T], T),
    stream: &mut Stream,
    draws: &mut [T],
    slots: &'m mut [u32],
) -> Marks<'m> {
    let shares = Shares::new(weights, total);
    match scheme {
        Resampling::Systematic => shares.systematic(level, stream.uniform(), slots),
        Resampling::Stratified => {
            stream.uniforms(level, draws);
            shares.stratified(level, draws, slots)
        }
        Resampling::Residual => {
            shares.multinomial(level, (1 << shares.fraction_bits()) - 1, (stream, draws), slots)
        }
        Resampling::Multinomial => shares.multinomial(level, u64::MAX, (stream, draws), slots),
    }
}

layout! {
    struct Scratch<T>(draws: usize) {
        draws: T = [draws],
    }
}

/// Scratch for [`resample`].
pub const fn resample_words<T: Real>(scheme: Resampling, n: usize) -> usize {
    Workspace::padded(Scratch::<T>::words(scheme.draws(n)))
}

fn checked_total<T: Real>(weights: &[T], ancestors: &[u32]) -> Result<T> {
    let n = check_count("the number of weights", weights.len() as u64, 1, MAX_BATCH)?;
    check_length("ancestors", ancestors.len(), n)?;
    check_not_negative("weights", weights)?;
    let total = T::of(weights.iter().map(|weight| weight.wide()).sum());
    let usable = total.finite() && (T::count(n) / total).finite();
    check_option("the sum of the weights", total, usable, "finite and above 0")?;
    Ok(total)
}

/// Draws one sorted ancestor for each weight, in O(n). The weights need not sum to one.
pub fn resample<T: Real>(
    work: &mut Workspace<'_>,
    scheme: Resampling,
    weights: &[T],
    stream: &mut Stream,
    ancestors: &mut [u32],
) -> Result<()> {
    let (total, level) = (checked_total(weights, ancestors)?, work.level);
    let count = scheme.draws(weights.len());
    let draws = Scratch::carve(work.take(Scratch::<T>::words(count))?, count).draws;
    mark_ancestors(level, scheme, (weights, total), stream, draws, ancestors).sort();
    Ok(())
}

/// Systematic resampling with the caller's own uniform draw.
pub fn systematic<T: Real>(weights: &[T], uniform: T, ancestors: &mut [u32]) -> Result<()> {
    let total = checked_total(weights, ancestors)?;
    check_option("uniform", uniform, uniform >= T::ZERO && uniform <= T::ONE, "between 0 and 1")?;
    Shares::new(weights, total).systematic(Level::SCALAR, uniform, ancestors).sort();
    Ok(())
}
