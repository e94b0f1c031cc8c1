//! The log-likelihood's gradient in the inputs.

use super::source::CHUNK;
use super::{Likelihood, Source, term};
use crate::emulator::{Emulator, Variant};
use crate::gp::Gp;
use crate::{Result, Workspace};

/// The step of a central difference, as a share of the input's span. A shorter one would meet the
/// rounding in a predictive variance.
const STEP: f64 = 3e-5;

/// The points whose stencils are evaluated together.
fn group(dim: usize) -> usize {
    (CHUNK / (2 * dim + 1)).max(1)
}

pub(super) fn words(dim: usize) -> usize {
    Workspace::padded(group(dim) * (2 * dim + 1) * (dim + 1))
}

/// Each output's emulator, if that is an exact Gaussian process of its own.
fn processes<'m>(emulator: Emulator<'m>) -> impl Iterator<Item = Option<Gp<'m>>> {
    let several = matches!(emulator.variant(), Variant::Independent(_));
    let parts = emulator.parts().filter(move |_| several);
    parts.chain((!several).then_some(Ok(emulator))).map(|part| match part.ok()?.variant() {
        Variant::Gp(gp) => Some(gp),
        _ => None,
    })
}

impl Likelihood<'_> {
    /// For each column of `x`, a column of the log-likelihood and then its gradient. That is
    /// analytic through exact Gaussian processes, and otherwise by central differences.
    pub fn with_gradient(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        self.check(work, x, self.source.dim() + 1, out)?;
        let Source::Emulator(emulator) = self.source else { return self.differ(work, x, out) };
        let observed = || processes(emulator).zip(0..).filter(|&(_, output)| self.counts(output));
        if self.goals.len() > 1 && !matches!(emulator.variant(), Variant::Independent(_))
            || observed().any(|(gp, _)| gp.is_none())
        {
            return self.differ(work, x, out);
        }
        out.fill(0.0);
        for (gp, output) in observed().filter_map(|(gp, output)| Some((gp?, output))) {
            work.watch.check()?;
            gp.add_with_gradient(work, x, out, &|outlook| {
                let term::Term { log, slopes } = term::weigh(outlook, &self.goals[output]);
                (log, slopes)
            })?;
        }
        Ok(())
    }

    fn differ(&self, work: &mut Workspace<'_>, x: &[f64], out: &mut [f64]) -> Result<()> {
        let dim = self.source.dim();
        let (group, size) = (group(dim), 2 * dim + 1);
        let (own, mut work) = work.split(group * size * (dim + 1))?;
        let (values, stencils) =
            bytemuck::cast_slice_mut::<u64, f64>(own).split_at_mut(group * size);
        for (x, out) in x.chunks(group * dim).zip(out.chunks_mut(group * (dim + 1))) {
            let (values, stencils) =
                (&mut values[..x.len() / dim * size], &mut stencils[..x.len() * size]);
            for (x, stencil) in x.chunks_exact(dim).zip(stencils.chunks_exact_mut(size * dim)) {
                stencil.chunks_exact_mut(dim).for_each(|point| point.copy_from_slice(x));
                for (input, pair) in stencil[dim..].chunks_exact_mut(2 * dim).enumerate() {
                    let step =
                        (STEP * self.source.span(input, x[input])).max(1e-14 * x[input].abs());
                    pair[input] -= step;
                    pair[dim + input] += step;
                }
            }
            self.sum(&mut work, stencils, values)?;
            let found = values.chunks_exact(size).zip(stencils.chunks_exact(size * dim));
            for (out, (values, stencil)) in out.chunks_exact_mut(dim + 1).zip(found) {
                out[0] = values[0];
                for (input, slope) in out[1..].iter_mut().enumerate() {
                    // At the edge of a study's priors the difference has one side.
                    let [low, high] = [1, 2]
                        .map(|side| 2 * input + side)
                        .map(|at| at * usize::from(values[at].is_finite()));
                    let run = stencil[high * dim + input] - stencil[low * dim + input];
                    *slope = if run > 0.0 { (values[high] - values[low]) / run } else { 0.0 };
                }
            }
        }
        Ok(())
    }
}
