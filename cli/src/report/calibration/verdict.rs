//! The result in words.

use super::outputs::rows;
use crate::calibration::{Posterior, Problem, RUNS};
use crate::console::list;
use crate::report::page::{Fact, Page, Tone};
use crate::report::percent;
use emuq::calibration::Verdict;

/// The outputs with a verdict, and what is said of the worst of them.
fn remark(problem: &Problem<'_>, posterior: &Posterior, verdict: Verdict) -> Option<String> {
    let found = Vec::from_iter(
        rows(problem, posterior).into_iter().filter(|row| row.found.verdict == verdict),
    );
    let worst = found.iter().min_by(|a, b| a.calm().total_cmp(&b.calm()))?;
    let others =
        Vec::from_iter(found.iter().map(|row| row.name).filter(|&name| name != worst.name));
    let rest = if others.is_empty() {
        String::new()
    } else {
        format!(" Likewise {}.", list(others.iter()))
    };
    Some(format!("{}: {}{rest}", worst.name, worst.found))
}

/// Each reason to doubt the posterior.
pub fn warnings(problem: &Problem<'_>, posterior: &Posterior) -> Vec<String> {
    let Posterior { pool, sampling, reports, .. } = posterior;
    let (draws, mixing) = (4 * RUNS * sampling.particles, 2.0 * sampling.mixing);
    let advice = format!("{pool} Do not rely on these draws: try -n {draws} --mixing {mixing}.");
    let failed: u64 = reports.iter().map(|report| report.failed).sum();
    let failures =
        format!("The emulator could not predict at {failed} points, which were rejected.");
    let own = [(!pool.converged()).then_some(advice), (failed > 0).then_some(failures)];
    let verdicts = Verdict::ALL.iter().rev().filter(|verdict| verdict.is_warning());
    own.into_iter()
        .chain(verdicts.map(|&verdict| remark(problem, posterior, verdict)))
        .flatten()
        .collect()
}

/// Says so if more runs would sharpen the posterior.
pub fn coarseness(problem: &Problem<'_>, posterior: &Posterior) -> Option<String> {
    remark(problem, posterior, Verdict::Coarse)
}

pub fn head(problem: &Problem<'_>, posterior: &Posterior) -> Page {
    let (rows, pool) = (rows(problem, posterior), posterior.pool);
    let count = |verdict| rows.iter().filter(|row| row.found.verdict == verdict).count();
    let cases = [
        (!pool.converged(), Tone::Bad, "The sampler has not converged"),
        (
            count(Verdict::Conflicts) > 0,
            Tone::Bad,
            "The simulator does not reproduce the observations",
        ),
        (count(Verdict::LeftOut) > 0, Tone::Caution, "Some observations were left out"),
        (count(Verdict::Extrapolated) > 0, Tone::Caution, "The posterior lies beyond the runs"),
        (
            count(Verdict::Coarse) > 0,
            Tone::Caution,
            "Converged, but the emulator limits the result",
        ),
    ];
    let sound = (true, Tone::Good, "Converged, and the observations are reproduced");
    let (_, tone, headline) = cases.into_iter().find(|case| case.0).unwrap_or(sound);
    let observed = rows.len() - count(Verdict::Unobserved);
    let reproduced = observed - count(Verdict::Conflicts) - count(Verdict::LeftOut);
    let share = rows.iter().map(|row| row.found.emulator_share).fold(0.0, f64::max);
    let facts = [
        ((RUNS * posterior.sampling.particles).to_string(), "draws"),
        (format!("{:.0}", pool.effective_draws), "effective draws"),
        (format!("{reproduced} of {observed}"), "observations reproduced"),
        (percent(share), "of an error's variance is the emulator's, at most"),
        (format!("{:.2} ± {:.2}", pool.log_evidence, pool.log_error), "log evidence"),
    ];
    let facts = facts.into_iter().filter(|fact| fact.0 != "NaN");
    let mut advice = warnings(problem, posterior);
    advice.extend(coarseness(problem, posterior));
    Page {
        headline: headline.into(),
        summary: format!(
            "{pool} The likelihood has each observation's error, its discrepancy and the emulator's own uncertainty."
        ),
        tone,
        facts: facts.map(|(value, label)| Fact { value, label: label.into() }).collect(),
        advice,
        ..Page::default()
    }
}
