//! The Ricker model's figures.

use crate::case_study::plot::{BLUE_INK, Drawn, ORANGE_INK, Panel, figure};
use crate::histogram::outline;
use crate::posteriors::Emulated;
use crate::ricker::{NAMES, RANGES, TRUTH};
use plotters::prelude::*;

/// Each wave's new points, in orange if they are above its threshold.
pub fn waves(run: &Emulated) -> Drawn<String> {
    figure((340 * run.waves.len() as u32, 380), |area| {
        for ((number, wave), area) in
            (1..).zip(&run.waves).zip(area.split_evenly((1, run.waves.len())))
        {
            let title = format!("Wave {number} leaves {:.0}%", 100.0 * wave.volume);
            let axes = [0, 2].map(|axis| (NAMES[axis], RANGES[axis].0..RANGES[axis].1));
            let own = run.points.iter().filter(|point| point.0 == number);
            Panel::new(&area, &title, axes)?.0.draw_series(own.map(|(_, x, height)| {
                let ink = if *height >= wave.threshold { ORANGE_INK } else { BLUE_INK };
                Circle::new((x[0], x[2]), 3, ink.filled())
            }))?;
        }
        Ok(())
    })
}

pub fn marginals(emulated: &[f64], chains: &[f64]) -> Drawn<String> {
    let views = [(3.3..4.8, 2.8), (0.0..0.8, 4.0), (7.0..11.5, 1.0)];
    figure((1260, 400), |area| {
        for ((axis, (range, top)), area) in
            views.into_iter().enumerate().zip(area.split_evenly((1, 3)))
        {
            let axes = [(NAMES[axis], range.clone()), ("density", 0.0..top)];
            let mut panel = Panel::new(&area, &format!("Posterior of {}", NAMES[axis]), axes)?;
            for (name, ink, draws) in
                [("chains", BLUE_INK, chains), ("GP-ABC", ORANGE_INK, emulated)]
            {
                let values: Vec<f64> = draws[axis..].iter().step_by(3).copied().collect();
                panel.line(name, ink, outline(&values, &range, 20))?;
            }
            panel.line("truth", BLACK, vec![(TRUTH[axis], 0.0), (TRUTH[axis], top)])?;
            if axis == 1 {
                panel.legend(SeriesLabelPosition::UpperRight)?;
            }
        }
        Ok(())
    })
}
