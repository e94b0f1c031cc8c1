//! The Kalman filter and smoother of a linear Gaussian model, in square-root form.
//!
//! The state is held as its mean plus a matrix times independent standard normals. Each time's
//! prediction and update is one orthogonal change of those normals, and the smoother runs the changes
//! backwards. Nothing is inverted and no covariances are subtracted, so a prior may be vague, and any
//! covariance may be singular. A time costs O((dim + observed)³).

mod continuous;
mod forward;
mod model;
mod roots;
mod smooth;

pub use model::{MAX_DIM, Model, Shape};

use crate::error::{check_length, coded};
use crate::protocol::Ending;
use crate::{Result, Workspace};
use forward::Pass;

coded! {
    /// Which observations an estimate of the state is given.
    Given, "given" {
        /// Those before its time: the forecast.
        Past = 1,
        /// Those up to its time: the filter.
        Present = 2,
        /// All of them: the smoother.
        All = 3,
    }
}

/// Where to write each time's results. Any may be left empty.
#[derive(Default)]
pub struct Outputs<'a> {
    /// The state's mean: `dim` values a time.
    pub mean: &'a mut [f64],
    /// Its covariance: `dim * dim` values a time.
    pub covariance: &'a mut [f64],
    /// The log likelihood so far.
    pub log_likelihood: &'a mut [f64],
    /// The mean of the observation, given those before it: `observed` values a time.
    pub forecast: &'a mut [f64],
    /// Each of those values' standard deviation, noise included.
    pub forecast_sd: &'a mut [f64],
}

/// How a pass went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// `Complete`; `Died` if a noiseless observation is impossible; `Failed` if the state overflows.
    pub ending: Ending,
    /// The times filtered. Results from here on are NaN, and all the smoother's are.
    pub time: usize,
    /// Of all the observations; −∞ unless complete.
    pub log_likelihood: f64,
}

/// Filters the columns of `y`, in which NaN is a missing value.
pub fn run(
    work: &mut Workspace<'_>,
    model: &Model<'_>,
    y: &[f64],
    given: Given,
    mut out: Outputs<'_>,
) -> Result<Report> {
    let shape = model.shape(y, given)?;
    let Shape { dim, observed, times, .. } = shape;
    let mut arrays = [
        ("mean", &mut *out.mean, dim),
        ("covariance", &mut *out.covariance, dim * dim),
        ("log_likelihood", &mut *out.log_likelihood, 1),
        ("forecast", &mut *out.forecast, observed),
        ("forecast_sd", &mut *out.forecast_sd, observed),
    ];
    for (name, array, each) in arrays.iter().filter(|array| !array.1.is_empty()) {
        check_length(name, array.len(), each.saturating_mul(times))?;
    }
    let (level, watch) = (work.level, work.watch);
    let mut pass = Pass::new(level, model, shape, work.take(Pass::words(shape))?)?;
    arrays.iter_mut().for_each(|array| array.1.fill(f64::NAN));
    let mut log_likelihood = 0.0;
    for (time, y) in y.chunks_exact(observed).enumerate() {
        watch.reach(time, times)?;
        let mut ending = Ending::Failed;
        if pass.predict(time) {
            pass.write_forecast(
                column(out.forecast, time, observed),
                column(out.forecast_sd, time, observed),
            );
            if given == Given::Past {
                pass.write_state(time, &mut out);
            }
            log_likelihood += pass.update(time, y);
            ending = if log_likelihood.is_finite() { Ending::Running } else { Ending::Died };
        }
        if ending != Ending::Running {
            return Ok(Report { ending, time, log_likelihood: f64::NEG_INFINITY });
        }
        column(out.log_likelihood, time, 1).fill(log_likelihood);
        if given == Given::Present {
            pass.write_state(time, &mut out);
        }
    }
    if given == Given::All {
        pass.smooth(&mut out);
    }
    Ok(Report { ending: Ending::Complete, time: times, log_likelihood })
}

/// One time's part of an output; empty if that is not wanted.
fn column(array: &mut [f64], time: usize, each: usize) -> &mut [f64] {
    array.chunks_exact_mut(each).nth(time).unwrap_or_default()
}
