//! Screening stops early, yet must decide exactly as the full scores do.

use crate::fixture::{
    Data, Emulator, assert_refused, fixed, narrow, seeded, uniforms, wave, with_scratch,
};
use crate::support::assert_close;
use emuq::gp::{ESTIMATE, ExportOptions, Kernel, Options, Trend};
use emuq::history::{Observation, Rule, Target, nth_largest, scores, screen};
use emuq::{ErrorKind, Level, Real, Result};
use proptest::{collection::vec, prelude::*, sample::select};

fn targets<T: Real>(emulators: &[Emulator], sd: f64) -> Vec<Target<'_, T>> {
    let observation = Observation {
        value: T::of(wave(&[0.4; 3])),
        variance: T::of(0.75 * sd * sd),
        discrepancy: T::of(0.25 * sd * sd),
    };
    emulators.iter().map(|emulator| Target { emulator: emulator.view(), observation }).collect()
}

fn words<T: Real>(targets: &[Target<T>]) -> usize {
    targets.iter().map(|target| target.emulator.shape().scratch_words::<T>()).max().unwrap_or(0)
}

fn all_scores<T: Real>(level: Level, targets: &[Target<T>], x: &[T]) -> Vec<T> {
    let mut all = vec![T::NAN; x.len() / 3 * targets.len()];
    with_scratch(level, words(targets), |work| scores(work, targets.iter().copied(), x, &mut all))
        .unwrap();
    all
}

fn kept<T: Real>(level: Level, targets: &[Target<T>], rule: Rule<T>, x: &[T]) -> Result<Vec<i32>> {
    let mut keep = vec![-7; x.len() / 3];
    let count = with_scratch(level, words(targets), |work| {
        screen(work, targets.iter().copied(), rule, x, &mut keep)
    });
    assert!(count.is_ok() || keep.iter().all(|&kept| kept == -7), "a refused call wrote");
    assert_eq!(count?, keep.iter().filter(|&&kept| kept == 1).count());
    Ok(keep)
}

/// Each cutoff is one point's own score, or the value just below, so a last bit decides it.
fn assert_same_decisions<T: Real>(emulators: &[Emulator], sd: f64, x: &[f64]) {
    let (level, targets, x) = (emulators[0].level, targets::<T>(emulators, sd), narrow::<T>(x));
    let all = all_scores(level, &targets, &x);
    for nth in 1..=targets.len() {
        let mut ranked = vec![T::NAN; x.len() / 3];
        nth_largest(&all, targets.len(), nth, &mut ranked).unwrap();
        let edges = ranked
            .iter()
            .take(3)
            .flat_map(|&score| [score, T::with_bits(score.bits().saturating_sub(1))]);
        for cutoff in edges.chain([T::of(3.0)]) {
            let expected: Vec<i32> = ranked.iter().map(|&s| i32::from(s <= cutoff)).collect();
            assert_eq!(kept(level, &targets, Rule { cutoff, nth }, &x).unwrap(), expected);
        }
    }
}

fn emulators() -> impl Strategy<Value = Vec<Emulator>> {
    let nuggets = select(&[1e-8, 1e-3, ESTIMATE][..]);
    let model = (select(Kernel::ALL), select(Trend::ALL), 5..170_usize, 0.1..1.0, nuggets);
    let levels = select(Level::available().collect::<Vec<_>>());
    (levels, vec(model, 1..4)).prop_map(|(level, models)| {
        let fit = |(seed, (kernel, trend, runs, length, nugget))| {
            let data = Data::sample(seed, 3, runs, wave).with_noise(seed, 0.01);
            data.fit(level, trend, &fixed(kernel, &[length], 1.0, nugget)).unwrap()
        };
        (0..).zip(models).map(fit).collect()
    })
}

impl std::fmt::Debug for Emulator {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let gp = self.gp();
        (self.level.name(), gp.shape(), gp.kernel(), gp.lengthscale(), gp.nugget()).fmt(f)
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn screening_makes_the_decisions_of_the_full_scores(
        emulators in emulators(),
        sd in select(&[0.0, 0.02, 0.3][..]),
        points in prop_oneof![1..4_usize, 4..500_usize],
    ) {
        let x: Vec<f64> = uniforms(50, 3 * points).iter().map(|u| 1.4 * u - 0.2).collect();
        assert_same_decisions::<f64>(&emulators, sd, &x);
        let any_error = ExportOptions { tolerance: f64::INFINITY, ..ExportOptions::default() };
        let singles: Vec<_> =
            emulators.iter().map(|emulator| emulator.export::<f32>(&any_error).unwrap().0).collect();
        assert_same_decisions::<f32>(&singles, sd, &x);
    }
}

#[test]
fn scores_count_an_estimated_nugget_but_not_a_stated_one() {
    let (data, x) = (Data::sample(1, 3, 60, wave).with_noise(2, 0.2), uniforms(3, 3 * 30));
    let emulators = [ESTIMATE, 0.04].map(|nugget| {
        data.fit(Level::best(), Trend::Constant, &Options { nugget, ..Options::default() }).unwrap()
    });
    let all = all_scores(Level::best(), &targets(&emulators, 0.1), &x);
    for (output, extra) in [emulators[0].gp().nugget(), 0.0].into_iter().enumerate() {
        let (mean, variance) = emulators[output].predict(&x);
        for point in 0..30 {
            let sd = (variance[point] + extra + 0.01).sqrt();
            assert_close(
                all[2 * point + output],
                (wave(&[0.4; 3]) - mean[point]).abs() / sd,
                1e-12,
            );
        }
    }
}

#[test]
fn bad_rules_and_candidates_are_refused() {
    let level = Level::best();
    let emulators = [3, 2].map(|dim| {
        Data::sample(1, dim, 10, wave).fit(level, Trend::Zero, &Options::default()).unwrap()
    });
    let (both, rule) = (targets::<f64>(&emulators, 0.1), Rule::default());
    let refused = |targets, rule, x: &[f64], kind, cause| {
        assert_refused(kept(level, targets, rule, x), kind, cause);
    };
    let (x, one) = (&[0.5; 6], &both[..1]);
    refused(&both, rule, x, ErrorKind::Shape, "emulator 1 has 2 inputs");
    refused(&[], rule, x, ErrorKind::Shape, "outputs is 0");
    refused(one, Rule { nth: 2, ..rule }, x, ErrorKind::Shape, "nth is 2");
    refused(one, Rule { cutoff: f64::NAN, ..rule }, x, ErrorKind::Value, "cutoff is NaN");
    refused(one, rule, &[0.5, 0.5, f64::INFINITY], ErrorKind::Value, "x[2] is inf");
    assert_eq!(kept(level, one, rule, &[]).unwrap(), []);
}

#[test]
fn skewed_emulators_are_screened_exactly_and_scored_as_they_predict() {
    let x = uniforms(4, 3 * 400);
    for level in Level::available() {
        let emulators = crate::transformed::skewed(level, 110);
        let singles =
            emulators.each_ref().map(|e| e.export::<f32>(&ExportOptions::default()).unwrap().0);
        for sd in [0.0, 0.02, 1.0] {
            assert_same_decisions::<f64>(&emulators, sd, &x);
            assert_same_decisions::<f32>(&singles, sd, &x);
        }
        let target = targets::<f64>(&emulators, 0.02)[0];
        let (mut mean, mut variance) = ([0.0; 400], [0.0; 400]);
        emulators[0].call(|gp, work| gp.predict_run(work, &x, &mut mean, &mut variance)).unwrap();
        for (point, score) in all_scores(level, &[target], &x).iter().enumerate() {
            let expected = target.observation.implausibility(mean[point], variance[point]);
            assert!((score - expected).abs() <= 1e-9 * expected);
        }
    }
}
