//! How well a wave's emulator stands for the log-likelihood, where the posterior is.

use super::block::Fitness;
use super::{GpAbc, Point};
use crate::abc::likelihood::Estimator;
use crate::history::{self, Height, LeftOut};
use crate::math::solve_increasing;
use crate::{Result, Workspace};
use libm::{exp, sqrt};

/// The range of the power, and the variance of its prior about 1.
const POWERS: (f64, f64) = (0.4, 2.5);
const POWER_VARIANCE: f64 = 0.1;

/// A weighted mean and its variance, from weights that are given as logarithms.
struct Average {
    top: f64,
    /// The sums of `w`, `wx` and `wx²`, and then the same with `w²`.
    sums: [[f64; 3]; 2],
}

impl Average {
    const EMPTY: Self = Self { top: f64::MIN, sums: [[0.0; 3]; 2] };

    fn of(terms: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut average = Self::EMPTY;
        terms.for_each(|(log_weight, x)| average.add(log_weight, x));
        average
    }

    fn add(&mut self, log_weight: f64, x: f64) {
        let top = self.top.max(log_weight);
        let [old, new] = [self.top, log_weight].map(|log| exp(log - top));
        if new > 0.0 {
            for (sums, (old, new)) in self.sums.iter_mut().zip([(old, new), (old * old, new * new)])
            {
                let terms = [new, new * x, new * x * x];
                *sums = core::array::from_fn(|index| old * sums[index] + terms[index]);
            }
        }
        self.top = top;
    }

    fn mean(&self) -> f64 {
        self.sums[0][1] / self.sums[0][0]
    }

    fn spread(&self) -> f64 {
        self.sums[0][2] / self.sums[0][0] - self.mean() * self.mean()
    }

    fn variance_of_mean(&self) -> f64 {
        let ([total, ..], [ones, first, second], mean) = (self.sums[0], self.sums[1], self.mean());
        ((second - 2.0 * mean * first + mean * mean * ones) / (total * total)).max(0.0)
    }
}

impl GpAbc<'_> {
    /// Also samples the posterior, and says whether there is one.
    pub(super) fn assess(
        &mut self,
        work: &mut Workspace<'_>,
        wave: usize,
    ) -> Result<(Fitness, bool)> {
        let (study, points) = (self.study.results(), &self.parts.estimates[..self.estimated()]);
        let mut least = 1.0_f64;
        study.heights(work, (study.inputs(), false), &mut |point, height| {
            if points[point].smoothed.is_finite() {
                least = least.min(height.survival);
            }
        })?;
        let (left_out, least_survival) = (study.left_out(wave, 0)?, 0.5 * least);
        let pairs = left_out.iter().map(|left| (left, points[left.run as usize]));
        let power = match self.shape.replication.estimator {
            Estimator::Synthetic => 1.0,
            _ => calibrate(pairs.clone()),
        };

        let threshold = study.goals()[0].lower;
        let fitness =
            Fitness { threshold, power, least_survival, error: f64::INFINITY, noise: 0.0 };
        let density = |height: Height| height.log_likelihood(power, least_survival);
        if !points.iter().any(|point| point.log_likelihood.is_finite())
            || study.samples().is_empty()
            || !study.sample_peak(work, &density, self.parts.posterior)?
        {
            return Ok((fitness, false));
        }

        let (mut doubt, mut hope, mut level) = (Average::EMPTY, Average::EMPTY, Average::EMPTY);
        let mut zeros = Average::EMPTY;
        study.heights(work, (self.parts.posterior, true), &mut |_, height| {
            doubt.add(0.0, height.sd * height.sd);
            level.add(0.0, height.median);
            zeros.add(0.0, 1.0 - height.survival);
        })?;
        // Optimistic weights count a peak elsewhere that the emulator cannot exclude.
        study.heights(work, (study.samples(), true), &mut |_, height| {
            hope.add(density(height) + power * height.sd, height.sd * height.sd);
        })?;
        // Every point as high as the posterior's typical one counts in full.
        let weight = |left: &LeftOut| power * left.predicted.min(level.mean());
        let weighted = |value: fn(&LeftOut, Point) -> f64| {
            Average::of(pairs.clone().map(|(left, point)| (weight(left), value(left, point))))
        };
        // What the left-out errors show beyond the estimates' own noise, and beyond chance.
        let excess = weighted(|left, point| {
            (left.observed - left.predicted) * (left.observed - left.predicted) - point.variance
        });
        let misfit = (excess.mean() - 2.0 * sqrt(excess.variance_of_mean())).max(0.0);
        let misfit = if self.shape.replication.replicates > 1 { misfit } else { 0.0 };
        // The noise varies, so the emulator's variances are rescaled to its errors near the peak.
        let check = study.check(wave, 0)?;
        let scale =
            weighted(|left, _| left.score * left.score).mean() * check.widening * check.widening;
        let error = match check.verdict {
            history::Verdict::Constant => 0.0,
            verdict if verdict.is_used() => {
                power * sqrt((scale * doubt.mean().max(hope.mean())).max(misfit))
            }
            _ => f64::INFINITY,
        };
        // The classifier's error, as if it had a slope and a curvature in each parameter.
        let terms = (2 * self.shape.parameters + 1) as f64;
        let error = libm::hypot(error, sqrt(terms * zeros.mean() / check.points.max(1) as f64));
        let error = error.max(self.doubt_of_modes(work, power)?);
        let noise = sqrt(weighted(|_, point| point.variance).mean().max(0.0));
        Ok((Fitness { error, noise, ..fitness }, true))
    }
}

/// The logarithm of a kernel's mean is biased, and more so the lower it is, but the mean is not.
/// So the heights are scaled until, left out, they weigh the points as those means do.
fn calibrate<'a>(pairs: impl Iterator<Item = (&'a LeftOut, Point)> + Clone) -> f64 {
    let seen =
        Average::of(pairs.clone().map(|(left, point)| (point.log_likelihood, left.predicted)));
    let expected = |power: f64| {
        Average::of(pairs.clone().map(|(left, _)| (power * left.predicted, left.predicted)))
    };
    if seen.mean().is_nan() {
        return 1.0;
    }
    let power = solve_increasing(POWERS, 1.0, |power| {
        let expected = expected(power);
        (expected.mean() - seen.mean(), expected.spread())
    });
    let model = expected(power);
    let share = |log_weight: f64, all: &Average| exp(log_weight - all.top) / all.sums[0][0];
    let scores = pairs.clone().map(|(left, point)| {
        let residual = share(point.log_likelihood, &seen) - share(power * left.predicted, &model);
        residual * (left.predicted - model.mean()) / model.spread()
    });
    let variance = scores.map(|score| score * score).sum::<f64>();
    let trust = POWER_VARIANCE / (POWER_VARIANCE + variance);
    if trust.is_nan() { 1.0 } else { 1.0 + trust * (power - 1.0) }
}
