//! Simulators with normal noise, whose synthetic and kernel likelihoods are therefore known.

use emuq::abc::Distance;
use emuq::abc::emulated::{GpAbc, Options, Report, Shape};
use emuq::abc::likelihood::{Comparison, Estimator, Replication};
use emuq::dist::Dist;
use emuq::protocol::{AskTell, Outcome, Request};
use emuq::target::Draws;
use emuq::{Level, Workspace, smc};

/// Every summary is observed to be 0.
#[derive(Clone)]
pub struct Problem {
    pub name: &'static str,
    pub priors: Vec<Dist>,
    /// The mean and standard deviation of one summary at a point.
    pub law: fn(&[f64], usize) -> (f64, f64),
    /// The chance that a run does not fail.
    pub survival: fn(&[f64]) -> f64,
    pub replication: Replication,
    /// Of the largest summary. At 0, the summaries are rounded to integers.
    pub tolerance: Option<f64>,
}

impl Problem {
    pub fn new(name: &'static str, dim: usize, law: fn(&[f64], usize) -> (f64, f64)) -> Self {
        let priors = vec![Dist::uniform(-5.0, 5.0).unwrap(); dim];
        let replication = Replication::new(Estimator::Synthetic, dim);
        Self { name, priors, law, survival: |_| 1.0, replication, tolerance: None }
    }

    pub fn within(self, tolerance: f64, summaries: usize) -> Self {
        let replication = Replication::new(Estimator::Uniform, summaries);
        Self { replication, tolerance: Some(tolerance), ..self }
    }

    pub fn simulate(&self, request: Request<'_, f64>) -> Outcome {
        let (width, mut noise) = (self.replication.summaries, vec![0.0; request.n]);
        let points = request.input.chunks(self.priors.len());
        for summary in 0..width {
            request.runs.normals(Level::best(), summary as u64, &mut noise);
            for ((x, y), noise) in points.clone().zip(request.output.chunks_mut(width)).zip(&noise)
            {
                let (mean, sd) = (self.law)(x, summary);
                let value = mean + sd * noise;
                y[summary] = if self.tolerance == Some(0.0) { value.round() } else { value };
            }
        }
        request.runs.uniforms(Level::best(), 0, &mut noise);
        for ((x, y), luck) in points.zip(request.output.chunks_mut(width)).zip(noise) {
            y[0] = if luck < (self.survival)(x) { y[0] } else { f64::NAN };
        }
        Outcome::Ok
    }

    fn log_likelihood(&self, x: &[f64]) -> f64 {
        let terms = (0..self.replication.summaries).map(|summary| (self.law)(x, summary));
        let terms = terms.map(|(mean, sd)| match self.tolerance {
            None => -0.5 * (mean / sd).powi(2) - sd.ln(),
            Some(tolerance) => {
                let reach = if tolerance == 0.0 { 0.5 } else { tolerance };
                let beyond = |gap: f64| libm::erfc(gap / sd / 2f64.sqrt());
                (beyond(mean.abs() - reach) - beyond(mean.abs() + reach)).ln()
            }
        });
        terms.sum::<f64>() + (self.survival)(x).ln()
    }

    /// Draws from the posterior under the exact likelihood.
    pub fn exact(&self) -> Vec<f64> {
        let (dim, options) = (self.priors.len(), smc::Options::default());
        let shape = smc::Shape::new(dim, 8000);
        let (mut block, mut scratch) =
            (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
        let work = &mut Workspace::new(&mut scratch);
        let mut smc = smc::Smc::init(&mut block, work, shape, &options, &self.priors).unwrap();
        let model = &mut |_, x: &[f64], out: &mut [f64]| {
            x.chunks(dim).zip(out).for_each(|(x, out)| *out = self.log_likelihood(x));
            Ok(())
        };
        smc.solve(work, model).unwrap();
        let mut draws = vec![0.0; dim * shape.particles()];
        smc.copy_draws(&mut draws).unwrap();
        draws
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.priors.len(), self.replication)
    }

    pub fn emulate(&self, shape: Shape, seed: u64) -> (Report, Vec<f64>) {
        let observed = vec![0.0; self.replication.summaries];
        let comparison = self.tolerance.map_or(Comparison::new(&observed), |tolerance| {
            Comparison { distance: Distance::Maximum, ..Comparison::within(tolerance, &observed) }
        });
        let options = Options { seed, ..Options::default() };
        emulate(
            shape,
            &options,
            &self.priors,
            &comparison,
            &mut |request| self.simulate(request),
            &mut |_, _| (),
        )
    }

    /// The largest error of a mean in posterior sds, and the largest relative error of an sd.
    pub fn errors(&self, draws: &[f64], exact: &[f64]) -> [f64; 2] {
        let dim = self.priors.len();
        let moments = |draws: &[f64], axis: usize| {
            let (values, count) = (draws[axis..].iter().step_by(dim), (draws.len() / dim) as f64);
            let mean = values.clone().sum::<f64>() / count;
            (mean, (values.map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt())
        };
        let pairs = (0..dim).map(|axis| (moments(draws, axis), moments(exact, axis)));
        pairs.fold([0.0; 2], |[shift, stretch], ((mean, sd), (centre, spread))| {
            [((mean - centre) / spread).abs().max(shift), (sd / spread - 1.0).abs().max(stretch)]
        })
    }
}

/// Runs GP-ABC to its end, and lets `inspect` see it.
pub fn emulate(
    shape: Shape,
    options: &Options,
    priors: &[Dist],
    comparison: &Comparison<'_>,
    simulate: &mut dyn FnMut(Request<'_, f64>) -> Outcome,
    inspect: &mut dyn FnMut(&GpAbc<'_>, &mut Workspace<'_>),
) -> (Report, Vec<f64>) {
    let (mut block, mut scratch) = (vec![0; shape.block_words()], vec![0; shape.scratch_words()]);
    let work = &mut Workspace::new(&mut scratch);
    let mut abc = GpAbc::init(&mut block, shape, options, priors, comparison).unwrap();
    abc.run(work, simulate).unwrap();
    inspect(&abc, work);
    (abc.report().unwrap(), abc.draws().to_vec())
}

pub fn all() -> Vec<Problem> {
    let cubic = |x: &[f64], _| (2.0 * x[0] * (x[0] * x[0] - 4.0) - 2.0, (0.1 + x[0] * x[0]).sqrt());
    let cubic =
        Problem { priors: crate::models::cubic_prior().into(), ..Problem::new("cubic", 1, cubic) };
    let plain: fn(&[f64], usize) -> (f64, f64) = |x, k| (x[k] - 1.0, 0.5);
    let linked: fn(&[f64], usize) -> (f64, f64) =
        |x, k| (x[k] + 0.8 * x[(k + 1) % x.len()] - 1.0, 0.3);
    let rare = Problem::new("rare", 5, |x, k| (x[k] + 0.3 * x[k + 1] - 1.0, 1.2 + 0.1 * x[0]));
    let with = |prior: emuq::Result<Dist>, problem: Problem| Problem {
        priors: vec![prior.unwrap(); problem.priors.len()],
        ..problem
    };
    vec![
        cubic.clone(),
        Problem { name: "cubic-within-1", ..cubic.within(1.0, 1) },
        Problem::new("banana", 2, |x, k| [(x[0], 1.0), (x[1] + 2.0 - x[0] * x[0], 0.3)][k]),
        Problem::new("two-modes", 2, |x, k| {
            [(x[0] * x[0] - 6.0, 1.0), (x[1] - 0.5 * x[0], 0.3)][k]
        }),
        Problem::new("needle", 3, |x, k| (x[k] + 0.5 * x[0] - 1.0, 0.001)),
        Problem::new("flat", 2, |_, _| (0.5, 1.0)),
        Problem::new("misspecified", 2, |x, k| {
            [(x[0] - x[1], 0.5), (5.0 + 0.1 * x[0] * x[0], 1.0)][k]
        }),
        with(Dist::normal(-2.0, 0.7), Problem::new("prior-conflict", 2, plain)),
        with(
            Dist::log_normal(0.0, 2.0),
            Problem::new("scales", 2, |x, k| (x[k] - 3.0, 0.15 * x[k])),
        ),
        Problem { survival: |x| f64::from(x[0] < 1.2), ..Problem::new("cliff", 2, plain) },
        Problem::new("exact-match", 2, |x, k| (3.0 * x[k] - 2.0, 2.0)).within(0.0, 2),
        Problem::new("small-target", 2, plain).within(0.05, 2),
        Problem { survival: |x| 0.4 + 0.04 * x[4], ..rare.within(0.6, 3) },
        Problem::new("five", 5, linked),
        Problem::new("ring", 2, |x, k| [(x[0].hypot(x[1]) - 3.0, 0.2), (x[1], 4.0)][k]),
        Problem::new(
            "funnel",
            3,
            |x, k| if k == 0 { (x[0], 1.0) } else { (x[k], (0.5 * x[0]).exp()) },
        ),
        Problem::new("corner", 3, |x, k| (x[k] - 5.3, 0.4)),
        Problem::new("waves", 2, |x, k| {
            [((2.0 * x[0]).sin() - 0.5 * x[1], 0.3), (x[1] - 1.0, 0.7)][k]
        })
        .within(0.2, 2),
    ]
}
