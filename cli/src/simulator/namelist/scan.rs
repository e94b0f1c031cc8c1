//! Finding the assignments in a namelist file. It is read as bytes, because comments may be in any
//! encoding.

use super::designator::Designator;
use crate::table::line_of;
use anyhow::{Result, anyhow, bail};
use std::ops::Range;

pub struct Assignment {
    /// Its group's name in lower case, and where that group starts.
    pub group: (String, usize),
    pub target: Designator,
    pub start: usize,
    /// Each value as it is written, with an empty span for one that is left out.
    pub values: Vec<Range<usize>>,
    /// Just past its last value, comma or equals sign.
    pub end: usize,
}

/// The line, from 1, that a place in the file is on.
pub fn line(text: &[u8], place: usize) -> usize {
    let before = String::from_utf8_lossy(&text[..place]);
    line_of(&before, before.len())
}

fn find(text: &[u8], from: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    text[from..].iter().position(|&byte| is_wanted(byte)).map_or(text.len(), |at| from + at)
}

fn end_of_line(text: &[u8], from: usize) -> usize {
    find(text, from, |byte| byte == b'\n' || byte == b'\r')
}

fn past_blanks(text: &[u8], from: usize) -> usize {
    find(text, from, |byte| !byte.is_ascii_whitespace())
}

fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b",;=/!&$".contains(&byte)
}

/// The name of the group that starts here, if one does, and where the name ends.
fn opening(text: &[u8], at: usize) -> Option<(String, usize)> {
    let [b'&' | b'$', b'a'..=b'z' | b'A'..=b'Z', ..] = text[at..] else { return None };
    let end = find(text, at + 1, |byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    let name = String::from_utf8_lossy(&text[at + 1..end]).to_lowercase();
    (name != "end" && text.get(end).is_none_or(|&next| ends_word(next))).then_some((name, end))
}

/// Where the name or value that starts here ends. Strings and brackets may hold anything.
fn end_of_word(text: &[u8], start: usize) -> Result<usize> {
    let (mut at, mut depth) = (start, 0);
    let unclosed = |what| anyhow!("line {}: {what} is opened and not closed", line(text, start));
    while at < text.len() && (depth > 0 || !ends_word(text[at])) {
        match text[at] {
            // A doubled quote reads as two strings that touch.
            quote @ (b'\'' | b'"') => at = find(text, at + 1, |byte| byte == quote),
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    match (at > text.len(), depth) {
        (true, _) => Err(unclosed("a string")),
        (_, 1..) => Err(unclosed("a bracket")),
        _ => Ok(at),
    }
}

/// The words, commas and equals signs of a group, and where it ends.
fn tokens(text: &[u8], start: usize) -> Result<(Vec<Range<usize>>, usize)> {
    let (mut tokens, mut at) = (Vec::new(), past_blanks(text, start));
    while at < text.len() && opening(text, at).is_none() {
        let end = match text[at] {
            b'/' | b'&' | b'$' => return Ok((tokens, at)),
            b'!' => end_of_line(text, at),
            b',' | b';' | b'=' => at + 1,
            _ => end_of_word(text, at)?,
        };
        tokens.extend((text[at] != b'!').then_some(at..end));
        at = past_blanks(text, end);
    }
    bail!("line {}: the group is not closed by / or &end", line(text, start))
}

fn group(text: &[u8], group: &(String, usize), tokens: &[Range<usize>]) -> Result<Vec<Assignment>> {
    let first = |token: usize| text[tokens[token].start];
    let mut names = Vec::new();
    for equals in (0..tokens.len()).filter(|&token| first(token) == b'=') {
        // Blanks may split a name, as in `layer (2) % depth`.
        let mut name = equals.saturating_sub(1);
        while name > 0 && (b"(%".contains(&first(name)) || text[tokens[name - 1].end - 1] == b'%') {
            name -= 1;
        }
        names.push((name, equals));
    }
    let ends = names.iter().skip(1).map(|next| next.0).chain([tokens.len()]);
    let assignment = |(&(name, equals), next): (&(usize, usize), usize)| {
        let start = tokens[name].start;
        let written =
            tokens[name..equals].iter().map(|it| String::from_utf8_lossy(&text[it.clone()]));
        let target = Designator::parse(&written.collect::<String>()).filter(|_| next > equals);
        let target =
            target.ok_or_else(|| anyhow!("line {}: = must follow a name", line(text, start)))?;
        let mut values = Vec::new();
        for (token, span) in tokens.iter().enumerate().take(next).skip(equals + 1) {
            if !b",;".contains(&first(token)) {
                values.push(span.clone());
            } else if b",;=".contains(&first(token - 1)) {
                values.push(span.start..span.start);
            }
        }
        while values.last().is_some_and(Range::is_empty) {
            values.pop();
        }
        Ok(Assignment { group: group.clone(), target, start, values, end: tokens[next - 1].end })
    };
    names.iter().zip(ends).map(assignment).collect()
}

/// Every assignment, in order. Text between the groups is passed over, as Fortran does.
pub fn assignments(text: &[u8]) -> Result<Vec<Assignment>> {
    let mut found = Vec::new();
    let mut at = past_blanks(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    while at < text.len() {
        if let Some((name, start)) = opening(text, at) {
            let (tokens, end) = tokens(text, start)?;
            found.extend(group(text, &(name, at), &tokens)?);
            at = end;
        }
        at = past_blanks(text, end_of_line(text, at));
    }
    Ok(found)
}
