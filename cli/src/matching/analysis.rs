//! The core's study. It is a function of the settings and the finished waves, so its file only
//! saves time: if that is missing or out of date, the study is built again from the runs.

use super::Settings;
use crate::console::progress;
use crate::files::{self, Destination};
use crate::simulator::fingerprint::checksum;
use crate::store::{self, Store, files_in};
use crate::study::Study;
use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::history::{self, Job, Results, Shape, Workers};
use emuq::memory::archive::{self, Archive};
use emuq::protocol::{AskTell, Outcome};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;

const EXTENSION: &str = "emuq";

/// What the core is given.
struct Evidence<'s> {
    settings: &'s Settings,
    shape: Shape,
    /// The places in the store of each wave's runs, from wave 0.
    waves: Vec<Vec<usize>>,
    /// Their inputs and outputs.
    values: Vec<[Vec<f64>; 2]>,
}

pub struct Analysis {
    block: Vec<u64>,
    file: PathBuf,
    /// The place in the store of each of the core's runs.
    pub order: Vec<usize>,
}

/// Scratch for each of rayon's threads.
struct Threads(Vec<Mutex<Vec<u64>>>);

impl Workers for Threads {
    fn run<'j>(&mut self, jobs: &mut (dyn Iterator<Item = Job<'j>> + Send)) -> emuq::Result<()> {
        jobs.par_bridge().try_for_each(|job| {
            let scratch = &self.0[rayon::current_thread_index().unwrap_or(0)];
            job.run(&mut scratch.lock().expect("no job panics"))
        })
    }
}

/// The waves, from 1, before the first that has a run to finish.
fn whole_waves(store: &Store) -> u64 {
    store.unfinished().next().map_or(store.last_wave(), |run| run.wave - 1)
}

impl<'s> Evidence<'s> {
    fn new(study: &Study, settings: &'s Settings, store: &Store, last: u64) -> Self {
        let mut waves = vec![Vec::new(); last as usize + 1];
        for (place, run) in store.runs.iter().enumerate().filter(|(_, run)| run.wave <= last) {
            // If the waves have been made smaller, the runs that do not fit count as imported.
            let fits = waves[run.wave as usize].len() < settings.shape.runs_per_wave;
            waves[if fits { run.wave as usize } else { 0 }].push(place);
        }
        let values = waves.iter().map(|places| {
            let runs = || places.iter().map(|&place| &store.runs[place]);
            [
                runs().flat_map(|run| run.x.clone()).collect(),
                runs().flat_map(|run| run.y(&study.outputs)).collect(),
            ]
        });
        let shape = Shape {
            imported: waves[0].len(),
            waves: settings.shape.waves.max(last as usize),
            ..settings.shape
        };
        Self { settings, shape, values: values.collect(), waves }
    }

    /// Its name is a checksum of all that the analysis depends on.
    fn file(&self, store: &Store) -> PathBuf {
        let Self { settings, shape, values, .. } = self;
        let all = format!("{} {settings:?} {shape:?} {values:?}", env!("CARGO_PKG_VERSION"));
        store.folder.state(&format!("{}.{EXTENSION}", checksum(all.as_bytes())))
    }

    fn saved(&self, store: &Store) -> Option<Vec<u64>> {
        let bytes = files::read(&self.file(store)).ok()?;
        let archive = Archive::open(&bytes).ok()?;
        let mut block = memory(archive.block_words::<history::Study<'_>>().ok()?).ok()?;
        archive.load::<history::Study<'_>>(&mut block).ok().map(|()| block)
    }

    fn import(&self) -> Result<Vec<u64>> {
        let mut block = self.settings.start(self.shape)?;
        let mut core = history::Study::view(&mut block)?;
        for (wave, [x, y]) in self.values.iter().enumerate().filter(|(_, [x, _])| !x.is_empty()) {
            if wave == 0 { core.import(x, y) } else { core.import_wave(x, y) }?;
        }
        Ok(block)
    }

    /// Gives the last wave to a study that has all the others, if that is the wave it asks for.
    fn tell_last(&self, mut block: Vec<u64>) -> Result<Option<Vec<u64>>> {
        let ([x, y], mut core) =
            (&self.values[self.values.len() - 1], history::Study::view(&mut block)?);
        let is_told = with_scratch(self.shape.scratch_words(), |work| {
            let Some(request) = core.ask(work)?.filter(|request| request.input == x) else {
                return Ok(false);
            };
            let (ticket, count) = (request.ticket, request.n);
            request.output.copy_from_slice(y);
            core.tell(work, ticket, 0, count, Outcome::Ok).map(|()| true)
        })?;
        Ok(is_told.then_some(block))
    }

    fn analysis(self, store: &Store, block: Vec<u64>) -> Analysis {
        Analysis { block, file: self.file(store), order: self.waves.concat() }
    }
}

impl Analysis {
    /// The analysis of the store's whole waves, if it has been made.
    pub fn saved(study: &Study, settings: &Settings, store: &Store) -> Option<Self> {
        let evidence = Evidence::new(study, settings, store, whole_waves(store));
        evidence.saved(store).map(|block| evidence.analysis(store, block))
    }

    /// Analyses the store's whole waves, with as little work as its files allow. It writes nothing.
    pub fn of(study: &Study, settings: &Settings, store: &Store) -> Result<Self> {
        if let Some(saved) = Self::saved(study, settings, store) {
            return Ok(saved);
        }
        let last = whole_waves(store);
        let evidence = Evidence::new(study, settings, store, last);
        let before = last.checked_sub(1).map(|wave| Evidence::new(study, settings, store, wave));
        let before = before
            .filter(|before| before.shape == evidence.shape)
            .and_then(|before| before.saved(store));
        let mut block = match before.map(|block| evidence.tell_last(block)).transpose()?.flatten() {
            Some(block) => block,
            None => evidence.import()?,
        };
        let (shape, _bar) = (evidence.shape, progress("emulating", 1));
        let scratches =
            (0..rayon::current_num_threads()).map(|_| memory(shape.job_words()).map(Mutex::new));
        let mut threads = Threads(scratches.collect::<Result<_>>()?);
        with_scratch(shape.scratch_words(), |work| {
            history::Study::view(&mut block)?.advance(work, &mut threads)
        })?;
        Ok(evidence.analysis(store, block))
    }

    pub fn results(&self) -> Result<Results<'_>> {
        Ok(Results::view(&self.block)?)
    }

    /// Replaces the store's file of the analysis.
    pub fn save(&self, store: &Store) -> Result<()> {
        let mut bytes = memory(archive::file_size::<history::Study<'_>>(&self.block)?)?;
        archive::save::<history::Study<'_>>(&self.block, &mut bytes)?;
        if files::read(&self.file).ok().as_ref() != Some(&bytes) {
            Destination::File(self.file.clone()).write(&bytes)?;
        }
        let is_old = |path: &&PathBuf| {
            path.extension().is_some_and(|it| it == EXTENSION) && **path != self.file
        };
        files_in(&store.folder.state(""))?
            .iter()
            .filter(is_old)
            .try_for_each(|path| store::remove(path))
    }

    /// The points of the next wave, unless the study has ended.
    pub fn next_wave(&mut self) -> Result<Option<Vec<f64>>> {
        let mut core = history::Study::view(&mut self.block)?;
        with_scratch(core.results().shape().scratch_words(), |work| {
            Ok(core.ask(work)?.map(|request| request.input.to_vec()))
        })
    }
}
