//! Calibration: the core's likelihood and sampler, joined to a model or a study.

pub mod observations;
mod posterior;

pub use posterior::{LEVEL, Posterior, RUNS, Sampling};

use crate::console::{rounded, warning};
use crate::matching::Opened;
use crate::model::Model;
use crate::{names, priors};
use anyhow::{Result, ensure};
use emuq::calibration::Source;
use emuq::dist::Dist;
use emuq::history::Goal;

pub struct Problem<'s> {
    pub source: Source<'s>,
    pub inputs: Vec<String>,
    pub priors: Vec<Dist>,
    /// Each output in use, with its place among the source's.
    pub outputs: Vec<(String, usize)>,
    /// One for each of the source's outputs.
    pub goals: Vec<Goal>,
}

impl<'s> Problem<'s> {
    pub fn of_model(
        model: &'s Model,
        observations: &observations::Options,
        priors: &priors::Options,
    ) -> Result<Self> {
        let advice = "a model needs observations: give --observe or --observations";
        ensure!(!observations.is_empty(), advice);
        let source = Source::Emulator(model.emulator()?);
        let outputs = model.outputs.iter().cloned().zip(model.places.iter().copied());
        let problem = Self {
            source,
            inputs: model.inputs.clone(),
            priors: Vec::new(),
            outputs: outputs.collect(),
            goals: vec![Goal::NONE; source.outputs()],
        };
        Ok(Self { priors: priors.for_model(model)?, ..problem.observing(observations, priors)? })
    }

    /// Observations and priors that are given replace the study's own.
    pub fn of_study(
        opened: &'s Opened,
        observations: &observations::Options,
        priors: &priors::Options,
    ) -> Result<Self> {
        let (results, inputs) = (opened.finished_waves()?, opened.study.input_names());
        let (mut own, (names, given)) = (Vec::from_iter(results.priors()), priors.given()?);
        for (input, prior) in names::find(&inputs, &names, "input")?.into_iter().zip(given) {
            let ((lower, upper), (low, high)) = (own[input].support(), prior.support());
            ensure!(
                lower <= low && high <= upper,
                "the study explored {} only from {} to {}, so its prior must stay within that",
                inputs[input],
                rounded(lower),
                rounded(upper)
            );
            own[input] = prior;
        }
        let outputs = opened.study.output_names().into_iter().zip(0..).collect();
        let (source, goals) = (Source::Study(results), results.goals().to_vec());
        Self { source, inputs, priors: own, outputs, goals }.observing(observations, priors)
    }

    fn observing(
        mut self,
        options: &observations::Options,
        priors: &priors::Options,
    ) -> Result<Self> {
        let known = Vec::from_iter(self.outputs.iter().map(|output| output.0.as_str()));
        let given = options.given(&known)?;
        if given.has_priors && priors.priors.is_none() {
            warning!(
                "the [inputs] of the observations' file count only if it is given as --priors too"
            );
        }
        for (output, goal) in given.goals {
            self.goals[self.outputs[output].1] = goal;
        }
        emuq::calibration::Likelihood::new(self.source, &self.goals)?;
        Ok(self)
    }
}
