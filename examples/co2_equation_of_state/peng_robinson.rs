//! The Peng-Robinson equation, and the posterior of its parameters.

use crate::data::{
    ACENTRIC_FACTOR, CRITICAL_PRESSURE, CRITICAL_TEMPERATURE, Data, GAS_CONSTANT, Saturation,
};
use crate::fluid::{Fluid, ideal_imbalance};
use emuq::{dist::Dist, dual::Dual};
use std::f64::consts::{SQRT_2, TAU};

/// The standard deviation of `ln φ` in the liquid less that in the vapour.
const FUGACITY_SD: f64 = 0.01;

/// The parameters, each with `N` derivatives.
#[derive(Clone, Copy)]
pub struct PengRobinson<const N: usize = 0> {
    pub a: Dual<N>,
    pub b: Dual<N>,
    pub kappa: Dual<N>,
}

impl PengRobinson {
    pub fn new(x: &[f64]) -> Self {
        Self { a: x[0].into(), b: x[1].into(), kappa: x[2].into() }
    }

    /// From the critical point and the acentric factor.
    pub fn textbook() -> Self {
        let (energy, omega) = (GAS_CONSTANT * CRITICAL_TEMPERATURE, ACENTRIC_FACTOR);
        Self::new(&[
            0.45724 * energy * energy / CRITICAL_PRESSURE,
            0.07780 * energy / CRITICAL_PRESSURE,
            0.37464 + 1.54226 * omega - 0.26992 * omega * omega,
        ])
    }
}

impl Fluid for PengRobinson {
    fn pressure(&self, t: f64, v: f64) -> f64 {
        self.dual_pressure(t, v).value
    }

    fn helmholtz(&self, t: f64, v: f64) -> f64 {
        self.dual_helmholtz(t, v).value
    }
}

impl<const N: usize> PengRobinson<N> {
    /// `a α(T)`.
    fn attraction(&self, t: f64) -> Dual<N> {
        let root = 1.0 + self.kappa * (1.0 - (t / CRITICAL_TEMPERATURE).sqrt());
        self.a * root * root
    }

    fn dual_pressure(&self, t: f64, v: f64) -> Dual<N> {
        GAS_CONSTANT * t / (v - self.b) - self.attraction(t) / (v * v + self.b * (2.0 * v - self.b))
    }

    fn dual_helmholtz(&self, t: f64, v: f64) -> Dual<N> {
        let ratio = (v + (1.0 + SQRT_2) * self.b) / (v + (1.0 - SQRT_2) * self.b);
        -(1.0 - self.b / v).ln()
            - self.attraction(t) / (2.0 * SQRT_2 * GAS_CONSTANT * t * self.b) * ratio.ln()
    }

    /// The least and the greatest volume at a pressure, which are the same if there is only one.
    pub fn volumes(&self, t: f64, p: f64) -> [f64; 2] {
        let ideal = GAS_CONSTANT * t / p;
        let (a, b) = (self.attraction(t).value / (p * ideal * ideal), self.b.value / ideal);
        // The cubic in Z, which Viète's or Cardano's formula solves.
        let (c2, c1, c0) = (b - 1.0, a - b * (3.0 * b + 2.0), b * (b * b + b - a));
        let q = (c2 * c2 - 3.0 * c1) / 9.0;
        let r = (c2 * (2.0 * c2 * c2 - 9.0 * c1) + 27.0 * c0) / 54.0;
        let excess = r * r - q * q * q;
        let roots = if excess < 0.0 {
            let angle = (-excess).sqrt().atan2(r);
            [angle, angle + TAU].map(|angle| -2.0 * q.sqrt() * (angle / 3.0).cos())
        } else {
            let part = -(r + excess.sqrt().copysign(r)).cbrt();
            [part + q / part; 2]
        };
        let [least, greatest] = roots.map(|root| root - c2 / 3.0);
        [if least > b { least } else { greatest }, greatest].map(|z| z * ideal)
    }

    /// The logarithm of a volume that `volumes` gave, with its derivatives at constant pressure.
    fn log_volume(&self, t: f64, v: f64) -> Dual<N> {
        let b = self.b.value;
        let stiffness = GAS_CONSTANT * t / (v - b).powi(2)
            - 2.0 * self.attraction(t).value * (v + b) / (v * v + b * (2.0 * v - b)).powi(2);
        self.dual_pressure(t, v).chain(v.ln(), 1.0 / (v * stiffness))
    }

    /// `ln φ` of the liquid less that of the vapour. With only one root, the same expression at the
    /// tabulated volumes is the error in equal areas. It is stationary in volume at a root, so the
    /// roots need no derivatives.
    fn imbalance(&self, row: Saturation) -> Dual<N> {
        let [liquid, vapour] = self.volumes(row.t, row.p);
        let at = if liquid < vapour { Saturation { liquid, vapour, ..row } } else { row };
        if self.b >= at.liquid {
            return f64::INFINITY.into();
        }
        self.dual_helmholtz(at.t, at.liquid) - self.dual_helmholtz(at.t, at.vapour)
            + ideal_imbalance(at)
    }
}

/// Of a, b, κ, and the standard deviation σ of the errors in ln v.
pub fn priors() -> emuq::Result<[Dist; 4]> {
    let PengRobinson { a, b, kappa } = PengRobinson::textbook();
    Ok([
        Dist::log_normal(a.value.ln(), 0.3)?,
        Dist::log_normal(b.value.ln(), 0.3)?,
        Dist::normal(kappa.value, 0.5)?,
        Dist::truncated_normal(0.0, 0.1, 0.0, f64::INFINITY)?,
    ])
}

pub fn log_likelihood<const N: usize>(data: &Data, [a, b, kappa, sd]: [Dual<N>; 4]) -> Dual<N> {
    let (fluid, square) = (PengRobinson { a, b, kappa }, |x: Dual<N>| x * x);
    let volumes = data.states.iter().map(|state| {
        let v = fluid.volumes(state.t, state.p)[usize::from(!state.is_liquid)];
        square(fluid.log_volume(state.t, v) - state.v.ln())
    });
    let fugacities = data.saturation.iter().map(|&row| square(fluid.imbalance(row) / FUGACITY_SD));
    -0.5 * (volumes.sum::<Dual<N>>() / square(sd) + fugacities.sum::<Dual<N>>())
        - data.states.len() as f64 * sd.ln()
}
