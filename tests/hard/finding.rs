use crate::calls::{uniforms, view};
use crate::fixture::*;
use emuq::emulator::Regimes;

/// The labels that are found, and the summary.
fn found(x: &[f64], y: &[f64]) -> (Vec<i32>, String) {
    let block = fit_regimes(x, y, None).unwrap();
    (Regimes::view(&block).unwrap().labels().collect(), view(&block).to_string())
}

#[track_caller]
fn assert_finds(simulator: impl Fn(&[f64]) -> (i32, f64), words: &str) {
    let x = uniforms(7, 2 * 80);
    let (expected, y): (Vec<i32>, Vec<f64>) = x.chunks(2).map(simulator).unzip();
    let (labels, summary) = found(&x, &y);
    assert!(labels == expected && summary.contains(words), "{summary}");
}

#[test]
fn atoms_are_found_at_either_end_and_in_the_middle() {
    let clamped = |x: &[f64]| (x[0] + x[1]).clamp(0.5, 1.5);
    let label = |y: f64| 1 + i32::from(y > 0.5) + i32::from(y == 1.5);
    assert_finds(|x| (label(clamped(x)), clamped(x)), "at the constant 0.5");
    assert_finds(|x| if x[1] > 0.8 { (2, 0.4) } else { (1, x[0]) }, "at the constant 0.4");
}

#[test]
fn an_atom_is_found_through_a_solvers_tolerance() {
    let flux = |x: &[f64]| if x[0] < 0.08 { (1, 3.8274 + 1e-5 * x[1]) } else { (2, 3.75 + x[0]) };
    assert_finds(flux, "at the constant 3.8274");
}

#[test]
fn gaps_and_stairs_are_found() {
    let stair = |x: &[f64]| (3.0 * x[0]).floor();
    assert_finds(|x| (1 + stair(x) as i32, stair(x)), "3 regimes, found from the outputs");
    assert_finds(|x| (1 + stair(x) as i32, 2.0 * stair(x) + x[1]), "3 regimes");
}

#[test]
fn a_jump_is_found_when_a_trend_makes_the_ranges_overlap() {
    let step = |x: &[f64]| i32::from(x[0] > 0.5);
    assert_finds(|x| (1 + step(x), f64::from(step(x)) + 3.0 * x[1] + 0.2 * x[0] * x[1]), "jump");
}

#[test]
fn smooth_outputs_are_seldom_split() {
    let simulators: [fn(&[f64]) -> f64; 6] = [
        |x| x[0] + 2.0 * x[1],
        |x| (6.0 * x[0]).sin() + x[1],
        |x| (8.0 * x[0] * x[1]).exp(),
        |x| 1e6 + (x[0] - 0.5).powi(2),
        |x| (100.0 * (x[0] + x[1])).round(),
        |x| (10.0 * (x[0] + x[1])).round(),
    ];
    let mut splits = 0;
    for (seed, simulator) in (100..160).zip(simulators.iter().cycle()) {
        let x = uniforms(seed, 2 * 40);
        let summary = found(&x, &map(2, &x, simulator)).1;
        splits +=
            usize::from(!summary.starts_with("one regime, as no atom, gap or jump was found"));
    }
    // Three tests at 2% each would split 3.6 of the 60, with a standard error of 1.8.
    assert!(splits <= 7, "{splits}");
}

#[test]
fn repeating_a_run_makes_no_atom() {
    let mut x = uniforms(8, 20);
    x.extend([x[0]; 5]);
    assert_eq!(found(&x, &x).0, [1; 25]);
}
