//! Likelihoods whose evidence is known, and a way to run nested sampling on them.

use crate::support::table;
use emuq::nested::{Nested, Options, Report, Shape};
use emuq::protocol::{AskTell, Outcome};
use emuq::{Result, Workspace, dist::Dist, math::log_add, target::Draws};
use std::f64::consts::{PI, TAU};

type Function = Box<dyn Fn(&[f64]) -> f64>;

pub struct Problem {
    pub name: String,
    pub priors: Vec<Dist>,
    pub log_likelihood: Function,
    pub log_evidence: f64,
    /// A value of the first parameter, and the posterior mass below it.
    pub below: (f64, f64),
}

pub struct Run {
    pub report: Report,
    pub draws: Vec<f64>,
}

pub fn run(
    shape: Shape,
    options: &Options,
    priors: &[Dist],
    log_likelihood: &dyn Fn(&[f64]) -> f64,
) -> Result<Run> {
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let mut nested = Nested::init(&mut block, shape, options, priors)?;
    nested.run(&mut Workspace::new(&mut scratch), |request| {
        let points = request.input.chunks(shape.dim);
        request.output.iter_mut().zip(points).for_each(|(out, x)| *out = log_likelihood(x));
        Outcome::Ok
    })?;
    let mut draws = vec![0.0; shape.dim * shape.draws];
    nested.copy_draws(&mut draws).map(|()| Run { report: nested.report(), draws })
}

/// Whether a name holds any of the words in `CASES`, if there are any.
pub fn is_wanted(name: &str) -> bool {
    std::env::var("CASES").unwrap_or_default().split(' ').any(|word| name.contains(word))
}

pub fn log_normal(x: &[f64], mean: f64, sd: f64) -> f64 {
    let squares: f64 = x.iter().map(|x| (x - mean) * (x - mean)).sum();
    -0.5 * (squares / (sd * sd) + x.len() as f64 * (TAU * sd * sd).ln())
}

fn reference(name: &str, dim: usize) -> f64 {
    let is_it =
        |row: &crate::support::Row| row.text("problem") == name && row.number("d") == dim as f64;
    table("evidence").into_iter().find(is_it).unwrap().number("log_evidence")
}

impl Problem {
    pub fn dim(&self) -> usize {
        self.priors.len()
    }

    pub fn run(&self, shape: Shape, options: Options) -> Run {
        run(shape, &options, &self.priors, &self.log_likelihood).unwrap()
    }

    pub fn mass_below(&self, run: &Run) -> f64 {
        let below = run.draws.iter().step_by(self.dim()).filter(|&&x| x < self.below.0).count();
        below as f64 / run.report.draws as f64
    }

    /// A normalised density, symmetric in its first parameter, that lies inside a box.
    fn boxed(name: &str, dim: usize, half: f64, density: impl Fn(&[f64]) -> f64 + 'static) -> Self {
        Self {
            name: format!("{name}_{dim}"),
            priors: vec![Dist::uniform(-half, half).unwrap(); dim],
            log_likelihood: Box::new(density),
            log_evidence: -(dim as f64) * (2.0 * half).ln(),
            below: (0.0, 0.5),
        }
    }

    pub fn gaussian_box() -> Self {
        let log_evidence = reference("gaussian_box", 10);
        Self { log_evidence, ..Self::boxed("gaussian", 10, 5.0, |x| log_normal(x, 0.0, 1.0)) }
    }

    pub fn eggbox() -> Self {
        let height = |x: &[f64]| (2.0 + (0.5 * x[0]).cos() * (0.5 * x[1]).cos()).powi(5);
        Self {
            priors: vec![Dist::uniform(0.0, 10.0 * PI).unwrap(); 2],
            log_evidence: reference("eggbox", 2),
            // Half of each of the modes on the left edge, where there are two and a half.
            below: (PI, 0.1),
            ..Self::boxed("eggbox", 2, 1.0, height)
        }
    }

    /// The lighter mode is `sd` times as wide.
    pub fn two_modes(dim: usize, sd: f64) -> Self {
        let mixture = move |x: &[f64]| {
            log_add(0.8_f64.ln() + log_normal(x, -5.0, 1.0), 0.2_f64.ln() + log_normal(x, 5.0, sd))
        };
        let modes = Self { below: (0.0, 0.8), ..Self::boxed("two_modes", dim, 10.0, mixture) };
        if sd == 0.5 { Self { log_evidence: reference("two_modes", dim), ..modes } } else { modes }
    }

    /// Each pair of parameters lies along a thin parabola.
    pub fn bananas(dim: usize) -> Self {
        Self::parabolas(dim, 5.0)
    }

    /// Bananas whose sd across the parabola is 1 / `thinness`.
    pub fn parabolas(dim: usize, thinness: f64) -> Self {
        Self::boxed("bananas", dim, 12.0, move |x| {
            let bent = |x: &[f64]| [x[0], thinness * (x[1] + 6.0 - x[0] * x[0])];
            x.chunks(2).map(|pair| log_normal(&bent(pair), 0.0, 1.0) + thinness.ln()).sum()
        })
    }

    /// A ring, whose width is a fortieth of its radius.
    pub fn ring() -> Self {
        Self::boxed("ring", 2, 6.0, |x| {
            log_normal(&[x[0].hypot(x[1])], 2.0, 0.05) - (2.0 * TAU).ln()
        })
    }

    /// The first parameter sets the scale of the rest.
    pub fn funnel(dim: usize) -> Self {
        Self::boxed("funnel", dim, 30.0, |x| {
            log_normal(&x[..1], 0.0, 1.0) + log_normal(&x[1..], 0.0, (0.5 * x[0]).exp())
        })
    }

    /// The peak is in a corner of the prior.
    pub fn corner(dim: usize) -> Self {
        let decay = |x: &[f64]| x.iter().map(|x| 20_f64.ln() - 20.0 * (x + 0.5)).sum();
        Self { below: (2_f64.ln() / 20.0 - 0.5, 0.5), ..Self::boxed("corner", dim, 0.5, decay) }
    }

    /// Normal priors, and observations of 0 for the first parameter and for each difference.
    pub fn chain(dim: usize) -> Self {
        let variance = 0.04;
        let likelihood = move |x: &[f64]| {
            let steps = x.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f64>();
            -0.5 * (x[0] * x[0] + steps) / variance
        };
        // The determinant of the tridiagonal posterior precision, by elimination.
        let (mut pivot, mut log_evidence) = (f64::INFINITY, 0.0);
        for index in 0..dim {
            let diagonal = 1.0 + if index + 1 < dim { 2.0 } else { 1.0 } / variance;
            pivot = diagonal - 1.0 / (variance * variance * pivot);
            log_evidence -= 0.5 * pivot.ln();
        }
        let priors = vec![Dist::normal(0.0, 1.0).unwrap(); dim];
        Self { priors, log_evidence, ..Self::boxed("chain", dim, 1.0, likelihood) }
    }

    /// A likelihood of 10 on a strip of the unit square, and of `outside` elsewhere.
    pub fn strip(width: f64, outside: f64) -> Self {
        let evidence = 10.0 * width + outside * (1.0 - width);
        Self {
            name: format!("strip_{width}_{outside}"),
            priors: vec![Dist::uniform(0.0, 1.0).unwrap(); 2],
            log_likelihood: Box::new(move |x| if x[0] < width { 10.0 } else { outside }.ln()),
            log_evidence: evidence.ln(),
            below: (width, 10.0 * width / evidence),
        }
    }
}
