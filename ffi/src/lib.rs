//! The C interface. Each function converts its arguments and calls the core; none holds numerics.
//!
//! Doc comments become those of `include/emuq.h`, and their `Arrays:` lines drive the generated
//! Fortran, R and MATLAB layers. A pointer that no such line names points to one value.
//!
//! # Safety
//! Every function has the same contract: each pointer, and the handle's block and scratch, is null
//! or valid for its stated size. Null, alignment, overflow and overlap are checked here.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(
    not(feature = "all-methods"),
    allow(dead_code, unused_imports, reason = "the methods left out use them")
)]
#![allow(non_camel_case_types, reason = "the types have their C names")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function passes on the one contract above"
)]

#[cfg(feature = "all-methods")]
mod abc_smc;
mod boundary;
mod handle;
mod text;

mod draws;
#[cfg(feature = "all-methods")]
mod mcmc;
mod objects;
mod protocol;

mod rng;

mod dist;

mod design;

#[cfg(feature = "all-methods")]
mod density;

mod resample;

#[cfg(feature = "all-methods")]
mod diagnostics;

mod gp;

#[cfg(feature = "all-methods")]
mod expansion;

#[cfg(feature = "all-methods")]
mod emulator;

#[cfg(feature = "all-methods")]
mod smc;

#[cfg(feature = "all-methods")]
mod nested;

#[cfg(feature = "all-methods")]
mod evidence;

#[cfg(feature = "all-methods")]
mod estimate;

#[cfg(feature = "all-methods")]
mod validation;

#[cfg(feature = "all-methods")]
mod uncertainty;

#[cfg(feature = "all-methods")]
mod sensitivity;

#[cfg(feature = "all-methods")]
mod sequential;

mod history;

#[cfg(feature = "all-methods")]
mod calibration;

#[cfg(feature = "all-methods")]
mod gp_abc;
#[cfg(feature = "all-methods")]
mod simulated_likelihood;

mod filter;

#[cfg(feature = "all-methods")]
mod pgas;

#[cfg(feature = "all-methods")]
mod gpss;

mod sde;

#[cfg(feature = "all-methods")]
mod smoother;
#[cfg(feature = "all-methods")]
mod ssm;

mod rejection;

#[cfg(feature = "all-methods")]
mod abc_chains;
#[cfg(feature = "all-methods")]
mod abc_tables;
