//! The parts of a study file that every algorithm shares: the simulator, its inputs and its outputs.

mod entry;
mod inputs;
mod program;

pub use entry::{Document, Entry};
pub use inputs::{Input, OUTPUT_KEYS, Output};
pub use program::{Given, Program, Reading, STDERR, STDOUT, Slurm, within};

use crate::console::quoted;
use anyhow::Result;
use std::collections::HashSet;
use std::path::PathBuf;

/// The keys at the top of the file. An algorithm adds its own, and refuses any others.
pub const KEYS: [&str; 6] = ["seed", "import", "simulator", "slurm", "inputs", "targets"];
/// The columns of `runs.csv` that are neither inputs nor outputs.
pub const COLUMNS: [&str; 3] = ["run", "wave", "status"];

pub struct Study {
    pub document: Document,
    pub seed: u64,
    /// Tables of earlier runs, each with the file and line that name it.
    pub imports: Vec<(PathBuf, String)>,
    pub program: Program,
    pub slurm: Option<Slurm>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
}

impl Study {
    /// Looks at no other file.
    pub fn new(document: Document) -> Result<Self> {
        let (root, folder) = (document.root(), &document.folder);
        let simulator =
            root.get("simulator").ok_or_else(|| root.fault("there is no [simulator]"))?;
        let program = Program::read(&simulator, folder)?;
        let (input_entries, targets) = (root.section("inputs")?, root.section("targets")?);
        let inputs = input_entries.iter().map(Input::read).collect::<Result<Vec<_>>>()?;
        let outputs = targets.iter().map(|entry| Output::read(entry, &program.output));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;

        let names = inputs.iter().map(|it| &it.name).chain(outputs.iter().map(|it| &it.name));
        let mut taken = HashSet::from(COLUMNS);
        for (name, entry) in names.zip(input_entries.iter().chain(&targets)) {
            let advice = "choose another, and give the simulator's name as variable or output";
            let complaint = format_args!("the name {} is taken; {advice}", quoted(name));
            entry.require(taken.insert(name), complaint)?;
        }
        let imports = root.get("import").map(|it| it.items()).unwrap_or_default();
        let imports = imports.iter().map(|it| Ok((folder.join(it.text()?), it.place())));
        Ok(Self {
            seed: root.optional("seed", |it| it.count(0..=i64::MAX as u64))?.unwrap_or(1),
            imports: imports.collect::<Result<_>>()?,
            slurm: root.optional("slurm", Slurm::read)?,
            program,
            inputs,
            outputs,
            document,
        })
    }

    pub fn input_names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    pub fn output_names(&self) -> Vec<String> {
        self.outputs.iter().map(|output| output.name.clone()).collect()
    }
}
