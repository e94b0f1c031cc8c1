//! A guided particle filter of one model through one core.

use crate::climate::Climate;
use crate::forcing::Orbit;
use crate::model::{Ages, Model, Parameter, Values};
use crate::sediment::{ANCHOR_SD, Core, Deposition};
use emuq::filter::{self, Filter};
use emuq::protocol::{AskTell, Outcome, Request, Runs, Task};
use emuq::rng::Stream;
use emuq::sde::{Bridge, Leg, Sde};
use emuq::state_space::sampler::Job;
use emuq::state_space::smooth::{self, Method, Smoother};
use emuq::{Level, Result, Workspace};
use std::f64::consts::TAU;

/// All that one thread needs. A state is the climate's components, then its age if that is inferred.
pub struct Tracker<'a> {
    model: Model,
    core: &'a Core,
    orbit: &'a Orbit,
    parameters: Vec<Parameter>,
    values: Vec<f64>,
    climate: Climate,
    level: Level,
    states: Vec<f64>,
    /// A value for each particle: its interval, the log weights of its age and path, and two draws.
    rows: [Vec<f64>; 5],
    scratch: Vec<u64>,
}

impl<'a> Tracker<'a> {
    /// Starts at the published values.
    pub fn new(model: Model, core: &'a Core, orbit: &'a Orbit) -> Result<Self> {
        let (parameters, climate) = (model.parameters()?, Climate::new(model.family));
        let values = parameters.iter().map(|parameter| parameter.value).collect();
        let (level, (states, rows, scratch)) = (Level::best(), Default::default());
        Ok(Self { model, core, orbit, parameters, values, climate, level, states, rows, scratch })
    }

    /// The published values of the parameters that are free.
    pub fn published(&self) -> Vec<f64> {
        self.parameters
            .iter()
            .filter_map(|parameter| parameter.prior.and(Some(parameter.value)))
            .collect()
    }

    pub fn shape(&self, particles: usize) -> filter::Shape {
        filter::Shape { guided: true, ..filter::Shape::new(self.dim(), particles) }
    }

    /// Does a job in its slot's memory, and returns the log-likelihood.
    pub fn work(&mut self, job: Job<'_>, memory: &mut [u64]) -> Result<f64> {
        self.track(job, memory, &mut |_| Ok(()))
    }

    /// A job for the whole core.
    pub fn whole<'t>(&self, theta: &'t [f64], particles: usize, seed: u64) -> Job<'t> {
        Job { theta, slot: 0, done: 0, times: self.core.slices.len() as u64, particles, seed }
    }

    /// One smoothed history: each slice's age, and its δ¹⁸O without error. None if the filter dies.
    pub fn history(&mut self, job: Job<'_>) -> Result<Option<Vec<[f64; 2]>>> {
        let (dim, slices) = (self.dim(), &self.core.slices);
        let shape =
            smooth::Shape { paths: 1, ..smooth::Shape::new(dim, job.particles, slices.len()) };
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let (mut smoother, work) =
            (Smoother::init(&mut block, shape, job.seed)?, &mut Workspace::new(&mut scratch));
        let memory = &mut vec![0; self.shape(job.particles).block_words::<f64>()];
        if !self.track(job, memory, &mut |filter| smoother.follow(work, filter, None))?.is_finite()
        {
            return Ok(None);
        }
        let (mut path, values) = (vec![0.0; dim * slices.len()], Values::of(&self.values));
        smoother.draw(work, Method::Ancestry)?;
        smoother.paths(&mut path)?;
        let tuned = self.model.ages == Ages::Tuned;
        let point = |(x, age): (&[f64], f64)| {
            [if tuned { age } else { x[dim - 1] }, values.offset + values.scale * x[0]]
        };
        Ok(Some(path.chunks(dim).zip(slices.iter().map(|slice| slice.age)).map(point).collect()))
    }

    /// A core with the same depths and ages, whose δ¹⁸O comes from a tuned model's published values.
    pub fn simulate(&mut self, seed: u64) -> Result<Core> {
        self.prepare(&self.published(), 1);
        let mut core = Core { name: format!("simulated-{}", self.model), ..self.core.clone() };
        let mut errors = vec![0.0; core.slices.len()];
        Stream::new(seed, 0).normals(self.level, &mut errors);
        for (time, (slice, error)) in core.slices.iter_mut().zip(errors).enumerate() {
            let runs = Runs { seed, first: time as u64 };
            if time == 0 {
                self.start(runs)
            } else {
                self.cross(time, runs, f64::NAN)?
            }
            let Values { offset, scale, sd, .. } = Values::of(&self.values);
            slice.d18o = offset + scale * self.states[0] + sd * error;
        }
        Ok(core)
    }

    fn dim(&self) -> usize {
        self.model.family.reach().len() + usize::from(self.model.ages == Ages::Inferred)
    }

    fn prepare(&mut self, theta: &[f64], particles: usize) {
        let free =
            self.values.iter_mut().zip(&self.parameters).filter(|pair| pair.1.prior.is_some());
        free.zip(theta).for_each(|((value, _), given)| *value = *given);
        self.climate.set(&Values::of(&self.values));
        self.states.resize(self.dim() * particles, 0.0);
        self.rows.iter_mut().for_each(|row| row.resize(particles, 0.0));
        self.scratch.resize(Sde::scratch_words(self.dim(), particles), 0);
    }

    /// Shows the filter to `observed` after each slice that it survives.
    fn track(
        &mut self,
        job: Job<'_>,
        memory: &mut [u64],
        observed: &mut dyn FnMut(&Filter<'_>) -> Result<()>,
    ) -> Result<f64> {
        self.prepare(job.theta, job.particles);
        let (mut filter, work) =
            (job.filter(memory, self.shape(0))?, &mut Workspace::with_level(&mut [], self.level));
        while let Some(request) = filter.ask(work)? {
            let (ticket, task) = (request.ticket, request.task);
            self.answer(request)?;
            filter.tell(work, ticket, 0, job.particles, Outcome::Ok)?;
            if task == Task::Weigh && filter.report()?.log_likelihood.is_finite() {
                observed(&filter)?;
            }
        }
        Ok(filter.report()?.log_likelihood)
    }

    fn answer(&mut self, request: Request<'_, f64>) -> Result<()> {
        let (dim, time) = (self.dim(), request.time as usize);
        let Values { offset, scale, sd, .. } = Values::of(&self.values);
        let target = (self.core.slices[time].d18o - offset) / scale;
        match request.task {
            Task::Initialise => self.start(request.runs),
            Task::Step => {
                self.states.copy_from_slice(request.input);
                self.cross(time, request.runs, target)?;
            }
            _ => {
                let (height, sharpness) = (-(sd * TAU.sqrt()).ln(), 0.5 * (scale / sd).powi(2));
                for (out, x) in request.output.iter_mut().zip(request.input.chunks_exact(dim)) {
                    *out = height - sharpness * (x[0] - target).powi(2);
                }
                return Ok(());
            }
        }
        let [_, of_age, of_path, ..] = &self.rows;
        for (particle, out) in request.output.chunks_exact_mut(dim + 1).enumerate() {
            out[dim] = of_age[particle] + of_path[particle];
        }
        for index in 0..dim {
            let columns =
                request.output.chunks_exact_mut(dim + 1).zip(self.states.chunks_exact(dim));
            columns.for_each(|(out, x)| out[index] = x[index]);
        }
        Ok(())
    }

    /// Draws the states at the deepest slice.
    fn start(&mut self, runs: Runs) {
        let (dim, [_, of_age, of_path, draws, _]) = (self.dim(), &mut self.rows);
        for (index, &reach) in self.model.family.reach().iter().enumerate() {
            runs.uniforms(self.level, index as u64, draws);
            for (x, uniform) in self.states.chunks_exact_mut(dim).zip(&*draws) {
                x[index] =
                    if reach > 0.0 { reach * (2.0 * uniform - 1.0) } else { uniform.round() };
            }
        }
        of_age.fill(0.0);
        of_path.fill(0.0);
        if self.model.ages == Ages::Inferred {
            let deposition = Deposition::new(Values::of(&self.values).deposition);
            let loose = deposition.loosened(self.core.slices[0].depth);
            runs.normals(self.level, 0, draws);
            for ((x, weight), normal) in self.states.chunks_exact_mut(dim).zip(of_age).zip(&*draws)
            {
                x[dim - 1] = (self.core.anchor + ANCHOR_SD * normal).max(0.0);
                *weight = deposition.log_passage(x[dim - 1], loose);
            }
        }
    }

    /// Moves the states up to slice `time`, steering the ice towards `target`.
    fn cross(&mut self, time: usize, runs: Runs, target: f64) -> Result<()> {
        let (dim, tuned) = (self.dim(), self.model.ages == Ages::Tuned);
        let ages = if tuned {
            self.rows[1].fill(0.0);
            self.core.slices[time].age..self.core.slices[time - 1].age
        } else {
            self.draw_intervals(time, runs)
        };
        self.climate.cover(self.orbit, ages.clone());
        let (Values { scale, sd, .. }, [intervals, _, of_path, ..]) =
            (Values::of(&self.values), &mut self.rows);
        let (target, sd) = ([target, f64::NAN, f64::NAN, f64::NAN], [sd / scale; 4]);
        let bridge = Some(Bridge { target: &target[..dim], sd: &sd[..dim] });
        let leg = Leg {
            interval: if tuned { &[ages.end - ages.start] } else { intervals },
            bridge,
            runs,
        };
        let sigma = self.climate.sigma;
        let sde = Sde { antithetic: true, ..Sde::new(&sigma[..dim], self.core.step) };
        let work = &mut Workspace::with_level(&mut self.scratch, self.level);
        sde.advance(work, &leg, &mut self.states, of_path, &mut |tile| {
            self.climate.drift(tile, tuned.then_some(ages.end));
        })
    }

    /// Proposes each particle's time to the next slice, and weighs it by the chance of reaching the
    /// surface at the present. Returns the ages that will be crossed.
    fn draw_intervals(&mut self, time: usize, runs: Runs) -> std::ops::Range<f64> {
        let (dim, [intervals, weights, _, normals, uniforms]) = (self.dim(), &mut self.rows);
        let deposition = Deposition::new(Values::of(&self.values).deposition);
        let [below, above] =
            [time - 1, time].map(|time| deposition.loosened(self.core.slices[time].depth));
        runs.normals(self.level, 0, normals);
        runs.uniforms(self.level, 0, uniforms);
        for ((interval, &normal), &uniform) in intervals.iter_mut().zip(&*normals).zip(&*uniforms) {
            *interval = deposition.passage(below - above, normal, uniform);
        }
        let (mut youngest, mut oldest) = (f64::INFINITY, 0.0_f64);
        for ((x, interval), weight) in self.states.chunks_exact(dim).zip(intervals).zip(weights) {
            let age = x[dim - 1].max(0.0);
            (*interval, *weight) = if above == 0.0 {
                (age, 0.0)
            } else if *interval < age {
                (*interval, deposition.log_passage_ratio((age - *interval, above), (age, below)))
            } else {
                (0.0, f64::NEG_INFINITY)
            };
            (youngest, oldest) = (youngest.min(age - *interval), oldest.max(age));
        }
        youngest..oldest
    }
}
