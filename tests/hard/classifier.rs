use crate::calls::{assert_refused, leave_one_out, predict, uniforms};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::emulator::{ClassifierOptions, Of, Regimes};
use emuq::{
    ErrorKind,
    math::normal::{cdf, log_density},
};

/// The exact probability of label 1 at each point, by the trapezium rule over three latent values.
fn by_quadrature(variance: f64, x: [f64; 3], labels: [i32; 3], points: &[f64]) -> Vec<f64> {
    let covariance = |a: f64, b: f64| variance * matern(&[0.5], &[a], &[b]);
    let inverse = bordered_inverse(3, |i, j| covariance(x[i], x[j]));
    let given =
        map(1, points, |p| krige(&inverse, x.map(|x| covariance(x, p[0])).into(), variance));
    let (step, mut total, mut sums) =
        (0.17 * (1.0 + variance).sqrt(), 0.0, vec![0.0; points.len()]);
    for node in 0..61 * 61 * 61 {
        let f = [node % 61, node / 61 % 61, node / 61 / 61].map(|k| step * f64::from(k - 30));
        let prior = (-0.5 * (0..3).map(|i| f[i] * dot(&inverse[i], &f)).sum::<f64>()).exp();
        let weight = (0..3).fold(prior, |w, i| w * cdf(f64::from(2 * labels[i] - 1) * f[i]));
        total += weight;
        for (sum, (weights, rest)) in sums.iter_mut().zip(&given) {
            *sum += weight * cdf(dot(weights, &f) / (1.0 + rest).sqrt());
        }
    }
    sums.iter().map(|sum| sum / total).collect()
}

#[test]
fn probabilities_match_quadrature_on_three_runs() {
    let (x, points) = ([0.0, 0.4, 1.0], [-0.3, 0.0, 0.2, 0.7, 3.0]);
    for (variance, labels) in
        [(0.5, [0, 1, 1]), (4.0, [1, 0, 1]), (4.0, [0, 0, 1]), (30.0, [0, 1, 1])]
    {
        let block =
            classify(&ClassifierOptions { lengthscale: &[0.5], variance }, &x, &labels).unwrap();
        let found = probabilities(&block, &points);
        for (found, exact) in found.chunks(2).zip(by_quadrature(variance, x, labels, &points)) {
            // The sites are exact for a normal posterior, and this one is more skewed when sharper.
            assert_close(found[1], exact, if variance < 10.0 { 0.006 } else { 0.02 });
            assert_close(found[0] + found[1], 1.0, 1e-15);
        }
    }
}

fn in_disc(x: &[f64]) -> i32 {
    i32::from((x[0] - 0.5).hypot(x[1] - 0.5) < 0.35)
}

#[test]
fn separable_labels_give_a_sharp_boundary_and_idle_inputs_are_ignored() {
    let (x, points) = (uniforms(1, 4 * 150), uniforms(2, 4 * 4000));
    let block = classify(&Default::default(), &x, &map(4, &x, in_disc)).unwrap();
    let (found, truth) = (probabilities(&block, &points), map(4, &points, in_disc));
    let right: Vec<f64> = found.chunks(2).zip(truth).map(|(p, label)| p[label as usize]).collect();
    let errors = average(right.iter().map(|&p| f64::from(p < 0.5)));
    let loss = average(right.iter().map(|p| -p.ln()));
    assert!(errors < 0.05 && loss < 0.12, "{errors} wrong, with a log loss of {loss}");
    let switch = crate::calls::view(&block).parts().next().unwrap().unwrap();
    let lengths = emuq::gp::Gp::<f64>::view(switch.block()).unwrap().lengthscale();
    assert!(lengths[2].min(lengths[3]) > 3.0 * lengths[0].max(lengths[1]), "{lengths:?}");
}

#[test]
fn noisy_labels_give_back_their_probabilities() {
    let chance = |x: &[f64]| cdf(1.2 * (6.0 * x[0]).sin());
    let errors = (0..8).map(|seed| {
        let (x, mut coins) = (uniforms(10 + seed, 200), uniforms(30 + seed, 200).into_iter());
        let labels = map(1, &x, |x| i32::from(coins.next().unwrap() < chance(x)));
        let found = predict(&classify(&Default::default(), &x, &labels).unwrap(), Of::Run, &x);
        average(x.chunks(1).zip(&found[0]).map(|(x, p)| (p - chance(x)).powi(2)))
    });
    // Eight bins of 25 labels each would have this error, before any bias.
    let errors = Moments::of(errors);
    assert!(errors.z_score(0.17 / 25.0) < -2.0, "{errors:?}");
}

#[test]
fn several_classes_with_any_labels_are_told_apart() {
    const LABELS: [i32; 4] = [i32::MIN, -3, 8, i32::MAX];
    let class = |x: &[f64]| usize::from(x[0] + 0.3 * x[1] > 0.6) + 2 * usize::from(x[1] > 0.5);
    let (x, points) = (uniforms(3, 2 * 160), uniforms(4, 2 * 2000));
    let block = classify(&Default::default(), &x, &map(2, &x, |x| LABELS[class(x)])).unwrap();
    assert!(Regimes::view(&block).unwrap().regimes().map(|regime| regime.label).eq(LABELS));
    let found = probabilities(&block, &points);
    found.chunks(4).for_each(|p| assert_close(p.iter().sum(), 1.0, 1e-14));
    let right =
        average(found.chunks(4).zip(points.chunks(2)).map(|(p, x)| f64::from(p[class(x)] > 0.5)));
    assert!(right > 0.94, "{right}");
}

/// Each run's probability of label 1 given the others' sites, by sequential expectation propagation
/// with dense inverses.
fn by_dense_propagation(covariance: impl Fn(usize, usize) -> f64, labels: &[i32]) -> Vec<f64> {
    let n = labels.len();
    let (mut means, mut noises, mut found) = (vec![0.0; n], vec![10.0; n], vec![0.0; n]);
    for run in (0..n).cycle().take(15 * n) {
        let inverse = bordered_inverse(n, |i, j| covariance(i, j) + f64::from(i == j) * noises[i]);
        let (row, side) = (&inverse[run], f64::from(2 * labels[run] - 1));
        let (mean, variance) =
            (means[run] - dot(row, &means) / row[run], 1.0 / row[run] - noises[run]);
        let (sd, z) = ((1.0 + variance).sqrt(), side * mean / (1.0 + variance).sqrt());
        let hazard = log_density(z).exp() / cdf(z);
        let tilted_mean = mean + side * variance * hazard / sd;
        let tilted = variance - (variance / sd).powi(2) * hazard * (z + hazard);
        noises[run] = 1.0 / (1.0 / tilted - 1.0 / variance);
        means[run] = noises[run] * (tilted_mean / tilted - mean / variance);
        found[run] = cdf(mean / sd);
    }
    found
}

#[test]
fn left_out_probabilities_are_the_cavities_and_close_to_those_of_refits() {
    let options = ClassifierOptions { lengthscale: &[0.4], variance: 9.0 };
    let x = uniforms(5, 2 * 30);
    let labels = map(2, &x, in_disc);
    let block = classify(&options, &x, &labels).unwrap();
    let ([_, left_out, ..], [seen, _]) = (leave_one_out(&block), predict(&block, Of::Run, &x));
    let covariance = |i: usize, j: usize| 9.0 * matern(&[0.4; 2], &x[2 * i..][..2], &x[2 * j..]);
    for (found, exact) in left_out.iter().zip(by_dense_propagation(covariance, &labels)) {
        assert_close(*found, exact, 1e-4);
    }
    let refit = |run: usize| {
        let (mut x, mut labels) = (x.clone(), labels.clone());
        let point: Vec<f64> = x.drain(2 * run..2 * run + 2).collect();
        labels.remove(run);
        probabilities(&classify(&options, &x, &labels).unwrap(), &point)[1]
    };
    // A cavity is not quite a refit, since the other sites were tuned with the run in place.
    let [near, far] =
        [left_out, seen].map(|p| average((0..30).map(|run| (p[run] - refit(run)).abs())));
    assert!(near < 0.2 * far, "{near} against {far}");
}

#[test]
fn the_doubt_about_separable_labels_is_the_rate_of_mistakes() {
    let points = uniforms(40, 2 * 1000);
    let ratios = Moments::of((41..57).map(|seed| {
        let x = uniforms(seed, 2 * 80);
        let block = classify(&Default::default(), &x, &map(2, &x, in_disc)).unwrap();
        let found = probabilities(&block, &points);
        let right = || found.chunks(2).zip(points.chunks(2)).map(|(p, x)| p[in_disc(x) as usize]);
        let expected = average(right().map(|p| p.min(1.0 - p)));
        (expected / average(right().map(|p| f64::from(p < 0.5)))).ln()
    }));
    assert!(ratios.z_score(0.0).abs() < 3.0, "{ratios:?}");
}

#[test]
fn the_smallest_and_most_awkward_sets_of_labels_are_fitted() {
    let line: Vec<f64> = (0..40).map(f64::from).collect();
    for (x, labels) in [
        (vec![0.0, 1.0], vec![0, 1]),
        (line.clone(), map(1, &line, |x| i32::from(x[0] == 39.0))),
        (map(1, &line, |x| 1e100 + 1e98 * x[0]), map(1, &line, |x| i32::from(x[0] > 20.0))),
    ] {
        let found = probabilities(&classify(&Default::default(), &x, &labels).unwrap(), &x);
        assert!(found[0] > 0.5 && found[found.len() - 1] > 0.5, "{found:?}");
    }
    let block = classify(&Default::default(), &[2.0; 8], &[0, 1, 1, 1, 0, 1, 1, 1]).unwrap();
    assert_close(probabilities(&block, &[2.0])[1], 0.75, 0.03);
}

#[test]
fn bad_labels_and_options_are_refused() {
    let (x, open) = (uniforms(6, 40), ClassifierOptions::default());
    assert_refused(classify(&open, &x, &[4; 40]), ErrorKind::Value, "two different labels");
    let many: Vec<i32> = (0..40).collect();
    assert_refused(classify(&open, &x, &many), ErrorKind::Shape, "more than 32 different labels");
    assert_refused(classify(&open, &[0.0, f64::NAN], &[0, 1]), ErrorKind::Value, "x[1]");
    let options = ClassifierOptions { variance: 0.0, ..open };
    assert_refused(classify(&options, &[0.0, 1.0], &[0, 1]), ErrorKind::Value, "variance is 0");
}
