//! Kernels are written once against [`Lanes`], and [`dispatch!`] runs them at the caller's
//! [`Level`]. Only leaf kernels are generic over the vector type; algorithms just pass the level.

mod elementary;
mod lanes;
mod level;
mod monitor;
mod pack;
mod scalar;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod wide;
mod words;
mod workspace;

pub(crate) use elementary::{circle, exp, ln, quick_ln};
pub(crate) use lanes::{Lanes, Sweep, sweep};
pub(crate) use level::{Isa, dispatch};
pub use level::{Level, LevelName};
pub use monitor::Monitor;
pub(crate) use monitor::Watch;
pub(crate) use pack::Pack;
pub(crate) use scalar::Scalar;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use wide::Wide;
pub(crate) use words::{HasWords, Words};
pub use workspace::Workspace;
