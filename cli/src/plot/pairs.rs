//! A square of small panels, one for each pair of some variables.

use super::axis::{Axis, Scale};
use super::mark::{FONT, Mark};
use super::{Area, cut, picture};
use anyhow::Result;
use plotters::coord::ranged1d::Ranged;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The width that the panels share, the least and most for each, and the gap between them.
const WIDTH: i32 = 1080;
const SIDES: [i32; 2] = [112, 300];
const GAP: i32 = 8;
/// The width of a letter in a label.
const LETTER: i32 = 7;
/// The room below the panels.
const FOOT: i32 = 46;
/// The points that all the panels may show, in one ink.
const POINTS: usize = 12_000;

pub struct Variable {
    name: String,
    axis: Axis,
}

impl Variable {
    /// Its axis just spans these values.
    pub fn new(name: &str, scale: &Scale, values: &[f64]) -> Self {
        Self { name: name.into(), axis: Axis::around(scale, values.iter().copied(), 0.0) }
    }

    /// Those whose labels fit within a panel of this size, and keep clear of each other.
    fn ticks(&self, side: i32) -> Vec<f64> {
        let fitting = |most| {
            let (mut ticks, mut taken) = (self.axis.ticks(most), -LETTER - GAP / 2);
            ticks.retain(|tick| {
                let at = self.axis.map(tick, (0, side));
                let half = LETTER * self.axis.label(*tick).len() as i32 / 2;
                let fits = at - half >= taken + LETTER && at + half <= side + GAP / 2;
                let fits = fits && (LETTER / 2..=side - LETTER / 2).contains(&at);
                taken = if fits { at + half } else { taken };
                fits
            });
            ticks
        };
        let enough = [4, 7, 12].map(|most| fitting(most.max(side as usize / 50)));
        enough.iter().find(|ticks| ticks.len() > 1).unwrap_or(&enough[2]).clone()
    }
}

/// `marks(across, up)` fills the panel of two variables, or leaves it out by giving nothing. Where
/// the two are the same, heights are the marks' own, as for a histogram.
pub fn pairs(variables: &[Variable], marks: &dyn Fn(usize, usize) -> Vec<Mark>) -> Result<String> {
    let count = variables.len() as i32;
    let side = (WIDTH / count.max(1) - GAP).clamp(SIDES[0], SIDES[1]);
    let labels =
        variables.iter().flat_map(|it| it.ticks(side).into_iter().map(|tick| it.axis.label(tick)));
    let left = 32 + LETTER * labels.map(|label| label.len()).max().unwrap_or(1) as i32;
    let (pitch, most) = (side + GAP, (POINTS / variables.len().pow(2).max(1)).clamp(100, 1500));
    let foot = count * pitch;
    picture(((left + foot + GAP) as u32, (foot + FOOT) as u32), |area| {
        let style = |size, along| TextStyle::from((FONT, size)).pos(Pos::new(along, VPos::Center));
        for ((row, variable), at) in variables.iter().enumerate().zip((0..).step_by(pitch as usize))
        {
            let (top, start, mut has_pairs) = (GAP + at, left + at, false);
            for (column, other) in variables.iter().enumerate() {
                let (marks, corner) = (marks(column, row), (left + column as i32 * pitch, top));
                let up = Some(&variable.axis).filter(|_| column != row);
                has_pairs |= up.is_some() && !marks.is_empty();
                cell(&area.clone().shrink(corner, (side, side)), &marks, &other.axis, up, most)?;
            }
            let Variable { name, axis } = variable;
            for tick in variable.ticks(side) {
                let (x, y) =
                    (axis.map(&tick, (start, start + side)), axis.map(&tick, (top + side, top)));
                area.draw(&PathElement::new([(x, foot), (x, foot + 4)], BLACK))?;
                area.draw_text(&axis.label(tick), &style(14, HPos::Center), (x, foot + 13))?;
                if has_pairs {
                    area.draw(&PathElement::new([(left - 4, y), (left, y)], BLACK))?;
                    area.draw_text(&axis.label(tick), &style(14, HPos::Right), (left - 6, y))?;
                }
            }
            let (name, mut bold) = (cut(name, side as usize / 9), style(16, HPos::Center));
            bold.font = bold.font.style(FontStyle::Bold);
            area.draw_text(&name, &bold, (start + side / 2, foot + 34))?;
            area.draw_text(&name, &bold, (start + side / 2, top + 12))?;
            if has_pairs {
                area.draw_text(
                    &name,
                    &bold.transform(FontTransform::Rotate270),
                    (10, top + side / 2),
                )?;
            }
        }
        Ok(())
    })
}

fn cell(
    area: &Area<'_>,
    marks: &[Mark],
    across: &Axis,
    up: Option<&Axis>,
    most: usize,
) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    // The top of a histogram is kept clear for the variable's name.
    let heights = marks.iter().flat_map(Mark::extent).map(|(_, y)| 1.3 * y);
    let up = up.cloned().unwrap_or_else(|| Axis::around(&Scale::Linear, heights, 0.0));
    let mut chart = ChartBuilder::on(area).build_cartesian_2d(across.clone(), up.clone())?;
    let corners = [(across.low, up.high), (across.high, up.low)];
    let axes = [across.clone(), up];
    marks.iter().try_for_each(|mark| mark.render(&mut chart, &axes, most))?;
    chart.draw_series([Rectangle::new(corners, BLACK.mix(0.3))])?;
    Ok(())
}
