//! History matching in waves: design, run, emulate, validate, rule out and propose again.
//!
//! A [`Study`] asks for one wave of runs at a time. It keeps every run, every wave's emulators, and
//! a uniform sample of the inputs that no wave has ruled out. [`Results`] reads all of that.

mod advance;
mod audit;
mod block;
mod choose;
mod climb;
mod conflict;
mod crash;
mod entropy;
mod fit;
mod goal;
mod grid;
mod jobs;
mod judge;
mod lens;
mod options;
mod outlook;
mod peaks;
mod query;
mod region;
mod report;
mod revise;
mod runs;
mod shape;
mod squeeze;
mod validate;

pub use block::LeftOut;
pub(crate) use climb::Height;
pub use conflict::Conflict;
pub use goal::Goal;
pub use jobs::{Job, Workers};
pub use options::{Design, Options, Scoring};
pub(crate) use peaks::Peak;
pub use report::{Stop, Summary, Wave};
pub use runs::Run;
pub use shape::Shape;
pub use validate::{Check, Verdict};

use crate::design::{Prior, check_priors, parameters, sobol_through};
use crate::dist::Dist;
use crate::error::check_length;
use crate::memory::Object;
use crate::rng::{Purpose, Stream};
use crate::target;
use crate::{Result, ensure};
use block::{Parts, Reading};

/// A history-matching study in the caller's block.
pub struct Study<'m> {
    shape: Shape,
    options: Options,
    block: &'m mut [u64],
}

/// A read-only view of a study, which threads can share.
#[derive(Clone, Copy)]
pub struct Results<'m> {
    shape: Shape,
    options: Options,
    parts: Reading<'m, f64>,
    /// The first wave that does not apply.
    next: usize,
}

/// What a wave draws random numbers for.
#[derive(Clone, Copy)]
enum Draw {
    Prior,
    Design,
    Training,
    Region,
    Predicted,
}

impl<'m> Study<'m> {
    /// Starts a study with `priors`, one for each input, and a goal for each output.
    pub fn init(
        block: &'m mut [u64],
        shape: Shape,
        options: &Options,
        priors: &[impl Prior],
        goals: &[Goal],
    ) -> Result<Self> {
        options.stored().checked(shape.check()?, options.seed)?;
        check_length("priors", parameters(priors), shape.dim)?;
        check_priors(priors)?;
        check_length("targets", goals.len(), shape.outputs)?;
        goals.iter().try_for_each(Goal::check)?;
        let targets = goals.iter().filter(|goal| goal.is_set()).count();
        ensure!(targets > 0, Value, "no output has a target");
        let template = "nth is {}, but only {} outputs have targets";
        ensure!(options.nth <= targets, Value, template, options.nth, targets);
        Self::create(block, shape.extents())?;
        let mut study = Self { shape, options: *options, block };

        let parts = study.parts();
        (parts.settings[0], parts.batch[0].seed) = (options.stored(), options.seed);
        parts.goals.copy_from_slice(goals);
        target::Prior::store(parts.priors, priors)?;
        study.sample_priors()?;
        Ok(study)
    }

    /// The study in a block.
    pub fn view(block: &'m mut [u64]) -> Result<Self> {
        let Results { shape, options, .. } = Results::view(block)?;
        Ok(Self { shape, options, block })
    }

    /// Everything that can be read of it.
    pub fn results(&self) -> Results<'_> {
        let Self { shape, options, .. } = *self;
        let parts = Reading::carve(self.block, shape);
        Results { shape, options, parts, next: parts.state[0].next as usize }
    }

    /// Makes the samples those of a study that has ruled nothing out.
    fn sample_priors(&mut self) -> Result<()> {
        let (seed, parts) = (self.results().stream(0, Draw::Prior).word(), self.parts());
        sobol_through(parts.priors, seed, 0, parts.samples)
    }

    fn parts(&mut self) -> Parts<'_, f64> {
        Parts::carve(self.block, self.shape)
    }
}

impl<'m> Results<'m> {
    /// The study in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let shape = Study::open(block)?;
        let parts = Reading::carve(block, shape);
        let options = parts.settings[0].checked(shape, parts.batch[0].seed)?;
        Ok(Self { shape, options, parts, next: parts.state[0].next as usize })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The options that it was started with.
    pub fn options(&self) -> Options {
        self.options
    }

    /// What each output should match.
    pub fn goals(&self) -> &'m [Goal] {
        self.parts.goals
    }

    /// Each input's prior; for one of a fitted density, a stand-in with its limits and scale.
    pub fn priors(&self) -> impl Iterator<Item = Dist> + Clone + use<'m> {
        target::Prior::view(self.parts.priors).marginals().flat_map(|prior| prior.outline())
    }

    fn stream(&self, wave: usize, draw: Draw) -> Stream {
        Stream::keyed(self.options.seed, Purpose::Waves, (wave as u64) << 8 | draw as u64)
    }
}
