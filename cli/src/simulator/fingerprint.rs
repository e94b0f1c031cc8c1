//! Checksums of what decides a run's result, so that a change in any of it is noticed.

use super::Simulator;
use super::command::{Word, on_path};
use super::template::Slot;
use anyhow::{Context, Result, bail};
use crc::{CRC_64_XZ, Crc, Table};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

static CRC: Crc<u64, Table<16>> = Crc::<u64, Table<16>>::new(&CRC_64_XZ);
/// The system's own programs differ from node to node, and are updated without being asked.
const SYSTEM: [&str; 2] = ["/bin", "/usr/bin"];

/// A checksum for each part of a simulator, by the name that a message gives it.
pub type Fingerprint = BTreeMap<String, String>;

pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", CRC.checksum(bytes))
}

fn of_file(path: &Path) -> std::io::Result<String> {
    let (mut file, mut digest) =
        (BufReader::with_capacity(1 << 18, File::open(path)?), CRC.digest());
    while let bytes @ [_, ..] = file.fill_buf()? {
        let length = bytes.len();
        digest.update(bytes);
        file.consume(length);
    }
    Ok(format!("{:016x}", digest.finalize()))
}

/// A file that runs depend on.
pub struct Watched {
    name: String,
    path: PathBuf,
    stamp: (u64, SystemTime),
    checksum: String,
}

fn stamp(path: &Path) -> std::io::Result<(u64, SystemTime)> {
    let facts = fs::metadata(path)?;
    Ok((facts.len(), facts.modified()?))
}

impl Watched {
    pub fn new(name: &str, path: &Path) -> Result<Self> {
        let read = stamp(path).and_then(|stamp| Ok((stamp, of_file(path)?)));
        let (stamp, checksum) = read.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { name: name.into(), path: path.into(), stamp, checksum })
    }

    /// The program and the files among its arguments. One that a job finds on its own PATH cannot
    /// be seen from here.
    pub fn in_command(words: &[Word], program: &str, here: bool) -> Result<Vec<Self>> {
        let found = (here && !program.contains('/')).then(|| on_path(program)).flatten();
        let named = words.iter().filter_map(|word| match word {
            Word::File(name, path) => Some((name.as_str(), path)),
            Word::Text(_) => None,
        });
        let files = named.chain(found.iter().map(|path| (program, path)));
        let files = files.filter(|(_, path)| !SYSTEM.iter().any(|folder| path.starts_with(folder)));
        files.map(|(name, path)| Self::new(name, path)).collect()
    }
}

impl Simulator<'_> {
    /// The values in the input file that each run replaces are no part of it.
    pub fn fingerprint(&self) -> Fingerprint {
        let program = &self.study.program;
        let name = |slot| match slot {
            Slot::Input(at) => format!("\0{}\0", self.study.inputs[at].name),
            Slot::Seed => "\0\0seed".into(),
            Slot::Run => "\0\0run".into(),
        };
        let mut call = program.command.clone();
        call.extend(program.stdin.then(|| "<".into()));
        call.extend(
            BTreeMap::from_iter(program.given().map(|it| (it.name.clone(), ()))).into_keys(),
        );
        call.extend(self.copies.iter().map(|copy| copy.0.display().to_string()));
        let files = self.watched.iter().map(|file| (file.name.clone(), file.checksum.clone()));
        let input = program.input.iter().zip(&self.input);
        (files.chain(input.map(|(given, text)| (given.name.clone(), checksum(&text.fill(&name))))))
            .chain([(
                "the command or its list of files".into(),
                checksum(call.join("\0").as_bytes()),
            )])
            .collect()
    }

    /// Refuses to go on with a program that was rebuilt after the command started.
    pub fn check_unchanged(&self) -> Result<()> {
        for Watched { name, path, stamp: then, checksum } in &self.watched {
            if stamp(path).ok() != Some(*then) && of_file(path).ok().as_ref() != Some(checksum) {
                bail!("{name} has changed while the study was running");
            }
        }
        Ok(())
    }
}

/// The parts that both know, and that differ.
pub fn changes<'f>(old: &Fingerprint, new: &'f Fingerprint) -> Vec<&'f String> {
    new.keys().filter(|&part| old.get(part).is_some_and(|sum| *sum != new[part])).collect()
}
