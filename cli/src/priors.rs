//! The inputs' ranges or priors, from options and TOML files.

use crate::console::{list, note, quoted, rounded, warning};
use crate::model::Model;
use crate::names;
use crate::study::{Document, Input};
use anyhow::{Context, Result, ensure};
use emuq::dist::{Dist, Family};
use std::path::{Path, PathBuf};

const FAMILIES: [(&str, Family, &str); 12] = [
    ("range", Family::Uniform, "lower, upper"),
    ("uniform", Family::Uniform, "lower, upper"),
    ("log_uniform", Family::LogUniform, "lower, upper"),
    ("discrete_uniform", Family::DiscreteUniform, "lower, upper"),
    ("normal", Family::Normal, "mean, sd"),
    ("truncated_normal", Family::TruncatedNormal, "mean, sd, lower, upper"),
    ("log_normal", Family::LogNormal, "meanlog, sdlog"),
    ("exponential", Family::Exponential, "rate"),
    ("gamma", Family::Gamma, "shape, rate"),
    ("inverse_gamma", Family::InverseGamma, "shape, scale"),
    ("beta", Family::Beta, "shape1, shape2"),
    ("student_t", Family::StudentT, "df, location, scale"),
];

/// A prior with more than this beyond the runs gets a warning.
const MOST_OUTSIDE: f64 = 0.2;

#[derive(clap::Args)]
#[group(id = "all_priors")]
#[command(next_help_heading = "Priors")]
pub struct Options {
    /// An input's range or prior: rain=0:2, k=log_uniform:1e-3:1, t=normal:20:3; may be repeated
    ///
    /// The families are uniform, log_uniform and discrete_uniform (lower:upper), normal (mean:sd),
    /// truncated_normal (mean:sd:lower:upper), log_normal (meanlog:sdlog), exponential (rate),
    /// gamma (shape:rate), inverse_gamma (shape:scale), beta (shape1:shape2) and student_t
    /// (df:location:scale).
    #[arg(short, long, value_name = "NAME=PRIOR", value_parser = parse, verbatim_doc_comment)]
    prior: Vec<(String, Dist)>,
    /// A TOML file whose [inputs] has lines such as rain = { range = [0, 2] }
    #[arg(long, value_name = "FILE")]
    pub priors: Option<PathBuf>,
}

pub fn families() -> [&'static str; FAMILIES.len()] {
    FAMILIES.map(|family| family.0)
}

pub fn build(family: &str, values: &[f64]) -> Result<Dist> {
    let found = names::find(&families(), &[family.replace('-', "_")], "kind of prior")?;
    let (name, family, parameters) = FAMILIES[found[0]];
    let (given, needed) = (values.len(), parameters.split(',').count());
    ensure!(given == needed, "{name} takes {needed} numbers ({parameters}), but has {given}");
    Ok(Dist::new(family, values)?)
}

fn parse(option: &str) -> Result<(String, Dist)> {
    let (name, prior) = option.rsplit_once('=').context("write NAME=LOW:HIGH, as in rain=0:2")?;
    let named = prior.split_once(':').filter(|(first, _)| first.starts_with(char::is_alphabetic));
    let (family, values) = named.unwrap_or(("range", prior));
    Ok((names::parse(name)?, build(family, &numbers(values)?)?))
}

/// Reads numbers with colons between them.
pub fn numbers(list: &str) -> Result<Vec<f64>> {
    let number = |text: &str| {
        text.trim().parse().ok().with_context(|| format!("{} is not a number", quoted(text)))
    };
    list.split(':').map(number).collect()
}

fn read(path: &Path) -> Result<Vec<(String, Dist)>> {
    let document = Document::read(path)?;
    let prior = |entry| Input::read(entry).map(|input| (input.name, input.prior));
    document.root().section("inputs")?.iter().map(prior).collect()
}

impl Options {
    /// The names and priors that were given. An option replaces the file's entry for its input.
    pub fn given(&self) -> Result<(Vec<String>, Vec<Dist>)> {
        let mut priors = self.priors.as_deref().map(read).transpose()?.unwrap_or_default();
        for (at, (name, dist)) in self.prior.iter().enumerate() {
            let repeated = self.prior[..at].iter().any(|earlier| earlier.0 == *name);
            ensure!(!repeated, "--prior gives {name} twice");
            match priors.iter_mut().find(|prior| prior.0 == *name) {
                Some(prior) => prior.1 = *dist,
                None => priors.push((name.clone(), *dist)),
            }
        }
        Ok(priors.into_iter().unzip())
    }

    /// A prior for each of a model's inputs: uniform over its runs, unless one was given.
    pub fn for_model(&self, model: &Model) -> Result<Vec<Dist>> {
        let ((names, given), emulator) = (self.given()?, model.emulator()?);
        let places = names::find(&model.inputs, &names, "input of the model")?;
        let (mut priors, mut assumed) = (Vec::new(), Vec::new());
        for (input, name) in model.inputs.iter().enumerate() {
            let (lower, upper) = (emulator.range().0[input], emulator.range().1[input]);
            let range = format!("{} to {}", rounded(lower), rounded(upper));
            if let Some(at) = places.iter().position(|&place| place == input) {
                let inside = given[at].cdf(upper) - given[at].cdf(lower.next_down());
                if inside < 1.0 - MOST_OUTSIDE {
                    let outside = 100.0 * (1.0 - inside);
                    warning!("{outside:.0}% of the prior of {name} is outside its runs, {range}");
                }
                priors.push(given[at]);
            } else {
                // An input that never varied still needs some width.
                priors.push(Dist::uniform(lower, upper.max(lower.next_up()))?);
                assumed.push(format!("{name} {range}"));
            }
        }
        if !assumed.is_empty() {
            note!("taken as uniform over the runs: {}", list(assumed.iter()));
        }
        Ok(priors)
    }
}
