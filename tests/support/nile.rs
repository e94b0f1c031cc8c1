//! The local-level model of the Nile's flow, and its exact filter and smoother.

#![allow(dead_code, reason = "each test binary uses its own part")]

use crate::support::table;
use emuq::protocol::{Outcome, Request, Runs, Task};
use emuq::{Level, Real};
use std::f64::consts::TAU;

/// The variance of an observation about the level.
pub const R: f64 = 15099.0;
/// The variance of the level's yearly step.
pub const Q: f64 = 1469.1;
/// The mean and standard deviation of the first year's level.
pub const START: [f64; 2] = [1000.0, 200.0];
/// All the years; two gaps of 20; and three missing at each end.
pub const SERIES: [&str; 3] = ["full", "gaps", "ends"];

/// The 100 flows of one of [`SERIES`].
pub fn flows(series: &str) -> Vec<Option<f64>> {
    let missing = |year| match series {
        "gaps" => matches!(year, 1891..=1910 | 1931..=1950),
        "ends" => !(1874..1968).contains(&year),
        _ => false,
    };
    let rows = table("nile");
    rows.iter()
        .map(|row| (!missing(row.number("year") as i32)).then(|| row.number("flow")))
        .collect()
}

/// The exact answers for one year: the log likelihood so far, and means with variances.
#[derive(Clone, Copy)]
pub struct Year {
    pub log_likelihood: f64,
    pub filtered: [f64; 2],
    pub smoothed: [f64; 2],
}

pub fn kalman(series: &str) -> Vec<Year> {
    let rows = table("nile_kalman").into_iter().filter(|row| row.text("series") == series);
    rows.map(|row| Year {
        log_likelihood: row.number("log_likelihood"),
        filtered: [row.number("filtered_mean"), row.number("filtered_var")],
        smoothed: [row.number("smoothed_mean"), row.number("smoothed_var")],
    })
    .collect()
}

pub fn log_normal(gap: f64, variance: f64) -> f64 {
    -0.5 * (gap * gap / variance + (TAU * variance).ln())
}

/// Draws the next levels, or the first if there are none before.
pub fn advance<T: Real>(level: Level, runs: Runs, before: Option<&[T]>, after: &mut [T]) {
    runs.normals(level, 0, after);
    for (index, x) in after.iter_mut().enumerate() {
        *x = match before {
            None => T::of(START[0]) + T::of(START[1]) * *x,
            Some(before) => before[index] + T::of(Q.sqrt()) * *x,
        };
    }
}

pub fn weigh<T: Real>(flow: Option<f64>, states: &[T], out: &mut [T]) -> Outcome {
    let Some(flow) = flow else {
        out.fill(T::NAN);
        return Outcome::Missing;
    };
    for (out, x) in out.iter_mut().zip(states) {
        *out = T::of(log_normal(flow - x.wide(), R));
    }
    Outcome::Ok
}

/// Answers a request of a bootstrap filter that holds its state.
pub fn answer(flows: &[Option<f64>], request: Request<'_, f64>) -> Outcome {
    if request.task == Task::Weigh {
        return weigh(flows[request.time as usize], request.input, request.output);
    }
    let before = (request.task == Task::Step).then_some(request.input);
    advance(Level::best(), request.runs, before, request.output);
    Outcome::Ok
}

/// As [`answer`], with `theta` in place of [`R`] and [`Q`].
pub fn answer_at(flows: &[Option<f64>], theta: &[f64], request: Request<'_, f64>) -> Outcome {
    let Request { task, runs, input, output, .. } = request;
    if task == Task::Weigh {
        let Some(flow) = flows[request.time as usize] else { return Outcome::Missing };
        let (peak, scale) = (log_normal(0.0, theta[0]), -0.5 / theta[0]);
        output.iter_mut().zip(input).for_each(|(out, x)| *out = peak + scale * (flow - x).powi(2));
    } else if task == Task::Initialise {
        advance(Level::best(), runs, None, output);
    } else {
        let sd = theta[1].sqrt();
        runs.normals(Level::best(), 0, output);
        output.iter_mut().zip(input).for_each(|(out, x)| *out = x + sd * *out);
    }
    Outcome::Ok
}
