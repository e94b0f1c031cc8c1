//! Logarithms and exponentials near 1. A microcontroller corrects the plain functions' rounding by
//! Kahan's method, which is slower than `libm`'s own and a tenth of the size.

use crate::MICROCONTROLLER;
use libm::{exp, log};

/// `ln(1 + x)`.
pub(crate) fn log1p(x: f64) -> f64 {
    if MICROCONTROLLER { corrected_log(x) } else { libm::log1p(x) }
}

/// `e^x − 1`.
pub(crate) fn expm1(x: f64) -> f64 {
    if MICROCONTROLLER { corrected_exp(x) } else { libm::expm1(x) }
}

fn corrected_log(x: f64) -> f64 {
    let sum = 1.0 + x;
    if sum == 1.0 || x == f64::INFINITY { x } else { log(sum) * (x / (sum - 1.0)) }
}

fn corrected_exp(x: f64) -> f64 {
    match exp(x) {
        1.0 => x,
        power if x.abs() < 1.0 => (power - 1.0) * (x / log(power)),
        power => power - 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::{corrected_exp, corrected_log};

    #[test]
    fn corrected_functions_agree_with_libm() {
        let sizes = (-7000..7000).map(|step| libm::exp(f64::from(step) / 10.0));
        for x in sizes.chain([0.0, f64::INFINITY, f64::NAN]).flat_map(|x| [x, -x]) {
            for (found, exact) in
                [(corrected_log(x), libm::log1p(x)), (corrected_exp(x), libm::expm1(x))]
            {
                let close = found == exact || (found / exact - 1.0).abs() <= 3.0 * f64::EPSILON;
                assert!(close || (found.is_nan() && exact.is_nan()), "{found} at {x}");
            }
        }
    }
}
