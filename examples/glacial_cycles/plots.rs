//! Age against depth, the climate, and the parameters.

use crate::case_study::plot::{BLUE_INK, Drawn, ORANGE_INK, Panel, figure};
use crate::fit::Fit;
use crate::model::Parameter;
use crate::report::{KYR, band};
use crate::sediment::Core;
use plotters::prelude::*;
use std::ops::Range;

type Histories<'a> = &'a [Vec<[f64; 2]>];

fn extent(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) =
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), x| (a.min(x), b.max(x)));
    let margin = 0.05 * (high - low).max(1e-9);
    low - margin..high + margin
}

fn shade<'a, 'b: 'a>(panel: &mut Panel<'a, 'b>, name: &str, bands: &[(f64, [f64; 3])]) -> Drawn {
    let edge = |side: usize| bands.iter().map(move |(x, band)| (*x, band[side]));
    let outline: Vec<_> = edge(0).chain(edge(2).rev()).collect();
    panel.0.draw_series([Polygon::new(outline, BLUE_INK.mix(0.25))])?;
    panel.line(name, BLUE_INK, edge(1).collect())
}

pub fn ages(core: &Core, histories: Histories<'_>) -> Drawn<String> {
    figure((1200, 460), |area| {
        for (area, relative) in area.split_evenly((1, 2)).iter().zip([false, true]) {
            let shown = |age: f64, own: f64| KYR * if relative { age - own } else { age };
            let slices = core.slices.iter().enumerate();
            let bands: Vec<_> = slices
                .map(|(index, slice)| {
                    (
                        slice.depth,
                        band(histories.iter().map(|history| shown(history[index][0], slice.age))),
                    )
                })
                .collect();
            let (title, name) = if relative {
                ("Less the core's own ages", "difference (kyr)")
            } else {
                ("Age against depth", "age (kyr)")
            };
            let axes = [
                ("depth (m)", 0.0..core.slices[0].depth),
                (name, extent(bands.iter().flat_map(|band| band.1))),
            ];
            let mut panel = Panel::new(area, title, axes)?;
            shade(&mut panel, "inferred: median and 95%", &bands)?;
            let own = core.slices.iter().map(|slice| (slice.depth, shown(slice.age, slice.age)));
            panel.line("the core's own", ORANGE_INK, own.collect())?;
            if !relative {
                panel.legend(SeriesLabelPosition::UpperLeft)?;
            }
        }
        Ok(())
    })
}

/// A history's δ¹⁸O at an age, between its slices.
fn at_age(history: &[[f64; 2]], age: f64) -> f64 {
    let after = history.partition_point(|point| point[0] > age).clamp(1, history.len() - 1);
    let ([old, from], [young, to]) = (history[after - 1], history[after]);
    from + (to - from) * ((old - age) / (old - young).max(1e-9)).clamp(0.0, 1.0)
}

pub fn climate(fit: &Fit, core: &Core, histories: Histories<'_>) -> Drawn<String> {
    figure((1200, 460), |area| {
        let ages = (0..=600).map(|step| core.anchor * f64::from(step) / 600.0);
        let bands: Vec<_> = ages
            .map(|age| (KYR * age, band(histories.iter().map(|history| at_age(history, age)))))
            .collect();
        let Range { start, end } = extent(core.slices.iter().map(|slice| slice.d18o));
        let axes = [
            ("age (kyr)", 0.0..1.02 * KYR * core.anchor),
            ("δ¹⁸O (‰): more ice is higher", start..end + 0.2 * (end - start)),
        ];
        let title = format!("The climate under {}, with ages {}", fit.model, fit.model.ages);
        let mut panel = Panel::new(area, &title, axes)?;
        shade(&mut panel, "reconstruction: median and 95%", &bands)?;
        let dot = |place| Circle::new(place, 2, ORANGE_INK.filled());
        let data = core.slices.iter().map(|slice| dot((KYR * slice.age, slice.d18o)));
        let series = panel.0.draw_series(data)?.label("measurements, at the core's own ages");
        series.legend(|(x, y)| Circle::new((x + 10, y), 2, ORANGE_INK.filled()));
        panel.legend(SeriesLabelPosition::UpperLeft)
    })
}

/// Each free parameter's histogram, with its prior's density and its published value.
pub fn parameters(fit: &Fit, parameters: &[Parameter]) -> Drawn<String> {
    const BINS: usize = 20;
    let free: Vec<_> =
        parameters.iter().filter_map(|parameter| Some((parameter, parameter.prior?))).collect();
    let rows = free.len().div_ceil(4);
    figure((1600, 280 * rows as u32), |area| {
        for (index, (area, (parameter, prior))) in
            area.split_evenly((rows, 4)).iter().zip(&free).enumerate()
        {
            let draws = || fit.draws.iter().map(|draw| draw[index]);
            let [low, _, high] = band(draws());
            let power =
                if high - low < 0.01 { -(high - low).max(1e-9).log10().floor() } else { 0.0 };
            let unit = 10.0_f64.powf(power);
            let range = extent(draws().chain([parameter.value]).map(|x| unit * x));
            let (start, width, mut heights) =
                (range.start, (range.end - range.start) / BINS as f64, [0.0; BINS]);
            draws().for_each(|x| {
                heights[((unit * x - start) / width) as usize] +=
                    1.0 / (width * fit.draws.len() as f64)
            });
            let top = 1.1 * heights.into_iter().fold(0.0, f64::max);
            let title = if power > 0.0 {
                format!("{} × 1e{power}", parameter.name)
            } else {
                parameter.name.into()
            };
            let mut panel = Panel::new(area, &title, [("", range), ("", 0.0..top)])?;
            let edge = |bin: usize| start + width * bin as f64;
            let bar = |bin| {
                Rectangle::new(
                    [(edge(bin), 0.0), (edge(bin + 1), heights[bin])],
                    BLUE_INK.mix(0.5).filled(),
                )
            };
            panel.0.draw_series((0..BINS).map(bar))?;
            let places = (0..=3 * BINS).map(|step| start + width * step as f64 / 3.0);
            panel.line(
                "prior",
                BLACK,
                places.map(|x| (x, prior.log_density(x / unit).exp() / unit)).collect(),
            )?;
            panel.line(
                "published",
                ORANGE_INK,
                vec![(unit * parameter.value, 0.0), (unit * parameter.value, top)],
            )?;
            if index == 0 {
                panel.legend(SeriesLabelPosition::UpperLeft)?;
            }
        }
        Ok(())
    })
}
