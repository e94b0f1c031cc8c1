//! The age of the primates from fossil counts, by three kinds of ABC, and then as the prior of a
//! molecular clock. `docs/primate-divergence.md` describes it.
//!
//!     cargo run --release --example primate_divergence -- [--full] [FOLDER]

#[path = "../case_study/mod.rs"]
#[allow(dead_code, reason = "this study has a flag of its own")]
mod case_study;
mod clock;
mod fossils;
#[path = "../case_study/histogram.rs"]
mod histogram;
mod plots;
mod posteriors;
#[cfg(test)]
mod tests;
mod tree;

use case_study::Outcome;
use fossils::{OLDEST, Record};
use plots::Quantity;
use posteriors::{Posterior, RATE, TOLERANCES};
use std::{fs, path::Path, process::ExitCode, thread};

/// The end of the Cretaceous, in Myr ago.
const CRETACEOUS: f64 = 65.0;

const ROOT: Quantity =
    Quantity { name: "primates' age, Myr", range: OLDEST..OLDEST + 100.0, of: clock::root };
const SAMPLING: Quantity = Quantity { name: "α", range: RATE.0..RATE.1, of: |x| x[4] };
const SPLIT: Quantity =
    Quantity { name: "human-chimpanzee date, Myr", range: 4.0..16.0, of: clock::split };

fn interval(posterior: &Posterior, of: fn(&[f64]) -> f64) -> String {
    let [low, median, high] = posterior.interval(of);
    format!("{median:>8.1} ({low:>5.1}, {high:>5.1})")
}

fn print_fossils(name: &str, posterior: &Posterior) {
    let (draws, gap) = (posterior.count(), interval(posterior, |x| x[0]));
    let early = posterior.mean(|x| f64::from(clock::root(x) > CRETACEOUS));
    print!("{name:<22}{:>11}{draws:>7}{gap}{early:>12.2}", posterior.simulations);
}

fn version_a(rejected: &[Posterior; 3], emulated: &Posterior, folder: &Path) -> Outcome {
    println!("Version A. Its sampling proportions and its distance are unconfirmed.\n");
    println!("{:22}Simulations  Draws  Gap τ, Myr (95% range)  Cretaceous  Mean α", "");
    let names = TOLERANCES.map(|tolerance| format!("ε = {tolerance}"));
    let rows = names.iter().map(|name| format!("Rejection, {name}")).zip(rejected);
    for (name, posterior) in rows.chain([(format!("GP-ABC, {}", names[0]), emulated)]) {
        print_fossils(&name, posterior);
        println!("{:>8.3}", posterior.mean(SAMPLING.of));
    }
    let tolerances: Vec<_> = names.iter().map(String::as_str).zip(rejected).collect();
    let methods = [("rejection", &rejected[0]), ("GP-ABC", emulated)];
    let figure = plots::densities(&[
        ("Rejection as ε falls", &ROOT, &tolerances),
        ("The age at ε = 0.1", &ROOT, &methods),
        ("The sampling rate at ε = 0.1", &SAMPLING, &methods),
    ])?;
    Ok(fs::write(folder.join("version-a.svg"), figure)?)
}

fn molecular_clock(a: &Posterior, b: &Posterior, folder: &Path) -> Outcome {
    println!("A Jukes-Cantor clock, on SYNTHETIC site counts {:?}.\n", clock::synthetic_counts());
    let names = ["uniform", "version A", "version B"];
    let fits = [clock::without_counts()?, clock::after(a)?, clock::after(b)?];
    println!("Prior of the gap{:>23}{:>23}", "Primates, Myr", "Human-chimpanzee, Myr");
    for (name, fit) in names.iter().zip(&fits) {
        println!("{name:<16}{}{}", interval(&fit.dates, ROOT.of), interval(&fit.dates, SPLIT.of));
        fit.warnings.iter().for_each(|warning| println!("  {warning}"));
    }
    let dates: Vec<_> = names.into_iter().zip(fits.iter().map(|fit| &fit.dates)).collect();
    let figure = plots::densities(&[
        ("From the fossils", &ROOT, &[(names[1], a), (names[2], b)]),
        ("With synthetic sequences, by prior", &SPLIT, &[dates[1], dates[2], dates[0]]),
    ])?;
    Ok(fs::write(folder.join("clock.svg"), figure)?)
}

fn run(full: bool, folder: &Path) -> Outcome {
    let (record, (runs, replicates, draws)) =
        (&Record::new(), if full { (13_600_000, 4000, 20_000) } else { (800_000, 1000, 1000) });
    let (rejected, emulated, gibbs) = thread::scope(|scope| {
        let rejected = scope.spawn(|| posteriors::rejection(record, runs));
        let emulated = scope.spawn(|| posteriors::emulated(record, replicates));
        let gibbs = posteriors::gibbs(record, draws);
        (rejected.join().expect("rejection ends"), emulated.join().expect("GP-ABC ends"), gibbs)
    });
    let (rejected, (emulator, a), (chains, b)) = (rejected?, emulated?, gibbs?);
    version_a(&rejected, &a, folder)?;
    println!("\nGP-ABC: {emulator}\n\nVersion B, with a sampling rate for each epoch.\n");
    print_fossils("Gibbs, ε = 0.5", &b);
    println!("\n\nABC-within-Gibbs: {chains}\n");
    molecular_clock(&rejected[0], &b, folder)?;
    println!("\nWrote version-a.svg and clock.svg in {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    case_study::main_with("primate_divergence", "--full", run)
}
