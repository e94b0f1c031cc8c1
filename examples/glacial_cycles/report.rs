//! What the study prints.

use crate::case_study::Outcome;
use crate::fit::Fit;
use crate::sediment::{Core, YEARS};
use emuq::evidence::{Standing, compare};

/// Kiloyears in a unit of time.
pub const KYR: f64 = YEARS / 1e3;

/// The median of some values, between the ends of their central 95%.
pub fn band(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_by(f64::total_cmp);
    [0.025, 0.5, 0.975].map(|share| sorted[(share * sorted.len() as f64) as usize])
}

/// Prints each model's evidence, and its Bayes factor over model `reference` or else over the best.
pub fn comparison(title: &str, fits: &[&Fit], reference: Option<usize>) -> Outcome {
    let (logs, errors): (Vec<_>, Vec<_>) =
        fits.iter().map(|fit| (fit.report.log_evidence, fit.report.log_error)).unzip();
    let best = (0..fits.len()).max_by(|&a, &b| logs[a].total_cmp(&logs[b]));
    let mut standings = vec![Standing::default(); fits.len()];
    compare((&logs, &errors), None, reference.or(best).unwrap_or_default(), &mut standings)?;
    println!(
        "\n{title}\n{:22}{:>15}{:>18}{:>7}{:>9}",
        "", "ln evidence", "ln Bayes factor", "noise", "seconds"
    );
    for (Fit { model, report, seconds, .. }, standing) in fits.iter().zip(standings) {
        let evidence = format!("{:.1} ± {:.1}", report.log_evidence, report.log_error);
        let factor = format!("{:.1} ± {:.1}", standing.log_bayes_factor, standing.log_bayes_error);
        let doubt = if report.converged { "" } else { "  unconverged" };
        println!(
            "  {model:20}{evidence:>15}{factor:>18}{:>7.1}{seconds:>9.1}{doubt}",
            report.noise
        );
    }
    Ok(())
}

/// Prints one model's verdict, its parameters, and how its ages differ from the core's own.
pub fn posterior(fit: &Fit, core: &Core, histories: &[Vec<[f64; 2]>]) -> Outcome {
    let (report, parameters) = (fit.report, fit.model.parameters()?);
    println!("\n{} on {}, with ages {}. {report}", fit.model, core.name, fit.model.ages);
    println!(
        "{} stages and {} jobs took {:.1} s, and left {:.0} effective draws.",
        report.stages, report.runs, fit.seconds, report.effective_draws
    );
    println!("{:8}{:>11}{:>11}{:>11}{:>11}", "", "2.5%", "median", "97.5%", "published");
    for (index, parameter) in
        parameters.iter().filter(|parameter| parameter.prior.is_some()).enumerate()
    {
        let [low, middle, high] = band(fit.draws.iter().map(|draw| draw[index]));
        let cell = |x: f64| {
            if x.abs() < 5e-3 && x != 0.0 { format!("{x:11.2e}") } else { format!("{x:11.3}") }
        };
        println!(
            "  {:6}{}",
            parameter.name,
            [low, middle, high, parameter.value].map(cell).concat()
        );
    }
    if fit.model.ages == crate::model::Ages::Inferred {
        let (mut squares, mut width, mut inside) = (0.0, 0.0, 0.0);
        for (index, slice) in core.slices.iter().enumerate() {
            let [low, middle, high] = band(histories.iter().map(|history| history[index][0]));
            squares += (middle - slice.age).powi(2);
            (width, inside) =
                (width + high - low, inside + f64::from((low..=high).contains(&slice.age)));
        }
        let count = core.slices.len() as f64;
        let (gap, width, inside) =
            (KYR * (squares / count).sqrt(), KYR * width / count, 100.0 * inside / count);
        println!(
            "The median ages are {gap:.1} kyr RMS from the core's own. Their 95% bands average {width:.0} kyr, and hold {inside:.0}% of those."
        );
    }
    Ok(())
}
