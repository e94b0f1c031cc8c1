//! Finding the program, and the files among its arguments.

use super::template::Template;
use crate::console::quoted;
use crate::study::{STDERR, STDOUT, Study, within};
use anyhow::{Context, Result, bail, ensure};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub enum Word {
    /// One of the user's files, with what the study file calls it. A run is given its whole path.
    File(String, PathBuf),
    Text(Template),
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

/// Where a program that is named without a folder is on this machine.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into());
    let folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(name)).find(|path| is_executable(path))
}

fn program(name: &str, study: &Study, here: bool) -> Result<Word> {
    let path = study.document.folder.join(name);
    let hint = match name.contains(' ') {
        true => {
            "; no shell is used, so give each word by itself, as in [\"./model\", \"-v\"]".into()
        }
        false if path.is_file() => format!("; write \"./{name}\""),
        false => String::new(),
    };
    if !name.contains('/') {
        // A job's setup may be what puts the program on its PATH.
        let is_found = on_path(name).is_some() || (!here && hint.is_empty());
        ensure!(is_found, "there is no program called {} on the PATH{hint}", quoted(name));
        return Ok(Word::Text(Template::new(name.into(), &study.inputs)?));
    }
    ensure!(path.exists(), "there is no program at {}{hint}", path.display());
    ensure!(is_executable(&path), "{} is not executable", path.display());
    Ok(Word::File(name.into(), path))
}

/// The words of the command. The program must be found, if it is to run `here`.
pub fn words(study: &Study, here: bool) -> Result<Vec<Word>> {
    let own = study.program.given().map(|given| given.name.as_str());
    let own = own.chain(study.outputs.iter().map(|output| output.file.as_str()));
    let own: Vec<_> = own.chain([STDOUT, STDERR]).map(Path::new).collect();
    let argument = |word: &String| {
        let path = study.document.folder.join(word);
        if matches!(word.as_str(), "<" | ">" | ">>" | "|" | "&&" | "2>&1") {
            bail!("no shell is used, so {word} would do nothing; see stdin and output");
        }
        // A run is meant to read the edited copy, wherever the original is.
        let real = |path: &Path| path.canonicalize().ok();
        if let Some(input) = &study.program.input
            && path.is_file()
            && real(&path) == real(&input.path)
        {
            return Template::new(input.name.clone().into(), &study.inputs).map(Word::Text);
        }
        let is_own =
            within(word).is_some_and(|name| own.iter().any(|it| Path::new(&name).starts_with(it)));
        match path.is_file() && !is_own {
            true => Ok(Word::File(word.clone(), path)),
            false => Template::new(word.clone().into(), &study.inputs)
                .map(Word::Text)
                .map_err(|error| error.context(quoted(word))),
        }
    };
    let (name, arguments) = study.program.command.split_first().context("there is no command")?;
    std::iter::once(program(name, study, here)).chain(arguments.iter().map(argument)).collect()
}
