//! Where the simulator crashes. That steers the design, and rules nothing out.

use super::block::State;
use super::fit::{Training, tolerate};
use super::judge::CHUNK;
use super::{Results, Shape};
use crate::emulator::{ClassifierOptions, Emulator, Regimes};
use crate::gp::{Gp, Tile};
use crate::linalg::TILE;
use crate::math::normal;
use crate::memory::layout;
use crate::{Result, Workspace, ensure, error};

/// With fewer crashes or whole runs than this, crashes are taken to fall anywhere.
const FEWEST: usize = 3;

layout! {
    struct Scratch(shape: Shape) {
        x: f64 = [shape.crashes().capacity, shape.dim],
        labels: u32 = [shape.crashes().capacity],
        block: u64 = [Regimes::block_words(shape.crashes(), 2)],
    }
}

layout! {
    struct Looking(shape: Shape) {
        places: f64 = [CHUNK, shape.dim],
        tile: u64 = [Tile::<f64>::words(shape.crashes())],
    }
}

/// Scratch for a [`Classify`]. A prediction needs no more than screening does.
pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape)).saturating_add(Regimes::fit_words(shape.crashes(), 2))
}

/// The job of fitting the classifier.
pub(super) struct Classify<'j> {
    pub training: &'j Training<'j>,
    pub state: &'j mut State,
    pub slot: &'j mut [u64],
}

impl Classify<'_> {
    pub fn run(self, work: &mut Workspace<'_>) -> Result<()> {
        let (training, shape) = (self.training, self.training.shape);
        work.require(words(shape))?;
        let (memory, mut work) = work.split(Scratch::words(shape))?;
        let Scratch { x, labels, block } = Scratch::carve(memory, shape);
        let (labels, mut points): (&mut [i32], _) = (bytemuck::cast_slice_mut(labels), 0);
        // A point's first run is a fair sample of its replicates.
        for ((runs, place), label) in training.points().zip(&mut *labels) {
            let mut targets = (0..shape.outputs).filter(|&output| training.goals[output].is_set());
            let first = runs.start..runs.start + 1;
            *label =
                targets.any(|output| training.replicates(first.clone(), output).is_none()).into();
            x[points * shape.dim..][..shape.dim].copy_from_slice(place);
            points += 1;
        }
        let (x, labels) = (&x[..points * shape.dim], &labels[..points]);
        let crashes = labels.iter().filter(|&&label| label == 1).count();
        (self.state.crash_rate, self.state.classified) = (crashes as f64 / points.max(1) as f64, 0);
        self.slot.fill(0);
        if crashes.min(points - crashes) < FEWEST {
            return Ok(());
        }
        let options = ClassifierOptions::default();
        if tolerate(Regimes::classify(block, &mut work, shape.dim, &options, x, labels))?.is_some()
        {
            let missing = || error!(Internal, "the classifier has no process");
            let switch = Emulator::view(block)?.parts().next().ok_or_else(missing)??;
            self.slot[..switch.block().len()].copy_from_slice(switch.block());
            self.state.classified = 1;
        }
        Ok(())
    }
}

impl Results<'_> {
    /// The probability that a run at each column of `x` lacks an output that has a target.
    pub fn crash_probability(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        p: &mut [f64],
    ) -> Result<()> {
        let (level, shape, state) = (work.level, self.shape, self.parts.state[0]);
        self.check_points(x, "p", p.len())?;
        let Looking { places, tile } = Looking::carve(work.take(Looking::words(shape))?, shape);
        if state.classified == 0 {
            p.fill(state.crash_rate);
            return Ok(());
        }
        let gp = Gp::<f64>::view(self.parts.classifier)?;
        ensure!(gp.shape().dim == shape.dim, State, "the study's block has been overwritten");
        let mut tile = Tile::carve(tile, gp.shape());
        for (x, p) in x.chunks(TILE * shape.dim).zip(p.chunks_mut(TILE)) {
            self.place(x, places);
            let means = gp.tile_mean(level, &mut tile, places[..x.len()].chunks_exact(shape.dim));
            let variances = gp.tile_variance(level, &mut tile, p.len(), gp.runs());
            for ((p, mean), variance) in p.iter_mut().zip(means).zip(variances) {
                let found = normal::cdf(-mean / libm::sqrt(1.0 + variance));
                *p = if found.is_nan() { state.crash_rate } else { found };
            }
        }
        Ok(())
    }
}
