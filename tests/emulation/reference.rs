//! Agreement with values computed in 50-digit arithmetic.

use crate::fixture::{Data, Emulator, fixed, models};
use crate::support::{Row, assert_close, table};
use emuq::gp::{Kernel, Trend};

const TOLERANCE: f64 = 1e-9;

fn inputs(rows: &[Row], dim: usize) -> Vec<f64> {
    rows.iter().flat_map(|row| (1..=dim).map(|j| row.number(&format!("x{j}")))).collect()
}

/// Calls `check` with each emulator, its test points and its rows of the table.
fn for_each_case(name: &str, check: impl Fn(&Emulator, &[f64], Vec<Row>)) {
    let problems = [("d1", 1.5, &[0.2][..], 1e-4), ("d3", 2.0, &[0.5, 1.5, 25.0], 1e-2)];
    for (problem, variance, lengths, nugget) in problems {
        let (train, dim) = (table(&format!("gp_{problem}_train")), lengths.len());
        let y = train.iter().map(|row| row.number("y")).collect();
        let data = Data { dim, x: inputs(&train, dim), y };
        let points = inputs(&table(&format!("gp_{problem}_test")), dim);
        for (level, kernel, trend) in models() {
            let kernel_name = match kernel {
                Kernel::SquaredExponential => "se",
                Kernel::Matern32 => "matern32",
                Kernel::Matern52 => "matern52",
                // The tables have no others; the dense oracle covers them.
                _ => continue,
            };
            let trend_name = match trend {
                Trend::Zero => "zero",
                Trend::Constant | Trend::Automatic => "constant",
                Trend::Linear => "linear",
            };
            let mut rows = table(name);
            rows.retain(|row| {
                ["problem", "kernel", "trend"].map(|column| row.text(column))
                    == [problem, kernel_name, trend_name]
            });
            assert!(!rows.is_empty());
            let emulator = data.fit(level, trend, &fixed(kernel, lengths, variance, nugget));
            check(&emulator.unwrap(), &points, rows);
        }
    }
}

#[test]
fn likelihood_slopes_and_coefficients_match() {
    for_each_case("gp_fit", |emulator, _, rows| {
        let (gp, slopes) = (emulator.gp(), emulator.slopes());
        let value = |name: &str| {
            rows.iter().find(|row| row.text("quantity") == name).unwrap().number("value")
        };
        assert_eq!(gp.jitter(), 0.0);
        assert_close(gp.log_marginal(), value("log_marginal"), TOLERANCE);
        let lengths = (1..=gp.shape().dim).map(|j| format!("lengthscale{j}"));
        for (name, slope) in lengths.chain(["variance", "nugget"].map(String::from)).zip(slopes) {
            assert_close(slope, value(&format!("d_log_{name}")), TOLERANCE);
        }
        let mut beta = vec![f64::NAN; gp.shape().terms()];
        gp.coefficients(&mut beta).unwrap();
        for (term, beta) in beta.into_iter().enumerate() {
            assert_close(beta, value(&format!("beta{term}")), TOLERANCE);
        }
    });
}

#[test]
fn predictions_match_in_batches_alone_and_jointly() {
    for_each_case("gp_predict", |emulator, points, rows| {
        let (batch, joint) = (emulator.predict(points), emulator.covariance(points));
        assert_eq!(rows.len(), batch.0.len());
        for (i, point) in points.chunks(emulator.gp().shape().dim).enumerate() {
            let on_diagonal = joint.1[i * rows.len() + i];
            for found in [(batch.0[i], batch.1[i]), emulator.at(point), (joint.0[i], on_diagonal)] {
                assert_close(found.0, rows[i].number("mean"), TOLERANCE);
                assert_close(found.1 / rows[i].number("variance"), 1.0, TOLERANCE);
            }
            assert_close(joint.1[i], rows[i].number("cov_with_point0"), TOLERANCE);
        }
    });
}

#[test]
fn leave_one_out_matches() {
    for_each_case("gp_loo", |emulator, _, rows| {
        let (mean, variance) = emulator.leave_one_out();
        assert_eq!(rows.len(), mean.len());
        for (run, row) in rows.iter().enumerate() {
            assert_close(mean[run], row.number("mean"), TOLERANCE);
            assert_close(variance[run], row.number("variance"), TOLERANCE);
        }
    });
}
