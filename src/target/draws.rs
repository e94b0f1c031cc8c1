//! One way to read any sampler's result.

use crate::error::check_columns;
use crate::{Result, ensure};

/// A sampler that holds equally weighted draws of the parameters, in the user's units.
pub trait Draws<T = f64> {
    /// The values in each draw, and the number of draws that it holds now.
    fn draws_shape(&self) -> (usize, usize);

    /// Fills `out`, which is whole columns and no more than are held, with the first draws.
    fn write_draws(&self, out: &mut [T]);

    /// Copies as many of the first draws as `out` has columns.
    fn copy_draws(&self, out: &mut [T]) -> Result<()> {
        let (dim, kept) = self.draws_shape();
        let wanted = check_columns("draws", out.len(), dim)?;
        ensure!(wanted <= kept, Shape, "n is {}, but only {} draws were kept", wanted, kept);
        self.write_draws(out);
        Ok(())
    }
}
