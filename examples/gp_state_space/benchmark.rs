//! The nonlinear benchmark, whose observation loses the sign of the state.

use emuq::Level;
use emuq::protocol::{Outcome, Request, Task};
use emuq::rng::Stream;

/// The variance of the true system's steps.
pub const NOISE: f64 = 10.0;

/// The map `a x + b x / (1 + x²)`.
#[derive(Clone, Copy)]
pub struct Map {
    pub name: &'static str,
    a: f64,
    b: f64,
}

pub const TRUTH: Map = Map { name: "the truth", a: 0.5, b: 25.0 };
/// The simulators whose discrepancy is learned.
pub const WRONG: [Map; 4] = [
    Map { name: "0.3x + 7.5x/(1 + x²)", a: 0.3, b: 7.5 },
    Map { name: "0.5x", a: 0.5, b: 0.0 },
    Map { name: "25x/(1 + x²)", a: 0.0, b: 25.0 },
    Map { name: "0", a: 0.0, b: 0.0 },
];

impl Map {
    pub fn at(self, x: f64) -> f64 {
        self.a * x + self.b * x / (1.0 + x * x)
    }
}

/// The known forcing of the step that ends at `time`.
fn forcing(time: usize) -> f64 {
    8.0 * (1.2 * time as f64).cos()
}

pub struct Series {
    pub states: Vec<f64>,
    pub observations: Vec<f64>,
    forcing: Vec<f64>,
}

impl Series {
    fn new(pairs: impl Iterator<Item = (f64, f64)>) -> Self {
        let (states, observations): (Vec<_>, Vec<_>) = pairs.unzip();
        Self { forcing: (0..states.len()).map(forcing).collect(), states, observations }
    }

    /// The 200 synthetic steps in this folder.
    pub fn stored() -> Self {
        Self::new(include_str!("nonlinear_benchmark_synthetic.csv").lines().skip(1).map(|line| {
            let cells: Vec<f64> = line.split(',').filter_map(|cell| cell.parse().ok()).collect();
            (cells[2], cells[3])
        }))
    }

    pub fn simulate(times: usize, seed: u64) -> Self {
        let mut normals = vec![0.0; 2 * times];
        Stream::new(seed, 0).normals(Level::best(), &mut normals);
        let mut x = 0.0;
        Self::new(normals.chunks_exact(2).enumerate().map(|(time, z)| {
            x = if time == 0 {
                2.0 * z[0]
            } else {
                TRUTH.at(x) + forcing(time) + NOISE.sqrt() * z[0]
            };
            (x, 0.05 * x * x + z[1])
        }))
    }

    /// Answers a request. A step has noise of variance `noise`: 0 if the library is to add it.
    pub fn answer(&self, map: Map, noise: f64, request: Request<'_, f64>) -> Outcome {
        let Request { task, time, input, output, runs, .. } = request;
        let (forcing, y) = (self.forcing[time as usize], self.observations[time as usize]);
        let (square, sd) = (|gap: f64| gap * gap, noise.sqrt());
        if task == Task::Initialise || task == Task::Step && noise > 0.0 {
            runs.normals(Level::best(), 0, output);
        }
        let each = output.iter_mut();
        match task {
            Task::Initialise => each.for_each(|x| *x *= 2.0),
            Task::Step if noise == 0.0 => {
                each.zip(input).for_each(|(to, &x)| *to = map.at(x) + forcing)
            }
            Task::Step => each.zip(input).for_each(|(to, &x)| *to = map.at(x) + forcing + sd * *to),
            Task::Weigh => {
                each.zip(input).for_each(|(out, x)| *out = -0.5 * square(y - 0.05 * x * x))
            }
            _ => each.zip(input.chunks_exact(2)).for_each(|(out, pair)| {
                *out = -0.5 * square(pair[1] - map.at(pair[0]) - forcing) / noise;
            }),
        }
        Outcome::Ok
    }
}
