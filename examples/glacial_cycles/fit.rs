//! SMC² for one model on one core, on threads and with checkpoints.

use crate::case_study::Outcome;
use crate::forcing::Orbit;
use crate::model::Model;
use crate::sediment::Core;
use crate::settings::Settings;
use crate::tracker::Tracker;
use emuq::memory::archive::{self, Archive};
use emuq::state_space::sampler::{Job, Options, Report, Sampler, Shape};
use emuq::{Workspace, target::Draws};
use std::time::{Duration, Instant};
use std::{fs, path::Path};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);

pub struct Fit {
    pub model: Model,
    pub report: Report,
    /// The free parameters of each draw.
    pub draws: Vec<Vec<f64>>,
    pub seconds: f64,
}

impl Fit {
    pub fn run(model: Model, core: &Core, orbit: &Orbit, settings: &Settings) -> Outcome<Self> {
        let (started, &Settings { population, particles, mixing, seed, .. }) =
            (Instant::now(), settings);
        let priors: Vec<_> =
            model.parameters()?.iter().filter_map(|parameter| parameter.prior).collect();
        let shape =
            Shape { most_particles: particles, ..Shape::smc2(priors.len(), population) }.check()?;
        let options = Options {
            times: core.slices.len() as u64,
            particles,
            mixing,
            seed,
            ..Options::default()
        };
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let work = &mut Workspace::new(&mut scratch);
        Sampler::init(&mut block, work, shape, &options, &priors)?;

        let name = format!("{}-{}-{model}-{}", core.name, options.times, model.ages);
        let checkpoint = settings.folder.join(format!(
            "{name}-{population}x{particles}-{}-{mixing}-{seed}.emuq",
            settings.step
        ));
        if settings.checkpoints && checkpoint.exists() {
            Archive::open(&fs::read(&checkpoint)?)?.load::<Sampler>(&mut block)?;
            eprintln!("Going on from {}", checkpoint.display());
        }

        let tracker = || Tracker::new(model, core, orbit);
        let mut filters = vec![0; shape.slots() * tracker()?.shape(particles).block_words::<f64>()];
        let worker = |_| {
            tracker().map(|mut tracker| {
                move |job: Job<'_>, memory: &mut [u64]| tracker.work(job, memory)
            })
        };
        let mut workers = (0..settings.threads).map(worker).collect::<emuq::Result<Vec<_>>>()?;
        let (mut saved, mut running) = (Instant::now(), true);
        while running {
            running = Sampler::view(&mut block)?.advance(work, &mut filters, &mut workers)?;
            if settings.checkpoints && (!running || saved.elapsed() > BETWEEN_CHECKPOINTS) {
                save(&block, &checkpoint)?;
                let Report { time, stages, runs, .. } = Sampler::view(&mut block)?.report()?;
                eprintln!(
                    "{name}: slice {time}, stage {stages}, {runs} jobs, {:.0?}",
                    started.elapsed()
                );
                saved = Instant::now();
            }
        }

        let mut sampler = Sampler::view(&mut block)?;
        let report = sampler.report()?;
        let mut draws = vec![0.0; priors.len() * report.draws];
        sampler.draws()?.copy_draws(&mut draws)?;
        let draws = draws.chunks(priors.len()).map(Vec::from).collect();
        Ok(Self { model, report, draws, seconds: started.elapsed().as_secs_f64() })
    }

    /// One smoothed history for each of `count` draws, so that they carry the parameters' doubt too.
    pub fn histories(
        &self,
        core: &Core,
        orbit: &Orbit,
        count: usize,
    ) -> Outcome<Vec<Vec<[f64; 2]>>> {
        let (mut tracker, mut histories) = (Tracker::new(self.model, core, orbit)?, Vec::new());
        for (seed, theta) in
            (0..).zip(self.draws.iter().step_by(self.draws.len().div_ceil(count).max(1)))
        {
            histories.extend(tracker.history(tracker.whole(theta, 1000, seed))?);
        }
        if histories.is_empty() {
            return Err(format!("{} has no history to draw. {}", self.model, self.report).into());
        }
        Ok(histories)
    }
}

/// Renaming means that an interruption leaves the last checkpoint whole.
fn save(block: &[u64], path: &Path) -> Outcome {
    let (mut file, part) =
        (vec![0; archive::file_size::<Sampler>(block)?], path.with_extension("part"));
    archive::save::<Sampler>(block, &mut file)?;
    fs::write(&part, file)?;
    Ok(fs::rename(part, path)?)
}
