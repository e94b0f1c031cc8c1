//! What the block and the scratch of a discrepancy hold.

use super::basis::Scales;
use super::regression::Regression;
use super::{Discrepancy, MAX_FUNCTIONS, MAX_INPUTS, MAX_OUTPUTS, Method, Shape, Site};
use crate::error::check_count;
use crate::mcmc::monitor::{BUCKETS, Moments, merges};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::moves::{Spread, StepSize};
use crate::protocol::{Batch, Ending};
use crate::state_space::gibbs::{Exchange, Failures, MOST_TRIES, Place, Size};
use crate::{Result, ensure};

/// Points whose basis functions are held at once.
pub(super) const CHUNK: usize = 224;
/// What is monitored of each output: its noise, and its discrepancy at three points.
pub(super) const WATCHED: usize = 4;

plain_record! {
    pub(super) struct State {
        pub method: u64,
        pub ending: u64,
        pub sweeps: u64,
        pub warmup: u64,
        /// Sweeps finished.
        pub done: u64,
        /// Passes in a row that died.
        pub tries: u64,
        /// The sines along each input that the weights now have.
        pub each: u64,
        /// The monitor's merges to come.
        pub merges: u64,
        /// 1 once the simulator has given two answers for one state.
        pub random: u64,
        /// The states of kept paths that were outside the domain.
        pub outside: u64,
        /// The sum over kept sweeps of the mean effective number of particles.
        pub effective: f64,
        pub own_domain: u64,
        pub domain: [[f64; 2]; MAX_INPUTS],
        /// The user's scale, lengthscale and noise, with 0 for any that is left open.
        pub given: [f64; 3],
    }
}

plain_record! {
    /// The unknowns of one output, but for its weights, and their priors.
    pub(super) struct Output {
        pub noise: f64,
        pub scales: Scales,
        /// The shape and scale of the noise's prior.
        pub noise_prior: [f64; 2],
        /// The middle of the scales' prior.
        pub centre: Scales,
        pub step: StepSize,
        /// Sums over the kept sweeps.
        pub scale_sums: Scales,
        /// How far the variational fit moved while it was being averaged.
        pub drift: f64,
    }
}

const fn wider(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

const fn gram(shape: Shape) -> usize {
    shape.functions().saturating_add(2).saturating_pow(2)
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        header: Header = [1],
        state: State = [1],
        place: Place = [1],
        batch: Batch = [1],
        failures: Failures = [1],
        answered: u64 = [shape.particles.div_ceil(64)],
        input: f64 = [shape.particles, 2, shape.states],
        output: f64 = [shape.particles, wider(shape.states, shape.outputs)],
        cloud: f64 = [shape.size().cloud()],
        family: u32 = [shape.size().family()],
        path: f64 = [shape.times, shape.states],
        observed: f64 = [matches!(shape.site, Site::Observation) as usize, shape.times, shape.outputs],
        /// The simulator's answer for each particle, and for the path.
        simulated: f64 = [shape.times, shape.particles, shape.outputs],
        on_path: f64 = [shape.times, shape.outputs],
        /// One time's answers with the discrepancy added.
        means: f64 = [shape.particles, shape.outputs],
        outputs: Output = [shape.outputs],
        /// The weights in use, and at the end their mean.
        weights: f64 = [shape.outputs, shape.functions()],
        /// The weights of the first kept sweep.
        first: f64 = [shape.outputs, shape.functions()],
        /// Over the kept sweeps: the weights, and the variational method's sums of products.
        spreads: f64 = [shape.outputs, Spread::values(shape.functions())],
        grams: f64 = [shape.outputs, gram(shape)],
        covariances: f64 = [shape.outputs, shape.functions(), shape.functions()],
        /// The means of the kept paths, and then their sums of squares.
        moments: f64 = [2, shape.times, shape.states],
        monitor: f64 = [BUCKETS, Moments::values(WATCHED.saturating_mul(shape.outputs))],
    }
}

layout! {
    pub(super) struct Scratch(shape: Shape) {
        /// The path's misfits, then those less the present discrepancy. NaN is missing.
        misfits: f64 = [2, shape.times, shape.outputs],
        design: f64 = [CHUNK, 2, shape.functions().saturating_add(2)],
        gram: f64 = [gram(shape)],
        root: f64 = [shape.functions(), shape.functions()],
        current: u64 = [Regression::words(shape.functions())],
        proposed: u64 = [Regression::words(shape.functions())],
        watched: f64 = [WATCHED, shape.outputs],
    }
}

impl Object for Discrepancy<'_> {
    const TAG: Tag = Tag::new::<f64>(b"gss");
    const NAME: &'static str = "a state-space discrepancy";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let &[site, states, inputs, outputs, times, basis, particles] = extents;
        let site = Site::from_code(site as i64)?;
        let Size { states, times, particles } = Size::read([states, times, particles])?;
        check_count("times", times as u64, 4, 1 << 24)?;
        let template = "the discrepancy has {} inputs, but the limit is {}: put those that matter \
                        first in the state, and set inputs";
        ensure!(inputs <= MAX_INPUTS as u64, Shape, template, inputs, MAX_INPUTS);
        let inputs = check_count("inputs", inputs, 1, states)?;
        let outputs = check_count("outputs", outputs, 1, MAX_OUTPUTS)?;
        let template = "outputs is {}, but in the dynamics there is one for each of {} states";
        ensure!(site == Site::Observation || outputs == states, Shape, template, outputs, states);
        let basis = check_count("basis", basis, 3, MAX_FUNCTIONS)?;
        let shape = Shape { site, states, inputs, outputs, times, basis, particles };
        check_count("basis to the power inputs", shape.functions() as u64, 1, MAX_FUNCTIONS)?;
        Ok(shape)
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::sections(shape)
    }

    fn words(shape: Shape) -> usize {
        Parts::words(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let place = Place::check(file, shape.size())?;
        let open = Exchange::check(file, shape.question(&place).extents[0])?;
        file.require("state", |state: State| {
            let running = state.ending == Ending::Running as u64;
            let (kept, planned) =
                (state.done.saturating_sub(state.warmup), state.sweeps.wrapping_sub(state.warmup));
            Method::from_code(state.method as i64).is_ok()
                && Ending::from_code(state.ending as i64).is_ok()
                && (8..1 << 30).contains(&state.warmup)
                && (4..1 << 30).contains(&planned)
                && state.done <= state.sweeps - u64::from(running)
                && (running || !open)
                && state.tries <= MOST_TRIES
                && state.outside < 1 << 62
                && (3..=shape.basis as u64).contains(&state.each)
                && (state.done < state.warmup || state.each == shape.basis as u64)
                && state.merges <= merges(planned)
                && kept.saturating_sub(1) << state.merges < planned
                && state.domain.iter().all(|[low, high]| low < high && (high - low).is_finite())
                && state.given.iter().all(|given| (0.0..=1e140).contains(given))
        })?;
        file.require("outputs", |output: Output| {
            output.noise >= 0.0 && output.step.is_valid() && output.noise_prior[0] >= 0.0
        })?;
        file.require("observed", |y: f64| !y.is_infinite())?;
        file.require_finite::<f64>(&["path"])
    }
}
