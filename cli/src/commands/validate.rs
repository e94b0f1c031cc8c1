//! `emuq validate`.

use crate::console::{note, rounded};
use crate::files::Guard;
use crate::model::{Model, Naming, Piece};
use crate::plot::{self, Ink, Mark, Panel};
use crate::table::{self, Csv, Runs, Table};
use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::math::normal;
use emuq::validation::{self, Options, Pivoted, Predictions, Report, USUAL_PIVOTS, Verdict};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  emuq validate model.emuq                             predict each run from the others
  emuq validate model.emuq held-out.csv --plot checks.svg
  emuq validate model.emuq held-out.csv --csv --check

A sound emulator's output is failed about one time in twenty.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An emulator, from `emuq fit` or saved in any language
    model: PathBuf,
    /// A table of runs that it has not seen [default: leave out each of its own in turn]
    #[arg(value_name = "RUNS")]
    table: Option<PathBuf>,
    /// The probability of each interval
    #[arg(long, value_name = "P", default_value_t = 0.95, value_parser = super::probability)]
    level: f64,
    /// Give the figures as CSV, in place of sentences
    #[arg(long)]
    csv: bool,
    /// Exit with code 3 unless every output is valid
    #[arg(long)]
    check: bool,
    /// Draw the predictions and their errors, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Write each run's prediction and score, as CSV
    #[arg(long, value_name = "FILE")]
    details: Option<PathBuf>,
    /// Where to write the verdicts
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    naming: Naming,
    #[command(flatten)]
    tables: table::Options,
}

/// One run of one output.
struct Checked {
    /// From 1: its row in the table, or its place among the emulator's runs.
    run: usize,
    observed: f64,
    mean: f64,
    interval: [f64; 2],
    score: f64,
}

struct Finding<'m> {
    name: &'m str,
    report: Report,
    runs: Vec<Checked>,
    pivoted: Vec<f64>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut guard = Guard::new([Some(&arguments.model), arguments.table.as_ref()])?;
    let destination = guard.text(&arguments.out)?;
    let plot = guard.optional(arguments.plot.as_ref())?;
    let details = guard.optional(arguments.details.as_ref())?;
    let model = Model::open(&arguments.model, &arguments.naming)?;
    let runs =
        arguments.table.as_ref().map(|path| read_runs(path, arguments, &model)).transpose()?;
    let options = Options { level: arguments.level, ..Options::default() };
    let findings = model.each_piece("validating", |piece| check(piece, &options, runs.as_ref()))?;

    if let Some(plot) = plot {
        plot.write(&plot::draw(findings.iter().map(|it| it.panels(arguments.level)))?)?;
    }
    if let Some(details) = details {
        details.write(&each_run(&findings))?;
    }
    let written =
        destination.write(&if arguments.csv { figures(&findings) } else { verdicts(&findings) });
    if arguments.check && findings.iter().any(|it| it.report.verdict != Verdict::Valid) {
        return Ok(super::FAULT.into());
    }
    written.map(|()| ExitCode::SUCCESS)
}

fn read_runs(path: &Path, arguments: &Arguments, model: &Model) -> Result<Runs> {
    let wanted = [&model.inputs[..], &model.outputs].concat();
    let table = Table::read(path, &arguments.tables, &wanted)?;
    let outputs = table.find(&model.outputs).inspect_err(|_| {
        note!("--outputs chooses the model's outputs, or names them if it has no names");
    })?;
    table.runs(&model.input_columns(&table, &outputs)?, &outputs, true)
}

fn check<'m>(
    piece: &Piece<'m>,
    options: &Options,
    held: Option<&Runs>,
) -> Result<Vec<Finding<'m>>> {
    let (emulator, outputs) = (&*piece.emulator, piece.emulator.outputs());
    let n = held.map_or(emulator.runs(), |runs| runs.rows.len());
    let mut values = memory(5 * n * outputs)?;
    let mut arrays = values.chunks_exact_mut(n * outputs);
    let [y, mean, lower, upper, scores] = [(); 5].map(|()| arrays.next().unwrap_or_default());
    let pivots = if held.is_some() { USUAL_PIVOTS.min(n) } else { 0 };
    let (mut errors, mut order) = (memory(pivots * outputs)?, memory(pivots * outputs)?);
    let (out, mut reports) = (Predictions { mean, lower, upper, scores }, Vec::new());
    let keep = |report| reports.push(report);
    if let Some(runs) = held {
        y.fill(f64::NAN);
        for (own, all) in y.chunks_exact_mut(outputs).zip(runs.y.chunks_exact(runs.outputs)) {
            let given = piece.outputs.iter().zip(&all[piece.first..]);
            given.for_each(|(&(_, place), &value)| own[place] = value);
        }
        let pivoted = Pivoted { errors: &mut errors, order: &mut order };
        with_scratch(validation::hold_out_words(emulator, n, pivots), |work| {
            validation::hold_out(emulator, work, options, (&runs.x, y), out, pivoted, keep)
        })?;
    } else {
        with_scratch(emulator.scratch_words(), |work| {
            validation::leave_one_out(emulator, work, options, y, out, keep)
        })?;
    }
    let finding = |&(name, place): &(&'m str, usize)| {
        let places = (0..n).map(|run| (run, run * outputs + place));
        let runs = places.filter(|&(_, at)| !y[at].is_nan()).map(|(run, at)| Checked {
            run: 1 + held.map_or(run, |runs| runs.rows[run]),
            observed: y[at],
            mean: mean[at],
            interval: [lower[at], upper[at]],
            score: scores[at],
        });
        let report: Report = reports[place];
        let pivoted = errors[place * pivots..][..report.pivots].to_vec();
        Finding { name, report, runs: runs.collect(), pivoted }
    };
    Ok(piece.outputs.iter().map(finding).collect())
}

fn verdicts(findings: &[Finding<'_>]) -> Vec<u8> {
    let line = |Finding { name, report, .. }: &Finding<'_>| {
        format!("{name}: {report} The root mean square error is {}.\n", rounded(report.rmse))
    };
    findings.iter().map(line).collect::<String>().into_bytes()
}

fn verdict(report: &Report) -> String {
    format!("{:?}", report.verdict).to_lowercase()
}

fn figures(findings: &[Finding<'_>]) -> Vec<u8> {
    let header = "output verdict runs rmse explained coverage score_mean score_rms \
                  mahalanobis mahalanobis_lower mahalanobis_upper";
    let mut csv = Csv::with_header(header.split(' '));
    for Finding { name, report: it, .. } in findings {
        let joint = [it.mahalanobis, it.mahalanobis_lower, it.mahalanobis_upper];
        csv.text(name).text(&verdict(it)).numbers([it.runs as f64, it.rmse, it.explained]);
        csv.numbers([it.coverage, it.score_mean, it.score_rms]);
        csv.numbers(if it.pivots > 0 { joint } else { [f64::NAN; 3] }).end_row();
    }
    csv.into_bytes()
}

fn each_run(findings: &[Finding<'_>]) -> Vec<u8> {
    let mut csv = Csv::with_header("output run observed mean lower upper score".split(' '));
    for Finding { name, runs, .. } in findings {
        for &Checked { run, observed, mean, interval: [lower, upper], score } in runs {
            csv.text(name).numbers([run as f64, observed, mean, lower, upper, score]).end_row();
        }
    }
    csv.into_bytes()
}

impl Finding<'_> {
    fn panels(&self, level: f64) -> Vec<Panel> {
        let (reach, runs) = (normal::quantile(0.5 + 0.5 * level), || self.runs.iter());
        let mut ordered: Vec<_> = runs().map(|run| run.score).collect();
        ordered.sort_by(f64::total_cmp);
        let rank = |at: usize| normal::quantile((at as f64 + 0.5) / ordered.len() as f64);
        let ranked = ordered.iter().enumerate().map(|(at, &score)| (rank(at), score));
        let limits = || Mark::Levels(vec![-reach, 0.0, reach]);
        let title = format!("{}: {}", plot::shortened(self.name), verdict(&self.report));
        let mut panels = vec![
            Panel::new(&title, "simulator", &format!("emulator, with {}", plot::interval(level)))
                .with(Mark::Diagonal)
                .with(Mark::Intervals(runs().map(|run| (run.observed, run.interval)).collect()))
                .with(Mark::Points(
                    Ink::Blue,
                    runs().map(|run| (run.observed, run.mean)).collect(),
                )),
            Panel::new("standardised errors", "emulator", "score")
                .with(limits())
                .with(Mark::Points(Ink::Blue, runs().map(|run| (run.mean, run.score)).collect())),
            Panel::new("normal quantile plot", "expected score", "score")
                .with(Mark::Diagonal)
                .with(Mark::Points(Ink::Blue, ranked.collect())),
        ];
        if !self.pivoted.is_empty() {
            let errors = (1..).map(f64::from).zip(self.pivoted.iter().copied());
            let panel = Panel::new("pivoted-Cholesky errors", "pivot", "error");
            panels.push(panel.with(limits()).with(Mark::Points(Ink::Blue, errors.collect())));
        }
        panels
    }
}
