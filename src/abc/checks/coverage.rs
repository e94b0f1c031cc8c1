//! Coverage (Prangle, Blum, Popovic and Sisson, 2014): if ABC is right for data like the observed,
//! then the parameters that made them rank uniformly among its draws. The data sets are the runs
//! nearest the observed, because over the whole prior even the prior itself would pass.

use super::neighbours::Neighbours;
use super::{Check, Finding, SIGNIFICANT, Test, two_sided};
use crate::abc::table::Table;
use crate::abc::table::shortlist::{self, key};
use crate::error::check_length;
use crate::math::gamma::{Tail, gamma_tail};
use crate::math::normal;
use crate::rng::{Purpose, Stream};
use crate::{Result, Workspace, ensure};

/// With fewer data sets or draws than this there is no verdict.
const ENOUGH: usize = 20;

impl Table<'_> {
    /// The pseudo-observed data sets that [`Self::coverage`] uses.
    pub fn coverage_sets(&self) -> usize {
        (self.accepted().len() / 4).clamp(50, 200).min(self.state().in_pool as usize)
    }

    /// Repeats the analysis, adjustment included, for each pseudo-observed data set. `ranks` gets
    /// a column for each, with the share of its draws that are below each true parameter.
    pub fn coverage(&self, work: &mut Workspace<'_>, ranks: &mut [f64]) -> Result<Check> {
        let (shape, state, sets) = (self.shape, self.state(), self.coverage_sets());
        let template = "coverage is for one model; with several, see the confusion matrix";
        ensure!(shape.models == 1, State, template);
        let ((room, mut work), dim) = (self.room(work)?, shape.parameters);
        ensure!(state.kept > 0, State, "no run was accepted, so there is nothing to check");
        check_length("ranks", ranks.len(), sets * dim)?;
        let held = &self.parts.pool[..state.in_pool as usize];
        let centres = self.by_distance(held, room.centres);
        // Runs beyond this were not held.
        let whole = state.in_pool == self.sound();
        let reach = if whole { f64::INFINITY } else { key(centres[centres.len() - 1]) };
        room.spare.fill(1.0);
        let mut neighbours = Neighbours {
            level: work.level,
            distance: self.distance(),
            held,
            features: self.features(work.level, (self.parts.pool_runs, held.len()), room.features),
            ones: &room.spare[..shape.features()],
            distances: room.distances,
            entries: room.entries,
        };
        let wanted = if state.tolerance.is_finite() { shape.draws } else { state.kept as usize };
        let mut check = Check::new(Test::Coverage, sets);
        let mut luck = Stream::keyed(state.seed, Purpose::Table, 2);
        for (set, (&centre, ranks)) in centres.iter().zip(ranks.chunks_exact_mut(dim)).enumerate() {
            work.watch.reach(set, sets)?;
            let point = neighbours.point(centre);
            let near = neighbours.of(centre, wanted, (self.floor(), state.tolerance));
            let radius = near.iter().map(|&entry| key(entry)).fold(0.0, f64::max);
            check.clipped += usize::from(key(centre) + radius > reach);
            self.posterior(&mut work, (near, point), (room.x, room.near))?;
            for (index, &truth) in self.pooled(centre).parameters.iter().enumerate() {
                let draws = || room.x[..near.len() * dim].iter().skip(index).step_by(dim);
                let below = draws().filter(|&&draw| draw < truth).count() as f64;
                // Spreading a rank over its ties keeps it uniform for an integer too.
                let level = draws().filter(|&&draw| draw == truth).count() as f64 + 1.0;
                ranks[index] = (below + level * luck.uniform::<f64>()) / (near.len() + 1) as f64;
            }
        }
        let mut lowest = f64::INFINITY;
        for parameter in 0..dim {
            let own = ranks[parameter..].iter().step_by(dim).copied();
            let (p_value, finding) = uniformity(own.clone(), sets as f64);
            if p_value < lowest {
                let covered = own.filter(|rank| (0.05..=0.95).contains(rank)).count();
                (lowest, check.finding, check.worst) = (p_value, finding, parameter);
                check.statistic = covered as f64 / sets as f64;
            }
        }
        check.p_value = (lowest * dim as f64).min(1.0);
        if sets.min(state.kept as usize) < ENOUGH {
            check.finding = Finding::TooFew;
        } else if check.p_value > SIGNIFICANT {
            check.finding = Finding::Passed;
        }
        Ok(check)
    }

    /// Copies some entries of the pool, keyed and sorted by their true distances.
    pub(super) fn by_distance<'a>(
        &self,
        held: &[shortlist::Entry],
        room: &'a mut [shortlist::Entry],
    ) -> &'a [shortlist::Entry] {
        let sorted = &mut room[..held.len()];
        for (entry, &held) in sorted.iter_mut().zip(held) {
            *entry = [self.pooled(held).distance.to_bits(), held[1]];
        }
        shortlist::sort(sorted);
        sorted
    }
}

/// The normal scores of uniform ranks have mean 0 and variance 1. Returns the p-value of the two
/// tests together, and the likelier fault.
fn uniformity(ranks: impl Iterator<Item = f64> + Clone, count: f64) -> (f64, Finding) {
    let scores = ranks.map(|rank| normal::quantile(rank.clamp(1e-12, 1.0 - 1e-12)));
    let mean = scores.clone().sum::<f64>() / count;
    let squares = scores.map(|score| (score - mean) * (score - mean)).sum::<f64>();
    let tail = |side| 2.0 * gamma_tail((0.5 * (count - 1.0)).max(0.5), 0.5 * squares, side);
    let tests = [
        (two_sided(mean * libm::sqrt(count)), Finding::Biased),
        (tail(Tail::Lower), Finding::TooWide),
        (tail(Tail::Upper), Finding::TooNarrow),
    ];
    let (index, p_value) = super::least(tests.iter().map(|test| test.0)).unwrap_or_default();
    (2.0 * p_value, tests[index].1)
}
