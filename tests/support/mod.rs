//! What every test binary shares: the reference tables, and ways of comparing with them.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::collections::HashMap;

/// One row of a reference table, by column name.
pub struct Row(HashMap<String, String>);

impl Row {
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

/// The rows of `tests/reference/<name>.csv`.
pub fn table(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/reference/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let mut reader = csv::Reader::from_path(path).unwrap();
    reader.deserialize().map(|row| Row(row.unwrap())).collect()
}

/// The tolerance is relative, or absolute below 1.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let close =
        found == expected || (found - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(close, "found {found:e}, expected {expected:e} within {tolerance:e}");
}

/// The mean and spread of independent values.
#[derive(Debug)]
pub struct Moments {
    pub count: usize,
    pub mean: f64,
    pub variance: f64,
}

impl Moments {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { count, mean, variance: squares / (count - 1) as f64 }
    }

    /// How many standard errors the mean is from `expected`.
    pub fn z_score(&self, expected: f64) -> f64 {
        (self.mean - expected) / (self.variance / self.count as f64).sqrt()
    }
}
