//! Reading any sampler's draws.

use crate::boundary::{extent, guard};
use crate::handle::emuq_handle;
use crate::protocol::find_driver;
use emuq::memory::Tag;
use emuq::target::Draws;
use emuq::{Real, Result, ensure, error};
#[cfg(feature = "std")]
use emuq::{abc::table::Table, memory::Object};

/// Some columns, and the number of values in each.
struct Columns<'a, T>(&'a [T], usize);

impl<T: Copy> Draws<T> for Columns<'_, T> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.1, self.0.len() / self.1)
    }

    fn write_draws(&self, out: &mut [T]) {
        out.copy_from_slice(&self.0[..out.len()]);
    }
}

/// Copies the first `out.len() / dim` of some columns, each of which has `width` values.
pub fn copy_columns<T: Copy>(from: &[T], width: usize, dim: i64, out: &mut [T]) -> Result<()> {
    copy_draws(&Columns(from, width), dim, out)
}

pub fn copy_draws<T>(sampler: &impl Draws<T>, dim: i64, out: &mut [T]) -> Result<()> {
    let width = sampler.draws_shape().0;
    ensure!(dim == width as i64, Shape, "dim is {}, but each draw has {} values", dim, width);
    sampler.copy_draws(out)
}

unsafe fn draws<T: Real>(h: *mut emuq_handle, dim: i64, n: i64, x: *mut T) -> i32 {
    guard(h, |call| {
        let block = call.block_mut()?;
        // A table asks for nothing, so it has no driver.
        #[cfg(feature = "std")]
        if T::DOUBLE && Tag::of(block) == Table::TAG {
            let out = call.output("draws", x.cast(), extent(dim, n)?)?;
            return copy_draws(&Table::view(block)?, dim, out);
        }
        let copy = find_driver(call, Tag::of(block)).and_then(|driver| driver.draws);
        let template = "the block holds no {}-bit sampler; initialise or load one first";
        let copy = copy.ok_or_else(|| error!(State, template, 8 * size_of::<T>()))?;
        copy(block, dim, call.output("draws", x, extent(dim, n)?)?)
    })
}

/// Copies the first `n` equally weighted draws of the parameters. The algorithm's `_describe` call
/// says how many there are.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_draws(h: *mut emuq_handle, dim: i64, n: i64, x: *mut f64) -> i32 {
    draws(h, dim, n, x)
}

/// `emuq_draws` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_draws_f32(h: *mut emuq_handle, dim: i64, n: i64, x: *mut f32) -> i32 {
    draws(h, dim, n, x)
}
