//! Where predictions come from, and each kind's exact predictive distribution.

use crate::emulator::{Components, Emulator, Of, Regimes, Surrogate, Variant};
use crate::gp::Outlook;
use crate::history::{Results, Study};
use crate::linalg::TILE;
use crate::memory::{Object, Tag};
use crate::{Result, Workspace, ensure};
use bytemuck::cast_slice_mut;

/// The most points that are predicted at a time.
pub(super) const CHUNK: usize = 8 * TILE;
const _: () = assert!(CHUNK <= Results::OUTLOOKS);

/// What stands in for the simulator.
#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box a view in")]
pub enum Source<'m> {
    /// An emulator of any kind.
    Emulator(Emulator<'m>),
    /// The emulators of a history-matching study.
    Study(Results<'m>),
}

/// What part an outlook plays in the prediction of its output.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Whole,
    /// One of a mixture, after others whose weights add up to `before`.
    Share {
        before: f64,
        weight: f64,
    },
    /// An earlier wave's, which rules the point out.
    Cap,
}

/// Shown the positions of a point and an output, with an outlook.
pub(super) type Visit<'v> = &'v mut dyn FnMut(usize, usize, Role, &Outlook);

impl<'m> Source<'m> {
    /// The emulator or the study in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        if Tag::of(block) == Study::TAG {
            return Results::view(block).map(Self::Study);
        }
        let template = "calibration needs an emulator in double precision, or a study in waves";
        ensure!(Emulator::has_tag(Tag::of(block)), State, template);
        Emulator::view(block).map(Self::Emulator)
    }

    /// The number of inputs.
    pub fn dim(&self) -> usize {
        match self {
            Self::Emulator(emulator) => emulator.dim(),
            Self::Study(study) => study.shape().dim,
        }
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Emulator(emulator) => emulator.outputs(),
            Self::Study(study) => study.shape().outputs,
        }
    }

    /// The most points in one call of [`Self::each`].
    pub(super) fn chunk(&self) -> usize {
        ((1 << 18) / self.outputs()).clamp(1, CHUNK)
    }

    /// Scratch for [`Self::each`].
    pub(super) fn own_words(&self) -> usize {
        match self {
            Self::Study(study) => study.outlook_words(),
            Self::Emulator(emulator) => {
                Workspace::padded(2 * self.chunk() * self.outputs())
                    + Workspace::padded(crate::emulator::MAX_REGIMES * CHUNK)
                    + emulator.scratch_words()
            }
        }
    }

    pub(super) fn emulates(&self, output: usize) -> bool {
        !matches!(self, Self::Study(study) if !study.emulates(output))
    }

    pub(super) fn field(&self) -> Option<(Components<'m>, Emulator<'m>)> {
        let Self::Emulator(emulator) = self else { return None };
        let Variant::Components(field) = emulator.variant() else { return None };
        Some((field, *emulator))
    }

    /// The distance along an input, at `x`, over which the outputs may change a lot.
    pub(super) fn span(&self, input: usize, x: f64) -> f64 {
        match self {
            Self::Emulator(emulator) => emulator.range().1[input] - emulator.range().0[input],
            Self::Study(study) => study.span(input, x),
        }
    }

    /// Whether the point is well beyond the runs: by a tenth of their range, or outside the priors.
    pub(super) fn is_remote(&self, point: &[f64]) -> bool {
        match self {
            Self::Study(study) => !study.allows(point),
            Self::Emulator(emulator) => {
                let (lower, upper) = emulator.range();
                let mut inputs = point.iter().zip(lower.iter().zip(upper));
                inputs.any(|(x, (low, high))| (low - x).max(x - high) > 0.1 * (high - low))
            }
        }
    }

    /// Shows `visit` the outlooks of the `wanted` outputs at each column of `x`. Of the function,
    /// a mixture is shown as one normal with its moments.
    pub(super) fn each(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        wanted: &dyn Fn(usize) -> bool,
        x: &[f64],
        visit: Visit<'_>,
    ) -> Result<()> {
        let emulator = match self {
            Self::Emulator(emulator) => emulator,
            Self::Study(study) => {
                return (0..self.outputs()).filter(|&output| wanted(output)).try_for_each(
                    |output| {
                        study.outlooks(
                            work,
                            (output, of == Of::Run),
                            x,
                            &mut |point, caps, outlook| {
                                visit(
                                    point,
                                    output,
                                    if caps { Role::Cap } else { Role::Whole },
                                    &outlook,
                                );
                            },
                        )
                    },
                );
            }
        };
        if !matches!(emulator.variant(), Variant::Independent(_)) {
            return of_mixture(emulator, work, of, x, &mut |point, output, role, outlook| {
                if wanted(output) {
                    visit(point, output, role, outlook);
                }
            });
        }
        for (output, part) in emulator.parts().enumerate().filter(|&(output, _)| wanted(output)) {
            of_mixture(&part?, work, of, x, &mut |point, _, role, outlook| {
                visit(point, output, role, outlook);
            })?;
        }
        Ok(())
    }
}

/// For an emulator that may have regimes.
fn of_mixture(
    emulator: &Emulator<'_>,
    work: &mut Workspace<'_>,
    of: Of,
    x: &[f64],
    visit: Visit<'_>,
) -> Result<()> {
    match emulator.variant() {
        Variant::Regimes(regimes) if of == Of::Run => of_regimes(&regimes, work, x, visit),
        _ => of_plain(emulator, work, of, x, visit),
    }
}

fn of_regimes(
    regimes: &Regimes<'_>,
    work: &mut Workspace<'_>,
    x: &[f64],
    visit: Visit<'_>,
) -> Result<()> {
    let (count, points) = (regimes.regimes().len(), x.len() / regimes.dim());
    let (weights, mut work) = work.split(count * points)?;
    let weights: &mut [f64] = cast_slice_mut(weights);
    regimes.probabilities(&mut work, x, weights)?;
    for regime in 0..count {
        let mut show = |point: usize, _, _, outlook: &Outlook| {
            let (earlier, weight) =
                (&weights[point * count..][..regime], weights[point * count + regime]);
            if weight > 0.0 {
                visit(point, 0, Role::Share { before: earlier.iter().sum(), weight }, outlook);
            }
        };
        match regimes.part(regime)? {
            Some(part) => of_plain(&part, &mut work, Of::Run, x, &mut show)?,
            None => {
                let (mean, scatter) = regimes.constant(regime);
                let outlook = Outlook::normal(mean, scatter * scatter);
                (0..points).for_each(|point| show(point, 0, Role::Whole, &outlook));
            }
        }
    }
    Ok(())
}

/// For an emulator whose predictions are normal, or normal once transformed.
fn of_plain(
    emulator: &Emulator<'_>,
    work: &mut Workspace<'_>,
    of: Of,
    x: &[f64],
    visit: Visit<'_>,
) -> Result<()> {
    let mut show = |point, outlook| visit(point, 0, Role::Whole, &outlook);
    match emulator.variant() {
        Variant::Gp(gp) => return gp.outlooks(work, of == Of::Run, x, &mut show),
        Variant::Sparse(sparse) => return sparse.outlooks(work, of == Of::Run, x, &mut show),
        _ => {}
    }
    let outputs = emulator.outputs();
    let length = x.len() / emulator.dim() * outputs;
    let (own, mut work) = work.split(2 * length)?;
    let (means, variances) = cast_slice_mut(own).split_at_mut(length);
    emulator.predict(&mut work, of, x, means, variances)?;
    for (cell, (&mean, &variance)) in means.iter().zip(&*variances).enumerate() {
        visit(cell / outputs, cell % outputs, Role::Whole, &Outlook::normal(mean, variance));
    }
    Ok(())
}
