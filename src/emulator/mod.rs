//! Every kind of emulator behind one interface, in the user's units.
//!
//! A composite, such as one for many outputs, is its own object followed by its parts. That holds
//! in a block and in a file alike.

mod exact;
mod fit;
pub mod informed;
mod kinds;
mod latent;
mod names;
mod outputs;
mod regimes;
mod sparse;
mod stochastic;
mod surrogate;
mod tree;

pub use fit::{MOST_EXACT_RUNS, Method, Plan, USUAL_INDUCING};
pub use kinds::{Emulator, Variant};
pub use names::Names;
pub use outputs::{Components, Independent, MAX_OUTPUTS, Shared, SharedOptions};
pub use regimes::{ClassifierOptions, MAX_REGIMES, Regime, RegimeOptions, Regimes};
pub use stochastic::{Replicates, Stochastic};
pub use surrogate::{LeftOut, Of, Surrogate};
pub use tree::{Parts, Saved};
