//! Chains are independent of each other, and of how their draws are kept.

use crate::fixture::{Gaussian, each, every_move, flat, nuts};
use emuq::dist::Dist;
use emuq::mcmc::{Metric, Move, Options, Shape};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SHORT: Options<'_> = Options {
    warmup: 60,
    draws: 40,
    acceptance: None,
    step: None,
    power: 1.0,
    starts: &[],
    skip_chains: 0,
    seed: 7,
};

#[test]
fn chain_three_gives_the_same_draws_alone_or_as_one_of_four() {
    let (target, priors) = (Gaussian::standard(0.5, 3), each(Dist::uniform(-4.0, 4.0), 3));
    for shape in every_move(3).filter(|shape| shape.method != Move::Differential) {
        for temperatures in [1, 3] {
            let together = target.run(Shape { temperatures, ..shape }, &SHORT, &priors).chains;
            let (alone, options) =
                (Shape { temperatures, chains: 1, ..shape }, Options { skip_chains: 2, ..SHORT });
            assert_eq!(target.run(alone, &options, &priors).chains[0], together[2], "{shape:?}");
            assert_ne!(together[1], together[2]);
        }
    }
}

#[test]
fn a_next_seed_does_not_repeat_a_next_chain() {
    let run =
        |seed| Gaussian::standard(0.0, 1).run(nuts(1), &Options { seed, ..SHORT }, &flat(1)).chains;
    let first = run(1).concat();
    assert!(run(2).concat().iter().all(|x| !first.contains(x)));
}

#[test]
fn each_chain_starts_where_it_is_told() {
    let (starts, shape) = ([-3.0, 1.0, 2.0, 30.0], Shape { metric: Metric::Unit, ..nuts(1) });
    for starts in [&starts[..], &starts[3..]] {
        let options = Options { starts, warmup: 0, draws: 1, step: Some(1e-9), ..SHORT };
        let found = Gaussian::standard(0.0, 1).run(shape, &options, &flat(1)).chains.concat();
        assert!(found.iter().zip(starts.iter().cycle()).all(|(x, start)| (x - start).abs() < 1e-4));
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_store_is_the_stream_thinned_to_fit_whatever_the_options(
        (dim, chains, temperatures, keep) in (1..10_usize, 1..4_usize, 1..4_usize, 0..30_usize),
        (warmup, draws, seed) in (0..50_u64, 1..90_u64, any::<u64>()),
        (method, metric, max_depth) in (0..5_usize, 0..4_usize, 1..6_usize),
    ) {
        let usual = every_move(dim).nth(method).unwrap();
        let shape = Shape { chains, temperatures, keep, max_depth, metric: Metric::ALL[metric], ..usual };
        let options = Options { warmup, draws, seed, ..SHORT };
        let run = Gaussian::standard(0.7, dim).run(shape, &options, &each(Dist::uniform(-1.0, 2.0), dim));
        let thin = run.report.thin as usize;
        prop_assert_eq!(run.report.iterations, chains as u64 * (warmup + draws));
        for (all, stored) in run.chains.iter().zip(&run.stored) {
            prop_assert_eq!(all.len(), dim * draws as usize);
            prop_assert!(all.iter().all(|x| (-1.0..=2.0).contains(x)));
            let thinned: Vec<_> = all.chunks(dim).skip(thin - 1).step_by(thin).take(keep).collect();
            prop_assert_eq!(stored, &thinned.concat());
            prop_assert!(2 * thinned.len() >= keep.min(draws as usize));
        }
    }
}
