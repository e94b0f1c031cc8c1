//! What a study believes of an output, for a likelihood.

use super::judge::CHUNK;
use super::lens::{Belief, Lens, coordinate, tile_words};
use super::{Goal, Results, Shape};
use crate::gp::Outlook;
use crate::linalg::TILE;
use crate::memory::layout;
use crate::{Result, Workspace};

layout! {
    struct Scratch(shape: Shape) {
        places: f64 = [CHUNK, shape.dim],
        tile: u64 = [tile_words(shape)],
    }
}

impl Lens<'_> {
    /// `belief` is from a lens with no goal, whose tolerance is therefore a run's noise.
    fn outlook(&self, belief: &Belief, noisy: bool) -> Outlook {
        let mut outlook = self.gp.outlook(belief.mean, belief.sd * belief.sd).unenlarged();
        outlook.noise = if noisy { belief.tolerance } else { 0.0 };
        outlook
    }
}

impl Results<'_> {
    /// The most points in one call of [`Self::outlooks`].
    pub(crate) const OUTLOOKS: usize = CHUNK;

    pub(crate) fn outlook_words(&self) -> usize {
        Workspace::padded(Scratch::words(self.shape))
    }

    /// Whether any wave has a valid emulator of this output.
    pub(crate) fn emulates(&self, output: usize) -> bool {
        self.waves().any(|wave| self.record(wave, output).verdict().is_used())
    }

    /// The distance along an input, at `x`, that stands for the width of its prior.
    pub(crate) fn span(&self, input: usize, x: f64) -> f64 {
        self.priors().nth(input).map_or(0.0, |prior| {
            let [low, high] = [0.01, 0.99].map(|p| prior.quantile(p));
            let rate = |step: f64| (coordinate(&prior, x + step) - coordinate(&prior, x)) / step;
            let step = 1e-6 * if x == 0.0 { high - low } else { x.abs() };
            (coordinate(&prior, high) - coordinate(&prior, low)) / rate(step)
        })
    }

    /// Shows `visit` each point's position with the latest emulator's prediction and `false`, and
    /// then with `true` and that of each earlier one which finds the point implausible. A point
    /// outside the priors is not shown.
    pub(crate) fn outlooks(
        &self,
        work: &mut Workspace<'_>,
        (output, noisy): (usize, bool),
        x: &[f64],
        visit: &mut dyn FnMut(usize, bool, Outlook),
    ) -> Result<()> {
        let (level, dim, cutoff) = (work.level, self.shape.dim, self.options.cutoff);
        let Scratch { places, tile } =
            Scratch::carve(work.take(Scratch::words(self.shape))?, self.shape);
        self.place(x, places);
        let mut allowed = heapless::Vec::<u16, CHUNK>::new();
        let points = (0..).zip(x.chunks_exact(dim));
        allowed.extend(points.filter(|(_, x)| self.allows(x)).map(|(point, _)| point));
        let mut earlier = false;
        for wave in self.waves().rev() {
            let Some(judge) = self.lens(wave, output)? else { continue };
            let lens = judge.aimed_at(Goal::NONE);
            let rules_out = |belief: &Belief| {
                let tolerance = judge.goal.tolerance(belief.tolerance);
                judge.score(&Belief { tolerance, ..*belief }) > cutoff
            };
            for points in allowed.chunks(TILE) {
                let columns = points.iter().map(|&point| &places[point as usize * dim..][..dim]);
                let beliefs = &mut lens.glance(level, tile, columns)[..points.len()];
                if earlier && !beliefs.iter().any(rules_out) {
                    continue;
                }
                lens.doubt(level, tile, beliefs);
                for (&point, belief) in points.iter().zip(&*beliefs) {
                    if !earlier || rules_out(belief) {
                        visit(point.into(), earlier, lens.outlook(belief, noisy));
                    }
                }
            }
            earlier = true;
        }
        Ok(())
    }
}
