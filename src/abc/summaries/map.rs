//! A fitted map of the summaries, as an object.

use super::{Affine, Blank, MAX_MIXED, Pilot, Scaling, is_sound};
use crate::abc::adjust::check_within;
use crate::abc::checks::{Check, Finding, Test};
use crate::dist::Marginal;
use crate::error::{check_columns, check_count, check_length};
use crate::memory::{Header, Object, Section, Tag, archive::Archive, layout};
use crate::{Level, Result, Workspace, ensure};

/// A learned summary that explains less of its parameter's variance is of little use.
const USEFUL: f64 = 0.05;

/// What the size of a map depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The kind of map.
    pub scaling: Scaling,
    /// The parameters that a learned map predicts. Other kinds ignore it.
    pub parameters: usize,
    /// The summaries that it reads.
    pub summaries: usize,
}

impl Shape {
    /// The summaries that it writes.
    pub const fn outputs(self) -> usize {
        self.scaling.outputs(self.summaries, self.parameters)
    }

    const fn targets(self) -> usize {
        if matches!(self.scaling, Scaling::Learned) { self.parameters } else { 0 }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        Parts::<f64>::words(self)
    }

    /// Scratch for a fit to this many runs.
    pub const fn fit_words(self, runs: usize) -> usize {
        let block = Workspace::padded(self.block_words());
        block.saturating_add(self.scaling.fit_words(runs, self.summaries, self.targets()))
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        SummaryMap::read_shape(&self.extents())
    }

    fn extents(self) -> [u64; 7] {
        let scaling =
            if self.scaling == Scaling::Automatic { Scaling::Robust } else { self.scaling };
        [scaling as u64, self.targets() as u64, self.summaries as u64, 0, 0, 0, 0]
    }
}

layout! {
    read as View;
    struct Parts<T>(shape: Shape) {
        header: Header = [1],
        rank: u64 = [1],
        centre: T = [shape.summaries],
        scale: T = [shape.summaries],
        matrix: T = [shape.scaling.entries(shape.summaries, shape.parameters)],
        explained: T = [shape.targets()],
    }
}

/// An affine map of the summaries, fitted to pilot runs. It is read-only, so threads can share it.
#[derive(Clone, Copy)]
pub struct SummaryMap<'m> {
    shape: Shape,
    parts: View<'m, f64>,
}

impl<'m> SummaryMap<'m> {
    /// Fits a map to runs with a column each of `x` and of `summaries`. Only a learned map reads
    /// `x`. Runs with a summary that is not finite are left out.
    pub fn fit(
        block: &'m mut [u64],
        work: &mut Workspace<'_>,
        shape: Shape,
        x: &[f64],
        summaries: &[f64],
    ) -> Result<Self> {
        let shape = shape.check()?;
        let (dim, words) = (shape.parameters, Self::fit_in(block, shape)?);
        let count = check_columns("summaries", summaries.len(), shape.summaries)?;
        let at = |run: usize| &summaries[run * shape.summaries..][..shape.summaries];
        if shape.scaling == Scaling::Learned {
            check_length("x", x.len(), count.saturating_mul(dim))?;
            check_within(&|_| Marginal::FLAT, dim, x, &|run| is_sound(at(run)))?;
        }
        work.require(shape.fit_words(count))?;
        let (draft, mut work) = work.split(words)?;
        Self::create(draft, shape.extents())?;
        let Parts { rank, centre, scale, matrix, explained, .. } = Parts::carve(draft, shape);
        let pilot = Pilot { count, summaries: &at, target: &|run, index| x[run * dim + index] };
        let blank = Blank { centre, scale, matrix, explained };
        rank[0] = shape.scaling.fit(&mut work, &pilot, blank)? as u64;
        block[..words].copy_from_slice(draft);
        Self::view(block)
    }

    /// The map in a block.
    pub fn view(block: &'m [u64]) -> Result<Self> {
        let shape = Self::open(block)?;
        Ok(Self { shape, parts: View::carve(block, shape) })
    }

    /// What fixes the size of its block.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Each summary's median, which maps to zero.
    pub fn centre(&self) -> &'m [f64] {
        self.parts.centre
    }

    /// Each summary's robust scale, which is +∞ if it was constant.
    pub fn scale(&self) -> &'m [f64] {
        self.parts.scale
    }

    /// For a learned map, the share of each parameter's variance that it explains, as adjusted R².
    pub fn explained(&self) -> &'m [f64] {
        self.parts.explained
    }

    /// Whether the summaries are of use. Its count is that of the independent ones.
    pub fn verdict(&self) -> Check {
        let mut check = Check::new(Test::Summaries, self.parts.rank[0] as usize);
        if let Some(worst) = crate::abc::checks::least(self.explained().iter().copied()) {
            (check.worst, check.statistic) = worst;
            if check.statistic < USEFUL {
                check.finding = Finding::Uninformative;
            }
        }
        if check.count == 0 {
            check.finding = Finding::Constant;
        }
        check
    }

    /// Maps each column of `summaries` to a column of `out`. A failed run stays a failed run.
    pub fn apply(&self, level: Level, summaries: &[f64], out: &mut [f64]) -> Result<()> {
        let runs = check_columns("summaries", summaries.len(), self.shape.summaries)?;
        check_length("out", out.len(), runs.saturating_mul(self.shape.outputs()))?;
        let View { centre, scale, matrix, .. } = self.parts;
        Affine { centre, scale, matrix }.apply(level, (summaries, self.shape.summaries), out);
        Ok(())
    }
}

impl Object for SummaryMap<'_> {
    const TAG: Tag = Tag::new::<f64>(b"smp");
    const NAME: &'static str = "a map of summaries";
    type Shape = Shape;

    fn read_shape(&[scaling, parameters, summaries, ..]: &[u64; 7]) -> Result<Shape> {
        let scaling = Scaling::from_code(scaling as i64)?;
        let fitted = scaling == Scaling::Robust || scaling.mixes();
        ensure!(fitted, Value, "a map's scaling must be robust, Mahalanobis or learned");
        let least = usize::from(scaling == Scaling::Learned);
        Ok(Shape {
            scaling,
            parameters: check_count("parameters", parameters, least, least * MAX_MIXED)?,
            summaries: check_count("summaries", summaries, 1, MAX_MIXED)?,
        })
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Parts::<f64>::sections(shape)
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        file.require("rank", |rank: u64| rank <= shape.summaries as u64)?;
        file.require("scale", |scale: f64| scale > 0.0)?;
        file.require_finite::<f64>(&["centre", "matrix", "explained"])
    }
}
