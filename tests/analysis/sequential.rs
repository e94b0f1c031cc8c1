//! Choosing the next runs.

use crate::checks::{LIMIT, assert_refused};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::dist::Dist;
use emuq::emulator::Surrogate;
use emuq::gp::Trend;
use emuq::sequential::{Options, next_runs, next_runs_words};

pub const QUICK: Options = Options { candidates: &[], drawn: 128, reference: 256, seed: 1 };

/// The runs, and the share of variance that is left after each.
pub fn choose(
    emulator: &dyn Surrogate,
    options: Options<'_>,
    priors: &[Dist],
    n: usize,
) -> emuq::Result<(Vec<f64>, Vec<f64>)> {
    let (mut x, mut left) = (vec![0.0; n * emulator.dim()], vec![0.0; n]);
    with_scratch(next_runs_words(emulator, &options, n)?, |work| {
        next_runs(emulator, work, &options, priors, &mut x, &mut left)
    })?;
    Ok((x, left))
}

/// A process in two inputs. Its variance does not depend on its outputs.
fn process(x: &[f64], lengths: &[f64], nugget: f64) -> Fitted {
    Fitted::new(Trend::Constant, &stated(lengths, 1.0, nugget), x, &vec![0.0; x.len() / 2])
}

/// The mean and the variance at each point.
fn predict(fitted: &Fitted, x: &[f64]) -> [Vec<f64>; 2] {
    let (gp, [mut mean, mut variance]) = (fitted.gp(), [(); 2].map(|()| vec![0.0; x.len() / 2]));
    with_scratch(Surrogate::scratch_words(&gp), |work| {
        gp.predict(work, x, &mut mean, &mut variance)
    })
    .unwrap();
    [mean, variance]
}

fn integrated(fitted: &Fitted, reference: &[f64]) -> f64 {
    let [_, variance] = predict(fitted, reference);
    Moments::of(variance).mean
}

#[test]
fn each_pick_is_the_best_by_refitting_with_every_candidate() {
    let priors = [Dist::normal(0.5, 0.2).unwrap(), Dist::beta(2.0, 4.0).unwrap()];
    let (reference, candidates) = (sobol_points(&priors, 1, 256), random_points(2, 2, 30));
    let lengths = [[0.3, 0.6], [0.9, 0.2]];
    for (outputs, nugget) in [(1, 0.0), (1, 0.2), (2, 1e-3)] {
        let mut design = random_points(3, 2, 6);
        let parts = lengths.map(|lengths| process(&design, &lengths, nugget));
        let bundle = Bundle::new(&parts.each_ref()[..outputs], Link::Identity, true);
        let (x, left) =
            choose(&bundle, Options { candidates: &candidates, ..QUICK }, &priors, 5).unwrap();
        let mut open: Vec<_> = candidates.chunks(2).collect();
        for (pick, left) in x.chunks(2).zip(left) {
            let share = |candidate: &[f64]| {
                let shares = parts.iter().zip(lengths).take(outputs).map(|(start, lengths)| {
                    let after = process(&[&design, candidate].concat(), &lengths, nugget);
                    integrated(&after, &reference) / integrated(start, &reference)
                });
                shares.sum::<f64>() / outputs as f64
            };
            open.sort_by(|a, b| share(a).total_cmp(&share(b)));
            assert_eq!(pick, open.remove(0));
            assert_close(left, share(pick), 1e-8);
            design.extend(pick);
        }
    }
}

#[test]
fn a_batch_leaves_less_variance_than_any_random_one_even_when_chosen_from_draws() {
    let (priors, design) = (unit_priors(2), random_points(1, 2, 10));
    let (start, reference) = (process(&design, &[0.3], 0.0), sobol_points(&priors, 5, 1024));
    let after = |x: &[f64]| integrated(&process(&[&design, x].concat(), &[0.3], 0.0), &reference);
    let luckiest = (0..50).map(|seed| after(&random_points(10 + seed, 2, 12))).fold(1.0, f64::min);
    for (outputs, open) in [(1, true), (1, false), (9, true)] {
        let bundle = Bundle::new(&vec![&start; outputs], Link::Identity, open);
        let (x, left) = choose(&bundle, QUICK, &priors, 12).unwrap();
        assert!(after(&x) < luckiest, "{} against {luckiest}", after(&x));
        assert_close(left[11], after(&x) / integrated(&start, &reference), 0.03);
        let gap = |i: usize, j: usize| (x[2 * i] - x[2 * j]).hypot(x[2 * i + 1] - x[2 * j + 1]);
        assert!((0..12).all(|i| (0..i).all(|j| gap(i, j) > 0.1)), "the batch clumps: {x:?}");
    }
}

#[test]
fn chosen_runs_give_a_more_accurate_emulator_than_random_ones() {
    let simulator = |x: &[f64]| (9.0 * x[0]).sin() * (1.0 + x[1]) + (4.0 * x[1]).cos();
    let (priors, tests) = (unit_priors(2), random_points(99, 2, 500));
    let log_error = |x: &[f64]| {
        let [mean, _] = predict(&Fitted::of(2, x, simulator), &tests);
        Moments::of(tests.chunks(2).zip(mean).map(|(x, y)| (simulator(x) - y).powi(2))).mean.ln()
    };
    let gains = Moments::of((0..20).map(|seed| {
        let random = random_points(seed, 2, 35);
        let first = Fitted::of(2, &random[..40], simulator);
        let (next, _) = choose(&first.gp(), QUICK, &priors, 15).unwrap();
        log_error(&random) - log_error(&[&random[..40], &next].concat())
    }));
    assert!(gains.z_score(0.0) > LIMIT, "{gains:?}");
}

#[test]
fn an_emulator_with_nothing_left_to_learn_still_gives_distinct_runs() {
    let x = sobol_points(&unit_priors(1), 1, 40);
    for simulator in [|_: &[f64]| 7.3, |x: &[f64]| x[0] * x[0]] {
        let (mut next, left) =
            choose(&Fitted::of(1, &x, simulator).gp(), QUICK, &unit_priors(1), 100).unwrap();
        next.sort_by(f64::total_cmp);
        assert!(next.is_sorted_by(|a, b| a < b) && next[0] < 0.1 && next[99] > 0.9, "{next:?}");
        assert!(left[0] <= 1.0 && left.is_sorted_by(|a, b| a >= b) && left[99] >= 0.0);
    }
}

#[test]
fn bad_requests_are_refused_by_name() {
    let (fitted, priors) = (process(&random_points(1, 2, 5), &[0.3], 0.0), unit_priors(2));
    let among = |candidates, n| choose(&fitted.gp(), Options { candidates, ..QUICK }, &priors, n);
    assert_refused(among(&[], 0), "n is 0");
    assert_refused(among(&[0.1, 0.2], 2), "candidates is 1");
    assert_refused(among(&[0.1, f64::NAN], 1), "candidates[1]");
    assert_refused(choose(&fitted.gp(), QUICK, &priors[..1], 1), "priors holds 1");
}
