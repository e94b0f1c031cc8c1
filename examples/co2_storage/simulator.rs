//! Steady convection of dissolved CO2 in a porous layer, by finite volumes.
//!
//! Concentration and permeability lie at cell centres, in rows from the bottom. The stream function
//! lies at the interior corners, so the velocities on the faces have no divergence.

use crate::banded::Banded;
use std::f64::consts::{FRAC_PI_2, PI};

/// The layer spans 0 to this across, and −1 to 1 upward.
pub const WIDTH: f64 = FRAC_PI_2;
const DAMKOHLER: f64 = 0.1;
const TIME_STEP: f64 = 0.5;
const MAX_STEPS: usize = 2000;
/// A run has settled once no concentration changes faster than this.
const SETTLED: f64 = 1e-6;
/// A smaller stream function is a flow that is dying away.
const STILL: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Settled,
    OutOfSteps,
    BlewUp,
}

pub struct Run {
    pub concentration: Vec<f64>,
    pub stream: Vec<f64>,
    /// Through the top.
    pub flux: f64,
    pub steps: usize,
    pub ending: Ending,
}

impl Run {
    pub fn largest_stream(&self) -> f64 {
        self.stream.iter().fold(0.0, |top, value| value.abs().max(top))
    }

    pub fn is_still(&self) -> bool {
        self.largest_stream() < STILL
    }

    /// 1 if the fluid turns clockwise on the whole, −1 if it turns the other way, and 0 if it is still.
    pub fn turning(&self) -> i32 {
        if self.is_still() { 0 } else { self.stream.iter().sum::<f64>().signum() as i32 }
    }
}

pub struct Simulator {
    /// Along each side.
    cells: usize,
    rayleigh: f64,
    dx: f64,
    dz: f64,
    /// Diffusion and reaction, for one implicit step.
    implicit: Banded,
    /// The steady concentration with no flow.
    still: Vec<f64>,
}

impl Simulator {
    pub fn new(cells: usize, rayleigh: f64) -> Self {
        let (dx, dz) = (WIDTH / cells as f64, 2.0 / cells as f64);
        let (across, up) = (1.0 / (rayleigh * dx * dx), 1.0 / (rayleigh * dz * dz));
        let operator = |rate: f64| {
            Banded::new(cells, |i, j| {
                let sides = f64::from(i > 0) + f64::from(i + 1 < cells);
                // The top is half a cell away, so it counts double.
                let levels = f64::from(j > 0) + if j + 1 < cells { 1.0 } else { 2.0 };
                [rate + sides * across + levels * up, -across, -up]
            })
        };
        let mut still = vec![0.0; cells * cells];
        still[cells * (cells - 1)..].fill(2.0 * up);
        operator(DAMKOHLER).solve(&mut still);
        Self { cells, rayleigh, dx, dz, implicit: operator(DAMKOHLER + 1.0 / TIME_STEP), still }
    }

    /// The coordinates of each cell's centre.
    pub fn centres(&self) -> Vec<[f64; 2]> {
        let centre =
            |i: usize, j: usize| [(i as f64 + 0.5) * self.dx, (j as f64 + 0.5) * self.dz - 1.0];
        (0..self.still.len()).map(|at| centre(at % self.cells, at / self.cells)).collect()
    }

    /// The flux with no flow, which is the same for every permeability.
    pub fn still_flux(&self) -> f64 {
        self.top_flux(&self.still)
    }

    /// That flux without the grid's error.
    pub fn exact_still_flux(&self) -> f64 {
        let kappa = (self.rayleigh * DAMKOHLER).sqrt();
        WIDTH * kappa * (2.0 * kappa).tanh()
    }

    /// What the reaction consumes, which in a steady state is the flux.
    pub fn consumption(&self, run: &Run) -> f64 {
        self.rayleigh * DAMKOHLER * self.dx * self.dz * run.concentration.iter().sum::<f64>()
    }

    fn top_flux(&self, concentration: &[f64]) -> f64 {
        let top = &concentration[self.cells * (self.cells - 1)..];
        top.iter().map(|c| 2.0 * (1.0 - c) / self.dz * self.dx).sum()
    }

    /// Several steady states can exist, so the size of the first `disturbance` is part of the model.
    pub fn run(&self, log_permeability: &[f64], disturbance: f64) -> Run {
        let (darcy, centres) = (self.darcy(log_permeability), self.centres());
        let disturb = |(c, [x, z]): (&f64, [f64; 2])| {
            c * (1.0 + disturbance * (1.0 - z) * (PI * x / WIDTH).cos())
        };
        let mut concentration: Vec<f64> = self.still.iter().zip(centres).map(disturb).collect();
        let (mut stream, mut next) = (vec![0.0; (self.cells - 1).pow(2)], concentration.clone());
        let (mut steps, mut ending) = (0, Ending::OutOfSteps);
        while steps < MAX_STEPS && ending == Ending::OutOfSteps {
            self.buoyancy(&concentration, &mut stream);
            darcy.solve(&mut stream);
            self.advect(&concentration, &stream, &mut next);
            self.implicit.solve(&mut next);
            std::mem::swap(&mut concentration, &mut next);
            steps += 1;
            if !concentration.iter().all(|c| c.abs() < 10.0) {
                ending = Ending::BlewUp;
            } else if concentration
                .iter()
                .zip(&next)
                .all(|(a, b)| (a - b).abs() < SETTLED * TIME_STEP)
            {
                ending = Ending::Settled;
            }
        }
        Run { flux: self.top_flux(&concentration), concentration, stream, steps, ending }
    }

    /// `−∇·(∇Ψ / K)`. Corner `(i, j)` is at the top right of cell `(i, j)`.
    fn darcy(&self, log_permeability: &[f64]) -> Banded {
        let drag = |i: usize, j: usize| (-log_permeability[j * self.cells + i]).exp();
        let across = |i, j| 0.5 * (drag(i, j) + drag(i, j + 1)) / (self.dx * self.dx);
        let up = |i, j| 0.5 * (drag(i, j) + drag(i + 1, j)) / (self.dz * self.dz);
        Banded::new(self.cells - 1, |i, j| {
            [
                across(i, j) + across(i + 1, j) + up(i, j) + up(i, j + 1),
                -across(i + 1, j),
                -up(i, j + 1),
            ]
        })
    }

    /// `∂C/∂x` at each interior corner.
    fn buoyancy(&self, c: &[f64], out: &mut [f64]) {
        let n = self.cells;
        for (j, row) in out.chunks_exact_mut(n - 1).enumerate() {
            for (at, slope) in (j * n..).zip(row) {
                *slope = (c[at + 1] + c[at + n + 1] - c[at] - c[at + n]) * (0.5 / self.dx);
            }
        }
    }

    /// The right-hand side of the implicit step.
    fn advect(&self, c: &[f64], stream: &[f64], out: &mut [f64]) {
        let (n, scale) = (self.cells, 0.5 / (self.dx * self.dz));
        out.iter_mut().zip(c).for_each(|(out, c)| *out = c / TIME_STEP);
        let inflow = 2.0 / (self.rayleigh * self.dz * self.dz);
        out[n * (n - 1)..].iter_mut().for_each(|out| *out += inflow);
        // A corner's Ψ carries fluid round the four cells that touch it, at each face's mean C.
        for (j, row) in stream.chunks_exact(n - 1).enumerate() {
            for (at, psi) in (j * n..).zip(row) {
                let (rising, falling) = (c[at + n + 1] - c[at], c[at + 1] - c[at + n]);
                out[at] += scale * psi * falling;
                out[at + n + 1] -= scale * psi * falling;
                out[at + 1] += scale * psi * rising;
                out[at + n] -= scale * psi * rising;
            }
        }
    }
}
