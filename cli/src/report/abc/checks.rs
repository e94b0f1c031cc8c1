//! A section for each check. One that was not made is empty.

use crate::abc::Found;
use crate::plot::{self, Ink, Key, Mark, Panel, Scale};
use crate::report::page::{Figure, Section, Table};
use crate::report::{percent, span};
use crate::table::Csv;
use anyhow::Result;

/// The most panels in a figure. Its table has them all.
const PANELS: usize = 60;

/// One row of some columns of this width, without the values that are not finite.
fn row(values: &[f64], at: usize, width: usize) -> Vec<f64> {
    values.iter().skip(at).step_by(width).copied().filter(|value| value.is_finite()).collect()
}

/// A histogram, with a line at the observed value.
fn against(title: &str, axis: &str, values: &[f64], observed: f64) -> Panel {
    let histogram = Mark::histogram(Ink::Blue, &Scale::Linear, values);
    let top = match &histogram {
        Mark::Columns(_, columns) => columns.iter().map(|column| column.1).fold(0.0, f64::max),
        _ => 1.0,
    };
    let line = Mark::Line(Ink::Orange, vec![(observed, 0.0), (observed, top)]);
    Panel::new(&plot::shortened(title), axis, "share").with(histogram).with(line)
}

fn keyed(caption: &str, panels: &[Panel], blue: &str) -> Result<Figure> {
    let key = Key::of([(Ink::Blue, blue), (Ink::Orange, "observed")]);
    Ok(Figure::panels(caption, &panels[..panels.len().min(PANELS)])?.key(key))
}

fn columns(names: &[String], values: &[f64]) -> Csv {
    let mut csv = Csv::with_header(names);
    values.chunks(names.len()).for_each(|run| csv.numbers(run.iter().copied()).end_row());
    csv
}

pub fn predictive(found: &Found) -> Result<Section> {
    let mut section = Section::new("Posterior predictive");
    let Some(it) = &found.predictive else { return Ok(section) };
    let mut table = Table::new(["Summary", "Observed", "Median", "95% interval", "Runs below"]);
    let mut csv = Csv::with_header("output observed q2.5 q25 median q75 q97.5 below".split(' '));
    let mut panels = Vec::new();
    for (at, (name, band)) in found.outputs.iter().zip(&it.bands).enumerate() {
        let (observed, interval) = (found.observed[at], span([band.lower, band.upper]));
        table.row([
            name.as_str().into(),
            observed.into(),
            band.median.into(),
            interval.into(),
            percent(band.below).into(),
        ]);
        csv.text(name).numbers([observed, band.lower, band.lower_quartile, band.median]);
        csv.numbers([band.upper_quartile, band.upper, band.below]).end_row();
        panels.push(against(name, "", &row(&it.simulated, at, it.bands.len()), observed));
    }
    let figure =
        keyed("The summaries of fresh runs at the posterior's draws.", &panels, "simulated")?;
    section.text(found.verdict(&it.check)).table(table).data("predictive", csv);
    section.figure("predicted", columns(&found.outputs, &it.simulated), figure);
    Ok(section)
}

pub fn tolerance(found: &Found) -> Result<Section> {
    let mut section = Section::new("Tolerance");
    let Some(it) = &found.curve else { return Ok(section) };
    let names = found.choice.as_ref().map_or(&found.inputs, |choice| &choice.models);
    let (mut csv, mut panels) = (Csv::with_header(["name", "tolerance", "mean", "sd"]), Vec::new());
    for (at, name) in names.iter().enumerate() {
        let mut curve = Vec::new();
        for (level, &tolerance) in it.tolerances.iter().enumerate().rev() {
            let [mean, sd] = [&it.means, &it.sds].map(|all| all[level * names.len() + at]);
            csv.text(name).numbers([tolerance, mean, sd]).end_row();
            let sd = if found.choice.is_some() { 0.0 } else { sd };
            curve.extend(
                (tolerance + mean + sd)
                    .is_finite()
                    .then_some((tolerance, [mean, mean - sd, mean + sd])),
            );
        }
        let up = if found.choice.is_some() { "probability" } else { "mean ± sd" };
        panels.push(Panel::new(&plot::shortened(name), "tolerance", up).with(Mark::Curve(curve)));
    }
    let caption = "The answer from all the draws, and from the closest half, quarter and eighth. \
                   It is level once the tolerance is small enough.";
    panels.truncate(PANELS);
    section.text(found.verdict(&it.check)).figure(
        "tolerance",
        csv,
        Figure::panels(caption, &panels)?,
    );
    Ok(section)
}

pub fn coverage(found: &Found) -> Result<Section> {
    let mut section = Section::new("Coverage");
    let Some(it) = &found.coverage else { return Ok(section) };
    let panel = |(at, name): (usize, &String)| {
        let mut ranks = row(&it.ranks, at, found.inputs.len());
        ranks.sort_by(f64::total_cmp);
        let shares = (0..ranks.len()).map(|place| (place as f64 + 0.5) / ranks.len() as f64);
        let line = Mark::Line(Ink::Blue, ranks.iter().copied().zip(shares).collect());
        let panel = Panel::new(&plot::shortened(name), "rank of the true value", "share below");
        panel.reaching(&[0.0, 1.0]).spanning(&[0.0, 1.0]).with(Mark::Diagonal).with(line)
    };
    let panels = Vec::from_iter(found.inputs.iter().enumerate().take(PANELS).map(panel));
    let caption =
        "Runs near the data each stood in for it. A calibrated posterior follows the diagonal.";
    section.text(found.verdict(&it.check));
    section.figure(
        "coverage",
        columns(&found.inputs, &it.ranks),
        Figure::panels(caption, &panels)?,
    );
    Ok(section)
}

pub fn fit(found: &Found) -> Result<Section> {
    let mut section = Section::new("Goodness of fit");
    let (mut csv, mut panels) = (Csv::with_header(["model", "observed", "simulated"]), Vec::new());
    for (at, it) in found.fits.iter().enumerate() {
        let name = found.choice.as_ref().map_or("The model", |choice| &choice.models[at]);
        section.text(
            found.choice.as_ref().map_or(it.check.to_string(), |_| format!("{name}: {}", it.check)),
        );
        it.null
            .iter()
            .for_each(|&value| csv.text(name).numbers([it.check.statistic, value]).end_row());
        if !it.null.is_empty() {
            panels.push(against(name, "distance", &it.null, it.check.statistic));
        }
    }
    if !panels.is_empty() {
        let caption = "The mean distance to the nearest runs, from the data and from other runs.";
        section.figure("fit", csv, keyed(caption, &panels, "runs")?);
    }
    Ok(section)
}
