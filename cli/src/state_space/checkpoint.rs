//! A sampler's file, followed by a checksum of all that decides its result.

use crate::files::{self, Destination, Guard};
use anyhow::{Context, Result, ensure};
use emuq::memory::archive::{self, Archive};
use emuq::state_space::sampler::Sampler;
use std::path::Path;

pub struct Checkpoint<'p> {
    path: &'p Path,
    destination: Destination,
    seal: [u8; 8],
}

impl<'p> Checkpoint<'p> {
    pub fn new(guard: &mut Guard, path: &'p Path, problem: &[u8]) -> Result<Self> {
        let destination = guard.model(path)?;
        ensure!(matches!(destination, Destination::File(_)), "--checkpoint must name a file");
        let seal = crc::Crc::<u64>::new(&crc::CRC_64_XZ).checksum(problem).to_le_bytes();
        Ok(Self { path, destination, seal })
    }

    /// Loads the sampler if the file exists, and says whether it did.
    pub fn load(&self, block: &mut [u64]) -> Result<bool> {
        if !self.path.exists() {
            return Ok(false);
        }
        let (file, name) = (files::read(self.path)?, self.path.display());
        let saved = Archive::open(&file).with_context(|| format!("cannot go on from {name}"))?;
        ensure!(
            file[saved.size()..] == self.seal,
            "{name} is not from this model with these observations, priors and options; remove it \
             to start again"
        );
        saved.load::<Sampler<'_>>(block)?;
        Ok(true)
    }

    pub fn save(&self, block: &[u64]) -> Result<()> {
        let mut file = vec![0; archive::file_size::<Sampler<'_>>(block)?];
        archive::save::<Sampler<'_>>(block, &mut file)?;
        file.extend(self.seal);
        self.destination.write(&file)
    }
}
