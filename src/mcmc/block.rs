//! What the block of a sampler holds. A **walker** is one chain at one temperature.

use super::monitor::{BUCKETS, Moments};
use super::walker::{self, Ground};
use super::{DrawInfo, MAX_ITERATIONS, Mcmc, Metric, Move, Shape};
use crate::Result;
use crate::linalg::{Eight, padded, panels};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::nuts::GROUP;
use crate::moves::{Factor, Spread};
use crate::protocol::{Batch, Ending};
use crate::target::{Cell, Prior};

/// Up to this many parameters, a low-rank metric may have any rank.
const ANY_RANK: usize = 128;

impl Shape {
    #[inline(always)]
    pub(super) const fn is_nuts(self) -> bool {
        matches!(self.method, Move::Nuts)
    }

    #[inline(always)]
    pub(super) const fn by_differences(self) -> bool {
        self.is_nuts() && !self.gradient
    }

    #[inline(always)]
    pub(super) const fn walkers(self) -> usize {
        self.chains.saturating_mul(self.temperatures)
    }

    /// The most runs in a batch.
    #[inline(always)]
    pub(super) const fn runs(self) -> usize {
        let each = if self.by_differences() { self.parameters.saturating_mul(2) | 1 } else { 1 };
        self.walkers().saturating_mul(each)
    }

    /// The values in one run's answer.
    #[inline(always)]
    pub(super) const fn answer(self) -> usize {
        if self.gradient { self.parameters.saturating_add(1) } else { 1 }
    }

    /// The most groups of directions in the metric of NUTS.
    #[inline(always)]
    pub(super) const fn groups(self) -> usize {
        match self.metric {
            Metric::LowRank if self.parameters > ANY_RANK => 32 / GROUP,
            Metric::LowRank | Metric::Dense if self.parameters > 1 => {
                self.parameters.div_ceil(GROUP)
            }
            _ => 0,
        }
    }

    /// The most points that a walker remembers from a window of warm-up.
    #[inline(always)]
    pub(super) const fn window(self) -> usize {
        let usual = if self.parameters < 10 { 24 * (self.parameters + 1) } else { 256 };
        let spanning = self.parameters.saturating_mul(2).saturating_add(8);
        match (self.method, self.metric) {
            (Move::Walk | Move::Slice, _) => 0,
            (Move::Nuts, _) if self.groups() == 0 => 0,
            (Move::Nuts, Metric::LowRank) if self.parameters > ANY_RANK => ANY_RANK / 2,
            _ if spanning > usual => spanning,
            _ => usual,
        }
    }

    /// The values in each of those points: NUTS remembers the gradient too.
    #[inline(always)]
    pub(super) const fn remembered(self) -> usize {
        self.parameters.saturating_mul(if self.is_nuts() { 2 } else { 1 })
    }

    /// The values that hold what a walker has learnt of correlations.
    #[inline(always)]
    pub(super) const fn correlations(self) -> usize {
        let dim = self.parameters;
        padded(if self.is_nuts() {
            self.groups().saturating_mul(GROUP).saturating_mul(padded(dim).saturating_add(1))
        } else {
            Factor::values(dim).saturating_add(Spread::values(dim))
        })
    }
}

plain_record! {
    pub(crate) struct Settings {
        pub warmup: u64,
        pub draws: u64,
        pub skip_chains: u64,
        pub given_starts: u64,
        /// Whether any prior is other than normal or flat on the whole line.
        pub curved: u64,
        /// Whether NUTS may raise its acceptance, since none was stated.
        pub wary: u64,
        pub acceptance: f64,
        /// 0 to adapt it.
        pub step: f64,
        pub power: f64,
    }
}

plain_record! {
    pub(super) struct State {
        pub ending: u64,
        /// The chain that found no start.
        pub culprit: u64,
        pub failed: u64,
    }
}

plain_record! {
    /// Counts and sums are of the iterations after warm-up.
    pub(super) struct Chain {
        /// Iterations finished, warm-up included.
        pub iterations: u64,
        /// The iterations of the window of warm-up that is open.
        pub window: [u64; 2],
        /// Whether the latest batch finished a draw.
        pub fresh: u64,
        pub latest: DrawInfo,
        /// The monitor's buckets must still merge this many times.
        pub merges: u64,
        pub divergences: u64,
        /// Trees that reached the greatest depth.
        pub deep: u64,
        /// States that have come from the prior to the posterior.
        pub trips: u64,
        pub acceptance: f64,
        /// Changes of loss between draws from the prior: how many, and the sum of their logarithms.
        pub changes: [f64; 2],
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        settings: Settings = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.runs().div_ceil(64)],
        chains: Chain = [shape.chains],
        walkers: walker::State = [shape.walkers()],
        prior: Cell = [Prior::cells(shape.parameters)],
        ground: Eight<f64> = [Ground::VECTORS, panels(shape.parameters)],
        inputs: f64 = [shape.runs(), shape.parameters],
        outputs: f64 = [shape.runs(), shape.answer()],
        vectors: Eight<f64> = [shape.walkers(), walker::vectors(shape), panels(shape.parameters)],
        correlations: f64 = [shape.walkers(), shape.correlations()],
        windows: f64 = [shape.walkers(), shape.window(), shape.remembered()],
        /// Each chain's latest draw, followed by its log density.
        latest: f64 = [shape.chains, shape.parameters.saturating_add(1)],
        monitor: f64 = [shape.chains, BUCKETS, Moments::values(shape.parameters.saturating_add(1))],
        draws: f64 = [shape.chains, shape.keep, shape.parameters],
        infos: DrawInfo = [shape.chains, shape.keep],
    }
}

impl Object for Mcmc<'_> {
    const TAG: Tag = Tag::new::<f64>(b"mcm");
    const NAME: &'static str = "a Markov chain sampler";
    type Shape = Shape;

    #[inline(always)]
    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        Shape::from_extents(extents)
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    #[inline(always)]
    fn words(shape: Shape) -> usize {
        Parts::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (batch, settings) =
            (Batch::check(file, shape.runs())?, file.record::<Settings>("settings")?);
        file.require("settings", |settings: Settings| settings.check().is_ok())?;
        file.require("state", |state: State| {
            let ended = state.ending != Ending::Running as u64;
            Ending::from_code(state.ending as i64).is_ok()
                && state.culprit < shape.chains as u64
                && state.failed <= batch.runs
                && !(ended && batch.is_open())
        })?;
        file.require("chains", |chain: Chain| {
            chain.iterations <= settings.warmup + settings.draws
                && chain.window[0] <= chain.iterations
                && chain.window[1] <= MAX_ITERATIONS
                && chain.merges <= settings.draws.ilog2().into()
                && chain.divergences.max(chain.deep).max(chain.trips) <= chain.iterations
        })?;
        file.require("walkers", |walker: walker::State| walker.is_valid(shape))?;
        Prior::check_file(file, "prior", shape.temperatures > 1)?;
        file.require_finite::<f64>(&["ground"])
    }
}
