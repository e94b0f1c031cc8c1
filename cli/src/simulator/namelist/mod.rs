//! Where a variable's value goes in a Fortran namelist file.

mod designator;
mod scan;

use super::template::Place;
use crate::console::{list, quoted};
use anyhow::{Context, Result, bail, ensure};
use designator::Designator;
use scan::{Assignment, line};

pub struct Namelist<'t> {
    text: &'t [u8],
    assignments: Vec<Assignment>,
}

/// A value's repeat count, and the rest of it: 3 and `0.5` for `3*0.5`.
pub fn repeats(value: &str) -> (usize, &str) {
    let counted =
        value.split_once('*').and_then(|(count, rest)| Some((count.parse::<u32>().ok()?, rest)));
    counted.map_or((1, value), |(count, rest)| (count as usize, rest))
}

impl<'t> Namelist<'t> {
    pub fn read(text: &'t [u8]) -> Result<Self> {
        Ok(Self { text, assignments: scan::assignments(text)? })
    }

    pub fn is_empty(&self) -> bool {
        self.assignments.is_empty()
    }

    fn values(&self, assignment: &Assignment) -> Vec<String> {
        let spans = assignment.values.iter();
        spans.map(|span| String::from_utf8_lossy(&self.text[span.clone()]).into()).collect()
    }

    fn count(&self, assignment: &Assignment) -> usize {
        self.values(assignment).iter().map(|value| repeats(value).0).sum()
    }

    /// The last assignment that may set a variable, which is the one that counts.
    fn last_to_set(&self, wanted: &Designator, group: Option<&str>) -> Result<&Assignment> {
        let group = group.map(|name| name.trim_start_matches(['&', '$']).to_lowercase());
        let in_group = |it: &&Assignment| group.as_ref().is_none_or(|name| *name == it.group.0);
        let reaching = self.assignments.iter().filter(in_group);
        let reaching: Vec<_> =
            reaching.filter(|it| it.target.may_reach(wanted, self.count(it))).collect();
        let is_given = |it: &&Assignment| !it.target.falls_short_of(wanted, self.count(it));
        let (Some(first), Some(&last)) = (reaching.first(), reaching.last()) else {
            let known = self.assignments.iter().map(|it| format!("&{} {}", it.group.0, it.target));
            let within = group.map(|name| format!(" in &{name}")).unwrap_or_default();
            bail!("{wanted} is given no value{within}; there are {}", list(known));
        };
        let lines = [first, last].map(|it| line(self.text, it.start));
        if first.group != last.group {
            let advice = match first.group.0 == last.group.0 {
                true => "write {{name}} in place of the value that is meant",
                false => "say which, with group = \"name\"",
            };
            let (one, other) = (&first.group.0, &last.group.0);
            bail!(
                "{wanted} is in &{one} on line {} and in &{other} on line {}; {advice}",
                lines[0],
                lines[1]
            );
        }
        let (count, name) = (self.count(last), &last.target);
        ensure!(reaching.iter().any(is_given), "line {}: {name} has only {count} values", lines[1]);
        Ok(last)
    }

    /// A value that the file gives by name is replaced. Only the program knows which of a list of
    /// values is `depth(2)`, since its array may start at 0, so that is set again after the list.
    pub fn place(&self, variable: &str, group: Option<&str>) -> Result<Place> {
        let wanted = Designator::parse(variable).filter(Designator::is_single);
        let wanted = wanted.with_context(|| {
            format!("{} is not a variable or one element of one", quoted(variable))
        })?;
        let assignment = self.last_to_set(&wanted, group)?;
        let (values, line) = (self.values(assignment), line(self.text, assignment.start));
        if assignment.target == wanted {
            let count = self.count(assignment);
            ensure!(
                count <= 1 || variable.contains('('),
                "line {line}: {wanted} has {count} values; name one, as in \"{wanted}(1)\""
            );
            if let Some(old) = values.first().filter(|old| !old.is_empty() && !old.contains('*')) {
                let digits = old.trim_start_matches(['+', '-', '.']).to_lowercase();
                let is_number = digits.starts_with(|first: char| first.is_ascii_digit())
                    || ["nan", "inf"].iter().any(|word| digits.starts_with(word));
                ensure!(is_number, "line {line}: {wanted} is {old}, which is not a number");
                return Ok(Place::over(assignment.values[0].clone()));
            }
        }
        let (before, after) = match self.text[assignment.end - 1] {
            b',' | b';' => (format!(" {wanted} = "), ","),
            _ => (format!(", {wanted} = "), ""),
        };
        Ok(Place { span: assignment.end..assignment.end, before, after })
    }
}
