//! What the case studies share: their command line, and the look of their figures.

pub mod plot;

use std::{error::Error, fs, path::Path, process::ExitCode};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Reads `[--quick] [FOLDER]`, makes the folder, and runs the study.
pub fn main(name: &str, run: fn(bool, &Path) -> Outcome) -> ExitCode {
    main_with(name, "--quick", run)
}

/// The same with another flag. The study is told whether it was given.
pub fn main_with(name: &str, flag: &str, run: fn(bool, &Path) -> Outcome) -> ExitCode {
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let result = if folders.len() > 1 || flags.iter().any(|given| given != flag) {
        Err(format!("usage: {name} [{flag}] [FOLDER]").into())
    } else {
        let folder = folders.first().cloned().unwrap_or_else(|| format!("build/{name}"));
        fs::create_dir_all(&folder)
            .map_err(|cause| format!("{folder}: {cause}").into())
            .and_then(|()| run(!flags.is_empty(), Path::new(&folder)))
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
