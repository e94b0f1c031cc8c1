//! The emulator's kernels at each SIMD level, through the calls that each of them dominates.

use criterion::{BenchmarkId, Criterion, Throughput};
use emuq::gp::{Gp, Options, Shape, Trend};
use emuq::history::{self, EmulatorCovariance, Observation, Rule, Target};
use emuq::{Level, Workspace, design::sobol};
use std::time::Duration;

const DIM: usize = 8;
const POINTS: usize = 240;

fn points(seed: u64, count: usize) -> Vec<f64> {
    let mut x = vec![0.0; DIM * count];
    sobol(DIM, seed, 0, &mut x).unwrap();
    x
}

fn simulator(x: &[f64]) -> f64 {
    x.iter().zip(1..).map(|(x, j)| (3.0 * x).sin() / f64::from(j)).sum()
}

fn time(c: &mut Criterion, name: &str, id: &BenchmarkId, elements: usize, mut call: impl FnMut()) {
    let mut group = c.benchmark_group(name);
    group.throughput(Throughput::Elements(elements as u64));
    group.bench_function(id.clone(), |bencher| bencher.iter(&mut call));
    group.finish();
}

fn emulator(c: &mut Criterion, level: Level, runs: usize) {
    let id = &BenchmarkId::new(format!("{:?}", level.name()), runs);
    let (shape, x) = (Shape::new(DIM, runs, Trend::Constant), points(1, runs));
    let y: Vec<f64> = x.chunks(DIM).map(simulator).collect();
    let (mut block, mut scratch) =
        (vec![0; shape.block_words::<f64>()], vec![0; shape.fit_words()]);
    let work = &mut Workspace::with_level(&mut scratch, level);
    let stated = Options { lengthscale: &[2.0], variance: 1.0, nugget: 1e-8, ..Options::default() };
    for (name, options) in [("search", Options::default()), ("factorise", stated)] {
        time(c, name, id, 1, || {
            Gp::fit(&mut block, work, shape, &options, &x, &y).unwrap();
        });
    }

    let (gp, new) = (Gp::fit(&mut block, work, shape, &stated, &x, &y).unwrap(), points(2, POINTS));
    let (mut mean, mut variance, mut slopes) = ([0.0; POINTS], [0.0; POINTS], [0.0; DIM + 2]);
    time(c, "likelihood slopes", id, 1, || gp.log_marginal_gradient(work, &mut slopes).unwrap());
    time(c, "mean", id, POINTS, || gp.mean(work, &new, &mut mean).unwrap());
    for (name, count) in [("variance", POINTS), ("small batch", 8), ("lone point", 1)] {
        let (new, mean, variance) =
            (&new[..DIM * count], &mut mean[..count], &mut variance[..count]);
        time(c, name, id, count, || gp.predict(work, new, mean, variance).unwrap());
    }
    let observation =
        Observation { value: simulator(&[0.3; DIM]), variance: 1e-3, discrepancy: 0.0 };
    let (targets, mut keep) = ([Target { emulator: gp, observation }], [0; POINTS]);
    time(c, "screen", id, POINTS, || {
        history::screen(work, targets.into_iter(), Rule::default(), &new, &mut keep).unwrap();
    });
}

fn multivariate(c: &mut Criterion, level: Level) {
    let id = &BenchmarkId::new(format!("{:?}", level.name()), DIM);
    let errors: Vec<f64> = (0..DIM * DIM).map(|i| 0.5 + f64::from(i / DIM == i % DIM)).collect();
    let (mean, variance, mut scores) = (points(3, POINTS), points(4, POINTS), [0.0; POINTS]);
    let mut scratch = vec![0; history::multivariate_words(DIM)];
    let work = &mut Workspace::with_level(&mut scratch, level);
    time(c, "multivariate score", id, POINTS, || {
        let emulator = EmulatorCovariance::Diagonal(&variance);
        history::multivariate_implausibility(
            work,
            &[0.5; DIM],
            &errors,
            &mean,
            emulator,
            &mut scores,
        )
        .unwrap();
    });
}

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let c = &mut quick.measurement_time(Duration::from_millis(500)).configure_from_args();
    for level in Level::available() {
        [50, 200, 1000].into_iter().for_each(|runs| emulator(c, level, runs));
        multivariate(c, level);
    }
    c.final_summary();
}
