//! Posterior predictions against the observations, and the emulator's part in them.

use crate::calibration::{LEVEL, Posterior, Problem};
use crate::plot::{self, Ink, Key, Mark, Panel, Scale};
use crate::report::page::{Cell, Figure, Section, Table, Tone};
use crate::report::{percent, span};
use crate::table::Csv;
use anyhow::Result;
use emuq::calibration::{Prediction, Verdict};
use emuq::history::Goal;
use emuq::math::normal;

/// The most outputs that get a panel each, and a row of the page's table.
const PANELS: usize = 16;
const ROWS: usize = 200;

#[derive(Clone, Copy)]
pub struct Row<'p> {
    pub name: &'p str,
    goal: Goal,
    pub found: Prediction,
}

pub fn rows<'p>(problem: &'p Problem<'_>, posterior: &Posterior) -> Vec<Row<'p>> {
    let row = |(name, at): &'p (String, usize)| Row {
        name,
        goal: problem.goals[*at],
        found: posterior.predictions[*at],
    };
    problem.outputs.iter().map(row).collect()
}

/// The most worrying rows, in their own order, and what a caption says of them.
fn worst<'p>(rows: &[Row<'p>], most: usize) -> (Vec<Row<'p>>, String) {
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_by(|&a, &b| rows[a].calm().total_cmp(&rows[b].calm()));
    order.truncate(most);
    order.sort_unstable();
    let remark = format!(" These are the worst {most} of the {} outputs.", rows.len());
    (
        order.into_iter().map(|at| rows[at]).collect(),
        if most < rows.len() { remark } else { String::new() },
    )
}

impl Row<'_> {
    /// Lower is more worrying.
    pub fn calm(&self) -> f64 {
        let Prediction { tail, emulator_share, .. } = self.found;
        match self.found.verdict {
            Verdict::LeftOut => -1.0,
            Verdict::Conflicts => tail,
            Verdict::Coarse => 2.0 - emulator_share,
            Verdict::Fits | Verdict::Extrapolated => 2.0 + tail,
            Verdict::Unobserved => 4.0,
        }
    }

    fn verdict(&self) -> Cell {
        let (words, tone) = match self.found.verdict {
            Verdict::Fits => ("reproduced", Tone::Good),
            Verdict::Unobserved => ("not observed", Tone::Plain),
            Verdict::Coarse => ("coarse emulator", Tone::Caution),
            Verdict::Extrapolated => ("beyond the runs", Tone::Caution),
            Verdict::Conflicts => ("not reproduced", Tone::Bad),
            Verdict::LeftOut => ("left out", Tone::Bad),
        };
        Cell(words.into(), tone)
    }

    fn band(&self) -> [f64; 2] {
        self.goal.band(reach())
    }

    fn panel(&self) -> Panel {
        let Prediction { lower, median, upper, emulator_sd, .. } = self.found;
        let own = [-1.0, 1.0].map(|side| median + side * reach() * emulator_sd);
        let names = Scale::Named(["in all", "emulator's part"].map(String::from).into());
        let mut panel =
            Panel::new(&plot::shortened(self.name), "", "").scaled(names, Scale::Linear);
        if self.goal.is_set() {
            let limits = [self.goal.lower, self.goal.upper].into_iter().filter(|it| it.is_finite());
            panel = panel.with(Mark::Band(self.band())).with(Mark::Levels(limits.collect()));
        }
        panel
            .reaching(&[-0.5, 1.5])
            .with(Mark::Line(Ink::Blue, vec![(0.0, lower), (0.0, upper)]))
            .with(Mark::Line(Ink::Purple, vec![(1.0, own[0]), (1.0, own[1])]))
            .with(Mark::Points(Ink::Blue, vec![(0.0, median)]))
            .with(Mark::Points(Ink::Purple, vec![(1.0, median)]))
    }
}

/// The standard deviations on each side of a normal interval.
fn reach() -> f64 {
    normal::quantile(0.5 + 0.5 * LEVEL)
}

/// Every output along one axis, as suits a time series or a field.
fn profile(rows: &[Row<'_>]) -> Panel {
    let placed = || (1..).map(f64::from).zip(rows);
    let curve =
        placed().map(|(at, Row { found, .. })| (at, [found.median, found.lower, found.upper]));
    let values = placed().filter(|(_, row)| row.goal.lower == row.goal.upper);
    Panel::new("all outputs", "output", "")
        .scaled(Scale::Whole, Scale::Linear)
        .with(Mark::Curve(curve.filter(|(_, band)| !band[0].is_nan()).collect()))
        .with(Mark::Points(Ink::Orange, values.map(|(at, row)| (at, row.goal.lower)).collect()))
}

pub fn predictions(problem: &Problem<'_>, posterior: &Posterior) -> Result<Section> {
    let (mut section, rows) = (Section::new("Predictions"), rows(problem, posterior));
    let mut csv = Csv::with_header(
        "output observed_min observed_max observed_sd discrepancy mean sd q5 median q95 emulator_sd tail verdict".split(' '),
    );
    for row @ Row { name, goal, found: it } in &rows {
        let observed = [goal.lower, goal.upper, goal.sd, goal.discrepancy];
        csv.text(name).numbers(observed.map(|value| if goal.is_set() { value } else { f64::NAN }));
        csv.numbers([it.mean, it.sd, it.lower, it.median, it.upper, it.emulator_sd, it.tail]);
        csv.text(&row.verdict().0).end_row();
    }
    let mut table = Table::new([
        "Output",
        "Observed",
        "sd",
        "Discrepancy",
        "Predicted",
        "90% interval",
        "Tail probability",
        "Verdict",
    ]);
    let (listed, remark) = worst(&rows, ROWS);
    for row @ Row { name, goal, found } in &listed {
        let observed =
            [span([goal.lower, goal.upper]).into(), goal.sd.into(), goal.discrepancy.into()];
        let observed = observed.map(|cell| if goal.is_set() { cell } else { "".into() });
        let interval =
            if found.mean.is_nan() { String::new() } else { span([found.lower, found.upper]) };
        let predicted = [found.median.into(), interval.into(), found.tail.into(), row.verdict()];
        table.row([Cell::from(*name)].into_iter().chain(observed).chain(predicted));
    }
    section.text(format!(
        "What a new run would give at an input drawn from the posterior, with the emulator's \
         uncertainty. The tail probability is that of a new observation being as far out as this one.{remark}"
    ));
    let predicted = Vec::from_iter(rows.iter().copied().filter(|row| !row.found.mean.is_nan()));
    let (shown, remark) = worst(&predicted, PANELS);
    let whole = (predicted.len() > PANELS).then(|| profile(&rows));
    let panels = Vec::from_iter(whole.into_iter().chain(shown.iter().map(Row::panel)));
    let key = [
        (Ink::Orange, "observed, with its error and discrepancy"),
        (Ink::Blue, "predicted"),
        (Ink::Purple, "the emulator's uncertainty alone"),
    ];
    let figure =
        Figure::panels(format!("Each interval has a probability of 90%.{remark}"), &panels)?;
    section.table(table).figure("predictions", csv, figure.key(Key::of(key)));
    Ok(section)
}

pub fn shares(problem: &Problem<'_>, posterior: &Posterior) -> Result<Section> {
    let mut section = Section::new("The emulator's share");
    let mut csv = Csv::with_header(["output", "of_likelihood", "of_prediction"]);
    let (mut names, mut series) = (Vec::new(), [Vec::new(), Vec::new()]);
    for Row { name, found, .. } in rows(problem, posterior) {
        let shares = [found.emulator_share, (found.emulator_sd / found.sd).powi(2)];
        csv.text(name).numbers(shares).end_row();
        if !shares[0].is_nan() {
            names.push(name.to_owned());
            series.iter_mut().zip(shares).for_each(|(bars, share)| bars.push([100.0 * share; 3]));
        }
    }
    let largest = series[0].iter().map(|bar| bar[0] / 100.0).fold(0.0, f64::max);
    section.text(format!(
        "The likelihood's variance is that of the observation, the discrepancy, any noise in a run, and \
         the emulator. The emulator's share of it is at most {}. Only that part falls with more runs, \
         and they help most if they are made at some of the draws.",
        percent(largest)
    ));
    let panel = Panel::bars("", "% of the variance", &names, series.map(|bars| ("", bars)))
        .reaching(&[0.0]);
    let key = Key::of([(Ink::Blue, "in the likelihood"), (Ink::Orange, "in the prediction")]);
    let caption = "The emulator's share of each observed output's variance, over the posterior.";
    section.figure("shares", csv, Figure::panels(caption, &[panel])?.key(key));
    Ok(section)
}
