//! Predictions and draws of the mixture.

use super::classifier::probit;
use super::mixture::{self, Component, KNOTS};
use super::{Record, Regimes, Shape};
use crate::emulator::latent::Normal;
use crate::emulator::outputs::{check_draws, check_results, each::draw_batch};
use crate::emulator::{LeftOut, Of, Surrogate};
use crate::error::check_length;
use crate::linalg::TILE;
use crate::math::normal;
use crate::memory::layout;
use crate::real::{check_finite, check_option};
use crate::rng::{Purpose, Stream};
use crate::{Result, Workspace, ensure};
use core::fmt;
use core::ops::Range;

/// The points that the parts are given at a time.
const CHUNK: usize = 8 * TILE;

layout! {
    struct Scratch(shape: Shape) {
        components: Component = [CHUNK, shape.regimes],
        first: f64 = [CHUNK],
        second: f64 = [CHUNK],
        /// One regime's leave-one-out results.
        left_out: f64 = [4, shape.runs],
    }
}

/// The scratch that is needed on top of the parts' own.
pub(super) const fn words(shape: Shape) -> usize {
    Workspace::padded(Scratch::words(shape))
}

/// What a call needs of each regime.
#[derive(Clone, Copy)]
enum Ask<'a> {
    Weights,
    Means,
    Moments(Of),
    Quantiles(Of),
    Scores(&'a [f64]),
    /// Moments and scores at the training runs, with the weights that leave each run out.
    LeftOut,
}

impl Record {
    /// A constant regime, with the score of `y`.
    fn component(&self, ask: Ask<'_>, y: f64) -> Component {
        let exact = matches!(ask, Ask::Moments(Of::Function) | Ask::Quantiles(Of::Function));
        let (mean, sd) = (self.mean, if exact { 0.0 } else { self.scatter() });
        let (moments, quantiles) =
            (Normal { mean, variance: sd * sd }, KNOTS.map(|z| mean + z * sd));
        Component { weight: 0.0, moments, score: (y - mean) / sd, quantiles }
    }
}

/// A uniform number that depends only on the point, so that scores are repeatable.
fn share_at(point: &[f64]) -> f64 {
    let mix = |key: u64, x: &f64| Stream::keyed(key, Purpose::Atom, 0).word() ^ (x + 0.0).to_bits();
    Stream::keyed(point.iter().fold(0, mix), Purpose::Atom, 0).uniform()
}

impl Regimes<'_> {
    /// The probability of each regime at each point: a column for each point, in order of label.
    pub fn probabilities(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let regimes = self.shape.regimes;
        check_length("probabilities", out.len(), check_results(self, x, &[])? * regimes)?;
        self.each_point(work, Ask::Weights, x, &[], |point, components| {
            let column = out[point * regimes..].iter_mut();
            column.zip(components).for_each(|(p, component)| *p = component.weight);
        })
    }

    /// Checks the call, and then shows `visit` the regimes at each point.
    fn each_point(
        &self,
        work: &mut Workspace<'_>,
        ask: Ask<'_>,
        x: &[f64],
        results: &[(&'static str, usize)],
        mut visit: impl FnMut(usize, &mut [Component]),
    ) -> Result<()> {
        let Shape { dim, regimes, .. } = self.shape;
        let count = check_results(self, x, results)?;
        work.require(self.scratch_words())?;
        let (scratch, mut work) = work.split(Scratch::words(self.shape))?;
        let mut scratch = Scratch::carve(scratch, self.shape);
        for (start, x) in (0..count).step_by(CHUNK).zip(x.chunks(CHUNK * dim)) {
            let points = start..count.min(start + CHUNK);
            for regime in 0..regimes {
                self.ask_regime(&mut work, &mut scratch, (ask, regime), (x, points.clone()))?;
            }
            self.weigh(&mut work, &mut scratch, ask, (x, points.clone()))?;
            let columns = scratch.components.chunks_exact_mut(regimes);
            points.zip(columns).for_each(|(point, components)| visit(point, components));
        }
        Ok(())
    }

    /// Each switch takes its share of what the earlier ones left.
    fn weigh(
        &self,
        work: &mut Workspace<'_>,
        scratch: &mut Scratch<'_>,
        ask: Ask<'_>,
        (x, points): (&[f64], Range<usize>),
    ) -> Result<()> {
        let (Shape { regimes, runs, .. }, count) = (self.shape, points.len());
        let (z, variance) = (&mut scratch.first[..count], &mut scratch.second[..count]);
        scratch.components.iter_mut().step_by(regimes).take(count).for_each(|c| c.weight = 1.0);
        for regime in 0..regimes - 1 {
            if matches!(ask, Ask::LeftOut) {
                z.copy_from_slice(&self.own.left_out[regime * runs..][points.clone()]);
            } else {
                self.switch(regime)?.predict(work, Of::Function, x, z, variance)?;
                for (z, &variance) in z.iter_mut().zip(&*variance) {
                    *z = probit(Normal { mean: *z, variance });
                }
            }
            for (components, &z) in scratch.components.chunks_exact_mut(regimes).zip(&*z) {
                let (left, tail) = (components[regime].weight, normal::cdf(-z.abs()));
                let shares = if z > 0.0 { [1.0 - tail, tail] } else { [tail, 1.0 - tail] };
                components[regime].weight = left * shares[0];
                components[regime + 1].weight = left * shares[1];
            }
        }
        Ok(())
    }

    fn ask_regime(
        &self,
        work: &mut Workspace<'_>,
        scratch: &mut Scratch<'_>,
        (ask, regime): (Ask<'_>, usize),
        (x, points): (&[f64], Range<usize>),
    ) -> Result<()> {
        let (first, second) =
            (&mut scratch.first[..points.len()], &mut scratch.second[..points.len()]);
        let y = match ask {
            Ask::Weights => return Ok(()),
            Ask::Scores(y) => &y[points],
            Ask::LeftOut => &self.own.y[points],
            _ => &[],
        };
        let mut set = |values: &[f64], set: &dyn Fn(&mut Component, f64)| {
            let row = scratch.components[regime..].iter_mut().step_by(self.shape.regimes);
            row.zip(values).for_each(|(component, &value)| set(component, value));
        };
        let Some(part) = self.part(regime)? else {
            let record = self.own.records[regime];
            set(if y.is_empty() { first } else { y }, &|c, y| *c = record.component(ask, y));
            return Ok(());
        };
        if !y.is_empty() {
            part.normal_scores(work, x, y, first)?;
            set(first, &|c, score| c.score = score);
        }
        match ask {
            Ask::Weights | Ask::Scores(_) => return Ok(()),
            Ask::Quantiles(of) => {
                return KNOTS.into_iter().enumerate().try_for_each(|(knot, z)| {
                    part.quantile(work, of, normal::cdf(z), x, first)?;
                    set(first, &|c, quantile| c.quantiles[knot] = quantile);
                    Ok(())
                });
            }
            Ask::Means => part.mean(work, x, first).map(|()| second.fill(0.0)),
            Ask::Moments(of) => part.predict(work, of, x, first, second),
            Ask::LeftOut => part.predict(work, Of::Run, x, first, second),
        }?;
        set(first, &|c, mean| c.moments.mean = mean);
        set(second, &|c, variance| c.moments.variance = variance);
        Ok(())
    }

    /// Writes what each regime's emulator predicts of its own runs, each from the others.
    fn leave_out_within(&self, work: &mut Workspace<'_>, out: &mut LeftOut<'_>) -> Result<()> {
        let (scratch, mut work) = work.split(Scratch::words(self.shape))?;
        let (memory, runs) = (Scratch::carve(scratch, self.shape).left_out, self.shape.runs);
        for regime in 0..self.shape.regimes {
            let Some(part) = self.part(regime)?.filter(|part| part.runs() > 1) else { continue };
            ensure!(part.runs() <= runs, State, "a regime has more runs than the whole emulator");
            let mut rows = memory.chunks_exact_mut(part.runs());
            let [observed, mean, variance, scores] =
                [(); 4].map(|()| rows.next().unwrap_or_default());
            part.leave_one_out(&mut work, LeftOut { observed, mean, variance, scores })?;
            let members = (0..runs).filter(|&run| self.own.regime[run] as usize == regime);
            for (run, place) in members.zip(0..part.runs()) {
                (out.mean[run], out.variance[run]) = (mean[place], variance[place]);
                out.scores[run] = scores[place];
            }
        }
        Ok(())
    }

    fn draw_regime(
        &self,
        work: &mut Workspace<'_>,
        (regime, x): (usize, &[f64]),
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        draws.fill(self.own.records[regime].mean);
        self.part(regime)?.map_or(Ok(()), |part| part.draw(work, x, stream, draws))
    }
}

impl Surrogate for Regimes<'_> {
    fn dim(&self) -> usize {
        self.shape.dim
    }

    fn runs(&self) -> usize {
        self.shape.runs
    }

    fn range(&self) -> (&[f64], &[f64]) {
        (self.own.lower, self.own.upper)
    }

    fn summary(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        self.describe(out)
    }

    fn scratch_words(&self) -> usize {
        words(self.shape) + self.parts.most(|part| part.scratch_words())
    }

    fn joint_words(&self, points: usize) -> usize {
        Workspace::padded(points.saturating_mul(2 * draw_batch(points)))
            .saturating_add(self.parts.most(|part| part.joint_words(points)))
    }

    fn mean(&self, work: &mut Workspace<'_>, x: &[f64], mean: &mut [f64]) -> Result<()> {
        self.each_point(work, Ask::Means, x, &[("mean", mean.len())], |point, components| {
            mean[point] = mixture::moments(components).mean;
        })
    }

    fn predict(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        x: &[f64],
        mean: &mut [f64],
        variance: &mut [f64],
    ) -> Result<()> {
        let results = [("mean", mean.len()), ("variance", variance.len())];
        self.each_point(work, Ask::Moments(of), x, &results, |point, components| {
            Normal { mean: mean[point], variance: variance[point] } = mixture::moments(components);
        })
    }

    fn quantile(
        &self,
        work: &mut Workspace<'_>,
        of: Of,
        p: f64,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        check_option("p", p, p > 0.0 && p < 1.0, "inside (0, 1)")?;
        self.each_point(work, Ask::Quantiles(of), x, &[("the result", out.len())], |point, all| {
            out[point] = mixture::quantile(all, p);
        })
    }

    /// An output on an atom has a range of scores. One is picked at random, keyed by the point.
    fn normal_scores(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        y: &[f64],
        scores: &mut [f64],
    ) -> Result<()> {
        check_finite("y", y)?;
        let (results, dim) = ([("y", y.len()), ("scores", scores.len())], self.shape.dim);
        self.each_point(work, Ask::Scores(y), x, &results, |point, components| {
            scores[point] = mixture::score(components, share_at(&x[point * dim..][..dim]));
        })
    }

    /// Each draw has its own boundaries, and its own function in each regime.
    fn draw(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        stream: &mut Stream,
        draws: &mut [f64],
    ) -> Result<()> {
        let points = check_draws(self, work, x, draws)?;
        let (batch, last) = (points * draw_batch(points), self.shape.regimes - 1);
        let (own, mut work) = work.split(2 * batch)?;
        let (latent, values) = bytemuck::cast_slice_mut::<u64, f64>(own).split_at_mut(batch);
        self.draw_regime(&mut work, (last, x), stream, draws)?;
        for regime in (0..last).rev() {
            for draws in draws.chunks_mut(batch) {
                let (latent, values) = (&mut latent[..draws.len()], &mut values[..draws.len()]);
                self.switch(regime)?.draw(&mut work, x, stream, latent)?;
                stream.normals(work.level, values);
                latent.iter_mut().zip(&*values).for_each(|(latent, noise)| *latent += noise);
                self.draw_regime(&mut work, (regime, x), stream, values)?;
                for ((draw, &latent), &value) in draws.iter_mut().zip(&*latent).zip(&*values) {
                    *draw = if latent > 0.0 { value } else { *draw };
                }
            }
        }
        Ok(())
    }

    /// Each run is left out of the classifier too. A regime of one run is then unknown.
    fn leave_one_out(&self, work: &mut Workspace<'_>, mut out: LeftOut<'_>) -> Result<()> {
        let Shape { dim, runs, .. } = self.shape;
        out.check(runs)?;
        work.require(self.scratch_words())?;
        self.leave_out_within(work, &mut out)?;
        out.observed.copy_from_slice(self.own.y);
        self.each_point(work, Ask::LeftOut, self.own.x, &[], |run, components| {
            let regime = (self.own.regime[run] as usize).min(components.len() - 1);
            let (record, own) = (self.own.records[regime], &mut components[regime]);
            if record.runs == 1 {
                components.iter_mut().for_each(|c| c.weight += f64::MIN_POSITIVE);
                components[regime].weight = 0.0;
                let total: f64 = components.iter().map(|c| c.weight).sum();
                components.iter_mut().for_each(|c| c.weight /= total);
            } else if record.varies != 0 {
                own.moments = Normal { mean: out.mean[run], variance: out.variance[run] };
                own.score = out.scores[run];
            }
            Normal { mean: out.mean[run], variance: out.variance[run] } =
                mixture::moments(components);
            out.scores[run] = mixture::score(components, share_at(&self.own.x[run * dim..][..dim]));
        })
    }
}
