//! Uncertainty quantification for simulators, with no allocator, no I/O and no global state.
//!
//! An object lives in a **block** of the caller's memory, and borrows a [`Workspace`] of scratch
//! for the length of one call. Both are slices of `u64` whose lengths come from `const` queries.
//! A point is one contiguous column, so `n` points in `dim` inputs are `dim * n` values.
//!
//! ```
//! use emuq::{Workspace, gp::{Gp, Options, Shape, Trend}};
//!
//! const SHAPE: Shape = Shape::new(1, 6, Trend::Automatic);
//! let mut block = [0; SHAPE.block_words::<f64>()];
//! let mut scratch = [0; SHAPE.fit_words()];
//! let work = &mut Workspace::new(&mut scratch);
//!
//! let x = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];
//! let gp = Gp::fit(&mut block, work, SHAPE, &Options::default(), &x, &x.map(f64::sin))?;
//! let (mut mean, mut variance) = ([0.0], [0.0]);
//! gp.predict(work, &[0.5], &mut mean, &mut variance)?;
//! assert!((mean[0] - 0.5_f64.sin()).abs() < 1e-3);
//! # Ok::<(), emuq::Error>(())
//! ```

#![no_std]
#![deny(unsafe_code, missing_docs)]
#![cfg_attr(
    not(feature = "all-methods"),
    allow(dead_code, unused_imports, reason = "the methods left out use them")
)]

/// Whether flash and stack are scarce. A microcontroller has no vectors and no cache, so it leaves
/// out the paths that pay only with those.
const MICROCONTROLLER: bool = cfg!(all(target_os = "none", target_pointer_width = "32"));

// In reading order: a module uses only those above it.
pub mod error;

pub mod real;

pub mod memory;

pub mod embed;

pub mod simd;

pub mod rng;

pub mod math;

pub mod protocol;

pub mod dual;

pub mod linalg;

pub mod dist;

pub mod design;

pub mod optim;

pub mod weights;

#[cfg(feature = "all-methods")]
pub mod diagnostics;

pub mod gp;

#[cfg(feature = "all-methods")]
pub mod field;

pub mod scores;

pub mod kalman;

pub mod filter;

pub mod sde;

pub mod target;

#[cfg(feature = "all-methods")]
pub mod moves;

#[cfg(feature = "all-methods")]
pub mod density;

#[cfg(feature = "all-methods")]
pub mod emulator;

#[cfg(feature = "all-methods")]
pub mod mcmc;

#[cfg(feature = "all-methods")]
pub mod smc;

#[cfg(feature = "all-methods")]
pub mod nested;

#[cfg(feature = "all-methods")]
pub mod evidence;

#[cfg(feature = "all-methods")]
pub mod posterior;

#[cfg(feature = "all-methods")]
pub mod validation;

#[cfg(feature = "all-methods")]
pub mod uncertainty;

#[cfg(feature = "all-methods")]
pub mod sensitivity;

#[cfg(feature = "all-methods")]
pub mod sequential;

pub mod history;

#[cfg(feature = "all-methods")]
pub mod state_space;

#[cfg(feature = "all-methods")]
pub mod calibration;

pub mod abc;

pub use error::{Error, ErrorKind, Result};
pub use real::Real;
pub use simd::{Level, Monitor, Workspace};

/// The examples in the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/abc-smc.md")]
    mod abc_smc {}
    #[doc = include_str!("../docs/abc-checks.md")]
    mod abc_checks {}
    #[doc = include_str!("../docs/abc-rejection.md")]
    mod abc_rejection {}
    #[doc = include_str!("../docs/abc-tables.md")]
    mod abc_tables {}
    #[doc = include_str!("../docs/abc-chains.md")]
    mod abc_chains {}
    #[doc = include_str!("../docs/calibration.md")]
    mod calibration {}
    #[doc = include_str!("../docs/design.md")]
    mod design {}
    #[doc = include_str!("../docs/diagnostics.md")]
    mod diagnostics {}
    #[doc = include_str!("../docs/emulators.md")]
    mod emulators {}
    #[doc = include_str!("../docs/evidence.md")]
    mod evidence {}
    #[doc = include_str!("../docs/files.md")]
    mod files {}
    #[doc = include_str!("../docs/filter.md")]
    mod filter {}
    #[doc = include_str!("../docs/gp-abc.md")]
    mod gp_abc {}
    #[doc = include_str!("../docs/hard-behaviour.md")]
    mod hard_behaviour {}
    #[doc = include_str!("../docs/history-matching.md")]
    mod history_matching {}
    #[doc = include_str!("../docs/kalman.md")]
    mod kalman {}
    #[doc = include_str!("../docs/many-outputs.md")]
    mod many_outputs {}
    #[doc = include_str!("../docs/mcmc.md")]
    mod mcmc {}
    #[doc = include_str!("../docs/large-ensembles.md")]
    mod large_ensembles {}
    #[doc = include_str!("../docs/nested.md")]
    mod nested {}
    #[doc = include_str!("../docs/physical-knowledge.md")]
    mod physical_knowledge {}
    #[doc = include_str!("../docs/priors.md")]
    mod priors {}
    #[doc = include_str!("../docs/random-numbers.md")]
    mod random_numbers {}
    #[doc = include_str!("../docs/sde.md")]
    mod sde {}
    #[doc = include_str!("../docs/particle-gibbs.md")]
    mod particle_gibbs {}
    #[doc = include_str!("../docs/gp-state-space.md")]
    mod gp_state_space {}
    #[doc = include_str!("../docs/smoothing.md")]
    mod smoothing {}
    #[doc = include_str!("../docs/sensitivity.md")]
    mod sensitivity {}
    #[doc = include_str!("../docs/smc.md")]
    mod smc {}
    #[doc = include_str!("../docs/synthetic-likelihood.md")]
    mod synthetic_likelihood {}
    #[doc = include_str!("../docs/state-space.md")]
    mod state_space {}
    #[doc = include_str!("../docs/uncertainty.md")]
    mod uncertainty {}
    #[doc = include_str!("../docs/validation.md")]
    mod validation {}
    #[doc = include_str!("../docs/waves.md")]
    mod waves {}
}
