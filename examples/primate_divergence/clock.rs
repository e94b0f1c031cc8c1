//! A strict Jukes-Cantor clock for a human, a chimpanzee and a lemur, on SYNTHETIC site counts.
//!
//! The parameters are the gap τ, the human-chimpanzee date as a share of the root's, and the
//! substitutions per site and Myr. Sequences show only rates times dates, so fossils set the scale.

use crate::fossils::{OLDEST, TREE};
use crate::posteriors::Posterior;
use emuq::density::{Data, Density, Part, Verdict};
use emuq::smc::{self, Smc};
use emuq::target::{Cell, Prior, Term};
use emuq::{Result, Workspace, dist::Dist};

/// The parameters that made the counts: a root at 80 Myr, and a split at 7.
pub const TRUTH: [f64; 3] = [80.0 - OLDEST, 7.0 / 80.0, 1e-3];
const SITES: f64 = 100_000.0;

pub fn root(x: &[f64]) -> f64 {
    OLDEST + x[0]
}

pub fn split(x: &[f64]) -> f64 {
    root(x) * x[1]
}

/// The chances that at a site all agree, only the lemur differs, only one ape does, or all differ.
pub fn patterns(x: &[f64]) -> [f64; 4] {
    // The chances of ending at the same base, and at one given other base.
    let branch = |time: f64| {
        let other = -0.25 * (-4.0 / 3.0 * x[2] * time).exp_m1();
        (1.0 - 3.0 * other, other)
    };
    let ((a, b), (c, d)) = (branch(split(x)), branch(2.0 * root(x) - split(x)));
    [
        a * a * c + 3.0 * b * b * d,
        3.0 * (a * a * d + b * b * (c + 2.0 * d)),
        6.0 * b * (a * (c + d) + 2.0 * b * d),
        6.0 * b * (2.0 * a * d + b * (c + d)),
    ]
}

/// The expected counts under the truth, rounded. They are not from any real sequences.
pub fn synthetic_counts() -> [f64; 4] {
    patterns(&TRUTH).map(|chance| (SITES * chance).round())
}

/// The dates, and the sentences of any step that was not sound.
pub struct Fit {
    pub dates: Posterior,
    pub warnings: Vec<String>,
}

fn other_priors() -> Result<[Dist; 2]> {
    Ok([Dist::uniform(0.0, 1.0)?, Dist::log_uniform(1e-4, 1e-2)?])
}

fn sample(priors: &[impl Term]) -> Result<Fit> {
    let (shape, counts) = (smc::Shape::new(3, 4000), synthetic_counts());
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let work = &mut Workspace::new(&mut scratch);
    let mut smc = Smc::init(&mut block, work, shape, &Default::default(), priors)?;
    smc.solve(work, &mut |_, points, log_likelihoods| {
        for (out, x) in log_likelihoods.iter_mut().zip(points.chunks(3)) {
            *out = patterns(x).iter().zip(counts).map(|(chance, n)| n * chance.ln()).sum();
        }
        Ok(())
    })?;
    let report = smc.report()?;
    let warnings = (!report.converged).then(|| report.to_string()).into_iter().collect();
    Ok(Fit { dates: Posterior::of(&smc, 0)?, warnings })
}

/// The dates when the gap has only its uniform prior.
pub fn without_counts() -> Result<Fit> {
    let [share, rate] = other_priors()?;
    sample(&[Dist::uniform(TREE[0].0, TREE[0].1)?, share, rate])
}

/// The dates when the gap's prior is a density fitted to its fossil posterior.
pub fn after(fossils: &Posterior) -> Result<Fit> {
    let (mut block, mut scratch) =
        (vec![0; Density::block_words(1)], vec![0; Density::fit_words(1, fossils.count())]);
    let (work, gaps) = (&mut Workspace::new(&mut scratch), fossils.values(|x| x[0]));
    let data =
        Data { dim: 1, draws: &gaps, weights: &[], lower: &[TREE[0].0], upper: &[TREE[0].1] };
    let density = Density::fit(&mut block, work, &data)?;
    let [share, rate] = other_priors()?.map(|prior| Part::Own(prior.into()));
    let mut cells = [Cell::BLANK; Prior::cells(3)];
    let mut fit = sample(density.combine(work, &[Part::Fitted(0), share, rate], &mut cells)?)?;
    if density.report().verdict != Verdict::Sound {
        fit.warnings.push(density.report().to_string());
    }
    Ok(fit)
}
