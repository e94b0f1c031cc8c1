use crate::checks::{assert_mean_and_sd, assert_refused};
use crate::support::table;
use emuq::design::{MAX_SOBOL_DIM, latin_hypercube, latin_hypercube_words, sobol};
use emuq::rng::Stream;
use emuq::{Level, Workspace};
use std::collections::HashSet;

fn sobol_points(dim: usize, seed: u64, first: u64, n: usize) -> Vec<f64> {
    let mut x = vec![0.0; dim * n];
    sobol(dim, seed, first, &mut x).unwrap();
    x
}

fn latin(level: Level, dim: usize, n: usize, seed: u64) -> Vec<f64> {
    let (mut scratch, mut x) = (vec![0; latin_hypercube_words(dim, n)], vec![0.0; dim * n]);
    latin_hypercube(&mut Workspace::with_level(&mut scratch, level), dim, seed, &mut x).unwrap();
    x
}

fn assert_one_point_in_each_cell(x: &[f64], dim: usize) {
    let n = x.len() / dim;
    assert!(x.iter().all(|&value| value > 0.0 && value < 1.0));
    for input in 0..dim {
        let cells = x.chunks(dim).map(|point| (point[input] * n as f64) as usize);
        assert_eq!(cells.collect::<HashSet<_>>().len(), n, "input {input}");
    }
}

fn closest_pair(x: &[f64], dim: usize) -> f64 {
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum();
    let pairs = x
        .chunks(dim)
        .enumerate()
        .flat_map(|(index, a)| x.chunks(dim).take(index).map(move |b| distance(a, b)));
    pairs.fold(f64::INFINITY, f64::min).sqrt()
}

#[test]
fn sobol_points_are_stratified_in_every_input_and_in_the_first_plane() {
    for first in [0, 256, (1 << 32) - 512] {
        let x = sobol_points(MAX_SOBOL_DIM, 3, first, 256);
        assert_one_point_in_each_cell(&x, MAX_SOBOL_DIM);
        for across in (0..=8).map(|bits| f64::from(1 << bits)) {
            let boxes = x
                .chunks(MAX_SOBOL_DIM)
                .map(|point| ((point[0] * across) as usize, (point[1] * 256.0 / across) as usize));
            assert_eq!(boxes.collect::<HashSet<_>>().len(), 256);
        }
    }
}

/// A scramble keeps the first digit in which two points differ, so that can be compared.
#[test]
fn sobol_points_are_a_scramble_of_scipys() {
    let x = sobol_points(MAX_SOBOL_DIM, 5, 0, 1 << 14);
    for row in table("sobol_plain") {
        let values = x[row.number("input") as usize..].iter().step_by(MAX_SOBOL_DIM);
        let digits: Vec<u64> = values.map(|value| (value * 2_f64.powi(64)) as u64).collect();
        let shared = (1..1 << 14).map(|at| at * (digits[at] ^ digits[0]).leading_zeros() as usize);
        assert_eq!(shared.sum::<usize>() as f64, row.number("signature"));
    }
}

#[test]
fn a_sobol_design_can_be_extended_and_each_point_is_uniform() {
    assert_eq!(sobol_points(5, 1, 0, 100)[5 * 37..], sobol_points(5, 1, 37, 63));
    let values: Vec<f64> = (0..4000).map(|seed| sobol_points(3, seed, 0, 1)[2]).collect();
    assert_mean_and_sd(&values, 0.5, 12.0_f64.sqrt().recip());
}

#[test]
fn latin_hypercubes_have_one_point_in_each_cell() {
    for level in Level::available() {
        for (dim, n) in [(1, 1), (3, 1), (1, 9), (2, 2), (2, 3), (7, 45)] {
            assert_one_point_in_each_cell(&latin(level, dim, n, 1), dim);
        }
    }
    assert_eq!(latin(Level::best(), 3, 20, 1), latin(Level::best(), 3, 20, 1));
    assert_ne!(latin(Level::best(), 3, 20, 1), latin(Level::best(), 3, 20, 2));
}

#[test]
fn a_maximin_hypercube_is_far_better_spread_than_the_best_of_many_random_ones() {
    let mut stream = Stream::new(1, 0);
    for (dim, n) in [(2, 20), (5, 50), (8, 80)] {
        let mut random = latin(Level::best(), dim, n, 0);
        let best = (0..200).fold(0.0, |best, _| {
            for at in 0..dim * n {
                random.swap(at, stream.below(at / dim + 1) * dim + at % dim);
            }
            closest_pair(&random, dim).max(best)
        });
        for level in Level::available() {
            let found = closest_pair(&latin(level, dim, n, 1), dim);
            assert!(found > 1.25 * best, "{found} against {best} for {n} points in {dim}");
        }
    }
}

#[test]
fn bad_designs_are_refused() {
    assert_refused(sobol(MAX_SOBOL_DIM + 1, 0, 0, &mut []), "dim");
    assert_refused(sobol(2, 0, 0, &mut [0.0; 3]), "columns");
    assert_refused(sobol(1, 0, 1 << 32, &mut [0.0]), "first + n");
    assert_refused(latin_hypercube(&mut Workspace::new(&mut []), 2, 0, &mut [0.0; 8]), "scratch");
}
