//! Reports: offline HTML pages, with the numbers of each plot as CSV.

pub mod page;
pub mod study;
