//! The default fit, for any number of runs.

use crate::boundary::{self, count, extent, guard};
use crate::gp::fit::emuq_gp_options;
use crate::handle::emuq_handle;
use emuq::Result;
use emuq::emulator::{Emulator, Method, Plan, USUAL_INDUCING};
use emuq::gp::{ESTIMATE, Options};

/// Exact for up to 2,500 runs, and sparse above that.
pub const EMUQ_METHOD_AUTOMATIC: i32 = 1;
/// What `emuq_gp_fit` gives, in O(n^3) time and O(n^2) memory. Only this takes `emuq_gp_` calls.
pub const EMUQ_METHOD_EXACT: i32 = 2;
/// Inducing runs and nearest neighbours, in time and memory that are linear in the runs.
pub const EMUQ_METHOD_SPARSE: i32 = 3;

boundary::same_codes!(Method:
    Automatic = EMUQ_METHOD_AUTOMATIC,
    Exact = EMUQ_METHOD_EXACT,
    Sparse = EMUQ_METHOD_SPARSE,
);

fn plan(options: &emuq_gp_options, method: i32, inducing: i64, dim: i64, n: i64) -> Result<Plan> {
    let inducing = if inducing == 0 { USUAL_INDUCING } else { count("inducing", inducing)? };
    let (shape, method) = (options.unchecked_shape(dim, n)?, Method::from_code(method.into())?);
    Plan { shape, runs: count("n", n)?, method, inducing }.check()
}

/// The block and scratch that `emuq_emulator_fit` needs for `n` runs in `dim` inputs. That scratch
/// also serves every later call that has no size query of its own. After a sparse fit,
/// `emuq_describe` gives smaller sizes for both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_size(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    method: i32,
    inducing: i64,
    dim: i64,
    n: i64,
    block_size: *mut i64,
    scratch_size: *mut i64,
) -> i32 {
    guard(h, |call| {
        let plan = plan(&call.value("options", options)?, method, inducing, dim, n)?;
        call.sizes((block_size, plan.block_words()), (scratch_size, plan.fit_words()))
    })
}

/// As `emuq_gp_fit`, but for any number of runs. `method` is an `EMUQ_METHOD_` code. `inducing` is
/// the most inducing runs that a sparse fit may have, or 0 for the usual 2,000.
///
/// Arrays: x[dim * n], y[n], lengthscale[dim] or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn emuq_emulator_fit(
    h: *mut emuq_handle,
    options: *const emuq_gp_options,
    method: i32,
    inducing: i64,
    dim: i64,
    n: i64,
    x: *const f64,
    y: *const f64,
    lengthscale: *const f64,
) -> i32 {
    guard(h, |call| {
        let given = call.value("options", options)?;
        let plan = plan(&given, method, inducing, dim, n)?;
        let (x, y) = (call.input("x", x, extent(dim, n)?)?, call.input("y", y, plan.runs)?);
        let lengthscale = call.optional_input("lengthscale", lengthscale, plan.shape.dim)?;
        let options = Options { lengthscale: lengthscale.unwrap_or(&[ESTIMATE]), ..given.model()? };
        Emulator::fit(call.block_mut()?, &mut call.work()?, plan, &options, x, y).map(drop)
    })
}
