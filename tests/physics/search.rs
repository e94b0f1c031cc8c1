//! Estimating the hyperparameters.

use crate::fixture::{Known, Op, Row, dirty, grid, slope, stated, term, value};
use crate::support::assert_close;
use emuq::Workspace;
use emuq::gp::{ESTIMATE, Gp, Kernel, Options, Shape, Trend};
use emuq::rng::Stream;

fn surface(x: &[f64]) -> f64 {
    (5.0 * x[0]).sin() + (3.0 * x[1]).cos() * x[0] + 2.0 * x[1]
}

/// Noisy runs of [`surface`].
fn sample(count: usize, sd: f64) -> Vec<([f64; 2], f64)> {
    let mut stream = Stream::new(5, 0);
    let mut run = |_| {
        let x = [stream.uniform(), stream.uniform()];
        (x, surface(&x) + sd * 12_f64.sqrt() * (stream.uniform::<f64>() - 0.5))
    };
    (0..count).map(&mut run).collect()
}

fn runs(count: usize, sd: f64) -> Known {
    Known::runs(sample(count, sd).into_iter().map(|(x, y)| (value(&x), y)))
}

#[test]
fn a_users_basis_gives_the_plain_emulators_fit_with_that_trend() {
    for (count, nugget) in [(60, ESTIMATE), (60, 0.01), (260, ESTIMATE)] {
        let (x, y): (Vec<_>, Vec<_>) = sample(count, 0.1).into_iter().unzip();
        let (shape, options) = (
            Shape::new(2, count, Trend::Linear),
            Options { kernel: Kernel::Matern52, nugget, ..Options::default() },
        );
        let (mut block, mut scratch) =
            (dirty(shape.block_words::<f64>()), dirty(shape.fit_words()));
        let plain = Gp::fit(
            &mut block,
            &mut Workspace::new(&mut scratch),
            shape,
            &options,
            x.as_flattened(),
            &y,
        )
        .unwrap();
        let known = Known::runs(x.iter().map(|x| value(x).with_basis(&[1.0, x[0], x[1]])).zip(y));
        let fitted = known.fit(Trend::Zero, &options).unwrap();
        assert!((fitted.view().log_marginal() - plain.log_marginal()).abs() < 0.1);
        assert_close(fitted.view().lengthscale()[0] / plain.lengthscale()[0], 1.0, 0.15);
    }
}

#[test]
fn no_nearby_hyperparameters_are_likelier_given_every_kind_of_row() {
    use Op::{At, Derivative, Over};
    let exact = runs(30, 0.1)
        .exact(term(&[Derivative(1, 0.0), At(0.0)]), 6.0)
        .exact(term(&[At(0.0), Over(0.0, 1.0)]), 1.0)
        .exact(term(&[Over(0.0, 1.0), Over(0.0, 1.0)]).plus(-1.0, value(&[0.0, 0.5])), 0.1668);
    let noisy = exact.clone().noisy(term(&[At(1.0), Derivative(1, 0.5)]), -0.5, 0.1);
    let bounded = grid(5)
        .fold(exact.clone(), |known, x| known.at_least(term(&[At(x), Derivative(1, 0.5)]), 0.3));
    for (known, &kernel) in
        [exact, noisy, bounded].iter().flat_map(|known| Kernel::ALL.iter().map(move |k| (known, k)))
    {
        let fitted = known.fit(Trend::Constant, &Options { kernel, ..Options::default() }).unwrap();
        let best = fitted.view();
        assert!(best.converged());
        for (index, factor) in (0..4).flat_map(|index| [(index, 0.9), (index, 1.0), (index, 1.1)]) {
            let mut near =
                [best.lengthscale()[0], best.lengthscale()[1], best.variance(), best.nugget()];
            near[index] *= factor;
            let other =
                known.fit(Trend::Constant, &stated(kernel, &near[..2], near[2], near[3])).unwrap();
            let gain = other.view().log_marginal() - best.log_marginal();
            assert!(
                if factor == 1.0 { gain.abs() < 1e-4 } else { gain < 0.01 },
                "{kernel:?} {index} {gain}"
            );
        }
    }
}

#[test]
fn gradients_at_the_runs_cut_the_error() {
    let plain = runs(12, 0.0);
    let mut enhanced = plain.clone();
    for ([a, b], _) in sample(12, 0.0) {
        enhanced = enhanced
            .exact(
                term(&[Op::Derivative(1, a), Op::At(b)]),
                5.0 * (5.0 * a).cos() + (3.0 * b).cos(),
            )
            .exact(term(&[Op::At(a), Op::Derivative(1, b)]), 2.0 - 3.0 * (3.0 * b).sin() * a);
    }
    let [plain, enhanced] = [plain, enhanced].map(|known| {
        let fitted = known.fit(Trend::Constant, &Options::default()).unwrap();
        let squares =
            sample(200, 0.0).into_iter().map(|(x, y)| (fitted.predict(value(&x)).0 - y).powi(2));
        squares.sum::<f64>().sqrt()
    });
    assert!(enhanced < 0.1 * plain, "{enhanced} {plain}");
}

#[test]
fn units_change_nothing() {
    let fit = |x_unit: f64, y_unit: f64, shift: f64| {
        let runs = grid(8)
            .map(|x| (value(&[(x + shift) * x_unit]), ((3.0 * x).sin().abs() + shift) * y_unit));
        let known = Known::runs(runs)
            .noisy(slope(shift * x_unit), 2.5 * y_unit / x_unit, 0.1 * (y_unit / x_unit).powi(2))
            .exact(
                term(&[Op::Over(shift * x_unit, (shift + 1.0) * x_unit)]),
                (0.66 + shift) * x_unit * y_unit,
            )
            .at_least(
                Row::default().plus(1e9, value(&[(1.2 + shift) * x_unit])),
                1e9 * shift * y_unit,
            );
        let found = known
            .fit(Trend::Constant, &Options::default())
            .unwrap()
            .predict(value(&[(1.1 + shift) * x_unit]));
        (found.0 / y_unit - shift, found.1.sqrt() / y_unit)
    };
    let usual = fit(1.0, 1.0, 0.0);
    for other in [fit(1e-20, 1e15, 0.0), fit(1e12, 1e-25, 0.0), fit(1.0, 1.0, 1e4)] {
        assert_close(other.0, usual.0, 1e-4);
        assert_close(other.1 / usual.1, 1.0, 1e-2);
    }
}

#[test]
fn values_that_the_trend_explains_are_reproduced() {
    for level in [0.0, 7.0] {
        let known =
            Known::grid(6, |_| level).exact(slope(0.3), 0.0).at_least(value(&[1.5]), level - 1.0);
        let fitted = known.fit(Trend::Constant, &Options::default()).unwrap();
        let (mean, variance) = fitted.predict(value(&[0.55]));
        assert!((mean - level).abs() < 1e-8 && variance < 1e-8);
    }
}
