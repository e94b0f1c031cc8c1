//! Sensitivity to the tolerance: if it is small enough, a smaller one changes nothing.

use super::{Check, Finding, SIGNIFICANT, Test, two_sided};
use crate::abc::table::Table;
use crate::error::check_length;
use crate::{Result, Workspace, ensure};
use libm::{log, sqrt};

/// The tolerances that are tried. Each keeps half as many draws as the one before.
pub const LEVELS: usize = 4;
/// The level that is compared with the first.
const QUARTER: usize = 2;
/// A change of fewer standard deviations is of no account, however sure.
const NEGLIGIBLE: f64 = 0.1;
/// With fewer draws there is no verdict.
const ENOUGH: usize = 80;

impl Table<'_> {
    /// Repeats the analysis on the closest half, quarter and eighth of the draws. Each of the
    /// [`LEVELS`] gets its tolerance, and a column of `means` and of `sds`. With several models,
    /// those are of each model's indicator under equal prior weights.
    pub fn tolerance_curve(
        &self,
        work: &mut Workspace<'_>,
        tolerances: &mut [f64],
        means: &mut [f64],
        sds: &mut [f64],
    ) -> Result<Check> {
        let (dim, kept) = (self.shape.targets(), self.accepted().len());
        let (room, mut work) = self.room(work)?;
        ensure!(kept > 0, State, "no run was accepted, so there is nothing to check");
        check_length("tolerances", tolerances.len(), LEVELS)?;
        check_length("means", means.len(), LEVELS * dim)?;
        check_length("sds", sds.len(), LEVELS * dim)?;
        let sorted = self.by_distance(&self.parts.pool[..kept], room.centres);
        for (weight, &entry) in room.distances.iter_mut().zip(sorted) {
            let [runs, failed] = self.parts.tallies[self.model(self.pooled(entry))];
            *weight = 1.0 / (runs - failed) as f64;
        }
        room.spare.fill(0.0);
        let (origin, mut offset) = (&room.spare[..self.shape.features()], 0.0);
        // The first level comes last, so that its draws are left for the standard errors.
        for level in (0..LEVELS).rev() {
            let near = &sorted[..(kept >> level).max(1)];
            let adjusted = self.posterior(&mut work, (near, origin), (room.x, room.near))?;
            if level == QUARTER {
                offset = adjusted.statistic;
            }
            tolerances[level] = self.pooled(near[near.len() - 1]).distance;
            for index in 0..dim {
                let draws = room.x[index..].iter().step_by(dim).zip(&room.distances[..near.len()]);
                (means[level * dim + index], sds[level * dim + index]) = mean_and_sd(draws);
            }
        }

        let mut check = Check::new(Test::Tolerance, kept);
        let (weights, ratio) = (&room.distances[..kept], (1 << QUARTER) as f64);
        let total = weights.iter().sum::<f64>();
        let tests = if self.shape.models > 1 { 1 } else { 2 };
        for index in (0..dim).filter(|&index| sds[index] > 0.0) {
            // The variances of the mean and of the log sd of all the draws, in their own units.
            let (mut of_mean, mut of_sd) = (0.0, 0.0);
            for (draw, weight) in room.x[index..].iter().step_by(dim).zip(weights) {
                let (z, weight) = ((draw - means[index]) / sds[index], weight / total);
                of_mean += weight * weight * z * z;
                of_sd += 0.25 * weight * weight * (z * z - 1.0) * (z * z - 1.0);
            }
            let shift = (means[QUARTER * dim + index] - means[index]) / sds[index];
            let stretch = sds[QUARTER * dim + index] / sds[index];
            let width = if stretch < 1.0 { Finding::TooWide } else { Finding::TooNarrow };
            // The quarter is part of the whole, and its own adjustment adds to its error.
            let changes = [
                (
                    shift,
                    shift / sqrt(of_mean * (ratio * (1.0 + offset * offset) - 1.0)),
                    Finding::Biased,
                ),
                (stretch - 1.0, log(stretch) / sqrt(of_sd * ratio), width),
            ];
            for &(size, z, finding) in &changes[..tests] {
                let p_value = two_sided(z) * (tests * dim) as f64;
                if size.abs() > NEGLIGIBLE && p_value < check.p_value {
                    let finding = if p_value <= SIGNIFICANT { finding } else { Finding::Passed };
                    check = Check { finding, worst: index, statistic: size, p_value, ..check };
                }
            }
        }
        if kept < ENOUGH {
            check.finding = Finding::TooFew;
        }
        Ok(check)
    }
}

/// Of values with weights. Measuring from the first keeps digits, and `hypot` keeps the range.
fn mean_and_sd<'a>(draws: impl Iterator<Item = (&'a f64, &'a f64)> + Clone) -> (f64, f64) {
    let origin = draws.clone().next().map_or(0.0, |draw| *draw.0);
    let total = draws.clone().map(|draw| draw.1).sum::<f64>();
    let mean =
        origin + draws.clone().map(|(x, weight)| (x - origin) * (weight / total)).sum::<f64>();
    (mean, draws.map(|(x, weight)| (x - mean) * sqrt(weight / total)).fold(0.0, libm::hypot))
}
