//! Ask and tell: the calls that every algorithm shares.

use crate::boundary::{self, Call, count, extent, guard};
use crate::draws::copy_draws;
use crate::handle::{EMUQ_EVALUATE, EMUQ_OK, emuq_handle};
use crate::rng::emuq_runs;
use emuq::error::check_length;
use emuq::memory::{Object, Tag};
use emuq::protocol::{AskTell, Ending, Outcome, Request, Task, Ticket};
use emuq::{Real, Result, Workspace, abc::Rejection, ensure, error, filter::Filter};
#[cfg(feature = "all-methods")]
use emuq::{
    abc::chain::AbcChains,
    abc::sequential::AbcSmc,
    history::Study as Waves,
    mcmc::Mcmc,
    nested::Nested,
    sensitivity::Study,
    smc::Smc,
    state_space::sampler::Sampler,
    state_space::{discrepancy::Discrepancy, gibbs::ParticleGibbs},
};

/// Simulate at the input parameters; write the summaries, or the user's own distance.
pub const EMUQ_TASK_SIMULATE: i32 = 1;
/// Draw a state at the time of the first observation.
pub const EMUQ_TASK_INITIALISE: i32 = 2;
/// Move the input state on to the request's time.
pub const EMUQ_TASK_STEP: i32 = 3;
/// Write the log density of the observation at the request's time, given the input state.
pub const EMUQ_TASK_WEIGH: i32 = 4;
/// Write the log-likelihood of the input parameters. Minus infinity rejects them, NaN is a counted
/// failure, and infinity is an error.
pub const EMUQ_TASK_LOG_LIKELIHOOD: i32 = 5;
/// Write the log-likelihood, and after it its gradient in the input parameters.
pub const EMUQ_TASK_GRADIENT: i32 = 6;
/// Write the loss of the input parameters. Infinity rejects them, NaN is a counted failure, and
/// minus infinity is an error.
pub const EMUQ_TASK_LOSS: i32 = 7;
/// Draw the parameters of the block at the request's time. The input is all the parameters and then
/// the latent values. The output has a place for every parameter, of which only the block's are read.
pub const EMUQ_TASK_CONDITIONAL: i32 = 11;
/// Write the log density of moving from the input's first state to its second, which is at the
/// request's time.
pub const EMUQ_TASK_TRANSITION: i32 = 21;
/// Write the log density of the input state as the first one.
pub const EMUQ_TASK_FIRST_STATE: i32 = 22;
/// Write what the input state predicts for the observation at the request's time, with no noise.
pub const EMUQ_TASK_PREDICT: i32 = 24;
/// As `EMUQ_TASK_SIMULATE`, for the block at the request's time. Write its own summaries in their
/// places, and the latent values after all the summaries.
pub const EMUQ_TASK_SIMULATE_BLOCK: i32 = 12;
/// Write a rough log density of the observation at the request's time, given the state one time before.
pub const EMUQ_TASK_LOOK_AHEAD: i32 = 13;
/// Write the observation at the request's time less what the input state predicts, and then each
/// value's noise as a standard deviation. An infinite one marks a value that is missing.
pub const EMUQ_TASK_OBSERVE: i32 = 14;
/// Run the filter of the input job up to the request's time, and write its whole log-likelihood.
pub const EMUQ_TASK_FILTER: i32 = 17;

/// The outputs are written. A NaN among them still makes that run a failure.
pub const EMUQ_RUN_OK: i32 = 0;
/// The simulator crashed or gave no answer. Failures are counted.
pub const EMUQ_RUN_FAILED: i32 = 1;
/// There is no observation at this time. Only for a task that reads one, and for all of its runs.
pub const EMUQ_RUN_MISSING: i32 = 2;

/// The algorithm has not ended.
pub const EMUQ_ENDING_RUNNING: i32 = 0;
/// It did all that was asked.
pub const EMUQ_ENDING_COMPLETE: i32 = 1;
/// The simulation budget ran out first.
pub const EMUQ_ENDING_BUDGET: i32 = 2;
/// No particle could have produced an observation, so the likelihood is zero.
pub const EMUQ_ENDING_DIED: i32 = 3;
/// The model failed for every particle that had any weight.
pub const EMUQ_ENDING_FAILED: i32 = 4;
/// No point was found whose loss is as low as the cut.
pub const EMUQ_ENDING_EMPTY: i32 = 5;

boundary::same_codes!(Task: SimulateBlock = EMUQ_TASK_SIMULATE_BLOCK,
    Simulate = EMUQ_TASK_SIMULATE, Initialise = EMUQ_TASK_INITIALISE,
    Step = EMUQ_TASK_STEP, Weigh = EMUQ_TASK_WEIGH,
    Filter = EMUQ_TASK_FILTER,
    FirstState = EMUQ_TASK_FIRST_STATE, Predict = EMUQ_TASK_PREDICT, Conditional = EMUQ_TASK_CONDITIONAL,
    LookAhead = EMUQ_TASK_LOOK_AHEAD, Observe = EMUQ_TASK_OBSERVE,
    LogLikelihood = EMUQ_TASK_LOG_LIKELIHOOD,
    Gradient = EMUQ_TASK_GRADIENT, Loss = EMUQ_TASK_LOSS, Transition = EMUQ_TASK_TRANSITION);
boundary::same_codes!(Outcome: Ok = EMUQ_RUN_OK, Failed = EMUQ_RUN_FAILED, Missing = EMUQ_RUN_MISSING);
boundary::same_codes!(Ending: Running = EMUQ_ENDING_RUNNING, Complete = EMUQ_ENDING_COMPLETE,
    Budget = EMUQ_ENDING_BUDGET, Died = EMUQ_ENDING_DIED, Failed = EMUQ_ENDING_FAILED,
    Empty = EMUQ_ENDING_EMPTY);

/// Declares the conversion to a request struct of either precision.
macro_rules! request_from {
    ($request:ident, $real:ty) => {
        impl From<(Request<'_, $real>, usize)> for $request {
            fn from((request, origin): (Request<'_, $real>, usize)) -> Self {
                // A filter's time is a position, but a wave has a number of its own.
                let origin = if request.task == Task::Simulate { 0 } else { origin };
                Self {
                    ticket: request.ticket.0,
                    task: request.task as i32,
                    time: request.time as i64 + origin as i64,
                    n: request.n as i64,
                    in_dim: (request.input.len() / request.n) as i64,
                    out_dim: (request.output.len() / request.n) as i64,
                    r#in: request.input.as_ptr(),
                    out: request.output.as_mut_ptr(),
                    runs: request.runs.into(),
                }
            }
        }
    };
}
request_from!(emuq_request, f64);
request_from!(emuq_request_f32, f32);

/// Work for the caller: `n` runs, each with a column of input and a column of output.
#[repr(C)]
pub struct emuq_request {
    /// Give this to `emuq_tell`. It is below 2^53, so a double holds it.
    pub ticket: i64,
    /// An `EMUQ_TASK_` code.
    pub task: i32,
    /// The position of the observation that a filter has reached, or the number of a study's wave.
    pub time: i64,
    /// The number of runs.
    pub n: i64,
    /// Values in each column of `in`.
    pub in_dim: i64,
    /// Values in each column of `out`.
    pub out_dim: i64,
    /// Columns to read. They are in the block, so ask again if it moves.
    pub r#in: *const f64,
    /// Columns to write, also in the block.
    pub out: *mut f64,
    /// The key to these runs' random numbers.
    pub runs: emuq_runs,
}

/// `emuq_request` in single precision.
#[repr(C)]
pub struct emuq_request_f32 {
    pub ticket: i64,
    pub task: i32,
    pub time: i64,
    pub n: i64,
    pub in_dim: i64,
    pub out_dim: i64,
    pub r#in: *const f32,
    pub out: *mut f32,
    pub runs: emuq_runs,
}

/// `emuq_request` as plain numbers. `seed` and `before` are the fields of its `emuq_runs`.
#[repr(C)]
pub struct emuq_work {
    pub ticket: i64,
    pub task: i32,
    pub time: i64,
    pub n: i64,
    pub in_dim: i64,
    pub out_dim: i64,
    pub seed: i64,
    pub before: i64,
}

impl From<(Request<'_, f64>, usize)> for emuq_work {
    fn from(request: (Request<'_, f64>, usize)) -> Self {
        let emuq_request { ticket, task, time, n, in_dim, out_dim, runs, .. } = request.into();
        Self { ticket, task, time, n, in_dim, out_dim, seed: runs.seed, before: runs.before }
    }
}

/// Shown an algorithm's request, or `None` at its end.
type Reader<'r, T> = &'r mut dyn FnMut(Option<Request<'_, T>>) -> Result<()>;
/// A ticket, the first run, the number of runs, and how they went.
type Report = (Ticket, usize, usize, Outcome);

/// One algorithm's side of ask and tell.
pub struct Driver<T> {
    ask: fn(&mut [u64], &mut Workspace<'_>, Reader<'_, T>) -> Result<()>,
    tell: fn(&mut [u64], &mut Workspace<'_>, Report) -> Result<()>,
    pub draws: Option<CopyDraws<T>>,
}

/// Copies a sampler's first draws, each of which the caller expects to have this many values.
type CopyDraws<T> = fn(&mut [u64], i64, &mut [T]) -> Result<()>;

/// An object that asks and is told.
pub trait Driven<T: Real>: Object {
    const DRIVER: &'static Driver<T>;

    /// Lets the shared calls find this algorithm without linking the others.
    unsafe fn attach(_call: &Call) {
        #[cfg(not(feature = "std"))]
        boundary::remember_driver(_call.handle, Self::TAG, Self::DRIVER);
    }
}

/// Lists every algorithm, with its precision, and `=> draws` if it is a sampler.
macro_rules! drivers {
    (@copy $algorithm:ty) => { None };
    (@copy $algorithm:ty, draws) => {
        Some(|block, dim, out| copy_draws(&<$algorithm>::view(block)?, dim, out))
    };
    (@copy $algorithm:ty, inner_draws) => {
        Some(|block, dim, out| copy_draws(&<$algorithm>::view(block)?.draws()?, dim, out))
    };
    ([$($on_devices:tt)*] $($others:tt)*) => {
        #[cfg(feature = "all-methods")]
        drivers!($($on_devices)* $($others)*);
        #[cfg(not(feature = "all-methods"))]
        drivers!($($on_devices)*);
    };
    ($($algorithm:ty: $real:ty $(=> $draws:ident)?),* $(,)?) => {
        $(impl Driven<$real> for $algorithm {
            const DRIVER: &'static Driver<$real> = &Driver {
                ask: |block, work, reader| reader(<$algorithm>::view(block)?.ask(work)?),
                tell: |block, work, (ticket, first, count, outcome)| {
                    <$algorithm>::view(block)?.tell(work, ticket, first, count, outcome)
                },
                draws: drivers!(@copy $algorithm $(, $draws)?),
            };
        })*

        #[cfg(feature = "std")]
        pub unsafe fn find_driver<T: Real>(_: &Call, tag: Tag) -> Option<&'static Driver<T>> {
            $(if tag == <$algorithm>::TAG {
                return (<$algorithm>::DRIVER as &dyn core::any::Any).downcast_ref();
            })*
            None
        }

        /// Kept out of `Driver`, so that firmware links it only if it calls `emuq_answer`.
        fn answer_in(block: &mut [u64], work: &mut Workspace<'_>, y: &[f64]) -> Result<()> {
            $(if size_of::<$real>() == 8 && Tag::of(block) == <$algorithm>::TAG {
                return <$algorithm>::view(block)?.answer(work, bytemuck::cast_slice::<_, $real>(y));
            })*
            Err(error!(Internal, "the algorithm takes no answers"))
        }

        /// `Driven::attach` for whichever algorithm has this tag.
        pub unsafe fn attach(call: &Call, tag: Tag) {
            $(if tag == <$algorithm>::TAG {
                <$algorithm>::attach(call);
            })*
        }
    };
}
drivers! {
    [
        Filter<'_, f64>: f64,
        Filter<'_, f32>: f32,
        Rejection<'_, f64>: f64 => draws,
        Rejection<'_, f32>: f32 => draws,
    ]
    AbcChains<'_>: f64 => draws,
    AbcSmc<'_>: f64 => draws,
    ParticleGibbs<'_>: f64 => draws,
    Discrepancy<'_>: f64,
    Study<'_>: f64,
    emuq::state_space::smooth::Smoother<'_>: f64,
    Waves<'_>: f64 => draws,
    emuq::abc::likelihood::Chains<'_>: f64 => draws,
    emuq::abc::emulated::GpAbc<'_>: f64 => draws,
    Smc<'_>: f64 => draws,
    Sampler<'_>: f64 => inner_draws,
    Mcmc<'_>: f64 => draws,
    Nested<'_>: f64 => draws,
}

#[cfg(not(feature = "std"))]
pub unsafe fn find_driver<T: Real>(call: &Call, tag: Tag) -> Option<&'static Driver<T>> {
    boundary::recall_driver(call.handle, tag)
}

/// The algorithm in the handle's block.
struct Running<'a, T: 'static> {
    driver: &'static Driver<T>,
    block: &'a mut [u64],
    work: Workspace<'a>,
}

impl<T: Real> Running<'_, T> {
    unsafe fn of(call: &mut Call) -> Result<Self> {
        let (block, work) = (call.block_mut()?, call.work()?);
        let driver = find_driver(call, Tag::of(block)).ok_or_else(|| {
            let template = "the block holds no {}-bit algorithm; initialise or load one first";
            error!(State, template, 8 * size_of::<T>())
        })?;
        Ok(Self { driver, block, work })
    }

    fn ask(&mut self, reader: Reader<'_, T>) -> Result<()> {
        (self.driver.ask)(self.block, &mut self.work, reader)
    }

    fn tell(&mut self, report: Report) -> Result<()> {
        (self.driver.tell)(self.block, &mut self.work, report)
    }

    /// Shows `visit` the present request, which must have at least `n` runs.
    fn with_request(
        &mut self,
        n: usize,
        mut visit: impl FnMut(Request<'_, T>) -> Result<()>,
    ) -> Result<()> {
        self.ask(&mut |request| {
            let request = request.ok_or_else(|| error!(State, "the algorithm has ended"))?;
            let fits = (1..=request.n).contains(&n);
            ensure!(fits, Shape, "n is {}, but the request has {} runs", n, request.n);
            visit(request)
        })
    }
}

unsafe fn ask<T: Real, R>(h: *mut emuq_handle, place: *mut R) -> i32
where
    R: for<'m> From<(Request<'m, T>, usize)>,
{
    let mut next = EMUQ_OK;
    let status = guard(h, |call| {
        let (place, origin) = (call.place("request", place)?, call.origin);
        Running::of(call)?.ask(&mut |request| {
            if let Some(request) = request {
                (*place, next) = ((request, origin).into(), EMUQ_EVALUATE);
            }
            Ok(())
        })
    });
    if status < 0 { status } else { next }
}

unsafe fn tell<T: Real>(h: *mut emuq_handle, ticket: i64, first: i64, n: i64, outcome: i32) -> i32 {
    guard(h, |call| {
        let (first, n) = (call.index("first", first)?, count("count", n)?);
        Running::<T>::of(call)?.tell((
            Ticket(ticket),
            first,
            n,
            Outcome::from_code(outcome.into())?,
        ))
    })
}

/// Returns `EMUQ_EVALUATE` with the first stretch of runs that have no answer yet, or `EMUQ_OK`
/// once the algorithm has ended. Asking again without telling gives the same request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ask(h: *mut emuq_handle, request: *mut emuq_request) -> i32 {
    ask::<f64, _>(h, request)
}

/// `emuq_ask` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_ask_f32(h: *mut emuq_handle, request: *mut emuq_request_f32) -> i32 {
    ask::<f32, _>(h, request)
}

/// Reports an `EMUQ_RUN_` outcome for `count` runs of a request, from position `first`. Pieces may
/// come in any order; the algorithm moves on when the batch is whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_tell(
    h: *mut emuq_handle,
    ticket: i64,
    first: i64,
    count: i64,
    outcome: i32,
) -> i32 {
    tell::<f64>(h, ticket, first, count, outcome)
}

/// `emuq_tell` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_tell_f32(
    h: *mut emuq_handle,
    ticket: i64,
    first: i64,
    count: i64,
    outcome: i32,
) -> i32 {
    tell::<f32>(h, ticket, first, count, outcome)
}

/// `emuq_ask` for callers that can use neither pointers nor nested structs, such as MATLAB's
/// `loadlibrary`. They go on with `emuq_inputs` and `emuq_answer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_next(h: *mut emuq_handle, work: *mut emuq_work) -> i32 {
    ask::<f64, _>(h, work)
}

/// Copies the inputs of the first `n` runs that `emuq_ask` would give, for callers that cannot
/// follow a pointer.
///
/// Arrays: x[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_inputs(h: *mut emuq_handle, dim: i64, n: i64, x: *mut f64) -> i32 {
    guard(h, |call| {
        let x = call.output("x", x, extent(dim, n)?)?;
        Running::of(call)?.with_request(count("n", n)?, |request| {
            check_length("each input", count("dim", dim)?, request.input.len() / request.n)?;
            x.copy_from_slice(&request.input[..x.len()]);
            Ok(())
        })
    })
}

/// Answers the first `n` runs that `emuq_ask` would give, as writing their outputs and telling them
/// would. ABC and the filter read a whole batch in place. Runs that are refused stay unanswered.
///
/// Arrays: y[dim * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_answer(h: *mut emuq_handle, dim: i64, n: i64, y: *const f64) -> i32 {
    guard(h, |call| {
        let (y, n) = (call.input("y", y, extent(dim, n)?)?, count("n", n)?);
        let mut running = Running::<f64>::of(call)?;
        running.with_request(n, |request| {
            check_length("each output", count("dim", dim)?, request.output.len() / request.n)
        })?;
        answer_in(running.block, &mut running.work, y)
    })
}
