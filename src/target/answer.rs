//! The one policy for a model's answers.
//!
//! | Log-likelihood | Loss | Meaning |
//! | --- | --- | --- |
//! | −∞ | +∞ | The point is rejected |
//! | NaN, or a failed run | The same | A failure, which is counted and then rejected |
//! | +∞ | −∞ | An error, since no target has such a density |

use crate::error::Fact;
use crate::protocol::{AskTell, Outcome, Task, answerable};
use crate::{Result, Workspace, ensure, error};

/// Checks the columns that one `tell` reports, each of `width` values, and makes a failed run's NaN.
/// Call it before marking them. A sampler also fills a new batch's outputs with NaN, so that a run
/// which is told without being written fails.
pub fn check_answers(task: Task, outcome: Outcome, width: usize, out: &mut [f64]) -> Result<()> {
    ensure!(outcome != Outcome::Missing, Value, "only a filter can be told that data are missing");
    if outcome == Outcome::Failed {
        out.fill(f64::NAN);
    }
    check_values(task, width, out)
}

/// [`AskTell::answer`] for a sampler, which writes nothing if it refuses a value.
pub fn answer(
    sampler: &mut impl AskTell<f64>,
    work: &mut Workspace<'_>,
    outputs: &[f64],
) -> Result<()> {
    let (request, n) = answerable(sampler.ask(work)?, outputs)?;
    check_values(request.task, outputs.len() / n, outputs)?;
    let ticket = request.fill(outputs);
    sampler.tell(work, ticket, 0, n, Outcome::Ok)
}

/// Refuses the one infinity that has no meaning for the task.
pub(crate) fn check_values(task: Task, width: usize, out: &[f64]) -> Result<()> {
    let (barred, what) = match task {
        Task::Loss => (f64::NEG_INFINITY, "a loss must be above minus infinity"),
        _ => (f64::INFINITY, "a log-likelihood must be below infinity"),
    };
    match out.iter().step_by(width).position(|&value| value == barred) {
        Some(run) => Err(error!(Value, "answer {} is {}, but {}", Fact::Index(run), barred, what)),
        None => Ok(()),
    }
}

/// The loss in one checked column. It is NaN for a failure, which a finite log-likelihood with a
/// gradient that is not finite also is.
#[inline]
pub fn loss_of(task: Task, column: &[f64]) -> f64 {
    let loss = if task == Task::Loss { column[0] } else { -column[0] };
    let sound = loss == f64::INFINITY || column[1..].iter().all(|slope| slope.is_finite());
    if sound { loss } else { f64::NAN }
}
