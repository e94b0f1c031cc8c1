//! Fits in exactly the memory that the size queries ask for, and dense formulas.

use crate::calls::{view, with_scratch};
use emuq::Result;
use emuq::emulator::{ClassifierOptions, Of, RegimeOptions, Regimes, Replicates, Stochastic};
use emuq::gp::{Kernel, Shape, Trend};

pub fn map<T>(dim: usize, x: &[f64], f: impl FnMut(&[f64]) -> T) -> Vec<T> {
    x.chunks(dim).map(f).collect()
}

fn in_memory(
    (block, scratch): (usize, usize),
    fit: impl FnOnce(&mut [u64], &mut emuq::Workspace<'_>) -> Result<()>,
) -> Result<Vec<u64>> {
    let mut block = vec![u64::MAX; block];
    let result = with_scratch(scratch, |work| fit(&mut block, work));
    assert!(result.is_ok() || block.iter().all(|&word| word == u64::MAX), "a refusal wrote");
    result?;
    assert!(view(&block).scratch_words() <= scratch);
    Ok(view(&block).block().to_vec())
}

fn regime_sizes(part: Shape, labels: Option<&[i32]>) -> Result<(usize, usize)> {
    let most = RegimeOptions::default().regimes(labels)?;
    Ok((Regimes::block_words(part, most), Regimes::fit_words(part, most)))
}

pub fn classify(options: &ClassifierOptions<'_>, x: &[f64], labels: &[i32]) -> Result<Vec<u64>> {
    let dim = x.len() / labels.len();
    let sizes = regime_sizes(Shape::new(dim, labels.len(), Trend::Constant), Some(labels))?;
    in_memory(sizes, |block, work| {
        Regimes::classify(block, work, dim, options, x, labels).map(drop)
    })
}

pub fn fit_regimes(x: &[f64], y: &[f64], labels: Option<&[i32]>) -> Result<Vec<u64>> {
    let part = Shape::new(x.len() / y.len(), y.len(), Trend::Automatic);
    in_memory(regime_sizes(part, labels)?, |block, work| {
        Regimes::fit(block, work, part, &RegimeOptions::default(), x, y, labels).map(drop)
    })
}

pub fn fit_stochastic(kernel: Kernel, x: &[f64], y: &[f64]) -> Result<Vec<u64>> {
    let shape = Replicates::find(x.len() / y.len(), x)?;
    in_memory((shape.block_words(), shape.fit_words()), |block, work| {
        Stochastic::fit(block, work, shape, kernel, x, y).map(drop)
    })
}

/// Calls `ask` with the emulator's scratch, and room for `rows` results at each point.
fn at_points(
    (block, x, rows): (&[u64], &[f64], usize),
    ask: impl FnOnce(&mut emuq::Workspace<'_>, &mut [f64]) -> Result<()>,
) -> Vec<f64> {
    let mut out = vec![f64::NAN; rows * x.len() / view(block).dim()];
    with_scratch(view(block).scratch_words(), |work| ask(work, &mut out)).unwrap();
    out
}

pub fn probabilities(block: &[u64], x: &[f64]) -> Vec<f64> {
    let regimes = Regimes::view(block).unwrap();
    at_points((block, x, regimes.regimes().len()), |work, out| regimes.probabilities(work, x, out))
}

pub fn quantile(block: &[u64], of: Of, p: f64, x: &[f64]) -> Vec<f64> {
    at_points((block, x, 1), |work, out| view(block).quantile(work, of, p, x, out))
}

pub fn scores(block: &[u64], x: &[f64], y: &[f64]) -> Vec<f64> {
    at_points((block, x, 1), |work, out| view(block).normal_scores(work, x, y, out))
}

pub fn noise(block: &[u64], x: &[f64]) -> Vec<f64> {
    at_points((block, x, 1), |work, out| Stochastic::view(block).unwrap().noise(work, x, out))
}

/// 1 for each `y` inside the central 95% interval for a run, and otherwise 0.
pub fn covered(block: &[u64], x: &[f64], y: &[f64]) -> Vec<f64> {
    let [low, high] = [0.025, 0.975].map(|p| quantile(block, Of::Run, p, x));
    (0..y.len()).map(|i| f64::from(low[i] <= y[i] && y[i] <= high[i])).collect()
}

pub fn average(values: impl IntoIterator<Item = f64>) -> f64 {
    crate::support::Moments::of(values).mean
}

pub fn matern(lengthscale: &[f64], a: &[f64], b: &[f64]) -> f64 {
    let squares = (0..a.len()).map(|j| ((a[j] - b[j]) / lengthscale[j]).powi(2));
    let s = (5.0 * squares.sum::<f64>()).sqrt();
    (1.0 + s + s * s / 3.0) * (-s).exp()
}

/// The inverse of `covariance(i, j)` bordered by ones, of order `n + 1`, as ordinary kriging needs.
/// Its leading block is the precision once a flat constant is integrated out.
pub fn bordered_inverse(n: usize, covariance: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    let entry = |i, j| if i < n && j < n { covariance(i, j) } else { f64::from(i != j) };
    let row = |i| (0..=n).map(|j| entry(i, j)).chain((0..=n).map(|j| f64::from(i == j))).collect();
    let mut rows: Vec<Vec<f64>> = (0..=n).map(row).collect();
    for k in 0..=n {
        let pivot: Vec<f64> = rows[k].iter().map(|value| value / rows[k][k]).collect();
        for row in &mut rows {
            let share = row[k];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= share * pivot);
        }
        rows[k] = pivot;
    }
    rows.into_iter().map(|row| row[n + 1..].to_vec()).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The weights and variance at a point with these covariances to the runs.
pub fn krige(inverse: &[Vec<f64>], mut covariances: Vec<f64>, prior: f64) -> (Vec<f64>, f64) {
    covariances.push(1.0);
    let mut weights: Vec<f64> = inverse.iter().map(|row| dot(row, &covariances)).collect();
    let variance = prior - dot(&weights, &covariances);
    weights.pop();
    (weights, variance)
}
