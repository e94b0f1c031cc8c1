//! Textbook formulas on plain matrices, which share no code with the library.

pub type Matrix = Vec<Vec<f64>>;

pub fn matrix(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..rows).map(|i| (0..columns).map(|j| entry(i, j)).collect()).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn times(a: &Matrix, v: &[f64]) -> Vec<f64> {
    a.iter().map(|row| dot(row, v)).collect()
}

/// The inverse and the log of the determinant's size, by Gauss-Jordan elimination. The leading
/// minors must not vanish.
pub fn invert(mut a: Matrix) -> (Matrix, f64) {
    let mut log_determinant = 0.0;
    for k in 0..a.len() {
        let pivot = std::mem::replace(&mut a[k][k], 1.0);
        log_determinant += pivot.abs().ln();
        a[k].iter_mut().for_each(|entry| *entry /= pivot);
        let own = a[k].clone();
        for (_, row) in a.iter_mut().enumerate().filter(|&(i, _)| i != k) {
            let factor = std::mem::take(&mut row[k]);
            row.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
        }
    }
    (a, log_determinant)
}

/// The leading eigenvalues and vectors of a positive semi-definite matrix with distinct
/// eigenvalues, by the power method and deflation.
pub fn leading(mut a: Matrix, count: usize) -> Vec<(f64, Vec<f64>)> {
    let next = |_| {
        let (mut value, mut vector) = (0.0, crate::fixture::uniforms(5, a.len()));
        for _ in 0..2000 {
            vector = times(&a, &vector);
            value = dot(&vector, &vector).sqrt();
            vector.iter_mut().for_each(|entry| *entry /= value);
        }
        a = matrix(a.len(), a.len(), |i, j| a[i][j] - value * vector[i] * vector[j]);
        (value, vector)
    };
    (0..count).map(next).collect()
}

/// The mean and the sample covariance.
pub fn moments(samples: &[&[f64]]) -> (Vec<f64>, Matrix) {
    let (n, values) = (samples.len() as f64, samples[0].len());
    let mean: Vec<_> = (0..values).map(|i| samples.iter().map(|y| y[i]).sum::<f64>() / n).collect();
    let products = |i, j| samples.iter().map(|y| (y[i] - mean[i]) * (y[j] - mean[j])).sum::<f64>();
    let covariance = matrix(values, values, |i: usize, j: usize| products(i, j) / (n - 1.0));
    (mean, covariance)
}

/// The correlation with this code, at `r` length scales.
pub fn correlation(code: i64, r: f64) -> f64 {
    let (three, five) = (3_f64.sqrt() * r, 5_f64.sqrt() * r);
    match code {
        1 => (-0.5 * r * r).exp(),
        2 => (1.0 + three) * (-three).exp(),
        3 => (1.0 + five + five * five / 3.0) * (-five).exp(),
        4 => 1.0 / (1.0 + 0.5 * r * r),
        _ => (-r).exp(),
    }
}

pub fn distance(a: &[f64], b: &[f64], lengthscale: &[f64]) -> f64 {
    (0..a.len()).map(|i| ((a[i] - b[i]) / lengthscale[i]).powi(2)).sum::<f64>().sqrt()
}
