//! Switches and steps: a classifier that says which regime a point is in, and an emulator for each.
//!
//! Regime `k` is told from all later ones by the sign of a latent process, its **switch**. The
//! parts are the switches, and then an emulator for each regime that is not constant.

mod classifier;
mod find;
mod fit;
mod jump;
mod mixture;
mod predict;

pub use classifier::ClassifierOptions;
pub use fit::RegimeOptions;

use super::kinds::Kind;
use super::tree::Outline;
use super::{Emulator, Parts};
use crate::error::{check_count, coded};
use crate::gp::{MAX_DIM, MAX_RUNS};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::{Result, ensure, error};
use core::fmt;

/// The most regimes or classes.
pub const MAX_REGIMES: usize = 32;

coded! {
    /// Where the regimes came from.
    Source, "source" {
        /// Labels, with no outputs.
        Classes = 1,
        /// Labels.
        Labels = 2,
        /// Atoms and gaps in the outputs.
        Outputs = 3,
        /// Atoms, and gaps in the outputs less a linear trend.
        Jumps = 4,
    }
}

/// What the layout of the composite's own object depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    dim: usize,
    runs: usize,
    regimes: usize,
    /// The regimes that are not constant.
    varying: usize,
    source: Source,
}

plain_record! {
    /// A regime as the block keeps it.
    struct Record {
        label: i64,
        runs: u64,
        varies: u64,
        mean: f64,
        low: f64,
        high: f64,
    }
}

impl Record {
    /// The standard deviation that is allowed for a constant regime's runs.
    fn scatter(&self) -> f64 {
        (self.high - self.mean).max(self.mean - self.low)
    }
}

layout! {
    read as Reading;
    struct Own<T>(shape: Shape) {
        header: Header = [1],
        lower: T = [shape.dim],
        upper: T = [shape.dim],
        records: Record = [shape.regimes],
        x: T = [shape.runs, shape.dim],
        y: T = [shape.runs],
        /// Each run's regime.
        regime: u32 = [shape.runs],
        /// For each switch, its probit at each run, given all the other runs.
        left_out: T = [shape.regimes - 1, shape.runs],
    }
}

/// One regime, or one class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regime {
    /// The user's label. Regimes that were found count from 1.
    pub label: i32,
    /// Its training runs.
    pub runs: usize,
    /// Its lowest and highest output.
    pub range: (f64, f64),
    /// Its value, if it is constant.
    pub constant: Option<f64>,
}

/// A mixture of regimes, with one output. A classifier is one whose output is the label.
#[derive(Clone, Copy)]
pub struct Regimes<'m> {
    shape: Shape,
    own: Reading<'m, f64>,
    parts: Parts<'m>,
}

impl<'m> Regimes<'m> {
    /// The regimes or the classifier at the start of `block`.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        Self::open(block)?;
        Self::assemble(block, Emulator::view(block)?.parts())
    }

    /// Each regime, in order of label.
    pub fn regimes(&self) -> impl ExactSizeIterator<Item = Regime> + use<'m> {
        self.own.records.iter().map(|record| Regime {
            label: record.label as i32,
            runs: record.runs as usize,
            range: (record.low, record.high),
            constant: (record.varies == 0).then_some(record.mean),
        })
    }

    /// The label of each training run.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = i32> + use<'m> {
        let records = self.own.records;
        let label = move |&regime: &u32| records.get(regime as usize).map_or(0, |r| r.label as i32);
        self.own.regime.iter().map(label)
    }

    fn switch(&self, regime: usize) -> Result<Emulator<'m>> {
        { self.parts }.nth(regime).unwrap_or_else(|| Err(error!(Internal, "a part is missing")))
    }

    /// A constant regime's value, and the standard deviation of its runs.
    pub(crate) fn constant(&self, regime: usize) -> (f64, f64) {
        (self.own.records[regime].mean, self.own.records[regime].scatter())
    }

    /// A regime's emulator, unless it is constant.
    pub(crate) fn part(&self, regime: usize) -> Result<Option<Emulator<'m>>> {
        let (earlier, record) = (&self.own.records[..regime], self.own.records[regime]);
        let index = self.shape.regimes - 1 + count_varying(earlier.iter().copied());
        (record.varies != 0).then(|| self.switch(index)).transpose()
    }

    fn describe(&self, out: &mut dyn fmt::Write) -> fmt::Result {
        let Shape { regimes, source, .. } = self.shape;
        match (source, regimes) {
            (Source::Classes, _) => write!(out, "a classifier of {regimes} classes"),
            (Source::Labels, 1) => write!(out, "one regime, as labelled"),
            (Source::Labels, _) => write!(out, "{regimes} regimes, as labelled"),
            (_, 1) => write!(out, "one regime, as no atom, gap or jump was found"),
            (Source::Outputs, _) => write!(out, "{regimes} regimes, found from the outputs"),
            (Source::Jumps, _) => write!(out, "{regimes} regimes, found from a jump off the trend"),
        }?;
        for (index, Regime { label, runs, range, constant }) in self.regimes().enumerate() {
            let (lead, plural) =
                (if index == 0 { ':' } else { ';' }, if runs == 1 { "" } else { "s" });
            write!(out, "{lead} {runs} run{plural} ")?;
            match constant {
                _ if source == Source::Classes => write!(out, "labelled {label}"),
                Some(value) => write!(out, "at the constant {}", Brief(value)),
                None => write!(out, "from {} to {}", Brief(range.0), Brief(range.1)),
            }?;
        }
        Ok(())
    }
}

/// A number to about seven digits.
struct Brief(f64);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = self.0 == 0.0 || (1e-4..1e7).contains(&self.0.abs());
        if plain { write!(f, "{}", self.0 as f32) } else { write!(f, "{:.6e}", self.0) }
    }
}

fn count_varying(records: impl Iterator<Item = Record>) -> usize {
    records.filter(|record| record.varies != 0).count()
}

impl Object for Regimes<'_> {
    const TAG: Tag = Tag::new::<f64>(b"rgm");
    const NAME: &'static str = "an emulator of regimes, or a classifier";
    type Shape = Shape;

    fn read_shape(&[dim, runs, regimes, varying, source, ..]: &[u64; 7]) -> Result<Shape> {
        let regimes = check_count("the number of regimes", regimes, 1, MAX_REGIMES)?;
        Ok(Shape {
            dim: check_count("dim", dim, 1, MAX_DIM)?,
            runs: check_count("the number of runs", runs, 2, MAX_RUNS)?,
            regimes,
            varying: check_count("the number of regimes that vary", varying, 0, regimes)?,
            source: Source::from_code(source as i64)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Own::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        file.require_finite::<f64>(&["lower", "upper", "x", "y", "left_out"])?;
        file.require("regime", |regime: u32| (regime as usize) < shape.regimes)?;
        let complete = count_varying(file.cells("records")) == shape.varying;
        file.require("records", |record: Record| {
            complete
                && record.scatter().is_finite()
                && (record.low..=record.high).contains(&record.mean)
        })
    }
}

impl<'m> Kind<'m> for Regimes<'m> {
    fn outline(shape: Shape) -> Outline {
        let (parts, scratch) = (shape.regimes - 1 + shape.varying, predict::words(shape));
        Outline { dim: shape.dim, outputs: 1, parts, rank: 1, scratch }
    }

    fn assemble(block: &'m [u64], parts: Parts<'m>) -> Result<Self> {
        let shape = Self::open(block)?;
        let own = Reading::carve(block, shape);
        let complete = count_varying(own.records.iter().copied()) == shape.varying;
        ensure!(complete, State, "the emulator's block has been overwritten");
        Ok(Self { shape, own, parts })
    }
}
