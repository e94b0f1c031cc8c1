//! Bad arguments, and points that cannot be predicted.

use crate::calls::{assert_refused, uniforms, waves, with_scratch};
use crate::fixture::*;
use emuq::ErrorKind::{Memory, Shape, State, Value};
use emuq::emulator::Method;
use emuq::gp::Trend;
use emuq::history::Goal;
use emuq::protocol::Task;

const GOAL: [Goal; 1] = [Goal::value(1.0, 0.1)];

#[test]
fn bad_observations_are_refused_by_name() {
    let block = normal();
    for (goals, kind, words) in [
        (&[GOAL[0]; 2][..], Shape, "2 observations, but 1 outputs"),
        (&[Goal::NONE], Value, "no output has an observation"),
        (&[Goal::value(f64::NAN, 1.0)], Value, "no output has an observation"),
        (&[Goal::value(1.0, -1.0)], Value, "sd"),
        (&[Goal::value(1.0, f64::NAN)], Value, "sd"),
        (&[Goal::interval(2.0, 1.0)], Value, "upper limit"),
        (&[Goal::interval(f64::NAN, 1.0)], Value, "lower limit"),
    ] {
        assert_refused(through((&block, goals), 0, |_, _| Ok(())), kind, words);
    }
    assert_refused(through((&[0; 64], &GOAL), 0, |_, _| Ok(())), State, "needs an emulator");
}

#[test]
fn a_refused_call_writes_nothing() {
    let (block, mut out) = (normal(), [7.0; 3]);
    through((&block, &GOAL), 1, |it, work| {
        assert_refused(it.evaluate(work, &[0.5; 4], &mut out), Shape, "the result");
        assert_refused(it.with_gradient(work, &[0.5, f64::NAN], &mut out), Value, "x[1]");
        assert_refused(it.answer(work, Task::Loss, &[0.5; 6], &mut out), State, "log-likelihood");
        let short = with_scratch(10, |work| it.evaluate(work, &[0.5; 6], &mut out));
        assert_refused(short, Memory, "scratch");
        let take = &mut |_, _| panic!("a refusal gave a prediction");
        assert_refused(it.predict(work, 1.5, &[0.5; 2], take), Value, "level");
        assert!(it.predict(work, 0.9, &[], take).is_err());
        Ok(())
    })
    .unwrap();
    assert_eq!(out, [7.0; 3]);
}

#[test]
fn a_samplers_remote_point_fails_alone() {
    let (x, mut out) = (uniforms(1, 2 * 9), [0.0; 3]);
    let block = fit(Trend::Linear, Method::Exact, &x, &waves(&x, 1));
    let asked = [0.5, 0.5, 1e300, 0.5, f64::INFINITY, 0.5];
    through((&block, &GOAL), 0, |it, work| it.answer(work, Task::LogLikelihood, &asked, &mut out))
        .unwrap();
    assert!(out[0] == log_likelihood(&block, &GOAL, &asked[..2])[0]);
    assert!(out[1].is_nan() && out[2].is_nan());
}
