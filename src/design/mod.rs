//! Space-filling designs, on the open unit cube or through priors, with one point in each column.

mod extend;
mod latin;
mod priors;
mod sobol;

pub use extend::{extend, extend_words};
pub use latin::{latin_hypercube, latin_hypercube_words};
pub(crate) use priors::check_priors;
pub use priors::{Prior, sobol_through, through_priors};
pub use sobol::{MAX_SOBOL_DIM, sobol};
