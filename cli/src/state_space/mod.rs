//! SMC² for a model in a shared library.

mod checkpoint;
mod library;

pub use checkpoint::Checkpoint;
pub use library::Library;
