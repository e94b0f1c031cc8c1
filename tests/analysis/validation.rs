//! Hold-out and leave-one-out validation.

use crate::checks::{LIMIT, assert_refused, assert_share, follows};
use crate::fixture::*;
use crate::support::{Moments, assert_close};
use emuq::emulator::Surrogate;
use emuq::gp::{ESTIMATE, Trend};
use emuq::validation::{self, Options, Pivoted, Predictions, Report, Verdict};
use nalgebra::{SMatrix, SVector};

pub const STATED: Options = Options { level: 0.95, significance: 0.05, estimated: false };
const RUNS: usize = 40;

/// Everything that a validation gives.
pub struct Found {
    /// The means, the intervals' two ends, and the scores.
    arrays: [Vec<f64>; 4],
    errors: Vec<f64>,
    order: Vec<u64>,
    pub reports: Vec<Report>,
}

fn predictions([mean, lower, upper, scores]: &mut [Vec<f64>; 4]) -> Predictions<'_> {
    Predictions { mean, lower, upper, scores }
}

pub fn hold_out(
    emulator: &dyn Surrogate,
    options: Options,
    x: &[f64],
    y: &[f64],
) -> emuq::Result<Found> {
    let (mut arrays, mut reports) = ([(); 4].map(|()| vec![f64::NAN; y.len()]), Vec::new());
    let room = validation::USUAL_PIVOTS * emulator.outputs();
    let (mut errors, mut order) = (vec![f64::NAN; room], vec![u64::MAX; room]);
    let (out, pivoted) =
        (predictions(&mut arrays), Pivoted { errors: &mut errors, order: &mut order });
    let n = x.len() / emulator.dim();
    with_scratch(validation::hold_out_words(emulator, n, validation::USUAL_PIVOTS), |work| {
        validation::hold_out(emulator, work, &options, (x, y), out, pivoted, |r| reports.push(r))
    })?;
    Ok(Found { arrays, errors, order, reports })
}

fn leave_one_out(emulator: &dyn Surrogate) -> Report {
    let (mut observed, mut found) = (vec![0.0; emulator.runs()], None);
    let mut arrays = [(); 4].map(|()| observed.clone());
    with_scratch(emulator.scratch_words(), |work| {
        let out = predictions(&mut arrays);
        validation::leave_one_out(emulator, work, &STATED, &mut observed, out, |r| found = Some(r))
    })
    .unwrap();
    let [_, lower, upper, _] = arrays;
    let inside =
        (0..observed.len()).map(|at| (lower[at]..=upper[at]).contains(&observed[at]).into());
    assert_eq!(found.unwrap().coverage, Moments::of(inside).mean);
    found.unwrap()
}

/// Judges emulators of functions in three inputs that are drawn from a known process. `judge` gets
/// an emulator with the stated length scale and variance, and the held-out runs.
fn trials(
    (count, tests): (usize, usize),
    (length, variance): (f64, f64),
    judge: impl Fn(&Fitted, &[f64], &[f64]) -> Report,
) -> Vec<Report> {
    let x = random_points(1, 3, RUNS + tests);
    let (design, held) = x.split_at(3 * RUNS);
    let one = |y: &[f64]| {
        let fitted =
            Fitted::new(Trend::Constant, &stated(&[length], variance, 0.0), design, &y[..RUNS]);
        judge(&fitted, held, &y[RUNS..])
    };
    prior_draws(3, 0.4, &x, 2, count).chunks(RUNS + tests).map(one).collect()
}

fn held_out(fitted: &Fitted, x: &[f64], y: &[f64]) -> Report {
    hold_out(&fitted.gp(), STATED, x, y).unwrap().reports[0]
}

pub fn share(reports: &[Report], verdict: Verdict) -> f64 {
    Moments::of(reports.iter().map(|report| f64::from(report.verdict == verdict))).mean
}

#[track_caller]
fn assert_mostly(reports: &[Report], verdict: Verdict) {
    let shares: Vec<_> = Verdict::ALL.iter().map(|&any| (any, share(reports, any))).collect();
    assert!(share(reports, verdict) > 0.9, "expected {verdict:?}, found {shares:?}");
}

#[test]
fn a_sound_emulator_passes_at_the_nominal_rate_and_its_distance_follows_the_reference() {
    for (size, variance) in [((2000, 25), 1.0), ((2000, 25), ESTIMATE), ((600, 400), 1.0)] {
        let options = Options { estimated: variance == ESTIMATE, ..STATED };
        let reports = trials(size, (0.4, variance), |fitted, x, y| {
            hold_out(&fitted.gp(), options, x, y).unwrap().reports[0]
        });
        let count = size.0 as u64;
        // Three tests share the 5%, so from a third of it to all of it is spent.
        let passed = share(&reports, Verdict::Valid);
        assert_share(passed, count, passed.clamp(0.95, 1.0 - 0.05 / 3.0));
        let inside =
            |r: &Report| (r.mahalanobis_lower..r.mahalanobis_upper).contains(&r.mahalanobis);
        assert_share(Moments::of(reports.iter().map(|r| inside(r).into())).mean, count, 0.95);
        let chances: Vec<_> = reports.iter().map(|report| report.mahalanobis_cdf).collect();
        assert!(follows(&chances, (1..20).map(|k| (f64::from(k) / 20.0, f64::from(k) / 20.0))));
    }
}

#[test]
fn overconfident_underconfident_and_biased_emulators_are_caught_and_named() {
    assert_mostly(&trials((100, 60), (0.4, 0.25), held_out), Verdict::Overconfident);
    assert_mostly(&trials((100, 60), (0.4, 4.0), held_out), Verdict::Underconfident);
    let biased = trials((100, 60), (0.4, 1.0), |fitted, x, y| {
        held_out(fitted, x, &y.iter().map(|y| y + 0.6).collect::<Vec<_>>())
    });
    assert_mostly(&biased, Verdict::Biased);
    assert!(
        biased.iter().all(|r| r.verdict != Verdict::Biased || r.to_string().contains("too low"))
    );
}

#[test]
fn errors_of_the_right_size_but_the_wrong_correlation_are_caught() {
    let reports = trials((100, 200), (0.4, 1.0), |fitted, x, y| {
        let ((mean, covariance), n) = (fitted.joint(x), y.len());
        let mut noise = vec![0.0; n];
        emuq::rng::Stream::new(y[0].to_bits(), 0).normals(emuq::Level::best(), &mut noise);
        let y: Vec<_> = (0..n).map(|i| mean[i] + noise[i] * covariance[i * n + i].sqrt()).collect();
        held_out(fitted, x, &y)
    });
    assert_mostly(&reports, Verdict::Miscorrelated);
}

#[test]
fn default_fits_to_smooth_functions_mostly_pass() {
    let simulators: [fn(&[f64]) -> f64; 3] = [
        |x| (3.0 * x[0]).sin() + x[1] * x[1] * x[2],
        |x| (0.3 + x[0]).powi(2) * (0.5 + x[1]).sqrt() / (0.4 + x[2]) + x[1],
        |x| (2.0 * x[0] - 3.0 * x[1] * x[2]).cos(),
    ];
    let (held, mut reports) = (random_points(99, 3, 100), Vec::new());
    for (f, seed) in simulators.into_iter().flat_map(|f| (1..=8).map(move |seed| (f, seed))) {
        let x = sobol_points(&unit_priors(3), seed, if seed % 2 == 0 { 30 } else { 75 });
        let [y, truth] = [&x, &held].map(|x| Vec::from_iter(x.chunks(3).map(f)));
        let fitted = Fitted::new(Trend::Automatic, &Default::default(), &x, &y);
        reports.extend(hold_out(&fitted.gp(), Options::default(), &held, &truth).unwrap().reports);
    }
    let verdicts = Vec::from_iter(reports.iter().map(|report| report.verdict));
    assert!(share(&reports, Verdict::Valid) > 0.6, "{verdicts:?}");
    assert!(share(&reports, Verdict::Underconfident) < 0.1, "{verdicts:?}");
}

#[test]
fn estimated_hyperparameters_excuse_caution_and_heavy_tails_but_no_real_fault() {
    let judge = |variance: f64, change: fn(usize, f64, f64) -> f64| {
        trials((60, 200), (0.4, variance), |fitted, x, y| {
            let mean = fitted.joint(x).0;
            let y = Vec::from_iter((0..y.len()).map(|at| change(at, mean[at], y[at])));
            hold_out(&fitted.gp(), Options::default(), x, &y).unwrap().reports[0]
        })
    };
    let cautious = judge(2.5, |_, _, y| y);
    assert_mostly(&cautious, Verdict::Valid);
    assert!(cautious[0].to_string().starts_with("Valid: on the safe side"), "{}", cautious[0]);
    assert_mostly(&judge(25.0, |_, _, y| y), Verdict::Underconfident);
    assert_mostly(&judge(0.2, |_, _, y| y), Verdict::Overconfident);
    let flipped = judge(1.0, |at, mean, y| if at % 2 == 0 { y } else { 2.0 * mean - y });
    assert_mostly(&flipped, Verdict::Miscorrelated);

    // Unrelated errors cannot be miscorrelated, though their heavy tails move the distance.
    let far = Fitted::new(Trend::Zero, &stated(&[1e-9], 1.0, 0.0), &[-1.0], &[0.0]);
    for seed in 1..=40 {
        let laplace = |u: f64| (2.0 * u.min(1.0 - u)).ln().copysign(u - 0.5) / 2_f64.sqrt();
        let y = Vec::from_iter(random_points(seed, 1, 1000).into_iter().map(laplace));
        let found = hold_out(&far.gp(), Options::default(), &random_points(99, 1, 1000), &y);
        assert_ne!(found.unwrap().reports[0].verdict, Verdict::Miscorrelated);
    }
}

#[test]
fn a_harmless_gap_passes_however_many_runs_show_it() {
    // Far from its run, this emulator predicts independent standard normals.
    let fitted = Fitted::new(Trend::Zero, &stated(&[1e-9], 1.0, 0.0), &[-1.0], &[0.0]);
    let (x, mut z) = (random_points(1, 1, 20_000), vec![0.0; 20_000]);
    emuq::rng::Stream::new(1, 0).normals(emuq::Level::best(), &mut z);
    let [slight, wide, shifted] = [(0.1, 1.1), (0.0, 1.3), (0.3, 1.0)].map(|(shift, scale)| {
        held_out(&fitted, &x, &z.iter().map(|z| shift + scale * z).collect::<Vec<_>>()).verdict
    });
    assert_eq!([slight, wide, shifted], [Verdict::Valid, Verdict::Overconfident, Verdict::Biased]);
}

#[test]
fn leaving_one_out_passes_sound_emulators_and_catches_the_rest() {
    let run =
        |count, variance| trials((count, 0), (0.4, variance), |f, _, _| leave_one_out(&f.gp()));
    let passed = share(&run(2000, 1.0), Verdict::Valid);
    assert!(passed > 0.95 - LIMIT * (0.95 * 0.05 / 2000_f64).sqrt(), "{passed}");
    assert_mostly(&run(200, 0.1), Verdict::Overconfident);
    assert_mostly(&run(200, 10.0), Verdict::Underconfident);
}

#[test]
fn the_figures_match_dense_algebra() {
    const N: usize = 12;
    let (design, x, y) = (random_points(1, 2, 15), random_points(2, 2, N), random_points(3, 1, N));
    let outputs = random_points(4, 1, 15);
    let fitted = Fitted::new(Trend::Linear, &stated(&[0.3], 0.5, 0.01), &design, &outputs);
    let (found, (mean, covariance)) =
        (hold_out(&fitted.gp(), STATED, &x, &y).unwrap(), fitted.joint(&x));
    let (report, run) = (found.reports[0], |at: usize| found.order[at] as usize);
    let entry = |i, j| covariance[run(i) * N + run(j)] + if i == j { 0.01 } else { 0.0 };
    let factor = SMatrix::<f64, N, N>::from_fn(entry).cholesky().unwrap().l();
    let misses = SVector::<f64, N>::from_fn(|at, _| y[run(at)] - mean[run(at)]);
    let errors = factor.solve_lower_triangular(&misses).unwrap();
    assert!(factor.diagonal().as_slice().is_sorted_by(|a, b| a >= b));
    for at in 0..N {
        assert_close(found.errors[at], errors[at], 1e-9);
        let (sd, own) = (entry(at, at).sqrt(), found.arrays.each_ref().map(|array| array[run(at)]));
        let expected = [0.0, -1.959_963_985, 1.959_963_985].map(|z| mean[run(at)] + z * sd);
        own.iter().zip(expected).for_each(|(&own, expected)| assert_close(own, expected, 1e-8));
        assert_close(own[3], misses[at] / sd, 1e-9);
    }
    assert!(report.pivots == N && found.errors[N..].iter().all(|&error| error == 0.0));
    assert_close(report.mahalanobis, errors.norm_squared(), 1e-9);
    assert_close(report.rmse, misses.norm() / (N as f64).sqrt(), 1e-12);
    assert_close(
        report.explained,
        1.0 - misses.norm_squared() / (11.0 * Moments::of(y).variance),
        1e-12,
    );
    // The tabulated 2.5% and 97.5% points of χ² on 12 degrees of freedom.
    assert_close(report.mahalanobis_lower, 4.4038, 1e-4);
    assert_close(report.mahalanobis_upper, 23.3367, 1e-4);
}

#[test]
fn skewed_outputs_with_no_covariance_are_each_judged_by_their_scores() {
    let of_output = |output: usize| {
        trials((300, 100), (0.4, 1.0), |fitted, x, y| {
            let (bundle, mean) =
                (Bundle::new(&[fitted, fitted], Link::Exponential, false), fitted.joint(x).0);
            let both =
                y.iter().zip(mean).flat_map(|(y, mean)| [y.exp(), (3.0 * y - 2.0 * mean).exp()]);
            hold_out(&bundle, STATED, x, &both.collect::<Vec<_>>()).unwrap().reports[output]
        })
    };
    let sound = of_output(0);
    assert_share(share(&sound, Verdict::Valid), 300, 0.95);
    assert!(sound.iter().all(|report| report.pivots == 0));
    assert_mostly(&of_output(1), Verdict::Overconfident);
}

#[test]
fn a_huge_test_set_needs_no_more_scratch_and_missing_outputs_are_left_out() {
    let simulator = |x: &[f64]| (5.0 * x[0]).sin() + x[1];
    let (fitted, x) =
        (Fitted::of(2, &random_points(1, 2, 30), simulator), random_points(2, 2, 100_000));
    let bundle = Bundle::new(&[&fitted; 3], Link::Identity, true);
    let words = [1000, 100_000].map(|n| validation::hold_out_words(&bundle, n, 100));
    assert_eq!(words[0], words[1]);
    let patchy =
        |x: &[f64]| [simulator(x), if x[0] < 0.5 { f64::NAN } else { simulator(x) }, f64::NAN];
    let y: Vec<_> = x.chunks(2).flat_map(patchy).collect();
    let Found { reports, order, .. } = hold_out(&bundle, Options::default(), &x, &y).unwrap();
    let right: Vec<_> = x.chunks(2).filter(|x| x[0] >= 0.5).flatten().copied().collect();
    let alone = held_out(&fitted, &right, &right.chunks(2).map(simulator).collect::<Vec<_>>());
    assert_eq!((reports[1].runs, reports[1].coverage), (alone.runs, alone.coverage));
    assert_close(reports[1].rmse, alone.rmse, 1e-12);
    assert!(
        reports[1].pivots == 100 && order[100..200].iter().all(|&run| x[2 * run as usize] >= 0.5)
    );
    assert_eq!((reports[0].runs, reports[2].runs), (100_000, 0));
    assert_eq!(reports[2].to_string(), "Inconclusive: no run has this output.");
}

#[test]
fn a_constant_passes_unless_a_run_differs_and_three_runs_are_too_few() {
    let (fitted, x) =
        (Fitted::of(1, &[0.0, 0.25, 0.5, 0.75, 1.0], |_| 7.3), random_points(1, 1, 8));
    let mut y = [7.3; 8];
    assert_eq!(
        held_out(&fitted, &x, &y).to_string(),
        "Valid: the errors are the size that the emulator expects; 95% intervals hold 8 of 8 runs, \
         and it explains all of their variance."
    );
    assert_eq!(held_out(&fitted, &x[..3], &y[..3]).verdict, Verdict::Inconclusive);
    y[2] = 8.0;
    let report = held_out(&fitted, &x, &y);
    assert!(
        report.verdict == Verdict::Overconfident && report.mahalanobis.is_finite(),
        "{report:?}"
    );
}

#[test]
fn bad_runs_and_options_are_refused_by_name() {
    let fitted = Fitted::of(1, &[0.0, 0.3, 0.6, 1.0], |x| x[0].exp());
    let refuse = |options, x: &[f64], y: &[f64], cause| {
        assert_refused(hold_out(&fitted.gp(), options, x, y), cause);
    };
    refuse(STATED, &[], &[], "n is 0");
    refuse(STATED, &[0.1, f64::NAN], &[1.0, 1.0], "x[1]");
    refuse(STATED, &[0.1], &[f64::INFINITY], "y[0]");
    refuse(STATED, &[0.1], &[1.0, 2.0], "y holds 2");
    refuse(Options { significance: 0.95, ..STATED }, &[0.1], &[1.0], "significance");
}
