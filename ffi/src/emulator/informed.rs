//! Emulators with physical knowledge.

use crate::boundary::{Call, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use crate::rng::emuq_rng;
use emuq::emulator::informed::{Functionals, INTEGRAL, Information, Informed, Shape, UNBOUNDED};
use emuq::gp::{ESTIMATE, Kernel, Options, Trend};
use emuq::{Result, ensure};

/// The `order` that integrates over an input.
pub const EMUQ_INTEGRAL: i32 = -1;
/// A limit of this size or more, of either sign, is no limit.
pub const EMUQ_UNBOUNDED: f64 = 1e300;
const _: () = assert!(EMUQ_INTEGRAL == INTEGRAL && EMUQ_UNBOUNDED == UNBOUNDED);

/// How to fit an emulator with physical knowledge. Start from `emuq_informed_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_informed_options {
    /// An `EMUQ_KERNEL_` code; by default it is chosen from those that are smooth enough.
    pub kernel: i32,
    /// The zero, constant or linear `EMUQ_TREND_` code; constant by default. The user's basis adds to it.
    pub trend: i32,
    /// The prior variance of the function; `EMUQ_ESTIMATE` by default.
    pub variance: f64,
    /// The variance of the noise that the runs share; `EMUQ_ESTIMATE` by default.
    pub nugget: f64,
    /// Searches from random starting points, on top of the usual ones; 0 by default.
    pub restarts: i64,
}

/// What an emulator with physical knowledge holds, and what its fit found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_informed_info {
    /// An `EMUQ_KERNEL_` code.
    pub kernel: i32,
    /// An `EMUQ_TREND_` code.
    pub trend: i32,
    /// 1 if it was fitted with a mean function, which predictions then need too.
    pub has_mean: i32,
    /// 1 if the search for the hyperparameters converged.
    pub converged: i32,
    /// Inputs.
    pub dim: i64,
    /// Everything that it was told, runs included.
    pub rows: i64,
    /// The leading rows that are runs.
    pub runs: i64,
    /// The user's basis functions.
    pub functions: i64,
    /// The trend's functions and the user's.
    pub coefficients: i64,
    /// The prior variance of the function.
    pub variance: f64,
    /// The variance of the noise that the runs share.
    pub nugget: f64,
    /// The share of each row's prior variance that was added to its noise, against rounding.
    pub jitter: f64,
    /// The log density of the equalities, plus the log probability of the inequalities given them.
    pub log_marginal: f64,
}

/// The arguments that describe rows: `[dim, n, terms, functions]`, `[counts, order]`, and
/// `[weight, x, x_upper, offset, basis]`.
type Arguments = ([i64; 4], [*const i32; 2], [*const f64; 5]);

unsafe fn functionals<'a>(call: &mut Call, arguments: Arguments) -> Result<Functionals<'a>> {
    let ([dim, n, terms, functions], [counts, order], [weight, x, x_upper, offset, basis]) =
        arguments;
    let (rows, length) = (count("n", n)?, extent(dim, count("terms", terms)? as i64)?);
    let one_each = counts.is_null() || n == 0;
    ensure!(
        !one_each || terms == n,
        Shape,
        "n is {}, but terms is {} and there are no counts",
        n,
        terms
    );
    Ok(Functionals {
        dim: dim as usize,
        counts: call.optional_input("counts", counts, rows)?.unwrap_or_default(),
        weight: call.optional_input("weight", weight, terms as usize)?.unwrap_or_default(),
        order: call.optional_input("order", order, length)?.unwrap_or_default(),
        x: call.input("x", x, length)?,
        x_upper: call.optional_input("x_upper", x_upper, length)?.unwrap_or_default(),
        mean: call.optional_input("offset", offset, rows)?.unwrap_or_default(),
        basis: call.input("basis", basis, count("functions", functions)?.saturating_mul(rows))?,
    })
}

fn shape(
    options: &emuq_informed_options,
    [dim, n, terms, functions, runs, bounds]: [i64; 6],
) -> Result<Shape> {
    Shape {
        dim: count("dim", dim)?,
        rows: count("n", n)?,
        terms: count("terms", terms)?,
        runs: count("runs", runs)?,
        bounds: count("bounds", bounds)?,
        basis: count("functions", functions)?,
        trend: Trend::from_code(options.trend.into())?,
    }
    .check()
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_defaults(options: *mut emuq_informed_options) -> i32 {
    let Options { kernel, variance, nugget, restarts, .. } = Options::default();
    let (kernel, trend, restarts) = (kernel as i32, Trend::Constant as i32, restarts as i64);
    defaults(options, emuq_informed_options { kernel, trend, variance, nugget, restarts })
}

/// The block and scratch that `emuq_informed_fit` needs, given the same counts. That scratch also
/// serves every later call that has no size query of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_size(
    h: *mut emuq_handle,
    options: *const emuq_informed_options,
    dim: i64,
    n: i64,
    terms: i64,
    functions: i64,
    runs: i64,
    bounds: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let shape =
            shape(&call.value("options", options)?, [dim, n, terms, functions, runs, bounds])?;
        call.sizes((block_size, shape.block_words()), (scratch_size, shape.fit_words()))
    })
}

/// Fits an emulator to `n` rows of knowledge. The `emuq_emulator_` calls work on it, except that
/// those which take points refuse one that has the user's own mean function or basis.
///
/// Each row is a sum of `counts` consecutive terms (null: one), and each term has a `weight` (null: 1).
/// For each input, a term's `order` (null: 0) is 0 to hold it at `x`, k to differentiate k times
/// there, or `EMUQ_INTEGRAL` to integrate from `x` to `x_upper`. `offset` is each row applied to the
/// user's mean function (null: none), and `basis` each row applied to the user's `functions` basis
/// functions, whose coefficients are integrated out.
///
/// A row lies between `y` and `y_upper` (null: `y`). If those are equal it is an equality, with
/// `noise` as its variance (null: 0); at most `bounds` rows are not. The first `runs` rows are
/// equalities that also share the nugget. Each length scale is a value or `EMUQ_ESTIMATE` (null: all).
///
/// Arrays: counts[n] or null, weight[terms] or null, order[dim * terms] or null, x[dim * terms],
/// x_upper[dim * terms] or null, offset[n] or null, basis[functions * n], y[n], y_upper[n] or null,
/// noise[n] or null, lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_fit(
    h: *mut emuq_handle,
    options: *const emuq_informed_options,
    dim: i64,
    n: i64,
    terms: i64,
    functions: i64,
    counts: *const i32,
    weight: *const f64,
    order: *const i32,
    x: *const f64,
    x_upper: *const f64,
    offset: *const f64,
    basis: *const f64,
    runs: i64,
    bounds: i64,
    y: *const f64,
    y_upper: *const f64,
    noise: *const f64,
    lengthscale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let shape = shape(&given, [dim, n, terms, functions, runs, bounds])?;
        let information = Information {
            rows: functionals(
                call,
                ([dim, n, terms, functions], [counts, order], [weight, x, x_upper, offset, basis]),
            )?,
            runs: shape.runs,
            y: call.input("y", y, shape.rows)?,
            y_upper: call.optional_input("y_upper", y_upper, shape.rows)?.unwrap_or_default(),
            noise: call.optional_input("noise", noise, shape.rows)?.unwrap_or_default(),
        };
        let lengthscale = call.optional_input("lengthscale", lengthscale, shape.dim)?;
        let options = Options {
            lengthscale: lengthscale.unwrap_or(&[ESTIMATE]),
            restarts: count("restarts", given.restarts)? as u64,
            kernel: Kernel::from_code(given.kernel.into())?,
            nugget: given.nugget,
            variance: given.variance,
        };
        Informed::fit(call.block_mut()?, &mut call.work()?, shape, &options, &information).map(drop)
    })
}

/// The mean, and the variance without noise, of `n` rows that are given as to `emuq_informed_fit`.
/// A row with no terms and one basis value of 1 is that function's coefficient.
///
/// Arrays: counts[n] or null, weight[terms] or null, order[dim * terms] or null, x[dim * terms],
/// x_upper[dim * terms] or null, offset[n] or null, basis[functions * n], mean[n],
/// variance[n] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_predict(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    terms: i64,
    functions: i64,
    counts: *const i32,
    weight: *const f64,
    order: *const i32,
    x: *const f64,
    x_upper: *const f64,
    offset: *const f64,
    basis: *const f64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let at = functionals(
            call,
            ([dim, n, terms, functions], [counts, order], [weight, x, x_upper, offset, basis]),
        )?;
        let mean = call.output("mean", mean, at.rows())?;
        let variance = call.optional_output("variance", variance, at.rows())?;
        Informed::view(call.block()?)?.predict(&mut call.work()?, &at, mean, variance)
    })
}

/// The mean and joint covariance of `n` rows. `emuq_emulator_joint_size` gives the scratch.
///
/// Arrays: counts[n] or null, weight[terms] or null, order[dim * terms] or null, x[dim * terms],
/// x_upper[dim * terms] or null, offset[n] or null, basis[functions * n], mean[n],
/// covariance[n * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_covariance(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    terms: i64,
    functions: i64,
    counts: *const i32,
    weight: *const f64,
    order: *const i32,
    x: *const f64,
    x_upper: *const f64,
    offset: *const f64,
    basis: *const f64,
    mean: *mut f64,
    covariance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let at = functionals(
            call,
            ([dim, n, terms, functions], [counts, order], [weight, x, x_upper, offset, basis]),
        )?;
        let mean = call.output("mean", mean, at.rows())?;
        let covariance = call.output("covariance", covariance, extent(n, n)?)?;
        Informed::view(call.block()?)?.covariance(&mut call.work()?, &at, mean, covariance)
    })
}

/// Joint draws of `n` rows, which obey every inequality. `emuq_emulator_joint_size` gives the scratch.
///
/// Arrays: counts[n] or null, weight[terms] or null, order[dim * terms] or null, x[dim * terms],
/// x_upper[dim * terms] or null, offset[n] or null, basis[functions * n], values[n * draws].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_draw(
    h: *mut emuq_handle,
    rng: *mut emuq_rng,
    dim: i64,
    n: i64,
    terms: i64,
    functions: i64,
    counts: *const i32,
    weight: *const f64,
    order: *const i32,
    x: *const f64,
    x_upper: *const f64,
    offset: *const f64,
    basis: *const f64,
    draws: i64,
    values: *mut f64,
) -> i32 {
    guard(h, |call| {
        let at = functionals(
            call,
            ([dim, n, terms, functions], [counts, order], [weight, x, x_upper, offset, basis]),
        )?;
        let values = call.output("values", values, extent(n, count("draws", draws)? as i64)?)?;
        let (emulator, mut work) = (Informed::view(call.block()?)?, call.work()?);
        call.place("rng", rng)?.draw(|stream| emulator.draw(&mut work, &at, stream, values))
    })
}

/// Says what the emulator holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_describe(
    h: *mut emuq_handle,
    info: *mut emuq_informed_info,
) -> i32 {
    guard(h, |call| {
        let emulator = Informed::view(call.block()?)?;
        let shape = emulator.shape();
        *call.place("info", info)? = emuq_informed_info {
            kernel: emulator.kernel() as i32,
            trend: shape.trend as i32,
            has_mean: emulator.has_mean().into(),
            converged: emulator.converged().into(),
            dim: shape.dim as i64,
            rows: shape.rows as i64,
            runs: shape.runs as i64,
            functions: shape.basis as i64,
            coefficients: shape.coefficients() as i64,
            variance: emulator.variance(),
            nugget: emulator.nugget(),
            jitter: emulator.jitter(),
            log_marginal: emulator.log_marginal(),
        };
        Ok(())
    })
}

/// The length scales; the coefficients, of the trend's (1, x...) and then of the user's basis; and
/// for each row 1 if it was set aside because others say as much.
///
/// Arrays: lengthscale[dim], beta[coefficients], redundant[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_informed_estimates(
    h: *mut emuq_handle,
    dim: i64,
    coefficients: i64,
    n: i64,
    lengthscale: *mut f64,
    beta: *mut f64,
    redundant: *mut i32,
) -> i32 {
    guard(h, |call| {
        let emulator = Informed::view(call.block()?)?;
        let lengthscale = call.output("lengthscale", lengthscale, count("dim", dim)?)?;
        let redundant = call.output("redundant", redundant, count("n", n)?)?;
        emuq::error::check_length("lengthscale", lengthscale.len(), emulator.shape().dim)?;
        emuq::error::check_length("redundant", redundant.len(), emulator.shape().rows)?;
        emulator.coefficients(call.output(
            "beta",
            beta,
            count("coefficients", coefficients)?,
        )?)?;
        lengthscale.copy_from_slice(emulator.lengthscale());
        redundant.iter_mut().zip(emulator.redundant()).for_each(|(to, from)| *to = from.into());
        Ok(())
    })
}
