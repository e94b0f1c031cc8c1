//! What a user can choose about sequential Monte Carlo.

use super::Shape;
use crate::memory::plain_record;
use crate::protocol::Task;
use crate::real::check_option;
use crate::target::Potential;
use crate::{Result, ensure};

/// A budget that no run reaches, and that a double holds.
const UNLIMITED: u64 = 1 << 53;

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Where to end. A tempered potential asks for log-likelihoods, and a cut for losses.
    pub target: Potential,
    /// The share of the population that each stage keeps, in effect. More makes more stages.
    pub keep: f64,
    /// How many times over a stage's chains should forget where they started.
    pub mixing: f64,
    /// A cut gives up once it has seen no point at its level in this share of the prior.
    pub least_volume: f64,
    /// The most evaluations.
    pub budget: Option<u64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Potential::Tempered(1.0),
            keep: 0.5,
            mixing: 4.0,
            least_volume: 1e-18,
            budget: None,
            seed: 0,
        }
    }
}

plain_record! {
    pub(super) struct Settings {
        pub cut: u64,
        pub goal: f64,
        pub keep: f64,
        pub mixing: f64,
        pub least_volume: f64,
        pub budget: u64,
    }
}

impl Options {
    pub(super) fn check(&self, shape: Shape) -> Result<Settings> {
        let (cut, goal) = match self.target {
            Potential::Tempered(power) => (0, power),
            Potential::Cut(level) => (1, level),
        };
        let Self { keep, mixing, least_volume, .. } = *self;
        let budget = self.budget.unwrap_or(UNLIMITED).min(UNLIMITED);
        Settings { cut, goal, keep, mixing, least_volume, budget }.check(shape)
    }
}

impl Settings {
    pub fn check(self, shape: Shape) -> Result<Self> {
        let Self { cut, goal, keep, mixing, least_volume, budget } = self;
        match cut {
            0 => check_option("power", goal, goal > 0.0 && goal.is_finite(), "finite and above 0"),
            _ => check_option("level", goal, goal.is_finite(), "finite"),
        }?;
        check_option("keep", keep, (0.01..=0.95).contains(&keep), "between 0.01 and 0.95")?;
        check_option(
            "mixing",
            mixing,
            mixing > 0.0 && mixing <= 1e4,
            "above 0 and at most 10,000",
        )?;
        let usable = least_volume > 0.0 && least_volume < 1.0;
        check_option("least_volume", least_volume, usable, "above 0 and below 1")?;
        let particles = shape.particles();
        let template = "budget is {}, but must cover the first {} particles";
        ensure!(
            (particles as u64..=UNLIMITED).contains(&budget),
            Value,
            template,
            budget,
            particles
        );
        Ok(self)
    }

    pub fn potential(self, level: f64) -> Potential {
        if self.cut == 0 { Potential::Tempered(level) } else { Potential::Cut(level) }
    }

    pub fn task(self) -> Task {
        if self.cut == 0 { Task::LogLikelihood } else { Task::Loss }
    }
}
