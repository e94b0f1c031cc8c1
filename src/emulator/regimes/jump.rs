//! Taking out a linear trend that hides a jump.
//!
//! Few pairs of neighbouring runs lie across a jump, so a robust fit to their differences finds the
//! slopes within the regimes.

use crate::emulator::latent::suit_lengths;
use crate::memory::layout;

/// The neighbours that each run is paired with.
const NEIGHBOURS: usize = 3;
const ROUNDS: usize = 40;

layout! {
    pub(super) struct Scratch(size: (usize, usize)) {
        length: f64 = [size.0],
        slope: f64 = [size.0],
        pairs: [u32; 2] = [size.1, NEIGHBOURS],
        misfit: f64 = [size.1, NEIGHBOURS],
        weight: f64 = [size.1, NEIGHBOURS],
    }
}

impl Scratch<'_> {
    /// Writes every output less the trend of these `runs`, of which there are at least four.
    pub fn detrend(self, (x, y): (&[f64], &[f64]), runs: &[u32], residual: &mut [f64]) {
        let (dim, count) = (self.length.len(), NEIGHBOURS * runs.len());
        suit_lengths(x, 1.0, self.length);
        let step = |[a, b]: [u32; 2], input: usize| {
            (x[a as usize * dim + input] - x[b as usize * dim + input]) / self.length[input]
        };
        let (pairs, misfit) = (&mut self.pairs[..count], &mut self.misfit[..count]);
        for (pairs, &run) in pairs.chunks_exact_mut(NEIGHBOURS).zip(runs) {
            let mut nearest = [(f64::INFINITY, run); NEIGHBOURS];
            for &other in runs.iter().filter(|&&other| other != run) {
                let square = (0..dim).map(|j| step([run, other], j)).map(|s| s * s).sum();
                if square < nearest[NEIGHBOURS - 1].0 {
                    nearest[NEIGHBOURS - 1] = (square, other);
                    nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
                }
            }
            pairs.copy_from_slice(&nearest.map(|(_, other)| [run, other]));
        }
        for (misfit, &[a, b]) in misfit.iter_mut().zip(&*pairs) {
            *misfit = y[a as usize] - y[b as usize];
        }

        // Coordinate descent on Cauchy's loss, with the median misfit as its scale.
        let weight = &mut self.weight[..count];
        self.slope.fill(0.0);
        for _ in 0..ROUNDS {
            weight.iter_mut().zip(&*misfit).for_each(|(size, misfit)| *size = misfit.abs());
            let scale = *weight.select_nth_unstable_by(count / 2, f64::total_cmp).1;
            if scale == 0.0 {
                break;
            }
            for (weight, misfit) in weight.iter_mut().zip(&*misfit) {
                *weight = 1.0 / (1.0 + (misfit / scale) * (misfit / scale));
            }
            for (input, slope) in self.slope.iter_mut().enumerate() {
                let (mut cross, mut squares) = (0.0, f64::MIN_POSITIVE);
                for ((&pair, weight), misfit) in pairs.iter().zip(&*weight).zip(&*misfit) {
                    let step = step(pair, input);
                    (cross, squares) =
                        (cross + weight * step * misfit, squares + weight * step * step);
                }
                *slope += cross / squares;
                for (misfit, &pair) in misfit.iter_mut().zip(&*pairs) {
                    *misfit -= cross / squares * step(pair, input);
                }
            }
        }
        for ((residual, y), run) in residual.iter_mut().zip(y).zip(0..) {
            *residual = y - (0..dim).map(|j| self.slope[j] * step([run, 0], j)).sum::<f64>();
        }
    }
}
