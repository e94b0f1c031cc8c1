//! Problems whose evidence or volume is known, and one way to run them.

use crate::checks::LIMIT;
use crate::support::table;
use emuq::Workspace;
use emuq::dist::{Dist, Family};
use emuq::math::log_add;
use emuq::smc::{Options, Report, Shape, Smc};
use emuq::target::{Draws, Potential};
use std::f64::consts::{PI, TAU};

type Model = Box<dyn Fn(&[f64]) -> f64>;

pub struct Problem {
    pub name: String,
    pub priors: Vec<Dist>,
    pub target: Potential,
    pub model: Model,
    pub log_evidence: f64,
}

pub struct Run {
    pub report: Report,
    pub draws: Vec<Vec<f64>>,
    pub best: Option<Vec<f64>>,
}

impl Run {
    pub fn of(smc: &Smc<'_>) -> Self {
        let (dim, count) = smc.draws_shape();
        let mut draws = vec![0.0; dim * count];
        smc.copy_draws(&mut draws).unwrap();
        let draws = draws.chunks(dim).map(<[f64]>::to_vec).collect();
        Self { report: smc.report().unwrap(), draws, best: smc.best().map(<[f64]>::to_vec) }
    }

    /// The independent draws that these are worth.
    pub fn worth(&self) -> u64 {
        self.report.effective_draws as u64
    }

    pub fn mean(&self, value: impl Fn(&[f64]) -> f64) -> f64 {
        self.draws.iter().map(|x| value(x)).sum::<f64>() / self.draws.len() as f64
    }
}

impl Problem {
    pub fn new(
        name: &str,
        priors: Vec<Dist>,
        target: Potential,
        log_evidence: f64,
        model: impl Fn(&[f64]) -> f64 + 'static,
    ) -> Self {
        Self { name: name.into(), priors, target, model: Box::new(model), log_evidence }
    }

    /// Lends a sampler that has been started.
    pub fn with<R>(
        &self,
        (particles, options): (usize, Options),
        call: impl FnOnce(&mut Smc<'_>, &mut Workspace<'_>) -> R,
    ) -> emuq::Result<R> {
        let shape = Shape::new(self.priors.len(), particles);
        let (mut block, mut scratch) =
            (vec![!0; shape.block_words()], vec![!0; shape.scratch_words()]);
        let (work, options) =
            (&mut Workspace::new(&mut scratch), Options { target: self.target, ..options });
        Ok(call(&mut Smc::init(&mut block, work, shape, &options, &self.priors)?, work))
    }

    pub fn finish(&self, smc: &mut Smc<'_>, work: &mut Workspace<'_>) -> emuq::Result<Run> {
        smc.solve(work, &mut |_, x, out| {
            out.iter_mut()
                .zip(x.chunks(self.priors.len()))
                .for_each(|(out, x)| *out = (self.model)(x));
            Ok(())
        })?;
        Ok(Run::of(smc))
    }

    pub fn try_run(&self, particles: usize, options: Options) -> emuq::Result<Run> {
        self.with((particles, options), |smc, work| self.finish(smc, work))?
    }

    /// Asserts that the evidence is right within its error, and that this is at most `largest`.
    #[track_caller]
    pub fn check(&self, Run { report, .. }: &Run, largest: f64) {
        let close = (report.log_evidence - self.log_evidence).abs() <= LIMIT * report.log_error;
        let sound = close && report.converged && report.log_error <= largest;
        assert!(sound, "{}: expected {}, found {report:?}", self.name, self.log_evidence);
    }

    #[track_caller]
    pub fn checked_run(&self, largest_error: f64) -> Run {
        let run = self.run(1);
        self.check(&run, largest_error);
        run
    }

    pub fn run(&self, seed: u64) -> Run {
        self.try_run(Shape::PARTICLES, Options { seed, ..Options::default() }).unwrap()
    }
}

pub const BAYES: Potential = Potential::Tempered(1.0);

pub fn cube(dim: usize, lower: f64, upper: f64) -> Vec<Dist> {
    vec![Dist::uniform(lower, upper).unwrap(); dim]
}

/// A prior of each family.
pub fn families() -> Vec<Dist> {
    let member = |&family| match family {
        Family::Uniform | Family::LogUniform | Family::LogNormal | Family::Normal => {
            Dist::new(family, &[0.5, 2.0])
        }
        Family::DiscreteUniform => Dist::new(family, &[-1.0, 3.0]),
        Family::StudentT => Dist::student_t(3.0, 0.5, 0.7),
        _ => Dist::new(family, &[2.0, 1.5, 0.25, f64::INFINITY]),
    };
    Family::ALL.iter().map(member).map(Result::unwrap).collect()
}

pub fn distance(x: &[f64], centre: f64) -> f64 {
    x.iter().map(|x| (x - centre).powi(2)).sum::<f64>().sqrt()
}

pub fn log_normal(x: &[f64], mean: f64, sd: f64) -> f64 {
    -0.5 * (distance(x, mean) / sd).powi(2) - x.len() as f64 * (sd * TAU.sqrt()).ln()
}

/// The log volume of a ball.
fn log_ball(dim: usize, radius: f64) -> f64 {
    let half = 0.5 * dim as f64;
    half * (PI * radius * radius).ln() - libm::lgamma(half + 1.0)
}

/// The problems of `evidence.csv`, each with its share of the mass where the first input is negative.
pub fn reference() -> Vec<(Problem, Option<f64>)> {
    let problem = |row: &crate::support::Row| {
        let (dim, name) = (row.number("d") as usize, row.text("problem"));
        let (priors, model): (_, fn(&[f64]) -> f64) = match name {
            "gaussian_box" => (cube(dim, -5.0, 5.0), |x| log_normal(x, 0.0, 1.0)),
            "eggbox" => (cube(dim, 0.0, 10.0 * PI), |x| {
                (2.0 + (x[0] / 2.0).cos() * (x[1] / 2.0).cos()).powi(5)
            }),
            _ => (cube(dim, -10.0, 10.0), |x| {
                log_add(
                    0.8_f64.ln() + log_normal(x, -5.0, 1.0),
                    0.2_f64.ln() + log_normal(x, 5.0, 0.5),
                )
            }),
        };
        let name = format!("{name} {dim}");
        (
            Problem::new(&name, priors, BAYES, row.number("log_evidence"), model),
            row.text("mass_x1_negative").parse().ok(),
        )
    };
    table("evidence").iter().map(problem).collect()
}

/// A ball that is 1e-12 of the unit cube.
pub fn tiny_ball(dim: usize) -> Problem {
    let log_volume = 1e-12_f64.ln();
    let radius = ((log_volume - log_ball(dim, 1.0)) / dim as f64).exp();
    Problem::new(
        &format!("tiny ball {dim}"),
        cube(dim, 0.0, 1.0),
        Potential::Cut(radius),
        log_volume,
        |x| distance(x, 0.4),
    )
}

/// Two balls in five dimensions. That about 0.25 has this share of their volume.
pub const SMALL_PIECE: f64 = 1.0 / (1.0 + 1.6 * 1.6 * 1.6 * 1.6 * 1.6);

pub fn two_pieces() -> Problem {
    let log_volume = log_add(log_ball(5, 0.01), log_ball(5, 0.016));
    Problem::new("two pieces", cube(5, 0.0, 1.0), Potential::Cut(1.0), log_volume, |x| {
        (distance(x, 0.25) / 0.01).min(distance(x, 0.7) / 0.016)
    })
}

/// A thin curved shell in three of twelve inputs. The others do nothing.
pub fn shell() -> Problem {
    let log_volume = (log_ball(3, 0.405).exp() - log_ball(3, 0.395).exp()).ln();
    Problem::new("shell", cube(12, 0.0, 1.0), Potential::Cut(0.005), log_volume, |x| {
        (distance(&x[..3], 0.5) - 0.4).abs()
    })
}

/// A band along the diagonal, two millionths wide, in two of six inputs.
pub fn ridge() -> Problem {
    let log_volume = (2e-6_f64 - 1e-12).ln();
    Problem::new("ridge", cube(6, 0.0, 1.0), Potential::Cut(1e-6), log_volume, |x| {
        (x[0] - x[1]).abs()
    })
}

/// Normal priors, and an observation of 1 with an sd of 0.3 for each input.
pub fn conjugate(dim: usize) -> Problem {
    let priors = vec![Dist::normal(0.0, 1.0).unwrap(); dim];
    let log_evidence = log_normal(&vec![1.0; dim], 0.0, 1.09_f64.sqrt());
    Problem::new(&format!("conjugate {dim}"), priors, BAYES, log_evidence, |x| {
        log_normal(x, 1.0, 0.3)
    })
}

/// Two curved ridges, each a normalised density far inside the box.
pub fn bananas() -> Problem {
    Problem::new("bananas", cube(4, -40.0, 40.0), BAYES, -4.0 * 80_f64.ln(), |x| {
        let banana =
            |x: &[f64]| log_normal(&x[..1], 0.0, 1.0) + log_normal(&x[1..], x[0] * x[0], 0.3);
        x.chunks(2).map(banana).sum()
    })
}

/// A likelihood of 10 on a fifth of the unit square, and of `elsewhere` on the rest.
pub fn strip(elsewhere: f64) -> Problem {
    let log_evidence = (2.0 + 0.8 * elsewhere).ln();
    Problem::new(&format!("strip {elsewhere}"), cube(2, 0.0, 1.0), BAYES, log_evidence, move |x| {
        if x[0] < 0.2 { 10_f64.ln() } else { elsewhere.ln() }
    })
}

/// A loss that falls in steps, each a twentieth of the last in volume.
pub fn staircase() -> Problem {
    Problem::new("staircase", cube(2, -1.0, 1.0), Potential::Cut(-6.0), -6.0 * 20_f64.ln(), |x| {
        (2.0 * x[0].abs().max(x[1].abs()).log(20.0)).ceil()
    })
}
