//! A run, and the rows that record it.

use super::sealed::{self, Row, row};
use crate::console::list;
use crate::simulator::Job;
use crate::simulator::output::Value;
use crate::study::{Output, Study};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone)]
pub struct Run {
    /// From 1, in the order that the runs were planned.
    pub number: u64,
    /// From 1, or 0 for a run that was imported.
    pub wave: u64,
    pub seed: i32,
    pub x: Vec<f64>,
    /// `None` until it has finished.
    pub end: Option<End>,
}

/// How a run finished.
#[derive(Clone, Default)]
pub struct End {
    pub seconds: f64,
    /// Why nothing that it wrote is trusted, as in `exit code 3`.
    pub fault: Option<String>,
    /// Every output that has been read, by [`key`]. Targets may change, and none is forgotten.
    pub values: BTreeMap<String, Value>,
}

/// What an output is, whatever its target is called.
pub fn key(Output { file, label, at, .. }: &Output) -> String {
    let at = at.iter().map(|(column, value)| format!(" at {column} = {value}"));
    format!("{label}{} in {file}", at.collect::<String>())
}

impl End {
    pub fn failed(fault: impl Into<String>) -> Self {
        Self { fault: Some(fault.into()), ..Self::default() }
    }

    pub fn value(&self, output: &Output) -> Value {
        self.values.get(&key(output)).cloned().unwrap_or(Err("its file is gone".into()))
    }

    pub fn set(&mut self, outputs: &[Output], values: Vec<Value>) {
        self.values.extend(outputs.iter().map(key).zip(values));
    }

    /// Why the run failed, if it did: its fault, or the first thing wrong with its outputs.
    pub fn failure(&self, outputs: &[Output]) -> Option<String> {
        let lacking = outputs.iter().filter_map(|it| Some((&it.name, self.value(it).err()?)));
        let mut lacking: Vec<_> = lacking.collect();
        self.fault.clone().or_else(|| {
            let cause = lacking.first()?.1.clone();
            lacking.retain(|other| other.1 == cause);
            Some(match lacking.len() == outputs.len() && outputs.len() > 1 {
                true => cause,
                false => format!("{}: {cause}", list(lacking.iter().map(|it| it.0))),
            })
        })
    }
}

impl Run {
    pub fn job(&self) -> Job<'_> {
        Job { number: self.number, seed: self.seed, x: &self.x }
    }

    /// Its outputs, with NaN for each that it lacks.
    pub fn y(&self, outputs: &[Output]) -> Vec<f64> {
        let value = |output| self.end.as_ref().and_then(|end| end.value(output).ok());
        outputs.iter().map(|output| value(output).unwrap_or(f64::NAN)).collect()
    }

    pub fn failure(&self, outputs: &[Output]) -> Option<String> {
        self.end.as_ref()?.failure(outputs)
    }
}

pub fn rows<'r>(study: &Study, runs: impl IntoIterator<Item = &'r Run>) -> Vec<Row> {
    let mut rows = vec![row("inputs", study.input_names())];
    for Run { number, wave, seed, x, end } in runs {
        let x = x.iter().map(|x| format!("{x:?}"));
        rows.push(row(
            "run",
            [number.to_string(), wave.to_string(), seed.to_string()].into_iter().chain(x),
        ));
        let Some(End { seconds, fault, values }) = end else { continue };
        rows.push(row("end", [format!("{seconds:.3}")].iter().chain(fault)));
        rows.extend(values.iter().map(|(key, value)| match value {
            Ok(value) => row("value", [key, &format!("{value:?}")]),
            Err(cause) => row("lacks", [key, cause]),
        }));
    }
    rows
}

fn parse(study: &Study, rows: &[Row]) -> Option<Vec<Run>> {
    let (names, rows) = rows.split_first()?;
    // The study file may list its inputs in another order by now.
    let places = study.inputs.iter().map(|it| names[1..].iter().position(|name| *name == it.name));
    let (places, mut runs) = (places.collect::<Option<Vec<_>>>()?, Vec::<Run>::new());
    for row in rows {
        match (row[0].as_str(), &row[1..]) {
            ("run", [number, wave, seed, x @ ..]) => runs.push(Run {
                number: number.parse().ok()?,
                wave: wave.parse().ok()?,
                seed: seed.parse().ok()?,
                x: places.iter().map(|&at| x.get(at)?.parse().ok()).collect::<Option<_>>()?,
                end: None,
            }),
            ("end", [seconds, fault @ ..]) => {
                let (seconds, fault) = (seconds.parse().ok()?, fault.first().cloned());
                runs.last_mut()?.end = Some(End { seconds, fault, ..End::default() });
            }
            (kind @ ("value" | "lacks"), [key, text]) => {
                let value =
                    if kind == "value" { Ok(text.parse().ok()?) } else { Err(text.clone()) };
                runs.last_mut()?.end.as_mut()?.values.insert(key.clone(), value);
            }
            _ => return None,
        }
    }
    Some(runs)
}

pub fn read_runs(path: &Path, study: &Study) -> Result<Vec<Run>> {
    parse(study, &sealed::read(path)?).with_context(|| sealed::damaged(path))
}

pub fn write_runs<'r>(
    path: &Path,
    study: &Study,
    runs: impl IntoIterator<Item = &'r Run>,
) -> Result<()> {
    sealed::write(path, &rows(study, runs))
}
