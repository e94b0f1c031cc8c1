//! Maximin Latin hypercubes.

use crate::error::{check_columns, check_count};
use crate::memory::layout;
use crate::rng::{Purpose, Stream};
use crate::simd::{Lanes, Pack, Sweep, dispatch, sweep};
use crate::{Result, Workspace};

const MAX_POINTS: usize = 1 << 24;
const MAX_DIM: usize = 1 << 16;
/// Pairs tried for each point, unless that would touch more than `MAX_WORK` coordinates.
const TRIES: usize = 100;
const MAX_WORK: usize = 1 << 27;

layout! {
    struct Scratch(size: (usize, usize)) {
        /// Each point's cell, with one input after another.
        cells: f64 = [size.0, size.1],
        /// Squared distances from each of two points to all the others.
        distances: f64 = [2, size.1],
    }
}

/// Scratch for [`latin_hypercube`].
pub const fn latin_hypercube_words(dim: usize, n: usize) -> usize {
    Workspace::padded(Scratch::words((dim, n)))
}

/// Fills the columns of `x` with a Latin hypercube whose points sit at the centres of their cells.
///
/// Swaps within an input push close pairs apart, by lowering the sum of distance⁻¹⁶ (Morris and
/// Mitchell, 1995). The effort is capped, so very large designs are improved less.
pub fn latin_hypercube(
    work: &mut Workspace<'_>,
    dim: usize,
    seed: u64,
    x: &mut [f64],
) -> Result<()> {
    check_count("dim", dim as u64, 1, MAX_DIM)?;
    let n = check_count("n", check_columns("x", x.len(), dim)? as u64, 1, MAX_POINTS)?;
    let level = work.level;
    let mut scratch = Scratch::carve(work.take(Scratch::words((dim, n)))?, (dim, n));
    let mut stream = Stream::keyed(seed, Purpose::Latin, 0);
    for cells in scratch.cells.chunks_exact_mut(n) {
        for index in 0..n {
            cells[index] = index as f64;
            cells.swap(index, stream.below(index + 1));
        }
    }
    let tries = if dim > 1 && n > 2 { (TRIES * n).min(MAX_WORK / x.len()) } else { 0 };
    let mut crowded = 0;
    for attempt in 0..tries {
        // Stay with a point for as long as it is the more crowded of each pair tried.
        let other = (crowded + 1 + stream.below(n - 1)) % n;
        crowded = dispatch!(level, f64, |zero| scratch.improve(zero, n, [crowded, other]));
        if attempt % 16 == 15 {
            crowded = stream.below(n);
        }
    }
    for (index, point) in x.chunks_exact_mut(dim).enumerate() {
        for (value, cells) in point.iter_mut().zip(scratch.cells.chunks_exact(n)) {
            *value = (cells[index] + 0.5) / n as f64;
        }
    }
    Ok(())
}

impl Scratch<'_> {
    /// Makes the pair's best swap, if any helps. Returns whichever of them is then more crowded.
    #[inline(always)]
    fn improve<V: Lanes<f64>>(&mut self, zero: V, n: usize, pair: [usize; 2]) -> usize {
        for (distances, point) in self.distances.chunks_exact_mut(n).zip(pair) {
            distances.fill(0.0);
            for cells in self.cells.chunks_exact(n) {
                let own = cells[point];
                for (distance, cell) in distances.iter_mut().zip(cells) {
                    *distance += (cell - own) * (cell - own);
                }
            }
            // A swap leaves the pair's own distance as it is.
            (distances[pair[0]], distances[pair[1]]) = (f64::INFINITY, f64::INFINITY);
        }
        let mut best = (self.crowding(zero, &self.cells[..n], [0.0; 2]), None);
        for (input, cells) in self.cells.chunks_exact(n).enumerate() {
            let crowding = self.crowding(zero, cells, [cells[pair[0]], cells[pair[1]]]);
            if crowding[0] + crowding[1] < best.0[0] + best.0[1] {
                best = (crowding, Some(input));
            }
        }
        if let Some(input) = best.1 {
            self.cells.swap(input * n + pair[0], input * n + pair[1]);
        }
        pair[usize::from(best.0[1] > best.0[0])]
    }

    /// Each point's sum of distance⁻¹⁶ if the pair exchanged their `values` of one input.
    #[inline(always)]
    fn crowding<V: Lanes<f64>>(&self, zero: V, cells: &[f64], values: [f64; 2]) -> [f64; 2] {
        let mut body = Crowding { cells, distances: self.distances, values, totals: [zero; 2] };
        sweep(zero, cells.len(), &mut body);
        [body.totals[0].sum(), body.totals[1].sum()]
    }
}

struct Crowding<'a, V> {
    cells: &'a [f64],
    distances: &'a [f64],
    values: [f64; 2],
    totals: [V; 2],
}

impl<V: Lanes<f64>> Sweep<f64, V> for Crowding<'_, V> {
    #[inline(always)]
    fn visit<const N: usize>(&mut self, zero: Pack<V, N>, at: usize, count: usize) {
        let [a, b] = self.values;
        let cells = zero.load_some(&self.cells[at..][..count], 0.0);
        let change = zero.splat(b - a) * (zero.splat(a + b) - cells - cells);
        for (point, change) in [change, -change].into_iter().enumerate() {
            let before = &self.distances[point * self.cells.len() + at..][..count];
            let mut power = zero.splat(1.0) / (zero.load_some(before, f64::INFINITY) + change);
            for _ in 0..3 {
                power = power * power;
            }
            self.totals[point] = self.totals[point] + power.folded();
        }
    }
}
