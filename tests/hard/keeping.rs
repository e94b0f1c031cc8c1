//! Files, joins, and a property that every fit has.

use crate::calls::{join, leave_one_out, load, normals, predict, row, save, uniforms};
use crate::fixture::*;
use crate::support::assert_close;
use emuq::emulator::{Names, Of};
use emuq::gp::Kernel;

const POINTS: [f64; 2] = [0.1, 0.9];

/// Regimes and a stochastic emulator. They are `x²`, but the first is 0 below a half.
fn examples() -> [Vec<u64>; 2] {
    let x: Vec<f64> = (0..16).map(|run| f64::from(run) / 15.0).collect();
    let (stepped, twice) = (map(1, &x, |x| x[0] * x[0] * x[0].round()), x.repeat(2));
    let noisy: Vec<f64> = twice.iter().zip(normals(1, 32)).map(|(x, z)| x * x + 0.01 * z).collect();
    [fit_regimes(&x, &stepped, None), fit_stochastic(Kernel::Automatic, &twice, &noisy)]
        .map(Result::unwrap)
}

#[test]
fn each_kind_survives_a_file_and_can_be_one_of_several_outputs() {
    let blocks = examples();
    let joined = load(&save(&join(&blocks, Names::default()).unwrap())).unwrap();
    for (output, block) in blocks.iter().enumerate() {
        assert_eq!(&load(&save(block)).unwrap(), block);
        assert!(load(&save(block)[..save(block).len() - 8]).is_err());
        let together = predict(&joined, Of::Run, &POINTS).map(|both| row(&both, 2, output));
        assert_eq!(together, predict(block, Of::Run, &POINTS));
    }
}

#[test]
fn files_from_the_first_release_open() {
    for (name, expected) in [("regimes", [0.0, 0.81]), ("stochastic", [0.01, 0.81])] {
        let path = format!("{}/tests/hard/{name}.emuq", env!("CARGO_MANIFEST_DIR"));
        let [mean, _] = predict(&load(&std::fs::read(path).unwrap()).unwrap(), Of::Run, &POINTS);
        mean.iter().zip(expected).for_each(|(&mean, expected)| assert_close(mean, expected, 0.02));
    }
}

#[test]
fn any_small_table_gives_finite_predictions_and_ordered_quantiles() {
    for seed in 0..150 {
        let (dim, runs) = (1 + seed as usize % 3, 6 + seed as usize % 23);
        let levels = [8.0, 1e9][seed as usize % 2];
        let x = map(1, &uniforms(seed, dim * runs), |x| (levels * x[0]).floor() / levels);
        let mut y = normals(seed, runs);
        let shapes: [fn(f64) -> f64; 5] =
            [|y| y, f64::round, |y| y.max(0.0), |y| (3.0 * y).exp(), f64::signum];
        y.iter_mut().for_each(|y| *y = shapes[seed as usize % 5](*y));
        let labels = map(1, &uniforms(seed + 1000, runs), |u| (4.0 * u[0] * u[0]) as i32);
        let points = map(1, &uniforms(seed + 2000, dim * 4), |u| 3.0 * u[0] - 1.0);
        for (kind, block) in [
            fit_regimes(&x, &y, None),
            fit_regimes(&x, &y, Some(&labels)),
            fit_stochastic(Kernel::Automatic, &x, &y),
        ]
        .into_iter()
        .enumerate()
        {
            let block = block.unwrap_or_else(|error| panic!("seed {seed}, fit {kind}: {error}"));
            let [mean, variance] = predict(&block, Of::Run, &points);
            let [low, high] = [0.1, 0.9].map(|p| quantile(&block, Of::Run, p, &points));
            let sound = |i: usize| {
                (mean[i] + variance[i].sqrt() + low[i] + high[i]).is_finite() && low[i] <= high[i]
            };
            assert!(
                (0..4).all(sound),
                "seed {seed}, fit {kind}: {mean:?} {variance:?} {low:?} {high:?}"
            );
            assert!(
                !leave_one_out(&block).iter().flatten().any(|value| value.is_nan()),
                "seed {seed}, fit {kind}"
            );
        }
    }
}
