//! What the block of a run holds.

use super::bound::Ellipsoid;
use super::chains::Chain;
use super::insertion::Ranks;
use super::kept::{Entry, Reserve};
use super::tally::Tally;
use super::{Nested, bends};
use crate::Result;
use crate::error::check_count;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending, MAX_BATCH};
use crate::target::{Cell, Prior};

/// Counts in a file stay far from overflow.
pub(super) const MAX_COUNT: u64 = 1 << 62;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The parameters.
    pub dim: usize,
    /// The live points. The error of the log evidence falls as their square root.
    pub live: usize,
    /// The posterior draws that the run ends with.
    pub draws: usize,
    /// The most likelihoods asked for at once.
    pub batch: usize,
}

impl Shape {
    /// The usual shape: 450 live points, or 25 for each parameter if that is more.
    pub const fn new(dim: usize) -> Self {
        Self::with_live(dim, if dim <= 18 { 450 } else { dim.saturating_mul(25) })
    }

    /// The usual shape for this many live points.
    pub const fn with_live(dim: usize, live: usize) -> Self {
        Self {
            dim,
            live,
            draws: if live < 2500 { 4 * live } else { 10_000 },
            batch: live.div_ceil(10),
        }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        Nested::read_shape(&self.extents())
    }

    /// The most ellipsoids in a bound.
    pub(super) const fn ellipsoids(self) -> usize {
        let most = self.live / self.dim.saturating_add(2);
        if most < 256 { most + 1 } else { 256 }
    }

    /// The anchors that shape the chains' moves. Chains start from the others, because a move that
    /// was fitted to its own start draws it inwards.
    pub(super) const fn guides(self) -> usize {
        self.live / 2
    }

    /// The dead points that there is room for.
    pub(super) const fn room(self) -> usize {
        self.draws.saturating_mul(super::kept::ROOM)
    }

    pub(super) fn extents(self) -> [u64; 7] {
        [self.dim, self.live, self.draws, self.batch, 0, 0, 0].map(|count| count as u64)
    }
}

plain_record! {
    pub(super) struct State {
        pub steps: u64,
        pub budget: u64,
        /// 1 if candidates may come from the ellipsoids.
        pub enclosing: u64,
        pub ending: u64,
        pub stream: [u64; 3],
        /// The points above the floor.
        pub alive: u64,
        /// The points that have died at the floor.
        pub ties: u64,
        pub failures: u64,
        /// The likelihood calls that slice moves have made.
        pub slice_calls: u64,
        /// The ellipsoids in the bound. With none it is the whole cube.
        pub ellipsoids: u64,
        /// The bounds built so far.
        pub bounds: u64,
        /// 1 if the anchors have changed since the last was.
        pub stale: u64,
        /// 1 if candidates come from chains.
        pub slicing: u64,
        pub tolerance: f64,
        /// The anchors are uniform where the log-likelihood is at least this.
        pub cut: f64,
        /// The log prior volume of that region.
        pub anchored: f64,
        /// The calls that rejection has cost, beyond what slice moves would have.
        pub debt: f64,
        /// The log volume at which rejection gets another try.
        pub retry: f64,
        /// The effective number of draws, once there are any.
        pub effective: f64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch.div_ceil(64)],
        tally: Tally = [1],
        reserve: Reserve = [1],
        prior: Cell = [Prior::cells(shape.dim)],
        ranks: Ranks = [1],
        /// Slots of the live points from the highest down, and then those of the latest to die.
        order: u32 = [shape.live],
        /// Each slot's log-likelihood.
        heights: f64 = [shape.live],
        points: f64 = [shape.live, shape.dim],
        /// The live points as they were when the bound was built, cluster by cluster.
        anchors: f64 = [shape.live, shape.dim],
        /// Where each cluster's anchors end.
        ends: u32 = [shape.ellipsoids()],
        bound: f64 = [shape.ellipsoids(), Ellipsoid::values(shape.dim)],
        curves: f64 = [shape.dim, bends::values(shape.dim)],
        chains: Chain = [shape.batch],
        positions: f64 = [shape.batch, shape.dim],
        directions: f64 = [shape.batch, shape.dim],
        kept: Entry = [shape.room()],
        dead: f64 = [shape.room(), shape.dim],
        /// The slot among the dead of each draw.
        chosen: u32 = [shape.draws],
        /// The open batch in the unit cube.
        trials: f64 = [shape.batch, shape.dim],
        inputs: f64 = [shape.batch, shape.dim],
        outputs: f64 = [shape.batch],
    }
}

impl Object for Nested<'_> {
    const TAG: Tag = Tag::new::<f64>(b"nes");
    const NAME: &'static str = "a nested sampling run";
    type Shape = Shape;

    fn read_shape(&[dim, live, draws, batch, ..]: &[u64; 7]) -> Result<Shape> {
        let dim = check_count("dim", dim, 1, 1000)?;
        Ok(Shape {
            dim,
            live: check_count("live", live, 2 * dim + 8, 1 << 20)?,
            draws: check_count("draws", draws, 1, 1 << 24)?,
            batch: check_count("batch", batch, 1, MAX_BATCH)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, live, room) = (Batch::check(file, shape.batch)?, shape.live, shape.room());
        file.require("state", |state: State| {
            state.check_options(shape).is_ok()
                && Ending::from_code(state.ending as i64).is_ok()
                && batch.runs + batch.size <= state.budget
                && state.alive < live as u64
                && state.ellipsoids <= shape.ellipsoids() as u64
                && state.ties.max(state.bounds) < MAX_COUNT
                && state.failures.max(state.slice_calls) <= batch.runs
                && (state.enclosing | state.stale | state.slicing) <= 1
                && state.cut < f64::INFINITY
                && state.debt >= 0.0
                && [state.anchored, state.debt, state.retry, state.effective]
                    .iter()
                    .all(|x| x.is_finite())
        })?;
        file.require("tally", Tally::is_valid)?;
        file.require("reserve", |reserve: Reserve| reserve.count < room as u64)?;
        Prior::check_file(file, "prior", true)?;
        file.require("ranks", Ranks::is_valid)?;
        file.require("order", |slot: u32| (slot as usize) < live)?;
        file.require("heights", |height: f64| height < f64::INFINITY)?;
        file.require("ends", |end: u32| end as usize <= live)?;
        file.require("chains", |chain: Chain| chain.is_valid(shape))?;
        file.require("kept", |entry: Entry| entry.is_valid(room))?;
        file.require("chosen", |slot: u32| (slot as usize) < room)?;
        for section in ["points", "anchors", "positions", "dead", "trials"] {
            file.require(section, |u: f64| (0.0..1.0).contains(&u))?;
        }
        file.require_finite::<f64>(&["bound", "curves", "directions", "inputs"])
    }
}
