//! Nested sampling (Skilling, 2006): the evidence, its error and posterior draws, in fixed memory.
//!
//! **Live** points are uniform on the part of the prior's unit cube whose likelihood is above a
//! rising **floor**. Each batch yields **candidates**, uniform on a region that holds that part:
//! by rejection from ellipsoids, or as the ends of chains of slice moves. They are offered one at a
//! time, so a batch costs no accuracy.

mod advance;
mod bends;
mod block;
mod bound;
mod chains;
mod cloud;
mod clusters;
mod insertion;
mod kept;
mod live;
mod report;
mod tally;

pub use block::Shape;
pub use report::{Report, Verdict};

use crate::Result;
use crate::error::{check_count, coded};
use crate::memory::Object;
use crate::protocol::Ending;
use crate::real::check_option;
use crate::rng::{Purpose, Stream};
use crate::target::{Prior, Term};
use block::{Parts, State};
use tally::Tally;

/// Up to this many parameters, ellipsoids are the default.
const FEW: usize = 12;

coded! {
    /// Where candidates come from. Every run starts by drawing from the prior.
    Search, "search" {
        /// Ellipsoids for up to 12 parameters, and slice moves for more.
        Automatic = 1,
        /// Ellipsoids round the live points, giving way to slice moves while those cost less.
        Ellipsoids = 2,
        /// Slice moves from the live points.
        Slices = 3,
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Where candidates come from.
    pub search: Search,
    /// The slice moves that make one candidate. `None` takes `5 * dim + 10`.
    pub steps: Option<u64>,
    /// The run ends when the live points could hold no more than this share of the evidence.
    pub tolerance: f64,
    /// The most likelihood calls, if there is a limit.
    pub budget: Option<u64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { search: Search::Automatic, steps: None, tolerance: 0.1, budget: None, seed: 0 }
    }
}

impl State {
    fn check_options(&self, shape: Shape) -> Result<()> {
        check_count("steps", self.steps, 1, 100_000)?;
        let (budget, live) = (self.budget, shape.live);
        let template = "budget is {}, but must be at least the {} live points";
        crate::ensure!(budget >= live as u64, Value, template, budget, live);
        let valid = (1e-300..=1.0).contains(&self.tolerance);
        check_option("tolerance", self.tolerance, valid, "between 1e-300 and 1")
    }
}

/// A run of nested sampling in the caller's block. It asks for log-likelihoods.
pub struct Nested<'m> {
    shape: Shape,
    parts: Parts<'m>,
}

impl<'m> Nested<'m> {
    /// Starts a run with independent `priors`, one for each parameter. They must be proper.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options,
        priors: &[impl Term],
    ) -> Result<Self> {
        Prior::check_proper(priors, shape.check()?.dim)?;
        let state = State {
            steps: options.steps.unwrap_or(5 * shape.dim as u64 + 10),
            tolerance: options.tolerance,
            budget: options.budget.unwrap_or(u64::MAX),
            enclosing: u64::from(match options.search {
                Search::Automatic => shape.dim <= FEW,
                search => search == Search::Ellipsoids,
            }),
            stream: Stream::keyed(options.seed, Purpose::Nested, 0).to_words(),
            cut: f64::NEG_INFINITY,
            ..State::default()
        };
        state.check_options(shape)?;
        Self::create(block, shape.extents())?;
        let run = Self::view(block)?;
        Prior::store(run.parts.prior, priors)?;
        (run.parts.state[0], run.parts.tally[0]) = (state, Tally::START);
        (run.parts.batch[0].seed, run.parts.reserve[0].bar) = (options.seed, f64::NEG_INFINITY);
        run.parts.heights.fill(f64::NEG_INFINITY);
        run.parts.order.iter_mut().zip(0..).for_each(|(entry, slot)| *entry = slot);
        run.parts.kept.iter_mut().zip(0..).for_each(|(entry, slot)| entry.slot = slot);
        Ok(run)
    }

    /// The run in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: Parts::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    fn ending(&self) -> Ending {
        Ending::from_code(self.parts.state[0].ending as i64).unwrap_or(Ending::Failed)
    }

    /// Lends the run's one stream. Nothing is drawn until a batch is whole.
    fn drawing<R>(&mut self, draw: impl FnOnce(&mut Self, &mut Stream) -> R) -> R {
        let mut stream = Stream::from_words(self.parts.state[0].stream);
        let result = draw(self, &mut stream);
        self.parts.state[0].stream = stream.to_words();
        result
    }
}
