//! What a user can choose about ABC-SMC.

use super::Shape;
use crate::abc::Distance;
use crate::error::{check_length, coded};
use crate::memory::plain_record;
use crate::real::{check_finite, check_option, check_positive};
use crate::{Result, ensure};

coded! {
    /// What each summary's difference is divided by.
    Scaling, "scaling" {
        /// `Adaptive` for several summaries with no stated tolerance or scale, and else `Fixed`.
        Automatic = 0,
        /// The stated scale, or 1.
        Fixed = 1,
        /// The robust spread of the summaries under the prior.
        Prior = 2,
        /// That of the latest simulations, in each generation (Prangle, 2017).
        Adaptive = 3,
    }
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The final tolerance. `None` goes as low as the budget allows.
    pub tolerance: Option<f64>,
    /// How summaries are compared.
    pub distance: Distance,
    /// How their scales are found.
    pub scaling: Scaling,
    /// Fixed scales; empty for none.
    pub scale: &'a [f64],
    /// The share of a population that the next tolerance keeps, and fits its proposal to.
    pub keep: f64,
    /// The most simulations. `None` allows 100 a draw with no tolerance, and otherwise 1,000 a draw
    /// or a million, whichever is more.
    pub budget: Option<u64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            tolerance: None,
            distance: Distance::Euclidean,
            scaling: Scaling::Automatic,
            scale: &[],
            keep: 0.25,
            budget: None,
            seed: 0,
        }
    }
}

plain_record! {
    pub(super) struct Settings {
        /// The stated tolerance, or 0.
        pub goal: f64,
        pub stated: u64,
        pub distance: u64,
        pub scaling: u64,
        pub keep: f64,
        pub budget: u64,
    }
}

fn usual_budget(shape: Shape, stated: bool) -> u64 {
    let population = shape.population as u64;
    if stated { 1000 * population.max(1000) } else { 100 * population }
}

impl Options<'_> {
    pub(super) fn check(&self, shape: Shape, observed: &[f64]) -> Result<Settings> {
        let (own, stated) = (self.distance == Distance::User, self.tolerance.is_some());
        let compared = if own { 0 } else { shape.summaries };
        let scaling = match self.scaling {
            Scaling::Automatic if compared < 2 || stated || !self.scale.is_empty() => {
                Scaling::Fixed
            }
            Scaling::Automatic => Scaling::Adaptive,
            chosen => chosen,
        };
        let settings = Settings {
            goal: self.tolerance.unwrap_or_default(),
            stated: stated.into(),
            distance: self.distance as u64,
            scaling: scaling as u64,
            keep: self.keep,
            budget: self.budget.unwrap_or(usual_budget(shape, stated)),
        }
        .check(shape)?;
        check_length("observed", observed.len(), compared)?;
        check_finite("observed", observed)?;
        if !self.scale.is_empty() {
            let used = !own && scaling == Scaling::Fixed;
            ensure!(used, Value, "scale has no use with a user's distance or estimated scales");
            check_length("scale", self.scale.len(), compared)?;
            check_positive("scale", self.scale)?;
        }
        Ok(settings)
    }
}

impl Settings {
    pub fn check(self, shape: Shape) -> Result<Self> {
        let scaling = Scaling::from_code(self.scaling as i64)?;
        if Distance::from_code(self.distance as i64)? == Distance::User {
            let outputs = shape.summaries;
            ensure!(outputs == 1, Shape, "a user's distance is one output, not {}", outputs);
            ensure!(
                scaling == Scaling::Fixed,
                Value,
                "a user's distance has no scales to estimate"
            );
        }
        check_option("tolerance", self.goal, self.goal >= 0.0, "at least 0")?;
        ensure!(
            self.stated == 0 || scaling != Scaling::Adaptive,
            Value,
            "a tolerance has no fixed meaning under adaptive scaling; use fixed or prior scaling"
        );
        check_option("keep", self.keep, (0.01..=0.9).contains(&self.keep), "from 0.01 to 0.9")?;
        ensure!(
            (shape.population as u64..1 << 53).contains(&self.budget),
            Value,
            "budget is {}, but must be from one population of {} to 2^53",
            self.budget,
            shape.population
        );
        Ok(self)
    }

    /// The settings for going on after `runs` simulations.
    pub fn revised(
        mut self,
        shape: Shape,
        runs: u64,
        tolerance: Option<f64>,
        budget: Option<u64>,
    ) -> Result<Self> {
        if let Some(goal) = tolerance {
            (self.goal, self.stated) = (goal, 1);
            if self.scaling == Scaling::Adaptive as u64 {
                self.scaling = Scaling::Prior as u64;
            }
        }
        self.budget = budget.unwrap_or(runs + usual_budget(shape, self.stated != 0));
        let template = "budget is {}, but must be above the {} simulations so far";
        ensure!(self.budget > runs, Value, template, self.budget, runs);
        self.check(shape)
    }
}
