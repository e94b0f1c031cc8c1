//! Resampling that looks ahead (Pitt and Shephard, 1999), or goes along the particles in order.

use super::advance::{halves, is_fault};
use super::block::Scratch;
use super::method::{Extra, doubles};
use super::resample::copy_states;
use super::{Filter, Method, Shape};
use crate::memory::layout;
use crate::rng::{Purpose, Stream};
use crate::weights::{Order, add_and_find_largest, exponentiate, mark_ancestors};
use crate::{Level, Real, Result, Workspace};

/// A look-ahead counts as at least a hundredth of its average. So a poor one cannot lose a
/// particle for good, or give the likelihood an infinite variance.
const LOG_FLOOR: f64 = -4.605_170_185_988_091;

layout! {
    struct Chances(shape: Shape) {
        logs: f64 = [shape.particles],
        ahead: f64 = [if shape.look_ahead { shape.particles } else { 0 }],
    }
}

const fn order_size(shape: Shape) -> (usize, usize) {
    if matches!(shape.method, Method::Quasi) { (shape.dim, shape.particles) } else { (0, 0) }
}

/// The scratch that selection takes on top of the bootstrap's.
pub(super) const fn words(shape: Shape) -> usize {
    Chances::words(shape).saturating_add(Order::words(order_size(shape)))
}

impl<T: Real> Filter<'_, T> {
    /// Resamples if that is due, and says whether it was.
    pub(super) fn select(&mut self, work: &mut Workspace<'_>) -> Result<bool> {
        let (level, shape, state) = (work.level, self.shape, self.parts.state[0]);
        let base = Scratch::<T>::words(shape);
        let (base, rest) = work.take(base.saturating_add(words(shape)))?.split_at_mut(base);
        let (chances, order) = rest.split_at_mut(Chances::words(shape));
        let mut chances = Chances::carve(chances, shape);
        let (n, quasi) = (shape.particles as f64, shape.method == Method::Quasi);
        self.refresh_weights();
        let first_stage = if shape.look_ahead && state.missing == 0 {
            self.look(level, &mut chances)
        } else {
            None
        };
        let (largest, total, effective) =
            first_stage.unwrap_or((0.0, state.total, state.effective_size));
        let uneven = effective < state.resample_below * n || state.resample_below == 1.0;
        if !(quasi || uneven && (state.equal == 0 || first_stage.is_some())) {
            return Ok(false);
        }
        let parts = &mut self.parts;
        let (old, new) = halves(doubles(parts.states), state.current);
        let mut weights =
            if first_stage.is_some() { chances.ahead } else { doubles(parts.weights) };
        let mut order = Order::carve(order, order_size(shape));
        if quasi {
            order.arrange(level, (weights, total), old);
            for (sorted, &particle) in chances.logs.iter_mut().zip(&*order.places) {
                *sorted = weights[particle as usize];
            }
            weights = chances.logs;
        }
        let stream = &mut Stream::keyed(parts.batch[0].seed, Purpose::Resampling, state.time);
        let (draws, weighted) = (Scratch::<f64>::carve(base, shape).draws, (&*weights, total));
        let marks =
            mark_ancestors(level, shape.resampling, weighted, stream, draws, parts.ancestors);
        if quasi {
            marks.through(order.places, shape.dim, old, new);
        } else {
            copy_states(marks, shape.dim, old, new);
        }
        self.finish_resampling();
        if first_stage.is_some() {
            self.parts.state[0].log_likelihood += largest + libm::log(total / state.total);
            self.undo_look(level);
        }
        Ok(true)
    }

    /// Leaves the first stage's weights in `chances.ahead`, and the log of each one's factor in the
    /// answers. Returns their scale's log, total and effective number, unless no answer is of use.
    fn look(&mut self, level: Level, chances: &mut Chances<'_>) -> Option<(f64, f64, f64)> {
        let factors =
            &mut Extra::<f64>::of(&mut self.extra, self.shape).answers[..self.shape.particles];
        let (state, log_weights) = (&mut self.parts.state[0], doubles(self.parts.log_weights));
        if state.equal == 1 {
            log_weights.fill(0.0);
        }
        if factors.iter().fold(false, |any, &factor| any | is_fault(factor)) {
            for (factor, &log_weight) in factors.iter_mut().zip(&*log_weights) {
                state.failed += u64::from(is_fault(*factor) && log_weight > f64::NEG_INFINITY);
                *factor = if is_fault(*factor) { f64::NEG_INFINITY } else { *factor };
            }
        }
        let mut weigh = |factors: &[f64]| {
            chances.logs.copy_from_slice(log_weights);
            let largest = add_and_find_largest(level, chances.logs, Some((state.largest, factors)));
            let largest = largest.filter(|largest| largest.is_finite())?;
            let totals = exponentiate(level, chances.logs, largest, chances.ahead);
            Some((largest, totals.sum, totals.effective()))
        };
        let (largest, total, _) = weigh(factors)?;
        let average = libm::log(total / state.total);
        for factor in &mut *factors {
            // The cap is for a particle of no weight, whose factor could overflow.
            *factor = (*factor - largest - average).clamp(LOG_FLOOR, f64::MAX);
        }
        weigh(factors)
    }

    /// Divides each new particle's weight by the factor that favoured its ancestor.
    fn undo_look(&mut self, level: Level) {
        let factors = Extra::<T>::of(&mut self.extra, self.shape).answers;
        for (log_weight, &ancestor) in self.parts.log_weights.iter_mut().zip(&*self.parts.ancestors)
        {
            *log_weight = -factors[ancestor as usize];
        }
        self.reweigh_after_failures(level, false);
    }
}
