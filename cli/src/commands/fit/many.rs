//! How the outputs are emulated together.

use super::one::{Kind, Recipe};
use crate::console::{note, progress};
use crate::model::join;
use crate::table::Runs;
use crate::work::{in_parallel, memory, with_scratch};
use anyhow::{Context, Result, ensure};
use emuq::emulator::{Components, Emulator, Names, Shared, SharedOptions};
use emuq::field::{self, Expansion, Keep};

/// With more independent outputs than this, the other ways are worth a mention.
const MANY: usize = 100;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Way {
    /// An emulator for each output
    Independent,
    /// One kernel and one factor for all of them
    Shared,
    /// An emulator for each principal component, for a field or a time series
    Components,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Many outputs")]
pub struct Together {
    /// How to emulate them
    #[arg(long, value_name = "WAY", default_value = "independent")]
    many: Way,
    /// For components: how many to keep, or their share of the variance [default: 0.9999]
    #[arg(long, value_name = "N|SHARE", value_parser = parse_keep)]
    keep: Option<Keep>,
}

fn parse_keep(text: &str) -> Result<Keep> {
    text.parse().map(Keep::Modes).or_else(|_| crate::commands::probability(text).map(Keep::Share))
}

impl Together {
    /// Whether a run can serve some outputs and not others.
    pub fn allows_gaps(&self) -> bool {
        self.many == Way::Independent
    }

    pub fn check(&self, recipe: &Recipe) -> Result<()> {
        ensure!(
            self.keep.is_none() || self.many == Way::Components,
            "--keep needs --many components"
        );
        if self.many == Way::Shared {
            let plain = recipe.kind() == Kind::Smooth && recipe.suits_a_shared_factor();
            ensure!(
                plain,
                "--many shared takes only --kernel, --trend, --lengthscale and --nugget 0"
            );
        }
        Ok(())
    }

    /// The block of an emulator for all the outputs.
    pub fn fit(&self, recipe: &Recipe, runs: &Runs, names: Names<'_>) -> Result<Vec<u64>> {
        match self.many {
            Way::Independent => {
                if runs.outputs > MANY {
                    note!("--many components or --many shared is faster for so many outputs");
                }
                let blocks = each(recipe, runs, names.outputs.split('\n').map(str::to_owned))?;
                join(blocks.iter().map(Vec::as_slice), names)
            }
            Way::Shared => shared(recipe, runs).context("cannot fit the outputs"),
            Way::Components => self.components(recipe, runs),
        }
    }

    fn components(&self, recipe: &Recipe, runs: &Runs) -> Result<Vec<u64>> {
        let usual = field::Options::default();
        let options = field::Options { keep: self.keep.unwrap_or(usual.keep), ..usual };
        let (words, scratch) =
            Expansion::sample_words(runs.outputs, runs.rows.len(), options.keep)?;
        let (mut own, mut y) = (memory(words)?, Vec::new());
        let bar = progress("finding components", 1);
        let expansion = with_scratch(scratch, |work| {
            let expansion = Expansion::of_samples(&mut own, work, &options, runs.outputs, &runs.y)?;
            y.resize(expansion.count() * runs.rows.len(), 0.0);
            expansion.coefficients(work.level, &runs.y, &mut y).map(|()| expansion)
        })?;
        drop(bar);
        let (x, rows, labels) = (runs.x.clone(), runs.rows.clone(), runs.labels.clone());
        let modes = Runs { x, y, dim: runs.dim, outputs: expansion.count(), rows, labels };
        let blocks = each(recipe, &modes, (1..=modes.outputs).map(|at| format!("component {at}")))?;
        let parts = blocks.iter().map(|block| Emulator::view(block));
        let mut block = memory(Components::join_words(expansion, parts.clone())?)?;
        Components::join(&mut block, expansion, parts)?;
        Ok(block)
    }
}

/// The block of an emulator for each output.
fn each(
    recipe: &Recipe,
    runs: &Runs,
    names: impl Iterator<Item = String>,
) -> Result<Vec<Vec<u64>>> {
    in_parallel("fitting", &Vec::from_iter(names.enumerate()), |(output, name)| {
        recipe.fit(&runs.of_output(*output)).with_context(|| format!("cannot fit {name}"))
    })
}

fn shared(recipe: &Recipe, runs: &Runs) -> Result<Vec<u64>> {
    let (shape, given) = (recipe.shape(runs), recipe.options());
    let options = SharedOptions {
        kernel: given.kernel,
        lengthscale: given.lengthscale,
        nugget: given.nugget,
    };
    let (words, scratch) = Shared::fit_words(shape, runs.outputs)?;
    let (mut block, _bar) = (memory(words)?, progress("fitting", 1));
    with_scratch(scratch, |work| {
        Shared::fit(&mut block, work, shape, &options, &runs.x, &runs.y).map(drop)
    })?;
    Ok(block)
}
