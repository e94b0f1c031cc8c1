//! Thirteen parameters: a regression on Walsh functions with unknown noise. The first observations
//! leave a funnel, in which the product of the stages' weights falls far short of the evidence.

use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome};
use emuq::rng::Stream;
use emuq::state_space::sampler::{Job, Options, Report, Sampler, Shape};
use emuq::{Level, Workspace};
use std::f64::consts::TAU;

const TIMES: usize = 64;
const TERMS: usize = 12;
/// The limits of the uniform prior on the noise's standard deviation.
const NOISE: [f64; 2] = [0.05, 3.0];

struct Regression {
    rows: [[f64; TERMS]; TIMES],
    y: [f64; TIMES],
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Regression {
    fn new() -> Self {
        let (mut slopes, mut y, mut stream) = ([0.0; TERMS], [0.0; TIMES], Stream::new(1, 0));
        stream.normals(Level::best(), &mut slopes);
        stream.normals(Level::best(), &mut y);
        // The triangular numbers shuffle the rows.
        let rows: [[f64; TERMS]; TIMES] = std::array::from_fn(|time| {
            let row = time * (time + 1) / 2 % TIMES;
            std::array::from_fn(|term| [1.0, -1.0][(row & (5 * term)).count_ones() as usize % 2])
        });
        y.iter_mut().zip(&rows).for_each(|(y, row)| *y = 0.3 * *y + dot(row, &slopes));
        Self { rows, y }
    }

    /// The columns are orthogonal, so only the noise needs quadrature.
    fn log_evidence(&self) -> f64 {
        let (n, k) = (TIMES as f64, TERMS as f64);
        let along = |term: usize| dot(&self.rows.map(|row| row[term]), &self.y).powi(2) / n;
        let fitted: f64 = (0..TERMS).map(along).sum();
        let left = dot(&self.y, &self.y) - fitted;
        let density = |cell: u32| {
            let v = (NOISE[0] + (NOISE[1] - NOISE[0]) * (f64::from(cell) + 0.5) / 2e3).powi(2);
            let volume = k * (TAU * (v + n)).ln() + (n - k) * (TAU * v).ln();
            (-0.5 * (volume + fitted / (v + n) + left / v)).exp()
        };
        ((0..2000).map(density).sum::<f64>() / 2e3).ln()
    }

    fn solve(&self, population: usize, mixing: f64, seed: u64) -> Report {
        let shape = Shape { most_particles: 1, ..Shape::smc2(TERMS + 1, population) };
        let mut priors = [Dist::normal(0.0, 1.0).unwrap(); TERMS + 1];
        priors[TERMS] = Dist::uniform(NOISE[0], NOISE[1]).unwrap();
        let [mut block, mut scratch] =
            [shape.block_words(), shape.scratch_words()].map(|words| vec![0; words]);
        let work = &mut Workspace::new(&mut scratch);
        let options = Options { times: TIMES as u64, mixing, seed, ..Options::default() };
        let mut sampler = Sampler::init(&mut block, work, shape, &options, &priors).unwrap();
        let answered = sampler.run(work, |request| {
            let jobs = request.input.chunks(TERMS + 1 + Job::TAIL);
            for (column, answer) in jobs.zip(request.output) {
                let Job { theta, times, .. } = Job::read(column).unwrap();
                let data = self.rows.iter().zip(self.y).take(times as usize);
                let squares: f64 = data.map(|(row, y)| (y - dot(row, theta)).powi(2)).sum();
                let variance = theta[TERMS].powi(2);
                *answer = -0.5 * (squares / variance + times as f64 * (TAU * variance).ln());
            }
            Outcome::Ok
        });
        answered.and_then(|()| sampler.report()).unwrap()
    }
}

#[test]
fn the_error_covers_the_evidence_even_when_the_stages_lose_most_of_it() {
    let problem = Regression::new();
    let exact = problem.log_evidence();
    for (population, mixing, seeds) in [(1000, 4.0, 2), (500, 1.0, 8)] {
        for seed in 0..seeds {
            let report = problem.solve(population, mixing, seed);
            let gap = (report.log_evidence - exact).abs();
            assert!(gap < 4.5 * report.log_error, "seed {seed}, expected {exact}: {report}");
        }
    }
}
