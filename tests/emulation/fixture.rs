//! Data sets, and emulators in buffers of exactly the queried size that start full of NaN.

use emuq::gp::{ExportOptions, ExportReport, Gp, Kernel, Options, Shape, Trend};
use emuq::memory::archive::{Archive, file_size, save};
use emuq::{Level, Real, Result, Workspace, error::ErrorKind, rng::Stream};
use proptest::test_runner::{Config, RngSeed};

/// Every bit set is NaN in both precisions.
pub fn junk(words: usize) -> Vec<u64> {
    vec![u64::MAX; words]
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn with_scratch<R>(level: Level, words: usize, call: impl FnOnce(&mut Workspace) -> R) -> R {
    call(&mut Workspace::with_level(&mut junk(words), level))
}

pub fn uniforms(seed: u64, count: usize) -> Vec<f64> {
    let mut stream = Stream::new(seed, 0);
    (0..count).map(|_| stream.uniform()).collect()
}

pub fn normals(seed: u64, count: usize) -> Vec<f64> {
    let mut values = vec![0.0; count];
    Stream::new(seed, 1).normals(Level::SCALAR, &mut values);
    values
}

pub fn narrow<T: Real>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::of(value)).collect()
}

/// A smooth function of any number of inputs, each of which matters less than the last.
pub fn wave(x: &[f64]) -> f64 {
    let terms = x.iter().zip(1..).map(|(x, j)| (4.0 * x + f64::from(j)).sin() / f64::from(j));
    terms.sum::<f64>() + x[0] * x[x.len() - 1]
}

/// Every level, kernel and trend.
pub fn models() -> impl Iterator<Item = (Level, Kernel, Trend)> {
    Level::available().flat_map(|level| {
        let trends = move |&kernel| Trend::ALL.iter().map(move |&trend| (level, kernel, trend));
        Kernel::ALL.iter().flat_map(trends)
    })
}

pub fn fixed(kernel: Kernel, lengthscale: &[f64], variance: f64, nugget: f64) -> Options<'_> {
    Options { kernel, lengthscale, variance, nugget, restarts: 0 }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let Err(error) = result else { panic!("accepted; expected an error with {cause:?}") };
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?} lacks {cause:?}");
}

#[derive(Clone)]
pub struct Data {
    pub dim: usize,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

impl Data {
    pub fn line(x: &[f64], y: &[f64]) -> Self {
        Self { dim: 1, x: x.to_vec(), y: y.to_vec() }
    }

    /// Runs at random points of the unit cube.
    pub fn sample(seed: u64, dim: usize, runs: usize, f: impl Fn(&[f64]) -> f64) -> Self {
        let x = uniforms(seed, dim * runs);
        Self { dim, y: x.chunks(dim).map(f).collect(), x }
    }

    pub fn with_noise(mut self, seed: u64, sd: f64) -> Self {
        let noise = normals(seed, self.y.len());
        self.y.iter_mut().zip(noise).for_each(|(y, noise)| *y += sd * noise);
        self
    }

    pub fn first(&self, runs: usize) -> Self {
        Self { dim: self.dim, x: self.x[..runs * self.dim].to_vec(), y: self.y[..runs].to_vec() }
    }

    pub fn fit(&self, level: Level, trend: Trend, options: &Options) -> Result<Emulator> {
        self.fit_with_room(level, trend, options, 0)
    }

    pub fn fit_default(&self, level: Level) -> Emulator {
        self.fit(level, Trend::Automatic, &Options::default()).unwrap()
    }

    pub fn fit_with_room(
        &self,
        level: Level,
        trend: Trend,
        options: &Options,
        spare: usize,
    ) -> Result<Emulator> {
        let shape = Shape::new(self.dim, self.y.len() + spare, trend);
        let mut block = junk(shape.block_words::<f64>());
        let fitted = with_scratch(level, shape.fit_words(), |work| {
            Gp::fit(&mut block, work, shape, options, &self.x, &self.y).map(drop)
        });
        assert!(fitted.is_ok() || block == junk(block.len()), "a refused fit wrote to its block");
        fitted.map(|()| Emulator { level, block })
    }
}

#[derive(Clone)]
pub struct Emulator {
    pub level: Level,
    pub block: Vec<u64>,
}

impl Emulator {
    pub fn gp(&self) -> Gp<'_> {
        self.view()
    }

    pub fn view<T: Real>(&self) -> Gp<'_, T> {
        Gp::view(&self.block).unwrap()
    }

    /// Calls with the scratch for a batch.
    pub fn call<T: Real, R>(&self, call: impl FnOnce(Gp<T>, &mut Workspace) -> R) -> R {
        let gp = self.view::<T>();
        with_scratch(self.level, gp.shape().scratch_words::<T>(), |work| call(gp, work))
    }

    pub fn predict<T: Real>(&self, x: &[T]) -> (Vec<T>, Vec<T>) {
        let (gp, shape) = (self.view::<T>(), self.view::<T>().shape());
        let count = x.len() / shape.dim;
        let words = if count == 1 { shape.point_words::<T>() } else { shape.scratch_words::<T>() };
        let (mut mean, mut variance) = (vec![T::NAN; count], vec![T::NAN; count]);
        with_scratch(self.level, words, |work| gp.predict(work, x, &mut mean, &mut variance))
            .unwrap();
        (mean, variance)
    }

    pub fn mean<T: Real>(&self, x: &[T]) -> Vec<T> {
        let mut mean = vec![T::NAN; x.len() / self.view::<T>().shape().dim];
        self.call(|gp, work| gp.mean(work, x, &mut mean)).unwrap();
        mean
    }

    pub fn at(&self, point: &[f64]) -> (f64, f64) {
        let (mean, variance) = self.predict(point);
        (mean[0], variance[0])
    }

    pub fn covariance(&self, x: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let m = x.len() / self.gp().shape().dim;
        let (mut mean, mut covariance) = (vec![f64::NAN; m], vec![f64::NAN; m * m]);
        with_scratch(self.level, self.gp().shape().joint_words(m), |work| {
            self.gp().covariance(work, x, &mut mean, &mut covariance).unwrap();
        });
        (mean, covariance)
    }

    pub fn leave_one_out(&self) -> (Vec<f64>, Vec<f64>) {
        let mut mean = vec![f64::NAN; self.gp().runs()];
        let mut variance = mean.clone();
        self.call(|gp, work| gp.leave_one_out(work, &mut mean, &mut variance)).unwrap();
        (mean, variance)
    }

    pub fn slopes(&self) -> Vec<f64> {
        let shape = self.gp().shape();
        let mut slopes = vec![f64::NAN; shape.dim + 2];
        with_scratch(self.level, shape.likelihood_words(), |work| {
            self.gp().log_marginal_gradient(work, &mut slopes).unwrap();
        });
        slopes
    }

    pub fn add_run(&mut self, x: &[f64], y: f64) -> Result<()> {
        let (before, words) = (self.block.clone(), self.gp().shape().scratch_words::<f64>());
        let added = with_scratch(self.level, words, |work| {
            Gp::add_run(&mut self.block, work, x, y).map(drop)
        });
        assert!(added.is_ok() || self.block == before, "a refused run changed the block");
        added
    }

    pub fn assert_reloads<T: Real>(&self) {
        let mut file = vec![0; file_size::<Gp<T>>(&self.block).unwrap()];
        save::<Gp<T>>(&self.block, &mut file).unwrap();
        let mut block = junk(self.block.len());
        Archive::open(&file).unwrap().load::<Gp<T>>(&mut block).unwrap();
        assert!(block == self.block);
    }

    pub fn export<T: Real>(&self, options: &ExportOptions) -> Result<(Self, ExportReport)> {
        let (gp, level) = (self.gp(), self.level);
        let mut block = junk(gp.export_shape(options.contents).block_words::<T>());
        let report = with_scratch(level, gp.export_words::<T>(options.contents), |work| {
            gp.export::<T>(work, options, &mut block)
        });
        assert!(report.is_ok() || block == junk(block.len()), "a refused export wrote a block");
        report.map(|report| (Self { level, block }, report))
    }
}
