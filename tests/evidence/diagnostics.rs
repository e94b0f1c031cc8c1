//! Diagnostics of chains, against ArviZ and against known answers.

use crate::checks::{assert_mean, assert_refused, seeded};
use crate::support::{Row, assert_close, table};
use emuq::diagnostics::{Convergence, Report, Shape, Summary, quantiles, summarise};
use emuq::{Level, Workspace, rng::Stream};
use proptest::prelude::*;

fn diagnose(shape: Shape, x: &[f64]) -> (Vec<Summary>, Report) {
    let mut scratch = vec![u64::MAX; shape.scratch_words()];
    let mut summaries = vec![Summary::UNDEFINED; shape.dim];
    let report = summarise(&mut Workspace::new(&mut scratch), shape, x, &mut summaries).unwrap();
    (summaries, report)
}

fn summary(chains: usize, x: &[f64]) -> Summary {
    diagnose(Shape::new(1, x.len() / chains, chains), x).0[0]
}

/// A stationary autoregression with unit variance.
fn autoregression(seed: u64, memory: f64, n: usize) -> Vec<f64> {
    let mut x = vec![0.0; n];
    Stream::new(seed, 0).normals(Level::best(), &mut x);
    (1..n).for_each(|t| x[t] = memory * x[t - 1] + (1.0 - memory * memory).sqrt() * x[t]);
    x
}

/// The recipe of `make_diagnostics_table.py`.
fn rebuild(row: &Row) -> (Shape, Vec<f64>) {
    let [chains, length, memory, shift, stretch, drift] =
        ["chains", "length", "memory", "shift", "stretch", "drift"].map(|name| row.number(name));
    let (shape, mut bits, mut state) = (Shape::new(1, length as _, chains as _), 1_u64, 0.0);
    let draw = |at: usize| {
        let (chain, t) = ((at / shape.length) as f64, (at % shape.length) as f64);
        let step = (0..4).fold(-2.0, |total, _| {
            bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            total + (bits >> 11) as f64 / (1_u64 << 53) as f64
        });
        state = memory * state + step;
        let x = state * (1.0 + stretch * chain) + shift * chain + drift * t;
        match row.text("form") {
            "reciprocal" => 1.0 / x,
            "floor" => x.floor(),
            _ => x,
        }
    };
    (shape, (0..shape.length * shape.chains).map(draw).collect())
}

#[test]
fn every_figure_agrees_with_arviz() {
    for row in table("diagnostics") {
        let (shape, x) = rebuild(&row);
        let found = summary(shape.chains, &x);
        let (mut scratch, mut value, mut error) = (vec![0; shape.scratch_words()], [0.0], [0.0]);
        let work = &mut Workspace::with_level(&mut scratch, Level::SCALAR);
        quantiles(work, shape, &x, &[0.05], &mut value, &mut error).unwrap();
        for (name, found) in [
            ("mean", found.mean),
            ("sd", found.sd),
            ("lower", found.lower),
            ("lower", value[0]),
            ("median", found.median),
            ("upper", found.upper),
            ("mean_error", found.mean_error),
            ("sd_error", found.sd_error),
            ("lower_error", error[0]),
            ("median_error", found.median_error),
            ("rhat", found.rhat),
            ("bulk_ess", found.bulk_ess),
            ("tail_ess", found.tail_ess),
        ] {
            println!("{} {name}", row.text("case"));
            assert_close(found, row.number(name), 1e-10);
        }
    }
}

#[test]
fn each_fault_gets_its_own_verdict() {
    let verdict = |case: &str| {
        let (shape, x) = rebuild(table("diagnostics").iter().find(|r| r.text("case") == case)?);
        Some(diagnose(shape, &x).1.convergence)
    };
    for case in ["independent", "alternating", "heavy_tails"] {
        assert_eq!(verdict(case), Some(Convergence::Converged), "{case}");
    }
    for case in ["sticky", "apart", "unequal_scales", "drifting"] {
        assert_eq!(verdict(case), Some(Convergence::Unmixed), "{case}");
    }
    let repeated = autoregression(1, 0.0, 50).repeat(4);
    assert_eq!(summary(2, &repeated).convergence, Convergence::Short);
}

#[test]
fn stated_errors_match_the_spread_over_seeds() {
    let runs: Vec<_> = (0..300).map(|seed| summary(4, &autoregression(seed, 0.7, 4000))).collect();
    assert_mean(runs.iter().map(|run| (run.mean / run.mean_error).powi(2)), 1.0);
    assert_mean(runs.iter().map(|run| ((run.sd - 1.0) / run.sd_error).powi(2)), 1.0);
    assert_mean(runs.iter().map(|run| (run.median / run.median_error).powi(2)), 1.0);
}

#[test]
fn constant_short_or_broken_chains_are_undefined() {
    let mut broken = autoregression(1, 0.0, 400);
    let mut cases = vec![vec![2.0; 400], vec![0.1; 400], broken[..12].into(), broken[..4].into()];
    for fault in [f64::NAN, f64::INFINITY] {
        broken[77] = fault;
        cases.push(broken.clone());
    }
    for x in cases {
        let (found, report) = diagnose(Shape::new(1, x.len() / 4, 4), &x);
        let Summary { rhat, bulk_ess, tail_ess, mean_error, median_error, .. } = found[0];
        assert!([rhat, bulk_ess, tail_ess, mean_error, median_error].iter().all(|x| x.is_nan()));
        assert!(report.to_string().contains("undefined") && report.rhat.is_nan());
    }
    let constant = summary(4, &[2.0; 400]);
    assert_eq!((constant.mean, constant.sd, constant.upper), (2.0, 0.0, 2.0));
}

#[test]
fn one_still_chain_is_noticed_among_any_number() {
    for (chains, length) in [(4, 100), (200, 500)] {
        let mut x = autoregression(2, 0.0, chains * length);
        x[..length].fill(0.0);
        assert_eq!(summary(chains, &x).convergence, Convergence::Stuck);
    }
    let apart = summary(2, &[[0.1; 50], [0.7; 50]].concat());
    assert_eq!((apart.convergence, apart.rhat), (Convergence::Stuck, f64::INFINITY));
}

#[test]
fn one_chain_is_compared_with_itself() {
    let mut x = autoregression(3, 0.0, 2000);
    assert!(summary(1, &x[..100]).rhat.is_finite());
    assert_eq!(summary(1, &x).convergence, Convergence::Converged);
    x[1000..].iter_mut().for_each(|x| *x += 1.0);
    assert_eq!(summary(1, &x).convergence, Convergence::Unmixed);
}

#[test]
fn a_binary_parameter_has_a_tail_size() {
    let x: Vec<_> = autoregression(4, 0.9, 8000).iter().map(|&x| f64::from(x > 0.0)).collect();
    let found = summary(4, &x);
    assert_close(found.tail_ess, found.bulk_ess, 1e-9);
}

#[test]
fn the_report_names_the_worst_parameter() {
    let mut x = autoregression(5, 0.0, 3 * 2000);
    x.iter_mut().skip(1).step_by(3).take(500).for_each(|x| *x += 2.0);
    let (found, report) = diagnose(Shape::new(3, 500, 4), &x);
    assert_eq!((report.parameter, report.rhat), (1, found[1].rhat));
    assert!(report.sentence(1).to_string().contains("disagree on parameter 2,"));
}

#[test]
fn bad_arguments_are_refused() {
    let (shape, x, out) = (Shape::new(1, 8, 1), [0.0; 8], &mut [Summary::UNDEFINED]);
    let mut scratch = vec![0; shape.scratch_words()];
    assert_refused(summarise(&mut Workspace::new(&mut scratch[1..]), shape, &x, out), "scratch");
    let work = &mut Workspace::new(&mut scratch);
    assert_refused(summarise(work, shape, &x[1..], out), "x holds 7");
    assert_refused(summarise(work, shape, &x, &mut []), "summaries");
    assert_refused(summarise(work, Shape::new(1, 8, 0), &[], out), "chains is 0");
    assert_refused(quantiles(work, shape, &x, &[1.0], &mut [0.0], &mut [0.0]), "probabilities[0]");
    assert!(Shape::new(1, usize::MAX, usize::MAX).scratch_words() > usize::MAX / 8);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn units_and_layout_change_no_verdict(
        seed: u64, length in 4_usize..60, chains in 1_usize..5, power in -900..900,
    ) {
        let (x, scale) = (autoregression(seed, 0.5, length * chains), 2_f64.powi(power));
        let turns = (0..x.len()).map(|at| x[at % chains * length + at / chains]);
        let both: Vec<_> = turns.flat_map(|x| [x, scale * x]).collect();
        let shape = Shape { interleaved: true, ..Shape::new(2, length, chains) };
        let (plain, found) = (summary(chains, &x), diagnose(shape, &both).0);
        prop_assert_eq!(format!("{plain:?}"), format!("{:?}", found[0]));
        let ranked = |of: Summary| [of.rhat, of.bulk_ess, of.tail_ess].map(f64::to_bits);
        prop_assert_eq!(ranked(plain), ranked(found[1]));
        assert_close(found[1].sd_error / scale, plain.sd_error, 1e-12);
    }
}
