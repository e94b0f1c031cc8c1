//! Building rows, and owning the emulators that are fitted to them.

use emuq::emulator::informed::{Functionals, INTEGRAL, Information, Informed};
use emuq::gp::{Kernel, Options, Trend};
use emuq::rng::Stream;
use emuq::{Level, Result, Workspace};

/// What a term does to one input.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    At(f64),
    Derivative(i32, f64),
    Over(f64, f64),
}

/// A weighted sum of terms, with the user's mean and basis applied to it.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub terms: Vec<(f64, Vec<Op>)>,
    pub mean: Option<f64>,
    pub basis: Vec<f64>,
}

pub fn term(ops: &[Op]) -> Row {
    Row { terms: vec![(1.0, ops.to_vec())], ..Row::default() }
}

pub fn value(x: &[f64]) -> Row {
    term(&x.iter().map(|&x| Op::At(x)).collect::<Vec<_>>())
}

pub fn slope(x: f64) -> Row {
    term(&[Op::Derivative(1, x)])
}

pub fn area(from: f64, to: f64) -> Row {
    term(&[Op::Over(from, to)])
}

impl Row {
    pub fn plus(mut self, weight: f64, other: Row) -> Self {
        self.terms.extend(other.terms.into_iter().map(|(own, ops)| (weight * own, ops)));
        self
    }

    pub fn with_basis(self, basis: &[f64]) -> Self {
        Self { basis: basis.to_vec(), ..self }
    }
}

/// Rows as flat arrays.
#[derive(Default)]
pub struct Flat {
    dim: usize,
    counts: Vec<i32>,
    order: Vec<i32>,
    reals: [Vec<f64>; 5],
}

impl Flat {
    pub fn new(dim: usize, rows: &[Row]) -> Self {
        let mut flat = Self { dim, ..Self::default() };
        let [weight, x, x_upper, mean, basis] = &mut flat.reals;
        for row in rows {
            flat.counts.push(row.terms.len() as i32);
            mean.extend(row.mean);
            basis.extend(&row.basis);
            weight.extend(row.terms.iter().map(|term| term.0));
            for op in row.terms.iter().flat_map(|term| &term.1) {
                let (order, from, to) = match *op {
                    Op::At(x) => (0, x, f64::NAN),
                    Op::Derivative(order, x) => (order, x, f64::NAN),
                    Op::Over(from, to) => (INTEGRAL, from, to),
                };
                flat.order.push(order);
                x.push(from);
                x_upper.push(to);
            }
        }
        flat
    }

    pub fn view(&self) -> Functionals<'_> {
        let Self { dim, counts, order, reals: [weight, x, x_upper, mean, basis] } = self;
        Functionals { dim: *dim, counts, weight, order, x, x_upper, mean, basis }
    }
}

/// What is known.
#[derive(Clone, Default)]
pub struct Known {
    pub rows: Vec<Row>,
    pub runs: usize,
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    pub noise: Vec<f64>,
}

impl Known {
    pub fn runs(runs: impl IntoIterator<Item = (Row, f64)>) -> Self {
        let known = runs.into_iter().fold(Self::default(), |known, (row, y)| known.exact(row, y));
        Self { runs: known.rows.len(), ..known }
    }

    /// Runs of `f`, evenly spaced over [0, 1].
    pub fn grid(count: u32, f: impl Fn(f64) -> f64) -> Self {
        Self::runs(grid(count).map(|x| (value(&[x]), f(x))))
    }

    pub fn between(mut self, row: Row, low: f64, high: f64) -> Self {
        self.rows.push(row);
        self.low.push(low);
        self.high.push(high);
        self.noise.push(0.0);
        self
    }

    pub fn exact(self, row: Row, y: f64) -> Self {
        self.between(row, y, y)
    }

    pub fn at_least(self, row: Row, y: f64) -> Self {
        self.between(row, y, f64::INFINITY)
    }

    pub fn noisy(self, row: Row, y: f64, noise: f64) -> Self {
        let mut known = self.exact(row, y);
        *known.noise.last_mut().unwrap() = noise;
        known
    }

    pub fn fit(&self, trend: Trend, options: &Options<'_>) -> Result<Fitted> {
        self.fit_at(Level::best(), trend, options)
    }

    /// Fits in memory of exactly the stated size, and checks that a refusal leaves the block alone.
    pub fn fit_at(&self, level: Level, trend: Trend, options: &Options<'_>) -> Result<Fitted> {
        let dim = self.rows.iter().flat_map(|row| &row.terms).next().unwrap().1.len();
        let (flat, Self { runs, low, high, noise, .. }) = (Flat::new(dim, &self.rows), self);
        let information =
            Information { rows: flat.view(), runs: *runs, y: low, y_upper: high, noise };
        let shape = information.shape(trend);
        let (mut block, mut scratch) = (dirty(shape.block_words()), dirty(shape.fit_words()));
        let work = &mut Workspace::with_level(&mut scratch, level);
        let result = Informed::fit(&mut block, work, shape, options, &information).map(drop);
        assert!(result.is_ok() || block == dirty(block.len()));
        result.map(|()| Fitted { block, level })
    }
}

pub fn grid(count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| f64::from(index) / f64::from(count - 1))
}

/// Memory that reads as NaN.
pub fn dirty(words: usize) -> Vec<u64> {
    vec![u64::MAX; words]
}

pub fn stated(kernel: Kernel, lengthscale: &[f64], variance: f64, nugget: f64) -> Options<'_> {
    Options { kernel, lengthscale, variance, nugget, ..Options::default() }
}

#[derive(Debug)]
pub struct Fitted {
    pub block: Vec<u64>,
    pub level: Level,
}

impl Fitted {
    pub fn view(&self) -> Informed<'_> {
        Informed::view(&self.block).unwrap()
    }

    /// Makes a call on some rows, with this much scratch.
    fn call<T>(
        &self,
        rows: &[Row],
        words: usize,
        call: impl FnOnce(&mut Workspace<'_>, &Functionals<'_>) -> T,
    ) -> T {
        let flat = Flat::new(self.view().shape().dim, rows);
        call(&mut Workspace::with_level(&mut dirty(words), self.level), &flat.view())
    }

    pub fn try_predict(&self, rows: &[Row]) -> Result<Vec<(f64, f64)>> {
        let (mut mean, mut variance) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
        self.call(rows, self.view().shape().scratch_words(), |work, at| {
            self.view().predict(work, at, &mut mean, Some(&mut variance))
        })?;
        Ok(mean.into_iter().zip(variance).collect())
    }

    /// The mean and variance.
    pub fn predict(&self, row: Row) -> (f64, f64) {
        self.try_predict(&[row]).unwrap()[0]
    }

    /// The means, and their covariance.
    pub fn joint(&self, rows: &[Row]) -> (Vec<f64>, Vec<f64>) {
        let (mut mean, mut matrix) = (vec![0.0; rows.len()], vec![0.0; rows.len().pow(2)]);
        self.call(rows, self.view().shape().joint_words(rows.len()), |work, at| {
            self.view().covariance(work, at, &mut mean, &mut matrix).unwrap();
        });
        (mean, matrix)
    }

    pub fn draws(&self, rows: &[Row], count: usize) -> Vec<Vec<f64>> {
        let mut draws = vec![0.0; rows.len() * count];
        self.call(rows, self.view().shape().joint_words(rows.len()), |work, at| {
            self.view().draw(work, at, &mut Stream::new(1, 0), &mut draws).unwrap();
        });
        draws.chunks(rows.len()).map(<[f64]>::to_vec).collect()
    }
}
