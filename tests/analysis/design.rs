//! Designs through priors, and extending a design.

use crate::checks::{assert_refused, seeded};
use crate::fixture::{random_points, sobol_points, unit_priors, with_scratch};
use crate::support::Moments;
use emuq::design::{extend, extend_words, latin_hypercube, latin_hypercube_words, through_priors};
use emuq::dist::Dist;
use proptest::prelude::*;

fn mixed() -> [Dist; 3] {
    [Dist::normal(3.0, 2.0), Dist::log_uniform(1e-6, 1.0), Dist::beta(2.0, 5.0)].map(Result::unwrap)
}

/// The design with `n` more points.
fn extended(priors: &[Dist], seed: u64, existing: &[f64], n: usize) -> emuq::Result<Vec<f64>> {
    let mut x = vec![0.0; priors.len() * n];
    with_scratch(extend_words(priors.len(), n), |work| {
        extend(work, priors, seed, existing, &mut x)
    })?;
    Ok([existing, &x].concat())
}

fn probabilities(priors: &[Dist], x: &[f64]) -> Vec<f64> {
    x.iter().zip(priors.iter().cycle()).map(|(&x, prior)| prior.cdf(x)).collect()
}

/// The squared L2 star discrepancy, by Warnock's formula. `extend` lowers a different one.
fn discrepancy(dim: usize, u: &[f64]) -> f64 {
    let single = u.chunks(dim).map(|a| a.iter().map(|a| 0.5 * (1.0 - a * a)).product());
    let pair = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| 1.0 - a.max(*b)).product();
    let pairs = u.chunks(dim).flat_map(|a| u.chunks(dim).map(move |b| pair(a, b)));
    3_f64.powi(-(dim as i32)) - 2.0 * Moments::of(single).mean + Moments::of(pairs).mean
}

#[test]
fn mapped_designs_have_one_point_in_each_stratum_of_each_prior() {
    let (priors, mut latin) = (mixed(), vec![0.0; 3 * 64]);
    with_scratch(latin_hypercube_words(3, 64), |work| latin_hypercube(work, 3, 1, &mut latin))
        .unwrap();
    through_priors(&priors, &mut latin).unwrap();
    for x in [latin, sobol_points(&priors, 1, 64)] {
        let u = probabilities(&priors, &x);
        for input in 0..3 {
            let mut strata: Vec<_> = u.chunks(3).map(|u| (64.0 * u[input]) as usize).collect();
            strata.sort_unstable();
            assert!(strata.into_iter().eq(0..64));
        }
    }
}

#[test]
fn an_extension_is_more_even_than_adding_a_fresh_sobol_design() {
    for priors in [mixed().to_vec(), unit_priors(1), unit_priors(8)] {
        let ratios = (0..10).map(|seed| {
            let mut existing = random_points(seed, priors.len(), 32);
            through_priors(&priors, &mut existing).unwrap();
            let fresh = [&existing[..], &sobol_points(&priors, seed, 32)].concat();
            let [own, fresh] = [extended(&priors, seed, &existing, 32).unwrap(), fresh]
                .map(|x| discrepancy(priors.len(), &probabilities(&priors, &x)));
            (own / fresh).ln()
        });
        let ratios = Moments::of(ratios);
        assert!(ratios.mean < 0.0, "{} inputs: {ratios:?}", priors.len());
    }
}

#[test]
fn a_design_in_one_corner_is_extended_into_the_other_three() {
    let corner: Vec<_> = sobol_points(&unit_priors(2), 1, 16).iter().map(|u| 0.5 * u).collect();
    let mut counts = [0; 4];
    for x in extended(&unit_priors(2), 1, &corner, 48).unwrap().chunks(2) {
        counts[usize::from(x[0] > 0.5) + 2 * usize::from(x[1] > 0.5)] += 1;
    }
    assert!(counts.iter().all(|count| (14..=18).contains(count)), "{counts:?}");
}

#[test]
fn a_discrete_input_gets_the_values_that_it_lacks() {
    let priors = [Dist::discrete_uniform(1.0, 3.0).unwrap()];
    let x = extended(&priors, 1, &[[1.0; 20], [3.0; 20]].concat(), 20).unwrap();
    assert!(x.iter().filter(|&&x| x == 2.0).count() >= 16, "{x:?}");
}

#[test]
fn bad_designs_are_refused_by_name() {
    assert_refused(through_priors(&mixed(), &mut [0.5, 1.0, 0.5]), "x[1] is 1");
    assert_refused(through_priors(&mixed(), &mut [0.5; 4]), "columns of 3");
    assert_refused(extended(&mixed(), 1, &[0.0, f64::NAN, 0.0], 2), "existing[1]");
    assert_refused(extended(&mixed(), 1, &[], 0), "n is 0");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn one_seed_never_repeats_a_point(seed: u64, dim in 1..6_usize, runs in 0..40_usize, n in 1..40_usize) {
        let priors = unit_priors(dim);
        let once = extended(&priors, seed, &sobol_points(&priors, seed, runs), n).unwrap();
        let twice = extended(&priors, seed, &once, n).unwrap();
        let mut firsts: Vec<_> = twice.into_iter().step_by(dim).collect();
        firsts.sort_by(f64::total_cmp);
        prop_assert!(firsts.is_sorted_by(|a, b| a < b));
    }
}
