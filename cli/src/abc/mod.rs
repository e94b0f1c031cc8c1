//! Approximate Bayesian computation: the core's methods, joined to a table or to a study.

mod checkpoint;
mod checks;
mod observed;
mod settings;
pub mod study;
pub mod table;

pub use checkpoint::{Checkpoint, is_study};
pub use checks::{Choice, Coverage, Curve, Fit, Predictive};
pub use settings::Settings;

use crate::work::with_scratch;
use anyhow::{Result, ensure};
use emuq::abc::checks::{Check, Finding, Test};
use emuq::abc::sequential::Generation;
use emuq::abc::{Adjustment, Distance};
use emuq::diagnostics::{self, Summary};
use emuq::dist::Dist;

const ADJUSTMENTS: [(&str, Adjustment); 3] =
    [("none", Adjustment::None), ("linear", Adjustment::Linear), ("ridge", Adjustment::Ridge)];
const DISTANCES: [(&str, Distance); 2] =
    [("euclidean", Distance::Euclidean), ("max", Distance::Maximum)];
/// Fewer draws have no spread to speak of.
const LEAST_DRAWS: usize = 4;

/// All that was found. With several models there are no inputs.
#[derive(Default)]
pub struct Found {
    pub inputs: Vec<String>,
    pub priors: Vec<Option<Dist>>,
    pub draws: Vec<f64>,
    pub summaries: Vec<Summary>,
    /// The outputs that are compared, with their observed values and their scales.
    pub outputs: Vec<String>,
    pub observed: Vec<f64>,
    pub scale: Vec<f64>,
    /// The method's own verdict, and any faults that it found.
    pub sentence: String,
    pub faults: Vec<String>,
    pub runs: u64,
    pub failed: u64,
    pub kept: usize,
    pub tolerance: f64,
    pub history: Vec<Generation>,
    pub choice: Option<Choice>,
    pub curve: Option<Curve>,
    pub coverage: Option<Coverage>,
    /// One for each model.
    pub fits: Vec<Fit>,
    pub predictive: Option<Predictive>,
}

impl Found {
    /// Takes the draws of the inputs.
    fn summarise(&mut self, draws: &[f64]) -> Result<()> {
        let (dim, length) = (self.inputs.len(), draws.len() / self.inputs.len());
        ensure!(length >= LEAST_DRAWS, "there are only {length} draws. {}", self.sentence);
        let shape = diagnostics::Shape { dim, length, chains: 1, interleaved: true };
        (self.draws, self.summaries) = (draws.into(), vec![Summary::UNDEFINED; dim]);
        with_scratch(shape.scratch_words(), |work| {
            diagnostics::summarise(work, shape, draws, &mut self.summaries).map(drop)
        })
    }

    /// What a check is about, which its sentence gives only by position.
    pub fn verdict(&self, check: &Check) -> String {
        let names = match (check.test, &self.choice) {
            (Test::Predictive, _) => &self.outputs,
            (_, Some(choice)) => &choice.models,
            (Test::Fit, None) => return check.to_string(),
            _ => &self.inputs,
        };
        let is_named = is_fault(check);
        match names.get(check.worst).filter(|_| is_named || check.test == Test::Choice) {
            Some(name) => format!("{name}: {check}"),
            None => check.to_string(),
        }
    }

    /// The method's faults, and those of the checks.
    pub fn warnings(&self) -> Vec<String> {
        let choice = self.choice.iter().flat_map(|it| [it.check, it.confusion]);
        // Among several models, it is a fault only if none of them fits.
        let misfit = self.fits.iter().all(|fit| is_fault(&fit.check));
        let checks = choice
            .chain(self.curve.iter().map(|it| it.check))
            .chain(self.coverage.iter().map(|it| it.check))
            .chain(self.fits.iter().map(|it| it.check).filter(|_| misfit))
            .chain(self.predictive.iter().map(|it| it.check));
        let checks = checks.filter(is_fault).map(|check| self.verdict(&check));
        self.faults.iter().cloned().chain(checks).collect()
    }
}

pub fn is_fault(check: &Check) -> bool {
    !matches!(check.finding, Finding::Passed | Finding::TooFew)
}
