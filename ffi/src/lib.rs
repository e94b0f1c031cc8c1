//! The C interface. Each function converts its arguments and calls the core; none holds numerics.
//!
//! Doc comments become those of `include/emuq.h`, and their `Arrays:` lines drive the generated
//! Fortran, R and MATLAB layers. A pointer that no such line names points to one value.
//!
//! # Safety
//! Every function has the same contract: each pointer, and the handle's block and scratch, is null
//! or valid for its stated size. Null, alignment, overflow and overlap are checked here.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(non_camel_case_types, reason = "the types have their C names")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function passes on the one contract above"
)]

mod abc_smc;
mod boundary;
mod handle;
mod text;

mod draws;
mod mcmc;
mod objects;
mod protocol;

mod rng;

mod dist;

mod design;

mod density;

mod resample;

mod diagnostics;

mod gp;

mod expansion;

mod emulator;

mod smc;

mod nested;

mod evidence;

mod estimate;

mod validation;

mod uncertainty;

mod sensitivity;

mod sequential;

mod history;

mod calibration;

mod gp_abc;
mod simulated_likelihood;

mod filter;

mod pgas;

mod gpss;

mod sde;

mod smoother;
mod ssm;

mod rejection;

mod abc_chains;
mod abc_tables;
