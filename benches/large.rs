//! The default fit to a large ensemble, against the exact fit to 2,000 of its runs.
//!
//! Each argument keeps the cases whose names contain it, or is a number of runs.

#[path = "../tests/large/ensembles.rs"]
mod ensembles;

use emuq::emulator::{Emulator, Method, Of};
use emuq::gp::Options;
use ensembles::{BOREHOLE, CREASE, Design, Ensemble, KINKED, NOISY, PISTON, with_scratch};
use std::time::Instant;

const NEW_RUNS: usize = 3000;

fn timed<R>(call: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    (call(), start.elapsed().as_secs_f64())
}

/// Microseconds a point, for the mean and for the mean and variance.
fn prediction_times(emulator: Emulator<'_>, x: &[f64]) -> [f64; 2] {
    let (mut mean, mut variance) = (vec![0.0; NEW_RUNS], vec![0.0; NEW_RUNS]);
    with_scratch(emulator.scratch_words(), |work| {
        [
            timed(|| emulator.mean(work, x, &mut mean)),
            timed(|| emulator.predict(work, Of::Function, x, &mut mean, &mut variance)),
        ]
        .map(|(result, seconds)| result.map(|()| 1e6 * seconds / NEW_RUNS as f64).unwrap())
    })
}

fn report(name: &str, runs: &Ensemble, method: Method, design: Design) {
    let plan = runs.plan(method);
    let (block, seconds) = timed(|| runs.fit(plan, &Options::default()).unwrap());
    let emulator = Emulator::view(&block).unwrap();
    let words = plan.block_words() + plan.fit_words() + runs.x.len() + runs.y.len();
    let new = Ensemble::new(runs.simulator, Design::Uniform, NEW_RUNS, 2);
    let (marks, [mean, both]) = (new.mark(emulator), prediction_times(emulator, &new.x));
    let clustered = (design == Design::Clustered)
        .then(|| Ensemble::new(runs.simulator, design, NEW_RUNS, 3).mark(emulator).coverage);
    let [clustered_function, clustered_run] = clustered.unwrap_or([f64::NAN; 2]);
    println!(
        "{name}\t{}\t{seconds:.1}\t{}\t{:.2e}\t{:.3}\t{:.3}\t{clustered_function:.3}\t{clustered_run:.3}\t{mean:.0}\t{both:.0}\t{emulator}",
        runs.y.len(),
        8 * words / 1_000_000,
        marks.error,
        marks.coverage[0],
        marks.coverage[1],
    );
}

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let (counts, wanted): (Vec<_>, Vec<_>) = arguments.partition(|a| a.parse::<usize>().is_ok());
    let count = counts.first().map_or(100_000, |count| count.parse().unwrap());
    let uniform =
        [BOREHOLE, PISTON, KINKED, NOISY, CREASE].map(|simulator| (simulator, Design::Uniform));
    let awkward = [
        (PISTON, Design::Sorted),
        (BOREHOLE, Design::Clustered),
        (KINKED, Design::Clustered),
        (NOISY, Design::Clustered),
        (BOREHOLE, Design::Duplicated),
        (NOISY, Design::Duplicated),
    ];
    println!(
        "case\truns\tfit_s\tmemory_mb\terror\tcovers_function\tcovers_run\t\
         clusters_function\tclusters_run\tmean_us\tvariance_us\tmodel"
    );
    for (simulator, design) in uniform.into_iter().chain(awkward) {
        let name = format!("{}/{design:?}", simulator.name).to_lowercase();
        if wanted.is_empty() || wanted.iter().any(|part| name.contains(part)) {
            let runs = Ensemble::new(simulator, design, count, 1);
            report(&name, &runs.sample(count.min(2000)), Method::Exact, design);
            report(&name, &runs, Method::Automatic, design);
        }
    }
}
