//! Rejection ABC on a cubic with noise, whose posterior has three modes.

use crate::case_study::Outcome;
use crate::case_study::plot::{self, BLUE_INK, ORANGE_INK, Panel};
use crate::histogram::outline;
use emuq::abc::{Acceptance, Options, Rejection, Shape};
use emuq::protocol::{self, AskTell};
use emuq::{Level, Workspace, dist::Dist};
use plotters::prelude::*;

const TOLERANCES: [f64; 5] = [10.0, 7.5, 5.0, 2.5, 1.0];
const OBSERVED: f64 = 2.0;
const REACH: f64 = 3.5;

/// The output's mean and standard deviation.
fn law(theta: f64) -> (f64, f64) {
    (2.0 * (theta + 2.0) * theta * (theta - 2.0), (0.1 + theta * theta).sqrt())
}

/// The draws, their share of the runs, and the first runs that are in view.
type Accepted = (Vec<f64>, f64, Vec<(f64, f64)>);

fn accept(tolerance: f64) -> emuq::Result<Accepted> {
    let (shape, mut seen) = (Shape::new(1, 1, 10_000), Vec::new());
    let options = Options { acceptance: Acceptance::Tolerance(tolerance), ..Options::default() };
    let (mut block, priors) = (vec![0; shape.block_words::<f64>()], [Dist::uniform(-10.0, 10.0)?]);
    let mut abc = Rejection::init(&mut block, shape, &options, &priors, &[OBSERVED])?;
    abc.run(&mut Workspace::new(&mut []), |request| {
        request.runs.normals(Level::best(), 0, request.output);
        for (x, &theta) in request.output.iter_mut().zip(request.input) {
            *x = law(theta).0 + law(theta).1 * *x;
            if seen.len() < 400 && theta.abs() < REACH && x.abs() < 20.0 {
                seen.push((theta, *x));
            }
        }
        protocol::Outcome::Ok
    })?;
    Ok((abc.draws().to_vec(), abc.report()?.acceptance, seen))
}

fn exact() -> Vec<(f64, f64)> {
    let grid = (-350..=350).map(|step| REACH * f64::from(step) / 350.0);
    let curve = grid.map(|theta| {
        let (mean, sd) = law(theta);
        (theta, (-0.5 * ((OBSERVED - mean) / sd).powi(2)).exp() / sd)
    });
    let total = curve.clone().map(|point| point.1).sum::<f64>() * REACH / 350.0;
    curve.map(|(theta, density)| (theta, density / total)).collect()
}

pub fn figure() -> Outcome<String> {
    let cases = TOLERANCES.into_iter().map(accept).collect::<Result<Vec<_>, _>>()?;
    Ok(plot::figure((1600, 640), |area| {
        let (areas, range) = (area.split_evenly((2, 5)), -REACH..REACH);
        for (column, (tolerance, (draws, share, seen))) in TOLERANCES.iter().zip(&cases).enumerate()
        {
            let axes = [("θ", range.clone()), ("X", -20.0..20.0)];
            let dots = seen.iter().map(|&(theta, x)| {
                let ink = if (x - OBSERVED).abs() <= *tolerance { ORANGE_INK } else { BLUE_INK };
                Circle::new((theta, x), 2, ink.filled())
            });
            Panel::new(&areas[column], &format!("ε = {tolerance}"), axes)?.0.draw_series(dots)?;
            let (title, axes) = (
                format!("{:.1}% accepted", 100.0 * share),
                [("θ", range.clone()), ("density", 0.0..2.0)],
            );
            let mut panel = Panel::new(&areas[5 + column], &title, axes)?;
            panel.line("exact", BLACK, exact())?;
            panel.line("ABC", ORANGE_INK, outline(draws, &range, 70))?;
            panel.legend(SeriesLabelPosition::UpperRight)?;
        }
        Ok(())
    })?)
}
