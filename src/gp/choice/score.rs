//! How forms are compared, and how far the winner's intervals are widened. `docs/accuracy.md`
//! says how the constants were set.

use super::posterior::Form;
use crate::gp::Gp;
use crate::gp::block::Variances;
use crate::gp::surface::{Estimates, Surface};
use crate::optim::Found;
use libm::{exp, log, sqrt};

/// The weight of leave-one-out errors against the posterior, which can be won by fitting the
/// outputs near a transform's pole and neglecting the rest.
const LEFT_OUT_WEIGHT: f64 = 0.75;
/// The price of a fitted variable, in log likelihood.
const PRICE: f64 = 2.5;
/// The further price of leaving the plain form, and of a ridge. With few runs, the best of many
/// forms would otherwise win by luck.
const TOLLS: (f64, f64) = (6.0, 3.0);

/// A form at its best point.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub form: Form,
    pub found: Found,
    pub estimates: Estimates,
    pub runs: f64,
    /// The logarithm of the leave-one-out error in the user's units, over the outputs' spread.
    pub log_error: f64,
    /// Lower is better.
    pub score: f64,
    /// The effective number of variables fitted, over the number of runs.
    load: f64,
    /// The mean square of the standardised leave-one-out errors.
    misfit: f64,
}

impl Entry {
    /// Judges the point that `surface` last evaluated.
    pub fn new(
        surface: &mut Surface<'_, '_>,
        form: Form,
        (found, estimates): (Found, Estimates),
        fitted: f64,
    ) -> Self {
        let Estimates { variance: process, nugget } = estimates;
        Variances { process, nugget, jitter: 0.0, unexplained: 0.0 }
            .write(surface.parts().variances);
        let (runs, mut square, mut misfit) = (surface.parts().runs() as f64, 0.0, 0.0);
        let judged = Gp::<f64>::view(surface.block).and_then(|gp| {
            let output = gp.output();
            gp.left_out(surface.level, surface.scratch.0.tile, |run, mean, variance| {
                let y = gp.parts.y[run];
                let [miss, latent_miss] = [output.restore(mean) - y, mean - output.latent(y)];
                square += miss * miss / surface.square / runs;
                misfit += latent_miss * latent_miss / variance / runs;
            })
        });
        let (log_error, load) = (0.5 * log(square + 1e-30), fitted / runs);
        let fit = (1.0 - LEFT_OUT_WEIGHT) * found.value + LEFT_OUT_WEIGHT * runs * log_error;
        let toll = TOLLS.0 * f64::from(form.warps) + TOLLS.1 * f64::from(form.ridge);
        let score = fit + toll + PRICE * fitted / (1.0 - 0.5 * load).max(0.1);
        let (score, misfit) = if judged.is_ok() && score.is_finite() {
            (score, misfit)
        } else {
            (f64::INFINITY, 1.0)
        };
        Self { form, found, estimates, runs, log_error, score, load, misfit }
    }

    /// How many times the highest run's distance from the pole an output may grow exponentially.
    /// Only a close fit is trusted far past its runs.
    pub fn reach(&self) -> f64 {
        (0.03 * exp(-self.log_error)).clamp(1.0, 100.0)
    }

    /// The factor on the posterior variance. Leave-one-out errors set its level, and they flatter
    /// a fit the more, the more variables were fitted to them and the fewer the runs.
    pub fn inflation(&self) -> f64 {
        let optimism = 4.5 * self.load.min(0.4) + 5.5 / sqrt(self.runs.max(16.0)) - 0.54;
        exp(0.9 * log(self.misfit) + 2.0 * optimism).max(1.0)
    }
}
