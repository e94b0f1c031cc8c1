//! The history of the waves, and whether to trust the posterior.

use super::{GpAbc, Point};
use crate::abc::likelihood::UNIT_DEPENDENT;
use crate::error::{check_columns, check_length, coded};
use crate::protocol::Ending;
use crate::real::check_finite;
use crate::{Result, Workspace, ensure};
use core::fmt;

/// With a larger error in the log-likelihood, the posterior is only a sketch.
const ROUGH: f64 = 0.4;
/// With a larger one still, it does not even say where the weight is.
const UNWEIGHED: f64 = 1.0;

coded! {
    /// What the draws are worth.
    Verdict, "verdict" {
        /// The waves have not ended.
        Running = 0,
        /// The emulator's error over the posterior is at most 0.4.
        Sound = 1,
        /// It is larger, so the draws are only a sketch.
        Rough = 2,
        /// There are no draws, since no point had a likelihood above zero.
        Empty = 3,
    }
}

/// One wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// Its new points.
    pub points: usize,
    /// Those whose estimated likelihood is zero.
    pub zeros: usize,
    /// The points that trained its emulator, all of which the earlier waves have left.
    pub trained: usize,
    /// The log-likelihood below which it finds a point hopeless; −∞ until a point has one.
    pub threshold: f64,
    /// The prior probability of what it and the earlier waves leave.
    pub volume: f64,
    /// The root mean square of its emulator's leave-one-out errors, noise included.
    pub left_out_error: f64,
    /// The standard deviation of one point's estimate, over the posterior.
    pub noise: f64,
    /// That of the emulator's error in the log-likelihood; +∞ if it has no emulator.
    pub error: f64,
}

/// Where a run has got to. It displays as plain sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// `Complete` if the accuracy was reached or every point that is left has been run, and
    /// `Budget` if the waves ran out first. Both have draws.
    pub ending: Ending,
    /// What the draws are worth.
    pub verdict: Verdict,
    /// The waves that have been emulated.
    pub waves: usize,
    /// Their points.
    pub points: usize,
    /// Simulations in whole batches, failures included.
    pub simulations: u64,
    /// Simulations that failed.
    pub failed: u64,
    /// Whether a summary is constant at only some of the points near the data. A synthetic
    /// likelihood's posterior then depends on that summary's units.
    pub depends_on_units: bool,
    /// The draws held.
    pub draws: usize,
    /// The last wave's [`Wave::volume`].
    pub volume: f64,
    /// Its [`Wave::noise`].
    pub noise: f64,
    /// Its [`Wave::error`].
    pub error: f64,
}

impl Report {
    /// Whether the sentences hold anything that a user should be shown unasked.
    pub fn warns(&self) -> bool {
        self.verdict != Verdict::Sound || self.failed > 0 || self.depends_on_units
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { waves, simulations, failed, volume, noise, error, .. } = *self;
        f.write_str(match self.verdict {
            Verdict::Running => "Still running",
            Verdict::Sound => "Sound",
            Verdict::Rough => "Not accurate",
            Verdict::Empty => "No posterior",
        })?;
        write!(f, " after wave {waves} and {simulations} simulations")?;
        match self.verdict {
            Verdict::Empty if self.ending == Ending::Failed => {
                return write!(f, ": they all failed.");
            }
            Verdict::Empty => f.write_str(
                ": no point has a likelihood above zero. Check the observation, or use more \
                 replicates or a wider tolerance.",
            ),
            _ if waves == 0 => f.write_str("."),
            _ if error == f64::INFINITY => f.write_str(
                ": too few points have a likelihood above zero to emulate it. Use more points or \
                 replicates, or a wider tolerance.",
            ),
            _ => write!(
                f,
                ": {volume:.1e} of the prior is left. Over the posterior, the emulated \
                 log-likelihood has an error of {error:.2}, and one point's estimate of {noise:.2}."
            ),
        }?;
        if self.verdict == Verdict::Rough && error.is_finite() {
            f.write_str(if error > UNWEIGHED {
                " Modes may be missing or wrongly weighted."
            } else {
                ""
            })?;
            write!(f, " Use more {}.", if noise > 1.0 { "replicates" } else { "waves or points" })?;
        }
        if failed > 0 {
            write!(f, " {failed} simulations failed, and count as rejections.")?;
        }
        f.write_str(if self.depends_on_units { UNIT_DEPENDENT } else { "" })
    }
}

impl GpAbc<'_> {
    /// Where it has got to.
    pub fn report(&self) -> Result<Report> {
        let (waves, ending) = (self.parts.plan[0].assessed as usize, self.ending());
        let last = (waves > 0).then(|| self.wave(waves)).transpose()?;
        let [volume, noise, error] =
            last.map_or([1.0, 0.0, f64::INFINITY], |last| [last.volume, last.noise, last.error]);
        let verdict = match ending {
            Ending::Running => Verdict::Running,
            Ending::Complete | Ending::Budget if error <= ROUGH => Verdict::Sound,
            Ending::Complete | Ending::Budget => Verdict::Rough,
            _ => Verdict::Empty,
        };
        Ok(Report {
            ending,
            verdict,
            waves,
            points: self.points().count(),
            simulations: self.relay.run_batch[0].runs,
            failed: self.relay.comparison[0].failed,
            depends_on_units: self.relay.comparison[0].depends_on_units(),
            draws: self.draws().len() / self.shape.parameters,
            volume,
            noise,
            error,
        })
    }

    /// A wave that has been emulated, counted from 1.
    pub fn wave(&self, wave: usize) -> Result<Wave> {
        let (study, waves) = (self.study.results(), self.parts.plan[0].assessed as usize);
        ensure!((1..=waves).contains(&wave), Value, "wave {} has not been emulated", wave);
        let (record, check) = (study.wave(wave)?, study.check(wave, 0)?);
        let (fitness, own) =
            (self.parts.fitness[wave - 1], self.points().filter(|at| at.0 == wave));
        Ok(Wave {
            points: record.runs,
            zeros: own.filter(|(.., point)| point.log_likelihood == f64::NEG_INFINITY).count(),
            trained: check.points,
            threshold: if fitness.threshold > f64::MIN {
                fitness.threshold
            } else {
                f64::NEG_INFINITY
            },
            volume: record.volume,
            left_out_error: check.error,
            noise: fitness.noise,
            error: fitness.error,
        })
    }

    /// Each point of those waves: its wave, its parameters, and what its runs gave.
    pub fn points(&self) -> impl Iterator<Item = (usize, &[f64], Point)> {
        let runs = self.study.results().runs().zip(&*self.parts.estimates);
        let points = runs.map(|(run, &point)| (run.wave, run.x, point));
        points.take_while(|&(wave, ..)| wave as u64 <= self.parts.plan[0].assessed)
    }

    /// The emulated log-likelihood that is sampled, at each column of `x`. It is −∞ where a wave or
    /// the prior rules a point out. For a kernel it is right only up to a constant.
    pub fn log_likelihood(
        &self,
        work: &mut Workspace<'_>,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let (study, dim) = (self.study.results(), self.shape.parameters);
        check_length("log_likelihood", out.len(), check_columns("x", x.len(), dim)?)?;
        check_finite("x", x)?;
        let wave = self.parts.plan[0].assessed as usize;
        ensure!(
            wave > 0 && wave == study.waves().len(),
            State,
            "no wave has been emulated; ask first"
        );
        work.require(self.shape.scratch_words())?;
        let (fitness, drop) = (self.parts.fitness[wave - 1], self.parts.plan[0].drop);
        // The power leaves the best log-likelihood where it is.
        let origin = fitness.threshold + (1.0 - fitness.power) * drop;
        out.fill(f64::NEG_INFINITY);
        study.heights(work, (x, false), &mut |point, height| {
            if study.allows(&x[point * dim..][..dim]) {
                out[point] = origin + height.log_likelihood(fitness.power, fitness.least_survival);
            }
        })
    }
}
