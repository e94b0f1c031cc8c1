//! ABC from a table, with summaries, adjustment, model choice and checks.

mod adjusting;
mod checking;
mod choosing;
mod files;
mod reading;
mod samples;
mod summaries;

use emuq::abc::table::{Keep, Options, Shape, Table};
use emuq::dist::Dist;
use emuq::rng::Stream;
use emuq::{Level, Workspace};

fn normals(seed: u64, n: usize) -> Vec<f64> {
    let mut draws = vec![0.0; n];
    Stream::new(seed, 0).normals(Level::best(), &mut draws);
    draws
}

fn row(values: &[f64], dim: usize, index: usize) -> Vec<f64> {
    values[index..].iter().step_by(dim).copied().collect()
}

fn keeping(keep: Keep) -> Options<'static> {
    Options { keep, ..Options::default() }
}

/// A column of parameters and one of summaries for each run.
#[derive(Clone, Default)]
struct Runs {
    x: Vec<f64>,
    summaries: Vec<f64>,
}

impl Runs {
    /// `simulate` takes a run's position and eight standard normal draws.
    fn of<const P: usize, const S: usize>(
        seed: u64,
        n: usize,
        simulate: impl Fn(usize, &[f64]) -> ([f64; P], [f64; S]),
    ) -> Self {
        let mut runs = Self::default();
        for (position, noise) in normals(seed, 8 * n).chunks(8).enumerate() {
            let (x, summaries) = simulate(position, noise);
            runs.x.extend(x);
            runs.summaries.extend(summaries);
        }
        runs
    }

    fn read(&self, shape: Shape, options: &Options, priors: &[Dist], observed: &[f64]) -> Held {
        let mut held = Held::new(shape, options, priors, observed);
        let (mut table, mut work) = held.open();
        table.read(&mut work, &self.x, &self.summaries).unwrap();
        held
    }

    /// The closest runs, with no priors.
    fn closest(&self, shape: Shape, observed: &[f64]) -> Held {
        self.read(shape, &keeping(Keep::Closest), &[], observed)
    }
}

/// A table's memory, of exactly the queried sizes.
struct Held {
    block: Vec<u64>,
    scratch: Vec<u64>,
}

impl Held {
    fn new(shape: Shape, options: &Options, priors: &[Dist], observed: &[f64]) -> Self {
        let mut block = vec![u64::MAX; shape.block_words()];
        Table::init(&mut block, shape, options, priors, observed).unwrap();
        Self { block, scratch: vec![u64::MAX; shape.scratch_words()] }
    }

    fn open(&mut self) -> (Table<'_>, Workspace<'_>) {
        (Table::view(&mut self.block).unwrap(), Workspace::new(&mut self.scratch))
    }

    fn table(&mut self) -> Table<'_> {
        self.open().0
    }

    fn positions(&mut self) -> Vec<u64> {
        self.table().accepted().map(|run| run.position).collect()
    }
}

/// Two standard normal parameters, and three summaries that are linear in them with normal noise.
mod linear {
    use super::{Runs, row};
    use crate::checks::LIMIT;
    use crate::support::Moments;

    pub const OBSERVED: [f64; 3] = [0.8, 0.1, -1.0];
    /// The posterior's precision is [[9, 4], [4, 21]], whatever the data.
    pub const VARIANCE: [f64; 2] = [21.0 / 173.0, 9.0 / 173.0];

    pub fn simulate(z: &[f64]) -> ([f64; 2], [f64; 3]) {
        ([z[0], z[1]], [z[0] + 0.5 * z[2], z[0] + z[1] + 0.5 * z[3], 2.0 * z[1] + 0.5 * z[4]])
    }

    pub fn runs(seed: u64, n: usize) -> Runs {
        Runs::of(seed, n, |_, z| simulate(z))
    }

    pub fn mean(s: &[f64]) -> [f64; 2] {
        let [a, b] = [4.0 * (s[0] + s[1]), 4.0 * (s[1] + 2.0 * s[2])];
        [(21.0 * a - 4.0 * b) / 173.0, (9.0 * b - 4.0 * a) / 173.0]
    }

    /// Whether draws that are worth `effective` independent ones have the posterior's moments.
    pub fn is_posterior(draws: &[f64], effective: f64) -> bool {
        (0..2).all(|index| {
            let (found, variance) = (Moments::of(row(draws, 2, index)), VARIANCE[index]);
            (found.mean - mean(&OBSERVED)[index]).abs() < LIMIT * (variance / effective).sqrt()
                && (found.variance / variance - 1.0).abs() < LIMIT * (2.0 / effective).sqrt()
        })
    }
}
