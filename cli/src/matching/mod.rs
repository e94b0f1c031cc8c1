//! History matching: the core's waves, joined to a study's file and its store.

mod analysis;
mod settings;
pub mod summary;
mod target;

pub use analysis::Analysis;
pub use settings::Settings;
pub use target::{Stated, goal};

use crate::console::warning;
use crate::store::{Run, Store};
use crate::study::Study;
use anyhow::{Result, ensure};
use emuq::history::Results;
use std::path::Path;

/// A study with the analysis of its whole waves.
pub struct Opened {
    pub study: Study,
    pub store: Store,
    pub analysis: Analysis,
}

impl Opened {
    /// Opens a study's folder without changing or locking it, even while it is being run.
    pub fn read(folder: &Path) -> Result<Self> {
        let (study, store) = Store::open(folder)?;
        let is_abc = crate::abc::is_study(&store.folder);
        ensure!(
            !is_abc,
            "{} is a study of `emuq abc`, which writes its own report",
            folder.display()
        );
        let analysis = Analysis::of(&study, &Settings::read(&study)?, &store)?;
        Ok(Self { study, store, analysis })
    }

    pub fn results(&self) -> Result<Results<'_>> {
        self.analysis.results()
    }

    /// The results, for a command that needs emulators.
    pub fn finished_waves(&self) -> Result<Results<'_>> {
        let (results, folder) = (self.results()?, self.store.folder.shown.display());
        ensure!(!results.waves().is_empty(), "{folder} has not finished a wave");
        if let Some(run) = self.store.unfinished().next() {
            warning!("wave {} has not finished, so only those before it are used", run.wave);
        }
        Ok(results)
    }
}

impl Analysis {
    /// The store's record of each of the core's runs, in the core's order.
    pub fn runs<'s>(&self, store: &'s Store) -> impl Iterator<Item = &'s Run> {
        self.order.iter().map(|&place| &store.runs[place])
    }

    /// The runs that match, in order.
    pub fn matches<'s>(&self, store: &'s Store) -> Result<Vec<&'s Run>> {
        let runs = self.runs(store).zip(self.results()?.runs());
        Ok(runs.filter(|(_, judged)| judged.matches).map(|(run, _)| run).collect())
    }
}
