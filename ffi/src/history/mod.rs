//! History matching.

mod score;

mod screen;
