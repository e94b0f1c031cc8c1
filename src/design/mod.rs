//! Space-filling designs on the open unit cube, with one point in each column.

mod latin;
mod sobol;

pub use latin::{latin_hypercube, latin_hypercube_words};
pub use sobol::{MAX_SOBOL_DIM, sobol};
