//! Replacing uneven weights by copies.

use super::advance::halves;
use super::block::{Phase, Scratch};
use super::method::has_methods;
use super::{Filter, Method};
use crate::protocol::Ending;
use crate::rng::{Purpose, Stream};
use crate::weights::{Marks, keep_in_place, mark_ancestors};
use crate::{Level, MICROCONTROLLER, Real, Result, Workspace, ensure};

impl<T: Real> Filter<'_, T> {
    /// Resamples if the last observation left the weights too uneven, and says whether it did.
    /// Calling it again changes nothing. With the state in the block, `ask` does this itself.
    pub fn resample(&mut self, work: &mut Workspace<'_>) -> Result<bool> {
        let (level, shape, state) = (work.level, self.shape, self.parts.state[0]);
        if self.phase()? != Phase::Resample {
            let early = self.is_varied() && self.phase()? == Phase::LookAhead;
            ensure!(!early, State, "the filter must look ahead before it resamples; ask first");
            return Ok(state.resampled == 1);
        }
        let scratch = Scratch::<T>::carve(work.take(Scratch::<T>::words(shape))?, shape);
        let uneven = state.effective_size < state.resample_below * shape.particles as f64;
        // Failed steps make the weights uneven even where observations are missing.
        let due = state.equal == 0 && (uneven || state.resample_below == 1.0);
        let alive = state.ending <= Ending::Complete as u64;
        let mut due = due && alive;
        if has_methods::<T>() && (shape.method != Method::Particle || shape.look_ahead) {
            due = alive && shape.method != Method::Ensemble && self.select(work)?;
        } else if due {
            self.draw_ancestors(level, scratch);
        }
        self.parts.state[0].resampled = due.into();
        self.set_phase(if shape.dim == 0 { Phase::Weigh } else { Phase::Step });
        Ok(due)
    }

    fn draw_ancestors(&mut self, level: Level, Scratch { draws, sorted }: Scratch<'_, T>) {
        let (scheme, dim, parts) = (self.shape.resampling, self.shape.dim, &mut self.parts);
        let state = &mut parts.state[0];
        let stream = &mut Stream::keyed(parts.batch[0].seed, Purpose::Resampling, state.time);
        let slots = if dim == 0 { &mut *sorted } else { &mut *parts.ancestors };
        let marks = mark_ancestors(
            level,
            scheme,
            (parts.weights, T::of(state.total)),
            stream,
            draws,
            slots,
        );
        let (old, new) = halves(parts.states, state.current);
        if dim == 0 {
            marks.sort();
            keep_in_place(sorted, parts.ancestors);
        } else {
            copy_states(marks, dim, old, new);
        }
        self.finish_resampling();
    }

    #[inline(always)]
    pub(super) fn finish_resampling(&mut self) {
        self.parts.state[0].current ^= 1;
        self.parts.state[0].resamplings += 1;
        self.equalise();
    }
}

/// Gives each new particle its ancestor's state.
#[inline(always)]
pub(super) fn copy_states<T: Real>(marks: Marks<'_>, dim: usize, old: &[T], new: &mut [T]) {
    match dim {
        1 => marks.resolve(new, |state, ancestor| *state = old[ancestor]),
        2 if !MICROCONTROLLER => copy_fixed::<T, 2>(marks, old, new),
        3 if !MICROCONTROLLER => copy_fixed::<T, 3>(marks, old, new),
        4 if !MICROCONTROLLER => copy_fixed::<T, 4>(marks, old, new),
        _ => marks.resolve(new.chunks_exact_mut(dim), |state, ancestor| {
            state.copy_from_slice(&old[ancestor * dim..][..dim]);
        }),
    }
}

/// Short states are copied without a call to `memcpy`.
fn copy_fixed<T: Real, const DIM: usize>(marks: Marks<'_>, old: &[T], new: &mut [T]) {
    let old = old.as_chunks::<DIM>().0;
    marks.resolve(new.as_chunks_mut().0, |state, ancestor| *state = old[ancestor]);
}
