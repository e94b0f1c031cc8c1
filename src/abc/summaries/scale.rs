//! The spread of a summary, measured so that a few wild runs do not change it.

/// Makes the median absolute deviation of a normal distribution its standard deviation.
const NORMAL: f64 = 1.482_602_218_505_602;

/// Differences below this share of a value are taken for rounding.
pub(crate) const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// The median of some numbers, which are reordered. There is at least one.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    let even = values.len().is_multiple_of(2);
    let (below, &mut middle, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if even { below.iter().copied().fold(f64::MIN, f64::max).midpoint(middle) } else { middle }
}

/// The median of the finite `values`, and 1.4826 times their median distance from it. If most of
/// them equal the median, as counts may, the distance is that of the others. So the scale is 0
/// only if they are constant to rounding, or there are none. `spare` has room for them all.
pub fn robust_scale(values: impl Iterator<Item = f64>, spare: &mut [f64]) -> (f64, f64) {
    let finite = values.filter(|value| value.is_finite());
    let count = spare.iter_mut().zip(finite).map(|(slot, value)| *slot = value).count();
    if count == 0 {
        return (0.0, 0.0);
    }
    let values = &mut spare[..count];
    let centre = median(values);
    values.iter_mut().for_each(|value| *value = (*value - centre).abs());
    let (mut spread, noise) = (median(values), ROUNDING * centre.abs());
    if spread <= noise {
        let mut apart = 0;
        for index in 0..count {
            values[apart] = values[index];
            apart += usize::from(values[apart] > noise);
        }
        spread = if apart == 0 { 0.0 } else { median(&mut values[..apart]) };
    }
    (centre, (NORMAL * spread).min(f64::MAX))
}
