//! Asking each part of a composite in turn, for results that have a row for each part.

use super::{row_of, set_row};
use crate::emulator::{Emulator, LeftOut, Of, Parts};
use crate::linalg::TILE;
use crate::rng::Stream;
use crate::{Result, Workspace};
use bytemuck::cast_slice_mut;

/// The points that a part is given at a time.
const CHUNK: usize = 16 * TILE;

/// The draws that a part makes at a time: enough to outweigh factorising its covariance again.
pub(in crate::emulator) fn draw_batch(points: usize) -> usize {
    (points / 8).max(256)
}

impl Parts<'_> {
    /// The most that `words` gives for any part.
    pub(in crate::emulator) fn most(self, words: impl Fn(Emulator<'_>) -> usize) -> usize {
        self.flatten().map(words).max().unwrap_or_default()
    }

    /// What [`Self::gather`] and [`Self::leave_each_out`] need on top of the parts' own scratch.
    pub(super) const fn gather_words(runs: usize) -> usize {
        Workspace::padded(if runs > CHUNK / 2 { runs.saturating_mul(4) } else { 2 * CHUNK })
    }

    /// Fills one or two `results` by `ask(part, work, x, results)` on chunks of the points. If
    /// there is a `given` matrix, the second buffer starts as the part's row of it.
    pub(super) fn gather(
        self,
        work: &mut Workspace<'_>,
        (x, given): (&[f64], &[f64]),
        results: &mut [&mut [f64]],
        ask: impl Fn(Emulator<'_>, &mut Workspace<'_>, &[f64], [&mut [f64]; 2]) -> Result<()>,
    ) -> Result<()> {
        let (own, mut work) = work.split(2 * CHUNK)?;
        let (rows, (first, second)) = (self.len(), cast_slice_mut(own).split_at_mut(CHUNK));
        for (row, part) in self.enumerate() {
            let part = part?;
            for (chunk, x) in x.chunks(CHUNK * part.dim()).enumerate() {
                let (start, count) = (chunk * CHUNK * rows, x.len() / part.dim());
                let (first, second) = (&mut first[..count], &mut second[..count]);
                let given = row_of(given.get(start..).unwrap_or_default(), rows, row);
                second.iter_mut().zip(given).for_each(|(slot, value)| *slot = value);
                ask(part, &mut work, x, [first, second])?;
                for (result, found) in results.iter_mut().zip([first, second]) {
                    set_row(&mut result[start..], rows, row, found.iter().copied());
                }
            }
        }
        Ok(())
    }

    /// Each part's mean.
    pub(super) fn mean_each(
        self,
        work: &mut Workspace<'_>,
        x: &[f64],
        mean: &mut [f64],
    ) -> Result<()> {
        self.gather(work, (x, &[]), &mut [mean], |part, work, x, [mean, _]| {
            part.mean(work, x, mean)
        })
    }

    /// Each part's mean and variance.
    pub(crate) fn predict_each(
        self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        let results = &mut [mean, variance];
        self.gather(work, (x, &[]), results, |part, work, x, [mean, variance]| {
            part.predict(work, of, x, mean, variance)
        })
    }

    /// Each part's own runs in its row, and then NaN as far as `runs`.
    pub(super) fn leave_each_out(
        self,
        work: &mut Workspace<'_>,
        runs: usize,
        out: LeftOut<'_>,
    ) -> Result<()> {
        let (own, mut work) = work.split(4 * runs)?;
        let (rows, own) = (self.len(), cast_slice_mut::<u64, f64>(own));
        let mut results = [out.observed, out.mean, out.variance, out.scores];
        for (row, part) in self.enumerate() {
            let part = part?;
            own.fill(f64::NAN);
            let mut buffers = own.chunks_exact_mut(runs).map(|buffer| &mut buffer[..part.runs()]);
            let [observed, mean, variance, scores] =
                [(); 4].map(|()| buffers.next().unwrap_or_default());
            part.leave_one_out(&mut work, LeftOut { observed, mean, variance, scores })?;
            for (result, found) in results.iter_mut().zip(own.chunks_exact(runs)) {
                set_row(result, rows, row, found.iter().copied());
            }
        }
        Ok(())
    }

    /// The scratch that [`Self::draw_each`] needs.
    pub(super) fn draw_words(self, points: usize) -> usize {
        Workspace::padded(points.saturating_mul(draw_batch(points)))
            .saturating_add(self.most(|part| part.joint_words(points)))
    }

    /// Draws each part at the `points` of `x`, into its row of `draws`, which has `rows` rows.
    pub(super) fn draw_each(
        self,
        work: &mut Workspace<'_>,
        (x, points): (&[f64], usize),
        stream: &mut Stream,
        (draws, rows): (&mut [f64], usize),
    ) -> Result<()> {
        let batch = points * draw_batch(points);
        let (own, mut work) = work.split(batch)?;
        for (row, part) in self.enumerate() {
            let part = part?;
            for draws in draws.chunks_mut(batch.saturating_mul(rows)) {
                let found = &mut cast_slice_mut(own)[..draws.len() / rows];
                part.draw(&mut work, x, stream, found)?;
                set_row(draws, rows, row, found.iter().copied());
            }
        }
        Ok(())
    }
}
