//! The Ricker model of a population, seen through Poisson counts, and Wood's 13 summaries.

use emuq::dist::Dist;
use emuq::protocol::{Outcome, Request, Runs};
use emuq::{Level, Result};
use nalgebra::{Matrix3, Vector3};
use rand_distr::{Distribution, Poisson};

pub const NAMES: [&str; 3] = ["ln r", "σ", "φ"];
pub const RANGES: [(f64, f64); 3] = [(3.0, 5.0), (0.0, 0.8), (4.0, 20.0)];
/// The parameters that made the series.
pub const TRUTH: [f64; 3] = [3.8, 0.3, 10.0];
pub const SUMMARIES: usize = 13;
/// The steps that are discarded, and then the steps that are counted.
const STEPS: usize = 50;
/// The runs that move together, which hides the latency of each one's exponentials.
const LANES: usize = 64;
/// Below this mean, a count is drawn by inversion.
const SMALL_MEAN: f64 = 40.0;

type Series = [i32; STEPS];

pub fn priors() -> Result<Vec<Dist>> {
    RANGES.iter().map(|&(lower, upper)| Dist::uniform(lower, upper)).collect()
}

pub struct Ricker {
    pub observed: [f64; SUMMARIES],
    /// What each sorted difference adds to the coefficients of the cubic regression.
    weights: [[f64; 3]; STEPS - 1],
    /// `count^0.3`, for the usual counts.
    powers: Vec<f64>,
}

impl Ricker {
    pub fn new() -> Self {
        let rows = include_str!("ricker_synthetic.csv").lines().skip(1);
        let mut counts = rows.filter_map(|row| row.split_once(',')?.1.trim().parse().ok());
        let series: Series = std::array::from_fn(|_| counts.next().expect("50 counts"));
        let basis = sorted_differences(&series).map(|z| Vector3::new(z, z * z, z * z * z));
        let gram: Matrix3<f64> = basis.iter().map(|row| row * row.transpose()).sum();
        let inverse = gram.try_inverse().expect("the differences vary");
        let weights = basis.map(|row| (inverse * row).into());
        let powers = (0..2048).map(|count| f64::from(count).powf(0.3)).collect();
        let mut model = Self { observed: [0.0; SUMMARIES], weights, powers };
        model.observed = model.summarise(&series);
        model
    }

    pub fn simulate(&self, request: Request<'_, f64>) -> Outcome {
        let groups =
            request.input.chunks(3 * LANES).zip(request.output.chunks_mut(SUMMARIES * LANES));
        for (group, (inputs, outputs)) in groups.enumerate() {
            let all = counts(request.runs.skip(group * LANES), inputs.as_chunks().0);
            for (series, output) in all.iter().zip(outputs.as_chunks_mut().0) {
                *output = self.summarise(series);
            }
        }
        Outcome::Ok
    }

    fn summarise(&self, series: &Series) -> [f64; SUMMARIES] {
        let mut summaries = [0.0; SUMMARIES];
        for (difference, weights) in sorted_differences(series).iter().zip(&self.weights) {
            summaries.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * difference);
        }
        let power = |count: i32| {
            self.powers.get(count as usize).copied().unwrap_or_else(|| f64::from(count).powf(0.3))
        };
        let (w, (y, mean)) = (centred(series.map(power)).0, centred(series.map(f64::from)));
        let (now, next, squares) = (&w[..STEPS - 1], &w[1..], w.map(|w| w * w));
        let squares = &squares[..STEPS - 1];
        let (a, b, c) = (dot(now, now), dot(now, squares), dot(squares, squares));
        let (first, second, determinant) = (dot(now, next), dot(squares, next), a * c - b * b);
        // A population that has died out has no slopes.
        if determinant > 1e-12 * a * c {
            summaries[3] = (c * first - b * second) / determinant;
            summaries[4] = (a * second - b * first) / determinant;
        }
        summaries[5] = mean;
        summaries[6] = series.iter().filter(|&&count| count == 0).count() as f64;
        for (lag, summary) in summaries[7..].iter_mut().enumerate() {
            *summary = dot(&y[lag..], &y[..STEPS - lag]) / (STEPS - lag) as f64;
        }
        summaries
    }
}

/// The observed steps of some runs. The state is the population's logarithm, which cannot underflow.
fn counts(runs: Runs, inputs: &[[f64; 3]]) -> [Series; LANES] {
    let (level, mut all) = (Level::best(), [[0; STEPS]; LANES]);
    let [mut sizes, mut noise, mut uniforms] = [[0.0_f64; LANES]; 3];
    runs.uniforms(level, 0, &mut sizes);
    let mut logs = sizes.map(f64::ln);
    let mut generators: Vec<_> = (0..inputs.len()).map(|run| runs.stream(run).light()).collect();
    for step in 0..2 * STEPS {
        runs.normals(level, step as u64, &mut noise);
        for (run, &[growth, sd, _]) in inputs.iter().enumerate() {
            logs[run] += growth - sizes[run] + sd * noise[run];
            sizes[run] = logs[run].max(-100.0).exp();
        }
        let Some(time) = step.checked_sub(STEPS) else { continue };
        runs.uniforms(level, step as u64, &mut uniforms);
        for (run, (input, generator)) in inputs.iter().zip(&mut generators).enumerate() {
            let mean = input[2] * sizes[run];
            all[run][time] = if mean < SMALL_MEAN {
                poisson_quantile(mean, uniforms[run])
            } else {
                Poisson::new(mean).map_or(0.0, |law| law.sample(generator)) as i32
            };
        }
    }
    all
}

fn poisson_quantile(mean: f64, mut share: f64) -> i32 {
    if share <= 1.0 - mean {
        return 0;
    }
    let (mut count, mut mass) = (0, (-mean).exp());
    while share > mass && mass > 0.0 {
        (share, count) = (share - mass, count + 1);
        mass *= mean / f64::from(count);
    }
    count
}

fn sorted_differences(series: &Series) -> [f64; STEPS - 1] {
    let mut differences: [i32; STEPS - 1] = std::array::from_fn(|t| series[t + 1] - series[t]);
    differences.sort_unstable();
    centred(differences.map(f64::from)).0
}

fn centred<const N: usize>(values: [f64; N]) -> ([f64; N], f64) {
    let mean = dot(&values, &[1.0; N]) / N as f64;
    (values.map(|value| value - mean), mean)
}

/// In four sums, which do not wait for each other.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<4>(), b.as_chunks::<4>(), [0.0; 4]);
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
