//! Reading a study. Part way through, the results are those of the whole batches so far.

use super::terms::Sums;
use super::{Method, Study};
use crate::error::{Fact, check_length, coded};
use crate::linalg::{TILE, padded};
use crate::posterior::{Estimate, student_multiplier};
use crate::{Result, ensure};

coded! {
    /// A result that each factor has.
    Statistic, "statistic" {
        /// Sobol': the share of the variance that learning the factor is expected to remove.
        FirstOrder = 1,
        /// Sobol': the share that is expected to remain after learning everything else.
        Total = 2,
        /// `E[f | xᵢ] − E[f]` at each value of [`Study::grid`].
        MainEffect = 3,
        /// Morris's μ: the mean change in the output for each unit of prior probability.
        MorrisMean = 4,
        /// μ*: the mean size of that change.
        MorrisSize = 5,
        /// σ: its standard deviation, which shows curvature or interaction.
        MorrisSd = 6,
    }
}

impl Statistic {
    /// The method that estimates it, and its place among a factor's statistics.
    fn place(self) -> (Method, usize) {
        match self {
            Self::FirstOrder => (Method::Sobol, 0),
            Self::Total => (Method::Sobol, 1),
            Self::MainEffect => (Method::MainEffects, 0),
            Self::MorrisMean => (Method::Morris, 0),
            Self::MorrisSize => (Method::Morris, 1),
            Self::MorrisSd => (Method::Morris, 2),
        }
    }
}

/// What a study says of one output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// Its mean under the priors.
    pub mean: f64,
    /// Its variance. If it varies by no more than rounding this is 0, and so is every index.
    pub variance: f64,
    /// The factor most worth learning: that with the largest first-order index, or μ*. There is
    /// none for a constant output, or in a study of main effects.
    pub best: Option<usize>,
    /// Whether its interval lies above 0 and above every other factor's.
    pub clear: bool,
}

impl Study<'_> {
    /// Writes a column of [`super::Shape::results`] estimates for each output.
    pub fn results(&self, statistic: Statistic, out: &mut [Estimate]) -> Result<()> {
        let (shape, (method, first)) = (self.shape, statistic.place());
        let own = method == shape.method;
        ensure!(own, Value, "statistic is {}, which is from another method", statistic as i64);
        check_length("results", out.len(), shape.results().saturating_mul(shape.outputs))?;
        let multiplier = self.multiplier()?;
        for (output, column) in out.chunks_exact_mut(shape.results()).enumerate() {
            for (index, out) in column.iter_mut().enumerate() {
                let (factor, place) = (index / shape.factor_runs(), index % shape.factor_runs());
                *out = self.estimate(output, factor, first + place, multiplier);
            }
        }
        Ok(())
    }

    /// The moments of an output, and the factor most worth learning for it.
    pub fn summary(&self, output: usize) -> Result<Summary> {
        let (shape, multiplier) = (self.shape, self.multiplier()?);
        let (exists, index) = (output < shape.outputs, Fact::Index(output));
        ensure!(exists, Shape, "output is {}, but there are {}", index, shape.outputs);
        let (mean, variance) = self.sums(output, 0).moments();
        let (mut best, mut leader, mut rival) = (None, Estimate::default(), 0.0_f64);
        if variance > 0.0 && shape.method != Method::MainEffects {
            let which = usize::from(shape.method == Method::Morris);
            for factor in 0..shape.factors() {
                let mut found = self.estimate(output, factor, which, multiplier);
                if found.value > leader.value {
                    (best, leader, found) = (Some(factor), found, leader);
                }
                rival = rival.max(found.upper);
            }
        }
        Ok(Summary { mean, variance, best, clear: leader.lower > rival })
    }

    /// The standard errors on each side of an interval, if there are results to read.
    fn multiplier(&self) -> Result<f64> {
        let rows = self.rows_done();
        ensure!(rows >= 2, State, "the study has no results yet: answer its requests first");
        // Only a write over answers that had been told could have let these in.
        let weight = self.parts.sums[0][0];
        let sound = weight > 1.0 && self.parts.sums.iter().all(|sums| sums[0].is_finite());
        ensure!(sound, Numerical, "the study's answers were overwritten after they were told");
        let freedom = (rows - 1).min(self.shape.resamples as u64);
        student_multiplier(self.parts.state[0].level, freedom as usize)
    }

    /// Resample 0 is the sample itself.
    fn sums(&self, output: usize, resample: usize) -> Sums<impl Fn(usize) -> f64> {
        let (shape, lane) = (self.shape, resample % TILE);
        let tile = &self.parts.sums[resample / TILE * padded(shape.terms())..];
        let own = &tile[1 + output * shape.output_terms()..];
        let of_term = move |term: usize| own[term][lane];
        Sums { weight: tile[0][lane], origin: self.parts.origin[output], of_term }
    }

    fn estimate(&self, output: usize, factor: usize, which: usize, multiplier: f64) -> Estimate {
        let (shape, sample) = (self.shape, self.sums(output, 0));
        if shape.method == Method::Sobol && sample.moments().1 == 0.0 {
            return Estimate::default();
        }
        let (value, mut squares, mut count) = (sample.statistic(shape, factor, which), 0.0, 0_u32);
        let resamples = (1..=shape.resamples).map(|resample| self.sums(output, resample));
        for resample in resamples.filter(|resample| resample.weight >= 2.0) {
            let gap = resample.statistic(shape, factor, which) - value;
            (squares, count) = (squares + gap * gap, count + 1);
        }
        let sampling_sd = libm::sqrt(squares / f64::from(count.max(1)));
        let place = (output * shape.factors() + factor) * shape.factor_statistics() + which;
        let [shift, sd] = self.parts.shifts[place];
        let (alone, both) = (multiplier * sampling_sd, multiplier * libm::hypot(sampling_sd, sd));
        Estimate {
            value,
            lower: value + (shift - both).min(-alone),
            upper: value + (shift + both).max(alone),
            sampling_sd,
            emulator_sd: libm::hypot(shift, sd),
        }
    }
}
