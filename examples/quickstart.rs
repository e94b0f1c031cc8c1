//! Emulates a simulator from 20 runs, and rules out the inputs that cannot match an observation.

use emuq::gp::{Gp, Options, Shape, Trend};
use emuq::history::{Observation, Rule, Target, screen};
use emuq::{Workspace, design};

const RUNS: usize = 20;
const CANDIDATES: usize = 1024;
const SHAPE: Shape = Shape::new(2, RUNS, Trend::Automatic);

fn simulator(x: [f64; 2]) -> f64 {
    (3.0 * x[0]).sin() + x[1] * x[1]
}

fn main() -> emuq::Result<()> {
    let mut block = [0; SHAPE.block_words::<f64>()];
    let mut scratch = [0; SHAPE.fit_words()];
    let work = &mut Workspace::new(&mut scratch);

    let mut x = [[0.0; 2]; RUNS];
    design::latin_hypercube(work, 2, 1, x.as_flattened_mut())?;
    let y = x.map(simulator);
    let emulator = Gp::fit(&mut block, work, SHAPE, &Options::default(), x.as_flattened(), &y)?;

    let (mut candidates, mut keep) = ([[0.0; 2]; CANDIDATES], [0; CANDIDATES]);
    design::sobol(2, 1, 0, candidates.as_flattened_mut())?;
    let observation = Observation { value: 1.5, variance: 0.05 * 0.05, discrepancy: 0.0 };
    let targets = [Target { emulator, observation }].into_iter();
    let kept = screen(work, targets, Rule::default(), candidates.as_flattened(), &mut keep)?;

    let matches = candidates.iter().filter(|&&x| (simulator(x) - 1.5).abs() <= 0.15).count();
    println!("{kept} of {CANDIDATES} inputs are not ruled out; the simulator matches at {matches}");
    assert!(kept.abs_diff(matches) <= matches / 10);
    Ok(())
}
