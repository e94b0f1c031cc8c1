//! Each kernel against a plain loop, at every level, in both precisions.

extern crate std;

use super::*;
use crate::{Level, Real, rng::Stream};
use core::ops::Range;
use std::{vec, vec::Vec};

const ORDERS: [usize; 12] = [1, 2, 7, 8, 9, 16, 23, 24, 25, 41, 48, 57];
const LANES: [Range<usize>; 7] = [0..1, 0..5, 0..8, 0..9, 0..17, 0..24, 8..24];

fn random<T: Real>(seed: usize, count: usize) -> Vec<T> {
    let mut stream = Stream::new(seed as u64, 0);
    (0..count).map(|_| T::of(stream.uniform::<f64>() - 0.5)).collect()
}

fn random_tile<T: Real>(seed: usize, rows: usize) -> Vec<Row<T>> {
    random(seed, rows * TILE).as_chunks().0.to_vec()
}

#[track_caller]
fn assert_rounds_to<T: Real>(found: T, expected: f64) {
    let limit = 200.0 * T::EPSILON.wide() * expected.abs().max(1.0);
    assert!((found.wide() - expected).abs() <= limit, "{} is not {expected}", found.wide());
}

/// A known lower triangle, and the packed factor of its square.
struct Case<T> {
    level: Level,
    n: usize,
    lower: Vec<f64>,
    factor: Vec<Eight<T>>,
}

impl<T: Real> Case<T> {
    fn all() -> impl Iterator<Item = Self> {
        Level::available().flat_map(|level| ORDERS.map(|n| Self::new(level, n)))
    }

    fn new(level: Level, n: usize) -> Self {
        let mut case = Self { level, n, lower: random(n, n * n), factor: vec![] };
        case.factor = case.factorised(0.0).unwrap();
        case
    }

    fn entry(&self, i: usize, j: usize) -> f64 {
        if j > i { 0.0 } else { 0.5 * self.lower[i * self.n + j] + if i == j { 2.0 } else { 0.0 } }
    }

    /// The factor of `LL'`, less `deficit` in its last diagonal entry.
    fn factorised(&self, deficit: f64) -> Option<Vec<Eight<T>>> {
        let n = self.n;
        let mut factor = vec![[T::NAN; PANEL]; factor_len(panels(n))];
        let mut rows = vec![[T::NAN; TILE]; padded(n)];
        let square = |i: usize, j: usize| match (i, j) {
            _ if i >= n || j >= n => 77.0,
            _ => {
                let product: f64 = (0..n).map(|k| self.entry(i, k) * self.entry(j, k)).sum();
                product - if i + j == 2 * n - 2 { deficit } else { 0.0 }
            }
        };
        let done = factorise(self.level, n, T::of(1e-3), &mut factor, &mut rows, |first, rows| {
            for (i, row) in rows.iter_mut().enumerate() {
                tile::lanes_at(first, n)
                    .for_each(|lane| row[lane] = T::of(square(i, first + lane)));
            }
        });
        done.then_some(factor)
    }

    /// Checks that `L x = b`, or `L' x = b`, on these rows, and that the padding solves to zero.
    #[track_caller]
    fn assert_solves(&self, transposed: bool, first: usize, x: &[T], b: &[T]) {
        for (i, &b) in b[..self.n].iter().enumerate().skip(first) {
            let entry = |j| if transposed { self.entry(j, i) } else { self.entry(i, j) };
            assert_rounds_to(b, (first..self.n).map(|j| entry(j) * x[j].wide()).sum());
        }
        assert!(x[self.n..].iter().all(|&padding| padding == T::ZERO));
    }
}

fn lane_of<T: Real>(tile: &[Row<T>], lane: usize) -> Vec<T> {
    tile.iter().map(|row| row[lane]).collect()
}

macro_rules! in_both_precisions {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn check<T: Real>() $body
            check::<f64>();
            check::<f32>();
        }
    )*};
}

in_both_precisions! {
    fn the_factor_is_the_triangle_that_was_squared() {
        for case in Case::<T>::all() {
            let z = random::<T>(1, case.n);
            let mut product = z.clone();
            multiply(case.level, &case.factor, &mut product);
            product.resize(padded(case.n), T::ZERO);
            case.assert_solves(false, 0, &z, &product);
            assert!(case.factorised(case.entry(case.n - 1, case.n - 1).powi(2)).is_none());
        }
    }

    fn tile_solves_invert_the_triangle_on_any_lanes() {
        for (case, lanes) in Case::<T>::all().zip(LANES.iter().cycle()) {
            for start in [0, panels(case.n) / 2] {
                let (b, range) = (random_tile::<T>(2, padded(case.n)), start..panels(case.n));
                let (mut down, mut up) = (b.clone(), b.clone());
                tile::forward(case.level, &case.factor, range.clone(), lanes.clone(), &mut down);
                tile::backward(case.level, &case.factor, range, lanes.clone(), &mut up);
                for lane in lanes.clone() {
                    let b = lane_of(&b, lane);
                    case.assert_solves(false, start * PANEL, &lane_of(&down, lane), &b);
                    case.assert_solves(true, start * PANEL, &lane_of(&up, lane), &b);
                }
            }
        }
    }

    fn column_solves_invert_the_triangle() {
        for case in Case::<T>::all() {
            let b = random::<T>(3, padded(case.n));
            let mut inverses = vec![[[T::NAN; PANEL]; PANEL]; panels(case.n)];
            invert_squares(&case.factor, &mut inverses);
            for inverses in [&inverses[..], &[]] {
                let mut x = b.clone();
                column::forward(case.level, &case.factor, inverses, x.as_chunks_mut().0);
                case.assert_solves(false, 0, &x, &b);
            }
            let mut x = b.clone();
            column::backward(case.level, &case.factor, x.as_chunks_mut().0);
            case.assert_solves(true, 0, &x, &b);
        }
    }

    fn tile_products_match_plain_sums() {
        let (a, b, weights) = (random_tile::<T>(4, 32), random_tile::<T>(5, 32), random(6, 32));
        let dot = |a: &[T], b: &[T]| a.iter().zip(b).map(|(a, b)| a.wide() * b.wide()).sum::<f64>();
        for (level, lanes) in Level::available().flat_map(|level| LANES.map(|l| (level, l))) {
            let (mut products, mut squares) = ([[T::ONE; TILE]; PANEL], [T::ONE; TILE]);
            tile::subtract_product(level, (&a, 16), &b, lanes.clone(), &mut products);
            tile::subtract_squares(level, lanes.clone(), &b, &mut squares);
            let combined = tile::combine(level, &weights, lanes.clone(), &b);
            for lane in lanes {
                let column = lane_of(&b, lane);
                assert_rounds_to(combined[lane], dot(&weights, &column));
                assert_rounds_to(squares[lane], 1.0 - dot(&column, &column));
                for (r, row) in products.iter().enumerate() {
                    assert_rounds_to(row[lane], 1.0 - dot(&lane_of(&a, 16 + r), &column));
                }
            }
        }
    }

    fn vector_operations_match_plain_loops_at_every_length() {
        for (level, n) in Level::available().flat_map(|level| (0..70).map(move |n| (level, n))) {
            let (a, mut b) = (random::<T>(7, n), random::<T>(8, n));
            let pairs: Vec<_> = a.iter().zip(&b).map(|(a, b)| (a.wide(), b.wide())).collect();
            assert_rounds_to(vector::dot(level, &a, &b), pairs.iter().map(|(a, b)| a * b).sum());
            vector::add_scaled(level, T::of(3.0), &a, &mut b);
            b.iter().zip(pairs).for_each(|(&sum, (a, b))| assert_rounds_to(sum, 3.0 * a + b));
            assert!(vector::all_finite(level, &b));
            b.push(if n % 2 == 0 { T::NAN } else { -T::INFINITY });
            assert!(!vector::all_finite(level, &b));
        }
    }
}

#[test]
fn the_log_determinant_is_that_of_the_diagonal() {
    for case in Case::<f64>::all() {
        let expected: f64 = (0..case.n).map(|i| 2.0 * case.entry(i, i).ln()).sum();
        assert_rounds_to(log_determinant(&case.factor, case.n), expected);
    }
}
