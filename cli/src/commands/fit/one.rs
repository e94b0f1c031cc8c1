//! The emulator of one output.

use crate::table::Runs;
use crate::work::{memory, with_scratch};
use anyhow::{Result, ensure};
use emuq::emulator::{self, Emulator, Plan, RegimeOptions, Regimes, Replicates, Stochastic};
use emuq::gp::{self, ESTIMATE, Shape, Transforms};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    /// It is continuous, with at most a constant noise
    Smooth,
    /// It is random, with a noise that may change with the inputs
    Stochastic,
    /// It jumps, or sticks at a constant
    Regimes,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Its time grows with the cube of the runs
    Exact,
    /// Its time and memory grow in step with the runs
    Sparse,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kernel {
    /// Squared exponential
    Se,
    Matern32,
    Matern52,
    Cauchy,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Trend {
    Zero,
    Constant,
    Linear,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The model (what is not named is chosen from the runs)")]
pub struct Recipe {
    /// How the simulator behaves [default: smooth; with --labels, regimes]
    #[arg(long)]
    kind: Option<Kind>,
    /// The column that gives each run's regime [default: found from the output]
    #[arg(long, value_name = "NAME", value_parser = crate::names::parse)]
    pub labels: Option<String>,
    /// How to condition on the runs [default: sparse once there are thousands]
    #[arg(long)]
    method: Option<Method>,
    /// The most inducing runs of a sparse fit; more are slower and more accurate
    #[arg(long, value_name = "N")]
    inducing: Option<usize>,
    /// The correlation function
    #[arg(long)]
    kernel: Option<Kernel>,
    /// The prior mean
    #[arg(long)]
    trend: Option<Trend>,
    /// One length scale, or one for each input, in the inputs' units
    #[arg(long, value_name = "L", value_delimiter = ',')]
    lengthscale: Vec<f64>,
    /// The prior variance of the function
    #[arg(long, value_name = "V")]
    variance: Option<f64>,
    /// The variance of the noise in a run; 0 passes through every run
    #[arg(long, value_name = "V")]
    nugget: Option<f64>,
    /// Try to transform the output and warp the inputs [default: on, unless a part above is named]
    #[arg(long, value_name = "WHETHER")]
    transforms: Option<Switch>,
    /// Further searches from random starting points
    #[arg(long, value_name = "N", default_value_t = 0)]
    restarts: u64,
}

impl Recipe {
    pub fn kind(&self) -> Kind {
        self.kind.unwrap_or(if self.labels.is_some() { Kind::Regimes } else { Kind::Smooth })
    }

    /// Whether it names nothing that only an emulator of one output has. A shared nugget is relative.
    pub fn suits_a_shared_factor(&self) -> bool {
        self.method.is_none()
            && self.inducing.is_none()
            && self.variance.is_none()
            && self.transforms.is_none()
            && self.restarts == 0
            && self.nugget.is_none_or(|nugget| nugget == 0.0)
    }

    /// Refuses options that this kind would ignore.
    pub fn check(&self) -> Result<()> {
        let (kind, sized) = (self.kind(), self.method.is_some() || self.inducing.is_some());
        ensure!(kind == Kind::Regimes || self.labels.is_none(), "--labels needs --kind regimes");
        ensure!(kind == Kind::Smooth || !sized, "--method and --inducing need --kind smooth");
        let unnamed = self.trend.is_none() && self.lengthscale.is_empty() && self.nugget.is_none();
        ensure!(
            kind != Kind::Stochastic || (unnamed && self.suits_a_shared_factor()),
            "--kind stochastic takes only --kernel"
        );
        Ok(())
    }

    pub fn options(&self) -> gp::Options<'_> {
        let default = gp::Options::default();
        gp::Options {
            kernel: self.kernel.map_or(default.kernel, |kernel| match kernel {
                Kernel::Se => gp::Kernel::SquaredExponential,
                Kernel::Matern32 => gp::Kernel::Matern32,
                Kernel::Matern52 => gp::Kernel::Matern52,
                Kernel::Cauchy => gp::Kernel::Cauchy,
            }),
            lengthscale: if self.lengthscale.is_empty() { &[ESTIMATE] } else { &self.lengthscale },
            variance: self.variance.unwrap_or(ESTIMATE),
            nugget: self.nugget.unwrap_or(ESTIMATE),
            restarts: self.restarts,
        }
    }

    pub fn shape(&self, runs: &Runs) -> Shape {
        let trend = match self.trend {
            Some(Trend::Zero) => gp::Trend::Zero,
            None => gp::Trend::Automatic,
            Some(Trend::Constant) => gp::Trend::Constant,
            Some(Trend::Linear) => gp::Trend::Linear,
        };
        let transforms = match self.transforms {
            None => Transforms::Automatic,
            Some(Switch::On) => Transforms::On,
            Some(Switch::Off) => Transforms::Off,
        };
        Shape { transforms, ..Shape::new(runs.dim, runs.rows.len(), trend) }
            .trimmed(&self.options())
    }

    fn plan(&self, shape: Shape) -> emuq::Result<Plan> {
        let usual = Plan::new(shape);
        let method = self.method.map_or(usual.method, |method| match method {
            Method::Exact => emulator::Method::Exact,
            Method::Sparse => emulator::Method::Sparse,
        });
        Plan { method, inducing: self.inducing.unwrap_or(usual.inducing), ..usual }.check()
    }

    /// The block of an emulator for runs that have one output.
    pub fn fit(&self, runs: &Runs) -> Result<Vec<u64>> {
        let (Runs { x, y, .. }, shape, options) = (runs, self.shape(runs), self.options());
        let mut block;
        match self.kind() {
            Kind::Smooth => {
                let plan = self.plan(shape)?;
                block = memory(plan.block_words())?;
                with_scratch(plan.fit_words(), |work| {
                    Emulator::fit(&mut block, work, plan, &options, x, y).map(drop)
                })
            }
            Kind::Stochastic => {
                let shape = Replicates::find(runs.dim, x)?;
                block = memory(shape.block_words())?;
                with_scratch(shape.fit_words(), |work| {
                    Stochastic::fit(&mut block, work, shape, options.kernel, x, y).map(drop)
                })
            }
            Kind::Regimes => {
                let (options, labels) =
                    (RegimeOptions { part: options, ..Default::default() }, runs.labels.as_deref());
                let most = options.regimes(labels)?;
                block = memory(Regimes::block_words(shape.check()?, most))?;
                with_scratch(Regimes::fit_words(shape, most), |work| {
                    Regimes::fit(&mut block, work, shape, &options, x, y, labels).map(drop)
                })
            }
        }?;
        Ok(block)
    }
}
