//! Sobol' indices of a simulator.

use crate::checks::{assert_mean, assert_refused, assert_share, seeded};
use crate::fixture::{holds, unit_priors, with_scratch};
use crate::study::{Kept, angles, assert_finds, ishigami, rows};
use crate::support::{Moments, assert_close, table};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome};
use emuq::sensitivity::{Method, Options, Sampling, Shape, Statistic};
use proptest::prelude::*;

const ISHIGAMI: Shape = Shape::new(Method::Sobol, 3, 1);

/// The first-order indices and then the totals; the mean; and the variance.
fn reference(function: &str) -> (Vec<f64>, f64, f64) {
    let mut rows = table("sobol");
    rows.retain(|row| row.text("function") == function);
    let indices = ["first_order", "total"].map(|name| rows.iter().map(move |row| row.number(name)));
    (indices.into_iter().flatten().collect(), rows[0].number("mean"), rows[0].number("variance"))
}

fn of_ishigami(options: &Options<'_>) -> Kept {
    Kept::simulated(ISHIGAMI, options, &angles(), |x| [ishigami(x)])
}

#[test]
fn indices_match_the_reference_values() {
    let g = |x: &[f64]| {
        let terms = x.iter().zip([0.0, 1.0, 4.5, 9.0, 99.0, 99.0, 99.0, 99.0]);
        [terms.map(|(x, a)| ((4.0 * x - 2.0).abs() + a) / (1.0 + a)).product()]
    };
    let options = rows(1 << 14, 1);
    let g = Kept::simulated(Shape::new(Method::Sobol, 8, 1), &options, &unit_priors(8), g);
    for (name, mut kept, best) in [("ishigami", of_ishigami(&options), 1), ("g", g, 0)] {
        let (indices, mean, variance) = reference(name);
        kept.indices().iter().zip(indices).for_each(|(found, own)| assert_finds(found, own, 0.012));
        let summary = kept.summary(0);
        assert_close(summary.mean, mean, 1e-3);
        assert_close(summary.variance, variance, 3e-3);
        assert_eq!((summary.best, summary.clear), (Some(best), true));
    }
}

#[test]
fn intervals_cover_at_their_level_and_sobol_points_do_better() {
    let (truth, seeds) = (reference("ishigami").0, 400);
    let [random, balanced] = [Sampling::Random, Sampling::Sobol].map(|sampling| {
        let one = |seed| of_ishigami(&Options { sampling, ..rows(1024, seed) }).indices();
        (0..seeds).map(one).collect::<Vec<_>>()
    });
    for (index, &truth) in truth.iter().enumerate() {
        let coverage =
            |all: &[Vec<_>]| Moments::of(all.iter().map(|a| holds(&a[index], truth).into()));
        assert_share(coverage(&random).mean, seeds, 0.95);
        assert!(coverage(&balanced).mean >= 0.95);
        // The stated variance is the real one.
        let excess =
            random.iter().map(|a| (a[index].value - truth).powi(2) - a[index].sampling_sd.powi(2));
        assert_mean(excess, 0.0);
        let errors =
            [&random, &balanced].map(|all| Moments::of(all.iter().map(|a| a[index].value)));
        assert!(errors[1].variance < 0.5 * errors[0].variance, "{errors:?}");
    }
}

#[test]
fn groups_may_overlap_and_take_in_their_interactions() {
    let own = reference("ishigami").0;
    let options = Options { members: &[1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1], ..rows(1 << 14, 2) };
    let shape = Shape { groups: 4, ..ISHIGAMI };
    let found = Kept::simulated(shape, &options, &angles(), |x| [ishigami(x)]).indices();
    let truth = [own[3], own[1], own[0] + own[1], 1.0, own[3], own[1], 1.0, 1.0];
    found.iter().zip(truth).for_each(|(found, truth)| assert_finds(found, truth, 0.02));
}

#[test]
fn a_sum_shares_its_variance_as_the_priors_do() {
    let priors = [Dist::normal(5.0, 2.0), Dist::gamma(4.0, 2.0), Dist::discrete_uniform(1.0, 6.0)];
    let (priors, variances) = (priors.map(Result::unwrap), [4.0, 1.0, 35.0 / 12.0]);
    let mut kept = Kept::simulated(ISHIGAMI, &rows(4096, 3), &priors, |x| [x.iter().sum()]);
    for (found, variance) in kept.indices().iter().zip(variances.iter().cycle()) {
        assert_finds(found, variance / variances.iter().sum::<f64>(), 0.02);
    }
}

#[test]
fn the_best_input_is_not_called_clear_in_a_tie() {
    let mut kept = Kept::simulated(ISHIGAMI, &rows(1024, 4), &angles(), |x| [x[1] + x[2]]);
    assert!(matches!((kept.summary(0).best, kept.summary(0).clear), (Some(1 | 2), false)));
}

#[test]
fn a_constant_has_no_variance_and_leaves_other_outputs_alone() {
    let alone = of_ishigami(&rows(512, 5)).indices();
    let rounded = |x: &[f64]| 47.11 * (x[0].sin().powi(2) + x[0].cos().powi(2));
    let mut kept =
        Kept::simulated(Shape { outputs: 3, ..ISHIGAMI }, &rows(512, 5), &angles(), |x| {
            [47.11, ishigami(x), rounded(x)]
        });
    let found = kept.indices();
    assert_eq!([&found[3..6], &found[12..15]].concat(), alone);
    for output in [0, 2] {
        let summary = kept.summary(output);
        assert_eq!((summary.variance, summary.best, summary.clear), (0.0, None, false));
        assert_close(summary.mean, 47.11, 1e-15);
        for at in [3 * output, 9 + 3 * output] {
            assert_eq!(found[at..at + 3], [Default::default(); 3]);
        }
    }
}

#[test]
fn a_failed_run_is_refused_and_can_be_answered_again() {
    let mut kept = Kept::start(ISHIGAMI, &rows(64, 6), &angles()).unwrap();
    with_scratch(ISHIGAMI.scratch_words(), |work| {
        let mut study = kept.study();
        for spoiler in [f64::NAN, f64::INFINITY, 1e200, 0.0] {
            assert_refused(study.summary(0), "no results yet");
            let request = study.ask(work).unwrap().unwrap();
            let (ticket, n) = (request.ticket, request.n);
            request.input.chunks(3).zip(&mut *request.output).for_each(|(x, y)| *y = ishigami(x));
            request.output[17] += spoiler;
            assert_refused(study.tell(work, ticket, 0, n, Outcome::Failed), "every run");
            match study.tell(work, ticket, 0, n, Outcome::Ok) {
                told if spoiler == 0.0 => told.unwrap(),
                told => assert_refused(told, "out[17]"),
            }
        }
    });
    assert_eq!(kept.indices(), of_ishigami(&rows(64, 6)).indices());
}

#[test]
fn bad_options_are_refused_by_name() {
    let start = |shape, options| Kept::start(shape, &options, &angles());
    let (usual, grouped) = (Options::default(), Shape { groups: 1, ..ISHIGAMI });
    assert_refused(start(ISHIGAMI, rows(1, 0)), "rows is 1");
    assert_refused(start(ISHIGAMI, Options { level: 95.0, ..usual }), "level is 95");
    assert_refused(start(Shape { dim: 2, ..ISHIGAMI }, usual), "priors holds 3");
    assert_refused(start(Shape { dim: 600, ..ISHIGAMI }, usual), "random sampling");
    assert_refused(start(Shape { resamples: 0, ..ISHIGAMI }, usual), "resamples is 0");
    assert_refused(start(grouped, Options { members: &[0, 0, 0], ..usual }), "group 0 has no");
    assert_refused(start(grouped, Options { members: &[1, 2, 3], ..usual }), "members[1] is 2");
    assert_refused(start(Shape { method: Method::Morris, ..grouped }, usual), "groups");
    let mut kept = of_ishigami(&rows(8, 0));
    assert_refused(kept.study().results(Statistic::MorrisSd, &mut []), "another method");
    assert_refused(kept.study().summary(1), "output is 1");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn indices_ignore_the_units_and_a_huge_mean(seed: u64, power in -100..100, mean in -1e12..1e12) {
        let scale = 10_f64.powi(power);
        let moved = |x: &[f64]| [scale * (ishigami(x) + mean)];
        let found = Kept::simulated(ISHIGAMI, &rows(256, seed), &angles(), moved).indices();
        for (found, plain) in found.iter().zip(of_ishigami(&rows(256, seed)).indices()) {
            assert_close(found.value, plain.value, 1e-4);
            assert_close(found.upper, plain.upper, 1e-4);
        }
    }

    #[test]
    fn the_batch_size_changes_no_bit(seed: u64, batch in 1..2000_usize, method in 0..3_usize) {
        let statistic = [Statistic::FirstOrder, Statistic::MainEffect, Statistic::MorrisSd][method];
        let [usual, other] = [4096, batch].map(|batch| {
            let shape = Shape { batch, method: Method::ALL[method], points: 4, ..ISHIGAMI };
            Kept::simulated(shape, &rows(150, seed), &angles(), |x| [ishigami(x)]).results(statistic)
        });
        prop_assert_eq!(usual, other);
    }
}
