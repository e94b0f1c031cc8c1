//! Bayes factors, model probabilities, and the evidence under another prior.

use crate::checks::{assert_mean, assert_refused, assert_share, seeded};
use crate::problems::log_normal;
use crate::support::assert_close;
use emuq::dist::{Dist, Marginal};
use emuq::evidence::{Reweighed, Standing, Trust, compare, reweigh, reweigh_words};
use emuq::{Level, Result, Workspace, rng::Stream};
use proptest::prelude::*;

fn standings(
    log_evidence: &[f64],
    errors: &[f64],
    weights: Option<&[f64]>,
) -> Result<Vec<Standing>> {
    let mut found = vec![Standing::default(); log_evidence.len()];
    compare((log_evidence, errors), weights, 0, &mut found).map(|()| found)
}

fn sample(dist: Dist, seed: u64, n: usize) -> Vec<f64> {
    let mut x = vec![0.0; n];
    dist.samples(Level::best(), &mut Stream::new(seed, 0), &mut x);
    x
}

fn under(prior: Dist, other: impl emuq::target::Term, draws: &[f64]) -> Result<Reweighed> {
    let mut scratch = vec![!0; reweigh_words(draws.len())];
    reweigh(&mut Workspace::new(&mut scratch), (&[prior], &[other]), draws, None)
}

fn normal(mean: f64, sd: f64) -> Dist {
    Dist::normal(mean, sd).unwrap()
}

fn uniform(lower: f64, upper: f64) -> Dist {
    Dist::uniform(lower, upper).unwrap()
}

#[test]
fn probabilities_follow_bayes_rule() {
    let evidence = [0.0, 3_f64.ln(), f64::NEG_INFINITY];
    let found = standings(&evidence, &[0.3, 0.4, 9.0], Some(&[6.0, 1.0, 1.0])).unwrap();
    assert_close(found[0].probability, 2.0 / 3.0, 1e-15);
    assert_close(found[1].log_bayes_factor, 3_f64.ln(), 1e-15);
    assert_close(found[1].log_bayes_error, 0.5, 1e-15);
    assert_close(found[1].probability_error, 0.5 * 2.0 / 9.0, 1e-15);
    assert_eq!((found[0].log_bayes_error, found[2].probability, found[2].upper), (0.0, 0.0, 0.0));
    let alone = standings(&[-5.0], &[1.0], None).unwrap()[0];
    assert_eq!((alone.probability, alone.probability_error, alone.lower), (1.0, 0.0, 1.0));
}

#[test]
fn a_probabilitys_interval_covers_at_its_nominal_rate() {
    let (truth, errors, trials) = ([0.0, -1.0, 0.5], [0.1, 0.3, 0.2], 4000);
    let exact = 1.0 / truth.iter().map(|&x| f64::exp(x)).sum::<f64>();
    let covered = sample(normal(0.0, 1.0), 1, 3 * trials)
        .chunks(3)
        .filter(|noise| {
            let noisy = [0, 1, 2].map(|at| truth[at] + errors[at] * noise[at]);
            let found = standings(&noisy, &errors, None).unwrap()[0];
            (found.lower..found.upper).contains(&exact)
        })
        .count();
    assert_share(covered as f64 / trials as f64, trials as u64, 0.95);
}

#[test]
fn reweighing_gives_the_conjugate_evidence_with_a_true_error() {
    // One observation of 1 with an sd of a half.
    let evidence = |mean, sd: f64| log_normal(&[1.0], mean, sd.hypot(0.5));
    for (mean, sd) in [(0.5, 0.4), (0.0, 3.0)] {
        let scores: Vec<_> = (0..200)
            .map(|seed| {
                let draws = sample(normal(0.8, 0.2_f64.sqrt()), seed, 1000);
                let found = under(normal(0.0, 1.0), normal(mean, sd), &draws).unwrap();
                assert!(sd > 1.0 || found.trust == Trust::Reliable);
                (found.change - evidence(mean, sd) + evidence(0.0, 1.0)) / found.error
            })
            .collect();
        crate::checks::assert_mean_and_sd(&scores, 0.0, 1.0);
    }
}

#[test]
fn widening_a_box_is_exact_unless_the_posterior_reaches_its_edge() {
    let inside =
        under(uniform(-9.0, 9.0), uniform(-90.0, 90.0), &sample(normal(0.0, 1.0), 1, 500)).unwrap();
    assert_close(inside.change, -(10_f64.ln()), 1e-12);
    assert_close(inside.unseen, 0.9, 1e-12);
    assert!(inside.trust == Trust::Reliable && inside.error < 1e-7);

    let cut = sample(Dist::truncated_normal(0.0, 1.0, -9.0, 1.0).unwrap(), 1, 500);
    let trust = |other| under(uniform(-9.0, 1.0), other, &cut).unwrap().trust;
    assert_eq!(trust(uniform(-9.0, 2.0)), Trust::Truncated);
    assert_eq!(trust(uniform(-20.0, 1.0)), Trust::Reliable);
}

#[test]
fn a_stray_draw_near_a_bound_is_no_truncation() {
    let mut draws = sample(Dist::truncated_normal(1.0, 1.0, -5.0, 5.0).unwrap(), 1, 4000);
    draws[0] = 4.9;
    assert_eq!(under(uniform(-5.0, 5.0), normal(0.0, 3.0), &draws).unwrap().trust, Trust::Reliable);
}

#[test]
fn priors_that_the_draws_cannot_reach_are_flagged() {
    let draws = sample(normal(0.0, 1.0), 1, 4000);
    let far = under(normal(0.0, 9.0), normal(6.0, 0.5), &draws).unwrap();
    assert!(far.trust == Trust::FewDraws && far.to_string().contains("unreliable"));
    let apart = under(normal(0.0, 9.0), uniform(20.0, 21.0), &draws).unwrap();
    assert_eq!((apart.change, apart.trust), (f64::NEG_INFINITY, Trust::FewDraws));
}

#[test]
fn widening_a_prior_that_the_data_leave_alone_is_flagged() {
    // The true change is 0, but the draws see too little of the wider prior, and give about -1.2.
    for seed in 0..40 {
        let draws = sample(normal(0.0, 1.0), seed, 4000);
        let found = under(normal(0.0, 1.0), normal(0.0, 10.0), &draws).unwrap();
        assert_ne!(found.trust, Trust::Reliable, "{found:?}");
    }
}

#[test]
fn the_pareto_shape_is_that_of_the_weights() {
    // The ratio of two exponential densities is exactly Pareto, with a shape of 1 less their rates'.
    let rate = |rate| Dist::exponential(rate).unwrap();
    for shape in [0.3, 0.85] {
        let one =
            |seed| under(rate(1.0), rate(1.0 - shape), &sample(rate(1.0), seed, 10_000)).unwrap();
        let runs: Vec<_> = (0..40).map(one).collect();
        assert_mean(runs.iter().map(|run| run.pareto_k), (300.0 * shape + 5.0) / 310.0);
        assert!(runs.iter().all(|run| run.pareto_k <= 0.7 || run.trust != Trust::Reliable));
        assert_eq!(runs.iter().any(|run| run.trust == Trust::HeavyTail), shape > 0.7);
    }
}

#[test]
fn improper_priors_and_bad_figures_are_refused() {
    let (draws, flat) =
        (sample(uniform(0.0, 1.0), 1, 100), Marginal::flat(0.0, f64::INFINITY).unwrap());
    assert_refused(under(uniform(0.0, 1.0), flat, &draws), "proper");
    assert_refused(under(uniform(0.0, 0.5), uniform(0.0, 1.0), &draws), "density is zero");
    assert_refused(
        under(uniform(0.0, 1.0), Dist::discrete_uniform(0.0, 1.0).unwrap(), &draws),
        "integer",
    );
    assert_refused(under(uniform(0.0, 1.0), uniform(0.0, 2.0), &draws[..9]), "at least 50");
    assert_refused(standings(&[0.0, f64::NAN], &[0.0; 2], None), "log_evidence[1]");
    assert_refused(standings(&[0.0; 2], &[0.0, -1.0], None), "errors[1]");
    assert_refused(standings(&[0.0; 2], &[0.0; 2], Some(&[1.0, 0.0])), "weights[1]");
    assert_refused(standings(&[f64::NEG_INFINITY, 0.0], &[0.0; 2], None), "zero evidence");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn probabilities_sum_to_one_whatever_the_constant(
        evidence in prop::collection::vec(-900..900, 1..6), shift in -1e15..1e15_f64,
    ) {
        let find = |shift: f64| {
            let moved: Vec<_> = evidence.iter().map(|&x| f64::from(x) + shift.round()).collect();
            standings(&moved, &vec![0.2; moved.len()], None).unwrap()
        };
        assert_close(find(0.0).iter().map(|model| model.probability).sum(), 1.0, 1e-12);
        prop_assert_eq!(find(0.0), find(shift));
    }
}
