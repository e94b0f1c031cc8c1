//! The `emuq` command: files, messages and plots around the core, which has all the mathematics.

mod abc;
mod calibration;
mod commands;
mod console;
mod files;
mod matching;
mod model;
mod names;
mod plot;
mod priors;
mod report;
mod runner;
mod simulator;
mod state_space;
mod store;
mod study;
mod table;
mod work;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use commands::{design, export, fit, predict, screen, sensitivity, status, task, validate, waves};
use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  emuq design -n 40 -p rain=0:2 -p depth=5:30 -o runs.csv
  emuq fit runs.csv --outputs flow,head -o model.emuq
  emuq validate model.emuq --plot checks.svg
  emuq predict model.emuq points.csv
  emuq match study.toml --out study
  emuq calibrate study
  emuq abc runs.csv --observe flow=1.8

Results go to standard output and messages to standard error. A file called - is the standard stream.
Exit codes: 0 success, 1 error, 2 wrong usage, 3 --check found a fault.";

/// Emulate a slow simulator, and find the inputs at which it matches observations
#[derive(Parser)]
#[command(name = "emuq", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads, and runs of a simulator at once; results do not depend on it [default: all cores]
    #[arg(short, long, global = true, value_name = "N", help_heading = "General")]
    #[arg(visible_alias = "threads")]
    jobs: Option<NonZeroUsize>,
    /// Show only warnings and errors
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Choose the inputs at which to run the simulator
    Design(design::Arguments),
    /// Fit an emulator to a table of runs
    Fit(fit::Arguments),
    /// Check that an emulator's errors are the size that it says
    Validate(validate::Arguments),
    /// Predict the outputs at a table of points
    Predict(predict::Arguments),
    /// Find which inputs matter, and how uncertain the outputs are
    Sensitivity(sensitivity::Arguments),
    /// Write an emulator as C or Rust source, for firmware
    Export(export::Arguments),
    /// Run a simulator in waves, to find the inputs that match some targets
    Match(waves::Arguments),
    /// Show how far a study has got
    Status(status::Arguments),
    /// Say which points of a table a study has ruled out
    Screen(screen::Arguments),
    /// Write a page of a study's results, with plots
    Report(commands::report::Arguments),
    /// Find the posterior of the inputs, given observations of the outputs
    Calibrate(commands::calibrate::Arguments),
    /// Find the posterior of a random simulator, from a table of its runs or by running it
    Abc(Box<commands::abc::Arguments>),
    /// Find the parameters and the evidence of a state-space model
    Smc2(commands::smc2::Arguments),
    /// Make one run, as a task of a Slurm job
    #[command(hide = true)]
    Task(task::Arguments),
}

fn run(given: &ArgMatches) -> Result<ExitCode> {
    let arguments = Arguments::from_arg_matches(given).unwrap_or_else(|error| error.exit());
    console::set_quiet(arguments.quiet);
    let threads = arguments.jobs.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    match arguments.command {
        Command::Design(arguments) => design::run(&arguments)?,
        Command::Fit(arguments) => fit::run(&arguments)?,
        Command::Validate(arguments) => return validate::run(&arguments),
        Command::Predict(arguments) => predict::run(&arguments)?,
        Command::Sensitivity(arguments) => sensitivity::run(&arguments)?,
        Command::Export(arguments) => export::run(&arguments)?,
        Command::Match(arguments) => waves::run(&arguments)?,
        Command::Status(arguments) => status::run(&arguments)?,
        Command::Screen(arguments) => screen::run(&arguments)?,
        Command::Report(arguments) => commands::report::run(&arguments)?,
        Command::Calibrate(arguments) => return commands::calibrate::run(&arguments),
        Command::Abc(arguments) => {
            return commands::abc::run(
                &arguments,
                given.subcommand_matches("abc").unwrap_or(given),
            );
        }
        Command::Smc2(arguments) => return commands::smc2::run(&arguments),
        Command::Task(arguments) => task::run(&arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(&Arguments::command().get_matches()).unwrap_or_else(|error| {
        let cause = error.root_cause().downcast_ref::<io::Error>();
        if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        // The core counts positions from 0, and people from 1.
        let causes = error.chain().map(|cause| match cause.downcast_ref::<emuq::Error>() {
            Some(error) => error.message(1).to_string(),
            None => cause.to_string(),
        });
        console::say(format_args!("error: {}", causes.collect::<Vec<_>>().join(": ")));
        ExitCode::FAILURE
    })
}
