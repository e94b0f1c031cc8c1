//! The ensemble Kalman filter's side of the protocol: its settings, and members that fail.

use super::advance::halves;
use super::analysis::Analysis;
use super::method::{Extra, doubles, has_methods};
use super::{Filter, Method};
use crate::error::{check_count, check_length};
use crate::protocol::Ending;
use crate::real::{check_finite, check_option};
use crate::{Real, Result, Workspace, ensure};

impl Filter<'_, f64> {
    /// From now on, multiplies each member's distance from the mean by `inflation` before taking up
    /// an observation. It starts at 1.
    pub fn inflate(&mut self, inflation: f64) -> Result<()> {
        let sound = inflation >= 1.0 && inflation.is_finite();
        check_option("inflation", inflation, sound, "finite and at least 1")?;
        self.ensemble()?.tuning[0].inflation = inflation;
        Ok(())
    }

    /// From now on, an observed value moves only the parts of the state within `radius` of it, by
    /// Gaspari and Cohn's taper. `state` and `observed` have a column of 1 to 3 `axes` for each value.
    pub fn localise(
        &mut self,
        radius: f64,
        axes: usize,
        state: &[f64],
        observed: &[f64],
    ) -> Result<()> {
        let shape = self.shape;
        let extra = self.ensemble()?;
        let sound = radius > 0.0 && radius.is_normal();
        check_option("radius", radius, sound, "finite and above 0")?;
        check_count("axes", axes as u64, 1, 3)?;
        check_length("state_places", state.len(), axes * shape.dim)?;
        check_length("observed_places", observed.len(), axes * shape.observed)?;
        check_finite("state_places", state)?;
        check_finite("observed_places", observed)?;
        let given = state.chunks_exact(axes).chain(observed.chunks_exact(axes));
        for (place, given) in extra.places.iter_mut().zip(given) {
            *place = core::array::from_fn(|axis| given.get(axis).copied().unwrap_or_default());
        }
        extra.tuning[0].radius = radius;
        Ok(())
    }

    fn ensemble(&mut self) -> Result<Extra<'_, f64>> {
        let is_ensemble = has_methods::<f64>() && self.shape.method == Method::Ensemble;
        ensure!(is_ensemble, State, "this call needs a filter whose method is the ensemble");
        Ok(Extra::of(&mut self.extra, self.shape))
    }
}

impl<T: Real> Filter<'_, T> {
    /// Takes up the answers to `Observe`.
    pub(super) fn absorb_residuals(&mut self, work: &mut Workspace<'_>) -> Result<()> {
        let (level, shape) = (work.level, self.shape);
        let mut analysis = Analysis::carve(work.take(Analysis::words(shape))?, shape);
        if self.parts.state[0].missing == 0 {
            let ending = if self.replace_failed(analysis.variances) {
                let (extra, state) = (Extra::of(&mut self.extra, shape), &mut self.parts.state[0]);
                let members = halves(doubles(self.parts.states), state.current).0;
                state.log_likelihood += analysis.update(level, &extra, members);
                let sound = crate::linalg::vector::all_finite(level, members);
                match state.log_likelihood {
                    f64::NEG_INFINITY => Ending::Died,
                    value if value.is_finite() && sound => Ending::Running,
                    _ => Ending::Failed,
                }
            } else {
                Ending::Failed
            };
            if ending != Ending::Running {
                self.lose(ending);
            }
        }
        self.end_observation();
        Ok(())
    }

    /// Copies sound members over failed ones, and finds each observed value's noise variance.
    /// Returns whether any member is sound.
    fn replace_failed(&mut self, variances: &mut [f64]) -> bool {
        let (dim, n, observed) = (self.shape.dim, self.shape.particles, self.shape.observed);
        self.refresh_weights();
        let answers = Extra::<f64>::of(&mut self.extra, self.shape).answers;
        let (state, alive) = (&mut self.parts.state[0], doubles(self.parts.weights));
        let mut survivors = 0.0;
        variances.fill(0.0);
        for (alive, answer) in alive.iter_mut().zip(answers.chunks_exact(2 * observed)) {
            let (residuals, sds) = answer.split_at(observed);
            let sound = residuals.iter().zip(sds).fold(true, |all, (residual, &sd)| {
                all & (sd == f64::INFINITY || sd >= 0.0 && residual.is_finite())
            });
            if *alive > 0.0 && sound {
                survivors += 1.0;
                variances.iter_mut().zip(sds).for_each(|(variance, sd)| *variance += sd * sd);
            } else {
                state.failed += u64::from(*alive > 0.0);
                *alive = 0.0;
            }
        }
        if survivors == 0.0 {
            return false;
        }
        variances.iter_mut().for_each(|variance| *variance /= survivors);
        state.log_likelihood += libm::log(survivors / state.total);
        let members = halves(self.parts.states, state.current).0;
        let donors = (0..n).filter(|&member| alive[member] > 0.0).cycle();
        for (to, from) in (0..n).filter(|&member| alive[member] == 0.0).zip(donors) {
            members.copy_within(from * dim..(from + 1) * dim, to * dim);
            answers.copy_within(from * 2 * observed..(from + 1) * 2 * observed, to * 2 * observed);
        }
        self.equalise();
        true
    }
}
