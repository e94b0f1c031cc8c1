//! The study's figures, beside reference values.

use crate::emulate::COMPONENTS;
use crate::simulator::{Ending, Run};
use crate::study::{Study, median, rank};

const SOURCES: &str = "\
The reference values come from another implementation of this small simulator, on 24 x 24 cells with
16 inputs, 118 random training runs, 100 test runs and a squared-exponential kernel.

The model and the method are those of:
  Crevillén-García, Wilkinson et al., \"Gaussian process modelling for uncertainty quantification in
    convectively-enhanced dissolution processes in porous media\" (manuscript, 2016);
  Crevillén, Cliffe, Iglesias, Power and Wilkinson, \"Emulating computer simulators with high
    dimensional input and output\" (talk, 2014).
The paper has Ra = 100, dispersion and a finer mesh, so its numbers differ: 17.5% of its test runs
had no flow, and 95.9% of its leave-one-out values lay inside their 95% intervals.";

fn line(what: &str, ours: &str, reference: &str) {
    println!("{}", format!("  {what:48}{ours:22}{reference}").trim_end());
}

fn heading(title: &str) {
    println!("\n{title:50}{:22}reference", "ours");
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn print(study: &Study) {
    print_runs(study);
    print_fields(study);
    print_flux(study);
    println!("\n{SOURCES}");
}

fn print_runs(Study { sizes, test, training, shares, .. }: &Study) {
    let (flux, count) = (test.fluxes(), test.members.len() as f64);
    let mean = flux.iter().sum::<f64>() / count;
    let sd = (flux.iter().map(|flux| (flux - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    let [least, most] = [0.0, 1.0].map(|share| flux[rank(&flux, share)]);
    let steps: Vec<_> = test.runs().map(|run| run.steps as f64).collect();
    heading(&format!("{count} test runs on {0} x {0} cells", sizes.cells));
    let shares = shares.map(percent).join(", ");
    line("Variance of ln K in 8, 16 and 32 modes", &shares, "62%, 73%, 82%");
    line("Flux: mean and sd", &format!("{mean:.2}, {sd:.2}"), "4.12, 0.25");
    line("Flux: range", &format!("{least:.2} to {most:.2}"), "3.83 to 4.96");
    line("Runs with no flow", &percent(test.share(Run::is_still)), "a few percent or more");
    line("Median steps", &median(&steps).to_string(), "500");
    let unsettled = test.share(|run| run.ending == Ending::OutOfSteps);
    line("Runs that had not settled, and were kept", &percent(unsettled), "under 5%");
    line("Runs that blew up, and were left out", &(test.blown + training.blown).to_string(), "");
}

fn print_fields(study: &Study) {
    let fields =
        [("C", &study.concentration, ["14%", "7%"]), ("Psi", &study.stream, ["72%", "48%"])];
    for (name, field, [of_mean, of_plain]) in fields {
        heading(&format!(
            "{name}, from {} runs in {} inputs",
            study.training.members.len(),
            study.sizes.inputs
        ));
        line(&format!("Variance in {COMPONENTS} components"), &percent(field.share), "over 99%");
        line("The mean field: median L2 error", &percent(median(&field.errors_of_mean)), of_mean);
        for (name, score, error) in
            [("One process", &field.plain, of_plain), ("By regime", &field.by_regime, "")]
        {
            line(&format!("{name}: median L2 error"), &percent(median(&score.errors)), error);
            line(
                &format!("{name}: inside 95% intervals"),
                &percent(score.predictions.coverage),
                "",
            );
        }
    }
}

fn print_flux(study: &Study) {
    heading("The flux");
    line("Training runs with no flow", &percent(study.training.share(Run::is_still)), "");
    let emulators =
        [("One process", &study.plain, ["0.91", "89%"]), ("By regime", &study.by_regime, [""; 2])];
    for (name, flux, [r_squared, coverage]) in emulators {
        line(
            &format!("{name}: R squared"),
            &format!("{:.2}", flux.predictions.r_squared()),
            r_squared,
        );
        line(
            &format!("{name}: inside 95% intervals"),
            &percent(flux.predictions.coverage),
            coverage,
        );
        line(&format!("{name}: the atom"), &percent(flux.atom()), "");
        line(
            &format!("{name}: below the no-flow value"),
            &percent(flux.cdf[Study::ATOM - 1].value),
            "",
        );
        let gaps =
            flux.cdf.iter().zip(study.test_cdf()).map(|(cdf, truth)| (cdf.value - truth).abs());
        line(
            &format!("{name}: largest gap from the test CDF"),
            &format!("{:.3}", gaps.fold(0.0, f64::max)),
            "",
        );
    }
}
