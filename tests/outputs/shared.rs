//! Outputs that share a factor, against universal kriging in dense form.

use crate::dense::{self, Matrix, dot, times};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::ErrorKind::{Numerical, Shape as Misshapen, Value};
use emuq::emulator::{Of, Shared, SharedOptions};
use emuq::gp::{Kernel, Shape, Trend};
use emuq::{Level, Result, Workspace};

pub fn fit(trend: Trend, options: &SharedOptions<'_>, x: &[f64], y: &[f64]) -> Result<Vec<u64>> {
    fit_at(Level::best(), trend, options, x, y)
}

fn fit_at(
    level: Level,
    trend: Trend,
    options: &SharedOptions<'_>,
    x: &[f64],
    y: &[f64],
) -> Result<Vec<u64>> {
    let shape = Shape::new(2, x.len() / 2, trend);
    let (block, scratch) = Shared::fit_words(shape, y.len() / shape.capacity)?;
    build(block, |block| {
        let mut memory = vec![u64::MAX; scratch];
        let fitted = Shared::fit(
            block,
            &mut Workspace::with_level(&mut memory, level),
            shape,
            options,
            x,
            y,
        )?;
        assert!(fitted.scratch_words() <= scratch);
        Ok(fitted.block().len())
    })
}

fn shared(block: &[u64]) -> Shared<'_> {
    Shared::view(block).unwrap()
}

/// The correlations, bordered by the trend's basis.
struct Kriging<'a> {
    options: SharedOptions<'a>,
    x: &'a [f64],
    terms: usize,
    inverse: Matrix,
    log_determinant: f64,
}

impl<'a> Kriging<'a> {
    fn new(options: SharedOptions<'a>, terms: usize, x: &'a [f64]) -> Self {
        let mut own = Self { options, x, terms, inverse: vec![], log_determinant: 0.0 };
        let (runs, n): (Matrix, _) =
            (x.chunks(2).map(|point| own.features(point)).collect(), x.len() / 2);
        let bordered = dense::matrix(n + terms, n + terms, |i, j| match runs.get(i.min(j)) {
            Some(run) => run[i.max(j)] + if i == j { options.nugget } else { 0.0 },
            None => 0.0,
        });
        (own.inverse, own.log_determinant) = dense::invert(bordered);
        own
    }

    fn correlation(&self, a: &[f64], b: &[f64]) -> f64 {
        dense::correlation(
            self.options.kernel as i64,
            dense::distance(a, b, self.options.lengthscale),
        )
    }

    fn features(&self, point: &[f64]) -> Vec<f64> {
        let basis = [1.0, point[0], point[1]].into_iter().take(self.terms);
        self.x.chunks(2).map(|run| self.correlation(point, run)).chain(basis).collect()
    }

    fn mean(&self, y: &[f64], point: &[f64]) -> f64 {
        dot(&self.features(point), &times(&self.inverse, y))
    }

    fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.correlation(a, b) - dot(&self.features(a), &times(&self.inverse, &self.features(b)))
    }

    fn quadratic(&self, y: &[f64]) -> f64 {
        dot(y, &times(&self.inverse, y))
    }

    /// The mean over outputs of the negative log likelihood, each at its best variance.
    fn cost(&self, y: &[f64]) -> f64 {
        let n = self.x.len() / 2;
        let logs = (0..y.len() / n).map(|k| self.quadratic(&row(y, y.len() / n, k)).ln());
        0.5 * ((n - self.terms) as f64 * Moments::of(logs).mean + self.log_determinant)
    }
}

const STATED: SharedOptions<'_> =
    SharedOptions { kernel: Kernel::Matern52, lengthscale: &[0.3, 0.5], nugget: 1e-3 };

#[test]
fn every_prediction_matches_the_dense_formulas() {
    let (x, new, outputs) = (uniforms(1, 2 * 29), uniforms(2, 2 * 51), 31);
    let (y, later) = (waves(&x, outputs), waves(&new, outputs));
    let trends = [(Trend::Zero, 0), (Trend::Constant, 1), (Trend::Linear, 3)].into_iter().cycle();
    let cases = Level::available().flat_map(|level| Kernel::ALL.iter().map(move |&k| (level, k)));
    for ((level, kernel), (trend, terms)) in cases.zip(trends) {
        let options = SharedOptions { kernel, ..STATED };
        let (block, dense) =
            (fit_at(level, trend, &options, &x, &y).unwrap(), Kriging::new(options, terms, &x));
        let [mean, variance] = predict(&block, Of::Function, &new);
        let [alone, quantile, scores] = summaries(&block, &new, &later);
        assert_eq!(alone, mean);
        for k in [0, 17, 30] {
            let y = row(&y, outputs, k);
            let scale = dense.quadratic(&y) / (29 - terms - 2) as f64;
            assert_close(shared(&block).variances()[k], scale, 1e-8);
            for (at, point) in (k..).step_by(outputs).zip(new.chunks(2)) {
                assert_close(mean[at], dense.mean(&y, point), 1e-9);
                assert_close(variance[at] / scale, dense.covariance(point, point), 1e-9);
                let sd = (variance[at] + scale * options.nugget).sqrt();
                assert_close(quantile[at], mean[at] + 1.2815515655446004 * sd, 1e-9);
                assert_close(scores[at], (later[at] - mean[at]) / sd, 1e-7);
            }
            let [means, covariance] = covariance_of(&block, k, &new[..4]);
            assert_close(means[1], mean[outputs + k], 1e-10);
            assert_close(covariance[1] / scale, dense.covariance(&new[..2], &new[2..4]), 1e-9);
        }
    }
}

#[test]
fn leaving_a_run_out_matches_conditioning_without_it() {
    let x = uniforms(1, 2 * 15);
    let (y, rest) = (waves(&x, 4), Kriging::new(STATED, 3, &x[..28]));
    let block = fit(Trend::Linear, &STATED, &x, &y).unwrap();
    let [observed, mean, variance, scores] = leave_one_out(&block);
    assert_eq!(observed, y);
    for (k, at) in (4 * 14..4 * 15).enumerate() {
        let relative = rest.covariance(&x[28..], &x[28..]) + STATED.nugget;
        assert_close(mean[at], rest.mean(&row(&y, 4, k)[..14], &x[28..]), 1e-9);
        assert_close(variance[at] / shared(&block).variances()[k], relative, 1e-9);
        assert_close(scores[at], (y[at] - mean[at]) / variance[at].sqrt(), 1e-9);
    }
}

#[test]
fn draws_have_each_outputs_covariance_and_none_between_outputs() {
    let x = uniforms(1, 2 * 15);
    let block = fit(Trend::Constant, &STATED, &x, &waves(&x, 3)).unwrap();
    assert_draws_match(&block, &[0.5, 0.5, 0.55, 0.6], |_, _, _| 0.0);
}

/// Independent noisy paths of a known process at the points, with very different scales.
fn paths(seed: u64, x: &[f64], outputs: usize) -> Vec<f64> {
    let n = x.len() / 2;
    let (truth, mut lower) = (Kriging::new(STATED, 0, &[]), dense::matrix(n, n, |_, _| 0.0));
    for (i, j) in (0..n).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let left =
            truth.correlation(&x[2 * i..][..2], &x[2 * j..][..2]) - dot(&lower[i], &lower[j]);
        lower[i][j] = if i == j { (left + STATED.nugget).sqrt() } else { left / lower[j][j] };
    }
    let paths: Matrix = normals(seed, n * outputs).chunks(n).map(|z| times(&lower, z)).collect();
    dense::matrix(n, outputs, |i, k| 10_f64.powi(k as i32 % 7 - 3) * (5.0 + paths[k][i])).concat()
}

#[test]
fn the_fit_is_a_peak_of_the_joint_likelihood() {
    let x = uniforms(3, 2 * 40);
    let y = paths(4, &x, 12);
    let cases = Kernel::ALL.iter().zip([(Trend::Constant, 1), (Trend::Linear, 3)].repeat(2));
    for (&kernel, (trend, terms)) in cases {
        let block = fit(trend, &SharedOptions { kernel, ..Default::default() }, &x, &y).unwrap();
        let unit = shared(&block).unit();
        let cost = |[a, b, c]: [f64; 3]| {
            let lengthscale = &[a * unit.lengthscale()[0], b * unit.lengthscale()[1]];
            Kriging::new(
                SharedOptions { kernel, lengthscale, nugget: c * unit.nugget() },
                terms,
                &x,
            )
            .cost(&y)
        };
        for (variable, factor) in (0..3).flat_map(|v| [0.7, 0.9, 1.1, 1.4].map(|f| (v, f))) {
            let moved = std::array::from_fn(|v| if v == variable { factor } else { 1.0 });
            assert!(cost(moved) > cost([1.0; 3]) - 0.01, "{kernel:?} gains from {moved:?}");
        }
    }
}

#[test]
fn hundreds_of_outputs_find_their_process_and_cover_new_runs() {
    let (x, outputs) = (uniforms(5, 2 * 60), 600);
    let y = paths(6, &x, outputs);
    let block =
        fit(Trend::Automatic, &SharedOptions::default(), &x[..80], &y[..40 * outputs]).unwrap();
    let unit = shared(&block).unit();
    assert_eq!(unit.kernel(), Kernel::Matern52);
    assert!((0..2).all(|i| (unit.lengthscale()[i] / STATED.lengthscale[i] - 1.0).abs() < 0.1));
    let [.., scores] = summaries(&block, &x[80..], &y[40 * outputs..]);
    // The outputs are independent, and the points of one output are not.
    let inside =
        |k| Moments::of(row(&scores, outputs, k).iter().map(|z| f64::from(z.abs() < 1.96))).mean;
    let coverage = Moments::of((0..outputs).map(inside));
    assert!(coverage.z_score(0.95).abs() < 4.5 && coverage.z_score(0.92) > 4.5, "{coverage:?}");
}

#[test]
fn outputs_that_the_trend_fits_change_nothing_for_the_others() {
    let (x, new) = (uniforms(1, 2 * 30), [0.3, 0.4]);
    let y = paths(2, &x, 1);
    let more: Vec<f64> =
        x.chunks(2).zip(&y).flat_map(|(x, &y)| [y, 7.0, 0.0, 1.0 + 2.0 * x[1]]).collect();
    let flat: Vec<f64> = more.chunks(4).flat_map(|run| &run[1..]).copied().collect();
    let [one, all, flat] = [y, more, flat].map(|y| {
        predict(&fit(Trend::Linear, &SharedOptions::default(), &x, &y).unwrap(), Of::Run, &new)
    });
    assert_close(all[0][0] / one[0][0], 1.0, 1e-9);
    assert_close(all[1][0] / one[1][0], 1.0, 1e-6);
    for (k, exact) in [7.0, 0.0, 1.8].into_iter().enumerate() {
        assert_close(all[0][k + 1], exact, 1e-12);
        assert_close(flat[0][k], exact, 1e-12);
        assert!(all[1][k + 1] < 1e-20 && flat[1][k] < 1e-20);
    }
}

#[test]
fn units_and_a_constant_input_change_nothing() {
    let x: Vec<f64> = uniforms(1, 20).iter().flat_map(|&x| [x, 3.0]).collect();
    let y = paths(2, &x, 5);
    let [plain, scaled] = [(1.0, 1.0), (1e-60, 1e90)].map(|(input, output)| {
        let scale = |values: &[f64], by: f64| values.iter().map(|v| v * by).collect::<Vec<_>>();
        let block =
            fit(Trend::Constant, &SharedOptions::default(), &scale(&x, input), &scale(&y, output));
        let [mean, variance] = predict(&block.unwrap(), Of::Run, &[0.5 * input, 3.0 * input]);
        [mean[3] / output, variance[3].sqrt() / output]
    });
    (0..2).for_each(|i| assert_close(scaled[i] / plain[i], 1.0, 1e-5));
}

#[test]
fn no_nugget_interpolates_or_is_refused() {
    let (mut x, options) =
        (uniforms(1, 2 * 40), SharedOptions { nugget: 0.0, ..Default::default() });
    let y = waves(&x, 3);
    let [mean, _] = predict(&fit(Trend::Constant, &options, &x, &y).unwrap(), Of::Run, &x);
    mean.iter().zip(&y).for_each(|(&mean, &y)| assert_close(mean, y, 1e-4));
    x.copy_within(..2, 2);
    assert_refused(fit(Trend::Constant, &options, &x, &y), Numerical, "contradict");
}

#[test]
fn bad_data_and_options_are_refused() {
    let (mut x, usual) = (uniforms(1, 20), SharedOptions::default());
    let mut y = waves(&x, 3);
    assert_refused(fit(Trend::Linear, &usual, &x[..6], &y[..9]), Misshapen, "3 runs");
    assert_refused(
        fit(Trend::Zero, &SharedOptions { nugget: -1.0, ..usual }, &x, &y),
        Value,
        "nugget",
    );
    let three = SharedOptions { lengthscale: &[1.0; 3], ..usual };
    assert_refused(fit(Trend::Zero, &three, &x, &y), Misshapen, "lengthscale");
    x.chunks_mut(2).for_each(|point| point[1] = 2.0 * point[0]);
    assert_refused(fit(Trend::Linear, &usual, &x, &y), Numerical, "input 1");
    y[4] = 1e200;
    assert_refused(fit(Trend::Constant, &usual, &x, &y), Value, "output 1 spans");
    y[4] = f64::NAN;
    assert_refused(fit(Trend::Constant, &usual, &x, &y), Value, "y[4] is NaN");
}
