//! The textbook Gaussian process in plain loops, as an answer that shares no code with the library.

use crate::fixture::Data;
use emuq::gp::{Kernel, Options, Trend};

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gaussian elimination with partial pivoting.
pub struct Elimination {
    rows: Vec<(usize, Vec<f64>)>,
}

impl Elimination {
    pub fn of(n: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut rows: Vec<(usize, Vec<f64>)> =
            (0..n).map(|i| (i, (0..n).map(|j| entry(i, j)).collect())).collect();
        for k in 0..n {
            let best = (k..n).max_by(|&a, &b| rows[a].1[k].abs().total_cmp(&rows[b].1[k].abs()));
            rows.swap(k, best.unwrap());
            let pivot = rows[k].1.clone();
            for (_, row) in &mut rows[k + 1..] {
                row[k] /= pivot[k];
                (k + 1..n).for_each(|j| row[j] -= row[k] * pivot[j]);
            }
        }
        Self { rows }
    }

    pub fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x = Vec::new();
        for (source, row) in &self.rows {
            x.push(b[*source] - dot(row, &x));
        }
        for (i, (_, row)) in self.rows.iter().enumerate().rev() {
            x[i] = (x[i] - dot(&row[i + 1..], &x[i + 1..])) / row[i];
        }
        x
    }

    fn log_absolute_determinant(&self) -> f64 {
        self.rows.iter().enumerate().map(|(i, (_, row))| row[i].abs().ln()).sum()
    }
}

/// Universal kriging through the bordered system `[K H; H' 0]`.
pub struct Dense<'a> {
    data: &'a Data,
    trend: Trend,
    options: Options<'a>,
    system: Elimination,
}

impl<'a> Dense<'a> {
    pub fn new(data: &'a Data, trend: Trend, options: Options<'a>) -> Self {
        let mut dense = Self { data, trend, options, system: Elimination { rows: vec![] } };
        let columns: Vec<_> = data.x.chunks(data.dim).map(|run| dense.column(run)).collect();
        let n = columns.len();
        dense.system = Elimination::of(columns[0].len(), |i, j| match (i < n, j < n) {
            (true, _) => columns[i][j] + if i == j { options.nugget } else { 0.0 },
            (false, true) => columns[j][i],
            (false, false) => 0.0,
        });
        dense
    }

    fn prior(&self, a: &[f64], b: &[f64]) -> f64 {
        let gaps = a.iter().zip(b).zip(self.options.lengthscale.iter().cycle());
        let r = gaps.map(|((a, b), l)| ((a - b) / l).powi(2)).sum::<f64>().sqrt();
        let (three, five) = (3_f64.sqrt() * r, 5_f64.sqrt() * r);
        self.options.variance
            * match self.options.kernel {
                Kernel::SquaredExponential => (-r * r / 2.0).exp(),
                Kernel::Matern32 => (1.0 + three) * (-three).exp(),
                Kernel::Matern52 => (1.0 + five + five * five / 3.0) * (-five).exp(),
                Kernel::Cauchy => 1.0 / (1.0 + r * r / 2.0),
                Kernel::Automatic => panic!("name the kernel"),
            }
    }

    /// A point's covariances with the runs, then its basis.
    fn column(&self, point: &[f64]) -> Vec<f64> {
        let terms = match self.trend {
            Trend::Zero => 0,
            Trend::Constant | Trend::Automatic => 1,
            Trend::Linear => 1 + point.len(),
        };
        let basis = [1.0].iter().chain(point).take(terms).copied();
        self.data.x.chunks(self.data.dim).map(|run| self.prior(run, point)).chain(basis).collect()
    }

    pub fn mean(&self, point: &[f64]) -> f64 {
        dot(&self.system.solve(&self.column(point)), &self.data.y)
    }

    pub fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.prior(a, b) - dot(&self.system.solve(&self.column(a)), &self.column(b))
    }

    pub fn log_marginal(&self) -> f64 {
        let (n, mut padded) = (self.data.y.len(), self.data.y.clone());
        padded.resize(self.system.rows.len(), 0.0);
        let freedom = (2 * n - padded.len()) as f64;
        let quadratic = dot(&self.system.solve(&padded), &padded);
        let constant = freedom * std::f64::consts::TAU.ln();
        -0.5 * (quadratic + self.system.log_absolute_determinant() + constant)
    }
}
