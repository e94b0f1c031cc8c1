//! An equation of state for CO2: two parametric forms by tempered NUTS, and a Gaussian process
//! that obeys thermodynamics. `docs/co2-equation-of-state.md` describes it.
//!
//!     cargo run --release --example co2_equation_of_state -- [--quick] [FOLDER]

#[path = "../case_study/mod.rs"]
mod case_study;
mod chains;
mod data;
mod fluid;
mod importance;
mod peng_robinson;
mod plots;
mod process;
#[cfg(test)]
mod tests;
mod variant;

use case_study::Outcome;
use chains::{Chains, Effort, pool};
use data::Data;
use fluid::Fluid;
use importance::Estimate;
use peng_robinson::{PengRobinson, log_likelihood};
use process::Process;
use std::{fs, path::Path, process::ExitCode};
use variant::Variant;

/// The chains for Peng-Robinson, and the same posterior means by importance sampling.
fn fit_cubic(training: &Data, effort: Effort) -> Outcome<(Chains, [Estimate; 4])> {
    let priors = peng_robinson::priors()?;
    let chains = Chains::run(&priors, &|x| log_likelihood(training, x), effort)?;
    let plain = |x: [f64; 4]| log_likelihood::<0>(training, x.map(Into::into)).value;
    let check = importance::means(&priors, &plain, &chains.draws.concat());
    Ok((chains, check.ok_or("the chains did not move")?))
}

fn print_verdict(name: &str, Chains { report, swaps, .. }: &Chains) {
    let trips = report
        .trips
        .map(|trips| format!(", {trips} trips, swap rates from {swaps:.2}"))
        .unwrap_or_default();
    println!("\n{name}: {} gradients{trips}\n  {}", report.evaluations, report.sentence(1));
}

fn show_cubic(training: &Data, effort: Effort) -> Outcome<PengRobinson> {
    let (chains, check) = fit_cubic(training, effort)?;
    print_verdict("Peng-Robinson by tempered NUTS", &chains);
    println!("                         mean        sd     error   importance sampling");
    let rows = [("a (Pa m^6/mol^2)", 1e-6), ("b (cm^3/mol)", 1.0), ("kappa", 1.0), ("sigma", 1.0)];
    for (((name, unit), own), check) in rows.into_iter().zip(&chains.summaries).zip(check) {
        let figures = [own.mean, own.sd, own.mean_error, check.value, check.error];
        let [mean, sd, error, other, other_error] = figures.map(|figure| figure * unit);
        println!("  {name:17} {mean:9.5} {sd:9.5} {error:9.5}   {other:.5} +- {other_error:.5}");
    }
    Ok(PengRobinson::new(&chains.means()))
}

fn show_variant(data: &Data, effort: Effort) -> Outcome {
    let variant = Variant::new(data)?;
    for (name, temperatures) in [("plain", 1), ("tempered", effort.temperatures)] {
        let effort = Effort { temperatures, ..effort };
        let chains = Chains::run(&variant.priors, &|x| variant.log_likelihood(x), effort)?;
        print_verdict(&format!("The multimodal equation by {name} NUTS"), &chains);
        let shares = chains.chain_means(|x| variant.is_far_mode(x[6]));
        let Estimate { value, error } = pool(&shares);
        println!("  The far mode's share is {value:.3} +- {error:.3}; by chain, {shares:.2?}");
    }
    let Estimate { value, error } = variant.far_mode_by_importance(300 * effort.draws);
    println!("  By importance sampling it is {value:.3} +- {error:.3}");
    Ok(())
}

fn run(quick: bool, folder: &Path) -> Outcome {
    let data = Data::read()?;
    let [training, held_out] = data.split();
    let [cubic, variant] =
        [Effort::CUBIC, Effort::VARIANT].map(|effort| if quick { effort.quick() } else { effort });
    let fitted = show_cubic(&training, cubic)?;
    show_variant(&data, variant)?;

    let (free, constrained) = (Process::fit(&training, false)?, Process::fit(&training, true)?);
    println!("\nThe largest difference in ln(fugacity) between the phases, in 1,000 samples");
    for (name, process) in [("Unconstrained GP", &free), ("Constrained GP", &constrained)] {
        let fitted = process.worst_imbalance(&training.saturation, 1000)?;
        let others = process.worst_imbalance(&held_out.saturation, 1000)?;
        let kernel = process.emulator()?.kernel();
        println!("  {name:24} {fitted:.1e} where fitted, {others:.1e} elsewhere ({kernel:?})");
    }
    let liquids = held_out.all_states().filter(|state| state.is_liquid).count();
    println!("\nErrors in {liquids} held-out liquid volumes");
    let fluids: [(&str, &dyn Fluid); 4] = [
        ("Peng-Robinson, textbook", &PengRobinson::textbook()),
        ("Peng-Robinson, fitted", &fitted),
        ("Unconstrained GP", &free),
        ("Constrained GP", &constrained),
    ];
    for (name, fluid) in fluids {
        let (typical, worst) = fluid.liquid_errors(&held_out);
        println!("  {name:24} {:.3}% RMS, {:.3}% at worst", 100.0 * typical, 100.0 * worst);
    }
    fs::write(folder.join("isotherms.svg"), plots::isotherms(&data, [fluids[1], fluids[3]])?)?;
    println!("\nWrote isotherms.svg in {}", folder.display());
    Ok(())
}

fn main() -> ExitCode {
    case_study::main("co2_equation_of_state", run)
}
