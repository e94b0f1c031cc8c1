//! What the sampler's block holds.

use super::{Job, Method, Sampler, Shape};
use crate::Result;
use crate::error::coded;
use crate::filter::Filter;
use crate::mcmc::Mcmc;
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending};
use crate::smc::Smc;

coded! {
    /// What the queued jobs are for.
    Phase, "the sampler's phase" {
        /// The population takes one more observation.
        Observe = 0,
        /// Proposals take all but an observation that is being tempered.
        Approach = 1,
        /// Proposals reach the present time.
        Propose = 2,
        /// Pairs of filters measure the noise.
        Probe = 3,
        /// The population gets larger filters.
        Exchange = 4,
    }
}

plain_record! {
    pub(super) struct Settings {
        pub times: u64,
        pub particles: u64,
        pub mixing: f64,
    }
}

plain_record! {
    pub(super) struct State {
        pub phase: u64,
        pub ending: u64,
        /// The observations that the target includes, and the power of the last of them.
        pub time: u64,
        pub power: f64,
        pub particles: u64,
        /// The jobs in the queue, and the observations that each has taken and must reach.
        pub queued: u64,
        pub done: u64,
        pub reach: u64,
        /// The proposals of this sweep.
        pub trials: u64,
        /// Stages spent on the present observation; for PMMH, probes at the present checkpoint.
        pub repeats: u64,
        pub checkpoint: u64,
        /// The standard deviation of a log-likelihood; negative until it has been measured.
        pub noise: f64,
        /// Whether a probe of this size has died.
        pub mortal: u64,
        /// The log of the mean weight that the population has gained since its last stage.
        pub pending: f64,
        /// The first `time` at which few points had any weight, or 0.
        pub collapse: u64,
        pub restarts: u64,
        pub seeds: u64,
        pub jobs: u64,
        pub failed: u64,
        pub steps: f64,
        /// For filters in the block: the first job of the group that the open request spans,
        /// that request's task and time, and whether it has been told that data are missing.
        pub group: u64,
        pub task: u64,
        pub task_time: u64,
        pub missing: u64,
    }
}

impl State {
    fn is_valid(self, shape: Shape, settings: Settings, batch: Batch) -> bool {
        let running = self.ending == Ending::Running as u64;
        let phase = Phase::from_code(self.phase as i64);
        let asked = match shape.states {
            0 => batch.size == self.queued,
            _ => batch.size <= shape.runs() as u64 && self.group < self.queued.max(1),
        };
        Ending::from_code(self.ending as i64).is_ok()
            && match shape.method {
                Method::Smc2 => phase.is_ok(),
                Method::Pmmh => matches!(phase, Ok(Phase::Propose | Phase::Probe)),
            }
            && running == batch.is_open()
            && running == (self.queued > 0)
            && asked
            && self.queued <= shape.slots() as u64
            && self.trials <= shape.chains as u64
            && self.done < self.reach
            && self.reach <= self.time
            && self.time <= settings.times
            && (settings.particles..=shape.most_particles as u64).contains(&self.particles)
            && (0.0..=1.0).contains(&self.power)
            && self.repeats | self.checkpoint | self.restarts | self.seeds | self.jobs < 1 << 62
            && self.failed <= self.jobs
            && (self.noise + self.steps).is_finite()
            && self.pending < f64::INFINITY
            && self.missing <= 1
    }
}

plain_record! {
    /// What is known of one filter.
    pub(super) struct Slot {
        pub seed: u64,
        /// Its log-likelihood before its latest job, and after it.
        pub earlier: f64,
        pub total: f64,
        /// Whether a point refers to it.
        pub used: u64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        settings: Settings = [1],
        state: State = [1],
        batch: Batch = [1],
        answered: u64 = [shape.batch().div_ceil(64)],
        slots: Slot = [shape.slots()],
        thetas: f64 = [shape.slots(), shape.parameters],
        /// The slots that have jobs, in rising order, and those jobs' answers.
        queue: u64 = [shape.slots()],
        answers: f64 = [shape.slots()],
        /// The slot of each member of the population, of each chain, and of each proposal.
        homes: u64 = [shape.members()],
        heads: u64 = [shape.chains],
        trials: u64 = [shape.chains],
        losses: f64 = [shape.members()],
        /// The jobs as columns, if the caller does them.
        columns: f64 = [if shape.states == 0 { shape.slots() } else { 0 }, shape.parameters.saturating_add(Job::TAIL)],
        inputs: f64 = [shape.runs(), shape.states.saturating_add(shape.parameters)],
        outputs: f64 = [shape.runs(), shape.states.saturating_add(1)],
        /// The block of the population or of the chains.
        inner: u64 = [shape.inner_words().0],
        filters: u64 = [shape.slots(), shape.filter_words()],
    }
}

impl Object for Sampler<'_> {
    const TAG: Tag = Tag::new::<f64>(b"ssm");
    const NAME: &'static str = "a sampler for a state-space model";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        Shape::from_extents(extents)
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let batch = Batch::check(file, shape.batch())?;
        file.require("settings", |settings: Settings| settings.check(shape).is_ok())?;
        let settings = file.record("settings")?;
        file.require("state", |state: State| state.is_valid(shape, settings, batch))?;
        file.require("slots", |slot: Slot| {
            slot.earlier < f64::INFINITY && slot.total < f64::INFINITY
        })?;
        for section in ["queue", "homes", "heads", "trials"] {
            file.require(section, |slot: u64| slot < shape.slots() as u64)?;
        }
        file.require_finite::<f64>(&["thetas", "columns"])?;
        let inner = file.data("inner");
        let mut fits = match shape.method {
            Method::Smc2 => Archive::check_block::<Smc<'_>>(inner)? == shape.population(),
            Method::Pmmh => Archive::check_block::<Mcmc<'_>>(inner)? == shape.markov(),
        };
        for filter in file.data("filters").chunks_exact(8 * shape.filter_words().max(1)) {
            if filter[..8] != [0; 8] {
                let held = Archive::check_block::<Filter<'_>>(filter)?;
                fits &= held == shape.filter(held.particles);
            }
        }
        file.require("header", |_: Header| fits)
    }
}
