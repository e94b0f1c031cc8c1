//! The Ricker model by GP-ABC, against a long synthetic-likelihood chain, and the cubic toy as its
//! tolerance falls. `docs/ricker-gp-abc.md` describes it.
//!
//!     cargo run --release --example ricker_gp_abc -- [--quick] [FOLDER]

#[path = "../case_study/mod.rs"]
mod case_study;
mod cubic;
#[path = "../case_study/histogram.rs"]
mod histogram;
mod plots;
mod posteriors;
mod ricker;

use posteriors::{Emulated, Moments, moments};
use ricker::{NAMES, Ricker};
use std::{fs, path::Path, process::ExitCode};

fn print_moments(name: &str, simulations: u64, moments: &Moments) {
    print!("{name:<12}{simulations:>12}");
    moments.iter().for_each(|(mean, sd)| print!("{mean:>9.3} ({sd:.3})"));
}

fn run(quick: bool, folder: &Path) -> case_study::Outcome {
    let model = Ricker::new();
    let seeds = 0..if quick { 1 } else { 10 };
    let runs = seeds.map(|seed| Emulated::run(&model, seed)).collect::<Result<Vec<_>, _>>()?;
    println!("GP-ABC: {}\n\nWave  Trained on  Ruled out  Left-out error  Error", runs[0].report);
    for (number, wave) in (1..).zip(&runs[0].waves) {
        let (trained, gone, missed) =
            (wave.trained, 100.0 * (1.0 - wave.volume), wave.left_out_error);
        println!("{number:>4}{trained:>12}{gone:>10.1}%{missed:>16.2}{:>7.2}", wave.error);
    }
    let (report, draws) = posteriors::chains(&model, if quick { 30 } else { 800 })?;
    let reference = moments(&draws);
    println!("\nChains: {report}\n");
    let [growth, noise, scale] = NAMES;
    println!("{:12} Simulations{growth:>17}{noise:>17}{scale:>17}  Mean off    Sd off", "");
    print_moments("Chains", report.simulations, &reference);
    for (seed, run) in runs.iter().enumerate() {
        println!();
        print_moments(&format!("GP-ABC {seed}"), run.report.simulations, &moments(&run.draws));
        let [shift, stretch] = run.errors(&reference);
        print!("{shift:>7.2} sd{:>9.0}%  {:?}", 100.0 * stretch, run.report.verdict);
    }
    fs::write(folder.join("waves.svg"), plots::waves(&runs[0])?)?;
    fs::write(folder.join("marginals.svg"), plots::marginals(&runs[0].draws, &draws)?)?;
    fs::write(folder.join("cubic.svg"), cubic::figure()?)?;
    println!("\n\nWrote waves.svg, marginals.svg and cubic.svg in {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    case_study::main("ricker_gp_abc", run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use emuq::abc::emulated::Verdict;

    #[test]
    fn gp_abc_finds_the_long_chains_posterior_within_its_budget() {
        let model = Ricker::new();
        // From a separate implementation of the summaries.
        let known = [1.0, 0.0, 0.0, 0.106100, -0.204807, 35.32, 21.0, 3145.46, -842.369, -391.178];
        for (found, known) in model.observed.iter().zip(known) {
            assert!((found - known).abs() < 2e-6 * known.abs().max(1.0), "{found} against {known}");
        }
        let run = Emulated::run(&model, 0).unwrap();
        assert!(run.report.simulations <= 175_000 && run.report.verdict == Verdict::Sound);
        // What the whole study prints for its chains.
        let [shift, stretch] = run.errors(&[(4.026, 0.195), (0.244, 0.125), (8.857, 0.560)]);
        assert!(shift < 0.25 && stretch < 0.25, "{shift} and {stretch}");
        assert_eq!(plots::waves(&run).unwrap().matches("Wave ").count(), run.waves.len());
        assert_eq!(cubic::figure().unwrap().matches("accepted").count(), 5);
    }
}
