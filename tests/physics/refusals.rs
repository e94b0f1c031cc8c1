//! What cannot be done is refused by name.

use crate::fixture::{Known, Op, Row, area, grid, slope, stated, term, value};
use emuq::gp::{Kernel, Options, Trend};
use emuq::{ErrorKind, Result};

#[track_caller]
fn refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("it was accepted");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

fn exact_runs() -> (Known, Options<'static>) {
    (Known::grid(5, |x| x * x), Options { nugget: 0.0, ..Options::default() })
}

#[test]
fn contradictions_name_their_rows() {
    let (runs, options) = exact_runs();
    let runs = || runs.clone();
    let rise = |from: f64, to: f64| value(&[to]).plus(-1.0, value(&[from]));
    for (known, words) in [
        (runs().exact(value(&[0.5]), 0.2501), "rows 2 and 5 contradict"),
        (runs().exact(rise(0.25, 1.0), 1.0), "rows 1, 4 and 5 contradict"),
        (
            runs()
                .exact(area(0.0, 0.5), 0.04)
                .exact(area(0.5, 1.0), 0.29)
                .exact(area(0.0, 1.0), 0.34),
            "rows 5, 6 and 7",
        ),
        (runs().exact(rise(0.0, 1.0).plus(1.0, rise(0.25, 0.5)), 0.0), "rows 0, 1, 5 and others"),
        (runs().exact(rise(0.3, 0.3), 1.0), "row 5 cannot hold"),
        (runs().at_least(value(&[0.5]), 0.3), "rows 2 and 5 contradict"),
        (runs().at_least(slope(0.4), 1.0).between(slope(0.4), 0.0, 0.5), "rows 5 and 6 contradict"),
        (runs().exact(value(&[0.5 + 1e-11]), 0.4), "rows 2 and 5 contradict"),
        (
            runs()
                .at_least(rise(2.0, 3.0), 1.0)
                .at_least(rise(3.0, 4.0), 1.0)
                .at_least(rise(4.0, 2.0), 1.0),
            "rows 5, 6 and 7",
        ),
    ] {
        refused(known.fit(Trend::Constant, &options), ErrorKind::Numerical, words);
        refused(
            known.fit(Trend::Zero, &stated(Kernel::Matern52, &[0.5], 1.0, 0.0)),
            ErrorKind::Numerical,
            words,
        );
    }
}

#[test]
fn a_noisy_row_contradicts_nothing() {
    let (runs, options) = exact_runs();
    let fitted = runs.noisy(value(&[0.5]), 0.4, 0.01).fit(Trend::Constant, &options).unwrap();
    assert!((fitted.predict(value(&[0.5])).0 - 0.25).abs() < 1e-4);
}

#[test]
fn derivatives_that_a_kernel_lacks_are_refused_and_the_default_finds_one_that_has_them() {
    let (runs, options) = exact_runs();
    let row = |order| term(&[Op::Derivative(order, 0.5)]);
    for (kernel, order, words) in [
        (Kernel::Matern32, 2, "order 2, but the Matern 3/2 kernel"),
        (Kernel::Matern52, 3, "order 3, but the Matern 5/2 kernel"),
        (Kernel::SquaredExponential, 5, "order 5, but the limit is 4"),
    ] {
        let options = Options { kernel, ..options };
        refused(
            runs.clone().exact(row(order), 0.0).fit(Trend::Zero, &options),
            ErrorKind::Value,
            words,
        );
        refused(
            runs.fit(Trend::Zero, &options).unwrap().try_predict(&[row(order)]),
            ErrorKind::Value,
            words,
        );
    }
    let fitted = runs.exact(row(3), 0.0).fit(Trend::Constant, &options).unwrap();
    assert_eq!(fitted.view().kernel(), Kernel::SquaredExponential);
}

#[test]
fn senseless_rows_are_refused() {
    let (runs, options) = exact_runs();
    let runs = || runs.clone();
    for (known, words) in [
        (runs().exact(area(1.0, 1.0), 0.0), "x_upper[5] must be finite and above 1.0"),
        (runs().exact(term(&[Op::Derivative(-2, 0.0)]), 0.0), "order[5] is -2"),
        (runs().exact(value(&[f64::NAN]), 0.0), "x[5] is NaN"),
        (runs().exact(slope(0.0), f64::NAN), "row 5 cannot lie between NaN"),
        (runs().exact(slope(0.0), f64::INFINITY), "row 5 cannot lie between inf"),
        (runs().between(slope(0.0), 1.0, 0.0), "row 5 cannot lie between 1.0 and 0.0"),
        (runs().noisy(slope(0.0), 1.0, -1.0), "noise[5] is -1.0"),
        (Known { runs: 6, ..runs().at_least(slope(0.0), 0.0) }, "row 5 is a run"),
        (Known { noise: vec![1.0; 6], ..runs().at_least(slope(0.0), 0.0) }, "cannot have noise"),
    ] {
        refused(known.fit(Trend::Constant, &options), ErrorKind::Value, words);
    }
}

#[test]
fn coefficients_must_be_determined_and_predictions_need_the_users_functions() {
    let options = Options::default();
    let slopes = Known::runs(grid(5).map(|x| (slope(x), x)));
    refused(slopes.fit(Trend::Constant, &options), ErrorKind::Numerical, "the function's level");
    let row = |x: f64| Row { mean: Some(x), ..value(&[x]).with_basis(&[x * x, 3.0]) };
    let known = Known::runs(grid(6).map(|x| (row(x), x.exp())));
    refused(known.fit(Trend::Constant, &options), ErrorKind::Numerical, "basis function 1");
    let pinned = known.clone().exact(Row { terms: vec![], ..row(1.0) }, 0.0);
    refused(pinned.fit(Trend::Zero, &options), ErrorKind::Value, "row 6 fixes coefficients alone");

    let fitted = known.fit(Trend::Zero, &options).unwrap();
    refused(fitted.try_predict(&[value(&[0.5])]), ErrorKind::State, "your own basis");
    refused(
        fitted.try_predict(&[Row { mean: None, ..row(0.5) }]),
        ErrorKind::State,
        "your own mean",
    );
    refused(fitted.try_predict(&[row(0.5).with_basis(&[1.0])]), ErrorKind::Shape, "basis holds 1");
    refused(fitted.try_predict(&[row(1e100)]), ErrorKind::Value, "too remote");
}
