//! History matching.

mod score;

mod screen;

mod waves;

pub use waves::emuq_goal;
