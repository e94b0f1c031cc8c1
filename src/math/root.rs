//! Inverting a monotone function.

/// The root in `[low, high]` of an increasing function that returns its value and slope.
/// Newton steps are used while they stay in the bracket and shrink quickly, and bisection otherwise.
pub(crate) fn solve_increasing(
    (mut low, mut high): (f64, f64),
    start: f64,
    function: impl Fn(f64) -> (f64, f64),
) -> f64 {
    let (mut x, mut last_step) = (start.clamp(low, high), high - low);
    for _ in 0..200 {
        let (value, slope) = function(x);
        if value == 0.0 {
            break;
        }
        *(if value < 0.0 { &mut low } else { &mut high }) = x;
        let newton = x - value / slope;
        let trusted = newton >= low && newton <= high && (newton - x).abs() <= 0.5 * last_step;
        let next = if trusted && slope.is_finite() { newton } else { 0.5 * (low + high) };
        (last_step, x) = ((next - x).abs(), next);
        if last_step <= 1e-14 * x.abs().max(1.0) {
            break;
        }
    }
    x
}
