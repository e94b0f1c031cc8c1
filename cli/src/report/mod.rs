//! Reports: offline HTML pages, with the numbers of each plot as CSV.

pub mod abc;
pub mod calibration;
mod inputs;
pub mod page;
pub mod study;

use crate::console::rounded;

/// A share, to a tenth of a per cent.
fn percent(share: f64) -> String {
    if share.is_nan() { String::new() } else { format!("{:.1}%", 100.0 * share) }
}

/// A range whose ends may be infinite.
fn span([low, high]: [f64; 2]) -> String {
    match (low.is_finite(), high.is_finite()) {
        _ if low == high => rounded(low),
        (true, true) => {
            // A narrow range needs more digits, or its ends would look the same.
            let digits = 3 + (low.abs() / (100.0 * (high - low))).log10().ceil().max(0.0) as usize;
            let [low, high] = [low, high].map(|end| crate::console::to_digits(end, digits + 1));
            format!("{low} to {high}")
        }
        (true, false) => format!("at least {}", rounded(low)),
        (false, true) => format!("at most {}", rounded(high)),
        (false, false) => "any".into(),
    }
}
