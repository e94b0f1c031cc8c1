//! The eigensolver against nalgebra, and against its definition, at every level.

extern crate std;

use super::Eigen;
use crate::{Level, rng::Stream};
use nalgebra::SMatrix;
use std::{vec, vec::Vec};

/// The eigenvalues, once the first `count` vectors have been checked against them.
fn solve(level: Level, n: usize, count: usize, entry: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut memory = vec![u64::MAX; Eigen::words((n, count))];
    let mut eigen = Eigen::carve(&mut memory, (n, count));
    (0..n).for_each(|i| (0..=i).for_each(|j| eigen.matrix[i * n + j] = entry(i, j)));
    eigen.decompose(level).unwrap();
    eigen.find_vectors(level, count);
    assert!(eigen.values.is_sorted_by(|a, b| a >= b));
    let (norm, limit) = (eigen.values[0].max(-eigen.values[n - 1]), 2e-15 * (n + 4) as f64);
    for k in 0..count {
        for i in 0..n {
            let image: f64 =
                eigen.vector(k).enumerate().map(|(j, v)| entry(i.max(j), i.min(j)) * v).sum();
            let own = eigen.values[k] * eigen.vector(k).nth(i).unwrap();
            assert!((image - own).abs() <= limit * norm, "order {n}, vector {k}: {image} {own}");
        }
        for other in 0..=k {
            let product: f64 = eigen.vector(k).zip(eigen.vector(other)).map(|(a, b)| a * b).sum();
            assert!((product - f64::from(k == other)).abs() <= limit);
        }
    }
    eigen.values.to_vec()
}

fn noise(i: usize, j: usize) -> f64 {
    Stream::new(i as u64, j as u64).uniform::<f64>() - 0.5
}

macro_rules! against_nalgebra {
    ($($n:literal),*) => {$({
        let matrix = SMatrix::<f64, $n, $n>::from_fn(|i, j| noise(i.max(j), i.min(j)));
        let mut expected: Vec<f64> = matrix.symmetric_eigenvalues().iter().copied().collect();
        expected.sort_by(|a, b| b.total_cmp(a));
        for level in Level::available() {
            let found = solve(level, $n, $n, noise);
            assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-13));
        }
    })*};
}

#[test]
fn eigenvalues_match_nalgebra() {
    against_nalgebra!(2, 9, 67);
}

#[test]
fn repeated_graded_and_deficient_spectra_give_orthogonal_vectors() {
    let hard: [fn(usize, usize) -> f64; 9] = [
        |_, _| 0.0,
        |i, j| f64::from(i == j),
        |_, _| 1.0,
        |i, j| 1.0 / (i + j + 1) as f64,
        |i, j| libm::exp(-1e-3 * ((i - j) * (i - j)) as f64),
        |i, j| noise(i, j) * libm::pow(1e-4, (i + j) as f64),
        |i, j| 1e300 * noise(i, j),
        |i, j| 1e-300 * noise(i, j),
        // Wilkinson's matrices, whose eigenvalues come in close pairs, weakly glued together.
        |i, j| match (i - j, i % 21) {
            (0, place) => place.abs_diff(10) as f64,
            (1, 0) => 1e-9,
            (gap, _) => f64::from(gap == 1),
        },
    ];
    for (level, entry) in Level::available().flat_map(|level| hard.map(|entry| (level, entry))) {
        for n in [1, 2, 3, 25, 63] {
            solve(level, n, n, entry);
        }
    }
}

#[test]
fn a_matrix_with_more_rotations_than_the_log_holds_has_its_known_spectrum() {
    let n = 400;
    let found = solve(Level::best(), n, 30, |_, j| (j + 1) as f64);
    for (k, value) in found.iter().enumerate() {
        let angle = (2 * k + 1) as f64 * core::f64::consts::PI / (4 * n + 2) as f64;
        assert!((value - 0.25 / libm::pow(libm::sin(angle), 2.0)).abs() < 1e-14 * found[0]);
    }
}
