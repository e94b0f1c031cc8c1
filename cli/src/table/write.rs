//! Writing CSV.

use crate::names;

/// Rows of CSV in memory.
pub struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    pub fn new() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }

    pub fn with_header(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut csv = Self::new();
        header.into_iter().fold(&mut csv, |csv, name| csv.text(name.as_ref())).end_row();
        csv
    }

    /// Text that a spreadsheet will not take for a formula.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if text.starts_with(names::FORMULA) {
            self.field(&format!("'{text}"))
        } else {
            self.field(text)
        }
    }

    /// The fewest digits that read back exactly. NaN leaves its cell empty.
    pub fn numbers(&mut self, values: impl IntoIterator<Item = f64>) -> &mut Self {
        let mut buffer = zmij::Buffer::new();
        for value in values {
            let text = if value.is_nan() { "" } else { buffer.format(value) };
            self.field(text.strip_suffix(".0").unwrap_or(text));
        }
        self
    }

    pub fn end_row(&mut self) {
        self.0.write_record(None::<&str>).expect("writing to memory cannot fail");
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }

    fn field(&mut self, text: &str) -> &mut Self {
        self.0.write_field(text).expect("writing to memory cannot fail");
        self
    }
}
