//! Reading inputs, and replacing outputs atomically. `-` is the standard stream.

use anyhow::{Context, Result, ensure};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const MODEL_START: &[u8] = b"\x89EMUQ";
const DRAFT: &str = ".emuq";
const TEXT_EXTENSIONS: [&str; 5] = ["csv", "tsv", "txt", "dat", "toml"];

fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn describe(path: &Path) -> String {
    if is_stream(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match is_stream(path) {
        true => io::stdin().read_to_end(&mut bytes),
        false => File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.with_context(|| format!("cannot read {}", describe(path)))?;
    Ok(bytes)
}

/// Opens a file that can be read again. A stream is first copied to a temporary one.
pub fn open_seekable(path: &Path) -> Result<File> {
    let open = || {
        let mut source: Box<dyn Read> = match is_stream(path) {
            true => Box::new(io::stdin()),
            false if path.is_file() => return File::open(path),
            false => Box::new(File::open(path)?),
        };
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut source, &mut copy).map(|_| copy)
    };
    open().with_context(|| format!("cannot read {}", describe(path)))
}

/// Refuses the kinds of file that are often given in place of text.
pub fn check_text(name: &str, bytes: &[u8]) -> Result<()> {
    ensure!(!bytes.starts_with(MODEL_START), "{name} is a model, where text was expected");
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "{name} is a workbook or an archive; save it as CSV"
    );
    Ok(())
}

/// Reads UTF-8, or whatever a byte-order mark announces.
pub fn read_text(path: &Path) -> Result<String> {
    let (mut bytes, name) = (read(path)?, describe(path));
    check_text(&name, &bytes)?;
    match encoding_rs::UTF_8.decode(&bytes).0 {
        Cow::Owned(text) => Ok(text),
        // A large file is then not copied.
        Cow::Borrowed(text) => {
            bytes.drain(..bytes.len() - text.len());
            Ok(String::from_utf8(bytes)?)
        }
    }
}

/// The files that a command reads and writes, so that none of them is overwritten by another.
pub struct Guard(Vec<PathBuf>);

impl Guard {
    pub fn new<'p>(inputs: impl IntoIterator<Item = Option<&'p PathBuf>>) -> Result<Self> {
        let inputs: Vec<_> = inputs.into_iter().flatten().collect();
        let streams = inputs.iter().filter(|path| is_stream(path)).count();
        ensure!(streams < 2, "only one file can come from standard input");
        let real = |path: &&PathBuf| {
            fs::canonicalize(if is_stream(path) { Path::new("/dev/stdin") } else { path }).ok()
        };
        Ok(Self(inputs.iter().filter_map(real).collect()))
    }

    /// Checks, before any work is done, that text can go to `path`.
    pub fn text(&mut self, path: &Path) -> Result<Destination> {
        let destination = self.claim(path)?;
        if let Destination::File(real) = &destination {
            let mut start = [0; MODEL_START.len()];
            let read = File::open(real).and_then(|mut file| file.read_exact(&mut start));
            let is_model = read.is_ok() && start == MODEL_START;
            ensure!(!is_model, "{} is a model, so it will not be replaced by text", path.display());
        }
        Ok(destination)
    }

    /// As [`Self::text`], for a file that may not have been asked for.
    pub fn optional(&mut self, path: Option<&PathBuf>) -> Result<Option<Destination>> {
        path.map(|path| self.text(path)).transpose()
    }

    /// Checks, before any work is done, that a model can go to `path`.
    pub fn model(&mut self, path: &Path) -> Result<Destination> {
        let destination = self.claim(path)?;
        let extension = path.extension().unwrap_or_default();
        let is_text = TEXT_EXTENSIONS.iter().any(|text| extension.eq_ignore_ascii_case(text));
        ensure!(
            !(is_text && path.is_file()) || read(path)?.starts_with(MODEL_START),
            "{} holds text, so it will not be replaced by a model",
            path.display()
        );
        Ok(destination)
    }

    fn claim(&mut self, path: &Path) -> Result<Destination> {
        let name = path.display();
        ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
        if is_stream(path) || path == Path::new("/dev/stdout") {
            ensure!(
                !self.0.iter().any(|it| is_stream(it)),
                "only one result can go to standard output"
            );
            self.0.push("-".into());
            return Ok(Destination::Standard);
        }
        if path.exists() && !path.is_file() {
            return Ok(Destination::Device(path.into()));
        }
        let real = fs::canonicalize(path).or_else(|_| {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = fs::canonicalize(folder.unwrap_or(Path::new(".")))?;
            io::Result::Ok(folder.join(path.file_name().unwrap_or_default()))
        });
        let real = real.with_context(|| format!("cannot write {name}"))?;
        ensure!(!self.0.contains(&real), "will not overwrite {name}, which this command also uses");
        draft(&real).with_context(|| format!("cannot write {name}"))?;
        self.0.push(real.clone());
        Ok(Destination::File(real))
    }
}

/// Whether this is a file that was to replace another once it was whole.
pub fn is_draft(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let random = name.strip_prefix(DRAFT).unwrap_or_default();
    random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// A new file beside `path`, with the permissions that `path` has or would be given.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let draft =
        tempfile::Builder::new().prefix(DRAFT).make_in(folder, |it| File::create_new(it))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

pub enum Destination {
    Standard,
    /// A pipe or device, which must be written in place.
    Device(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// A file changes only once all of it has been written.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.fill(write).map_err(|error| match self {
            _ if !error.is::<io::Error>() => error,
            Self::Standard => error.context("cannot write to standard output"),
            Self::Device(path) | Self::File(path) => {
                error.context(format!("cannot write {}", path.display()))
            }
        })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stream(|out| Ok(out.write_all(bytes)?))
    }

    fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match self {
            Self::Standard => {
                let mut out = io::stdout().lock();
                write(&mut out)?;
                Ok(out.flush()?)
            }
            Self::Device(path) => write(&mut File::create(path)?),
            Self::File(path) => {
                let mut draft = draft(path)?;
                write(draft.as_file_mut())?;
                draft.as_file().sync_all()?;
                Ok(draft.persist(path).map(drop).map_err(io::Error::from)?)
            }
        }
    }
}
