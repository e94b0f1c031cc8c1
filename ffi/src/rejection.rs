//! Rejection ABC.

use crate::boundary::{self, count, defaults, extent, guard};
use crate::dist::emuq_dist;
use crate::draws::copy_columns;
use crate::handle::emuq_handle;
use crate::objects::Kind;
use crate::protocol::Driven;
use emuq::abc::{Acceptance, Distance, Options, Rejection, Shape};
use emuq::{Real, Result, ensure};

/// In place of a tolerance: spend the whole budget, and keep the closest.
pub const EMUQ_CLOSEST: f64 = -1e300;
/// In place of a budget: 100 runs a draw for the closest, else 1,000 a draw and at least a million.
pub const EMUQ_USUAL_BUDGET: i32 = -1;

/// The root of the sum of squared differences.
pub const EMUQ_DISTANCE_EUCLIDEAN: i32 = 1;
/// The largest absolute difference.
pub const EMUQ_DISTANCE_MAXIMUM: i32 = 2;
/// The simulator's one output is its own distance, and there are no summaries.
pub const EMUQ_DISTANCE_USER: i32 = 3;

boundary::same_codes!(Distance:
    Euclidean = EMUQ_DISTANCE_EUCLIDEAN,
    Maximum = EMUQ_DISTANCE_MAXIMUM,
    User = EMUQ_DISTANCE_USER,
);

/// The outputs of a simulator with so many summaries.
pub fn outputs_of(distance: i32, summaries: i64) -> Result<usize> {
    let own = distance == EMUQ_DISTANCE_USER;
    ensure!(
        !own || summaries == 0,
        Shape,
        "summaries is {}, but must be 0 with a user's distance",
        summaries
    );
    if own { Ok(1) } else { count("summaries", summaries) }
}

/// A budget, unless it is the usual one.
pub fn budget_of(budget: i64) -> Result<Option<u64>> {
    let usual = budget == EMUQ_USUAL_BUDGET.into();
    ensure!(usual || budget > 0, Value, "budget is {}, but must be at least 1", budget);
    Ok((!usual).then_some(budget as u64))
}

/// How to run rejection ABC. Start from `emuq_rejection_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_rejection_options {
    /// Draws to keep; 1,000 by default.
    pub draws: i64,
    /// Keep runs whose distance is at most this, which may be 0; `EMUQ_CLOSEST` by default.
    pub tolerance: f64,
    /// The most simulations; `EMUQ_USUAL_BUDGET` by default.
    pub budget: i64,
    /// The most runs in one request; 1,024 by default. The draws do not depend on it.
    pub batch: i64,
    /// Keys every random draw.
    pub seed: i64,
    /// An `EMUQ_DISTANCE_` code; Euclidean by default.
    pub distance: i32,
    /// 1 keeps each run with chance exp(-distance), for a user's distance. Passing `errors` to
    /// `emuq_rejection_init` does the same for summaries.
    pub probabilistic: i32,
}

impl emuq_rejection_options {
    fn shape(&self, parameters: i64, summaries: i64) -> Result<Shape> {
        Shape {
            fitted: false,
            parameters: count("parameters", parameters)?,
            summaries: outputs_of(self.distance, summaries)?,
            draws: count("draws", self.draws)?,
            batch: count("batch", self.batch)?,
        }
        .check()
    }

    fn checked<'a, T>(&self, scale: &'a [T], has_errors: bool) -> Result<Options<'a, T>> {
        let acceptance = match (self.tolerance, has_errors || self.probabilistic != 0) {
            (EMUQ_CLOSEST, true) => Acceptance::Probabilistic(&[]),
            (EMUQ_CLOSEST, false) => Acceptance::Closest,
            (tolerance, probabilistic) => {
                ensure!(
                    !probabilistic,
                    Value,
                    "tolerance has no use with probabilistic acceptance"
                );
                Acceptance::Tolerance(tolerance)
            }
        };
        let (budget, distance) =
            (budget_of(self.budget)?, Distance::from_code(self.distance.into())?);
        Ok(Options { acceptance, distance, scale, budget, seed: self.seed.cast_unsigned() })
    }
}

/// Where a rejection run has got to.
#[repr(C)]
pub struct emuq_rejection_info {
    /// The simulator's inputs.
    pub parameters: i64,
    /// The simulator's outputs.
    pub outputs: i64,
    /// Draws wanted.
    pub draws: i64,
    /// Draws kept so far.
    pub kept: i64,
    /// Simulations in whole batches, failures included.
    pub simulations: i64,
    /// Simulations that failed.
    pub failed: i64,
    /// The share of simulations that were acceptable.
    pub acceptance: f64,
    /// The stated tolerance, the largest distance among the closest, or 0 if probabilistic.
    pub tolerance: f64,
    /// An `EMUQ_ENDING_` code.
    pub ending: i32,
}

unsafe fn size<T: Real>(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    (parameters, summaries): (i64, i64),
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape = call.value("options", options)?.shape(parameters, summaries)?;
        let (block, scratch) = Rejection::<T>::sizes(shape);
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

unsafe fn init<T: Real>(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    (parameters, start): (i64, *const emuq_dist),
    (summaries, observed, scale, errors): (i64, *const T, *const T, *const emuq_dist),
) -> i32
where
    for<'m> Rejection<'m, T>: Driven<T>,
{
    guard(h, |call| {
        let given = call.value("options", options)?;
        let (shape, summaries) = (given.shape(parameters, summaries)?, summaries as usize);
        let priors = call.input("priors", start, shape.parameters)?;
        let observed = call.input("observed", observed, summaries)?;
        let scale = call.optional_input("scale", scale, summaries)?.unwrap_or_default();
        let errors = call.optional_input("errors", errors, summaries)?.unwrap_or_default();
        let options = given.checked(scale, !errors.is_empty())?;
        #[cfg(feature = "std")]
        if T::DOUBLE && priors.iter().any(emuq::design::Prior::is_fitted) {
            let (shape, priors) =
                (Shape { fitted: true, ..shape }, call.priors(start, priors.len())?);
            let options = given.checked(bytemuck::cast_slice(scale), !errors.is_empty())?;
            let (errors, observed) =
                (errors.iter().map(emuq_dist::checked), bytemuck::cast_slice(observed));
            return Rejection::init_fitted(
                call.block_mut()?,
                shape,
                &options,
                priors,
                errors,
                observed,
            )
            .map(drop);
        }
        let [priors, errors] = [priors, errors].map(|dists| dists.iter().map(emuq_dist::checked));
        Rejection::init_from(call.block_mut()?, shape, &options, priors, errors, observed)?;
        Rejection::<T>::attach(call);
        Ok(())
    })
}

unsafe fn describe<T: Real>(h: *mut emuq_handle, info: *mut emuq_rejection_info) -> i32 {
    guard(h, |call| {
        let abc = Rejection::<T>::view(call.block_mut()?)?;
        let (shape, report) = (abc.shape(), abc.report()?);
        *call.place("info", info)? = emuq_rejection_info {
            parameters: shape.parameters as i64,
            outputs: shape.summaries as i64,
            draws: shape.draws as i64,
            kept: report.kept as i64,
            simulations: report.simulations as i64,
            failed: report.failed as i64,
            acceptance: report.acceptance,
            tolerance: report.tolerance,
            ending: report.ending as i32,
        };
        Ok(())
    })
}

unsafe fn outputs<T: Real>(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    y: *mut T,
    distances: *mut T,
) -> i32 {
    guard(h, |call| {
        let (abc, y) = (Rejection::view(call.block_mut()?)?, call.output("y", y, extent(dim, n)?)?);
        let distances = call.output("distances", distances, n as usize)?;
        copy_columns(abc.summaries(), abc.shape().summaries, dim, y)?;
        copy_columns(abc.distances(), 1, 1, distances)
    })
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_defaults(options: *mut emuq_rejection_options) -> i32 {
    let usual = emuq_rejection_options {
        draws: 1000,
        tolerance: EMUQ_CLOSEST,
        budget: EMUQ_USUAL_BUDGET.into(),
        batch: Shape::BATCH as i64,
        seed: 0,
        distance: EMUQ_DISTANCE_EUCLIDEAN,
        probabilistic: 0,
    };
    defaults(options, usual)
}

/// The block and scratch of a rejection run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_size(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    size::<f64>(h, options, (parameters, summaries), block_size, scratch_size)
}

/// `emuq_rejection_size` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_size_f32(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    parameters: i64,
    summaries: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    size::<f32>(h, options, (parameters, summaries), block_size, scratch_size)
}

/// Starts rejection ABC, which asks to simulate at draws from the `priors`. Each summary's
/// difference is divided by its `scale`. `errors` makes acceptance probabilistic, which is exact
/// inference when each observation is the simulator's output plus that error.
///
/// With a fitted prior, the block needs `EMUQ_FITTED_ROOM` bytes more than the size query gives.
///
/// Arrays: priors[parameters], observed[summaries], scale[summaries] or null,
/// errors[summaries] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_init(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f64,
    scale: *const f64,
    errors: *const emuq_dist,
) -> i32 {
    init(h, options, (parameters, priors), (summaries, observed, scale, errors))
}

/// `emuq_rejection_init` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_init_f32(
    h: *mut emuq_handle,
    options: *const emuq_rejection_options,
    parameters: i64,
    priors: *const emuq_dist,
    summaries: i64,
    observed: *const f32,
    scale: *const f32,
    errors: *const emuq_dist,
) -> i32 {
    init(h, options, (parameters, priors), (summaries, observed, scale, errors))
}

/// Describes the run. `emuq_draws` reads its draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_describe(
    h: *mut emuq_handle,
    info: *mut emuq_rejection_info,
) -> i32 {
    describe::<f64>(h, info)
}

/// `emuq_rejection_describe` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_describe_f32(
    h: *mut emuq_handle,
    info: *mut emuq_rejection_info,
) -> i32 {
    describe::<f32>(h, info)
}

/// The simulator's output at each of the first `n` draws, and its distance.
///
/// Arrays: y[dim * n], distances[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_outputs(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    y: *mut f64,
    distances: *mut f64,
) -> i32 {
    outputs(h, dim, n, y, distances)
}

/// `emuq_rejection_outputs` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_rejection_outputs_f32(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    y: *mut f32,
    distances: *mut f32,
) -> i32 {
    outputs(h, dim, n, y, distances)
}
