//! What a filter may do beyond the bootstrap, and the memory that this takes.

use super::{Filter, MAX_STATE_DIM, Shape};
use crate::error::{check_count, coded};
use crate::memory::{archive::Archive, layout, plain_record};
use crate::weights::Resampling;
use crate::{MICROCONTROLLER, Real, Result, ensure};

coded! {
    /// How the cloud takes up an observation and moves on.
    Method, "method" {
        /// Weighted particles, resampled when the weights grow uneven.
        Particle = 0,
        /// Sequential quasi-Monte Carlo (Gerber and Chopin, 2015). The particles are put in order
        /// and resampled at every step, and the noise of `Request::runs` has low discrepancy.
        Quasi = 1,
        /// The ensemble Kalman filter. `Observe` replaces `Weigh`, and moves the members.
        Ensemble = 2,
    }
}

/// Whether this build has more than the bootstrap filter in this precision.
pub(super) const fn has_methods<T: Real>() -> bool {
    T::DOUBLE && !MICROCONTROLLER
}

/// Code that [`has_methods`] guards sees its reals as what they are.
pub(super) fn doubles<T: Real>(values: &mut [T]) -> &mut [f64] {
    bytemuck::cast_slice_mut(values)
}

plain_record! {
    pub(super) struct Tuning {
        pub inflation: f64,
        /// 0 without localisation.
        pub radius: f64,
    }
}

layout! {
    /// The end of the block. A bootstrap filter's is empty.
    pub(super) struct Extra<T>(shape: Shape) {
        /// The answers to a request that has no place among the particles and their weights.
        answers: T = [shape.particles, shape.answer_dim()],
        tuning: Tuning = [(shape.observed > 0) as usize],
        /// Where each value of the state lies, and then each value of the observation.
        places: [f64; 3] = [if shape.observed > 0 { shape.dim.saturating_add(shape.observed) } else { 0 }],
    }
}

impl<'m, T: Real> Extra<'m, T> {
    /// Carves a filter's `extra`.
    #[inline(always)]
    pub fn of(extra: &'m mut [&mut [u64]], shape: Shape) -> Self {
        Self::carve(extra.first_mut().map_or(&mut [], |words| words), shape)
    }
}

impl Shape {
    /// An ensemble Kalman filter whose observations have `observed` values.
    pub const fn ensemble(dim: usize, members: usize, observed: usize) -> Self {
        Self { method: Method::Ensemble, observed, ..Self::new(dim, members) }
    }

    #[inline(always)]
    pub(super) const fn is_bootstrap(self) -> bool {
        matches!(self.method, Method::Particle) && !self.guided && !self.look_ahead
    }

    #[inline(always)]
    const fn answer_dim(self) -> usize {
        if self.guided {
            self.dim.saturating_add(1)
        } else {
            self.observed.saturating_mul(2) | self.look_ahead as usize
        }
    }

    /// Completes a bootstrap filter's shape from the rest of its header.
    pub(super) fn with_method(
        self,
        [method, guided, look_ahead, observed]: [u64; 4],
    ) -> Result<Self> {
        let method = Method::from_code(method as i64)?;
        let (ensemble, sorted) = (method == Method::Ensemble, method == Method::Quasi);
        let guided = check_count("guided", guided, 0, 1)? == 1;
        let look_ahead = check_count("look_ahead", look_ahead, 0, 1)? == 1;
        ensure!(ensemble || observed == 0, Value, "observed is only for the ensemble method");
        let observed = check_count("observed", observed, ensemble.into(), MAX_STATE_DIM)?;
        ensure!(self.dim > 0, Shape, "dim is 0, but only a bootstrap filter leaves out its state");
        ensure!(
            !(ensemble && (guided || look_ahead)),
            Value,
            "an ensemble has no weights, so it cannot be guided or look ahead"
        );
        ensure!(!ensemble || self.particles > 1, Shape, "an ensemble needs at least 2 particles");
        ensure!(
            !sorted || self.resampling == Resampling::Systematic,
            Value,
            "the quasi-Monte Carlo method needs systematic resampling"
        );
        Ok(Self { method, guided, look_ahead, observed, ..self })
    }
}

impl<T: Real> Filter<'_, T> {
    /// Whether it is more than a bootstrap filter. On a microcontroller this is a constant.
    #[inline(always)]
    pub(super) fn is_varied(&self) -> bool {
        has_methods::<T>() && !self.shape.is_bootstrap()
    }
}

pub(super) fn check_extra(file: &Archive<'_>) -> Result<()> {
    file.require("tuning", |Tuning { inflation, radius }| {
        inflation >= 1.0 && radius >= 0.0 && (inflation + radius).is_finite()
    })?;
    file.require_finite::<f64>(&["places"])
}
