//! Adding rows to the sample's sums and to those of every resample at once.
//!
//! A resample counts each row a Poisson(1) number of times. That is the ordinary bootstrap with a
//! random size, and it needs no row to be kept. The sums are then one matrix product.

use super::terms::Rows;
use super::{Method, Shape, Study};
use crate::Level;
use crate::linalg::{Eight, PANEL, Row, TILE, padded, tile};
use crate::memory::layout;
use crate::rng::{Purpose, Stream};
use crate::simd::{Lanes, dispatch};

/// Rows that are added at a time.
const CHUNK: usize = 64;
/// The Poisson(1) distribution function at 0, 1, ….
const POISSON: [f64; 7] = [0.367879, 0.735759, 0.919699, 0.981012, 0.996340, 0.999406, 0.999917];

layout! {
    pub(super) struct Scratch(shape: Shape) {
        coordinates: f64 = [shape.batch_rows(), shape.coordinates()],
        uniforms: Eight<f64> = [CHUNK],
        /// Minus each row's count in each resample, tile after tile.
        weights: Row<f64> = [shape.tiles(), CHUNK],
        /// Each row's values of a panel of terms.
        values: Row<f64> = [CHUNK],
    }
}

/// Cuts each uniform into three of about 17 bits, and turns each into minus a count.
fn weigh(level: Level, uniforms: &[Eight<f64>], weights: &mut [Row<f64>]) {
    dispatch!(level, f64, |zero| for (uniforms, weights) in uniforms.iter().zip(weights) {
        let (shift, rounder) = (zero.splat(131_072.0), zero.splat(1.5 / f64::EPSILON));
        for lane in (0..PANEL).step_by(zero.len()) {
            let mut centred = zero.load(&uniforms[lane..]) - zero.splat(0.5);
            for piece in 0..TILE / PANEL {
                let mut weight = zero.splat(-(POISSON.len() as f64));
                for count in (0..POISSON.len()).rev() {
                    let (limit, own) = (POISSON[count] - 0.5, -(count as f64));
                    weight = centred.if_at_most(zero.splat(limit), zero.splat(own), weight);
                }
                weight.store(&mut weights[piece * PANEL + lane..]);
                // What is left after rounding to a whole number is uniform again.
                let shifted = centred * shift;
                centred = shifted - (shifted + rounder - rounder);
            }
        }
    });
}

impl Study<'_> {
    /// Adds the `count` answered rows from `first`. Each sum runs in order of rows.
    pub(super) fn absorb(&mut self, level: Level, scratch: Scratch<'_>, first: u64, count: usize) {
        let (shape, parts) = (self.shape, &mut self.parts);
        if first == 0 {
            parts.origin.copy_from_slice(&parts.outputs[..shape.outputs]);
        }
        let (width, stride) = (shape.row_runs() * shape.outputs, shape.dim_for(Method::Morris));
        for start in (0..count).step_by(CHUNK) {
            let count = CHUNK.min(count - start);
            for (index, weights) in scratch.weights.chunks_exact_mut(CHUNK).enumerate() {
                let stream = Stream::keyed(parts.batch[0].seed, Purpose::Bootstrap, index as u64);
                let uniforms = &mut scratch.uniforms[..count];
                let position = (first + start as u64) * PANEL as u64;
                stream.skip(position).uniforms(level, uniforms.as_flattened_mut());
                weigh(level, uniforms, weights);
            }
            scratch.weights[..count].iter_mut().for_each(|weights| weights[0] = -1.0);
            let (y, steps) =
                (&parts.outputs[start * width..][..count * width], &parts.steps[start * stride..]);
            let values = &mut scratch.values[..count];
            for top in (0..shape.terms()).step_by(PANEL) {
                for (lane, term) in (top..top + PANEL).enumerate() {
                    if term == 0 || term >= shape.terms() {
                        values.iter_mut().for_each(|row| row[lane] = f64::from(term == 0));
                        continue;
                    }
                    let output = (term - 1) / shape.output_terms();
                    let rows = Rows { y, output, origin: parts.origin[output], steps, stride };
                    let own = (term - 1) % shape.output_terms();
                    shape.each_term(own, rows, |row, value| values[row][lane] = value);
                }
                let sums = parts.sums.chunks_exact_mut(padded(shape.terms()));
                for (index, (sums, weights)) in sums.zip(scratch.weights.chunks(CHUNK)).enumerate()
                {
                    let lanes = 0..TILE.min(shape.resamples + 1 - index * TILE);
                    tile::subtract_product(level, (values, 0), weights, lanes, &mut sums[top..]);
                }
            }
        }
    }
}
