//! The posterior of the inputs.

use crate::plot::{self, Ink, Key, Mark, Panel, Scale, Variable};
use crate::report::page::{Cell, Figure, Section, Table, Tone};
use crate::report::span;
use crate::table::Csv;
use anyhow::Result;
use emuq::diagnostics::Summary;
use emuq::dist::Dist;

/// The most inputs that get a panel each, and a row of the pair plot.
const PANELS: usize = 60;
const PAIRED: usize = 9;
/// The draws in each panel of the pair plot, at most.
const POINTS: usize = 1500;

/// Equally weighted draws, of which any leading part is a fair sample.
pub struct Sample<'a> {
    pub names: &'a [String],
    /// Those that are known.
    pub priors: Vec<Option<Dist>>,
    pub draws: &'a [f64],
    pub summaries: &'a [Summary],
    /// Whether R-hat compares several runs.
    pub has_chains: bool,
}

impl Sample<'_> {
    /// One input's axis and its draws.
    fn values(&self, input: usize) -> (Scale, Vec<f64>) {
        let scale = self.priors[input].as_ref().map(Scale::of_prior).unwrap_or_default();
        (scale, self.draws.iter().skip(input).step_by(self.names.len()).copied().collect())
    }

    /// A row whose last item is R-hat, without that if it has no meaning.
    fn row<T, const N: usize>(&self, items: [T; N]) -> impl Iterator<Item = T> + use<T, N> {
        items.into_iter().take(N - usize::from(!self.has_chains))
    }
}

pub fn summary(sample: &Sample<'_>) -> Csv {
    let mut csv =
        Csv::with_header(sample.row(["input", "mean", "sd", "q5", "median", "q95", "rhat"]));
    for (name, it) in sample.names.iter().zip(sample.summaries) {
        csv.text(name)
            .numbers(sample.row([it.mean, it.sd, it.lower, it.median, it.upper, it.rhat]))
            .end_row();
    }
    csv
}

/// The inputs that the data narrow most, in their own order, and what a caption says of them.
fn shown(sample: &Sample<'_>, most: usize) -> (Vec<usize>, String) {
    let width = |&input: &usize| {
        let (prior, Summary { lower, upper, .. }) = (sample.priors[input], sample.summaries[input]);
        prior.map_or(1.0, |prior| prior.cdf(upper) - prior.cdf(lower))
    };
    let (mut inputs, all) = (Vec::from_iter(0..sample.names.len()), sample.names.len());
    inputs.sort_by(|a, b| width(a).total_cmp(&width(b)));
    inputs.truncate(most);
    inputs.sort_unstable();
    let remark = format!(" These are the {most} of the {all} inputs that are narrowed most.");
    (inputs, if most < all { remark } else { String::new() })
}

pub fn marginals(sample: &Sample<'_>) -> Result<Section> {
    let mut section = Section::new("Inputs");
    let mut table = Table::new(sample.row([
        "Input",
        "Mean",
        "sd",
        "Median",
        "90% interval",
        "The prior's",
        "R-hat",
    ]));
    for ((name, prior), it) in sample.names.iter().zip(&sample.priors).zip(sample.summaries) {
        let rhat = if it.rhat.is_nan() { String::new() } else { format!("{:.3}", it.rhat) };
        let tone = if it.rhat > 1.01 { Tone::Bad } else { Tone::Plain };
        let before = prior.map(|prior| span([0.05, 0.95].map(|p| prior.quantile(p))));
        table.row(sample.row([
            name.as_str().into(),
            it.mean.into(),
            it.sd.into(),
            it.median.into(),
            span([it.lower, it.upper]).into(),
            before.unwrap_or_default().into(),
            Cell(rhat, tone),
        ]));
    }
    let (mut csv, mut panels) =
        (Csv::with_header(["input", "lower", "upper", "posterior", "prior"]), Vec::new());
    let (inputs, remark) = shown(sample, PANELS);
    for input in inputs {
        let (name, prior) = (&sample.names[input], sample.priors[input]);
        let ((scale, values), mut line) = (sample.values(input), Vec::new());
        let histogram = Mark::histogram(Ink::Blue, &scale, &values);
        if let Mark::Columns(_, columns) = &histogram {
            for &([lower, upper], share) in columns {
                let before = prior.map_or(f64::NAN, |it| it.cdf(upper) - it.cdf(lower));
                csv.text(name).numbers([lower, upper, share, before]).end_row();
                line.extend(prior.iter().flat_map(|_| [(lower, before), (upper, before)]));
            }
        }
        let panel = Panel::new(&plot::shortened(name), "", "share").scaled(scale, Scale::Linear);
        panels.push(panel.with(histogram).with(Mark::Line(Ink::Orange, line)));
    }
    let caption = format!("Each input's posterior, over the range of its draws.{remark}");
    let key = [(Ink::Blue, "posterior"), (Ink::Orange, "prior")].into_iter();
    let key = Key::of(key.take(1 + usize::from(sample.priors.iter().any(Option::is_some))));
    section.table(table).data("summary", summary(sample));
    section.figure("marginals", csv, Figure::panels(caption, &panels)?.key(key));
    Ok(section)
}

pub fn pairs(sample: &Sample<'_>) -> Result<Section> {
    let (mut section, mut csv) = (Section::new("Draws"), Csv::with_header(sample.names));
    for draw in sample.draws.chunks_exact(sample.names.len()) {
        csv.numbers(draw.iter().copied()).end_row();
    }
    let (inputs, remark) = shown(sample, PAIRED);
    if inputs.len() == 1 {
        section.text("The draws have equal weights.").data("draws", csv);
        return Ok(section);
    }
    let columns = Vec::from_iter(inputs.iter().map(|&at| sample.values(at)));
    let variables = inputs.iter().zip(&columns);
    let variables =
        variables.map(|(&at, (scale, values))| Variable::new(&sample.names[at], scale, values));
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
