//! Lines that give values by name: `a = 1, b = 2`, `a: 1`, `a 1`, `a,1`, a namelist or flat JSON.

use crate::names;
use crate::simulator::namelist::repeats;
use crate::table::Cell;
use std::collections::HashSet;

/// The most numbers in a label that no sign follows, as in `day 25  3.5`.
const WORDS: usize = 4;

pub struct Pair<'t> {
    pub label: String,
    pub line: usize,
    /// The values on its own line, each with its repeat count.
    pub values: Vec<(usize, &'t str)>,
    /// The values on the lines below, to which a long list runs on.
    pub below: Vec<(usize, &'t str)>,
}

fn is_value(word: &str) -> bool {
    Cell::read(word) != Cell::Text
}

/// The values at the start of some text, and the text after them.
fn values(mut text: &str) -> (Vec<(usize, &str)>, &str) {
    let mut found = Vec::new();
    loop {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || ",;|[]}".contains(it));
        let ends = |it: char| it.is_ascii_whitespace() || ";|]}".contains(it);
        let mut word = &text[..text.find(ends).unwrap_or(text.len())];
        // A comma is a decimal mark only if that makes a number of the whole word.
        if let Some((first, _)) = word.split_once(',').filter(|_| !Cell::read(word).is_number()) {
            word = first;
        }
        let (count, value) = repeats(word.trim_matches('"'));
        let is_remark = word.starts_with('(')
            || (!found.is_empty() && word.starts_with(['#', '-']) && !Cell::read(word).is_number());
        if word.is_empty() || is_remark || !is_value(value) {
            return (found, text);
        }
        found.push((count, value));
        text = &text[word.len()..];
    }
}

/// Where a line's first label ends, and where its values start. `signed` are the wanted names that
/// hold a sign themselves.
fn split(line: &str, wanted: &HashSet<&str>, signed: &[&str]) -> Option<(usize, usize)> {
    let whole = signed.iter().filter(|name| line.starts_with(**name));
    let from = whole.map(|name| name.len()).max().unwrap_or(0);
    if let Some(sign) = line[from..].find(['=', ':']) {
        return Some((from + sign, from + sign + 1));
    }
    let gaps = line[from..].match_indices([' ', '\t', ',', ';', '|']).map(|(at, _)| from + at);
    let mut gaps = gaps.filter(|&at| at > 0 && !values(&line[at..]).0.is_empty()).peekable();
    let first = *gaps.peek()?;
    let end =
        gaps.take(WORDS).find(|&at| wanted.contains(tidy(&line[..at]).as_str())).unwrap_or(first);
    Some((end, end))
}

/// A label without its quotes, the dots that lead to its value, or the opening of a namelist group.
fn tidy(label: &str) -> String {
    let label = label.trim_matches(|it: char| it.is_whitespace() || "{|,;.".contains(it));
    let label = label.strip_prefix('&').and_then(|it| it.split_once(' ')).map_or(label, |it| it.1);
    let unquoted = ['"', '\''].iter().find_map(|&it| label.strip_prefix(it)?.strip_suffix(it));
    names::cleaned(unquoted.unwrap_or(label))
}

pub fn read<'t>(text: &'t str, wanted: &HashSet<&str>) -> Vec<Pair<'t>> {
    let signed: Vec<_> = wanted.iter().copied().filter(|name| name.contains(['=', ':'])).collect();
    let (mut pairs, mut runs_on) = (Vec::<Pair<'_>>::new(), false);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (mut rest, line) in lines.map(str::trim).zip(1..) {
        let (alone, after) = values(rest);
        if let Some(last) = pairs.last_mut().filter(|_| runs_on && !alone.is_empty())
            && matches!(after, "" | "/")
        {
            last.below.extend(alone);
            continue;
        }
        runs_on = false;
        while !rest.starts_with(['#', '!'])
            && let Some((end, start)) = split(rest, wanted, &signed)
        {
            let mut label = &rest[..end];
            if pairs.last().is_some_and(|last| last.line == line) {
                // What comes first may be the units of the value before.
                label = label.trim_end().rsplit("  ").next().unwrap_or(label);
                label = label.rsplit_once(", ").map_or(label, |(_, own)| own);
            }
            let (values, after) = values(&rest[start..]);
            pairs.push(Pair { label: tidy(label), line, values, below: Vec::new() });
            (rest, runs_on) = (after, after.is_empty());
            if !rest.contains(['=', ':']) {
                break;
            }
        }
    }
    pairs
}
