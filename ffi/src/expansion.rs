//! Fields as a few coefficients: Karhunen-Loève expansions and principal components.

use crate::boundary::{self, Call, count, defaults, extent, guard};
use crate::handle::emuq_handle;
use emuq::emulator::Components;
use emuq::field::{Correlation, Covariance, Expansion, Keep, Options};
use emuq::memory::{Object, Tag};
use emuq::{Result, ensure};

/// exp(-r^2 / 2), where r is the distance in length scales.
pub const EMUQ_CORRELATION_SE: i32 = 1;
/// (1 + sqrt(3) r) exp(-sqrt(3) r).
pub const EMUQ_CORRELATION_MATERN32: i32 = 2;
/// (1 + sqrt(5) r + 5 r^2 / 3) exp(-sqrt(5) r).
pub const EMUQ_CORRELATION_MATERN52: i32 = 3;
/// 1 / (1 + r^2 / 2).
pub const EMUQ_CORRELATION_CAUCHY: i32 = 4;
/// exp(-r).
pub const EMUQ_CORRELATION_EXPONENTIAL: i32 = 6;

boundary::same_codes!(Correlation:
    SquaredExponential = EMUQ_CORRELATION_SE,
    Matern32 = EMUQ_CORRELATION_MATERN32,
    Matern52 = EMUQ_CORRELATION_MATERN52,
    Cauchy = EMUQ_CORRELATION_CAUCHY,
    Exponential = EMUQ_CORRELATION_EXPONENTIAL,
);

/// How many modes to keep. Start from `emuq_expansion_defaults`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct emuq_expansion_options {
    /// Keep the fewest that hold this share of the variance; 0.9999 by default.
    pub share: f64,
    /// If above 0, keep this many instead, unless fewer hold all the variance; 0 by default.
    pub modes: i64,
}

/// An expansion's sizes.
#[repr(C)]
pub struct emuq_expansion_info {
    /// In a field.
    pub values: i64,
    /// The modes kept.
    pub modes: i64,
    /// The sum of all eigenvalues, kept or not.
    pub total_variance: f64,
    /// The share of it that the modes hold.
    pub share: f64,
}

/// The rule that some options state.
pub unsafe fn keep(call: &Call, options: *const emuq_expansion_options) -> Result<Keep> {
    let emuq_expansion_options { share, modes } = call.value("the expansion's options", options)?;
    Ok(if modes == 0 { Keep::Share(share) } else { Keep::Modes(count("modes", modes)?) })
}

/// The core's options.
pub unsafe fn weighted<'a>(
    call: &mut Call,
    options: *const emuq_expansion_options,
    values: i64,
    weights: *const f64,
) -> Result<Options<'a>> {
    let weights = call.optional_input("weights", weights, count("values", values)?)?;
    Ok(Options { keep: keep(call, options)?, weights: weights.unwrap_or_default() })
}

/// The expansion in a block, which may be that of an emulator of principal components.
pub fn view(block: &[u64]) -> Result<Expansion<'_>> {
    if Tag::of(block) == Components::TAG {
        return Components::view(block).map(|emulator| emulator.expansion());
    }
    Expansion::view(block)
}

unsafe fn sized<'a>(call: &mut Call, values: i64, modes: i64) -> Result<Expansion<'a>> {
    let found = view(call.block()?)?;
    for (name, given, own) in [("values", values, found.values()), ("modes", modes, found.count())]
    {
        ensure!(given == own as i64, Shape, "{} is {}, but the expansion has {}", name, given, own);
    }
    Ok(found)
}

unsafe fn expand(
    call: &mut Call,
    options: *const emuq_expansion_options,
    (values, covariance): (i64, Covariance<'_>),
    (mean, weights): (*const f64, *const f64),
) -> Result<()> {
    let options = weighted(call, options, values, weights)?;
    let mean = call.optional_input("mean", mean, count("values", values)?)?.unwrap_or_default();
    Expansion::of_covariance(call.block_mut()?, &mut call.work()?, &options, mean, covariance)
        .map(drop)
}

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_defaults(options: *mut emuq_expansion_options) -> i32 {
    defaults(options, emuq_expansion_options { share: Keep::USUAL_SHARE, modes: 0 })
}

/// The most block, and the scratch, that `emuq_expansion_of_matrix` and `emuq_expansion_of_kernel`
/// need. `emuq_describe` then gives the block that is in use. No later call needs scratch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_size(
    h: *mut emuq_handle,
    options: *const emuq_expansion_options,
    values: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (block, scratch) =
            Expansion::covariance_words(count("values", values)?, keep(call, options)?)?;
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// The Karhunen-Loeve expansion of a field with this covariance. A null mean is 0. The weights say
/// how much each value counts, such as its cell's area, and null is 1 for each.
///
/// Arrays: covariance[values * values], mean[values] or null, weights[values] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_of_matrix(
    h: *mut emuq_handle,
    options: *const emuq_expansion_options,
    values: i64,
    covariance: *const f64,
    mean: *const f64,
    weights: *const f64,
) -> i32 {
    guard(h, |call| {
        let entries = count("values", values)?.saturating_mul(count("values", values)?);
        let covariance = Covariance::Matrix(call.input("covariance", covariance, entries)?);
        expand(call, options, (values, covariance), (mean, weights))
    })
}

/// As `emuq_expansion_of_matrix`, for `variance` times an `EMUQ_CORRELATION_` between the points.
///
/// Arrays: points[dim * values], lengthscale[dim], mean[values] or null, weights[values] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_of_kernel(
    h: *mut emuq_handle,
    options: *const emuq_expansion_options,
    correlation: i32,
    variance: f64,
    dim: i64,
    values: i64,
    points: *const f64,
    lengthscale: *const f64,
    mean: *const f64,
    weights: *const f64,
) -> i32 {
    guard(h, |call| {
        let covariance = Covariance::Kernel {
            correlation: Correlation::from_code(correlation.into())?,
            variance,
            lengthscale: call.input("lengthscale", lengthscale, count("dim", dim)?)?,
            points: call.input("points", points, extent(dim, values)?)?,
        };
        expand(call, options, (values, covariance), (mean, weights))
    })
}

/// The most block, and the scratch, that `emuq_expansion_of_samples` needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_samples_size(
    h: *mut emuq_handle,
    options: *const emuq_expansion_options,
    values: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let (values, n) = (count("values", values)?, count("n", n)?);
        let (block, scratch) = Expansion::sample_words(values, n, keep(call, options)?)?;
        call.sizes((block_size, block), (scratch_size, scratch))
    })
}

/// The principal components of `n` fields.
///
/// Arrays: fields[values * n], weights[values] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_of_samples(
    h: *mut emuq_handle,
    options: *const emuq_expansion_options,
    values: i64,
    n: i64,
    fields: *const f64,
    weights: *const f64,
) -> i32 {
    guard(h, |call| {
        let options = weighted(call, options, values, weights)?;
        let (fields, values) =
            (call.input("fields", fields, extent(values, n)?)?, count("values", values)?);
        Expansion::of_samples(call.block_mut()?, &mut call.work()?, &options, values, fields)
            .map(drop)
    })
}

/// Describes the expansion. This and the calls below also take an emulator of principal components.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_describe(
    h: *mut emuq_handle,
    info: *mut emuq_expansion_info,
) -> i32 {
    guard(h, |call| {
        let expansion = view(call.block()?)?;
        *call.place("info", info)? = emuq_expansion_info {
            values: expansion.values() as i64,
            modes: expansion.count() as i64,
            total_variance: expansion.total_variance(),
            share: expansion.share(expansion.count()),
        };
        Ok(())
    })
}

/// The mean field; the modes, each an eigenvector times the root of its eigenvalue; the eigenvalues;
/// and at each value, the mean square of what the modes miss of a new field.
///
/// Arrays: mean[values] or null, basis[values * modes] or null, variances[modes] or null, remainder[values] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_read(
    h: *mut emuq_handle,
    values: i64,
    modes: i64,
    mean: *mut f64,
    basis: *mut f64,
    variances: *mut f64,
    remainder: *mut f64,
) -> i32 {
    guard(h, |call| {
        let expansion = sized(call, values, modes)?;
        let mut pair = |name, to, from: &'static [f64]| {
            call.optional_output(name, to, from.len()).map(|to| to.map(|to| (to, from)))
        };
        let pairs = [
            pair("mean", mean, expansion.mean())?,
            pair("basis", basis, expansion.modes())?,
            pair("variances", variances, expansion.variances())?,
            pair("remainder", remainder, expansion.remainder())?,
        ];
        pairs.into_iter().flatten().for_each(|(to, from)| to.copy_from_slice(from));
        Ok(())
    })
}

/// Makes `n` fields from their coefficients, which are standard normal for a Gaussian field.
///
/// Arrays: coefficients[modes * n], fields[values * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_fields(
    h: *mut emuq_handle,
    values: i64,
    modes: i64,
    n: i64,
    coefficients: *const f64,
    fields: *mut f64,
) -> i32 {
    guard(h, |call| {
        let expansion = sized(call, values, modes)?;
        let coefficients = call.input("coefficients", coefficients, extent(modes, n)?)?;
        expansion.fields(
            call.level()?,
            coefficients,
            call.output("fields", fields, extent(values, n)?)?,
        )
    })
}

/// The coefficients that come closest to each of `n` fields.
///
/// Arrays: fields[values * n], coefficients[modes * n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_expansion_coefficients(
    h: *mut emuq_handle,
    values: i64,
    modes: i64,
    n: i64,
    fields: *const f64,
    coefficients: *mut f64,
) -> i32 {
    guard(h, |call| {
        let expansion = sized(call, values, modes)?;
        let fields = call.input("fields", fields, extent(values, n)?)?;
        let coefficients = call.output("coefficients", coefficients, extent(modes, n)?)?;
        expansion.coefficients(call.level()?, fields, coefficients)
    })
}
