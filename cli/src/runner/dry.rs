//! One run that shows what the simulator is given, and what is read from it.

use super::attempt;
use crate::console::note;
use crate::files::{self, Destination};
use crate::simulator::{Job, Simulator};
use crate::store::Folder;
use crate::study::STDERR;
use anyhow::{Result, bail};

/// The lines of the simulator's standard error that a failure shows.
const SHOWN: usize = 10;

/// Runs at the median of each input, on this machine. The study's own runs are not touched.
pub fn dry_run(simulator: &Simulator<'_>, folder: &Folder) -> Result<()> {
    let (study, _lock) = (simulator.study, folder.lock()?);
    let x: Vec<_> = study.inputs.iter().map(|input| input.prior.quantile(0.5)).collect();
    let job = Job { number: 0, seed: emuq::rng::legacy_seed(study.seed, 0), x: &x };
    let (directory, shown) = (folder.path.join("dry-run"), folder.shown.join("dry-run"));
    let command = attempt::prepare(simulator, &directory, job)?;
    let print = |text: String| Destination::Standard.write(text.as_bytes());
    if let Some(input) = &study.program.input {
        let text = files::read(&directory.join(&input.name))?;
        print(format!("--- {}\n{}\n", input.name, String::from_utf8_lossy(&text).trim_end()))?;
    }
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    print(format!("--- command\n{:?}\n", words.collect::<Vec<_>>()))?;
    note!("running in {}", shown.display());
    let end = attempt::execute(simulator, &directory, command)?;
    if end.fault.is_none() {
        let lines = study.outputs.iter().map(|output| match end.value(output) {
            Ok(value) => format!("{} = {value:?}\n", output.name),
            Err(cause) => format!("{} is missing: {cause}\n", output.name),
        });
        print(format!("--- outputs\n{}", lines.collect::<String>()))?;
    }
    if let Some(cause) = end.failure(&study.outputs) {
        let said = attempt::tail(&directory.join(STDERR));
        let said = said.iter().take(SHOWN).map(|line| format!("\n  {STDERR}: {line}"));
        bail!("the run in {} failed: {cause}{}", shown.display(), said.collect::<String>());
    }
    Ok(())
}
