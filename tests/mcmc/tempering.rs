//! Tempering gives each mode its weight.

use crate::fixture::{Run, each, every_move, moving, nuts, run};
use crate::support::table;
use emuq::dist::Dist;
use emuq::math::log_add;
use emuq::mcmc::{Move, Options, Shape};

/// 0.8 N(−5, width²) + 0.2 N(5, width² / 4), in every parameter.
fn two_modes(shape: Shape, width: f64, draws: u64) -> Run {
    let (dim, options) = (shape.parameters, Options { draws, ..Options::default() });
    run(shape, &options, &each(Dist::uniform(-10.0, 10.0), dim), &mut |x, gradient| {
        let distance = |centre: f64| x.iter().map(|x| ((x - centre) / width).powi(2)).sum::<f64>();
        let heavy = 0.8_f64.ln() - 0.5 * distance(-5.0);
        let total = log_add(heavy, 0.2_f64.ln() + dim as f64 * 2.0_f64.ln() - 2.0 * distance(5.0));
        let share = (heavy - total).exp();
        for (slope, x) in gradient.iter_mut().zip(x) {
            *slope = -(share * (x + 5.0) + (1.0 - share) * 4.0 * (x - 5.0)) / (width * width);
        }
        total
    })
}

#[test]
fn both_modes_get_their_reference_weights_under_every_move() {
    for row in table("evidence").iter().filter(|row| row.text("problem") == "two_modes") {
        let dim = row.number("d") as usize;
        let (moves, draws) = if dim == 2 { (5, 2000) } else { (1, 20_000) };
        for shape in every_move(dim).take(moves) {
            let run = two_modes(Shape { temperatures: 8, ..shape }, 1.0, draws);
            run.assert_mean(&|x| f64::from(x[0] < 0.0), row.number("mass_x1_negative"), 0.02);
            run.assert_moments(0, row.number("x1_mean"), row.number("x1_sd"));
            run.assert_mean(
                &|x| if x[0] < 0.0 { (x[1] + 5.0).powi(2) } else { 4.0 * (x[1] - 5.0).powi(2) },
                1.0,
                0.04,
            );
        }
    }
}

#[test]
fn the_ladder_reaches_modes_far_narrower_than_the_prior_with_even_swaps() {
    let run = two_modes(Shape { temperatures: 16, ..nuts(1) }, 1e-4, 6000);
    run.assert_mean(&|x| f64::from(x[0] < 0.0), 0.8, 0.04);
    let (ladder, swaps) = (&run.ladder, run.ladder[..15].iter().map(|rung| rung.swaps));
    assert!(ladder.is_sorted_by(|colder, hotter| colder.power > hotter.power));
    assert!(ladder[0].power == 1.0 && ladder[14].power < 1e-8 && ladder[15].power == 0.0);
    assert!(
        swaps.clone().fold(0.0, f64::max) - swaps.clone().fold(1.0, f64::min) < 0.25,
        "{ladder:?}"
    );
    // Swaps that took no turns would diffuse, and make several times fewer trips than this.
    let ideal = 1.0 / (2.0 + 2.0 * swaps.map(|rate| (1.0 - rate) / rate).sum::<f64>());
    assert!(
        run.report.trips.unwrap() as f64 > 0.5 * ideal * run.report.draws as f64,
        "{:?}",
        run.report
    );
}

#[test]
fn chains_in_different_modes_are_not_called_converged() {
    let report = two_modes(Shape { chains: 12, ..nuts(2) }, 1.0, 500).report;
    assert!(!report.converged() && report.to_string().contains("the chains disagree"), "{report}");
}

#[test]
fn a_ladder_too_short_to_cross_says_so() {
    let report =
        two_modes(Shape { temperatures: 2, chains: 1, ..moving(Move::Slice, 3) }, 1e-3, 1000)
            .report;
    assert!(!report.converged() && report.to_string().contains("Add temperatures"), "{report}");
}
