//! Answers that were computed elsewhere.

use crate::fixture::{Known, Row, area, dirty, slope, stated, value};
use crate::support::{assert_close, table};
use emuq::gp::{Kernel, Trend};
use emuq::{Level, Workspace};
use std::f64::consts::PI;

fn points(name: &str) -> Vec<(Vec<f64>, crate::support::Row)> {
    let point = |row: &crate::support::Row| ["x1", "x2", "x3"].map(|x| row.number(x)).to_vec();
    table(name).into_iter().map(|row| (point(&row), row)).collect()
}

#[test]
fn the_linear_trend_is_the_same_built_in_as_a_users_basis_or_shared_between_them() {
    let kernels = [
        ("se", Kernel::SquaredExponential),
        ("matern32", Kernel::Matern32),
        ("matern52", Kernel::Matern52),
    ];
    let trends = [(Trend::Zero, 0), (Trend::Constant, 1), (Trend::Linear, 4)];
    for ((name, kernel), (trend, built_in), level) in kernels.into_iter().flat_map(|k| {
        trends.into_iter().flat_map(move |t| Level::available().map(move |l| (k, t, l)))
    }) {
        let expected = |file: &str| {
            let mut rows = table(file);
            rows.retain(|row| {
                ["problem", "kernel", "trend"].map(|c| row.text(c)) == ["d3", name, "linear"]
            });
            assert!(!rows.is_empty());
            rows
        };
        // A mean function that is added to the runs too changes nothing else.
        let wave = |x: &[f64]| 3.0 * x[0].sin();
        let row = |x: &[f64]| Row {
            mean: Some(wave(x)),
            ..value(x).with_basis(&[1.0, x[0], x[1], x[2]][built_in..])
        };
        let train = points("gp_d3_train");
        let known = Known::runs(train.iter().map(|(x, run)| (row(x), run.number("y") + wave(x))));
        let fitted =
            known.fit_at(level, trend, &stated(kernel, &[0.5, 1.5, 25.0], 2.0, 1e-2)).unwrap();

        let (emulator, mut beta) = (fitted.view(), [0.0; 4]);
        emulator.coefficients(&mut beta).unwrap();
        let fit = expected("gp_fit");
        let quantity = |name: &str| {
            fit.iter().find(|row| row.text("quantity") == name).unwrap().number("value")
        };
        assert_close(emulator.log_marginal(), quantity("log_marginal"), 1e-10);
        (0..4)
            .for_each(|index| assert_close(beta[index], quantity(&format!("beta{index}")), 1e-10));

        let test = points("gp_d3_test");
        let rows: Vec<_> = test.iter().map(|(x, _)| row(x)).collect();
        let (moments, joint) = (fitted.try_predict(&rows).unwrap(), fitted.joint(&rows));
        for (point, answer) in expected("gp_predict").iter().enumerate() {
            assert_close(moments[point].0 - wave(&test[point].0), answer.number("mean"), 1e-10);
            assert_close(moments[point].1, answer.number("variance"), 1e-10);
            assert_close(joint.1[point], answer.number("cov_with_point0"), 1e-10);
        }

        let (mut mean, mut variance) = (vec![0.0; train.len()], vec![0.0; train.len()]);
        let scratch = &mut dirty(emulator.shape().scratch_words());
        emulator
            .leave_one_out(&mut Workspace::with_level(scratch, level), &mut mean, &mut variance)
            .unwrap();
        for (run, answer) in expected("gp_loo").iter().enumerate() {
            assert_close(mean[run] - wave(&train[run].0), answer.number("mean"), 1e-10);
            assert_close(variance[run], answer.number("variance"), 1e-10);
        }
    }
}

/// Reality is θx + δ(x). A row whose basis is 0 is about δ alone, and one with no terms about θ.
#[test]
fn a_discrepancy_that_is_pinned_at_the_origin_gives_the_reference_posterior() {
    let answers = table("misspec_posterior");
    let answers: Vec<_> = answers.iter().filter(|row| row.text("discrepancy") != "none").collect();
    assert_eq!(answers.len(), 9);
    for answer in answers {
        let (reality, theta) =
            (|x: f64| value(&[x]).with_basis(&[x]), Row::default().with_basis(&[1.0]));
        let data =
            table("misspec_data").into_iter().filter(|row| row.text("n") == answer.text("n"));
        let mut known = Known::runs(data.map(|row| (reality(row.number("x")), row.number("y"))))
            .noisy(theta.clone(), 0.0, 100.0);
        let pins = answer.text("discrepancy").matches('_').count();
        for pin in [value(&[0.0]), slope(0.0)].into_iter().take(pins) {
            known = known.exact(pin.with_basis(&[0.0]), 0.0);
        }
        let fitted = known
            .fit(Trend::Zero, &stated(Kernel::SquaredExponential, &[1.0], 0.09, 1e-4))
            .unwrap();
        for (row, mean, sd) in [
            (theta, "theta_mean", "theta_sd"),
            (reality(1.5), "mean_at_1.5", "sd_at_1.5"),
            (reality(6.0), "mean_at_6", "sd_at_6"),
        ] {
            let found = fitted.predict(row);
            assert_close(found.0, answer.number(mean), 1e-8);
            assert_close(found.1.sqrt(), answer.number(sd), 1e-8);
        }
        // The reference takes the pins as given, so their own density is not part of its evidence.
        let of_pins = -0.5 * pins as f64 * (2.0 * PI * 0.09).ln();
        assert_close(fitted.view().log_marginal() - of_pins, answer.number("log_evidence"), 1e-8);
    }
}

#[test]
fn pinning_the_value_and_slope_gives_the_kernel_in_closed_form() {
    let known = Known::default().exact(value(&[0.0]), 0.0).exact(slope(0.0), 0.0);
    let fitted =
        known.fit(Trend::Zero, &stated(Kernel::SquaredExponential, &[1.0], 0.09, 0.0)).unwrap();
    let x: Vec<f64> = (0..30).map(|index| 0.2 * f64::from(index) - 2.0).collect();
    let matrix = fitted.joint(&x.iter().map(|&x| value(&[x])).collect::<Vec<_>>()).1;
    for (found, (a, b)) in
        matrix.into_iter().zip(x.iter().flat_map(|a| x.iter().map(move |b| (a, b))))
    {
        assert_close(
            found,
            0.09 * (-0.5 * (a * a + b * b)).exp() * ((a * b).exp_m1() - a * b),
            1e-15,
        );
    }
}

/// With one run, the integral has mean `y z` and variance `V − z²`, where `z` is the kernel's
/// integral from that run and `V` its double integral.
#[test]
fn bayesian_quadrature_matches_its_closed_forms() {
    type Integral = fn(f64) -> f64;
    // For each kernel: its stretch, and its first and second integrals from 0.
    let forms: [(Kernel, f64, Integral, Integral); 4] = [
        (
            Kernel::SquaredExponential,
            0.5,
            |r| 0.5 * PI.sqrt() * libm::erf(r),
            |r| 0.5 * (PI.sqrt() * r * libm::erf(r) + (-r * r).exp_m1()),
        ),
        (
            Kernel::Matern32,
            3.0,
            |r| 2.0 - (2.0 + r) * (-r).exp(),
            |r| 2.0 * r - 3.0 + (3.0 + r) * (-r).exp(),
        ),
        (
            Kernel::Matern52,
            5.0,
            |r| (8.0 - (8.0 + 5.0 * r + r * r) * (-r).exp()) / 3.0,
            |r| (8.0 * r - 15.0 + (15.0 + 7.0 * r + r * r) * (-r).exp()) / 3.0,
        ),
        (Kernel::Cauchy, 0.5, f64::atan, |r| r * r.atan() - 0.5 * (r * r).ln_1p()),
    ];
    for (kernel, stretch, once, twice) in forms {
        for length in [1e-3, 0.1, 1.0, 10.0] {
            let known = Known::runs([(value(&[0.3]), 2.0)]);
            let fitted = known.fit(Trend::Zero, &stated(kernel, &[length], 1.0, 0.0)).unwrap();
            let (rate, (mean, variance)) =
                (stretch.sqrt() / length, fitted.predict(area(-0.5, 1.5)));
            let z = (once(0.8 * rate) + once(1.2 * rate)) / rate;
            assert_close(mean / (2.0 * z), 1.0, 1e-12);
            assert_close((variance + z * z) / (2.0 * twice(2.0 * rate) / rate / rate), 1.0, 1e-12);
        }
    }
}
