//! What the block of particle Gibbs holds.

use super::{Exchange, Failures, MAX_CHAINS, MAX_PARAMETERS, MAX_PROPOSALS, MOST_TRIES};
use super::{ParticleGibbs, Place, Question, Shape, Size, Update};
use crate::Result;
use crate::error::check_count;
use crate::mcmc::monitor::{BUCKETS, Moments, merges};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::Factor;
use crate::protocol::{Batch, Ending, Task};
use crate::target::{Cell, Prior};

/// A move chooses among its proposals and the present point.
pub(super) const CANDIDATES: usize = MAX_PROPOSALS + 1;

pub(super) const SWEEPING: u64 = 0;
pub(super) const MOVING: u64 = 1;
pub(super) const DRAWING: u64 = 2;

plain_record! {
    pub(super) struct State {
        pub ending: u64,
        pub update: u64,
        pub ancestor_sampling: u64,
        /// 1 if the user gives the first state's density, plus 2 if they gave a start.
        pub given: u64,
        /// The log of the evidence that the first state depends on the parameters.
        pub dependence: f64,
        pub candidates: u64,
        pub warmup: u64,
        /// Iterations finished.
        pub done: u64,
        pub phase: u64,
        /// The moves made in this iteration.
        pub moves: u64,
        /// Twice the time of the term of the density that is asked for, plus 1 for an observation.
        pub term: u64,
        /// Passes in a row that died.
        pub tries: u64,
        /// The monitor's merges to come.
        pub merges: u64,
        /// The sum since warm-up of the chance that a move leaves its point.
        pub moved: f64,
    }
}

impl State {
    pub fn has_first_density(&self) -> bool {
        self.given & 1 != 0
    }

    pub fn has_own_start(&self) -> bool {
        self.given & 2 != 0
    }

    pub fn question(&self, shape: Shape, place: &Place) -> Question {
        let (Shape { parameters, states, chains, .. }, time) = (shape, self.term as usize / 2);
        let (task, time, [runs, inputs, outputs]) = match (self.phase, self.term) {
            (SWEEPING, _) => (place.task(), place.time(), place.extents(shape.size())),
            (DRAWING, _) => (Task::Conditional, 0, [1, shape.times * states, parameters]),
            (_, 0) => (Task::FirstState, 0, [self.candidates as usize, states, 1]),
            (_, term) if term % 2 == 1 => {
                (Task::Weigh, time, [self.candidates as usize, states, 1])
            }
            _ => (Task::Transition, time, [self.candidates as usize, 2 * states, 1]),
        };
        Question { task, time, extents: [chains * runs, inputs + parameters, outputs] }
    }
}

/// The most runs of one chain in a request.
const fn runs(shape: Shape) -> usize {
    if shape.particles > CANDIDATES { shape.particles } else { CANDIDATES }
}

const fn inputs(shape: Shape) -> usize {
    let pairs = shape.states.saturating_mul(2).saturating_add(shape.parameters);
    let columns = pairs.saturating_mul(runs(shape));
    if columns > shape.point() { columns } else { shape.point() }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        place: Place = [shape.chains],
        batch: Batch = [1],
        failures: Failures = [1],
        answered: u64 = [shape.chains.saturating_mul(runs(shape)).div_ceil(64)],
        prior: Cell = [Prior::cells(shape.parameters)],
        input: f64 = [shape.chains, inputs(shape)],
        output: f64 = [shape.chains, runs(shape).saturating_mul(shape.states).saturating_add(shape.parameters)],
        cloud: f64 = [shape.chains, shape.size().cloud()],
        family: u32 = [shape.chains, shape.size().family()],
        /// Each chain's parameters and path.
        points: f64 = [shape.chains, shape.point()],
        /// A move's candidates, of which the first is the chain's point: in working coordinates,
        /// in the user's, and their log densities so far.
        working: f64 = [shape.chains, CANDIDATES, shape.parameters],
        candidates: f64 = [shape.chains, CANDIDATES, shape.parameters],
        densities: f64 = [shape.chains, CANDIDATES],
        /// The covariance of each chain's jumps, and its factor.
        jumps: f64 = [shape.chains, shape.parameters, shape.parameters],
        factors: f64 = [shape.chains, Factor::values(shape.parameters)],
        spare: f64 = [Factor::work_values(shape.parameters)],
        /// The kept sweeps in which each time's state was a new particle.
        renewed: u64 = [shape.times],
        monitor: f64 = [shape.chains, BUCKETS, Moments::values(shape.point())],
        draws: f64 = [shape.chains, shape.length, shape.parameters],
        paths: f64 = [shape.chains, shape.paths, shape.times, shape.states],
    }
}

impl Object for ParticleGibbs<'_> {
    const TAG: Tag = Tag::new::<f64>(b"pgs");
    const NAME: &'static str = "a run of particle Gibbs";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let &[parameters, states, times, particles, chains, length, paths] = extents;
        let Size { states, times, particles } = Size::read([states, times, particles])?;
        let parameters = check_count("parameters", parameters, 0, MAX_PARAMETERS)?;
        let chains = check_count("chains", chains, 1, MAX_CHAINS)?;
        let length = check_count("draws", length, 1, 1 << 30)?;
        let paths = check_count("paths", paths, 0, length)?;
        Ok(Shape { parameters, states, times, particles, chains, length, paths })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn words(shape: Shape) -> usize {
        Parts::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let (place, length) = (Place::check(file, shape.size())?, shape.length as u64);
        file.require("place", |other: Place| other.keeps_step_with(&place))?;
        let state: State = file.record("state")?;
        let running = state.ending == Ending::Running as u64;
        file.require("state", |_: State| {
            Ending::from_code(state.ending as i64).is_ok()
                && Update::from_code(state.update as i64).is_ok()
                && (2..=CANDIDATES as u64).contains(&state.candidates)
                && (1..=1 << 30).contains(&state.warmup)
                && state.done <= state.warmup + length - u64::from(running)
                && state.phase <= if shape.parameters > 0 { DRAWING } else { SWEEPING }
                && state.moves <= MAX_PARAMETERS as u64
                && state.term < 2 * shape.times as u64
                && state.dependence.is_finite()
                && state.tries <= MOST_TRIES
                && state.merges <= merges(length)
                && state.done.saturating_sub(state.warmup + 1) << state.merges < length
        })?;
        let open = Exchange::check(file, state.question(shape, &place).extents[0])?;
        file.require("batch", |_: Batch| running || !open)?;
        file.require("renewed", |count: u64| count <= length * shape.chains as u64)?;
        Prior::check_file(file, "prior", false)?;
        file.require_finite::<f64>(&["points", "draws", "paths"])
    }
}
