//! The fossil record, and the two models of how it samples the tree. Epochs run oldest first.

use crate::tree::{self, Chance, Growth, Tree};
use emuq::protocol::{Outcome, Request, Task};
use emuq::{Result, abc::GAVE_UP, dist::Dist, rng::Stream};
use rand_distr::{Beta, Binomial, Distribution};
use std::array::from_fn;

pub const EPOCHS: usize = 14;
/// The age of the oldest fossil, in Myr.
pub const OLDEST: f64 = 54.8;
/// The ranges of the uniform priors of τ, ρ, γ and 1/λ. The sampling rates follow them.
pub const TREE: [(f64, f64); 4] = [(0.0, 100.0), (0.0, 0.5), (0.005, 0.015), (2.0, 3.0)];
/// Version A's relative sampling rates. They are unconfirmed, as is its distance.
const PROPORTIONS: [f64; EPOCHS] =
    [0.1, 1.0, 1.0, 1.0, 0.5, 0.1, 0.5, 1.0, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0];

pub fn priors(rates: &[(f64, f64)]) -> Result<Vec<Dist>> {
    TREE.iter().chain(rates).map(|&(lower, upper)| Dist::uniform(lower, upper)).collect()
}

pub struct Record {
    /// How many Myr ago each epoch ended.
    ends: [f64; EPOCHS],
    pub found: [f64; EPOCHS],
    living: f64,
}

/// A simulated tree, and how far its fossils are from the record.
struct Comparison {
    tree: Tree<EPOCHS>,
    /// The relative error of the total.
    total: f64,
    /// The summed errors of the epochs' shares.
    shares: f64,
}

impl Record {
    pub fn new() -> Self {
        let rows: Vec<_> = include_str!("primate_fossils.csv").lines().skip(1).collect();
        let cell = |row: usize, column| {
            rows[row].split(',').nth(column).and_then(|cell| cell.parse().ok()).expect("a number")
        };
        Self {
            ends: from_fn(|epoch| cell(EPOCHS - 1 - epoch, 2)),
            found: from_fn(|epoch| cell(EPOCHS - epoch, 3)),
            living: cell(0, 3),
        }
    }

    fn compare(&self, x: &[f64], rates: &[f64], stream: Stream) -> Option<Comparison> {
        let (growth, chance) =
            (Growth { rate: x[1], gamma: x[2], lifetime: x[3] }, &mut Chance::new(stream));
        let tree = tree::simulate(growth, self.ends.map(|ago| x[0] + (OLDEST - ago)), chance)?;
        let found: [f64; EPOCHS] = from_fn(|epoch| {
            let law = Binomial::new(tree.species[epoch].into(), rates[epoch]).expect("a chance");
            law.sample(&mut chance.light) as f64
        });
        let [simulated, real] = [found, self.found].map(|counts| counts.iter().sum::<f64>());
        let errors = found.iter().zip(self.found).map(|(x, d)| (x / simulated - d / real).abs());
        let (total, shares) = ((simulated / real - 1.0).abs(), errors.sum());
        (simulated > 0.0).then_some(Comparison { tree, total, shares })
    }

    /// Version A, with one sampling rate. It writes each run's distance.
    pub fn one_rate(&self, request: Request<'_, f64>) -> Outcome {
        for (run, (x, distance)) in request.input.chunks(5).zip(request.output).enumerate() {
            *distance = self
                .compare(x, &PROPORTIONS.map(|p| p * x[4]), request.runs.stream(run))
                .map_or(f64::INFINITY, |errors| errors.total + 0.5 * errors.shares);
        }
        Outcome::Ok
    }

    /// Version B, with a rate for each epoch. A run writes its distance and its species in each
    /// epoch, and the rates are drawn exactly given those.
    pub fn free_rates(&self, request: Request<'_, f64>) -> Outcome {
        let inputs = request.input.chunks(request.input.len() / request.n);
        let width = request.output.len() / request.n;
        for (run, (x, out)) in inputs.zip(request.output.chunks_mut(width)).enumerate() {
            let ((rates, species), mut stream) =
                (x[TREE.len()..].split_at(EPOCHS), request.runs.stream(run));
            if request.task == Task::Conditional {
                for ((rate, n), d) in out[TREE.len()..].iter_mut().zip(species).zip(self.found) {
                    *rate = Beta::new(1.0 + d, 1.0 + n - d).expect("n ≥ d").sample(&mut stream);
                }
                continue;
            }
            out[0] = GAVE_UP;
            let Some(Comparison { tree, total, shares }) = self.compare(x, rates, stream) else {
                continue;
            };
            let species = tree.species.map(f64::from);
            if species.iter().zip(&self.found).all(|(n, d)| n >= d) {
                out[0] =
                    0.5 * total + shares + 0.5 * (f64::from(tree.living) / self.living - 1.0).abs();
                out[1..].copy_from_slice(&species);
            }
        }
        Outcome::Ok
    }
}
