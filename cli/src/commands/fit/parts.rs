//! The parts of a model that a user can name.

use crate::work::{memory, with_scratch};
use anyhow::Result;
use emuq::gp::{self, ESTIMATE, Gp, Shape, Transforms};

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
pub struct Parts {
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

impl Parts {
    fn options(&self) -> gp::Options<'_> {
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

    fn shape(&self, dim: usize, runs: usize) -> Shape {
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
        Shape { transforms, ..Shape::new(dim, runs, trend) }.trimmed(&self.options())
    }

    /// The block of an emulator for one output.
    pub fn fit(&self, dim: usize, x: &[f64], y: &[f64]) -> Result<Vec<u64>> {
        let (shape, options) = (self.shape(dim, y.len()).check()?, self.options());
        let mut block = memory(shape.block_words::<f64>())?;
        with_scratch(shape.fit_words(), |work| {
            Gp::fit(&mut block, work, shape, &options, x, y).map(drop)
        })?;
        Ok(block)
    }
}
