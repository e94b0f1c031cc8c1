//! Importance sampling, which checks the chains.

use emuq::{dist::Dist, rng::Stream};
use nalgebra::{Matrix4, Vector4};

/// A Monte Carlo estimate, with its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

/// From pairs of a log weight and a value.
pub fn weighted_mean(pairs: &[(f64, f64)]) -> Estimate {
    let top = pairs.iter().fold(f64::MIN, |top, pair| top.max(pair.0));
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        pairs.iter().map(|&(log_weight, x)| term((log_weight - top).exp(), x)).sum()
    };
    let total = sum(&|weight, _| weight);
    let value = sum(&|weight, x| weight * x) / total;
    Estimate { value, error: sum(&|weight, x| (weight * (x - value)).powi(2)).sqrt() / total }
}

/// The posterior's means. The proposal has heavy tails, and the centre and shape of `draws`, which
/// therefore affect the error but not the answer.
pub fn means(
    priors: &[Dist; 4],
    log_likelihood: &dyn Fn([f64; 4]) -> f64,
    draws: &[f64],
) -> Option<[Estimate; 4]> {
    let (points, count) = (draws.chunks(4).map(Vector4::from_column_slice), draws.len() / 4);
    let centre = points.clone().sum::<Vector4<f64>>() / count as f64;
    let scatter: Matrix4<f64> = points.map(|x| (x - centre) * (x - centre).transpose()).sum();
    let factor = (scatter / count as f64).cholesky()?.l();
    let (student, mut stream) = (Dist::student_t(4.0, 0.0, 1.0).ok()?, Stream::new(1, 0).light());
    let weighted = (0..20_000).filter_map(|_| {
        let z = Vector4::from_fn(|_, _| student.sample(&mut stream));
        let x: [f64; 4] = (centre + factor * z).into();
        let ratio: f64 =
            (0..4).map(|at| priors[at].log_density(x[at]) - student.log_density(z[at])).sum();
        ratio.is_finite().then(|| (ratio + log_likelihood(x), x))
    });
    let weighted: Vec<_> = weighted.collect();
    Some([0, 1, 2, 3].map(|at| {
        weighted_mean(&weighted.iter().map(|(weight, x)| (*weight, x[at])).collect::<Vec<_>>())
    }))
}
