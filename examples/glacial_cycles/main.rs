//! Glacial cycles: dating a sediment core, reconstructing its climate, and choosing among models.
//! `docs/glacial-cycles.md` describes it.
//!
//!     cargo run --release --example glacial_cycles -- [--published] [--model NAME] [--ages HOW]

#[allow(dead_code, reason = "this study has its own command line")]
#[path = "../case_study/mod.rs"]
mod case_study;
mod climate;
mod fit;
mod forcing;
mod model;
mod plots;
mod report;
mod sediment;
mod settings;
#[cfg(test)]
mod tests;
mod tracker;

use case_study::Outcome;
use fit::Fit;
use forcing::Orbit;
use model::{Ages, Family, Model};
use sediment::Core;
use settings::{Part, Settings};
use std::{fs, process::ExitCode};
use tracker::Tracker;

/// The smoothed histories behind the plots.
const HISTORIES: usize = 100;

const CAUTION: &str = "Each ± is one run's own estimate, and is too small. At the default size, CR14's\n\
ln evidence has an sd of about 3 between seeds, and more with ages inferred.\n\
Noise is the sd of one filter's log-likelihood.";

/// The fits of one core, each of which is made once.
struct Study<'a> {
    core: Core,
    orbit: &'a Orbit,
    settings: &'a Settings,
    fits: Vec<Fit>,
}

impl Study<'_> {
    /// Makes the fits that are missing, and returns where they all are.
    fn fit(&mut self, models: &[Model]) -> Outcome<Vec<usize>> {
        let mut places = Vec::new();
        for &model in models {
            places.push(self.fits.iter().take_while(|fit| fit.model != model).count());
            if places.last() == Some(&self.fits.len()) {
                self.fits.push(Fit::run(model, &self.core, self.orbit, self.settings)?);
            }
        }
        Ok(places)
    }

    fn compare(&mut self, what: &str, models: &[Model], reference: Option<usize>) -> Outcome {
        let fits: Vec<_> = self.fit(models)?.into_iter().map(|place| &self.fits[place]).collect();
        let title = format!("{what} on {}, with ages {}", self.core.name, models[0].ages);
        report::comparison(&title, &fits, reference)
    }

    /// Prints one model's posterior, and plots it.
    fn show(&mut self, model: Model) -> Outcome {
        let place = self.fit(&[model])?[0];
        let (fit, core) = (&self.fits[place], &self.core);
        let histories = fit.histories(core, self.orbit, HISTORIES)?;
        report::posterior(fit, core, &histories)?;
        let mut figures = vec![
            ("climate", plots::climate(fit, core, &histories)?),
            ("parameters", plots::parameters(fit, &model.parameters()?)?),
        ];
        if model.ages == Ages::Inferred {
            figures.push(("ages", plots::ages(core, &histories)?));
        }
        for (name, svg) in figures {
            let path = self.settings.folder.join(format!("{model}-{}-{name}.svg", model.ages));
            fs::write(&path, svg)?;
            println!("Wrote {}", path.display());
        }
        Ok(())
    }
}

fn run() -> Outcome {
    let (settings, orbit) = (&Settings::read(std::env::args().skip(1))?, &Orbit::load()?);
    fs::create_dir_all(&settings.folder)?;
    let core = match &settings.core {
        Some(path) => {
            let text =
                fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
            Core::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &text)?
        }
        None => Core::odp846()?,
    };
    let mut study = Study {
        core: Core { step: settings.step / sediment::YEARS, ..core.youngest(settings.slices) },
        orbit,
        settings,
        fits: Vec::new(),
    };
    let (slices, span) = (study.core.slices.len(), report::KYR * study.core.anchor);
    println!(
        "{slices} slices over {span:.0} kyr, with {} × {} particles.",
        settings.population, settings.particles
    );
    println!("{CAUTION}");
    if let Some(model) = settings.model {
        return settings.ages.iter().try_for_each(|&ages| study.show(Model { ages, ..model }));
    }
    let wanted = |part| settings.parts.contains(&part);
    for &ages in &settings.ages {
        if wanted(Part::Models) {
            study.compare("The models", &Model::all(ages), None)?;
        }
    }
    if wanted(Part::Orbit) {
        let models = Model::without_each_term(settings.ages[0]);
        study.compare("Each term of the orbit", &models, Some(0))?;
    }
    if wanted(Part::Simulated) {
        let competing = &Model::all(Ages::Tuned)[..5];
        for &truth in &competing[..2] {
            let core = Tracker::new(truth, &study.core, orbit)?.simulate(0)?;
            Study { core, orbit, settings, fits: Vec::new() }.compare(
                "The models",
                competing,
                None,
            )?;
        }
    }
    if let (true, Some(&ages)) = (wanted(Part::Models), settings.ages.last()) {
        study.show(Model { family: Family::Cr14, forced: [true; 3], ages })?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
