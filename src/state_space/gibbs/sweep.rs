//! One pass of conditional sequential Monte Carlo, which turns a path into the next of a chain.
//!
//! The old path is the last particle. The others have independent multinomial ancestors: pinning
//! one slot of a systematic comb would have the wrong stationary law. With ancestor sampling the
//! old path's ancestor is drawn too, so that its past can be replaced even when its future is kept.

use crate::error::check_count;
use crate::linalg::vector::all_finite;
use crate::memory::{archive::Archive, plain_record};
use crate::protocol::Task;
use crate::rng::Stream;
use crate::weights::{add_and_find_largest, exponentiate};
use crate::{Level, Result, ensure};

const TASKS: [Task; 4] = [Task::Initialise, Task::Transition, Task::Step, Task::Weigh];
const INITIALISE: u64 = 0;
const TRANSITION: u64 = 1;
const STEP: u64 = 2;
const WEIGH: u64 = 3;

/// The extents of a pass.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub states: usize,
    pub times: usize,
    pub particles: usize,
}

impl Size {
    pub fn read([states, times, particles]: [u64; 3]) -> Result<Self> {
        let template = "particles is {}, but one is the last path, so there must be at least 2";
        ensure!(particles >= 2, Shape, template, particles);
        Ok(Self {
            states: check_count("states", states, 1, 1 << 16)?,
            times: check_count("times", times, 1, 1 << 24)?,
            particles: check_count("particles", particles, 2, 1 << 20)?,
        })
    }

    /// The length of [`Sweep::cloud`]: every time's particles, then three rows of weights and draws.
    pub const fn cloud(self) -> usize {
        let each = self.times.saturating_mul(self.states).saturating_add(3);
        each.saturating_mul(self.particles)
    }

    /// The length of [`Sweep::family`]: every time's ancestors, then the path's particle at each.
    pub const fn family(self) -> usize {
        self.times.saturating_mul(self.particles.saturating_add(1))
    }
}

plain_record! {
    /// Where a pass has got to.
    pub(crate) struct Place {
        stage: u64,
        time: u64,
        /// 1 if there is an old path to keep.
        conditional: u64,
        ancestor_sampling: u64,
        stream: [u64; 3],
        /// The sum over this pass's times of the effective number of particles.
        pub effective: f64,
        /// The times, in all passes, that the model gave no density to a path of its own making.
        pub contradictions: u64,
    }
}

impl Place {
    /// Checks a file's `place` and `family` sections.
    pub fn check(file: &Archive<'_>, size: Size) -> Result<Self> {
        file.require("place", |place: Self| {
            let first = place.time == 0;
            let fits = match place.stage {
                INITIALISE => first,
                TRANSITION | STEP => !first,
                stage => stage == WEIGH,
            };
            fits && place.time < size.times as u64
                && place.conditional <= 1
                && place.contradictions < 1 << 62
        })?;
        file.require("family", |particle: u32| (particle as usize) < size.particles)?;
        file.record("place")
    }

    /// Whether two passes are at the same request.
    pub fn keeps_step_with(&self, other: &Self) -> bool {
        let key = |own: &Self| [own.stage, own.time, own.conditional, own.ancestor_sampling];
        key(self) == key(other)
    }

    pub fn task(&self) -> Task {
        TASKS[self.stage as usize]
    }

    pub fn time(&self) -> usize {
        self.time as usize
    }

    pub fn is_conditional(&self) -> bool {
        self.conditional == 1
    }

    /// The runs of the present task, and the values in each one's input and output.
    pub fn extents(&self, size: Size) -> [usize; 3] {
        let Size { states, particles, .. } = size;
        let free = particles - self.conditional as usize;
        match self.stage {
            INITIALISE => [free, 0, states],
            TRANSITION => [particles, 2 * states, 1],
            STEP => [free, states, states],
            _ => [particles, states, 1],
        }
    }

    /// Starts a pass, which keeps the old path if it is `conditional`.
    pub fn begin(&mut self, stream: Stream, conditional: bool, ancestor_sampling: bool) {
        *self = Self {
            conditional: conditional.into(),
            ancestor_sampling: (conditional && ancestor_sampling).into(),
            stream: stream.to_words(),
            contradictions: self.contradictions,
            ..Self::default()
        };
    }
}

/// What some answers did to a pass.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    Going,
    /// The path is new.
    Finished,
    /// No particle has any weight. The path is as it was.
    Died,
}

/// A pass, in its owner's memory.
pub(crate) struct Sweep<'m> {
    pub size: Size,
    pub place: &'m mut Place,
    pub cloud: &'m mut [f64],
    pub family: &'m mut [u32],
    pub path: &'m mut [f64],
}

impl Sweep<'_> {
    /// The columns of the particles at a time.
    pub fn particles(&self, time: usize) -> &[f64] {
        let each = self.size.particles * self.size.states;
        &self.cloud[time * each..][..each]
    }

    /// The parent of each particle at a time.
    fn ancestors(&self, time: usize) -> &[u32] {
        &self.family[time * self.size.particles..][..self.size.particles]
    }

    /// Writes the present task's input at the front of columns of `width` values.
    pub fn write_input(&self, input: &mut [f64], width: usize) {
        let (dim, time) = (self.size.states, self.place.time());
        if self.place.stage == INITIALISE {
            return;
        }
        let from = self.particles(if self.place.stage == WEIGH { time } else { time - 1 });
        if self.place.stage == STEP {
            return gather((from, dim), self.ancestors(time), (input, width));
        }
        for axis in 0..dim {
            for (column, from) in input.chunks_exact_mut(width).zip(from.chunks_exact(dim)) {
                column[axis] = from[axis];
            }
        }
        if self.place.stage == TRANSITION {
            repeat(&self.path[time * dim..][..dim], dim, (input, width));
        }
    }

    /// Takes the present task's answers from the front of `output`, which it may overwrite.
    pub fn absorb(&mut self, level: Level, output: &mut [f64]) -> Progress {
        let [runs, _, width] = self.place.extents(self.size);
        let output = &mut output[..runs * width];
        match self.place.stage {
            TRANSITION => self.adopt(level, output),
            WEIGH => self.weigh(level, output),
            _ => self.settle(level, output),
        }
    }

    /// Stores new states. One that is not finite gets no weight, and the value of one that is.
    fn settle(&mut self, level: Level, states: &[f64]) -> Progress {
        let (Size { states: dim, particles: n, times }, time) = (self.size, self.place.time());
        let (history, rest) = self.cloud.split_at_mut(times * n * dim);
        let (particles, log_weights) = (&mut history[time * n * dim..][..n * dim], &mut rest[..n]);
        let (free, kept) = particles.split_at_mut(states.len());
        free.copy_from_slice(states);
        kept.copy_from_slice(&self.path[time * dim..][..kept.len()]);
        log_weights.fill(0.0);
        if !all_finite(level, states) {
            let Some(sound) = particles.chunks_exact(dim).position(|x| all_finite(level, x)) else {
                return Progress::Died;
            };
            for (index, log_weight) in log_weights.iter_mut().enumerate() {
                if !all_finite(level, &particles[index * dim..][..dim]) {
                    particles.copy_within(sound * dim..(sound + 1) * dim, index * dim);
                    *log_weight = f64::NEG_INFINITY;
                }
            }
        }
        self.place.stage = WEIGH;
        Progress::Going
    }

    /// Draws the old path's ancestor, by weight times the density of moving to the old path.
    fn adopt(&mut self, level: Level, densities: &mut [f64]) -> Progress {
        let Size { states: dim, particles: n, times } = self.size;
        let (log_weights, rest) = self.cloud[times * n * dim..].split_at_mut(n);
        let (sums, draws) = rest.split_at_mut(n);
        self.place.contradictions += u64::from(densities[n - 1] == f64::NEG_INFINITY);
        if combine(level, densities, log_weights, sums).is_some() {
            cumulate(sums);
            self.family[(self.place.time() + 1) * n - 1] = pick(sums, draws[n - 1]) as u32;
        }
        self.place.stage = STEP;
        Progress::Going
    }

    /// Draws the next ancestors. The old path's uniform is left for [`Self::adopt`].
    fn weigh(&mut self, level: Level, densities: &mut [f64]) -> Progress {
        let (Size { states: dim, particles: n, times }, next) = (self.size, self.place.time() + 1);
        let (log_weights, rest) = self.cloud[times * n * dim..].split_at_mut(n);
        let (sums, draws) = rest.split_at_mut(n);
        let Some((_, effective)) = combine(level, log_weights, densities, sums) else {
            return Progress::Died;
        };
        self.place.effective += effective;
        cumulate(sums);
        let position = next as u64 * n as u64;
        Stream::from_words(self.place.stream).skip(position).uniforms(level, draws);
        if next == times {
            let last = pick(sums, draws[0]);
            self.trace(last);
            return Progress::Finished;
        }
        let slots = &mut self.family[next * n..][..n];
        slots.iter_mut().zip(draws).for_each(|(slot, draw)| *slot = pick(sums, *draw) as u32);
        if self.place.is_conditional() {
            slots[n - 1] = n as u32 - 1;
        }
        self.place.time += 1;
        self.place.stage = if self.place.ancestor_sampling == 1 { TRANSITION } else { STEP };
        Progress::Going
    }

    fn trace(&mut self, mut particle: usize) {
        let Size { states: dim, particles: n, times } = self.size;
        for (time, state) in self.path.chunks_exact_mut(dim).enumerate().rev() {
            state.copy_from_slice(&self.cloud[(time * n + particle) * dim..][..dim]);
            self.family[times * n + time] = particle as u32;
            particle = self.family[time * n + particle] as usize;
        }
    }
}

/// Copies the chosen columns to the front of others.
pub(crate) fn gather(
    (from, dim): (&[f64], usize),
    chosen: &[u32],
    (to, width): (&mut [f64], usize),
) {
    for axis in 0..dim {
        for (column, &index) in to.chunks_exact_mut(width).zip(chosen) {
            column[axis] = from[index as usize * dim + axis];
        }
    }
}

/// Writes the same values into every column, from row `top` on.
pub(super) fn repeat(values: &[f64], top: usize, (to, width): (&mut [f64], usize)) {
    for (row, &value) in (top..).zip(values) {
        to.chunks_exact_mut(width).for_each(|column| column[row] = value);
    }
}

/// Adds `more` to `logs`, where NaN is no weight, and exponentiates them. Returns the weights' sum
/// and effective number, unless all are zero.
pub(super) fn combine(
    level: Level,
    logs: &mut [f64],
    more: &[f64],
    out: &mut [f64],
) -> Option<(f64, f64)> {
    let largest = add_and_find_largest(level, logs, Some((0.0, more))).unwrap_or_else(|| {
        logs.iter_mut().filter(|log| !log.is_finite()).for_each(|log| *log = f64::NEG_INFINITY);
        logs.iter().fold(f64::NEG_INFINITY, |top, &log| top.max(log))
    });
    let totals = largest.is_finite().then(|| exponentiate(level, logs, largest, out))?;
    Some((totals.sum, totals.effective()))
}

/// Replaces weights by their running sums.
pub(super) fn cumulate(weights: &mut [f64]) {
    let mut sum = 0.0;
    for weight in weights {
        sum += *weight;
        *weight = sum;
    }
}

/// The draw that a uniform gives from running sums. For a few dozen weights, a search without
/// branches beats a merge with sorted uniforms.
#[inline]
pub(super) fn pick(sums: &[f64], uniform: f64) -> usize {
    let (before, total) = (&sums[..sums.len() - 1], sums[sums.len() - 1]);
    before.partition_point(|&sum| sum < uniform * total)
}
