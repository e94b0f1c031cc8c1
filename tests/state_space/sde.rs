//! Euler-Maruyama and its bridge, against linear equations whose discrete laws are known.

use crate::checks::{assert_mean, assert_mean_and_sd, assert_refused, assert_uncorrelated, seeded};
use crate::models::nile::log_normal;
use crate::support::{Moments, assert_close};
use emuq::protocol::Runs;
use emuq::sde::{Bridge, Leg, Sde, Slopes, Tile};
use emuq::{Level, Result, Workspace};
use proptest::prelude::*;

const STEP: f64 = 0.1;
const RUNS: Runs = Runs { seed: 3, first: 0 };
const AIM: Bridge = Bridge { target: &[1.1, f64::NAN], sd: &[0.05, f64::NAN] };

fn leg<'a>(interval: &'a [f64], bridge: Option<Bridge<'a>>) -> Leg<'a> {
    Leg { interval, bridge, runs: RUNS }
}

/// Moves `x`, in scratch that starts as junk, and returns the log weights.
fn advance(
    level: Level,
    sde: Sde,
    leg: Leg,
    x: &mut [f64],
    drift: &mut dyn FnMut(&mut Tile),
) -> Result<Vec<f64>> {
    let n = x.len() / sde.sigma.len();
    let (mut scratch, mut weights) =
        (vec![!0; Sde::scratch_words(sde.sigma.len(), n)], vec![7.0; n]);
    sde.advance(&mut Workspace::with_level(&mut scratch, level), &leg, x, &mut weights, drift)?;
    Ok(weights)
}

fn slope([position, velocity]: [f64; 2]) -> [f64; 2] {
    [velocity - 0.5 * position, -velocity]
}

fn linear(tile: &mut Tile) {
    tile.each(|x| slope(*x));
}

/// The mean and variance of `linear`'s first component, from (1, ½) with σ = (0.3, 0.4).
fn exact(interval: f64) -> (f64, f64) {
    let (mut mean, [mut first, mut both, mut second], mut left) = ([1.0, 0.5], [0.0; 3], interval);
    while left > 1e-9 {
        let h = left.min(STEP);
        let (a, b) = (1.0 - 0.5 * h, 1.0 - h);
        mean = [a * mean[0] + h * mean[1], b * mean[1]];
        first = a * a * first + 2.0 * a * h * both + h * h * second + 0.09 * h;
        (both, second, left) = (b * (a * both + h * second), b * b * second + 0.16 * h, left - h);
    }
    (mean[0], first)
}

/// The same through single steps.
fn by_steps(sde: Sde, leg: Leg, x: &mut Vec<f64>) -> Vec<f64> {
    let (mut scratch, n) = (vec![!0; Sde::scratch_words(2, 1)], x.len() / 2);
    let mut total = vec![0.0; n];
    for number in 0..sde.steps(leg.interval).unwrap() {
        let drift: Vec<f64> = x.as_chunks().0.iter().flat_map(|&x| slope(x)).collect();
        let (mut moved, mut weights) = (vec![7.0; 2 * n], vec![7.0; n]);
        let (work, slopes) =
            (&mut Workspace::new(&mut scratch), Slopes { x, drift: &drift, scale: None });
        sde.step(work, (&leg, number), slopes, &mut moved, &mut weights).unwrap();
        total.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight);
        *x = moved;
    }
    total
}

#[test]
fn paths_have_the_law_of_the_scheme_with_a_shortened_last_step() {
    for (level, interval) in Level::available().flat_map(|level| [(level, 0.03), (level, 0.75)]) {
        let mut x = [1.0, 0.5].repeat(20_001);
        let sde = Sde::new(&[0.3, 0.4], STEP);
        let weights = advance(level, sde, leg(&[interval], None), &mut x, &mut linear).unwrap();
        let (first, (mean, variance)) =
            (x.into_iter().step_by(2).collect::<Vec<_>>(), exact(interval));
        assert_mean_and_sd(&first, mean, variance.sqrt());
        [1, 256]
            .into_iter()
            .for_each(|lag| assert_uncorrelated(&first[lag..], &first[..first.len() - lag]));
        assert!(weights.iter().all(|&weight| weight == 0.0));
    }
}

#[test]
fn the_bridge_estimates_the_likelihood_without_bias_and_with_less_noise() {
    let own: Vec<f64> = (0..301).map(|index| [0.95, 0.04, 1.5][index % 3]).collect();
    for bits in 0..8 {
        let (interval, stepwise) = (if bits & 1 == 0 { &own[..1] } else { &own }, bits & 2 > 0);
        let sde = Sde { antithetic: bits & 4 > 0, ..Sde::new(&[0.3, 0.4], STEP) };
        let laws: Vec<_> = interval.iter().map(|&interval| exact(interval)).collect();
        // Particles may share their noise, so only whole calls are independent.
        let estimate = |bridge, call: usize| {
            let mut x = [1.0, 0.5].repeat(own.len());
            let leg = Leg { runs: RUNS.skip(call * own.len()), ..leg(interval, bridge) };
            let weights = match stepwise {
                true => by_steps(sde, leg, &mut x),
                false => advance(Level::best(), sde, leg, &mut x, &mut linear).unwrap(),
            };
            let ratios =
                x.chunks(2).zip(weights).zip(laws.iter().cycle()).map(|((x, weight), law)| {
                    (weight + log_normal(1.1 - x[0], 0.0025)
                        - log_normal(1.1 - law.0, law.1 + 0.0025))
                    .exp()
                });
            Moments::of(ratios).mean
        };
        let spread = [None, Some(AIM)].map(|bridge| {
            let estimates: Vec<f64> = (0..200).map(|call| estimate(bridge, call)).collect();
            assert_mean(estimates.iter().copied(), 1.0);
            Moments::of(estimates).variance
        });
        assert!(spread[1] < 0.5 * spread[0], "{spread:?}");
    }
}

#[test]
fn no_antithetic_particle_meets_a_draw_twice() {
    let own: Vec<f64> = (0..70).map(|index| f64::from(2 + index * 7 % 30)).collect();
    for (level, interval) in
        Level::available().flat_map(|level| [(level, &own[9..10]), (level, &own)])
    {
        let (mut x, mut seen) =
            ((0..70).flat_map(|index| [0.0, f64::from(index)]).collect::<Vec<_>>(), vec![]);
        let note = &mut |tile: &mut Tile| {
            let names = tile.component(1).0.to_vec();
            let draws = tile.component(0).0.iter_mut().map(std::mem::take);
            seen.extend(draws.zip(names).map(|(draw, name)| (name as u64, draw.abs().to_bits())));
        };
        let sde = Sde { antithetic: true, ..Sde::new(&[1.0, 0.0], 1.0) };
        advance(level, sde, leg(interval, None), &mut x, note).unwrap();
        seen.sort_unstable();
        assert!(seen.len() > 200 && seen.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn the_bridge_is_exact_for_a_constant_drift_at_any_scale() {
    let intervals: Vec<f64> = (0..300).map(|index| f64::from(index * 37 % 101) / 40.0).collect();
    for (level, unit) in
        Level::available().flat_map(|level| [1e-40, 1.0, 1e40].map(|unit| (level, unit)))
    {
        let (sigma, target, sd) = ([0.3 * unit, 0.0], [unit; 2], [0.01 * unit, 0.5 * unit]);
        let (mut x, leg) =
            (vec![0.0; 600], leg(&intervals, Some(Bridge { target: &target, sd: &sd })));
        let drift = &mut |tile: &mut Tile| tile.each(|_| [0.2 * unit]);
        let weights = advance(level, Sde::new(&sigma, STEP), leg, &mut x, drift).unwrap();
        for ((x, weight), interval) in x.chunks(2).zip(weights).zip(&intervals) {
            let expected = log_normal(1.0 - 0.2 * interval, 0.09 * interval + 1e-4);
            assert_close(weight + log_normal(1.0 - x[0] / unit, 1e-4), expected, 1e-9);
            assert_eq!(x[1], 0.0);
        }
    }
}

#[test]
fn each_particle_crosses_its_own_interval_and_sees_no_later_time() {
    let intervals: Vec<f64> = (0..700)
        .map(|index| f64::from(index * 613 % 700) * 0.1 + f64::from(index % 2) * 0.03)
        .collect();
    let mut x: Vec<f64> = (0..700).flat_map(|index| [f64::from(index), 0.0, 0.0]).collect();
    let drift = &mut |tile: &mut Tile| {
        let elapsed = tile.elapsed;
        tile.each(|[_, steps, switch]| {
            (*steps, *switch) = (*steps + 1.0, if elapsed > 4.95 { 1.0 } else { *switch });
            [1.0, 0.0, 0.0]
        });
    };
    advance(Level::best(), Sde::new(&[0.0; 3], STEP), leg(&intervals, None), &mut x, drift)
        .unwrap();
    for (index, x) in x.chunks(3).enumerate() {
        let steps = index * 613 % 700 + index % 2;
        assert_close(x[0], index as f64 + intervals[index], 1e-12);
        assert_eq!([x[1], x[2]], [steps as f64, f64::from(steps > 50)]);
    }
}

#[test]
fn noise_can_depend_on_the_state() {
    let (mut x, sde) = (vec![1.0; 20_000], Sde::new(&[0.5], STEP));
    let proportional = &mut |tile: &mut Tile| {
        let (x, scale) = tile.noise_scale(0);
        scale.copy_from_slice(x);
    };
    let bridge = Bridge { target: &[1.0], sd: &[1.0] };
    assert_refused(
        advance(Level::best(), sde, leg(&[1.0], Some(bridge)), &mut x, proportional),
        "is steered",
    );
    advance(Level::best(), sde, leg(&[2.0], None), &mut x, proportional).unwrap();
    assert_mean_and_sd(&x, 1.0, (1.025_f64.powi(20) - 1.0).sqrt());
}

#[test]
fn a_particle_that_fails_harms_no_other() {
    let intervals: Vec<f64> = (0..40).map(|index| 0.1 + 0.02 * f64::from(index)).collect();
    let [(clean, _), (spoilt, weights)] = [1.0, f64::NAN].map(|start| {
        let (mut x, sde) = ([1.0, 0.5].repeat(40), Sde::new(&[0.3, 0.4], STEP));
        x[10] = start;
        let weights = advance(Level::best(), sde, leg(&intervals, Some(AIM)), &mut x, &mut linear);
        (x, weights.unwrap())
    });
    assert!((0..80).all(|index| (clean[index] == spoilt[index]) == (index != 10)));
    assert!((0..40).all(|index| weights[index].is_nan() == (index == 5)));
}

#[test]
fn bad_arguments_are_refused_by_name_and_move_nothing() {
    let (sde, aim) =
        (Sde::new(&[0.3, 0.4], STEP), |target, sd| leg(&[1.0], Some(Bridge { target, sd })));
    for (sde, leg, cause) in [
        (Sde::new(&[0.3, -1.0], STEP), leg(&[1.0], None), "sigma[1]"),
        (Sde::new(&[0.3; 4], STEP), leg(&[1.0], None), "columns of 4"),
        (Sde { step: 0.0, ..sde }, leg(&[1.0], None), "step is 0"),
        (sde, leg(&[1e300], None), "takes more than"),
        (sde, leg(&[1.0, f64::NAN, 1.0], None), "interval[1]"),
        (sde, leg(&[1.0, 1.0], None), "needs 1 or 3"),
        (sde, aim(&[f64::INFINITY, 0.0], &[1.0, 1.0]), "target[0]"),
        (sde, aim(&[0.0, 0.0], &[1.0, 0.0]), "sd[1]"),
        (sde, aim(&[0.0], &[1.0]), "target holds 1"),
    ] {
        let mut x = [1.0; 6];
        assert_refused(advance(Level::best(), sde, leg, &mut x, &mut linear), cause);
        assert_eq!(x, [1.0; 6]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_shared_interval_gives_the_same_bits_in_pieces_and_step_by_step(
        n in 2..600_usize, share in 0.0..1.0, first in 0..100_u64, interval in 0.0..0.5, antithetic: bool,
    ) {
        let sde = Sde { antithetic, ..Sde::new(&[0.3, 0.4], STEP) };
        let (interval, cut) = ([interval], 1 + (share * (n - 1) as f64) as usize);
        let from = |start| Leg { runs: Runs { first, ..RUNS }.skip(start), ..leg(&interval, Some(AIM)) };
        let [mut whole, mut pieces, mut stepped, mut front] = [n, n, n, cut].map(|n| [1.0, 0.5].repeat(n));
        let (totals, mut back) = (by_steps(sde, from(0), &mut stepped), [1.0, 0.5].repeat(n - cut));
        prop_assert_eq!(&totals, &[by_steps(sde, from(0), &mut front), by_steps(sde, from(cut), &mut back)].concat());
        prop_assert_eq!(&stepped, &[front, back].concat());
        if !antithetic {
            let run = |start, x: &mut [f64]| advance(Level::best(), sde, from(start), x, &mut linear).unwrap();
            let weights = run(0, &mut whole);
            prop_assert_eq!(&weights, &[run(0, &mut pieces[..2 * cut]), run(cut, &mut pieces[2 * cut..])].concat());
            totals.into_iter().zip(weights).for_each(|(found, expected)| assert_close(found, expected, 1e-12));
            prop_assert!(whole == pieces && whole == stepped);
        }
    }
}
