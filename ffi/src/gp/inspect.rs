//! What a fit found, and how well it does on its own runs.

use super::emulator;
use crate::boundary::{count, extent, guard};
use crate::handle::emuq_handle;
use emuq::Real;
use emuq::error::check_length;
use emuq::gp::{ACTIVE, Choices, Gp, Trend};

/// An emulator's sizes and fitted values.
#[repr(C)]
pub struct emuq_gp_info {
    /// Inputs.
    pub dim: i64,
    /// Training runs.
    pub runs: i64,
    /// The most runs that its block can hold.
    pub capacity: i64,
    /// The trend's coefficients.
    pub terms: i64,
    /// An `EMUQ_KERNEL_` code.
    pub kernel: i32,
    /// An `EMUQ_TREND_` code.
    pub trend: i32,
    /// An `EMUQ_CONTENTS_` code.
    pub contents: i32,
    /// 1 if the search for hyperparameters converged.
    pub converged: i32,
    /// Likelihood evaluations that the search made.
    pub evaluations: i64,
    /// The prior variance of the function.
    pub variance: f64,
    /// The variance of the noise in a run. Both variances are of the transformed output.
    pub nugget: f64,
    /// Variance that was added to the nugget to keep the covariance matrix invertible.
    pub jitter: f64,
    /// What implausibility adds to the predicted variance: an estimated nugget, unless the default
    /// fit took that for ripple, which the variance already has.
    pub unexplained: f64,
}

unsafe fn describe<T: Real>(h: *mut emuq_handle, info: *mut emuq_gp_info) -> i32 {
    guard(h, |call| {
        let gp = Gp::<T>::view(call.block()?)?;
        let (shape, (evaluations, converged)) = (gp.shape(), gp.search());
        *call.place("info", info)? = emuq_gp_info {
            dim: shape.dim as i64,
            runs: gp.runs() as i64,
            capacity: shape.capacity as i64,
            terms: shape.terms() as i64,
            kernel: gp.kernel() as i32,
            trend: if shape.trend == Trend::Automatic { Trend::Constant } else { shape.trend }
                as i32,
            contents: shape.contents as i32,
            converged: converged.into(),
            evaluations: evaluations as i64,
            variance: gp.variance().wide(),
            nugget: gp.nugget().wide(),
            jitter: gp.jitter().wide(),
            unexplained: gp.unexplained().wide(),
        };
        Ok(())
    })
}

/// Describes the emulator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_describe(h: *mut emuq_handle, info: *mut emuq_gp_info) -> i32 {
    describe::<f64>(h, info)
}

/// `emuq_gp_describe` in single precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_describe_f32(h: *mut emuq_handle, info: *mut emuq_gp_info) -> i32 {
    describe::<f32>(h, info)
}

/// The form that a fit took, beyond its kernel and trend. `emuq_emulator_summary` puts it in words.
#[repr(C)]
pub struct emuq_gp_choices_info {
    /// The logarithm of the output transform's slope at the lowest run over that at the highest,
    /// or 0 if the output is not transformed.
    pub bend: f64,
    /// Inputs whose warps change their slope by a tenth or more.
    pub warped: i64,
    /// 1 if the kernel is a product with a factor for each input, and 0 if it is radial.
    pub product: i32,
    /// 1 if the kernel also sees a weighted sum of the inputs.
    pub ridge: i32,
    /// The factor on the posterior variance that allows for having chosen all this.
    pub inflation: f64,
}

/// What the fit chose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_choices(
    h: *mut emuq_handle,
    info: *mut emuq_gp_choices_info,
) -> i32 {
    guard(h, |call| {
        let Choices { bend, warped, product, ridge, inflation } =
            Gp::<f64>::view(call.block()?)?.choices();
        let (warped, product, ridge) = (warped as i64, product.into(), ridge.into());
        *call.place("info", info)? =
            emuq_gp_choices_info { bend, warped, product, ridge, inflation };
        Ok(())
    })
}

/// Each input's share of the mean's squared slope at the runs, and 1 in `active` for each share
/// above 1e-4.
///
/// Arrays: activity[dim], active[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_activity(
    h: *mut emuq_handle,
    dim: i64,
    activity: *mut f64,
    active: *mut i32,
) -> i32 {
    guard(h, |call| {
        let (gp, dim) = (emulator::<f64>(call, dim)?, count("dim", dim)?);
        let (activity, active) =
            (call.output("activity", activity, dim)?, call.output("active", active, dim)?);
        gp.activity(&mut call.work()?, activity)?;
        active
            .iter_mut()
            .zip(&*activity)
            .for_each(|(flag, &share)| *flag = (share > ACTIVE).into());
        Ok(())
    })
}

/// Each input's length scale, and its lowest and highest training value.
///
/// Arrays: lengthscale[dim], lower[dim], upper[dim].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_inputs(
    h: *mut emuq_handle,
    dim: i64,
    lengthscale: *mut f64,
    lower: *mut f64,
    upper: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (gp, dim) = (emulator::<f64>(call, dim)?, count("dim", dim)?);
        let lengthscale = call.output("lengthscale", lengthscale, dim)?;
        let (lower, upper) = (call.output("lower", lower, dim)?, call.output("upper", upper, dim)?);
        lengthscale.copy_from_slice(gp.lengthscale());
        lower.copy_from_slice(gp.range().0);
        upper.copy_from_slice(gp.range().1);
        Ok(())
    })
}

/// The trend's estimates: the constant, then any slopes.
///
/// Arrays: coefficients[terms].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_coefficients(
    h: *mut emuq_handle,
    terms: i64,
    coefficients: *mut f64,
) -> i32 {
    guard(h, |call| {
        let out = call.output("coefficients", coefficients, count("terms", terms)?)?;
        Gp::view(call.block()?)?.coefficients(out)
    })
}

/// The training runs, in the order given.
///
/// Arrays: x[dim * n], y[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_training(
    h: *mut emuq_handle,
    dim: i64,
    n: i64,
    x: *mut f64,
    y: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (inputs, outputs) = emulator::<f64>(call, dim)?.training()?;
        check_length("y", count("n", n)?, outputs.len())?;
        let (x, y) = (call.output("x", x, extent(dim, n)?)?, call.output("y", y, outputs.len())?);
        x.copy_from_slice(inputs);
        y.copy_from_slice(outputs);
        Ok(())
    })
}

/// The log marginal likelihood, with a prior of density 1 on the trend's coefficients.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_log_marginal(h: *mut emuq_handle, log_marginal: *mut f64) -> i32 {
    guard(h, |call| {
        let gp = Gp::<f64>::view(call.block()?)?;
        *call.place("log_marginal", log_marginal)? = gp.log_marginal();
        Ok(())
    })
}

/// Its slopes in the logarithm of each length scale, then of the variance, then of the nugget. So `n`
/// is two more than the number of inputs.
///
/// Arrays: gradient[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_log_marginal_gradient(
    h: *mut emuq_handle,
    n: i64,
    gradient: *mut f64,
) -> i32 {
    guard(h, |call| {
        let gradient = call.output("gradient", gradient, count("n", n)?)?;
        Gp::view(call.block()?)?.log_marginal_gradient(&mut call.work()?, gradient)
    })
}

/// The mean and variance of each run's output given all the others. The variance includes the nugget.
///
/// Arrays: mean[n], variance[n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_gp_leave_one_out(
    h: *mut emuq_handle,
    n: i64,
    mean: *mut f64,
    variance: *mut f64,
) -> i32 {
    guard(h, |call| {
        let (gp, n) = (Gp::view(call.block()?)?, count("n", n)?);
        let (mean, variance) =
            (call.output("mean", mean, n)?, call.output("variance", variance, n)?);
        gp.leave_one_out(&mut call.work()?, mean, variance)
    })
}
