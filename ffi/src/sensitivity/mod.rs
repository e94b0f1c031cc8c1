//! Sensitivity analysis: Sobol' indices, main effects and Morris screening.

mod start;

mod results;
