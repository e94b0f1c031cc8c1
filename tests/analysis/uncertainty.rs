//! The distribution of an output under the priors.

use crate::checks::{LIMIT, assert_refused, assert_share};
use crate::fixture::*;
use crate::study::assert_finds;
use crate::support::{Moments, assert_close};
use emuq::dist::Dist;
use emuq::emulator::{Of, Surrogate};
use emuq::gp::Trend;
use emuq::math::normal;
use emuq::posterior::Estimate;
use emuq::uncertainty::{self, Answers, Options, Questions};

pub const QUICK: Options =
    Options { points: 256, realisations: 400, level: 0.95, of: Of::Function, seed: 1 };

/// The means, variances, quantiles and probabilities.
pub fn propagate(
    emulator: &dyn Surrogate,
    (options, priors): (Options, &[Dist]),
    probabilities: &[f64],
    thresholds: &[f64],
) -> emuq::Result<[Vec<Estimate>; 4]> {
    let (outputs, levels) = (emulator.outputs(), probabilities.len());
    let lengths = [outputs, outputs, outputs * levels, thresholds.len()];
    let mut found = lengths.map(|length| vec![Estimate::default(); length]);
    let [mean, variance, quantiles, cdf] = &mut found;
    let (questions, out) =
        (Questions { probabilities, thresholds }, Answers { mean, variance, quantiles, cdf });
    let words =
        uncertainty::propagate_words(emulator, &options, levels, thresholds.len() / outputs)?;
    with_scratch(words, |work| {
        uncertainty::propagate(emulator, work, &options, priors, questions, out)
    })?;
    Ok(found)
}

fn normals() -> [Dist; 2] {
    [Dist::normal(1.0, 0.3).unwrap(), Dist::normal(-2.0, 0.2).unwrap()]
}

/// Under [`normals`], this is `offset` plus a normal with sd 0.5, and the emulator all but exact.
fn plane(offset: f64, nugget: f64, runs: usize) -> Fitted {
    let x = sobol_points(&normals(), 1, runs);
    let y: Vec<_> = x.chunks(2).map(|x| offset + (x[0] - 1.0) + 2.0 * (x[1] + 2.0)).collect();
    Fitted::new(Trend::Linear, &stated(&[1.0], 1e-10, nugget), &x, &y)
}

#[test]
fn normal_and_lognormal_outputs_match_their_closed_forms() {
    let (parts, z) = ([plane(0.0, 0.0, 20), plane(1e9, 1e-12, 20)], [-2.0, -0.5, 0.0, 1.0, 2.0]);
    let bundle = Bundle::new(&parts.each_ref(), Link::Identity, false);
    let (p, given) = (z.map(normal::cdf), (Options::default(), &normals()[..]));
    let cuts = [z.map(|z| 0.5 * z), z.map(|z| 1e9 + 0.5 * z)].concat();
    let [mean, variance, quantiles, cdf] = propagate(&bundle, given, &p, &cuts).unwrap();
    for (output, offset) in [0.0, 1e9].into_iter().enumerate() {
        assert_finds(&mean[output], offset, 1e-3);
        assert_finds(&variance[output], 0.25, 1e-3);
    }
    for at in 0..10 {
        assert_finds(&quantiles[at], cuts[at], 0.01);
        assert_finds(&cdf[at], p[at % 5], 0.003);
    }
    let skewed = Bundle::new(&[&parts[0]], Link::Exponential, false);
    let [mean, variance, quantiles, _] = propagate(&skewed, given, &p, &[]).unwrap();
    assert_finds(&mean[0], 0.125_f64.exp(), 0.002);
    assert_finds(&variance[0], 0.25_f64.exp() * 0.25_f64.exp_m1(), 0.01);
    quantiles.iter().zip(z).for_each(|(found, z)| assert_finds(found, (0.5 * z).exp(), 0.03));
}

#[test]
fn a_runs_noise_is_added_on_request() {
    let fitted = plane(0.0, 0.11, 400);
    for (of, truth) in [(Of::Function, 0.25), (Of::Run, 0.36)] {
        let found =
            propagate(&fitted.gp(), (Options { of, ..QUICK }, &normals()), &[], &[]).unwrap();
        assert_close(found[1][0].value, truth, 0.005);
    }
}

/// The mean of `f(X)` is normal, with the average of the posterior's means and of its covariances.
#[test]
fn the_band_of_the_mean_is_that_of_the_integrated_process() {
    let (x, y, priors) = (random_points(1, 2, 8), random_points(2, 1, 8), unit_priors(2));
    let fitted = Fitted::new(Trend::Constant, &stated(&[0.4], 1.0, 0.0), &x, &y);
    let (means, covariance) = fitted.joint(&sobol_points(&priors, 9, 1024));
    let (centre, joint) = (Moments::of(means), Moments::of(covariance.iter().copied()).mean);
    let options = Options { realisations: 8000, ..QUICK };
    let [mean, variance, ..] = propagate(&fitted.gp(), (options, &priors), &[], &[]).unwrap();
    let (sd, error) = (joint.sqrt(), LIMIT / 8000_f64.sqrt());
    assert_close(mean[0].value, centre.mean, error * sd);
    assert_close(mean[0].emulator_sd / sd, 1.0, error / 2_f64.sqrt());
    // A 2.5% point has 2.7 times the standard error of a mean.
    assert_close(mean[0].lower, centre.mean - 1.96 * sd, 2.7 * error * sd);
    assert_close(mean[0].upper, centre.mean + 1.96 * sd, 2.7 * error * sd);
    let own = Moments::of(covariance.into_iter().step_by(1025)).mean;
    assert_close(variance[0].value, centre.variance + own - joint, error * variance[0].emulator_sd);
}

#[test]
fn bands_cover_the_truth_at_their_level() {
    let (trials, priors) = (400, unit_priors(1));
    let grid = (0..400).map(|cell| (f64::from(cell) + 0.5) / 400.0);
    let all: Vec<f64> = [0.1, 0.35, 0.6, 0.85].into_iter().chain(grid).collect();
    let mut covered = [0.0; 4];
    for (seed, draw) in prior_draws(1, 0.25, &all, 1, trials).chunks_mut(404).enumerate() {
        let (y, curve) = draw.split_at_mut(4);
        let fitted = Fitted::new(Trend::Zero, &stated(&[0.25], 1.0, 0.0), &all[..4], y);
        let options = Options { points: 64, seed: seed as u64, ..QUICK };
        let cut = Moments::of(y.iter().copied()).mean;
        let found = propagate(&fitted.gp(), (options, &priors), &[0.8], &[cut]).unwrap();
        curve.sort_by(f64::total_cmp);
        let (own, below) = (Moments::of(curve.to_vec()), curve.partition_point(|&y| y <= cut));
        let truths = [own.mean, own.variance, curve[320], below as f64 / 400.0];
        for ((covered, found), truth) in covered.iter_mut().zip(found).zip(truths) {
            *covered += f64::from(holds(&found[0], truth)) / trials as f64;
        }
    }
    covered.into_iter().for_each(|covered| assert_share(covered, trials as u64, 0.95));
}

#[test]
fn an_atom_survives_in_the_quantiles_and_the_distribution_function() {
    let (fitted, floor) = (plane(0.0, 1e-3, 20), -0.3_f64);
    let (bundle, mass) = (Bundle::new(&[&fitted], Link::Floor(floor), false), normal::cdf(-0.6));
    let (p, cuts) = ([0.01, 0.2, mass, 0.5], [floor.next_down(), floor]);
    let [.., quantiles, cdf] = propagate(&bundle, (QUICK, &normals()), &p, &cuts).unwrap();
    for found in &quantiles[..2] {
        assert_eq!([found.lower, found.value, found.upper], [floor; 3]);
    }
    assert!(quantiles[2].lower == floor && quantiles[2].upper > floor, "{:?}", quantiles[2]);
    assert_finds(&quantiles[3], 0.0, 0.02);
    assert_eq!(cdf[0], Estimate::default());
    assert_finds(&cdf[1], mass, 0.02);
}

#[test]
fn the_suggested_thresholds_span_each_output() {
    let parts = [plane(50.0, 0.0, 20), Fitted::of(2, &random_points(1, 2, 9), |_| 7.3)];
    let (bundle, mut cuts) = (Bundle::new(&parts.each_ref(), Link::Identity, false), [0.0; 42]);
    with_scratch(uncertainty::thresholds_words(&bundle), |work| {
        uncertainty::thresholds(&bundle, work, &normals(), &mut cuts).unwrap();
    });
    let [.., cdf] = propagate(&bundle, (QUICK, &normals()), &[], &cuts).unwrap();
    for (cuts, cdf) in cuts.chunks(21).zip(cdf.chunks(21)) {
        assert!(cuts.is_sorted_by(|a, b| a < b) && cdf.is_sorted_by_key(|found| found.value));
        assert!(cdf[0].value < 0.005 && cdf[20].value > 0.995);
        assert!(cdf.iter().all(|found| found.lower >= 0.0 && found.upper <= 1.0));
    }
    assert!(cuts[20] - cuts[0] < 5.0);
}

#[test]
fn bad_questions_are_refused_by_name() {
    let (fitted, priors) = (plane(0.0, 0.0, 20), normals());
    let gp = fitted.gp();
    assert_refused(propagate(&gp, (QUICK, &priors), &[0.5, 1.0], &[]), "probabilities[1]");
    assert_refused(propagate(&gp, (QUICK, &priors), &[], &[f64::NAN]), "thresholds[0]");
    assert_refused(propagate(&gp, (QUICK, &priors[..1]), &[], &[]), "priors holds 1");
    assert_refused(
        propagate(&gp, (Options { points: 0, ..QUICK }, &priors), &[], &[]),
        "points is 0",
    );
}
