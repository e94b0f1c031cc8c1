//! Keeping every mode until it has been climbed, and doubting a posterior for which one has not.

use super::{GpAbc, Point};
use crate::history::Peak;
use crate::{Result, Workspace};
use libm::sqrt;

/// An emulator may be this far below an estimate, beyond its noise, without having lost that mode.
const SLACK: f64 = 1.0;

impl Point {
    /// The largest of many noisy estimates is too high, and would rule out too much.
    fn assured(self) -> f64 {
        self.smoothed - 2.0 * sqrt(self.variance)
    }
}

impl GpAbc<'_> {
    fn best(&self) -> f64 {
        let points = self.parts.estimates[..self.estimated()].iter();
        points.fold(f64::MIN, |best, point| best.max(point.assured()))
    }

    /// Shows `visit` each peak that may matter, with its best point and whether it is still steep.
    /// Returns their number.
    fn modes(
        &self,
        work: &mut Workspace<'_>,
        visit: &mut dyn FnMut(Peak, Point, bool),
    ) -> Result<usize> {
        let (hopeless, mut count) = (self.best() - self.parts.plan[0].drop, 0);
        self.study.results().peaks(work, &mut |peak| {
            let [top, foot] = [peak.run, peak.foot].map(|run| self.parts.estimates[run]);
            let noise = sqrt(top.variance) + sqrt(foot.variance);
            if peak.survived
                && top.smoothed + peak.headroom(self.shape.parameters, noise) > hopeless
            {
                count += 1;
                visit(peak, top, peak.is_steep(noise));
            }
        })?;
        Ok(count)
    }

    /// It is `drop` below the best point or, of several modes, that of the lowest steep one.
    pub(super) fn threshold(&self, work: &mut Workspace<'_>) -> Result<f64> {
        let (best, mut lowest) = (self.best(), f64::MAX);
        let modes = self.modes(work, &mut |_, top, steep| {
            if steep {
                lowest = lowest.min(top.assured());
            }
        })?;
        Ok(if modes < 2 { best } else { best.min(lowest) } - self.parts.plan[0].drop)
    }

    /// The error in the log-likelihood that its modes suggest, if there are several: the fall about
    /// one that is still steep, or how far below a high one the emulator is.
    pub(super) fn doubt_of_modes(&self, work: &mut Workspace<'_>, power: f64) -> Result<f64> {
        let (study, drop, mut doubt) = (self.study.results(), self.parts.plan[0].drop, 0.0_f64);
        let (high, mut tops) = (self.best() - 0.5 * drop, heapless::Vec::<usize, 64>::new());
        let modes = self.modes(work, &mut |peak, top, steep| {
            if steep {
                doubt = doubt.max(peak.fall.min(f64::MAX));
            } else if top.assured() > high {
                tops.push(peak.run).ok();
            }
        })?;
        if modes < 2 {
            return Ok(0.0);
        }
        for run in tops {
            let x = &study.inputs()[run * self.shape.parameters..][..self.shape.parameters];
            let (seen, mut missed) = (self.parts.estimates[run].assured(), drop);
            study.heights(work, (x, false), &mut |_, height| {
                missed = seen - study.goals()[0].lower - height.median;
            })?;
            doubt = doubt.max(power * (missed - SLACK));
        }
        Ok(doubt)
    }
}
