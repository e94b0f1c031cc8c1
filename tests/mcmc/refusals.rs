//! Bad input gets an error that names its cause.

use crate::fixture::{each, every_move, flat, moving, nuts, try_run};
use emuq::dist::{Dist, Marginal};
use emuq::mcmc::{Metric, Move, Options, Shape};

#[track_caller]
fn refused(shape: Shape, options: Options<'_>, priors: &[Marginal], answer: f64, words: &str) {
    let result = try_run(shape, &options, priors, &mut |_, gradient| {
        gradient.fill(0.0);
        answer
    });
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_start_with_no_finite_density_is_an_error_that_says_so() {
    let (usual, priors) = (Options::default(), each(Dist::normal(0.0, 1.0), 2));
    let given = Options { starts: &[0.0, 1.0], ..usual };
    for shape in every_move(2) {
        refused(
            shape,
            usual,
            &priors,
            f64::NEG_INFINITY,
            "no start with a finite density in 1000 tries",
        );
        refused(shape, usual, &priors, f64::NAN, "and 4000 runs failed");
        refused(
            shape,
            given,
            &priors,
            f64::NEG_INFINITY,
            "no finite density at its start: the log-likelihood",
        );
        refused(
            shape,
            given,
            &priors,
            f64::NAN,
            "no finite density at its start: the model failed",
        );
        refused(shape, usual, &priors, f64::INFINITY, "must be below infinity");
    }
}

#[test]
fn unsound_problems_and_options_are_refused_by_name() {
    let (usual, unit, shape) = (Options::default(), each(Dist::uniform(0.0, 1.0), 1), nuts(1));
    refused(Shape { temperatures: 4, ..shape }, usual, &flat(1), 0.0, "priors[0] is flat");
    refused(shape, usual, &each(Dist::discrete_uniform(0.0, 3.0), 1), 0.0, "integers");
    refused(shape, usual, &flat(2), 0.0, "priors holds 2");
    for (shape, words) in [
        (Shape { gradient: true, ..moving(Move::Slice, 1) }, "only NUTS"),
        (Shape { chains: 0, ..shape }, "chains is 0"),
        (Shape { temperatures: 0, ..shape }, "temperatures is 0"),
        (Shape { max_depth: 31, ..shape }, "max_depth is 31"),
    ] {
        refused(shape, usual, &unit, 0.0, words);
    }
    for (options, words) in [
        (Options { draws: 0, ..usual }, "draws is 0"),
        (Options { warmup: u64::MAX, ..usual }, "warmup is"),
        (Options { acceptance: Some(1.0), ..usual }, "acceptance is 1"),
        (Options { step: Some(f64::NAN), ..usual }, "step is"),
        (Options { power: 0.0, ..usual }, "power is 0"),
        (Options { starts: &[0.5, 0.5], ..usual }, "starts holds 2"),
        (Options { starts: &[0.5, 0.5, 1.0, 0.5], ..usual }, "starts[2] is 1"),
        (Options { starts: &[f64::NAN], ..usual }, "starts[0]"),
    ] {
        refused(shape, options, &unit, 0.0, words);
    }
}

#[test]
fn absurd_sizes_are_refused_and_do_not_overflow() {
    let dense = Shape { metric: Metric::Dense, ..nuts(100_000) };
    for shape in every_move(usize::MAX).chain([dense, Shape { chains: usize::MAX, ..nuts(2) }]) {
        assert!(shape.check().is_err());
        assert!(shape.block_words().max(shape.scratch_words()) > 1 << 30);
    }
}
