//! Dual numbers, and the check of a model's gradient. Each is the other's independent answer.

use emuq::dual::{self, Dual};
use emuq::mcmc::{CHECK_POINTS, GradientCheck, check_gradient, gradient_points};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Model = fn([Dual<2>; 2]) -> Dual<2>;

/// Checks a model's own gradient, after `spoil` has had its way.
fn check(model: Model, x: [f64; 2], spoil: fn(&mut [f64])) -> GradientCheck {
    let (mut gradient, mut points) = ([0.0; 2], [0.0; 4 * CHECK_POINTS]);
    dual::gradient(model, &x, &mut gradient).unwrap();
    spoil(&mut gradient);
    gradient_points(&x, &mut points).unwrap();
    let values: Vec<_> =
        points.chunks(2).map(|x| model([x[0].into(), x[1].into()]).value).collect();
    check_gradient(&x, &gradient, &values, &mut [0.0; 2]).unwrap()
}

const MODELS: [Model; 9] = [
    |[a, b]| a * b - a / b + (2.0 - b) * 3.0,
    |[a, b]| 1.5 / a + -b / 4.0 + (a - 1.0) * (1.0 + a),
    |[a, b]| a.exp() + (a * b).exp_m1() + b.ln() + a.ln_1p(),
    |[a, b]| a.sqrt() + b.cbrt() + a.powf(2.5) + b.powi(3),
    |[a, b]| a.sin() * b.tan() - a.cos(),
    |[a, b]| a.asin() - b.acos() + (a * b).atan(),
    |[a, b]| (-a).abs() + b.tanh() + (a + b).log_logistic(),
    |[a, b]| (900.0 + a).log_add(b + 901.0),
    |[mut a, b]| {
        a *= b;
        a += 2.0;
        a /= 2.0 - b;
        if a > b && b < 1.0 { [a, b].into_iter().sum() } else { f64::NAN.into() }
    },
];

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn dual_gradients_pass_the_check_and_one_percent_errors_do_not(a in 0.05..0.95, b in 0.05..0.95) {
        for model in MODELS {
            let (right, wrong) = (check(model, [a, b], |_| ()), check(model, [a, b], |g| g[1] *= 1.01));
            prop_assert!(right.agrees && right.error < 1e-6, "{:?}", right);
            prop_assert!(!wrong.agrees && wrong.parameter == 1, "{:?}", wrong);
        }
    }
}

#[test]
fn the_check_copes_with_any_scale_a_huge_constant_and_an_edge() {
    let cases: [(Model, [f64; 2]); 4] = [
        (|[a, b]| (a * 1e6).sin() + (b / 1e6).exp(), [1e-6, 1e6]),
        (|[a, b]| ((a - 1e3) * 1e3).sin() + b * b * b, [1e3, 0.0]),
        (|[a, b]| a * a + b - 1e9, [2.0, 3.0]),
        (|[a, b]| (1.0 - a).ln() + b, [0.9999, 0.0]),
    ];
    for (model, x) in cases {
        assert!(check(model, x, |_| ()).agrees, "{x:?}");
        assert!(!check(model, x, |gradient| gradient[0] *= 1.1).agrees, "{x:?}");
        assert!(!check(model, x, |gradient| gradient[1] = f64::NAN).agrees);
    }
}

#[test]
fn an_infinite_slope_does_not_spoil_other_parameters() {
    let mut gradient = [0.0; 2];
    dual::gradient(|[a, b]| a.sqrt() + 2.0 * b, &[0.0, 1.0], &mut gradient).unwrap();
    assert_eq!(gradient, [f64::INFINITY, 2.0]);
}
