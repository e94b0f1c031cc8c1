//! Simulators and awkward designs on the unit cube, and how an emulator does on them. The benchmark
//! uses these too.

use emuq::emulator::{Emulator, Method, Of, Plan};
use emuq::gp::{Options, Shape, Trend};
use emuq::{Level, Result, Workspace, rng::Stream};
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub struct Simulator {
    pub name: &'static str,
    pub dim: usize,
    pub mean: fn(&[f64]) -> f64,
    /// The standard deviation of a run.
    pub noise: f64,
}

pub const BOREHOLE: Simulator = Simulator { name: "borehole", dim: 8, mean: borehole, noise: 0.0 };
pub const NOISY: Simulator = Simulator { name: "noisy-borehole", noise: 2.0, ..BOREHOLE };
pub const PISTON: Simulator = Simulator { name: "piston", dim: 7, mean: piston, noise: 0.0 };
pub const KINKED: Simulator = Simulator { name: "kinked", dim: 8, mean: kinked, noise: 0.0 };
pub const CREASE: Simulator = Simulator { name: "crease", dim: 2, mean: crease, noise: 0.0 };

fn within<const N: usize>(u: &[f64], ranges: [(f64, f64); N]) -> [f64; N] {
    std::array::from_fn(|j| ranges[j].0 + u[j] * (ranges[j].1 - ranges[j].0))
}

/// The flow of water through a borehole between two aquifers.
fn borehole(u: &[f64]) -> f64 {
    let [well, reach, upper] = within(u, [(0.05, 0.15), (100.0, 5e4), (63070.0, 115_600.0)]);
    let [high, lower, low] = within(&u[3..], [(990.0, 1110.0), (63.1, 116.0), (700.0, 820.0)]);
    let [length, conductivity] = within(&u[6..], [(1120.0, 1680.0), (9855.0, 12045.0)]);
    let log = (reach / well).ln();
    let resistance =
        1.0 + 2.0 * length * upper / (log * well * well * conductivity) + upper / lower;
    2.0 * PI * upper * (high - low) / (log * resistance)
}

/// The time that a piston takes for a cycle.
fn piston(u: &[f64]) -> f64 {
    let [mass, area, start, spring] =
        within(u, [(30.0, 60.0), (0.005, 0.02), (0.002, 0.01), (1e3, 5e3)]);
    let [pressure, ambient, filling] =
        within(&u[4..], [(9e4, 11e4), (290.0, 296.0), (340.0, 360.0)]);
    let (force, energy) = (
        pressure * area + 19.62 * mass - spring * start / area,
        pressure * start * ambient / filling,
    );
    let volume = area / (2.0 * spring) * ((force * force + 4.0 * spring * energy).sqrt() - force);
    2.0 * PI * (mass / (spring + area * area * energy / (volume * volume))).sqrt()
}

/// Sobol's g function, which has a kink in the middle of each input.
fn kinked(u: &[f64]) -> f64 {
    let damping = [0.0, 1.0, 4.5, 9.0, 99.0, 99.0, 99.0, 99.0];
    u.iter().zip(damping).map(|(u, a)| ((4.0 * u - 2.0).abs() + a) / (1.0 + a)).product()
}

/// A kink along a winding curve.
fn crease(u: &[f64]) -> f64 {
    (u[1] - 0.5 - 0.3 * (9.0 * u[0]).sin()).abs() + u[0] * u[1]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Design {
    Uniform,
    /// In order of the first input.
    Sorted,
    /// Nine runs in ten are in one of three boxes, each a twentieth as wide as the cube.
    Clustered,
    /// Ten runs at each point.
    Duplicated,
}

pub fn uniforms(seed: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(seed, 0).uniforms(Level::best(), &mut values);
    values
}

#[derive(Clone)]
pub struct Ensemble {
    pub simulator: Simulator,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

/// Calls with scratch that holds NaN, so that reading it before writing shows.
pub fn with_scratch<R>(words: usize, call: impl FnOnce(&mut Workspace<'_>) -> R) -> R {
    call(&mut Workspace::new(&mut vec![u64::MAX; words]))
}

/// How an emulator did on new runs.
#[derive(Debug)]
pub struct Marks {
    /// The root mean square error in the simulator's mean, over that mean's standard deviation.
    pub error: f64,
    /// The share of 95% intervals that held the simulator's mean, and that held the run.
    pub coverage: [f64; 2],
}

impl Ensemble {
    pub fn new(simulator: Simulator, design: Design, runs: usize, seed: u64) -> Self {
        let (dim, centres) = (simulator.dim, uniforms(0, 3 * simulator.dim));
        let mut points: Vec<Vec<f64>> =
            uniforms(seed, runs * dim).chunks(dim).map(<[f64]>::to_vec).collect();
        match design {
            Design::Uniform => {}
            Design::Sorted => points.sort_by(|a, b| a[0].total_cmp(&b[0])),
            Design::Clustered => {
                for (run, point) in points.iter_mut().enumerate().filter(|(run, _)| run % 10 > 0) {
                    let centre = &centres[run % 3 * dim..];
                    point.iter_mut().zip(centre).for_each(|(u, c)| *u = 0.95 * c + 0.05 * *u);
                }
            }
            Design::Duplicated => points = (0..runs).map(|run| points[run / 10].clone()).collect(),
        }
        let mut y = vec![0.0; runs];
        Stream::new(seed, 1).normals(Level::best(), &mut y);
        y.iter_mut()
            .zip(&points)
            .for_each(|(y, x)| *y = (simulator.mean)(x) + simulator.noise * *y);
        Self { simulator, x: points.concat(), y }
    }

    /// This many of the runs, chosen at random.
    pub fn sample(&self, count: usize) -> Self {
        let (keys, mut runs) = (uniforms(99, self.y.len()), Vec::from_iter(0..self.y.len()));
        runs.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        let (runs, dim) = (&runs[..count], self.simulator.dim);
        let x = runs.iter().flat_map(|run| &self.x[run * dim..][..dim]).copied().collect();
        Self { x, y: runs.iter().map(|&run| self.y[run]).collect(), ..*self }
    }

    pub fn plan(&self, method: Method) -> Plan {
        Plan { method, ..Plan::new(Shape::new(self.simulator.dim, self.y.len(), Trend::Automatic)) }
    }

    pub fn fit(&self, plan: Plan, options: &Options<'_>) -> Result<Vec<u64>> {
        let mut block = vec![u64::MAX; plan.block_words()];
        let used = with_scratch(plan.fit_words(), |work| {
            Emulator::fit(&mut block, work, plan, options, &self.x, &self.y)
                .map(|fit| fit.block().len())
        })?;
        block.truncate(used);
        Ok(block)
    }

    pub fn mark(&self, emulator: Emulator<'_>) -> Marks {
        let truth: Vec<f64> = self.x.chunks(self.simulator.dim).map(self.simulator.mean).collect();
        let (count, [mut mean, mut lower, mut upper]) =
            (truth.len() as f64, [(); 3].map(|()| truth.clone()));
        let coverage = with_scratch(emulator.scratch_words(), |work| {
            emulator.mean(work, &self.x, &mut mean).unwrap();
            [(Of::Function, &truth), (Of::Run, &self.y)].map(|(of, values)| {
                emulator.quantile(work, of, 0.025, &self.x, &mut lower).unwrap();
                emulator.quantile(work, of, 0.975, &self.x, &mut upper).unwrap();
                (0..truth.len()).filter(|&i| (lower[i]..=upper[i]).contains(&values[i])).count()
                    as f64
                    / count
            })
        });
        let centre = truth.iter().sum::<f64>() / count;
        let spread: f64 = truth.iter().map(|value| (value - centre).powi(2)).sum();
        let misses: f64 = truth.iter().zip(&mean).map(|(value, mean)| (value - mean).powi(2)).sum();
        Marks { error: (misses / spread).sqrt(), coverage }
    }
}
