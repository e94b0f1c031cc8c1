//! An equation with seven parameters and separate modes, on one isotherm:
//! `P = T/(v + θ₁) + θ₂/(v² + θ₃) + θ₄/(v³ + θ₅) + θ₆/(v − θ₇)⁶`, in units of Tc, Pc and R Tc/Pc.

use crate::data::{CRITICAL_PRESSURE, CRITICAL_TEMPERATURE, Data, GAS_CONSTANT};
use crate::importance::{Estimate, weighted_mean};
use emuq::{dist::Dist, dual::Dual, rng::Stream};
use nalgebra::{Matrix3, Vector3};

const KELVIN: f64 = 290.0;
const RELATIVE_SD: f64 = 0.05;
/// The prior standard deviations of θ₂, θ₄ and θ₆, in which the equation is linear.
const LINEAR_SD: [f64; 3] = [1.0, 0.1, 1e-4];

pub struct Variant {
    pub priors: [Dist; 7],
    /// Reduced volumes and pressures.
    rows: Vec<(f64, f64)>,
}

/// The first term, and what θ₂, θ₄ and θ₆ multiply.
fn terms<const N: usize>(v: f64, [t1, t3, t5, t7]: [Dual<N>; 4]) -> (Dual<N>, [Dual<N>; 3]) {
    let square = (v - t7) * (v - t7);
    let below = [v * v + t3, v * v * v + t5, square * square * square];
    (KELVIN / CRITICAL_TEMPERATURE / (v + t1), below.map(|below| 1.0 / below))
}

impl Variant {
    /// On every fourth row of the isotherm.
    pub fn new(data: &Data) -> emuq::Result<Self> {
        let unit = GAS_CONSTANT * CRITICAL_TEMPERATURE / CRITICAL_PRESSURE;
        let rows = data.isotherm(KELVIN).step_by(4).map(|s| (s.v / unit, s.p / CRITICAL_PRESSURE));
        let [t2, t4, t6] = LINEAR_SD.map(|sd| Dist::normal(0.0, sd));
        let (t1, t7) = (Dist::uniform(-0.1, 0.3)?, Dist::uniform(-0.2, 0.6)?);
        let offset = Dist::uniform(0.0, 0.1)?;
        Ok(Self { priors: [t1, t2?, offset, t4?, offset, t6?, t7], rows: rows.collect() })
    }

    pub fn log_likelihood(&self, [t1, t2, t3, t4, t5, t6, t7]: [Dual<7>; 7]) -> Dual<7> {
        let row = |&(v, p): &(f64, f64)| {
            let (first, [second, third, sixth]) = terms(v, [t1, t3, t5, t7]);
            let error = (first + t2 * second + t4 * third + t6 * sixth - p) / (RELATIVE_SD * p);
            -0.5 * error * error
        };
        self.rows.iter().map(row).sum()
    }

    /// 1 if the pole at θ₇ is at a greater volume than the densest liquid, and otherwise 0.
    pub fn is_far_mode(&self, pole: f64) -> f64 {
        f64::from(self.rows.iter().any(|&(v, _)| pole > v))
    }

    /// The likelihood of θ₁, θ₃, θ₅ and θ₇, with the others integrated out in closed form.
    fn log_marginal(&self, theta: [f64; 4]) -> Option<f64> {
        let rows = self.rows.iter().map(|&(v, p)| {
            let (first, rest) = terms::<0>(v, theta.map(Dual::from));
            let slopes = Vector3::from_fn(|index, _| rest[index].value * LINEAR_SD[index]);
            (slopes / (RELATIVE_SD * p), (p - first.value) / (RELATIVE_SD * p))
        });
        let (mut precision, mut pull) = (Matrix3::identity(), Vector3::zeros());
        for (x, y) in rows.clone() {
            precision += x * x.transpose();
            pull += x * y;
        }
        let factor = precision.cholesky()?;
        let best = factor.solve(&pull);
        let misfit: f64 = rows.map(|(x, y)| (y - x.dot(&best)).powi(2)).sum();
        Some(-0.5 * (misfit + best.dot(&best) + factor.determinant().ln()))
    }

    /// The far mode's probability with no Markov chain, by weighting draws from the prior.
    pub fn far_mode_by_importance(&self, draws: usize) -> Estimate {
        let mut stream = Stream::new(1, 0);
        let weighted = (0..draws).filter_map(|_| {
            let theta = [0, 2, 4, 6].map(|index| self.priors[index].quantile(stream.uniform()));
            Some((self.log_marginal(theta)?, self.is_far_mode(theta[3])))
        });
        weighted_mean(&weighted.collect::<Vec<_>>())
    }
}
