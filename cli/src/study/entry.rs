//! TOML values that know their line, so that each mistake can be reported with it.

use crate::console::{list, quoted};
use crate::files;
use crate::table::line_of;
use anyhow::{Context, Error, Result, anyhow};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A study file, before anything is made of it.
pub struct Document {
    /// What messages call it.
    source: String,
    pub text: String,
    /// Paths in the file are relative to this.
    pub folder: PathBuf,
    root: DeValue<'static>,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub struct Entry<'d> {
    pub key: &'d str,
    document: &'d Document,
    value: &'d DeValue<'static>,
    /// Where it starts in the text, unless it is the whole file.
    start: Option<usize>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let mut folder = std::path::absolute(path)?;
        folder.pop();
        Self::parse(files::describe(path), text, folder)
    }

    pub fn parse(source: String, text: String, folder: PathBuf) -> Result<Self> {
        // The values borrow from the text, and a command keeps its one study file to the end.
        let root = DeTable::parse(text.clone().leak()).map_err(|error| {
            let line = line_of(&text, error.span().map_or(0, |span| span.start));
            let shown = text.lines().nth(line - 1).unwrap_or_default();
            anyhow!("{source}, line {line}: {}, in {}", error.message(), quoted(shown.trim()))
        })?;
        Ok(Self { source, text, folder, root: DeValue::Table(root.into_inner()) })
    }

    pub fn root(&self) -> Entry<'_> {
        Entry { key: "the file", document: self, value: &self.root, start: None }
    }
}

impl<'d> Entry<'d> {
    /// The file and line.
    pub fn place(&self) -> String {
        let Document { source, text, .. } = self.document;
        self.start.map_or(source.clone(), |at| format!("{source}, line {}", line_of(text, at)))
    }

    pub fn fault(&self, complaint: impl Display) -> Error {
        anyhow!("{}: {complaint}", self.place())
    }

    /// Gives the core's refusal the line of the key that it starts with.
    pub fn blame(&self, keys: &[&'d str], error: Error) -> Error {
        let message = error.to_string();
        let key = keys.iter().find(|key| message.starts_with(&format!("{key} ")));
        error.context(key.and_then(|key| self.get(key)).unwrap_or(*self).place())
    }

    pub fn require(&self, holds: bool, complaint: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(complaint)) }
    }

    fn is_not(&self, wanted: impl Display) -> Error {
        let found = match self.value {
            DeValue::String(text) => format!("a string, {}", quoted(text)),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.as_str().into(),
            DeValue::Array(_) => "a list".into(),
            other => format!("a {}", other.type_str()),
        };
        self.fault(format_args!("{} takes {wanted}, but has {found}", self.key))
    }

    fn child(&self, key: &'d str, value: &'d Spanned<DeValue<'static>>) -> Self {
        Self { key, value: value.get_ref(), start: Some(value.span().start), ..*self }
    }

    /// A table's entries, in the file's order.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self.value.as_table().ok_or_else(|| self.is_not("a table, { key = value }"))?;
        Ok(table.iter().map(|(key, value)| self.child(key.get_ref(), value)).collect())
    }

    /// A list's items. Any other value is a list of one.
    pub fn items(&self) -> Vec<Self> {
        let items = |list: &'d [_]| list.iter().map(|item| self.child(self.key, item)).collect();
        self.value.as_array().map_or(vec![*self], |list| items(list))
    }

    pub fn get(&self, key: &'d str) -> Option<Self> {
        self.value.get(key).map(|value| self.child(key, value))
    }

    /// Reads a key that may be absent.
    pub fn optional<T>(
        &self,
        key: &'d str,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Whether a key is there and true.
    pub fn is_on(&self, key: &'d str) -> Result<bool> {
        Ok(self.optional(key, Self::flag)?.unwrap_or(false))
    }

    /// The entries of a table that must have some.
    pub fn section(&self, key: &'d str) -> Result<Vec<Self>> {
        let entries = self.optional(key, Self::entries)?.filter(|entries| !entries.is_empty());
        entries.with_context(|| format!("{} has nothing under [{key}]", self.document.source))
    }

    /// Refuses a table that has any other key.
    pub fn only(&self, keys: &[&str]) -> Result<()> {
        let Some(stray) = self.entries()?.into_iter().find(|it| !keys.contains(&it.key)) else {
            return Ok(());
        };
        let (name, known) = (quoted(stray.key), list(keys.iter()));
        Err(stray.fault(format_args!("{} has no key called {name}; there are {known}", self.key)))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.is_not("true or false"))
    }

    pub fn text(&self) -> Result<String> {
        let text = self.value.as_str().filter(|text| !text.contains('\0'));
        text.map(str::to_owned).ok_or_else(|| self.is_not("text in quotes"))
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        self.items().iter().map(Self::text).collect()
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|choice| Some(choice.0) == self.value.as_str());
        let known = || list(choices.iter().map(|choice| quoted(choice.0)));
        found.map(|choice| choice.1).ok_or_else(|| self.is_not(format_args!("one of {}", known())))
    }

    fn integer(&self) -> Option<i128> {
        let number = self.value.as_integer()?;
        i128::from_str_radix(number.as_str(), number.radix()).ok()
    }

    pub fn count(&self, allowed: RangeInclusive<u64>) -> Result<u64> {
        let count = self.integer().and_then(|number| u64::try_from(number).ok());
        let (least, most) = (allowed.start(), allowed.end());
        (count.filter(|count| allowed.contains(count)))
            .ok_or_else(|| self.is_not(format_args!("a whole number from {least} to {most}")))
    }

    /// Any number but NaN.
    pub fn extended_number(&self) -> Result<f64> {
        let float = || self.value.as_float()?.as_str().parse().ok();
        let number = self.integer().map(|number| number as f64).or_else(float);
        number.filter(|number| !number.is_nan()).ok_or_else(|| self.is_not("a number"))
    }

    pub fn number(&self) -> Result<f64> {
        let number = self.extended_number()?;
        if number.is_finite() { Ok(number) } else { Err(self.is_not("a finite number")) }
    }

    /// Seconds, or text such as `90s`, `20m`, `1.5h`, `2d` or `1:30:00`.
    pub fn seconds(&self) -> Result<f64> {
        let from_text = |text: &str| {
            if let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] {
                let add = |sum, part: &str| Some(60.0 * sum + f64::from(part.parse::<u32>().ok()?));
                return [hours, minutes, seconds].into_iter().try_fold(0.0, add);
            }
            let units = [("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0), ("d", 86400.0)];
            units.iter().find_map(|(unit, size)| {
                Some(size * text.strip_suffix(unit)?.trim().parse::<f64>().ok()?)
            })
        };
        let seconds = self.value.as_str().map_or(self.number().ok(), from_text);
        (seconds.filter(|&seconds| seconds > 0.0 && seconds < 1e9))
            .ok_or_else(|| self.is_not("a time, such as 90, \"20m\", \"2h\" or \"1:30:00\""))
    }
}
