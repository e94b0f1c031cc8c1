//! Matching the names of columns, inputs and outputs.

use crate::console::{list, quoted};
use anyhow::{Result, bail, ensure};
use std::collections::{HashMap, HashSet};

/// A spreadsheet takes text that starts with one of these for a formula, unless `'` comes first.
pub const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// A name on one line, with single spaces and nothing that a terminal or XML would act on.
pub fn cleaned(name: &str) -> String {
    let is_gap =
        |at: char| at.is_whitespace() || at.is_control() || "\u{fffe}\u{ffff}".contains(at);
    let name = name.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(name);
    name.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What is compared when no name matches exactly.
pub fn folded(name: &str) -> String {
    cleaned(name).to_lowercase()
}

/// The place in `known` of each wanted name. An exact match beats one in another case.
pub fn find(known: &[impl AsRef<str>], wanted: &[String], noun: &str) -> Result<Vec<usize>> {
    let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
    let mut index = HashMap::<_, Vec<_>>::new();
    known.iter().enumerate().for_each(|(at, name)| index.entry(folded(name)).or_default().push(at));
    let mut taken = HashSet::new();
    let places = wanted.iter().map(|name| {
        let alike = index.get(&folded(name)).filter(|_| !name.is_empty());
        let alike = alike.map_or(&[][..], Vec::as_slice);
        let exact: Vec<_> = alike.iter().copied().filter(|&at| known[at] == name).collect();
        match *if exact.is_empty() { alike } else { &exact } {
            [] => {
                let named: Vec<_> = known.iter().filter(|name| !name.is_empty()).collect();
                bail!("no {noun} is called {}; there are {}", quoted(name), list(named.iter()))
            }
            [at] => {
                ensure!(taken.insert(at), "{noun} {} is asked for twice", quoted(known[at]));
                Ok(at)
            }
            [a, b, ..] => bail!("{noun}s {} and {} are both called {}", a + 1, b + 1, quoted(name)),
        }
    });
    places.collect()
}

/// Replaces each `first..last` and `prefix*` by the known names that it covers.
pub fn expand(known: &[impl AsRef<str>], patterns: &[String], noun: &str) -> Result<Vec<String>> {
    let all = || known.iter().map(AsRef::as_ref).filter(|name| !name.is_empty());
    let mut names = Vec::new();
    for pattern in patterns {
        let is_pattern = (pattern.ends_with('*') || pattern.contains(".."))
            && !all().any(|name| folded(name) == folded(pattern));
        if !is_pattern {
            names.push(pattern.clone());
        } else if let Some((first, last)) = pattern.split_once("..") {
            let ends = find(known, &[first.into(), last.into()], noun)?;
            let span = &known[ends[0].min(ends[1])..=ends[0].max(ends[1])];
            names.extend(span.iter().map(|name| name.as_ref().to_owned()));
        } else {
            let (prefix, before) = (pattern.trim_end_matches('*'), names.len());
            names.extend(all().filter(|name| name.starts_with(prefix)).map(str::to_owned));
            ensure!(names.len() > before, "no {noun} starts with {}", quoted(prefix));
        }
    }
    Ok(names)
}

/// The names that patterns spell out in full.
pub fn literal<'p>(patterns: impl IntoIterator<Item = &'p String>) -> Vec<String> {
    patterns.into_iter().flat_map(|pattern| pattern.split("..")).map(str::to_owned).collect()
}

/// Reads a name from the command line.
pub fn parse(name: &str) -> Result<String> {
    let name = cleaned(name);
    ensure!(!name.is_empty(), "a name cannot be empty");
    Ok(name)
}
