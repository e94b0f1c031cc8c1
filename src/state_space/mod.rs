//! Inference for the parameters of a state-space model, whose likelihood only a filter can estimate.

pub mod sampler;
pub mod smooth;

pub mod gibbs;

pub mod discrepancy;
