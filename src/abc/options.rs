//! What a user can choose about rejection ABC.

use super::block::{Rule, State};
use super::{Distance, Shape};
use crate::dist::Dist;
use crate::error::{Fact, check_count, check_length};
use crate::real::{check_finite, check_option, check_positive};
use crate::{Real, Result, ensure};

/// Which simulations are kept.
#[derive(Clone, Copy, Debug)]
pub enum Acceptance<'a> {
    /// Those whose distance is at most this, until there are enough. 0 asks for exact matches.
    Tolerance(f64),
    /// The closest, out of the whole budget.
    Closest,
    /// Each with a chance proportional to the density of `observed − simulated`, under one
    /// independent error distribution for each summary. That is exact inference for the simulator
    /// plus this error (Wilkinson, 2013). With [`Distance::User`] the slice is empty, and the
    /// chance is `exp(−distance)`.
    Probabilistic(&'a [Dist]),
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a, T = f64> {
    /// Which simulations are kept.
    pub acceptance: Acceptance<'a>,
    /// How summaries are compared.
    pub distance: Distance,
    /// What each summary's difference is divided by; empty for none.
    pub scale: &'a [T],
    /// The most simulations. `None` allows 100 a draw when keeping the closest, and otherwise
    /// 1,000 a draw or a million, whichever is more.
    pub budget: Option<u64>,
    /// Keys every random draw.
    pub seed: u64,
}

impl<T> Default for Options<'_, T> {
    fn default() -> Self {
        Self {
            acceptance: Acceptance::Closest,
            distance: Distance::Euclidean,
            scale: &[],
            budget: None,
            seed: 0,
        }
    }
}

impl<T: Real> Options<'_, T> {
    /// Checks the whole problem, and returns the state that it starts in.
    pub(super) fn check(
        &self,
        shape: Shape,
        mut priors: impl ExactSizeIterator<Item = Result<Dist>>,
        errors: impl ExactSizeIterator<Item = Result<Dist>>,
        observed: &[T],
    ) -> Result<State> {
        check_length("priors", priors.len(), shape.parameters)?;
        priors.try_for_each(|prior| {
            prior?.parameters().iter().try_for_each(|&value| {
                let fits = T::of(value).finite() || value.is_infinite();
                check_option("a prior's parameter", value, fits, "within single precision's range")
            })
        })?;
        let own = self.distance == Distance::User;
        ensure!(
            !own || shape.summaries == 1,
            Shape,
            "a user's distance is one output, not {}",
            shape.summaries
        );
        let compared = if own { 0 } else { shape.summaries };
        check_length("observed", observed.len(), compared)?;
        check_finite("observed", observed)?;

        let draws = shape.draws as u64;
        let (rule, tolerance, usual_budget) = match self.acceptance {
            Acceptance::Tolerance(tolerance) => {
                (Rule::Tolerance, tolerance, 1000 * draws.max(1000))
            }
            Acceptance::Closest => (Rule::Closest, 0.0, 100 * draws),
            Acceptance::Probabilistic(_) => (Rule::Probabilistic, 0.0, 1000 * draws.max(1000)),
        };
        check_option("tolerance", tolerance, tolerance >= 0.0, "at least 0")?;
        let budget = self.budget.unwrap_or(usual_budget);
        ensure!(
            (1..1 << 53).contains(&budget),
            Value,
            "budget is {}, but must be from 1 to 2^53",
            budget
        );
        if rule == Rule::Closest {
            check_count("budget", budget.min(draws), shape.draws, usize::MAX)?;
        }

        let probabilistic = rule == Rule::Probabilistic;
        if !self.scale.is_empty() {
            ensure!(
                !own && !probabilistic,
                Value,
                "scale has no use with a user's distance or with errors"
            );
            check_length("scale", self.scale.len(), compared)?;
            check_positive("scale", self.scale)?;
        }
        check_length("errors", errors.len(), if probabilistic { compared } else { 0 })?;
        for (index, error) in errors.enumerate() {
            let bounded = error?.log_kernel(error?.mode()).is_finite();
            ensure!(bounded, Value, "errors[{}] has an unbounded density", Fact::Index(index));
        }
        Ok(State {
            rule: rule as u64,
            distance: self.distance as u64,
            budget,
            tolerance,
            ..State::default()
        })
    }
}
