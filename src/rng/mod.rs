//! Keyed random numbers. A draw is a function of the seed and of its place, never of what was
//! drawn before, so any order, splitting or restart of the work gives the same bits.

mod batch;
mod legacy;
mod philox;
mod stream;

pub use legacy::legacy_seed;
pub use philox::philox;
pub(crate) use stream::Purpose;
pub use stream::Stream;
pub use {rand_core, rand_xorshift::XorShiftRng};
