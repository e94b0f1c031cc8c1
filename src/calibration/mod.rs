//! Calibration: the likelihood of observations through an emulator, and posterior predictions.
//!
//! An observation is a run of the simulator plus a normal error and a normal discrepancy. The run
//! is unknown, so it is integrated out over the emulator's predictive distribution.

mod field;
mod gradient;
mod predict;
mod skewed;
mod source;
mod term;

pub use predict::{Prediction, Verdict};
pub use source::Source;

use crate::emulator::Of;
use crate::error::{Fact, check_columns, check_length};
use crate::history::Goal;
use crate::math::log_add;
use crate::protocol::{AskTell, Outcome, Task};
use crate::real::check_finite;
use crate::target::Draws;
use crate::{ErrorKind, Result, Workspace, ensure};
use source::Role;

/// The likelihood of a simulator's inputs, given observations of its outputs.
#[derive(Clone, Copy)]
pub struct Likelihood<'m> {
    source: Source<'m>,
    goals: &'m [Goal],
}

impl Source<'_> {
    /// Scratch for every call of a [`Likelihood`], with predictions from up to this many draws.
    pub fn scratch_words(&self, draws: usize) -> usize {
        let terms = Workspace::padded(self.chunk() * self.outputs());
        let field = self.field().map_or(0, |field| field::words(&field, self.chunk()));
        let likelihood = gradient::words(self.dim()) + terms.max(field);
        likelihood.max(predict::words(self.outputs(), draws)).saturating_add(self.own_words())
    }
}

impl<'m> Likelihood<'m> {
    /// There is a goal for each output. One that is missing is [`Goal::NONE`], or has NaN limits.
    pub fn new(source: Source<'m>, goals: &'m [Goal]) -> Result<Self> {
        let (given, outputs) = (goals.len(), source.outputs());
        let template = "there are {} observations, but {} outputs";
        ensure!(given == outputs, Shape, template, given, outputs);
        let this = Self { source, goals };
        (0..outputs).try_for_each(|output| this.goal(output).check())?;
        let observed = (0..outputs).any(|output| this.goal(output).is_set());
        ensure!(observed, Value, "no output has an observation");
        let emulated = (0..outputs).any(|output| this.counts(output));
        ensure!(emulated, State, "no wave has a valid emulator of an output that is observed");
        if let Source::Study(study) = source {
            for output in (0..outputs).filter(|&output| study.emulates(output)) {
                ensure!(
                    this.goal(output) == study.goals()[output] || !study.is_squeezed(output),
                    Value,
                    "output {} has so vast a range that the study emulates it only for its own \
                     target: keep that target, or adopt the runs in a study with the new one",
                    Fact::Index(output)
                );
            }
        }
        Ok(this)
    }

    /// What it predicts with.
    pub fn source(&self) -> Source<'m> {
        self.source
    }

    fn goal(&self, output: usize) -> Goal {
        let goal = self.goals[output];
        if goal.lower.is_nan() && goal.upper.is_nan() { Goal::NONE } else { goal }
    }

    /// Whether this output has a term in the likelihood.
    fn counts(&self, output: usize) -> bool {
        self.goal(output).is_set() && self.source.emulates(output)
    }

    /// Checks the points and scratch of a call that writes `width` values for each.
    fn check(&self, work: &mut Workspace<'_>, x: &[f64], width: usize, out: &[f64]) -> Result<()> {
        let points = check_columns("x", x.len(), self.source.dim())?;
        check_length("the result", out.len(), points.saturating_mul(width))?;
        check_finite("x", x)?;
        work.require(self.source.scratch_words(0))
    }

    /// The log-likelihood of each column of `x`. Outside a study's priors it is −∞.
    pub fn evaluate(&self, work: &mut Workspace<'_>, x: &[f64], out: &mut [f64]) -> Result<()> {
        self.check(work, x, 1, out)?;
        self.sum(work, x, out)
    }

    fn sum(&self, work: &mut Workspace<'_>, x: &[f64], out: &mut [f64]) -> Result<()> {
        let (dim, outputs, chunk) = (self.source.dim(), self.goals.len(), self.source.chunk());
        out.fill(0.0);
        let field = self.source.field();
        if let Some(field) = &field {
            self.add_field(work, field, x, out)?;
        }
        let wanted = |output| self.counts(output) && !(field.is_some() && self.is_value(output));
        if !(0..outputs).any(wanted) {
            return Ok(());
        }
        let (terms, mut work) = work.split(chunk * outputs)?;
        let terms: &mut [f64] = bytemuck::cast_slice_mut(terms);
        for (x, out) in x.chunks(chunk * dim).zip(out.chunks_mut(chunk)) {
            work.watch.check()?;
            let count = out.len();
            terms[..count * outputs].fill(f64::NEG_INFINITY);
            self.source.each(
                &mut work,
                Of::Run,
                &wanted,
                x,
                &mut |point, output, role, outlook| {
                    let (sum, goal) = (&mut terms[output * count + point], &self.goals[output]);
                    let term = term::weigh(outlook, goal).log;
                    *sum = match role {
                        Role::Whole => term,
                        Role::Share { weight, .. } => log_add(*sum, libm::log(weight) + term),
                        Role::Cap => sum.min(term),
                    };
                },
            )?;
            for output in (0..outputs).filter(|&output| wanted(output)) {
                out.iter_mut().zip(&terms[output * count..]).for_each(|(sum, term)| *sum += term);
            }
        }
        Ok(())
    }

    fn is_value(&self, output: usize) -> bool {
        self.goals[output].lower == self.goals[output].upper
    }

    /// Writes what a sampler's request asks for. A point that is too remote to be predicted is a
    /// failed run.
    pub fn answer(
        &self,
        work: &mut Workspace<'_>,
        task: Task,
        x: &[f64],
        out: &mut [f64],
    ) -> Result<()> {
        let dim = self.source.dim();
        let asks = matches!(task, Task::LogLikelihood | Task::Gradient);
        ensure!(asks, State, "the sampler does not ask for a log-likelihood");
        let width = if task == Task::Gradient { dim + 1 } else { 1 };
        let mut call = |x: &[f64], out: &mut [f64]| match width {
            1 => self.evaluate(work, x, out),
            _ => self.with_gradient(work, x, out),
        };
        let is_remote = |result: &Result<()>| result.is_err_and(|e| e.kind() == ErrorKind::Value);
        let whole = call(x, out);
        if !is_remote(&whole) {
            return whole;
        }
        for (x, out) in x.chunks_exact(dim).zip(out.chunks_exact_mut(width)) {
            let alone = call(x, out);
            if is_remote(&alone) { out.fill(f64::NAN) } else { alone? }
        }
        Ok(())
    }

    /// Answers up to this many of a sampler's requests, and says whether it has ended. The scratch
    /// must be enough for either of the two. After an interruption, a second call goes on.
    pub fn drive(
        &self,
        work: &mut Workspace<'_>,
        sampler: &mut (impl AskTell<f64> + Draws),
        requests: usize,
    ) -> Result<bool> {
        let (priors, dim) = (sampler.draws_shape().0, self.source.dim());
        let template = "there are {} priors, but the emulator has {} inputs";
        ensure!(priors == dim, Shape, template, priors, dim);
        for _ in 0..requests {
            work.watch.check()?;
            let Some(request) = sampler.ask(work)? else { return Ok(true) };
            let (ticket, n) = (request.ticket, request.n);
            self.answer(work, request.task, request.input, request.output)?;
            sampler.tell(work, ticket, 0, n, Outcome::Ok)?;
        }
        Ok(sampler.ask(work)?.is_none())
    }
}
