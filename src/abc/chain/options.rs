//! What a user can choose about ABC chains.

use super::AbcChains;
use super::block::{Parts, Scratch, State};
use crate::abc::Distance;
use crate::dist::Marginal;
use crate::error::{Fact, check_length, coded};
use crate::memory::Object;
use crate::real::{check_finite, check_option, check_positive};
use crate::{Result, Workspace, ensure};

/// The most parameters.
pub const MAX_PARAMETERS: usize = 4096;
/// The most parameters in a block that walks.
pub const MAX_WALK: usize = 64;
/// The most chains.
pub const MAX_CHAINS: usize = 4096;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub parameters: usize,
    /// The outputs that are compared with the data.
    pub summaries: usize,
    /// Further outputs, which a chain keeps from its last accepted run.
    pub latents: usize,
    /// The blocks of parameters, which are updated in turn.
    pub blocks: usize,
    /// The chains.
    pub chains: usize,
    /// The draws in each chain.
    pub draws: usize,
    /// The most runs that a chain asks for at once. It asks for several only if few are accepted.
    pub ahead: usize,
}

impl Shape {
    /// ABC-MCMC: one block, and four chains of 1,000 draws.
    pub const fn new(parameters: usize, summaries: usize) -> Self {
        Self { parameters, summaries, latents: 0, blocks: 1, chains: 4, draws: 1000, ahead: 64 }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::words(self)
    }

    /// Scratch for every call.
    pub const fn scratch_words(self) -> usize {
        let (moving, judging) = (Workspace::padded(Scratch::words(self)), self.report_words());
        if moving > judging { moving } else { judging }
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        AbcChains::read_shape(&self.extents())
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { parameters, summaries, latents, blocks, chains, draws, ahead } = self;
        [parameters, summaries, latents, blocks, chains, draws, ahead].map(|count| count as u64)
    }
}

coded! {
    /// How a block of parameters gets new values.
    Update, "update" {
        /// Metropolis steps with a tuned proposal, each of which must simulate within tolerance.
        Walk = 1,
        /// Draws from the prior, until one simulates within tolerance.
        Prior = 2,
        /// The same, with the user's draws from the block's prior given the other parameters.
        Proposed = 3,
        /// The user's draw from the block's exact conditional distribution.
        Exact = 4,
    }
}

/// One block of parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// How it gets new values.
    pub update: Update,
    /// The largest distance that is accepted; 0 asks for exact matches. `None` lowers it until an
    /// accepted run costs about 25 simulations.
    pub tolerance: Option<f64>,
    /// The first of the summaries that it compares.
    pub first: usize,
    /// How many it compares; 0 for all the rest. A user's distance is one.
    pub summaries: usize,
}

impl Block {
    /// A block that the user draws exactly.
    pub const EXACT: Self = Self::new(Update::Exact, None);

    /// A block that compares all the summaries.
    pub const fn new(update: Update, tolerance: Option<f64>) -> Self {
        Self { update, tolerance, first: 0, summaries: 0 }
    }

    pub(super) fn compared(self, shape: Shape) -> usize {
        if self.summaries == 0 {
            shape.summaries.saturating_sub(self.first)
        } else {
            self.summaries
        }
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The blocks, in the order of a sweep.
    pub blocks: &'a [Block],
    /// Each parameter's block; empty if there is one block.
    pub membership: &'a [u32],
    /// How summaries are compared.
    pub distance: Distance,
    /// What each summary's difference is divided by. If it is empty, a block with several summaries
    /// and no stated tolerance learns its own, and the rest are 1.
    pub scale: &'a [f64],
    /// A first point for all the chains, or for each; empty to draw them from the prior.
    pub starts: &'a [f64],
    /// The sweeps that are dropped after tuning. `None` is 10 for one block, and otherwise 100.
    pub warmup: Option<u64>,
    /// The accepted moves that a walk is tuned to make in a sweep, on average.
    pub moves: f64,
    /// The most simulations. `None` allows each block 1,000 a draw or a million, whichever is more.
    pub budget: Option<u64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            blocks: const { &[Block::new(Update::Walk, None)] },
            membership: &[],
            distance: Distance::Euclidean,
            scale: &[],
            starts: &[],
            warmup: None,
            moves: 5.0,
            budget: None,
            seed: 0,
        }
    }
}

/// The blocks, in whatever form their owner keeps them.
pub trait Plan {
    /// The block at this position.
    fn block(&self, index: usize) -> Result<Block>;
    /// The position of a parameter's block.
    fn block_of(&self, parameter: usize) -> Result<usize>;
}

impl Plan for Options<'_> {
    fn block(&self, index: usize) -> Result<Block> {
        Ok(self.blocks[index])
    }

    fn block_of(&self, parameter: usize) -> Result<usize> {
        Ok(self.membership.get(parameter).map_or(0, |&block| block as usize))
    }
}

/// The blocks, with the priors of their parameters.
pub(super) struct Problem<'a> {
    pub shape: Shape,
    pub plan: &'a dyn Plan,
    pub prior: &'a dyn Fn(usize) -> Result<Marginal>,
}

impl Problem<'_> {
    pub fn members_of(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.shape.parameters).filter(move |&at| self.plan.block_of(at) == Ok(block))
    }

    /// Whether a block holds only part of a fitted density, so that it has no prior of its own.
    pub fn splits(&self, block: usize) -> bool {
        let fitted = |at: &usize| matches!((self.prior)(*at), Ok(Marginal::Fitted(_)));
        let own = self.members_of(block).filter(fitted).count();
        own > 0 && own < (0..self.shape.parameters).filter(fitted).count()
    }

    fn check_block(&self, index: usize, distance: Distance) -> Result<()> {
        let (block, place, shape) = (self.plan.block(index)?, Fact::Index(index), self.shape);
        let size = self.members_of(index).count();
        ensure!(size > 0, Value, "block {} has no parameters", place);
        if block.update == Update::Exact {
            return Ok(());
        }
        let template = "block {} has {} parameters, but one that walks may have {}";
        ensure!(
            block.update != Update::Walk || size <= MAX_WALK,
            Value,
            template,
            place,
            size,
            MAX_WALK
        );
        let (count, tolerance) = (block.compared(shape), block.tolerance.unwrap_or(0.0));
        check_option("tolerance", tolerance, tolerance >= 0.0, "at least 0")?;
        let inside = count > 0 && block.first.saturating_add(count) <= shape.summaries;
        ensure!(
            inside,
            Shape,
            "block {} compares summaries beyond the {} that there are",
            place,
            shape.summaries
        );
        let template = "a user's distance is one output, but block {} compares {}";
        ensure!(distance != Distance::User || count == 1, Shape, template, place, count);
        if block.update != Update::Proposed {
            for member in self.members_of(index) {
                let template = "priors[{}] is flat, which suits only a block that the user draws";
                ensure!(!(self.prior)(member)?.is_flat(), Value, template, Fact::Index(member));
            }
        }
        let whole = block.update != Update::Prior || !self.splits(index);
        let template =
            "block {} has only part of a fitted prior, so cannot draw from it; let it walk";
        ensure!(whole, Value, template, place);
        Ok(())
    }
}

impl Options<'_> {
    /// Checks the whole problem, and returns the state that it starts in.
    pub(super) fn check(&self, problem: &Problem<'_>, observed: &[f64]) -> Result<State> {
        let Problem { shape, plan, prior } = *problem;
        let (dim, own) = (shape.parameters, self.distance == Distance::User);
        for parameter in 0..dim {
            let (block, place) = (plan.block_of(parameter)?, Fact::Index(parameter));
            let template = "parameter {} is in block {}, but there are {}";
            ensure!(block < shape.blocks, Value, template, place, Fact::Index(block), shape.blocks);
        }
        (0..shape.blocks).try_for_each(|index| problem.check_block(index, self.distance))?;
        let simulates = (0..shape.blocks)
            .flat_map(|at| plan.block(at))
            .any(|block| block.update != Update::Exact);
        ensure!(
            simulates || shape.latents == 0,
            Value,
            "latent values need a block that simulates"
        );
        check_length("observed", observed.len(), if own { 0 } else { shape.summaries })?;
        check_finite("observed", observed)?;
        if !self.scale.is_empty() {
            ensure!(!own, Value, "scale has no use with a user's distance");
            check_length("scale", self.scale.len(), shape.summaries)?;
            check_positive("scale", self.scale)?;
        }
        let length = self.starts.len();
        let template = "starts holds {} values, but needs {} for all the chains, or for each";
        ensure!([0, dim, dim * shape.chains].contains(&length), Shape, template, length, dim);
        for (at, &x) in self.starts.iter().enumerate() {
            let prior = prior(at % dim)?;
            let inside = prior.log_kernel(x).is_finite() && prior.working(x).is_finite();
            let template = "starts[{}] is {}, but must be inside the support of its prior";
            ensure!(inside, Value, template, Fact::Index(at), x);
        }
        check_option(
            "moves",
            self.moves,
            (0.1..=1000.0).contains(&self.moves),
            "from 0.1 to 1000",
        )?;
        let usual = 1000 * (shape.chains * shape.draws).max(1000) as u64 * shape.blocks as u64;
        let budget = self.budget.unwrap_or(usual);
        ensure!(
            (1..1 << 53).contains(&budget),
            Value,
            "budget is {}, but must be from 1 to 2^53",
            budget
        );
        let warmup = self.warmup.unwrap_or(if shape.blocks == 1 { 10 } else { 100 });
        ensure!(warmup < 1 << 40, Value, "warmup is {}, but must be below 2^40", warmup);
        let distance = self.distance as u64;
        let given_starts = (length > 0).into();
        Ok(State { distance, budget, warmup, given_starts, moves: self.moves, ..State::default() })
    }
}
