//! Goodness of fit (Lemaire, Jay, Lee, Csilléry and Blum, 2016): are the data farther from their
//! nearest runs than the model's own runs are? It uses every summary, robustly scaled, because
//! learned summaries would hide a misfit in whatever they leave out.

use super::{Check, Finding, SIGNIFICANT, Test, least};
use crate::abc::Distance;
use crate::abc::summaries::robust_scale;
use crate::abc::table::Table;
use crate::error::{Fact, check_length};
use crate::{Result, Workspace, ensure};

/// The most pseudo-observed data sets.
pub const FIT_SETS: usize = 399;

impl Table<'_> {
    /// Tests one model, counted from 0, against the pilot. `null` gets the statistic of each of
    /// [`FIT_SETS`] pseudo-observed data sets, with NaN past the count if the pilot has fewer.
    pub fn goodness_of_fit(
        &self,
        work: &mut Workspace<'_>,
        model: usize,
        null: &mut [f64],
    ) -> Result<Check> {
        let (width, models) = (self.shape.summaries, self.shape.models);
        ensure!(model < models, Shape, "model is {}, but there are {}", Fact::Index(model), models);
        check_length("null", null.len(), FIT_SETS)?;
        let ((room, work), observed) = (self.room(work)?, &*self.parts.observed);
        let held = self.parts.pilot[..self.state().in_pilot as usize].iter();
        let own = held.map(|&entry| self.piloted(entry)).filter(|&run| self.model(run) == model);
        let columns = room.features.chunks_exact_mut(width).zip(own);
        let count = columns.map(|(column, run)| column.copy_from_slice(run.summaries)).count();
        let (runs, distances) = (&room.features[..count * width], &mut room.distances[..count]);
        let mut check = Check::new(Test::Fit, count.min(FIT_SETS));
        null.fill(f64::NAN);
        if ((count + 1) as f64) < 1.0 / SIGNIFICANT {
            return Ok(Check { finding: Finding::TooFew, count: 0, ..check });
        }
        let (scale, gaps) = room.spare[..2 * width].split_at_mut(width);
        for summary in 0..width {
            let values = runs[summary..].iter().step_by(width).copied();
            let (centre, spread) = robust_scale(values, distances);
            // A summary that this model never varies is matched exactly, or not at all.
            let exact = (1e-9 * centre.abs().max(observed[summary].abs())).max(1e-100);
            scale[summary] = if spread > 0.0 {
                spread
            } else {
                self.range(summary).map_or(exact, |range| 1e-3 * range)
            };
            gaps[summary] = (observed[summary] - centre).abs() / scale[summary];
        }
        check.worst = least(gaps.iter().map(|gap| -gap)).unwrap_or_default().0;
        let near = (count / 100).max(5);
        // A run of the pilot is its own nearest, at distance 0.
        let mut statistic = |point: &[f64], itself: usize| {
            Distance::Euclidean.measure(work.level, point, scale, runs, distances);
            let nearest = distances.select_nth_unstable_by(near + itself, f64::total_cmp).0;
            nearest.iter().sum::<f64>() / near as f64
        };
        check.statistic = statistic(observed, 0);
        let mut as_far = 1;
        for (set, (value, run)) in null.iter_mut().zip(runs.chunks_exact(width)).enumerate() {
            work.watch.reach(set, FIT_SETS)?;
            *value = statistic(run, 1);
            as_far += usize::from(*value >= check.statistic * (1.0 - 1e-12));
        }
        check.p_value = as_far as f64 / (check.count + 1) as f64;
        if check.p_value <= SIGNIFICANT {
            check.finding = Finding::Misfit;
        }
        Ok(check)
    }
}
