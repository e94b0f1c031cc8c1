//! Likelihoods from replicates, and chains on them.

use crate::chains::each;
use crate::checks::{assert_mean, assert_refused, seeded};
use crate::models::{CUBIC_OBSERVED, cubic, cubic_prior, has_cubic_cdf};
use crate::support::{Moments, assert_close};
use emuq::abc::likelihood::{Chains, Comparison, Estimate, Estimator, Replication, Shape};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome};
use emuq::rng::Stream;
use emuq::target::Draws;
use emuq::{Level, Result, Workspace, mcmc};
use nalgebra::{Matrix3, Vector3};
use proptest::proptest;

const SEEN: [f64; 3] = [0.5, 2.0, -1.0];

fn estimate(estimator: Estimator, against: &Comparison<'_>, outputs: &[f64]) -> Result<Estimate> {
    let summaries = against.observed.len().max(1);
    let replication = Replication { estimator, summaries, replicates: outputs.len() / summaries };
    let mut scratch = vec![!0; replication.scratch_words()];
    replication.estimate(&mut Workspace::new(&mut scratch), against, outputs)
}

fn synthetic(observed: &[f64], shrinkage: Option<f64>, outputs: &[f64]) -> Estimate {
    let against = Comparison { shrinkage, ..Comparison::new(observed) };
    estimate(Estimator::Synthetic, &against, outputs).unwrap()
}

fn normals(seed: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(seed, 0).normals(Level::best(), &mut values);
    values
}

/// Runs of three summaries, of which the second has `link` times the first in it.
fn linked(seed: u64, runs: usize, link: f64) -> Vec<f64> {
    let mut values = normals(seed, 3 * runs);
    values.chunks_mut(3).for_each(|run| run[1] += link * run[0]);
    values
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_synthetic_likelihood_is_the_shrunken_normal_density(seed: u64, runs in 6..60_usize, shrinkage in 0.001..1.0_f64) {
        let outputs = linked(seed, runs, 2.0);
        let columns = || outputs.chunks(3).map(Vector3::from_column_slice);
        let mean = columns().sum::<Vector3<f64>>() / runs as f64;
        let scatter: Matrix3<f64> = columns().map(|run| (run - mean) * (run - mean).transpose()).sum();
        let shrunk = scatter * (1.0 - shrinkage) + Matrix3::from_diagonal(&scatter.diagonal()) * shrinkage;
        let (covariance, gap) = (shrunk / (runs - 1) as f64, Vector3::from(SEEN) - mean);
        let quadratic = gap.dot(&(covariance.try_inverse().unwrap() * gap));
        let expected = -0.5 * (quadratic + (covariance * std::f64::consts::TAU).determinant().ln());
        assert_close(synthetic(&SEEN, Some(shrinkage), &outputs).log_likelihood, expected, 1e-9);
    }

    #[test]
    fn summaries_on_any_scales_change_only_the_jacobian(seed: u64, power in 0..150_i32) {
        let (outputs, scales) = (linked(seed, 20, 1.0), [10f64.powi(-power), 7.0, 10f64.powi(2 * power)]);
        let moved = |values: &[f64]| -> Vec<f64> {
            values.iter().zip(scales.iter().cycle()).map(|(x, scale)| (x + 1000.0) * scale).collect()
        };
        let (plain, found) = (synthetic(&SEEN, None, &outputs), synthetic(&moved(&SEEN), None, &moved(&outputs)));
        assert_close(found.log_likelihood + scales.map(f64::ln).iter().sum::<f64>(), plain.log_likelihood, 1e-6);
        assert_close(found.variance, plain.variance, 1e-6);
    }
}

#[test]
fn each_estimate_knows_its_own_variance() {
    let cases = [
        (Estimator::Synthetic, Comparison::new(&SEEN), 3.0),
        (Estimator::Synthetic, Comparison::new(&SEEN), 0.0),
        (Estimator::Synthetic, Comparison { shrinkage: Some(1.0), ..Comparison::new(&SEEN) }, 0.0),
        (Estimator::Uniform, Comparison::within(2.0, &SEEN), 1.0),
        (Estimator::Gaussian, Comparison::within(1.0, &SEEN), 1.0),
    ];
    for (estimator, against, link) in cases {
        let one = |seed| estimate(estimator, &against, &linked(seed, 400, link)).unwrap();
        let all: Vec<_> = (0..800).map(one).collect();
        let spread = Moments::of(all.iter().map(|found| found.smoothed)).variance;
        let ratio = Moments::of(all.iter().map(|found| found.variance)).mean / spread;
        // A variance from 800 draws has a relative error of 0.05.
        assert!((ratio - 1.0).abs() < 4.5 * 0.05, "{estimator:?} with link {link}: {ratio}");
    }
}

#[test]
fn shrinkage_copes_with_few_runs_and_keeps_a_tight_correlation() {
    let (observed, exact) = ([0.0; 30], -15.0 * std::f64::consts::TAU.ln());
    let few = synthetic(&observed, None, &normals(1, 30 * 20));
    assert!(few.shrinkage > 0.5 && (few.log_likelihood - exact).abs() < 4.5 * few.variance.sqrt());
    let tight = synthetic(&[0.0, 3.0, 0.0], None, &linked(2, 2000, 1000.0));
    let exact = -4.5 - 1.5 * std::f64::consts::TAU.ln();
    assert!((tight.log_likelihood - exact).abs() < 4.5 * tight.variance.sqrt(), "{tight:?}");
}

#[test]
fn constant_and_repeated_summaries_add_nothing_unless_they_contradict_the_data() {
    let pairs = normals(3, 400);
    let with = |third: fn(&[f64]) -> f64| -> Vec<f64> {
        pairs.chunks(2).flat_map(|run| [run[0], run[1], third(run)]).collect()
    };
    let plain = |first| synthetic(&[first, 1.0], Some(0.0), &pairs).log_likelihood;
    let constant = |seen| synthetic(&[0.5, 1.0, seen], Some(0.0), &with(|_| 7.0)).log_likelihood;
    assert_close(constant(7.0), plain(0.5), 1e-12);
    assert_eq!(constant(7.1), f64::NEG_INFINITY);
    let repeated =
        |first: f64| synthetic(&[first, 1.0, first], None, &with(|run| run[0])).log_likelihood;
    assert_close(repeated(2.0) - repeated(0.5), plain(2.0) - plain(0.5), 1e-6);
    assert_eq!(synthetic(&[7.0], None, &[7.0; 5]).log_likelihood, 0.0);
}

#[test]
fn a_summary_that_is_constant_at_only_some_points_near_the_data_gives_a_warning() {
    // The second summary is constant below an edge, and the first puts the posterior near 0.
    for (edge, warns) in [(0.0, true), (-3.0, false), (9.0, false)] {
        let shape = Shape::new(1, Replication::new(Estimator::Synthetic, 2));
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let options = mcmc::Options { warmup: 20, draws: 20, ..Chains::options() };
        let (priors, against) = ([Dist::uniform(-5.0, 5.0).unwrap()], Comparison::new(&[0.0; 2]));
        let mut chains = Chains::init(&mut block, shape, &options, &priors, &against).unwrap();
        let simulate = |mut request: emuq::protocol::Request<'_, f64>| {
            each(&mut request, |x, out, stream| {
                stream.normals(Level::best(), out);
                out[0] = x[0] + 0.3 * out[0];
                out[1] *= f64::from(x[0] > edge);
            });
            Outcome::Ok
        };
        chains.run(&mut Workspace::new(&mut scratch), simulate).unwrap();
        let report = chains.report().unwrap();
        assert_eq!((report.depends_on_units, report.to_string().contains("units")), (warns, warns));
    }
}

#[test]
fn failed_runs_count_as_rejections() {
    let outputs = linked(4, 60, 1.0);
    let spoiled = [&[0.0, f64::NAN, 0.0].repeat(50), &outputs[..], &[f64::INFINITY; 30]].concat();
    for (estimator, against) in [
        (Estimator::Synthetic, Comparison::new(&SEEN)),
        (Estimator::Uniform, Comparison::within(3.0, &SEEN)),
        (Estimator::Exponential, Comparison::within(1.0, &SEEN)),
    ] {
        let [plain, found, none] = [&outputs[..], &spoiled, &[f64::NAN; 30]]
            .map(|outputs| estimate(estimator, &against, outputs).unwrap());
        assert_close(found.log_likelihood, plain.log_likelihood - 2f64.ln(), 1e-9);
        assert_eq!((found.failed, none.failed, none.smoothed), (60, 10, f64::NEG_INFINITY));
    }
}

#[test]
fn a_kernels_mean_is_unbiased_and_its_logarithm_cannot_underflow() {
    let likelihoods = |estimator, tolerance| {
        let one = move |seed| {
            estimate(estimator, &Comparison::within(tolerance, &[1.0]), &normals(seed, 50))
        };
        (0..2000).map(move |seed| one(seed).unwrap().log_likelihood.exp())
    };
    let root = 2f64.sqrt();
    assert_mean(
        likelihoods(Estimator::Uniform, 0.1),
        0.5 * (libm::erf(1.1 / root) - libm::erf(0.9 / root)),
    );
    assert_mean(likelihoods(Estimator::Gaussian, 1.0), (-0.25f64).exp() / root);
    let far =
        estimate(Estimator::Exponential, &Comparison::within(1.0, &[]), &[1e6, f64::INFINITY])
            .unwrap();
    assert_eq!((far.log_likelihood, far.failed), (-1e6 - 2f64.ln(), 0));
}

#[test]
fn a_point_with_no_acceptance_is_extrapolated_from_its_least_distances() {
    // The chance of a distance below d is d³, so 1,000 runs accept a tenth of one.
    let (tolerance, mut distances) = (1e-4f64.cbrt(), [0.0; 1000]);
    let all = (0..300).map(|seed| {
        Stream::new(seed, 0).uniforms(Level::best(), &mut distances);
        estimate(Estimator::Uniform, &Comparison::within(tolerance, &[]), &distances.map(f64::cbrt))
            .unwrap()
    });
    let found = Moments::of(all.map(|found| found.smoothed));
    // Its stated bias, of about a tenth of the 4.6 that it extrapolates.
    assert!((found.mean - 1e-4f64.ln()).abs() < 0.8 && found.variance < 4.0, "{found:?}");
    let tied = estimate(Estimator::Uniform, &Comparison::within(0.5, &[]), &[1.0; 100]).unwrap();
    assert_eq!(tied.smoothed, f64::NEG_INFINITY);
}

#[test]
fn bad_comparisons_are_refused_by_name() {
    let (plain, near) = (Comparison::new(&[1.0]), Comparison::within(1.0, &[1.0]));
    for (estimator, against, cause) in [
        (Estimator::Synthetic, near, "no use for a tolerance"),
        (Estimator::Synthetic, Comparison { shrinkage: Some(1.5), ..plain }, "shrinkage is 1.5"),
        (Estimator::Synthetic, Comparison::new(&[f64::NAN]), "observed"),
        (Estimator::Synthetic, Comparison::new(&[1.0; 2]), "replicates is 2"),
        (Estimator::Uniform, plain, "needs a tolerance"),
        (Estimator::Uniform, Comparison { scale: &[0.0], ..near }, "scale"),
        (Estimator::Uniform, Comparison::within(1.0, &[]), "cannot be negative"),
        (Estimator::Gaussian, Comparison::within(0.0, &[1.0]), "tolerance is 0"),
    ] {
        assert_refused(estimate(estimator, &against, &[1.0, -2.0, 3.0, 4.0]), cause);
    }
}

#[test]
fn chains_on_each_estimate_follow_the_three_mode_posterior() {
    let near = Comparison::within(1.0, &CUBIC_OBSERVED);
    for (estimator, against, case, other) in [
        (Estimator::Synthetic, Comparison::new(&CUBIC_OBSERVED), "exact", "eps5"),
        (Estimator::Gaussian, near, "gaussian1", "eps5"),
        (Estimator::Uniform, Comparison::within(5.0, &CUBIC_OBSERVED), "eps5", "exact"),
    ] {
        // Thinned by 100, the draws are about independent.
        let replication = Replication { estimator, summaries: 1, replicates: 60 };
        let shape = Shape { keep: 250, ..Shape::new(1, replication) };
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let options = mcmc::Options { draws: 25_000, ..Chains::options() };
        let mut chains =
            Chains::init(&mut block, shape, &options, &cubic_prior(), &against).unwrap();
        let simulate = |mut request: emuq::protocol::Request<'_, f64>| {
            cubic(&mut request);
            Outcome::Ok
        };
        chains.run(&mut Workspace::new(&mut scratch), simulate).unwrap();
        let (report, mut draws) = (chains.report().unwrap(), [0.0; 1000]);
        chains.copy_draws(&mut draws).unwrap();
        assert!(has_cubic_cdf(case, &draws) && !has_cubic_cdf(other, &draws), "{case}: {report}");
        assert!(
            !report.warns() && report.simulations == 60 * report.chains.evaluations,
            "{report}"
        );
    }
}
