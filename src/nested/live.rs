//! Offering candidates to the live points, and ending the run.
//!
//! When N points are alive the lowest dies, with any that tie with it. Candidates then come until N
//! are above that floor again, and one that lands exactly on it dies too. The j-th death at a floor,
//! from 0, lowers the log volume by 1 / (N + j), which is unbiased on a plateau as well as off one
//! (Walter, 2017). The region of zero likelihood is just the first plateau.

use super::Nested;
use super::kept::Place;
use crate::Level;
use crate::protocol::Ending;
use crate::rng::Stream;

/// The fall in log volume after which the bound is built again.
const REBUILD: f64 = 0.08;

impl Nested<'_> {
    fn height_at(&self, rank: usize) -> f64 {
        self.parts.heights[self.parts.order[rank] as usize]
    }

    /// Offers the point in this column of the trials.
    pub(super) fn offer(&mut self, index: usize, height: f64, stream: &mut Stream) {
        let (floor, dim, live) = (self.parts.tally[0].floor, self.shape.dim, self.shape.live);
        if height == floor {
            self.die(Place::Trial(index), stream);
        }
        if height <= floor {
            return;
        }
        let (alive, parts) = (self.parts.state[0].alive as usize, &mut self.parts);
        let (slot, others) = (parts.order[alive] as usize, &parts.order[..alive]);
        let higher = others.partition_point(|&other| parts.heights[other as usize] > height);
        let equal =
            others[higher..].partition_point(|&other| parts.heights[other as usize] == height);
        let rank = higher as f64 + (equal + 1) as f64 * stream.uniform::<f64>();
        parts.ranks[0].add(rank / (alive + 1) as f64, live);
        parts.order[higher + equal..=alive].rotate_right(1);
        parts.heights[slot] = height;
        parts.points[slot * dim..][..dim].copy_from_slice(&parts.trials[index * dim..][..dim]);
        parts.state[0].alive += 1;
        if alive + 1 == live {
            self.retire_lowest(stream);
        }
    }

    fn retire_lowest(&mut self, stream: &mut Stream) {
        let (mut alive, lowest) = (self.shape.live, self.height_at(self.shape.live - 1));
        self.parts.tally[0].raise(lowest);
        self.parts.state[0].ties = 0;
        while alive > 0 && self.height_at(alive - 1) == lowest {
            alive -= 1;
            self.die(Place::Live(self.parts.order[alive] as usize), stream);
        }
        self.parts.state[0].alive = alive as u64;
        // Once a plateau starts to refill, the slots are no longer a uniform sample of anything.
        if self.parts.state[0].ties > 1 {
            self.anchor_if_due();
        }
    }

    fn die(&mut self, point: Place, stream: &mut Stream) {
        let drop = 1.0 / (self.shape.live as u64 + self.parts.state[0].ties) as f64;
        self.parts.state[0].ties += 1;
        let log_weight = self.parts.tally[0].shrink(drop, drop * drop);
        self.keep(log_weight, point, stream);
    }

    /// Whether the floor is finite and has had one death, so that it is no plateau.
    pub(super) fn is_level(&self) -> bool {
        self.parts.state[0].ties == 1 && self.parts.tally[0].floor.is_finite()
    }

    /// Takes the slots as anchors for a new bound, when none has been refilled since the floor rose.
    pub(super) fn anchor_if_due(&mut self) {
        let (state, tally) = (&mut self.parts.state[0], &self.parts.tally[0]);
        let log_volume = tally.log_volume + libm::log1p(state.ties as f64 / self.shape.live as f64);
        if state.cut == f64::NEG_INFINITY || log_volume < state.anchored - REBUILD {
            self.parts.anchors.copy_from_slice(self.parts.points);
            (state.cut, state.anchored, state.stale) = (tally.floor, log_volume, 1);
        }
    }

    /// Why the run should end after these likelihood calls, if it should.
    pub(super) fn reason_to_end(&self, calls: u64) -> Ending {
        let (state, tally, live) = (&self.parts.state[0], &self.parts.tally[0], self.shape.live);
        // Deaths for each live point after which a plateau is taken to have nothing above it. The
        // first gets the longest search, since all else is unknown, and a chain has a high cost.
        let patience = match state.slicing {
            0 if state.anchored > -REBUILD => 100,
            0 => 10,
            _ => 2,
        };
        let (spent, searched) = (calls >= state.budget, state.ties / live as u64 >= patience);
        match (state.alive, tally.floor.is_finite()) {
            (0, false) if spent || searched => {
                if state.failures == calls {
                    Ending::Failed
                } else {
                    Ending::Died
                }
            }
            (0, true) if searched => Ending::Complete,
            (1.., true) if tally.log_share_left(self.height_at(0)) < libm::log(state.tolerance) => {
                Ending::Complete
            }
            _ if spent => Ending::Budget,
            _ => Ending::Running,
        }
    }

    /// Shares the volume that is left among the slots, and chooses the draws.
    pub(super) fn finish(
        &mut self,
        level: Level,
        (weights, slots): (&mut [f64], &mut [u32]),
        stream: &mut Stream,
    ) {
        let (live, alive) = (self.shape.live, self.parts.state[0].alive as usize);
        let [all, above, ties] = [live as f64, alive as f64, self.parts.state[0].ties as f64];
        // Deaths at the floor were counted as if its refill would finish. The slots that it did not
        // reach still hold points on the floor, and take the volume that was left over.
        let share = (above * (all + ties) / (all * (above + ties))).min(1.0);
        let left = |rank: usize| match rank as f64 {
            rank if rank < above => share * rank / above,
            rank => share + (1.0 - share) * (rank - above) / (all - above),
        };
        for rank in (0..live).rev() {
            let (height, count) = (self.height_at(rank), (rank + 1) as f64);
            self.parts.tally[0].raise(height);
            let drop = libm::log(left(rank + 1) / left(rank));
            let log_weight = self.parts.tally[0].shrink(drop, 1.0 / (count * count));
            self.keep(log_weight, Place::Live(self.parts.order[rank] as usize), stream);
        }
        self.choose_draws(level, (weights, slots), stream);
        self.parts.state[0].effective = self.effective_draws(slots);
    }

    /// Whether the live points have closed in, along some axis, to the last digits of the cube.
    pub(super) fn is_unresolved(&self) -> bool {
        let dim = self.shape.dim;
        (0..dim).any(|axis| {
            let values = self.parts.points[axis..].iter().step_by(dim);
            let (low, high) = values.fold((1.0, 0.0), |(low, high), &u| (u.min(low), u.max(high)));
            high - low < 1e-14 * high + 1e-290
        })
    }
}
