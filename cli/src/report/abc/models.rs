//! The choice among models.

use crate::abc::{Choice, Found};
use crate::report::page::{Cell, Section, Table};
use crate::report::{percent, span};
use crate::table::Csv;

pub fn summary(choice: &Choice) -> Csv {
    let mut csv = Csv::with_header(
        "model probability lower upper bayes_factor runs failed accepted if_mismatch".split(' '),
    );
    for (name, it) in choice.models.iter().zip(&choice.chances) {
        csv.text(name).numbers([it.probability, it.lower, it.upper, it.bayes_factor]);
        csv.numbers([it.runs, it.failed, it.accepted].map(|count| count as f64));
        csv.numbers([it.if_mismatch]).end_row();
    }
    csv
}

pub fn chances(found: &Found, choice: &Choice) -> Section {
    let mut section = Section::new("Models");
    let mut table = Table::new([
        "Model",
        "Probability",
        "95% interval",
        "Runs",
        "Failed",
        "Accepted",
        "If a failure is a mismatch",
    ]);
    for (name, it) in choice.models.iter().zip(&choice.chances) {
        let cells =
            [name.as_str().into(), it.probability.into(), span([it.lower, it.upper]).into()];
        let counts = [it.runs, it.failed, it.accepted].map(|count| Cell::from(count as usize));
        table.row(cells.into_iter().chain(counts).chain([it.if_mismatch.into()]));
    }
    section.text(found.verdict(&choice.check)).table(table).data("summary", summary(choice));
    section
}

pub fn confusion(found: &Found, choice: &Choice) -> Section {
    let header = || std::iter::once("true model").chain(choice.models.iter().map(String::as_str));
    let (mut section, mut table, mut csv) =
        (Section::new("Confusion"), Table::new(header()), Csv::with_header(header()));
    for (name, shares) in choice.models.iter().zip(choice.matrix.chunks(choice.models.len())) {
        table.row(
            std::iter::once(name.clone())
                .chain(shares.iter().map(|&it| percent(it)))
                .map(Cell::from),
        );
        csv.text(name).numbers(shares.iter().copied()).end_row();
    }
    section.text(found.verdict(&choice.confusion));
    section
        .text("Each row shows which model was chosen, when that row's runs stood in for the data.");
    section.table(table).data("confusion", csv);
    section
}
