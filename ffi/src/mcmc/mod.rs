//! Markov chain Monte Carlo.

mod gradient;
mod results;
mod start;
