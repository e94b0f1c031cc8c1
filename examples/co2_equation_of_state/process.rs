//! A Gaussian process for the residual Helmholtz energy f, in which every constraint is linear.
//!
//! With reduced density d, the emulated function is `G(d, T) = f / d`, and its mean is
//! Peng-Robinson's. So f and `Z − 1 = d G + d² ∂G/∂d` vanish with d in every sample.

use crate::data::{CRITICAL_VOLUME, Data, GAS_CONSTANT, Saturation};
use crate::fluid::{Fluid, ideal_imbalance};
use crate::peng_robinson::PengRobinson;
use emuq::emulator::informed::{Functionals, Information, Informed};
use emuq::gp::{Options, Trend};
use emuq::{Result, Workspace, rng::Stream};
use std::cell::RefCell;

/// `Z − 1`.
fn departure(t: f64, p: f64, v: f64) -> f64 {
    p * v / (GAS_CONSTANT * t) - 1.0
}

/// Linear functionals of G.
#[derive(Default)]
pub struct Rows {
    counts: Vec<i32>,
    weight: Vec<f64>,
    order: Vec<i32>,
    x: Vec<f64>,
    mean: Vec<f64>,
}

impl Rows {
    /// Adds the sum of `sign × d^(1 + order) × ∂ᵒʳᵈᵉʳG` over terms of a sign, an order and a volume.
    fn push(mut self, t: f64, terms: &[(f64, i32, f64)], mean: f64) -> Self {
        for &(sign, order, v) in terms {
            let density = CRITICAL_VOLUME / v;
            self.weight.push(sign * density.powi(1 + order));
            self.order.extend([order, 0]);
            self.x.extend([density, t]);
        }
        self.counts.push(terms.len() as i32);
        self.mean.push(mean);
        self
    }

    /// Adds `Z − 1`.
    pub fn departure(self, t: f64, v: f64) -> Self {
        let mean = departure(t, PengRobinson::textbook().pressure(t, v), v);
        self.push(t, &[(1.0, 0, v), (1.0, 1, v)], mean)
    }

    /// Adds f.
    fn helmholtz(self, t: f64, v: f64) -> Self {
        self.push(t, &[(1.0, 0, v)], PengRobinson::textbook().helmholtz(t, v))
    }

    /// Adds f in the liquid less f in the vapour.
    fn helmholtz_gap(self, Saturation { t, liquid, vapour, .. }: Saturation) -> Self {
        let [dense, dilute] = [liquid, vapour].map(|v| PengRobinson::textbook().helmholtz(t, v));
        self.push(t, &[(1.0, 0, liquid), (-1.0, 0, vapour)], dense - dilute)
    }

    fn functionals(&self) -> Functionals<'_> {
        let Self { counts, weight, order, x, mean } = self;
        Functionals { counts, weight, order, mean, ..Functionals::values(2, x) }
    }
}

pub struct Process {
    block: Vec<u64>,
    scratch: RefCell<Vec<u64>>,
}

impl Process {
    /// Fits every pressure in `data`, and if `constrained`, equal fugacity in its saturation rows.
    pub fn fit(data: &Data, constrained: bool) -> Result<Self> {
        let (mut rows, mut y) = (Rows::default(), Vec::new());
        for state in data.all_states() {
            rows = rows.departure(state.t, state.v);
            y.push(departure(state.t, state.p, state.v));
        }
        for &row in data.saturation.iter().filter(|_| constrained) {
            rows = rows.helmholtz_gap(row);
            y.push(-ideal_imbalance(row));
        }
        let (rows, runs) = (rows.functionals(), data.states.len());
        let known = Information { rows, runs, y: &y, y_upper: &[], noise: &[] };
        let shape = known.shape(Trend::Zero);
        let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.fit_words()]);
        // The tables have no noise.
        let options = Options { nugget: 0.0, ..Options::default() };
        Informed::fit(&mut block, &mut Workspace::new(&mut scratch), shape, &options, &known)?;
        Ok(Self { block, scratch: scratch.into() })
    }

    pub fn emulator(&self) -> Result<Informed<'_>> {
        Informed::view(&self.block)
    }

    /// The posterior mean of one row.
    fn mean(&self, row: &Rows) -> f64 {
        let (mut mean, scratch) = ([0.0], &mut *self.scratch.borrow_mut());
        self.emulator()
            .and_then(|gp| {
                gp.predict(&mut Workspace::new(scratch), &row.functionals(), &mut mean, None)
            })
            .expect("a fitted emulator predicts at any volume above b");
        mean[0]
    }

    /// Joint samples of the rows, one after another.
    pub fn samples(&self, rows: &Rows, count: usize) -> Result<Vec<f64>> {
        let (emulator, width) = (self.emulator()?, rows.counts.len());
        let mut scratch = vec![0; emulator.shape().joint_words(width)];
        let (mut draws, work) = (vec![0.0; width * count], &mut Workspace::new(&mut scratch));
        emulator.draw(work, &rows.functionals(), &mut Stream::new(1, 0), &mut draws)?;
        Ok(draws)
    }

    /// The largest error in equal fugacity between the tabulated phases, over `count` samples.
    pub fn worst_imbalance(&self, saturation: &[Saturation], count: usize) -> Result<f64> {
        let states = saturation.iter().flat_map(|row| row.states());
        let rows = states.fold(Rows::default(), |rows, state| rows.helmholtz(state.t, state.v));
        let samples = self.samples(&rows, count)?;
        let pairs = samples.chunks(2).zip(saturation.iter().cycle());
        let gaps = pairs.map(|(f, &row)| (f[0] - f[1] + ideal_imbalance(row)).abs());
        Ok(gaps.max_by(f64::total_cmp).unwrap_or(f64::NAN))
    }
}

impl Fluid for Process {
    fn pressure(&self, t: f64, v: f64) -> f64 {
        (1.0 + self.mean(&Rows::default().departure(t, v))) * GAS_CONSTANT * t / v
    }

    fn helmholtz(&self, t: f64, v: f64) -> f64 {
        self.mean(&Rows::default().helmholtz(t, v))
    }
}
