//! What a study file says about history matching: the targets, and the options of the waves.

use super::goal;
use crate::study::{self, Entry, Study};
use crate::work::memory;
use anyhow::Result;
use emuq::dist::Dist;
use emuq::history::{self, Design, Goal, Options, Scoring, Shape};

const KEYS: [&str; 12] = [
    "waves",
    "runs_per_wave",
    "replicates",
    "matches",
    "stop_early",
    "revise",
    "cutoff",
    "nth",
    "scoring",
    "design",
    "training",
    "particles",
];
const SCORINGS: [(&str, Scoring); 2] = [("band", Scoring::Band), ("classical", Scoring::Classical)];
const DESIGNS: [(&str, Design); 4] = [
    ("mixed", Design::Mixed),
    ("space_filling", Design::SpaceFilling),
    ("match_seeking", Design::MatchSeeking),
    ("entropy", Design::Entropy),
];
const USUAL_WAVES: usize = 4;
/// The points in a wave for each input, and the fewest, unless the file says how many runs.
const USUAL_POINTS: (usize, usize) = (10, 20);

#[derive(Clone, Debug)]
pub struct Settings {
    pub shape: Shape,
    pub options: Options,
    pub priors: Vec<Dist>,
    pub goals: Vec<Goal>,
}

impl Settings {
    pub fn read(study: &Study) -> Result<Self> {
        let root = study.document.root();
        root.only(&[&study::KEYS[..], &KEYS].concat())?;
        let count = |key| {
            Ok::<_, anyhow::Error>(
                root.optional(key, |it| it.count(0..=u32::MAX.into()))?.map(|n| n as usize),
            )
        };
        let (dim, replicates) = (study.inputs.len(), count("replicates")?.unwrap_or(1));
        let runs = count("runs_per_wave")?
            .unwrap_or(replicates * (USUAL_POINTS.0 * dim).max(USUAL_POINTS.1));
        let shape = Shape {
            imported: study.imports.len(),
            replicates,
            training: count("training")?.unwrap_or(0),
            particles: count("particles")?.unwrap_or(0),
            ..Shape::new(dim, study.outputs.len(), count("waves")?.unwrap_or(USUAL_WAVES), runs)
        };
        let usual = Options::default();
        let options = Options {
            seed: study.seed,
            scoring: root.optional("scoring", |it| it.choice(&SCORINGS))?.unwrap_or(usual.scoring),
            cutoff: root.optional("cutoff", Entry::number)?.unwrap_or(usual.cutoff),
            nth: count("nth")?.unwrap_or(usual.nth),
            design: root.optional("design", |it| it.choice(&DESIGNS))?.unwrap_or(usual.design),
            matches: count("matches")?.map_or(usual.matches, |count| count as u64),
            stop_early: root.optional("stop_early", Entry::flag)?.unwrap_or(usual.stop_early),
            revise: root.optional("revise", Entry::flag)?.unwrap_or(usual.revise),
        };
        let goals = root.section("targets")?.iter().map(goal).collect::<Result<_>>()?;
        let settings = Self {
            shape,
            options,
            goals,
            priors: study.inputs.iter().map(|it| it.prior).collect(),
        };
        settings.check().map_err(|error| root.blame(&KEYS, error))?;
        Ok(settings)
    }

    /// Has the core check them, on a study of the smallest size.
    fn check(&self) -> Result<()> {
        let Shape { dim, outputs, .. } = self.shape.check()?;
        self.start(Shape::new(dim, outputs, 1, 1)).map(drop)
    }

    /// The block of a study that has no runs.
    pub fn start(&self, shape: Shape) -> Result<Vec<u64>> {
        let mut block = memory(shape.check()?.block_words())?;
        history::Study::init(&mut block, shape, &self.options, &self.priors, &self.goals)?;
        Ok(block)
    }
}
