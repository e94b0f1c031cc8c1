//! What is left has the right volume, and its samples and pictures agree with that.

use crate::fixture::{Case, small};
use crate::support::Moments;
use emuq::history::{Goal, Shape};
use emuq::rng::Stream;

fn assert_volume(case: &Case, expected: f64) {
    let summary = case.results().summary();
    assert!(summary.volume_error < 0.35 * summary.volume, "{summary}");
    // The emulators' own small uncertainty adds a little.
    let allowed = 4.0 * summary.volume_error / summary.volume + 0.05;
    assert!((summary.volume / expected).ln().abs() < allowed, "{summary}");
}

#[test]
fn a_volume_of_one_in_a_million_million_is_found_and_sampled() {
    let goals =
        [0.3, -0.2, 0.5, 0.0, -0.6, 0.1].map(|centre| Goal::interval(centre - 0.01, centre + 0.01));
    let case = Case::usual(small(6, 6, 2, 30), &goals).run(&|x, _| x.to_vec());
    assert_volume(&case, 1e-12);
    assert!(case.results().summary().matches >= 27);
}

#[test]
fn two_unequal_pieces_are_sampled_in_proportion() {
    let simulator =
        |x: &[f64], _: &mut Stream| vec![(x[0] + 0.1).powi(2) - 0.25, x[1] * (1.0 - x[0])];
    let goals = [Goal::interval(-0.05, 0.05), Goal::interval(-0.1, 0.1)];
    let mut case = Case::usual(Shape::new(2, 2, 2, 40), &goals).run(&simulator);
    let (near, far) = (0.2_f64.sqrt(), 0.3_f64.sqrt());
    let [left, right] =
        [(1.1 + far) / (1.1 + near), (1.1 - near) / (1.1 - far)].map(|ratio| 0.05 * ratio.ln());
    assert_volume(&case, left + right);

    let (results, mut work) = case.read();
    let mut x = vec![0.0; 2 * 10_000];
    results.sample(&mut work, 1, &mut x).unwrap();
    for x in [results.samples(), &x] {
        // Neighbours in a chain are related, which is allowed to triple the error.
        let sides = Moments::of(x.chunks(2).map(|x| f64::from(x[0] > 0.0)));
        assert!(
            sides.z_score(right / (left + right)).abs() < 12.0 && sides.z_score(0.5).abs() > 12.0,
            "{sides:?}"
        );
    }
    assert_eq!(case.keeps(&x), 1.0);
}

#[test]
fn a_pair_grid_shows_the_least_implausibility_and_the_depth_of_a_known_slab() {
    let goals = [Goal::value(0.25, 0.25 / 3.0), Goal::at_most(0.0)];
    let mut case = Case::usual(Shape::new(3, 2, 1, 30), &goals).run(&|x, _| vec![x[0], x[1]]);
    let (results, mut work) = case.read();
    let (mut edges, mut least, mut depth) = ([0.0; 10], [0.0; 16], [0.0; 16]);
    results.pair_grid(&mut work, [0, 2], false, &mut edges, &mut least, &mut depth).unwrap();
    assert_eq!(edges[..5], [-1.0, -0.5, 0.0, 0.5, 1.0]);
    for (cell, (least, depth)) in least.into_iter().zip(depth).enumerate() {
        let (score, share) = [(12.0, 0.0), (6.0, 0.0), (0.0, 0.5), (6.0, 0.0)][cell % 4];
        assert!(
            least < score + 0.1 && least > score - 3.1 && (depth - share).abs() < 0.1,
            "{cell}"
        );
    }
    results.pair_grid(&mut work, [0, 2], true, &mut edges, &mut least, &mut depth).unwrap();
    assert!(
        (edges[0] + 0.05).abs() < 0.01
            && (edges[4] - 0.55).abs() < 0.01
            && (depth[1] - 0.5).abs() < 0.15
    );
}
