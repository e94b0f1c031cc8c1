//! ABC from a table, with the summaries, adjustment and checks that any ABC method can use.

mod adjust;
mod checks;
mod samples;
mod summaries;
mod table;
mod verdict;
