//! ABC from a table of finished runs.

use super::{ADJUSTMENTS, Choice, Coverage, Curve, DISTANCES, Fit, Found, Predictive, observed};
use crate::console::{list, note, progress};
use crate::table::{self, Pieces, Table as Rows};
use crate::work::memory;
use crate::{names, priors};
use anyhow::{Context, Result, ensure};
use emuq::Workspace;
use emuq::abc::summaries::Scaling;
use emuq::abc::table::{self as method, Keep, MAX_MODELS, Shape, Table, Verdict};
use emuq::abc::{Adjustment, Distance};
use emuq::dist::Marginal;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const SCALINGS: [(&str, Scaling); 4] = [
    ("none", Scaling::None),
    ("robust", Scaling::Robust),
    ("mahalanobis", Scaling::Mahalanobis),
    ("learned", Scaling::Learned),
];
/// The most draws, unless the user says how many.
const USUAL_DRAWS: usize = 2000;

fn one_of<T: Copy>(choices: &[(&str, T)], word: &str) -> Result<T> {
    let known = Vec::from_iter(choices.iter().map(|choice| choice.0));
    Ok(choices[names::find(&known, &[word.into()], "choice")?[0]].1)
}

#[derive(clap::Args)]
#[group(id = "from_table")]
#[command(next_help_heading = "From a table")]
pub struct Options {
    /// An observed summary, such as mean=1.8; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = observed::parse)]
    observe: Vec<(String, f64)>,
    /// A table of the observed summaries: one row, or the columns output and value
    #[arg(long, value_name = "FILE")]
    pub observations: Option<PathBuf>,
    /// The parameters' columns [default: those with priors, or else all that are not observed]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    inputs: Vec<String>,
    /// Choose among the models that this column names, in place of finding parameters
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["inputs", "adjust", "prior", "priors"])]
    model: Option<String>,
    /// A model's prior weight; may be repeated [default: 1]
    #[arg(long, value_name = "MODEL=WEIGHT", value_parser = observed::parse, requires = "model")]
    weight: Vec<(String, f64)>,
    /// Keep this many runs, or at most this many within --tolerance [default: the closest 1%]
    #[arg(short = 'n', long, value_name = "N")]
    draws: Option<usize>,
    /// Keep the runs within this distance, in the summaries' own units unless --scaling is given
    #[arg(long, value_name = "DISTANCE")]
    tolerance: Option<f64>,
    /// euclidean or max [default: euclidean]
    #[arg(long, value_name = "KIND", value_parser = |word: &str| one_of(&DISTANCES, word))]
    distance: Option<Distance>,
    /// none, robust, mahalanobis or learned [default: robust, or none with --tolerance]
    #[arg(long, value_name = "KIND", value_parser = |word: &str| one_of(&SCALINGS, word))]
    scaling: Option<Scaling>,
    /// Move the draws by regression: none, linear or ridge. Priors keep them within their bounds
    #[arg(long, value_name = "KIND", value_parser = |word: &str| one_of(&ADJUSTMENTS, word))]
    adjust: Option<Adjustment>,
    /// A table of fresh runs at an earlier result's draws, for the posterior predictive check
    #[arg(long, value_name = "FILE")]
    pub predictive: Option<PathBuf>,
    /// Breaks ties, and picks the runs that scales come from [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

/// What each column is for.
#[derive(Default)]
struct Roles {
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    model: Option<usize>,
}

/// The model that each row names. `1` and `1.0` are the same.
fn labels(rows: &Rows, column: usize) -> Result<Vec<String>> {
    let cells = rows.texts(column).into_iter().zip(&rows.columns[column].values).enumerate();
    let label = |(row, (text, value)): (usize, (String, &f64))| {
        let is_named = table::Cell::read(&text) != table::Cell::Missing;
        ensure!(is_named, "{}, line {}: the run names no model", rows.source, rows.line(row));
        Ok(if value.is_finite() { value.to_string() } else { text })
    };
    cells.map(label).collect()
}

fn list_models(pieces: &mut Pieces<'_>, column: usize) -> Result<Vec<String>> {
    let mut models = BTreeSet::new();
    pieces.read(|rows| {
        models.extend(labels(rows, column)?);
        ensure!(
            models.len() <= MAX_MODELS,
            "--model's column has over {MAX_MODELS} different values"
        );
        Ok(true)
    })?;
    ensure!(
        models.len() > 1,
        "every run is of the model {}, so there is no choice",
        list(models.iter())
    );
    Ok(Vec::from_iter(models))
}

impl Options {
    fn roles(&self, rows: &Rows, with_priors: &[String], outputs: &[String]) -> Result<Roles> {
        let outputs = rows.find(outputs)?;
        let model = self.model.clone().map(|name| rows.find(&[name])).transpose()?.map(|at| at[0]);
        let inputs = match (&self.inputs[..], with_priors) {
            _ if model.is_some() => Vec::new(),
            ([], []) => rows.possible_inputs(&outputs),
            ([], named) => rows.find(named)?,
            (patterns, _) => rows.find(&names::expand(&rows.names(), patterns, "column")?)?,
        };
        ensure!(
            model.is_some() || !inputs.is_empty(),
            "{} has no parameters; name them with --inputs",
            rows.source
        );
        if let Some(&both) = inputs.iter().chain(&model).find(|column| outputs.contains(column)) {
            anyhow::bail!("{} cannot be both observed and inferred", rows.columns[both].name);
        }
        rows.report_unused(inputs.iter().chain(&outputs).chain(&model).copied());
        Ok(Roles { inputs, outputs, model })
    }

    fn weights(&self, models: &[String]) -> Result<Vec<f64>> {
        let (named, given): (Vec<_>, Vec<_>) = self.weight.iter().cloned().unzip();
        let mut weights = vec![1.0; models.len()];
        names::find(models, &named, "model")?
            .into_iter()
            .zip(given)
            .for_each(|(at, it)| weights[at] = it);
        Ok(weights)
    }

    fn start(&self, found: &Found, models: usize) -> Result<Vec<u64>> {
        let usual = Shape::new(
            found.inputs.len().max(1),
            found.outputs.len(),
            self.draws.unwrap_or(USUAL_DRAWS),
        );
        let shape = Shape {
            models,
            scaling: self.scaling.unwrap_or(usual.scaling),
            adjustment: self.adjust.unwrap_or(usual.adjustment),
            ..usual
        };
        let options = method::Options {
            keep: match (self.tolerance, self.draws) {
                (Some(tolerance), _) => Keep::Tolerance(tolerance),
                (None, Some(_)) => Keep::Closest,
                (None, None) => Keep::Usual,
            },
            distance: self.distance.unwrap_or(Distance::Euclidean),
            seed: self.seed.unwrap_or(1),
            first_model: 0,
            scale: &[],
        };
        let priors = Vec::from_iter(
            found.priors.iter().map(|prior| prior.map_or(Marginal::FLAT, Marginal::from)),
        );
        let mut block = memory(shape.check()?.block_words())?;
        Table::init(&mut block, shape, &options, &priors, &found.observed)?;
        Ok(block)
    }
}

/// Makes every pass over the file.
fn stream(
    pieces: &mut Pieces<'_>,
    (roles, models): (&Roles, &[String]),
    found: &Found,
    table: &mut Table<'_>,
    work: &mut Workspace<'_>,
) -> Result<()> {
    let _bar = progress("reading", 0);
    loop {
        pieces.read(|rows| {
            let [mut x, y] = rows.simulations(&roles.inputs, &roles.outputs)?;
            if let Some(column) = roles.model {
                let place = |label| models.binary_search(&label).map(|at| at as f64);
                let places = labels(rows, column)?.into_iter().map(place);
                x = places
                    .collect::<Result<_, _>>()
                    .ok()
                    .context("the table changed as it was read")?;
            }
            for (at, &value) in x.iter().enumerate().take(rows.rows() * found.inputs.len()) {
                let (row, input) = (at / found.inputs.len(), at % found.inputs.len());
                let (lower, upper) =
                    found.priors[input].map_or((f64::MIN, f64::MAX), |it| it.support());
                ensure!(
                    value.is_nan() || (lower..=upper).contains(&value),
                    "{}, line {}: {} is {value}, which is outside its prior",
                    rows.source,
                    rows.line(row),
                    found.inputs[input]
                );
            }
            table.add(work, &x, &y).with_context(|| rows.source.clone())?;
            Ok(true)
        })?;
        if !table.end_pass(work)? {
            return Ok(());
        }
    }
}

pub fn analyse(
    path: &Path,
    options: &Options,
    priors: &priors::Options,
    tables: &table::Options,
) -> Result<Found> {
    let (outputs, observed) =
        observed::gather(options.observations.as_deref(), &options.observe, tables)?;
    let predictive = options.predictive.as_deref().map(|path| {
        let rows = Rows::read(path, tables, &outputs)?;
        let [_, simulated] = rows.simulations(&[], &rows.find(&outputs)?)?;
        Predictive::of(&observed, simulated).with_context(|| rows.source.clone())
    });
    let (predictive, (with_priors, dists)) = (predictive.transpose()?, priors.given()?);
    let named = names::literal(
        outputs.iter().chain(&options.inputs).chain(&with_priors).chain(&options.model),
    );
    let (mut pieces, mut roles) = (Pieces::open(path, tables, named)?, Roles::default());
    let mut found = Found { outputs, observed, predictive, ..Found::default() };
    pieces.read(|rows| {
        roles = options.roles(rows, &with_priors, &found.outputs)?;
        found.inputs = roles.inputs.iter().map(|&at| rows.columns[at].name.clone()).collect();
        Ok(false)
    })?;
    found.priors = vec![None; found.inputs.len()];
    let places = names::find(&found.inputs, &with_priors, "input")?;
    places.into_iter().zip(dists).for_each(|(at, dist)| found.priors[at] = Some(dist));
    if options.adjust.is_some_and(|it| it != Adjustment::None) && found.priors.contains(&None) {
        note!("an adjusted draw can leave its range, unless --prior gives that");
    }
    let models =
        roles.model.map(|at| list_models(&mut pieces, at)).transpose()?.unwrap_or_default();
    let weights = options.weights(&models)?;

    let mut block = options.start(&found, models.len().max(1))?;
    let mut table = Table::view(&mut block)?;
    let mut scratch = memory(table.shape().scratch_words())?;
    let work = &mut Workspace::new(&mut scratch);
    stream(&mut pieces, (&roles, &models), &found, &mut table, work)?;
    let report = table.report();
    ensure!(report.kept > 0, "{report}");
    (found.runs, found.failed, found.kept) = (report.runs, report.failed, report.kept);
    (found.tolerance, found.sentence) = (report.tolerance, report.to_string());
    if report.verdict != Verdict::Sound {
        let name = report.outside.map(|at| format!("{}: ", found.outputs[at]));
        found.faults.push(name.unwrap_or_default() + &found.sentence);
    }
    if !matches!(options.scaling, Some(Scaling::Mahalanobis | Scaling::Learned)) {
        found.scale = table.scale().into();
    }
    found.fits = (0..models.len().max(1))
        .map(|model| Fit::of(&table, work, model))
        .collect::<Result<_>>()?;
    found.curve = Some(Curve::of(&table, work)?);
    if models.is_empty() {
        found.summarise(table.draws())?;
        found.coverage = Some(Coverage::of(&table, work)?);
    } else {
        found.choice = Some(Choice::of(&table, work, models, Some(&weights))?);
    }
    Ok(found)
}
