//! Small sparse fits, and calls that allocate exactly what the size queries ask for.

use crate::ensembles::{CREASE, Design, Ensemble, Simulator, with_scratch};
use emuq::emulator::{Emulator, Method, Of, Plan, Variant};
use emuq::gp::{Options, sparse::Sparse};

/// Skewed, and too noisy for neighbours to help.
pub const GROWTH: Simulator =
    Simulator { name: "growth", dim: 2, mean: |u| (3.0 * u[0] + u[1] * u[1]).exp(), noise: 0.3 };

pub fn sparse_plan(runs: &Ensemble, inducing: usize) -> Plan {
    Plan { inducing, ..runs.plan(Method::Sparse) }
}

pub fn fit_sparse(runs: &Ensemble, inducing: usize) -> Vec<u64> {
    runs.fit(sparse_plan(runs, inducing), &Options::default()).unwrap()
}

/// One fit that uses neighbours and one that does not, with their runs.
pub fn both_forms() -> [(Ensemble, Vec<u64>); 2] {
    [(CREASE, true), (GROWTH, false)].map(|(simulator, neighbours)| {
        let runs = Ensemble::new(simulator, Design::Uniform, 4000, 1);
        let block = fit_sparse(&runs, 100);
        assert_eq!(sparse(&block).uses_neighbours(), neighbours);
        (runs, block)
    })
}

pub fn view(block: &[u64]) -> Emulator<'_> {
    Emulator::view(block).unwrap()
}

pub fn sparse(block: &[u64]) -> Sparse<'_> {
    let Variant::Sparse(sparse) = view(block).variant() else { panic!("the fit is not sparse") };
    sparse
}

pub fn predict(block: &[u64], of: Of, x: &[f64]) -> [Vec<f64>; 2] {
    let emulator = view(block);
    let [mut mean, mut variance] =
        [(); 2].map(|()| vec![f64::NAN; x.len() / emulator.dim() * emulator.outputs()]);
    with_scratch(emulator.scratch_words(), |work| {
        emulator.predict(work, of, x, &mut mean, &mut variance)
    })
    .unwrap();
    [mean, variance]
}
