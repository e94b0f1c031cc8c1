//! A study's sampler on disk, with the settings that it was made under.
//!
//! The object goes to each of two files in turn, and is written before the record that
//! points to it. So a command that is killed leaves a pair that agree.

use super::Settings;
use crate::files::{self, Destination};
use crate::store::{self, Folder, sealed};
use crate::study::Study;
use crate::work::memory;
use anyhow::{Context, Result, ensure};
use emuq::abc::sequential::AbcSmc;
use emuq::memory::archive::{self, Archive};
use std::path::PathBuf;

const RECORD: &str = "abc.csv";

pub struct Checkpoint {
    pub block: Vec<u64>,
    /// The waves that the sampler has taken or passed over.
    pub waves: u64,
    pub aim: String,
    /// The times that it has been saved.
    serial: u64,
    identity: Vec<[String; 2]>,
}

/// Whether a folder holds a study of `emuq abc`.
pub fn is_study(folder: &Folder) -> bool {
    folder.state(RECORD).exists()
}

fn object(folder: &Folder, serial: u64) -> PathBuf {
    folder.state(&format!("abc-{}.emuq", serial % 2))
}

impl Checkpoint {
    pub fn read(folder: &Folder) -> Result<Option<Self>> {
        let path = folder.state(RECORD);
        if !path.exists() {
            return Ok(None);
        }
        let (rows, damaged) = (sealed::read(&path)?, || sealed::damaged(&path));
        let (first, rest) = rows.split_first().with_context(damaged)?;
        let [_, serial, waves, aim] = &first[..] else { anyhow::bail!(damaged()) };
        let (serial, waves) =
            (serial.parse().with_context(damaged)?, waves.parse().with_context(damaged)?);
        let identity = rest.iter().map(|row| row.clone().try_into().ok()).collect::<Option<_>>();
        let saved = object(folder, serial);
        let bytes = files::read(&saved)?;
        let load = || -> Result<_> {
            let archive = Archive::open(&bytes)?;
            let mut block = memory(archive.block_words::<AbcSmc<'_>>()?)?;
            Ok(archive.load::<AbcSmc<'_>>(&mut block).map(|()| block)?)
        };
        let block = load().with_context(|| sealed::damaged(&saved))?;
        Ok(Some(Self {
            block,
            waves,
            aim: aim.clone(),
            serial,
            identity: identity.with_context(damaged)?,
        }))
    }

    /// The saved sampler if it has taken any runs, and otherwise a new one.
    pub fn for_study(folder: &Folder, study: &Study, settings: &Settings) -> Result<Self> {
        let (identity, shown) = (settings.identity(study), folder.shown.display());
        let (saved, advice) = (Self::read(folder)?, "start again with another --out");
        let is_foreign = saved.is_none() && !store::files_in(&folder.state("waves"))?.is_empty();
        ensure!(!is_foreign, "{shown} holds a study of `emuq match`; {advice}");
        match saved {
            Some(saved) if saved.waves > 0 => {
                let changed = identity.iter().find(|part| !saved.identity.contains(part));
                changed.map_or(Ok(saved), |[name, _]| {
                    anyhow::bail!("{name} changed since the runs in {shown} were made; {advice}")
                })
            }
            _ => {
                let serial = saved.map_or(0, |saved| saved.serial);
                Ok(Self {
                    block: settings.start()?,
                    waves: 0,
                    aim: settings.aim(),
                    serial,
                    identity,
                })
            }
        }
    }

    pub fn sampler(&mut self) -> Result<AbcSmc<'_>> {
        Ok(AbcSmc::view(&mut self.block)?)
    }

    pub fn save(&mut self, folder: &Folder) -> Result<()> {
        let mut bytes = memory(archive::file_size::<AbcSmc<'_>>(&self.block)?)?;
        archive::save::<AbcSmc<'_>>(&self.block, &mut bytes)?;
        self.serial += 1;
        Destination::File(object(folder, self.serial)).write(&bytes)?;
        let first = sealed::row(
            "sampler",
            [self.serial.to_string(), self.waves.to_string(), self.aim.clone()],
        );
        let rows = std::iter::once(first).chain(self.identity.iter().map(|part| part.to_vec()));
        sealed::write(&folder.state(RECORD), &Vec::from_iter(rows))
    }
}
