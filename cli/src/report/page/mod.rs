//! A page of sections, tables and figures. It knows nothing of what it reports, and all the text
//! that it is given is escaped.

mod figure;
mod table;

pub use figure::Figure;
pub use table::{Cell, Table};

use crate::files::{Destination, Guard};
use crate::store::{self, cannot_write, files_in};
use crate::table::Csv;
use anyhow::{Context, Result, ensure};
use minijinja::{Environment, Value, context};
use std::path::{Path, PathBuf};

/// How a result should be taken. It is always said in words too.
#[derive(Clone, Copy, Default)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Caution,
    Bad,
}

impl Tone {
    fn class(self) -> &'static str {
        ["", "good", "caution", "bad"][self as usize]
    }
}

/// A number with its meaning, at the head of the page.
pub struct Fact {
    pub value: String,
    pub label: String,
}

#[derive(Default)]
pub struct Page {
    /// The kind of report and what it is of, as in `History matching: seirs`.
    pub title: String,
    /// The result in a few words, and then in a few sentences.
    pub headline: String,
    pub summary: String,
    pub tone: Tone,
    pub facts: Vec<Fact>,
    /// What to do next. Backticks mark code, and two together stand for one.
    pub advice: Vec<String>,
    /// Any that is empty is left out.
    pub sections: Vec<Section>,
}

pub struct Section {
    title: &'static str,
    blocks: Vec<Value>,
    files: Vec<(String, Vec<u8>)>,
}

impl Section {
    pub fn new(title: &'static str) -> Self {
        Self { title, blocks: Vec::new(), files: Vec::new() }
    }

    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(context! { text => text.into() })
    }

    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(context! { table => table.into_value() })
    }

    /// Links to `NAME.csv`, which is written with the page.
    pub fn data(&mut self, name: &'static str, csv: Csv) -> &mut Self {
        let file = self.keep(name, csv);
        self.add(context! { file })
    }

    /// Its numbers go in `NAME.csv`.
    pub fn figure(&mut self, name: &'static str, csv: Csv, figure: Figure) -> &mut Self {
        let file = self.keep(name, csv);
        self.add(context! { figure => figure.into_value(), name, file })
    }

    fn keep(&mut self, name: &str, csv: Csv) -> String {
        let file = format!("{name}.csv");
        self.files.push((file.clone(), csv.into_bytes()));
        file
    }

    fn add(&mut self, block: Value) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

/// Checks, before any work is done, that the report would replace nothing that it should not.
pub fn claim(guard: &mut Guard, folder: &Path, name: &str, files: &[&str]) -> Result<()> {
    let (tables, page) = (folder.join(name), folder.join(name).with_extension("html"));
    for path in [folder, &tables] {
        ensure!(!path.is_file(), "cannot write in {}: it is a file", path.display());
    }
    let files = files.iter().map(|name| tables.join(name).with_extension("csv")).chain([page]);
    files.filter(|file| file.exists()).try_for_each(|file| guard.text(&file).map(drop))
}

impl Page {
    /// Writes `NAME.html` in the folder, with its tables in `NAME/`, and returns the page's path.
    pub fn write(&self, folder: &Path, name: &'static str) -> Result<PathBuf> {
        let (path, tables) = (folder.join(format!("{name}.html")), folder.join(name));
        let (html, old) = (self.html(name)?, std::fs::read_to_string(&path).unwrap_or_default());
        std::fs::create_dir_all(&tables).with_context(cannot_write(&tables))?;
        for (file, bytes) in self.sections.iter().flat_map(|section| &section.files) {
            Destination::File(tables.join(file)).write(bytes)?;
        }
        // A table that only the old page links to is out of date. Other files are the user's.
        for table in files_in(&tables)? {
            let link =
                format!("href=\"{name}/{}\"", table.file_name().unwrap_or_default().display());
            if old.contains(&link) && !html.contains(&link) {
                store::remove(&table)?;
            }
        }
        Destination::File(path.clone()).write(html.as_bytes()).map(|()| path)
    }

    fn html(&self, tables: &str) -> Result<String> {
        let Self { title, headline, summary, tone, facts, advice, sections } = self;
        let facts = facts.iter().map(|Fact { value, label }| context! { value, label });
        let sections = sections.iter().filter(|section| !section.blocks.is_empty());
        let sections = sections.map(|Section { title, blocks, .. }| {
            let id = title.to_lowercase().replace(' ', "-");
            context! { title => *title, id, blocks => blocks.clone() }
        });
        let pieces = |step: &String| {
            Value::from_iter(
                step.replace("``", "\0").split('`').map(|piece| piece.replace('\0', "`")),
            )
        };
        let page = context! {
            title, headline, summary, tables,
            tone => tone.class(),
            facts => Value::from_iter(facts),
            advice => Value::from_iter(advice.iter().map(pieces)),
            sections => Value::from_iter(sections),
            style => Value::from_safe_string(include_str!("style.css").into()),
            version => env!("CARGO_PKG_VERSION"),
        };
        // The extension turns escaping on.
        Ok(Environment::new().render_named_str("page.html", include_str!("page.html"), page)?)
    }
}
