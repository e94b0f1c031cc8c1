//! What follows from any equation of state: volumes, and the phases that coexist.

use crate::data::{Data, GAS_CONSTANT, Saturation};

/// A volume below that of any liquid in the tables, where searches start.
const DENSEST: f64 = 36.0;

/// `ln φ` of the liquid less that of the vapour, but for their residual Helmholtz energies.
pub fn ideal_imbalance(Saturation { t, p, liquid, vapour }: Saturation) -> f64 {
    (vapour / liquid).ln() - p * (vapour - liquid) / (GAS_CONSTANT * t)
}

pub trait Fluid {
    fn pressure(&self, t: f64, v: f64) -> f64;

    /// The residual Helmholtz energy, over RT.
    fn helmholtz(&self, t: f64, v: f64) -> f64;

    /// The volume at a pressure, between two that enclose it.
    fn volume_between(&self, t: f64, p: f64, (mut low, mut high): (f64, f64)) -> f64 {
        while high > low * (1.0 + 1e-9) {
            let middle = (low * high).sqrt();
            *(if self.pressure(t, middle) > p { &mut low } else { &mut high }) = middle;
        }
        low
    }

    /// The least volume at a pressure.
    fn liquid_volume(&self, t: f64, p: f64) -> f64 {
        let mut v = DENSEST;
        while self.pressure(t, v) > p {
            v *= 1.02;
        }
        self.volume_between(t, p, (v / 1.02, v))
    }

    /// The phases of equal fugacity, unless the isotherm has no loop.
    fn saturation(&self, t: f64) -> Option<Saturation> {
        let grid = (0..120).map(|step| DENSEST * 1.03_f64.powi(step));
        let grid: Vec<_> = grid.map(|v| (v, self.pressure(t, v))).collect();
        let mut rising = grid.windows(2).filter(|pair| pair[1].1 > pair[0].1);
        let first = rising.next()?;
        let (trough, crest) = (first[0], rising.next_back().unwrap_or(first)[1]);
        let mut p = 0.5 * (trough.1.max(0.0) + crest.1);
        for _ in 0..30 {
            let liquid = self.volume_between(t, p, (DENSEST, trough.0));
            let vapour = self.volume_between(t, p, (crest.0, GAS_CONSTANT * t / p));
            let found = Saturation { t, p, liquid, vapour };
            let gap =
                self.helmholtz(t, liquid) - self.helmholtz(t, vapour) + ideal_imbalance(found);
            if gap.abs() < 1e-8 {
                return Some(found);
            }
            // Newton's step in ln P.
            p *= (gap * GAS_CONSTANT * t / (p * (vapour - liquid))).exp();
        }
        None
    }

    /// The root mean square, and the largest, of the relative errors in the liquids' volumes.
    fn liquid_errors(&self, data: &Data) -> (f64, f64) {
        let liquids = data.all_states().filter(|state| state.is_liquid);
        let errors: Vec<_> = liquids.map(|s| self.liquid_volume(s.t, s.p) / s.v - 1.0).collect();
        let squares: f64 = errors.iter().map(|error| error * error).sum();
        ((squares / errors.len() as f64).sqrt(), errors.iter().fold(0.0, |top, e| e.abs().max(top)))
    }
}
