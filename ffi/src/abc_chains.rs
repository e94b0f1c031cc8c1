//! ABC-MCMC and ABC-within-Gibbs.

use crate::boundary::{self, Call, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::draws::copy_draws;
use crate::handle::emuq_handle;
use crate::objects::{EMUQ_KIND_ABC_CHAINS, Kind};
use crate::protocol::Driven;
use crate::simulated_likelihood::EMUQ_UNSTATED;
use crate::text;
use core::ffi::c_char;
use emuq::Result;
use emuq::abc::Distance;
use emuq::abc::chain::{AbcChains, Block, Options, Plan, Shape, Update};
use emuq::error::check_length;

/// Metropolis steps with a tuned proposal, each of which must simulate within tolerance.
pub const EMUQ_UPDATE_WALK: i32 = 1;
/// Draws from the prior, until one simulates within tolerance.
pub const EMUQ_UPDATE_PRIOR: i32 = 2;
/// The same, with the user's draws from the block's prior given the other parameters.
pub const EMUQ_UPDATE_PROPOSED: i32 = 3;
/// The user's draw from the block's exact conditional distribution.
pub const EMUQ_UPDATE_EXACT: i32 = 4;

boundary::same_codes!(Update:
    Walk = EMUQ_UPDATE_WALK,
    Prior = EMUQ_UPDATE_PRIOR,
    Proposed = EMUQ_UPDATE_PROPOSED,
    Exact = EMUQ_UPDATE_EXACT,
);

impl Kind for AbcChains<'_> {
    const CODE: i32 = EMUQ_KIND_ABC_CHAINS;
    fn sizes(shape: Shape) -> (usize, usize) {
        (shape.block_words(), shape.scratch_words())
    }
}

/// One block of parameters, such as `{EMUQ_UPDATE_WALK, 0, 0, 0.1}`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_abc_block {
    /// An `EMUQ_UPDATE_` code.
    pub update: i32,
    /// The summaries that come before those that it compares.
    pub skip: i64,
    /// How many it compares; 0 for all the rest. A user's distance is one.
    pub summaries: i64,
    /// The largest distance that is accepted, where 0 asks for exact matches. -1 or `EMUQ_UNSTATED`
    /// lowers it until an accepted run costs about 25 simulations.
    pub tolerance: f64,
}

/// How to run ABC chains. Start from `emuq_abc_chains_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_abc_chains_options {
    /// The chains; 4 by default.
    pub chains: i64,
    /// The draws in each chain; 1,000 by default.
    pub draws: i64,
    /// The outputs after the summaries, which a chain keeps from its last accepted run; 0 by default.
    pub latents: i64,
    /// The most runs that a chain asks for at once; 64 by default.
    pub ahead: i64,
    /// The sweeps that are dropped after tuning. -1, the default, is 10 for one block and otherwise
    /// 100.
    pub warmup: i64,
    /// The most simulations. 0, the default, allows each block 1,000 a draw, or a million if more.
    pub budget: i64,
    /// The accepted moves that a walk is tuned to make in a sweep; 5 by default.
    pub moves: f64,
    /// Keys every random draw.
    pub seed: i64,
    /// An `EMUQ_DISTANCE_` code; Euclidean by default.
    pub distance: i32,
}

impl emuq_abc_chains_options {
    fn shape(&self, parameters: i64, summaries: i64, blocks: i64) -> Result<Shape> {
        Shape {
            parameters: count("parameters", parameters)?,
            summaries: count("summaries", summaries)?,
            latents: count("latents", self.latents)?,
            blocks: count("blocks", blocks)?,
            chains: count("chains", self.chains)?,
            draws: count("draws", self.draws)?,
            ahead: count("ahead", self.ahead)?,
        }
        .check()
    }
}

struct Listed<'a>(&'a Call, &'a [emuq_abc_block], Option<&'a [i32]>);

impl Plan for Listed<'_> {
    fn block(&self, index: usize) -> Result<Block> {
        let emuq_abc_block { update, skip, summaries, tolerance } = self.1[index];
        Ok(Block {
            update: Update::from_code(update.into())?,
            tolerance: Some(tolerance).filter(|given| ![-1.0, EMUQ_UNSTATED].contains(given)),
            first: count("skip", skip)?,
            summaries: count("a block's summaries", summaries)?,
        })
    }

    fn block_of(&self, parameter: usize) -> Result<usize> {
        self.2.map_or(Ok(0), |blocks| self.0.index("membership", blocks[parameter].into()))
    }
}

/// Where ABC chains have got to.
#[repr(C)]
pub struct emuq_abc_chains_info {
    /// The parameters.
    pub parameters: i64,
    /// The summaries.
    pub summaries: i64,
    /// The latent values.
    pub latents: i64,
    /// The blocks of parameters.
    pub blocks: i64,
    /// The chains.
    pub chains: i64,
    /// The draws that `emuq_draws` can give: an equal number from each chain in turn.
    pub draws: i64,
    /// Simulations in whole batches, failures included.
    pub simulations: i64,
    /// Simulations that failed.
    pub failed: i64,
    /// Simulations that gave up early.
    pub gave_up: i64,
    /// The user's draws that failed, or were outside the prior.
    pub failed_draws: i64,
    /// The share of simulations that were accepted at the present tolerances.
    pub acceptance: f64,
    /// The tolerance in force for the first block that fell short of its own, or else the largest.
    pub tolerance: f64,
    /// The largest R-hat.
    pub rhat: f64,
    /// The smallest effective sample size.
    pub ess: f64,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
    /// 1 if the chains agree, are long enough, and have the tolerance that was asked for.
    pub converged: i32,
    /// 1 if `emuq_abc_chains_sentence` should be shown unasked.
    pub warns: i32,
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_defaults(options: *mut emuq_abc_chains_options) -> i32 {
    let (shape, Options { moves, distance, .. }) = (Shape::new(1, 1), Options::default());
    let [chains, draws, ahead] = [shape.chains, shape.draws, shape.ahead].map(|count| count as i64);
    let ([latents, budget, seed], warmup, distance) = ([0; 3], -1, distance as i32);
    defaults(
        options,
        emuq_abc_chains_options {
            chains,
            draws,
            latents,
            ahead,
            warmup,
            budget,
            moves,
            seed,
            distance,
        },
    )
}

/// The block and scratch of ABC chains. ABC-MCMC has one block of parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_size(
    h: *mut emuq_handle,
    options: *const emuq_abc_chains_options,
    parameters: i64,
    summaries: i64,
    blocks: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(parameters, summaries, blocks)?;
        let (block, scratch) = AbcChains::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// Starts ABC chains. With one block they ask for `EMUQ_TASK_SIMULATE`, and with several for
/// `EMUQ_TASK_SIMULATE_BLOCK`; a block that the user draws asks for `EMUQ_TASK_CONDITIONAL`.
///
/// `membership` is the position of each parameter's block, and may be null for one block. With a
/// user's distance, `observed` is null. `scale` divides each summary's difference; if it
/// is null, a block with several summaries and no stated tolerance learns its own. `starts` is one
/// first point or one for each chain; with `n` of 0 they are drawn from the prior.
///
/// Arrays: priors[parameters], observed[summaries] or null, scale[summaries] or null,
/// plan[blocks], membership[parameters] or null, starts[parameters * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_init(
    h: *mut emuq_handle,
    options: *const emuq_abc_chains_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
    blocks: i64,
    plan: *const emuq_abc_block,
    membership: *const i32,
    n: i64,
    starts: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = given.shape(parameters, summaries, blocks)?;
        let priors = call.priors(priors, shape.parameters)?;
        let observed =
            call.optional_input("observed", observed, shape.summaries)?.unwrap_or_default();
        let options = Options {
            distance: Distance::from_code(given.distance.into())?,
            scale: call.optional_input("scale", scale, shape.summaries)?.unwrap_or_default(),
            starts: call.input("starts", starts, extent(parameters, n)?)?,
            warmup: (given.warmup != -1)
                .then(|| count("warmup", given.warmup))
                .transpose()?
                .map(|n| n as u64),
            moves: given.moves,
            budget: Some(count("budget", given.budget)? as u64).filter(|&budget| budget > 0),
            seed: given.seed.cast_unsigned(),
            ..Options::default()
        };
        let blocks = call.input("plan", plan, shape.blocks)?;
        let membership = call.optional_input("membership", membership, shape.parameters)?;
        let (block, plan) = (call.block_mut()?, Listed(call, blocks, membership));
        AbcChains::init_with(block, shape, (&options, &plan), priors, observed)?;
        AbcChains::attach(call);
        Ok(())
    })
}

/// Where the chains have got to. It works out their diagnostics, so keep it out of a tight loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_describe(
    h: *mut emuq_handle,
    info: *mut emuq_abc_chains_info,
) -> i32 {
    guard(h, |call| {
        let chains = AbcChains::view(call.block_mut()?)?;
        let (shape, report) = (chains.shape(), chains.report(&mut call.work()?)?);
        *call.place("info", info)? = emuq_abc_chains_info {
            parameters: shape.parameters as i64,
            summaries: shape.summaries as i64,
            latents: shape.latents as i64,
            blocks: shape.blocks as i64,
            chains: shape.chains as i64,
            draws: report.draws as i64,
            simulations: report.simulations as i64,
            failed: report.failed as i64,
            gave_up: report.gave_up as i64,
            failed_draws: report.failed_draws as i64,
            acceptance: report.acceptance,
            tolerance: report.tolerance,
            rhat: report.mixing.rhat,
            ess: report.mixing.ess,
            ending: report.ending as i32,
            converged: report.converged().into(),
            warns: report.warns().into(),
        };
        Ok(())
    })
}

/// The verdict on the chains as plain sentences. `EMUQ_MCMC_SENTENCE_SIZE` bytes hold any.
///
/// Arrays: text[size].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_sentence(
    h: *mut emuq_handle,
    size: i64,
    text: *mut c_char,
) -> i32 {
    guard(h, |call| {
        let report = AbcChains::view(call.block_mut()?)?.report(&mut call.work()?)?;
        let sentence = report.sentence(call.origin);
        text::write(call, size, text, sentence)
    })
}

/// Each block's tolerance in force, and the share of its simulations that were accepted at it.
///
/// Arrays: tolerance[blocks], acceptance[blocks].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_blocks(
    h: *mut emuq_handle,
    blocks: i64,
    tolerance: *mut f64,
    acceptance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (chains, blocks) = (AbcChains::view(call.block_mut()?)?, count("blocks", blocks)?);
        check_length("tolerance", blocks, chains.shape().blocks)?;
        let tolerance = call.output("tolerance", tolerance, blocks)?;
        let acceptance = call.output("acceptance", acceptance, blocks)?;
        for (block, found) in chains.tolerances().enumerate() {
            (tolerance[block], acceptance[block]) = found;
        }
        Ok(())
    })
}

/// The latent values that go with the first `n` of `emuq_draws`.
///
/// Arrays: values[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_abc_chains_latents(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    values: *mut f64,
) -> i32 {
    guard(h, |call| {
        let chains = AbcChains::view(call.block_mut()?)?;
        copy_draws(&chains.latent_draws(), dim, call.output("values", values, extent(dim, n)?)?)
    })
}
