//! The command line.

use crate::case_study::Outcome;
use crate::model::{Ages, Model};
use crate::sediment::PUBLISHED_STEP;
use std::{num::NonZero, path::PathBuf, str::FromStr};

const USAGE: &str = "usage: glacial_cycles [--published] [--model NAME] [--ages tuned|inferred] \
[--part models|orbit|simulated] [--core FILE] [--slices N] [--step YEARS] \
[--population N] [--particles N] \
[--mixing X] [--seed N] [--threads N] [--checkpoints] [FOLDER]";

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Models,
    Orbit,
    Simulated,
}

pub struct Settings {
    /// The one model to fit, in place of the comparisons.
    pub model: Option<Model>,
    pub ages: Vec<Ages>,
    pub parts: Vec<Part>,
    pub core: Option<PathBuf>,
    /// The youngest slices that are used.
    pub slices: usize,
    /// In years.
    pub step: f64,
    pub population: usize,
    pub particles: usize,
    pub mixing: f64,
    pub seed: u64,
    pub threads: usize,
    pub checkpoints: bool,
    pub folder: PathBuf,
}

impl Settings {
    /// Later words override earlier ones.
    pub fn read(mut words: impl Iterator<Item = String>) -> Outcome<Self> {
        let mut settings = Self {
            model: None,
            ages: vec![Ages::Tuned, Ages::Inferred],
            parts: vec![Part::Models, Part::Orbit, Part::Simulated],
            core: None,
            slices: 80,
            step: 300.0,
            population: 250,
            particles: 64,
            mixing: 0.5,
            seed: 1,
            threads: std::thread::available_parallelism()?.get(),
            checkpoints: false,
            folder: "build/glacial_cycles".into(),
        };
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("{word} needs a value"));
            match word.as_str() {
                "--published" => {
                    (settings.slices, settings.population, settings.particles) =
                        (usize::MAX, 1000, 1000);
                    (settings.step, settings.mixing, settings.checkpoints) =
                        (PUBLISHED_STEP, 1.0, true);
                }
                "--model" => {
                    let models = Model::all(Ages::Tuned)
                        .into_iter()
                        .chain(Model::without_each_term(Ages::Tuned).into_iter().skip(1));
                    settings.model =
                        Some(choose(&value()?, models.map(|model| (model.to_string(), model)))?);
                }
                "--ages" => {
                    settings.ages = vec![choose(
                        &value()?,
                        [("tuned", Ages::Tuned), ("inferred", Ages::Inferred)],
                    )?]
                }
                "--part" => {
                    let parts = [
                        ("models", Part::Models),
                        ("orbit", Part::Orbit),
                        ("simulated", Part::Simulated),
                    ];
                    settings.parts = vec![choose(&value()?, parts)?];
                }
                "--core" => settings.core = Some(value()?.into()),
                "--slices" => settings.slices = number::<usize>(&word, &value()?)?.max(2),
                "--step" => settings.step = number(&word, &value()?)?,
                "--population" => settings.population = number(&word, &value()?)?,
                "--particles" => settings.particles = number(&word, &value()?)?,
                "--mixing" => settings.mixing = number(&word, &value()?)?,
                "--seed" => settings.seed = number(&word, &value()?)?,
                "--threads" => settings.threads = number::<NonZero<usize>>(&word, &value()?)?.get(),
                "--checkpoints" => settings.checkpoints = true,
                folder if !folder.starts_with('-') => settings.folder = folder.into(),
                _ => return Err(USAGE.into()),
            }
        }
        Ok(settings)
    }
}

fn number<T: FromStr>(flag: &str, value: &str) -> Outcome<T> {
    Ok(value.parse().map_err(|_| format!("{flag} cannot be {value}"))?)
}

fn choose<T: Copy>(
    word: &str,
    choices: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Outcome<T> {
    let choices: Vec<_> = choices.into_iter().collect();
    let names: Vec<_> = choices.iter().map(|choice| choice.0.as_ref()).collect();
    let found = names.iter().position(|name| *name == word);
    Ok(choices[found.ok_or_else(|| format!("{word} is none of {}", names.join(", ")))?].1)
}
