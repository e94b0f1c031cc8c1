//! The posterior of the inputs.

use crate::calibration::{Posterior, Problem};
use crate::plot::{self, Ink, Key, Mark, Panel, Scale, Variable};
use crate::report::page::{Cell, Figure, Section, Table, Tone};
use crate::report::span;
use crate::table::Csv;
use anyhow::Result;
use emuq::diagnostics::Summary;

/// The most inputs that get a panel each, and a row of the pair plot.
const PANELS: usize = 60;
const PAIRED: usize = 9;
/// The draws in each panel of the pair plot, at most.
const POINTS: usize = 1500;

pub fn summary(problem: &Problem<'_>, posterior: &Posterior) -> Csv {
    let mut csv = Csv::with_header(["input", "mean", "sd", "q5", "median", "q95", "rhat"]);
    for (name, it) in problem.inputs.iter().zip(&posterior.summaries) {
        csv.text(name).numbers([it.mean, it.sd, it.lower, it.median, it.upper, it.rhat]).end_row();
    }
    csv
}

/// The inputs that the data narrow most, in their own order, and what a caption says of them.
fn shown(problem: &Problem<'_>, posterior: &Posterior, most: usize) -> (Vec<usize>, String) {
    let width = |&input: &usize| {
        let (prior, Summary { lower, upper, .. }) =
            (problem.priors[input], posterior.summaries[input]);
        prior.cdf(upper) - prior.cdf(lower)
    };
    let (mut inputs, all) = (Vec::from_iter(0..problem.inputs.len()), problem.inputs.len());
    inputs.sort_by(|a, b| width(a).total_cmp(&width(b)));
    inputs.truncate(most);
    inputs.sort_unstable();
    let remark = format!(" These are the {most} of the {all} inputs that are narrowed most.");
    (inputs, if most < all { remark } else { String::new() })
}

pub fn marginals(problem: &Problem<'_>, posterior: &Posterior) -> Result<Section> {
    let mut section = Section::new("Inputs");
    let mut table =
        Table::new(["Input", "Mean", "sd", "Median", "90% interval", "The prior's", "R-hat"]);
    for ((name, prior), it) in problem.inputs.iter().zip(&problem.priors).zip(&posterior.summaries)
    {
        let rhat = if it.rhat.is_nan() { String::new() } else { format!("{:.3}", it.rhat) };
        let tone = if it.rhat > 1.01 { Tone::Bad } else { Tone::Plain };
        let spans = [[it.lower, it.upper], [0.05, 0.95].map(|p| prior.quantile(p))];
        let cells = [name.as_str().into(), it.mean.into(), it.sd.into(), it.median.into()];
        table.row(
            cells.into_iter().chain(spans.map(|ends| span(ends).into())).chain([Cell(rhat, tone)]),
        );
    }
    let (mut csv, mut panels) =
        (Csv::with_header(["input", "lower", "upper", "posterior", "prior"]), Vec::new());
    let (inputs, remark) = shown(problem, posterior, PANELS);
    for input in inputs {
        let (name, prior) = (&problem.inputs[input], problem.priors[input]);
        let (scale, mut line) = (Scale::of_prior(&prior), Vec::new());
        let histogram = Mark::histogram(Ink::Blue, &scale, &posterior.values(input));
        if let Mark::Columns(_, columns) = &histogram {
            for &([lower, upper], share) in columns {
                let before = prior.cdf(upper) - prior.cdf(lower);
                csv.text(name).numbers([lower, upper, share, before]).end_row();
                line.extend([(lower, before), (upper, before)]);
            }
        }
        let panel = Panel::new(&plot::shortened(name), "", "share").scaled(scale, Scale::Linear);
        panels.push(panel.with(histogram).with(Mark::Line(Ink::Orange, line)));
    }
    let caption = format!("Each input's posterior, over the range of its draws.{remark}");
    let key = Key::of([(Ink::Blue, "posterior"), (Ink::Orange, "prior")]);
    section.table(table).data("summary", summary(problem, posterior));
    section.figure("marginals", csv, Figure::panels(caption, &panels)?.key(key));
    Ok(section)
}

pub fn pairs(problem: &Problem<'_>, posterior: &Posterior) -> Result<Section> {
    let (mut section, mut csv) = (Section::new("Draws"), Csv::with_header(&problem.inputs));
    for draw in posterior.draws.chunks_exact(problem.inputs.len()) {
        csv.numbers(draw.iter().copied()).end_row();
    }
    let (inputs, remark) = shown(problem, posterior, PAIRED);
    if inputs.len() == 1 {
        section.text("The draws have equal weights.").data("draws", csv);
        return Ok(section);
    }
    let columns = Vec::from_iter(
        inputs.iter().map(|&at| (Scale::of_prior(&problem.priors[at]), posterior.values(at))),
    );
    let variables = inputs.iter().zip(&columns);
    let variables =
        variables.map(|(&at, (scale, values))| Variable::new(&problem.inputs[at], scale, values));
    let marks = |across: usize, up: usize| {
        let [(scale, xs), (_, ys)] = [&columns[across], &columns[up]];
        // Thinning by an even step would keep to some of the runs, which take turns.
        let points = xs
            .iter()
            .copied()
            .zip(ys.iter().copied())
            .take(POINTS.min(12_000 / inputs.len().pow(2)));
        match across.cmp(&up) {
            std::cmp::Ordering::Less => vec![Mark::Points(Ink::Blue, points.collect())],
            std::cmp::Ordering::Equal => vec![Mark::histogram(Ink::Grey, scale, xs)],
            std::cmp::Ordering::Greater => Vec::new(),
        }
    };
    let caption = format!(
        "Some of the draws, which have equal weights, for each pair of inputs. A ridge shows a \
         combination that the observations leave open, and separate clouds are modes.{remark}"
    );
    section.figure("draws", csv, Figure::pairs(caption, &Vec::from_iter(variables), &marks)?);
    Ok(section)
}
