//! Reading a run's outputs. A value that is in any doubt is not taken.

mod pairs;

use crate::console::{list, quoted};
use crate::study::{Output, Reading};
use crate::table::{Cell, Mark, Spelling, Table};
use crate::{files, names};
use anyhow::{Context, Result, anyhow, bail, ensure};
use pairs::Pair;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

const LARGEST_FILE: u64 = 256 << 20;
/// Stands in for the last word of a file that may have been cut short. It reads as missing.
const CUT: &str = "1.#CUT";

/// An output's value, or why it has none.
pub type Value = Result<f64, String>;

struct Contents<'t> {
    reading: &'t Reading,
    /// The labels of all the outputs in this file.
    wanted: &'t HashSet<&'t str>,
    /// By their labels in lower case, without units.
    pairs: HashMap<String, Vec<Pair<'t>>>,
}

/// Reads each output from its file in a run's directory.
pub fn read(directory: &Path, outputs: &[Output], reading: &Reading) -> Vec<Value> {
    let mut values = BTreeMap::new();
    for file in BTreeSet::from_iter(outputs.iter().map(|output| &output.file)) {
        let own = outputs.iter().enumerate().filter(|(_, output)| output.file == *file);
        let (places, own): (Vec<_>, Vec<_>) = own.unzip();
        let found = match load(&directory.join(file)) {
            Ok(text) => parse(file, text, &own, reading),
            Err(error) => vec![Err(format!("{file} {}", error.root_cause())); own.len()],
        };
        values.extend(places.into_iter().zip(found));
    }
    values.into_values().collect()
}

fn load(path: &Path) -> Result<String> {
    ensure!(path.is_file(), "was not written");
    ensure!(path.metadata()?.len() <= LARGEST_FILE, "is over {} MB", LARGEST_FILE >> 20);
    let text = files::read_text(path).map_err(|_| anyhow!("cannot be read as text"))?;
    ensure!(!text.trim().is_empty(), "is empty");
    Ok(text)
}

fn parse(file: &str, mut text: String, outputs: &[&Output], reading: &Reading) -> Vec<Value> {
    // A crash can leave zeros where the rest of the file would have been.
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    let is_cut = !reading.open_ended && !text.ends_with(['\n', '\r', '}']);
    if let Some(start) = unfinished_word(&text).filter(|_| is_cut) {
        text.replace_range(start.., CUT);
    }
    let wanted: HashSet<_> = outputs.iter().map(|output| output.label.as_str()).collect();
    let mut contents = Contents { reading, wanted: &wanted, pairs: HashMap::new() };
    if outputs.iter().any(|output| output.at.is_empty()) {
        for pair in pairs::read(&text, &wanted) {
            contents.pairs.entry(key(&pair.label)).or_default().push(pair);
        }
    }
    let columns = outputs.iter().flat_map(|it| it.at.iter().map(|at| &at.0).chain([&it.label]));
    let columns: Vec<_> = columns.cloned().collect();
    let table = LazyCell::new(|| Table::of_output(file, &text, reading.decimal, &columns));
    let value = |Output { label, at, .. }: &Output| {
        let by_name = if at.is_empty() { contents.find(label)? } else { None };
        // The header `sus,inf` looks like a name and its value.
        let is_header = |values: &Vec<f64>| values[0].is_nan() && matches!(*table, Ok(Some(_)));
        let values = match by_name.filter(|values| !is_header(values)) {
            Some(values) => values,
            None => match &*table {
                Ok(Some(table)) => table.cells(label, at, is_cut)?,
                Ok(None) if is_cut => bail!("not in {file}, which is cut short"),
                Ok(None) => bail!("not in {file}{}", contents.hint(label)),
                Err(error) => bail!("{error:#}"),
            },
        };
        only_value(&values, reading, is_cut)
    };
    outputs.iter().map(|output| value(output).map_err(|error| format!("{error:#}"))).collect()
}

/// Where the text's last word starts, if nothing shows that the word has ended.
fn unfinished_word(text: &str) -> Option<usize> {
    let in_word = |it: char| !it.is_ascii_whitespace() && !"=:,;|[]}".contains(it);
    let mut whole = text.trim_end_matches(in_word);
    // `1,5` may be one number, unless nothing but commas parts the cells.
    let (first, last) = (text.lines().next()?, text.lines().next_back()?);
    let is_csv = first.contains(',') && !last.contains(['=', ':', ';', '|', '\t', ' ']);
    if whole.ends_with(',') && !is_csv {
        whole = whole.trim_end_matches(|it: char| it.is_ascii_digit() || "+-.,".contains(it));
    }
    (whole.len() < text.len()).then_some(whole.len())
}

/// The one value that counts, of all that a file gives an output.
fn only_value(values: &[f64], reading: &Reading, is_cut: bool) -> Result<f64> {
    let &last = values.last().context("no value")?;
    ensure!(
        reading.last || values.iter().all(|value| value.to_bits() == last.to_bits()),
        "{} values; pick a row with at, or set repeated = \"last\"",
        values.len()
    );
    let advice = "the file ends without a newline; if it always does, set final_newline = false";
    ensure!(!(is_cut && (last.is_nan() || reading.last)), "cut short: {advice}");
    ensure!(!last.is_nan() && !reading.missing.contains(&last), "not a finite number");
    Ok(last)
}

/// A label without the units that may end it, as in `flow (m3/s)`.
fn without_units(label: &str) -> &str {
    let units = label.rfind(" (").or(label.rfind(" [")).filter(|_| label.ends_with([')', ']']));
    units.map_or(label, |start| &label[..start])
}

fn key(label: &str) -> String {
    names::folded(without_units(label))
}

impl<'t> Contents<'t> {
    /// The pairs with this label, or failing that, with it in another case or with units.
    fn labelled(&self, label: &str) -> Vec<&Pair<'t>> {
        let alike = self.pairs.get(&key(label)).into_iter().flatten();
        let alike = alike.filter(|pair| !(pair.values.is_empty() && pair.below.is_empty()));
        let (exact, mut others): (Vec<_>, Vec<_>) = alike.partition(|pair| pair.label == label);
        others.retain(|pair| {
            !self.wanted.contains(pair.label.as_str())
                && (without_units(label) == label || pair.label.eq_ignore_ascii_case(label))
        });
        if exact.is_empty() { others } else { exact }
    }

    /// Each value that the file gives this label, or for `label(3)`, the third in a list.
    fn find(&self, label: &str) -> Result<Option<Vec<f64>>> {
        let (mut pairs, mut index) = (self.labelled(label), None);
        if pairs.is_empty()
            && let Some((array, at)) = label.strip_suffix(')').and_then(|it| it.rsplit_once('('))
            && let Ok(at @ 1..) = at.parse::<usize>()
        {
            (pairs, index) = (self.labelled(array), Some(at - 1));
        }
        let value = |pair: &&Pair<'_>| {
            let runs_on = index.is_some() || pair.values.is_empty();
            let words = pair.values.iter().chain(pair.below.iter().filter(|_| runs_on));
            let count: usize = words.clone().map(|word| word.0).sum();
            let mut spread =
                words.clone().flat_map(|&(count, word)| std::iter::repeat_n(word, count));
            let (line, shown) =
                (pair.line, || list(words.map(|it| it.1).collect::<Vec<_>>().iter()));
            match spread.nth(index.unwrap_or(0)).filter(|_| index.is_some() || count == 1) {
                Some(word) => self.number(word).with_context(|| format!("line {line}")),
                None if index.is_some() => bail!("line {line} has only {count} values"),
                None => bail!(
                    "line {line} has {count} values ({}); name one, as in {label}(1)",
                    shown()
                ),
            }
        };
        (!pairs.is_empty()).then(|| pairs.iter().map(value).collect()).transpose()
    }

    /// Names a longer label that ends with this one.
    fn hint(&self, label: &str) -> String {
        let ending = format!(" {}", key(label));
        let longer = self.pairs.iter().filter(|(key, _)| key.ends_with(&ending));
        let longer = longer.map(|(_, pairs)| &pairs[0].label).min();
        longer
            .map(|it| format!("; if it is {}, give that as output", quoted(it)))
            .unwrap_or_default()
    }

    /// NaN if the word says that there is no number.
    fn number(&self, word: &str) -> Result<f64> {
        match (Cell::read(word), self.reading.decimal) {
            (Cell::Number(value, Spelling::Either(mark)), Some(stated)) if stated != mark => {
                Ok((1e3 * value).round())
            }
            (Cell::Number(_, Spelling::Either(Mark::Comma)), None) => {
                bail!("the comma in {word} is in doubt; set decimal to \"point\" or \"comma\"")
            }
            (Cell::Number(value, _), _) => Ok(value),
            (Cell::Missing, _) => Ok(f64::NAN),
            _ => bail!("{} is not a number", quoted(word)),
        }
    }
}
