//! The user's program: what it is given for a run, and what is read from it afterwards.

mod command;
pub mod fingerprint;
mod namelist;
pub mod output;
mod template;

use crate::console::quoted;
use crate::files;
use crate::study::{Given, STDERR, STDOUT, Study};
use anyhow::{Context, Result, ensure};
use command::Word;
use emuq::dist::Family;
use fingerprint::Watched;
use namelist::Namelist;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use template::{Slot, Template};

const LARGEST_INPUT: u64 = 64 << 20;
/// Folders that go deeper than this are taken for a loop of links.
const DEEPEST: usize = 32;

/// What makes one run differ from another.
#[derive(Clone, Copy)]
pub struct Job<'x> {
    pub number: u64,
    pub seed: i32,
    pub x: &'x [f64],
}

pub struct Simulator<'s> {
    pub study: &'s Study,
    words: Vec<Word>,
    input: Option<Template>,
    /// What is copied for each run, with folders before their contents: its name there, and its path.
    copies: Vec<(PathBuf, PathBuf)>,
    watched: Vec<Watched>,
}

impl<'s> Simulator<'s> {
    /// Checks all that can be checked without a run. `here` is whether runs are on this machine.
    pub fn new(study: &'s Study, here: bool) -> Result<Self> {
        let program = &study.program;
        let words = command::words(study, here).with_context(|| program.place.clone())?;
        let watched = Watched::in_command(&words, &program.command[0], here)?;
        let mut simulator = Self { study, words, input: None, copies: Vec::new(), watched };
        let mut taken = vec![STDOUT, STDERR];
        for Given { path, name, place } in program.given() {
            path.metadata().with_context(|| format!("{place}: cannot read {}", path.display()))?;
            let is_read = study.outputs.iter().any(|output| output.file == *name);
            ensure!(
                !is_read,
                "{place}: {name} is also the output, so a run that wrote nothing would seem to succeed"
            );
            ensure!(
                !taken.contains(&name.as_str()),
                "{place}: a run has another file called {name}"
            );
            taken.push(name);
        }
        for given in &program.files {
            simulator
                .add_copy(Path::new(&given.name), &given.path)
                .with_context(|| given.place.clone())?;
        }
        let names = simulator.copies.iter().map(|copy| copy.0.as_path());
        let names: Vec<_> =
            names.chain(program.input.iter().map(|it| Path::new(&it.name))).collect();
        for Given { name, place, .. } in &program.links {
            let written =
                names.iter().copied().chain(study.outputs.iter().map(|it| Path::new(&it.file)));
            let is_shared = written.into_iter().any(|file| file.starts_with(name));
            ensure!(!is_shared, "{place}: {name} cannot be a link, because each run writes in it");
        }
        simulator.input =
            program.input.as_ref().map(|given| read_input(given, study)).transpose()?;
        simulator.place_variables()?;
        Ok(simulator)
    }

    fn add_copy(&mut self, name: &Path, path: &Path) -> Result<()> {
        let study = self.study;
        let input = study.program.input.iter().map(|input| &input.name);
        // An old output in a folder of inputs would pass for the run's own.
        if input.chain(study.outputs.iter().map(|it| &it.file)).any(|own| name == Path::new(own)) {
            return Ok(());
        }
        self.copies.push((name.into(), path.into()));
        if !path.is_dir() {
            self.watched.push(Watched::new(&name.to_string_lossy(), path)?);
            return Ok(());
        }
        ensure!(name.components().count() < DEEPEST, "{} is nested too deeply", path.display());
        let inner = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
        let mut inner = inner.collect::<io::Result<Vec<_>>>()?;
        inner.sort();
        inner.iter().try_for_each(|file| self.add_copy(&name.join(file), &path.join(file)))
    }

    /// Gives each input that has no `{{name}}` its place in the namelist.
    fn place_variables(&mut self) -> Result<()> {
        let Study { inputs, program, .. } = self.study;
        let texts = self.words.iter().filter_map(|word| match word {
            Word::Text(text) => Some(text),
            Word::File(..) => None,
        });
        let is_placed = |slot| texts.clone().chain(&self.input).any(|text| text.has(slot));
        let inputs = inputs.iter().enumerate().filter(|&(at, _)| !is_placed(Slot::Input(at)));
        let inputs = inputs.map(|(at, it)| {
            (Slot::Input(at), &it.name[..], &it.variable, it.group.as_deref(), &it.place)
        });
        let seed = program
            .seed
            .iter()
            .map(|(variable, place)| (Slot::Seed, "seed", variable, None, place));
        let wanted: Vec<_> = inputs.chain(seed).collect();
        let Some(&(_, name, _, _, place)) = wanted.first() else { return Ok(()) };
        let advice = format!("write {{{{{name}}}}} where its value goes");
        let (Some(template), Some(given)) = (&mut self.input, &program.input) else {
            anyhow::bail!(
                "{place}: the simulator is never given {name}; name an input file, or in the command {advice}"
            );
        };
        let (text, file) = (template.masked(), &given.name);
        let namelist = Namelist::read(&text).with_context(|| file.clone())?;
        ensure!(!namelist.is_empty(), "{place}: {file} has no namelist group, so {advice}");
        for (slot, name, variable, group, place) in wanted {
            let found =
                namelist.place(variable, group).with_context(|| format!("{place}: {file}"))?;
            ensure!(
                template.add(found, slot),
                "{place}: {} sets {variable}, and so does another input",
                quoted(name)
            );
        }
        Ok(())
    }

    fn fill(&self, template: &Template, job: Job<'_>) -> Vec<u8> {
        template.fill(&|slot| match slot {
            Slot::Input(at) if self.study.inputs[at].prior.family() == Family::DiscreteUniform => {
                format!("{:.0}", job.x[at] + 0.0)
            }
            Slot::Input(at) => template::real(job.x[at]),
            Slot::Seed => job.seed.to_string(),
            Slot::Run => job.number.to_string(),
        })
    }

    /// Fills an empty directory for a run, and returns the command that makes the run there.
    pub fn prepare(&self, directory: &Path, job: Job<'_>) -> io::Result<Command> {
        let (program, mut stdin) = (&self.study.program, Stdio::null());
        let room = |name: &Path| {
            let path = directory.join(name);
            fs::create_dir_all(path.parent().unwrap_or(directory)).map(|()| path)
        };
        for (name, path) in &self.copies {
            match path.is_dir() {
                true => fs::create_dir_all(directory.join(name))?,
                false => drop(fs::copy(path, room(name)?)?),
            }
        }
        for output in &self.study.outputs {
            room(Path::new(&output.file))?;
        }
        if let (Some(given), Some(template)) = (&program.input, &self.input) {
            let path = room(Path::new(&given.name))?;
            fs::write(&path, self.fill(template, job))?;
            if program.stdin {
                stdin = File::open(path)?.into();
            }
        }
        for link in &program.links {
            std::os::unix::fs::symlink(&link.path, room(Path::new(&link.name))?)?;
        }
        let mut words = self.words.iter().map(|word| match word {
            Word::File(_, path) => path.into(),
            Word::Text(text) => OsString::from_vec(self.fill(text, job)),
        });
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(directory).env("PWD", directory).stdin(stdin);
        command.env("EMUQ_RUN", job.number.to_string()).env("EMUQ_SEED", job.seed.to_string());
        command.stdout(File::create(directory.join(STDOUT))?);
        command.stderr(File::create(directory.join(STDERR))?);
        Ok(command)
    }
}

fn read_input(Given { path, name, place }: &Given, study: &Study) -> Result<Template> {
    let size = path.metadata()?.len();
    ensure!(size <= LARGEST_INPUT, "{place}: {name} is over {} MB", LARGEST_INPUT >> 20);
    let text = files::read(path).with_context(|| place.clone())?;
    let is_wide = text.iter().take(4).any(|&byte| byte == 0);
    ensure!(!is_wide, "{place}: {name} is binary or UTF-16; save it as plain text");
    Template::new(text, &study.inputs).with_context(|| name.clone())
}
