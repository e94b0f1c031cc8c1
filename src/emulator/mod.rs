//! Every kind of emulator behind one interface, in the user's units.
//!
//! A composite, such as one for many outputs, is its own object followed by its parts. That holds
//! in a block and in a file alike.

mod exact;
mod fit;
mod kinds;
mod outputs;
mod sparse;
mod surrogate;
mod tree;

pub use fit::{MOST_EXACT_RUNS, Method, Plan, USUAL_INDUCING};
pub use kinds::{Emulator, Variant};
pub use outputs::{Components, Independent, MAX_OUTPUTS, Names, Shared, SharedOptions};
pub use surrogate::{LeftOut, Of, Surrogate};
pub use tree::{Parts, Saved};
