//! One step, for a caller who owns the loop.

use super::kernel::Mover;
use super::tile::{Scratch, TILE, gather, scatter};
use super::{Leg, Sde};
use crate::error::{Fact, check_length};
use crate::{Result, Workspace, ensure};

/// The present states and the equation's coefficients there, with a column for each particle.
#[derive(Clone, Copy, Debug)]
pub struct Slopes<'a> {
    /// The states.
    pub x: &'a [f64],
    /// The drift.
    pub drift: &'a [f64],
    /// Factors of σ, for noise that depends on the state. A steered component's must be 1.
    pub scale: Option<&'a [f64]>,
}

impl Sde<'_> {
    /// Takes step `number` of the [`Self::steps`] of a leg, which begins `number * step` into it.
    /// A particle that has crossed its interval stays where it is. The `log_weights` of a leg's
    /// steps sum to those of [`Self::advance`], and mean nothing alone.
    ///
    /// A particle's path depends only on its run. With one interval and independent noise, it is
    /// that of `advance`.
    pub fn step(
        &self,
        work: &mut Workspace<'_>,
        (leg, number): (&Leg<'_>, usize),
        slopes: Slopes<'_>,
        moved: &mut [f64],
        log_weights: &mut [f64],
    ) -> Result<()> {
        let (dim, level, x) = (self.sigma.len(), work.level, slopes.x);
        self.check(leg, x, log_weights)?;
        check_length("moved", moved.len(), x.len())?;
        check_length("drift", slopes.drift.len(), x.len())?;
        check_scale(leg, dim, x.len(), slopes.scale)?;
        let scratch = Scratch::carve(work.take(Scratch::words((dim, TILE)))?, (dim, TILE));
        let (mut mover, _, order) = Mover::new(*self, *leg, level, scratch);
        let n = x.len() / dim;
        for first in (0..n).step_by(TILE) {
            let chosen = &mut order[..TILE.min(n - first)];
            chosen.iter_mut().zip(first as u64..).for_each(|(slot, key)| *slot = key);
            mover.load(x, chosen);
            gather(slopes.drift, chosen, mover.tile.drift);
            if let Some(scale) = slopes.scale {
                gather(scale, chosen, mover.tile.scale);
                (0..dim).for_each(|row| mover.tile.scaled[row] = leg.aim(row).is_none().into());
            }
            let mut moving = false;
            for (particle, span) in mover.spans[..chosen.len()].iter_mut().enumerate() {
                if self.steps_across(*span) as usize > number {
                    moving = true;
                    continue;
                }
                // What the caller gave for a particle that has finished may be anything.
                *span = 0.0;
                for rows in [&mut *mover.tile.drift, &mut *mover.tile.scale] {
                    rows.iter_mut().for_each(|row| row[particle] = 0.0);
                }
            }
            if number == 0 {
                mover.open_weights();
            }
            if moving {
                mover.step(number, first)?;
            }
            scatter(mover.tile.x, chosen, moved);
            mover.store_weights(chosen, log_weights);
        }
        Ok(())
    }
}

fn check_scale(leg: &Leg<'_>, dim: usize, length: usize, scale: Option<&[f64]>) -> Result<()> {
    let Some(scale) = scale else { return Ok(()) };
    check_length("scale", scale.len(), length)?;
    for index in (0..dim).filter(|&index| leg.aim(index).is_some()) {
        let plain = scale[index..].iter().step_by(dim).all(|&factor| factor == 1.0);
        ensure!(
            plain,
            Value,
            "component {} is steered, so its scale must be 1",
            Fact::Index(index)
        );
    }
    Ok(())
}
