//! `emuq smc2`.

use crate::console::{note, progress, warning};
use crate::files::{self, Destination, Guard};
use crate::state_space::{Checkpoint, Library};
use crate::table::{self, Csv, Table};
use crate::work::memory;
use crate::{names, priors};
use anyhow::{Result, bail, ensure};
use emuq::protocol::{AskTell, Ending};
use emuq::state_space::sampler::{Job, Options, Report, Sampler, Shape};
use emuq::target::Draws;
use emuq::{Workspace, filter};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

const EXAMPLES: &str = "\
Example:
  emuq smc2 nile.csv --observed flow --model level.so --states 1 -o draws.csv \\
    -p r=inverse_gamma:3:30000 -p q=inverse_gamma:3:3000 --checkpoint nile.emuq

The model is a shared library of three C functions, which threads call at once:
  void model_initialise(int64_t n, const double *theta, const double *noise, double *x);
  void model_step(int64_t n, int64_t time, const double *theta, const double *noise,
                  const double *from, double *to);
  void model_weigh(int64_t n, int64_t time, const double *theta, const double *y,
                   const double *x, double *log_density);
Value j of particle i is x[i * states + j], and its standard normal k is noise[k * n + i]. theta is in
the order of the priors, and time counts rows from 0. It prints the log evidence as CSV.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A table with a row for each time; an empty cell or NA is missing
    observations: PathBuf,
    /// The columns that make up an observation
    #[arg(long, required = true, value_name = "NAMES", value_delimiter = ',')]
    #[arg(value_parser = names::parse)]
    observed: Vec<String>,
    /// The model's shared library
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// The values in a particle's state
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    states: u32,
    /// The standard normals that a particle takes in a step [default: as --states]
    #[arg(long, value_name = "N")]
    noises: Option<u32>,
    /// The population, and so the draws
    #[arg(short = 'n', long, value_name = "N", default_value_t = Shape::DRAWS)]
    draws: usize,
    /// The particles that filters start with
    #[arg(long, value_name = "N", default_value_t = Options::default().particles)]
    particles: usize,
    /// The most that they are raised to [default: 1024, or --particles if that is more]
    #[arg(long, value_name = "N")]
    most_particles: Option<usize>,
    /// Use quasi-Monte Carlo filters, which need fewer particles for a short state
    #[arg(long)]
    quasi: bool,
    /// How many times over each stage's moves should forget where they started
    #[arg(long, value_name = "TIMES", default_value_t = Options::default().mixing)]
    mixing: f64,
    /// Picks the draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Save the run here as it goes, and go on from here if the file exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 30, requires = "checkpoint")]
    save_every: u64,
    /// Exit with code 3 if it has not converged
    #[arg(long)]
    check: bool,
    /// Write the draws here, as CSV
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    priors: priors::Options,
    #[command(flatten)]
    table: table::Options,
}

impl Arguments {
    /// One observation after another, with NaN for each missing value.
    fn read_observations(&self) -> Result<Vec<f64>> {
        let table = Table::read(&self.observations, &self.table, &self.observed)?;
        let read = |column| table.optional_numbers(column, &self.table);
        let columns: Vec<_> =
            table.find(&self.observed)?.into_iter().map(read).collect::<Result<_>>()?;
        let cells = (0..table.rows()).flat_map(|row| columns.iter().map(move |column| column[row]));
        Ok(cells.map(|cell| cell.unwrap_or(f64::NAN)).collect())
    }

    /// The sampler, and its largest filter.
    fn shapes(&self, parameters: usize) -> Result<(Shape, filter::Shape)> {
        let usual = Shape::smc2(parameters, self.draws);
        let most_particles =
            self.most_particles.unwrap_or(usual.most_particles.max(self.particles));
        let method = if self.quasi { filter::Method::Quasi } else { filter::Method::Particle };
        let plain = filter::Shape::new(self.states as usize, most_particles);
        Ok((Shape { most_particles, ..usual }.check()?, filter::Shape { method, ..plain }.check()?))
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { particles, mixing, seed, .. } = *arguments;
    let inputs = [&arguments.observations, &arguments.model].map(Some);
    let mut guard = Guard::new(inputs.into_iter().chain([arguments.priors.priors.as_ref()]))?;
    let (summary, out) = (guard.text("-".as_ref())?, guard.optional(arguments.out.as_ref())?);
    let (names, priors) = arguments.priors.given()?;
    ensure!(!names.is_empty(), "give each parameter a prior, with --prior or --priors");
    let (y, width) = (arguments.read_observations()?, arguments.observed.len());
    let (library, (shape, inner)) =
        (Library::open(&arguments.model)?, arguments.shapes(names.len())?);
    let noises = arguments.noises.unwrap_or(arguments.states) as usize;
    let options =
        Options { times: (y.len() / width) as u64, particles, mixing, seed, ..Options::default() };

    let mut problem = files::read(&arguments.model)?;
    problem.extend(format!("{:?}", (shape, inner, options, noises, &priors, &y)).bytes());
    let checkpoint = arguments.checkpoint.as_ref();
    let checkpoint =
        checkpoint.map(|path| Checkpoint::new(&mut guard, path, &problem)).transpose()?;

    let (mut block, mut scratch) = (memory(shape.block_words())?, memory(shape.scratch_words())?);
    let work = &mut Workspace::new(&mut scratch);
    Sampler::init(&mut block, work, shape, &options, &priors)?;
    if let Some(checkpoint) = &checkpoint
        && checkpoint.load(&mut block)?
    {
        note!("going on after {} observations", Sampler::view(&mut block)?.report()?.time);
    }

    let (library, y) = (&library, &y);
    let worker = |_| -> Result<_> {
        let (mut scratch, mut noise) = (
            memory(inner.scratch_words::<f64>())?,
            memory(noises.saturating_mul(inner.particles))?,
        );
        Ok(move |job: Job<'_>, slot: &mut [u64]| {
            let (mut filter, noise) =
                (job.filter(slot, inner)?, &mut noise[..noises * job.particles]);
            filter.run(&mut Workspace::new(&mut scratch), |request| {
                library.answer(
                    job.theta,
                    &y[request.time as usize * width..][..width],
                    noise,
                    request,
                )
            })?;
            Job::answer(&filter)
        })
    };
    let mut workers = (0..rayon::current_num_threads()).map(worker).collect::<Result<Vec<_>>>()?;
    let mut slots = memory(shape.slots().saturating_mul(inner.block_words::<f64>()))?;
    let (bar, mut saved) = (progress("observations", options.times as usize), Instant::now());
    let mut running = true;
    while running {
        let mut sampler = Sampler::view(&mut block)?;
        running = sampler.advance(work, &mut slots, &mut workers)?;
        bar.set_position(sampler.report()?.time);
        if let Some(checkpoint) = &checkpoint
            && (!running || saved.elapsed().as_secs() >= arguments.save_every)
        {
            checkpoint.save(&block)?;
            saved = Instant::now();
        }
    }
    drop(bar);

    let report = write_results(&mut Sampler::view(&mut block)?, &names, &summary, out.as_ref())?;
    Ok(if arguments.check && !report.converged { super::FAULT.into() } else { ExitCode::SUCCESS })
}

fn write_results(
    sampler: &mut Sampler<'_>,
    names: &[String],
    summary: &Destination,
    out: Option<&Destination>,
) -> Result<Report> {
    let report = sampler.report()?;
    match report.sentence(1) {
        sentence if report.ending != Ending::Complete => bail!("{sentence}"),
        sentence if report.converged && report.failed == 0 => note!("{sentence}"),
        sentence => warning!("{sentence}"),
    }
    if let Some(out) = out {
        let (mut draws, mut csv) = (memory(report.draws * names.len())?, Csv::with_header(names));
        sampler.draws()?.copy_draws(&mut draws)?;
        draws.chunks(names.len()).for_each(|draw| csv.numbers(draw.iter().copied()).end_row());
        out.write(&csv.into_bytes())?;
    }
    let Report { log_evidence, log_error, effective_draws, particles, converged, .. } = report;
    let mut csv =
        Csv::with_header(["log_evidence", "error", "effective", "particles", "converged"]);
    csv.numbers([log_evidence, log_error, effective_draws, particles as f64, converged.into()])
        .end_row();
    summary.write(&csv.into_bytes())?;
    Ok(report)
}
