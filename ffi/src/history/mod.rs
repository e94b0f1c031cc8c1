//! History matching.

mod score;

mod screen;

mod waves;
