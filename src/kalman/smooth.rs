//! The backward pass. It smooths each time's normals, whose maps are parts of orthogonal matrices and
//! so cannot magnify an error.

use super::roots::{add_product, copy_rows, reflect, set_identity};
use super::{Outputs, Pass};

impl Pass<'_> {
    /// After the last update: writes every time's state given all the observations.
    pub fn smooth(&mut self, out: &mut Outputs<'_>) {
        let (level, dim) = (self.level, self.shape.dim);
        // The filter's noise and means now hold the root and the mean of the normals.
        set_identity(self.memory.noise, dim);
        self.memory.means.fill(0.0);
        for time in (0..self.shape.times).rev() {
            let memory = &mut self.memory;
            let (mean, earlier) = memory.past_means[time * 2 * dim..][..2 * dim].split_at_mut(dim);
            let past = &memory.past_roots[time * 3 * dim * dim..];
            let [root, link, new] = [0, 1, 2].map(|part| &past[part * dim * dim..][..dim * dim]);
            let (normals, array) = (&mut memory.means[..dim], &mut memory.array[..2 * dim * dim]);
            memory.mean.copy_from_slice(mean);
            memory.root.fill(0.0);
            add_product(level, (root, [dim, 1]), (normals, 1), (memory.mean, 1));
            add_product(level, (root, [dim, 1]), (memory.noise, dim), (memory.root, dim));
            add_product(level, (link, [dim, 1]), (normals, 1), (earlier, 1));
            normals.copy_from_slice(earlier);
            array.fill(0.0);
            add_product(level, (link, [dim, 1]), (memory.noise, dim), (array, 2 * dim));
            copy_rows((new, dim, 0), (array, 2 * dim, dim));
            (0..dim).for_each(|row| reflect(level, &mut array[row * 2 * dim..], 2 * dim, row));
            copy_rows((array, 2 * dim, 0), (memory.noise, dim, 0));
            self.write_state(time, out);
        }
    }
}
