//! History matching.

mod score;

mod screen;

#[cfg(feature = "all-methods")]
mod waves;

#[cfg(feature = "all-methods")]
pub use waves::emuq_goal;
