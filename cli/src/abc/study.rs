//! ABC-SMC on a study's simulator. Each of the sampler's batches is a wave of the store.

use super::{Checkpoint, Curve, Found, Predictive, Settings};
use crate::console::{note, rounded};
use crate::files::Destination;
use crate::runner;
use crate::simulator::Simulator;
use crate::store::Store;
use crate::study::Study;
use crate::work::memory;
use anyhow::{Result, ensure};
use emuq::Workspace;
use emuq::abc::Threshold;
use emuq::abc::sequential::AbcSmc;
use emuq::abc::table::{self, Keep, Table, Verdict};
use emuq::protocol::{AskTell, Ending};
use emuq::target::Draws;

/// Refuses a new tolerance or budget for a sampler that is part of the way to the old ones.
pub fn take_aim(checkpoint: &mut Checkpoint, settings: &Settings) -> Result<()> {
    let old = std::mem::replace(&mut checkpoint.aim, settings.aim());
    if old == checkpoint.aim {
        return Ok(());
    }
    let mut abc = checkpoint.sampler()?;
    let report = abc.report()?;
    let advice = "put those back until it has ended, and then change them";
    ensure!(report.ending != Ending::Running, "the study is on its way to {old}; {advice}");
    let is_aimed = settings.tolerance.is_some() || report.goal.is_none();
    ensure!(is_aimed, "a study that had a tolerance needs one to go on");
    let mut scratch = memory(abc.shape().scratch_words())?;
    Ok(abc.resume(&mut Workspace::new(&mut scratch), settings.tolerance, Some(settings.budget))?)
}

/// The outputs of the store's next wave, if it was made at these points.
fn answers(store: &Store, study: &Study, wave: u64, x: &[f64]) -> Option<Vec<f64>> {
    let is_these = store.wave(wave).flat_map(|run| &run.x).eq(x);
    is_these.then(|| store.wave(wave).flat_map(|run| run.y(&study.outputs)).collect())
}

/// Writes down a wave, with what a simulator needs in order to give up on a run.
fn plan(store: &mut Store, study: &Study, x: &[f64], threshold: Threshold<'_>) -> Result<()> {
    let scales = threshold.scale.iter().map(|scale| format!(" {scale:e}"));
    let text = format!("{:e}{}\n", threshold.distance.min(f64::MAX), String::from_iter(scales));
    Destination::File(store.folder.state("threshold.txt")).write(text.as_bytes())?;
    store.plan(study, x)
}

/// Goes on to the end, unless runs have been left with Slurm.
pub fn run(
    store: &mut Store,
    (simulator, running): (&Simulator<'_>, &runner::Options),
    settings: &Settings,
    mut checkpoint: Checkpoint,
) -> Result<Option<Found>> {
    let (study, mut scratch) = (simulator.study, memory(settings.shape.scratch_words())?);
    let work = &mut Workspace::new(&mut scratch);
    checkpoint.save(&store.folder)?;
    if !runner::slurm::has_jobs(&store.folder)? {
        store.drop_unstarted(study)?;
    }
    while runner::finish(store, simulator, running)? {
        let (wave, mut abc) = (checkpoint.waves + 1, checkpoint.sampler()?);
        let Some(x) = abc.ask(work)?.map(|request| request.input.to_vec()) else {
            let mut found = conclude(&abc, study, settings)?;
            let x = &found.draws[..settings.predictive * found.inputs.len()];
            // An earlier check may have been made with other settings.
            let made = (wave..=store.last_wave()).find_map(|wave| answers(store, study, wave, x));
            if made.is_none() && !x.is_empty() {
                note!("{} fresh runs will check the posterior", settings.predictive);
                plan(store, study, x, Threshold { distance: f64::INFINITY, ..abc.threshold() })?;
                continue;
            }
            let made = made.filter(|y| !y.is_empty());
            found.predictive = made.map(|y| Predictive::of(&settings.observed, y)).transpose()?;
            return Ok(Some(found));
        };
        if wave > store.last_wave() {
            plan(store, study, &x, abc.threshold())?;
            continue;
        }
        // A wave at other points was a predictive check, before the study went on.
        if let Some(y) = answers(store, study, wave, &x) {
            let before = abc.history().len();
            abc.answer(work, &y)?;
            for (number, whole) in (1..).zip(abc.history()).skip(before) {
                let (tolerance, runs) = (rounded(whole.tolerance), whole.simulations);
                note!("generation {number}: tolerance {tolerance}, after {runs} runs");
            }
        }
        checkpoint.waves = wave;
        checkpoint.save(&store.folder)?;
    }
    Ok(None)
}

/// Reads the draws as a table, which adjusts them and checks their tolerance.
fn conclude(abc: &AbcSmc<'_>, study: &Study, settings: &Settings) -> Result<Found> {
    let (report, held, sizes) = (abc.report()?, abc.population(), abc.shape());
    ensure!(report.draws > 0, "{report} Raise the budget; `emuq status` lists any failures");
    let mut found = Found {
        inputs: study.input_names(),
        priors: settings.priors.iter().copied().map(Some).collect(),
        outputs: study.output_names(),
        observed: settings.observed.clone(),
        scale: held.scale.into(),
        sentence: report.to_string(),
        runs: report.simulations,
        failed: report.failed,
        kept: report.draws,
        tolerance: report.last.tolerance,
        history: abc.history().into(),
        ..Found::default()
    };
    if report.ending != Ending::Complete {
        found.faults.push(format!("{report} Raise `budget` and give this command again."));
    }
    let (mut x, width) = (vec![0.0; sizes.parameters * sizes.draws], sizes.summaries);
    abc.copy_draws(&mut x)?;
    let y = abc.picks().iter().flat_map(|&pick| &held.summaries[pick as usize * width..][..width]);
    let usual = table::Shape::new(sizes.parameters, width, sizes.draws).for_runs(sizes.draws);
    let shape = table::Shape { adjustment: settings.adjustment, ..usual }.check()?;
    let (distance, seed) = (settings.distance, settings.seed);
    let options =
        table::Options { keep: Keep::Closest, distance, scale: held.scale, seed, first_model: 0 };
    let (mut block, mut scratch) = (memory(shape.block_words())?, memory(shape.scratch_words())?);
    let work = &mut Workspace::new(&mut scratch);
    let mut table = Table::init(&mut block, shape, &options, &settings.priors, &settings.observed)?;
    table.read(work, &x, &Vec::from_iter(y.copied()))?;
    if table.report().verdict == Verdict::Extrapolated {
        found.faults.push(
            "The data are far from the accepted runs, so the adjustment is not to be trusted."
                .into(),
        );
    }
    found.summarise(table.draws())?;
    found.curve = Some(Curve::of(&table, work)?);
    Ok(found)
}
