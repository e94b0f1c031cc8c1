//! Derivatives and integrals, against differences and quadrature of the kernel's own formula.

use crate::fixture::{Known, Op, Row, area, grid, slope, stated, term, value};
use crate::support::{Moments, assert_close};
use emuq::Level;
use emuq::gp::{Kernel, Options, Trend};
use emuq::rng::Stream;

const LENGTHS: [f64; 2] = [0.8, 1.7];

fn correlation(kernel: Kernel, a: [f64; 2], b: [f64; 2]) -> f64 {
    let r = ((a[0] - b[0]) / LENGTHS[0]).hypot((a[1] - b[1]) / LENGTHS[1]);
    let (three, five) = (3_f64.sqrt() * r, 5_f64.sqrt() * r);
    match kernel {
        Kernel::SquaredExponential => (-0.5 * r * r).exp(),
        Kernel::Matern32 => (1.0 + three) * (-three).exp(),
        Kernel::Matern52 => (1.0 + five + five * five / 3.0) * (-five).exp(),
        _ => 1.0 / (1.0 + 0.5 * r * r),
    }
}

/// Weights and places: of fourth-order differences, or of Simpson's rule.
fn stencil(op: Op) -> Vec<(f64, f64)> {
    const STEP: f64 = 0.01;
    const PIECES: u32 = 30;
    match op {
        Op::At(x) => vec![(1.0, x)],
        Op::Derivative(order, x) => {
            let weights =
                [[1.0, -8.0, 0.0, 8.0, -1.0], [-1.0, 16.0, -30.0, 16.0, -1.0]][order as usize - 1];
            (-2..3)
                .zip(weights)
                .map(|(k, w)| (w / 12.0 / STEP.powi(order), x + STEP * f64::from(k)))
                .collect()
        }
        Op::Over(from, to) => {
            let step = (to - from) / f64::from(PIECES);
            let weight =
                |k| if k % PIECES == 0 { 1.0 } else { f64::from(2 + k % 2 * 2) } * step / 3.0;
            (0..=PIECES).map(|k| (weight(k), from + step * f64::from(k))).collect()
        }
    }
}

fn nodes(row: &Row) -> Vec<(f64, [f64; 2])> {
    let mut nodes = Vec::new();
    for (weight, ops) in &row.terms {
        for (a, x) in stencil(ops[0]) {
            nodes.extend(stencil(ops[1]).into_iter().map(|(b, y)| (weight * a * b, [x, y])));
        }
    }
    nodes
}

fn assorted(kernel: Kernel) -> Vec<Row> {
    use Op::{At, Derivative, Over};
    let mut rows = vec![
        value(&[0.1, 0.2]),
        term(&[Derivative(1, 0.5), At(-0.4)]),
        term(&[At(-0.3), Derivative(1, 0.9)]),
        term(&[Over(0.9, 1.6), Over(-0.2, 0.7)]),
        term(&[Over(1.2, 2.0), At(1.3)]),
        term(&[Over(-1.0, -0.999_999), At(0.0)]),
        term(&[Derivative(1, 2.6), Over(0.0, 1.0)]),
        value(&[-0.6, 2.0])
            .plus(-2.5, term(&[At(0.4), Derivative(1, 1.6)]))
            .plus(0.5, term(&[At(-1.5), Over(0.0, 0.5)])),
    ];
    if kernel != Kernel::Matern32 {
        rows.push(term(&[Derivative(2, 0.0), At(-1.2)]));
        rows.push(term(&[Derivative(1, 1.0), Derivative(1, -1.5)]));
    }
    rows
}

#[test]
fn prior_covariances_match_differences_and_quadrature() {
    for &kernel in Kernel::ALL {
        let silent = Known::default().noisy(value(&[0.0, 0.0]), 0.0, 1e30);
        let (fitted, rows) = (
            silent.fit(Trend::Zero, &stated(kernel, &LENGTHS, 1.0, 0.0)).unwrap(),
            assorted(kernel),
        );
        let (matrix, count) = (fitted.joint(&rows).1, rows.len());
        for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let (own, other) = (nodes(&rows[i]), nodes(&rows[j]));
            let pairs = own.iter().flat_map(|a| other.iter().map(move |b| (a, b)));
            let expected: f64 = pairs.map(|(a, b)| a.0 * b.0 * correlation(kernel, a.1, b.1)).sum();
            let unit = (matrix[i * (count + 1)] * matrix[j * (count + 1)]).sqrt();
            // Differences converge only linearly across a Matérn kernel's kink.
            let kink = i == j && matches!(kernel, Kernel::Matern32 | Kernel::Matern52);
            assert_close(
                matrix[i * count + j] / unit,
                expected / unit,
                if kink { 0.04 } else { 2e-6 },
            );
        }
    }
}

#[test]
fn derivatives_at_one_point_have_the_kernels_spectral_moments() {
    let moments = [
        (Kernel::SquaredExponential, &[1.0, 3.0, 15.0, 105.0][..]),
        (Kernel::Matern32, &[3.0]),
        (Kernel::Matern52, &[5.0 / 3.0, 25.0]),
        (Kernel::Cauchy, &[1.0, 6.0, 90.0, 2520.0]),
    ];
    for (kernel, moments) in moments {
        let silent = Known::default().noisy(value(&[0.0]), 0.0, 1e30);
        let fitted = silent.fit(Trend::Zero, &stated(kernel, &[1.0], 1.0, 0.0)).unwrap();
        for (order, &moment) in (1..).zip(moments) {
            assert_close(fitted.predict(term(&[Op::Derivative(order, 0.3)])).1, moment, 1e-14);
        }
    }
}

/// The posterior mean is only evaluated at points here, so this checks it apart from the rows' code.
#[test]
fn the_mean_meets_every_exact_row_with_each_kernel_trend_and_level() {
    let mut stream = Stream::new(3, 0);
    for (&kernel, trend) in
        Kernel::ALL.iter().zip([Trend::Linear, Trend::Zero, Trend::Constant, Trend::Linear])
    {
        let (rows, mut normal) = (assorted(kernel), || stream.uniform::<f64>() - 0.5);
        let mut known =
            Known::runs((0..29).map(|_| (value(&[9.0 * normal(), 9.0 * normal()]), normal())));
        for row in &rows {
            let size = nodes(row).iter().map(|node| node.0.abs()).sum::<f64>().min(1.0);
            known = known.exact(row.clone(), size * normal());
        }
        for level in Level::available() {
            let fitted = known.fit_at(level, trend, &stated(kernel, &LENGTHS, 1.0, 0.1)).unwrap();
            for (row, &y) in rows.iter().zip(&known.low[known.runs..]) {
                let (mean, variance) = fitted.predict(row.clone());
                assert!((mean - y).abs() < 1e-11 && variance < 1e-12, "{row:?}: {mean} {variance}");
                let (weights, points): (Vec<_>, Vec<_>) =
                    nodes(row).iter().map(|n| (n.0, value(&n.1))).unzip();
                let means = fitted.try_predict(&points).unwrap();
                let found: f64 = means.iter().zip(weights).map(|(at, weight)| weight * at.0).sum();
                let smooth = matches!(kernel, Kernel::SquaredExponential | Kernel::Cauchy);
                assert_close(found, y, if smooth { 1e-5 } else { 0.03 });
            }
        }
    }
}

#[test]
fn every_draw_meets_an_equal_area_rule_that_the_runs_alone_do_not_fix() {
    let runs = Known::grid(4, |x| (5.0 * x).sin());
    let rule = area(0.0, 1.0).plus(-1.0, value(&[0.0]));
    let points: Vec<_> = grid(101).map(|x| value(&[x])).collect();
    let worst = |known: &Known| {
        let fitted = known
            .fit(Trend::Constant, &stated(Kernel::SquaredExponential, &[0.2], 1.0, 0.0))
            .unwrap();
        let gap = |f: &Vec<f64>| {
            (0..50).map(|k| f[2 * k] + 4.0 * f[2 * k + 1] + f[2 * k + 2]).sum::<f64>() / 300.0
                - f[0]
        };
        fitted.draws(&points, 50).iter().map(gap).fold(0.0, |top: f64, gap| top.max(gap.abs()))
    };
    assert!(worst(&runs) > 0.1);
    assert!(worst(&runs.exact(rule, 0.0)) < 1e-6);
}

#[test]
fn draws_have_the_predicted_means_and_covariances() {
    let known = Known::grid(5, f64::exp).noisy(area(0.0, 2.0), 6.0, 0.2);
    let fitted = known.fit(Trend::Linear, &stated(Kernel::Matern52, &[0.4], 1.0, 0.01)).unwrap();
    let rows = [value(&[1.4]), slope(1.2), area(1.0, 3.0)];
    let ((mean, matrix), draws) = (fitted.joint(&rows), fitted.draws(&rows, 20_000));
    for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
        assert!(Moments::of(draws.iter().map(|draw| draw[i])).z_score(mean[i]).abs() < 4.5);
        let products =
            Moments::of(draws.iter().map(|draw| (draw[i] - mean[i]) * (draw[j] - mean[j])));
        assert!(products.z_score(matrix[3 * i + j]).abs() < 4.5);
    }
}

#[test]
fn redundant_rows_change_nothing() {
    let needed = Known::grid(7, |x| (4.0 * x).sin())
        .exact(area(0.0, 0.4), 0.26)
        .exact(area(0.4, 1.0), 0.15)
        .exact(slope(0.0), 4.0)
        .between(slope(1.2), -1.0, 0.5);
    let repeated = needed
        .clone()
        .exact(area(0.0, 1.0), 0.41)
        .exact(
            Row::default().plus(-3.0, slope(0.0)).plus(2.0, value(&[0.5])),
            2.0 * 2_f64.sin() - 12.0,
        )
        .exact(value(&[0.7]).plus(-1.0, value(&[0.7])), 0.0)
        .at_least(value(&[0.0]), 0.0)
        .at_least(Row::default().plus(-2.0, slope(1.2)), -1.0)
        .between(value(&[0.3]), -1e300, 1e300);
    let options = Options { nugget: 0.0, ..Options::default() };
    let [needed, repeated] =
        [needed, repeated].map(|known| known.fit(Trend::Constant, &options).unwrap());
    assert!(repeated.view().redundant().eq((0..17).map(|row| row >= 11)));
    assert_close(repeated.view().log_marginal(), needed.view().log_marginal(), 1e-6);
    assert_close(repeated.view().lengthscale()[0], needed.view().lengthscale()[0], 1e-4);
    assert_close(repeated.predict(value(&[1.1])).0, needed.predict(value(&[1.1])).0, 1e-6);
}
