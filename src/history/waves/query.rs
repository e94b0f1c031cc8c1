//! What the waves say of any points.

use super::jobs::with_alone;
use super::judge::{CHUNK, Implausibility, Measure};
use super::{Results, Stop, Study};
use crate::error::{Fact, check_columns, check_length};
use crate::real::check_finite;
use crate::target::Draws;
use crate::{Result, Workspace, ensure};

impl<'m> Results<'m> {
    /// Refuses points that are not whole and finite, or a result that is not one for each.
    pub(super) fn check_points(&self, x: &[f64], name: &'static str, length: usize) -> Result<()> {
        check_length(name, length, check_columns("x", x.len(), self.shape.dim)?)?;
        check_finite("x", x)
    }

    /// Refuses a position that is not below `count`.
    pub(super) fn check_index(name: &'static str, index: usize, count: usize) -> Result<()> {
        ensure!(
            index < count,
            Shape,
            "{} is {}, but the study has {}",
            name,
            Fact::Index(index),
            count
        );
        Ok(())
    }

    /// A measure of points of which some may be outside the priors, and so get `outside`.
    fn measure_any(
        &self,
        work: &mut Workspace<'_>,
        (measure, outside): (&Measure, f64),
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        for (x, out) in x.chunks(CHUNK * self.shape.dim).zip(out.chunks_mut(CHUNK)) {
            work.watch.check()?;
            self.measure(work, measure, x, out)?;
            let points = out.iter_mut().zip(x.chunks_exact(self.shape.dim));
            points.filter(|(_, x)| !self.allows(x)).for_each(|(out, _)| *out = outside);
        }
        Ok(())
    }

    /// The implausibility of each column of `x`, which is the largest in any wave, and 1 in `nroy`
    /// if it is not ruled out yet. Returns the number of those. Outside the priors it is +∞.
    pub fn screen(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        implausibility: &mut [f64],
        nroy: &mut [i32],
    ) -> Result<usize> {
        self.check_points(x, "implausibility", implausibility.len())?;
        check_length("nroy", nroy.len(), implausibility.len())?;
        let measure = Measure::Implausibility(self.rule(0.0, f64::INFINITY));
        self.measure_any(work, (&measure, f64::INFINITY), x, implausibility)?;
        for (nroy, &score) in nroy.iter_mut().zip(&*implausibility) {
            *nroy = (score <= self.options.cutoff).into();
        }
        Ok(nroy.iter().filter(|&&kept| kept == 1).count())
    }

    /// For each column of `x`, a column of each target's largest score in any wave.
    pub fn scores(&self, work: &mut Workspace<'_>, x: &[f64], scores: &mut [f64]) -> Result<()> {
        let (dim, width) = (self.shape.dim, self.shape.outputs);
        self.check_points(
            x,
            "the columns of scores",
            check_columns("scores", scores.len(), width)?,
        )?;
        let (found, mut work) = work.split(CHUNK)?;
        let found: &mut [f64] = bytemuck::cast_slice_mut(found);
        for (x, scores) in x.chunks(CHUNK * dim).zip(scores.chunks_mut(CHUNK * width)) {
            for output in 0..width {
                let (outputs, found) = (output..output + 1, &mut found[..x.len() / dim]);
                let rule = Implausibility { outputs, nth: 1, ..self.rule(0.0, f64::INFINITY) };
                self.measure_any(
                    &mut work,
                    (&Measure::Implausibility(rule), f64::INFINITY),
                    x,
                    found,
                )?;
                scores[output..]
                    .iter_mut()
                    .step_by(width)
                    .zip(found)
                    .for_each(|(to, from)| *to = *from);
            }
        }
        Ok(())
    }

    /// The probability that each column of `x` matches every target that has an emulator, by the
    /// latest of each, taken as independent.
    pub fn match_probability(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        p: &mut [f64],
    ) -> Result<()> {
        self.check_points(x, "p", p.len())?;
        self.measure_any(work, (&Measure::Chance, 0.0), x, p)
    }

    /// Draws from the priors within what is left, a column each; none if nothing is left.
    pub fn samples(&self) -> &'m [f64] {
        if self.stop() == Stop::Empty { &[] } else { self.parts.samples }
    }

    /// Fills the columns of `x` with new draws of that kind.
    pub fn sample(&self, work: &mut Workspace<'_>, seed: u64, x: &mut [f64]) -> Result<()> {
        check_columns("x", x.len(), self.shape.dim)?;
        ensure!(self.stop() != Stop::Empty, State, "every point has been ruled out");
        with_alone(work, self.shape, |work, alone| self.resample(work, alone, seed, x))
    }
}

/// The draws are [`Results::samples`].
impl Draws for Study<'_> {
    fn draws_shape(&self) -> (usize, usize) {
        (self.shape.dim, self.results().samples().len() / self.shape.dim)
    }

    fn write_draws(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.results().samples()[..out.len()]);
    }
}
