//! Independent outputs give exactly what their parts do.

use crate::fixture::*;
use emuq::ErrorKind::{Memory, Shape as Misshapen, State, Value};
use emuq::Result;
use emuq::emulator::{Components, Emulator, Independent, MOST_EXACT_RUNS, Names, Of, Variant};
use emuq::field::Keep;
use emuq::gp::{Kernel, Options, Shape, Trend};

/// Three parts with 20, 25 and 30 runs of their own.
pub fn parts() -> Vec<Vec<u64>> {
    let part = |k: usize| {
        let x = uniforms(k as u64, 2 * (20 + 5 * k));
        fit_gp(2, &Options::default(), &x, &row(&waves(&x, 3), 3, k))
    };
    (0..3).map(part).collect()
}

pub fn fit(x: &[f64], y: &[f64]) -> Result<Vec<u64>> {
    let (shape, options) = (Shape::new(2, x.len() / 2, Trend::Constant), &Options::default());
    build(Independent::block_words(shape, 3, NAMES), |block| {
        with_scratch(Independent::fit_words(shape, 3), |work| {
            Ok(Independent::fit(block, work, shape, options, NAMES, x, y)?.block().len())
        })
    })
}

#[test]
fn each_row_of_a_result_is_that_parts_own() {
    let (parts, x) = (parts(), uniforms(9, 2 * 1000));
    let (whole, y) = (join(&parts, NAMES).unwrap(), waves(&x, 3));
    let (moments, others) = (predict(&whole, Of::Run, &x), summaries(&whole, &x, &y));
    for (k, part) in parts.iter().enumerate() {
        assert_eq!(moments.each_ref().map(|all| row(all, 3, k)), predict(part, Of::Run, &x));
        assert_eq!(
            others.each_ref().map(|all| row(all, 3, k)),
            summaries(part, &x, &row(&y, 3, k))
        );
        for (all, own) in leave_one_out(&whole).iter().zip(leave_one_out(part)) {
            let found = row(all, 3, k);
            assert_eq!(found[..own.len()], own);
            assert!(found.len() == 30 && found[own.len()..].iter().all(|value| value.is_nan()));
        }
    }
}

#[test]
fn names_parts_and_range_survive_a_file() {
    let parts = parts();
    let whole = join(&parts, NAMES).unwrap();
    assert_eq!(load(&save(&whole)).unwrap(), whole);
    let emulator = view(&whole);
    assert_eq!((emulator.names(), emulator.dim(), emulator.outputs()), (NAMES, 2, 3));
    assert_eq!(emulator.to_string(), "3 independent outputs");
    assert!(emulator.parts().map(|part| part.unwrap().block()).eq(parts.iter().map(Vec::as_slice)));
    let lowest = parts.iter().map(|part| view(part).range().0[1]).fold(1.0, f64::min);
    let highest = parts.iter().map(|part| view(part).range().1[0]).fold(0.0, f64::max);
    assert_eq!((emulator.range().0[1], emulator.range().1[0]), (lowest, highest));
    assert_eq!(view(&parts[0]).names(), Names::default());
}

#[test]
fn a_composite_of_one_output_acts_as_its_part() {
    let (parts, x) = (parts(), uniforms(9, 8));
    let whole = join(&parts[..1], Names { inputs: "", outputs: "flow" }).unwrap();
    let found = [&whole, &parts[0]].map(|block| {
        let (emulator, mut mean, mut covariance) = (view(block), [0.0; 4], [0.0; 16]);
        with_scratch(emulator.joint_words(4), |work| {
            emulator.covariance(work, &x, &mut mean, &mut covariance).unwrap();
        });
        let moments = predict(block, Of::Function, &x);
        (emulator.to_string(), covariance, moments, draw(block, &x, 3), leave_one_out(block))
    });
    assert_eq!(found[0], found[1]);
}

#[test]
fn draws_have_each_parts_moments_and_are_uncorrelated_across_outputs() {
    let (parts, x) = (parts(), [1.1, 1.0, 1.2, 0.8]);
    let whole = join(&parts, NAMES).unwrap();
    assert_eq!(covariance_of(&whole, 2, &x), covariance_of(&parts[2], 0, &x));
    assert_draws_match(&whole, &x, |_, _, _| 0.0);
}

#[test]
fn nan_leaves_a_run_out_of_that_output_alone() {
    let x = uniforms(1, 40);
    let mut y = waves(&x, 3);
    (y[1], y[3 * 19 + 2]) = (f64::NAN, f64::NAN);
    let alone = [(0, 0..20), (1, 1..20), (2, 0..19)].map(|(k, runs)| {
        fit_gp(2, &Options::default(), &x[2 * runs.start..2 * runs.end], &row(&y, 3, k)[runs])
    });
    assert!(fit(&x, &y).unwrap() == join(&alone, NAMES).unwrap());
}

#[test]
fn a_fit_names_the_output_that_it_refuses() {
    let x = uniforms(1, 40);
    let mut y = waves(&x, 3);
    assert_refused(fit(&x, &y[1..]), Misshapen, "not a column for each of 20 runs");
    y[4] = f64::INFINITY;
    assert_refused(fit(&x, &y), Value, "y[4] is inf");
    y.chunks_mut(3).for_each(|run| run[1] = f64::NAN);
    assert_refused(fit(&x, &y), Misshapen, "output 1 has 0 runs");
}

#[test]
fn joining_refuses_parts_and_names_that_do_not_fit() {
    let (parts, none) = (parts(), Names::default());
    let named = |inputs| join(&parts, Names { inputs, outputs: "" });
    assert_refused(named("a\nb\n"), Misshapen, "3 input names, but 2");
    assert_refused(named("a\n"), Value, "name of input 1 is empty");
    assert_refused(named("a\r\nb"), Value, "name of input 0");
    assert_refused(named("a\na"), Value, "inputs 0 and 1 share a name");
    assert_refused(join(&[], none), Misshapen, "no parts");
    assert_refused(join(&[vec![0; 8]], none), State, "needs an emulator");
    let line = fit_gp(1, &Options::default(), &[0.0, 0.3, 0.5, 1.0], &[0.0, 0.2, 0.3, 0.4]);
    assert_refused(join(&[parts[0].clone(), line], none), Misshapen, "part 1 has 1 inputs");
    let whole = join(&parts[..1], none).unwrap();
    let mut short = vec![0; whole.len() - 1];
    assert_refused(join(&[whole], none), Misshapen, "part 0 is an emulator for many");
    assert_refused(
        Independent::join(&mut short, Emulator::sequence(&parts[0]), none),
        Memory,
        "block",
    );
    assert!(short.iter().all(|&word| word == 0));
}

#[test]
fn each_output_goes_sparse_if_it_has_too_many_runs() {
    let (x, names) = (uniforms(1, MOST_EXACT_RUNS + 20), Names::default());
    let run = |(run, x): (usize, &f64)| [x.sin(), if run < 40 { x.cos() } else { f64::NAN }];
    let y: Vec<f64> = x.iter().enumerate().flat_map(run).collect();
    let (shape, kernel) = (Shape::new(1, x.len(), Trend::Constant), Kernel::SquaredExponential);
    let options = Options { kernel, lengthscale: &[1.0], variance: 1.0, nugget: 1e-8, restarts: 0 };
    let block = build(Independent::block_words(shape, 2, names), |block| {
        with_scratch(Independent::fit_words(shape, 2), |work| {
            Ok(Independent::fit(block, work, shape, &options, names, &x, &y)?.block().len())
        })
    });
    let block = block.unwrap();
    let kinds: Vec<_> = view(&block).parts().map(|part| part.unwrap().variant()).collect();
    assert!(matches!(kinds[..], [Variant::Sparse(_), Variant::Gp(_)]));
    let [mean, _] = predict(&block, Of::Function, &[0.5]);
    assert!((mean[0] - 0.5_f64.sin()).abs() < 1e-4 && (mean[1] - 0.5_f64.cos()).abs() < 1e-4);
    // An exact factor of this many runs would take 40 GB.
    let large = Shape::new(8, 100_000, Trend::Automatic);
    assert!(
        8 * (Independent::block_words(large, 2, names) + Independent::fit_words(large, 2))
            < 1 << 30
    );
    assert!(8 * Components::fit_words(large, 10, Keep::Modes(2)).unwrap().1 < 1 << 30);
}
