//! Space-filling designs, on the open unit cube or through priors, with one point in each column.

mod extend;
mod joint;
mod latin;
mod priors;
mod sobol;

pub use extend::{extend, extend_words};
pub(crate) use joint::{Joint, MAX_COMPONENTS, capacity, write_component};
pub use joint::{MAX_FITTED, MAX_TAIL, tail_records};
pub use latin::{latin_hypercube, latin_hypercube_words};
pub use priors::{Prior, parameters, sobol_through, through_priors};
pub(crate) use priors::{check_priors, check_records};
pub use sobol::{MAX_SOBOL_DIM, sobol};
