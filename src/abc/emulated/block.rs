//! What the block of a GP-ABC run holds: the relay, its own records, and then the study.

use super::GpAbc;
use crate::abc::likelihood::Replication;
use crate::abc::likelihood::relay::{Relay, Size};
use crate::error::check_count;
use crate::history::{self, Study};
use crate::memory::{Object, Section, Tag, archive::Archive, layout, plain_record};
use crate::protocol::{Batch, Ending};
use crate::real::check_option;
use crate::{Result, smc};

/// The most parameters.
const MAX_PARAMETERS: usize = 100;

/// What the size of the block depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The simulator's inputs.
    pub parameters: usize,
    /// What is simulated at each point.
    pub replication: Replication,
    /// The most waves.
    pub waves: usize,
    /// The new points in each.
    pub points: usize,
    /// The draws from the posterior. At least as many samples stand for what each wave leaves.
    pub draws: usize,
}

impl Shape {
    /// Up to eight waves, of 40 points for each parameter and at least 60, and then 4,000 draws.
    pub const fn new(parameters: usize, replication: Replication) -> Self {
        let points = if parameters < 2 { 60 } else { parameters.saturating_mul(40) };
        Self { parameters, replication, waves: 8, points, draws: smc::Shape::PARTICLES }
    }

    /// The length of the block.
    pub const fn block_words(self) -> usize {
        self.own_words().saturating_add(self.study().block_words())
    }

    /// The length of the scratch.
    pub const fn scratch_words(self) -> usize {
        let (waves, peak) = (self.study().scratch_words(), self.study().peak_words());
        let most = if waves > peak { waves } else { peak };
        most.saturating_add(self.replication.scratch_words())
    }

    /// Refuses a shape that is past the limits.
    pub fn check(self) -> Result<Self> {
        let parameters = check_count("parameters", self.parameters as u64, 1, MAX_PARAMETERS)?;
        check_count("points", self.points as u64, 2 * parameters + 4, 1 << 16)?;
        check_count("draws", self.draws as u64, 1, 1 << 20)?;
        self.replication.check().and(self.study().check()).map(|_| self)
    }

    pub(super) const fn own_words(self) -> usize {
        Relay::words(self.size()).saturating_add(Parts::words(self))
    }

    pub(super) const fn study(self) -> history::Shape {
        let least = self.points.saturating_mul(16);
        let particles = if self.draws > least { self.draws } else { least };
        history::Shape {
            particles,
            ..history::Shape::new(self.parameters, 1, self.waves, self.points)
        }
    }

    pub(super) const fn size(self) -> Size {
        Size { parameters: self.parameters, replication: self.replication, asked: self.points }
    }

    pub(super) fn extents(self) -> [u64; 7] {
        let Self { parameters, waves, points, draws, replication } = self;
        let [a, b, c, d] = [parameters, waves, points, draws].map(|count| count as u64);
        [a, b, c, d, replication.packed(), 0, 0]
    }
}

plain_record! {
    pub(super) struct Plan {
        pub drop: f64,
        pub accuracy: f64,
        pub ending: u64,
        /// The waves that have a [`Fitness`].
        pub assessed: u64,
    }
}

impl Plan {
    pub fn check(self) -> Result<Self> {
        let Self { drop, accuracy, .. } = self;
        check_option("drop", drop, (1.0..=1e6).contains(&drop), "from 1 to 1e6")?;
        let usable = accuracy >= 0.0 && accuracy.is_finite();
        check_option("accuracy", accuracy, usable, "finite and at least 0").map(|()| self)
    }
}

plain_record! {
    /// What the runs at one point gave, as in an [`Estimate`](crate::abc::likelihood::Estimate).
    pub struct Point {
        /// The logarithm of the estimated likelihood, which may be −∞.
        pub log_likelihood: f64,
        /// What the emulators are trained on.
        pub smoothed: f64,
        /// The estimated variance of that.
        pub variance: f64,
    }
}

plain_record! {
    /// How a wave's emulator serves as the likelihood.
    pub(super) struct Fitness {
        pub threshold: f64,
        /// What its heights are multiplied by.
        pub power: f64,
        /// A lower chance of an estimate above zero counts as none.
        pub least_survival: f64,
        pub error: f64,
        pub noise: f64,
    }
}

layout! {
    pub(super) struct Parts(shape: Shape) {
        plan: Plan = [1],
        fitness: Fitness = [shape.waves],
        estimates: Point = [shape.waves, shape.points],
        /// The latest wave's, which start with the draws.
posterior: f64 = [shape.study().samples(), shape.parameters],
    }
}

impl Object for GpAbc<'_> {
    const TAG: Tag = Tag::new::<f64>(b"gpa");
    const NAME: &'static str = "a GP-ABC run";
    type Shape = Shape;

    fn read_shape(extents: &[u64; 7]) -> Result<Shape> {
        let [parameters, waves, points, draws, ..] =
            extents.map(|extent| usize::try_from(extent).unwrap_or(usize::MAX));
        let replication = Replication::unpacked(extents[4])?;
        Shape { parameters, replication, waves, points, draws }.check()
    }

    fn sections(shape: Shape) -> impl AsRef<[Section]> {
        Relay::nest(shape.size(), &Parts::sections(shape), Study::sections(shape.study()).as_ref())
    }

    fn check(file: &Archive<'_>, shape: Shape) -> Result<()> {
        let runs = Relay::check::<Study<'_>>(file, shape.size(), shape.study())?.runs;
        Study::check_climbs(file)?;
        let points: Batch = file.record("batch")?;
        file.require("plan", |plan: Plan| {
            plan.check().is_ok()
                && Ending::from_code(plan.ending as i64).is_ok()
                && plan.assessed <= points.serial.min(shape.waves as u64)
                && runs == (points.runs + points.answered) * shape.replication.replicates as u64
        })?;
        file.require("fitness", |fitness: Fitness| {
            let Fitness { threshold, power, least_survival, error, noise } = fitness;
            threshold.is_finite() && [power, least_survival, error, noise].iter().all(|x| *x >= 0.0)
        })?;
        file.require("estimates", |Point { log_likelihood, smoothed, variance }: Point| {
            log_likelihood < f64::INFINITY && smoothed < f64::INFINITY && variance >= 0.0
        })?;
        file.require_finite::<f64>(&["posterior"])
    }
}
