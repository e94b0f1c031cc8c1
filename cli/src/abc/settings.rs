//! What a study file says about ABC.

use super::{ADJUSTMENTS, DISTANCES};
use crate::study::{self, Entry, OUTPUT_KEYS, Study};
use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::abc::sequential::{AbcSmc, Options, Scaling, Shape};
use emuq::abc::{Adjustment, Distance};
use emuq::dist::Dist;

const KEYS: [&str; 8] =
    ["budget", "draws", "tolerance", "distance", "scaling", "adjust", "batch", "predictive"];
const SCALINGS: [(&str, Scaling); 3] =
    [("none", Scaling::Fixed), ("prior", Scaling::Prior), ("adaptive", Scaling::Adaptive)];
const USUAL_DRAWS: usize = 500;
/// The predictive runs for each summary, and the fewest.
const USUAL_PREDICTIVE: (usize, usize) = (40, 100);

pub struct Settings {
    pub shape: Shape,
    pub tolerance: Option<f64>,
    pub budget: u64,
    pub distance: Distance,
    pub adjustment: Adjustment,
    /// The fresh runs for the posterior predictive check.
    pub predictive: usize,
    pub priors: Vec<Dist>,
    pub observed: Vec<f64>,
    pub seed: u64,
    scaling: Scaling,
    scale: Vec<f64>,
}

/// A target's value, and its scale if it has one.
fn target(entry: &Entry<'_>) -> Result<(f64, Option<f64>)> {
    entry.only(&[&["value", "scale"][..], &OUTPUT_KEYS].concat())?;
    let (value, scale) =
        (entry.optional("value", Entry::number)?, entry.optional("scale", Entry::number)?);
    entry.require(scale.is_none_or(|scale| scale > 0.0), "scale must be above 0")?;
    Ok((value.ok_or_else(|| entry.fault(format_args!("{} needs a value", entry.key)))?, scale))
}

impl Settings {
    pub fn read(study: &Study) -> Result<Self> {
        let root = study.document.root();
        root.only(&[&study::KEYS[..], &KEYS].concat())?;
        if let Some(import) = root.get("import") {
            return Err(import.fault("ABC-SMC cannot import runs; give their table to `emuq abc`"));
        }
        let count = |key| root.optional(key, |it| Ok(it.count(0..=u32::MAX.into())? as usize));
        let targets = root.section("targets")?.iter().map(target).collect::<Result<Vec<_>>>()?;
        let is_scaled = targets.iter().any(|target| target.1.is_some());
        let usual =
            Shape::new(study.inputs.len(), targets.len(), count("draws")?.unwrap_or(USUAL_DRAWS));
        let budget = count("budget")?
            .ok_or_else(|| root.fault("give the most runs, as in budget = 20000"))?;
        let predictive = (USUAL_PREDICTIVE.0 * targets.len()).max(USUAL_PREDICTIVE.1);
        let settings = Self {
            shape: Shape { batch: count("batch")?.unwrap_or(usual.batch), ..usual },
            tolerance: root.optional("tolerance", Entry::number)?,
            budget: budget as u64,
            distance: root
                .optional("distance", |it| it.choice(&DISTANCES))?
                .unwrap_or(Distance::Euclidean),
            adjustment: root
                .optional("adjust", |it| it.choice(&ADJUSTMENTS))?
                .unwrap_or(Adjustment::None),
            predictive: count("predictive")?.unwrap_or(predictive).min(usual.draws),
            priors: study.inputs.iter().map(|it| it.prior).collect(),
            observed: targets.iter().map(|target| target.0).collect(),
            seed: study.seed,
            scaling: root
                .optional("scaling", |it| it.choice(&SCALINGS))?
                .unwrap_or(Scaling::Automatic),
            scale: targets.iter().filter(|_| is_scaled).map(|it| it.1.unwrap_or(1.0)).collect(),
        };
        settings.start().map_err(|error| root.blame(&KEYS, error))?;
        Ok(settings)
    }

    /// The block of a run that has had no answers.
    pub fn start(&self) -> Result<Vec<u64>> {
        let Self { shape, tolerance, distance, scaling, seed, .. } = *self;
        let (budget, scale) = (Some(self.budget), &self.scale[..]);
        let options =
            Options { tolerance, distance, scaling, scale, budget, seed, ..Options::default() };
        let mut block = memory(shape.check()?.block_words())?;
        with_scratch(0, |work| {
            AbcSmc::init(&mut block, work, shape, &options, &self.priors, &self.observed).map(drop)
        })?;
        Ok(block)
    }

    /// What cannot change once runs have been used, with a name for each part.
    pub fn identity(&self, study: &Study) -> Vec<[String; 2]> {
        let priors = study
            .inputs
            .iter()
            .map(|it| (&it.name, it.prior.family() as u8, it.prior.parameters()));
        let outputs = study.outputs.iter().map(crate::store::key);
        [
            ("[inputs]", format!("{:?}", Vec::from_iter(priors))),
            ("[targets]", format!("{:?}", (Vec::from_iter(outputs), &self.observed, &self.scale))),
            ("seed", self.seed.to_string()),
            ("draws", self.shape.draws.to_string()),
            ("batch", self.shape.batch.to_string()),
            ("distance", (self.distance as u8).to_string()),
            ("scaling", (self.scaling as u8).to_string()),
        ]
        .map(|(name, value)| [name.into(), value])
        .into()
    }

    /// What can change only when a run has ended.
    pub fn aim(&self) -> String {
        let tolerance = self.tolerance.map_or("none".into(), |it| it.to_string());
        format!("tolerance {tolerance} and budget {}", self.budget)
    }
}
